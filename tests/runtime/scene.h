/* What the runtime's tests share: a world of the lab's schema that keeps its log, its allocations
 * and a trail of words. A test fails if it leaks, or leaves an entry of the log unread. */
#ifndef NTL_TESTS_SCENE_H
#define NTL_TESTS_SCENE_H

#include "lab.h"
#include "support/journal.h"
#include "support/latch.h"
#include "support/ledger.h"
#include "support/require.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    TRAIL_BYTES = 2048
};

typedef struct scene scene;

/* One call of a native handler of First, Second or Third. */
typedef struct handling {
    scene *stage;
    ntl_context *context;
    ntl_entity entity;
    ntl_id component;
    ntl_id message;
    int32_t *value; /* the component's field */
    /* The message, if it is one of these. */
    Lab_Poke *poke;
    const Lab_Bulk *bulk;
    const ntl_tick_message *tick;
} handling;

typedef void hook_function(const handling *call);

struct scene {
    ntl_world_desc desc;
    ntl_world *world;
    ntl_gateway *gateway;
    journal log;
    ledger accounts;
    hook_function *hook;
    char trail[TRAIL_BYTES];
    char taken_trail[TRAIL_BYTES];

    /* For a test to share with its hooks and host functions. */
    ntl_entity cast[4];
    ntl_timer timer;
    int64_t count;
    latch gate;
    void *data;
};

int open_threaded(void **state);
int open_inline(void **state);
int close_scene(void **state);

#define SCENE_TEST(name, test, open)        \
    {                                       \
        name, test, open, close_scene, NULL \
    }
#define THREADED(test) SCENE_TEST(#test, test, open_threaded)
#define INLINE(test) SCENE_TEST(#test " (inline)", test, open_inline)
#define BOTH_WAYS(test) THREADED(test), INLINE(test)

/* Destroys the world, with the hook still in place. */
void end_world(scene *stage);

/* Replaces the world with one made from the descriptor as it is now. */
void restart(scene *stage);

/* Gives the native handlers a hook, or none, once the actions so far have run. */
void watch(scene *stage, hook_function *hook);

/* Runs a host function with the scene as its data, and waits. */
void on_worker(scene *stage, ntl_host_function *function);

/* Holds the worker in a host function until the scene's gate opens. */
void block_worker(scene *stage);

/* The worker. Adds a word to the trail, as Lua's print does. */
void note(scene *stage, const char *format, ...) NTL_PRINTF(2, 3);

/* A hook that notes the message and the component's value: "Poke:1". */
void trace(const handling *call);

bool is_call(const handling *call, ntl_id component, ntl_id message);

/* Waits. The words since the last call, with a space between two. */
const char *take_trail(scene *stage);

/* Waits. The next entry of the log, if it is as described; else NULL. */
const journal_entry *take_entry(scene *stage, ntl_log_level level, const char *fragment);

#define assert_trail(stage, words) assert_string_equal(take_trail(stage), words)
#define assert_logged(stage, level, fragment) assert_non_null(take_entry(stage, level, fragment))
#define assert_ok(status) assert_int_equal(status, NTL_OK)

/* The worker. A number below `count`, from the world's generator. */
size_t pick(ntl_context *context, size_t count);

/* A Solo whose First has that value. */
ntl_entity spawn_solo(scene *stage, int32_t value);

void poke(scene *stage, ntl_entity entity, int32_t amount);

/* These wait, and fail the test if the entity lacks the component. */
int32_t value_of(scene *stage, ntl_entity entity);
int64_t total_of(scene *stage, ntl_entity entity);

ntl_counters counters_of(scene *stage);

/* The number of the first line of a file in schemas/ that holds the text. */
uint32_t line_of(const char *file, const char *text);

/* Each runs the tests of one file, and returns how many failed. */
int test_actions(void);
int test_batches(void);
int test_chaos(void);
int test_children(void);
int test_context(void);
int test_deliveries(void);
int test_determinism(void);
int test_events(void);
int test_example(void);
int test_faults(void);
int test_frames(void);
int test_functions(void);
int test_gateway(void);
int test_growing(void);
int test_handles(void);
int test_memory(void);
int test_reflection(void);
int test_refusals(void);
int test_runaways(void);
int test_runner(void);
int test_schedule(void);
int test_services(void);
int test_shortcuts(void);
int test_time(void);

/* Prints a digest of one run of the meadow, for comparing programs. */
int print_digest(void);

#endif
