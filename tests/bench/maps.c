/* The map rows: inserting, finding and removing in a field, from ordinary Lua. */
#include "maps.h"
#include "bench.h"

static void read_checksum(ntl_context *context, void *data)
{
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Maps_Ledger_id}, 1);
    while (ntl_query_next(&query)) {
        *(uint64_t *)data = (uint64_t)((const Maps_Ledger *)query.columns[0])->Checksum;
    }
}

bench_sample ours_map(bench_load load)
{
    ntl_world *world = bench_world(&Maps_schema, NTL_INLINE);
    ntl_gateway *gateway = ntl_world_gateway(world);
    ntl_entity clerk = ntl_spawn(gateway, Maps_Clerk_id);
    Maps_send_Work(gateway, clerk, &(Maps_Work){(int32_t)load.count, 1});

    double start = bench_seconds();
    Maps_send_Work(gateway, clerk, &(Maps_Work){(int32_t)load.count, (int32_t)load.repeats});
    bench_sample sample = {
        .value = bench_nanoseconds_each(start, BENCH_MAP_OPERATIONS * load.count * load.repeats)};

    ntl_call(gateway, read_checksum, &sample.checksum);
    ntl_world_destroy(world);
    return sample;
}
