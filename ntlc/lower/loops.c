#include "lowering.h"

/* Lowers the body of a C loop that is open. `values` are those of the loop's variables. */
static void lower_turn(struct function *function, const struct lua_block *body,
                       const lua_local_list *variables, const struct operand_list *values)
{
    for (size_t i = 0; i < variables->count; i++) {
        declare(function, variables->items[i], operand_at(function, values, i));
    }
    lower_block(function, body);
}

static bool lower_while(struct function *function, const struct lua_statement *statement)
{
    struct text *outer = begin_aside(function);
    struct operand condition = lower_condition(function, statement->as.loop.condition);
    const char *statements = end_aside(function, outer);
    if (condition.type.kinds == KIND_FALSE) {
        text_append(function->code, statements);
        return true;
    }
    if (*statements) {
        text_open(function->code, "for (;;) {");
        text_append(function->code, statements);
        text_line(function->code, "if (!%s) {\n    break;\n}", condition.code);
    } else {
        text_open(function->code, "while (%s) {", bare(function, condition.code));
    }
    charge_step(function);
    lower_block(function, statement->as.loop.body);
    text_close(function->code, "}");
    return function->has_break || condition.type.kinds != KIND_TRUE;
}

static void lower_repeat(struct function *function, const struct lua_statement *statement)
{
    text_open(function->code, "for (;;) {");
    charge_step(function);
    if (lower_block(function, statement->as.loop.body)) {
        struct operand condition = lower_condition(function, statement->as.loop.condition);
        text_line(function->code, "if (%s) {\n    break;\n}", bare(function, condition.code));
    }
    text_close(function->code, "}");
}

static struct operand require_bound(struct function *function, struct operand bound,
                                    const char *role)
{
    return require(function, bound, KINDS_NUMBER,
                   format(function, "bad 'for' %s (number expected, got ", role), ")");
}

/* Opens a C loop and returns its counter. */
static struct operand open_counting(struct function *function, struct operand start,
                                    struct operand limit, struct operand step)
{
    if (start.type.kinds == KIND_INTEGER && is_small(limit) && is_small(step) && step.known) {
        struct operand counter = computed(start.type, new_name(function, "counter"));
        bool rises = step.known->as.integer > 0;
        text_open(function->code, "for (int64_t %s = %s; %s %s %s; %s += %s) {", counter.code,
                  start.code, counter.code, rises ? "<=" : ">=", limit.code, counter.code,
                  step.code);
        bool is_narrow = start.known &&
                         start.known->as.integer == (int32_t)start.known->as.integer &&
                         (limit.known ? limit.known->as.integer == (int32_t)limit.known->as.integer
                                      : limit.range->kind != TYPE_UINT32);
        counter.range =
            is_narrow ? schema_simple_type(function->lowering->schema, TYPE_INT32) : NULL;
        return counter;
    }
    const char *loop = new_name(function, "loop");
    const char *runs = new_name(function, "runs");
    text_line(function->code, "ntl_loop %s;", loop);
    text_open(function->code,
              "for (bool %s = ntl_loop_begin(&%s, %s, %s, %s); %s; %s = ntl_loop_next(&%s)) {",
              runs, loop, boxed(function, start), boxed(function, limit), boxed(function, step),
              runs, runs, loop);
    uint32_t kinds = (start.type.kinds & step.type.kinds & KIND_INTEGER) |
                     ((start.type.kinds | step.type.kinds) & KIND_FLOAT);
    return narrow(function,
                  computed(inferred_of(KINDS_NUMBER), format(function, "%s.counter", loop)), kinds);
}

static void lower_numeric_for(struct function *function, const struct lua_statement *statement)
{
    struct operand start = hold(function, lower_value(function, statement->as.numeric_for.start));
    struct operand limit = hold(function, lower_value(function, statement->as.numeric_for.limit));
    struct operand step =
        statement->as.numeric_for.step
            ? hold(function, lower_value(function, statement->as.numeric_for.step))
            : operand_of_known(function, known_integer(1));
    /* In a loop of integers, Lua looks at the step before the limit. */
    if ((limit.type.kinds & ~(uint32_t)KINDS_NUMBER) &&
        (start.type.kinds & step.type.kinds & KIND_INTEGER)) {
        raise_if(function,
                 format(function, "%s && %s && %s == 0",
                        test_kind(function, start, KIND_INTEGER).code,
                        test_kind(function, step, KIND_INTEGER).code,
                        narrow(function, step, KIND_INTEGER).code),
                 "'for' step is zero");
    }
    if ((start.type.kinds | step.type.kinds) & KIND_STRING) {
        give_up(function, "it does arithmetic on a string");
    }
    limit = require_bound(function, coerce(function, limit), "limit");
    step = require_bound(function, step, "step");
    start = require_bound(function, start, "initial value");
    if (!(step.known && step.type.kinds == KIND_INTEGER && step.known->as.integer)) {
        raise_if(function, format(function, "%s == 0", as_real(function, step)),
                 "'for' step is zero");
    }
    struct lua_local *variable = statement->as.numeric_for.variable;
    struct operand_list counter = one_result(function, open_counting(function, start, limit, step));
    charge_step(function);
    lower_turn(function, statement->as.numeric_for.body, &(lua_local_list){&variable, 1, 1},
               &counter);
    text_close(function->code, "}");
}

static struct operand_list open_each(struct function *function, const struct lua_expression *call)
{
    struct operand_list names = lower_list(function, &call->as.call.arguments);
    if (names.values.count > MAX_QUERY_COMPONENTS || names.varies) {
        give_up_on_type(function, inferred_of(0));
    }
    struct text ids = {.arena = function->arena};
    for (size_t i = 0; i < names.values.count; i++) {
        text_print(&ids, "%s%s", i ? ", " : "",
                   component_id(function, operand_at(function, &names, i)));
    }
    const char *query = new_name(function, "query");
    const char *entity = new_name(function, "visited");
    text_line(function->code, "ntl_query %s;", query);
    text_line(function->code, "ntl_query_begin(&%s, context, %s, %zu);", query,
              ids.length ? format(function, "(const ntl_id[]){%s}", text_string(&ids)) : "NULL",
              names.values.count);
    text_open(function->code, "for (ntl_entity %s; (%s = ntl_body_each(&%s)) != 0;) {", entity,
              entity, query);
    return one_result(function, computed(inferred_of(KIND_ENTITY), entity));
}

struct operand open_indexes(struct function *function, const char *length)
{
    struct operand index = computed(inferred_of(KIND_INTEGER), new_name(function, "index"));
    index.range = schema_simple_type(function->lowering->schema, TYPE_INT32);
    text_open(function->code, "for (int64_t %s = 1;%s; %s++) {", index.code,
              length ? format(function, " %s <= %s", index.code, length) : "", index.code);
    return index;
}

static struct operand_list pair_of(struct function *function, struct operand first,
                                   struct operand second)
{
    struct operand_list pair = one_result(function, first);
    ARRAY_PUSH(function->arena, &pair.values, second);
    return pair;
}

static struct operand_list open_ipairs(struct function *function,
                                       const struct lua_expression *source)
{
    struct operand container =
        require(function, hold(function, lower_value(function, source)),
                KIND_STRING | KINDS_VECTOR | KIND_ENTITY | KINDS_DETAILED,
                "bad argument #1 to 'for iterator' (table expected, got ", ")");
    if (container.type.kinds == KIND_REFERENCE && container.type.type->element) {
        keep_alive(function, container);
        struct operand index = open_indexes(function, length_of(function, container));
        return pair_of(function, index,
                       read_field(function, item_at(function, container, index.code), container,
                                  container.type.type->element, container.type.place));
    }
    if (container.type.kinds != KIND_TABLE) {
        give_up(function, "it uses ipairs on %s",
                inferred_describe(function->arena, container.type));
    }
    struct operand index = open_indexes(function, NULL);
    struct operand item = reuse(function, look_up(function, container, index));
    if (item.type.kinds == KIND_NIL) {
        give_up(function, "it uses ipairs on a table without items");
    }
    text_line(function->code, "if (%s) {\n    break;\n}",
              bare(function, test_kind(function, item, KIND_NIL).code));
    return pair_of(function, index, narrow(function, item, ~(uint32_t)KIND_NIL));
}

static enum builtin_id id_called_by(const struct function *function,
                                    const struct lua_expression *call)
{
    const struct builtin *builtin = fact_at(function, call)->builtin;
    return builtin ? builtin->id : BUILTIN_OTHER;
}

static void lower_generic_for(struct function *function, const struct lua_statement *statement)
{
    const struct lua_expression *call = statement->as.generic_for.values.items[0];
    enum builtin_id id =
        statement->as.generic_for.values.count == 1 ? id_called_by(function, call) : BUILTIN_OTHER;
    bool is_indexed = id == BUILTIN_IPAIRS && call->as.call.arguments.count == 1;
    const struct lua_expression *source = is_indexed ? call->as.call.arguments.items[0] : call;
    if (is_indexed || id == BUILTIN_EACH) {
        lower_value(function, call->as.call.callee);
    }

    const char *snapshot = NULL;
    struct operand_list values;
    if ((is_indexed || id == BUILTIN_CHILDREN) &&
        id_called_by(function, source) == BUILTIN_CHILDREN) {
        struct child_loop loop = open_children(function, statement, source, is_indexed);
        snapshot = loop.snapshot;
        values = is_indexed ? pair_of(function, loop.index, loop.child)
                            : one_result(function, loop.child);
    } else if (is_indexed || id == BUILTIN_EACH) {
        values = is_indexed ? open_ipairs(function, source) : open_each(function, call);
        charge_step(function);
    } else {
        function->span = call->span;
        give_up(function,
                "it loops over something other than each, ipairs or e:children(), such as pairs");
    }
    lower_turn(function, statement->as.generic_for.body, &statement->as.generic_for.variables,
               &values);
    text_close(function->code, "}");
    if (snapshot) {
        text_line(function->code, "ntl_snapshot_end(context, %s);", snapshot);
    }
}

bool lower_loop(struct function *function, const struct lua_statement *statement)
{
    uint32_t repeats_from = function->repeats_from;
    bool had_break = function->has_break;
    bool goes_on = true;
    function->repeats_from = statement->span.start;
    function->has_break = false;
    switch (statement->kind) {
    case LUA_STATEMENT_WHILE:
        goes_on = lower_while(function, statement);
        break;
    case LUA_STATEMENT_REPEAT:
        lower_repeat(function, statement);
        break;
    case LUA_STATEMENT_NUMERIC_FOR:
        lower_numeric_for(function, statement);
        break;
    default:
        lower_generic_for(function, statement);
    }
    function->repeats_from = repeats_from;
    function->has_break = had_break;
    return goes_on;
}
