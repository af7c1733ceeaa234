#include "handlers.h"

#include "functions.h"
#include "indexed_stores.h"
#include "lua_queries.h"
#include "order.h"
#include "signatures.h"

#include <ntl/generated.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A batch works on a copy of the message, which the C compiler then knows that nothing changes.
     */
    MOST_BATCHED_MESSAGE_BYTES = 256,
    /* Of a component or a message, for the copies of a speculative pipe to stay in registers. */
    MOST_SPECULATIVE_BYTES = 64
};

static const char parameters[] =
    "ntl_context *context, ntl_entity entity, void *self, void *message";

static bool may_be_broadcast(const struct unit *unit, const struct handler *handler)
{
    const struct record *message = handler->message;
    uint32_t index = message->declaration.index;
    return (index == MESSAGE_TICK || index >= BUILTIN_MESSAGE_COUNT) && !message->type->grows &&
           pinned_size(unit->pinning, message->type) <= MOST_BATCHED_MESSAGE_BYTES;
}

/* How often the handler uses `entity`, and how many of those uses read a component. */
static size_t count_entity_uses(const struct schema *schema, const struct ir_function *function,
                                size_t *components)
{
    const struct ir_value *entity = function->blocks.items[0]->values.items[2];
    size_t count = 0;
    *components = 0;
    for (size_t i = 0; i < entity->users.count; i++) {
        const struct ir_value *user = entity->users.items[i];
        const struct ir_value *key = user->op == IR_GET ? user->operands.items[1] : NULL;
        const struct declaration *named =
            key && key->op == IR_CONSTANT && key->as.constant.kind == FROZEN_STRING
                ? schema_find(schema, key->as.constant.as.string.bytes)
                : NULL;
        count += user->op != IR_NAME;
        *components += named && named->kind == DECLARATION_COMPONENT;
    }
    return count;
}

bool may_have_row(const struct unit *unit, const struct handler *handler,
                  const struct function_instance *body)
{
    size_t components;
    return count_entity_uses(unit->schema, body->function, &components) == components &&
           components > 0 && !handler->on && may_be_broadcast(unit, handler);
}

static bool may_write(const struct behavior *behavior, const struct type *whole)
{
    for (size_t i = 0; i < behavior->written_types.count; i++) {
        if (type_contains(whole, behavior->written_types.items[i])) {
            return true;
        }
    }
    return false;
}

/* Whether it touches nothing but what it is given. */
static bool is_confined(const struct unit *unit, const struct behavior *behavior)
{
    return !behavior->allocates && !behavior->uses_world &&
           !may_write(behavior, unit->schema->globals->type);
}

void declare_entry_point(struct entry_points *output, const char *c_type, const char *name)
{
    if (output->prototypes) {
        text_line(output->prototypes, "NTL_HIDDEN %s %s;", c_type, name);
        text_line(&output->code, "NTL_HIDDEN %s %s;", c_type, name);
    } else {
        text_append(&output->code, "static ");
    }
}

/* The instance that works on nothing but rows that it is given, or NULL. */
static struct function_instance *confined_row(const struct unit *unit, const struct job *job)
{
    size_t components;
    bool uses_entity = count_entity_uses(unit->schema, job->body->function, &components) > 0;
    struct function_instance *row = uses_entity ? job->row : job->body;
    return row && may_be_broadcast(unit, job->handler) && is_confined(unit, &row->written->behavior)
               ? row
               : NULL;
}

static void write_batch(struct job *job, struct function_instance *row,
                        struct entry_points *entries)
{
    struct text *output = &entries->code;
    const struct handler *handler = job->handler;
    struct arena *arena = output->arena;
    record_list siblings = siblings_of_row(arena, row);
    struct text arguments = {.arena = arena};
    struct text ids = {.arena = arena};
    const char *message = handler->message->declaration.c_name;
    declare_entry_point(entries, "ntl_batch_function", arena_format(arena, "%s_batch", job->name));
    text_open(output,
              "void %s_batch(ntl_context *context, void *const *columns, size_t count, "
              "const void *value)\n{",
              job->name);
    text_line(output, "%s message = *(const %s *)value;", message, message);
    text_line(output, "%s *components = columns[0];", handler->component->declaration.c_name);
    for (size_t i = 0; i < siblings.count; i++) {
        const struct declaration *sibling = &siblings.items[i]->declaration;
        text_line(output, "%s *siblings%zu = columns[%zu];", sibling->c_name, i + 1, i + 1);
        text_print(&arguments, ", &siblings%zu[i]", i + 1);
        text_print(&ids, "%s%s", i ? ", " : "", c_name(arena, sibling, C_ID));
    }
    const struct behavior *behavior = &row->written->behavior;
    struct text notes = {.arena = arena};
    print_indexed_notes(&notes, behavior, handler->component, "components", "count");
    for (size_t i = 0; i < siblings.count; i++) {
        print_indexed_notes(&notes, behavior, siblings.items[i],
                            arena_format(arena, "siblings%zu", i + 1), "count");
    }
    if (notes.length) {
        text_line(output, "bool notes_writes = ntl_body_set_notes(context, false);");
    }
    text_open(output, "NTL_ROWS_ARE_INDEPENDENT\nfor (size_t i = 0; i < count; i++) {");
    if (notes.length) {
        text_line(output, "NTL_ASSUME(!ntl_body_storage(context)->notes_writes);");
    }
    text_line(output, "%s(context, &components[i], &message, 0%s);", row->written->name,
              text_string(&arguments));
    text_close(output, "}");
    if (notes.length) {
        text_line(output, "ntl_body_set_notes(context, notes_writes);");
        text_append(output, text_string(&notes));
    }
    text_close(output, "}\n");
    text_print(&job->initializers, "\n.batch = %s_batch,", job->name);
    if (siblings.count > 0) {
        text_print(&job->initializers, "\n.sibling_count = %zu,\n.siblings = (const ntl_id[]){%s},",
                   siblings.count, text_string(&ids));
    }
}

static void prepare_speculative(struct unit *unit, struct job *job)
{
    const struct handler *handler = job->handler;
    struct function_instance *row = confined_row(unit, job);
    job->speculative = NULL;
    /* A plain copy of what grows would share its items with the original. */
    if (!row || row->written->behavior.may_run_long || handler->component->type->grows ||
        siblings_of_row(unit->arena, row).count > 0 ||
        pinned_size(unit->pinning, handler->message->type) > MOST_SPECULATIVE_BYTES ||
        pinned_size(unit->pinning, handler->component->type) > MOST_SPECULATIVE_BYTES) {
        return;
    }
    struct text code = {.arena = unit->arena};
    job->speculative = arena_format(unit->arena, "%s_speculative", job->name);
    write_speculative(unit, row, job->speculative, &code);
    job->speculative_code = text_string(&code);
    job->speculative_behavior = &row->written->behavior;
    job->writes_component = may_write(&row->written->behavior, handler->component->type);
    job->writes_message = may_write(&row->written->behavior, handler->message->type);
}

void write_step(struct unit *unit, struct job *job, struct text *output)
{
    const struct behavior *behavior = &job->body->written->behavior;
    const char *call = arena_format(
        unit->arena, "%s(context, self, message, entity%s).ok", job->body->written->name,
        has_receiver(job->handler->chunk) ? ", ntl_delivery_receiver(context)" : "");
    job->step = arena_format(unit->arena, "%s_lua", job->name);
    text_line(output, "/* %s handles %s. */", job->handler->component->declaration.name,
              job->handler->message->declaration.name);
    if (behavior->allocates) {
        text_line(output, "static bool %s_on_heap(%s)\n{\n    return %s;\n}\n", job->name,
                  parameters, call);
        call = arena_format(
            unit->arena,
            "ntl_run_on_heap(context, entity, self, message, %s_on_heap, &ntlc_program)",
            job->name);
    }
    text_line(output, "static inline bool %s(%s)\n{\n    return %s%s;\n}\n", job->step, parameters,
              call,
              behavior->may_fail && !behavior->allocates ? " || ntl_report_error(context)" : "");
    prepare_speculative(unit, job);
}

void declare_step_of_other_part(struct job *job, struct text *output)
{
    job->step = arena_format(output->arena, "%s_step", job->name);
    job->speculative = NULL;
    text_line(output, "NTL_HIDDEN bool %s(%s);\n", job->step, parameters);
}

static int compare_remarks(const void *first, const void *second)
{
    const struct remark *a = first;
    const struct remark *b = second;
    return a->span.source != b->span.source ? COMPARE(a->span.source->index, b->span.source->index)
           : a->span.start != b->span.start ? COMPARE(a->span.start, b->span.start)
                                            : strcmp(a->text, b->text);
}

static void gather_remarks(struct arena *arena, struct job *job)
{
    remark_list all = {0};
    instance_list waiting = {0};
    ARRAY_PUSH(arena, &waiting, job->body);
    while (waiting.count > 0) {
        struct written_instance *written = waiting.items[--waiting.count]->written;
        if (written->mark == job->handler->index + 1) {
            continue;
        }
        written->mark = job->handler->index + 1;
        for (size_t i = 0; i < written->remarks.count; i++) {
            ARRAY_PUSH(arena, &all, written->remarks.items[i]);
        }
        for (size_t i = 0; i < written->callees.count; i++) {
            ARRAY_PUSH(arena, &waiting, written->callees.items[i]);
        }
    }
    if (all.count > 0) {
        qsort(all.items, all.count, sizeof *all.items, compare_remarks);
    }
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || compare_remarks(&all.items[i - 1], &all.items[i]) != 0) {
            ARRAY_PUSH(arena, &job->verdict.remarks, all.items[i]);
        }
    }
}

/* See ntl_walk_joined. A store into an indexed field might break a link that is to come. */
static void write_joined_step(struct unit *unit, struct job *job, struct entry_points *entries)
{
    struct text *output = &entries->code;
    const char *component = job->handler->component->declaration.c_name;
    const char *message = job->handler->message->declaration.c_name;
    struct text notes = {.arena = output->arena};
    print_indexed_notes(&notes, job->speculative_behavior, job->handler->component, "self", "1");
    if (notes.length) {
        return;
    }
    const char *name = arena_format(output->arena, "%s_joined", job->name);
    text_append(&unit->functions, job->speculative_code);
    declare_entry_point(entries, "ntl_joined_function", name);
    text_open(
        output,
        "ntl_status %s(ntl_context *context, ntl_entity receiver, const ntl_joined_step *step, "
        "void *message, const ntl_step *own, uint32_t own_order)\n{",
        name);
    text_line(output, "%s component = *(%s *)step->self;", component, component);
    text_line(output, "%s msg = *(%s *)message;", message, message);
    text_line(output,
              "if (step->join->order > own_order ||\n"
              "    !%s(context, &component, &msg, 0%s).ok) {\n"
              "    return ntl_walk_joined(context, receiver, step, message, own, own_order);\n}",
              job->speculative, has_receiver(job->handler->chunk) ? ", receiver" : "");
    if (job->writes_component) {
        text_line(output, "*(%s *)step->self = component;", component);
    }
    if (job->writes_message) {
        text_line(output, "*(%s *)message = msg;", message);
    }
    text_line(output,
              "return step[1].join->run(context, receiver, step + 1, message, own, own_order);");
    text_close(output, "}\n");
    text_print(&job->initializers, "\n.speculative = %s,", name);
}

void write_handler(struct unit *unit, struct job *job, struct entry_points *output)
{
    write_step(unit, job, &output->code);
    declare_entry_point(output, "ntl_handler_function", job->name);
    text_open(&output->code, "void %s(%s)\n{", job->name, parameters);
    text_line(&output->code, "%s(context, entity, self, message);", job->step);
    text_close(&output->code, "}\n");
    text_print(&job->initializers, ".function = %s,%s", job->name,
               job->body->written->behavior.visits_parent ? "\n.visits_parent = true," : "");
    if (job->is_called_by_other_part) {
        const char *signature =
            arena_format(unit->arena, "bool %s_step(%s)", job->name, parameters);
        text_line(&output->code,
                  "NTL_HIDDEN %s;\n%s\n{\n    return %s(context, entity, self, message);\n}\n",
                  signature, signature, job->step);
    }
    if (job->handler->on && job->speculative) {
        write_joined_step(unit, job, output);
    }
    struct function_instance *row = confined_row(unit, job);
    job->verdict.is_batched = row && !job->handler->on && !row->written->behavior.may_fail &&
                              !may_write(&row->written->behavior, job->handler->message->type) &&
                              siblings_of_row(unit->arena, row).count <= NTL_MAX_BATCH_COLUMNS;
    if (job->verdict.is_batched) {
        write_batch(job, row, output);
    }
    if (unit->wants_remarks) {
        gather_remarks(unit->lasting, job);
    }
}
