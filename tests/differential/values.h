/* Making up and recording values of any type, by reflection. */
#ifndef DIFFERENTIAL_VALUES_H
#define DIFFERENTIAL_VALUES_H

#include <ntl/growing.h>

#include <stdio.h>

extern const ntl_schema Trial_schema;

enum {
    CAST_SIZE = 6,
    ROOM_WORDS = 16 * 1024
};

struct inputs {
    uint64_t random;
    ntl_entity cast[CAST_SIZE]; /* What an entity field may hold. */
    /* What the values that grow point to. Once they are copied, `used` may go back to zero. */
    uint64_t room[ROOM_WORDS];
    size_t used;
};

/* Overwrites `value` with a random one, which is often at an edge of its type. */
void fill_value(struct inputs *inputs, const ntl_type *type, void *value);

/* Adds every byte but padding to the hash, with all NaNs alike. Also writes each field to
 * `details`, unless that is NULL. */
uint64_t hash_value(uint64_t hash, const ntl_type *type, const void *value, FILE *details);

#endif
