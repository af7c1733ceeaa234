/* Fields that grow: `T[..]`, `string(..)`, `map<K, V>` and `message`.
 *
 * Each is a count and a pointer, and all zero is an empty one. To pass one in, set those two and
 * leave `capacity` zero: the call copies what they point to. One in the world belongs to the world.
 * C on the worker may read it and write its flat items in place, but assigns or resizes it only
 * with the calls below, or with their typed forms in the generated header.
 *
 * Thread and failures are as in <ntl/context.h>. `type` is that of the value, from the schema. A
 * pointer to an item is valid until its list or map changes, which any handler may bring about. */
#ifndef NTL_GROWING_H
#define NTL_GROWING_H

#include <ntl/schema.h>

#ifdef __cplusplus
#define NTL_ALIGN_POINTER alignas(8)
extern "C" {
#else
/* So that a struct has one layout, whatever the size of a pointer. */
#define NTL_ALIGN_POINTER _Alignas(8)
#endif

#ifdef __GNUC__
#define NTL_MAY_ALIAS __attribute__((may_alias))
#else
#define NTL_MAY_ALIAS
#endif

/* A list or a map of any type. A map's items are its entries, each a key and then a value, in the
 * order of their insertion. */
typedef struct NTL_MAY_ALIAS ntl_growing {
    uint32_t count;
    uint32_t capacity; /* for the runtime alone */
    NTL_ALIGN_POINTER void *items;
} ntl_growing;

/* A `string(..)`: `count` bytes of UTF-8. Those that come from the runtime are terminated. */
typedef struct NTL_MAY_ALIAS ntl_text {
    uint32_t count;
    uint32_t capacity;
    NTL_ALIGN_POINTER const char *bytes; /* may be NULL if it is empty */
} ntl_text;

/* A `message`: any declared one, or none if `id` is zero. */
typedef struct NTL_MAY_ALIAS ntl_message {
    ntl_id id;
    uint32_t capacity;
    NTL_ALIGN_POINTER void *value; /* its struct; when it is passed in, NULL is the default */
} ntl_message;

/* The text of a string that came from the runtime. Never NULL. */
static inline const char *ntl_text_of(const ntl_text *text)
{
    return text->bytes ? text->bytes : "";
}

/* Stores a copy of `from` over a field or an item in the world, of any type. */
NTL_API ntl_status ntl_context_store(ntl_context *context, const ntl_type *type, void *to,
                                     const void *from);

/* The same for `length` bytes of text. */
NTL_API ntl_status ntl_context_store_text(ntl_context *context, ntl_text *to, const char *bytes,
                                          size_t length);

/* The same for a message. An id of zero stores none, and a NULL `value` the message's default. */
NTL_API ntl_status ntl_context_store_message(ntl_context *context, ntl_message *to, ntl_id message,
                                             const void *value, size_t size);

/* Gives a list that many items. New ones have the default of their type. */
NTL_API ntl_status ntl_context_resize(ntl_context *context, const ntl_type *type, void *list,
                                      size_t count);

/* Inserts a copy of `item` in a list. Positions count from zero, and the list's count appends. */
NTL_API ntl_status ntl_context_insert(ntl_context *context, const ntl_type *type, void *list,
                                      size_t position, const void *item);

/* Removes the item at that position from a list. */
NTL_API ntl_status ntl_context_erase(ntl_context *context, const ntl_type *type, void *list,
                                     size_t position);

/* In the calls on maps, `key` is the address of a key; or for a string, its terminated text. */

/* Any thread that may read the map. The value of that key, or NULL. It searches a copy from its
 * start, and a map in the world by its hash. */
NTL_API void *ntl_map_find(const ntl_type *type, const void *map, const void *key);

/* Stores a copy of `value` under the key. An entity as a key must not be gone. */
NTL_API ntl_status ntl_context_put(ntl_context *context, const ntl_type *type, void *map,
                                   const void *key, const void *value);

/* Removes the entry of that key, or returns NTL_MISSING. The entries after it move up. */
NTL_API ntl_status ntl_context_erase_key(ntl_context *context, const ntl_type *type, void *map,
                                         const void *key);

#ifdef __cplusplus
}
#endif

#endif
