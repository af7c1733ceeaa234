/* The part that gives a map's tiles to the drawing, and follows edits of its files. */
#include "app.h"
#include "sdl/picture/gather.h"

#include <ntl/sdl/part.h>
#include <ntl/sdl/tilemap.h>
#include <ntl/tilemap.h>
#include <ntl/vector.h>

#include <math.h>

#define QUARTER_TURN 1.57079633F

typedef struct tilemaps {
    ntl_id reload; /* zero if the game has no maps */
    size_t reload_size;
    _Atomic ntl_entity outdated; /* from the worker */
} tilemaps;

typedef struct painting {
    ntl_gather *gather;
    ntl_item plane;
    bool order_by_y;
    /* Most tiles have the image of the one before. */
    const char *name;
    ntl_image *image;
} painting;

/* Parallax leaves a sprite in its place when the view's corner is at zero, and a layer when the
 * view's center is at its map's origin. */
static ntl_vec2 position_of(const painting *self, const ntl_tilemap_plane *plane)
{
    if (plane->on_screen || (plane->parallax.x == 1 && plane->parallax.y == 1)) {
        return plane->position;
    }
    ntl_rect fixed = ntl_gather_view(self->gather, &(ntl_placing){.Visible = true});
    ntl_vec2 middle = {fixed.x + fixed.width / 2, fixed.y + fixed.height / 2};
    return (ntl_vec2){
        plane->position.x + (1 - plane->parallax.x) * (middle.x - plane->parallax_origin.x),
        plane->position.y + (1 - plane->parallax.y) * (middle.y - plane->parallax_origin.y)};
}

static ntl_placing placing_of(const ntl_tilemap_plane *plane)
{
    return (ntl_placing){.Visible = true,
                         .OnScreen = plane->on_screen,
                         .Layer = plane->layer,
                         .Parallax = plane->parallax};
}

static ntl_vec2 turned(ntl_vec2 point, float angle)
{
    return angle == 0 ? point : ntl_vec2_rotated(point, angle);
}

static ntl_vec4 view_of(void *user, const ntl_tilemap_plane *plane)
{
    const painting *self = user;
    const ntl_placing placing = placing_of(plane);
    ntl_rect view = ntl_gather_view(self->gather, &placing);
    ntl_vec2 middle = {view.x + view.width / 2, view.y + view.height / 2};
    middle = turned(ntl_vec2_subtract(middle, position_of(self, plane)), -plane->angle);
    ntl_vec2 across = turned((ntl_vec2){view.width, 0}, plane->angle);
    ntl_vec2 down = turned((ntl_vec2){0, view.height}, plane->angle);
    ntl_vec2 size = {fabsf(across.x) + fabsf(down.x), fabsf(across.y) + fabsf(down.y)};
    return (ntl_vec4){middle.x - size.x / 2, middle.y - size.y / 2, size.x, size.y};
}

static void begin(void *user, const ntl_tilemap_plane *plane)
{
    painting *self = user;
    const ntl_placing placing = placing_of(plane);
    const ntl_transform_fields transform = {position_of(self, plane), plane->angle};
    /* An id that no component of the drawing has. */
    ntl_id key = ~(ntl_id)plane->index;
    self->plane = ntl_gather_place(self->gather, plane->entity, key, &placing, &transform);
    self->plane.color = ntl_color_of(plane->tint);
    self->order_by_y = plane->order_by_y;
}

static ntl_pose pose_of(ntl_pose plane, const ntl_tilemap_quad *quad)
{
    return (ntl_pose){ntl_vec2_add(plane.position, turned(quad->center, plane.angle)),
                      plane.angle + (quad->turned ? QUARTER_TURN : 0)};
}

static void paint(void *user, const ntl_tilemap_quad *quad)
{
    painting *self = user;
    if (quad->image != self->name) {
        self->name = quad->image;
        self->image = ntl_gather_image(self->gather, quad->image);
    }
    ntl_item item = self->plane;
    item.from = pose_of(item.from, quad);
    item.to = pose_of(item.to, quad);
    if (self->order_by_y) {
        item.order = item.to.position.y + (quad->turned ? quad->size.x : quad->size.y) / 2;
    }
    ntl_vec4 region = quad->region;
    item.quad.image = self->image;
    item.quad.region = (ntl_rect){region.x, region.y, region.z, region.w};
    if (region.z > 0 && region.w > 0) {
        item.quad.scale = (ntl_vec2){quad->size.x / region.z, quad->size.y / region.w};
        item.quad.pivot = (ntl_vec2){0.5F, 0.5F};
    }
    item.quad.flip_x = quad->flip_x;
    item.quad.flip_y = quad->flip_y;
    item.quad.repeat_x = quad->repeat_x;
    item.quad.repeat_y = quad->repeat_y;
    if (self->image) {
        ntl_gather_add(self->gather, &item);
    }
}

static void gather_maps(ntl_gather *gather, ntl_context *context, void *user)
{
    (void)user;
    painting self = {.gather = gather};
    ntl_tilemap_paint(context, &(ntl_tilemap_painter){
                                   .view = view_of, .begin = begin, .paint = paint, .user = &self});
}

static void set_folder(ntl_context *context, void *data)
{
    const ntl_app_desc *desc = data;
    if (ntl_tilemap_set_folder(context, desc->folder) != NTL_OK) {
        ntl_context_fail(context, "maps cannot start: %s", ntl_context_error(context));
    }
}

/* A reload may bring the first map, so this cannot wait for the schema to have one. */
static bool open_part(ntl_app *app, void *state)
{
    (void)state;
    ntl_inspect(app->gateway, set_folder, &app->desc);
    return true;
}

static void start(ntl_app *app, void *state)
{
    tilemaps *self = state;
    if (!ntl_draw_add_source(app, gather_maps, NULL) && self->reload) {
        ntl_app_log(app, NTL_LOG_WARNING, "maps are not drawn: the app lacks ntl_draw_part");
    }
}

static void adopt(ntl_app *app, void *state, const ntl_schema *schema)
{
    tilemaps *self = state;
    self->reload = ntl_find_id(schema, "TileMap") ? ntl_find_id(schema, "ReloadMap") : 0;
    const ntl_type *type = ntl_type_of(schema, self->reload);
    self->reload = type ? self->reload : 0;
    self->reload_size = type ? type->size : 0;
    if (type && !ntl_find_id(schema, "Sprite")) {
        ntl_app_log(app, NTL_LOG_WARNING, "maps are not drawn: include std/draw.ntl");
    }
}

static void look_at_files(ntl_context *context, void *data)
{
    tilemaps *self = *(tilemaps **)data;
    atomic_store(&self->outdated, ntl_tilemap_find_outdated(context));
}

static void refresh(ntl_app *app, void *state)
{
    tilemaps *self = state;
    if (!self->reload || ntl_app_is_replay(app)) {
        return;
    }
    ntl_entity outdated = atomic_exchange(&self->outdated, 0);
    if (outdated) {
        /* What is on the screen may be about the old file. */
        ntl_app_clear_log(app);
        ntl_send(app->gateway, outdated, self->reload, NULL, self->reload_size);
    }
    ntl_observe(app->gateway, look_at_files, &self, sizeof(tilemaps *));
}

/* The worker may still have a look at the files to run. */
static void close_part(ntl_app *app, void *state)
{
    (void)state;
    ntl_flush(app->gateway);
}

const ntl_app_part *ntl_tilemap_part(void)
{
    static const ntl_app_part part = {.size = sizeof(tilemaps),
                                      .open = open_part,
                                      .start = start,
                                      .adopt = adopt,
                                      .refresh = refresh,
                                      .close = close_part};
    return &part;
}
