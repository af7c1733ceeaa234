/* The names that mean something somewhere. Any other is a slip, whatever guards it. */
#include "analysis.h"

static void add_word(struct analysis *analysis, const char *name)
{
    if (name) {
        map_put(analysis->arena, &analysis->vocabulary, name, analysis);
    }
}

static void add_field(struct analysis *analysis, struct field *field)
{
    const char *name = field->declaration.name;
    const struct field *first = map_get(&analysis->first_fields, name);
    add_word(analysis, name);
    if (!first) {
        map_put(analysis->arena, &analysis->first_fields, name, field);
    } else if (first->type != field->type) {
        map_put(analysis->arena, &analysis->mixed_fields, name, field);
    }
}

static void add_fields(struct analysis *analysis, const record_list *records)
{
    for (size_t i = 0; i < records->count; i++) {
        for (size_t j = 0; j < records->items[i]->fields.count; j++) {
            add_field(analysis, records->items[i]->fields.items[j]);
        }
    }
}

static void add_keys(const struct lua_visitor *visitor, const struct lua_expression *expression)
{
    if (expression->kind == LUA_EXPRESSION_TABLE) {
        for (size_t i = 0; i < expression->as.table.count; i++) {
            const struct lua_item *item = &expression->as.table.items[i];
            bool is_quoted = item->key && item->key->kind == LUA_EXPRESSION_STRING;
            add_word(visitor->user, is_quoted ? item->key->as.string.bytes : item->name.text);
        }
    }
    /* The keys of `Damage { ... }` are uses of names, and may be the slips. */
    const struct analysis *analysis = visitor->user;
    const struct lua_expression *table = constructor_table(analysis, expression);
    lua_visit_expression_children(visitor, table ? table : expression);
}

/* `function Class:method()`, and `object.name = ...` for a local that starts as a table. */
static void add_targets(const struct lua_visitor *visitor, const struct lua_statement *statement)
{
    bool is_function = statement->kind == LUA_STATEMENT_FUNCTION;
    size_t count = is_function || statement->kind == LUA_STATEMENT_ASSIGN
                       ? statement->as.assign.targets.count
                       : 0;
    for (size_t i = 0; i < count; i++) {
        const struct lua_expression *target = statement->as.assign.targets.items[i];
        const struct lua_expression *start = initial_value(indexed_root(target));
        if (target->kind == LUA_EXPRESSION_FIELD &&
            (is_function || (start && start->kind == LUA_EXPRESSION_TABLE))) {
            add_word(visitor->user, target->as.field.name.text);
        }
    }
    lua_visit_statement_children(visitor, statement);
}

static void add_chunk(struct analysis *analysis, const struct lua_function *chunk)
{
    if (chunk) {
        lua_visit_block_children(&(struct lua_visitor){.expression = add_keys,
                                                       .statement = add_targets,
                                                       .user = analysis},
                                 chunk->body);
    }
}

static void gather_vocabulary(struct analysis *analysis)
{
    const struct schema *schema = analysis->schema;
    if (analysis->vocabulary.count) {
        return;
    }
    add_fields(analysis, &schema->structs);
    add_fields(analysis, &schema->messages);
    add_fields(analysis, &schema->components);
    for (size_t i = 0; builtin_at(i); i++) {
        add_word(analysis, builtin_at(i)->name);
    }
    for (size_t i = 0; i < schema->enums.count; i++) {
        for (size_t j = 0; j < schema->enums.items[i]->members.count; j++) {
            add_word(analysis, schema->enums.items[i]->members.items[j]->declaration.name);
        }
    }
    for (size_t i = 0; i < schema->libraries.count; i++) {
        add_chunk(analysis, schema->libraries.items[i]->chunk);
    }
    for (size_t i = 0; i < schema->handlers.count; i++) {
        add_chunk(analysis, schema->handlers.items[i]->chunk);
    }
    for (size_t i = 0; i < schema->tests.count; i++) {
        add_chunk(analysis, schema->tests.items[i]->chunk);
    }
}

bool is_in_vocabulary(struct analysis *analysis, const char *name)
{
    const struct schema *schema = analysis->schema;
    gather_vocabulary(analysis);
    return map_get(&analysis->vocabulary, name) || schema_find(schema, name) ||
           record_find_field(schema->globals, name) || vector_lane(name) >= 0;
}

bool names_several_types(struct analysis *analysis, const char *name)
{
    gather_vocabulary(analysis);
    return map_get(&analysis->mixed_fields, name) != NULL;
}
