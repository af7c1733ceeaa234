/* A message through three joined handlers, and through the same three on the receiver itself. */
#include "bench.h"
#include "gear.h"

#include <stdlib.h>

typedef struct army {
    ntl_entity *receivers;
    ntl_entity *scribes; /* NULL if the receivers keep their own ledgers */
    uint32_t *picks;
    size_t count;
    size_t begin;
    size_t end;
    uint64_t checksum;
} army;

static void equip(ntl_context *context, void *data)
{
    const army *self = data;
    for (size_t i = 0; i < self->count; i++) {
        ntl_entity receiver = self->receivers[i] =
            ntl_context_spawn(context, self->scribes ? Gear_Bare_id : Gear_Whole_id, NULL, 0);
        if (self->scribes) {
            Gear_context_get_WornPlate(context, ntl_context_spawn(context, Gear_Mail_id, NULL, 0))
                ->Wearer = receiver;
            self->scribes[i] = ntl_context_spawn(context, Gear_Scribe_id, NULL, 0);
            Gear_context_get_KeptLedger(context, self->scribes[i])->Subject = receiver;
        }
    }
}

static void strike(ntl_context *context, void *data)
{
    const army *self = data;
    for (size_t i = self->begin; i < self->end; i++) {
        Gear_context_send_Damage(context, self->receivers[self->picks[i]],
                                 &(Gear_Damage){.Amount = bench_damage(i)});
    }
}

static void sum_ledgers(ntl_context *context, void *data)
{
    army *self = data;
    for (size_t i = 0; i < self->count; i++) {
        int32_t total = self->scribes
                            ? Gear_context_get_KeptLedger(context, self->scribes[i])->Total
                            : Gear_context_get_Ledger(context, self->receivers[i])->Total;
        self->checksum += (i + 1) * (uint64_t)total;
    }
}

static double time_strikes(ntl_gateway *gateway, army *self, size_t repeats)
{
    double start = bench_seconds();
    for (self->begin = 0; self->begin < repeats; self->begin = self->end) {
        self->end = repeats - self->begin < BENCH_BATCH ? repeats : self->begin + BENCH_BATCH;
        ntl_call(gateway, strike, self);
    }
    return bench_nanoseconds_each(start, repeats);
}

static bench_sample measure(bench_load load, bool is_joined)
{
    ntl_world *world = bench_world(&Gear_schema, NTL_INLINE);
    ntl_gateway *gateway = ntl_world_gateway(world);
    army self = {.receivers = bench_allocate(load.count, sizeof(ntl_entity)),
                 .scribes = is_joined ? bench_allocate(load.count, sizeof(ntl_entity)) : NULL,
                 .picks = bench_picks(load.repeats, load.count),
                 .count = load.count};
    ntl_call(gateway, equip, &self);
    time_strikes(gateway, &self, load.repeats);
    double each = time_strikes(gateway, &self, load.repeats);
    ntl_call(gateway, sum_ledgers, &self);
    ntl_world_destroy(world);
    free(self.receivers);
    free(self.scribes);
    free(self.picks);
    return (bench_sample){each, self.checksum};
}

bench_sample ours_joined(bench_load load)
{
    return measure(load, true);
}

bench_sample ours_unjoined(bench_load load)
{
    return measure(load, false);
}
