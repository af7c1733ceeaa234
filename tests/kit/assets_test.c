/* The files that std/draw.ntl names: images, Aseprite's sheets and fonts. */
#include "gallery_rig.h"

#include <stdio.h>
#include <unistd.h>

enum {
    MAGENTA = 0xFF00FF
};

/* The pixels of quarters.xpm as frames, of which the last is trimmed from a wider one. */
static void write_sheet(const char *tag, int first_duration)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "{\"frames\": {"
        "\"z\": {\"frame\": {\"x\": 0, \"y\": 0, \"w\": 1, \"h\": 1}, \"duration\": %d},"
        "\"y\": {\"frame\": {\"x\": 1, \"y\": 0, \"w\": 1, \"h\": 1}, \"duration\": 50},"
        "\"x\": {\"frame\": {\"x\": 0, \"y\": 1, \"w\": 1, \"h\": 1}, \"duration\": 50},"
        "\"w\": {\"frame\": {\"x\": 1, \"y\": 1, \"w\": 1, \"h\": 1}, \"duration\": 50,"
        " \"trimmed\": true, \"spriteSourceSize\": {\"x\": 2, \"y\": 0, \"w\": 1, \"h\": 1},"
        " \"sourceSize\": {\"w\": 3, \"h\": 1}}},"
        "\"meta\": {\"image\": \"../quarters.xpm\", \"frameTags\": [{\"name\": \"walk\", %s}]}}",
        first_duration, tag);
    make_folder("art");
    write_text("art/actor.json", text);
}

/* A letter for each of the next turns. */
static void expect_frames(rig *stage, const char *expected)
{
    char found[64] = "";
    for (size_t i = 0; expected[i]; i++) {
        rig_shoot(stage, NULL);
        uint32_t color = pixel_at(stage, 20, 20);
        found[i] = (char)(color == RED     ? 'r'
                          : color == GREEN ? 'g'
                          : color == BLUE  ? 'b'
                          : color == WHITE ? 'w'
                                           : '?');
    }
    assert_string_equal(found, expected);
}

static void a_grid_plays_its_cells(void **state)
{
    rig *stage = *state;
    put(stage, Gallery_Flipbook_id, 20, 20);
    expect_frames(stage, "gbbwwww");
    expect_text(stage->heard, "once@6");
}

static void tags_play_in_their_directions(void **state)
{
    rig *stage = *state;
    /* A tick is as long as a short frame. */
    stage->desc.tick_rate = 20;
    const struct {
        const char *tag, *frames, *heard;
    } cases[] = {
        {"\"direction\": \"forward\"", "rgbrrgb", ""},
        {"\"direction\": \"reverse\", \"repeat\": \"2\"", "grrbgrrrr", "walk@8"},
        {"\"direction\": \"pingpong\"", "rgbgrrgbg", ""},
        {"\"direction\": \"pingpong\", \"repeat\": \"2\"", "rgbgrrrr", "walk@7"},
        {"\"direction\": \"pingpong_reverse\", \"repeat\": 3.0", "grrgbgrrrr", "walk@9"},
    };
    for (size_t i = 0; i < SDL_arraysize(cases); i++) {
        char tag[128];
        snprintf(tag, sizeof tag, "\"from\": 0, \"to\": 2, %s", cases[i].tag);
        write_sheet(tag, 100);
        assert_true(!stage->app || ntl_app_destroy(stage->app) == 0);
        rig_start(stage);
        put(stage, Gallery_Actor_id, 20, 20);
        expect_frames(stage, cases[i].frames);
        expect_text(stage->heard, cases[i].heard);
    }
}

static void a_broken_sheet_is_named_and_a_mended_one_plays(void **state)
{
    rig *stage = *state;
    make_folder("art");
    remove("art/actor.json");
    ntl_entity actor = put(stage, Gallery_Actor_id, 32, 32);
    rig_shoot(stage, NULL);
    expect_log(stage, "cannot read art/actor.json");
    assert_pixel(stage, 0, 0, MAGENTA);
    write_text("art/actor.json", "{\n  \"frames\": ]");
    rig_turns(stage, TURNS_TO_NOTICE);
    expect_log(stage, "art/actor.json:2:13: ");
    write_sheet("\"from\": 3, \"to\": 4", 100);
    rig_turns(stage, TURNS_TO_NOTICE);
    expect_log(stage, "art/actor.json: tag 0: 'to' must be a whole number from 3 to 3");
    write_sheet("\"from\": 3, \"to\": 3", 0);
    rig_turns(stage, TURNS_TO_NOTICE);
    expect_log(stage, "frame 0: 'duration' must be a whole number from 1 to 65535");

    write_sheet("\"from\": 3, \"to\": 3, \"repeat\": \"1\"", 100);
    rig_turns(stage, 2 * TURNS_TO_NOTICE);
    rig_shoot(stage, NULL);
    assert_bounds(stage, 34, 30, 4, 4);
    assert_non_null(strstr(stage->heard, "walk@"));
    assert_null(ntl_app_log_line(stage->app, 0, NULL));
    SET(stage, actor, NTL_FIELD(Std_Animation, Clip, "fly"));
    rig_turns(stage, 2 * TURNS_TO_NOTICE);
    expect_text(stage->log, "art/actor.json has no tag named 'fly'");
}

static void a_replay_ends_clips_as_its_recording_did(void **state)
{
    rig *stage = *state;
    write_sheet("\"from\": 0, \"to\": 1, \"repeat\": \"1\"", 100);
    stage->desc.record = "clips.log";
    rig_start(stage);
    put(stage, Gallery_Actor_id, 20, 20);
    rig_turns(stage, 12);
    expect_text(stage->heard, "walk@9");
    assert_int_equal(ntl_app_destroy(stage->app), 0);

    write_sheet("\"from\": 0, \"to\": 1, \"repeat\": \"1\"", 900);
    stage->desc.record = NULL;
    stage->desc.replay = "clips.log";
    rig_start(stage);
    expect_frames(stage, "rr");
    while (ntl_app_turn(stage->app)) {
    }
    expect_text(stage->heard, "walk@9");
}

static void a_missing_image_is_named_once_and_taken_when_it_comes(void **state)
{
    rig *stage = *state;
    remove("late.png");
    ntl_entity tile = put(stage, Gallery_Tile_id, 32, 32);
    SET(stage, tile, NTL_FIELD(Std_Sprite, Image, "late.png"));
    rig_shoot(stage, NULL);
    expect_log(stage, "late.png");
    assert_pixel(stage, 0, 0, MAGENTA);

    /* Out of view, until the file makes it large enough to reach in. */
    SET(stage, tile, NTL_FIELD(Std_Transform, Position, {-400, 20}));
    write_plain_image("late.png", 256, GREEN);
    rig_turns(stage, TURNS_TO_NOTICE);
    rig_shoot(stage, NULL);
    assert_pixel(stage, 20, 20, GREEN);
}

static void names_stay_within_the_game_and_its_mods(void **state)
{
    rig *stage = *state;
    make_folder("game");
    make_folder("game/mods");
    make_folder("game/mods/paint");
    write_plain_image("outside.png", 2, WHITE);
    write_plain_image("game/both.png", 2, RED);
    write_plain_image("game/mods/paint/both.png", 2, GREEN);
    remove("game/mods/paint/link.png");
    assert_int_equal(symlink("../../../outside.png", "game/mods/paint/link.png"), 0);
    stage->desc.folder = "game";
    static const char *const mods[] = {"paint"};
    static ntl_schema modded;
    modded = Gallery_schema;
    modded.mods = mods;
    modded.mod_count = 1;
    stage->desc.world.schema = &modded;
    rig_start(stage);

    ntl_entity tile = put(stage, Gallery_Tile_id, 32, 32);
    SET(stage, tile, NTL_FIELD(Std_Sprite, Image, "both.png"));
    rig_shoot(stage, NULL);
    assert_pixel(stage, 32, 32, GREEN);
    const char *const names[] = {"../outside.png", "mods/../../outside.png", "..\\outside.png",
                                 "/outside.png", "link.png"};
    for (size_t i = 0; i < SDL_arraysize(names); i++) {
        Std_Sprite sprite = Std_Sprite_default;
        snprintf(sprite.Image, sizeof sprite.Image, "%s", names[i]);
        SET(stage, tile, Std_init_Sprite(&sprite));
        rig_shoot(stage, NULL);
        assert_non_null(strstr(stage->log, names[i]));
        expect_log(stage, "the game's folder");
        assert_pixel(stage, 24, 24, MAGENTA);
    }
    ntl_entity sign = put(stage, Gallery_Sign_id, 0, 0);
    SET(stage, sign, NTL_FIELD(Std_Label, Font, "../font.ttf"));
    rig_turns(stage, 1);
    expect_log(stage, "'../font.ttf' is not in the game's folder");
    ntl_spawn_with(stage->gateway, Gallery_Actor_id,
                   (ntl_initializer[]){NTL_FIELD(Std_Animation, Sheet, "../sheet.json")}, 1);
    rig_turns(stage, 1);
    expect_log(stage, "'../sheet.json' is not in the game's folder");
}

static SDL_Rect show_text(rig *stage, ntl_entity sign, const char *text)
{
    SET(stage, sign, NTL_FIELD(Std_Label, Text, {.count = (uint32_t)strlen(text), .bytes = text}));
    rig_shoot(stage, NULL);
    return lit_bounds(stage);
}

static void the_built_in_font_has_accents(void **state)
{
    rig *stage = *state;
    ntl_entity sign = put(stage, Gallery_Sign_id, 20, 10);
    show_text(stage, sign, "e");
    assert_bounds(stage, 20, 12, 4, 5);
    long plain = lround(lit_area(stage));
    show_text(stage, sign, "é");
    assert_bounds(stage, 20, 9, 4, 8);
    assert_int_equal(lround(lit_area(stage)), plain + 2);
    assert_int_equal(show_text(stage, sign, "Ê").y, 7);
    show_text(stage, sign, "ßçŁő€");

    SET(stage, sign, NTL_FIELD(Std_Label, Size, 22), NTL_FIELD(Std_Label, Wrap, 12),
        NTL_FIELD(Std_Label, Align, Std_LabelAlign_Right),
        NTL_FIELD(Std_Label, Shadow, {1, 0, 0, 1}));
    show_text(stage, sign, "e e");
    assert_bounds(stage, 12, 14, 10, 34);
    uint64_t texts = ntl_draw_read_counts(stage->app).texts;
    rig_turns(stage, 5);
    assert_int_equal(ntl_draw_read_counts(stage->app).texts, texts);

    show_text(stage, sign, "ж");
    expect_log(stage, "the built-in font has no U+0436");
}

static void a_font_file_is_used_once_it_is_whole(void **state)
{
    rig *stage = *state;
    size_t size;
    void *font = SDL_LoadFile(TEST_FONT, &size);
    if (!font) {
        skip();
    }
    write_text("font.ttf", "no font");
    ntl_entity sign = put(stage, Gallery_Sign_id, 32, 24);
    SET(stage, sign, NTL_FIELD(Std_Label, Font, "font.ttf"), NTL_FIELD(Std_Label, Size, 16));
    assert_int_equal(show_text(stage, sign, "e").w, 4);
    expect_log(stage, "cannot load the font font.ttf");
    write_bytes("font.ttf", font, size);
    SDL_free(font);
    rig_turns(stage, TURNS_TO_NOTICE);

    SDL_Rect plain = show_text(stage, sign, "e");
    assert_int_in_range(plain.w, 8, 10);
    assert_int_in_range(plain.y - show_text(stage, sign, "é").y, 3, 5);
    SET(stage, sign, NTL_FIELD(Std_Label, Wrap, 40),
        NTL_FIELD(Std_Label, Align, Std_LabelAlign_Center),
        NTL_FIELD(Std_Label, Anchor, Std_LabelAnchor_Middle));
    SDL_Rect two = show_text(stage, sign, "ЖН ЖН");
    assert_int_in_range(two.x + two.w / 2, 29, 34);
    assert_int_in_range(two.y + two.h / 2, 22, 26);
    assert_int_in_range(two.h, 28, 34);

    SET(stage, sign, NTL_FIELD(Std_Label, Size, 500));
    show_text(stage, sign, "a\nb\nc\nd\ne\nf\ng\nh\ni\nj");
    expect_log(stage, "more than 4096 pixels");
}

int test_assets(void)
{
    const struct CMUnitTest tests[] = {
        IN_GALLERY(a_grid_plays_its_cells),
        BEFORE_GALLERY(tags_play_in_their_directions),
        IN_GALLERY(a_broken_sheet_is_named_and_a_mended_one_plays),
        BEFORE_GALLERY(a_replay_ends_clips_as_its_recording_did),
        IN_GALLERY(a_missing_image_is_named_once_and_taken_when_it_comes),
        BEFORE_GALLERY(names_stay_within_the_game_and_its_mods),
        IN_GALLERY(the_built_in_font_has_accents),
        IN_GALLERY(a_font_file_is_used_once_it_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
