/* The window, the camera and what it sees. listing.c and particles.c add the items. */
#include "gathering.h"

#include <ntl/vector.h>

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SIDE = 8192,
    DEFAULT_TELEPORT_DISTANCE = 64,
    /* Around the view. What is faster than this is not smoothed as it enters. */
    WIDEST_MARGIN = 64,
    SOURCE_MARGIN = 16
};

static const double CLOCK_TOLERANCE = 1e-6;

static uint8_t channel_of(float lane)
{
    return lane >= 1 ? 255 : lane > 0 ? (uint8_t)lrintf(lane * 255) : 0;
}

ntl_color ntl_color_of(ntl_vec4 lanes)
{
    return (ntl_color){channel_of(lanes.x), channel_of(lanes.y), channel_of(lanes.z),
                       channel_of(lanes.w)};
}

float ntl_picture_random(uint64_t *state)
{
    uint64_t mixed = *state += UINT64_C(0x9E3779B97F4A7C15);
    for (int round = 0; round < 2; round++) {
        mixed = (mixed ^ mixed >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    }
    return (float)(mixed >> 40) / (float)(1 << 24);
}

void ntl_rows_begin(ntl_rows *rows, const ntl_gather *gather, ntl_id component)
{
    const ntl_id components[] = {component, gather->ids.transform};
    ntl_query_begin(&rows->query, gather->context, components, 2);
    rows->own_size = ntl_type_of(gather->schema, component)->size;
    rows->transform_size = ntl_type_of(gather->schema, gather->ids.transform)->size;
}

static ntl_area area_with_margin(const ntl_gather *gather, const ntl_placing *placing, float margin)
{
    ntl_vec2 half = {gather->size.x / 2, gather->size.y / 2};
    if (placing->OnScreen) {
        return (ntl_area){half, {half.x + margin, half.y + margin}};
    }
    const ntl_item_list *list = gather->list;
    ntl_vec2 from = ntl_parallax_center(list->from.center, placing->Parallax, gather->size);
    ntl_vec2 to = ntl_parallax_center(list->to.center, placing->Parallax, gather->size);
    float zoom = fminf(list->from.zoom, list->to.zoom);
    return (ntl_area){{(from.x + to.x) / 2, (from.y + to.y) / 2},
                      {half.x / zoom + fabsf(to.x - from.x) / 2 + margin,
                       half.y / zoom + fabsf(to.y - from.y) / 2 + margin}};
}

ntl_area ntl_gather_area(const ntl_gather *gather, const ntl_placing *placing)
{
    return area_with_margin(gather, placing, 1 + fminf(gather->teleport_distance, WIDEST_MARGIN));
}

ntl_rect ntl_gather_view(const ntl_gather *gather, const ntl_placing *placing)
{
    ntl_area area = area_with_margin(gather, placing, SOURCE_MARGIN);
    return (ntl_rect){area.middle.x - area.half.x, area.middle.y - area.half.y, 2 * area.half.x,
                      2 * area.half.y};
}

ntl_image *ntl_gather_image(ntl_gather *gather, const char *name)
{
    ntl_image *image = ntl_images_find(&gather->images, name);
    gather->list->is_incomplete |= !image;
    return image;
}

void ntl_gather_add(ntl_gather *gather, const ntl_item *item)
{
    ntl_items_add(gather->list, item);
}

ntl_item ntl_item_at(const ntl_placing *placing, const ntl_transform_fields *transform)
{
    ntl_vec2 offset = placing->Offset;
    if (transform->Angle != 0 && (offset.x != 0 || offset.y != 0)) {
        offset = ntl_vec2_rotated(offset, transform->Angle);
    }
    ntl_pose pose = {ntl_vec2_add(transform->Position, offset), transform->Angle};
    bool is_known = placing->Blend == NTL_BLEND_ADD || placing->Blend == NTL_BLEND_MULTIPLY;
    return (ntl_item){
        .blend = is_known ? (ntl_blend)placing->Blend : NTL_BLEND_ALPHA,
        .on_screen = placing->OnScreen,
        .layer = placing->Layer,
        .order = placing->OrderByY ? transform->Position.y : -INFINITY,
        .parallax = placing->Parallax,
        .from = pose,
        .to = pose,
        .color = {255, 255, 255, 255},
        .quad.scale = {1, 1},
    };
}

static bool is_near(const ntl_gather *gather, ntl_vec2 from, ntl_vec2 to)
{
    float x = to.x - from.x;
    float y = to.y - from.y;
    return x * x + y * y <= gather->teleport_distance * gather->teleport_distance;
}

ntl_item ntl_gather_place(ntl_gather *gather, ntl_entity entity, ntl_id component,
                          const ntl_placing *placing, const ntl_transform_fields *transform)
{
    ntl_item item = ntl_item_at(placing, transform);
    const ntl_track track = {entity, component, placing->Teleports, placing->OnScreen, item.to};
    const ntl_track *earlier = ntl_tracks_note(&gather->tracks, &track);
    if (earlier && earlier->teleports == track.teleports && earlier->on_screen == track.on_screen &&
        is_near(gather, earlier->pose.position, item.to.position)) {
        item.from = earlier->pose;
    }
    return item;
}

static void find_window(ntl_gather *gather)
{
    ntl_item_list *list = gather->list;
    ntl_query query;
    ntl_query_begin(&query, gather->context, &gather->ids.window, 1);
    while (ntl_query_next(&query)) {
        list->has_window = true;
        memcpy(&list->window, query.columns[0], sizeof list->window);
    }
    gather->teleport_distance = DEFAULT_TELEPORT_DISTANCE;
    if (list->has_window) {
        ntl_vec2 *size = &list->window.Size;
        size->x = roundf(fminf(fmaxf(size->x, 1), LONGEST_SIDE));
        size->y = roundf(fminf(fmaxf(size->y, 1), LONGEST_SIDE));
        gather->size = *size;
        gather->teleport_distance = fmaxf(list->window.TeleportDistance, 0);
    }
}

static void find_camera(ntl_gather *gather)
{
    ntl_entity chosen = 0;
    ntl_camera_fields camera = {.Zoom = 1, .Center = {gather->size.x / 2, gather->size.y / 2}};
    ntl_query query;
    ntl_query_begin(&query, gather->context, &gather->ids.camera, 1);
    for (ntl_entity entity; (entity = ntl_query_next(&query));) {
        const ntl_camera_fields *own = query.columns[0];
        if (own->Active && own->Zoom > 0 && isfinite(own->Zoom + own->Center.x + own->Center.y)) {
            chosen = entity;
            camera = *own;
        }
    }
    ntl_viewpoint to = {camera.Center, camera.Zoom};
    if (camera.Shake > 0 && isfinite(camera.Shake)) {
        uint64_t state = (uint64_t)(gather->now * 1000);
        to.center.x += (2 * ntl_picture_random(&state) - 1) * camera.Shake / camera.Zoom;
        to.center.y += (2 * ntl_picture_random(&state) - 1) * camera.Shake / camera.Zoom;
    }
    bool glides = gather->seconds > 0 && chosen == gather->camera &&
                  camera.Teleports == gather->camera_teleports &&
                  is_near(gather, gather->viewpoint.center, to.center);
    gather->list->from = glides ? gather->viewpoint : to;
    gather->list->to = gather->viewpoint = to;
    gather->list->has_camera = chosen != 0;
    gather->camera = chosen;
    gather->camera_teleports = camera.Teleports;
    gather->world_area = ntl_gather_area(gather, &(ntl_placing){.Parallax = {1, 1}});
}

static bool find_ids(ntl_gather *gather)
{
    const ntl_schema *schema = ntl_context_schema(gather->context);
    if (schema != gather->schema || schema->digest != gather->digest) {
        gather->schema = schema;
        gather->digest = schema->digest;
        const char *other = ntl_find_picture_ids(schema, &gather->ids);
        gather->has_ids = !other;
        if (other && ntl_schema_draws(schema)) {
            ntl_complain(gather->notices, NTL_MISMATCH,
                         "cannot draw: %s is not as this kit's std/draw.ntl declares it", other);
        }
    }
    return gather->has_ids;
}

/* A load puts the clock back or on, and so shows that this state does not follow from the last. */
static void read_clock(ntl_gather *gather, double seconds)
{
    double now = ntl_context_now(gather->context);
    double elapsed = now - gather->now;
    bool continues = seconds > 0 && fabs(elapsed - seconds) < CLOCK_TOLERANCE;
    if (!continues && elapsed != 0) {
        gather->particle_count = 0;
    }
    gather->now = now;
    gather->seconds = continues ? (float)seconds : 0;
    ntl_tracks_begin(&gather->tracks, continues);
}

void ntl_gather_run(ntl_gather *gather, ntl_context *context, ntl_item_list *list, ntl_vec2 size,
                    double seconds)
{
    gather->context = context;
    gather->list = list;
    gather->size = size;
    ntl_items_clear(list);
    read_clock(gather, seconds);
    if (!find_ids(gather)) {
        return;
    }
    find_window(gather);
    find_camera(gather);
    for (size_t i = 0; i < gather->sources->count; i++) {
        gather->sources->items[i].add(gather, context, gather->sources->items[i].user);
    }
    ntl_gather_shapes(gather);
    ntl_gather_sprites(gather);
    ntl_gather_particles(gather);
    ntl_gather_labels(gather);
    ntl_items_sort(list);
}

void ntl_gather_free(ntl_gather *gather)
{
    ntl_images_free(&gather->images);
    ntl_tracks_free(&gather->tracks);
    free(gather->particles);
}
