/* A tree as bytes, which hold no handle. Their only pointers are in values that grow, which are
 * borrowed from whoever made the tree. A log of version 1 has them as they are.
 *
 * They are the number of entities and then records, each a kind and the fields listed below. A
 * record concerns the latest entity, or before the first the globals. A kind is one byte and a
 * number four, lowest first. A text is its size and then its bytes with their terminator; a size of
 * zero is NULL. Ids, offsets and values are those of the schema as it is compiled. Zeros before a
 * record align its value. */
#ifndef NTL_TREE_ENCODING_H
#define NTL_TREE_ENCODING_H

#include "save/bytes.h"

/* The numbers are part of stored formats. */
typedef enum ntl_record_kind {
    NTL_RECORD_ENTITY = 1,  /* prototype, depth, name */
    NTL_RECORD_REMOVAL,     /* component */
    NTL_RECORD_INITIALIZER, /* component, offset, size, and so many bytes */
    NTL_RECORD_REFERENCE,   /* component, offset, target */
    NTL_RECORD_ATTRIBUTE    /* its kind in a byte, name, and then a text or eight bytes */
} ntl_record_kind;

/* It points into the bytes, so an initializer's value is aligned only if it is large enough to
 * grow. */
typedef struct ntl_tree_record {
    ntl_record_kind kind;
    union {
        struct {
            ntl_id prototype;
            uint32_t depth;
            const char *name;
        } entity;
        ntl_id removal;
        ntl_initializer initializer;
        ntl_tree_reference reference;
        ntl_attribute attribute;
    };
} ntl_tree_record;

typedef struct ntl_tree_reader {
    ntl_reader bytes;
    uint32_t entity_count;
} ntl_tree_reader;

/* Any thread. Appends the tree, but for its parent, to `bytes`. Fails with NTL_NO_MEMORY, or with
 * NTL_INVALID for what cannot be written down, and leaves the reason in `error`. */
ntl_status ntl_tree_encode(const ntl_tree *tree, ntl_buffer *bytes, char *error);

/* Appends one record. False for one that cannot be written down. */
bool ntl_tree_write(ntl_writer *bytes, const ntl_tree_record *record);

ntl_tree_reader ntl_tree_begin(const void *bytes, size_t size);

/* False at the end, or at damage. */
bool ntl_tree_read(ntl_tree_reader *reader, ntl_tree_record *record);

/* How many entities the bytes make. Whatever they hold, it is less than their size. */
static inline size_t ntl_tree_count(const void *bytes, size_t size)
{
    return ntl_tree_begin(bytes, size).entity_count;
}

/* Any thread. Whether any bytes are a sound tree for the schema: NTL_OK, NTL_DAMAGED or
 * NTL_INVALID, with the reason in `error`. It notes whether an initializer has an ntl_tree_target.
 */
ntl_status ntl_tree_check(const ntl_schema *schema, const void *bytes, size_t size,
                          bool *has_targets, char *error);

/* The worker, as the whole of an action. Checks the bytes, and does what ntl_spawn_tree promises.
 * `entities` has room for ntl_tree_count. A failure leaves its reason in the context. */
ntl_status ntl_tree_spawn(ntl_context *context, ntl_entity parent, const void *bytes, size_t size,
                          ntl_entity *entities);

#endif
