/* Runs the topic that is named on the command line. */
#include "session.h"

#include <stdio.h>

static const struct {
    const char *name;
    int (*run)(void);
} topics[] = {{"constants", test_constants},   {"damage", test_damage},    {"edits", test_edits},
              {"handlers", test_handlers},     {"hosts", test_hosts},      {"logs", test_logs},
              {"prototypes", test_prototypes}, {"rebuilds", test_rebuilds}};

int main(int argument_count, char **arguments)
{
    for (size_t i = 0; argument_count == 2 && i < COUNT_OF(topics); i++) {
        if (strcmp(arguments[1], topics[i].name) == 0) {
            return topics[i].run() != 0;
        }
    }
    fprintf(stderr, "usage: %s constants|damage|edits|handlers|hosts|logs|prototypes|rebuilds\n",
            arguments[0]);
    return 2;
}
