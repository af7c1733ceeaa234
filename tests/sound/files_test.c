/* Files that are missing, broken, changed or out of reach, and games without a device. */
#include "studio.h"

#include <sys/stat.h>
#include <unistd.h>

static const char PLAY_BAD[] =
    "if n == 1 then Audio.play('bad.wav') Audio.play('flat.wav', 1, 1)\n"
    "elseif n == 2 then entity:add(Sound { File = 'bad.wav', Pan = -1 })\n"
    "else entity:add(Music { File = 'bad.wav', Pan = -1 }) end";

static void a_missing_file_is_named_once_and_plays_when_it_appears(void **state)
{
    studio *room = *state;
    unlink("bad.wav");
    start(room, PLAY_BAD);
    step(room, 1);
    step(room, 2);
    turns(room, TURNS_TO_NOTICE);
    expect_log(room, 1, "bad.wav");
    assert_heard(room, 0, FLAT);
    assert_non_null(ntl_app_log_line(room->app, 0, NULL));

    write_wave("bad.wav", RATE, SHORT_FRAMES, 500, 500);
    turns(room, TURNS_TO_NOTICE);
    assert_heard(room, 500, FLAT);
    assert_null(ntl_app_log_line(room->app, 0, NULL));
}

static void broken_files_are_named_once(void **state)
{
    studio *room = *state;
    const char *const contents[] = {"", "not a sound", "RIFF\x24\x01\x01\x01WAVEfmt ", "OggS....",
                                    NULL};
    write_wave("bad.wav", RATE, SHORT_FRAMES, 500, 500);
    start(room, PLAY_BAD);
    step(room, 2);
    step(room, 3);
    for (size_t i = 0; i < SDL_arraysize(contents); i++) {
        assert_heard(room, 1000, 0);
        if (contents[i]) {
            write_bytes("bad.wav", contents[i], strlen(contents[i]));
        } else {
            write_wave("bad.wav", RATE, 0, 0, 0);
        }
        turns(room, 2 * TURNS_TO_NOTICE);
        assert_non_null(strstr(room->log, "cannot load the music bad.wav: "));
        expect_log(room, 2, "cannot load the sound bad.wav: ");
        assert_heard(room, 0, 0);
        write_wave("bad.wav", RATE, SHORT_FRAMES, 500, 500);
        turns(room, TURNS_TO_NOTICE);
    }
}

static void a_changed_file_is_heard_in_what_plays_it(void **state)
{
    studio *room = *state;
    start(
        room,
        "entity:add(Sound { File = 'flat.wav', Pan = -n }, Music { File = 'flat.wav', Pan = n })\n"
        "Audio.play('flat.wav')");
    step(room, 1);
    assert_heard(room, 2 * FLAT, 2 * FLAT);
    write_wave("flat.wav", RATE, SHORT_FRAMES, 700, 700);
    turns(room, TURNS_TO_NOTICE);
    assert_heard(room, 700, 700);
}

static void a_very_long_sound_is_not_decoded(void **state)
{
    studio *room = *state;
    write_wave("bad.wav", 10, 6010, FLAT, FLAT);
    start(room, "Audio.preload('bad.wav')");
    step(room, 1);
    expect_log(room, 1, "bad.wav: only music may be longer than ten minutes");
}

static void a_name_cannot_leave_the_folder(void **state)
{
    studio *room = *state;
    mkdir("game", 0700);
    room->desc.folder = "game";
    start(room,
          "local names = { '../flat.wav', 'a/../../flat.wav', '..\\\\flat.wav', '/flat.wav' }\n"
          "Audio.play(names[n]) entity:add(Sound { File = names[n] }, Music { File = names[n] })");
    for (int number = 1; number <= 4; number++) {
        step(room, number);
        step(room, number);
        expect_log(room, 2, "flat.wav' is not in the game's folder");
        assert_heard(room, 0, 0);
    }
}

static void a_mod_replaces_a_sound(void **state)
{
    studio *room = *state;
    mkdir("mods", 0700);
    mkdir("mods/quiet", 0700);
    write_bytes("mods/quiet/mod.ntl", "\n", 1);
    write_wave("mods/quiet/flat.wav", RATE, FLAT_FRAMES, 300, 300);
    room->mod = "mods/quiet/mod.ntl";
    start(room, "Audio.play('flat.wav', 1, -n) entity:add(Sound { File = 'short.wav', Pan = n })");
    step(room, 1);
    assert_heard(room, 300, FLAT);
}

/* tone.ogg is half a second of a sine at 441 Hz and a quarter of the full level, at 22,050 Hz. */
static void vorbis_is_decoded_as_a_sound_and_as_music(void **state)
{
    studio *room = *state;
    room->desc.folder = SOUND_FOLDER;
    start(
        room,
        "entity:add(Sound { File = 'tone.ogg', Pan = -n }, Music { File = 'tone.ogg', Pan = n })");
    step(room, 1);
    settle(room);
    listen_to(room, RATE);
    const stereo *heard = room->heard;
    int rises[2] = {0};
    int levels[2] = {0};
    for (int i = 1; i < RATE; i++) {
        rises[0] += heard[i - 1].left < 4096 && heard[i].left >= 4096;
        rises[1] += heard[i - 1].right < 4096 && heard[i].right >= 4096;
        levels[0] += abs(heard[i].left);
        levels[1] += abs(heard[i].right);
    }
    for (int side = 0; side < 2; side++) {
        assert_near(rises[side], 441, 5);
        /* The mean of a sine's size is 2 / pi of its peak. */
        assert_near(levels[side] / RATE, 5215, 300);
    }
}

static void play_in_silence(studio *room)
{
    step(room, 1);
    step(room, 1);
    turns(room, 5);
    expect_log(room, 1, "bad.wav");
    stop_app(room);
}

static void without_a_device_the_game_goes_on_and_files_are_checked(void **state)
{
    studio *room = *state;
    unlink("bad.wav");
    SDL_setenv("SDL_AUDIODRIVER", "none such", 1);
    start(room, PLAY_BAD);
    expect_log(room, 1, "playing without sound: ");
    assert_string_equal(SDL_getenv("SDL_AUDIODRIVER"), "none such");
    play_in_silence(room);

    /* Without a display, none is looked for. */
    SDL_setenv("SDL_AUDIODRIVER", "", 1);
    start(room, PLAY_BAD);
    assert_string_equal(SDL_GetCurrentAudioDriver(), "dummy");
    play_in_silence(room);
    assert_false(SDL_WasInit(SDL_INIT_AUDIO));
}

static void a_host_that_names_no_part_opens_no_device(void **state)
{
    studio *room = *state;
    room->desc.parts[0] = NULL;
    start(room, PLAY_BAD);
    step(room, 1);
    assert_false(SDL_WasInit(SDL_INIT_AUDIO));
    assert_int_equal(ntl_audio_play(room->app, "flat.wav", 1, 0, 1), NTL_INVALID);
    expect_log(room, 1, "`parts` lacks ntl_audio_part()");
}

static void too_many_groups_are_named_once(void **state)
{
    studio *room = *state;
    start(room, "for i = 1, 40 do Audio.set_volume('group ' .. i, 0) end\n"
                "emit(PlaySound { File = 'flat.wav', Group = 'master', Volume = n })");
    step(room, 1);
    turns(room, 2);
    expect_log(room, 1, "'group 31' and all later ones act as one");
    assert_heard(room, FLAT, FLAT);
}

int test_files(void)
{
    const struct CMUnitTest tests[] = {
        STUDIO(a_missing_file_is_named_once_and_plays_when_it_appears),
        STUDIO(broken_files_are_named_once),
        STUDIO(a_changed_file_is_heard_in_what_plays_it),
        STUDIO(a_very_long_sound_is_not_decoded),
        STUDIO(a_name_cannot_leave_the_folder),
        STUDIO(a_mod_replaces_a_sound),
        STUDIO(vorbis_is_decoded_as_a_sound_and_as_music),
        STUDIO(without_a_device_the_game_goes_on_and_files_are_checked),
        STUDIO(a_host_that_names_no_part_opens_no_device),
        STUDIO(too_many_groups_are_named_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
