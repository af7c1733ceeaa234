#include "functions.h"

#include "debugging.h"
#include "instructions.h"
#include "lists.h"
#include "loops.h"
#include "operands.h"
#include "signatures.h"

enum {
    /* In statements. A smaller function is always inlined. */
    MOST_SMALL_SIZE = 24,
    MOST_SMALL_PRELUDE_SIZE = 48,
    /* A tree of calls without a loop or recursion pays a step for about so many statements. */
    MOST_WEIGHT = 4096,
    /* The time that GCC takes to optimize a function grows with the square of its size. */
    LEAST_HUGE_SIZE = 6000,
};

/* A side of a branch is written with it, and has no code of its own later. */
static bool is_side(const struct ir_block *block)
{
    return block->predecessors.count == 1 && block->predecessors.items[0]->successors[1];
}

static const struct ir_block *next_block(const struct writer *writer, const struct ir_block *block)
{
    const struct ir_function *function = writer->instance->function;
    for (size_t i = block->index + 1; i < function->blocks.count; i++) {
        if (writer->instance->is_block_reached[i] && !is_side(function->blocks.items[i])) {
            return function->blocks.items[i];
        }
    }
    return NULL;
}

/* All of the phis take their values at once, so in a loop the old ones are copied first. */
static void assign_phis(struct writer *writer, const struct ir_block *from)
{
    const struct ir_block *to = from->successors[0];
    struct operand *values = ARENA_NEW_ARRAY(writer->arena, struct operand, to->phis.count);
    for (size_t i = 0; i < to->phis.count; i++) {
        const struct ir_value *source = to->phis.items[i]->operands.items[from->edge];
        values[i] = writer->operands[source->index];
        source = ir_unnarrowed(source);
        if (i > 0 && to->index <= from->index && (source->op == IR_PHI || source->op == IR_ITEM)) {
            values[i] = kept(writer, values[i]);
        }
    }
    for (size_t i = 0; i < to->phis.count; i++) {
        assign(writer, writer->operands[to->phis.items[i]->index], values[i]);
    }
}

static void write_block(struct writer *writer, const struct ir_block *block,
                        const struct ir_block *next);

static void write_branch(struct writer *writer, const struct ir_block *next)
{
    const struct ir_value *branch = writer->value;
    struct ir_block *const *sides = branch->block->successors;
    uint8_t taken = fact_at_hand(writer)->taken;
    size_t last = taken == 3 ? sides[0]->successors[0] != next : taken == 2;
    if (taken == 3) {
        open_block(
            writer, "if (%s) {",
            has_kind(writer, operand_at(writer, 0), last ? branch->as.kinds : ~branch->as.kinds));
        write_block(writer, sides[!last], NULL);
        close_block(writer);
    }
    write_block(writer, sides[last], next);
}

static void write_end(struct writer *writer, const struct ir_block *block,
                      const struct ir_block *next)
{
    const struct ir_block *to = block->successors[0];
    if (writer->value->op == IR_BRANCH) {
        write_branch(writer, next);
    } else if (writer->value->op == IR_RETURN) {
        struct operands results = operands_from(writer, 0);
        put_return(writer, results_code(writer, &results, &writer->instance->results));
    } else {
        assign_phis(writer, block);
        if (to->index <= block->index) {
            count_turn(writer, to);
        }
        if (to != next) {
            writer->is_jumped_to[to->index] = true;
            put(writer, "goto block_%u;", (unsigned)to->index);
        }
    }
}

/* `next` is the block whose code follows, or NULL. */
static void write_block(struct writer *writer, const struct ir_block *block,
                        const struct ir_block *next)
{
    for (size_t i = 0; i < block->values.count; i++) {
        writer->value = block->values.items[i];
        if (i == 0 && block->steps) {
            put(writer, writer->counts_turns ? "turns += %u;" : "ntl_note_turns(context, %u);",
                (unsigned)block->steps);
        }
        if (i + 1 == block->values.count) {
            write_end(writer, block, next);
        } else if (write_value(writer)) {
            return;
        } else if (!fact_at_hand(writer)->type.kinds) {
            put(writer, "NTL_UNREACHABLE();");
            return;
        }
    }
}

static void write_blocks(struct writer *writer)
{
    struct function_instance *instance = writer->instance;
    const struct ir_function *function = instance->function;
    writer->counts_turns = instance->loops_by_tail_call;
    for (size_t i = 0; i < function->blocks.count; i++) {
        const struct ir_block *block = function->blocks.items[i];
        writer->counts_turns |=
            instance->is_block_reached[i] && block->is_loop_header && !is_paid_ahead(writer, block);
        for (size_t j = 0; instance->is_block_reached[i] && j < block->phis.count; j++) {
            writer->value = block->phis.items[j];
            declare_result(writer, writer->value);
            remark_on_tags(writer);
        }
    }
    writer->is_jumped_to[0] = instance->loops_by_tail_call;
    for (const struct ir_block *block = function->blocks.items[0], *next; block; block = next) {
        next = next_block(writer, block);
        if (writer->is_jumped_to[block->index] || block->is_loop_header ||
            (block->index && !block->predecessors.count)) {
            writer->code.indentation--;
            text_line(&writer->code, "block_%u:", (unsigned)block->index);
            writer->code.indentation++;
            writer->line++;
        }
        write_block(writer, block, next);
    }
}

/* See ntl_deferred. */
static void write_deferral(struct writer *writer)
{
    const struct written_instance *written = writer->written;
    string_list members = parameter_names(writer->unit, writer->instance, true);
    string_list names = parameter_names(writer->unit, writer->instance, false);
    struct text *output = &writer->unit->later_types;
    struct text stores = {.arena = writer->arena};
    struct text loads = {.arena = writer->arena};
    text_print(output, "struct %s_call { ntl_deferred deferred;", written->name);
    for (size_t i = 0; i < members.count && i < names.count; i++) {
        text_print(output, " %s;", members.items[i]);
        text_print(&stores, "call->%s = %s; ", names.items[i], names.items[i]);
        text_print(&loads, ", call->%s", names.items[i]);
    }
    text_line(output, " };");
    text_line(&writer->unit->data,
              "static %s %s_resume(ntl_context *context, const void *deferred)\n{\n"
              "    const struct %s_call *call = deferred;\n    return %s(context%s);\n}\n",
              written->results, written->name, written->name, written->name, text_string(&loads));
    writer->written->behavior.allocates = writer->has_failure_label = true;
    put(writer,
        "for (struct %s_call *call; ntl_is_stack_deep(context) && (call = ntl_defer(context, "
        "sizeof *call, (void (*)(void))%s_resume));) "
        "{ %sgoto failed; }",
        written->name, written->name, text_string(&stores));
}

static void write_function(struct unit *unit, struct function_instance *instance,
                           struct written_instance *written, bool is_speculative,
                           struct text *output)
{
    struct arena *arena = unit->arena;
    const struct ir_function *function = instance->function;
    struct writer *writer =
        &(struct writer){.unit = unit,
                         .arena = arena,
                         .instance = instance,
                         .written = written,
                         .is_speculative = is_speculative,
                         .variables = {.arena = arena, .indentation = 1},
                         .owners = {.arena = arena, .indentation = 1},
                         .code = {.arena = arena, .indentation = 1},
                         .operands = ARENA_NEW_ARRAY(arena, struct operand, function->value_count),
                         .lists = ARENA_NEW_ARRAY(arena, struct operands, function->value_count),
                         .siblings = siblings_of_row(arena, instance),
                         .is_jumped_to = ARENA_NEW_ARRAY(arena, bool, function->blocks.count)};
    if (!function->is_prelude) {
        declare_shown(writer);
    }
    write_blocks(writer);

    /* What a call pays is known only now, and goes before the rest. */
    struct text body = writer->code;
    struct span span = function->source->span;
    writer->code = (struct text){.arena = arena, .indentation = 1};
    writer->value = &(struct ir_value){.span = span, .block = function->blocks.items[0]};
    writer->line = 0;
    if (instance->takes_tail_call) {
        write_deferral(writer);
    }
    if (instance->is_recursive || written->weight > MOST_WEIGHT) {
        fail_if(writer,
                instance->is_recursive ? "!ntl_body_recurse(context)"
                                       : "!ntl_body_step(context, 1)",
                NULL);
        written->weight = 0;
        written->behavior.may_run_long = true;
    }
    written->is_small =
        !instance->is_recursive &&
        written->size <= (function->is_prelude ? MOST_SMALL_PRELUDE_SIZE : MOST_SMALL_SIZE);
    written->behavior.may_run_long |= writer->counts_turns;
    written->is_finished = true;
    written->is_empty = written->size == 1 && instance->results.is_reached && !instance->obstacle &&
                        !written->behavior.may_fail && written->callees.count == 0 &&
                        list_members(unit, &instance->results, "").count == 0;
    struct text rest = {.arena = arena};
    const char *parameters = spell(writer, "(ntl_context *context%s)",
                                   joined(arena, parameter_names(unit, instance, true)));
    text_print(&rest, "%s {\n%s%s", parameters, text_string(&writer->variables),
               text_string(&writer->owners));
    if (writer->counts_turns) {
        text_line(&rest, "%s    int64_t turns = 0;", line_directive(unit, span_line(span)));
    }
    text_append(&rest, text_string(&writer->code));
    text_append(&rest, text_string(&body));
    text_line(&rest, "%s%s}\n", line_directive(unit, span_line(span_after(span))),
              writer->has_failure_label
                  ? spell(writer, "failed: return (%s){0}; ", written->results)
                  : "");
    const char *specifier = written->is_small                 ? "NTL_INLINE_SMALL"
                            : written->size > LEAST_HUGE_SIZE ? "NTL_HUGE"
                                                              : "static inline";
    if (instance->is_recursive) {
        text_line(&unit->declarations, "%s %s %s%s;", specifier, written->results, written->name,
                  parameters);
    } else if (function->is_prelude) {
        /* Many of its instances differ only in what the analysis knows. */
        const char *twin = map_get(&unit->bodies, text_string(&rest));
        if (twin || written->is_empty) {
            written->name = twin ? twin : written->name;
            return;
        }
        map_put(arena, &unit->bodies, text_string(&rest), (void *)written->name);
    }
    if (unit->has_lines) {
        text_line(output, "#line %u %s", (unsigned)span_line(span),
                  c_quote(arena, span.source->name));
    }
    text_print(output, "%s %s %s", specifier, written->results, written->name);
    text_append(output, text_string(&rest));
}

void write_instance(struct unit *unit, struct function_instance *instance)
{
    write_function(unit, instance, written_instance_of(unit, instance), false, &unit->functions);
}

void write_speculative(struct unit *unit, struct function_instance *instance, const char *name,
                       struct text *output)
{
    write_function(unit, instance,
                   &(struct written_instance){.name = name, .results = instance->written->results},
                   true, output);
}
