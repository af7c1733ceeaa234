/* The structs, items, arrays and lists that Lua values hold. Such a value keeps that very thing:
 * the hooks of <ntl/body.h> point its reference at the new place when the thing moves, and at a
 * detached copy when it is replaced or removed.
 *
 * Each back end has a set in the context. A whole component or message never moves while a handler
 * runs, and needs no entry, but for a stored message. Nor does anything that never changes. */
#ifndef NTL_DISPATCH_PARTS_H
#define NTL_DISPATCH_PARTS_H

#include <ntl/body.h>

/* Both sets share one copy of what is replaced, so that a write through either shows in the other.
 * The first owner that holds any of it supplies the memory. So the VM keeps a copy for as long as
 * ntl_parts_any_within says, and an entry of compiled code may point into one of the VM's. */
typedef enum ntl_parts_owner {
    NTL_PARTS_OF_VM,
    NTL_PARTS_OF_COMPILED,
    NTL_PARTS_OWNERS
} ntl_parts_owner;

enum {
    NTL_PARTS_FIRST_BITS = 5
};

/* All zero is an empty set. The owner fills in the first three members before it adds an entry. */
typedef struct ntl_parts {
    /* Memory for a value of the type, aligned to eight bytes; or NULL, which makes the action a
     * runaway. It must not jump, and must not change a set or free an entry. If the type grows,
     * the value that is put there is owned, and the owner must release it in the end. */
    void *(*allocate)(void *owner, const ntl_type *type);
    /* Told of each entry whose address has changed, or whose block now belongs to a copy. May be
     * NULL. The same rules hold. */
    void (*moved)(void *owner, ntl_part_ref *ref, bool into_copy);
    void *owner;

    ntl_part_ref *inner; /* the entries that may lie within something else */
    ntl_part_ref *roots; /* those of whole copies, which no search of a range need look at */
    size_t count;
    size_t inner_count;
    unsigned extra_bits;
    ntl_part_ref **buckets; /* NULL while the first ones do */
    ntl_part_ref *first_buckets[1 << NTL_PARTS_FIRST_BITS];
} ntl_parts;

/* The entry for that thing, or NULL. */
ntl_part_ref *ntl_parts_find(ntl_parts *set, const ntl_type *type, const void *address);

/* Adds an entry whose `address` and `type` are set, and which `find` does not find. Cannot fail.
 * The entry must stay where it is until it is taken out. */
void ntl_parts_add(ntl_context *context, ntl_parts *set, ntl_part_ref *ref);

/* Does nothing if the entry is out already. One is taken out when its memory is freed by a
 * teardown or a removal, and when another entry moves to its place. */
void ntl_parts_remove(ntl_context *context, ntl_parts *set, ntl_part_ref *ref);

/* Takes out the entries for which `keeps` is false. */
void ntl_parts_filter(ntl_context *context, ntl_parts *set,
                      bool (*keeps)(void *user, const ntl_part_ref *ref), void *user);

/* Takes out all entries, whose memory must still be there. */
void ntl_parts_clear(ntl_context *context, ntl_parts *set);

/* Whether either set holds the thing or a part of it. */
bool ntl_parts_any_within(ntl_context *context, const ntl_type *type, void *address);

/* Gives those who hold the thing, or a part of it, a plain copy, which takes over its blocks.
 * `is_kept` becomes true if there were any. False in a runaway. */
bool ntl_parts_detach(ntl_context *context, const ntl_type *type, void *address, bool *is_kept);

/* The hook for `count` items that go from one address to another, without their blocks. */
void ntl_parts_move_items(ntl_context *context, const ntl_type *type, void *from, void *to,
                          size_t count);

/* ntl_body_discard for each field or item that lies wholly in `size` bytes from `offset`. */
bool ntl_parts_overwrite(ntl_context *context, const ntl_type *type, void *address, size_t offset,
                         size_t size);

/* ntl_insert_item, with the hooks. */
void *ntl_parts_insert_item(ntl_context *context, const ntl_type *list, void *address,
                            uint32_t position);

/* For a component that moves to `to`, or is freed if that is NULL. Only a test holds a part then.
 */
void ntl_parts_relocate(ntl_context *context, const ntl_type *type, void *address, void *to);

void ntl_parts_release(ntl_context *context);

#endif
