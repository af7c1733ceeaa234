/* The names that every body has, and the methods of entities, prototypes and vectors. */
#ifndef NTLC_BUILTINS_H
#define NTLC_BUILTINS_H

#include "arena.h"
#include "kinds.h"

enum builtin_scope {
    SCOPE_GLOBAL,
    SCOPE_TEST, /* Globals that only a .test has. */
    SCOPE_MATH,
    SCOPE_STRING,
    SCOPE_TABLE,
    SCOPE_UTF8,
    SCOPE_FAMILY, /* Its members are the schema's. */
    SCOPE_ENTITY,
    SCOPE_PROTOTYPE,
    SCOPE_VECTOR,
};

/* Those that a later pass must tell apart. */
enum builtin_id {
    BUILTIN_OTHER,
    BUILTIN_ARITHMETIC, /* Its result is of the kind of its arguments, as that of math.abs is. */
    BUILTIN_ASSERT,
    BUILTIN_AWAIT,
    BUILTIN_CHILDREN,
    BUILTIN_COPY,
    BUILTIN_CROSS,
    BUILTIN_EACH, /* Also its kin, which search by a field. */
    BUILTIN_EMIT,
    BUILTIN_EMITTED,
    BUILTIN_INSERT,
    BUILTIN_IPAIRS,
    BUILTIN_NEAREST,
    BUILTIN_PAIRS,
    BUILTIN_PARSE, /* It may read a number from text. */
    BUILTIN_PCALL,
    BUILTIN_PLAIN,  /* It tells nothing of what kind a value is. */
    BUILTIN_PLANAR, /* A method of vec2 alone. */
    BUILTIN_PROTOTYPES,
    BUILTIN_RANDOM,
    BUILTIN_REMOVE,
    BUILTIN_REQUIRE,
    BUILTIN_SEND,
    BUILTIN_SORT,
    BUILTIN_STOP,
    BUILTIN_TYPE,
    BUILTIN_UNPOST,
    BUILTIN_VECTOR,
};

/* `parameters` has a letter for each; those after `|` are optional, and `*` repeats the one before.
 *
 *     ?  anything     n  a number       N  a number, or a string that Lua converts to one
 *     s  a string     S  a string, or a number that Lua converts to one
 *     e  an entity    p  a prototype    v  a vector of the receiver's size
 *     m  a message    c  a component's name    i  an initializer    t  a table or an array
 *     f  a field      P  a vec2 or a vec3      o  that, or an entity
 *     r  a number, or a function if it is the last     y  a selector, or likewise
 *     x  a selector   w  a selector other than without(...)
 *
 * It is NULL for what is no function. */
struct builtin {
    const char *name;
    const char *parameters;
    enum builtin_scope scope;
    uint32_t result; /* The kinds of its one result; zero for none, IS_UNKNOWN for any number. */
    enum builtin_id id;
    enum builtin_scope members; /* Of a table such as `math`; otherwise SCOPE_GLOBAL. */
};

/* Each returns NULL for an unknown name, or past the last. */
const struct builtin *builtin_find(enum builtin_scope scope, const char *name);
const struct builtin *builtin_at(size_t index);

/* By a name as builtin_title gives it. The second gives `math` for "math.floor". */
const struct builtin *builtin_titled(const char *title);
const struct builtin *builtin_owner(const char *title);

/* False for a method that other sizes of vector have, but not the one of `kinds`. */
bool builtin_suits(const struct builtin *builtin, uint32_t kinds);

/* How many arguments it takes, without a method's receiver. The most may be SIZE_MAX. */
size_t builtin_least_arguments(const struct builtin *builtin);
size_t builtin_most_arguments(const struct builtin *builtin);

/* The letter for an argument that it takes. */
char builtin_parameter(const struct builtin *builtin, size_t index);

/* As a body writes it: "math.floor", "e:send". */
const char *builtin_title(struct arena *arena, const struct builtin *builtin);

#endif
