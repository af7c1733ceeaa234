/* The dungeon's host. The rules are in defs/game.ntl: this only ticks them and prints events. */
#include "game.h"
#include "story.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_SEED = 1,
    /* Ten minutes of the game's time. A fight takes under one, unless edited rules deadlock it. */
    MAX_TICKS = 9600,
    EXIT_WRONG_CALL = 2
};

static int play(const ntl_world_desc *desc)
{
    ntl_world *world = ntl_world_create(desc);
    if (!world) {
        return EXIT_FAILURE;
    }
    ntl_gateway *gateway = ntl_world_gateway(world);
    story fight = {0};

    ntl_spawn(gateway, Game_Hall_id);
    for (int tick = 0; tick < MAX_TICKS && !fight.ended; tick++) {
        ntl_tick(gateway, Game_TickSeconds);
        /* A game with a screen would draw here, while the worker runs. This one can only wait. */
        ntl_flush(gateway);
        for (ntl_event event; ntl_poll(gateway, &event);) {
            story_tell(&fight, &event);
        }
    }
    if (!fight.ended) {
        printf("Neither side can win, and both go home.\n");
    }
    story_tell_survivors(&fight, gateway);

    ntl_world_destroy(world);
    return EXIT_SUCCESS;
}

static void print_usage(FILE *stream)
{
    fprintf(stream,
            "usage: dungeon [--seed N] [--inline]\n"
            "  --seed N   which fight to tell (default %d)\n"
            "  --inline   run the world on this thread, without a worker\n",
            USUAL_SEED);
}

static bool read_seed(const char *text, uint64_t *seed)
{
    char *end = NULL;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != '\0' || errno != 0) {
        fprintf(stderr, "dungeon: --seed needs a whole number from 0 to 2^64 - 1, not '%s'\n",
                text);
        return false;
    }
    return true;
}

int main(int argument_count, char **arguments)
{
    ntl_world_desc desc = {.schema = &Game_schema, .seed = USUAL_SEED};
    for (int i = 1; i < argument_count; i++) {
        const char *option = arguments[i];
        const char *seed = NULL;
        if (strcmp(option, "--seed") == 0) {
            seed = i + 1 < argument_count ? arguments[++i] : "";
        } else if (strncmp(option, "--seed=", strlen("--seed=")) == 0) {
            seed = option + strlen("--seed=");
        } else if (strcmp(option, "--inline") == 0) {
            desc.threading = NTL_INLINE;
        } else if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0) {
            print_usage(stdout);
            return EXIT_SUCCESS;
        } else {
            fprintf(stderr, "dungeon: unknown option '%s'\n", option);
            print_usage(stderr);
            return EXIT_WRONG_CALL;
        }
        if (seed && !read_seed(seed, &desc.seed)) {
            return EXIT_WRONG_CALL;
        }
    }
    return play(&desc);
}
