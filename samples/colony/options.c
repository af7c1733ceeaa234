#include "options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_WRONG_CALL = 2,
    MOST_CREATURES = 200000
};

static const char USAGE[] =
    "usage: colony [options]\n"
    "  --seed N        which land to settle (default 1)\n"
    "  --creatures N   about how many, a hundred to each village (default 100)\n"
    "  --ticks N       how long to run; a second has 60 (default 7200)\n"
    "  --mod FILE      play with a mod, such as samples/colony/mods/winter/mod.ntl\n"
    "  --save FILE     save the world when it stops\n"
    "  --load FILE     go on from a save\n"
    "  --time          say how long the ticks took\n";

static const struct option KNOWN[] = {{"seed", required_argument, NULL, 'e'},
                                      {"creatures", required_argument, NULL, 'c'},
                                      {"ticks", required_argument, NULL, 't'},
                                      {"mod", required_argument, NULL, 'm'},
                                      {"save", required_argument, NULL, 's'},
                                      {"load", required_argument, NULL, 'l'},
                                      {"time", no_argument, NULL, 'T'},
                                      {"help", no_argument, NULL, 'h'},
                                      {0}};

static bool read_number(const char *text, uint64_t most, uint64_t *number)
{
    char *end;
    *number = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || *number > most) {
        fprintf(stderr, "colony: '%s' is not a whole number from 0 to %" PRIu64 "\n", text, most);
        return false;
    }
    return true;
}

static bool add_mod(options *self, const char *path)
{
    for (int i = 0; i < OPTIONS_MAX_MODS; i++) {
        if (!self->mods[i]) {
            self->mods[i] = path;
            return true;
        }
    }
    fprintf(stderr, "colony: it takes at most %d mods\n", OPTIONS_MAX_MODS);
    return false;
}

static bool take(options *self, int letter, const char *value)
{
    switch (letter) {
    case 'e':
        return read_number(value, INT64_MAX, &self->seed);
    case 'c':
        return read_number(value, MOST_CREATURES, &self->creatures);
    case 't':
        return read_number(value, INT64_MAX, &self->ticks);
    case 'm':
        return add_mod(self, value);
    case 's':
        self->save = value;
        return true;
    case 'l':
        self->load = value;
        return true;
    case 'T':
        self->is_timed = true;
        return true;
    default:
        fputs(USAGE, letter == 'h' ? stdout : stderr);
        return false;
    }
}

bool options_read(options *self, int count, char **arguments, int *exit_status)
{
    *self = (options){.seed = 1, .creatures = 100, .ticks = 7200};
    for (int letter; (letter = getopt_long(count, arguments, "h", KNOWN, NULL)) != -1;) {
        if (!take(self, letter, optarg)) {
            *exit_status = letter == 'h' ? EXIT_SUCCESS : EXIT_WRONG_CALL;
            return false;
        }
    }
    *exit_status = EXIT_WRONG_CALL;
    if (optind < count) {
        fprintf(stderr, "colony: '%s' is not an option\n%s", arguments[optind], USAGE);
    }
    return optind == count;
}
