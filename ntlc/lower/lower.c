/* Chooses what each part holds, and writes one after the other. */
#include "lower.h"

#include "call_graph.h"
#include "functions.h"
#include "fusion.h"
#include "handlers.h"
#include "indexed_stores.h"
#include "layouts.h"
#include "lists.h"
#include "operands.h"
#include "partition.h"
#include "signatures.h"

enum {
    /* In instructions. A fused pipe calls a larger handler in its own part: inlining it would gain
     * little, and each edit of it would change all the parts that had a copy. */
    MOST_COPIED_WORK = 200
};

/* Fused multiply-add would round otherwise than the VM. GCC ignores the standard way to forbid it,
 * at -O2 would pass over loops of unknown length, and lets short ones straddle a cache line. Before
 * 13, its vectorizer fuses a sum beside a difference even so, unless it lacks the instructions. */
static const char preamble[] =
    "#if defined(__GNUC__) && !defined(__clang__)\n"
    "#pragma GCC optimize(\"fp-contract=off\", \"no-math-errno\", \"vect-cost-model=dynamic\", "
    "\"align-loops=32\")\n"
    "#if __GNUC__ < 13 && (defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__))\n"
    "#pragma GCC target(\"no-fma,no-fma4,no-avx512f\")\n"
    "#endif\n"
    "#else\n"
    "#pragma STDC FP_CONTRACT OFF\n"
    "#endif\n";

typedef ARRAY(struct job *) job_list;

struct lowering {
    struct unit blank; /* What each unit begins as. */
    const struct lowering_options *options;
    struct call_graph graph;
    struct job *jobs;         /* By handler, like the next two. */
    pipe_list *pipes;         /* Those that begin with it. */
    size_t *latest_user_part; /* Counted from one. */
    struct text prototypes;
};

static void add_behavior(struct arena *arena, struct behavior *total, const struct behavior *part)
{
    total->may_fail |= part->may_fail;
    total->may_run_long |= part->may_run_long;
    total->allocates |= part->allocates;
    total->uses_world |= part->uses_world;
    total->visits_parent |= part->visits_parent;
    for (size_t i = 0; !total->uses_world && i < part->indexed_fields.count; i++) {
        add_indexed_field(arena, total, part->indexed_fields.items[i]);
    }
    for (size_t i = 0; !total->uses_world && i < part->written_types.count; i++) {
        size_t found = 0;
        while (found < total->written_types.count &&
               total->written_types.items[found] != part->written_types.items[i]) {
            found++;
        }
        if (found == total->written_types.count) {
            ARRAY_PUSH(arena, &total->written_types, part->written_types.items[i]);
        }
    }
}

/* Gives each instance the behavior of all that it calls. */
static void inherit_from_callees(struct arena *arena, instance_list order)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < order.count; i++) {
            struct written_instance *written = order.items[i]->written;
            struct behavior *behavior = &written->behavior;
            struct behavior old = *behavior;
            for (size_t j = 0; j < written->callees.count; j++) {
                add_behavior(arena, behavior, &written->callees.items[j]->written->behavior);
            }
            has_changed |=
                order.items[i]->is_recursive &&
                (old.allocates != behavior->allocates || old.uses_world != behavior->uses_world ||
                 old.written_types.count != behavior->written_types.count);
        }
    }
}

static void write_program(struct unit *unit, struct function_instance *describer,
                          struct text *output)
{
    if (describer) {
        struct written_instance scratch = {0};
        struct writer writer = {.unit = unit, .arena = unit->arena, .written = &scratch};
        struct operands error = one_operand(&writer, tagged(error_type(unit->analysis), "error"));
        struct operands text = operands_in_members(&writer, &describer->results, "results.value_");
        text_open(output, "static const ntl_string *ntlc_describe_error(ntl_context *context, "
                          "ntl_value error)\n{");
        text_line(output, "%s results = %s(context%s);", describer->written->results,
                  describer->written->name,
                  joined(unit->arena, argument_values(&writer, describer, NULL, &error)));
        text_line(output, "return results.ok ? %s : NULL;",
                  in_form(&writer, text.items.items[0], FORM_STRING));
        text_close(output, "}\n");
    }
    text_line(output, "static const ntl_program ntlc_program = {ntlc_layouts, %s};\n",
              describer ? "ntlc_describe_error" : "NULL");
}

/* Writes the instances that the unit lacks of those that it reaches. Returns whether any allocates.
 */
static bool write_reached(struct unit *unit, struct call_graph *graph, instance_list roots)
{
    instance_list order = {0};
    for (size_t i = 0; i < roots.count; i++) {
        add_reached(graph, roots.items[i], &order);
    }
    bool allocates = false;
    for (size_t i = 0; i < order.count; i++) {
        write_instance(unit, order.items[i]);
        allocates |= order.items[i]->written->behavior.allocates;
    }
    inherit_from_callees(unit->arena, order);
    return allocates;
}

static void add_roots(struct arena *arena, instance_list *roots, job_list jobs)
{
    for (size_t i = 0; i < jobs.count; i++) {
        ARRAY_PUSH(arena, roots, jobs.items[i]->body);
        if (jobs.items[i]->row) {
            ARRAY_PUSH(arena, roots, jobs.items[i]->row);
        }
    }
}

static void write_functions(struct unit *unit, struct call_graph *graph, instance_list roots,
                            struct text *entries)
{
    begin_reaching(graph);
    if (write_reached(unit, graph, roots)) {
        struct function_instance *describer = error_describer(unit->analysis);
        write_reached(unit, graph, (instance_list){&describer, describer ? 1 : 0, 1});
        write_program(unit, describer, entries);
    }
}

/* Leaves the analysis as the unit found it. */
static void forget_written(struct unit *unit)
{
    for (size_t i = 0; i < unit->layouts.count; i++) {
        unit->layouts.items[i]->layout->written = NULL;
    }
    for (size_t i = 0; i < unit->callables.count; i++) {
        unit->callables.items[i]->written = NULL;
    }
    for (size_t i = 0; i < unit->instances.count; i++) {
        unit->instances.items[i]->written = NULL;
    }
}

/* The handlers of other parts that a part's fused pipes hold. */
struct borrowed {
    job_list copied;
    job_list called;
};

static struct borrowed find_borrowed(struct lowering *lowering, size_t part, job_list own)
{
    struct borrowed borrowed = {0};
    for (size_t i = 0; i < own.count; i++) {
        const pipe_list *pipes = &lowering->pipes[own.items[i]->handler->index];
        for (size_t j = 0; j < pipes->count; j++) {
            for (size_t k = 1; k < pipes->items[j]->count; k++) {
                uint32_t index = pipes->items[j]->handlers[k]->index;
                struct job *job = &lowering->jobs[index];
                if (job->part != part && lowering->latest_user_part[index] != part + 1) {
                    job_list *list =
                        job->is_called_by_other_part ? &borrowed.called : &borrowed.copied;
                    lowering->latest_user_part[index] = part + 1;
                    ARRAY_PUSH(lowering->blank.arena, list, job);
                }
            }
        }
    }
    return borrowed;
}

static struct compiled_part write_part(struct lowering *lowering, struct arena *arena, size_t part,
                                       job_list own)
{
    struct unit unit = lowering->blank;
    struct text empty = {.arena = arena};
    unit.arena = arena;
    unit.types = unit.later_types = unit.declarations = unit.data = unit.functions = empty;
    bool is_apart = lowering->options->part_count > 0 && !unit.pinning;
    struct entry_points entries = {empty, is_apart ? &lowering->prototypes : NULL};
    struct borrowed borrowed = find_borrowed(lowering, part, own);
    instance_list roots = {0};
    add_roots(arena, &roots, own);
    add_roots(arena, &roots, borrowed.copied);
    write_functions(&unit, &lowering->graph, roots, &entries.code);

    struct compiled_part result = {0};
    for (size_t i = 0; i < own.count; i++) {
        write_handler(&unit, own.items[i], &entries);
        ARRAY_PUSH(unit.lasting, &result.handlers, (struct handler *)own.items[i]->handler);
    }
    for (size_t i = 0; i < borrowed.copied.count; i++) {
        write_step(&unit, borrowed.copied.items[i], &entries.code);
    }
    for (size_t i = 0; i < borrowed.called.count; i++) {
        declare_step_of_other_part(borrowed.called.items[i], &entries.code);
    }
    for (size_t i = 0; i < own.count; i++) {
        write_pipes(lowering->pipes[own.items[i]->handler->index], lowering->jobs, &unit.functions,
                    &entries);
    }
    finish_layouts(&unit);
    forget_written(&unit);
    const struct text *texts[] = {&unit.types, &unit.later_types, &unit.declarations, &unit.data,
                                  &unit.functions};
    const char *pieces[COUNT_OF(texts)];
    size_t lengths[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        pieces[i] = text_string(texts[i]);
        lengths[i] = texts[i]->length;
    }
    result.definitions = arena_join(unit.lasting, pieces, lengths, COUNT_OF(texts));
    result.entries = arena_copy(unit.lasting, text_string(&entries.code), entries.code.length);
    return result;
}

/* Writing takes many times the memory of the text, and the next part can use that again. `scratch`
 * is the caller's, since a jump leaves changed locals of this frame undefined. */
static void write_part_in(struct arena *scratch, struct lowering *lowering, size_t part,
                          job_list own, struct compiled_part *result)
{
    struct arena *lasting = lowering->blank.lasting;
    jmp_buf *outer = lasting->out_of_memory;
    jmp_buf out_of_memory;
    *scratch = (struct arena){.limit = lasting->limit ? lasting->limit - lasting->size + 1 : 0,
                              .out_of_memory = &out_of_memory};
    lasting->out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory) == 0) {
        *result = write_part(lowering, scratch, part, own);
    }
    arena_release(scratch);
    lasting->out_of_memory = outer;
    if (!result->entries) {
        arena_fail(lasting);
    }
}

/* No number in it depends on other components, and no other schema of the program has it. */
static const char *name_of_handler(const struct lowering *lowering, const struct handler *handler,
                                   struct map *counts)
{
    struct arena *arena = lowering->blank.arena;
    const char *stem =
        arena_format(arena, "ntlc_body_%s_%s_%s", lowering->blank.schema->prefix,
                     handler->component->declaration.name, handler->message->declaration.name);
    size_t *count = map_get(counts, stem);
    if (!count) {
        count = ARENA_NEW(arena, size_t);
        map_put(arena, counts, stem, count);
    }
    return arena_format(arena, "%s_%zu", stem, ++*count);
}

static instance_list analyze_handlers(struct lowering *lowering,
                                      struct function_instance *const *bodies)
{
    const struct unit *unit = &lowering->blank;
    instance_list roots = {0};
    struct map counts = {0};
    for (size_t i = 0; i < unit->schema->handlers.count; i++) {
        const struct handler *handler = unit->schema->handlers.items[i];
        if (!handler->chunk) {
            continue;
        }
        struct job *job = &lowering->jobs[i];
        *job = (struct job){handler, bodies[i], .name = name_of_handler(lowering, handler, &counts),
                            .initializers = {.arena = unit->arena}};
        ARRAY_PUSH(unit->arena, &roots, job->body);
        if (may_have_row(unit, handler, job->body)) {
            job->row = add_handler(unit->analysis, handler, true);
            ARRAY_PUSH(unit->arena, &roots, job->row);
        }
    }
    finish_analysis(unit->analysis);
    if (error_describer(unit->analysis)) {
        ARRAY_PUSH(unit->arena, &roots, error_describer(unit->analysis));
    }
    return find_lifetimes(unit->arena, roots);
}

/* Takes the bodies from the jobs that are not to be compiled. */
static void drop_bodies(struct lowering *lowering)
{
    for (size_t i = 0; i < lowering->blank.schema->handlers.count; i++) {
        struct job *job = &lowering->jobs[i];
        if (job->body && job->body->obstacle) {
            job->verdict =
                (struct verdict){.obstacle = job->body->obstacle, .span = job->body->obstacle_span};
            job->body = NULL;
        } else if (job->body && !is_pinned_handler(lowering->blank.pinning, job->handler)) {
            job->body = NULL;
        }
    }
}

/* Whether it is wanted itself, or begins a fused pipe that holds one that is. */
static bool is_needed(const struct lowering *lowering, size_t index)
{
    const bool *is_wanted = lowering->options->is_wanted;
    const pipe_list *pipes = &lowering->pipes[index];
    bool needed = !is_wanted || is_wanted[index];
    for (size_t i = 0; !needed && i < pipes->count; i++) {
        for (size_t j = 0; j < pipes->items[i]->count; j++) {
            needed |= is_wanted[pipes->items[i]->handlers[j]->index];
        }
    }
    return needed;
}

static void mark_calls_between_parts(struct lowering *lowering, const struct pipe *pipe)
{
    for (size_t i = 1; i < pipe->count; i++) {
        struct job *job = &lowering->jobs[pipe->handlers[i]->index];
        job->is_called_by_other_part |=
            job->part != lowering->jobs[pipe->handlers[0]->index].part &&
            !reaches_at_most(&lowering->graph, job->body, MOST_COPIED_WORK);
    }
}

/* Returns the jobs of each part. */
static job_list *fill_parts(struct lowering *lowering, size_t part_count)
{
    struct arena *arena = lowering->blank.arena;
    const struct schema *schema = lowering->blank.schema;
    size_t count = schema->handlers.count;
    struct function_instance **bodies = ARENA_NEW_ARRAY(arena, struct function_instance *, count);
    for (size_t i = 0; i < count; i++) {
        bodies[i] = is_needed(lowering, i) ? lowering->jobs[i].body : NULL;
    }
    const size_t *parts = partition_handlers(&lowering->graph, schema, bodies, part_count);
    job_list *lists = ARENA_NEW_ARRAY(arena, job_list, part_count);
    for (size_t i = 0; i < count; i++) {
        lowering->jobs[i].part = bodies[i] ? parts[i] : part_count;
        if (bodies[i]) {
            ARRAY_PUSH(arena, &lists[parts[i]], &lowering->jobs[i]);
        }
    }
    /* A part that is loaded is linked with no other. */
    for (size_t i = 0; !lowering->blank.pinning && i < count; i++) {
        for (size_t j = 0; j < lowering->pipes[i].count; j++) {
            mark_calls_between_parts(lowering, lowering->pipes[i].items[j]);
        }
    }
    return lists;
}

static void print_instances(struct text *output, instance_list all, bool of_prelude)
{
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i]->function->is_prelude == of_prelude) {
            print_instance(output, all.items[i]);
        }
    }
}

struct lowered_schema lower_schema(struct arena *arena, const struct schema *schema,
                                   struct analysis *analysis,
                                   struct function_instance *const *bodies,
                                   const struct lowering_options *options)
{
    size_t count = schema->handlers.count;
    struct lowering lowering = {{arena, arena, schema, analysis, options->pinning,
                                 !options->omits_lines, .wants_remarks = options->wants_remarks},
                                options,
                                .jobs = ARENA_NEW_ARRAY(arena, struct job, count),
                                .latest_user_part = ARENA_NEW_ARRAY(arena, size_t, count),
                                .prototypes = {.arena = arena}};
    lowering.graph = build_call_graph(arena, analyze_handlers(&lowering, bodies));
    if (options->ir) {
        print_instances(options->ir, lowering.graph.order, false);
        print_instances(options->ir, lowering.graph.order, true);
    }
    drop_bodies(&lowering);
    lowering.pipes = choose_pipes(arena, schema, lowering.jobs);

    size_t part_count = options->part_count ? options->part_count : 1;
    const job_list *lists = fill_parts(&lowering, part_count);
    struct compiled_part *parts = ARENA_NEW_ARRAY(arena, struct compiled_part, part_count);
    for (size_t i = 0; i < part_count; i++) {
        if (lists[i].count > 0) {
            write_part_in(&(struct arena){0}, &lowering, i, lists[i], &parts[i]);
        }
    }
    struct verdict *verdicts = ARENA_NEW_ARRAY(arena, struct verdict, count);
    const char **initializers = ARENA_NEW_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const struct job *job = &lowering.jobs[i];
        verdicts[i] = job->verdict;
        initializers[i] = job->initializers.length ? text_string(&job->initializers) : NULL;
    }
    return (struct lowered_schema){{preamble, parts, text_string(&lowering.prototypes),
                                    initializers, !options->omits_lines, options->pinning != NULL},
                                   verdicts};
}
