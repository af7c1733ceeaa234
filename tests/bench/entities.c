/* Our side of the rows about entities. The world is inline, so the clock sees the worker's work
 * alone, with the teardown that follows each host function. */
#include "entities.h"
#include "bench.h"

#include <stdlib.h>

typedef struct scene {
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_entity *units;
    uint32_t *picks;
    /* The steps of the present batch. */
    size_t begin;
    size_t end;
    uint64_t checksum;
} scene;

/* Runs `count` steps, BENCH_BATCH to a call, and returns the nanoseconds for each. */
static double run_steps(scene *self, ntl_host_function *steps, size_t count)
{
    double start = bench_seconds();
    for (self->begin = 0; self->begin < count; self->begin = self->end) {
        self->end = count - self->begin < BENCH_BATCH ? count : self->begin + BENCH_BATCH;
        ntl_call(self->gateway, steps, self);
    }
    return bench_nanoseconds_each(start, count);
}

static void spawn_steps(ntl_context *context, void *data)
{
    scene *self = data;
    for (size_t i = self->begin, end = self->end; i < end; i++) {
        self->units[i] = ntl_context_spawn(context, Bench_Unit_id, NULL, 0);
    }
}

static void destroy_steps(ntl_context *context, void *data)
{
    const scene *self = data;
    for (size_t i = self->begin, end = self->end; i < end; i++) {
        ntl_context_destroy(context, self->units[i]);
    }
}

/* Makes the units differ, so that a checksum shows which of them were touched. */
static void vary_steps(ntl_context *context, void *data)
{
    const scene *self = data;
    for (size_t i = self->begin; i < self->end; i++) {
        Bench_context_get_Velocity(context, self->units[i])->Value = bench_velocity(i);
        Bench_context_get_Health(context, self->units[i])->Hits = (int32_t)i;
    }
}

static void sum_units(ntl_context *context, void *data)
{
    scene *self = data;
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Bench_Position_id, Bench_Health_id}, 2);
    while (ntl_query_next(&query)) {
        const Bench_Position *position = query.columns[0];
        const Bench_Health *health = query.columns[1];
        self->checksum += bench_position_checksum(position->Value.x, position->Value.y) +
                          bench_health_checksum(health->Points, health->Hits);
    }
}

static scene open_scene(size_t count)
{
    scene self = {.world = bench_world(&Bench_schema, NTL_INLINE),
                  .units = bench_allocate(count, sizeof(ntl_entity))};
    self.gateway = ntl_world_gateway(self.world);
    run_steps(&self, spawn_steps, count);
    run_steps(&self, vary_steps, count);
    return self;
}

static bench_sample close_scene(scene *self, double value)
{
    ntl_call(self->gateway, sum_units, self);
    ntl_world_destroy(self->world);
    free(self->units);
    free(self->picks);
    return (bench_sample){value, self->checksum};
}

bench_sample ours_spawn(bench_load load)
{
    scene self = open_scene(load.count);
    run_steps(&self, destroy_steps, load.count);
    return close_scene(&self, run_steps(&self, spawn_steps, load.count));
}

bench_sample ours_destroy(bench_load load)
{
    scene self = open_scene(load.count);
    run_steps(&self, destroy_steps, load.count);
    run_steps(&self, spawn_steps, load.count);
    ntl_call(self.gateway, sum_units, &self);
    return close_scene(&self, run_steps(&self, destroy_steps, load.count));
}

static void churn_steps(ntl_context *context, void *data)
{
    const scene *self = data;
    for (size_t i = self->begin, end = self->end; i < end; i++) {
        ntl_entity *unit = &self->units[self->picks[i]];
        ntl_context_destroy(context, *unit);
        *unit = ntl_context_spawn(context, Bench_Unit_id, NULL, 0);
    }
}

bench_sample ours_churn(bench_load load)
{
    scene self = open_scene(load.count);
    self.picks = bench_picks(load.repeats, load.count);
    run_steps(&self, churn_steps, load.repeats);
    run_steps(&self, vary_steps, load.count);
    return close_scene(&self, run_steps(&self, churn_steps, load.repeats));
}

static void send_steps(ntl_context *context, void *data)
{
    const scene *self = data;
    for (size_t i = self->begin, end = self->end; i < end; i++) {
        Bench_Damage damage = {.Amount = bench_damage(i)};
        Bench_context_send_Damage(context, self->units[self->picks[i]], &damage);
    }
}

bench_sample ours_send(bench_load load)
{
    scene self = open_scene(load.count);
    self.picks = bench_picks(load.repeats, load.count);
    run_steps(&self, send_steps, load.repeats);
    return close_scene(&self, run_steps(&self, send_steps, load.repeats));
}

static double run_ticks(const scene *self, size_t ticks, size_t units)
{
    double start = bench_seconds();
    for (size_t i = 0; i < ticks; i++) {
        ntl_tick(self->gateway, 1.0 / BENCH_TICKS_PER_SECOND);
    }
    return bench_nanoseconds_each(start, ticks * units);
}

bench_sample ours_tick(bench_load load)
{
    scene self = open_scene(load.count);
    run_ticks(&self, BENCH_WARM_TICKS, load.count);
    return close_scene(&self, run_ticks(&self, load.repeats, load.count));
}

/* The picks are a shuffle: its even places are destroyed, and a tenth of the rest are marked. */
static void thin_steps(ntl_context *context, void *data)
{
    const scene *self = data;
    for (size_t i = self->begin; i < self->end; i++) {
        ntl_entity unit = self->units[self->picks[i]];
        if (i % 2 == 0) {
            ntl_context_destroy(context, unit);
        } else if (i % 20 == 1) {
            Bench_context_add_Marked(context, unit, NULL);
        }
    }
}

bench_sample ours_tick_churned(bench_load load)
{
    scene self = open_scene(load.count);
    self.picks = bench_shuffle(load.count);
    run_steps(&self, thin_steps, load.count);
    run_ticks(&self, BENCH_WARM_TICKS, load.count / 2);
    return close_scene(&self, run_ticks(&self, load.repeats, load.count / 2));
}

static void add_steps(ntl_context *context, void *data)
{
    const scene *self = data;
    for (size_t i = self->begin, end = self->end; i < end; i++) {
        Bench_context_add_Marked(context, self->units[i], NULL);
    }
}

static void remove_steps(ntl_context *context, void *data)
{
    const scene *self = data;
    for (size_t i = self->begin, end = self->end; i < end; i++) {
        Bench_context_remove_Marked(context, self->units[i]);
    }
}

static void sum_marks(ntl_context *context, void *data)
{
    scene *self = data;
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Bench_Marked_id}, 1);
    while (ntl_query_next(&query)) {
        const Bench_Marked *marked = query.columns[0];
        self->checksum += (uint64_t)marked->Value;
    }
}

bench_sample ours_add_remove(bench_load load)
{
    scene self = open_scene(load.count);
    run_steps(&self, add_steps, load.count);
    ntl_call(self.gateway, sum_marks, &self);
    run_steps(&self, remove_steps, load.count);

    double start = bench_seconds();
    for (size_t pass = 0; pass < load.repeats; pass++) {
        run_steps(&self, add_steps, load.count);
        run_steps(&self, remove_steps, load.count);
    }
    double each = bench_nanoseconds_each(start, load.repeats * load.count);
    ntl_call(self.gateway, sum_marks, &self);
    return close_scene(&self, each);
}

static void spawn_and_forget_steps(ntl_context *context, void *data)
{
    const scene *self = data;
    for (size_t i = self->begin; i < self->end; i++) {
        ntl_context_spawn(context, Bench_Unit_id, NULL, 0);
    }
}

bench_sample ours_memory(bench_load load)
{
    double before = bench_resident_bytes();
    scene self = {.world = bench_world(&Bench_schema, NTL_INLINE)};
    self.gateway = ntl_world_gateway(self.world);
    run_steps(&self, spawn_and_forget_steps, load.count);
    return close_scene(&self, (bench_resident_bytes() - before) / (double)load.count);
}
