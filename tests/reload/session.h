/* What the tests of reloading share: a world of rules.ntl, and that file's text to edit. A test
 * fails if it leaks, or leaves an entry of the log unread. */
#ifndef NTL_TESTS_SESSION_H
#define NTL_TESTS_SESSION_H

#include "fixture.h"
#include "rules.h"
#include "support/journal.h"
#include "support/ledger.h"

enum {
    PRINTED_BYTES = 1024
};

typedef struct session {
    ntl_world_desc desc;
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_gateway *tool; /* a second one, for what the host was not built with */
    ntl_entity goblin;
    journal log;
    ledger accounts;
    struct arena *arena;
    const char *original;
    const char *source; /* as edited so far */
    const char *module; /* the text of edge.lua, or NULL */
    char printed[PRINTED_BYTES];
} session;

int open_threaded(void **state);
int open_inline(void **state);
int close_session(void **state);

#define THREADED(test) cmocka_unit_test_setup_teardown(test, open_threaded, close_session)
#define INLINE(test) cmocka_unit_test_setup_teardown(test, open_inline, close_session)

/* Replaces the world with one made from the descriptor as it is now, and spawns its goblin. */
void restart(session *run);

/* Replaces a piece that the source has exactly once. */
void edit(session *run, const char *old, const char *new);

/* Adds declarations at the end of the source. */
void append_source(session *run, const char *text);

/* Restarts on the source as it is now, less its natives, with no generated C. */
void restart_without_c(session *run);

/* The game.lua of the source as it is now. */
const char *generate(session *run);

/* Both reload that. The second expects a refusal, and returns its reason. */
ntl_reload_report reload(session *run);
const char *refuse(session *run, ntl_status status);

/* Reloads it even if that loses data. */
void reload_lossily(session *run);

/* Expects the bytes to be refused, with one line in the log. Returns the reason. */
const char *refuse_bytes(session *run, const void *bytes, size_t size, ntl_status status);

ntl_reload_report report_now(session *run);

/* The points that a Damage of 10 takes from the entity. */
int32_t wound(session *run, ntl_entity entity);

/* These go by the present schema, and leave the main gateway on its own. A path is
 * "Component.Field.Part" or "globals.Field", and leads to an int32. */
ntl_id id_of(session *run, const char *name);
ntl_entity spawn_named(session *run, const char *prototype);
void send_named(session *run, ntl_entity entity, const char *message);
int32_t value_at(session *run, ntl_entity entity, const char *path);
void set_value_at(session *run, ntl_entity entity, const char *path, int32_t value);
ntl_entity child_of(session *run, ntl_entity parent, const char *name);

#define assert_logged(run, level, fragment) \
    assert_non_null(journal_take(&(run)->log, level, fragment))

/* Waits. The lines printed since the last call, with a space between two. */
const char *take_printed(session *run);

/* The number of the line of the source as it is now that holds the piece. */
uint32_t line_of(const session *run, const char *piece);

#define assert_ok(status) assert_int_equal(status, NTL_OK)

/* Each runs the tests of one file, and returns how many failed. */
int test_constants(void);
int test_damage(void);
int test_edits(void);
int test_handlers(void);
int test_hosts(void);
int test_logs(void);
int test_prototypes(void);
int test_rebuilds(void);

#endif
