/* A world whose values are set by a scene and read by writing one. In the tests' JSON a ' stands
 * for a ", and what is expected has no blanks outside its strings. A test fails if it leaks. */
#ifndef NTL_TESTS_YARD_H
#define NTL_TESTS_YARD_H

#include "fixture.h"
#include "support/journal.h"
#include "support/ledger.h"

#include <ntl/ntl.h>
#include <ntl/scene.h>

#define OK(call) assert_int_equal(call, NTL_OK)

typedef struct yard {
    struct arena *arena;
    ntl_world_desc desc;
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_scene *scene; /* the latest */
    journal log;
    ledger accounts;
    int surveys; /* calls of that `.function` */
} yard;

/* With an inline world of depot.ntl, which is empty. */
int open_yard(void **state);
int close_yard(void **state);
#define IN_YARD(test) cmocka_unit_test_setup_teardown(test, open_yard, close_yard)

/* Replaces the world with an empty one: of those declarations, or with NULL of the same schema. */
void restart(yard *self, const char *source);

ntl_status reload(yard *self, const char *source, bool lossy);

ntl_status try_scene(yard *self, const char *json);
void load_scene(yard *self, const char *json);
void load_depot(yard *self);
ntl_entity find(const yard *self, const char *path);

/* These last until the test's end. */
const char *dump(yard *self);
struct text save_of(yard *self);

uint64_t hash_of(const yard *self);
ntl_status load(yard *self, struct text save, bool lossy);

/* Sends the message of that name with its defaults. */
void send_named(yard *self, ntl_entity entity, const char *message);

#define assert_has(text, part) assert_has_at(text, part, __FILE__, __LINE__)
void assert_has_at(const char *text, const char *part, const char *file, int line);

/* Each runs the tests of one file, and returns how many failed. */
int test_evolution(void);
int test_reloads(void);
int test_replays(void);
int test_saves(void);
int test_scenes(void);
int test_traces(void);

#endif
