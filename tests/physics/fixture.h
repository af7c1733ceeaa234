/* A world of yard.ntl for a test, with its log. */
#ifndef NTL_TESTS_PHYSICS_FIXTURE_H
#define NTL_TESTS_PHYSICS_FIXTURE_H

#include "support/journal.h"
#include "yard.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* cmocka's own comparison lets NaN and infinity pass. */
#define assert_near(actual, expected, margin) \
    assert_true(fabs((double)(actual) - (double)(expected)) <= (margin))

typedef struct yard {
    ntl_world *world;
    ntl_gateway *gateway;
    journal log;
    int rings; /* calls of globals.Ring */
} yard;

/* Keeps the descriptor's threading, limits and allocator, and its schema if it has one. */
void yard_open(yard *game, ntl_world_desc desc);

/* Fails the test if the log has an entry that it has not taken. */
void yard_close(yard *game);

/* Ticks of 1/60, and waits for them. */
void yard_run(yard *game, int ticks);

/* `extra` is one more component, or zero. */
ntl_entity yard_spawn(yard *game, ntl_id prototype, ntl_vec2 position, ntl_vec2 velocity,
                      ntl_id extra);
void yard_fill_pit(yard *game);

ntl_vec2 yard_position(yard *game, ntl_entity entity);

/* Takes the events, and returns how many were that message. */
size_t yard_count(yard *game, ntl_id message);

/* Takes the events, and hashes the contacts in their order, and then where everything is. */
uint64_t yard_digest(yard *game);

#endif
