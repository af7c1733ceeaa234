/* The floor of a tick: a plain loop over two arrays. */
#include "bench.h"

#include <stdlib.h>

enum {
    UNIT_POINTS = 100 /* as in entities.ntl */
};

static void move(ntl_vec2 *restrict positions, const ntl_vec2 *restrict velocities, size_t count,
                 float seconds)
{
    for (size_t i = 0; i < count; i++) {
        positions[i].x += velocities[i].x * seconds;
        positions[i].y += velocities[i].y * seconds;
    }
}

/* Ticks the units whose numbers are at every `stride`th place of a shuffle, packed together. */
static bench_sample tick_units(bench_load load, size_t stride)
{
    size_t count = load.count / stride;
    uint32_t *order = bench_shuffle(load.count);
    ntl_vec2 *positions = bench_allocate(count, sizeof *positions);
    ntl_vec2 *velocities = bench_allocate(count, sizeof *velocities);
    bench_sample sample = {0};
    for (size_t i = 0; i < count; i++) {
        uint32_t unit = order[i * stride + stride - 1];
        velocities[i] = bench_velocity(unit);
        sample.checksum += bench_health_checksum(UNIT_POINTS, (int32_t)unit);
    }

    double start = 0;
    for (size_t tick = 0; tick < BENCH_WARM_TICKS + load.repeats; tick++) {
        if (tick == BENCH_WARM_TICKS) {
            start = bench_seconds();
        }
        /* Being volatile, it keeps the compiler from merging several ticks into one pass. */
        volatile float seconds = 1.0F / BENCH_TICKS_PER_SECOND;
        move(positions, velocities, count, seconds);
    }
    sample.value = bench_nanoseconds_each(start, load.repeats * count);

    for (size_t i = 0; i < count; i++) {
        sample.checksum += bench_position_checksum(positions[i].x, positions[i].y);
    }
    free(velocities);
    free(positions);
    free(order);
    return sample;
}

bench_sample plain_tick(bench_load load)
{
    return tick_units(load, 1);
}

bench_sample plain_tick_churned(bench_load load)
{
    return tick_units(load, 2);
}
