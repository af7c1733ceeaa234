/* Sound and Music. Most tests run for each of the two, which the Lua calls `Kind`. */
#include "studio.h"

#include <ntl/save.h>

static const char *const KINDS[] = {"Sound", "Music"};

/* The device may be ahead by so much of "clock.wav" when a test hears a change. */
enum {
    CLOCK_SLACK = CLOCK_SECOND / 5
};

static const char *steps_for(const char *kind, const char *steps, char (*text)[2048])
{
    size_t length = 0;
    for (; *steps; steps++) {
        bool is_kind = strncmp(steps, "Kind", 4) == 0;
        length += (size_t)SDL_snprintf(*text + length, sizeof *text - length, "%.*s",
                                       is_kind ? (int)strlen(kind) : 1, is_kind ? kind : steps);
        steps += is_kind ? 3 : 0;
    }
    return *text;
}

static void for_both(void **state, const char *steps, void (*test)(studio *room))
{
    for (size_t i = 0; i < SDL_arraysize(KINDS); i++) {
        char text[2048];
        print_message("as %s\n", KINDS[i]);
        start(*state, steps_for(KINDS[i], steps, &text));
        test(*state);
        stop_app(*state);
    }
}

/* Music changes in a turn after the old has faded. */
static stereo settle_twice(studio *room)
{
    settle(room);
    turns(room, 1);
    return settle(room);
}

static void expect_loop_until_step(studio *room)
{
    for (int ending = 2; ending <= 3; ending++) {
        step(room, 1);
        settle(room);
        listen_to(room, 10 * SHORT_FRAMES);
        for (int i = 0; i < 10 * SHORT_FRAMES; i++) {
            assert_int_equal(room->heard[i].left, FLAT / 2);
            assert_int_equal(room->heard[i].right, FLAT / 4);
        }
        step(room, ending);
        assert_heard(room, 0, 0);
        turns(room, 1);
    }
}

static void a_loop_has_no_gap_and_ends_with_its_entity_or_component(void **state)
{
    for_both(state,
             "for e in each(Kind) do if n == 2 then e:destroy() else e:remove(Kind) end end\n"
             "if n == 1 then\n"
             "  spawn(Entity, Kind { File = 'short.wav', Volume = 0.5, Pan = -0.5, FadeOut = 0 })\n"
             "end",
             expect_loop_until_step);
}

static void expect_fades(studio *room)
{
    step(room, 1);
    int first = settle(room).left;
    assert_int_in_range(first, 1, FLAT / 5);
    assert_near(listen_to(room, RATE / 2).left, first + FLAT / 2, 4);
    turns(room, 1);
    assert_int_equal(listen_to(room, RATE / 2).left, FLAT);

    step(room, 2);
    first = settle(room).left;
    assert_near(listen_to(room, RATE / 4).left, first - FLAT / 4, 4);
    assert_int_equal(listen_to(room, RATE / 4).left, FLAT / 2);

    step(room, 3);
    first = settle(room).left;
    turns(room, 1);
    assert_near(listen_to(room, RATE / 4).left, first - FLAT / 4, 4);
    assert_int_equal(listen_to(room, RATE / 4).left, 0);
}

static void fades_serve_the_start_a_change_and_the_end(void **state)
{
    for_both(state,
             "if n == 1 then entity:add(Kind { File = 'flat.wav', FadeIn = 1, FadeOut = 0.5 })\n"
             "elseif n == 2 then entity.Kind.Volume = 0.5 else entity:destroy() end",
             expect_fades);
}

static void expect_once_and_again(studio *room)
{
    for (int number = 1; number <= 2; number++) {
        step(room, number);
        turns(room, 1);
        listen_to(room, RATE / 4);
        assert_int_equal(count_sounding(room, RATE / 4), SHORT_FRAMES);
        for (int i = 0; i < 4; i++) {
            turns(room, 10);
            listen_to(room, 2 * DELAY);
            assert_int_equal(count_sounding(room, 2 * DELAY), 0);
        }
    }
}

static void without_loop_it_plays_once_until_its_time_is_reset(void **state)
{
    for_both(state,
             "if n == 1 then entity:add(Kind { File = 'short.wav', Loop = false })\n"
             "else entity.Kind.Time = 0 end",
             expect_once_and_again);
}

/* Lets the world and the device run for a second. */
static int play_a_second(studio *room)
{
    turns(room, 60);
    return listen_to(room, RATE).left;
}

static void expect_pauses(studio *room)
{
    step(room, 1);
    int before = play_a_second(room);
    ntl_app_set_paused(room->app, true);
    turns(room, 1);
    assert_int_equal(settle_twice(room).left, 0);
    assert_int_equal(play_a_second(room), 0);
    ntl_app_set_paused(room->app, false);
    turns(room, 1);
    assert_int_in_range(settle(room).left, before, before + 2 * CLOCK_SLACK);

    step(room, 2);
    assert_int_equal(settle_twice(room).left, 0);
    assert_int_equal(play_a_second(room), 0);
    step(room, 3);
    assert_int_in_range(settle(room).left, CLOCK_SECOND, CLOCK_SECOND + CLOCK_SLACK);

    step(room, 4);
    ntl_app_set_paused(room->app, true);
    assert_int_in_range(play_a_second(room), 2 * CLOCK_SECOND, 2 * CLOCK_SECOND + CLOCK_SLACK);
}

static void it_waits_in_a_pause_and_while_not_playing(void **state)
{
    for_both(state,
             "if n == 1 then entity:add(Kind { File = 'clock.wav', FadeOut = 0 }) end\n"
             "entity.Kind.Playing, entity.Kind.Pausable = n ~= 2, n ~= 4",
             expect_pauses);
}

static void expect_loads(studio *room)
{
    ntl_gateway *gateway = ntl_app_gateway(room->app);
    assert_int_equal(ntl_save(gateway, "silent.sav"), NTL_OK);
    step(room, 1);
    play_a_second(room);
    assert_int_equal(ntl_save(gateway, "playing.sav"), NTL_OK);
    play_a_second(room);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(ntl_load(gateway, "playing.sav"), NTL_OK);
        turns(room, 1);
        assert_int_in_range(settle_twice(room).left, CLOCK_SECOND / 2,
                            (CLOCK_SECOND + CLOCK_SLACK) / 2);
        assert_int_equal(ntl_load(gateway, "silent.sav"), NTL_OK);
        turns(room, 1);
        assert_int_equal(settle_twice(room).left, 0);
    }

    /* One that is loaded in a pause is heard after it. */
    ntl_app_set_paused(room->app, true);
    assert_int_equal(ntl_load(gateway, "playing.sav"), NTL_OK);
    turns(room, 2);
    listen_to(room, RATE);
    assert_int_equal(count_sounding(room, RATE), 0);
    ntl_app_set_paused(room->app, false);
    turns(room, 1);
    assert_int_in_range(settle(room).left, CLOCK_SECOND / 2, (CLOCK_SECOND + CLOCK_SLACK) / 2);
}

static void a_load_brings_back_its_place_and_its_volume(void **state)
{
    for_both(
        state,
        "entity:add(Kind { File = 'clock.wav', FadeOut = 0 }) Audio.set_volume('master', n / 2)",
        expect_loads);
}

static void expect_silence_after_load(studio *room)
{
    ntl_gateway *gateway = ntl_app_gateway(room->app);
    step(room, 1);
    play_a_second(room);
    assert_int_equal(ntl_save(gateway, "over.sav"), NTL_OK);
    assert_int_equal(ntl_load(gateway, "over.sav"), NTL_OK);
    turns(room, 2);
    listen_to(room, RATE / 4);
    assert_int_equal(count_sounding(room, RATE / 4), 0);
}

static void a_load_does_not_play_again_what_was_over(void **state)
{
    for_both(state, "entity:add(Kind { File = 'short.wav', Loop = n == 0 })",
             expect_silence_after_load);
}

static void expect_reloads(studio *room)
{
    step(room, 1);
    int before = listen_to(room, RATE).left;
    reload(room,
           ".message Earlier; .component First { .field int32 A; } .view Firsts { First }\n"
           ".extend component Sound { .field int64 More; }\n"
           ".extend component Music { .field int64 More; }\n"
           ".extend message PlaySound { .field int64 More; }",
           "Audio.play('flat.wav', n, 1)");
    turns(room, 2);
    assert_near(listen_to(room, RATE / 2).left, before + CLOCK_SECOND / 2, 1);
    step(room, 1);
    stereo both = settle(room);
    assert_near(both.right - both.left, FLAT, 1);
}

static void it_plays_on_through_a_reload(void **state)
{
    for_both(state, "entity:add(Kind { File = 'clock.wav', Volume = n })", expect_reloads);
}

static void a_replay_sounds_as_the_game_did(void **state)
{
    studio *room = *state;
    const char *steps =
        "if n == 1 then entity:add(Sound { File = 'flat.wav', Pan = -1 })\n"
        "elseif n == 2 then Audio.music('flat.wav') Audio.set_volume('music', 0.5)\n"
        "elseif n == 3 then Audio.play('flat.wav', 1, 1)\n"
        "else entity:destroy() end";
    const int expected[][2] = {{FLAT, 0},
                               {FLAT * 3 / 2, FLAT / 2},
                               {FLAT * 3 / 2, FLAT * 3 / 2},
                               {FLAT / 2, FLAT * 3 / 2}};
    for (int is_replay = 0; is_replay <= 1; is_replay++) {
        room->desc.record = is_replay ? NULL : "game.log";
        room->desc.replay = is_replay ? "game.log" : NULL;
        start(room, steps);
        for (int i = 0; i < 4; i++) {
            if (is_replay) {
                turns(room, 1);
            } else {
                step(room, i + 1);
            }
            assert_heard(room, expected[i][0], expected[i][1]);
        }
        turns(room, is_replay ? 0 : 2);
        stop_app(room);
    }
}

static void the_loudest_of_a_thousand_loops_are_heard(void **state)
{
    studio *room = *state;
    start(room, "if n == 1 then\n"
                "  for i = 1, 1000 do\n"
                "    local loud = i % 25 == 0\n"
                "    spawn(Entity, Sound { File = 'short.wav', Volume = loud and 0.1 or 0.01,\n"
                "                          Pan = loud and -1 or 1 })\n"
                "  end\n"
                "else for e in each(Sound) do if e.Sound.Pan < 0 then e:destroy() end end end");
    step(room, 1);
    assert_heard(room, 32 * FLAT / 10, 0);
    step(room, 2);
    assert_heard(room, 0, 32 * FLAT / 100);
}

static void a_loop_follows_its_transform_its_pitch_and_its_file(void **state)
{
    studio *room = *state;
    start(room,
          "if n == 1 then\n"
          "  spawn(Entity, SoundListener)\n"
          "  entity:add(Transform, Sound { File = 'flat.wav', Range = 100 })\n"
          "elseif n == 4 then entity:add(Sound { File = 'clock.wav', Range = 0, Pitch = 2 }) end\n"
          "entity.Transform.Position = vec2(50 * (n - 1), 0)");
    const int expected[][2] = {{FLAT, FLAT}, {FLAT / 4, FLAT / 2}, {0, 0}};
    for (int i = 0; i < 3; i++) {
        step(room, i + 1);
        assert_heard(room, expected[i][0], expected[i][1]);
    }
    turns(room, 60);
    step(room, 4);
    int first = settle(room).left;
    assert_int_in_range(first, 1, CLOCK_SLACK);
    assert_near(listen_to(room, RATE / 2).left, first + CLOCK_SECOND, 1);
}

static void music_fades_out_before_the_next_fades_in(void **state)
{
    studio *room = *state;
    write_wave("other.wav", RATE, SHORT_FRAMES, -FLAT, -FLAT);
    start(room, "Audio.music(({ 'flat.wav', 'other.wav' })[n], n == 2 and 0.25 or 0)");
    step(room, 1);
    assert_heard(room, FLAT, FLAT);
    step(room, 2);
    int first = settle(room).left;
    turns(room, 1);
    assert_near(listen_to(room, RATE / 8).left, first - FLAT / 2, 4);
    assert_int_equal(listen_to(room, RATE / 8).left, 0);
    turns(room, 1);
    first = settle(room).left;
    assert_near(listen_to(room, RATE / 8).left, first - FLAT / 2, 4);
    assert_int_equal(listen_to(room, RATE / 8).left, -FLAT);
    step(room, 3);
    assert_heard(room, 0, 0);
}

static void music_of_a_higher_priority_is_heard_until_it_ends(void **state)
{
    studio *room = *state;
    write_wave("jingle.wav", RATE, RATE / 2, -FLAT, -FLAT);
    start(
        room,
        "if n == 1 then spawn(Entity, Music { File = 'jingle.wav', Loop = false, Priority = 1 })\n"
        "else spawn(Entity, Music { File = 'flat.wav' }) end");
    step(room, 1);
    step(room, 2);
    assert_heard(room, -FLAT, -FLAT);
    play_a_second(room);
    turns(room, 2);
    assert_heard(room, FLAT, FLAT);
}

static void the_next_level_takes_over_the_same_music(void **state)
{
    studio *room = *state;
    start(room, "for e in each(Music) do e:destroy() end\n"
                "spawn(Entity, Music { File = 'clock.wav', Priority = n })");
    step(room, 1);
    int before = play_a_second(room);
    step(room, 2);
    settle_twice(room);
    assert_int_in_range(settle(room).left, before, before + 2 * CLOCK_SLACK);
}

int test_lasting(void)
{
    const struct CMUnitTest tests[] = {
        STUDIO(a_loop_has_no_gap_and_ends_with_its_entity_or_component),
        STUDIO(fades_serve_the_start_a_change_and_the_end),
        STUDIO(without_loop_it_plays_once_until_its_time_is_reset),
        STUDIO(it_waits_in_a_pause_and_while_not_playing),
        STUDIO(a_load_brings_back_its_place_and_its_volume),
        STUDIO(a_load_does_not_play_again_what_was_over),
        STUDIO(it_plays_on_through_a_reload),
        STUDIO(a_replay_sounds_as_the_game_did),
        STUDIO(the_loudest_of_a_thousand_loops_are_heard),
        STUDIO(a_loop_follows_its_transform_its_pitch_and_its_file),
        STUDIO(music_fades_out_before_the_next_fades_in),
        STUDIO(music_of_a_higher_priority_is_heard_until_it_ends),
        STUDIO(the_next_level_takes_over_the_same_music),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
