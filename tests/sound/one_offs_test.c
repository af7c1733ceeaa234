/* Sounds that play once, and the groups that they are in. */
#include "studio.h"

static void a_sound_plays_once_as_it_is(void **state)
{
    studio *room = *state;
    start(room, "Audio.play('short.wav')");
    turns(room, 3);
    listen_to(room, RATE / 4);
    assert_int_equal(count_sounding(room, RATE / 4), 0);

    step(room, 1);
    turns(room, 3);
    listen_to(room, RATE / 4);
    int exact = 0;
    for (int i = 0; i < RATE / 4; i++) {
        exact += room->heard[i].left == FLAT && room->heard[i].right == FLAT;
    }
    assert_int_equal(exact, SHORT_FRAMES);
    assert_int_equal(count_sounding(room, RATE / 4), SHORT_FRAMES);
}

static void volume_and_pan_set_each_side(void **state)
{
    studio *room = *state;
    start(room, "Audio.stop()\n"
                "local volumes, pans = { 0.5, 1, 2, 1, -1, 0 / 0 }, { 0, -1, 0.5, 9, 0, 0 / 0 }\n"
                "Audio.play('flat.wav', volumes[n], pans[n])");
    const int expected[][2] = {
        {FLAT / 2, FLAT / 2}, {FLAT, 0}, {FLAT, 2 * FLAT}, {0, FLAT}, {0, 0}, {0, 0}};
    for (int i = 0; i < (int)SDL_arraysize(expected); i++) {
        step(room, i + 1);
        assert_heard(room, expected[i][0], expected[i][1]);
    }
}

static void pitch_and_rate_change_the_length(void **state)
{
    studio *room = *state;
    write_wave("slow.wav", RATE / 2, SHORT_FRAMES, FLAT, FLAT);
    start(room, "Audio.play(n == 4 and 'slow.wav' or 'short.wav', 1, 0, ({ 2, 0.5, 1e9, 1 })[n])");
    const int expected[] = {SHORT_FRAMES / 2, 2 * SHORT_FRAMES, SHORT_FRAMES / 16,
                            2 * SHORT_FRAMES};
    for (int i = 0; i < (int)SDL_arraysize(expected); i++) {
        step(room, i + 1);
        listen_to(room, RATE / 4);
        assert_near(count_sounding(room, RATE / 4), expected[i], 1);
    }
}

static void a_sound_fades_in_and_is_faded_out(void **state)
{
    studio *room = *state;
    start(room, "if n == 1 then emit(PlaySound { File = 'flat.wav', FadeIn = 0.5 })\n"
                "else Audio.stop('sounds', 0.25) end");
    step(room, 1);
    int first = settle(room).left;
    assert_int_in_range(first, 1, FLAT / 5);
    assert_near(listen_to(room, RATE / 4).left, first + FLAT / 2, 4);
    assert_int_equal(listen_to(room, RATE / 4).left, FLAT);

    step(room, 2);
    first = settle(room).left;
    assert_int_in_range(first, FLAT * 2 / 3, FLAT - 1);
    assert_near(listen_to(room, RATE / 8).left, first - FLAT / 2, 4);
    assert_int_equal(listen_to(room, RATE / 8).left, 0);
}

static void stopping_takes_one_file_or_one_group(void **state)
{
    studio *room = *state;
    write_wave("low.wav", RATE, FLAT_FRAMES, 100, 100);
    start(room, "if n == 1 then\n"
                "  Audio.play('flat.wav') Audio.play('low.wav')\n"
                "  emit(PlaySound { File = 'flat.wav', Group = 'voices', Volume = 0.5 })\n"
                "elseif n == 2 then emit(StopSounds { File = 'low.wav' })\n"
                "else Audio.stop('sounds') end");
    const int expected[] = {FLAT + FLAT / 2 + 100, FLAT + FLAT / 2, FLAT / 2};
    for (int i = 0; i < 3; i++) {
        step(room, i + 1);
        assert_heard(room, expected[i], expected[i]);
    }
}

static void groups_multiply_and_fade(void **state)
{
    studio *room = *state;
    start(room, "if n == 1 then\n"
                "  Audio.play('flat.wav', 1, -1)\n"
                "  emit(PlaySound { File = 'flat.wav', Group = 'voices', Pan = 1 })\n"
                "  Audio.set_volume('voices', 0.25) Audio.set_volume('voices', 0.5)\n"
                "  assert(Audio.volume('voices') == 0.5 and Audio.volume('music') == 1)\n"
                "elseif n == 2 then Audio.set_volume('master', 0.5)\n"
                "elseif n == 3 then entity:add(SoundGroup { Name = 'voices', Volume = 0.5 })\n"
                "elseif n == 4 then entity:remove(SoundGroup)\n"
                "else Audio.set_volume('sounds', 0, 0.5) end");
    const int expected[][2] = {
        {FLAT, FLAT / 2}, {FLAT / 2, FLAT / 4}, {FLAT / 2, FLAT / 8}, {FLAT / 2, FLAT / 4}};
    for (int i = 0; i < 4; i++) {
        step(room, i + 1);
        assert_heard(room, expected[i][0], expected[i][1]);
    }
    step(room, 5);
    int first = settle(room).left;
    assert_near(listen_to(room, RATE / 4).left, first - FLAT / 4, 4);
    listen_to(room, RATE / 4);
    assert_heard(room, 0, FLAT / 4);
}

static void a_muted_group_lets_no_beginning_through(void **state)
{
    studio *room = *state;
    start(room, "Audio.set_volume('master', 0) Audio.play('flat.wav')\n"
                "entity:add(Sound { File = 'flat.wav' }, Music { File = 'flat.wav' })");
    step(room, 1);
    listen_to(room, RATE / 4);
    assert_int_equal(count_sounding(room, RATE / 4), 0);
}

static void a_paused_group_waits_where_it_is(void **state)
{
    studio *room = *state;
    start(room, "if n == 1 then Audio.play('clock.wav')\n"
                "elseif n == 2 then Audio.pause('sounds') Audio.play('flat.wav')\n"
                "else Audio.resume('sounds') end");
    step(room, 1);
    int before = listen_to(room, RATE).left;
    step(room, 2);
    assert_heard(room, 0, 0);
    turns(room, 10);
    assert_int_equal(listen_to(room, RATE).left, 0);

    /* What was asked for in the pause is dropped, but not what comes with its end. */
    assert_int_equal(ntl_audio_play(room->app, "flat.wav", 1, 1, 1), NTL_OK);
    step(room, 3);
    stereo after = settle(room);
    assert_int_in_range(after.left, before, before + CLOCK_SECOND / 5);
    assert_near(after.right - after.left, FLAT, 1);
}

static void a_placed_sound_is_heard_by_the_nearest_listener(void **state)
{
    studio *room = *state;
    start(room, "Audio.stop()\n"
                "if n == 2 then\n"
                "  spawn(Entity, SoundListener, Transform { Position = vec2(900, 0) })\n"
                "  spawn(Entity, SoundListener, Transform { Position = vec2(100, 0) })\n"
                "end\n"
                "local at = { vec2(5000, 0), vec2(100, 100), vec2(0, 0), vec2(500, 0) }\n"
                "Audio.play_at('flat.wav', at[n], 1, 200)");
    const int expected[][2] = {{FLAT, FLAT}, {FLAT / 2, FLAT / 2}, {FLAT / 2, FLAT / 4}, {0, 0}};
    for (int i = 0; i < 4; i++) {
        step(room, i + 1);
        assert_heard(room, expected[i][0], expected[i][1]);
    }
}

static void a_thousand_equal_sounds_are_heard_as_the_loudest(void **state)
{
    studio *room = *state;
    start(room, "for i = 1, 1000 do Audio.play('flat.wav', i / 1000) end");
    step(room, 1);
    assert_heard(room, FLAT, FLAT);
}

static void a_thousand_sounds_leave_the_rest_playing(void **state)
{
    studio *room = *state;
    write_wave("din.wav", RATE, FLAT_FRAMES, 30000, 30000);
    start(
        room,
        "if n == 1 then\n"
        "  entity:add(Sound { File = 'flat.wav', Pan = 1 }, Music { File = 'flat.wav', Pan = 1 })\n"
        "  Audio.play('flat.wav', 1, 1)\n"
        "elseif n == 2 then\n"
        "  for i = 1, 1000 do Audio.play('din.wav', 1, -1, 1 + i / 2000) end\n"
        "else emit(StopSounds { File = 'din.wav' }) end");
    step(room, 1);
    for (int i = 0; i < 20; i++) {
        step(room, 2);
    }
    /* Eight voices of the din are turned down to fit, and the other one-off sound with them. */
    stereo din = listen_to(room, RATE * 3 / 4);
    assert_near(din.left, INT16_MAX - 1, 1);
    assert_near(din.right, 2 * FLAT + FLAT * INT16_MAX / (8 * 30000), 8);
    step(room, 3);
    listen_to(room, RATE / 2);
    assert_heard(room, 0, 3 * FLAT);
}

static void a_loud_sound_keeps_its_shape(void **state)
{
    studio *room = *state;
    write_wave("saw.wav", RATE, 100, 30000, -30000);
    start(room, "entity:add(Sound { File = 'saw.wav', Volume = 4 })");
    step(room, 1);
    settle(room);
    listen_to(room, 1000);
    int at_the_limit = 0;
    for (int i = 0; i < 1000; i++) {
        at_the_limit += abs(room->heard[i].left) > 32000;
    }
    /* Three in four would be, if it were clipped. */
    assert_int_in_range(at_the_limit, 10, 60);
}

static void many_files_share_the_voices(void **state)
{
    studio *room = *state;
    for (int i = 0; i < 48; i++) {
        char name[16];
        SDL_snprintf(name, sizeof name, "%d.wav", i);
        write_wave(name, RATE, RATE / 2, 100, 100);
    }
    start(room, "for i = 16 * n, 47 do Audio.play(i .. '.wav') end");
    const int expected[] = {16 * 100, 32 * 100, 32 * 100};
    for (int i = 0; i < 3; i++) {
        step(room, i);
        assert_heard(room, expected[i], expected[i]);
    }
}

static void c_plays_a_sound_also_in_a_pause(void **state)
{
    studio *room = *state;
    start(room, "");
    ntl_app_set_paused(room->app, true);
    for (int i = 1; i <= 2; i++) {
        turns(room, 1);
        assert_int_equal(ntl_audio_play(room->app, "flat.wav", 0.5F, 1, 1), NTL_OK);
        assert_heard(room, 0, i * FLAT / 2);
    }
    assert_int_equal(ntl_audio_play(room->app, NULL, 1, 0, 1), NTL_INVALID);
    expect_log(room, 1, "its name is NULL");
}

int test_one_offs(void)
{
    const struct CMUnitTest tests[] = {
        STUDIO(a_sound_plays_once_as_it_is),
        STUDIO(volume_and_pan_set_each_side),
        STUDIO(pitch_and_rate_change_the_length),
        STUDIO(a_sound_fades_in_and_is_faded_out),
        STUDIO(stopping_takes_one_file_or_one_group),
        STUDIO(groups_multiply_and_fade),
        STUDIO(a_muted_group_lets_no_beginning_through),
        STUDIO(a_paused_group_waits_where_it_is),
        STUDIO(a_placed_sound_is_heard_by_the_nearest_listener),
        STUDIO(a_thousand_equal_sounds_are_heard_as_the_loudest),
        STUDIO(a_thousand_sounds_leave_the_rest_playing),
        STUDIO(a_loud_sound_keeps_its_shape),
        STUDIO(many_files_share_the_voices),
        STUDIO(c_plays_a_sound_also_in_a_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
