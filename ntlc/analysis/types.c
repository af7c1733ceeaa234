#include "types.h"

#include "callables.h"
#include "layouts.h"
#include "solver.h"

#include <math.h>
#include <string.h>

enum {
    /* A range may grow so often before it jumps to the next of a few round limits. */
    FREE_WIDENINGS = 3,
    /* Lists that differ in length and are longer than this become open. */
    MOST_OPTIONAL_ITEMS = 8
};

struct value_type type_of_kinds(uint32_t kinds)
{
    struct value_type type = {.kinds = kinds, .may_be_fraction = (kinds & IS_FLOAT) != 0};
    if (kinds & IS_INTEGER) {
        type.integers = (struct integer_range){INT64_MIN, INT64_MAX};
    }
    if (kinds & IS_FLOAT) {
        type.reals = (struct real_range){-INFINITY, INFINITY};
    }
    if (kinds & IS_REFERENCE) {
        type.origins = MAY_BE_WRITABLE | MAY_BE_READ_ONLY | MAY_BE_PART | MAY_BE_INITIALIZER;
    }
    return type;
}

struct value_type type_of_integers(int64_t low, int64_t high)
{
    return (struct value_type){.kinds = IS_INTEGER, .integers = {low, high}};
}

struct value_type type_of_reals(double low, double high)
{
    struct value_type type = type_of_kinds(IS_FLOAT);
    if (isfinite(low) && isfinite(high)) {
        type.reals = (struct real_range){low, high};
    }
    return type;
}

struct value_type type_of_whole(const struct type *type)
{
    return (struct value_type){.kinds = IS_REFERENCE, .origins = MAY_BE_WRITABLE, .referent = type};
}

struct value_type type_of_field(const struct type *type, uint32_t origins, const char *place)
{
    switch (type->kind) {
    case TYPE_BOOL:
        return type_of_kinds(IS_BOOLEAN);
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return type_of_kinds(IS_FLOAT);
    case TYPE_VEC2:
    case TYPE_VEC3:
    case TYPE_VEC4:
        return type_of_kinds(kind_of_vector(type_vector_size(type)));
    case TYPE_ENTITY:
        return type_of_kinds(IS_ENTITY | IS_NIL);
    case TYPE_PROTOTYPE:
        return type_of_kinds(IS_PROTOTYPE | IS_NIL);
    case TYPE_STRING:
    case TYPE_GROWING_STRING:
        return type_of_kinds(IS_STRING);
    case TYPE_ENUM:
        return type_of_integers(INT32_MIN, INT32_MAX);
    case TYPE_INT64:
    case TYPE_UINT64:
        return type_of_kinds(IS_INTEGER);
    case TYPE_RECORD:
    case TYPE_ARRAY:
    case TYPE_LIST:
    case TYPE_GROWING_LIST:
    case TYPE_MAP:
    case TYPE_MESSAGE:
        origins |= origins & MAY_BE_INITIALIZER ? MAY_BE_WRITABLE : 0;
        origins &= MAY_BE_WRITABLE | MAY_BE_READ_ONLY;
        origins |= origins & MAY_BE_WRITABLE ? MAY_BE_PART : 0;
        return (struct value_type){.kinds =
                                       IS_REFERENCE | (type->kind == TYPE_MESSAGE ? IS_NIL : 0),
                                   .origins = (uint8_t)origins,
                                   .referent = type,
                                   .place = place};
    default:
        return type_of_integers(type_minimum(type), (int64_t)type_maximum(type));
    }
}

struct value_type type_of_any_field(void)
{
    return type_of_kinds(IS_EMPTY | IS_NUMBER | IS_STRING | IS_ENTITY | IS_PROTOTYPE |
                         IS_REFERENCE | IS_VECTOR);
}

bool frozen_equal(const struct frozen *first, const struct frozen *second)
{
    if (first == second || !first || !second || first->kind != second->kind) {
        return first == second;
    }
    switch (first->kind) {
    case FROZEN_INTEGER:
    case FROZEN_FLOAT:
        return first->as.integer == second->as.integer;
    case FROZEN_STRING:
        return first->as.string.length == second->as.string.length &&
               memcmp(first->as.string.bytes, second->as.string.bytes, first->as.string.length) ==
                   0;
    case FROZEN_DECLARATION:
        return first->as.declaration == second->as.declaration;
    case FROZEN_RECORD:
        return first->as.record == second->as.record;
    case FROZEN_TABLE:
        return first->as.table == second->as.table;
    default:
        return first->kind <= FROZEN_TRUE;
    }
}

/* A member is joined if both sides have its kinds, and otherwise taken from the side that has them.
 */
static void join_numbers(struct value_type *type, const struct value_type *other, uint32_t both)
{
    if (both & IS_INTEGER) {
        struct integer_range *range = &type->integers;
        range->low = other->integers.low < range->low ? other->integers.low : range->low;
        range->high = other->integers.high > range->high ? other->integers.high : range->high;
    } else if (other->kinds & IS_INTEGER) {
        type->integers = other->integers;
    }
    if (both & IS_FLOAT) {
        type->reals = (struct real_range){fmin(type->reals.low, other->reals.low),
                                          fmax(type->reals.high, other->reals.high)};
    } else if (other->kinds & IS_FLOAT) {
        type->reals = other->reals;
    }
    type->may_be_fraction |= other->may_be_fraction;
}

static void join_references(struct value_type *type, const struct value_type *other, uint32_t both)
{
    if (both & IS_REFERENCE) {
        bool is_same_place = type->place && other->place && strcmp(type->place, other->place) == 0;
        type->referent = type->referent == other->referent ? type->referent : NULL;
        type->place = is_same_place ? type->place : NULL;
    } else if (other->kinds & IS_REFERENCE) {
        type->referent = other->referent;
        type->place = other->place;
    }
    type->origins |= other->origins;
}

struct value_type join_types(struct analysis *analysis, struct value_type first,
                             struct value_type second)
{
    if ((first.kinds | second.kinds) & IS_UNKNOWN) {
        return type_of_kinds(IS_UNKNOWN);
    }
    uint32_t both = first.kinds & second.kinds;
    join_numbers(&first, &second, both);
    join_references(&first, &second, both);
    if (!(first.kinds & CONSTANT_KINDS)) {
        first.constant = second.constant;
    } else if ((second.kinds & CONSTANT_KINDS) && !frozen_equal(first.constant, second.constant)) {
        first.constant = NULL;
    }
    first.layout = both & IS_TABLE ? merge_layouts(analysis, first.layout, second.layout)
                   : first.layout  ? first.layout
                                   : second.layout;
    first.callables = both & IS_FUNCTION
                          ? unite_callables(analysis, first.callables, second.callables)
                      : first.callables ? first.callables
                                        : second.callables;
    first.cell = first.cell ? first.cell : second.cell;
    first.kinds |= second.kinds;
    return first;
}

static int64_t round_up(int64_t high)
{
    static const int64_t limits[] = {0, UINT8_MAX, INT32_MAX, INT64_C(1) << 40};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (high <= limits[i]) {
            return limits[i];
        }
    }
    return INT64_MAX;
}

static int64_t round_down(int64_t low)
{
    return low >= 1 ? 1 : low >= 0 ? 0 : low >= INT32_MIN ? INT32_MIN : INT64_MIN;
}

static bool widen_ranges(struct value_type *type, const struct value_type *old)
{
    bool lower = type->integers.low < old->integers.low;
    bool higher = type->integers.high > old->integers.high;
    bool integers_grew = (old->kinds & IS_INTEGER) && (lower || higher);
    bool reals_grew = (old->kinds & IS_FLOAT) &&
                      (type->reals.low < old->reals.low || type->reals.high > old->reals.high);
    if ((integers_grew || reals_grew) && type->widenings < FREE_WIDENINGS) {
        type->widenings++;
        return true;
    }
    if (integers_grew) {
        type->integers.low = lower ? round_down(type->integers.low) : type->integers.low;
        type->integers.high = higher ? round_up(type->integers.high) : type->integers.high;
    }
    if (reals_grew) {
        double most = fmax(-type->reals.low, type->reals.high) <= 0x1p31 ? 0x1p31 : INFINITY;
        type->reals = (struct real_range){-most, most};
    }
    return integers_grew || reals_grew;
}

bool widen_type(struct analysis *analysis, struct value_type *target, struct value_type type)
{
    struct value_type old = *target;
    *target = join_types(analysis, old, type);
    return widen_ranges(target, &old) || target->kinds != old.kinds ||
           target->origins != old.origins || target->may_be_fraction != old.may_be_fraction ||
           target->constant != old.constant || target->callables != old.callables ||
           target->referent != old.referent || target->place != old.place;
}

static uint32_t kind_of_constant(const struct frozen *constant)
{
    switch (constant->kind) {
    case FROZEN_FLOAT:
        return IS_FLOAT;
    case FROZEN_STRING:
        return IS_STRING;
    case FROZEN_VECTOR:
        return IS_VECTOR;
    case FROZEN_DECLARATION:
        return IS_PROTOTYPE | IS_DECLARATION | IS_REFERENCE;
    case FROZEN_RECORD:
        return IS_REFERENCE;
    default:
        return IS_TABLE;
    }
}

struct value_type narrow_type(struct value_type type, uint32_t kinds)
{
    kinds &= type.kinds;
    struct value_type part = {.kinds = kinds};
    if (kinds & IS_INTEGER) {
        part.integers = type.integers;
    }
    if (kinds & IS_FLOAT) {
        part.reals = type.reals;
        part.may_be_fraction = type.may_be_fraction;
    }
    if (kinds & IS_REFERENCE) {
        part.origins = type.origins;
        part.referent = type.referent;
        part.place = type.place;
    }
    part.constant =
        type.constant && (kinds & kind_of_constant(type.constant)) ? type.constant : NULL;
    part.layout = kinds & IS_TABLE ? type.layout : NULL;
    part.callables = kinds & IS_FUNCTION ? type.callables : NULL;
    part.cell = kinds & IS_CELL ? type.cell : NULL;
    return part;
}

struct value_type with_nil(struct value_type type)
{
    type.kinds |= IS_NIL;
    return type;
}

const struct lua_string *constant_string(struct value_type type)
{
    bool is_string = (type.kinds & ~(uint32_t)IS_EMPTY) == IS_STRING;
    return is_string && type.constant ? &type.constant->as.string : NULL;
}

const char *constant_name(struct value_type type)
{
    const struct lua_string *string = type.kinds == IS_STRING ? constant_string(type) : NULL;
    return string && strlen(string->bytes) == string->length ? string->bytes : NULL;
}

const struct declaration *constant_declaration(struct value_type type)
{
    uint32_t kinds = type.kinds & ~(uint32_t)IS_EMPTY;
    return (kinds == IS_DECLARATION || kinds == IS_PROTOTYPE) && type.constant
               ? type.constant->as.declaration
               : NULL;
}

bool is_constant_integer(struct value_type type)
{
    return type.kinds == IS_INTEGER && type.integers.low == type.integers.high;
}

const struct type *plain_referent(struct value_type type)
{
    bool is_plain = type.origins == MAY_BE_READ_ONLY ||
                    !(type.origins & (MAY_BE_READ_ONLY | MAY_BE_INITIALIZER));
    return is_plain ? type.referent : NULL;
}

uint32_t kind_of_vector(uint32_t size)
{
    return (uint32_t)IS_VEC2 << (size - 2);
}

uint32_t size_of_vector(uint32_t kinds)
{
    return kinds == IS_VEC2 ? 2 : kinds == IS_VEC3 ? 3 : kinds == IS_VEC4 ? 4 : 0;
}

int lane_named(const char *name)
{
    static const char lanes[] = "xyzw";
    const char *lane = name[0] && !name[1] ? strchr(lanes, name[0]) : NULL;
    return lane ? (int)(lane - lanes) : -1;
}

void clear_list(struct list_type *list)
{
    *list = (struct list_type){.items = {list->items.items, 0, list->items.capacity},
                               .least_with_first = UINT32_MAX,
                               .is_reached = true};
}

/* Where the first is always nil, `least_with_first` is true of any count. */
static void set_least(struct list_type *list, uint32_t least, uint32_t least_with_first)
{
    list->least = least;
    list->least_with_first = list_item(list, 0).kinds == IS_NIL ? UINT32_MAX : least_with_first;
}

void append_type(struct analysis *analysis, struct list_type *list, struct value_type type)
{
    type.widenings = 0;
    ARRAY_PUSH(analysis->arena, &list->items, type);
    list->is_reached &= type.kinds != 0;
    set_least(list, (uint32_t)list->items.count, (uint32_t)list->items.count);
}

void append_tail(struct analysis *analysis, struct list_type *list, const struct list_type *tail,
                 size_t first)
{
    bool is_whole = list->items.count == 0 && first == 0;
    uint32_t least = list->least + (tail->least > first ? tail->least - (uint32_t)first : 0);
    for (size_t i = first; i < tail->items.count; i++) {
        ARRAY_PUSH(analysis->arena, &list->items, tail->items.items[i]);
    }
    list->is_reached &= tail->is_reached;
    list->is_open = tail->is_open;
    list->rest = tail->rest;
    set_least(list, least, is_whole ? tail->least_with_first : least);
}

void append_open(struct list_type *list, struct value_type rest)
{
    list->is_open = rest.kinds != 0;
    list->rest = rest;
    set_least(list, list->least, list->least);
}

struct value_type list_item(const struct list_type *list, size_t index)
{
    if (!list->is_reached) {
        return (struct value_type){0};
    }
    struct value_type item = index < list->items.count ? list->items.items[index] : list->rest;
    return index < list->least ? item : with_nil(item);
}

struct value_type list_items(struct analysis *analysis, const struct list_type *list, size_t first)
{
    struct value_type all = list->rest;
    for (size_t i = first; i < list->items.count; i++) {
        all = join_types(analysis, all, list->items.items[i]);
    }
    return all;
}

bool widen_list_type(struct analysis *analysis, struct list_type *list,
                     const struct list_type *values)
{
    if (!values->is_reached) {
        return false;
    }
    struct list_type old = *list;
    if (!old.is_reached) {
        list->least = values->least;
        list->least_with_first = values->least_with_first;
        list->is_reached = true;
    }
    size_t count = values->items.count;
    size_t most = !old.is_reached ? count : MOST_OPTIONAL_ITEMS;
    while (list->items.count < count && list->items.count < most) {
        ARRAY_PUSH(analysis->arena, &list->items, old.rest);
    }
    bool has_changed = !old.is_reached || list->items.count != old.items.count;
    for (size_t i = 0; i < list->items.count; i++) {
        has_changed |= widen_type(analysis, &list->items.items[i],
                                  i < count ? values->items.items[i] : values->rest);
    }
    has_changed |=
        widen_type(analysis, &list->rest, list_items(analysis, values, list->items.count));
    list->is_open = list->rest.kinds != 0;
    list->least = values->least < list->least ? values->least : list->least;
    if (values->least_with_first < list->least_with_first) {
        list->least_with_first = values->least_with_first;
    }
    return has_changed || list->least != old.least ||
           list->least_with_first != old.least_with_first;
}
