/* The plain values that every part of the API shares. */
#ifndef NTL_TYPES_H
#define NTL_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define NTL_API __attribute__((visibility("default")))
#elif defined(_WIN32) && defined(NTL_BUILDING_SHARED)
#define NTL_API __declspec(dllexport)
#else
#define NTL_API
#endif

/* To MinGW's GCC, "printf" is Microsoft's old one, which the runtime does not use. */
#if defined(__MINGW32__) && !defined(__clang__)
#define NTL_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define NTL_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define NTL_PRINTF(text, first)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ntl_world ntl_world;
typedef struct ntl_gateway ntl_gateway;
typedef struct ntl_context ntl_context;
typedef struct ntl_schema ntl_schema;

/* New statuses go at the end: their numbers are part of the ABI. */
#define NTL_STATUSES(X)                                                 \
    X(NTL_OK, "success")                                                \
    X(NTL_CANCELLED, "a handler cancelled the message")                 \
    X(NTL_GONE, "the entity is gone")                                   \
    X(NTL_MISSING, "the entity has no such component")                  \
    X(NTL_REQUIRED, "another component requires this one")              \
    X(NTL_INVALID, "an argument is invalid")                            \
    X(NTL_NO_MEMORY, "out of memory")                                   \
    X(NTL_LIMIT, "a limit of the world was reached")                    \
    X(NTL_RUNAWAY, "the action ran away and is being unwound")          \
    X(NTL_WRONG_THREAD, "a gateway was used from inside its own world") \
    X(NTL_SHUTTING_DOWN, "the world is shutting down")                  \
    X(NTL_FAILED, "the game's own code failed")                         \
    X(NTL_FILE_ERROR, "a file could not be read or written")            \
    X(NTL_DAMAGED, "the data is damaged, cut short or of another kind") \
    X(NTL_MISMATCH, "the data does not fit this schema")                \
    X(NTL_WOULD_LOSE, "loading would lose data")                        \
    X(NTL_DIVERGED, "the replay differs from the recording")

#define NTL_STATUS_ENUMERATOR(name, text) name,
typedef enum ntl_status {
    NTL_STATUSES(NTL_STATUS_ENUMERATOR)
} ntl_status;
#undef NTL_STATUS_ENUMERATOR

/* Any thread. A static description of the status; never NULL. */
NTL_API const char *ntl_status_text(ntl_status status);

/* Names one entity for good: once that is gone, it never names another. Zero is null. */
typedef uint64_t ntl_entity;

/* Names a posted message, for unposting it. Zero is null. */
typedef int64_t ntl_timer;

/* A union of family bits. */
typedef uint64_t ntl_families;

/* Names a declaration of one schema: the first id of its kind plus its index in the schema's array.
 * Carrying the kind lets a call refuse a component where a prototype belongs. Zero is null. */
typedef uint32_t ntl_id;

enum {
    NTL_FIRST_COMPONENT = 0x1000000,
    NTL_FIRST_MESSAGE = 0x2000000,
    NTL_FIRST_PROTOTYPE = 0x3000000,
    NTL_FIRST_VIEW = 0x4000000
};

/* The built-in messages come first in every schema. Only the world sends them. */
enum {
    NTL_MESSAGE_TICK = NTL_FIRST_MESSAGE,
    NTL_MESSAGE_SPAWNED,
    NTL_MESSAGE_DESTROYED,
    NTL_MESSAGE_INSTALLED,
    NTL_MESSAGE_UNINSTALLED,
    NTL_MESSAGE_LOADED,
    NTL_FIRST_DECLARED_MESSAGE
};

/* What a native handler of Tick receives. */
typedef struct ntl_tick_message {
    float Dt;
} ntl_tick_message;

/* What a native handler of any other built-in message receives. */
typedef struct ntl_empty_message {
    char unused;
} ntl_empty_message;

typedef struct ntl_vec2 {
    float x, y;
} ntl_vec2;

typedef struct ntl_vec3 {
    float x, y, z;
} ntl_vec3;

typedef struct ntl_vec4 {
    float x, y, z, w;
} ntl_vec4;

/* Values for some fields of a component: the `size` bytes at `value` go to `offset` in it. A size
 * of zero names the component and sets nothing. Later initializers override earlier ones. */
typedef struct ntl_initializer {
    ntl_id component;
    uint32_t offset;
    uint32_t size;
    const void *value;
} ntl_initializer;

/* An initializer of one field, in C: NTL_FIELD(Game_Health, Points, 30). It points into the
 * enclosing block, so use it there. */
#define NTL_FIELD(component, field, ...)                                     \
    ((ntl_initializer){component##_id, (uint32_t)offsetof(component, field), \
                       (uint32_t)sizeof(((component *)0)->field),            \
                       &(component){.field = __VA_ARGS__}.field})

#ifdef __cplusplus
}
#endif

#endif
