#include "picture.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

static ntl_texture *load(ntl_content *content, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "art/%c%s.png", tolower(name[0]), name + 1);
    return ntl_content_load(content, path);
}

void load_art(art *images, ntl_content *content)
{
    *images = (art){.flames = {load(content, "flame10"), load(content, "flame18"),
                               load(content, "flame32"), load(content, "flame56")},
                    .ground = load(content, "ground"),
                    .logo = load(content, "logo"),
                    .bow = load(content, "bow"),
                    .blast = load(content, "blast"),
                    .scorch = load(content, "scorch")};
    for (Bonfire_Look look = 0; look < LOOKS; look++) {
        images->looks[look] = load(content, Bonfire_name_of_Look(look));
    }
}

ntl_rect frame_of(const ntl_texture *strip, float pose)
{
    ntl_vec2 size = ntl_texture_size(strip);
    return (ntl_rect){fmodf(floorf(fabsf(pose)) * size.y, size.x), 0, size.y, size.y};
}

void draw_flame(ntl_canvas *canvas, const art *images, ntl_vec2 base, float height, float pose)
{
    int size = 0;
    while (size < FLAME_SIZES - 1 && ntl_texture_size(images->flames[size]).y < height) {
        size++;
    }
    if (height >= 2) {
        ntl_draw_sprite(canvas, images->flames[size], base,
                        &(ntl_sprite){.region = frame_of(images->flames[size], pose),
                                      .size = {height, height},
                                      .pivot = {0, 0.5f}});
    }
}
