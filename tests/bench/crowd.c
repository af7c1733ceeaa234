/* The rows without a peer that ask what a large world costs. */
#include "crowd.h"
#include "bench.h"

#include <stdlib.h>

enum {
    /* The recipients of a narrow broadcast, however large the world. */
    FEW = 100,
    ENTITIES_PER_TIMER = 10
};

#define TICK_SECONDS (1.0 / BENCH_TICKS_PER_SECOND)

typedef struct crowd {
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_entity *members;
} crowd;

static crowd gather(ntl_id prototype, size_t count)
{
    crowd self = {.world = bench_world(&Crowd_schema, NTL_INLINE),
                  .members = bench_allocate(count, sizeof(ntl_entity))};
    self.gateway = ntl_world_gateway(self.world);
    for (size_t i = 0; i < count; i++) {
        self.members[i] = ntl_spawn(self.gateway, prototype);
    }
    return self;
}

static bench_sample disperse(crowd *self, double value, uint64_t checksum)
{
    ntl_world_destroy(self->world);
    free(self->members);
    return (bench_sample){value, checksum};
}

/* With no peer to agree with, a row checks its own outcome. */
static uint64_t expect(const char *what, uint64_t actual, uint64_t expected)
{
    if (actual != expected) {
        bench_fail("%s: %llu, not %llu", what, (unsigned long long)actual,
                   (unsigned long long)expected);
    }
    return actual;
}

static void sum_heard(ntl_context *context, void *data)
{
    uint64_t *sum = data;
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Crowd_Ear_id}, 1);
    while (ntl_query_next(&query)) {
        const Crowd_Ear *ear = query.columns[0];
        *sum += (uint64_t)ear->Heard;
    }
}

static uint64_t expect_heard(const crowd *self, uint64_t expected)
{
    uint64_t sum = 0;
    ntl_call(self->gateway, sum_heard, &sum);
    return expect("messages heard", sum, expected);
}

static uint64_t expect_drawn(const crowd *self, size_t expected)
{
    size_t count = 0;
    Crowd_view_Drawn(ntl_latest_frame(self->gateway), &count);
    return expect("rows in the frame", count, expected);
}

static void run_ticks(const crowd *self, size_t ticks)
{
    for (size_t i = 0; i < ticks; i++) {
        ntl_tick(self->gateway, TICK_SECONDS);
        ntl_latest_frame(self->gateway);
    }
}

/* Walkers move, are drawn, and are replaced when a timer of up to ten seconds runs out. */
static bench_sample rank_ticks(bench_load load, size_t rank)
{
    crowd self = gather(Crowd_Walker_id, load.count);
    run_ticks(&self, BENCH_WARM_FRAMES);
    double *microseconds = bench_allocate(load.repeats, sizeof *microseconds);
    for (size_t i = 0; i < load.repeats; i++) {
        double start = bench_seconds();
        run_ticks(&self, 1);
        microseconds[i] = (bench_seconds() - start) * 1e6;
    }
    bench_sort(microseconds, load.repeats);
    double value = microseconds[rank];
    free(microseconds);
    return disperse(&self, value, expect_drawn(&self, load.count));
}

bench_sample ours_tick_median(bench_load load)
{
    return rank_ticks(load, load.repeats / 2);
}

bench_sample ours_tick_worst(bench_load load)
{
    return rank_ticks(load, load.repeats - 1);
}

/* Each timer sets itself again when it fires, with a period of one tick to one second. */
bench_sample ours_timers(bench_load load)
{
    crowd self = gather(Crowd_Listener_id, load.count);
    uint32_t *order = bench_shuffle(load.count);
    size_t firings = 0;
    for (size_t i = 0; i < load.count / ENTITIES_PER_TIMER; i++) {
        size_t period = i % BENCH_TICKS_PER_SECOND + 1;
        Crowd_Ring ring = {.Period = (double)period * TICK_SECONDS};
        Crowd_delay_Ring(self.gateway, self.members[order[i]], &ring, ring.Period);
        firings += load.repeats / period;
    }
    free(order);

    double start = bench_seconds();
    run_ticks(&self, load.repeats);
    double each = bench_nanoseconds_each(start, firings);
    return disperse(&self, each, expect_heard(&self, firings));
}

/* Statues handle nothing, so their ticks only publish. */
bench_sample ours_frame(bench_load load)
{
    crowd self = gather(Crowd_Statue_id, load.count);
    run_ticks(&self, BENCH_WARM_FRAMES);
    double start = bench_seconds();
    run_ticks(&self, load.repeats);
    double each = bench_nanoseconds_each(start, load.repeats * load.count);
    return disperse(&self, each, expect_drawn(&self, load.count));
}

/* Each walker has a timer pending. */
bench_sample ours_teardown(bench_load load)
{
    crowd self = gather(Crowd_Walker_id, load.count);
    ntl_counters counters = {0};
    ntl_read_counters(self.gateway, &counters);
    free(self.members);

    double start = bench_seconds();
    ntl_world_destroy(self.world);
    double each = bench_nanoseconds_each(start, load.count);
    return (bench_sample){each, expect("entities", counters.entities, load.count)};
}

/* Half of the recipients are of a prototype of their own. The others are scattered through the
 * crowd, and owe it to an added component. */
static bench_sample reach_few(bench_load load, ntl_id prototype, ntl_id component,
                              ntl_families families, ntl_id message)
{
    crowd self = gather(Crowd_Listener_id, load.count);
    for (size_t i = 0; i < FEW / 2; i++) {
        ntl_spawn(self.gateway, prototype);
        ntl_add(self.gateway, self.members[i * (load.count / (FEW / 2))],
                &(ntl_initializer){.component = component}, 1);
    }

    double start = bench_seconds();
    for (size_t i = 0; i < load.repeats; i++) {
        ntl_broadcast(self.gateway, families, message, NULL, sizeof(ntl_empty_message));
    }
    double microseconds = bench_nanoseconds_each(start, load.repeats) / 1e3;
    return disperse(&self, microseconds, expect_heard(&self, load.repeats * FEW));
}

bench_sample ours_broadcast_family(bench_load load)
{
    return reach_few(load, Crowd_Sentry_id, Crowd_Badge_id, Crowd_Family_Guard, Crowd_Alarm_id);
}

bench_sample ours_broadcast_rare(bench_load load)
{
    return reach_few(load, Crowd_Sage_id, Crowd_Wit_id, 0, Crowd_Riddle_id);
}
