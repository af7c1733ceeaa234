/* A world of scenes.ntl, and that file's text to edit. A test fails if it leaks, or leaves an entry
 * of the log unread. */
#ifndef NTL_TESTS_THEATER_H
#define NTL_TESTS_THEATER_H

#include "fixture.h"
#include "scenes.h"
#include "support/journal.h"
#include "support/ledger.h"

enum {
    PRINTED_BYTES = 1024
};

typedef struct theater {
    ntl_world_desc desc;
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_entity elder;
    journal log;
    ledger accounts;
    struct arena *arena;
    const char *original;
    const char *source; /* as edited so far */
    char printed[PRINTED_BYTES];
} theater;

int open_theater(void **state);
int close_theater(void **state);

#define IN_THEATER(test) cmocka_unit_test_setup_teardown(test, open_theater, close_theater)

/* Replaces the world with an empty one of that schema, and closes the old schema. */
void restart(theater *self, const ntl_schema *schema);

/* Spawns the elder and greets it, which leaves it in the first of its two waits. */
void greet(theater *self);

/* Replaces every occurrence of a piece, of which there is at least one. */
void edit(theater *self, const char *old, const char *new);

/* The game.lua of the source as it is now, and its schema, which runs in the VM. */
const char *generate(theater *self);
const ntl_schema *open_edited(theater *self);

/* The lines printed since the last call, with a `|` between two and spaces for tabs. */
const char *take_printed(theater *self);

size_t count_runs(theater *self);
uint64_t hash_of(theater *self);

#define assert_ok(status) assert_int_equal(status, NTL_OK)
#define assert_logged(self, level, fragment) \
    assert_non_null(journal_take(&(self)->log, level, fragment))

int test_edits(void);
int test_host(void);
int test_places(void);

#endif
