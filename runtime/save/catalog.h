/* The schema that a file was written with, matched by name and `.was` to the one that is running.
 * Each of its parts counts the values that found no place. Names point into the file. */
#ifndef NTL_SAVE_CATALOG_H
#define NTL_SAVE_CATALOG_H

#include "save/encode.h"
#include "value/value.h"

enum {
    NTL_FAMILY_BITS = 64
};

typedef struct ntl_stored_member {
    const char *name;
    int32_t value;
} ntl_stored_member;

typedef struct ntl_stored_enum {
    ntl_stored_member *members;
    uint32_t count;
} ntl_stored_enum;

typedef enum ntl_fate {
    NTL_FATE_DROPPED, /* the running schema has nothing of that name */
    NTL_FATE_RETYPED, /* it has, but nothing converts to its type */
    NTL_FATE_IGNORED, /* it has become transient, so leaving it out is no loss */
    NTL_FATE_CONVERTED,
    NTL_FATE_COPIED /* its bytes are the value as it lies in memory */
} ntl_fate;

/* A declaration, a field, the items of an array or list, or a map's keys or values, with its type.
 */
typedef struct ntl_stored {
    const char *name; /* NULL for items and values */
    ntl_kind kind;
    uint32_t count;                     /* of fields or items */
    struct ntl_stored *parts;           /* the fields, the items, or the keys and then the values */
    const ntl_stored_enum *enumeration; /* also that of an array by enum, with a member an item */
    const struct ntl_stored_list *messages; /* in a `message`: all that it may hold */
    bool is_empty;                          /* its values take no bytes */
    uint32_t fixed_bytes;                   /* that each of its values takes; zero if that varies */
    bool is_families;

    ntl_fate fate;
    uint32_t target; /* a declaration's id, a function's index, or a field's offset */
    const ntl_type *type;
    const ntl_enum_member **members; /* for each stored one; NULL where it is dropped */
    bool maps_families;
    bool may_merge;   /* two of its members, or of the prototypes that it names, may be one now */
    bool is_forgiven; /* what it loses does not count */
    bool has_moves;   /* a component, some of whose fields have a `move` */
    struct ntl_move *move; /* of a field that is dropped here, since another component has it now */
    const char *gone_family; /* one that a lost value had */
    const char *gone_member; /* one whose item was lost */
    uint64_t losses;
    /* Of a component: its runs that cannot go on, and of the latest, its message and the cause. */
    uint64_t lost_runs;
    const char *lost_run_message;
    const char *lost_run_cause;
} ntl_stored;

typedef struct ntl_move {
    ntl_id component;
    const ntl_field *field;
    ntl_stored value;  /* the stored field again, bound to that one */
    bool is_overruled; /* for the entities that are being read */
} ntl_move;

typedef struct ntl_stored_list {
    ntl_stored *items;
    uint32_t count;
} ntl_stored_list;

typedef struct ntl_stored_prototype {
    const char *name;
    ntl_id *parts; /* as they are known now; zero where one is dropped */
    uint32_t part_count;
    uint32_t child_count;
    /* Each has only its name, and as parts the components that were overridden. */
    struct ntl_stored_prototype *children;
    ntl_id id; /* zero if it is dropped */
    uint64_t losses;
} ntl_stored_prototype;

typedef struct ntl_catalog {
    ntl_context *context;
    ntl_purpose purpose;
    uint32_t version; /* of the format that the schema and what follows it are in */
    const char *assembly;
    const char *mods; /* their names, each ended by a zero byte */
    size_t mod_bytes;
    ntl_stored_enum *enums;
    uint32_t enum_count;
    ntl_stored_list components;
    ntl_stored_list messages;
    ntl_stored_prototype *prototypes;
    uint32_t prototype_count;
    ntl_stored globals;
    const char *family_names[NTL_FAMILY_BITS];
    uint32_t family_count;
    /* What each stored bit is now. One without a name keeps its place. */
    ntl_families families[NTL_FAMILY_BITS];
    bool families_differ;
    bool out_of_memory;
    ntl_stored_list functions; /* only in a replay log */

    uint64_t losses; /* in all */
    struct ntl_catalog_block *blocks;

    /* The rest is for values that grow. */
    struct ntl_decoded_chunk *decoded; /* what they point to */
    size_t decoded_bytes;
    size_t slot_count;  /* unless it is zero, no key is an entity beyond */
    ntl_status refusal; /* NTL_LIMIT or NTL_NO_MEMORY, if the reader failed for want of room */
    uint32_t message_depth;
    bool is_forgiving; /* within a message that a forgiven value holds */
} ntl_catalog;

/* Reads no more than the version, the assembly and the mods, for which no world is needed. */
void ntl_catalog_read_heading(ntl_catalog *catalog, ntl_reader *reader);

/* Reads what ntl_encode_schema wrote. Fails, with the context's error set, for another assembly,
 * for nonsense and for want of memory. Release the catalog either way. */
ntl_status ntl_catalog_read(ntl_catalog *catalog, ntl_context *context, ntl_purpose purpose,
                            ntl_reader *reader);
void ntl_catalog_release(ntl_catalog *catalog);

/* Reads what ntl_encode_type wrote into a zeroed `stored`. */
void ntl_catalog_read_type(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored);

/* Zeroed, and freed with the catalog; NULL if memory runs out. */
void *ntl_catalog_allocate(ntl_catalog *catalog, size_t count, size_t size);

/* Finds the stored declarations in the running schema. */
void ntl_catalog_match(ntl_catalog *catalog);

/* These are parts of that. */
void ntl_match_families(ntl_catalog *catalog);
void ntl_match_moves(ntl_catalog *catalog);
void ntl_bind_field(ntl_catalog *catalog, ntl_stored *stored, const ntl_field *field);

/* Whether an entity that has this stored component takes the value of a move's field from there
 * instead: from the field itself, or from an earlier move. For the move's own component,
 * `is_earlier` is true. */
bool ntl_overrules(const ntl_stored *component, bool is_earlier, const ntl_move *move);

/* `span` has the bits that the stored integer could hold. `gone` gets the name of a family that
 * the result lacks, or NULL. */
ntl_families ntl_convert_families(const ntl_catalog *catalog, uint64_t stored, uint64_t span,
                                  const char **gone);

/* Reads one value that `maps_families`. False if some of its families had to be left out. */
bool ntl_decode_families(const ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                         void *place);

static inline bool ntl_has_part(const ntl_stored_prototype *prototype, ntl_id component)
{
    for (uint32_t i = 0; i < prototype->part_count; i++) {
        if (prototype->parts[i] == component) {
            return true;
        }
    }
    return false;
}

/* Reads the index of one of the list's items; NULL once the reader has failed. */
static inline ntl_stored *ntl_get_stored(ntl_reader *reader, const ntl_stored_list *list)
{
    uint32_t index = ntl_get_below(reader, list->count);
    return reader->failed ? NULL : &list->items[index];
}

static inline ntl_stored_prototype *ntl_get_prototype(ntl_reader *reader,
                                                      const ntl_catalog *catalog)
{
    uint32_t index = ntl_get_below(reader, catalog->prototype_count);
    return reader->failed ? NULL : &catalog->prototypes[index];
}

static inline uint32_t ntl_part_count(const ntl_stored *stored)
{
    if (stored->kind == NTL_KIND_STRUCT) {
        return stored->count;
    }
    return stored->parts ? 1 + (stored->kind == NTL_KIND_MAP) : 0;
}

static inline bool ntl_is_kept(const ntl_stored *stored)
{
    return stored->fate >= NTL_FATE_CONVERTED;
}

static inline void ntl_lose(ntl_catalog *catalog, uint64_t *losses, uint64_t count)
{
    *losses += count;
    catalog->losses += count;
}

/* Reads values into adjacent places that hold their defaults, which stay where nothing is near a
 * value that does not fit. Places need no defaults for what is NTL_FATE_COPIED, and are not touched
 * for what is not kept.
 *
 * What grows is borrowed, before and after. It points into the reader's bytes, and into memory that
 * lasts until ntl_forget_decoded or the catalog's release. */
void ntl_decode(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, void *places,
                size_t count);

/* The same over owned values of the catalog's context, which are owned afterwards too. */
void ntl_decode_owned(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, void *places,
                      size_t count);

/* Whether the address lies in that memory, which the caller may change, and not in a default. */
bool ntl_is_decoded(const ntl_catalog *catalog, const void *address);

/* Frees what has been decoded since `decoded_bytes` was `mark`. */
void ntl_forget_decoded(ntl_catalog *catalog, size_t mark);

/* For a reader that has failed in decoding: for want of room, or else on nonsense. */
NTL_COLD ntl_status ntl_refuse_decoding(const ntl_catalog *catalog);

/* Reads values, and counts no loss. */
void ntl_skip(ntl_reader *reader, const ntl_stored *stored, size_t count);

ntl_entity ntl_decode_entity(const ntl_catalog *catalog, ntl_reader *reader);

/* Logs each kind of loss as a warning that begins with `heading`, and leaves as many as fit in the
 * context's error, after the file's mods that the running schema lacks. */
void ntl_report_losses(const ntl_catalog *catalog, const char *heading);

/* Only the mods, after the error that is there. */
void ntl_report_missing_mods(const ntl_catalog *catalog, const char *heading);

/* For a reader that failed though the checksum was right. */
NTL_COLD ntl_status ntl_refuse_nonsense(ntl_context *context);

#endif
