/* Runs the topic that is named on the command line. */
#include "session.h"

#include <stdio.h>

int main(int argument_count, char **arguments)
{
    const char *topic = argument_count == 2 ? arguments[1] : "";
    int (*run)(void) = strcmp(topic, "constants") == 0  ? test_constants
                       : strcmp(topic, "damage") == 0   ? test_damage
                       : strcmp(topic, "handlers") == 0 ? test_handlers
                       : strcmp(topic, "rebuilds") == 0 ? test_rebuilds
                                                        : NULL;
    if (!run) {
        fprintf(stderr, "usage: %s constants|damage|handlers|rebuilds\n", arguments[0]);
        return 2;
    }
    return run() != 0;
}
