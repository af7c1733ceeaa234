#include "saving.h"

#include "ranges.h"
#include "shapes.h"
#include "space.h"

#include <float.h>

/* The numbers are stored. */
enum {
    LAYOUT_VERSION = 1,
    SHAPE_END = 0,
    SHAPE_BOX = 1,
    SHAPE_CIRCLE = 2
};

/* Up to eight flags in a byte, the first in the lowest bit. */
static void transfer_flags(ntl_archive *archive, bool *const *flags, size_t count)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= (uint64_t)*flags[i] << i;
    }
    bits = ntl_archive_integer(archive, bits, 1);
    ntl_archive_expect(archive, bits >> count == 0);
    for (size_t i = 0; !archive->writer && i < count; i++) {
        *flags[i] = bits >> i & 1;
    }
}

static void transfer_shape(ntl_archive *archive, uint64_t kind, ntl_form *form)
{
    if (kind == SHAPE_BOX) {
        ntl_archive_vector(archive, &form->box_size, FLT_MAX);
        ntl_archive_vector(archive, &form->box_offset, FLT_MAX);
    } else if (ntl_archive_expect(archive, kind == SHAPE_CIRCLE)) {
        ntl_archive_float(archive, &form->radius, FLT_MAX);
        ntl_archive_vector(archive, &form->circle_offset, FLT_MAX);
    }
}

static void transfer_shapes(ntl_archive *archive, ntl_form *form)
{
    if (!archive->writer) {
        for (uint64_t kind; (kind = ntl_archive_integer(archive, 0, 1)) != SHAPE_END;) {
            transfer_shape(archive, kind, form);
        }
        return;
    }
    if (form->box_size.x > 0) {
        transfer_shape(archive, ntl_archive_integer(archive, SHAPE_BOX, 1), form);
    }
    if (form->radius > 0) {
        transfer_shape(archive, ntl_archive_integer(archive, SHAPE_CIRCLE, 1), form);
    }
    ntl_archive_integer(archive, SHAPE_END, 1);
}

static ntl_form transfer_form(ntl_archive *archive, ntl_form form, float units_per_meter)
{
    bool one_way = form.up.x != 0 || form.up.y != 0;
    bool *const flags[] = {&form.moves,          &form.dynamic, &form.sensor,
                           &form.fixed_rotation, &one_way,      &form.part};
    transfer_flags(archive, flags, sizeof flags / sizeof *flags);
    if (one_way) {
        ntl_archive_vector(archive, &form.up, 2);
    }
    if (form.part) {
        ntl_archive_vector(archive, &form.offset, NTL_PHYSICS_LARGEST * units_per_meter);
        ntl_archive_float(archive, &form.angle, 7);
    }
    form.families = ntl_archive_integer(archive, form.families, 8);
    form.ignores = ntl_archive_integer(archive, form.ignores, 8);
    form.group = (int32_t)(uint32_t)ntl_archive_integer(archive, (uint32_t)form.group, 4);
    ntl_archive_float(archive, &form.friction, FLT_MAX);
    ntl_archive_float(archive, &form.bounciness, FLT_MAX);
    ntl_archive_float(archive, &form.mass, FLT_MAX);
    transfer_shapes(archive, &form);
    ntl_archive_expect(archive, archive->writer || ntl_form_is_sound(&form, units_per_meter));
    return form;
}

static ntl_figure transfer_figure(ntl_archive *archive, ntl_figure figure)
{
    uint64_t kind = ntl_archive_integer(archive, figure.kind, 1);
    figure.kind = ntl_archive_expect(archive, kind <= NTL_FIGURE_TERRAIN) ? (ntl_figure_kind)kind
                                                                          : NTL_FIGURE_CHAIN;
    bool *const flags[] = {&figure.loop, &figure.one_way};
    transfer_flags(archive, flags, sizeof flags / sizeof *flags);
    if (kind == NTL_FIGURE_CAPSULE) {
        ntl_archive_float(archive, &figure.radius, FLT_MAX);
        ntl_archive_float(archive, &figure.height, FLT_MAX);
    }
    figure.count = (uint32_t)ntl_archive_integer(archive, figure.count, 4);
    ntl_archive_expect(archive, figure.count <= archive->unread.size / sizeof(ntl_vec2) &&
                                    (kind != NTL_FIGURE_CAPSULE || figure.count == 1) &&
                                    (kind != NTL_FIGURE_POLYGON || figure.loop));
    return figure;
}

/* False if memory runs out. */
static bool transfer_figures(ntl_archive *archive, ntl_solid *solid, float units_per_meter)
{
    ntl_figures *figures = &solid->figures;
    uint64_t count = ntl_archive_integer(archive, figures->count, 4);
    for (size_t i = 0, point = 0; i < count; i++) {
        ntl_figure figure =
            transfer_figure(archive, archive->writer ? figures->items[i] : (ntl_figure){0});
        if (archive->failed) {
            return true;
        }
        if (!archive->writer && !ntl_figures_append(figures, figure, NULL)) {
            return false;
        }
        for (uint32_t left = figure.count; left; left--, point++) {
            ntl_vec2 value = archive->writer ? figures->points[point] : (ntl_vec2){0, 0};
            ntl_archive_vector(archive, &value, FLT_MAX);
            figures->points[point] = value;
        }
    }
    Std_PhysicsFault unreported;
    ntl_archive_expect(archive, archive->writer || ntl_figures_check(figures, solid->form.dynamic,
                                                                     units_per_meter, &unreported));
    return true;
}

static void transfer_motion(ntl_archive *archive, ntl_solid *solid, float units_per_meter)
{
    /* A body that is outside may have these from before the unit changed. */
    float scale = solid->presence == NTL_OUTSIDE ? 1e4f : units_per_meter;
    ntl_archive_vector(archive, &solid->motion.position, NTL_ENGINE_MOST_METERS * scale);
    ntl_archive_float(archive, &solid->motion.angle, NTL_ENGINE_MOST_RADIANS);
    ntl_archive_vector(archive, &solid->motion.velocity, NTL_ENGINE_MOST_SPEED * scale);
    ntl_archive_float(archive, &solid->motion.spin, NTL_ENGINE_MOST_SPEED);
}

/* `latest` is the last body before it that has a form. Tiles mostly have the same one. False if
 * memory runs out. */
static bool transfer_body(ntl_archive *archive, const ntl_space *space, ntl_space_body *body,
                          const ntl_solid **latest)
{
    ntl_solid *solid = &body->solid;
    float units_per_meter = space->settings.UnitsPerMeter;
    bool placed = solid->presence != NTL_OUTSIDE;
    bool inside = solid->presence == NTL_INSIDE;
    bool alike = placed && *latest && ntl_form_same_filter(&solid->form, &(*latest)->form) &&
                 ntl_form_same_matter(&solid->form, &(*latest)->form);
    bool has_figures = placed && solid->figures.count > 0;
    bool drops = solid->dropping > 0;
    bool *const flags[] = {&placed,        &inside,        &alike,       &solid->asleep,
                           &body->hurried, &body->refused, &has_figures, &drops};
    transfer_flags(archive, flags, sizeof flags / sizeof *flags);
    if (!ntl_archive_expect(archive, placed ? space->engine && (*latest || !alike) : !inside)) {
        return true;
    }
    if (archive->writer) {
        if (placed && !alike) {
            transfer_form(archive, solid->form, units_per_meter);
        }
    } else if (placed) {
        solid->form = alike && *latest ? (*latest)->form
                                       : transfer_form(archive, (ntl_form){0}, units_per_meter);
        solid->presence = NTL_WAITING;
    }
    if (has_figures && !transfer_figures(archive, solid, units_per_meter)) {
        return false;
    }
    if (drops) {
        ntl_archive_float(archive, &solid->dropping, 1);
    }
    transfer_motion(archive, solid, units_per_meter);
    /* A part never waits, but here it does until its host is made. */
    ntl_archive_expect(archive, inside || !solid->form.part);
    if (inside && !archive->writer && !archive->failed && !solid->form.part) {
        ntl_engine_restore(space->engine, solid, NULL);
    }
    *latest = placed ? solid : *latest;
    return true;
}

static ntl_solid *find_solid(void *space, ntl_entity entity)
{
    ntl_space_body *body = ntl_space_find(space, entity);
    return body ? &body->solid : NULL;
}

/* A whole body that is inside. Once reading has failed, it is NULL. */
static ntl_solid *transfer_whole(ntl_archive *archive, ntl_space *space, const ntl_solid *solid)
{
    ntl_solid *found = find_solid(space, ntl_archive_entity(archive, solid ? solid->entity : 0));
    return ntl_archive_expect(archive, found && found->body && !found->host) ? found : NULL;
}

static void transfer_engine_bodies(ntl_archive *archive, ntl_space *space)
{
    for (ntl_space_body *body = space->oldest; body && !archive->failed; body = body->newer) {
        ntl_solid *part = &body->solid;
        if (part->presence == NTL_OUTSIDE || !part->form.part) {
            continue;
        }
        ntl_solid *host = transfer_whole(archive, space, part->host);
        if (host && !archive->writer &&
            ntl_archive_expect(archive, host->form.moves == part->form.moves &&
                                            host->form.dynamic == part->form.dynamic)) {
            ntl_engine_restore(space->engine, part, host);
        }
    }
    for (ntl_space_body *body = space->oldest; body && !archive->failed; body = body->newer) {
        if (body->solid.presence == NTL_INSIDE && !body->solid.host) {
            ntl_engine_transfer_body(space->engine, archive, &body->solid);
        }
    }
}

/* The next step takes the numbers from the fields again, and only compares them with these. */
static void transfer_joint(ntl_archive *archive, ntl_space *space, ntl_joint *joint)
{
    ntl_joint_form *form = &joint->form;
    bool to_body = joint->other != NULL;
    bool *const flags[] = {&to_body, &form->collide, &form->rope, &form->limited};
    transfer_flags(archive, flags, sizeof flags / sizeof *flags);
    joint->own = transfer_whole(archive, space, joint->own);
    joint->other = to_body ? transfer_whole(archive, space, joint->other) : NULL;
    ntl_archive_vector(archive, &form->anchor, FLT_MAX);
    ntl_archive_vector(archive, &form->other_anchor, FLT_MAX);
    ntl_archive_vector(archive, &form->axis, FLT_MAX);
    float *const numbers[] = {&form->rest,         &form->lower,          &form->upper,
                              &form->motor_speed,  &form->motor_strength, &form->frequency,
                              &form->damping_ratio};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        ntl_archive_float(archive, numbers[i], FLT_MAX);
    }
    if (ntl_archive_expect(archive, joint->own != joint->other)) {
        ntl_engine_transfer_joint(space->engine, archive, joint);
    }
}

/* `link` is NULL while reading. False if memory runs out. */
static bool transfer_link(ntl_archive *archive, ntl_space *space, ntl_joint_link *link)
{
    bool held = link && link->holder;
    bool made = link && link->joint.made;
    bool refused = link && link->refused;
    bool *const flags[] = {&held, &made, &refused};
    transfer_flags(archive, flags, sizeof flags / sizeof *flags);
    uint64_t kind = ntl_archive_integer(archive, link ? link->joint.form.kind : 0, 1);
    ntl_entity entity = link && link->holder ? link->holder->solid.entity : 0;
    ntl_space_body *holder =
        held ? ntl_space_find(space, ntl_archive_entity(archive, entity)) : NULL;
    if (!ntl_archive_expect(archive, kind < NTL_JOINT_KINDS &&
                                         (!held || (holder && !holder->links[kind])))) {
        return true;
    }
    link = link ? link : ntl_joint_links_append(&space->links, holder, (ntl_joint_kind)kind);
    if (!link) {
        return false;
    }
    link->refused = refused;
    link->other = ntl_archive_entity(archive, link->other);
    if (made) {
        transfer_joint(archive, space, &link->joint);
    }
    return true;
}

static void transfer_contact(ntl_archive *archive, ntl_contact *contact)
{
    for (int side = 0; side < 2; side++) {
        contact->entities[side] = ntl_archive_entity(archive, contact->entities[side]);
        contact->serials[side] = ntl_archive_integer(archive, contact->serials[side], 8);
    }
    bool closed[] = {!contact->open[0], !contact->open[1]};
    bool *const flags[] = {&contact->sensed, &closed[0], &closed[1], &contact->due[0],
                           &contact->due[1]};
    transfer_flags(archive, flags, sizeof flags / sizeof *flags);
    for (int side = 0; side < 2; side++) {
        contact->open[side] = !closed[side];
    }
    if (contact->due[0] || contact->due[1]) {
        ntl_archive_float(archive, &contact->speed, FLT_MAX);
    }
    ntl_archive_vector(archive, &contact->point, FLT_MAX);
    ntl_archive_vector(archive, &contact->normal, FLT_MAX);
}

/* Returns whether there is an engine. The other settings are read before each use. */
static bool transfer_heading(ntl_archive *archive, ntl_space *space)
{
    ntl_archive_expect(archive, ntl_archive_integer(archive, LAYOUT_VERSION, 1) == LAYOUT_VERSION);
    bool has_engine = space->engine != NULL;
    bool *const flags[] = {&has_engine, &space->settings_refused};
    transfer_flags(archive, flags, sizeof flags / sizeof *flags);
    Std_PhysicsWorld *settings = &space->settings;
    ntl_archive_float(archive, &settings->UnitsPerMeter, 1e4f);
    ntl_archive_float(archive, &settings->BounceThreshold, NTL_PHYSICS_FASTEST);
    ntl_archive_expect(archive, settings->UnitsPerMeter >= 1e-3f && settings->BounceThreshold >= 0);
    space->serial = ntl_archive_integer(archive, space->serial, 8);
    return has_engine;
}

static void save(ntl_context *context, const void *state, ntl_state_writer *writer)
{
    (void)context;
    ntl_space space = *(const ntl_space *)state;
    if (space.count == 0) {
        return;
    }
    ntl_archive archive = {.writer = writer};
    transfer_heading(&archive, &space);
    ntl_archive_integer(&archive, space.count, 4);
    const ntl_solid *latest = NULL;
    for (ntl_space_body *body = space.oldest; body; body = body->newer) {
        ntl_archive_entity(&archive, body->solid.entity);
        ntl_archive_integer(&archive, body->solid.serial, 8);
        transfer_body(&archive, &space, body, &latest);
    }
    transfer_engine_bodies(&archive, &space);
    ntl_archive_integer(&archive, space.links.count, 4);
    for (ntl_joint_link *link = space.links.oldest; link; link = link->newer) {
        transfer_link(&archive, &space, link);
    }
    if (space.engine) {
        ntl_engine_transfer_world(space.engine, &archive, find_solid, &space);
    }
    ntl_archive_integer(&archive, space.contacts.count, 4);
    for (size_t i = 0; i < space.contacts.count; i++) {
        ntl_contact contact = space.contacts.items[i];
        transfer_contact(&archive, &contact);
    }
}

/* These return false if memory runs out. */
static bool read_bodies(ntl_archive *archive, ntl_space *space)
{
    const ntl_solid *latest = NULL;
    for (uint64_t left = ntl_archive_integer(archive, 0, 4); left && !archive->failed; left--) {
        ntl_entity entity = ntl_archive_entity(archive, 0);
        uint64_t serial = ntl_archive_integer(archive, 0, 8);
        uint64_t before = space->newest ? space->newest->solid.serial : 0;
        if (!ntl_archive_expect(archive, before < serial && serial <= space->serial &&
                                             !ntl_space_find(space, entity))) {
            break;
        }
        ntl_space_body *body = ntl_space_append(space, entity, serial);
        if (!body || !transfer_body(archive, space, body, &latest)) {
            return false;
        }
    }
    transfer_engine_bodies(archive, space);
    for (uint64_t left = ntl_archive_integer(archive, 0, 4); left && !archive->failed; left--) {
        if (!transfer_link(archive, space, NULL)) {
            return false;
        }
    }
    return true;
}

static bool read_space(ntl_archive *archive, ntl_space *space)
{
    bool has_engine = transfer_heading(archive, space);
    if ((has_engine && !ntl_space_open_engine(space)) || !read_bodies(archive, space)) {
        return false;
    }
    if (has_engine) {
        ntl_engine_transfer_world(space->engine, archive, find_solid, space);
    }
    for (uint64_t left = ntl_archive_integer(archive, 0, 4); left && !archive->failed; left--) {
        ntl_contact contact = {0};
        transfer_contact(archive, &contact);
        if (!ntl_contacts_append(&space->contacts, &contact)) {
            return false;
        }
    }
    ntl_archive_expect(archive, !archive->unread.size && !archive->unread.entity_count);
    return true;
}

/* A lossy load may have left an entity out, and an earlier handler may have changed it. */
static void meet_entities(ntl_context *context, ntl_space *space)
{
    ntl_space_drop_strays(context, space);
    for (ntl_space_body *body = space->oldest; body; body = body->newer) {
        Std_RigidBody *fields = ntl_context_get(context, body->solid.entity, space->ids.body);
        fields->Asleep = body->solid.asleep;
    }
    ntl_space_tidy(space);
}

/* A body that this does not bring back is made from its fields when it gets Loaded. */
static void load(ntl_context *context, void *state, const ntl_saved_state *saved)
{
    ntl_space *space = state;
    ntl_space_clear(space);
    if (!saved->size || !ntl_space_follow_schema(context, space)) {
        return;
    }
    ntl_archive archive = {.unread = *saved};
    if (read_space(&archive, space) && !archive.failed) {
        meet_entities(context, space);
        return;
    }
    ntl_space_clear(space);
    ntl_context_fail(context, "%s, so its bodies are made from their fields",
                     archive.failed ? "the saved state of physics makes no sense"
                                    : "out of memory for the saved state of physics");
}

const ntl_extension_saving ntl_space_saving = {.name = "ntl::physics", .save = save, .load = load};
