/* SplitMix64 and FNV-1a, which give the same numbers on every platform. */
#ifndef DIFFERENTIAL_RANDOM_H
#define DIFFERENTIAL_RANDOM_H

#include <stddef.h>
#include <stdint.h>

#define EMPTY_HASH UINT64_C(0xCBF29CE484222325)

static inline uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

static inline uint32_t random_below(uint64_t *state, size_t limit)
{
    return (uint32_t)((random_bits(state) >> 32) * limit >> 32);
}

static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
    hash ^= number;
    return random_bits(&hash);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    }
    return hash;
}

#endif
