/* A world of camp.ntl for one test, and the calls that most tests make of it. */
#ifndef NTL_TESTS_STAGE_H
#define NTL_TESTS_STAGE_H

#include "camp.h"
#include "support/journal.h"
#include "support/ledger.h"

#include <ntl/scene.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A test that runs in a threaded world and then in an inline one, with a stage as its state. */
#define STAGED(test)                                            \
    cmocka_unit_test_setup_teardown(test, open_threaded, shut), \
    {                                                           \
#test " (inline)", test, open_inline, shut, NULL        \
    }

enum {
    PRINTED_BYTES = 4096
};

typedef struct stage {
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_threading threading;
    ntl_scene *scene; /* of the latest load */
    ntl_buffer written;
    journal log;
    ledger accounts;
    char printed[PRINTED_BYTES];
} stage;

int open_threaded(void **state);
int open_inline(void **state);

/* Fails if anything has leaked, or was logged and not read. */
int shut(void **state);

/* Starts over with a new world. */
void restart(stage *on, ntl_limits limits);

/* JSON in these tests has ' for ", and ` for '. The caller frees the result. */
char *requote(const char *text);

ntl_status try_load(stage *on, const char *text, const ntl_scene_load_desc *desc);
void load(stage *on, const char *text);

/* That the load fails with this error alone, and leaves the world empty. */
void refuse(stage *on, const char *text, ntl_status status, const char *error);

/* The world as a scene; valid until the next call. */
const char *write_out(stage *on, const ntl_scene_write_desc *desc);

/* Fails unless the latest load made an entity there. */
ntl_entity at(const stage *on, const char *path);

size_t count_entities(stage *on);

/* Compares what handlers have printed since the last call, with spaces for tabs. */
void expect_printed(stage *on, const char *lines);

/* That an entity is like "Goblin(Health Armor)[Hat:Entity -:Gun]": its prototype, components in
 * install order, and children, with - for no name. Empty brackets are left out. */
void expect_outline(stage *on, ntl_entity entity, const char *outline);

/* A copy, whose kind is none if it is absent. Its string lasts as long as the attribute. */
ntl_attribute attribute_of(stage *on, ntl_entity entity, const char *name);
ntl_status set_attribute(stage *on, ntl_entity entity, ntl_attribute attribute);

#define DECLARE_READER(name) Camp_##name name##_of(stage *on, ntl_entity entity)
DECLARE_READER(Health);
DECLARE_READER(Armor);
DECLARE_READER(Shield);
DECLARE_READER(Follow);
DECLARE_READER(Sprite);
DECLARE_READER(Awkward);
DECLARE_READER(Numbers);
DECLARE_READER(Things);
DECLARE_READER(Toil);
Camp_globals globals_of(stage *on);

#endif
