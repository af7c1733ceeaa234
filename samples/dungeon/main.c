/* The dungeon's host. The rules are in defs/game.ntl: this only ticks them and prints events. A
 * call that fails has told why on stderr, so a status is all that is passed up. */
#include "game.h"
#include "mods.h"
#include "options.h"
#include "story.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    /* Ten minutes of the game's time. A fight takes under one, unless edited rules deadlock it. */
    MAX_TICKS = 9600
};

typedef struct game {
    options given;
    ntl_gateway *gateway;
    ntl_playback *playback; /* NULL unless the ticks come from a log */
    ntl_replay_progress replayed;
    story fight;
} game;

static void tell_events(game *self)
{
    /* A game with a screen would draw here, while the worker runs. This one can only wait. */
    ntl_flush(self->gateway);
    for (ntl_event event; ntl_poll(self->gateway, &event);) {
        story_tell(&self->fight, &event);
    }
}

static ntl_status begin(game *self)
{
    const options *given = &self->given;
    ntl_status status = NTL_OK;
    if (given->replay) {
        ntl_playback_desc log = {.path = given->replay};
        status = ntl_playback_open(self->gateway, &log, &self->playback);
    } else if (given->load) {
        status = ntl_load(self->gateway, given->load);
    }
    story_resume(&self->fight, self->gateway);
    if (status == NTL_OK && given->record) {
        status = ntl_record(self->gateway, given->record);
    }
    if (status == NTL_OK && !given->replay && !given->load) {
        ntl_spawn(self->gateway, Game_Hall_id);
        tell_events(self);
    }
    return status;
}

static ntl_status advance(game *self)
{
    ntl_status status = self->playback ? ntl_playback_advance(self->playback, 1, &self->replayed)
                                       : ntl_tick(self->gateway, Game_TickSeconds);
    tell_events(self);
    return status;
}

static ntl_status play(game *self)
{
    const options *given = &self->given;
    ntl_status status = begin(self);
    for (uint64_t tick = 0;
         status == NTL_OK && tick < given->ticks && !self->fight.ended && !self->replayed.finished;
         tick++) {
        if (tick == MAX_TICKS) {
            printf("Neither side can win, and both go home.\n");
            break;
        }
        if (given->reload && tick == given->reload_tick) {
            status = ntl_reload(self->gateway, given->reload);
        }
        status = status == NTL_OK ? advance(self) : status;
    }
    if (status != NTL_OK) {
        return status;
    }
    if (self->replayed.cut) {
        printf("The log is cut short after tick %" PRIu64 ".\n", self->replayed.tick);
    }
    story_tell_survivors(self->gateway);
    status = given->save ? ntl_save(self->gateway, given->save) : NTL_OK;
    return status == NTL_OK ? ntl_record_stop(self->gateway) : status;
}

int main(int argument_count, char **arguments)
{
    game self = {0};
    int exit_status;
    if (!options_read(&self.given, argument_count, arguments, &exit_status)) {
        return exit_status;
    }
    const ntl_schema *schema =
        self.given.mod_count ? mods_open(&Game_schema, self.given.mods) : &Game_schema;
    if (!schema) {
        return EXIT_FAILURE;
    }
    ntl_world *world = ntl_world_create(&(ntl_world_desc){
        .schema = schema,
        .seed = self.given.seed,
        .threading = self.given.runs_inline ? NTL_INLINE : NTL_THREADED,
    });
    if (!world) {
        ntl_schema_close(schema);
        return EXIT_FAILURE;
    }
    self.gateway = ntl_world_gateway(world);
    ntl_status status = play(&self);
    ntl_playback_close(self.playback);
    ntl_world_destroy(world);
    ntl_schema_close(schema);
    return status == NTL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
