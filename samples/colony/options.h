/* The colony's command line. */
#ifndef COLONY_OPTIONS_H
#define COLONY_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    OPTIONS_MAX_MODS = 32
};

/* A path is NULL unless its option was given. */
typedef struct options {
    uint64_t seed;
    uint64_t creatures;
    uint64_t ticks;
    bool is_timed;
    const char *load;
    const char *save;
    const char *mods[OPTIONS_MAX_MODS + 1]; /* ends with NULL */
} options;

/* Returns false, with the exit status, after --help or a message about a wrong call. */
bool options_read(options *self, int count, char **arguments, int *exit_status);

#endif
