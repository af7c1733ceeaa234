/* Runs the topic that is named on the command line. */
#include "scene.h"

#include <stdio.h>

static const struct {
    const char *name;
    int (*run)(void);
} topics[] = {
    {"actions", test_actions},
    {"batches", test_batches},
    {"chaos", test_chaos},
    {"children", test_children},
    {"context", test_context},
    {"deliveries", test_deliveries},
    {"determinism", test_determinism},
    {"events", test_events},
    {"example", test_example},
    {"faults", test_faults},
    {"frames", test_frames},
    {"functions", test_functions},
    {"gateway", test_gateway},
    {"growing", test_growing},
    {"handles", test_handles},
    {"memory", test_memory},
    {"reflection", test_reflection},
    {"refusals", test_refusals},
    {"runaways", test_runaways},
    {"runner", test_runner},
    {"schedule", test_schedule},
    {"services", test_services},
    {"shortcuts", test_shortcuts},
    {"time", test_time},
    {"digest", print_digest},
};

int main(int argument_count, char **arguments)
{
    for (size_t i = 0; argument_count == 2 && i < COUNT(topics); i++) {
        if (strcmp(arguments[1], topics[i].name) == 0) {
            return topics[i].run() != 0;
        }
    }
    fprintf(stderr, "usage: %s TOPIC, which is one of:\n", arguments[0]);
    for (size_t i = 0; i < COUNT(topics); i++) {
        fprintf(stderr, "  %s\n", topics[i].name);
    }
    return 2;
}
