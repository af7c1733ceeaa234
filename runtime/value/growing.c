#include "value/growing.h"

#include "base/memory.h"

uint32_t ntl_position_of_member(const ntl_type *array, int64_t value)
{
    /* Most enums count up from their first member. */
    uint64_t position = (uint64_t)value - (uint64_t)array->members[0].value;
    if (position >= array->count || array->members[position].value != value) {
        for (position = 0; position < array->count && array->members[position].value != value;) {
            position++;
        }
    }
    return (uint32_t)position;
}

bool ntl_type_holds(const ntl_type *type, ntl_kind kind)
{
    bool holds = type->kind == kind || (type->element && ntl_type_holds(type->element, kind));
    for (uint32_t i = 0; !holds && type->kind == NTL_KIND_STRUCT && i < type->count; i++) {
        holds = ntl_type_holds(type->fields[i].type, kind);
    }
    return holds;
}

ntl_inner ntl_inner_of(const ntl_schema *schema, const ntl_type *type, const void *value)
{
    ntl_inner inner = {.type = type->element, .outer = type, .start = (unsigned char *)value};
    const ntl_message *stored = value;
    if (type->kind == NTL_KIND_STRUCT) {
        inner.count = type->count;
    } else if (ntl_is_sequence(type)) {
        inner.count = ntl_item_count(type, value);
        inner.start = inner.count ? ntl_item_of(type, value, 0) : NULL;
    } else if (type->kind == NTL_KIND_MESSAGE && stored->id) {
        inner.type = ntl_stored_type(schema, stored);
        inner.start = stored->value ? stored->value : (void *)inner.type->defaults;
        inner.count = 1;
    }
    return inner;
}

bool ntl_next_inner(ntl_inner *inner)
{
    if (inner->outer->kind == NTL_KIND_MAP) {
        inner->value = ntl_map_next((ntl_growing *)inner->start, inner->type->size, &inner->cursor);
        return inner->value != NULL;
    }
    if (inner->cursor.position == inner->count) {
        return false;
    }
    size_t position = inner->cursor.position++;
    if (inner->outer->kind == NTL_KIND_STRUCT) {
        inner->field = &inner->outer->fields[position];
        inner->type = inner->field->type;
        inner->value = inner->start + inner->field->offset;
    } else {
        NTL_ASSUME(inner->type != NULL);
        inner->value = inner->start + position * inner->type->size;
    }
    return true;
}

bool ntl_visit_kind(const ntl_schema *schema, const ntl_type *type, const void *value,
                    ntl_kind kind, ntl_value_visitor *visit, void *user)
{
    if (type->kind == kind && !visit(user, type, (void *)value)) {
        return false;
    }
    if (type->element && !ntl_type_holds(type->element, kind) &&
        !ntl_type_holds(type->element, NTL_KIND_MESSAGE)) {
        return true;
    }
    for (ntl_inner inner = ntl_inner_of(schema, type, value); ntl_next_inner(&inner);) {
        if (!ntl_visit_kind(schema, inner.type, inner.value, kind, visit, user)) {
            return false;
        }
    }
    return true;
}

/* What a value of a growing kind points to itself, without gaps. */
static size_t own_bytes(const ntl_schema *schema, const ntl_type *type, const void *value)
{
    const ntl_growing *growing = value;
    switch (type->kind) {
    case NTL_KIND_GROWING_LIST:
        return (size_t)growing->count * type->element->size;
    case NTL_KIND_MAP:
        return (size_t)ntl_map_count(growing) * type->element->size;
    case NTL_KIND_GROWING_STRING:
        return (size_t)growing->count + 1;
    case NTL_KIND_MESSAGE:
        return ((const ntl_message *)value)->id ? ntl_stored_type(schema, value)->size : 0;
    default:
        return 0;
    }
}

static bool may_grow_inside(const ntl_type *type)
{
    return type->element ? type->element->grows : type->grows;
}

size_t ntl_outside_bytes(const ntl_schema *schema, const ntl_type *type, const void *value)
{
    size_t bytes = ntl_round_up(own_bytes(schema, type, value), sizeof(uint64_t));
    if (may_grow_inside(type)) {
        for (ntl_inner inner = ntl_inner_of(schema, type, value); ntl_next_inner(&inner);) {
            bytes += inner.type->grows ? ntl_outside_bytes(schema, inner.type, inner.value) : 0;
        }
    }
    return bytes;
}

static unsigned char *move_to_room(const ntl_schema *schema, const ntl_type *type,
                                   ntl_growing *growing, unsigned char *room)
{
    size_t bytes = own_bytes(schema, type, growing);
    if (type->kind == NTL_KIND_GROWING_STRING) {
        memcpy(room, growing->count ? growing->items : "", growing->count);
        room[growing->count] = 0;
    } else if (type->kind == NTL_KIND_GROWING_LIST && bytes) {
        memcpy(room, growing->items, bytes);
    } else {
        unsigned char *next = room;
        for (ntl_inner inner = ntl_inner_of(schema, type, growing); ntl_next_inner(&inner);) {
            ntl_copy(next, inner.value, inner.type->size);
            next += inner.type->size;
        }
    }
    growing->count = type->kind == NTL_KIND_MAP ? ntl_map_count(growing) : growing->count;
    /* By this a check knows that a message is whole, and not the struct of an older host. */
    growing->capacity = type->kind == NTL_KIND_MESSAGE ? (uint32_t)bytes : 0;
    growing->items = bytes ? room : NULL;
    return room + ntl_round_up(bytes, sizeof(uint64_t));
}

unsigned char *ntl_flatten(const ntl_schema *schema, const ntl_type *type, void *value,
                           unsigned char *room)
{
    if (ntl_is_growing_kind(type)) {
        room = move_to_room(schema, type, value, room);
    }
    if (may_grow_inside(type)) {
        for (ntl_inner inner = ntl_inner_of(schema, type, value); ntl_next_inner(&inner);) {
            room = inner.type->grows ? ntl_flatten(schema, inner.type, inner.value, room) : room;
        }
    }
    return room;
}
