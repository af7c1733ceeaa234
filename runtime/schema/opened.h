/* Schemas that were read from a game.lua. */
#ifndef NTL_SCHEMA_OPENED_H
#define NTL_SCHEMA_OPENED_H

#include <ntl/description.h>
#include <ntl/generated.h>

#include <stdatomic.h>
#include <string.h>

enum {
    NTL_MAX_SCRIPT_BYTES = 256 * 1024 * 1024
};

/* A declaration that a later text lacks keeps its id, so that no id ever means two things. It
 * stays as an empty one, with this after its name. */
#define NTL_REMOVED " (removed)"

/* A declaration's rank is its place in the order of declarations, and those that were removed come
 * last. It is the index in a schema that has no history. So that no result depends on the history,
 * entities are visited by rank, and files and hashes have ranks. */
typedef struct ntl_ranking {
    uint32_t count;
    const uint32_t *indexes; /* by rank */
    const uint32_t *ranks;   /* by index */
} ntl_ranking;

enum {
    NTL_RANKED_KINDS = 5 /* components, messages, prototypes, views and structs */
};

typedef struct ntl_opened {
    ntl_schema schema;
    const ntl_schema *built; /* or NULL */
    const ntl_schema
        *compiled; /* where its compiled handlers come from: `built`, another or NULL */
    const ntl_native *natives;
    size_t native_count;
    const char *text; /* all of the file */
    size_t text_size;
    ntl_ranking rankings[NTL_RANKED_KINDS];
    const uint32_t *globals_order; /* likewise for their fields; NULL if they are in that order */
    _Atomic size_t references;     /* zero unless a world owns it */

    ntl_allocator allocator;
    struct ntl_opened_block *blocks;
} ntl_opened;

/* Opens a later text for a world that was created with `first` and now has `previous`, whose ids it
 * keeps. `first` must outlive it. A text of the first format is taken only `from_log`. Fails as
 * ntl_schema_open does, and writes why to `error`. */
ntl_status ntl_schema_open_next(const ntl_schema *first, const ntl_schema *previous,
                                const char *text, size_t size, bool from_log,
                                ntl_allocator allocator, const ntl_schema **schema, char *error);

static inline bool ntl_is_removed_name(const char *name)
{
    return strchr(name, ' ') != NULL;
}

/* The generated schema that the host's C knows, or NULL. */
static inline const ntl_schema *ntl_built_schema(const ntl_schema *schema)
{
    return schema->opened ? schema->opened->built : schema;
}

static inline uint32_t ntl_rank_of(const ntl_schema *schema, ntl_id id)
{
    uint32_t kind = id / NTL_FIRST_COMPONENT - 1;
    uint32_t index = id % NTL_FIRST_COMPONENT;
    const ntl_opened *opened = schema->opened;
    return opened && kind < NTL_RANKED_KINDS && index < opened->rankings[kind].count
               ? opened->rankings[kind].ranks[index]
               : index;
}

/* Orders ids of all kinds: by kind, and then by rank. */
static inline uint32_t ntl_rank_among_all(const ntl_schema *schema, ntl_id id)
{
    return id - id % NTL_FIRST_COMPONENT + ntl_rank_of(schema, id);
}

/* `first` is the first id of a kind. */
static inline ntl_id ntl_id_at_rank(const ntl_schema *schema, ntl_id first, uint32_t rank)
{
    const ntl_ranking *ranking =
        schema->opened ? &schema->opened->rankings[first / NTL_FIRST_COMPONENT - 1] : NULL;
    return first + (ranking && rank < ranking->count ? ranking->indexes[rank] : rank);
}

/* The same two, with a prototype's index. */
static inline uint32_t ntl_prototype_at_rank(const ntl_schema *schema, uint32_t rank)
{
    return ntl_id_at_rank(schema, NTL_FIRST_PROTOTYPE, rank) - NTL_FIRST_PROTOTYPE;
}

static inline uint32_t ntl_rank_of_prototype(const ntl_schema *schema, uint32_t index)
{
    return ntl_rank_of(schema, NTL_FIRST_PROTOTYPE + index);
}

/* A schema from ntl_schema_open_next has one reference, and is freed with the last. Both calls
 * ignore NULL and any other schema. The first returns its argument. */
const ntl_schema *ntl_schema_retain(const ntl_schema *schema);
void ntl_schema_release(const ntl_schema *schema);

#endif
