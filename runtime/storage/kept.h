/* What a waiting run keeps, in the one form that compiled code, the VM and saves all use.
 *
 * It is a stack of frames, with the handler's on top; the tables and references that those lead to,
 * by their numbers; and data, for whatever has a size of its own. */
#ifndef NTL_STORAGE_KEPT_H
#define NTL_STORAGE_KEPT_H

#include "schema/opened.h"

#include <ntl/body_waiting.h>
#include <ntl/waiting_nodes.h>

/* What a value holds besides its kind:
 *
 *     string, vec3, vec4   `count` bytes, at the offset `integer` in the data
 *     table, reference     the number of an object
 *     function             the key of its path in a library
 *
 * A frame's values are followed by one with the site as its kind, their count, and the function's
 * key. */
enum {
    NTL_KEPT_CONSTANT = NTL_KIND_COUNT, /* a library's table, as a function */
    NTL_KEPT_FIELD,                     /* a step of a path: `pointer` is the ntl_field */
    NTL_KEPT_ITEM,                      /* a step of a path: `count` is the position */
    NTL_KEPT_LOST                       /* a save's value of which this schema knows nothing */
};

/* Saves hold these numbers. */
typedef enum ntl_kept_class {
    NTL_OBJECT_TABLE,  /* its data is the metatable, and then each key and its value */
    NTL_OBJECT_RECORD, /* an owned value, and in an initializer a bool for each field */
    /* These are found again. The data is a path of fields, items, keys and stored messages. */
    NTL_OBJECT_IN_COMPONENT,
    NTL_OBJECT_IN_GLOBALS,
    NTL_OBJECT_IN_RECORD,
    NTL_OBJECT_LOST
} ntl_kept_class;

typedef struct ntl_kept_object {
    uint8_t class;
    uint8_t origin; /* of a reference: one of NTL_KEPT_WRITABLE and its kin */
    ntl_id id;      /* of a record that is a component or a message; or the component of a path */
    uint32_t count; /* of the values in its data */
    uint32_t offset;
    const ntl_type *type;
    uint64_t holder; /* the entity, or the number of the record */
    /* What it was made of, until the handler is put aside; and then what has been made of it. */
    const void *source;
    const void *made_as; /* the node that described that */
} ntl_kept_object;

typedef struct ntl_kept_state {
    ntl_kept *stack;
    ntl_kept_object *objects;
    unsigned char *data;
    size_t stack_count;
    size_t object_count;
    size_t data_size; /* a multiple of eight */
} ntl_kept_state;

static inline ntl_kept *ntl_values_of(const ntl_kept_state *state, const ntl_kept_object *object)
{
    return (ntl_kept *)(void *)(state->data + object->offset);
}

static inline const char *ntl_bytes_of(const ntl_kept_state *state, ntl_kept value)
{
    return value.count ? (const char *)state->data + value.as.integer : "";
}

/* The values of the frame that `heading` ends. The next inner frame's heading is before them. */
static inline ntl_kept *ntl_frame_values(const ntl_kept *heading)
{
    return (ntl_kept *)heading - heading->count;
}

static inline uint64_t ntl_key_of(const char *name)
{
    return ntl_key_of_bytes(name, strlen(name));
}

/* An empty node if there is no such child. */
static inline const ntl_wait_node *ntl_child_node(const ntl_wait_node *nodes,
                                                  const ntl_wait_node *parent, size_t index)
{
    static const ntl_wait_node none = {0};
    return index < parent->count ? &nodes[parent->first + index] : &none;
}

/* The child with that key, or NULL. */
const ntl_wait_node *ntl_find_node(const ntl_wait_node *nodes, const ntl_wait_node *parent,
                                   uint64_t key);

/* The function of the handler with that index, or NULL if it never waits. */
const ntl_wait_node *ntl_function_of_handler(const ntl_schema *schema, size_t index);

/* Whether a value's kind, and what it names, are among a type's. Does not look into a table. */
bool ntl_kept_suits(const ntl_schema *schema, const ntl_kept_state *state, ntl_kept value,
                    const ntl_wait_node *nodes, const ntl_wait_node *type);

/* The type that tables of a layout have under a key, or NULL if they cannot have that. */
const ntl_wait_node *ntl_type_under_key(const ntl_schema *schema, const ntl_kept_state *state,
                                        ntl_kept key, ntl_kept value, const ntl_wait_node *nodes,
                                        const ntl_wait_node *layout);

/* Whether the table has each field that the layout's tables always have. */
bool ntl_has_needed_fields(const ntl_kept_state *state, const ntl_kept_object *table,
                           const ntl_wait_node *nodes, const ntl_wait_node *layout);

/* The type of a component's, a message's or a struct's name as a value, or NULL. */
const ntl_type *ntl_declared_type(const ntl_schema *schema, ntl_id id);

#endif
