#include "records.h"

#include <ntl/body_maps.h>
#include <string.h>

/* Every member starts at the first byte, in any byte order. */
union scalar {
    bool boolean;
    uint8_t bits8;
    uint16_t bits16;
    uint32_t bits32;
    uint64_t bits64;
    float single;
    double real;
    float vector[4];
};

uint32_t items_offset(const struct type *sequence)
{
    uint32_t alignment = sequence->element->alignment;
    uint32_t offset = alignment > sizeof(uint32_t) ? alignment : sizeof(uint32_t);
    return sequence->kind == TYPE_LIST ? offset : 0;
}

static size_t offset_of_item(const struct type *type, uint32_t index)
{
    return type->record ? type->record->fields.items[index]->offset
                        : items_offset(type) + (size_t)index * type->element->size;
}

static union scalar of_bits(uint64_t bits, uint32_t size)
{
    return size == 1   ? (union scalar){.bits8 = (uint8_t)bits}
           : size == 2 ? (union scalar){.bits16 = (uint16_t)bits}
           : size == 4 ? (union scalar){.bits32 = (uint32_t)bits}
                       : (union scalar){.bits64 = bits};
}

static int64_t to_integer(union scalar scalar, const struct type *type)
{
    bool is_unsigned = type_is_unsigned(type);
    switch (type->size) {
    case 1:
        return is_unsigned ? scalar.bits8 : (int64_t)(int8_t)scalar.bits8;
    case 2:
        return is_unsigned ? scalar.bits16 : (int64_t)(int16_t)scalar.bits16;
    case 4:
        return is_unsigned ? scalar.bits32 : (int64_t)(int32_t)scalar.bits32;
    default:
        return (int64_t)scalar.bits64;
    }
}

static union scalar scalar_of(const struct value *value)
{
    union scalar scalar = {.vector = {0}};
    switch (value->type->kind) {
    case TYPE_BOOL:
        return (union scalar){.boolean = value->as.boolean};
    case TYPE_FLOAT:
        return (union scalar){.single = (float)value->as.real};
    case TYPE_DOUBLE:
        return (union scalar){.real = value->as.real};
    case TYPE_VEC2:
    case TYPE_VEC3:
    case TYPE_VEC4:
        memcpy(scalar.vector, value->as.vector, sizeof scalar.vector);
        return scalar;
    case TYPE_PROTOTYPE:
        return of_bits(NTL_FIRST_PROTOTYPE + value->as.prototype->declaration.index,
                       sizeof(ntl_id));
    case TYPE_ENUM:
        return of_bits((uint32_t)value->as.member->value, sizeof(int32_t));
    default:
        return of_bits((uint64_t)value->as.integer, value->type->size);
    }
}

/* It is borrowed: what it points to lies in the arena. */
static ntl_growing growing_of(struct arena *arena, const struct value *value)
{
    if (value->type->kind == TYPE_GROWING_STRING) {
        return (ntl_growing){(uint32_t)strlen(value->as.string), 0, (void *)value->as.string};
    }
    const struct type *item = value_item(value, 0)->type;
    uint32_t count = value->as.aggregate.count;
    unsigned char *items = arena_allocate(arena, (size_t)count * item->size);
    for (uint32_t i = 0; i < count; i++) {
        value_to_bytes(arena, value_item(value, i), items + (size_t)i * item->size);
    }
    bool is_message = value->type->kind == TYPE_MESSAGE;
    return (ntl_growing){is_message ? NTL_FIRST_MESSAGE + item->record->declaration.index : count,
                         0, items};
}

void value_to_bytes(struct arena *arena, const struct value *value, unsigned char *bytes)
{
    const struct type *type = value->type;
    if (value->is_zero) {
        return;
    }
    if (type->kind == TYPE_STRING) {
        memcpy(bytes, value->as.string, strlen(value->as.string) + 1);
    } else if (type->kind >= TYPE_GROWING_LIST) {
        ntl_growing growing = growing_of(arena, value);
        memcpy(bytes, &growing, sizeof growing);
    } else if (type->record || type->element) {
        uint32_t count = value->as.aggregate.count;
        if (type->kind == TYPE_LIST) {
            memcpy(bytes, &count, sizeof count);
        }
        for (uint32_t i = 0; i < count; i++) {
            value_to_bytes(arena, value_item(value, i), bytes + offset_of_item(type, i));
        }
    } else {
        union scalar scalar = scalar_of(value);
        memcpy(bytes, &scalar, type->size);
    }
}

static bool are_zero(const unsigned char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void read_scalar(const struct schema *schema, struct value *value,
                        const unsigned char *bytes)
{
    const struct type *type = value->type;
    union scalar scalar = {.vector = {0}};
    memcpy(&scalar, bytes, type->size);
    switch (type->kind) {
    case TYPE_BOOL:
        value->as.boolean = !value->is_zero;
        break;
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        value->as.real = type->kind == TYPE_FLOAT ? (double)scalar.single : scalar.real;
        break;
    case TYPE_VEC2:
    case TYPE_VEC3:
    case TYPE_VEC4:
        memcpy(value->as.vector, scalar.vector, sizeof scalar.vector);
        break;
    case TYPE_ENTITY: /* There is no world, so it is null. */
        break;
    case TYPE_PROTOTYPE:
        value->as.prototype =
            value->is_zero ? NULL : schema->prototypes.items[scalar.bits32 - NTL_FIRST_PROTOTYPE];
        break;
    case TYPE_ENUM:
        value->as.member = enum_find_value(type->enumeration, (int32_t)scalar.bits32);
        break;
    default:
        value->as.integer = to_integer(scalar, type);
    }
}

static void read_aggregate(struct arena *arena, const struct schema *schema, struct value *value,
                           const unsigned char *bytes)
{
    const struct type *type = value->type;
    uint32_t count = type->record ? (uint32_t)type->record->fields.count : type->length;
    if (type->kind == TYPE_LIST) {
        memcpy(&count, bytes, sizeof count);
    }
    const struct value **items = ARENA_NEW_ARRAY(arena, const struct value *, count);
    value->is_zero = type->kind != TYPE_LIST || count == 0;
    value->inner_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const struct type *part =
            type->record ? type->record->fields.items[i]->type : type->element;
        items[i] = value_of_bytes(arena, schema, part, bytes + offset_of_item(type, i));
        value->is_zero &= items[i]->is_zero;
        value->inner_count += items[i]->is_zero ? 0 : items[i]->inner_count;
    }
    value->as.aggregate.items = items;
    value->as.aggregate.count = count;
}

static void read_growing(struct arena *arena, const struct schema *schema, struct value *value,
                         const ntl_growing *growing)
{
    enum type_kind kind = value->type->kind;
    uint32_t count = kind == TYPE_MAP ? ntl_map_count(growing) : growing->count;
    value->is_zero = count == 0;
    if (kind == TYPE_GROWING_STRING) {
        value->as.string = arena_copy(arena, count ? growing->items : "", count);
        return;
    }
    const struct type *item = value->type->element;
    if (kind == TYPE_MESSAGE && count) {
        item = schema->messages.items[count - NTL_FIRST_MESSAGE]->type;
        count = 1;
    }
    const struct value **items = ARENA_NEW_ARRAY(arena, const struct value *, count);
    ntl_map_cursor cursor = {0};
    for (uint32_t i = 0; i < count; i++) {
        const unsigned char *bytes =
            kind == TYPE_MAP ? ntl_map_next(growing, item->size, &cursor)
                             : (const unsigned char *)growing->items + (size_t)i * item->size;
        items[i] = value_of_bytes(arena, schema, item, bytes);
        value->inner_count += 1 + (items[i]->is_zero ? 0 : items[i]->inner_count);
    }
    value->as.aggregate.items = items;
    value->as.aggregate.count = count;
}

const struct value *value_of_bytes(struct arena *arena, const struct schema *schema,
                                   const struct type *type, const unsigned char *bytes)
{
    bool is_zero = are_zero(bytes, type->kind == TYPE_STRING ? 1 : type->size);
    if (is_zero && type->default_value->is_zero) {
        return type->default_value;
    }
    struct value *value = ARENA_NEW(arena, struct value);
    *value = (struct value){.type = type, .is_zero = is_zero};
    if (type->kind == TYPE_STRING) {
        value->as.string = arena_copy(arena, (const char *)bytes, strlen((const char *)bytes));
    } else if (type->kind >= TYPE_GROWING_LIST) {
        read_growing(arena, schema, value, (const ntl_growing *)(const void *)bytes);
    } else if (type->record || type->element) {
        read_aggregate(arena, schema, value, bytes);
    } else {
        read_scalar(schema, value, bytes);
    }
    return value;
}
