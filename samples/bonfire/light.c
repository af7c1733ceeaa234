/* Firelight. Each pixel of the ground gets one number, its warmth: the sum of the fires that reach
 * it, less their shadows. That is dithered onto a ramp from moonlight to flame, which multiplies
 * the ground's own colours. */
#include "picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHADES = 24,
    /* Smaller lights cast no shadows. */
    LEAST_CASTING_RADIUS = 80,
    DAWN_SECONDS = 5
};

/* The ground is seen at a slant, so circles on it are this much wider than high. */
static const float SLANT = 1.3f;
static const float MOONLIGHT = 0.13f;

static const uint32_t RAMP[] = {0x1C2458, 0x38489C, 0x6C5498, 0xAC6078,
                                0xE47860, 0xFF9860, 0xFFB878, 0xFFDCA8};

struct light_map {
    ntl_texture *texture;
    ntl_color shades[SHADES];
    float warmth[HEIGHT][WIDTH];
    /* How much of the light in hand is blocked. */
    float shadow[HEIGHT][WIDTH];
    ntl_color pixels[HEIGHT][WIDTH];
};

/* Pixels of the picture, without the right and bottom edges. */
typedef struct area {
    int left, top, right, bottom;
} area;

static int clamped(float value, int most)
{
    return value > (float)most ? most : value > 0 ? (int)value : 0;
}

static area area_around(ntl_vec2 center, float across, float down)
{
    return (area){clamped(center.x - across, WIDTH), clamped(center.y - down, HEIGHT),
                  clamped(center.x + across + 1, WIDTH), clamped(center.y + down + 1, HEIGHT)};
}

light_map *create_light_map(ntl_content *content)
{
    light_map *light = calloc(1, sizeof *light);
    if (!light) {
        return NULL;
    }
    light->texture = ntl_content_create(content, "light", WIDTH, HEIGHT, light->pixels[0]);
    const int steps = sizeof RAMP / sizeof *RAMP - 1;
    for (int shade = 0; shade < SHADES; shade++) {
        float place = (float)(shade * steps) / (SHADES - 1);
        int step = clamped(place, steps - 1);
        light->shades[shade] =
            ntl_color_mix(ntl_rgb(RAMP[step]), ntl_rgb(RAMP[step + 1]), place - (float)step);
    }
    return light;
}

void destroy_light_map(light_map *light)
{
    free(light);
}

/* A tongue of shade that points away from the light, and fades towards its tip. */
static void cast_shadow(light_map *light, ntl_vec2 source, const Bonfire_Figures *caster)
{
    ntl_vec2 foot = {caster->Transform.Position.x, caster->Transform.Position.y - 1};
    ntl_vec2 away = ntl_vec2_subtract(foot, source);
    float distance = ntl_vec2_length(away);
    if (distance < 4 || caster->Figure.Size.y <= 0 || caster->Figure.Lift > 0) {
        return;
    }
    away = ntl_vec2_scale(away, 1 / distance);
    float length = caster->Figure.Size.y * fminf(0.8f + distance / 55, 2.4f);
    float girth = caster->Figure.Size.x / 2;
    ntl_vec2 half = ntl_vec2_scale(away, length / 2);
    area box =
        area_around(ntl_vec2_add(foot, half), fabsf(half.x) + 2 * girth, fabsf(half.y) + 2 * girth);
    for (int y = box.top; y < box.bottom; y++) {
        for (int x = box.left; x < box.right; x++) {
            float right = (float)x + 0.5f - foot.x;
            float down = (float)y + 0.5f - foot.y;
            float along = (right * away.x + down * away.y) / length;
            float beside =
                (right * away.y - down * away.x) / (girth * (0.8f + 0.6f * fabsf(along)));
            float end = along < 0 ? along * length / (0.6f * girth) : along * along;
            float depth = 0.85f - 0.35f * along;
            if (beside * beside + end * end < 1 && light->shadow[y][x] < depth) {
                light->shadow[y][x] = depth;
            }
        }
    }
}

static void shine(light_map *light, ntl_vec2 source, float radius, float strength,
                  const ntl_frame *frame)
{
    area box = area_around(source, radius * SLANT, radius);
    for (int y = box.top; y < box.bottom && box.left < box.right; y++) {
        memset(&light->shadow[y][box.left], 0, (size_t)(box.right - box.left) * sizeof(float));
    }
    size_t count;
    const Bonfire_Figures *casters = Bonfire_view_Figures(frame, &count);
    for (size_t i = 0; i < count && radius >= LEAST_CASTING_RADIUS; i++) {
        if (ntl_vec2_distance(source, casters[i].Transform.Position) < radius * SLANT) {
            cast_shadow(light, source, &casters[i]);
        }
    }
    for (int y = box.top; y < box.bottom; y++) {
        float down = ((float)y - source.y) / radius;
        for (int x = box.left; x < box.right; x++) {
            float right = ((float)x - source.x) / (radius * SLANT);
            float square = right * right + down * down;
            if (square < 1) {
                float fall = (1 - square) * (1 - square) / (1 + 5 * square);
                /* Two fires are brighter than one, but never twice as bright. */
                float *warmth = &light->warmth[y][x];
                *warmth += (1.1f - *warmth) * strength * fall * (1 - light->shadow[y][x]);
            }
        }
    }
}

static float daylight_of(const ntl_frame *frame)
{
    size_t count;
    const Bonfire_Nights *nights = Bonfire_view_Nights(frame, &count);
    bool dawns = count > 0 && nights->Night.Phase == Bonfire_Phase_Dawn;
    return dawns ? 0.75f * fminf(1, nights->Night.Clock / DAWN_SECONDS) : 0;
}

static void gather(light_map *light, const ntl_frame *frame)
{
    float daylight = daylight_of(frame);
    for (int y = 0; y < HEIGHT; y++) {
        float down = 2 * (float)y / HEIGHT - 1;
        for (int x = 0; x < WIDTH; x++) {
            float right = 2 * (float)x / WIDTH - 1;
            light->warmth[y][x] = MOONLIGHT * (1.3f - 0.55f * (right * right + down * down)) +
                                  daylight * (0.85f + 0.15f * right);
        }
    }

    size_t count;
    const Bonfire_Fires *fires = Bonfire_view_Fires(frame, &count);
    for (size_t i = 0; i < count; i++) {
        ntl_vec2 source = fires[i].Transform.Position;
        double phase = frame->time + source.x * 0.01;
        float flicker = (float)(sin(11 * phase) + sin(17.3 * phase) + sin(5.1 * phase)) / 3;
        source.x += flicker;
        float radius = fires[i].Fire.Light;
        shine(light, source, radius * (1 + 0.035f * flicker), fminf(0.3f + radius / 220, 0.95f),
              frame);
    }
    const Bonfire_Marks *marks = Bonfire_view_Marks(frame, &count);
    for (size_t i = 0; i < count; i++) {
        if (marks[i].Mark.Sign == Bonfire_Sign_Blast) {
            shine(light, marks[i].Transform.Position, 3 * marks[i].Mark.Radius, marks[i].Mark.Life,
                  frame);
        }
    }
}

void draw_light(ntl_canvas *canvas, light_map *light, const ntl_frame *frame)
{
    static const float DITHER[2][2] = {{0.125f, 0.625f}, {0.875f, 0.375f}};
    gather(light, frame);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            float shade = light->warmth[y][x] * (SHADES - 1) + DITHER[y % 2][x % 2];
            light->pixels[y][x] = light->shades[clamped(shade, SHADES - 1)];
        }
    }
    ntl_texture_update(light->texture, light->pixels[0]);
    ntl_canvas_set_blend(canvas, NTL_BLEND_MULTIPLY);
    ntl_draw_sprite(canvas, light->texture, (ntl_vec2){WIDTH / 2.0f, HEIGHT / 2.0f}, NULL);
    ntl_canvas_set_blend(canvas, NTL_BLEND_ALPHA);
}

/* The brightest of the ground around it, since a figure stands in its own shadow. */
ntl_color light_at(const light_map *light, ntl_vec2 position)
{
    enum {
        SPREAD = 9
    };
    float warmth = 0;
    for (int down = -SPREAD; down <= SPREAD; down += SPREAD) {
        for (int right = -SPREAD; right <= SPREAD; right += SPREAD) {
            warmth = fmaxf(warmth, light->warmth[clamped(position.y + (float)down, HEIGHT - 1)]
                                                [clamped(position.x + (float)right, WIDTH - 1)]);
        }
    }
    return light->shades[clamped((warmth + 0.1f) * (SHADES - 1), SHADES - 1)];
}
