#include "fusion.h"

#include "indexed_stores.h"
#include "pipes.h"

#include <stdlib.h>
#include <string.h>

/* Each fused step may copy a body. Allowing this many beyond one for each handler keeps the C
 * compiler's work in proportion to the source, however many prototypes combine it. */
enum {
    SPARE_STEPS = 128
};

/* Only compiled handlers gain by it, and the messages of an entity's life go another way. */
static bool is_fusable(const struct pipe *pipe, const struct job *jobs)
{
    uint32_t message = pipe->handlers[0]->message->declaration.index;
    bool fusable = message == MESSAGE_TICK || message >= BUILTIN_MESSAGE_COUNT;
    for (size_t i = 0; i < pipe->count; i++) {
        fusable &= jobs[pipe->handlers[i]->index].body != NULL;
    }
    return fusable;
}

static void count_pipe(struct arena *arena, struct pipe found, struct map *known, pipe_list *pipes)
{
    struct text digests = {.arena = arena};
    for (size_t i = 0; i < found.count; i++) {
        text_print(&digests, "%s0x%016jx", i ? ", " : "", (uintmax_t)found.handlers[i]->digest);
    }
    struct pipe *pipe = map_get(known, text_string(&digests));
    if (!pipe) {
        pipe = ARENA_NEW(arena, struct pipe);
        *pipe = found;
        pipe->digests = text_string(&digests);
        pipe->number = pipes->count + 1;
        map_put(arena, known, pipe->digests, pipe);
        ARRAY_PUSH(arena, pipes, pipe);
    }
    pipe->users++;
}

static int compare_pipes(const void *first, const void *second)
{
    const struct pipe *left = *(struct pipe *const *)first;
    const struct pipe *right = *(struct pipe *const *)second;
    if (left->users != right->users) {
        return left->users > right->users ? -1 : 1;
    }
    return left->number < right->number ? -1 : 1;
}

/* The distinct pipes, those of the most prototypes first. */
static pipe_list find_pipes(struct arena *arena, const struct schema *schema,
                            const struct job *jobs)
{
    struct map known = {0};
    pipe_list pipes = {0};
    for (size_t i = 0; i < schema->prototypes.count; i++) {
        handler_list all = prototype_handlers(arena, schema->prototypes.items[i]);
        for (size_t first = 0, end = 0; first < all.count; first = end) {
            while (end < all.count && share_pipe(all.items[first], all.items[end])) {
                end++;
            }
            struct pipe pipe = {.handlers = &all.items[first], .count = end - first};
            if (is_fusable(&pipe, jobs)) {
                count_pipe(arena, pipe, &known, &pipes);
            }
        }
    }
    if (pipes.count) {
        qsort(pipes.items, pipes.count, sizeof *pipes.items, compare_pipes);
    }
    return pipes;
}

static bool is_tick(const struct pipe *pipe)
{
    return pipe->handlers[0]->message->declaration.index == MESSAGE_TICK;
}

/* What lies between these two runs for every row of an ntl_tick_run. */
static void open_rows(const struct pipe *pipe, struct text *output)
{
    if (is_tick(pipe)) {
        text_line(output, "uint32_t shape_key = ntl_tick_shape_key(context, entity);");
        text_open(output, "do {");
    }
}

static void close_rows(const struct pipe *pipe, struct text *output)
{
    if (is_tick(pipe)) {
        text_line(output, "location++;");
        text_close(output, "} while (ntl_tick_next(context, message, shape_key, &entity));");
    }
}

static void write_steps(const struct pipe *pipe, const struct job *jobs, struct text *output)
{
    text_line(output, "void *self;\nntl_delivery delivery;\n"
                      "ntl_delivery_begin(context, &delivery, entity, message);");
    open_rows(pipe, output);
    if (is_tick(pipe)) {
        text_line(output, "delivery.entity = entity;");
    }
    for (size_t i = 0; i < pipe->count; i++) {
        const struct handler *handler = pipe->handlers[i];
        text_line(output,
                  "self = ntl_delivery_enter(&delivery, &pipe[%zu], chunk, location, sizeof(%s));",
                  i, handler->component->declaration.c_name);
        text_line(output,
                  "if (!%s(context, entity, self, message) ||\n"
                  "    ntl_delivery_is_disturbed(context, &delivery)) {\n"
                  "    return ntl_delivery_finish(context);\n}",
                  jobs[handler->index].step);
    }
    close_rows(pipe, output);
    text_line(output, "return ntl_delivery_end(context, &delivery);");
}

/* The first step with the same component. */
static size_t first_use(const struct pipe *pipe, size_t step)
{
    size_t first = 0;
    while (pipe->handlers[first]->component != pipe->handlers[step]->component) {
        first++;
    }
    return first;
}

/* Handlers that touch only their component and the message need no record of the delivery, unless
 * one fails. So they work on copies, and a failure starts over in the plain way. */
static void write_speculation(const struct pipe *pipe, const struct job *jobs, struct text *output)
{
    const char *message = pipe->handlers[0]->message->declaration.c_name;
    bool *is_written = ARENA_NEW_ARRAY(output->arena, bool, pipe->count);
    bool writes_message = false;
    open_rows(pipe, output);
    text_line(output, "%s message_copy = *(%s *)message;", message, message);
    for (size_t i = 0; i < pipe->count; i++) {
        const char *type = pipe->handlers[i]->component->declaration.c_name;
        const struct job *job = &jobs[pipe->handlers[i]->index];
        size_t first = first_use(pipe, i);
        if (first == i) {
            text_line(output,
                      "%s *self%zu = ntl_step_self(&pipe[%zu], chunk, location, sizeof(%s));\n"
                      "%s copy%zu = *self%zu;",
                      type, i, i, type, type, i, i);
        }
        text_line(output,
                  "if (!%s(context, &copy%zu, &message_copy, 0).ok) {\n"
                  "    return ntl_walk_pipe(context, entity, pipe, message, location);\n}",
                  job->speculative, first);
        is_written[first] |= job->writes_component;
        writes_message |= job->writes_message;
    }
    for (size_t i = 0; i < pipe->count; i++) {
        if (is_written[i]) {
            text_line(output, "*self%zu = copy%zu;", i, i);
        }
    }
    for (size_t i = 0; i < pipe->count; i++) {
        print_indexed_notes(output, jobs[pipe->handlers[i]->index].speculative_behavior,
                            pipe->handlers[i]->component,
                            arena_format(output->arena, "self%zu", first_use(pipe, i)), "1");
    }
    if (writes_message) {
        text_line(output, "*(%s *)message = message_copy;", message);
    }
    close_rows(pipe, output);
    text_line(output, "return NTL_OK;");
}

static void write_pipe(const struct pipe *pipe, const char *name, struct job *jobs,
                       struct text *functions, struct entry_points *output)
{
    bool is_speculative = true;
    for (size_t i = 0; i < pipe->count; i++) {
        is_speculative &= jobs[pipe->handlers[i]->index].speculative != NULL;
    }
    for (size_t i = 0; is_speculative && i < pipe->count; i++) {
        struct job *job = &jobs[pipe->handlers[i]->index];
        text_append(functions, job->speculative_code);
        job->speculative_code = "";
    }
    declare_entry_point(output, "ntl_pipe_function", name);
    text_open(&output->code,
              "ntl_status %s(ntl_context *context, ntl_entity entity, const ntl_step *pipe, "
              "void *message, uint32_t location)\n{",
              name);
    text_line(&output->code, "unsigned char *chunk = ntl_delivery_chunk(context, location);");
    (is_speculative ? write_speculation : write_steps)(pipe, jobs, &output->code);
    text_close(&output->code, "}\n");
}

void write_pipes(pipe_list pipes, struct job *jobs, struct text *functions,
                 struct entry_points *output)
{
    if (pipes.count == 0) {
        return;
    }
    struct job *first = &jobs[pipes.items[0]->handlers[0]->index];
    text_line(&first->initializers, "\n.fusion_count = %zu,\n.fusions = (const ntl_fusion[]){",
              pipes.count);
    for (size_t i = 0; i < pipes.count; i++) {
        const struct pipe *pipe = pipes.items[i];
        const char *name = arena_format(functions->arena, "ntlc_pipe_%s_%zu",
                                        first->name + strlen("ntlc_body_"), i + 1);
        write_pipe(pipe, name, jobs, functions, output);
        text_line(&first->initializers, "    {%s, (const uint64_t[]){%s}, %zu},", name,
                  pipe->digests, pipe->count);
    }
    text_append(&first->initializers, "},");
}

pipe_list *choose_pipes(struct arena *arena, const struct schema *schema, const struct job *jobs)
{
    pipe_list pipes = find_pipes(arena, schema, jobs);
    pipe_list *chosen = ARENA_NEW_ARRAY(arena, pipe_list, schema->handlers.count);
    size_t budget = schema->handlers.count + SPARE_STEPS;
    for (size_t i = 0; i < pipes.count; i++) {
        struct pipe *pipe = pipes.items[i];
        if (pipe->count <= budget) {
            budget -= pipe->count;
            ARRAY_PUSH(arena, &chosen[pipe->handlers[0]->index], pipe);
        }
    }
    return chosen;
}
