/* The game rows: many halls of rules/game.ntl at once, each replaced when its fight ends. */
#include "game.h"
#include "bench.h"

enum {
    /* The room, its bonfire and six fighters. The troll, arrows and purses come later. */
    ENTITIES_PER_HALL = 8,
    /* A prime, which spreads the halls' dice apart. */
    LUCK_STRIDE = 7919
};

typedef struct arena {
    ntl_gateway *gateway;
    int32_t halls_opened;
    uint64_t checksum;
} arena;

static void open_hall(arena *self)
{
    self->halls_opened++;
    ntl_spawn_with(
        self->gateway, Game_Hall_id,
        (ntl_initializer[]){NTL_FIELD(Game_Luck, State, self->halls_opened * LUCK_STRIDE)}, 1);
}

/* What happened and its figures as one number, as in game.lua. */
static int32_t describe(const ntl_event *event)
{
    switch (event->message) {
    case Game_Entered_id:
        return 1;
    case Game_Shot_id:
        return 2;
    case Game_CaughtFire_id:
        return 3;
    case Game_Dodged_id:
        return 4;
    case Game_Hurt_id: {
        const Game_Hurt *hurt = event->value;
        return 5 + 16 * (((hurt->Amount * 4 + hurt->Blocked) * 8 + hurt->Kind) * 64 + hurt->Left);
    }
    case Game_Healed_id: {
        const Game_Healed *healed = event->value;
        return 6 + 16 * (healed->Amount * 64 + healed->Left);
    }
    case Game_Sickened_id:
        return 7;
    case Game_Recovered_id:
        return 8;
    case Game_Seared_id:
        return 9;
    case Game_Died_id:
        return 10;
    case Game_Dropped_id: {
        const Game_Dropped *dropped = event->value;
        return 11 + 16 * dropped->Gold;
    }
    case Game_Ended_id: {
        const Game_Ended *ended = event->value;
        return 12 + 16 * (ended->Gold * 2 + ended->Won);
    }
    default:
        bench_fail("the dungeon emitted an event that game.lua does not know");
    }
}

static void take_events(arena *self)
{
    for (ntl_event event; ntl_poll(self->gateway, &event);) {
        self->checksum += (event.tick + 1) * (uint64_t)describe(&event);
        const Game_Ended *ended = Game_as_Ended(&event);
        if (ended) {
            ntl_destroy(self->gateway, ended->Room);
            open_hall(self);
        }
    }
}

bench_sample bench_play_dungeon(ntl_world *world, bench_load load)
{
    arena self = {.gateway = ntl_world_gateway(world)};

    double start = bench_seconds();
    for (size_t i = 0; i < load.count / ENTITIES_PER_HALL; i++) {
        open_hall(&self);
    }
    for (size_t i = 0; i < load.repeats; i++) {
        ntl_tick(self.gateway, Game_TickSeconds);
        take_events(&self);
    }
    double milliseconds = (bench_seconds() - start) * 1e3;

    ntl_world_destroy(world);
    return (bench_sample){milliseconds, self.checksum};
}

bench_sample ours_game(bench_load load)
{
    bench_play_dungeon(bench_world(&Game_schema, NTL_INLINE), load);
    return bench_play_dungeon(bench_world(&Game_schema, NTL_INLINE), load);
}

static bench_sample play_in_tables(const char *interpreter, bench_load load)
{
    bench_sample sample = bench_run_lua(
        interpreter, "game.lua", (size_t[]){load.count / ENTITIES_PER_HALL, load.repeats}, 2);
    sample.value *= 1e3;
    return sample;
}

bench_sample lua_game(bench_load load)
{
    return play_in_tables("lua5.4", load);
}

bench_sample luajit_game(bench_load load)
{
    return play_in_tables("luajit", load);
}
