#include "picture.h"

#include <math.h>
#include <stdlib.h>

enum {
    GOLD = 0xFFC860,
    PALE = 0xDCE8FF,
    DIM = 0x8494BC,
    NIGHT = 0x03040C,
    PIPS = 24 /* around a beacon */
};

static const float FULL_TURN = 6.2831853F;
static const float BRIGHTEST_SPEED = 170;

/* The fewer the motes, the brighter each. */
static void mix_palette(picture *self, size_t population)
{
    const uint32_t slow[TRIBES] = {0x08B088, 0x1848FF, 0x7018E8};
    const uint32_t fast[TRIBES] = {0x40FFC0, 0x38B0FF, 0xFF48C0};
    float alpha = 0.26F * sqrtf(100000.0F / (float)population);
    for (int i = 0; i < TRIBES * FIRE_STEPS * SPEED_STEPS; i++) {
        int tribe = i / (FIRE_STEPS * SPEED_STEPS);
        int fire = i / SPEED_STEPS % FIRE_STEPS;
        int speed = i % SPEED_STEPS;
        ntl_color cold = ntl_color_mix(ntl_rgba(slow[tribe], alpha * 0.8F),
                                       ntl_rgba(fast[tribe], alpha), (float)speed / SPEED_STEPS);
        self->palette[tribe][fire][speed] =
            ntl_color_mix(cold, ntl_rgba(0xFF7010, alpha * 0.9F), 2.5F * (float)fire / FIRE_STEPS);
    }
}

void picture_close(picture *self)
{
    free(self->colors);
}

static void draw_motes(picture *self, ntl_canvas *canvas, const ntl_frame *frame)
{
    size_t count;
    const Swarm_Motes *motes = Swarm_view_Motes(frame, &count);
    if (count > self->capacity) {
        free(self->colors);
        self->colors = malloc(count * sizeof *self->colors);
        self->capacity = self->colors ? count : 0;
        mix_palette(self, count);
    }
    if (!count || !self->colors) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const Swarm_Mote *mote = &motes[i].Mote;
        float speed = ntl_vec2_length(mote->Velocity) * (SPEED_STEPS / BRIGHTEST_SPEED);
        int fire = mote->Fire > 0 && mote->Fire <= 1 ? (int)(mote->Fire * (FIRE_STEPS - 1)) : 0;
        self->colors[i] =
            self->palette[mote->Tribe][fire][speed < SPEED_STEPS ? (int)speed : SPEED_STEPS - 1];
    }
    ntl_draw_points(canvas, &(ntl_points){.count = count,
                                          .positions = &motes->Place.At,
                                          .position_stride = sizeof *motes,
                                          .colors = self->colors,
                                          .afterglow = 0.84F});
}

static ntl_vec2 on_circle(ntl_vec2 center, float radius, float turns)
{
    return (ntl_vec2){center.x + radius * sinf(turns * FULL_TURN),
                      center.y - radius * cosf(turns * FULL_TURN)};
}

static void draw_star(ntl_canvas *canvas, ntl_vec2 center, int points, float inner, float outer,
                      float turns, ntl_color color)
{
    ntl_vec2 corners[16];
    for (int i = 0; i < 2 * points; i++) {
        corners[i] =
            on_circle(center, i % 2 ? inner : outer, turns + (float)i / (float)(2 * points));
    }
    ntl_draw_polygon(canvas, corners, 2 * (size_t)points, color);
}

static void draw_beacon(ntl_canvas *canvas, const Swarm_Beacons *row, float time)
{
    ntl_vec2 at = row->Place.At;
    if (row->Beacon.Lit) {
        ntl_draw_glow(canvas, at, 84 + 5 * sinf(time * 3 + at.x), ntl_rgba(0xFFA850, 0.8F));
        draw_star(canvas, at, 4, 5, 22, time * row->Beacon.Spin / 1500, ntl_rgb(0xFFF8E8));
        return;
    }
    ntl_draw_circle(canvas, at, 27, ntl_rgba(NIGHT, 0.6F));
    ntl_draw_glow(canvas, at, 40, ntl_rgba(GOLD, row->Beacon.Charge * 0.7F));
    draw_star(canvas, at, 4, 3.5F, 11, 0,
              ntl_color_mix(ntl_rgb(DIM), ntl_rgb(GOLD), row->Beacon.Charge));
    for (int i = 0; i < PIPS; i++) {
        float turns = (float)i / PIPS;
        bool is_full = turns + 1.0F / PIPS <= row->Beacon.Charge;
        ntl_draw_line(canvas, on_circle(at, 18, turns), on_circle(at, 23, turns), 2,
                      is_full ? ntl_rgb(GOLD) : ntl_rgba(DIM, 0.6F));
    }
}

static void draw_shade(ntl_canvas *canvas, const Swarm_Shades *row, float time)
{
    ntl_vec2 at = row->Place.At;
    uint32_t rim = row->Shade.Dazed > 0 ? DIM : 0xFF3058;
    ntl_draw_glow(canvas, at, 44, ntl_rgba(rim, 0.55F));
    draw_star(canvas, at, 7, 11, 21, -time / 5, ntl_rgb(rim));
    draw_star(canvas, at, 7, 9.5F, 17.5F, -time / 5, ntl_rgb(NIGHT));
    ntl_draw_circle(canvas, ntl_vec2_add(at, ntl_vec2_limited(row->Shade.Velocity, 3)), 3.5F,
                    ntl_rgb(rim));
}

static void draw_lantern(ntl_canvas *canvas, const Swarm_Lanterns *row)
{
    ntl_vec2 at = row->Place.At;
    ntl_draw_glow(canvas, at, row->Lantern.Calling ? 70 : 38, ntl_rgba(GOLD, 0.6F));
    ntl_draw_circle(canvas, at, 9, ntl_rgba(NIGHT, 0.75F));
    ntl_draw_circle(canvas, at, 5, ntl_rgb(0xFFFFFF));
    float readiness = row->Lantern.Readiness;
    ntl_draw_circle_outline(canvas, at, 5 + 7 * readiness, 1.5F,
                            ntl_rgba(0xFFFFFF, readiness < 1 ? 0.4F : 1));
}

static void draw_things(ntl_canvas *canvas, const ntl_frame *frame)
{
    float time = (float)fmod(frame->time, 3600);
    size_t count;
    const Swarm_Ripples *ripples = Swarm_view_Ripples(frame, &count);
    for (size_t i = 0; i < count; i++) {
        const Swarm_Ripple *ripple = &ripples[i].Ripple;
        ntl_draw_circle_outline(canvas, ripples[i].Place.At, ripple->Radius, 2,
                                ntl_rgba(PALE, 1 - ripple->Radius / ripple->Reach));
    }
    const Swarm_Beacons *beacons = Swarm_view_Beacons(frame, &count);
    for (size_t i = 0; i < count; i++) {
        draw_beacon(canvas, &beacons[i], time);
    }
    const Swarm_Shades *shades = Swarm_view_Shades(frame, &count);
    for (size_t i = 0; i < count; i++) {
        draw_shade(canvas, &shades[i], time);
    }
    const Swarm_Lanterns *lanterns = Swarm_view_Lanterns(frame, &count);
    for (size_t i = 0; i < count; i++) {
        draw_lantern(canvas, &lanterns[i]);
    }
}

static void draw_figures(ntl_app *app, ntl_canvas *canvas, const ntl_frame *frame)
{
    const Swarm_globals *globals = Swarm_frame_globals(frame);
    ntl_app_timing timing = ntl_app_read_timing(app);
    size_t motes;
    Swarm_view_Motes(frame, &motes);
    ntl_text_style large = {.color = ntl_rgb(PALE), .scale = 2};
    ntl_text_style small = {.color = ntl_rgb(DIM)};

    ntl_draw_rounded_rect(canvas, (ntl_rect){8, 8, 264, 42}, 6, ntl_rgba(NIGHT, 0.75F));
    ntl_draw_text(canvas, (ntl_vec2){18, 15}, &large, "%zu motes", motes);
    ntl_draw_text(canvas, (ntl_vec2){18, 35}, &small, "Lua compiled to C");
    ntl_draw_rounded_rect(canvas, (ntl_rect){Swarm_Width - 178, 8, 170, 42}, 6,
                          ntl_rgba(NIGHT, 0.75F));
    ntl_draw_text(canvas, (ntl_vec2){Swarm_Width - 168, 15}, &large, "Round %d",
                  (int)globals->Round);
    if (globals->BestSeconds > 0) {
        ntl_draw_text(canvas, (ntl_vec2){Swarm_Width - 168, 35}, &small, "best %.1f s",
                      globals->BestSeconds);
    } else {
        ntl_draw_text(canvas, (ntl_vec2){Swarm_Width - 168, 35}, &small, "light every beacon");
    }

    large.align = small.align = NTL_ALIGN_RIGHT;
    large.color = ntl_rgb(GOLD);
    ntl_draw_text(canvas, (ntl_vec2){262, 15}, &large, "%.1f ms", timing.tick * 1000);
    ntl_draw_text(canvas, (ntl_vec2){262, 35}, &small, "a tick; drawing %.1f ms",
                  timing.draw * 1000);
    ntl_draw_text(canvas, (ntl_vec2){Swarm_Width - 18, 15}, &large, "%.0f s",
                  globals->RoundSeconds);
}

static void draw_banner(ntl_canvas *canvas, float opacity, const char *title, const char *text)
{
    ntl_text_style style = {
        .color = ntl_rgba(GOLD, opacity), .scale = 3, .align = NTL_ALIGN_CENTER};
    const float middle = Swarm_Width / 2.0F;
    float width = 48 + fmaxf(ntl_measure_text(&style, title).x,
                             ntl_measure_text(&(ntl_text_style){.scale = 2}, text).x);
    ntl_draw_rounded_rect(canvas, (ntl_rect){middle - width / 2, Swarm_Height - 84, width, 72}, 8,
                          ntl_rgba(NIGHT, 0.8F * fminf(opacity, 1)));
    ntl_draw_text(canvas, (ntl_vec2){middle, Swarm_Height - 73}, &style, "%s", title);
    style.color = ntl_rgba(PALE, opacity);
    style.scale = 2;
    ntl_draw_text(canvas, (ntl_vec2){middle, Swarm_Height - 40}, &style, "%s", text);
}

void picture_draw(picture *self, ntl_app *app, ntl_canvas *canvas, const ntl_frame *frame)
{
    ntl_draw_gradient(canvas, (ntl_rect){0, 0, Swarm_Width, Swarm_Height}, ntl_rgb(0x060A1C),
                      ntl_rgb(NIGHT));
    ntl_canvas_set_blend(canvas, NTL_BLEND_ADD);
    draw_motes(self, canvas, frame);
    ntl_canvas_set_blend(canvas, NTL_BLEND_ALPHA);
    draw_things(canvas, frame);
    draw_figures(app, canvas, frame);

    if (ntl_app_is_paused(app)) {
        draw_banner(canvas, 1, "Paused", "Escape: go on    Q: quit");
    } else if (Swarm_frame_globals(frame)->Won) {
        draw_banner(canvas, 1, "Every beacon burns", "The shades will be back, and faster");
    } else if (frame->time < 10) {
        draw_banner(canvas, 10 - (float)frame->time, "Lead kindled motes to the beacons",
                    "Arrows: move    Space: kindle    Enter: burst    Escape: pause");
    }
}
