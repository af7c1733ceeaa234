#include "storage/owned.h"

#include "storage/maps.h"

enum {
    COPIED_BYTES_PER_STEP = 64
};

/* Goes through what may grow directly in a value, the gaps of a map too. */
typedef void inner_action(void *user, const ntl_type *type, void *value);

NTL_INLINE_ALWAYS void for_growing_inner(const ntl_schema *schema, const ntl_type *type,
                                         const void *value, inner_action *action, void *user)
{
    if (type->kind == NTL_KIND_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            const ntl_field *field = &type->fields[i];
            if (field->type->grows) {
                action(user, field->type, (char *)value + field->offset);
            }
        }
    } else if (type->element && type->element->grows) {
        for (uint32_t i = 0, count = ntl_used_places(type, value); i < count; i++) {
            action(user, type->element, ntl_item_of(type, value, i));
        }
    } else if (type->kind == NTL_KIND_MESSAGE && ((const ntl_message *)value)->id &&
               ntl_stored_type(schema, value)->grows) {
        action(user, ntl_stored_type(schema, value), ((const ntl_message *)value)->value);
    }
}

/* Of a list, a string or a message. */
static size_t capacity_bytes(const ntl_type *type, const ntl_growing *growing)
{
    return (size_t)growing->capacity * (type->element ? type->element->size : 1);
}

static void disown(void *user, const ntl_type *type, void *value)
{
    if (ntl_is_growing_kind(type)) {
        *(ntl_growing *)value = (ntl_growing){0};
    } else {
        for_growing_inner(NULL, type, value, disown, user);
    }
}

void ntl_disown(const ntl_type *type, void *value)
{
    disown(NULL, type, value);
}

static void free_owned(void *user, const ntl_type *type, void *value)
{
    const ntl_storage *storage = user;
    ntl_growing *growing = value;
    if (!ntl_is_growing_kind(type)) {
        for_growing_inner(storage->schema, type, value, free_owned, user);
        return;
    }
    /* A default that was never copied is borrowed. */
    if (growing->capacity) {
        for_growing_inner(storage->schema, type, value, free_owned, user);
        if (type->kind == NTL_KIND_MAP) {
            ntl_map_close(storage->blocks, growing);
        } else {
            ntl_give_block(storage->blocks, growing->items, capacity_bytes(type, growing));
        }
    }
    *growing = (ntl_growing){0};
}

void ntl_free_owned(ntl_context *context, const ntl_type *type, void *value)
{
    free_owned(ntl_storage_of(context), type, value);
}

typedef struct copying {
    ntl_context *context;
    const ntl_storage *storage;
    uint32_t depth;
    bool has_failed;
    bool is_too_deep;
} copying;

static void own(void *user, const ntl_type *type, void *value);

/* `size` bytes, of which the first `used` are copied. */
static void take_block(copying *job, const ntl_type *type, ntl_growing *to, const void *from,
                       uint64_t used, uint64_t size)
{
    to->items = ntl_take_block(job->storage->blocks, size);
    if (!to->items) {
        job->has_failed = true;
        *to = (ntl_growing){0};
        return;
    }
    to->capacity = (uint32_t)(type->element ? size / type->element->size : size);
    ntl_copy(to->items, from, (size_t)used);
}

static void own_entry(copying *job, const ntl_type *type, ntl_growing *map,
                      const unsigned char *source)
{
    const ntl_type *key_type = ntl_key_type(type);
    size_t size = type->element->size;
    ntl_map_key key = ntl_key_at(key_type, source);
    if (key_type->kind == NTL_KIND_ENTITY && !ntl_body_slot(job->context, key.bits) &&
        !(job->storage->is_being_filled && key.bits)) {
        return;
    }
    if (!ntl_map_prepare_key(job->context, type, key)) {
        job->has_failed = true;
        return;
    }
    ntl_map_place place = ntl_map_place_of(type, map, key);
    unsigned char *entry;
    if (ntl_map_word_at(place)) {
        /* A host gave the key twice. */
        entry = ntl_map_entry_of(map, size, ntl_map_word_at(place));
        ntl_free_owned(job->context, type->element, entry);
    } else {
        entry = ntl_map_add(job->context, map, place, key);
    }
    ntl_copy(entry, source, size);
    if (type->element->grows) {
        own(job, type->element, entry);
    }
}

static void own_map(copying *job, const ntl_type *type, ntl_growing *map)
{
    ntl_growing source = *map;
    *map = (ntl_growing){0};
    if (!ntl_map_count(&source)) {
        return;
    }
    job->has_failed = !ntl_map_open(job->storage->blocks, type, map, ntl_map_count(&source));
    ntl_map_cursor cursor = {0};
    for (const unsigned char *entry;
         !job->has_failed && (entry = ntl_map_next(&source, type->element->size, &cursor));) {
        own_entry(job, type, map, entry);
    }
    map->count = ntl_map_count(map);
}

static void own_message(copying *job, const ntl_type *type, ntl_message *stored)
{
    const ntl_type *message = ntl_stored_type(job->storage->schema, stored);
    if (job->depth == NTL_MAX_MESSAGE_DEPTH) {
        job->has_failed = job->is_too_deep = true;
        *stored = (ntl_message){0};
        return;
    }
    take_block(job, type, (ntl_growing *)stored, stored->value ? stored->value : message->defaults,
               message->size, message->size);
    job->depth++;
    for_growing_inner(job->storage->schema, type, stored, own, job);
    job->depth--;
}

/* After a failure it goes on, to empty what is still borrowed. */
static void own(void *user, const ntl_type *type, void *value)
{
    copying *job = user;
    ntl_growing *growing = value;
    if (!ntl_is_growing_kind(type)) {
        for_growing_inner(NULL, type, value, own, job);
    } else if (type->kind == NTL_KIND_MAP && !job->has_failed) {
        own_map(job, type, growing);
    } else if (job->has_failed || !growing->count) {
        *growing = (ntl_growing){0};
    } else if (type->kind == NTL_KIND_MESSAGE) {
        own_message(job, type, value);
    } else if (type->kind == NTL_KIND_GROWING_STRING) {
        take_block(job, type, growing, growing->items, growing->count,
                   ntl_block_size((uint64_t)growing->count + 1));
        if (growing->items) {
            ((char *)growing->items)[growing->count] = '\0';
        }
    } else {
        uint64_t bytes = (uint64_t)growing->count * type->element->size;
        take_block(job, type, growing, growing->items, bytes, ntl_block_size(bytes));
        for_growing_inner(NULL, type, value, own, job);
    }
}

ntl_status ntl_refuse_block(ntl_context *context, const char *place)
{
    ntl_blocks *blocks = ntl_storage_of(context)->blocks;
    blocks->refusal = blocks->was_at_limit ? NTL_LIMIT : NTL_NO_MEMORY;
    return ntl_refuse(context, blocks->refusal, "cannot store in %s: %s", place,
                      blocks->was_at_limit ? "fields that grow have reached limits.field_bytes"
                                           : "out of memory");
}

ntl_status ntl_own(ntl_context *context, const char *place, const ntl_type *type, void *value)
{
    copying job = {.context = context, .storage = ntl_storage_of(context)};
    if (!type->grows) {
        return NTL_OK;
    }
    uint64_t taken = job.storage->blocks->taken_bytes;
    own(&job, type, value);
    /* The handler's next step notices if this spends the budget. */
    if (ntl_head_of(context)->nesting) {
        ntl_head_of(context)->steps -=
            (int64_t)((job.storage->blocks->taken_bytes - taken) / COPIED_BYTES_PER_STEP);
    }
    if (!job.has_failed) {
        return NTL_OK;
    }
    ntl_free_owned(context, type, value);
    if (!job.is_too_deep) {
        return ntl_refuse_block(context, place);
    }
    job.storage->blocks->refusal = NTL_LIMIT;
    return ntl_refuse(context, NTL_LIMIT,
                      "cannot store in %s: messages lie more than %d deep in each other", place,
                      NTL_MAX_MESSAGE_DEPTH);
}

bool ntl_body_own(ntl_context *context, const char *place, const ntl_type *type, void *value)
{
    return ntl_own(context, place, type, value) == NTL_OK;
}

size_t ntl_body_growing_bytes(const ntl_context *context)
{
    return ntl_storage_of(context)->blocks->used_bytes;
}

typedef struct block_visit {
    const ntl_schema *schema;
    ntl_block_visitor *visit;
    void *user;
} block_visit;

static void visit_blocks(void *user, const ntl_type *type, void *value)
{
    const block_visit *job = user;
    const ntl_growing *growing = value;
    if (ntl_is_growing_kind(type) && growing->capacity) {
        job->visit(job->user, growing->items, capacity_bytes(type, growing));
    }
    for_growing_inner(job->schema, type, value, visit_blocks, user);
}

void ntl_visit_blocks(const ntl_schema *schema, const ntl_type *type, const void *value,
                      ntl_block_visitor *visit, void *user)
{
    visit_blocks(&(block_visit){schema, visit, user}, type, (void *)value);
}
