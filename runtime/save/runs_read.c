/* Reading the waiting runs. Each is gathered as a handler's state would be, and then tried against
 * the running code. */
#include "dispatch/keeping.h"
#include "dispatch/waiting.h"
#include "save/runs.h"
#include "storage/owned.h"

#include <float.h>
#include <math.h>

enum {
    BUILT_IN_COUNT = NTL_FIRST_DECLARED_MESSAGE - NTL_FIRST_MESSAGE,
    LEAST_RUN_BYTES = 48
};

struct ntl_read_run {
    ntl_waiting_run *run;
    uint64_t earlier_timers;
    ntl_id awaited;
    double due; /* below zero if it has none */
};

typedef struct run_reader {
    ntl_context *context;
    ntl_catalog *catalog;
    ntl_reader *reader;
    ntl_keeping *keeping;
    ntl_stored_list types;
    uint32_t object_count;
    ntl_saved_run saved;
} run_reader;

static const ntl_kept lost = {.kind = NTL_KEPT_LOST};

static ntl_id id_of_type(const ntl_schema *schema, const ntl_type *type)
{
    for (uint32_t i = 0; type && i < schema->struct_count; i++) {
        if (schema->structs[i] == type) {
            return NTL_FIRST_STRUCT + i;
        }
    }
    return type && type->kind == NTL_KIND_STRUCT ? ntl_find_id(schema, type->name) : 0;
}

static const ntl_field *field_named(const ntl_type *type, const char *name)
{
    const ntl_field *field = type ? ntl_find_field(type, name) : NULL;
    for (uint32_t i = 0; !field && type && type->kind == NTL_KIND_STRUCT && i < type->count; i++) {
        for (const char *const *former = type->fields[i].former_names; former && *former;
             former++) {
            field = strcmp(*former, name) == 0 ? &type->fields[i] : field;
        }
    }
    return field;
}

static ntl_kept get_vector(const run_reader *self, uint32_t kind)
{
    union {
        float lanes[4];
        ntl_vec2 vec2;
    } vector;
    size_t count = kind - NTL_VEC2 + 2;
    for (size_t i = 0; i < count; i++) {
        ntl_poke(&vector.lanes[i], ntl_get(self->reader, 4), 4);
    }
    return kind == NTL_VEC2
               ? (ntl_kept){kind, 0, {.vec2 = vector.vec2}}
               : ntl_keep_bytes(self->context, kind, vector.lanes, count * sizeof(float));
}

static ntl_kept named_value(uint32_t kind, ntl_id id)
{
    return id ? (ntl_kept){kind, 0, {id}} : lost;
}

static bool had_name(const ntl_enum_member *member, const char *name)
{
    for (const char *const *former = member->former_names; former && *former; former++) {
        if (strcmp(*former, name) == 0) {
            return true;
        }
    }
    return false;
}

static ntl_kept step_to_member(const ntl_type *outer, const char *name)
{
    const ntl_type *keys = outer ? ntl_enum_of_keys(outer) : NULL;
    const ntl_enum_member *found = NULL;
    for (uint32_t i = 0; keys && i < keys->count; i++) {
        const ntl_enum_member *member = &keys->members[i];
        if (strcmp(member->name, name) == 0 || (!found && had_name(member, name))) {
            found = member;
        }
    }
    if (!found) {
        return lost;
    }
    return outer->index
               ? (ntl_kept){NTL_KEPT_ITEM, ntl_position_of_member(outer, found->value), {0}}
               : (ntl_kept){NTL_INTEGER, 0, {found->value}};
}

/* `outer` is what a step of a path is taken in, or NULL. */
static ntl_kept get_value(const run_reader *self, const ntl_type *outer)
{
    const ntl_schema *schema = self->context->schema;
    ntl_reader *reader = self->reader;
    ntl_kept value = {.kind = (uint32_t)ntl_get(reader, 1)};
    const void *found;
    switch (value.kind) {
    case NTL_INTEGER:
    case NTL_FLOAT:
    case NTL_ENTITY:
    case NTL_FUNCTION:
    case NTL_KEPT_CONSTANT:
        value.as.integer = (int64_t)ntl_get(reader, 8);
        return ntl_expect(reader, value.kind != NTL_ENTITY || value.as.integer) ? value : lost;
    case NTL_STRING:
        value.count = (uint32_t)ntl_get(reader, 4);
        found = ntl_take(reader, value.count);
        return found ? ntl_keep_bytes(self->context, NTL_STRING, found, value.count) : lost;
    case NTL_PROTOTYPE:
        found = ntl_get_prototype(reader, self->catalog);
        return named_value(value.kind, found ? ((const ntl_stored_prototype *)found)->id : 0);
    case NTL_DECLARATION:
        return named_value(value.kind,
                           id_of_type(schema, ntl_find_type(schema, ntl_get_text(reader))));
    case NTL_REFERENCE:
    case NTL_TABLE:
        value.as.integer = ntl_get_below(reader, self->object_count);
        return reader->failed ? lost : value;
    case NTL_VEC2:
    case NTL_VEC3:
    case NTL_VEC4:
        return get_vector(self, value.kind);
    case NTL_KEPT_FIELD:
        value.as.pointer = field_named(outer, ntl_get_text(reader));
        return value.as.pointer ? value : lost;
    case NTL_KEPT_ITEM:
        value.count = (uint32_t)ntl_get(reader, 4);
        return outer ? value : lost;
    case NTL_SAVED_MEMBER:
        return step_to_member(outer, ntl_get_text(reader));
    default:
        return ntl_expect(reader, value.kind <= NTL_KEPT_LOST) ? value : lost;
    }
}

const ntl_type *ntl_type_after_step(const ntl_schema *schema, const ntl_type *type, ntl_kept step)
{
    if (!type || step.kind == NTL_KEPT_FIELD) {
        return type ? ((const ntl_field *)step.as.pointer)->type : NULL;
    }
    if (type->kind == NTL_KIND_MESSAGE) {
        bool is_message = step.kind == NTL_DECLARATION &&
                          (ntl_id)step.as.integer - NTL_FIRST_MESSAGE < schema->message_count;
        return is_message ? ntl_type_of(schema, (ntl_id)step.as.integer) : NULL;
    }
    if (type->kind != NTL_KIND_MAP) {
        return step.kind == NTL_KEPT_ITEM ? type->element : NULL;
    }
    ntl_kind key = ntl_key_type(type)->kind;
    uint32_t kind = key == NTL_KIND_STRING || key == NTL_KIND_GROWING_STRING ? NTL_STRING
                    : key == NTL_KIND_ENTITY                                 ? NTL_ENTITY
                    : key == NTL_KIND_PROTOTYPE                              ? NTL_PROTOTYPE
                                                                             : NTL_INTEGER;
    return step.kind == kind ? ntl_value_field(type)->type : NULL;
}

/* As a back end would have given it: no whole float, and none that ntlc refuses. */
static bool is_key(ntl_kept key)
{
    if (key.kind == NTL_FLOAT) {
        return key.as.real < -0x1p63 || key.as.real >= 0x1p63 || floor(key.as.real) < key.as.real;
    }
    return key.kind != NTL_NIL && key.kind != NTL_REFERENCE && key.kind != NTL_TABLE;
}

/* A table's entries, or for a `root` a path. Returns the type that this leads to, or NULL. */
static const ntl_type *get_values(const run_reader *self, ntl_kept_object *object,
                                  const ntl_type *root)
{
    bool is_table = object->class == NTL_OBJECT_TABLE;
    uint32_t count = ntl_get_count(self->reader, 1);
    ntl_expect(self->reader, !is_table || count % 2 == 1);
    bool has_room = ntl_keep_room(self->context, count * sizeof(ntl_kept), &object->offset);
    object->count = has_room ? count : 0;
    for (uint32_t i = 0; i < object->count; i++) {
        ntl_kept value = get_value(self, root);
        ntl_values_of(&self->keeping->state, object)[i] = value;
        root = ntl_type_after_step(self->context->schema, root, value);
        ntl_expect(self->reader, !is_table || i == 0 || (i % 2 ? is_key(value) : value.kind));
    }
    return root;
}

/* No code can miss a field that is gone. */
static uint64_t take_losses(ntl_stored *stored)
{
    uint64_t losses = stored->fate == NTL_FATE_DROPPED ? 0 : stored->losses;
    stored->losses = 0;
    for (uint32_t i = 0; i < ntl_part_count(stored); i++) {
        losses += take_losses(&stored->parts[i]);
    }
    return losses;
}

static bool get_record(const run_reader *self, ntl_kept_object *object, ntl_stored *stored)
{
    const ntl_type *type = ntl_is_kept(stored) ? stored->type : NULL;
    bool is_initializer = object->origin == NTL_KEPT_INITIALIZER;
    size_t mark = self->catalog->decoded_bytes;
    unsigned char *value =
        type ? ntl_keep_room(self->context, type->size + (is_initializer ? type->count : 0),
                             &object->offset)
             : NULL;
    if (value) {
        uint64_t losses = self->catalog->losses;
        ntl_reset_value(type, value);
        ntl_decode(self->catalog, self->reader, stored, value, 1);
        self->catalog->losses = losses;
        ntl_id id = id_of_type(self->context->schema, type);
        object->id = id < NTL_FIRST_STRUCT ? id : 0;
        ntl_expect(self->reader, !is_initializer || id - NTL_FIRST_COMPONENT < NTL_FIRST_COMPONENT);
    } else {
        ntl_skip(self->reader, stored, 1);
    }
    for (const char *name; is_initializer && *(name = ntl_get_text(self->reader));) {
        const ntl_field *field = value ? field_named(type, name) : NULL;
        if (field) {
            value[type->size + (size_t)(field - type->fields)] = true;
        }
    }
    if (take_losses(stored) || !value || self->reader->failed) {
        return false;
    }
    ntl_status status = type->grows ? ntl_own(self->context, type->name, type, value) : NTL_OK;
    self->keeping->failure = status == NTL_OK ? self->keeping->failure : status;
    ntl_forget_decoded(self->catalog, mark);
    return true;
}

/* False if this schema has no such thing. */
static bool get_reference(const run_reader *self, ntl_kept_object *object)
{
    ntl_reader *reader = self->reader;
    object->origin = (uint8_t)ntl_get(reader, 1);
    ntl_stored *stored = ntl_get_stored(reader, &self->types);
    if (!ntl_expect(reader, object->origin && object->origin <= NTL_KEPT_INITIALIZER &&
                                !(object->origin & (object->origin - 1)))) {
        return false;
    }
    object->type = stored->type;
    const ntl_type *root = self->context->schema->globals;
    if (object->class == NTL_OBJECT_RECORD) {
        return get_record(self, object, stored);
    }
    if (object->class == NTL_OBJECT_IN_COMPONENT) {
        object->holder = ntl_get(reader, 8);
        stored = ntl_get_stored(reader, &self->catalog->components);
        object->id = stored ? stored->target : 0;
        root = ntl_type_of(self->context->schema, object->id);
    } else if (object->class == NTL_OBJECT_IN_RECORD) {
        object->holder = ntl_get_below(reader, self->object_count);
        stored = ntl_get_stored(reader, &self->types);
        root = stored ? stored->type : NULL;
        object->made_as = root;
    }
    /* A list is the same field whatever its capacity has become. */
    object->type = get_values(self, object, root);
    ntl_expect(reader, object->origin != NTL_KEPT_INITIALIZER &&
                           (object->count > 0) == (object->origin == NTL_KEPT_PART ||
                                                   object->class == NTL_OBJECT_IN_RECORD));
    return object->type && ntl_is_aggregate(object->type);
}

static void get_objects(run_reader *self)
{
    const ntl_allocator *allocator = &self->context->allocator;
    ntl_keeping *keeping = self->keeping;
    ntl_kept_state *state = &keeping->state;
    self->object_count = ntl_get_count(self->reader, 1);
    if (!NTL_RESERVE(allocator, state->objects, keeping->object_capacity, self->object_count) ||
        !NTL_RESERVE(allocator, self->saved.queue, self->saved.queue_capacity,
                     self->object_count)) {
        keeping->failure = NTL_NO_MEMORY;
    }
    while (state->object_count < self->object_count && !keeping->failure && !self->reader->failed) {
        ntl_kept_object object = {.class = (uint8_t)ntl_get(self->reader, 1)};
        ntl_expect(self->reader, object.class <= NTL_OBJECT_LOST);
        if (object.class == NTL_OBJECT_TABLE) {
            get_values(self, &object, NULL);
        } else if (object.class >= NTL_OBJECT_LOST || !get_reference(self, &object)) {
            object = (ntl_kept_object){.class = NTL_OBJECT_LOST};
        }
        state->objects[state->object_count++] = object;
    }
    for (size_t i = 0; state->object_count == self->object_count && i < state->object_count; i++) {
        ntl_kept_object *object = &state->objects[i];
        if (object->class == NTL_OBJECT_IN_RECORD &&
            (state->objects[object->holder].class != NTL_OBJECT_RECORD ||
             state->objects[object->holder].type != object->made_as)) {
            *object = (ntl_kept_object){.class = NTL_OBJECT_LOST};
        }
        object->made_as = NULL;
    }
}

static void get_frames(run_reader *self)
{
    const ntl_allocator *allocator = &self->context->allocator;
    ntl_reader *reader = self->reader;
    ntl_saved_run *saved = &self->saved;
    saved->frame_count = saved->local_count = 0;
    for (uint32_t site; !self->keeping->failure && (site = (uint32_t)ntl_get(reader, 4));) {
        ntl_saved_frame frame = {.site = site, .first_local = saved->local_count};
        frame.function = ntl_get(reader, 8);
        frame.sites = ntl_get(reader, 8);
        frame.local_count = ntl_get_count(reader, 9);
        if (!NTL_RESERVE(allocator, saved->frames, saved->frame_capacity, saved->frame_count + 1) ||
            !NTL_RESERVE(allocator, saved->locals, saved->local_capacity,
                         saved->local_count + frame.local_count)) {
            self->keeping->failure = NTL_NO_MEMORY;
            return;
        }
        saved->frames[saved->frame_count++] = frame;
        for (uint32_t i = 0; i < frame.local_count; i++) {
            ntl_saved_local *local = &saved->locals[saved->local_count++];
            local->name = ntl_get(reader, 8);
            local->value = get_value(self, NULL);
        }
    }
}

/* Zero if it is gone. */
static ntl_id message_at(const run_reader *self, uint32_t rank)
{
    return rank < BUILT_IN_COUNT ? NTL_FIRST_MESSAGE + rank
                                 : self->catalog->messages.items[rank - BUILT_IN_COUNT].target;
}

static uint32_t find_handler(const ntl_schema *schema, ntl_id component, ntl_id message,
                             uint32_t ordinal)
{
    const ntl_component *own = &schema->components[component - NTL_FIRST_COMPONENT];
    for (uint32_t i = own->first_handler; i < own->first_handler + own->handler_count; i++) {
        if (schema->handlers[i].message == message && ntl_function_of_handler(schema, i) &&
            ordinal-- == 0) {
            return i;
        }
    }
    return UINT32_MAX;
}

static bool interrupt(const run_reader *self, ntl_entity entity, ntl_stored *component,
                      ntl_id message)
{
    ntl_context *context = self->context;
    ntl_runs *runs = context->storage.runs;
    if (!ntl_interruption_for(context->schema, component->target)) {
        component->lost_runs++;
        component->lost_run_message =
            message ? ntl_name_of(context->schema, message) : "a message that is gone";
        component->lost_run_cause = self->saved.misfit;
        self->catalog->losses += self->catalog->purpose == NTL_FOR_SAVE;
        return true;
    }
    if (!NTL_RESERVE(&context->allocator, runs->interruptions, runs->interruption_capacity,
                     runs->interruption_count + 1)) {
        return false;
    }
    runs->interruptions[runs->interruption_count++] = (ntl_interruption){entity, component->target};
    return true;
}

static ntl_status get_run(run_reader *self, ntl_read_runs *read)
{
    ntl_context *context = self->context;
    ntl_reader *reader = self->reader;
    uint64_t message_count = BUILT_IN_COUNT + (uint64_t)self->catalog->messages.count;
    ntl_entity entity = ntl_get(reader, 8);
    ntl_stored *component = ntl_get_stored(reader, &self->catalog->components);
    ntl_id message = message_at(self, ntl_get_below(reader, message_count));
    uint32_t ordinal = (uint32_t)ntl_get(reader, 4);
    uint32_t awaited = ntl_get_below(reader, message_count);
    struct ntl_read_run own = {.awaited = awaited ? message_at(self, awaited) : 0};
    own.due = ntl_get_double(reader);
    own.earlier_timers = ntl_get(reader, 8);
    ntl_expect(reader, awaited ? awaited >= BUILT_IN_COUNT && !isnan(own.due) : own.due >= 0);
    ntl_keeping_begin(self->keeping);
    get_objects(self);
    get_frames(self);

    const ntl_kept_state *state = &self->keeping->state;
    bool has_holder = !reader->failed && !self->keeping->failure && component->target &&
                      ntl_body_alive(context, entity) &&
                      ntl_held_has(context, entity, component->target);
    uint32_t handler = has_holder && (own.awaited || !awaited)
                           ? find_handler(context->schema, component->target, message, ordinal)
                           : UINT32_MAX;
    self->saved.misfit = "it is gone, or waits no longer";
    if (handler != UINT32_MAX && ntl_run_fits(context, &self->saved, handler, own.awaited)) {
        own.run = ntl_run_create(context, entity, handler);
        self->keeping->failure = own.run ? NTL_OK : NTL_NO_MEMORY;
    } else if (has_holder && !interrupt(self, entity, component, message)) {
        self->keeping->failure = NTL_NO_MEMORY;
    }
    if (own.run) {
        read->items[read->count++] = own;
    } else {
        ntl_kept_release(context, state);
    }
    return self->keeping->failure == NTL_NO_MEMORY ? ntl_refuse_plainly(context, NTL_NO_MEMORY)
                                                   : self->keeping->failure;
}

static void get_types(run_reader *self)
{
    uint32_t count = ntl_get_count(self->reader, 2);
    self->types.items = ntl_catalog_allocate(self->catalog, count, sizeof *self->types.items);
    self->types.count = self->types.items ? count : 0;
    for (uint32_t i = 0; i < self->types.count; i++) {
        ntl_stored *stored = &self->types.items[i];
        stored->name = ntl_get_text(self->reader);
        ntl_catalog_read_type(self->catalog, self->reader, stored);
        const ntl_type *type = ntl_find_type(self->context->schema, stored->name);
        if (type && ntl_is_aggregate(type) && !self->reader->failed) {
            ntl_bind_field(self->catalog, stored, &(ntl_field){.type = type});
        }
    }
}

static void log_lost_runs(const ntl_context *context, const ntl_catalog *catalog)
{
    for (uint32_t i = 0; i < catalog->components.count; i++) {
        ntl_stored *component = &catalog->components.items[i];
        if (component->lost_runs) {
            ntl_log(
                &context->log.logger, NTL_LOG_WARNING,
                "the reload ends %llu waiting run%s of %s, whose handler for %s cannot go on: %s",
                (unsigned long long)component->lost_runs, component->lost_runs > 1 ? "s" : "",
                component->name, component->lost_run_message, component->lost_run_cause);
            component->lost_runs = 0;
        }
    }
}

ntl_status ntl_runs_read(ntl_restoration *load, ntl_read_runs *read)
{
    ntl_context *context = load->context;
    ntl_catalog *catalog = &load->catalog;
    uint32_t count = ntl_get_count(&load->reader, LEAST_RUN_BYTES);
    if (!count) {
        return NTL_OK;
    }
    read->items = ntl_catalog_allocate(catalog, count, sizeof *read->items);
    if (!read->items || (!context->storage.runs && !ntl_runs_create(context))) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    run_reader self = {context, catalog, &load->reader, .keeping = &context->storage.runs->keeping};
    ntl_purpose purpose = catalog->purpose;
    catalog->purpose = NTL_FOR_RELOAD; /* Transient fields are there. */
    get_types(&self);
    catalog->purpose = purpose;
    ntl_status status =
        catalog->out_of_memory ? ntl_refuse_plainly(context, NTL_NO_MEMORY) : NTL_OK;
    for (; count && status == NTL_OK && !load->reader.failed; count--) {
        status = get_run(&self, read);
    }
    NTL_RELEASE_ARRAY(&context->allocator, self.saved.frames, self.saved.frame_capacity);
    NTL_RELEASE_ARRAY(&context->allocator, self.saved.locals, self.saved.local_capacity);
    NTL_RELEASE_ARRAY(&context->allocator, self.saved.queue, self.saved.queue_capacity);
    if (purpose == NTL_FOR_RELOAD) {
        log_lost_runs(load->old, catalog);
    }
    return status == NTL_OK && context->storage.runs->bytes > context->limits.waiting_bytes
               ? ntl_refuse(context, NTL_LIMIT, "its waiting runs are past limits.waiting_bytes")
               : status;
}

ntl_status ntl_runs_schedule(ntl_context *context, ntl_read_runs *read, uint64_t timer)
{
    for (; read->next < read->count && read->items[read->next].earlier_timers <= timer;
         read->next++) {
        const struct ntl_read_run *own = &read->items[read->next];
        if (!ntl_run_begin_wait(context, own->run, own->awaited, own->due >= 0,
                                own->due > DBL_MAX ? DBL_MAX : own->due)) {
            return ntl_refuse_plainly(context, NTL_NO_MEMORY);
        }
    }
    return NTL_OK;
}
