/* Measures each row, ours and the peer's by turns, and prints the medians. */
#include "bench.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Odd, so that the median is one of the samples. */
    ROUNDS = 7,
    EXIT_WRONG_CALL = 2
};

#ifdef BENCH_HAS_ENTT
#define IF_ENTT(contender) contender
#else
#define IF_ENTT(contender) NULL
#endif

#ifdef BENCH_HAS_QUEUE
#define IF_QUEUE(contender) contender
#else
#define IF_QUEUE(contender) NULL
#endif

typedef struct peer {
    const char *name;
    /* A command that succeeds if the peer is installed; empty for a peer that is linked in. */
    const char *probe[3];
} peer;

static const peer entt = {"EnTT", {NULL}};
static const peer plain = {"plain C loop", {NULL}};
static const peer queue = {"ReaderWriterQueue", {NULL}};
static const peer lua = {"Lua 5.4", {"lua5.4", "-v"}};
static const peer luajit = {"LuaJIT", {"luajit", "-v"}};
static const peer flatc = {"flatc", {"flatc", "--version"}};

typedef struct row {
    const char *name;
    const char *unit;
    bench_contender *ours;
    bench_contender *theirs;
    const peer *peer;
    bench_load load;
    bench_load quick_load;
} row;

/* clang-format off */
static const row rows[] = {
    {"spawn",         "ns",    ours_spawn,        IF_ENTT(entt_spawn),      &entt,   {1000000, 1},      {5000, 1}},
    {"destroy",       "ns",    ours_destroy,      IF_ENTT(entt_destroy),    &entt,   {1000000, 1},      {5000, 1}},
    {"churn",         "ns",    ours_churn,        IF_ENTT(entt_churn),      &entt,   {100000, 500000},  {2000, 5000}},
    {"send_1k",       "ns",    ours_send,         IF_ENTT(entt_send),       &entt,   {1000, 5000000},   {1000, 5000}},
    {"send_100k",     "ns",    ours_send,         IF_ENTT(entt_send),       &entt,   {100000, 5000000}, {5000, 5000}},
    {"tick",          "ns",    ours_tick,         IF_ENTT(entt_tick),       &entt,   {1000000, 50},     {5000, 3}},
    {"tick_floor",    "ns",    ours_tick,         plain_tick,               &plain,  {1000000, 50},     {5000, 3}},
    {"tick_churned",  "ns",    ours_tick_churned, plain_tick_churned,       &plain,  {1000000, 50},     {5000, 3}},
    {"add_remove",    "ns",    ours_add_remove,   IF_ENTT(entt_add_remove), &entt,   {100000, 20},      {5000, 2}},
    {"memory",        "bytes", ours_memory,       IF_ENTT(entt_memory),     &entt,   {1000000, 1},      {5000, 1}},
    {"gateway",       "ns",    ours_gateway,      IF_QUEUE(queue_gateway),  &queue,  {10000000, 1},     {50000, 1}},
    {"script_lua",    "ns",    ours_script,       lua_script,               &lua,    {100000, 100},     {2000, 3}},
    {"script_luajit", "ns",    ours_script,       luajit_script,            &luajit, {100000, 100},     {2000, 3}},
    {"game_lua",      "ms",    ours_game,         lua_game,                 &lua,    {10000, 600},      {400, 600}},
    {"game_luajit",   "ms",    ours_game,         luajit_game,              &luajit, {10000, 600},      {400, 600}},
    {"script_vm",     "ns",    ours_script_vm,    lua_script,               &lua,    {100000, 20},      {2000, 3}},
    {"ntlc",          "ms",    ours_compiler,     flatc_compiler,           &flatc,  {5000, 1},         {50, 1}},
};
/* clang-format on */

enum {
    ROW_COUNT = sizeof rows / sizeof *rows
};

typedef struct options {
    bool json;
    bool quick;
    bool some_chosen;
    bool chosen[ROW_COUNT];
} options;

typedef struct result {
    double ours;
    double theirs;
    bool has_peer;
} result;

static bool has_peer(const row *self)
{
    char version[64];
    return self->theirs &&
           (!self->peer->probe[0] || bench_run_program(self->peer->probe, version, sizeof version));
}

static int compare_values(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
    return values[count / 2];
}

/* A machine's speed drifts, so the two take turns, and each goes first every other round. */
static bool measure(const row *self, bool quick, result *outcome)
{
    bench_contender *contenders[] = {self->ours, has_peer(self) ? self->theirs : NULL};
    size_t rounds = quick ? 1 : ROUNDS;
    double values[2][ROUNDS] = {{0}};
    uint64_t first_checksum = 0;
    for (size_t turn = 0; turn < 2 * rounds; turn++) {
        size_t round = turn / 2;
        size_t side = (turn + round) % 2;
        const char *name = side == 0 ? "NTL" : self->peer->name;
        if (!contenders[side]) {
            continue;
        }
        bench_sample sample = {0};
        if (!bench_measure(contenders[side], quick ? self->quick_load : self->load, &sample)) {
            fprintf(stderr, "bench: %s: %s failed\n", self->name, name);
            return false;
        }
        if (turn == 0) {
            first_checksum = sample.checksum;
        }
        if (sample.checksum == 0 || sample.checksum != first_checksum) {
            fprintf(stderr, "bench: %s: the checksum of %s is %" PRIu64 ", and ours %" PRIu64 "\n",
                    self->name, name, sample.checksum, first_checksum);
            return false;
        }
        values[side][round] = sample.value;
    }
    *outcome = (result){median(values[0], rounds), median(values[1], rounds), contenders[1]};
    return true;
}

static void print_json(const row *self, result outcome, bool first)
{
    printf("%s\n  {\"name\": \"%s\", \"ours\": %.6g, ", first ? "" : ",", self->name, outcome.ours);
    if (outcome.has_peer) {
        printf("\"peer\": %.6g, \"ratio\": %.4g, ", outcome.theirs, outcome.theirs / outcome.ours);
    } else {
        printf("\"peer\": null, \"ratio\": null, ");
    }
    printf("\"peer_name\": \"%s\", \"unit\": \"%s\"}", self->peer->name, self->unit);
}

static void print_line(const row *self, result outcome)
{
    printf("%-14s %-5s %9.2f ", self->name, self->unit, outcome.ours);
    if (outcome.has_peer) {
        printf("%9.2f %7.2fx  %s\n", outcome.theirs, outcome.theirs / outcome.ours,
               self->peer->name);
    } else {
        printf("%9s %8s  %s is absent: see --install-peers\n", "-", "-", self->peer->name);
    }
}

static bool run_rows(const options *wanted)
{
    if (wanted->json) {
        printf("[");
    } else {
        printf("%-14s %-5s %9s %9s %8s\n", "row", "unit", "ours", "peer", "ratio");
    }
    bool passed = true;
    size_t printed = 0;
    for (size_t i = 0; i < ROW_COUNT; i++) {
        result outcome;
        if (wanted->some_chosen && !wanted->chosen[i]) {
            continue;
        }
        if (!measure(&rows[i], wanted->quick, &outcome)) {
            passed = false;
        } else if (wanted->json) {
            print_json(&rows[i], outcome, printed++ == 0);
        } else {
            print_line(&rows[i], outcome);
        }
    }
    if (wanted->json) {
        printf("\n]\n");
    }
    return passed;
}

static void print_usage(FILE *stream)
{
    fputs("usage: tests/bench/run [--json] [--quick] [--install-peers] [row...]\n"
          "  --json           print JSON instead of a table\n"
          "  --quick          one small round: it compares checksums, and its times mean little\n"
          "  --install-peers  first install the libraries and programs to compare with\n"
          "The ratio is the peer's figure over ours, so above 1 we win. The rows:\n",
          stream);
    for (size_t i = 0; i < ROW_COUNT; i++) {
        fprintf(stream, "  %-16s against %s\n", rows[i].name, rows[i].peer->name);
    }
}

static bool choose_row(options *wanted, const char *name)
{
    for (size_t i = 0; i < ROW_COUNT; i++) {
        if (strcmp(rows[i].name, name) == 0) {
            wanted->chosen[i] = wanted->some_chosen = true;
            return true;
        }
    }
    return false;
}

int main(int argument_count, char **arguments)
{
    options wanted = {0};
    for (int i = 1; i < argument_count; i++) {
        const char *argument = arguments[i];
        if (strcmp(argument, "--json") == 0) {
            wanted.json = true;
        } else if (strcmp(argument, "--quick") == 0) {
            wanted.quick = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            print_usage(stdout);
            return EXIT_SUCCESS;
        } else if (!choose_row(&wanted, argument)) {
            fprintf(stderr, "bench: '%s' is no option and no row\n", argument);
            print_usage(stderr);
            return EXIT_WRONG_CALL;
        }
    }
    return run_rows(&wanted) ? EXIT_SUCCESS : EXIT_FAILURE;
}
