#include "rig.h"

/* A monospaced character takes six pixels, of which the last of a line needs only five. */
static void expect_grid(float wrap_columns, const char *text, int columns, int lines)
{
    ntl_text_style style = {.monospace = true, .scale = 2, .wrap = 12 * wrap_columns - 2};
    ntl_vec2 size = ntl_measure_text(&style, text);
    assert_int_equal(size.x, 2 * (6 * columns - 1));
    assert_int_equal(size.y, 2 * (NTL_FONT_HEIGHT + (lines - 1) * NTL_FONT_LINE_HEIGHT));
}

static void lines_break_between_words_if_they_can(void **state)
{
    (void)state;
    expect_grid(0, "one two three", 13, 1);
    expect_grid(13, "one two three", 13, 1);
    expect_grid(12, "one two three", 7, 2);
    expect_grid(7, "one two    three", 7, 2);
    expect_grid(4, "abcdefghij", 4, 3);
    expect_grid(0.5F, "abc", 1, 3);
    expect_grid(0, "a\r\n\nbcd", 3, 3);
    expect_grid(0, "a\tb", 5, 1);
    expect_grid(2, "é€𝄞", 2, 2);
    assert_true(ntl_measure_text(NULL, "").y == 0);
}

static void digits_are_equally_wide_and_letters_are_not(void **state)
{
    (void)state;
    for (char digit[] = "1"; *digit <= '9'; ++*digit) {
        assert_true(ntl_measure_text(NULL, digit).x == ntl_measure_text(NULL, "0").x);
    }
    assert_true(ntl_measure_text(NULL, "i").x < ntl_measure_text(NULL, "m").x);
}

static void paint_characters(rig *stage, ntl_canvas *canvas)
{
    (void)stage;
    for (int character = '!'; character <= 127; character++) {
        ntl_draw_text(canvas, (ntl_vec2){(float)(character - '!') * 6, 0}, NULL, "%c", character);
    }
}

static void every_printable_character_has_a_shape_of_its_own(void **state)
{
    rig *stage = *state;
    stage->desc.width = 600;
    rig_start(stage);
    rig_shoot(stage, paint_characters);
    uint64_t shapes[127 - '!' + 1] = {0};
    for (int i = 0; i < (int)SDL_arraysize(shapes); i++) {
        for (int bit = 0; bit < 6 * NTL_FONT_HEIGHT; bit++) {
            shapes[i] |= (uint64_t)(pixel_at(stage, i * 6 + bit % 6, bit / 6) != 0) << bit;
        }
        assert_true(shapes[i] != 0);
        for (int earlier = 0; earlier < i; earlier++) {
            assert_true(shapes[i] != shapes[earlier]);
        }
    }
}

static void paint_aligned(rig *stage, ntl_canvas *canvas)
{
    ntl_vec2 size = ntl_draw_text(canvas, (ntl_vec2){32, 4}, stage->data, "H%c", 'H');
    note(stage->trail, "%gx%g", size.x, size.y);
}

static SDL_Rect bounds_of(const rig *stage, uint32_t color)
{
    SDL_Rect bounds = {0};
    for (int i = 0; i < RIG_WIDTH * RIG_HEIGHT; i++) {
        if (pixel_at(stage, i % RIG_WIDTH, i / RIG_WIDTH) == color) {
            SDL_UnionRect(&bounds, &(SDL_Rect){i % RIG_WIDTH, i / RIG_WIDTH, 1, 1}, &bounds);
        }
    }
    return bounds;
}

static void text_stands_where_its_alignment_and_measure_say(void **state)
{
    rig *stage = *state;
    for (ntl_align align = NTL_ALIGN_LEFT; align <= NTL_ALIGN_RIGHT; align++) {
        stage->data = &(ntl_text_style){.scale = 2, .align = align, .shadow = ntl_rgb(0xFF0000)};
        rig_shoot(stage, paint_aligned);
        expect_text(stage->trail, "22x18");
        SDL_Rect expected = {32 - 11 * (int)align, 4, 22, 2 * NTL_FONT_CAPITAL_HEIGHT};
        SDL_Rect ink = bounds_of(stage, 0xFFFFFF);
        assert_memory_equal(&ink, &expected, sizeof ink);
        assert_int_equal(bounds_of(stage, 0xFF0000).y, 6);
    }
    stage->data = NULL;
}

static void paint_long_text(rig *stage, ntl_canvas *canvas)
{
    ntl_text_style style = {.monospace = true, .align = NTL_ALIGN_RIGHT};
    note(stage->trail, "%g", ntl_draw_text(canvas, (ntl_vec2){64, 0}, &style, "%2000s", "H").x);
}

static void long_text_is_not_cut_short(void **state)
{
    rig *stage = *state;
    rig_shoot(stage, paint_long_text);
    expect_text(stage->trail, "11999");
    assert_pixel(stage, 63, 0, 0xFFFFFF);
}

int test_text(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_break_between_words_if_they_can),
        cmocka_unit_test(digits_are_equally_wide_and_letters_are_not),
        PREPARED(every_printable_character_has_a_shape_of_its_own),
        STARTED(text_stands_where_its_alignment_and_measure_say),
        STARTED(long_text_is_not_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
