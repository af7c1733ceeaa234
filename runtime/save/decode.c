/* Reading stored values into the running schema's types. */
#include "save/decode.h"

#include "value/growing.h"

#include <float.h>
#include <math.h>

uint32_t ntl_get_item_count(ntl_reader *reader, const ntl_stored *stored)
{
    if (stored->kind == NTL_KIND_ARRAY) {
        return stored->count;
    }
    if (stored->kind == NTL_KIND_LIST) {
        return ntl_get_below(reader, (uint64_t)stored->count + 1);
    }
    uint32_t count = ntl_get_below(reader, (uint64_t)NTL_MAX_GROWING_COUNT + 1);
    if (stored->parts->is_empty) {
        ntl_take(reader, count);
    }
    return ntl_could_hold(reader, stored->parts, count) ? count : 0;
}

static void skip(ntl_reader *reader, const ntl_stored *stored, size_t count, uint32_t depth);

static void skip_one(ntl_reader *reader, const ntl_stored *stored, uint32_t depth)
{
    if (stored->kind == NTL_KIND_STRUCT) {
        for (uint32_t i = 0; i < stored->count; i++) {
            skip(reader, &stored->parts[i], 1, depth);
        }
    } else if (stored->kind == NTL_KIND_MAP) {
        for (uint32_t left = ntl_get_item_count(reader, stored); left && !reader->failed; left--) {
            skip(reader, &stored->parts[0], 1, depth);
            skip(reader, &stored->parts[1], 1, depth);
        }
    } else if (stored->kind == NTL_KIND_MESSAGE) {
        const ntl_stored *message = ntl_get_message(reader, stored, depth);
        if (message) {
            skip(reader, message, 1, depth + 1);
        }
    } else if (stored->parts) {
        skip(reader, stored->parts, ntl_get_item_count(reader, stored), depth);
    } else {
        ntl_get_text(reader);
    }
}

/* `depth` is that of stored messages. */
static void skip(ntl_reader *reader, const ntl_stored *stored, size_t count, uint32_t depth)
{
    if (stored->fixed_bytes) {
        ntl_take(reader, (uint64_t)count * stored->fixed_bytes);
        return;
    }
    for (; count && !stored->is_empty && !reader->failed; count--) {
        skip_one(reader, stored, depth);
    }
}

void ntl_skip(ntl_reader *reader, const ntl_stored *stored, size_t count)
{
    skip(reader, stored, count, 0);
}

bool ntl_skip_blank(ntl_reader *reader, const ntl_stored *stored)
{
    const unsigned char *start = reader->at;
    skip(reader, stored, 1, 0);
    return ntl_is_zeroed(start, (size_t)(reader->at - start));
}

/* Any number, exactly: a whole one from -2^63 to 2^64 - 1 has its magnitude too. */
typedef struct number {
    double real;
    bool is_real; /* `real` is not rounded */
    bool is_whole;
    bool is_negative;
    uint64_t magnitude;
} number;

static number get_number(ntl_reader *reader, ntl_kind kind)
{
    size_t width = ntl_width_of(kind);
    uint64_t bits = ntl_get(reader, width);
    if (kind >= NTL_KIND_FLOAT) {
        float narrow;
        double real;
        ntl_poke(&narrow, bits, 4);
        ntl_poke(&real, bits, 8);
        real = kind == NTL_KIND_FLOAT ? narrow : real;
        bool is_whole = floor(real) == real && real >= -0x1p63 && real < 0x1p64;
        return (number){real, true, is_whole, real < 0, is_whole ? (uint64_t)fabs(real) : 0};
    }
    bool is_negative = kind <= NTL_KIND_INT64 && bits >> (8 * width - 1);
    uint64_t magnitude = is_negative ? (0 - bits) & UINT64_MAX >> (64 - 8 * width) : bits;
    double real = (double)magnitude;
    bool is_real = real < 0x1p64 && (uint64_t)real == magnitude;
    return (number){is_negative ? -real : real, is_real, true, is_negative, magnitude};
}

/* False if the number does not fit. The place then gets the nearest, but an integer nothing
 * for a NaN. */
static bool store_number(number value, ntl_kind kind, void *place)
{
    if (kind == NTL_KIND_DOUBLE) {
        memcpy(place, &value.real, sizeof value.real);
        return value.is_real;
    }
    if (kind == NTL_KIND_FLOAT) {
        bool is_beyond = isfinite(value.real) && fabs(value.real) > FLT_MAX;
        float narrow = (float)(is_beyond ? copysign(FLT_MAX, value.real) : value.real);
        memcpy(place, &narrow, sizeof narrow);
        return value.is_real && (narrow == value.real || isnan(narrow));
    }
    size_t width = ntl_width_of(kind);
    bool is_signed = kind <= NTL_KIND_INT64;
    uint64_t most = UINT64_MAX >> (64 - 8 * width) >> is_signed;
    uint64_t limit = !value.is_negative ? most : is_signed ? most + 1 : 0;
    uint64_t magnitude = value.magnitude;
    if (!value.is_whole) {
        double rounded = round(fabs(value.real));
        magnitude = rounded < 0x1p64 ? (uint64_t)rounded : UINT64_MAX;
    }
    if (!isnan(value.real)) {
        uint64_t kept = magnitude < limit ? magnitude : limit;
        ntl_poke(place, value.is_negative ? 0 - kept : kept, width);
    }
    return value.is_whole && magnitude <= limit;
}

/* A vector may gain numbers, and lose those that are zero. */
static bool get_vector(ntl_reader *reader, const ntl_stored *stored, unsigned char *place)
{
    bool fits = true;
    for (size_t i = 0; i < ntl_lanes_of(stored->kind); i++) {
        uint64_t bits = ntl_get(reader, 4);
        if (i < ntl_lanes_of(stored->type->kind)) {
            ntl_poke(place + 4 * i, bits, 4);
        } else {
            fits = fits && !(bits & INT32_MAX);
        }
    }
    return fits;
}

static bool get_string(ntl_catalog *catalog, ntl_reader *reader, const ntl_type *type, char *place)
{
    const char *text = ntl_get_text(reader);
    size_t length = strlen(text);
    size_t kept = length < type->count ? length : type->count;
    while (kept && (text[kept] & 0xC0) == 0x80) {
        kept--;
    }
    return ntl_expect(reader, ntl_store_string("a field", place, type->count, text, kept,
                                               catalog->context->error)) &&
           kept == length;
}

static bool get_member(ntl_reader *reader, const ntl_stored *stored, void *place)
{
    const ntl_stored_enum *enumeration = stored->enumeration;
    uint32_t bits = (uint32_t)ntl_get(reader, 4);
    uint32_t index = bits;
    if (index >= enumeration->count || enumeration->members[index].value != (int32_t)bits) {
        for (index = 0;
             index < enumeration->count && enumeration->members[index].value != (int32_t)bits;) {
            index++;
        }
    }
    if (!ntl_expect(reader, index < enumeration->count) || !stored->members[index]) {
        return false;
    }
    ntl_poke(place, (uint32_t)stored->members[index]->value, 4);
    return true;
}

static bool get_prototype(const ntl_catalog *catalog, ntl_reader *reader, void *place)
{
    uint32_t ordinal = ntl_get_below(reader, (uint64_t)catalog->prototype_count + 1);
    ntl_id id = ordinal ? catalog->prototypes[ordinal - 1].id : 0;
    if (id || !ordinal) {
        ntl_poke(place, id, 4);
    }
    return id || !ordinal;
}

ntl_entity ntl_decode_entity(const ntl_catalog *catalog, ntl_reader *reader)
{
    uint64_t bits = ntl_get(reader, 8);
    if (ntl_has_handles(catalog->purpose) || !bits) {
        return bits;
    }
    uint64_t rank = bits - 1;
    ntl_id prototype = ntl_expect(reader, rank >> 32 < catalog->prototype_count)
                           ? catalog->prototypes[rank >> 32].id
                           : 0;
    const ntl_context *context = catalog->context;
    const ntl_pool *pool =
        prototype ? &context->storage.pools[prototype - NTL_FIRST_PROTOTYPE] : NULL;
    return pool && (uint32_t)rank < pool->count ? ntl_entity_at(context, pool, (uint32_t)rank) : 0;
}

/* An array that grew keeps its defaults at the end. A list's items begin as new ones. */
static bool get_items(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                      unsigned char *place)
{
    const ntl_type *type = stored->type;
    if (type->kind == NTL_KIND_GROWING_LIST) {
        ntl_decode_list(catalog, reader, stored, (void *)place);
        return true;
    }
    if (stored->members) {
        return ntl_decode_by_members(catalog, reader, stored, place);
    }
    uint32_t count = ntl_get_item_count(reader, stored);
    uint32_t kept = count < type->count ? count : type->count;
    if (type->kind == NTL_KIND_LIST) {
        ntl_clear_items(type, place, kept);
        place += type->items_offset;
        for (size_t i = 0; i < kept && stored->parts->fate != NTL_FATE_COPIED; i++) {
            ntl_reset_value(type->element, place + i * type->element->size);
        }
    }
    ntl_decode(catalog, reader, stored->parts, place, kept);
    ntl_skip(reader, stored->parts, count - kept);
    return kept == count;
}

/* False if the value does not fit. */
NTL_INLINE_ALWAYS bool convert(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                               unsigned char *place)
{
    switch (stored->kind) {
    case NTL_KIND_BOOL:
        *place = ntl_get_bool(reader);
        return true;
    case NTL_KIND_STRING:
    case NTL_KIND_GROWING_STRING:
        return stored->type->grows ? ntl_decode_text(reader, (void *)place)
                                   : get_string(catalog, reader, stored->type, (char *)place);
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        return get_vector(reader, stored, place);
    case NTL_KIND_ENTITY:
        ntl_poke(place, ntl_decode_entity(catalog, reader), 8);
        return true;
    case NTL_KIND_PROTOTYPE:
        return get_prototype(catalog, reader, place);
    case NTL_KIND_ENUM:
        return get_member(reader, stored, place);
    case NTL_KIND_STRUCT:
        for (uint32_t i = 0; i < stored->count; i++) {
            ntl_stored *field = &stored->parts[i];
            if (field->fate == NTL_FATE_COPIED && field->type->size <= ntl_unread(reader)) {
                ntl_copy(place + field->target, reader->at, field->type->size);
                reader->at += field->type->size;
            } else {
                ntl_decode(catalog, reader, field, place + field->target, 1);
            }
        }
        return true;
    case NTL_KIND_ARRAY:
    case NTL_KIND_LIST:
    case NTL_KIND_GROWING_LIST:
        return get_items(catalog, reader, stored, place);
    case NTL_KIND_MAP:
        ntl_decode_map(catalog, reader, stored, (void *)place);
        return true;
    case NTL_KIND_MESSAGE:
        ntl_decode_message(catalog, reader, stored, (void *)place);
        return true;
    default:
        return stored->maps_families
                   ? ntl_decode_families(catalog, reader, stored, place)
                   : store_number(get_number(reader, stored->kind), stored->type->kind, place);
    }
}

bool ntl_decode_key(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, void *place)
{
    return convert(catalog, reader, stored, place);
}

static void leave_out(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, size_t count)
{
    bool may_be_empty = stored->kind == NTL_KIND_GROWING_LIST || stored->kind == NTL_KIND_MAP;
    if (stored->fate == NTL_FATE_RETYPED && may_be_empty) {
        for (; count && !reader->failed; count--) {
            ntl_lose_values(catalog, stored, !ntl_skip_blank(reader, stored));
        }
    } else {
        ntl_skip(reader, stored, count);
        ntl_lose_values(catalog, stored, stored->fate == NTL_FATE_IGNORED ? 0 : count);
    }
}

void ntl_decode(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, void *places,
                size_t count)
{
    if (stored->fate == NTL_FATE_COPIED) {
        const unsigned char *bytes = ntl_take(reader, (uint64_t)count * stored->type->size);
        if (bytes) {
            ntl_copy(places, bytes, count * stored->type->size);
        }
    } else if (stored->fate == NTL_FATE_CONVERTED) {
        for (size_t i = 0; i < count && !reader->failed; i++) {
            if (!convert(catalog, reader, stored,
                         (unsigned char *)places + i * stored->type->size)) {
                ntl_lose_values(catalog, stored, 1);
            }
        }
    } else {
        leave_out(catalog, reader, stored, count);
    }
}
