#include "space.h"

#include "saving.h"
#include "settings.h"
#include "shapes.h"

#include <stdlib.h>

static void check_schema(ntl_space *space, const ntl_schema *schema)
{
    space->digest = schema->digest;
    space->mismatch = ntl_physics_find_all(schema, &space->ids);
}

bool ntl_space_follow_schema(ntl_context *context, ntl_space *space)
{
    const ntl_schema *schema = ntl_context_schema(context);
    if (schema->digest != space->digest) {
        check_schema(space, schema);
        if (!space->mismatch) {
            ntl_space_drop_strays(context, space);
        }
    }
    return !space->mismatch;
}

static ntl_status open_space(ntl_context *context, void *state)
{
    ntl_space *space = state;
    check_schema(space, ntl_context_schema(context));
    space->settings = Std_PhysicsWorld_default;
    return NTL_OK;
}

static void close_space(ntl_context *context, void *state)
{
    (void)context;
    ntl_space *space = state;
    ntl_space_clear(space);
    ntl_contacts_free(&space->contacts);
    ntl_figures_free(&space->gathered);
    free(space->buckets);
}

ntl_space *ntl_space_of(ntl_context *context)
{
    static const ntl_extension extension = {.size = sizeof(ntl_space),
                                            .open = open_space,
                                            .close = close_space,
                                            .saving = &ntl_space_saving};
    ntl_space *space = ntl_context_extension(context, &extension);
    if (!space) {
        ntl_context_fail(context, "physics cannot start: %s", ntl_context_error(context));
    } else if (!ntl_space_follow_schema(context, space)) {
        ntl_context_fail(context,
                         "%s is not as ntl::physics declares it: include the std/physics.ntl of "
                         "the library that the game links",
                         space->mismatch);
        return NULL;
    }
    return space;
}

static ntl_space_body **bucket_of(const ntl_space *space, ntl_entity entity)
{
    uint64_t hash = (entity * UINT64_C(0x9E3779B97F4A7C15)) >> 32;
    return &space->buckets[hash & (space->bucket_count - 1)];
}

static void enter(ntl_space *space, ntl_space_body *body)
{
    ntl_space_body **bucket = bucket_of(space, body->solid.entity);
    body->next_in_bucket = *bucket;
    *bucket = body;
}

static bool make_room(ntl_space *space)
{
    if (space->count < space->bucket_count) {
        return true;
    }
    size_t bucket_count = space->bucket_count ? 2 * space->bucket_count : 64;
    ntl_space_body **buckets = calloc(bucket_count, sizeof *buckets);
    if (!buckets) {
        return false;
    }
    free(space->buckets);
    space->buckets = buckets;
    space->bucket_count = bucket_count;
    for (ntl_space_body *body = space->oldest; body; body = body->newer) {
        enter(space, body);
    }
    return true;
}

ntl_space_body *ntl_space_find(const ntl_space *space, ntl_entity entity)
{
    ntl_space_body *body = space->count ? *bucket_of(space, entity) : NULL;
    while (body && body->solid.entity != entity) {
        body = body->next_in_bucket;
    }
    return body;
}

ntl_space_body *ntl_space_append(ntl_space *space, ntl_entity entity, uint64_t serial)
{
    ntl_space_body *body = make_room(space) ? calloc(1, sizeof *body) : NULL;
    if (!body) {
        return NULL;
    }
    body->solid.entity = entity;
    body->solid.serial = serial;
    body->older = space->newest;
    *(body->older ? &body->older->newer : &space->oldest) = body;
    space->newest = body;
    space->unshown = space->unshown ? space->unshown : body;
    space->count++;
    enter(space, body);
    return body;
}

bool ntl_space_open_engine(ntl_space *space)
{
    if (!space->engine) {
        space->engine =
            ntl_engine_open(space->settings.UnitsPerMeter, space->settings.BounceThreshold);
    }
    return space->engine != NULL;
}

bool ntl_space_take_form(ntl_context *context, ntl_space *space, ntl_space_body *body,
                         const ntl_form *form, Std_PhysicsFault *fault)
{
    ntl_solid *solid = &body->solid;
    bool fits = ntl_figures_gather(&body->fields, &space->gathered);
    if (fits && solid->presence == NTL_INSIDE && ntl_form_same_matter(form, &solid->form) &&
        ntl_figures_equal(&space->gathered, &solid->figures)) {
        if (!ntl_form_same_filter(form, &solid->form)) {
            ntl_engine_refilter(space->engine, solid, form);
        }
        return true;
    }
    ntl_engine_remove(space->engine, solid);
    if (fits &&
        !ntl_figures_check(&space->gathered, form->dynamic, space->settings.UnitsPerMeter, fault)) {
        return false;
    }
    if (fits && ntl_figures_copy(&solid->figures, &space->gathered) &&
        ntl_space_open_engine(space)) {
        solid->form = *form;
        solid->presence = NTL_WAITING;
    } else {
        ntl_context_fail(context, "out of memory for the physics engine");
    }
    return true;
}

static void note_speed(ntl_space_body *body)
{
    const Std_RigidBody *fields = body->fields.body;
    const ntl_motion *known = &body->solid.motion;
    body->hurried |=
        !ntl_vec2_equal(fields->Velocity, known->velocity) || fields->Spin != known->spin;
}

/* Leaves a whole body inside as it was, or waiting where its fields say. */
static bool take_fields(ntl_context *context, ntl_space *space, ntl_space_body *body,
                        Std_PhysicsFault *fault)
{
    if (!ntl_body_fields_check(&body->fields, space->settings.UnitsPerMeter, fault)) {
        ntl_engine_remove(space->engine, &body->solid);
        return false;
    }
    note_speed(body);
    ntl_form form = ntl_form_of(&body->fields);
    bool good = ntl_space_take_form(context, space, body, &form, fault);
    if (body->solid.presence == NTL_WAITING) {
        body->solid.motion = ntl_motion_of(&body->fields);
    }
    return good;
}

void ntl_space_install(ntl_context *context, ntl_space *space, ntl_entity entity)
{
    if (ntl_space_find(space, entity)) {
        return;
    }
    ntl_space_body *body = ntl_space_append(space, entity, ++space->serial);
    if (!body) {
        ntl_context_fail(context, "out of memory for a body");
        return;
    }

    /* Only a step reports a bad field, since a later handler of the spawn may yet set it. */
    Std_PhysicsFault unreported;
    if (space->count == 1) {
        ntl_entity owner;
        ntl_settings_read(context, space, &owner, &unreported);
    }
    if (ntl_body_fields_get(context, &space->ids, entity, &body->fields) && !body->fields.part) {
        take_fields(context, space, body, &unreported);
    }
}

void ntl_space_uninstall(ntl_space *space, ntl_entity entity)
{
    ntl_space_body *body = ntl_space_find(space, entity);
    if (!body) {
        return;
    }
    ntl_space_body **link = bucket_of(space, entity);
    while (*link != body) {
        link = &(*link)->next_in_bucket;
    }
    *link = body->next_in_bucket;
    *(body->older ? &body->older->newer : &space->oldest) = body->newer;
    *(body->newer ? &body->newer->older : &space->newest) = body->older;
    space->unshown = space->unshown == body ? body->newer : space->unshown;
    space->count--;
    ntl_engine_remove(space->engine, &body->solid);
    for (int kind = 0; kind < NTL_JOINT_KINDS; kind++) {
        if (body->links[kind]) {
            body->links[kind]->holder = NULL;
        }
    }
    ntl_figures_free(&body->solid.figures);
    free(body);
}

void ntl_space_drop_strays(ntl_context *context, ntl_space *space)
{
    size_t count = space->count;
    for (ntl_space_body *body = space->oldest, *newer; body; body = newer) {
        newer = body->newer;
        if (!ntl_context_peek(context, body->solid.entity, space->ids.body)) {
            ntl_space_uninstall(space, body->solid.entity);
        }
    }
    if (space->count < count) {
        ntl_space_tidy(space);
    }
}

bool ntl_space_update(ntl_context *context, ntl_space *space, ntl_space_body *body,
                      const ntl_solid *older, Std_PhysicsFault *fault)
{
    ntl_solid *solid = &body->solid;
    bool good = take_fields(context, space, body, fault);
    if (solid->presence == NTL_INSIDE) {
        ntl_motion motion = ntl_motion_of(&body->fields);
        ntl_engine_move(space->engine, solid, &motion);
    } else if (solid->presence == NTL_WAITING) {
        ntl_engine_add(space->engine, solid, older);
    }
    return good;
}

ntl_engine *ntl_space_search(ntl_space *space)
{
    for (; space->unshown; space->unshown = space->unshown->newer) {
        ntl_engine_show(space->engine, &space->unshown->solid);
    }
    return space->engine;
}

void ntl_space_close_engine(ntl_space *space)
{
    for (ntl_space_body *body = space->oldest; body; body = body->newer) {
        ntl_engine_remove(space->engine, &body->solid);
    }
    ntl_engine_close(space->engine);
    space->engine = NULL;
}

void ntl_space_tidy(ntl_space *space)
{
    if (space->count == 0 && !space->stepping) {
        ntl_space_close_engine(space);
        ntl_joint_links_clear(&space->links);
        space->contacts.count = 0;
        space->serial = 0;
        space->settings = Std_PhysicsWorld_default;
        space->settings_refused = false;
    }
}

void ntl_space_clear(ntl_space *space)
{
    while (space->oldest) {
        ntl_space_uninstall(space, space->oldest->solid.entity);
    }
    space->carrier = 0;
    ntl_space_tidy(space);
}

void ntl_space_report(ntl_context *context, const ntl_space *space, ntl_entity entity,
                      Std_PhysicsFault *fault)
{
    if (!ntl_physics_post(context, entity, space->ids.fault, Std_PhysicsFault_id, fault)) {
        ntl_context_fail(context, "%s", fault->Text);
    }
}
