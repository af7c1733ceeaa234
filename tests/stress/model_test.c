/* Plays one random game on a world and on the model, and fails at the first turn that differs. */
#include "player.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("usage: stress_model OPERATIONS SEED\n", stderr);
        return 2;
    }
    uint64_t operations = strtoull(arguments[1], NULL, 10);
    player real = {.random = strtoull(arguments[2], NULL, 10)};
    player model = real;
    real_open(&real);
    model_open(&model);
    uint64_t turns = 0;
    for (; real.deeds < operations && real.history == model.history; turns++) {
        player_take_turn(&real);
        player_take_turn(&model);
    }
    bool agrees = real.history == model.history;
    printf("%s after %" PRIu64 " operations, %" PRIu64 " of them the host's\n",
           agrees ? "the world agrees with the model" : "the world differs from the model",
           real.deeds, turns);
    real_close(&real);
    model_close(&model);
    return agrees ? EXIT_SUCCESS : EXIT_FAILURE;
}
