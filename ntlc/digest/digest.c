/* Makes a graph of the handlers and of the libraries' tables and closures. A name leads as far as
 * its constant keys go, so `Dice.roll(6)` reaches one function and not all of `Dice`. */
#include "digest.h"

#include "characters.h"
#include "declarations.h"
#include "graph.h"
#include "lua_queries.h"
#include "mix.h"

/* A table or a closure. */
struct object {
    struct node node;
    struct frozen value;
    uint64_t name; /* Of the first path that leads to it. A serial would shift with each edit. */
    struct map members; /* Of a table: its values by their names, once one is asked for. */
};

struct digester {
    struct arena *arena;
    const struct schema *schema;
    const struct frozen_library *libraries;
    struct declaration_digests declarations;
    ARRAY(struct object *) by_serial;
    ARRAY(struct object *) objects; /* In the order in which they were found. */
    uint64_t unknown;               /* Stands for any value that ntlc could not find. */
    /* What is being read. */
    struct node *node;
    const struct frozen_closure *closure; /* NULL for a handler. */
};

static uint32_t serial_of(const struct frozen *value)
{
    return value->kind == FROZEN_TABLE     ? value->as.table->serial
           : value->kind == FROZEN_CLOSURE ? value->as.closure->serial
                                           : 0;
}

static struct frozen table_value(const struct frozen_table *table)
{
    return (struct frozen){table ? FROZEN_TABLE : FROZEN_NIL, .as.table = table};
}

static void find_object(struct digester *digester, const struct frozen *value, uint64_t name)
{
    uint32_t serial = serial_of(value);
    while (digester->by_serial.count <= serial) {
        ARRAY_PUSH(digester->arena, &digester->by_serial, NULL);
    }
    if (serial && !digester->by_serial.items[serial]) {
        struct object *object = ARENA_NEW(digester->arena, struct object);
        *object = (struct object){.value = *value, .name = name};
        digester->by_serial.items[serial] = object;
        ARRAY_PUSH(digester->arena, &digester->objects, object);
    }
}

static void find_inner_objects(struct digester *digester, const struct object *object)
{
    if (object->value.kind == FROZEN_CLOSURE) {
        const struct frozen_closure *closure = object->value.as.closure;
        for (size_t i = 0; i < closure->function->upvalues.count; i++) {
            find_object(digester, &closure->upvalues[i],
                        mix_string(object->name, closure->function->upvalues.items[i]->name));
        }
        return;
    }
    const struct frozen_table *table = object->value.as.table;
    for (size_t i = 0; i < table->entries.count; i++) {
        const struct frozen_entry *entry = &table->entries.items[i];
        const struct lua_string *key = &entry->key.as.string;
        uint64_t name = entry->key.kind == FROZEN_STRING
                            ? mix_bytes(object->name, key->bytes, key->length)
                            : mix(object->name, i);
        find_object(digester, &entry->value, name);
        find_object(digester, &entry->key, ~name);
    }
    struct frozen metatable = table_value(table->metatable);
    find_object(digester, &metatable, ~object->name);
}

static void add(struct digester *digester, uint64_t part)
{
    digester->node->own = mix(digester->node->own, part);
}

static uint64_t digest_frozen_record(struct digester *digester, const struct frozen_record *record)
{
    if (record->constant) {
        return digest_declaration(&digester->declarations, &record->constant->declaration);
    }
    uint64_t digest = digest_value(&digester->declarations, record->value);
    return record->named
               ? mix_bytes(digest, record->named, record->value->type->record->fields.count)
               : digest;
}

static uint64_t digest_family(const struct schema *schema, const char *name)
{
    const struct family *family = schema_find_family(schema, name);
    return family ? mix_string(family->declaration.index, name) : 0;
}

static uint64_t digest_families(const struct schema *schema)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < schema->families.count; i++) {
        digest = mix_string(digest, schema->families.items[i]->declaration.name);
    }
    return digest;
}

static uint64_t digest_plain_value(struct digester *digester, const struct frozen *value)
{
    switch (value->kind) {
    case FROZEN_INTEGER:
    case FROZEN_FLOAT:
        return (uint64_t)value->as.integer;
    case FROZEN_STRING:
        return mix_bytes(digest_member(&digester->declarations, value->as.string.bytes),
                         value->as.string.bytes, value->as.string.length);
    case FROZEN_VECTOR:
        return mix_bytes(0, value->as.vector.lanes, value->as.vector.size * sizeof(float));
    case FROZEN_DECLARATION:
        return digest_declaration(&digester->declarations, value->as.declaration);
    case FROZEN_RECORD:
        return digest_frozen_record(digester, value->as.record);
    case FROZEN_BUILTIN:
        return mix_string(
            strcmp(value->as.builtin, "Family") == 0 ? digest_families(digester->schema) : 0,
            value->as.builtin);
    case FROZEN_UNKNOWN:
        return digester->unknown;
    default:
        return 0;
    }
}

/* As keys, objects go in the order in which they were made. That is nothing to a call. */
static void add_value(struct digester *digester, const struct frozen *value, bool is_called)
{
    add(digester, value->kind);
    uint32_t serial = serial_of(value);
    if (serial) {
        struct object *object = digester->by_serial.items[serial];
        const struct object *earlier = digester->by_serial.items[serial - 1];
        add(digester, mix(object->name, earlier && !is_called ? earlier->name : 0));
        ARRAY_PUSH(digester->arena, &digester->node->edges, &object->node);
    } else {
        add(digester, digest_plain_value(digester, value));
    }
}

static void add_entries(struct digester *digester, const struct frozen_table *table)
{
    for (size_t i = 0; i < table->entries.count; i++) {
        add_value(digester, &table->entries.items[i].key, false);
        add_value(digester, &table->entries.items[i].value, false);
    }
    struct frozen metatable = table_value(table->metatable);
    add_value(digester, &metatable, false);
    add(digester, (uint64_t)table->length);
}

/* NULL if the table lacks it. */
static const struct frozen *member_of(struct digester *digester, const struct frozen_table *table,
                                      const char *name)
{
    struct map *members = &digester->by_serial.items[table->serial]->members;
    bool is_listed = members->count > 0;
    for (size_t i = 0; !is_listed && i < table->entries.count; i++) {
        struct frozen_entry *entry = &table->entries.items[i];
        const struct lua_string *key = &entry->key.as.string;
        if (entry->key.kind == FROZEN_STRING && strlen(key->bytes) == key->length) {
            map_put(digester->arena, members, key->bytes, &entry->value);
        }
    }
    return map_get(members, name);
}

/* What a library holds for an expression such as `Dice.rules.roll`, or NULL. */
static const struct frozen *find_value(struct digester *digester,
                                       const struct lua_expression *expression)
{
    const struct library *library = schema_required(digester->schema, expression);
    if (is_global(expression)) {
        library = as_library(schema_find(digester->schema, expression->as.name.text));
    }
    if (library) {
        return &digester->libraries[library->declaration.index].value;
    }
    if (expression->kind == LUA_EXPRESSION_FIELD) {
        const struct frozen *object = find_value(digester, expression->as.field.object);
        return object && object->kind == FROZEN_TABLE && serial_of(object)
                   ? member_of(digester, object->as.table, expression->as.field.name.text)
                   : NULL;
    }
    const struct frozen_closure *closure = digester->closure;
    bool may_be_upvalue = closure && expression->kind == LUA_EXPRESSION_NAME;
    for (size_t i = 0; may_be_upvalue && i < closure->function->upvalues.count; i++) {
        if (closure->function->upvalues.items[i] == expression->as.name.local) {
            return &closure->upvalues[i];
        }
    }
    return NULL;
}

static bool is_builtin(const struct schema *schema, const struct lua_expression *expression,
                       const char *names)
{
    return is_global(expression) && is_among(expression->as.name.text, names) &&
           !schema_find(schema, expression->as.name.text);
}

static void add_global(struct digester *digester, const struct lua_expression *expression)
{
    const struct schema *schema = digester->schema;
    const struct declaration *named = is_builtin(schema, expression, "globals ")
                                          ? &schema->globals->declaration
                                          : schema_find(schema, expression->as.name.text);
    add(digester, named ? digest_declaration(&digester->declarations, named) : 0);
    if (is_builtin(schema, expression, "Family ")) {
        add(digester, digest_families(schema));
    }
}

/* Compiled code reads a prototype's values as it runs, but knows whether `Goblin.Health` is nil. */
static void add_presence(struct digester *digester, const struct lua_expression *field)
{
    const struct schema *schema = digester->schema;
    const struct prototype *prototype = prototype_before_dot(schema, field);
    if (prototype) {
        add(digester,
            prototype_has(prototype, schema_find_component(schema, field->as.field.name.text)));
    }
}

/* These take a component's name for its id alone, so its defaults are not in their code. */
static bool takes_ids(const struct schema *schema, const struct lua_expression *call)
{
    const struct lua_expression *callee = call->as.call.callee;
    if (call->kind == LUA_EXPRESSION_CALL) {
        return is_builtin(schema, callee,
                          "each nearest prototypes referrers spawn within within_box ");
    }
    /* A class's own `add` may well call what it is given. */
    bool is_own_entity = callee->kind == LUA_EXPRESSION_NAME && callee->as.name.local &&
                         is_handler_parameter(callee->as.name.local);
    return is_among(call->as.call.method.text, is_own_entity ? "add has remove " : "has remove ");
}

static void read_expression(const struct lua_visitor *visitor,
                            const struct lua_expression *expression);

static void read_call(const struct lua_visitor *visitor, const struct lua_expression *call)
{
    struct digester *digester = visitor->user;
    const struct frozen *callee =
        call->kind == LUA_EXPRESSION_CALL ? find_value(digester, call->as.call.callee) : NULL;
    if (callee) {
        add_value(digester, callee, true);
    } else {
        read_expression(visitor, call->as.call.callee);
    }
    for (size_t i = 0; i < call->as.call.arguments.count; i++) {
        const struct lua_expression *argument = call->as.call.arguments.items[i];
        uint64_t component = is_global(argument) && takes_ids(digester->schema, call)
                                 ? digest_member(&digester->declarations, argument->as.name.text)
                                 : 0;
        if (component) {
            add(digester, component);
        } else {
            read_expression(visitor, argument);
        }
    }
}

static void read_expression(const struct lua_visitor *visitor,
                            const struct lua_expression *expression)
{
    struct digester *digester = visitor->user;
    const struct frozen *value = find_value(digester, expression);
    if (value) {
        add_value(digester, value, false);
    } else if (is_global(expression)) {
        add_global(digester, expression);
    } else if (expression->kind == LUA_EXPRESSION_FIELD &&
               is_builtin(digester->schema, expression->as.field.object, "Family ")) {
        add(digester, digest_family(digester->schema, expression->as.field.name.text));
    } else if (expression->kind == LUA_EXPRESSION_CALL ||
               expression->kind == LUA_EXPRESSION_METHOD_CALL) {
        read_call(visitor, expression);
    } else if (expression->kind == LUA_EXPRESSION_STRING) {
        add(digester, digest_member(&digester->declarations, expression->as.string.bytes));
    } else {
        if (expression->kind == LUA_EXPRESSION_FIELD) {
            add(digester, digest_member(&digester->declarations, expression->as.field.name.text));
            add_presence(digester, expression);
        }
        lua_visit_expression_children(visitor, expression);
    }
    if (expression->module) {
        const struct frozen_library *module = &digester->libraries[expression->module - 1];
        add_value(digester, &module->value, false);
        add(digester, module->failure ? mix_string(0, module->failure) : 0);
    }
}

static void read_function(struct digester *digester, const struct lua_function *function)
{
    add(digester, mix(function->listed->key, function->ordinal));
    lua_visit_block_children(&(struct lua_visitor){.expression = read_expression, .user = digester},
                             function->body);
}

static void read_objects(struct digester *digester)
{
    for (size_t i = 0; i < digester->schema->libraries.count; i++) {
        find_object(digester, &digester->libraries[i].value,
                    mix_string(0, digester->schema->libraries.items[i]->declaration.name));
    }
    for (size_t i = 0; i < digester->objects.count; i++) {
        find_inner_objects(digester, digester->objects.items[i]);
    }
    for (size_t i = 0; i < digester->objects.count; i++) {
        struct object *object = digester->objects.items[i];
        digester->node = &object->node;
        object->node.own = object->name;
        if (object->value.kind == FROZEN_TABLE) {
            add_entries(digester, object->value.as.table);
        } else {
            digester->closure = object->value.as.closure;
            read_function(digester, digester->closure->function);
        }
    }
    digester->closure = NULL;
}

/* Nothing is known of a library that could not be run, but that it is part of some text. */
static uint64_t digest_unknown_libraries(const struct digester *digester)
{
    uint64_t digest = 0;
    bool has_unknown = false;
    for (size_t i = 0; i < digester->schema->libraries.count; i++) {
        has_unknown |= digester->libraries[i].value.kind == FROZEN_UNKNOWN;
    }
    for (size_t i = 0; has_unknown && i < digester->schema->libraries.count; i++) {
        struct span span = digester->schema->libraries.items[i]->chunk->span;
        digest = mix_bytes(digest, span.source->text + span.start, span.end - span.start);
    }
    return digest;
}

void digest_handlers(struct arena *arena, struct schema *schema,
                     const struct frozen_library *libraries)
{
    struct digester digester = {arena, schema, libraries,
                                .declarations = begin_declaration_digests(arena, schema)};
    digester.unknown = digest_unknown_libraries(&digester);
    read_objects(&digester);
    for (size_t i = 0; i < schema->handlers.count; i++) {
        struct handler *handler = schema->handlers.items[i];
        if (handler->chunk) {
            struct node node = {0};
            digester.node = &node;
            add(&digester, digest_type(&digester.declarations, handler->component->type));
            add(&digester, digest_type(&digester.declarations, handler->message->type));
            if (has_receiver(handler->chunk)) {
                add(&digester, mix_string(0, "receiver"));
            }
            read_function(&digester, handler->chunk);
            handler->digest = digest_node(arena, &node);
        }
    }
}
