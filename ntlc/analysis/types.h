/* What is known at build time of a Lua value: the set of things that it can be. The set never
 * leaves out a possibility, so a check may reject what fails for all of it, and compiled code need
 * handle nothing else. */
#ifndef NTLC_TYPES_H
#define NTLC_TYPES_H

#include "ir.h"

/* What the target of a reference can be. */
enum {
    MAY_BE_WRITABLE = 1 << 0,
    MAY_BE_READ_ONLY = 1 << 1,
    MAY_BE_PART = 1 << 2, /* A writable field or item, which a store or a sort may displace. */
    MAY_BE_INITIALIZER = 1 << 3, /* It is writable too, unless it is a library's. */
};

/* The kinds that `constant` speaks of. An integer is constant when its range is one number. */
enum {
    CONSTANT_KINDS =
        IS_FLOAT | IS_STRING | IS_PROTOTYPE | IS_DECLARATION | IS_REFERENCE | IS_VECTOR | IS_TABLE
};

struct integer_range {
    int64_t low;
    int64_t high;
};

/* Either both ends are finite, or it is all floats and NaN too. */
struct real_range {
    double low;
    double high;
};

/* Equal sets are the same pointer. */
struct callable_set {
    ARRAY(struct callable *) members; /* By their numbers. */
    uint64_t hash;
    uint32_t number;
    struct callable_set *next;            /* With the same hash. */
    struct function_instance *dispatcher; /* If they are many: what chooses among them. */
};

/* A zeroed one is the empty set: the value of what is never reached, or always fails. Members for
 * kinds that it lacks are zero. */
struct value_type {
    uint32_t kinds;
    uint8_t origins;
    uint8_t widenings;    /* How often a range has grown, where a type gathers many. */
    bool may_be_fraction; /* A float may be no whole number. */
    struct integer_range integers;
    struct real_range reals;
    const struct frozen *constant; /* The one value that it has of the CONSTANT_KINDS, or NULL. */
    struct layout *layout;         /* Of its tables. */
    const struct callable_set *callables;
    const struct type *referent; /* NULL for references of several types. See is_any_message. */
    const char *place;           /* "Bag.Items", if a reference is always to that field. */
    struct cell *cell;
};

/* The values of a list of expressions, or the results of a call. A zeroed one is never reached. */
struct list_type {
    ARRAY(struct value_type) items; /* What each is, if it is there. */
    uint32_t least;                 /* How many there always are. */
    uint32_t least_with_first;      /* Likewise, unless the first is nil or missing. */
    bool is_reached;
    bool is_open;           /* Any number of further values may follow. */
    struct value_type rest; /* Those. */
};

struct analysis;

struct value_type type_of_kinds(uint32_t kinds);
struct value_type type_of_integers(int64_t low, int64_t high);
struct value_type type_of_reals(double low, double high);

/* What reading a field or an item gives. `origins` are those of what holds it. */
struct value_type type_of_field(const struct type *type, uint32_t origins, const char *place);

/* A whole record, array or list that may be changed. */
struct value_type type_of_whole(const struct type *type);

/* Whatever a field of any type can give. */
struct value_type type_of_any_field(void);

/* Tables that meet in one value come to share a layout. */
struct value_type join_types(struct analysis *analysis, struct value_type first,
                             struct value_type second);

/* Joins into a type that gathers values over many passes, and so must stop growing. Returns whether
 * it changed. */
bool widen_type(struct analysis *analysis, struct value_type *target, struct value_type type);

/* The part of the set that has one of `kinds`. */
struct value_type narrow_type(struct value_type type, uint32_t kinds);

struct value_type with_nil(struct value_type type);

/* The value of a type that is one string, or that and nil or booleans; else NULL. The second is
 * for strings that can name a field, which hold no zero byte. */
const struct lua_string *constant_string(struct value_type type);
const char *constant_name(struct value_type type);

/* Likewise. */
const struct declaration *constant_declaration(struct value_type type);

bool is_constant_integer(struct value_type type);

/* What its references lead to, if compiled code can work on that without asking the VM. */
const struct type *plain_referent(struct value_type type);

bool frozen_equal(const struct frozen *first, const struct frozen *second);

static inline bool is_one_kind(uint32_t kinds)
{
    return kinds != 0 && (kinds & (kinds - 1)) == 0;
}

/* The kinds that matter to an operation which fails on nil and false. */
static inline uint32_t truthy_kinds(struct value_type value)
{
    return value.kinds & ~(uint32_t)IS_FALSY;
}

/* IS_VEC2 for 2, and back. The second gives zero unless `kinds` is exactly one kind of vector. */
uint32_t kind_of_vector(uint32_t size);
uint32_t size_of_vector(uint32_t kinds);

/* From 0 for "x" to 3 for "w", or -1. */
int lane_named(const char *name);

/* Makes the list empty, and reached. It keeps its memory. */
void clear_list(struct list_type *list);
void append_type(struct analysis *analysis, struct list_type *list, struct value_type type);

/* Appends the items of `tail` from `first` on. Nothing can be appended after it. */
void append_tail(struct analysis *analysis, struct list_type *list, const struct list_type *tail,
                 size_t first);

/* Ends the list with any number of such values. */
void append_open(struct list_type *list, struct value_type rest);

/* With nil if it may be missing. */
struct value_type list_item(const struct list_type *list, size_t index);

/* All that the items from `first` on can be. */
struct value_type list_items(struct analysis *analysis, const struct list_type *list, size_t first);

/* Makes `list` allow for `values` too, and returns whether that changed it. */
bool widen_list_type(struct analysis *analysis, struct list_type *list,
                     const struct list_type *values);

#endif
