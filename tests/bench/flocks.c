#include "flocks.h"

#include <math.h>
#include <stdlib.h>

enum {
    DRAWS_EACH = 5,
    RESOLUTION = 1 << 20,
    CLUMP_COLUMNS = 12,
    CLUMPS = CLUMP_COLUMNS * CLUMP_COLUMNS,
    TOP_SPEED = 2
};

/* Ten in a circle of radius one. */
static const float birds_per_area = 3.2f;

/* From -1 to 1. */
static ntl_vec2 spread(const uint32_t *draws)
{
    return (ntl_vec2){(float)draws[0] * 2 / RESOLUTION - 1, (float)draws[1] * 2 / RESOLUTION - 1};
}

Flock_Body *bench_birds(size_t count, bool in_clumps)
{
    Flock_Body *birds = bench_allocate(count, sizeof *birds);
    uint32_t *draws = bench_picks(count * DRAWS_EACH, RESOLUTION);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *own = &draws[i * DRAWS_EACH];
        float share = 1;
        if (in_clumps) {
            /* Each clump has more than the one before, and lies further from it. */
            int clump = (int)(sqrt((double)own[4] / RESOLUTION) * CLUMPS);
            int column = clump % CLUMP_COLUMNS;
            int row = clump / CLUMP_COLUMNS;
            share = (float)(2 * clump + 1) / (CLUMPS * CLUMPS);
            birds[i].Home = (ntl_vec2){(float)(column * column * 40), (float)(row * row * 40)};
        }
        birds[i].Range = sqrtf((float)count * share / birds_per_area) / 2;
        birds[i].At = ntl_vec2_add(birds[i].Home, ntl_vec2_scale(spread(own), birds[i].Range));
        birds[i].Velocity = ntl_vec2_scale(spread(own + 2), TOP_SPEED);
    }
    free(draws);
    return birds;
}

static void fly(ntl_gateway *gateway, size_t ticks)
{
    for (size_t i = 0; i < ticks; i++) {
        ntl_tick(gateway, 1.0 / BENCH_TICKS_PER_SECOND);
    }
}

static void sum_seen(ntl_context *context, void *data)
{
    uint64_t *sum = data;
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Flock_Eyes_id}, 1);
    for (size_t i = 0; ntl_query_next(&query); i++) {
        *sum += bench_sight_checksum(i, ((const Flock_Eyes *)query.columns[0])->Seen);
    }
}

static bench_sample measure(bench_load load, bool in_clumps)
{
    ntl_world *world = bench_world(&Flock_schema, NTL_INLINE);
    ntl_gateway *gateway = ntl_world_gateway(world);
    Flock_Body *birds = bench_birds(load.count, in_clumps);
    for (size_t i = 0; i < load.count; i++) {
        ntl_initializer body = Flock_init_Body(&birds[i]);
        ntl_spawn_with(gateway, Flock_Bird_id, &body, 1);
    }
    free(birds);
    fly(gateway, BENCH_WARM_TICKS);

    double start = bench_seconds();
    fly(gateway, load.repeats);
    bench_sample sample = {bench_nanoseconds_each(start, load.repeats * load.count), 0};
    ntl_call(gateway, sum_seen, &sample.checksum);
    ntl_world_destroy(world);
    return sample;
}

bench_sample ours_within(bench_load load)
{
    return measure(load, false);
}

bench_sample ours_within_clumps(bench_load load)
{
    return measure(load, true);
}
