/* The row `wait`, in nanoseconds for each time that a run goes on. workers.lua is the peer. */
#include "workers.h"
#include "bench.h"

enum {
    WARM_TICKS = 20,
    LEAST_PAUSE = 2, /* in ticks */
    PAUSE_COUNT = 4
};

static size_t count_stretches(bench_load load)
{
    size_t count = 0;
    for (size_t i = 0; i < load.count; i++) {
        size_t pause = LEAST_PAUSE + i % PAUSE_COUNT;
        count += (WARM_TICKS + load.repeats) / pause - WARM_TICKS / pause;
    }
    return count;
}

static void add_up(ntl_context *context, void *sum)
{
    ntl_query query;
    ntl_query_begin(&query, context, NULL, 0);
    for (ntl_entity entity; (entity = ntl_query_next(&query));) {
        *(uint64_t *)sum += (uint64_t)Workers_context_get_Worker(context, entity)->Made;
    }
}

static void run_ticks(ntl_gateway *gateway, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ntl_tick(gateway, 1.0 / BENCH_TICKS_PER_SECOND);
    }
}

bench_sample ours_wait(bench_load load)
{
    ntl_world *world = bench_world(&Workers_schema, NTL_INLINE);
    ntl_gateway *gateway = ntl_world_gateway(world);
    for (size_t i = 0; i < load.count; i++) {
        double pause = (double)(LEAST_PAUSE + i % PAUSE_COUNT) / BENCH_TICKS_PER_SECOND;
        ntl_spawn_with(gateway, Workers_Hand_id,
                       (ntl_initializer[]){NTL_FIELD(Workers_Worker, Pause, pause)}, 1);
    }
    run_ticks(gateway, WARM_TICKS);
    size_t stretches = count_stretches(load);

    double start = bench_seconds();
    run_ticks(gateway, load.repeats);
    bench_sample sample = {bench_nanoseconds_each(start, stretches), 0};

    ntl_call(gateway, add_up, &sample.checksum);
    ntl_world_destroy(world);
    return sample;
}

bench_sample luajit_wait(bench_load load)
{
    bench_sample sample =
        bench_run_lua("luajit", "workers.lua", (size_t[]){load.count, load.repeats}, 2);
    sample.value *= 1e9 / (double)count_stretches(load);
    return sample;
}
