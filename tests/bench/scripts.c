/* The script rows: one move handler, compiled, in our VM, and over plain tables in move.lua. */
#include "bench.h"
#include "move_compiled.h"
#include "move_vm.h"

/* The two schemas are one text, so they share their ids and layout. */
static void sum_positions(ntl_context *context, void *data)
{
    uint64_t *checksum = data;
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Compiled_Motion_id}, 1);
    while (ntl_query_next(&query)) {
        const Compiled_Motion *motion = query.columns[0];
        *checksum += bench_position_checksum(motion->X, motion->Y);
    }
}

static bench_sample move_in_world(const ntl_schema *schema, bench_load load)
{
    ntl_world *world = bench_world(schema, NTL_INLINE);
    ntl_gateway *gateway = ntl_world_gateway(world);
    for (size_t i = 0; i < load.count; i++) {
        ntl_vec2 speed = bench_velocity(i);
        Compiled_Motion motion = {.SpeedX = speed.x, .SpeedY = speed.y};
        ntl_initializer initializer = Compiled_init_Motion(&motion);
        ntl_spawn_with(gateway, Compiled_Mover_id, &initializer, 1);
    }

    double start = 0;
    for (size_t tick = 0; tick < BENCH_WARM_TICKS + load.repeats; tick++) {
        if (tick == BENCH_WARM_TICKS) {
            start = bench_seconds();
        }
        ntl_tick(gateway, 1.0 / BENCH_TICKS_PER_SECOND);
    }
    bench_sample sample = {.value = bench_nanoseconds_each(start, load.repeats * load.count)};

    ntl_call(gateway, sum_positions, &sample.checksum);
    ntl_world_destroy(world);
    return sample;
}

static bench_sample move_in_tables(const char *interpreter, bench_load load)
{
    bench_sample sample = bench_run_lua(interpreter, "move.lua",
                                        (size_t[]){load.count, BENCH_WARM_TICKS, load.repeats}, 3);
    sample.value *= 1e9 / (double)(load.repeats * load.count);
    return sample;
}

bench_sample ours_script(bench_load load)
{
    return move_in_world(&Compiled_schema, load);
}

bench_sample ours_script_vm(bench_load load)
{
    return move_in_world(&Interpreted_schema, load);
}

bench_sample lua_script(bench_load load)
{
    return move_in_tables("lua5.4", load);
}

bench_sample luajit_script(bench_load load)
{
    return move_in_tables("luajit", load);
}
