#include "picture.h"

#include <ntl/physics.h>

#include <math.h>

static ntl_color whitened(int32_t side, float amount)
{
    return ntl_color_mix(ntl_rgb(color_of(side)), ntl_rgb(WHITE), amount);
}

static ntl_rect rect_of(const Std_Transform *place, const Std_BoxShape *box, float margin)
{
    return (ntl_rect){place->Position.x - box->Size.x / 2 - margin,
                      place->Position.y - box->Size.y / 2 - margin, box->Size.x + 2 * margin,
                      box->Size.y + 2 * margin};
}

static void draw_walls(ntl_canvas *canvas, const ntl_frame *frame)
{
    size_t count;
    const Pong_Walls *walls = Pong_view_Walls(frame, &count);
    for (size_t i = 0; i < count; i++) {
        ntl_rect wall = rect_of(&walls[i].Transform, &walls[i].BoxShape, 0);
        ntl_rect above = {wall.x, wall.y - 10, wall.width, 10};
        ntl_rect below = {wall.x, wall.y + wall.height, wall.width, 10};
        ntl_draw_gradient(canvas, above, ntl_rgba(VIOLET, 0), ntl_rgba(VIOLET, 0.22f));
        ntl_draw_gradient(canvas, below, ntl_rgba(VIOLET, 0.22f), ntl_rgba(VIOLET, 0));
        ntl_draw_rect(canvas, wall, ntl_rgb(0xB9B0FF));
    }
}

static void draw_goals(ntl_canvas *canvas, const ntl_frame *frame)
{
    size_t count;
    const Pong_Goals *goals = Pong_view_Goals(frame, &count);
    for (size_t i = 0; i < count; i++) {
        const Pong_Goal *goal = &goals[i].Goal;
        ntl_rect mouth = rect_of(&goals[i].Transform, &goals[i].BoxShape, 0);
        ntl_draw_rect(canvas, mouth, ntl_rgba(color_of(goal->Side), 0.5f + goal->Flash / 2));
        if (goal->Flash > 0) {
            int32_t scorer = goal->Side == Pong_Side_Left ? Pong_Side_Right : Pong_Side_Left;
            ntl_draw_glow(canvas, goals[i].Transform.Position, 280,
                          ntl_rgba(color_of(scorer), goal->Flash * goal->Flash));
        }
    }
}

static void draw_paddles(ntl_canvas *canvas, const ntl_frame *frame)
{
    size_t count;
    const Pong_Paddles *paddles = Pong_view_Paddles(frame, &count);
    for (size_t i = 0; i < count; i++) {
        const Std_Transform *place = &paddles[i].Transform;
        const Std_BoxShape *box = &paddles[i].BoxShape;
        const Pong_Paddle *paddle = &paddles[i].Paddle;
        uint32_t color = color_of(paddle->Side);
        float radius = box->Size.x / 2;
        ntl_draw_glow(canvas, place->Position, 70 + 30 * paddle->Flash,
                      ntl_rgba(color, 0.3f + 0.4f * paddle->Flash));
        for (int ring = 4; ring > 0; ring--) {
            float margin = (float)ring * (1.5f + paddle->Flash);
            ntl_draw_rounded_rect(canvas, rect_of(place, box, margin), radius + margin,
                                  ntl_rgba(color, 0.08f));
        }
        ntl_draw_rounded_rect(canvas, rect_of(place, box, 0), radius,
                              whitened(paddle->Side, paddle->Flash));
        ntl_draw_rounded_rect(canvas, rect_of(place, box, -3), radius - 3,
                              whitened(paddle->Side, 0.85f));
    }
}

static void draw_balls(ntl_canvas *canvas, const ntl_frame *frame)
{
    size_t count;
    const Pong_Balls *balls = Pong_view_Balls(frame, &count);
    for (size_t i = 0; i < count; i++) {
        const ntl_vec2 *trail = balls[i].Trail.Points.items;
        uint32_t length = balls[i].Trail.Points.count;
        uint32_t color = color_of(balls[i].Ball.Side);
        float radius = balls[i].CircleShape.Radius;
        for (uint32_t point = 1; point < length; point++) {
            float youth = (float)point / (float)length;
            ntl_draw_glow(canvas, trail[point], 4 * radius * youth + 4,
                          ntl_rgba(color, 0.3f * youth));
            ntl_draw_line(canvas, trail[point - 1], trail[point], 1.7f * radius * youth,
                          ntl_color_mix(ntl_rgb(0x2A2060),
                                        whitened(balls[i].Ball.Side, youth * youth / 2),
                                        1.4f * youth));
        }
        ntl_vec2 center = balls[i].Transform.Position;
        ntl_draw_glow(canvas, center, 80, ntl_rgba(color, 0.3f));
        ntl_draw_glow(canvas, center, 4 * radius, ntl_rgba(WHITE, 0.6f));
        ntl_draw_circle(canvas, center, radius, ntl_rgb(WHITE));
    }
}

static void draw_effects(ntl_canvas *canvas, const ntl_frame *frame)
{
    ntl_canvas_set_blend(canvas, NTL_BLEND_ADD);
    size_t count;
    const Pong_Ripples *ripples = Pong_view_Ripples(frame, &count);
    for (size_t i = 0; i < count; i++) {
        const Pong_Ripple *ripple = &ripples[i].Ripple;
        float fade = ripple->Life * ripple->Life;
        ntl_draw_circle_outline(canvas, ripples[i].Transform.Position, ripple->Radius * (1 - fade),
                                1 + 3 * fade, ntl_rgba(color_of(ripple->Side), 0.8f * fade));
    }
    const Pong_Sparks *sparks = Pong_view_Sparks(frame, &count);
    for (size_t i = 0; i < count; i++) {
        const Pong_Spark *spark = &sparks[i].Spark;
        ntl_vec2 head = sparks[i].Transform.Position;
        ntl_vec2 tail = ntl_vec2_subtract(head, ntl_vec2_scale(spark->Velocity, 0.03f));
        ntl_color color = whitened(spark->Side, spark->Life - 0.4f);
        color.a = (uint8_t)(255 * fminf(1, 2 * spark->Life));
        ntl_draw_line(canvas, tail, head, 0.8f + spark->Life, color);
    }
    ntl_canvas_set_blend(canvas, NTL_BLEND_ALPHA);
}

static void draw_outline(void *canvas, ntl_vec2 from, ntl_vec2 to, uint32_t rgb)
{
    ntl_draw_line(canvas, from, to, 1, ntl_rgb(rgb));
}

static void draw_outlines(ntl_canvas *canvas, const ntl_frame *frame)
{
    size_t count;
    Std_view_PhysicsDrawing(frame, &count);
    if (count > 0) {
        ntl_draw_rect(canvas, (ntl_rect){0, 0, WIDTH, HEIGHT}, ntl_rgba(NIGHT, 0.75f));
        ntl_physics_draw(frame, draw_outline, canvas);
    }
}

void draw_court(ntl_canvas *canvas, const art *images, const ntl_frame *frame)
{
    ntl_canvas_set_camera(canvas, Pong_frame_globals(frame)->Jolt);
    ntl_draw_sprite(canvas, images->court, (ntl_vec2){WIDTH / 2.0f, HEIGHT / 2.0f}, NULL);
    ntl_canvas_set_clip(canvas, &(ntl_rect){0, 48, WIDTH, 288});
    draw_goals(canvas, frame);
    draw_effects(canvas, frame);
    draw_paddles(canvas, frame);
    draw_balls(canvas, frame);
    ntl_canvas_set_clip(canvas, NULL);
    draw_walls(canvas, frame);
    draw_outlines(canvas, frame);
    ntl_canvas_set_camera(canvas, (ntl_vec2){0, 0});
}
