/* Runs the topic that is named on the command line, in the working folder. */
#include "studio.h"

#include <signal.h>
#include <stdio.h>

int main(int argument_count, char **arguments)
{
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_setenv("SDL_DISKAUDIOFILE", "speaker", 1);
    SDL_setenv("SDL_DISKAUDIODELAY", "0", 1);
    /* The device is let go by closing its pipe. */
    signal(SIGPIPE, SIG_IGN);

    const char *topic = argument_count == 2 ? arguments[1] : "";
    if (strcmp(topic, "files") == 0) {
        return test_files() != 0;
    }
    if (strcmp(topic, "lasting") == 0) {
        return test_lasting() != 0;
    }
    if (strcmp(topic, "one_offs") == 0) {
        return test_one_offs() != 0;
    }
    fprintf(stderr, "usage: %s TOPIC, for a TOPIC_test.c\n", arguments[0]);
    return 2;
}
