/* Runs the topic that is named on the command line. */
#include "yard.h"

#include <stdio.h>

static const struct {
    const char *name;
    int (*run)(void);
} topics[] = {{"evolution", test_evolution}, {"reloads", test_reloads}, {"replays", test_replays},
              {"saves", test_saves},         {"scenes", test_scenes},   {"traces", test_traces}};

int main(int argument_count, char **arguments)
{
    for (size_t i = 0; argument_count == 2 && i < COUNT_OF(topics); i++) {
        if (strcmp(arguments[1], topics[i].name) == 0) {
            return topics[i].run() != 0;
        }
    }
    fprintf(stderr, "usage: %s evolution|reloads|replays|saves|scenes|traces\n", arguments[0]);
    return 2;
}
