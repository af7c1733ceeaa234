#include "trace/abridge.h"

#include "base/memory.h"
#include "value/growing.h"

typedef struct abridging {
    const ntl_schema *schema;
    unsigned char *next;
    unsigned char *end;
} abridging;

static size_t kept_bytes(const ntl_type *type)
{
    return type->size < NTL_MAX_TRACED_BYTES ? type->size : NTL_MAX_TRACED_BYTES;
}

size_t ntl_abridged_room(const ntl_type *type)
{
    return ntl_round_up(kept_bytes(type), sizeof(uint64_t)) +
           (type->grows ? NTL_MAX_TRACED_OUTSIDE_BYTES : 0);
}

static size_t least_of(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void keep_text(abridging *job, ntl_text *text)
{
    size_t kept =
        least_of(text->count, least_of(NTL_MAX_TRACED_TEXT_BYTES, (size_t)(job->end - job->next)));
    while (kept && kept < text->count && (text->bytes[kept] & 0xC0) == 0x80) {
        kept--;
    }
    text->bytes = memcpy(job->next, ntl_text_of(text), kept);
    text->capacity = (uint32_t)kept;
    job->next += ntl_round_up(kept, sizeof(uint64_t));
}

static void keep_outside(abridging *job, const ntl_type *type, unsigned char *value);

static void keep_items(abridging *job, const ntl_type *type, ntl_growing *growing)
{
    /* Half of the room is for what the items point to, and for the fields after this one. */
    size_t room = (size_t)(job->end - job->next) / (type->element ? 2 : 1);
    unsigned char *items = job->next;
    uint32_t kept = 0;
    size_t size = 0;
    ntl_inner inner = ntl_inner_of(job->schema, type, growing);
    while (kept < NTL_MAX_TRACED_ITEMS && ntl_next_inner(&inner) &&
           size + inner.type->size <= room) {
        memcpy(items + size, inner.value, inner.type->size);
        size += inner.type->size;
        kept++;
    }
    job->next += ntl_round_up(size, sizeof(uint64_t));
    growing->count = type->kind == NTL_KIND_MAP ? ntl_map_count(growing) : growing->count;
    growing->capacity = kept;
    growing->items = kept ? items : NULL;
    for (size_t i = 0; i < kept && inner.type->grows; i++) {
        keep_outside(job, inner.type, items + i * inner.type->size);
    }
}

/* For a plain copy of a value that grows. */
static void keep_outside(abridging *job, const ntl_type *type, unsigned char *value)
{
    if (type->kind == NTL_KIND_GROWING_STRING) {
        keep_text(job, (void *)value);
    } else if (ntl_is_growing_kind(type)) {
        keep_items(job, type, (void *)value);
    } else {
        for (ntl_inner inner = ntl_inner_of(job->schema, type, value); ntl_next_inner(&inner);) {
            if (inner.type->grows &&
                (size_t)(inner.value - value) + inner.type->size <= NTL_MAX_TRACED_BYTES) {
                keep_outside(job, inner.type, inner.value);
            }
        }
    }
}

unsigned char *ntl_abridge(const ntl_schema *schema, const ntl_type *type, const void *value,
                           unsigned char *room)
{
    memcpy(room, value, kept_bytes(type));
    abridging job = {schema, room + ntl_round_up(kept_bytes(type), sizeof(uint64_t)),
                     room + ntl_abridged_room(type)};
    if (type->grows) {
        keep_outside(&job, type, room);
    }
    return job.next;
}
