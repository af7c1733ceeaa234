#include "values.h"

#include "random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_GROWING_ITEMS = 4
};

#define PICK(inputs, choices) \
    (choices)[random_below(&(inputs)->random, sizeof(choices) / sizeof(choices)[0])]

static int64_t random_integer(struct inputs *inputs)
{
    static const int64_t edges[] = {
        0,          -1,        INT8_MAX,  INT8_MIN,      INT32_MAX,        INT32_MIN,
        UINT32_MAX, INT64_MAX, INT64_MIN, INT64_MAX - 1, INT64_C(1) << 53, (INT64_C(1) << 53) + 1};
    switch (random_below(&inputs->random, 4)) {
    case 0:
        return PICK(inputs, edges);
    case 1:
        return (int64_t)random_bits(&inputs->random);
    default:
        return (int64_t)random_below(&inputs->random, 14) - 4;
    }
}

static double random_real(struct inputs *inputs)
{
    static const double edges[] = {0.0,    -0.0,    INFINITY, -INFINITY, NAN,    -NAN,
                                   0x1p63, -0x1p63, 0x1p53,   1e38,      5e-324, -0.5};
    switch (random_below(&inputs->random, 4)) {
    case 0:
        return PICK(inputs, edges);
    case 1:
        return (double)random_integer(inputs);
    default:
        return ((double)random_below(&inputs->random, 2000000) - 700000) / 65521;
    }
}

static void fill_integer(int64_t integer, uint32_t size, void *value)
{
    if (size == sizeof(uint8_t)) {
        *(uint8_t *)value = (uint8_t)integer;
    } else if (size == sizeof(uint16_t)) {
        *(uint16_t *)value = (uint16_t)integer;
    } else if (size == sizeof(uint32_t)) {
        *(uint32_t *)value = (uint32_t)integer;
    } else {
        *(int64_t *)value = integer;
    }
}

static void fill_items(struct inputs *inputs, const ntl_type *type, char *items, uint32_t count)
{
    for (size_t i = 0; i < count; i++) {
        fill_value(inputs, type->element, items + i * type->element->size);
    }
}

static void *take_room(struct inputs *inputs, size_t bytes)
{
    void *room = &inputs->room[inputs->used];
    inputs->used += bytes / sizeof *inputs->room + 1;
    if (inputs->used > ROOM_WORDS) {
        abort();
    }
    return room;
}

/* A key may come twice, and then its later value counts. */
static void fill_growing(struct inputs *inputs, const ntl_type *type, ntl_growing *growing)
{
    const ntl_type *item = type->element;
    growing->count = random_below(&inputs->random, MOST_GROWING_ITEMS + 1);
    growing->items = take_room(inputs, (size_t)growing->count * item->size);
    fill_items(inputs, type, growing->items, growing->count);
    for (size_t i = 0; type->kind == NTL_KIND_MAP && i < growing->count; i++) {
        void *key = (char *)growing->items + i * item->size;
        if (item->fields[0].type->kind == NTL_KIND_ENTITY && !*(ntl_entity *)key) {
            *(ntl_entity *)key = inputs->cast[0];
        } else if (item->fields[0].type->kind == NTL_KIND_PROTOTYPE && !*(ntl_id *)key) {
            *(ntl_id *)key = NTL_FIRST_PROTOTYPE;
        }
    }
}

static void fill_message(struct inputs *inputs, ntl_message *stored)
{
    static const char *const names[] = {"", "Poke", "Haul", "Haul", "Later"};
    stored->id = ntl_find_id(&Trial_schema, PICK(inputs, names));
    if (stored->id) {
        const ntl_type *type = ntl_type_of(&Trial_schema, stored->id);
        stored->value = take_room(inputs, type->size);
        fill_value(inputs, type, stored->value);
    }
}

void fill_value(struct inputs *inputs, const ntl_type *type, void *value)
{
    static const char *const texts[] = {"",    "a",        "poked",       "again",
                                        "Lid", "\xC3\xA9", "twelve bytes"};
    static const ntl_id prototypes[] = {0, NTL_FIRST_PROTOTYPE, NTL_FIRST_PROTOTYPE + 1};
    char *bytes = value;
    memset(value, 0, type->size);
    switch (type->kind) {
    case NTL_KIND_BOOL:
        *(bool *)value = random_below(&inputs->random, 3) != 0;
        break;
    case NTL_KIND_DOUBLE:
        *(double *)value = random_real(inputs);
        break;
    case NTL_KIND_FLOAT:
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        for (size_t i = 0; i < type->size / sizeof(float); i++) {
            ((float *)value)[i] = (float)random_real(inputs);
        }
        break;
    case NTL_KIND_STRING:
        snprintf(bytes, type->size, "%s", PICK(inputs, texts));
        break;
    case NTL_KIND_ENTITY:
        *(ntl_entity *)value = PICK(inputs, inputs->cast);
        break;
    case NTL_KIND_PROTOTYPE:
        *(ntl_id *)value = PICK(inputs, prototypes);
        break;
    case NTL_KIND_ENUM:
        *(int32_t *)value = type->members[random_below(&inputs->random, type->count)].value;
        break;
    case NTL_KIND_STRUCT:
        for (uint32_t i = 0; i < type->count; i++) {
            fill_value(inputs, type->fields[i].type, bytes + type->fields[i].offset);
        }
        break;
    case NTL_KIND_ARRAY:
        fill_items(inputs, type, bytes, type->count);
        break;
    case NTL_KIND_LIST:
        *(uint32_t *)value = random_below(&inputs->random, type->count + 1);
        fill_items(inputs, type, bytes + type->items_offset, *(uint32_t *)value);
        break;
    case NTL_KIND_GROWING_LIST:
    case NTL_KIND_MAP:
        fill_growing(inputs, type, value);
        break;
    case NTL_KIND_GROWING_STRING: {
        const char *text = PICK(inputs, texts);
        *(ntl_text *)value = (ntl_text){.count = (uint32_t)strlen(text), .bytes = text};
        break;
    }
    case NTL_KIND_MESSAGE:
        fill_message(inputs, value);
        break;
    default:
        fill_integer(random_integer(inputs), type->size, value);
    }
}

static uint64_t hash_plain(uint64_t hash, const char *bytes, size_t size, FILE *details)
{
    for (size_t i = 0; details && i < size; i++) {
        fprintf(details, "%s%02x", i ? "" : " ", (unsigned char)bytes[i]);
    }
    return hash_bytes(hash, bytes, size);
}

static uint64_t hash_real(uint64_t hash, double real, FILE *details)
{
    real = isnan(real) ? NAN : real;
    if (details) {
        fprintf(details, " %.17g", real);
    }
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return hash_number(hash, bits);
}

static uint64_t hash_items(uint64_t hash, const ntl_type *type, const char *items, size_t count,
                           FILE *details)
{
    for (size_t i = 0; i < count; i++) {
        hash = hash_value(hash, type->element, items + i * type->element->size, details);
    }
    return hash;
}

uint64_t hash_value(uint64_t hash, const ntl_type *type, const void *value, FILE *details)
{
    const char *bytes = value;
    const ntl_growing *growing = value;
    const ntl_message *stored = value;
    switch (type->kind) {
    case NTL_KIND_DOUBLE:
        return hash_real(hash, *(const double *)value, details);
    case NTL_KIND_FLOAT:
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        for (size_t i = 0; i < type->size / sizeof(float); i++) {
            hash = hash_real(hash, ((const float *)value)[i], details);
        }
        return hash;
    case NTL_KIND_STRUCT:
        for (uint32_t i = 0; i < type->count; i++) {
            if (details) {
                fprintf(details, "\n    %s.%s", type->name, type->fields[i].name);
            }
            hash = hash_value(hash, type->fields[i].type, bytes + type->fields[i].offset, details);
        }
        return hash;
    case NTL_KIND_ARRAY:
        return hash_items(hash, type, bytes, type->count, details);
    case NTL_KIND_LIST:
        hash = hash_plain(hash, bytes, sizeof(uint32_t), details);
        return hash_items(hash, type, bytes + type->items_offset, type->count, details);
    case NTL_KIND_GROWING_LIST:
    case NTL_KIND_MAP:
        hash = hash_plain(hash, bytes, sizeof growing->count, details);
        return hash_items(hash, type, growing->items, growing->count, details);
    case NTL_KIND_GROWING_STRING:
        return hash_plain(hash, ntl_text_of(value), growing->count + (size_t)1, details);
    case NTL_KIND_MESSAGE:
        hash = hash_plain(hash, bytes, sizeof stored->id, details);
        return stored->id ? hash_value(hash, ntl_type_of(&Trial_schema, stored->id), stored->value,
                                       details)
                          : hash;
    default:
        return hash_plain(hash, bytes, type->size, details);
    }
}
