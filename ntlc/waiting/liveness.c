/* Which locals a function needs after each of its sites, and how it gets them back. */
#include "lua_queries.h"
#include "plan.h"

#include <string.h>

/* The type that an expression has in an instance. It is empty where it is not reached. */
static struct value_type type_in_instance(const struct function_instance *instance,
                                          const struct lua_expression *expression)
{
    const struct ir_value *value = instance->function->expressions[expression->index];
    const struct value_fact *fact = value ? fact_in(instance, value) : NULL;
    if (!fact || !fact->is_reached) {
        return (struct value_type){0};
    }
    return value->op == IR_CALL ? list_item(fact->list, 0) : fact->type;
}

static uint32_t kinds_of(const struct waiting_function *function,
                         const struct lua_expression *expression)
{
    uint32_t kinds = 0;
    for (size_t i = 0; i < function->instances.count; i++) {
        kinds |= type_in_instance(function->instances.items[i], expression).kinds;
    }
    return kinds;
}

/* Whether it is a table that nothing can change. Of dead code, only a global is known to be. */
static bool is_frozen_table(const struct waiting_function *function,
                            const struct lua_expression *expression)
{
    bool is_reached = false;
    for (size_t i = 0; i < function->instances.count; i++) {
        struct value_type type = type_in_instance(function->instances.items[i], expression);
        if (type.kinds && (type.kinds != IS_TABLE || !type.constant)) {
            return false;
        }
        is_reached |= type.kinds != 0;
    }
    return is_reached ||
           (is_global(expression) && strcmp(expression->as.name.text, "globals") != 0);
}

bool is_fixed(const struct waiting_plan *plan, const struct waiting_function *function,
              const struct lua_expression *expression)
{
    expression = without_parentheses(expression);
    const struct lua_local *local;
    const struct lua_expression *object;
    switch (expression->kind) {
    case LUA_EXPRESSION_FUNCTION:
        return true;
    case LUA_EXPRESSION_NAME:
        local = expression->as.name.local;
        /* An assignment to a lane does not count as one to the vector. */
        return !local ||
               (local->function == function->source
                    ? function->classes[local->index] != LOCAL_KEPT
                    : !local->is_assigned && !(kinds_of(function, expression) & IS_VECTOR));
    case LUA_EXPRESSION_FIELD:
        object = expression->as.field.object;
        return is_fixed(plan, function, object) &&
               (is_module_global(expression) || is_frozen_table(function, object) ||
                (is_global(object) && kinds_of(function, expression) == IS_FUNCTION));
    default:
        return schema_required(plan->schema, expression) != NULL;
    }
}

bool may_stay(const struct waiting_plan *plan, const struct waiting_function *function,
              const struct lua_expression *expression)
{
    switch (expression->kind) {
    case LUA_EXPRESSION_NIL:
    case LUA_EXPRESSION_TRUE:
    case LUA_EXPRESSION_FALSE:
    case LUA_EXPRESSION_INTEGER:
    case LUA_EXPRESSION_FLOAT:
        return true;
    case LUA_EXPRESSION_STRING:
        /* Or the lines after it would move. */
        return span_line(expression->span) == span_line(span_after(expression->span));
    case LUA_EXPRESSION_NAME:
        return !expression->as.name.local || !expression->as.name.local->is_assigned;
    default:
        return is_fixed(plan, function, expression);
    }
}

bool has_fixed_callee(const struct waiting_plan *plan, const struct waiting_function *function,
                      const struct lua_expression *call)
{
    return is_fixed(plan, function, call->as.call.callee) &&
           (call->kind == LUA_EXPRESSION_CALL || is_frozen_table(function, call->as.call.callee));
}

bool passes_again(const struct site *site, size_t argument)
{
    bool passes = site->kind == NTL_SITE_AWAITS && argument == 0;
    for (size_t i = 0; i < site->callees.count; i++) {
        const struct waiting_function *callee = site->callees.items[i];
        passes |= argument < callee->source->parameters.count &&
                  callee->classes[argument] == LOCAL_PASSED;
    }
    return passes;
}

struct operand_list {
    struct arena *arena;
    lua_expression_list list;
};

static void add_operand(const struct lua_visitor *visitor, const struct lua_expression *operand)
{
    struct operand_list *operands = visitor->user;
    ARRAY_PUSH(operands->arena, &operands->list, (struct lua_expression *)operand);
}

lua_expression_list operands_of(struct arena *arena, const struct lua_expression *expression)
{
    struct operand_list operands = {arena, {0}};
    if (expression->kind != LUA_EXPRESSION_FUNCTION) {
        lua_visit_expression_children(
            &(struct lua_visitor){.expression = add_operand, .user = &operands}, expression);
    }
    return operands.list;
}

static bool may_be_closure(struct value_type type)
{
    for (size_t i = 0; type.callables && i < type.callables->members.count; i++) {
        if (!type.callables->members.items[i]->frozen) {
            return true;
        }
    }
    return false;
}

void classify_parameters(struct waiting_plan *plan, struct waiting_function *function)
{
    const struct lua_function *source = function->source;
    function->classes = ARENA_NEW_ARRAY(plan->arena, enum local_class, source->locals.count);
    for (size_t i = 0; i < source->parameters.count; i++) {
        bool is_passed = function->is_handler && (i == 0 || i == 2);
        for (size_t j = 0; j < function->instances.count; j++) {
            is_passed |= may_be_closure(function->instances.items[j]->parameters[i]);
        }
        if (is_passed && !source->parameters.items[i]->is_assigned) {
            function->classes[i] = LOCAL_PASSED;
        }
    }
}

/* Each comes after those that its value names. Numbers and texts are kept, whatever they came from,
 * so that no edit of a value changes which locals a site has. */
static void classify_local(const struct waiting_plan *plan, struct waiting_function *function,
                           const struct lua_local *local)
{
    const uint32_t rebuilt_kinds = IS_NIL | IS_TABLE | IS_FUNCTION | IS_DECLARATION | IS_REFERENCE;
    const struct lua_statement *statement = local->declaration;
    bool is_rebuilt = statement->kind == LUA_STATEMENT_NUMERIC_FOR && !local->is_assigned;
    if (statement->kind == LUA_STATEMENT_LOCAL || statement->kind == LUA_STATEMENT_LOCAL_FUNCTION) {
        const lua_expression_list *values = &statement->as.local.values;
        is_rebuilt = values->count == statement->as.local.variables.count;
        for (size_t i = 0; is_rebuilt && i < values->count; i++) {
            const struct lua_local *variable = statement->as.local.variables.items[i];
            uint32_t kinds = kinds_of(function, values->items[i]);
            is_rebuilt = !variable->is_assigned && variable->attribute != LUA_ATTRIBUTE_CLOSE &&
                         is_fixed(plan, function, values->items[i]) && !(kinds & ~rebuilt_kinds) &&
                         (kinds || values->items[i]->kind == LUA_EXPRESSION_FUNCTION);
        }
    }
    function->classes[local->index] = is_rebuilt ? LOCAL_REBUILT : LOCAL_KEPT;
}

/* Goes backwards through the function, again and again until no set grows. */
struct flow {
    const struct waiting_plan *plan;
    struct waiting_function *function;
    size_t size; /* Of a set: a flag for each local, and one for `...`. */
    bool *live;
    struct map sets; /* At the head of each loop, after each, and at each label. */
    bool has_grown;
};

static void add_all(const struct flow *flow, bool *set, const bool *more)
{
    for (size_t i = 0; i < flow->size; i++) {
        set[i] |= more[i];
    }
}

static bool *copy_of(const struct flow *flow, const bool *set)
{
    return memcpy(ARENA_NEW_ARRAY(flow->plan->arena, bool, flow->size), set, flow->size);
}

static bool *set_at(struct flow *flow, const void *place)
{
    char key[ADDRESS_KEY_SIZE];
    bool *set = map_get(&flow->sets, address_key(place, key));
    if (!set) {
        struct arena *arena = flow->plan->arena;
        set = ARENA_NEW_ARRAY(arena, bool, flow->size);
        map_put(arena, &flow->sets, arena_format(arena, "%s", key), set);
    }
    return set;
}

static void record(struct flow *flow, const void *place)
{
    bool *set = set_at(flow, place);
    for (size_t i = 0; i < flow->size; i++) {
        flow->has_grown |= flow->live[i] && !set[i];
        set[i] |= flow->live[i];
    }
}

static void go_back_over(struct flow *flow, const struct lua_expression *expression);

static void use(struct flow *flow, const struct lua_local *local)
{
    if (!local || local->function != flow->function->source) {
        return;
    }
    const struct lua_statement *declaration = local->declaration;
    flow->live[local->index] = true;
    if (flow->function->classes[local->index] != LOCAL_REBUILT ||
        declaration->kind == LUA_STATEMENT_NUMERIC_FOR) {
        return;
    }
    /* A function may name itself. */
    flow->function->classes[local->index] = LOCAL_PASSED;
    for (size_t i = 0; i < declaration->as.local.values.count; i++) {
        go_back_over(flow, declaration->as.local.values.items[i]);
    }
    flow->function->classes[local->index] = LOCAL_REBUILT;
}

/* Operands that stay in their places are read when all the others have been. */
static void go_back_over_list(struct flow *flow, const lua_expression_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (may_stay(flow->plan, flow->function, list->items[i])) {
            go_back_over(flow, list->items[i]);
        }
    }
    for (size_t i = list->count; i-- > 0;) {
        if (!may_stay(flow->plan, flow->function, list->items[i])) {
            go_back_over(flow, list->items[i]);
        }
    }
}

static void go_back_over_site(struct flow *flow, struct site *site,
                              const struct lua_expression *call)
{
    const lua_expression_list *arguments = &call->as.call.arguments;
    size_t first = call->kind == LUA_EXPRESSION_METHOD_CALL;
    if (site->kind == NTL_SITE_CALLS &&
        (has_fixed_callee(flow->plan, flow->function, call) ||
         (first && passes_again(site, 0) &&
          may_stay(flow->plan, flow->function, call->as.call.callee)))) {
        go_back_over(flow, call->as.call.callee);
    }
    for (size_t i = 0; i < arguments->count; i++) {
        if (passes_again(site, first + i) &&
            may_stay(flow->plan, flow->function, arguments->items[i])) {
            go_back_over(flow, arguments->items[i]);
        }
    }
    add_all(flow, site->is_live, flow->live);
}

static void go_back_over(struct flow *flow, const struct lua_expression *expression)
{
    if (expression->kind == LUA_EXPRESSION_NAME) {
        use(flow, expression->as.name.local);
    } else if (expression->kind == LUA_EXPRESSION_VARARG) {
        flow->live[flow->size - 1] = true;
    } else if (expression->kind == LUA_EXPRESSION_FUNCTION) {
        for (size_t i = 0; i < expression->as.function->upvalues.count; i++) {
            use(flow, expression->as.function->upvalues.items[i]);
        }
    } else {
        struct site *site = flow->function->site_of[expression->index];
        lua_expression_list operands = operands_of(flow->plan->arena, expression);
        if (site) {
            go_back_over_site(flow, site, expression);
        }
        if (site && site->kind != NTL_SITE_CALLS) {
            operands = expression->as.call.arguments;
        }
        go_back_over_list(flow, &operands);
    }
}

static void forget(struct flow *flow, const struct lua_local *local)
{
    if (local && local->function == flow->function->source) {
        flow->live[local->index] = false;
    }
}

static void forget_all(struct flow *flow, const lua_local_list *locals)
{
    for (size_t i = 0; i < locals->count; i++) {
        forget(flow, locals->items[i]);
    }
}

static void go_back_over_block(struct flow *flow, const struct lua_block *block);

static void go_back_over_assignment(struct flow *flow, const struct lua_statement *statement)
{
    const lua_expression_list *targets = &statement->as.assign.targets;
    for (size_t i = 0; i < targets->count; i++) {
        if (targets->items[i]->kind == LUA_EXPRESSION_NAME) {
            forget(flow, targets->items[i]->as.name.local);
        }
    }
    for (size_t i = 0; i < targets->count; i++) {
        if (targets->items[i]->kind != LUA_EXPRESSION_NAME) {
            go_back_over(flow, targets->items[i]);
        }
    }
    go_back_over_list(flow, &statement->as.assign.values);
}

static void go_back_over_if(struct flow *flow, const struct lua_statement *statement)
{
    const bool *after = copy_of(flow, flow->live);
    if (statement->as.conditional.otherwise) {
        go_back_over_block(flow, statement->as.conditional.otherwise);
    }
    for (size_t i = statement->as.conditional.branches.count; i-- > 0;) {
        const struct lua_branch *branch = &statement->as.conditional.branches.items[i];
        const bool *otherwise = flow->live;
        flow->live = copy_of(flow, after);
        go_back_over_block(flow, branch->body);
        add_all(flow, flow->live, otherwise);
        go_back_over(flow, branch->condition);
    }
}

/* A loop's own set is what is live after it, and its body's what is live as a turn begins. */
static void go_back_over_loop(struct flow *flow, const struct lua_statement *loop,
                              const struct lua_block *body)
{
    record(flow, loop);
    add_all(flow, flow->live, set_at(flow, body));
    if (loop->kind == LUA_STATEMENT_REPEAT) {
        go_back_over(flow, loop->as.loop.condition);
    } else if (loop->kind == LUA_STATEMENT_WHILE) {
        flow->live = copy_of(flow, set_at(flow, body));
    }
    go_back_over_block(flow, body);
    if (loop->kind != LUA_STATEMENT_REPEAT) {
        add_all(flow, flow->live, set_at(flow, loop));
    }
    lua_expression_list bounds = {0};
    if (loop->kind == LUA_STATEMENT_WHILE) {
        go_back_over(flow, loop->as.loop.condition);
    } else if (loop->kind == LUA_STATEMENT_NUMERIC_FOR) {
        forget(flow, loop->as.numeric_for.variable);
        bounds = bounds_of(flow->plan->arena, loop);
    } else if (loop->kind == LUA_STATEMENT_GENERIC_FOR) {
        forget_all(flow, &loop->as.generic_for.variables);
        bounds = loop->as.generic_for.values;
    }
    record(flow, body);
    go_back_over_list(flow, &bounds);
}

static void go_back_over_statement(struct flow *flow, const struct lua_statement *statement)
{
    switch (statement->kind) {
    case LUA_STATEMENT_LOCAL:
    case LUA_STATEMENT_LOCAL_FUNCTION:
        forget_all(flow, &statement->as.local.variables);
        go_back_over_list(flow, &statement->as.local.values);
        forget_all(flow, &statement->as.local.variables);
        break;
    case LUA_STATEMENT_ASSIGN:
    case LUA_STATEMENT_FUNCTION:
        go_back_over_assignment(flow, statement);
        break;
    case LUA_STATEMENT_CALL:
        go_back_over(flow, statement->as.call);
        break;
    case LUA_STATEMENT_DO:
        go_back_over_block(flow, statement->as.block);
        break;
    case LUA_STATEMENT_IF:
        go_back_over_if(flow, statement);
        break;
    case LUA_STATEMENT_WHILE:
    case LUA_STATEMENT_REPEAT:
        go_back_over_loop(flow, statement, statement->as.loop.body);
        break;
    case LUA_STATEMENT_NUMERIC_FOR:
        go_back_over_loop(flow, statement, statement->as.numeric_for.body);
        break;
    case LUA_STATEMENT_GENERIC_FOR:
        go_back_over_loop(flow, statement, statement->as.generic_for.body);
        break;
    case LUA_STATEMENT_RETURN:
        memset(flow->live, 0, flow->size);
        go_back_over_list(flow, &statement->as.results);
        break;
    case LUA_STATEMENT_BREAK:
    case LUA_STATEMENT_GOTO:
        flow->live = copy_of(flow, set_at(flow, statement->as.jump.target));
        break;
    case LUA_STATEMENT_LABEL:
        record(flow, statement);
        break;
    }
}

static void go_back_over_block(struct flow *flow, const struct lua_block *block)
{
    for (size_t i = block->statements.count; i-- > 0;) {
        go_back_over_statement(flow, block->statements.items[i]);
    }
}

lua_expression_list bounds_of(struct arena *arena, const struct lua_statement *loop)
{
    lua_expression_list bounds = {0};
    ARRAY_PUSH(arena, &bounds, loop->as.numeric_for.start);
    ARRAY_PUSH(arena, &bounds, loop->as.numeric_for.limit);
    if (loop->as.numeric_for.step) {
        ARRAY_PUSH(arena, &bounds, loop->as.numeric_for.step);
    }
    return bounds;
}

static void note_mention(const struct lua_visitor *visitor, const struct lua_expression *expression)
{
    struct waiting_function *function = visitor->user;
    const struct lua_local *local =
        expression->kind == LUA_EXPRESSION_NAME ? expression->as.name.local : NULL;
    if (local && local->function == function->source) {
        function->last_mentions[local->index] = expression->span.end;
    }
    lua_visit_expression_children(visitor, expression);
}

void find_live_locals(struct waiting_plan *plan, struct waiting_function *function)
{
    const struct lua_function *source = function->source;
    for (size_t i = source->parameters.count; i < source->locals.count; i++) {
        classify_local(plan, function, source->locals.items[i]);
    }
    function->last_mentions = ARENA_NEW_ARRAY(plan->arena, uint32_t, source->locals.count);
    lua_visit_block_children(&(struct lua_visitor){.expression = note_mention, .user = function},
                             source->body);
    struct flow flow = {plan, function, source->locals.count + 1, .has_grown = true};
    for (size_t i = 0; i < function->sites.count; i++) {
        function->sites.items[i]->is_live = ARENA_NEW_ARRAY(plan->arena, bool, flow.size);
    }
    while (flow.has_grown) {
        flow.has_grown = false;
        flow.live = ARENA_NEW_ARRAY(plan->arena, bool, flow.size);
        go_back_over_block(&flow, source->body);
    }
}
