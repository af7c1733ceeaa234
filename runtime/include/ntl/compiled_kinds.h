/* The kinds of Lua value that compiled code tells apart, and the hashes of keys. ntlc includes this
 * too, since it lays out the tables that libraries hold. Games do not. */
#ifndef NTL_COMPILED_KINDS_H
#define NTL_COMPILED_KINDS_H

#include <stddef.h>
#include <stdint.h>

/* Zeroed memory is nil. */
enum {
    NTL_NIL,
    NTL_FALSE,
    NTL_TRUE,
    NTL_INTEGER,
    NTL_FLOAT,
    NTL_STRING,
    NTL_ENTITY,
    NTL_PROTOTYPE,
    NTL_DECLARATION, /* The name of a component, a message or a struct. */
    NTL_REFERENCE,
    NTL_VEC2,
    NTL_VEC3,
    NTL_VEC4,
    NTL_TABLE,
    NTL_FUNCTION,
    NTL_KIND_COUNT,

    /* What a field or an array of a table holds is a kind, or one of these. */
    NTL_ANY_BOOLEAN = NTL_KIND_COUNT, /* A byte with the kind: nil, false or true. */
    NTL_ANY_VALUE                     /* An ntl_value. */
};

enum {
    /* Structs have no id in a schema, but their names are values too. */
    NTL_FIRST_STRUCT = 0x5000000,
    /* In the index of a table that a library holds. */
    NTL_FROZEN = 0x40000000,
    /* What a temporary has on the stack for a short string or list. */
    NTL_ROOM_BYTES = 64
};

/* In an array of integers or of floats, these bits are nil. A table that gets them as a value keeps
 * all of its items in its map from then on. As a float they are a signalling NaN. */
#define NTL_MISSING_BITS INT64_C(0x7FF4DEADBEEF5EED)

/* Never zero, which stands for a hash that is yet to be computed. */
static inline uint32_t ntl_hash_bits(uint64_t bits)
{
    bits ^= bits >> 29;
    return (uint32_t)(bits * UINT64_C(0x9E3779B97F4A7C15) >> 32) | UINT32_C(0x80000000);
}

/* Vectors that are equal hash alike, whatever the sign of a zero or the payload of a NaN. */
static inline uint32_t ntl_hash_lanes(float x, float y, float z)
{
    double mixed = (x + 0.0) + y * 1021.0 + z * 1048573.0;
    return ntl_hash_bits(mixed > -0x1p40 && mixed < 0x1p40 ? (uint64_t)(int64_t)(mixed * 1024) : 0);
}

/* The same on every machine, so ntlc can compute it for one that it compiles for. */
static inline uint32_t ntl_hash_bytes(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    uint64_t hash = length;
    for (; length >= 4; length -= 4, bytes += 4) {
        uint32_t word = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                        (uint32_t)bytes[3] << 24;
        hash = (hash ^ hash >> 32 ^ (uint64_t)word << 8) * UINT64_C(0xD6E8FEB86659FD93);
    }
    for (; length > 0; length--) {
        hash = hash * 257 + *bytes++;
    }
    return ntl_hash_bits(hash);
}

#endif
