/* Measures each row, ours and the peer's by turns, and prints the medians. */
#include "bench.h"
#include "programs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Odd, so that the median is one of the samples. */
    ROUNDS = 7,
    /* For a row without a peer, which has no ratio to keep steady, and for the slow C compiles. */
    LONE_ROUNDS = 3,
    /* So many times a million entities still fit in a world. */
    MOST_SCALE = 16,
    /* EnTT's usual identifier has twenty bits for the entity. */
    MOST_ENTT_ENTITIES = (1 << 20) - 1,
    EXIT_WRONG_CALL = 2
};

#ifdef BENCH_HAS_ENTT
#define IF_ENTT(contender) contender
#else
#define IF_ENTT(contender) NULL
#endif

#ifdef BENCH_HAS_BOX2D
#define IF_BOX2D(contender) contender
#else
#define IF_BOX2D(contender) NULL
#endif

#ifdef BENCH_HAS_CXX
#define IF_CXX(contender) contender
#else
#define IF_CXX(contender) NULL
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
static const peer box2d = {"b2DynamicTree", {NULL}};
static const peer plain = {"plain C loop", {NULL}};
static const peer queue = {"ReaderWriterQueue", {NULL}};
static const peer hashed = {"std::unordered_map", {NULL}};
static const peer lua = {"Lua 5.4", {"lua5.4", "-v"}};
static const peer luajit = {"LuaJIT", {"luajit", "-v"}};
static const peer unfused = {"the same C unfused", {NULL}};
static const peer full = {"a full build", {NULL}};
static const peer built = {"the built game", {NULL}};
static const peer own = {"its own handlers", {NULL}};
static const peer raw = {"as many raw bytes", {NULL}};
static const peer libm = {"the C library", {NULL}};
static const peer flatc = {"flatc", {"flatc", "--version"}};

typedef struct row {
    const char *name;
    const char *unit;
    bench_contender *ours;
    bench_contender *theirs;
    const peer *peer; /* NULL for a figure that stands alone */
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
    {"joined",        "ns",    ours_joined,       ours_unjoined,            &own,    {1000, 5000000},   {1000, 5000}},
    {"tick",          "ns",    ours_tick,         IF_ENTT(entt_tick),       &entt,   {1000000, 50},     {5000, 3}},
    {"tick_floor",    "ns",    ours_tick,         plain_tick,               &plain,  {1000000, 50},     {5000, 3}},
    {"tick_churned",  "ns",    ours_tick_churned, plain_tick_churned,       &plain,  {1000000, 50},     {5000, 3}},
    {"add_remove",    "ns",    ours_add_remove,   IF_ENTT(entt_add_remove), &entt,   {100000, 20},      {5000, 2}},
    {"memory",        "bytes", ours_memory,       IF_ENTT(entt_memory),     &entt,   {1000000, 1},      {5000, 1}},
    {"gateway",       "ns",    ours_gateway,      IF_QUEUE(queue_gateway),  &queue,  {10000000, 1},     {50000, 1}},
    {"within",        "ns",    ours_within,       IF_BOX2D(box2d_within),   &box2d,  {100000, 2},       {3000, 3}},
    {"within_clumps", "ns",    ours_within_clumps, IF_BOX2D(box2d_within_clumps), &box2d, {100000, 2},  {3000, 3}},
    {"map_10",        "ns",    ours_map,          IF_CXX(unordered_map),    &hashed, {10, 500000},      {10, 100}},
    {"map",           "ns",    ours_map,          IF_CXX(unordered_map),    &hashed, {100000, 50},      {1000, 5}},
    {"wait",          "ns",    ours_wait,         luajit_wait,              &luajit, {100000, 200},     {2000, 12}},
    {"script_lua",    "ns",    ours_script,       lua_script,               &lua,    {100000, 100},     {2000, 3}},
    {"script_luajit", "ns",    ours_script,       luajit_script,            &luajit, {100000, 100},     {2000, 3}},
    {"game_lua",      "ms",    ours_game,         lua_game,                 &lua,    {10000, 600},      {400, 600}},
    {"game_luajit",   "ms",    ours_game,         luajit_game,              &luajit, {10000, 600},      {400, 600}},
    {"reloaded",      "ms",    ours_reloaded,     ours_game,                &built,  {10000, 600},      {400, 600}},
    {"script_vm",     "ns",    ours_script_vm,    lua_script,               &lua,    {100000, 20},      {2000, 3}},
    {"ntlc",          "ms",    ours_compiler,     flatc_compiler,           &flatc,  {5000, 1},         {50, 1}},
    {"math_sin",      "ns",    ours_sin,          libm_sin,                 &libm,   {100000, 20},      {1000, 1}},
    {"math_tan",      "ns",    ours_tan,          libm_tan,                 &libm,   {100000, 20},      {1000, 1}},
    {"math_asin",     "ns",    ours_asin,         libm_asin,                &libm,   {100000, 20},      {1000, 1}},
    {"math_atan",     "ns",    ours_atan,         libm_atan,                &libm,   {100000, 20},      {1000, 1}},
    {"math_exp",      "ns",    ours_exp,          libm_exp,                 &libm,   {100000, 20},      {1000, 1}},
    {"math_log",      "ns",    ours_log,          libm_log,                 &libm,   {100000, 20},      {1000, 1}},
    {"math_pow",      "ns",    ours_pow,          libm_pow,                 &libm,   {100000, 20},      {1000, 1}},
    {"save",          "ms",    ours_save,         raw_write,                &raw,    {1000000, 1},      {5000, 1}},
    {"load",          "ms",    ours_load,         raw_read,                 &raw,    {1000000, 1},      {5000, 1}},

    {"tick_median",      "us", ours_tick_median,      NULL, NULL, {100000, 640},  {2000, 9}},
    {"tick_worst",       "us", ours_tick_worst,       NULL, NULL, {100000, 640},  {2000, 9}},
    {"timers",           "ns", ours_timers,           NULL, NULL, {1000000, 256}, {5000, 70}},
    {"frame",            "ns", ours_frame,            NULL, NULL, {1000000, 20},  {5000, 3}},
    {"teardown",         "ns", ours_teardown,         NULL, NULL, {1000000, 1},   {5000, 1}},
    {"broadcast_family", "us", ours_broadcast_family, NULL, NULL, {1000000, 200}, {5000, 3}},
    {"broadcast_rare",   "us", ours_broadcast_rare,   NULL, NULL, {1000000, 200}, {5000, 3}},
    {"state_hash",       "ms", ours_hash,             NULL, NULL, {1000000, 1},   {5000, 1}},
    {"round_trip",       "us", ours_round_trip,       NULL, NULL, {10000, 1},     {100, 1}},
    {"idle_cpu",         "%",  ours_idle,             NULL, NULL, {1000, 500},    {100, 10}},
#ifdef BENCH_HAS_LSP
    {"lsp_edit",         "ms", ours_language_server,  NULL, NULL, {10000, 51},    {500, 2}},
#endif
    {"c_compile",        "s",  ours_c_compile, unfused_c_compile, &unfused, {2000, 1},      {3, 1}},
    {"rebuild",          "s",  ours_rebuild,   full_build,        &full,    {50000, 1},     {1, 1}},
};
/* clang-format on */

static const bench_suite_row suite_rows[] = {
    {"plain_luajit", BENCH_COMPILED, BENCH_LUAJIT, false},
    {"plain_worst", BENCH_COMPILED, BENCH_LUA, true},
    {"plain_vm", BENCH_VM, BENCH_LUA, false},
};

enum {
    ROW_COUNT = sizeof rows / sizeof *rows,
    SUITE_ROW_COUNT = sizeof suite_rows / sizeof *suite_rows
};

typedef struct options {
    bool json;
    bool quick;
    size_t scale;
    bool some_chosen;
    bool chosen[ROW_COUNT];
    bool suite_chosen[SUITE_ROW_COUNT];
    const char *program; /* NULL for all */
} options;

typedef struct result {
    double ours;
    double theirs;
    bool has_peer;
    bool outgrows_peer;
} result;

static bool is_installed(const peer *self)
{
    char version[64];
    return !self->probe[0] || bench_run_program(self->probe, version, sizeof version);
}

static bool has_peer(const row *self)
{
    return self->theirs && self->peer && is_installed(self->peer);
}

static const peer *peer_of(const bench_suite_row *self)
{
    return self->theirs == BENCH_LUA ? &lua : &luajit;
}

static double median(double *values, size_t count)
{
    bench_sort(values, count);
    return values[count / 2];
}

/* A machine's speed drifts, so the two take turns, and each goes first every other round. */
static bool measure(const row *self, const options *wanted, result *outcome)
{
    bool is_slow = self->peer == &unfused || self->peer == &full;
    size_t rounds = wanted->quick ? 1 : self->peer && !is_slow ? ROUNDS : LONE_ROUNDS;
    bench_load load = wanted->quick ? self->quick_load : self->load;
    load.count *= wanted->scale;
    bool is_present = has_peer(self);
    bool outgrows = self->peer == &entt && load.count > MOST_ENTT_ENTITIES;
    bench_contender *contenders[] = {self->ours, is_present && !outgrows ? self->theirs : NULL};
    double values[2][ROUNDS] = {{0}};
    uint64_t first_checksum = 0;
    for (size_t turn = 0; turn < 2 * rounds; turn++) {
        size_t round = turn / 2;
        size_t side = (turn + round) % 2;
        if (!contenders[side]) {
            continue;
        }
        const char *name = side == 1 && self->peer ? self->peer->name : "NTL";
        bench_sample sample = {0};
        if (!bench_measure(contenders[side], load, &sample)) {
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
    *outcome =
        (result){median(values[0], rounds), median(values[1], rounds), contenders[1], outgrows};
    return true;
}

/* Leaves the object open. */
static void print_json(const row *self, result outcome, bool first)
{
    printf("%s\n  {\"name\": \"%s\", \"ours\": %.6g, ", first ? "" : ",", self->name, outcome.ours);
    if (outcome.has_peer) {
        printf("\"peer\": %.6g, \"ratio\": %.4g, ", outcome.theirs, outcome.theirs / outcome.ours);
    } else {
        printf("\"peer\": null, \"ratio\": null, ");
    }
    if (self->peer) {
        printf("\"peer_name\": \"%s\", ", self->peer->name);
    } else {
        printf("\"peer_name\": null, ");
    }
    printf("\"unit\": \"%s\"", self->unit);
}

static void print_line(const row *self, result outcome)
{
    printf("%-16s %-5s %9.2f ", self->name, self->unit, outcome.ours);
    if (outcome.has_peer) {
        printf("%9.2f %7.2fx  %s\n", outcome.theirs, outcome.theirs / outcome.ours,
               self->peer->name);
    } else if (self->peer) {
        printf("%9s %8s  %s %s\n", "-", "-", self->peer->name,
               outcome.outgrows_peer ? "cannot hold so many" : "is absent: see --install-peers");
    } else {
        printf("%9s %8s\n", "-", "-");
    }
}

static void print_suite_row(const bench_suite_row *self, bench_suite suite, bool json, bool first)
{
    bench_program total = bench_sum_up_programs(suite, self);
    const double *times = total.milliseconds;
    row line = {.name = self->name, .unit = "ms", .peer = peer_of(self)};
    result outcome = {times[self->ours], times[self->theirs], times[self->theirs] > 0, false};
    if (json) {
        print_json(&line, outcome, first);
        bench_print_programs_json(suite, self);
        printf("}");
    } else {
        print_line(&line, outcome);
    }
}

/* The rows share their measurements. */
static bool run_suite_rows(const options *wanted, size_t printed)
{
    bench_suite_row chosen[SUITE_ROW_COUNT];
    size_t count = 0;
    bool runners[BENCH_RUNNERS] = {false};
    for (size_t i = 0; i < SUITE_ROW_COUNT; i++) {
        if (!wanted->some_chosen || wanted->suite_chosen[i]) {
            chosen[count++] = suite_rows[i];
            runners[suite_rows[i].ours] = true;
            runners[suite_rows[i].theirs] = is_installed(peer_of(&suite_rows[i]));
        }
    }
    if (count == 0) {
        return true;
    }

    bench_suite suite = bench_find_programs(wanted->program);
    /* A program has one size, so a quick run of everything takes only the first. */
    if (wanted->quick && !wanted->some_chosen) {
        suite.count = 1;
    }
    bool passed = bench_measure_programs(suite, runners, wanted->quick);
    for (size_t i = 0; passed && i < count; i++) {
        print_suite_row(&chosen[i], suite, wanted->json, printed + i == 0);
    }
    if (!wanted->json) {
        bench_print_programs(suite, chosen, count);
    }
    free(suite.programs);
    return passed;
}

static bool run_rows(const options *wanted)
{
    if (wanted->json) {
        printf("[");
    } else {
        printf("%-16s %-5s %9s %9s %8s\n", "row", "unit", "ours", "peer", "ratio");
    }
    bool passed = true;
    size_t printed = 0;
    for (size_t i = 0; i < ROW_COUNT; i++) {
        result outcome;
        if ((wanted->some_chosen || wanted->program) && !wanted->chosen[i]) {
            continue;
        }
        if (!measure(&rows[i], wanted, &outcome)) {
            passed = false;
        } else if (wanted->json) {
            print_json(&rows[i], outcome, printed++ == 0);
            printf("}");
        } else {
            print_line(&rows[i], outcome);
        }
    }
    passed &= run_suite_rows(wanted, printed);
    if (wanted->json) {
        printf("\n]\n");
    }
    return passed;
}

static void print_usage(FILE *stream)
{
    fputs("usage: tests/bench/run [--json] [--quick] [--scale N] [--install-peers] [row...]\n"
          "       tests/bench/run [--programs PATH] [--program NAME] [row...]\n"
          "       tests/bench/run --growth [axis...]\n"
          "  --json           print JSON instead of a table\n"
          "  --quick          one small round: it compares checksums, and its times mean little\n"
          "  --scale N        N times the entities, or whatever else a row counts\n"
          "  --programs PATH  this folder of plain Lua programs, or this file, in place of ours\n"
          "  --program NAME   only this one of the plain Lua programs\n"
          "  --growth         time and memory at ten times the size of an input, for each axis\n"
          "  --install-peers  first install the libraries and programs to compare with\n"
          "The ratio is the peer's figure over ours, so above 1 we win. The rows:\n",
          stream);
    for (size_t i = 0; i < ROW_COUNT; i++) {
        fprintf(stream, "  %-16s against %s\n", rows[i].name,
                rows[i].peer ? rows[i].peer->name : "no peer");
    }
    for (size_t i = 0; i < SUITE_ROW_COUNT; i++) {
        fprintf(stream, "  %-16s against %s\n", suite_rows[i].name, peer_of(&suite_rows[i])->name);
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
    for (size_t i = 0; i < SUITE_ROW_COUNT; i++) {
        if (strcmp(suite_rows[i].name, name) == 0) {
            wanted->suite_chosen[i] = wanted->some_chosen = true;
            return true;
        }
    }
    return false;
}

static bool choose_scale(options *wanted, const char *number)
{
    char *end = NULL;
    wanted->scale = number ? strtoul(number, &end, 10) : 0;
    return wanted->scale >= 1 && wanted->scale <= MOST_SCALE && *end == '\0';
}

int main(int argument_count, char **arguments)
{
    options wanted = {.scale = 1};
    for (int i = 1; i < argument_count; i++) {
        const char *argument = arguments[i];
        if (strcmp(argument, "--json") == 0) {
            wanted.json = true;
        } else if (strcmp(argument, "--quick") == 0) {
            wanted.quick = true;
        } else if (strcmp(argument, "--scale") == 0) {
            if (!choose_scale(&wanted, arguments[++i])) {
                fprintf(stderr, "bench: --scale takes a number from 1 to %d\n", MOST_SCALE);
                return EXIT_WRONG_CALL;
            }
        } else if (strcmp(argument, "--program") == 0) {
            wanted.program = arguments[++i];
            if (!wanted.program) {
                fputs("bench: --program takes a program's name\n", stderr);
                return EXIT_WRONG_CALL;
            }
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
