/* Reading all of a saved world that is not its entities' components. */
#include "dispatch/posts.h"
#include "save/runs.h"
#include "storage/slots.h"

#include <float.h>

static void read_clock(ntl_restoration *load)
{
    ntl_context *context = load->context;
    ntl_reader *reader = &load->reader;
    double now = ntl_get_double(reader);
    context->storage.head.now = ntl_expect(reader, now >= 0) ? now : 0;
    context->storage.ticks = ntl_get(reader, 8);
    for (size_t i = 0; i < sizeof context->storage.random / sizeof *context->storage.random; i++) {
        context->storage.random[i] = ntl_get(reader, 8);
    }
    /* A generator of all zeros stays so, and drawing a number in a range would never end. */
    ntl_expect(reader, context->storage.random[0] | context->storage.random[1] |
                           context->storage.random[2] | context->storage.random[3]);
}

static int64_t get_serial(ntl_reader *reader, int64_t end)
{
    uint64_t serial = ntl_get(reader, 8);
    return ntl_expect(reader, serial < (uint64_t)end) ? (int64_t)serial : 0;
}

/* No slot may give out a generation again that either the saved run or this one has used. */
static ntl_status settle_slots(ntl_restoration *load, const unsigned char *saved,
                               size_t saved_count)
{
    ntl_context *context = load->context;
    for (size_t index = load->slot_count; --index;) {
        uint32_t spent = ntl_slots_spent(load->old, index);
        uint32_t theirs = index < saved_count ? (uint32_t)ntl_from_little(saved + 4 * index, 4) : 0;
        spent = theirs > spent ? theirs : spent;
        const ntl_slot *slot = &context->storage.head.slots[index];
        if (!slot->state) {
            ntl_slots_free(context, (uint32_t)index, spent);
        } else if (spent > slot->generation) {
            if (!context->storage.spent) {
                context->storage.spent =
                    ntl_allocate_zeroed(&context->allocator, (index + 1) * sizeof spent);
                if (!context->storage.spent) {
                    return ntl_refuse_plainly(context, NTL_NO_MEMORY);
                }
                context->storage.spent_count = index + 1;
            }
            context->storage.spent[index] = spent;
        }
    }
    return NTL_OK;
}

/* An entity may be missing only because its prototype is. */
static bool is_restored(ntl_restoration *load, ntl_entity entity)
{
    bool found = ntl_body_alive(load->context, entity);
    return ntl_expect(&load->reader, found || load->catalog.losses) && found;
}

/* What storage refuses here was never in a world. */
static ntl_status judge(ntl_context *context, ntl_status status)
{
    return status == NTL_INVALID ? ntl_refuse_nonsense(context) : status;
}

static ntl_status link_child(ntl_context *context, ntl_entity entity, ntl_entity parent,
                             const char *name)
{
    if (entity == parent || ntl_held_node(context, entity) ||
        ntl_context_child(context, parent, name)) {
        return NTL_INVALID;
    }
    return ntl_hierarchy_reattach(context, entity, parent, name);
}

static ntl_status read_hierarchy(ntl_restoration *load)
{
    ntl_reader *reader = &load->reader;
    ntl_status status = NTL_OK;
    for (ntl_entity entity; status == NTL_OK && (entity = ntl_get(reader, 8));) {
        ntl_entity parent = ntl_get(reader, 8);
        const char *name = ntl_get_bool(reader) ? ntl_get_text(reader) : NULL;
        if (is_restored(load, entity) && is_restored(load, parent)) {
            status = link_child(load->context, entity, parent, name);
        }
    }
    return judge(load->context, status);
}

static ntl_status read_attributes(ntl_restoration *load)
{
    ntl_reader *reader = &load->reader;
    ntl_status status = NTL_OK;
    for (ntl_entity entity; status == NTL_OK && (entity = ntl_get(reader, 8));) {
        ntl_attribute attribute = {.name = ntl_get_text(reader)};
        attribute.kind = (ntl_attribute_kind)ntl_get(reader, 1);
        if (attribute.kind == NTL_ATTRIBUTE_INTEGER) {
            attribute.as.integer = (int64_t)ntl_get(reader, 8);
        } else if (attribute.kind == NTL_ATTRIBUTE_FLOAT) {
            attribute.as.real = ntl_get_double(reader);
        } else if (attribute.kind == NTL_ATTRIBUTE_STRING) {
            attribute.as.string = ntl_get_text(reader);
        } else if (ntl_expect(reader, attribute.kind == NTL_ATTRIBUTE_BOOL)) {
            attribute.as.boolean = ntl_get_bool(reader);
        }
        if (is_restored(load, entity)) {
            status = ntl_context_set_attribute(load->context, entity, &attribute);
        }
    }
    return judge(load->context, status);
}

static ntl_status read_timer(ntl_restoration *load, int64_t serial)
{
    ntl_context *context = load->context;
    ntl_reader *reader = &load->reader;
    ntl_timer id = (ntl_timer)ntl_get(reader, 8);
    double due = ntl_get_double(reader);
    ntl_entity entity = ntl_get(reader, 8);
    ntl_stored *message = ntl_get_stored(reader, &load->catalog.messages);
    if (!ntl_expect(reader, id > 0 && (id <= serial || id >= NTL_FIRST_HOST_TIMER) &&
                                !ntl_pending_find(context, id))) {
        return NTL_OK;
    }
    if (!is_restored(load, entity)) {
        ntl_skip(reader, message, 1);
        return NTL_OK;
    }
    if (message->target) {
        ntl_reset_value(message->type, context->dispatch.rooms.usual);
    }
    ntl_decode(&load->catalog, reader, message, context->dispatch.rooms.usual, 1);
    /* Delays still count from zero, so the due time comes back to the bit. */
    ntl_status status = message->target ? ntl_posts_delay_as(context, entity, message->target,
                                                             context->dispatch.rooms.usual,
                                                             due > DBL_MAX ? DBL_MAX : due, id)
                                        : NTL_OK;
    ntl_forget_decoded(&load->catalog, 0);
    return status;
}

/* They come in posting order, which is all that their own serials ever told. */
static ntl_status read_timers(ntl_restoration *load, int64_t serial)
{
    ntl_context *context = load->context;
    ntl_read_runs runs = {0};
    ntl_posts_collect_due(context);
    ntl_status status = load->catalog.version > 1 ? ntl_runs_read(load, &runs) : NTL_OK;
    for (int64_t count = get_serial(&load->reader, serial + 1), i = 0;
         i < count && status == NTL_OK && !load->reader.failed; i++) {
        status = ntl_runs_schedule(context, &runs, (uint64_t)i);
        status = status == NTL_OK ? read_timer(load, serial) : status;
    }
    status = status == NTL_OK ? ntl_runs_schedule(context, &runs, UINT64_MAX) : status;
    ntl_expect(&load->reader, context->storage.posts.serial <= serial);
    context->storage.posts.serial = serial;
    context->storage.posts.origin = context->storage.head.now;
    return judge(context, status);
}

/* In a reload the slots stay as they are, with the handles that hosts have taken ahead. */
static ntl_status keep_slots(ntl_restoration *load)
{
    ntl_context *context = load->context;
    ntl_storage *storage = &context->storage;
    const ntl_storage *old = &load->old->storage;
    if (old->spent) {
        size_t bytes = old->spent_count * sizeof *old->spent;
        storage->spent = ntl_allocate(&context->allocator, bytes);
        if (!storage->spent) {
            return ntl_refuse_plainly(context, NTL_NO_MEMORY);
        }
        memcpy(storage->spent, old->spent, bytes);
        storage->spent_count = old->spent_count;
    }
    storage->free_slot = old->free_slot;
    storage->fresh_slot = old->fresh_slot;
    storage->fresh_slot_end = old->fresh_slot_end;
    for (uint32_t index = 1; index < old->head.slot_count; index++) {
        if (!old->head.slots[index].state) {
            storage->head.slots[index] = old->head.slots[index];
        } else if (!storage->head.slots[index].state) {
            ntl_slots_give(context, ntl_handle_of(load->old, index));
        }
    }
    return NTL_OK;
}

static ntl_status read_entities(ntl_restoration *load)
{
    ntl_context *context = load->context;
    if (!ntl_slots_reach(context, load->slot_count - 1)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    load->catalog.slot_count = load->slot_count;
    ntl_decode_owned(&load->catalog, &load->reader, &load->catalog.globals, context->head.globals,
                     1);
    return ntl_restore_entities(load);
}

static ntl_status read_slots_and_entities(ntl_restoration *load)
{
    ntl_context *context = load->context;
    ntl_reader *reader = &load->reader;
    int64_t host_count = get_serial(reader, NTL_TIMERS_PER_GATEWAY);
    if (host_count > context->storage.posts.host_count) {
        context->storage.posts.host_count = host_count;
    }
    size_t saved_count = ntl_get_count(reader, 4);
    const unsigned char *saved = ntl_take(reader, 4 * saved_count);
    load->slot_count = saved_count > load->slot_count ? saved_count : load->slot_count;
    ntl_status status = saved ? read_entities(load) : ntl_refuse_nonsense(context);
    return status == NTL_OK ? settle_slots(load, saved, saved_count) : status;
}

ntl_status ntl_restore(ntl_restoration *load)
{
    ntl_context *context = load->context;
    ntl_reader *reader = &load->reader;
    bool is_reload = load->catalog.purpose == NTL_FOR_RELOAD;
    read_clock(load);
    int64_t serial = get_serial(reader, NTL_FIRST_HOST_TIMER / 2);
    context->storage.posts.host_count = load->old->storage.posts.host_count;
    load->slot_count = ntl_slots_claimed(context);

    ntl_status status = is_reload ? read_entities(load) : read_slots_and_entities(load);
    status = status == NTL_OK && is_reload ? keep_slots(load) : status;
    status = status == NTL_OK ? read_hierarchy(load) : status;
    status = status == NTL_OK ? read_attributes(load) : status;
    status = status == NTL_OK ? read_timers(load, serial) : status;
    if (status == NTL_OK && load->catalog.version > 1 && !is_reload &&
        !ntl_library_states_read(context, reader, &load->library_states)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    return load->catalog.refusal || (status == NTL_OK && !ntl_expect(reader, !ntl_unread(reader)))
               ? ntl_refuse_decoding(&load->catalog)
               : status;
}

void ntl_restoration_release(ntl_restoration *load)
{
    NTL_RELEASE_ARRAY(&load->context->allocator, load->arrivals, load->arrival_capacity);
    ntl_waiting_states_free(load->context, load->library_states);
    ntl_catalog_release(&load->catalog);
}
