#include "builder.h"

#include "lookahead.h"

#include <string.h>

const char *ir_op_name(enum ir_op op)
{
    static const char *const names[] = {
#define X(op, name) name,
        IR_OPS(X)
#undef X
    };
    return names[op];
}

static struct ir_value *replacement_of(const struct ir_value *value)
{
    return value->op == IR_PHI ? value->as.replacement : NULL;
}

static uint32_t depth_of(const struct ir_value *value)
{
    return value->op == IR_NARROW ? value->as.narrowing.depth : 0;
}

const struct ir_value *ir_unnarrowed(const struct ir_value *value)
{
    while (value->op == IR_NARROW || replacement_of(value)) {
        value = value->op == IR_NARROW ? value->as.narrowing.root : replacement_of(value);
    }
    return value;
}

static struct ir_value *new_value(struct builder *builder, enum ir_op op, size_t count)
{
    struct ir_value *value = ARENA_NEW(builder->arena, struct ir_value);
    value->op = op;
    value->block = builder->block;
    value->span = builder->span;
    value->operands.items =
        count ? ARENA_NEW_ARRAY(builder->arena, struct ir_value *, count) : NULL;
    value->operands.count = value->operands.capacity = count;
    return value;
}

struct ir_value *emit(struct builder *builder, enum ir_op op, size_t count,
                      struct ir_value *const *operands)
{
    struct ir_value *value = new_value(builder, op, count);
    for (size_t i = 0; i < count; i++) {
        value->operands.items[i] = operands[i];
    }
    if (op == IR_NARROW) {
        value->as.narrowing.root =
            operands[0]->op == IR_NARROW ? operands[0]->as.narrowing.root : operands[0];
        value->as.narrowing.depth = depth_of(operands[0]) + 1;
    } else if ((op == IR_GET || op == IR_SET) && ir_unnarrowed(operands[0])->op == IR_TABLE) {
        value->is_raw = value->span.start < ir_unnarrowed(operands[0])->as.table.bare_until;
    }
    if (builder->block) {
        ARRAY_PUSH(builder->arena, &builder->block->values, value);
    }
    return value;
}

struct ir_value *emit1(struct builder *builder, enum ir_op op, struct ir_value *operand)
{
    return emit(builder, op, 1, &operand);
}

struct ir_value *emit2(struct builder *builder, enum ir_op op, struct ir_value *first,
                       struct ir_value *second)
{
    return emit(builder, op, 2, (struct ir_value *[]){first, second});
}

struct ir_value *emit_constant(struct builder *builder, struct frozen constant)
{
    struct ir_value *value = emit(builder, IR_CONSTANT, 0, NULL);
    value->as.constant = constant;
    return value;
}

struct ir_value *emit_nil(struct builder *builder)
{
    return emit_constant(builder, (struct frozen){FROZEN_NIL, {0}});
}

struct ir_value *emit_integer(struct builder *builder, int64_t integer)
{
    return emit_constant(builder, (struct frozen){FROZEN_INTEGER, .as.integer = integer});
}

struct ir_value *emit_string(struct builder *builder, const char *string)
{
    return emit_constant(builder,
                         (struct frozen){FROZEN_STRING, .as.string = {string, strlen(string)}});
}

struct ir_value *emit_item(struct builder *builder, struct ir_value *list, size_t index)
{
    struct ir_value *item = emit1(builder, IR_ITEM, list);
    item->as.index = (uint32_t)index;
    return item;
}

struct ir_value *emit_builtin_call(struct builder *builder, const char *name, size_t count,
                                   struct ir_value *const *arguments)
{
    struct ir_value **operands = ARENA_NEW_ARRAY(builder->arena, struct ir_value *, count + 1);
    operands[0] = emit_constant(builder, (struct frozen){FROZEN_BUILTIN, .as.builtin = name});
    for (size_t i = 0; i < count; i++) {
        operands[i + 1] = arguments[i];
    }
    return emit_item(builder, emit(builder, IR_CALL, count + 1, operands), 0);
}

size_t push_binding(struct builder *builder, struct ir_value *value, bool may_change)
{
    ARRAY_PUSH(builder->arena, &builder->bindings,
               (struct binding){.value = value, .may_change = may_change});
    return builder->bindings.count - 1;
}

size_t place_of_local(const struct builder *builder, const struct lua_local *local)
{
    const struct lua_function *source = builder->function->source;
    if (local->function == source) {
        return builder->places[local->index];
    }
    size_t index = 0;
    while (source->upvalues.items[index] != local) {
        index++;
    }
    return index;
}

bool is_shared_local(const struct builder *builder, const struct lua_local *local)
{
    while (builder->function->source != local->function) {
        builder = builder->outer;
    }
    return builder->is_shared[local->index];
}

struct label *new_label(struct builder *builder)
{
    struct label *label = ARENA_NEW(builder->arena, struct label);
    label->depth = builder->bindings.count;
    return label;
}

struct ir_block *new_block(struct builder *builder)
{
    return ARENA_NEW(builder->arena, struct ir_block);
}

void begin_block(struct builder *builder, struct ir_block *block)
{
    block->index = (uint32_t)builder->function->blocks.count;
    block->handler = builder->handler;
    ARRAY_PUSH(builder->arena, &builder->function->blocks, block);
    builder->block = block;
}

static void connect(struct builder *builder, struct edge edge, struct ir_block *to)
{
    edge.from->successors[edge.successor] = to;
    edge.from->edge = (uint32_t)to->predecessors.count;
    ARRAY_PUSH(builder->arena, &to->predecessors, edge.from);
}

/* From the block at hand, whose terminator is there already. */
static void add_edge(struct builder *builder, size_t successor, struct label *label)
{
    struct edge edge = {builder->block, successor,
                        ARENA_NEW_ARRAY(builder->arena, struct ir_value *, label->depth)};
    for (size_t i = 0; i < label->depth; i++) {
        edge.values[i] = builder->bindings.items[i].value;
    }
    if (!label->block) {
        ARRAY_PUSH(builder->arena, &label->edges, edge);
        return;
    }
    connect(builder, edge, label->block);
    label->block->is_loop_header = true;
    for (size_t i = 0; i < label->depth; i++) {
        if (label->phis[i]) {
            ARRAY_PUSH(builder->arena, &label->phis[i]->operands, edge.values[i]);
        }
    }
    const struct ir_function *function = builder->function;
    for (size_t i = label->block->index; i < function->blocks.count; i++) {
        function->blocks.items[i]->is_in_loop = true;
    }
}

void jump(struct builder *builder, struct label *label)
{
    if (builder->block) {
        emit(builder, IR_JUMP, 0, NULL);
        add_edge(builder, 0, label);
        builder->block = NULL;
    }
}

static bool holds(const struct binding *binding, const struct ir_value *value)
{
    return binding->value && ir_unnarrowed(binding->value) == ir_unnarrowed(value);
}

/* The `x` of a value that is `typeof(x)`, or NULL. */
static struct ir_value *argument_of_typeof(const struct builder *builder,
                                           const struct ir_value *value)
{
    value = ir_unnarrowed(value);
    const struct ir_value *call =
        value->op == IR_ITEM && value->as.index == 0 ? value->operands.items[0] : NULL;
    bool is_typeof = call && call->op == IR_CALL && call->source && !call->is_method &&
                     ir_fixed_count(call) > 1 &&
                     names_builtin(builder->schema, call->source->as.call.callee, "typeof");
    return is_typeof ? call->operands.items[1] : NULL;
}

/* What one side of a branch knows of a value. */
struct finding {
    struct ir_value *value;
    uint32_t kinds;
    const struct record *record;
};

/* After `typeof(x) == Name` that is about `x`, and otherwise about the value itself. */
static struct finding finding_of(const struct builder *builder, struct ir_value *value,
                                 uint32_t kinds)
{
    const struct ir_value *test = ir_unnarrowed(value);
    bool is_negated = test->op == IR_UNARY && test->as.operation == LUA_OPERATOR_NOT;
    test = is_negated ? ir_unnarrowed(test->operands.items[0]) : test;
    bool is_equal = test->op == IR_BINARY && test->as.operation == LUA_OPERATOR_EQUAL &&
                    !(kinds & (is_negated ? IS_TRUE : IS_FALSE));
    for (size_t i = 0; is_equal && i < 2; i++) {
        struct ir_value *subject = argument_of_typeof(builder, test->operands.items[i]);
        const struct ir_value *name = ir_unnarrowed(test->operands.items[1 - i]);
        const struct record *record =
            name->op == IR_GLOBAL ? as_record(schema_find(builder->schema, name->as.name)) : NULL;
        if (subject && record) {
            return (struct finding){subject, IS_REFERENCE | IS_DECLARATION, record};
        }
    }
    return (struct finding){value, kinds, NULL};
}

/* Each side has a block of its own, so that no edge leads from a branch to a phi. */
void branch(struct builder *builder, struct ir_value *value, uint32_t kinds, struct label *yes,
            struct label *no)
{
    struct ir_block *from = builder->block;
    if (!from) {
        return;
    }
    emit1(builder, IR_BRANCH, value)->as.kinds = kinds;
    for (size_t side = 0; side < 2; side++) {
        begin_block(builder, new_block(builder));
        connect(builder, (struct edge){from, side, NULL}, builder->block);
        struct binding *bindings = builder->bindings.items;
        struct finding own = {value, side == 0 ? kinds : IS_ANYTHING & ~kinds, NULL};
        struct finding implied = finding_of(builder, value, own.kinds);
        for (size_t i = 0; i < builder->bindings.count; i++) {
            struct finding found = holds(&bindings[i], value) ? own : implied;
            if (holds(&bindings[i], found.value)) {
                bindings[i].value = emit1(builder, IR_NARROW, bindings[i].value);
                bindings[i].value->as.narrowing.kinds = found.kinds;
                bindings[i].value->as.narrowing.record = found.record;
            }
        }
        jump(builder, side == 0 ? yes : no);
        for (size_t i = 0; i < builder->bindings.count; i++) {
            if (holds(&bindings[i], value) || holds(&bindings[i], implied.value)) {
                bindings[i].value = bindings[i].value->operands.items[0];
            }
        }
    }
}

/* The narrowest value of which both are narrowings, or NULL. */
static struct ir_value *common_value(struct ir_value *first, struct ir_value *second)
{
    if (first == second || !first || !second) {
        return first == second ? first : NULL;
    }
    size_t depths[] = {depth_of(first), depth_of(second)};
    if (ir_unnarrowed(first) != ir_unnarrowed(second)) {
        return NULL;
    }
    while (first != second && depths[0] + depths[1] > 0) {
        if (depths[0] >= depths[1]) {
            first = first->operands.items[0];
            depths[0]--;
        } else {
            second = second->operands.items[0];
            depths[1]--;
        }
    }
    return first == second ? first : NULL;
}

static struct ir_value *new_phi(struct builder *builder, size_t count)
{
    struct ir_value *phi = new_value(builder, IR_PHI, count);
    ARRAY_PUSH(builder->arena, &builder->block->phis, phi);
    return phi;
}

static bool ends_with_call(const struct ir_block *block)
{
    return block->values.count > 1 && block->values.items[block->values.count - 2]->op == IR_CALL;
}

/* As after `if a == nil or type(a) == "table"`, or `if not a then error() end`. */
static struct ir_value *narrowed_by_all(struct builder *builder, const struct label *label,
                                        size_t binding, struct ir_value *common)
{
    bool is_narrower = false;
    for (size_t i = 0; i < label->edges.count; i++) {
        is_narrower |= label->edges.items[i].values[binding] != common;
    }
    if (!is_narrower) {
        return common;
    }
    uint32_t *by_edge = ARENA_NEW_ARRAY(builder->arena, uint32_t, label->edges.count);
    uint32_t certain = 0; /* From the edges that are sure to be taken if they are begun. */
    for (size_t i = 0; i < label->edges.count; i++) {
        uint32_t kinds = IS_ANYTHING;
        for (const struct ir_value *value = label->edges.items[i].values[binding]; value != common;
             value = value->operands.items[0]) {
            kinds &= value->as.narrowing.kinds;
        }
        certain |= ends_with_call(label->edges.items[i].from) ? 0 : kinds;
        if (certain == IS_ANYTHING) {
            return common;
        }
        by_edge[i] = kinds;
    }
    struct ir_value *narrowed = emit1(builder, IR_NARROW, common);
    for (size_t i = 0; i < label->edges.count; i++) {
        narrowed->as.narrowing.kinds |= by_edge[i];
    }
    narrowed->as.narrowing.edge_kinds = by_edge;
    return narrowed;
}

static struct ir_value *merge(struct builder *builder, const struct label *label, size_t binding)
{
    struct ir_value *common = label->edges.items[0].values[binding];
    for (size_t i = 1; common && i < label->edges.count; i++) {
        common = common_value(common, label->edges.items[i].values[binding]);
    }
    if (common || !label->edges.items[0].values[binding]) {
        return common ? narrowed_by_all(builder, label, binding, common) : NULL;
    }
    struct ir_value *phi = new_phi(builder, label->edges.count);
    for (size_t i = 0; i < label->edges.count; i++) {
        phi->operands.items[i] = label->edges.items[i].values[binding];
    }
    return phi;
}

void place(struct builder *builder, struct label *label)
{
    jump(builder, label);
    label->is_placed = true;
    if (label->edges.count == 0) {
        return;
    }
    begin_block(builder, new_block(builder));
    for (size_t i = 0; i < label->edges.count; i++) {
        connect(builder, label->edges.items[i], builder->block);
    }
    for (size_t i = 0; i < label->depth; i++) {
        builder->bindings.items[i].value = merge(builder, label, i);
    }
}

void place_loop(struct builder *builder, struct label *label)
{
    place(builder, label);
    struct ir_block *entry = builder->block;
    if (!entry) {
        return;
    }
    emit(builder, IR_JUMP, 0, NULL);
    builder->loop_count++;
    label->block = new_block(builder);
    label->phis = ARENA_NEW_ARRAY(builder->arena, struct ir_value *, label->depth);
    begin_block(builder, label->block);
    connect(builder, (struct edge){entry, 0, NULL}, label->block);
    for (size_t i = 0; i < label->depth; i++) {
        struct binding *binding = &builder->bindings.items[i];
        if (binding->may_change) {
            label->phis[i] = new_phi(builder, 1);
            label->phis[i]->operands.items[0] = binding->value;
            binding->value = label->phis[i];
        }
    }
}

static struct ir_value *resolved(struct ir_value *value)
{
    while (value && replacement_of(value)) {
        value = replacement_of(value);
    }
    return value;
}

static bool replace_if_trivial(struct ir_value *phi)
{
    struct ir_value *only = NULL;
    for (size_t i = 0; i < phi->operands.count; i++) {
        struct ir_value *operand = resolved(phi->operands.items[i]);
        if (operand != only && ir_unnarrowed(operand) != phi) {
            if (only) {
                return false;
            }
            only = operand;
        }
    }
    phi->as.replacement = only;
    return true;
}

static void replace_trivial_phis(struct ir_function *function)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < function->blocks.count; i++) {
            const ir_value_list *phis = &function->blocks.items[i]->phis;
            for (size_t j = 0; j < phis->count; j++) {
                has_changed |=
                    !phis->items[j]->as.replacement && replace_if_trivial(phis->items[j]);
            }
        }
    }
}

static bool is_needless(const struct ir_value *value)
{
    return (value->op == IR_PHI || value->op == IR_NARROW) && value->users.count == 0;
}

/* A phi or a narrowing counts as a user only once it has one itself. */
static void find_users(struct arena *arena, struct ir_function *function)
{
    ir_value_list waiting = {0};
    for (size_t i = function->blocks.count; i-- > 0;) {
        const ir_value_list *values = &function->blocks.items[i]->values;
        for (size_t j = values->count; j-- > 0;) {
            if (!is_needless(values->items[j])) {
                ARRAY_PUSH(arena, &waiting, values->items[j]);
            }
        }
    }
    while (waiting.count > 0) {
        struct ir_value *user = waiting.items[--waiting.count];
        for (size_t i = 0; i < user->operands.count; i++) {
            struct ir_value *operand = user->operands.items[i] = resolved(user->operands.items[i]);
            if (is_needless(operand)) {
                ARRAY_PUSH(arena, &waiting, operand);
            }
            ARRAY_PUSH(arena, &operand->users, user);
        }
    }
}

static void number(struct ir_function *function, ir_value_list *values)
{
    size_t kept = 0;
    for (size_t i = 0; i < values->count; i++) {
        if (is_needless(values->items[i])) {
            values->items[i]->block = NULL;
        } else {
            values->items[i]->index = function->value_count++;
            values->items[kept++] = values->items[i];
        }
    }
    values->count = kept;
}

void finish_function(struct builder *builder)
{
    struct ir_function *function = builder->function;
    replace_trivial_phis(function);
    find_users(builder->arena, function);
    for (size_t i = 0; i < function->blocks.count; i++) {
        number(function, &function->blocks.items[i]->phis);
        number(function, &function->blocks.items[i]->values);
    }
    for (size_t i = 0; i < function->source->expression_count; i++) {
        struct ir_value *value = resolved(function->expressions[i]);
        while (value && !value->block && value->op == IR_NARROW) {
            value = resolved(value->operands.items[0]);
        }
        function->expressions[i] = value && value->block ? value : NULL;
    }
}
