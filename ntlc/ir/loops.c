/* Translating loops. */
#include "lookahead.h"
#include "lua_queries.h"
#include "statements.h"

#include <string.h>

static void close_loop(struct builder *builder, const struct lua_statement *loop,
                       struct label *head)
{
    builder->span = loop->span;
    jump(builder, head);
}

void build_while(struct builder *builder, const struct lua_statement *loop, struct label *done)
{
    struct label *head = new_label(builder);
    struct label *body = new_label(builder);
    place_loop(builder, head);
    build_condition(builder, loop->as.loop.condition, body, done);
    place(builder, body);
    build_block(builder, loop->as.loop.body);
    close_loop(builder, loop, head);
}

void build_repeat(struct builder *builder, const struct lua_statement *loop, struct label *done)
{
    struct label *head = new_label(builder);
    place_loop(builder, head);
    build_statements(builder, loop->as.loop.body);
    struct label *sides[] = {new_label(builder), new_label(builder)};
    build_condition(builder, loop->as.loop.condition, sides[0], sides[1]);
    place(builder, sides[0]);
    leave_to(builder, done);
    place(builder, sides[1]);
    end_scope(builder, head->depth);
    close_loop(builder, loop, head);
}

void build_numeric_for(struct builder *builder, const struct lua_statement *loop,
                       struct label *done)
{
    const struct lua_expression *step = loop->as.numeric_for.step;
    struct ir_value *bounds[3];
    bounds[0] = build_value(builder, loop->as.numeric_for.start);
    bounds[1] = build_value(builder, loop->as.numeric_for.limit);
    bounds[2] = step ? build_value(builder, step) : emit_integer(builder, 1);
    builder->span = loop->span;
    struct ir_value *counter = emit(builder, IR_FOR, COUNT_OF(bounds), bounds);

    struct label *head = new_label(builder);
    struct label *body = new_label(builder);
    place_loop(builder, head);
    size_t loops = builder->loop_count;
    branch(builder, emit1(builder, IR_FOR_TEST, counter), IS_TRUTHY, body, done);
    place(builder, body);
    declare(builder, loop->as.numeric_for.variable, emit1(builder, IR_FOR_VALUE, counter));
    build_block(builder, loop->as.numeric_for.body);
    end_scope(builder, head->depth);
    builder->span = loop->span;
    emit1(builder, IR_FOR_STEP, counter);
    jump(builder, head);
    if (head->block && loops == builder->loop_count) {
        head->block->counter = counter;
    }
}

static bool lists_children(const struct lua_expression *call)
{
    return call->kind == LUA_EXPRESSION_METHOD_CALL && !call->as.call.arguments.count &&
           strcmp(call->as.call.method.text, "children") == 0;
}

/* Whether it is the same in every turn of a loop, and can be had early without an effect. */
static bool is_fixed(const struct builder *builder, const struct lua_expression *expression,
                     struct span loop)
{
    const struct lua_local *local;
    switch (expression->kind) {
    case LUA_EXPRESSION_NAME:
        local = expression->as.name.local;
        return local ? !local->is_assigned && local->span.end <= loop.start
                     : as_constant(schema_find(builder->schema, expression->as.name.text)) != NULL;
    case LUA_EXPRESSION_FIELD:
        return names_builtin(builder->schema, expression->as.field.object, "Family") &&
               schema_find_family(builder->schema, expression->as.field.name.text);
    case LUA_EXPRESSION_BINARY:
        return expression->as.binary.operation == LUA_OPERATOR_BIT_OR &&
               expression->as.binary.left->kind != LUA_EXPRESSION_NAME &&
               expression->as.binary.right->kind != LUA_EXPRESSION_NAME &&
               is_fixed(builder, expression->as.binary.left, loop) &&
               is_fixed(builder, expression->as.binary.right, loop);
    default:
        return false;
    }
}

/* If all of the body is `if child:is(families) and ... then ... end`, those families; or nil. */
static struct ir_value *build_filter(struct builder *builder, const struct lua_statement *loop)
{
    const lua_statement_list *body = &loop->as.generic_for.body->statements;
    const struct lua_statement *only = body->count == 1 ? body->items[0] : NULL;
    if (!only || only->kind != LUA_STATEMENT_IF || only->as.conditional.branches.count != 1 ||
        only->as.conditional.otherwise || loop->as.generic_for.variables.count != 1) {
        return emit_nil(builder);
    }
    const struct lua_expression *test = only->as.conditional.branches.items[0].condition;
    while (test->kind == LUA_EXPRESSION_BINARY && test->as.binary.operation == LUA_OPERATOR_AND) {
        test = test->as.binary.left;
    }
    bool filters =
        test->kind == LUA_EXPRESSION_METHOD_CALL && strcmp(test->as.call.method.text, "is") == 0 &&
        test->as.call.arguments.count == 1 && test->as.call.callee->kind == LUA_EXPRESSION_NAME &&
        test->as.call.callee->as.name.local == loop->as.generic_for.variables.items[0] &&
        is_fixed(builder, test->as.call.arguments.items[0], loop->span);
    return filters ? build_value(builder, test->as.call.arguments.items[0]) : emit_nil(builder);
}

/* Where a generic loop's values come from. */
struct iteration {
    const struct lua_statement *loop;
    const char *next;          /* The built-in that advances `state`, or NULL for an iterator. */
    struct ir_value *state;    /* For `each` and `children`, which need no closure and no table. */
    struct ir_value *receiver; /* Of `children`, which is a method of tables too. */
    struct ir_value *cursor;   /* Of `pairs`, which its iterator gets as a third argument. */
    bool is_indexed;           /* By `ipairs(e:children())`. */
    size_t iterator;           /* The first of three bindings: Lua's function, state and control. */
};

static void bind_iterator(struct builder *builder, const struct iteration *iteration,
                          struct ir_value *const *values)
{
    for (size_t i = 0; i < 3; i++) {
        builder->bindings.items[iteration->iterator + i].value = values[i];
    }
}

static void bind_results(struct builder *builder, const struct iteration *iteration,
                         struct ir_value *list)
{
    struct ir_value *values[3];
    for (size_t i = 0; i < 3; i++) {
        values[i] = emit_item(builder, list, i);
    }
    bind_iterator(builder, iteration, values);
}

static void begin_children(struct builder *builder, struct iteration *iteration,
                           const struct lua_expression *call)
{
    struct ir_value *receiver = iteration->receiver = build_value(builder, call->as.call.callee);
    struct ir_value *filter = build_filter(builder, iteration->loop);
    builder->span = call->span;
    iteration->next = "c.next_child";
    iteration->state = emit_builtin_call(
        builder, "c.children", 2,
        (struct ir_value *[]){receiver, iteration->is_indexed ? emit_nil(builder) : filter});
    struct ir_value *zero = emit_integer(builder, 0);
    bind_iterator(builder, iteration, (struct ir_value *[]){emit_nil(builder), zero, zero});

    struct label *other = new_label(builder);
    struct label *done = new_label(builder);
    branch(builder, receiver, IS_ENTITY, done, other);
    place(builder, other);
    receiver = emit1(builder, IR_NARROW, receiver);
    receiver->as.narrowing.kinds = IS_ANYTHING & ~IS_ENTITY;
    struct ir_value *list = build_method_call(builder, call, receiver);
    if (iteration->is_indexed) {
        list = emit_item(builder, list, 0);
        list = emit_builtin_call(builder, "ipairs", 1, &list)->operands.items[0];
    }
    bind_results(builder, iteration, list);
    place(builder, done);
}

/* What begins the search by a field that the callee names, or NULL. */
static const char *search_begun_by(const struct builder *builder,
                                   const struct lua_expression *callee)
{
    static const char *const names[] = {"p.begin_referrers", "p.begin_within",
                                        "p.begin_within_box"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names_builtin(builder->schema, callee, names[i] + strlen("p.begin_"))) {
            return names[i];
        }
    }
    return NULL;
}

static struct iteration begin_iteration(struct builder *builder, const struct lua_statement *loop)
{
    const lua_expression_list *sources = &loop->as.generic_for.values;
    const struct lua_expression *call = sources->items[0];
    bool is_call = sources->count == 1 && call->kind == LUA_EXPRESSION_CALL;
    struct iteration iteration = {.loop = loop, .iterator = builder->bindings.count};
    struct ir_value *nil = emit_nil(builder);
    for (size_t i = 0; i < 3; i++) {
        push_binding(builder, nil, i == 2);
    }
    iteration.is_indexed = is_call && call->as.call.arguments.count == 1 &&
                           names_builtin(builder->schema, call->as.call.callee, "ipairs") &&
                           lists_children(call->as.call.arguments.items[0]);
    if (iteration.is_indexed || (sources->count == 1 && lists_children(call))) {
        begin_children(builder, &iteration,
                       iteration.is_indexed ? call->as.call.arguments.items[0] : call);
    } else if (is_call && names_builtin(builder->schema, call->as.call.callee, "each")) {
        iteration.next = "c.next_match";
        iteration.state = emit_builtin_call(builder, "c.entity_loop", 0, NULL);
        build_call_instead(builder, call, "p.begin_each", iteration.state);
    } else if (is_call && names_builtin(builder->schema, call->as.call.callee, "prototypes")) {
        iteration.next = "c.next_prototype";
        iteration.state = emit_builtin_call(builder, "c.prototype_loop", 0, NULL);
        build_call_instead(builder, call, "p.select", iteration.state);
    } else if (is_call && search_begun_by(builder, call->as.call.callee)) {
        iteration.next = "c.next_found";
        iteration.state = emit_builtin_call(builder, "c.finder", 0, NULL);
        build_call_instead(builder, call, search_begun_by(builder, call->as.call.callee),
                           iteration.state);
    } else if (is_call && names_builtin(builder->schema, call->as.call.callee, "pairs")) {
        iteration.cursor = emit_builtin_call(builder, "c.cursor", 0, NULL);
        bind_results(builder, &iteration,
                     build_call_instead(builder, call, "p.loop_of_pairs", iteration.cursor));
    } else {
        bool is_closed = sources->count > 3;
        struct ir_value **values = build_values(builder, sources, 3 + is_closed);
        bind_iterator(builder, &iteration, values);
        if (is_closed) {
            declare_closed(builder, push_binding(builder, values[3], false), "(for state)");
        }
    }
    return iteration;
}

/* Each of these leaves the loop, or gives the bindings from `first` on their next values. */
static void call_iterator(struct builder *builder, const struct iteration *iteration, size_t first,
                          struct label *done)
{
    struct ir_value *operands[] = {NULL, NULL, NULL, iteration->cursor};
    for (size_t i = 0; i < 3; i++) {
        operands[i] = builder->bindings.items[iteration->iterator + i].value;
    }
    struct ir_value *results = emit(builder, IR_CALL, iteration->cursor ? 4 : 3, operands);
    struct ir_value *control = emit_item(builder, results, 0);
    struct label *body = new_label(builder);
    builder->bindings.items[first].value = control;
    branch(builder, control, IS_NIL, done, body);
    place(builder, body);
    builder->bindings.items[iteration->iterator + 2].value = builder->bindings.items[first].value;
    for (size_t i = first + 1; i < builder->bindings.count; i++) {
        struct ir_value *item = emit_item(builder, results, i - first);
        item->is_loop_item = true;
        builder->bindings.items[i].value = item;
    }
}

static void advance_state(struct builder *builder, const struct iteration *iteration, size_t first,
                          struct label *done)
{
    struct ir_value *entity = emit_builtin_call(builder, iteration->next, 1, &iteration->state);
    struct label *body = new_label(builder);
    branch(builder, entity, IS_NIL, done, body);
    place(builder, body);
    entity = emit1(builder, IR_NARROW, entity);
    entity->as.narrowing.kinds = IS_ENTITY | IS_PROTOTYPE;
    if (iteration->is_indexed) {
        struct binding *control = &builder->bindings.items[iteration->iterator + 2];
        struct ir_value *index =
            emit2(builder, IR_BINARY, control->value, emit_integer(builder, 1));
        index->as.operation = LUA_OPERATOR_ADD;
        control->value = builder->bindings.items[first++].value = index;
    }
    if (first < builder->bindings.count) {
        builder->bindings.items[first].value = entity;
    }
}

void build_generic_for(struct builder *builder, const struct lua_statement *loop,
                       struct label *done)
{
    const lua_local_list *locals = &loop->as.generic_for.variables;
    struct iteration iteration = begin_iteration(builder, loop);
    struct label *head = new_label(builder);
    struct label *finished = new_label(builder);
    builder->span = loop->as.generic_for.values.items[0]->span;
    place_loop(builder, head);
    if (head->block) {
        head->block->parent = iteration.receiver;
    }
    size_t first = builder->bindings.count;
    struct ir_value *nil = emit_nil(builder);
    for (size_t i = 0; i < locals->count; i++) {
        push_binding(builder, nil, false);
    }
    if (iteration.receiver) {
        struct label *sides[] = {new_label(builder), new_label(builder)};
        struct label *body = new_label(builder);
        branch(builder, iteration.receiver, IS_ENTITY, sides[0], sides[1]);
        for (size_t i = 0; i < 2; i++) {
            place(builder, sides[i]);
            (i == 0 ? advance_state : call_iterator)(builder, &iteration, first, finished);
            jump(builder, body);
        }
        place(builder, body);
    } else {
        (iteration.state ? advance_state : call_iterator)(builder, &iteration, first, finished);
    }
    for (size_t i = 0; i < locals->count; i++) {
        declare(builder, locals->items[i], builder->bindings.items[first + i].value);
    }
    build_block(builder, loop->as.generic_for.body);
    end_scope(builder, first);
    close_loop(builder, loop, head);
    place(builder, finished);
    if (iteration.receiver) {
        emit_builtin_call(builder, "c.end_children", 1, &iteration.state);
    }
    end_scope(builder, done->depth);
}

void build_loop(struct builder *builder, const struct lua_statement *loop,
                void (*build)(struct builder *, const struct lua_statement *, struct label *))
{
    struct label *done = add_target(builder, loop);
    build(builder, loop, done);
    builder->targets.count--;
    place(builder, done);
}
