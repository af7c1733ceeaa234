/* What the nodes of a schema's `waits` mean. ntlc includes this too. Games do not.
 *
 * A name is known by its key, which ntl_key_of_bytes gives. The first node is the root.
 *
 *     node      key                bits                      children
 *     root      -                  has Interrupted built in  handlers
 *     handler   its index          -                         its function
 *     function  its name           the kinds of its sites    sites
 *     site      -                  line, file << 32          three groups, as below
 *     local     its name           -                         a type for each instance
 *     type      a field's name     kinds, origins << 32      none, or four groups
 *     constant  its path           see below                 -
 *
 * A site is a wait, or a call that may lead to one. */
#ifndef NTL_WAITING_NODES_H
#define NTL_WAITING_NODES_H

#include <stddef.h>
#include <stdint.h>

/* The groups of a site. */
enum {
    /* In the order in which they are kept. The bits of one say that it holds what the site calls.
     */
    NTL_SITE_LOCALS,
    NTL_SITE_CALLEES,  /* functions; its bits are the site's kind */
    NTL_SITE_MESSAGES, /* those that it may await, by key; its bits say that it may be any */
    NTL_SITE_GROUPS
};

enum {
    NTL_SITE_WAITS = 1,
    NTL_SITE_AWAITS,
    NTL_SITE_CALLS
};

/* The groups of a type. */
enum {
    /* The key of the type's name, or zero for any. Its bits say that it is any stored message. */
    NTL_TYPE_REFERENT,
    NTL_TYPE_DECLARATION, /* the key of its name, or zero for any */
    /* The tables and functions of libraries that it may be. The bits of each are the key of its
     * function; in compiled code they are its place among the addresses. */
    NTL_TYPE_CONSTANTS,
    /* Types: those below, and then one for each field. None if it is no table that a handler made.
     * In compiled code, the bits are the layout's index and its size << 32, and the key says
     * whether such tables can be keys. */
    NTL_TYPE_LAYOUT,
    NTL_TYPE_GROUPS
};

enum {
    NTL_LAYOUT_KEYS,
    NTL_LAYOUT_ITEMS,
    NTL_LAYOUT_NAMED,
    NTL_LAYOUT_OTHERS,
    NTL_LAYOUT_METATABLE,
    NTL_LAYOUT_FIELDS
};

/* The origins of a reference. */
enum {
    NTL_KEPT_WRITABLE = 1,
    NTL_KEPT_READ_ONLY = 2,
    NTL_KEPT_PART = 4,
    NTL_KEPT_INITIALIZER = 8
};

static inline uint64_t ntl_key_of_bytes(const char *bytes, size_t length)
{
    uint64_t key = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < length; i++) {
        key = (key ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001B3);
    }
    return key ^ key >> 32;
}

#endif
