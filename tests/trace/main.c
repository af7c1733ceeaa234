/* Runs the topic that is named on the command line. */
#include "stage.h"

#include <stdio.h>

int main(int argument_count, char **arguments)
{
    if (argument_count == 2 && strcmp(arguments[1], "chrome") == 0) {
        return test_chrome() != 0;
    }
    if (argument_count == 2 && strcmp(arguments[1], "limits") == 0) {
        return test_limits() != 0;
    }
    if (argument_count == 2 && strcmp(arguments[1], "log") == 0) {
        return test_log() != 0;
    }
    fprintf(stderr, "usage: %s chrome|limits|log\n", arguments[0]);
    return 2;
}
