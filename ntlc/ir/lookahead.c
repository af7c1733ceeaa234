#include "lookahead.h"

#include "lua_queries.h"

#include <string.h>

static const struct lua_local *local_of(const struct lua_expression *expression)
{
    return expression && expression->kind == LUA_EXPRESSION_NAME ? expression->as.name.local : NULL;
}

/* What a local that is never assigned is declared with, or NULL. */
static const struct lua_expression *lasting_value(const struct lua_expression *name)
{
    return local_of(name) && !local_of(name)->is_assigned ? initial_value(name) : NULL;
}

bool names_builtin(const struct schema *schema, const struct lua_expression *expression,
                   const char *name)
{
    expression = lasting_value(expression) ? lasting_value(expression) : expression;
    return is_global(expression) && strcmp(expression->as.name.text, name) == 0 &&
           !schema_find(schema, name);
}

static bool sets_metatable(const struct schema *schema, const struct lua_expression *call)
{
    return call->kind == LUA_EXPRESSION_CALL && call->as.call.arguments.count == 2 &&
           names_builtin(schema, call->as.call.callee, "setmetatable");
}

const struct lua_expression *written_table(const struct schema *schema,
                                           const struct lua_expression *expression)
{
    if (sets_metatable(schema, expression)) {
        expression = expression->as.call.arguments.items[0];
    }
    return expression->kind == LUA_EXPRESSION_TABLE ? expression : NULL;
}

int assigned_lane(const struct schema *schema, const struct lua_expression *target)
{
    static const char lanes[] = "xyzw";
    const struct lua_expression *object = indexed_object(target);
    const char *name = object ? constant_key(target) : NULL;
    const char *lane = name && name[0] && !name[1] ? strchr(lanes, name[0]) : NULL;
    if (!lane) {
        return -1;
    }
    const struct lua_local *local = local_of(object);
    if (!local) {
        return indexed_object(object) ? (int)(lane - lanes) : -1;
    }
    bool is_other = local->attribute != LUA_ATTRIBUTE_NONE ||
                    (is_handler_parameter(local) && !local->is_assigned) ||
                    (lasting_value(object) && written_table(schema, lasting_value(object)));
    return is_other ? -1 : (int)(lane - lanes);
}

bool is_unset(const struct lua_local *local)
{
    const struct lua_statement *statement = local->declaration;
    const struct lua_expression *value =
        statement && statement->kind == LUA_STATEMENT_LOCAL && statement->as.local.values.count == 1
            ? statement->as.local.values.items[0]
            : NULL;
    return value && is_global(value) && strcmp(value->as.name.text, "c.unset") == 0;
}

/* The local that a call restores after a wait, or NULL. In a cell it has one type, which is both
 * what is kept and what comes back. */
static const struct lua_local *restored_local(const struct lua_expression *call)
{
    return call->kind == LUA_EXPRESSION_CALL && is_global(call->as.call.callee) &&
                   strcmp(call->as.call.callee->as.name.text, "c.restore") == 0
               ? local_of(call->as.call.arguments.items[0])
               : NULL;
}

struct use_search {
    const struct schema *schema;
    const struct lua_function *function;
    struct local_uses uses;
    uint32_t *last_change;   /* By local, as an offset. */
    uint32_t *first_capture; /* Likewise, or zero. */
    struct loop {
        struct span span;
        const struct loop *outer;
    } const *loop;
    uint32_t inner_start; /* Of the inner function that the search is in, or zero. */
};

/* A change in a loop comes after all of the loop, unless each turn has a local of its own. */
static void note_change(struct use_search *search, const struct lua_local *local, uint32_t end)
{
    if (!local || local->function != search->function) {
        return;
    }
    for (const struct loop *loop = search->loop; loop; loop = loop->outer) {
        end = loop->span.start >= local->span.end ? loop->span.end : end;
    }
    end = search->inner_start ? UINT32_MAX : end;
    search->uses.may_change[local->index] = true;
    if (end > search->last_change[local->index]) {
        search->last_change[local->index] = end;
    }
}

static void search_expression(const struct lua_visitor *visitor,
                              const struct lua_expression *expression)
{
    struct use_search *search = visitor->user;
    uint32_t inner_start = search->inner_start;
    if (expression->kind == LUA_EXPRESSION_FUNCTION && !inner_start) {
        const lua_local_list *upvalues = &expression->as.function->upvalues;
        search->inner_start = expression->span.start + 1;
        for (size_t i = 0; i < upvalues->count; i++) {
            const struct lua_local *local = upvalues->items[i];
            if (local->function == search->function && !search->first_capture[local->index]) {
                search->first_capture[local->index] = search->inner_start;
            }
        }
    }
    if (!inner_start && restored_local(expression)) {
        search->uses.is_shared[restored_local(expression)->index] = true;
    }
    lua_visit_expression_children(visitor, expression);
    search->inner_start = inner_start;
}

static void search_statement(const struct lua_visitor *visitor,
                             const struct lua_statement *statement)
{
    struct use_search *search = visitor->user;
    struct loop loop = {statement->span, search->loop};
    switch (statement->kind) {
    case LUA_STATEMENT_ASSIGN:
    case LUA_STATEMENT_FUNCTION:
        for (size_t i = 0; i < statement->as.assign.targets.count; i++) {
            const struct lua_expression *target = statement->as.assign.targets.items[i];
            bool is_lane = assigned_lane(search->schema, target) >= 0;
            note_change(search, local_of(is_lane ? indexed_object(target) : target),
                        statement->span.end);
        }
        break;
    case LUA_STATEMENT_WHILE:
    case LUA_STATEMENT_REPEAT:
    case LUA_STATEMENT_NUMERIC_FOR:
    case LUA_STATEMENT_GENERIC_FOR:
        search->loop = &loop;
        break;
    case LUA_STATEMENT_LABEL:
        search->uses.has_labels |= !search->inner_start;
        break;
    default:
        break;
    }
    lua_visit_statement_children(visitor, statement);
    search->loop = loop.outer;
}

struct local_uses find_local_uses(struct arena *arena, const struct schema *schema,
                                  const struct lua_function *function)
{
    size_t count = function->locals.count;
    struct use_search search = {
        .schema = schema,
        .function = function,
        .uses = {ARENA_NEW_ARRAY(arena, bool, count), ARENA_NEW_ARRAY(arena, bool, count), false},
        .last_change = ARENA_NEW_ARRAY(arena, uint32_t, count),
        .first_capture = ARENA_NEW_ARRAY(arena, uint32_t, count),
    };
    lua_visit_block_children(
        &(struct lua_visitor){search_expression, search_statement, NULL, &search}, function->body);
    for (size_t i = 0; i < count; i++) {
        search.uses.is_shared[i] |= is_unset(function->locals.items[i]);
        search.uses.is_shared[i] |=
            search.uses.may_change[i] && search.first_capture[i] &&
            (search.uses.has_labels || search.last_change[i] >= search.first_capture[i]);
    }
    return search.uses;
}

struct field_search {
    const struct lua_local *local;
    const struct ir_table *table;
    bool is_exposed;
};

static bool is_early_field(const struct ir_table *table, const char *name)
{
    for (size_t i = 0; name && i < table->fields.count; i++) {
        if (strcmp(table->fields.items[i], name) == 0) {
            return true;
        }
    }
    return false;
}

/* Reading a field shows nothing of the others, unless it holds something that leads back, or there
 * may be an __index. */
static void find_exposure(const struct lua_visitor *visitor,
                          const struct lua_expression *expression)
{
    struct field_search *search = visitor->user;
    bool reads_field = search->table && local_of(indexed_object(expression)) == search->local &&
                       is_early_field(search->table, constant_key(expression));
    search->is_exposed |= local_of(expression) == search->local;
    if (!reads_field) {
        /* A function may run at any later time. */
        const struct ir_table *table = search->table;
        search->table = expression->kind == LUA_EXPRESSION_FUNCTION ? NULL : table;
        lua_visit_expression_children(visitor, expression);
        search->table = table;
    }
}

/* Returns false for a statement that is no `t.name = ...`. */
static bool add_early_fields(struct arena *arena, const struct lua_visitor *visitor,
                             const struct lua_statement *statement, struct ir_table *table)
{
    struct field_search *search = visitor->user;
    if (statement->kind != LUA_STATEMENT_ASSIGN && statement->kind != LUA_STATEMENT_FUNCTION) {
        return false;
    }
    const lua_expression_list *targets = &statement->as.assign.targets;
    for (size_t i = 0; i < targets->count; i++) {
        if (local_of(indexed_object(targets->items[i])) != search->local ||
            !constant_key(targets->items[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < statement->as.assign.values.count; i++) {
        const struct lua_expression *value = statement->as.assign.values.items[i];
        /* Such a value can only be had through the table, whose fields then count as exposing. */
        if (value->kind == LUA_EXPRESSION_FUNCTION || local_of(value) == search->local) {
            search->table = NULL;
        } else {
            find_exposure(visitor, value);
        }
    }
    for (size_t i = 0; i < targets->count && !search->is_exposed; i++) {
        ARRAY_PUSH(arena, &table->fields, constant_key(targets->items[i]));
    }
    return true;
}

/* The `m` of `setmetatable(t, m)` as a statement or a result, or NULL. */
static const struct lua_expression *given_metatable(const struct schema *schema,
                                                    const struct lua_statement *statement,
                                                    const struct lua_local *local)
{
    const struct lua_expression *call = NULL;
    if (statement->kind == LUA_STATEMENT_CALL) {
        call = statement->as.call;
    } else if (statement->kind == LUA_STATEMENT_RETURN && statement->as.results.count == 1) {
        call = statement->as.results.items[0];
    }
    return call && sets_metatable(schema, call) &&
                   local_of(call->as.call.arguments.items[0]) == local
               ? call->as.call.arguments.items[1]
               : NULL;
}

void find_early_fields(struct arena *arena, const struct schema *schema,
                       const struct lua_local *local, const struct lua_block *block, size_t next,
                       struct ir_table *table)
{
    /* Enough for any constructor, and it keeps a block of many tables from taking quadratic time.
     */
    enum {
        MOST_STATEMENTS = 64
    };
    bool is_bare = !table->gets_metatable;
    struct field_search search = {local, is_bare ? table : NULL, false};
    struct lua_visitor visitor = {.expression = find_exposure, .user = &search};
    size_t end = next + MOST_STATEMENTS;
    for (size_t i = next; i < end && i < block->statements.count && !search.is_exposed; i++) {
        const struct lua_statement *statement = block->statements.items[i];
        const struct lua_expression *metatable = given_metatable(schema, statement, local);
        if (metatable) {
            find_exposure(&visitor, metatable);
            table->gets_metatable |= !search.is_exposed;
            table->bare_until =
                is_bare && !search.is_exposed ? metatable->span.end : table->bare_until;
            search.table = NULL;
            is_bare = false;
        } else if (!add_early_fields(arena, &visitor, statement, table)) {
            lua_visit_statement_children(&visitor, statement);
        }
    }
}
