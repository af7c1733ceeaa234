/* The built-ins that compiled code carries out in C, or has the VM carry out. Those that call back
 * into Lua or look at metatables are in prelude.lua, and made of the ones named "c.something". */
#ifndef NTLC_NATIVES_H
#define NTLC_NATIVES_H

#include "types.h"

/* Those whose results depend on their arguments, or whose C is more than one expression. */
enum native_id {
    NATIVE_PLAIN,
    NATIVE_ABS,
    NATIVE_ROUND,
    NATIVE_MAX,
    NATIVE_MIN,
    NATIVE_RANDOM,
    NATIVE_TYPE,
    NATIVE_BYTE,
    NATIVE_APPLY,
    NATIVE_COUNT,
    NATIVE_DROP,
    NATIVE_PICK,
    NATIVE_SPREAD,
    NATIVE_SHIFT,
    NATIVE_METATABLE,
    NATIVE_SET_METATABLE,
    NATIVE_KEY,
    NATIVE_SEARCH,
    NATIVE_CAPTURES,
    NATIVE_RAISE,
    NATIVE_REFUSE,
    NATIVE_SWAP_HANDLER,
    NATIVE_ITEM,
    NATIVE_INSERT,
    NATIVE_REMOVE,
    NATIVE_COPY,
    NATIVE_SEND,
    NATIVE_FORWARD,
    NATIVE_POST,
    NATIVE_SPAWN,
    NATIVE_ADD,
    NATIVE_CHILDREN,
    NATIVE_NEXT_CHILD,
    NATIVE_END_CHILDREN,
    NATIVE_PARENT,
    NATIVE_WAITING,
    NATIVE_TYPEOF,
    NATIVE_IS_KEYED,
    NATIVE_SEEK,
    NATIVE_ADVANCE,
    NATIVE_ENTRY_KEY,
    NATIVE_ENTRY_VALUE,
};

enum {
    /* The lowest bits are the effects of analysis.h. */
    NATIVE_EFFECTS = 0x7,
    USES_WORLD = 1 << 3,
    ALLOCATES = 1 << 4,
    IS_EXACT = 1 << 5,     /* Surplus arguments are an error, or mean something else. */
    GIVES_STATUS = 1 << 6, /* Its code is an ntl_status, and its result whether that is NTL_OK. */
    MAY_DECLINE = 1 << 7,  /* Its code gives NULL for arguments that the VM then refuses. */
    MAY_RAISE = 1 << 8,    /* Its code gives NULL or false, and leaves the context an error. */
    GIVES_MANY = 1 << 9,   /* Any number of results. */
    KEEPS_TEXT = 1 << 10,  /* Its result may point into a string that it was given. */
    TAKES_NIL = 1 << 11,   /* The built-in does, unlike this code, and booleans too. */
    SPELLS = 1 << 12,      /* Its code calls no __tostring. */
};

/* `parameters` has a word for each, such as "i" or, with a default in C, "i=1". A `*` after the
 * last takes any number.
 *
 *     n  a number, as a double     I  an integer    s  a string     m  a declared message
 *     f  a number, as a float      F  a float       e  an entity    c  a component's name
 *     N  a number, as it is        b  any truth     p  a prototype  z  an initializer
 *     i  a whole number            v  any value     t  a table      q  an array or a list
 *     V  a vector, the size of the first            o  a state      l  a list to change
 *     2, 3  a vector of that size                   r  a reference  T  a table, or nil
 *     H  a function, or nil                         M  the name of any message
 *
 * In `code`, $1 is the first argument, $* the rest as ntl_values, $V "vec2" or its like, and $@ the
 * memory for a `state`. Without code, the VM runs `script`, or else the built-in of that name. */
struct native {
    const char *name;
    const char *parameters;
    const char *code;
    uint32_t result; /* Its kinds; zero for no result. */
    uint32_t flags;
    enum native_id id;
    const char *refusal; /* A condition in C under which the VM words an error. */
    const char *state;   /* The C type of a result that is one. */
    const char *script;
};

/* It ends with a nameless one. Those of one name follow each other, the most special first. */
extern const struct native natives[];

struct native_parameter {
    char letter;          /* Zero past the last. */
    const char *fallback; /* Or NULL. */
    int fallback_length;
    bool repeats;
};

struct native_parameter native_parameter(const struct native *native, size_t index);

/* The kinds of that argument with which the native's own code can go on. */
uint32_t accepted_kinds(struct native_parameter parameter, struct value_type argument,
                        struct value_type first);

#endif
