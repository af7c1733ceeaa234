/* The part of the index that lies in Lua code. */
#include "containers.h"
#include "index.h"

#include "field_names.h"

#include <string.h>

struct walk {
    struct index *index;
    struct span only;
    struct surroundings around; /* Of the expression that is visited next. */
};

static void visit_expression(const struct lua_visitor *visitor,
                             const struct lua_expression *expression);

/* ---- Mentions */

/* A name that mending put in has no text, and is no mention. */
static struct mention *note(struct walk *walk, struct lua_word word, enum site site,
                            struct meaning meaning, const struct lua_expression *expression)
{
    meaning.name = word.text;
    bool is_definition = is_same_place(word.span, meaning.definition);
    struct mention *mention =
        add_mention(walk->index, word.span, is_definition ? SITE_DEFINITION : site, meaning);
    walk->index->mentions.count -= *word.text == '\0';
    mention->expression = expression;
    mention->around = walk->around;
    return mention;
}

static struct meaning meaning_of_local(const struct lua_local *local)
{
    return (struct meaning){.definition = local->span, .local = local};
}

static struct meaning meaning_of_member(const struct library_member *member)
{
    return (struct meaning){.definition = member->name.span, .member = member};
}

/* The text of a string key, without its quotes if it has no escapes. */
static struct lua_word word_of_key(const struct lua_expression *key)
{
    struct span span = key->span;
    if (span.end - span.start == key->as.string.length + 2) {
        span = (struct span){span.source, span.start + 1, span.end - 1};
    }
    return (struct lua_word){key->as.string.bytes, span};
}

static void note_name(struct walk *walk, const struct lua_expression *name)
{
    const struct schema *schema = walk->index->schema;
    const char *text = name->as.name.text;
    const struct declaration *declaration =
        strcmp(text, "globals") == 0 ? &schema->globals->declaration : schema_find(schema, text);
    struct meaning meaning = name->as.name.local ? meaning_of_local(name->as.name.local)
                             : declaration       ? meaning_of_declaration(declaration)
                                           : (struct meaning){.builtin = global_builtin(text)};
    note(walk, (struct lua_word){text, name->span}, SITE_NAME, meaning, name);
}

static void note_member(struct walk *walk, const struct lua_expression *expression,
                        const struct lua_expression *object, struct lua_word name, enum site site)
{
    const struct index *index = walk->index;
    const struct library_members *library = library_of(index, walk->around.function, object);
    const struct library_member *member = library ? map_get(&library->by_name, name.text) : NULL;
    if (member) {
        note(walk, name, site, meaning_of_member(member), expression);
        return;
    }
    struct possibilities objects = possibilities_of(index->typing, walk->around.function, object);
    bool is_typed = false;
    bool may_be_any_message = false;
    bool may_be_table = objects.is_open;
    for (size_t i = 0; i < objects.types.count; i++) {
        is_typed |= truthy_kinds(objects.types.items[i]) != 0;
        may_be_any_message |= is_any_message(objects.types.items[i].referent);
        may_be_table |= objects.types.items[i].layout && !builtin_of(objects.types.items[i]) &&
                        !declaration_of(index->schema, objects.types.items[i]);
    }
    bool is_known = false;
    for (size_t i = 0; i < objects.types.count; i++) {
        struct value_type type = objects.types.items[i];
        const struct field *named = searchable_field(constant_declaration(type), name.text);
        const struct declaration *declaration =
            named ? &named->declaration : declared_member(index->schema, type, name.text);
        const struct builtin *builtin =
            scope_of(type) == SCOPE_GLOBAL ? NULL : builtin_find(scope_of(type), name.text);
        if (declaration || builtin) {
            struct meaning meaning = declaration ? meaning_of_declaration(declaration)
                                                 : (struct meaning){.builtin = builtin};
            note(walk, name, site, meaning, expression)->is_open = may_be_table;
            is_known = true;
        }
    }
    if (!is_known) {
        bool is_plain = library || is_written_table(object);
        note(walk, name, site, (struct meaning){0}, expression)->certainty =
            is_plain                          ? PLAIN
            : is_typed && !may_be_any_message ? CERTAIN
                                              : UNTYPED;
    }
}

/* ---- The walk */

/* The surroundings of an operand, which takes over none of what its parent is for. */
static struct surroundings bare(struct surroundings around)
{
    return (struct surroundings){around.owner, around.chunk, around.function,
                                 .is_in_test = around.is_in_test};
}

static void visit_with(const struct lua_visitor *visitor, const struct lua_expression *expression,
                       struct surroundings around)
{
    struct walk *walk = visitor->user;
    walk->around = around;
    visit_expression(visitor, expression);
}

static void visit_value(const struct lua_visitor *visitor, const struct lua_expression *value,
                        const struct type *expected)
{
    struct surroundings around = bare(((struct walk *)visitor->user)->around);
    around.expected = expected;
    visit_with(visitor, value, around);
}

/* The declared type of `a.b` or `a[b]`, or NULL. */
static const struct type *type_of_place(const struct walk *walk, const struct lua_expression *place)
{
    if (place->kind != LUA_EXPRESSION_FIELD && place->kind != LUA_EXPRESSION_INDEX) {
        return NULL;
    }
    struct value_type object =
        likely_type(walk->index->typing, walk->around.function, indexed_object(place));
    if (!constant_key(place) || key_type_of(object.referent)) {
        return item_type_of(object.referent);
    }
    const struct field *field =
        record_of(object) ? record_find_field(record_of(object), constant_key(place)) : NULL;
    return field ? field->type : NULL;
}

static void visit_table(const struct lua_visitor *visitor, const struct lua_expression *table)
{
    struct walk *walk = visitor->user;
    const struct type *type = walk->around.expected;
    struct surroundings inside = bare(walk->around);
    inside.table = table;
    inside.record = type ? type->record : NULL;
    const struct library_members *library = library_of(walk->index, inside.function, table);
    for (size_t i = 0; i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        bool is_quoted = item->key && item->key->kind == LUA_EXPRESSION_STRING;
        struct lua_word key = is_quoted ? word_of_key(item->key) : item->name;
        const struct field *field =
            key.text && inside.record ? record_find_field(inside.record, key.text) : NULL;
        const struct library_member *member =
            key.text && library ? map_get(&library->by_name, key.text) : NULL;
        walk->around = inside;
        if (key.text) {
            struct meaning meaning = field    ? meaning_of_declaration(&field->declaration)
                                     : member ? meaning_of_member(member)
                                              : (struct meaning){0};
            note(walk, key, SITE_KEY, meaning, NULL)->certainty = type || member ? CERTAIN : PLAIN;
        } else if (item->key) {
            visit_value(visitor, item->key, key_type_of(type));
        }
        struct surroundings around = item->kind == LUA_ITEM_POSITIONAL ? inside : bare(inside);
        around.expected = field ? field->type : item_type_of(type);
        visit_with(visitor, item->value, around);
    }
}

/* `e:send(hit)` sends a message without naming it. */
static void note_sending(struct walk *walk, const struct lua_expression *argument)
{
    bool is_named =
        is_global(argument) ||
        (argument->kind == LUA_EXPRESSION_CALL && is_global(argument->as.call.callee) &&
         as_record(schema_find(walk->index->schema, argument->as.call.callee->as.name.text)));
    struct possibilities values =
        possibilities_of(walk->index->typing, walk->around.function, argument);
    for (size_t i = 0; !is_named && i < values.types.count; i++) {
        const struct record *message = message_of(values.types.items[i]);
        if (message) {
            note(walk, (struct lua_word){message->declaration.name, argument->span}, SITE_SENDING,
                 meaning_of_declaration(&message->declaration), argument);
        }
    }
}

static void visit_call(const struct lua_visitor *visitor, const struct lua_expression *call)
{
    struct walk *walk = visitor->user;
    const struct typing *typing = walk->index->typing;
    struct surroundings outer = walk->around;
    const struct lua_expression *callee = call->as.call.callee;
    bool is_method = call->kind == LUA_EXPRESSION_METHOD_CALL;
    struct value_type type = likely_type(typing, outer.function, callee);
    const struct record *record = is_method ? NULL : named_record(type);
    /* In `emit(Hurt { ... })` the name stands for the whole argument. */
    visit_with(visitor, callee, record ? outer : bare(outer));
    if (is_method) {
        walk->around = bare(outer);
        note_member(walk, call, callee, call->as.call.method, SITE_METHOD);
    }
    const struct builtin *builtin = called_builtin(typing, outer.function, call);
    builtin = builtin || !is_method || type.kinds
                  ? builtin
                  : builtin_find(SCOPE_ENTITY, call->as.call.method.text);
    for (size_t i = 0; i < call->as.call.arguments.count; i++) {
        struct surroundings around = bare(outer);
        around.expected = record ? record->type : NULL;
        if (builtin && builtin->parameters && i < builtin_most_arguments(builtin)) {
            around.callee = builtin;
            around.parameter = builtin_parameter(builtin, i);
        }
        if (around.parameter == 'm') {
            walk->around = around;
            note_sending(walk, call->as.call.arguments.items[i]);
        }
        visit_with(visitor, call->as.call.arguments.items[i], around);
    }
}

static void visit_function(const struct lua_visitor *visitor, const struct lua_function *function)
{
    struct walk *walk = visitor->user;
    walk->around = bare(walk->around);
    walk->around.function = function;
    for (size_t i = 0; i < function->locals.count; i++) {
        const struct lua_local *local = function->locals.items[i];
        if (!local->is_implicit) {
            note(walk, (struct lua_word){local->name, local->span}, SITE_DEFINITION,
                 meaning_of_local(local), NULL);
        }
    }
    lua_visit_block_children(visitor, function->body);
}

/* A record or an array that is made from a table that is not written in its place. */
static void note_feeding(struct walk *walk, const struct lua_expression *value)
{
    const struct type *type = walk->around.expected;
    while (item_type_of(type)) {
        type = item_type_of(type);
    }
    if (!type || !type->record || value->kind == LUA_EXPRESSION_TABLE) {
        return;
    }
    struct possibilities values =
        possibilities_of(walk->index->typing, walk->around.function, value);
    if (values.is_open || values.types.count == 0 || (values.types.items[0].kinds & IS_TABLE)) {
        ARRAY_PUSH(walk->index->arena, &walk->index->fed_records, (struct record *)type->record);
    }
}

static void visit_expression(const struct lua_visitor *visitor,
                             const struct lua_expression *expression)
{
    struct walk *walk = visitor->user;
    struct surroundings outer = walk->around;
    if (!outer.expected) {
        walk->around.expected = destination_of(walk->index->typing, outer.function, expression);
    }
    note_feeding(walk, expression);
    switch (expression->kind) {
    case LUA_EXPRESSION_NAME:
        note_name(walk, expression);
        break;
    case LUA_EXPRESSION_FIELD:
        if (is_module_global(expression)) {
            struct lua_word name = expression->as.field.name;
            note(walk, name, SITE_NAME, (struct meaning){.builtin = global_builtin(name.text)},
                 expression);
            break;
        }
        note_member(walk, expression, expression->as.field.object, expression->as.field.name,
                    SITE_MEMBER);
        visit_value(visitor, expression->as.field.object, NULL);
        break;
    case LUA_EXPRESSION_INDEX:
        if (constant_key(expression)) {
            note_member(walk, expression, expression->as.index.object,
                        word_of_key(expression->as.index.key), SITE_MEMBER);
        }
        visit_value(visitor, expression->as.index.object, NULL);
        visit_value(visitor, expression->as.index.key,
                    key_type_of(likely_type(walk->index->typing, outer.function,
                                            expression->as.index.object)
                                    .referent));
        break;
    case LUA_EXPRESSION_CALL:
    case LUA_EXPRESSION_METHOD_CALL:
        visit_call(visitor, expression);
        break;
    case LUA_EXPRESSION_FUNCTION:
        visit_function(visitor, expression->as.function);
        break;
    case LUA_EXPRESSION_TABLE:
        visit_table(visitor, expression);
        break;
    case LUA_EXPRESSION_PARENTHESES:
        visit_expression(visitor, expression->as.inner);
        break;
    case LUA_EXPRESSION_UNARY:
        visit_value(visitor, expression->as.unary.operand, NULL);
        break;
    case LUA_EXPRESSION_BINARY: {
        /* `msg.Kind == ` wants a member of that enum, and `a and b or c` what the whole does. */
        enum lua_operator operation = expression->as.binary.operation;
        const struct type *whole = operation == LUA_OPERATOR_OR || operation == LUA_OPERATOR_AND
                                       ? walk->around.expected
                                       : NULL;
        const struct type *other =
            operation == LUA_OPERATOR_EQUAL || operation == LUA_OPERATOR_NOT_EQUAL
                ? type_of_place(walk, expression->as.binary.left)
                : NULL;
        visit_value(visitor, expression->as.binary.left,
                    operation == LUA_OPERATOR_OR ? whole : NULL);
        visit_value(visitor, expression->as.binary.right,
                    other && other->depth == 0 ? other : whole);
        break;
    }
    default:
        break;
    }
    walk->around = bare(outer);
}

static void visit_statement(const struct lua_visitor *visitor,
                            const struct lua_statement *statement)
{
    struct walk *walk = visitor->user;
    if (statement->kind != LUA_STATEMENT_ASSIGN) {
        lua_visit_statement_children(visitor, statement);
        return;
    }
    const lua_expression_list *targets = &statement->as.assign.targets;
    for (size_t i = 0; i < targets->count; i++) {
        visit_expression(visitor, targets->items[i]);
    }
    for (size_t i = 0; i < statement->as.assign.values.count; i++) {
        const struct type *place =
            i < targets->count ? type_of_place(walk, targets->items[i]) : NULL;
        visit_value(visitor, statement->as.assign.values.items[i], place);
    }
}

static void visit_chunk(struct walk *walk, const struct lua_function *chunk, const char *owner,
                        bool is_test)
{
    if (chunk &&
        (!walk->only.source || span_touches(chunk->span, walk->only.source, walk->only.start))) {
        walk->around = (struct surroundings){owner, chunk, .is_in_test = is_test};
        visit_function(&(struct lua_visitor){visit_expression, visit_statement, .user = walk},
                       chunk);
    }
}

static void visit_handlers(struct walk *walk, const handler_list *handlers)
{
    for (size_t i = 0; i < handlers->count; i++) {
        const struct handler *handler = handlers->items[i];
        visit_chunk(walk, handler->chunk, handler->component->declaration.name, false);
    }
}

void index_lua(struct index *index, struct span only)
{
    const struct schema *schema = index->schema;
    struct walk walk = {index, .only = only};
    index->libraries =
        ARENA_NEW_ARRAY(index->arena, struct library_members, schema->libraries.count);
    for (size_t i = 0; i < schema->libraries.count; i++) {
        const struct library *library = schema->libraries.items[i];
        if (library->chunk) {
            index_library(index, library);
        }
        if (library->declaration.span.source->identity) {
            visit_chunk(&walk, library->chunk, library->declaration.name, false);
        }
    }
    visit_handlers(&walk, &schema->handlers);
    visit_handlers(&walk, &schema->stray_handlers);
    for (size_t i = 0; i < schema->tests.count; i++) {
        visit_chunk(&walk, schema->tests.items[i]->chunk, schema->tests.items[i]->name, true);
    }
}
