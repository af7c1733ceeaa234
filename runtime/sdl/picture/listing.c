/* From sprites, shapes and labels to items. One that is out of view costs a test of its reach. */
#include "gathering.h"

#include <ntl/body.h>

#include <string.h>

enum {
    MOST_TEXT_BYTES = 16384,
    PLACEHOLDER_SIDE = 16,
    ROWS_AHEAD = 16
};

static float larger(float a, float b)
{
    return a > b ? a : b;
}

/* How far a box reaches from its pivot, along each axis. */
static ntl_vec2 reach_of(ntl_vec2 size, ntl_vec2 pivot, float angle)
{
    float x = fabsf(size.x) * (fabsf(pivot.x - 0.5F) + 0.5F);
    float y = fabsf(size.y) * (fabsf(pivot.y - 0.5F) + 0.5F);
    return angle == 0 ? (ntl_vec2){x, y} : (ntl_vec2){x + y, x + y};
}

/* What a sprite shows, as far as it takes to know its size. */
typedef struct look {
    ntl_vec2 size; /* at most; infinite until its image has been loaded */
    const ntl_sheet_file *sheet;
} look;

static look look_of(ntl_gather *gather, const ntl_sprite_fields *sprite,
                    const ntl_animation_fields *animation)
{
    if (animation && animation->Sheet[0]) {
        const ntl_sheet_file *sheet =
            ntl_sheets_find(gather->sheets, gather->context, animation->Sheet);
        if (sheet) {
            return (look){{larger(sheet->largest.x, PLACEHOLDER_SIDE),
                           larger(sheet->largest.y, PLACEHOLDER_SIDE)},
                          sheet};
        }
    }
    if (animation && animation->FrameSize.x >= 1 && animation->FrameSize.y >= 1) {
        return (look){.size = animation->FrameSize};
    }
    if (sprite->Region.z > 0 && sprite->Region.w > 0) {
        return (look){.size = {sprite->Region.z, sprite->Region.w}};
    }
    ntl_image *image = sprite->Image[0] ? ntl_gather_image(gather, sprite->Image) : NULL;
    uint32_t size = image ? atomic_load_explicit(&image->size, memory_order_relaxed) : 1;
    return (look){.size = size ? (ntl_vec2){(float)(size >> 16), (float)(size & UINT16_MAX)}
                               : (ntl_vec2){INFINITY, INFINITY}};
}

/* False for a frame with nothing in it. A sheet that is broken shows as a missing image does. */
static bool choose_frame(ntl_gather *gather, const ntl_sheet_file *sheet,
                         const ntl_animation_fields *animation, ntl_quad *quad)
{
    const ntl_aseprite *contents = &sheet->contents;
    if (!contents->frame_count || (!quad->image && !sheet->image)) {
        quad->image = ntl_gather_image(gather, "");
        quad->region = (ntl_rect){0};
        return true;
    }
    const ntl_aseprite_tag *tag = ntl_aseprite_find(contents, animation->Started);
    const ntl_aseprite_frame *frame =
        tag ? ntl_aseprite_frame_at(contents, tag, animation->Time) : contents->frames;
    quad->image = quad->image ? quad->image : ntl_gather_image(gather, sheet->image);
    quad->region = frame->region;
    quad->size = frame->size;
    quad->inset = frame->inset;
    return frame->region.width > 0 && frame->region.height > 0;
}

static void add_sprite(ntl_gather *gather, const ntl_rows *rows, size_t row,
                       const ntl_animation_fields *animation, const ntl_sheet_file *sheet)
{
    const ntl_sprite_fields *sprite = ntl_row_own(rows, row);
    ntl_item item =
        ntl_gather_place(gather, ntl_query_entity(&rows->query, row), gather->ids.sprite,
                         &sprite->placing, ntl_row_transform(rows, row));
    item.color = ntl_color_of(sprite->Tint);
    item.quad = (ntl_quad){
        .image = sprite->Image[0] ? ntl_gather_image(gather, sprite->Image) : NULL,
        .region = {sprite->Region.x, sprite->Region.y, sprite->Region.z, sprite->Region.w},
        .scale = sprite->Scale,
        .pivot = sprite->Pivot,
        .flip_x = sprite->FlipX,
        .flip_y = sprite->FlipY,
        .repeat_x = sprite->RepeatX,
        .repeat_y = sprite->RepeatY,
    };
    if (sheet && !choose_frame(gather, sheet, animation, &item.quad)) {
        return;
    }
    if (!sheet && animation && animation->FrameSize.x >= 1 && animation->FrameSize.y >= 1) {
        item.quad.cell_size = animation->FrameSize;
        item.quad.cell = animation->Frame;
    }
    if (item.quad.image) {
        ntl_gather_add(gather, &item);
    }
}

void ntl_gather_sprites(ntl_gather *gather)
{
    size_t animation_size = ntl_type_of(gather->schema, gather->ids.animation)->size;
    ntl_rows rows;
    ntl_rows_begin(&rows, gather, gather->ids.sprite);
    while (ntl_query_read_run(&rows.query)) {
        /* The rows of a run have the same components, and each of those lies in a column. */
        const char *animations = ntl_context_peek(gather->context, ntl_query_entity(&rows.query, 0),
                                                  gather->ids.animation);
        for (size_t row = 0; row < rows.query.count; row++) {
            const ntl_sprite_fields *sprite = ntl_row_own(&rows, row);
            /* Passing over a sprite is so little work that it would wait for memory. */
            if (row + ROWS_AHEAD < rows.query.count) {
                const ntl_sprite_fields *later = ntl_row_own(&rows, row + ROWS_AHEAD);
                NTL_PREFETCH(later);
                NTL_PREFETCH(later->Image);
            }
            if (!sprite->placing.Visible) {
                continue;
            }
            const ntl_transform_fields *transform = ntl_row_transform(&rows, row);
            const ntl_animation_fields *animation =
                animations ? (const void *)(animations + row * animation_size) : NULL;
            look shown = look_of(gather, sprite, animation);
            ntl_vec2 size = {shown.size.x * sprite->Scale.x, shown.size.y * sprite->Scale.y};
            ntl_vec2 reach = reach_of(size, sprite->Pivot, transform->Angle);
            reach.x = sprite->RepeatX ? INFINITY : reach.x;
            reach.y = sprite->RepeatY ? INFINITY : reach.y;
            if (ntl_gather_sees(gather, &sprite->placing, transform, reach)) {
                add_sprite(gather, &rows, row, animation, shown.sheet);
            }
        }
    }
}

static uint32_t count_points(const ntl_shape_fields *shape)
{
    bool has_points = shape->Kind == NTL_SHAPE_LINE || shape->Kind == NTL_SHAPE_POLYGON;
    return has_points ? SDL_min(shape->Points.count, NTL_MOST_SHAPE_POINTS) : 0;
}

static ntl_vec2 reach_of_shape(const ntl_shape_fields *shape, float angle)
{
    if (shape->Kind == NTL_SHAPE_BOX) {
        return reach_of(shape->Size, shape->Pivot, angle);
    }
    const ntl_vec2 *points = shape->Points.items;
    float reach = shape->Kind == NTL_SHAPE_CIRCLE ? shape->Radius : 0;
    for (uint32_t i = count_points(shape); i-- > 0;) {
        reach = larger(fabsf(points[i].x) + fabsf(points[i].y) + shape->Thickness, reach);
    }
    return (ntl_vec2){reach, reach};
}

static void add_shape(ntl_gather *gather, ntl_entity entity, const ntl_shape_fields *shape,
                      const ntl_transform_fields *transform)
{
    ntl_item item = ntl_gather_place(gather, entity, gather->ids.shape, &shape->placing, transform);
    item.kind = NTL_ITEM_FIGURE;
    item.color = ntl_color_of(shape->Color);
    item.figure = (ntl_figure){
        .kind = shape->Kind,
        .gradient = shape->Gradient,
        .size = shape->Size,
        .pivot = shape->Pivot,
        .rounding = shape->Rounding,
        .radius = shape->Radius,
        .thickness = shape->Thickness,
        .end_color = ntl_color_of(shape->EndColor),
        .point_count = count_points(shape),
    };
    if (ntl_items_keep(gather->list, shape->Points.items,
                       item.figure.point_count * sizeof(ntl_vec2), &item.figure.points)) {
        ntl_gather_add(gather, &item);
    }
}

void ntl_gather_shapes(ntl_gather *gather)
{
    ntl_rows rows;
    ntl_rows_begin(&rows, gather, gather->ids.shape);
    while (ntl_query_read_run(&rows.query)) {
        for (size_t row = 0; row < rows.query.count; row++) {
            const ntl_shape_fields *shape = ntl_row_own(&rows, row);
            const ntl_transform_fields *transform = ntl_row_transform(&rows, row);
            if (shape->placing.Visible &&
                ntl_gather_sees(gather, &shape->placing, transform,
                                reach_of_shape(shape, transform->Angle))) {
                add_shape(gather, ntl_query_entity(&rows.query, row), shape, transform);
            }
        }
    }
}

static void add_label(ntl_gather *gather, ntl_entity entity, const ntl_label_fields *label,
                      const ntl_transform_fields *transform)
{
    ntl_item item = ntl_gather_place(gather, entity, gather->ids.label, &label->placing, transform);
    item.kind = NTL_ITEM_CAPTION;
    item.order = label->placing.OrderByY ? item.order : INFINITY;
    item.color = ntl_color_of(label->Color);
    item.caption = (ntl_caption){.size = label->Size,
                                 .wrap = label->Wrap,
                                 .align = label->Align,
                                 .anchor = label->Anchor,
                                 .shadow = ntl_color_of(label->Shadow)};
    const char *text = label->Text.bytes;
    size_t length = SDL_min(label->Text.count, MOST_TEXT_BYTES);
    while (length && length < label->Text.count && (text[length] & 0xC0) == 0x80) {
        length--;
    }
    if (ntl_items_keep(gather->list, text, length, &item.caption.text) &&
        ntl_items_keep(gather->list, label->Font, strlen(label->Font), &item.caption.font)) {
        ntl_gather_add(gather, &item);
    }
}

void ntl_gather_labels(ntl_gather *gather)
{
    ntl_rows rows;
    ntl_rows_begin(&rows, gather, gather->ids.label);
    while (ntl_query_read_run(&rows.query)) {
        for (size_t row = 0; row < rows.query.count; row++) {
            const ntl_label_fields *label = ntl_row_own(&rows, row);
            const ntl_transform_fields *transform = ntl_row_transform(&rows, row);
            /* Only its font knows its size, but no byte takes two squares, across or down. */
            float reach = 2 * larger(label->Size, NTL_FONT_LINE_HEIGHT) * (float)label->Text.count;
            if (label->placing.Visible && label->Text.count &&
                ntl_gather_sees(gather, &label->placing, transform, (ntl_vec2){reach, reach})) {
                add_label(gather, ntl_query_entity(&rows.query, row), label, transform);
            }
        }
    }
}
