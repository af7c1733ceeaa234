#include "picture.h"

#include <math.h>

enum {
    DIM = 0x6E6AA8,
    DIGIT_WIDTH = 32,
    DIGIT_HEIGHT = 40,
    DIGIT_ADVANCE = 22,
    CHOICE_HEIGHT = 28
};

static const float middle = WIDTH / 2.0f;

static ntl_text_style centered(uint32_t rgb, int32_t scale)
{
    return (ntl_text_style){.color = ntl_rgb(rgb), .scale = scale, .align = NTL_ALIGN_CENTER};
}

static const char *name_of(const Pong_Match *match, int32_t side)
{
    if (match->Mode == Pong_Mode_TwoPlayers) {
        return side == Pong_Side_Left ? "PLAYER 1" : "PLAYER 2";
    }
    return match->Mode == Pong_Mode_OnePlayer && side == Pong_Side_Left ? "PLAYER" : "COMPUTER";
}

static void draw_number(ntl_canvas *canvas, const art *images, ntl_vec2 center, int32_t number,
                        ntl_color color)
{
    for (int32_t rest = number / 10; rest > 0; rest /= 10) {
        center.x += DIGIT_ADVANCE / 2.0f;
    }
    do {
        ntl_rect region = {(float)(number % 10 * DIGIT_WIDTH), 0, DIGIT_WIDTH, DIGIT_HEIGHT};
        ntl_draw_sprite(canvas, images->digits, center,
                        &(ntl_sprite){.region = region, .tint = color});
        center.x -= DIGIT_ADVANCE;
        number /= 10;
    } while (number > 0);
}

static void draw_score(ntl_canvas *canvas, const art *images, const Pong_Match *match, int32_t side)
{
    float outwards = side == Pong_Side_Left ? -1.0f : 1.0f;
    uint32_t color = color_of(side);
    int32_t score = match->Score[side - Pong_Side_Left];
    bool just_scored = match->Phase != Pong_Phase_Playing && match->Server == side && score > 0;
    float flash = just_scored ? fminf(1, match->Countdown) : 0;

    ntl_vec2 center = {middle + 58 * outwards, 22};
    ntl_draw_glow(canvas, center, 36, ntl_rgba(color, 0.2f + 0.5f * flash));
    draw_number(canvas, images, center, score,
                ntl_color_mix(ntl_rgb(color), ntl_rgb(WHITE), flash));

    float edge = middle + 304 * outwards;
    ntl_text_style style = {.color = ntl_rgb(color),
                            .scale = 2,
                            .align = side == Pong_Side_Left ? NTL_ALIGN_LEFT : NTL_ALIGN_RIGHT};
    ntl_draw_text(canvas, (ntl_vec2){edge, 9}, &style, "%s", name_of(match, side));
    for (int32_t point = 0; point < match->WinningScore && point < 15; point++) {
        float x = edge - outwards * (6 + 14 * (float)point);
        ntl_draw_rect(canvas, (ntl_rect){x - 6, 29, 12, 3},
                      ntl_rgba(color, point < score ? 1 : 0.18f));
    }
}

static void draw_rally(ntl_canvas *canvas, const Pong_Match *match)
{
    ntl_text_style small = centered(DIM, 1);
    ntl_text_style large = centered(0xD8D4FF, 2);
    ntl_draw_text(canvas, (ntl_vec2){middle, 8}, &small, "RALLY");
    ntl_draw_text(canvas, (ntl_vec2){middle, 19}, &large, "%d", match->Rally);
}

/* A ring in the server's color closes on the spot. */
static void draw_countdown(ntl_canvas *canvas, const Pong_Boards *board)
{
    float left = board->Match.Countdown / Pong_ServeDelay;
    uint32_t color = color_of(board->Match.Server);
    ntl_vec2 spot = board->Transform.Position;
    ntl_draw_glow(canvas, spot, 50, ntl_rgba(color, 0.5f * (1 - left)));
    ntl_draw_circle_outline(canvas, spot, Pong_BallRadius + 39 * left * left, 2,
                            ntl_rgba(color, 1 - left));
    ntl_draw_circle(canvas, spot, Pong_BallRadius, ntl_rgba(WHITE, 1 - left));
}

static const char *label_of(const Pong_Menu *menu, int32_t choice)
{
    static const char *const skills[] = {"SKILL: EASY", "SKILL: NORMAL", "SKILL: HARD"};
    switch (choice) {
    case Pong_Choice_OnePlayer:
        return "ONE PLAYER";
    case Pong_Choice_TwoPlayers:
        return "TWO PLAYERS";
    case Pong_Choice_Skill:
        return skills[menu->Skill];
    case Pong_Choice_Resume:
        return "RESUME";
    case Pong_Choice_Restart:
        return "NEW MATCH";
    case Pong_Choice_Title:
        return "MAIN MENU";
    default:
        return "QUIT";
    }
}

static void draw_heading(ntl_canvas *canvas, const art *images, const Pong_Boards *board)
{
    const Pong_Match *match = &board->Match;
    if (board->Menu.Page == Pong_Page_Title) {
        ntl_draw_sprite(canvas, images->logo, (ntl_vec2){middle, 122}, NULL);
        return;
    }
    bool paused = board->Menu.Page == Pong_Page_Pause;
    uint32_t color = paused ? 0xD8D4FF : color_of(match->Server);
    ntl_text_style large = centered(color, 4);
    ntl_text_style small = centered(VIOLET, 1);
    ntl_draw_glow(canvas, (ntl_vec2){middle, 120}, 130, ntl_rgba(paused ? VIOLET : color, 0.25f));
    ntl_draw_text(canvas, (ntl_vec2){middle, 104}, &large, "%s%s",
                  paused ? "PAUSED" : name_of(match, match->Server), paused ? "" : " WINS");
    ntl_draw_text(canvas, (ntl_vec2){middle, 146}, &small, "LONGEST RALLY  %d", match->BestRally);
}

static void draw_menu(ntl_canvas *canvas, const art *images, const Pong_Boards *board, double time)
{
    const Pong_Menu *menu = &board->Menu;
    ntl_draw_rect(canvas, (ntl_rect){0, 48, WIDTH, 288}, ntl_rgba(NIGHT, 0.55f));
    draw_heading(canvas, images, board);
    ntl_draw_rounded_rect(
        canvas,
        (ntl_rect){middle - 110, 180, 220, (float)(menu->Choices.count * CHOICE_HEIGHT + 14)}, 10,
        ntl_rgba(NIGHT, 0.8f));
    for (uint32_t i = 0; i < menu->Choices.count; i++) {
        float y = 194 + (float)(i * CHOICE_HEIGHT);
        bool chosen = (int32_t)i + 1 == menu->Cursor;
        ntl_text_style style = centered(chosen ? WHITE : DIM, 2);
        if (chosen) {
            /* The cursor is two little paddles. */
            float reach = 94 + 2 * (float)sin(6 * time);
            ntl_draw_rounded_rect(canvas, (ntl_rect){middle - 103, y - 6, 206, 26}, 6,
                                  ntl_rgba(VIOLET, 0.14f));
            ntl_draw_line(canvas, (ntl_vec2){middle - reach, y + 1},
                          (ntl_vec2){middle - reach, y + 13}, 4, ntl_rgb(color_of(Pong_Side_Left)));
            ntl_draw_line(canvas, (ntl_vec2){middle + reach, y + 1},
                          (ntl_vec2){middle + reach, y + 13}, 4,
                          ntl_rgb(color_of(Pong_Side_Right)));
        }
        ntl_draw_text(canvas, (ntl_vec2){middle, y}, &style, "%s",
                      label_of(menu, menu->Choices.items[i]));
    }
}

static const char *hint_of(const Pong_Boards *board)
{
    if (board->Menu.Page != Pong_Page_None) {
        return "UP, DOWN  choose          ENTER  confirm";
    }
    switch (board->Match.Mode) {
    case Pong_Mode_OnePlayer:
        return "W, S or UP, DOWN  move          ESC  pause";
    case Pong_Mode_TwoPlayers:
        return "W, S  player 1          ESC  pause          UP, DOWN  player 2";
    default:
        return "ESC  menu          F1  physics";
    }
}

void draw_board(ntl_canvas *canvas, const art *images, const ntl_frame *frame, double time)
{
    size_t count;
    const Pong_Boards *board = Pong_view_Boards(frame, &count);
    if (count == 0) {
        return;
    }
    draw_score(canvas, images, &board->Match, Pong_Side_Left);
    draw_score(canvas, images, &board->Match, Pong_Side_Right);
    draw_rally(canvas, &board->Match);
    if (board->Match.Phase == Pong_Phase_Serving) {
        draw_countdown(canvas, board);
    }
    if (board->Menu.Page != Pong_Page_None) {
        draw_menu(canvas, images, board, time);
    }
    ntl_text_style style = centered(DIM, 1);
    ntl_draw_text(canvas, (ntl_vec2){middle, 347}, &style, "%s", hint_of(board));
}
