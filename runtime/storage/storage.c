#include "storage/storage.h"

#include "storage/indexes.h"
#include "storage/joins.h"
#include "storage/prototypes.h"
#include "storage/rows.h"
#include "storage/runs.h"

bool ntl_storage_open(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    storage->route_count = storage->schema->message_count + NTL_EXTRA_ROUTES;
    storage->pools = ntl_allocate_zeroed(&storage->allocator,
                                         storage->schema->prototype_count * sizeof(ntl_pool));
    return storage->pools && ntl_sides_open(context) && ntl_pending_open(context) &&
           ntl_runs_open(context) && ntl_indexes_open(context) && ntl_shapes_open(context) &&
           ntl_joins_open(context);
}

void ntl_storage_release(ntl_context *context)
{
    ntl_storage *storage = ntl_storage_of(context);
    ntl_runs_release(context);
    if (storage->pools && storage->blocks->used_bytes) {
        ntl_rows_release_growing(context);
    }
    ntl_indexes_release(context);
    ntl_attributes_release(context);
    ntl_prototypes_release(context);
    ntl_names_release(context);
    ntl_hierarchy_release(context);
    ntl_pending_release(context);
    ntl_sides_release(context);
    ntl_joins_release(context);
    ntl_shapes_release(context);
    ntl_routing_release(context);
    ntl_pools_release(context);
    NTL_RELEASE_ARRAY(&storage->allocator, storage->head.slots, storage->slot_capacity);
    NTL_RELEASE_ARRAY(&storage->allocator, storage->spent, storage->spent_count);
}
