/* What the tests of tracing share: a world of arena.ntl, and a clock that only its handlers move. A
 * test fails if it leaks, or leaves an entry of the log unread. */
#ifndef NTL_TESTS_STAGE_H
#define NTL_TESTS_STAGE_H

#include "arena.h"
#include "support/journal.h"
#include "support/ledger.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Handles go by the order of spawning, so the expected texts can name them. */
#define KNIGHT "Knight 0x100000001"
#define GOBLIN "Goblin 0x100000002"
#define THIRD "0x100000003"

typedef struct stage {
    ntl_world_desc desc;
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_entity knight;
    ntl_entity goblin;
    journal log;
    ledger accounts;
    uint64_t nanoseconds;
    ntl_buffer text;
} stage;

int open_stage(void **state);
int close_stage(void **state);

#define STAGED(test) cmocka_unit_test_setup_teardown(test, open_stage, close_stage)

/* Replaces the world with one made from the descriptor as it is now, with a knight and a goblin. */
void restart(stage *play);

/* Starts a trace on the stage's clock. */
void start(stage *play, ntl_trace_desc desc);

/* Valid until the next call. */
const char *read_trace(stage *play, ntl_trace_format format, const ntl_trace_filter *filter);

static inline const char *read_log(stage *play)
{
    return read_trace(play, NTL_TRACE_LOG, NULL);
}

/* The knight strikes the goblin. */
void strike(stage *play);

size_t count_of(const char *text, const char *part);

#define assert_ok(status) assert_int_equal(status, NTL_OK)
#define assert_has(text, part) assert_has_at(text, part, __FILE__, __LINE__)
void assert_has_at(const char *text, const char *part, const char *file, int line);

/* Each runs the tests of one file, and returns how many failed. */
int test_chrome(void);
int test_limits(void);
int test_log(void);

#endif
