/* The memory that decoded values point to, and making them the world's own. */
#include "dispatch/growing.h"
#include "save/decode.h"

enum {
    CHUNK_BYTES = 16 * 1024,
    /* Beyond limits.field_bytes, since an action may carry more than the world can keep. */
    EXTRA_BYTES = 16 * 1024 * 1024
};

typedef struct ntl_decoded_chunk {
    struct ntl_decoded_chunk *earlier;
    size_t start; /* `decoded_bytes` at its first byte */
    size_t size;
    uint64_t words[];
} chunk;

static void *refuse_room(ntl_catalog *catalog, ntl_reader *reader, ntl_status reason)
{
    catalog->refusal = reader->failed ? catalog->refusal : reason;
    ntl_expect(reader, false);
    return NULL;
}

void *ntl_room_for_decoded(ntl_catalog *catalog, ntl_reader *reader, uint64_t size)
{
    const ntl_context *context = catalog->context;
    size_t start = catalog->decoded_bytes;
    if (start + size > context->limits.field_bytes + EXTRA_BYTES) {
        return refuse_room(catalog, reader, NTL_LIMIT);
    }
    size_t bytes = ntl_round_up((size_t)size, sizeof(uint64_t));
    chunk *latest = catalog->decoded;
    if (!latest || start + bytes > latest->start + latest->size) {
        size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        latest = ntl_allocate(&context->allocator, sizeof *latest + room);
        if (!latest) {
            return refuse_room(catalog, reader, NTL_NO_MEMORY);
        }
        *latest = (chunk){catalog->decoded, start, room};
        catalog->decoded = latest;
    }
    catalog->decoded_bytes += bytes;
    return (unsigned char *)latest->words + (start - latest->start);
}

bool ntl_is_decoded(const ntl_catalog *catalog, const void *address)
{
    const chunk *own = catalog->decoded;
    while (own && (uintptr_t)address - (uintptr_t)own->words >= own->size) {
        own = own->earlier;
    }
    return own != NULL;
}

static void drop_chunk(ntl_catalog *catalog)
{
    chunk *latest = catalog->decoded;
    catalog->decoded = latest->earlier;
    ntl_release(&catalog->context->allocator, latest, sizeof *latest + latest->size);
}

void ntl_forget_decoded(ntl_catalog *catalog, size_t mark)
{
    while (catalog->decoded && catalog->decoded->start > mark) {
        drop_chunk(catalog);
    }
    catalog->decoded_bytes = mark;
}

void ntl_release_decoded(ntl_catalog *catalog)
{
    while (catalog->decoded) {
        drop_chunk(catalog);
    }
    catalog->decoded_bytes = 0;
}

static void decode_over(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, void *place)
{
    ntl_context *context = catalog->context;
    const ntl_type *type = stored->type;
    void *copy = ntl_room_for_decoded(catalog, reader, type->size);
    if (!copy) {
        return;
    }
    ntl_copy_value(type, copy, place);
    ntl_decode(catalog, reader, stored, copy, 1);
    if (reader->failed) {
        return;
    }
    ntl_status status = ntl_own(context, "a field", type, copy);
    if (status == NTL_OK) {
        ntl_body_move(context, type, place, copy);
    } else {
        refuse_room(catalog, reader, status);
    }
}

void ntl_decode_owned(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, void *places,
                      size_t count)
{
    size_t mark = catalog->decoded_bytes;
    if (!ntl_is_kept(stored) || !stored->type->grows) {
        ntl_decode(catalog, reader, stored, places, count);
        count = 0;
    }
    for (size_t i = 0; i < count && !reader->failed; i++) {
        ntl_forget_decoded(catalog, mark);
        decode_over(catalog, reader, stored, (unsigned char *)places + i * stored->type->size);
    }
    ntl_forget_decoded(catalog, mark);
}

ntl_status ntl_refuse_decoding(const ntl_catalog *catalog)
{
    if (catalog->refusal == NTL_LIMIT) {
        return ntl_refuse(catalog->context, NTL_LIMIT,
                          "its fields that grow take more than limits.field_bytes");
    }
    return catalog->refusal ? ntl_refuse_plainly(catalog->context, catalog->refusal)
                            : ntl_refuse_nonsense(catalog->context);
}
