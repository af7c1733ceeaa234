/* What is known at build time about a Lua value: the set of things that it can be. The set never
 * leaves out a possibility, so a check may reject what fails for all of it, and compiled code need
 * handle nothing else. */
#ifndef NTLC_INFERRED_H
#define NTLC_INFERRED_H

#include "model.h"

enum {
    KIND_NIL = 1 << 0,
    KIND_FALSE = 1 << 1,
    KIND_TRUE = 1 << 2,
    KIND_INTEGER = 1 << 3,
    KIND_FLOAT = 1 << 4,
    KIND_STRING = 1 << 5,
    KIND_VEC2 = 1 << 6,
    KIND_VEC3 = 1 << 7,
    KIND_VEC4 = 1 << 8,
    KIND_ENTITY = 1 << 9,
    KIND_PROTOTYPE = 1 << 10,
    /* A set holds at most one of these, which `type` and `detail` describe. */
    KIND_REFERENCE = 1 << 11,   /* To a record, an array or a list of `type`. */
    KIND_INITIALIZER = 1 << 12, /* Of `type`; detail.table names its fields, or is NULL. */
    KIND_TABLE = 1 << 13,       /* One of detail.tables, which libraries hold. */
    KIND_DECLARATION = 1 << 14, /* A bare `Health`, an enum, a function of the globals. */
    KIND_BUILTIN = 1 << 15,
    KIND_FUNCTION = 1 << 16,
    KIND_CHOICE = 1 << 17, /* One of the library functions that detail.tables stand for. */
    /* Anything at all. It stands alone. */
    KIND_UNKNOWN = 1 << 18,

    KINDS_BOOLEAN = KIND_FALSE | KIND_TRUE,
    KINDS_FALSY = KIND_NIL | KIND_FALSE,
    KINDS_NUMBER = KIND_INTEGER | KIND_FLOAT,
    KINDS_PLAIN = KIND_NIL | KINDS_BOOLEAN | KINDS_NUMBER | KIND_STRING,
    KINDS_VECTOR = KIND_VEC2 | KIND_VEC3 | KIND_VEC4,
    KINDS_CALLABLE = KIND_DECLARATION | KIND_BUILTIN | KIND_FUNCTION | KIND_CHOICE,
    KINDS_DETAILED = KIND_REFERENCE | KIND_INITIALIZER | KIND_TABLE | KINDS_CALLABLE,
};

/* Where the target of a reference or an initializer can be. */
enum {
    ORIGIN_WORLD = 1 << 0,    /* A component. */
    ORIGIN_SHARED = 1 << 1,   /* The globals, or the message in flight. */
    ORIGIN_CONSTANT = 1 << 2, /* A constant, or Tick. */
    ORIGIN_HERE = 1 << 3,     /* A free value that this function made. */
    ORIGIN_CALLER = 1 << 4,   /* A free value that a function further out made. */
};

/* The length of a string that may be longer than a compiled handler should keep on its stack. */
enum {
    UNBOUNDED_LENGTH = 1 << 16
};

struct table_set {
    ARRAY(const struct known_table *) tables; /* By their numbers. */
};

/* A zeroed one is the empty set: the value of what is never reached, or always fails. */
struct inferred {
    uint32_t kinds;
    uint32_t origins;
    uint32_t length;      /* The most bytes of a string. */
    bool is_borrowed;     /* A string may be in memory that changes, such as a field. */
    bool may_be_fraction; /* A float may be no whole number. */
    const struct type *type;
    const char *place; /* "Bag.Items": the field that holds an array, if it is always that one. */
    union {
        const void *any;
        const struct lua_expression *table;
        const struct table_set *tables;
        const struct declaration *declaration;
        const struct builtin *builtin;
        struct closure *closure;
    } detail;
};

/* The values of a list of expressions, or the results of a call. */
struct inferred_list {
    ARRAY(struct inferred) values; /* One that may be missing includes nil. */
    size_t least;                  /* How many there always are. */
    bool is_open;                  /* Any number of unknown ones may follow. */
    bool is_reached;               /* False for the results of a call that never returns. */
};

/* Makes equal sets of tables the same pointer. Start one as `{.arena = arena}`. */
struct table_sets {
    struct arena *arena;
    struct map by_numbers;
};

/* The set of these tables, which may repeat and are reordered. */
const struct table_set *table_set_of(struct table_sets *sets, const struct known_table **tables,
                                     size_t count);

struct inferred inferred_of(uint32_t kinds);
struct inferred inferred_unknown(void);

/* What reading a field of that type gives. `place` names the field. */
struct inferred inferred_of_field(const struct type *type, uint32_t origins, const char *place);

struct inferred inferred_join(struct table_sets *sets, struct inferred first,
                              struct inferred second);

/* The part of the set that has one of `kinds`. Of an unknown value that is all of it. */
struct inferred inferred_only(struct inferred value, uint32_t kinds);
struct inferred inferred_truthy(struct inferred value);
struct inferred inferred_falsy(struct inferred value);

/* What tostring() and `..` give. */
struct inferred inferred_printed(struct inferred value);
struct inferred inferred_concatenation(struct inferred left, struct inferred right);

bool inferred_equal(struct inferred first, struct inferred second);

/* The kinds that matter to an operation which fails on nil and false. */
uint32_t inferred_substance(struct inferred value);

/* The record that a reference leads to, if it is declared as `kind`; or NULL. */
const struct record *inferred_record(struct inferred value, enum declaration_kind kind);

/* The record that a bare name stands for, likewise. */
const struct record *inferred_named_record(struct inferred value, enum declaration_kind kind);

/* The message that a value is, or names; or NULL. */
const struct record *inferred_message(struct inferred value);

/* The value as a function sees it that is called from where the value is. */
struct inferred inferred_for_callee(struct inferred value);

/* The item of a list, with nil for one past its end. */
struct inferred inferred_at(const struct inferred_list *list, size_t index);

/* KIND_VEC2 for 2, and back. The second gives zero unless `kinds` is exactly one kind of vector. */
uint32_t vector_kind(uint32_t size);
uint32_t vector_size(uint32_t kinds);

/* From 0 for "x" to 3 for "w", or -1. */
int vector_lane(const char *name);

/* For messages: "a string", "the component Health". */
const char *inferred_describe(struct arena *arena, struct inferred value);

#endif
