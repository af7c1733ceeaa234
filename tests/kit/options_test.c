/* The command line that ntl_app_main gives every game. */
#include "rig.h"

#include <SDL_image.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Runs the game with words that are parted by spaces, and adds what it prints to the log. */
static int run(rig *stage, const char *words)
{
    char line[256];
    char *arguments[16];
    int count = 0;
    snprintf(line, sizeof line, "bin/arcade %s", words);
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        arguments[count++] = word;
    }
    fflush(NULL);
    int output = dup(STDOUT_FILENO);
    int errors = dup(STDERR_FILENO);
    int capture = open("printed", O_RDWR | O_CREAT | O_TRUNC, 0666);
    dup2(capture, STDOUT_FILENO);
    dup2(capture, STDERR_FILENO);
    int status = ntl_app_main(&stage->desc, count, arguments);
    fflush(NULL);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);

    char printed[RIG_TEXT_BYTES] = "";
    if (pread(capture, printed, sizeof printed - 1, 0) > 0) {
        note(stage->log, "%s", printed);
    }
    close(capture);
    close(output);
    close(errors);
    return status;
}

static bool roll_dice(ntl_app *app, void *user)
{
    note(((rig *)user)->trail, "%s seed %d:", ntl_app_is_demo(app) ? "demo" : "game",
         (int)ntl_app_seed(app));
    return ntl_spawn(ntl_app_gateway(app), Arcade_Die_id) != 0;
}

static void keep_roll(ntl_app *app, void *user, const ntl_event *event)
{
    (void)app;
    note(((rig *)user)->trail, "%d", Arcade_as_Ticked(event)->Roll);
}

/* What a world without the kit rolls in three ticks. */
static void expect_rolls(rig *stage, const char *mode, int seed)
{
    char expected[RIG_TEXT_BYTES] = "";
    note(expected, "%s seed %d:", mode, seed);
    ntl_world *world = ntl_world_create(&(ntl_world_desc){
        .schema = &Arcade_schema, .seed = (uint64_t)seed, .threading = NTL_INLINE});
    ntl_gateway *gateway = ntl_world_gateway(world);
    ntl_spawn(gateway, Arcade_Die_id);
    ntl_event event;
    for (int i = 0; i < 3 && ntl_tick(gateway, 1.0 / 60) == NTL_OK && ntl_poll(gateway, &event);
         i++) {
        note(expected, "%d", Arcade_as_Ticked(&event)->Roll);
    }
    ntl_world_destroy(world);
    expect_text(stage->trail, expected);
}

static void the_seed_and_the_frames_decide_a_run(void **state)
{
    rig *stage = *state;
    stage->desc.initialize = roll_dice;
    stage->desc.event = keep_roll;
    assert_int_equal(run(stage, "--frames 3 --seed=7 --demo"), 0);
    expect_rolls(stage, "demo", 7);
    assert_int_equal(run(stage, "--frames 3"), 0);
    expect_rolls(stage, "game", 0);
}

static void the_screenshot_has_the_logical_size(void **state)
{
    rig *stage = *state;
    (void)remove("last.png");
    stage->desc.background = ntl_rgb(0x123456);
    assert_int_equal(run(stage, "--frames 1 --scale 3 --screenshot last.png"), 0);
    SDL_Surface *file = IMG_Load("last.png");
    assert_non_null(file);
    stage->picture = SDL_ConvertSurfaceFormat(file, SDL_PIXELFORMAT_ARGB8888, 0);
    SDL_FreeSurface(file);
    assert_int_equal(stage->picture->w, RIG_WIDTH);
    assert_int_equal(pixel_at(stage, RIG_WIDTH - 1, RIG_HEIGHT - 1), 0x123456);

    assert_int_equal(run(stage, "--frames 1 --screenshot nowhere/last.png"), 1);
    expect_log(stage, "cannot write nowhere/last.png");
}

static void note_frame(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame)
{
    (void)app;
    (void)canvas;
    note(((rig *)user)->trail, "%d", (int)frame->number);
}

static void quit_in_the_third_step(ntl_app *app, void *user, double seconds)
{
    (void)user;
    if (ntl_app_time(app) > 1.5 * seconds) {
        ntl_app_quit(app);
    }
}

static void early_frames_can_go_undrawn_but_the_last_never_does(void **state)
{
    rig *stage = *state;
    stage->desc.draw = note_frame;
    assert_int_equal(run(stage, "--frames 9 --drawn-frames 2"), 0);
    expect_text(stage->trail, "8 9");
    stage->desc.update = quit_in_the_third_step;
    assert_int_equal(run(stage, "--frames 9 --drawn-frames 2"), 0);
    expect_text(stage->trail, "3");
}

static bool spawn_listener(ntl_app *app, void *user)
{
    (void)user;
    send_key(SDL_SCANCODE_K, true);
    return ntl_spawn(ntl_app_gateway(app), Arcade_One_id) != 0;
}

static void a_replay_has_the_recorded_intents_and_no_others(void **state)
{
    rig *stage = *state;
    write_text("own.json", "{\"contexts\": {\"play\": {\"states\": {\"Fire\": \"K\"}}}}");
    stage->desc.bindings = "own.json";
    stage->desc.initialize = spawn_listener;
    assert_int_equal(run(stage, "--frames 5 --record game.log"), 0);
    expect_text(stage->heard, "one:Fire(1,0)");
    expect_text(stage->intents, "+Fire1");

    write_text("own.json", "{\"contexts\": {\"play\": {\"actions\": {\"Jump\": \"K\"}}}}");
    assert_int_equal(run(stage, "--replay game.log"), 0);
    expect_text(stage->heard, "one:Fire(1,0)");
    expect_text(stage->intents, "");

    assert_int_equal(run(stage, "--replay own.json"), 1);
    expect_log(stage, "own.json");
    assert_int_equal(run(stage, "--frames 1 --record nowhere/game.log"), 1);
    expect_log(stage, "nowhere/game.log");
}

static bool press_k(ntl_app *app, void *user)
{
    (void)app;
    (void)user;
    send_key(SDL_SCANCODE_K, true);
    return true;
}

static void a_player_can_bring_bindings_in_any_order(void **state)
{
    rig *stage = *state;
    write_text("own.json", "{\"contexts\": {\"play\": {}, \"menu\": {}}}");
    write_text("mine.json",
               "{\"contexts\": {\"menu\": {}, \"play\": {\"actions\": {\"Jump\": \"K\"}}}}");
    stage->desc.bindings = "own.json";
    stage->desc.initialize = press_k;
    assert_int_equal(run(stage, "--frames 1 --bindings mine.json"), 0);
    expect_text(stage->intents, "Jump1");

    write_text("mine.json", "{\"contexts\": {\"play\": {}}}");
    assert_int_equal(run(stage, "--frames 1 --bindings mine.json"), 1);
    expect_log(stage, "mine.json: error: the context 'menu' is missing");
}

static void a_game_adds_options_and_mistakes_are_explained(void **state)
{
    rig *stage = *state;
    bool watch = false;
    int64_t lives = 3;
    double speed = 1;
    const char *level = "first";
    const ntl_option options[] = {
        {"--watch", "Reload the rules", .flag = &watch},
        {"--lives", .integer = &lives, .least = 1, .most = 9},
        {"--speed", .number = &speed},
        {"--level", "Play this level", .text = &level, .value_name = "FILE"},
    };
    stage->desc.options = options;
    stage->desc.option_count = SDL_arraysize(options);
    stage->desc.frames = 1;
    assert_int_equal(run(stage, "--watch --speed -2.5"), 0);
    assert_true(watch && lives == 3 && speed == -2.5);
    assert_string_equal(level, "first");
    assert_int_equal(run(stage, "-h"), 0);
    expect_log(stage, "  --level FILE        Play this level\n  --demo");

    const char *const mistakes[][2] = {
        {"--wacth", "arcade: there is no option '--wacth'; did you mean '--watch'?"},
        {"extra", "there is no option 'extra'\nTry 'arcade --help'."},
        {"--watch=no", "--watch takes no value"},
        {"--level", "--level needs a value: --level FILE"},
        {"--screenshot --demo", "--screenshot needs a value"},
        {"--lives 10", "--lives takes a whole number from 1 to 9, not '10'"},
        {"--frames 0", "--frames takes a whole number from 1 on, not '0'"},
        {"--frames=", "not ''"},
        {"--seed 1x", "not '1x'"},
        {"--seed 99999999999999999999", "--seed takes a whole number"},
        {"--speed nan", "--speed takes a number, not 'nan'"},
    };
    for (size_t i = 0; i < SDL_arraysize(mistakes); i++) {
        assert_int_equal(run(stage, mistakes[i][0]), 2);
        expect_log(stage, mistakes[i][1]);
    }

    stage->desc.options = &(ntl_option){"--watch", .flag = &watch, .reserved[2] = 1};
    stage->desc.option_count = 1;
    assert_int_equal(run(stage, "--watch"), 1);
    expect_log(stage, "`reserved` is not zero in the option --watch");
    stage->desc.options = NULL;
}

int test_options(void)
{
    const struct CMUnitTest tests[] = {
        PREPARED(the_seed_and_the_frames_decide_a_run),
        PREPARED(the_screenshot_has_the_logical_size),
        PREPARED(early_frames_can_go_undrawn_but_the_last_never_does),
        PREPARED(a_replay_has_the_recorded_intents_and_no_others),
        PREPARED(a_player_can_bring_bindings_in_any_order),
        PREPARED(a_game_adds_options_and_mistakes_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
