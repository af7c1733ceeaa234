#include "storage/prototypes.h"

#include "schema/lineage.h"

#include <ntl/compiled_kinds.h>

typedef struct named_prototype {
    const char *name; /* NULL in a free entry */
    ntl_id id;
} named_prototype;

typedef struct ntl_prototype_tables {
    named_prototype *names; /* a hash table, at most half full; or NULL */
    size_t name_capacity;
    uint64_t *descendants[]; /* by prototype: a set of ranks with its own, or NULL */
} ntl_prototype_tables;

static size_t tables_bytes(const ntl_storage *storage)
{
    return sizeof(ntl_prototype_tables) + storage->schema->prototype_count * sizeof(uint64_t *);
}

static size_t set_bytes(const ntl_storage *storage)
{
    return ntl_bits_words(storage->schema->prototype_count) * sizeof(uint64_t);
}

static ntl_prototype_tables *tables_of(ntl_storage *storage)
{
    if (!storage->prototype_tables) {
        storage->prototype_tables = ntl_allocate_zeroed(&storage->allocator, tables_bytes(storage));
    }
    return storage->prototype_tables;
}

/* Where the name is or belongs. */
static named_prototype *entry_of(const ntl_prototype_tables *tables, const char *name,
                                 size_t length)
{
    size_t mask = tables->name_capacity - 1;
    size_t at = ntl_hash_bytes(name, length) & mask;
    while (tables->names[at].name && !ntl_name_is(tables->names[at].name, name, length)) {
        at = (at + 1) & mask;
    }
    return &tables->names[at];
}

static void add_name(const ntl_prototype_tables *tables, const char *name, ntl_id id)
{
    *entry_of(tables, name, strlen(name)) = (named_prototype){name, id};
}

/* What is added later wins: a present name over a former one, and the first declared among those.
 */
static bool list_names(ntl_storage *storage, ntl_prototype_tables *tables)
{
    const ntl_schema *schema = storage->schema;
    size_t count = schema->prototype_count;
    for (uint32_t i = 0; i < schema->prototype_count; i++) {
        for (const char *const *was = schema->prototypes[i].former_names; was && *was; was++) {
            count++;
        }
    }
    tables->name_capacity = 2;
    while (tables->name_capacity < 2 * count) {
        tables->name_capacity *= 2;
    }
    tables->names =
        ntl_allocate_zeroed(&storage->allocator, tables->name_capacity * sizeof *tables->names);
    if (!tables->names) {
        return false;
    }
    for (uint32_t rank = schema->prototype_count; rank-- > 0;) {
        uint32_t index = ntl_prototype_at_rank(schema, rank);
        for (const char *const *was = schema->prototypes[index].former_names; was && *was; was++) {
            add_name(tables, *was, NTL_FIRST_PROTOTYPE + index);
        }
    }
    for (uint32_t i = 0; i < schema->prototype_count; i++) {
        if (!ntl_is_removed_name(schema->prototypes[i].name)) {
            add_name(tables, schema->prototypes[i].name, NTL_FIRST_PROTOTYPE + i);
        }
    }
    return true;
}

ntl_id ntl_prototype_named(ntl_context *context, const char *name, size_t length)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_prototype_tables *tables = tables_of(storage);
    return tables && (tables->names || list_names(storage, tables))
               ? entry_of(tables, name, length)->id
               : ntl_search_prototypes(storage->schema, name, length);
}

static const uint64_t *descendants_of(ntl_storage *storage, ntl_id base)
{
    const ntl_schema *schema = storage->schema;
    ntl_prototype_tables *tables = tables_of(storage);
    uint64_t **set = tables ? &tables->descendants[base - NTL_FIRST_PROTOTYPE] : NULL;
    if (set && !*set) {
        *set = ntl_allocate_zeroed(&storage->allocator, set_bytes(storage));
        for (uint32_t i = 0; *set && i < schema->prototype_count; i++) {
            if (ntl_isa(schema, NTL_FIRST_PROTOTYPE + i, base)) {
                ntl_bits_add(*set, ntl_rank_of_prototype(schema, i));
            }
        }
    }
    return set ? *set : NULL;
}

uint32_t ntl_next_descendant(const ntl_context *context, ntl_id base, uint32_t rank)
{
    ntl_storage *storage = ntl_storage_of(context);
    const uint64_t *set = descendants_of(storage, base);
    return set ? ntl_bits_next(set, rank, storage->schema->prototype_count) : rank;
}

ntl_id ntl_body_next_prototype(ntl_context *context, const ntl_selection *selection, uint32_t *rank)
{
    const ntl_schema *schema = ntl_storage_of(context)->schema;
    while (*rank < schema->prototype_count) {
        for (size_t i = 0; i < selection->count; i++) {
            const ntl_selector *selector = &selection->items[i];
            if (selector->id >= NTL_FIRST_PROTOTYPE && !selector->without) {
                *rank = ntl_next_descendant(context, selector->id, *rank);
            }
        }
        if (*rank == schema->prototype_count) {
            break;
        }
        ntl_id id = ntl_id_at_rank(schema, NTL_FIRST_PROTOTYPE, (*rank)++);
        if (ntl_prototype_is_selected(schema, id, selection->items, selection->count)) {
            return id;
        }
    }
    return 0;
}

bool ntl_context_isa(const ntl_context *context, ntl_entity entity, ntl_id base)
{
    const ntl_slot *slot = ntl_body_slot(context, entity);
    return slot && ntl_isa(ntl_storage_of(context)->schema,
                           NTL_FIRST_PROTOTYPE + ntl_shape_of(context, slot)->pool, base);
}

void ntl_prototypes_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_prototype_tables *tables = storage->prototype_tables;
    if (!tables) {
        return;
    }
    for (uint32_t i = 0; i < storage->schema->prototype_count; i++) {
        ntl_release(&storage->allocator, tables->descendants[i], set_bytes(storage));
    }
    NTL_RELEASE_ARRAY(&storage->allocator, tables->names, tables->name_capacity);
    ntl_release(&storage->allocator, tables, tables_bytes(storage));
}
