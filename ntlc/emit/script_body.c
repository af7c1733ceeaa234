/* Copies a body's own text, and inserts what the VM cannot do from outside:
 *
 * - a count of steps in each loop, backward goto and function (runtime/script/budget.h);
 * - a lane proxy in each assignment that may be to a vector's lane (runtime/script/lane_proxy.h);
 * - a call around each float in a `..`, so that a NaN has no sign, as in compiled code;
 * - a call around each key that may be a vector (runtime/script/vector_keys.h);
 * - before a division that may be by zero, an operator that makes Lua note the line: up to 5.4.4
 *   it would blame whichever line it noted last;
 * - the same before a constant zero that is subtracted, which Lua would add, losing a -0.0;
 * - a call in place of each `^`, so that it rounds the same everywhere (script_power.h);
 * - a `;` before a statement that begins with `(`, since an insertion may end the one before it;
 * - in a library, a guard on each assignment to an outer local (runtime/script/freeze.h);
 * - in a constructor, a value for each `nil` that clears a field;
 * - a name that skips the frozen facade, for each read of `math`, `string` or `table`;
 * - after the name of a module, its key (runtime/script/libraries.h);
 * - in a handler, a parameter for each read that is made in advance, and a result for each
 *   store that is made afterwards (preloads.h);
 * - in a test, the end of the outermost delivery before each statement. */
#include "script_body.h"

#include "characters.h"
#include "lanes.h"
#include "lua_queries.h"
#include "script_keys.h"
#include "script_power.h"

#include <string.h>

struct splicer {
    struct lua_visitor visitor;
    struct text *code;
    const struct schema *schema;
    enum script_body_kind kind;
    bool is_module;
    bool assigns_outer_lanes;
    bool has_unknown_keys; /* The analysis has not marked them all. */
    const struct source *source;
    uint32_t copied; /* The offset up to which the source is in the code. */
    const struct preloads *preloads;
    size_t replaced; /* How many of their reads are in the code. */
    size_t returned; /* And of their stores. */
    function_list *asked;
    non_vectors non_vectors;
    size_t outer_non_vectors; /* How many of those were known as the block in hand began. */
    const struct lua_expression *target; /* The latest that is assigned. */
    const struct lua_function *function;
    const struct lua_block *counted; /* The body of the statement in hand, if that is a loop. */
};

/* Copies the source up to `offset`, and returns the code for an insertion there. */
static struct text *at(struct splicer *splicer, uint32_t offset)
{
    text_append_bytes(splicer->code, splicer->source->text + splicer->copied,
                      offset - splicer->copied);
    splicer->copied = offset;
    return splicer->code;
}

/* The same, for an insertion that must not run into the word before it. */
static struct text *apart_at(struct splicer *splicer, uint32_t offset)
{
    struct text *code = at(splicer, offset);
    if (!strchr(" \t\n", code->bytes[code->length - 1])) {
        text_append_byte(code, ' ');
    }
    return code;
}

static void count_steps(struct splicer *splicer, uint32_t offset, uint32_t steps)
{
    if (steps > 0) {
        text_print(apart_at(splicer, offset),
                   "__ntl_fuel = __ntl_fuel - %u if __ntl_fuel < 0 then "
                   "__ntl_fuel = __ntl_refuel(%s) end ",
                   (unsigned)steps, steps > 1 ? "__ntl_fuel" : "");
    }
}

/* It tells a function's load id from those of the functions around it. */
static unsigned depth_of(const struct lua_function *function)
{
    unsigned depth = 0;
    for (; function->parent; function = function->parent) {
        depth++;
    }
    return depth;
}

static void note_era(struct splicer *splicer, const struct lua_function *function)
{
    for (size_t i = 0; splicer->kind == SCRIPT_LIBRARY && i < function->locals.count; i++) {
        const struct lua_local *local = function->locals.items[i];
        if (local->is_assigned_by_inner || (local->is_captured && splicer->assigns_outer_lanes)) {
            text_print(apart_at(splicer, function->body->span.start),
                       "local __ntl_load_id%u = __ntl_load_id(); ", depth_of(function));
            return;
        }
    }
}

static void answer_if_asked(struct splicer *splicer, const struct lua_function *function)
{
    if (!splicer->asked) {
        return;
    }
    struct text *code = apart_at(splicer, function->body->span.start);
    text_print(code, "if " SCRIPT_IS_ASKED " then return { %zu", splicer->asked->count);
    for (size_t i = 0; i < function->upvalues.count; i++) {
        text_print(code, ", %s", function->upvalues.items[i]->name);
    }
    text_append(code, " } end ");
    ARRAY_PUSH(code->arena, splicer->asked, function);
}

static bool needs_guard(const struct splicer *splicer, const struct lua_local *local)
{
    return splicer->kind == SCRIPT_LIBRARY && local && local->function != splicer->function;
}

/* `values` are further arguments. A load id of zero is that of a handler, whose locals may change.
 */
static void guard(struct splicer *splicer, uint32_t offset, const struct lua_local *local,
                  const char *values)
{
    if (needs_guard(splicer, local)) {
        unsigned depth = depth_of(local->function);
        text_print(apart_at(splicer, offset),
                   "if __ntl_load_id%u ~= 0 then __ntl_guard(__ntl_load_id%u, \"%s\"%s) end ",
                   depth, depth, local->name, values);
    }
}

/* What follows stays on its line. */
static void replace(struct splicer *splicer, struct span span, const char *text)
{
    text_append(at(splicer, span.start), text);
    for (uint32_t i = span.start; i < span.end; i++) {
        if (splicer->source->text[i] == '\n') {
            text_append_byte(splicer->code, '\n');
        }
    }
    splicer->copied = span.end;
}

/* Whether it applies that operator, with a right side that is not known as a float or as an integer
 * other than zero. */
static bool may_take_zero(const struct lua_expression *expression, enum lua_operator operation)
{
    if (expression->kind != LUA_EXPRESSION_BINARY || expression->as.binary.operation != operation) {
        return false;
    }
    const struct lua_expression *right = expression->as.binary.right;
    if (initial_value(right) && !right->as.name.local->is_assigned) {
        right = initial_value(right);
    }
    return right->kind != LUA_EXPRESSION_FLOAT &&
           (right->kind != LUA_EXPRESSION_INTEGER || right->as.integer == 0);
}

/* Puts an operator that Lua can neither fold nor run without noting the line before the whole
 * operation, or else before its right side, whose name errors then lack. Testing a variable first
 * is quicker than that operator. */
static void splice_marked(struct splicer *splicer, const struct lua_expression *operation,
                          bool marks_whole)
{
    static const char mark[] = "(#'' and ";
    const struct lua_expression *right = operation->as.binary.right;
    if (marks_whole && right->kind == LUA_EXPRESSION_NAME && right->as.name.local) {
        text_print(at(splicer, operation->span.start), "((%s ~= 0 or #'') and ",
                   right->as.name.text);
    } else if (marks_whole) {
        text_append(at(splicer, operation->span.start), mark);
    }
    splicer->visitor.expression(&splicer->visitor, operation->as.binary.left);
    if (!marks_whole) {
        text_append(at(splicer, operation->as.binary.operator_span.end), mark);
    }
    splicer->visitor.expression(&splicer->visitor, right);
    text_append(at(splicer, operation->span.end), ")");
}

static void splice_key(struct splicer *splicer, const struct lua_expression *key)
{
    if (!may_be_vector_key(key, splicer->has_unknown_keys)) {
        splicer->visitor.expression(&splicer->visitor, key);
        return;
    }
    const struct lua_local *local = key->kind == LUA_EXPRESSION_NAME ? key->as.name.local : NULL;
    if (local) {
        text_print(at(splicer, key->span.start), "(__ntl_vector == %s and __ntl_key(%s) or ",
                   local->name, local->name);
    } else {
        text_append(at(splicer, key->span.start), "__ntl_key(");
    }
    splicer->visitor.expression(&splicer->visitor, key);
    text_append(at(splicer, key->span.end), ")");
}

static bool splice_power(struct splicer *splicer, const struct lua_expression *power)
{
    struct power_form form;
    if (!find_power_form(splicer->code->arena, power, splicer->function, &form)) {
        return false;
    }
    if (form.whole) {
        replace(splicer, power->span, form.whole);
        return true;
    }
    text_append(at(splicer, power->span.start), form.before);
    splicer->visitor.expression(&splicer->visitor, power->as.binary.left);
    replace(splicer, power->as.binary.operator_span, form.between);
    splicer->visitor.expression(&splicer->visitor, power->as.binary.right);
    text_append(at(splicer, power->span.end), form.after);
    return true;
}

static bool replace_read(struct splicer *splicer, const struct lua_expression *expression)
{
    const struct preloads *preloads = splicer->preloads;
    if (splicer->replaced == preloads->reads.count ||
        preloads->reads.items[splicer->replaced].expression != expression) {
        return false;
    }
    replace(splicer, expression->span, preloads->reads.items[splicer->replaced++].parameter);
    return true;
}

/* The type of what an item of a table gives, if the table is for `type`. Or NULL. */
static const struct type *type_of_item(const struct type *type, const struct lua_item *item)
{
    if (type->kind != TYPE_RECORD) {
        return type->kind == TYPE_MAP ? type_value_field(type)->type : type->element;
    }
    bool is_keyed = item->kind == LUA_ITEM_KEYED && item->key->kind == LUA_EXPRESSION_STRING;
    const char *name = item->kind == LUA_ITEM_NAMED ? item->name.text
                       : is_keyed                   ? item->key->as.string.bytes
                                                    : "";
    const struct field *field = record_find_field(type->record, name);
    return field ? field->type : NULL;
}

/* `type` is what it is for, or NULL. A table cannot hold nil, so a field that is to be cleared gets
 * the null entity. */
static void splice_table(struct splicer *splicer, const struct lua_expression *table,
                         const struct type *type)
{
    for (size_t i = 0; i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        if (item->kind == LUA_ITEM_KEYED) {
            splice_key(splicer, item->key);
        }
        const struct type *inner = type ? type_of_item(type, item) : NULL;
        if (inner && item->value->kind == LUA_EXPRESSION_TABLE) {
            splice_table(splicer, item->value, inner);
        } else if (inner && item->value->kind == LUA_EXPRESSION_NIL && type->kind == TYPE_RECORD &&
                   (inner->kind == TYPE_ENTITY || inner->kind == TYPE_PROTOTYPE ||
                    inner->kind == TYPE_MESSAGE)) {
            replace(splicer, item->value->span, "__ntl_null");
        } else {
            splicer->visitor.expression(&splicer->visitor, item->value);
        }
    }
}

static bool splice_constructor(struct splicer *splicer, const struct lua_expression *call)
{
    if (call->kind != LUA_EXPRESSION_CALL || call->as.call.arguments.count != 1 ||
        !is_global(call->as.call.callee) || splicer->is_module) {
        return false;
    }
    const struct lua_expression *table = call->as.call.arguments.items[0];
    const struct record *record =
        as_record(schema_find(splicer->schema, call->as.call.callee->as.name.text));
    if (!record || !record->type || table->kind != LUA_EXPRESSION_TABLE) {
        return false;
    }
    splice_table(splicer, table, record->type);
    return true;
}

/* Outside modules, `_ENV` is what the frozen globals hold, and so must never be assigned to. */
static void splice_global(struct splicer *splicer, const struct lua_expression *expression)
{
    if (expression == splicer->target) {
        if (is_global(expression)) {
            text_append(at(splicer, expression->span.start), "__ntl_globals.");
        }
    } else if (expression->kind == LUA_EXPRESSION_FIELD && is_global(expression->as.field.object) &&
               is_among(expression->as.field.object->as.name.text, "math string table ")) {
        text_append(at(splicer, expression->span.start), "__ntl_");
    }
}

static void splice_expression(const struct lua_visitor *visitor,
                              const struct lua_expression *expression)
{
    struct splicer *splicer = visitor->user;
    const struct lua_function *outer = splicer->function;
    if (expression->kind == LUA_EXPRESSION_FUNCTION) {
        splicer->function = expression->as.function;
        const struct lua_block *body = splicer->function->body;
        answer_if_asked(splicer, splicer->function);
        count_steps(splicer, body->span.start, 1 + body->steps);
        note_era(splicer, splicer->function);
    }
    if (expression->module) {
        text_append(at(splicer, expression->span.start), "(");
        text_print(at(splicer, expression->span.end), " and \"=%u\")",
                   (unsigned)expression->module);
    }
    if (expression->is_joined_float) {
        text_append(apart_at(splicer, expression->span.start), "__ntl_spell(");
    }
    if (!splicer->is_module) {
        splice_global(splicer, expression);
    }
    if (may_take_zero(expression, LUA_OPERATOR_FLOOR_DIVIDE) ||
        may_take_zero(expression, LUA_OPERATOR_MODULO)) {
        splice_marked(splicer, expression,
                      span_line(expression->as.binary.operator_span) ==
                          span_line(expression->span));
    } else if (may_take_zero(expression, LUA_OPERATOR_SUBTRACT) &&
               lua_may_be_constant(expression->as.binary.right)) {
        splice_marked(splicer, expression, false);
    } else if (expression->kind == LUA_EXPRESSION_INDEX) {
        splice_expression(visitor, expression->as.index.object);
        splice_key(splicer, expression->as.index.key);
    } else if (expression->kind == LUA_EXPRESSION_TABLE) {
        splice_table(splicer, expression, NULL);
    } else if (!replace_read(splicer, expression) && !splice_constructor(splicer, expression) &&
               !splice_power(splicer, expression)) {
        lua_visit_expression_children(visitor, expression);
    }
    if (expression->is_joined_float) {
        text_append(at(splicer, expression->span.end), ")");
    }
    splicer->function = outer;
}

/* The key as a further argument, if evaluating it twice changes nothing. */
static const char *repeat_key(struct arena *arena, const struct lua_expression *indexing)
{
    if (indexing->kind == LUA_EXPRESSION_FIELD) {
        return arena_format(arena, ", \"%s\"", indexing->as.field.name.text);
    }
    const struct lua_expression *key = indexing->as.index.key;
    bool is_plain = key->kind == LUA_EXPRESSION_INTEGER ||
                    (key->kind == LUA_EXPRESSION_NAME && key->as.name.local);
    return is_plain ? arena_format(arena, ", %s", span_text(arena, key->span)) : "";
}

static void splice_target(struct splicer *splicer, const struct lua_expression *target,
                          size_t number)
{
    const struct lua_expression *vector = lane_vector(target);
    const struct lua_expression *container =
        vector && !is_module_global(vector) ? indexed_object(vector) : NULL;
    if (vector && lane_variable(&splicer->non_vectors, target)) {
        text_print(at(splicer, vector->span.start), "(__ntl_proxy%zu or ", number);
        text_append(at(splicer, vector->span.end), ")");
    } else if (container) {
        text_append(apart_at(splicer, container->span.start), "__ntl_at(");
        bool is_multivalued = lua_is_multivalued(container);
        text_append(splicer->code, is_multivalued ? "(" : "");
        splice_expression(&splicer->visitor, container);
        text_append(at(splicer, container->span.end), is_multivalued ? ")" : "");
        text_print(at(splicer, container->span.end), "%s)",
                   repeat_key(splicer->code->arena, vector));
        if (vector->kind == LUA_EXPRESSION_INDEX) {
            splice_key(splicer, vector->as.index.key);
        }
    } else {
        splicer->target = target;
        splice_expression(&splicer->visitor, target);
    }
}

static void guard_targets(struct splicer *splicer, const struct lua_statement *statement)
{
    const lua_expression_list *targets = &statement->as.assign.targets;
    for (size_t i = 0; i < targets->count; i++) {
        if (targets->items[i]->kind == LUA_EXPRESSION_NAME) {
            guard(splicer, statement->span.start, targets->items[i]->as.name.local, "");
        }
    }
}

/* In `x = value` the guard gets both, since the value that it has already changes nothing. */
static bool splice_guarded_value(struct splicer *splicer, const struct lua_statement *statement)
{
    if (statement->kind != LUA_STATEMENT_ASSIGN || statement->as.assign.targets.count != 1 ||
        statement->as.assign.values.count != 1) {
        return false;
    }
    const struct lua_expression *target = statement->as.assign.targets.items[0];
    const struct lua_expression *value = statement->as.assign.values.items[0];
    const struct lua_local *local =
        target->kind == LUA_EXPRESSION_NAME ? target->as.name.local : NULL;
    if (!needs_guard(splicer, local)) {
        return false;
    }
    apart_at(splicer, target->span.start);
    replace(splicer, target->span, "do local __ntl_value");
    splice_expression(&splicer->visitor, value);
    guard(splicer, value->span.end, local,
          arena_format(splicer->code->arena, ", %s, __ntl_value", local->name));
    text_print(splicer->code, "%s = __ntl_value end ", local->name);
    return true;
}

static bool splice_returned_store(struct splicer *splicer, const struct lua_statement *statement)
{
    const struct preloads *preloads = splicer->preloads;
    if (splicer->returned == preloads->stores.count ||
        preloads->stores.items[splicer->returned].statement != statement) {
        return false;
    }
    replace(splicer, statement->as.assign.targets.items[0]->span,
            preloads->stores.items[splicer->returned++].parameter);
    splice_expression(&splicer->visitor, statement->as.assign.values.items[0]);
    return true;
}

/* In `t[k] = f()` Lua reads the local `k` after the call, which may have assigned it. So the local
 * itself holds the key, from then until the store is made. */
static bool splice_late_key(struct splicer *splicer, const struct lua_statement *statement)
{
    if (statement->kind != LUA_STATEMENT_ASSIGN || statement->as.assign.targets.count != 1 ||
        statement->as.assign.values.count != 1 ||
        statement->as.assign.targets.items[0]->kind != LUA_EXPRESSION_INDEX) {
        return false;
    }
    const struct lua_expression *target = statement->as.assign.targets.items[0];
    const struct lua_expression *value = statement->as.assign.values.items[0];
    const struct lua_expression *key = without_parentheses(target->as.index.key);
    const struct lua_local *local = key->kind == LUA_EXPRESSION_NAME ? key->as.name.local : NULL;
    if (!local || !local->is_assigned_by_inner || local->function != splicer->function ||
        !may_be_vector_key(target->as.index.key, splicer->has_unknown_keys)) {
        return false;
    }
    const char *name = local->name;
    text_append(apart_at(splicer, statement->span.start), "do local __ntl_was; ");
    splice_expression(&splicer->visitor, target->as.index.object);
    text_print(at(splicer, value->span.start),
               "(function(...) if __ntl_vector == %s then __ntl_was, %s = %s, __ntl_key(%s) end "
               "return ... end)(",
               name, name, name, name);
    splice_expression(&splicer->visitor, value);
    text_print(at(splicer, value->span.end), ") %s = __ntl_was or %s end ", name, name);
    return true;
}

static void splice_assignment(struct splicer *splicer, const struct lua_statement *statement)
{
    const lua_expression_list *targets = &statement->as.assign.targets;
    const lua_expression_list *values = &statement->as.assign.values;
    bool has_proxies = false;
    for (size_t i = 0; i < targets->count; i++) {
        const struct lua_local *variable = lane_variable(&splicer->non_vectors, targets->items[i]);
        if (!variable) {
            continue;
        }
        struct text *code = apart_at(splicer, statement->span.start);
        text_append(code, has_proxies ? "" : "do ");
        if (is_read_after_values(variable, statement)) {
            text_print(code, "local __ntl_lane%zu; ", i);
        } else {
            text_print(code, "local __ntl_proxy%zu = __ntl_proxy(%s); ", i, variable->name);
        }
        has_proxies = true;
    }
    for (size_t i = 0; i < targets->count; i++) {
        const struct lua_local *variable = lane_variable(&splicer->non_vectors, targets->items[i]);
        if (variable && is_read_after_values(variable, statement)) {
            replace(splicer, targets->items[i]->span,
                    arena_format(splicer->code->arena, "__ntl_lane%zu", i));
        } else {
            splice_target(splicer, targets->items[i], i);
        }
    }
    for (size_t i = 0; i < values->count; i++) {
        splice_expression(&splicer->visitor, values->items[i]);
    }

    /* Lua assigns from the right. */
    uint32_t end = statement->span.end;
    for (size_t i = targets->count; i--;) {
        const struct lua_local *variable = lane_variable(&splicer->non_vectors, targets->items[i]);
        if (variable && is_read_after_values(variable, statement)) {
            text_print(apart_at(splicer, end),
                       "local __ntl_proxy%zu = __ntl_proxy(%s); (__ntl_proxy%zu or %s).%s = "
                       "__ntl_lane%zu ",
                       i, variable->name, i, variable->name, constant_key(targets->items[i]), i);
        }
        if (variable) {
            text_print(apart_at(splicer, end), "if __ntl_proxy%zu then ", i);
            guard(splicer, end, variable, "");
            text_print(splicer->code, "%s = __ntl_proxy%zu(%s) end ", variable->name, i,
                       variable->name);
        }
    }
    if (has_proxies) {
        text_append(splicer->code, "end ");
    }
}

static const struct lua_block *loop_body(const struct lua_statement *statement)
{
    switch (statement->kind) {
    case LUA_STATEMENT_WHILE:
    case LUA_STATEMENT_REPEAT:
        return statement->as.loop.body;
    case LUA_STATEMENT_NUMERIC_FOR:
        return statement->as.numeric_for.body;
    case LUA_STATEMENT_GENERIC_FOR:
        return statement->as.generic_for.body;
    default:
        return NULL;
    }
}

static void splice_statement(const struct lua_visitor *visitor,
                             const struct lua_statement *statement)
{
    struct splicer *splicer = visitor->user;
    uint32_t start = statement->span.start;
    if (splicer->source->text[start] == '(') {
        text_append(at(splicer, start), ";");
    }
    /* A label that ends its block must stay last, or a goto could no longer reach it. */
    if (splicer->kind == SCRIPT_TEST && statement->kind != LUA_STATEMENT_LABEL) {
        text_append(apart_at(splicer, start), "__ntl_settle(); ");
    }
    bool jumps_back =
        statement->kind == LUA_STATEMENT_GOTO && statement->as.jump.target->span.start < start;
    count_steps(splicer, start, jumps_back + statement->steps);
    if (statement->kind == LUA_STATEMENT_LABEL) {
        splicer->non_vectors.count = splicer->outer_non_vectors;
    }
    note_non_vectors(splicer->code->arena, &splicer->non_vectors, statement);
    if (splice_guarded_value(splicer, statement) || splice_returned_store(splicer, statement) ||
        splice_late_key(splicer, statement)) {
        return;
    }
    if (statement->kind == LUA_STATEMENT_ASSIGN || statement->kind == LUA_STATEMENT_FUNCTION) {
        guard_targets(splicer, statement);
        splicer->target = statement->as.assign.targets.items[0];
    }
    if (statement->kind == LUA_STATEMENT_ASSIGN) {
        splice_assignment(splicer, statement);
        return;
    }
    const struct lua_block *outer = splicer->counted;
    splicer->counted = loop_body(statement);
    lua_visit_statement_children(visitor, statement);
    splicer->counted = outer;
}

static void splice_block(const struct lua_visitor *visitor, const struct lua_block *block)
{
    struct splicer *splicer = visitor->user;
    if (block == splicer->counted) {
        count_steps(splicer, block->span.start, 1 + block->steps);
    }
    size_t outer = splicer->outer_non_vectors;
    splicer->outer_non_vectors = splicer->non_vectors.count;
    lua_visit_block_children(visitor, block);
    splicer->non_vectors.count = splicer->outer_non_vectors;
    splicer->outer_non_vectors = outer;
}

void write_script_body(struct text *code, const struct schema *schema,
                       const struct lua_function *chunk, enum script_body_kind kind,
                       const struct preloads *preloads, function_list *asked)
{
    struct span span = chunk->span;
    struct splicer splicer = {
        .visitor = {splice_expression, splice_statement, splice_block, &splicer},
        .code = code,
        .schema = schema,
        .kind = kind,
        .is_module = chunk->is_module,
        .assigns_outer_lanes = kind == SCRIPT_LIBRARY && assigns_outer_lanes(chunk),
        .has_unknown_keys = kind == SCRIPT_TEST || asked || chunk->has_unknown_keys,
        .source = span.source,
        .copied = span.start,
        .preloads = preloads,
        .asked = asked,
        .function = chunk,
    };
    text_append(code, "function(");
    if (kind != SCRIPT_HANDLER) {
        text_append(code, kind == SCRIPT_TEST ? "tick, emitted" : "...");
    }
    for (size_t i = 0; i < preloads->parameters.count; i++) {
        text_print(code, "%s%s", i == 0 ? "" : ", ", preloads->parameters.items[i]);
    }
    text_append(code, ") ");
    note_era(&splicer, chunk);
    lua_visit_block_children(&splicer.visitor, chunk->body);
    for (size_t i = 0; i < preloads->stores.count; i++) {
        uint32_t end = preloads->stores.items[preloads->stores.count - 1].statement->span.end;
        text_print(at(&splicer, end), "%s%s", i == 0 ? " return " : ", ",
                   preloads->stores.items[i].parameter);
    }
    /* A script of its own may end in a comment. */
    bool ends_file = span.end == span.source->length;
    text_append(apart_at(&splicer, span.end), ends_file ? "\nend" : "end");
}
