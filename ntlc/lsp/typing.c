#include "typing.h"

#include <string.h>

enum {
    /* Steps from an expression to the one that it is made from. Each takes some of the stack. */
    MAX_GUESS_DEPTH = 64,
    /* A helper may have hundreds of instances, and nobody reads more types than this. */
    MAX_POSSIBILITIES = 64,
    KEY_CAPACITY = 2 * sizeof(uintptr_t) + 1,
};

typedef ARRAY(const struct instance *) instance_list;

static const char *key_of(const struct lua_function *function, char key[KEY_CAPACITY])
{
    uintptr_t address = (uintptr_t)function;
    for (size_t i = 0; i + 1 < KEY_CAPACITY; i++, address /= 16) {
        key[i] = (char)('a' + address % 16);
    }
    key[KEY_CAPACITY - 1] = '\0';
    return key;
}

struct typing *typing_create(struct arena *arena, struct inference *inference)
{
    struct typing *typing = ARENA_NEW(arena, struct typing);
    *typing = (struct typing){arena, inference->schema, .inference = inference};
    for (size_t i = 0; i < inference->instances.count; i++) {
        const struct instance *instance = inference->instances.items[i];
        const char *key = key_of(instance->closure->function, arena_allocate(arena, KEY_CAPACITY));
        instance_list *list = map_get(&typing->instances_by_function, key);
        if (!list) {
            list = ARENA_NEW(arena, instance_list);
            map_put(arena, &typing->instances_by_function, key, list);
        }
        ARRAY_PUSH(arena, list, instance);
    }
    return typing;
}

static instance_list instances_of(const struct typing *typing, const struct lua_function *function)
{
    char key[KEY_CAPACITY];
    const instance_list *list = map_get(&typing->instances_by_function, key_of(function, key));
    return list ? *list : (instance_list){0};
}

const struct record *record_of(struct inferred value)
{
    return value.kinds & (KIND_REFERENCE | KIND_INITIALIZER) ? value.type->record : NULL;
}

/* Each kind of declaration starts with its `struct declaration`. */
const struct declaration *declared_member(const struct schema *schema, struct inferred object,
                                          const char *name)
{
    const struct record *record = record_of(object);
    if (record == schema->globals && schema_find_function(schema, name)) {
        return (const struct declaration *)schema_find_function(schema, name);
    }
    if (record) {
        return (const struct declaration *)record_find_field(record, name);
    }
    if ((object.kinds & KIND_DECLARATION) && as_enum(object.detail.declaration)) {
        return (const struct declaration *)enum_find_member(as_enum(object.detail.declaration),
                                                            name);
    }
    if (scope_of(object) == SCOPE_FAMILY) {
        return (const struct declaration *)schema_find_family(schema, name);
    }
    const struct declaration *declaration = schema_find(schema, name);
    bool is_component = declaration && declaration->kind == DECLARATION_COMPONENT;
    return is_component && (object.kinds & KIND_ENTITY) ? declaration : NULL;
}

const struct builtin *global_builtin(const char *name)
{
    const struct builtin *builtin = builtin_find(SCOPE_GLOBAL, name);
    return builtin ? builtin : builtin_find(SCOPE_TEST, name);
}

static void allow(const struct typing *typing, struct possibilities *possibilities,
                  struct inferred type)
{
    if (!type.kinds || type.kinds == KIND_UNKNOWN) {
        return;
    }
    for (size_t i = 0; i < possibilities->types.count; i++) {
        struct inferred *known = &possibilities->types.items[i];
        if (known->type == type.type && known->detail.any == type.detail.any &&
            (!inferred_substance(*known) || !inferred_substance(type) ||
             inferred_substance(*known) == inferred_substance(type))) {
            known->kinds |= type.kinds;
            return;
        }
    }
    if (possibilities->types.count < MAX_POSSIBILITIES) {
        ARRAY_PUSH(typing->arena, &possibilities->types, type);
    } else {
        possibilities->is_open = true;
    }
}

static struct inferred first_of(struct possibilities possibilities)
{
    for (size_t i = 0; i < possibilities.types.count; i++) {
        if (inferred_substance(possibilities.types.items[i])) {
            return possibilities.types.items[i];
        }
    }
    return inferred_of(0);
}

/* Where a guess is being made. */
struct trail {
    const struct typing *typing;
    const struct lua_function *function;
    int depth;
};

static struct possibilities follow(struct trail trail, const struct lua_expression *expression);

static struct inferred guess(struct trail trail, const struct lua_expression *expression)
{
    trail.depth++;
    return expression && trail.depth < MAX_GUESS_DEPTH ? first_of(follow(trail, expression))
                                                       : inferred_of(0);
}

static struct inferred item_of(struct inferred list)
{
    bool is_list = (list.kinds & KIND_REFERENCE) && list.type->element;
    return is_list ? inferred_of_field(list.type->element, 0, NULL) : inferred_of(0);
}

static struct inferred list_of_type(const struct typing *typing, const struct type *element)
{
    struct type *list = ARENA_NEW(typing->arena, struct type);
    *list = (struct type){TYPE_LIST, .name = arena_format(typing->arena, "%s[]", element->name),
                          .element = element};
    return inferred_of_field(list, 0, NULL);
}

/* The record that a value is, or names. */
static const struct record *meant_record(struct inferred value)
{
    return value.kinds & KIND_DECLARATION ? as_record(value.detail.declaration) : record_of(value);
}

static const struct builtin *builtin_of(struct inferred callee, const struct lua_expression *call)
{
    if (call->kind == LUA_EXPRESSION_CALL) {
        return callee.kinds & KIND_BUILTIN ? callee.detail.builtin : NULL;
    }
    enum builtin_scope scope = scope_of(callee);
    return scope == SCOPE_GLOBAL ? NULL : builtin_find(scope, call->as.call.method.text);
}

static struct inferred guess_call(struct trail trail, const struct lua_expression *call)
{
    const struct typing *typing = trail.typing;
    struct inferred callee = guess(trail, call->as.call.callee);
    if (call->kind == LUA_EXPRESSION_CALL && (callee.kinds & KIND_DECLARATION)) {
        const struct record *record = meant_record(callee);
        return record ? inferred_of_field(record->type, 0, NULL) : inferred_of(0);
    }
    const struct builtin *builtin = builtin_of(callee, call);
    if (!callee.kinds && call->kind == LUA_EXPRESSION_METHOD_CALL) {
        builtin = builtin_find(SCOPE_ENTITY, call->as.call.method.text);
    }
    if (!builtin || !builtin->parameters) {
        return inferred_of(0);
    }
    if (builtin->id == BUILTIN_EACH || builtin->id == BUILTIN_CHILDREN) {
        return list_of_type(typing, schema_simple_type(typing->schema, TYPE_ENTITY));
    }
    if (builtin->result != KIND_UNKNOWN) {
        return inferred_of(builtin->result);
    }
    if (builtin->scope == SCOPE_VECTOR) {
        return callee;
    }
    struct inferred argument = guess(trail, argument_source(call, 0));
    const struct record *record = meant_record(argument);
    if (record && builtin->scope == SCOPE_TEST) {
        return list_of_type(typing, record->type);
    }
    if (record && builtin->id == BUILTIN_SEND) {
        return inferred_of_field(record->type, 0, NULL);
    }
    bool passes_on = builtin->id == BUILTIN_COPY || builtin->id == BUILTIN_ASSERT;
    return passes_on                            ? argument
           : builtin->id == BUILTIN_REMOVE_ITEM ? item_of(argument)
                                                : inferred_of(0);
}

static struct inferred guess_member(struct trail trail, const struct lua_expression *expression)
{
    const struct schema *schema = trail.typing->schema;
    struct inferred object = guess(trail, indexed_object(expression));
    const char *name = constant_key(expression);
    if (!name) {
        return item_of(object);
    }
    /* What has a member that is named like a component is an entity, for all that is known. */
    const struct declaration *member =
        declared_member(schema, object.kinds ? object : inferred_of(KIND_ENTITY), name);
    if (member && member->kind == DECLARATION_FIELD) {
        return inferred_of_field(((const struct field *)member)->type, 0, NULL);
    }
    if (as_record(member)) {
        return inferred_of_field(as_record(member)->type, 0, NULL);
    }
    if (object.kinds & KIND_TABLE) {
        struct known key = known_string((struct lua_string){name, strlen(name)});
        return inference_look_up(trail.typing->inference, object.detail.tables, &key, 0);
    }
    const struct builtin *builtin = object.kinds & KIND_BUILTIN && scope_of(object) != SCOPE_GLOBAL
                                        ? builtin_find(scope_of(object), name)
                                        : NULL;
    return builtin ? builtin_inferred(builtin) : inferred_of(0);
}

static struct inferred guess_loop_variable(struct trail trail, const struct lua_local *local)
{
    const struct lua_statement *loop = local->declaration;
    const struct lua_expression *source = loop->as.generic_for.values.items[0];
    size_t place = local->index - loop->as.generic_for.variables.items[0]->index;
    const struct lua_expression *callee =
        source->kind == LUA_EXPRESSION_CALL ? source->as.call.callee : NULL;
    bool has_keys =
        callee && is_global(callee) &&
        (strcmp(callee->as.name.text, "ipairs") == 0 || strcmp(callee->as.name.text, "pairs") == 0);
    return place == has_keys ? item_of(guess(trail, has_keys ? argument_source(source, 0) : source))
                             : inferred_of(0);
}

static struct possibilities follow_local(struct trail trail, const struct lua_local *local)
{
    struct possibilities possibilities = {0};
    instance_list instances = instances_of(trail.typing, local->function);
    for (size_t i = 0; i < instances.count; i++) {
        struct inferred type = instances.items[i]->variables[local->index].type;
        possibilities.is_open |= instances.items[i]->is_used && type.kinds == KIND_UNKNOWN;
        allow(trail.typing, &possibilities, type);
    }
    if (possibilities.types.count > 0 || !local->declaration || local->is_assigned) {
        return possibilities;
    }
    trail.function = local->function;
    struct lua_expression name = {LUA_EXPRESSION_NAME, .as.name.local = (struct lua_local *)local};
    struct inferred type = local->declaration->kind == LUA_STATEMENT_GENERIC_FOR
                               ? guess_loop_variable(trail, local)
                               : guess(trail, initial_value(&name));
    possibilities.is_open = false;
    allow(trail.typing, &possibilities, type);
    return possibilities;
}

static struct inferred guess_global(const struct typing *typing, const char *name)
{
    struct known value;
    if (inference_find_global(typing->inference, name, &value)) {
        return value.type;
    }
    return global_builtin(name) ? builtin_inferred(global_builtin(name)) : inferred_of(0);
}

static struct inferred guess_by_form(struct trail trail, const struct lua_expression *expression)
{
    switch (expression->kind) {
    case LUA_EXPRESSION_STRING:
        return inferred_of(KIND_STRING);
    case LUA_EXPRESSION_NAME:
        return guess_global(trail.typing, expression->as.name.text);
    case LUA_EXPRESSION_FIELD:
    case LUA_EXPRESSION_INDEX:
        return guess_member(trail, expression);
    case LUA_EXPRESSION_CALL:
    case LUA_EXPRESSION_METHOD_CALL:
        return guess_call(trail, expression);
    case LUA_EXPRESSION_PARENTHESES:
        return guess(trail, expression->as.inner);
    case LUA_EXPRESSION_BINARY:
        return expression->as.binary.operation == LUA_OPERATOR_AND
                   ? guess(trail, expression->as.binary.right)
                   : inferred_of(0);
    default:
        return inferred_of(0);
    }
}

static struct possibilities follow(struct trail trail, const struct lua_expression *expression)
{
    struct possibilities possibilities = {0};
    instance_list instances = instances_of(trail.typing, trail.function);
    for (size_t i = 0; i < instances.count; i++) {
        struct inferred type = instances.items[i]->facts[expression->index].type;
        possibilities.is_open |= instances.items[i]->is_used && type.kinds == KIND_UNKNOWN;
        allow(trail.typing, &possibilities, type);
    }
    if (possibilities.types.count > 0) {
        return possibilities;
    }
    if (expression->kind == LUA_EXPRESSION_NAME && expression->as.name.local) {
        return follow_local(trail, expression->as.name.local);
    }
    possibilities.is_open = false;
    allow(trail.typing, &possibilities, guess_by_form(trail, expression));
    return possibilities;
}

struct possibilities possibilities_of(const struct typing *typing,
                                      const struct lua_function *function,
                                      const struct lua_expression *expression)
{
    return follow((struct trail){typing, function, 0}, expression);
}

struct possibilities possibilities_of_local(const struct typing *typing,
                                            const struct lua_local *local)
{
    return follow_local((struct trail){typing, local->function, 0}, local);
}

struct inferred likely_type(const struct typing *typing, const struct lua_function *function,
                            const struct lua_expression *expression)
{
    return guess((struct trail){typing, function, 0}, expression);
}

const struct type *destination_of(const struct typing *typing, const struct lua_function *function,
                                  const struct lua_expression *expression)
{
    instance_list instances = instances_of(typing, function);
    for (size_t i = 0; i < instances.count; i++) {
        if (instances.items[i]->facts[expression->index].destination) {
            return instances.items[i]->facts[expression->index].destination;
        }
    }
    return NULL;
}

const struct builtin *called_builtin(const struct typing *typing,
                                     const struct lua_function *function,
                                     const struct lua_expression *call)
{
    return builtin_of(likely_type(typing, function, call->as.call.callee), call);
}
