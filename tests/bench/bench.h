/* What the benchmark's contenders share, and the contenders. */
#ifndef BENCH_H
#define BENCH_H

#include <ntl/ntl.h>

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How much work one measurement does. */
typedef struct bench_load {
    size_t count;   /* entities, or else what the row is about */
    size_t repeats; /* operations, ticks or passes */
} bench_load;

typedef struct bench_sample {
    double value;      /* in the row's unit */
    uint64_t checksum; /* of the outcome: equal for two contenders that did the same work */
} bench_sample;

/* Sets up, warms up, measures once and cleans up, in a process of its own. */
typedef bench_sample bench_contender(bench_load load);

enum {
    /* The ticks before the timed ones, which touch the memory and let a JIT compiler finish. */
    BENCH_WARM_TICKS = 2,
    /* Ticks that fill each of the buffers that frames take turns in. */
    BENCH_WARM_FRAMES = 4,
    /* Every position is then a small multiple of 1/64, which floats and doubles hold exactly. */
    BENCH_TICKS_PER_SECOND = 64,
    /* The rows that spawn or send do as much as a busy frame might in each host function. */
    BENCH_BATCH = 1000,
    /* For each key of a map row: an insertion, two searches and a removal. */
    BENCH_MAP_OPERATIONS = 4
};

/* ---- support.c */

/* Ends the process with a message. */
__attribute__((noreturn)) void bench_fail(const char *format, ...) NTL_PRINTF(1, 2);

/* Zeroed; never NULL. */
void *bench_allocate(size_t count, size_t size);

double bench_seconds(void);

/* The nanoseconds since `start`, for each of `operations`. */
double bench_nanoseconds_each(double start, size_t operations);

void bench_sort(double *values, size_t count);

double bench_resident_bytes(void);

/* `count` random numbers under `limit`, the same on every call. The caller frees them. */
uint32_t *bench_picks(size_t count, size_t limit);

/* The numbers under `count` in a random order, the same on every call. The caller frees them. */
uint32_t *bench_shuffle(size_t count);

/* A world in which anything that is logged ends the process. */
ntl_world *bench_world(const ntl_schema *schema, ntl_threading threading);
ntl_world *bench_world_with_log(const ntl_schema *schema, ntl_threading threading,
                                void (*log)(void *user, const ntl_log_entry *entry));

static inline ntl_vec2 bench_velocity(size_t index)
{
    ntl_vec2 velocity = {(float)(index % 7 + 1), (float)(index % 5 + 1)};
    return velocity;
}

static inline int32_t bench_damage(size_t index)
{
    return (int32_t)(index % 8);
}

static inline uint64_t bench_position_checksum(float x, float y)
{
    return (uint64_t)((x + 3 * y) * (float)BENCH_TICKS_PER_SECOND);
}

static inline uint64_t bench_health_checksum(int32_t points, int32_t hits)
{
    return (uint64_t)points * ((uint64_t)hits + 1) + (uint64_t)hits;
}

/* ---- process.c */

/* Runs a contender in a new process, so that it inherits no other's heap. False if that failed. */
bool bench_measure(bench_contender *contender, bench_load load, bench_sample *sample);

/* Runs a program from the PATH and keeps the start of its output. False unless it succeeded. */
bool bench_run_program(const char *const *arguments, char *output, size_t capacity);

/* Runs a script of this folder, which prints seconds and a checksum. */
bench_sample bench_run_lua(const char *interpreter, const char *script, const size_t *numbers,
                           size_t count);

/* ---- project.c */

/* Opens a file for writing; never NULL. */
FILE *bench_create(const char *name);

/* Writes game.ntl and its includes to a folder, and stays in that. */
void bench_write_project(const char *folder, size_t line_count);

/* Writes the included file that begins with that slice, whose beast then keeps `least_points` after
 * any blow. Returns the number of lines. */
size_t bench_write_slices(size_t first, int least_points);

/* ---- game.c */

/* Destroys the world, which is an inline one of the dungeon. */
bench_sample bench_play_dungeon(ntl_world *world, bench_load load);

/* ---- The contenders */

bench_contender ours_spawn, ours_destroy, ours_churn, ours_send, ours_tick, ours_tick_churned,
    ours_add_remove, ours_memory;
bench_contender entt_spawn, entt_destroy, entt_churn, entt_send, entt_tick, entt_add_remove,
    entt_memory;
bench_contender ours_joined, ours_unjoined;
bench_contender plain_tick, plain_tick_churned;
bench_contender ours_within, ours_within_clumps, box2d_within, box2d_within_clumps;
bench_contender ours_wait, luajit_wait;
bench_contender ours_map, unordered_map;
bench_contender ours_gateway, queue_gateway;
bench_contender ours_save, ours_load, ours_hash, raw_write, raw_read;
bench_contender ours_script, ours_script_vm, lua_script, luajit_script;
bench_contender ours_game, ours_reloaded, lua_game, luajit_game;
bench_contender ours_compiler, flatc_compiler, ours_language_server, ours_rebuild, full_build;
bench_contender ours_tick_median, ours_tick_worst, ours_timers, ours_frame, ours_teardown,
    ours_broadcast_family, ours_broadcast_rare;
bench_contender ours_sin, ours_tan, ours_asin, ours_atan, ours_exp, ours_log, ours_pow;
bench_contender libm_sin, libm_tan, libm_asin, libm_atan, libm_exp, libm_log, libm_pow;
bench_contender ours_round_trip, ours_idle, ours_c_compile, unfused_c_compile;

#ifdef __cplusplus
}
#endif

#endif
