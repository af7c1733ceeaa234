/* Runs the topic that is named on the command line. */
#include "theater.h"

#include <stdio.h>

int main(int argument_count, char **arguments)
{
    const char *topic = argument_count == 2 ? arguments[1] : "";
    if (strcmp(topic, "edits") == 0) {
        return test_edits() != 0;
    }
    if (strcmp(topic, "host") == 0) {
        return test_host() != 0;
    }
    if (strcmp(topic, "places") == 0) {
        return test_places() != 0;
    }
    fprintf(stderr, "usage: %s edits|host|places\n", arguments[0]);
    return 2;
}
