/* What a body calls to copy, change and free values that grow. Games use <ntl/growing.h> instead.
 *
 * A value is **owned** if it holds its own blocks of the world's memory: so is all in a component,
 * in the globals and in a message on its way, and whatever Lua may change. It must be released
 * once. Any other is **borrowed**, and only read: a default, a constant, a plain copy of the bytes
 * of another, or what a host passes in. In a temporary, an owned string or list of plain values
 * may also lie on the stack, with a capacity of zero, until it grows.
 *
 * These take any type, and do the plain thing for one that is flat. They keep the references that
 * Lua holds right. One that fails changes nothing, and leaves an error that names `place`. */
#ifndef NTL_BODY_GROWING_H
#define NTL_BODY_GROWING_H

#include <ntl/body_maps.h>

enum {
    /* The most bytes of a string, items of a list or entries of a map. */
    NTL_MAX_GROWING_COUNT = 1 << 30,
    /* Stored messages within each other. It bounds every recursion over a value, provided that Lua
     * gets a stored message read-only if it could hold another. */
    NTL_MAX_MESSAGE_DEPTH = 32
};

/* Makes a borrowed value an owned one, by copying what it points to. A map loses the keys that are
 * gone entities. After a failure, all in it that grows is empty. */
NTL_API bool ntl_body_own(ntl_context *context, const char *place, const ntl_type *type,
                          void *value);

/* Frees what an owned value points to, and empties all in it that grows. Lua must hold no part of
 * it that it will use again. */
NTL_API void ntl_body_release(ntl_context *context, const ntl_type *type, void *value);

/* The same for a value of which Lua may hold parts: those get it instead. False in a runaway. */
NTL_API bool ntl_body_discard(ntl_context *context, const ntl_type *type, void *value);

/* Stores a copy of any value over an owned one. `from` may lie within `to`. */
NTL_API bool ntl_body_store(ntl_context *context, const char *place, const ntl_type *type, void *to,
                            const void *from);

/* The calls that take `owned` use that value up, even if they fail: it is a temporary, of which Lua
 * holds no part, and it is left with nothing to release. */
NTL_API bool ntl_body_move(ntl_context *context, const ntl_type *type, void *to, void *owned);

/* Checks the text as ntl_body_store_string does. It may lie within the old text. */
NTL_API bool ntl_body_store_text(ntl_context *context, const char *place, ntl_text *to,
                                 const char *text, size_t length);

/* Gives a `T[..]` room for `count` items in all. */
NTL_API bool ntl_body_reserve(ntl_context *context, const char *place, const ntl_type *type,
                              ntl_growing *list, uint64_t count);

/* For a `T[..]`, or a `T[..N]` that is not full. Positions count from zero, and must be in range.
 * While `count` is below `capacity`, a plain store and an increment append too. */
NTL_API bool ntl_body_insert_item(ntl_context *context, const char *place, const ntl_type *type,
                                  void *list, uint32_t position, void *owned);
NTL_API bool ntl_body_remove_item(ntl_context *context, const ntl_type *type, void *list,
                                  uint32_t position);

/* Stores under a key, and returns the entry or NULL. It checks a key that is text. A number must be
 * a value of the key's type, and an entity must exist. With a NULL `owned` it only finds or adds
 * the entry, and a new one's value is all zero. */
NTL_API unsigned char *ntl_body_put(ntl_context *context, const char *place, const ntl_type *type,
                                    ntl_growing *map, ntl_map_key key, void *owned);

/* The same for a number that is absent, and a flat value, which the caller then writes. */
NTL_API unsigned char *ntl_body_add_number(ntl_context *context, const char *place,
                                           const ntl_type *type, ntl_growing *map, uint64_t bits);

/* Does nothing if the key is absent. False in a runaway. */
NTL_API bool ntl_body_remove_key(ntl_context *context, const ntl_type *type, ntl_growing *map,
                                 ntl_map_key key);

/* Words the error for a loop that ntl_map_has_grown ends. */
NTL_API NTL_COLD void ntl_body_refuse_insertion(ntl_context *context, const char *place);

/* Closes the gaps of each map in an owned value, and sets its count, before C code sees it. */
NTL_API void ntl_body_show_to_c(ntl_context *context, const ntl_type *type, void *value);

/* The same for the arguments of the native handler that is about to run. */
NTL_API void ntl_body_show_to_native(ntl_context *context, void *self, void *message);

/* Goes with each reference to a global that grows, if a store through it may follow. A frame copies
 * only those that it hears of. `field` is that of the globals themselves. */
NTL_API void ntl_body_note_growing_global(ntl_context *context, const void *field);

/* The bytes of all owned values, by which a collector can pace itself. */
NTL_API NTL_PURE size_t ntl_body_growing_bytes(const ntl_context *context);

#endif
