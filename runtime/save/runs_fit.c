/* Whether a saved run can go on in the code that is running. */
#include "dispatch/waiting.h"
#include "save/runs.h"

static bool has_name(const ntl_type *type, const char *name)
{
    bool found = strcmp(type->name, name) == 0;
    for (const char *const *former = type->former_names; !found && former && *former; former++) {
        found = strcmp(*former, name) == 0;
    }
    return found;
}

/* Structs are listed on their own, so only the outermost one's fields need a look. */
static const ntl_type *find_within(const ntl_type *type, const char *name)
{
    for (; type;
         type = type->kind == NTL_KIND_MAP ? type->element->fields[1].type : type->element) {
        if (has_name(type, name)) {
            return type;
        }
    }
    return NULL;
}

static const ntl_type *find_in_record(const ntl_type *record, const char *name)
{
    if (has_name(record, name)) {
        return record;
    }
    const ntl_type *found = NULL;
    for (uint32_t i = 0; !found && i < record->count; i++) {
        found = find_within(record->fields[i].type, name);
    }
    return found;
}

const ntl_type *ntl_find_type(const ntl_schema *schema, const char *name)
{
    const ntl_type *found = find_in_record(schema->globals, name);
    for (uint32_t i = 0; !found && i < schema->message_count; i++) {
        found = find_in_record(schema->messages[i], name);
    }
    for (uint32_t i = 0; !found && i < schema->struct_count; i++) {
        found = find_in_record(schema->structs[i], name);
    }
    for (uint32_t i = 0; !found && i < schema->component_count; i++) {
        found = find_in_record(schema->components[i].type, name);
    }
    for (uint32_t i = 0; !found && i < schema->constant_count; i++) {
        found = find_within(schema->constants[i].type, name);
    }
    for (uint32_t i = 0; !found && i < schema->function_count; i++) {
        found = find_within(schema->functions[i].result, name);
    }
    return found;
}

uint32_t ntl_waiting_ordinal(const ntl_schema *schema, uint32_t handler)
{
    const ntl_handler *own = &schema->handlers[handler];
    uint32_t ordinal = 0;
    for (uint32_t i = schema->components[own->component - NTL_FIRST_COMPONENT].first_handler;
         i < handler; i++) {
        ordinal +=
            schema->handlers[i].message == own->message && ntl_function_of_handler(schema, i);
    }
    return ordinal;
}

typedef struct fitting {
    const ntl_schema *schema;
    const ntl_kept_state *state;
    uint32_t *queue;
    size_t queued;
} fitting;

/* A table is queued for a look at its entries, once. */
static void queue_table(fitting *self, ntl_kept value, const ntl_wait_node *type)
{
    ntl_kept_object *table =
        value.kind == NTL_TABLE ? &self->state->objects[value.as.integer] : NULL;
    if (table && !table->made_as) {
        table->made_as = ntl_child_node(self->schema->waits, type, NTL_TYPE_LAYOUT);
        self->queue[self->queued++] = (uint32_t)value.as.integer;
    }
}

static bool entries_fit(fitting *self, const ntl_kept_object *table)
{
    const ntl_wait_node *nodes = self->schema->waits;
    const ntl_wait_node *layout = table->made_as;
    const ntl_wait_node *type = ntl_child_node(nodes, layout, NTL_LAYOUT_METATABLE);
    const ntl_kept *values = ntl_values_of(self->state, table);
    if (!ntl_kept_suits(self->schema, self->state, values[0], nodes, type)) {
        return false;
    }
    queue_table(self, values[0], type);
    for (uint32_t i = 1; i < table->count; i += 2) {
        type =
            ntl_type_under_key(self->schema, self->state, values[i], values[i + 1], nodes, layout);
        if (!type) {
            return false;
        }
        queue_table(self, values[i + 1], type);
    }
    return ntl_has_needed_fields(self->state, table, nodes, layout);
}

static bool value_fits(fitting *self, ntl_kept value, const ntl_wait_node *type)
{
    bool fits = ntl_kept_suits(self->schema, self->state, value, self->schema->waits, type);
    self->queued = 0;
    if (fits) {
        queue_table(self, value, type);
    }
    for (size_t i = 0; fits && i < self->queued; i++) {
        fits = entries_fit(self, &self->state->objects[self->queue[i]]);
    }
    for (size_t i = 0; i < self->queued; i++) {
        self->state->objects[self->queue[i]].made_as = NULL;
    }
    return fits;
}

static const ntl_kept *saved_value(const ntl_saved_run *saved, const ntl_saved_frame *frame,
                                   uint64_t name)
{
    for (size_t i = frame->first_local; i < frame->first_local + frame->local_count; i++) {
        if (saved->locals[i].name == name) {
            return &saved->locals[i].value;
        }
    }
    return NULL;
}

/* What the frame calls must be the function of the next. */
static bool leads_to_next(const fitting *self, const ntl_saved_frame *frame, ntl_kept callee,
                          const ntl_wait_node *type)
{
    const ntl_wait_node *nodes = self->schema->waits;
    return callee.kind == NTL_FUNCTION &&
           ntl_find_node(nodes, ntl_child_node(nodes, type, NTL_TYPE_CONSTANTS),
                         (uint64_t)callee.as.integer)
                   ->bits == frame[1].function;
}

static bool locals_fit(fitting *self, const ntl_saved_run *saved, const ntl_saved_frame *frame)
{
    const ntl_wait_node *nodes = self->schema->waits;
    bool is_last = frame == &saved->frames[saved->frame_count - 1];
    bool fits = true;
    for (uint32_t i = 0; fits && i < frame->locals_now->count; i++) {
        const ntl_wait_node *local = ntl_child_node(nodes, frame->locals_now, i);
        const ntl_kept *value = saved_value(saved, frame, local->key);
        fits = false;
        for (uint32_t j = 0; value && !fits && j < local->count; j++) {
            const ntl_wait_node *type = ntl_child_node(nodes, local, j);
            fits = value_fits(self, *value, type) &&
                   (is_last || !local->bits || leads_to_next(self, frame, *value, type));
        }
    }
    return fits;
}

static bool may_end_in(const ntl_schema *schema, const ntl_wait_node *site, ntl_id awaited)
{
    const ntl_wait_node *messages = ntl_child_node(schema->waits, site, NTL_SITE_MESSAGES);
    uint64_t kind = ntl_child_node(schema->waits, site, NTL_SITE_CALLEES)->bits;
    if (!awaited) {
        return kind == NTL_SITE_WAITS;
    }
    return kind == NTL_SITE_AWAITS &&
           (messages->bits ||
            ntl_find_node(schema->waits, messages, ntl_key_of(ntl_name_of(schema, awaited))));
}

static bool gather_frames(ntl_context *context, const ntl_saved_run *saved)
{
    const ntl_wait_node *nodes = context->schema->waits;
    for (const ntl_saved_frame *frame = saved->frames + saved->frame_count;
         frame-- > saved->frames;) {
        ntl_kept *values =
            ntl_body_keep_frame(context, frame->function, frame->site, frame->locals_now->count);
        if (!values) {
            context->storage.runs->keeping.failure = NTL_NO_MEMORY;
            return false;
        }
        for (uint32_t i = 0; i < frame->locals_now->count; i++) {
            values[i] =
                *saved_value(saved, frame, ntl_child_node(nodes, frame->locals_now, i)->key);
        }
    }
    return true;
}

bool ntl_run_fits(ntl_context *context, ntl_saved_run *saved, uint32_t handler, ntl_id awaited)
{
    const ntl_schema *schema = context->schema;
    const ntl_wait_node *nodes = schema->waits;
    fitting self = {schema, &context->storage.runs->keeping.state, saved->queue, 0};
    const ntl_wait_node *function = ntl_function_of_handler(schema, handler);
    const ntl_wait_node *site = NULL;
    saved->misfit = "it or a function that it calls has other waits, or another name";
    for (ntl_saved_frame *frame = saved->frames; frame < saved->frames + saved->frame_count;
         frame++) {
        if (site) {
            function = ntl_find_node(nodes, ntl_child_node(nodes, site, NTL_SITE_CALLEES),
                                     frame->function);
        }
        if (!function || function->key != frame->function || function->bits != frame->sites ||
            frame->site - 1 >= function->count) {
            return false;
        }
        site = ntl_child_node(nodes, function, frame->site - 1);
        frame->locals_now = ntl_child_node(nodes, site, NTL_SITE_LOCALS);
        if (!locals_fit(&self, saved, frame)) {
            saved->misfit = "a local that is used after the wait is new, or has another type";
            return false;
        }
    }
    saved->misfit = "it waits for something else there";
    return site && may_end_in(schema, site, awaited) && gather_frames(context, saved);
}
