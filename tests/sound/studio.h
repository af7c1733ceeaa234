/* An app without generated C, whose sound SDL's disk driver writes into a small pipe. The device
 * gets no further than the test has listened, so nothing depends on the speed of either.
 * A test fails if it leaves a line of the log unread. */
#ifndef NTL_TESTS_STUDIO_H
#define NTL_TESTS_STUDIO_H

#include <ntl/sdl.h>

#include <SDL.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    RATE = 48000,
    /* The most frames that the pipe, the C library and the device hold. */
    DELAY = 3072,
    /* The level of "flat.wav", which lasts for FLAT_FRAMES. */
    FLAT = 8000,
    FLAT_FRAMES = 2 * RATE,
    /* "short.wav" has that level too. */
    SHORT_FRAMES = 1000,
    /* "clock.wav" lasts for three seconds, and each sample is its time in tenths of milliseconds.
     */
    CLOCK_SECOND = 10000,
    TURNS_TO_NOTICE = 30
};

typedef struct stereo {
    int16_t left, right;
} stereo;

typedef struct studio {
    ntl_app_desc desc;
    ntl_app *app;
    const char *mod; /* its root file, or NULL */
    int speaker;
    SDL_mutex *log_lock;
    char log[4096];
    int log_lines;
    stereo heard[3 * RATE];
} studio;

int studio_open(void **state);
int studio_close(void **state);

#define STUDIO(test) cmocka_unit_test_setup_teardown(test, studio_open, studio_close)

/* `steps` is Lua for an entity's handler, in which `n` is the number of the step. */
void start(studio *room, const char *steps);
void stop_app(studio *room);

/* Gives the running game other steps, after more declarations. */
void reload(studio *room, const char *declarations, const char *steps);

/* Runs the Lua, and then one turn. */
void step(studio *room, int number);
void turns(studio *room, int count);

/* Returns the last of so many frames, which are kept in `heard`. */
stereo listen_to(studio *room, int frames);

/* Listens past all that was mixed before now, and past the shortest fade. */
stereo settle(studio *room);

/* Of the frames in `heard`, how many are not silent. */
int count_sounding(const studio *room, int frames);

#define assert_near(value, expected, tolerance)            \
    do {                                                   \
        int found = (value);                               \
        if (abs(found - (expected)) > (tolerance)) {       \
            fail_msg("found %d, not %d", found, expected); \
        }                                                  \
    } while (0)

#define assert_heard(room, expected_left, expected_right) \
    do {                                                  \
        stereo now = settle(room);                        \
        assert_near(now.left, expected_left, 2);          \
        assert_near(now.right, expected_right, 2);        \
    } while (0)

/* The log must be that many lines and hold `part`. It is then emptied. */
void expect_log(studio *room, int lines, const char *part);

void write_bytes(const char *path, const void *bytes, size_t size);

/* Mono samples that go in a straight line from `first` towards `end`. */
void write_wave(const char *path, int rate, int frames, int first, int end);

int test_files(void);
int test_lasting(void);
int test_one_offs(void);

#endif
