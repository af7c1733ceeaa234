/* The debug drawing. The worker puts outlines into a component, a view carries that into the frame,
 * and the host turns it into lines there. So the two threads share nothing of their own. */
#include "space.h"

#include <ntl/physics.h>

#include <math.h>

enum {
    MAX_OUTLINES = sizeof Std_PhysicsDebug_default.Outlines.items / sizeof(Std_PhysicsOutline),
    CIRCLE_SIDES = 24
};

static bool is_in_region(const Std_PhysicsDebug *debug, const Std_PhysicsOutline *outline)
{
    float reach = outline->Radius + ntl_vec2_length(outline->Size) / 2;
    ntl_vec2 away = ntl_vec2_subtract(outline->Center, ntl_vec2_lerp(debug->From, debug->To, 0.5f));
    ntl_vec2 size = ntl_vec2_subtract(debug->To, debug->From);
    return ntl_vec2_equal(debug->From, debug->To) || (fabsf(away.x) <= fabsf(size.x) / 2 + reach &&
                                                      fabsf(away.y) <= fabsf(size.y) / 2 + reach);
}

static void add_outline(Std_PhysicsDebug *debug, Std_PhysicsOutline outline)
{
    if (!is_in_region(debug, &outline)) {
        return;
    }
    if (debug->Outlines.count < MAX_OUTLINES) {
        debug->Outlines.items[debug->Outlines.count++] = outline;
    } else {
        debug->Omitted++;
    }
}

static int32_t kind_of(const ntl_solid *solid)
{
    return solid->form.sensor     ? Std_PhysicsOutlineKind_Sensor
           : !solid->form.moves   ? Std_PhysicsOutlineKind_Static
           : !solid->form.dynamic ? Std_PhysicsOutlineKind_Kinematic
           : solid->asleep        ? Std_PhysicsOutlineKind_Asleep
                                  : Std_PhysicsOutlineKind_Awake;
}

static Std_PhysicsOutline outline_at(const ntl_solid *solid, ntl_vec2 offset, ntl_vec2 size,
                                     float radius)
{
    const ntl_motion *motion = &solid->motion;
    return (Std_PhysicsOutline){
        .Kind = kind_of(solid),
        .Center = ntl_vec2_add(motion->position, ntl_vec2_rotated(offset, motion->angle)),
        .Size = size,
        .Radius = radius,
        .Angle = motion->angle,
    };
}

static ntl_vec2 in_world(const ntl_solid *solid, ntl_vec2 point)
{
    return solid ? outline_at(solid, point, (ntl_vec2){0, 0}, 0).Center : point;
}

static void add_line(Std_PhysicsDebug *debug, int32_t kind, ntl_vec2 from, ntl_vec2 to)
{
    ntl_vec2 way = ntl_vec2_subtract(to, from);
    if (ntl_vec2_length(way) > 0) {
        add_outline(debug, (Std_PhysicsOutline){.Kind = kind,
                                                .Center = ntl_vec2_lerp(from, to, 0.5f),
                                                .Size = {ntl_vec2_length(way), 0},
                                                .Angle = ntl_vec2_angle(way)});
    }
}

static void add_side(Std_PhysicsDebug *debug, const ntl_solid *solid, ntl_vec2 from, ntl_vec2 to)
{
    add_line(debug, kind_of(solid), in_world(solid, from), in_world(solid, to));
}

static void add_capsule(Std_PhysicsDebug *debug, const ntl_solid *solid, const ntl_figure *capsule,
                        ntl_vec2 center)
{
    float reach = capsule->height / 2 - capsule->radius;
    for (int side = -1; side <= 1; side += 2) {
        ntl_vec2 end = {center.x, center.y + (float)side * reach};
        float x = center.x + (float)side * capsule->radius;
        add_outline(debug, outline_at(solid, end, (ntl_vec2){0, 0}, capsule->radius));
        add_side(debug, solid, (ntl_vec2){x, center.y - reach}, (ntl_vec2){x, center.y + reach});
    }
}

/* A short stroke on a chain's first side shows which way it faces. */
static void add_sides(Std_PhysicsDebug *debug, const ntl_solid *solid, const ntl_figure *figure,
                      const ntl_vec2 *points, float stroke)
{
    for (uint32_t i = 0; i + !figure->loop < figure->count; i++) {
        add_side(debug, solid, points[i], points[(i + 1) % figure->count]);
    }
    if (figure->kind != NTL_FIGURE_POLYGON && figure->count > 0) {
        ntl_vec2 along = ntl_vec2_normalized(ntl_vec2_subtract(points[1], points[0]));
        ntl_vec2 middle = ntl_vec2_lerp(points[0], points[1], 0.5f);
        add_side(debug, solid, middle,
                 (ntl_vec2){middle.x + along.y * stroke, middle.y - along.x * stroke});
    }
}

static void add_solid(Std_PhysicsDebug *debug, const ntl_solid *solid, float stroke)
{
    const ntl_form *form = &solid->form;
    if (form->box_size.x > 0) {
        add_outline(debug, outline_at(solid, form->box_offset, form->box_size, 0));
    }
    if (form->radius > 0) {
        add_outline(debug, outline_at(solid, form->circle_offset, (ntl_vec2){0, 0}, form->radius));
    }
    const ntl_figures *figures = &solid->figures;
    const ntl_vec2 *points = figures->points;
    for (size_t i = 0; i < figures->count; points += figures->items[i++].count) {
        if (figures->items[i].kind == NTL_FIGURE_CAPSULE) {
            add_capsule(debug, solid, &figures->items[i], *points);
        } else {
            add_sides(debug, solid, &figures->items[i], points, stroke);
        }
    }
}

static void add_joint(Std_PhysicsDebug *debug, const ntl_joint *joint, float radius)
{
    ntl_vec2 ends[] = {in_world(joint->own, joint->form.anchor),
                       in_world(joint->other, joint->form.other_anchor)};
    for (int i = 0; i < 2; i++) {
        add_outline(debug, (Std_PhysicsOutline){.Kind = Std_PhysicsOutlineKind_Joint,
                                                .Center = ends[i],
                                                .Radius = radius});
    }
    add_line(debug, Std_PhysicsOutlineKind_Joint, ends[0], ends[1]);
}

NTL_API void Std_physics_debug_tick(ntl_context *context, ntl_entity entity, Std_PhysicsDebug *self,
                                    const ntl_tick_message *message)
{
    (void)entity;
    (void)message;
    const ntl_space *space = ntl_space_of(context);
    if (!space) {
        return;
    }
    self->Outlines.count = 0;
    self->Omitted = 0;
    float mark = space->settings.UnitsPerMeter / 8;
    for (const ntl_space_body *body = space->oldest; body; body = body->newer) {
        if (body->solid.presence != NTL_OUTSIDE) {
            add_solid(self, &body->solid, mark);
        }
    }
    for (const ntl_joint_link *link = space->links.oldest; link; link = link->newer) {
        if (link->joint.made) {
            add_joint(self, &link->joint, mark / 2);
        }
    }
    for (size_t i = 0; i < space->contacts.count; i++) {
        const ntl_contact *contact = &space->contacts.items[i];
        add_outline(self, (Std_PhysicsOutline){.Kind = Std_PhysicsOutlineKind_Contact,
                                               .Center = contact->point,
                                               .Radius = space->settings.UnitsPerMeter / 4,
                                               .Angle = ntl_vec2_angle(contact->normal)});
    }
}

static uint32_t color_of(int32_t kind)
{
    switch (kind) {
    case Std_PhysicsOutlineKind_Awake:
        return 0xFFFFFF;
    case Std_PhysicsOutlineKind_Asleep:
        return 0x909090;
    case Std_PhysicsOutlineKind_Kinematic:
        return 0x60A0FF;
    case Std_PhysicsOutlineKind_Static:
        return 0x60E060;
    case Std_PhysicsOutlineKind_Sensor:
        return 0xFFD840;
    case Std_PhysicsOutlineKind_Joint:
        return 0xFF80FF;
    default:
        return 0xFF4040;
    }
}

/* The point that lies at (x, y) in the outline's own axes. */
static ntl_vec2 point_of(const Std_PhysicsOutline *outline, float x, float y)
{
    return ntl_vec2_add(outline->Center, ntl_vec2_rotated((ntl_vec2){x, y}, outline->Angle));
}

static void draw_outline(const Std_PhysicsOutline *outline, ntl_physics_line_function *line,
                         void *user)
{
    uint32_t rgb = color_of(outline->Kind);
    float radius = outline->Radius;
    if (outline->Kind == Std_PhysicsOutlineKind_Contact) {
        line(user, point_of(outline, -radius, 0), point_of(outline, radius, 0), rgb);
        line(user, point_of(outline, 0, -radius / 3), point_of(outline, 0, radius / 3), rgb);
        return;
    }
    if (outline->Size.x > 0 && outline->Size.y == 0) {
        float half = outline->Size.x / 2;
        line(user, point_of(outline, -half, 0), point_of(outline, half, 0), rgb);
        return;
    }

    ntl_vec2 corners[CIRCLE_SIDES];
    int count = outline->Size.x > 0 ? 4 : CIRCLE_SIDES;
    if (count == 4) {
        ntl_vec2 half = ntl_vec2_scale(outline->Size, 0.5f);
        corners[0] = point_of(outline, -half.x, -half.y);
        corners[1] = point_of(outline, half.x, -half.y);
        corners[2] = point_of(outline, half.x, half.y);
        corners[3] = point_of(outline, -half.x, half.y);
    } else {
        for (int i = 0; i < count; i++) {
            float angle = 6.2831853f * (float)i / CIRCLE_SIDES;
            corners[i] = point_of(outline, radius * cosf(angle), radius * sinf(angle));
        }
        /* A spoke shows how it turns. */
        line(user, outline->Center, corners[0], rgb);
    }
    for (int i = 0; i < count; i++) {
        line(user, corners[i], corners[(i + 1) % count], rgb);
    }
}

ntl_status ntl_physics_draw(const ntl_frame *frame, ntl_physics_line_function *line, void *user)
{
    if (!frame || !line) {
        return NTL_INVALID;
    }
    const ntl_schema *schema = frame->schema;
    ntl_id debug = ntl_physics_find(schema, Std_PhysicsDebug_id);
    ntl_id index = ntl_find_id(schema, "PhysicsDrawing") - NTL_FIRST_VIEW;
    if (index >= schema->view_count || schema->views[index].column_count != 1 ||
        schema->views[index].columns[0].component != debug) {
        return NTL_MISMATCH;
    }
    /* The game may have added fields to PhysicsDebug. */
    const ntl_view *view = &schema->views[index];
    const char *rows = frame->views[index].rows;
    for (size_t row = 0; row < frame->views[index].count; row++) {
        const Std_PhysicsDebug *drawing =
            (const void *)(rows + row * view->row_size + view->columns[0].offset);
        for (uint32_t i = 0; i < drawing->Outlines.count; i++) {
            draw_outline(&drawing->Outlines.items[i], line, user);
        }
    }
    return NTL_OK;
}
