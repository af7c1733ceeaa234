/* What the kit's tests share: an app in lockstep without a display, which keeps its log and a trail
 * of what happened. A test fails if it leaves a line of the log unread. */
#ifndef NTL_TESTS_RIG_H
#define NTL_TESTS_RIG_H

#include "arcade.h"

#include <ntl/sdl.h>

#include <SDL.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    RIG_WIDTH = 64,
    RIG_HEIGHT = 48,
    RIG_TEXT_BYTES = 4096,
    /* Enough turns for a changed file to be noticed: half a second. */
    TURNS_TO_NOTICE = 30
};

typedef struct rig {
    ntl_app_desc desc;
    ntl_app *app;
    ntl_gateway *gateway;
    ntl_input *input;
    ntl_content *content;

    /* "Jump1 +Fire2 -Fire2 Move1(0.50,0.00)" for intents, and "one:Jump(0,0)" for Heard. */
    char intents[RIG_TEXT_BYTES];
    char heard[RIG_TEXT_BYTES];
    char trail[RIG_TEXT_BYTES];
    SDL_mutex *log_lock;
    char log[RIG_TEXT_BYTES];

    void (*react)(struct rig *stage, const ntl_intent *intent);
    void (*paint)(struct rig *stage, ntl_canvas *canvas);
    const void *data; /* the test's own */
    SDL_Surface *picture;
} rig;

/* The first fills in only the descriptor, for a test to change before rig_start. */
int rig_prepare(void **state);
int rig_open(void **state);
int rig_close(void **state);

#define PREPARED(test) cmocka_unit_test_setup_teardown(test, rig_prepare, rig_close)
#define STARTED(test) cmocka_unit_test_setup_teardown(test, rig_open, rig_close)

void rig_start(rig *stage);
void rig_turns(rig *stage, int count);

/* Adds a word to one of the rig's texts. */
void note(char *text, const char *format, ...) NTL_PRINTF(2, 3);

/* These compare one of the rig's texts, and empty it. The log need only hold `part`. */
#define expect_text(text, expected) (assert_string_equal(text, expected), (text)[0] = '\0')
void expect_log(rig *stage, const char *part);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

void send_key(SDL_Scancode key, bool down);

/* Runs a turn with `paint`, and keeps its screenshot for the two below. */
void rig_shoot(rig *stage, void (*paint)(rig *stage, ntl_canvas *canvas));
uint32_t pixel_at(const rig *stage, int x, int y);

/* The sum of the red channel in units of a full pixel: the area of what was drawn in white. */
double lit_area(const rig *stage);

/* Renderers round their blends differently, so each channel may be off by three. */
bool is_near_color(uint32_t found, uint32_t expected);

#define assert_pixel(stage, x, y, expected)                                    \
    do {                                                                       \
        if (!is_near_color(pixel_at(stage, x, y), expected)) {                 \
            fail_msg("found %06X, not %06X", pixel_at(stage, x, y), expected); \
        }                                                                      \
    } while (0)

int test_app(void);
int test_assets(void);
int test_bindings(void);
int test_content(void);
int test_drawing(void);
int test_input(void);
int test_options(void);
int test_picture(void);
int test_reloading(void);
int test_text(void);

#endif
