#include "joint_links.h"

#include "joint_fields.h"
#include "ranges.h"
#include "space.h"

#include <math.h>
#include <stdlib.h>

static void put_last(ntl_joint_links *links, ntl_joint_link *link)
{
    link->older = links->newest;
    link->newer = NULL;
    *(link->older ? &link->older->newer : &links->oldest) = link;
    links->newest = link;
    links->count++;
}

static void take_out(ntl_joint_links *links, const ntl_joint_link *link)
{
    *(link->older ? &link->older->newer : &links->oldest) = link->newer;
    *(link->newer ? &link->newer->older : &links->newest) = link->older;
    links->count--;
}

ntl_joint_link *ntl_joint_links_append(ntl_joint_links *links, ntl_space_body *holder,
                                       ntl_joint_kind kind)
{
    ntl_joint_link *link = calloc(1, sizeof *link);
    if (link) {
        link->joint.form.kind = kind;
        link->holder = holder;
        if (holder) {
            holder->links[kind] = link;
        }
        put_last(links, link);
    }
    return link;
}

void ntl_joint_links_clear(ntl_joint_links *links)
{
    for (ntl_joint_link *link = links->oldest, *newer; link; link = newer) {
        newer = link->newer;
        free(link);
    }
    *links = (ntl_joint_links){0};
}

static ntl_solid *whole_of(ntl_solid *solid)
{
    return solid && solid->host ? solid->host : solid;
}

static ntl_solid *find_living(ntl_context *context, const ntl_space *space, ntl_entity entity)
{
    ntl_space_body *body = ntl_space_find(space, entity);
    return body && ntl_context_alive(context, entity) ? &body->solid : NULL;
}

/* Fills in what the fields leave to where the two are. `other` is NULL for the world. */
static void fit(ntl_joint_fields *fields, const ntl_solid *own, const ntl_solid *other, float scale)
{
    ntl_motion far = other ? other->motion : (ntl_motion){0};
    ntl_vec2 anchor = ntl_vec2_add(ntl_vec2_subtract(own->motion.position, far.position),
                                   ntl_vec2_rotated(fields->form.anchor, own->motion.angle));
    anchor = ntl_vec2_rotated(anchor, -far.angle);
    if (fields->form.kind == NTL_JOINT_DISTANCE) {
        fields->form.rest = fmaxf(ntl_vec2_distance(anchor, fields->form.other_anchor),
                                  NTL_PHYSICS_SHORTEST_SIDE * scale);
    } else {
        fields->form.other_anchor = anchor;
        fields->form.rest = own->motion.angle - far.angle;
    }
    ntl_joint_fields_store_fit(fields);
}

/* An entity that is a part has other axes than its body. */
static ntl_joint_form in_body_axes(ntl_joint_form form, const ntl_solid *own,
                                   const ntl_solid *other)
{
    float other_angle = other ? other->form.angle : 0;
    form.anchor = ntl_form_to_body(&own->form, form.anchor);
    if (other) {
        form.other_anchor = ntl_form_to_body(&other->form, form.other_anchor);
    }
    form.axis = ntl_vec2_rotated(ntl_vec2_normalized(form.axis), other_angle);
    if (form.kind != NTL_JOINT_DISTANCE) {
        form.rest += other_angle - own->form.angle;
    }
    return form;
}

static void end(ntl_context *context, const ntl_space *space, ntl_joint_link *link,
                const ntl_joint_fields *fields)
{
    *fields->to = Std_JointEnd_Other;
    *fields->other = 0;
    Std_JointEnded ended = {.Kind = (int32_t)fields->form.kind};
    if (!ntl_physics_post(context, link->holder->solid.entity, space->ids.joint_ended,
                          Std_JointEnded_id, &ended)) {
        ntl_context_fail(context, "JointEnded is lost: %s", ntl_context_error(context));
    }
}

typedef enum verdict {
    JOINED,
    IDLE,
    REFUSED
} verdict;

/* Leaves `other` NULL for the world. */
static verdict find_other(ntl_context *context, const ntl_space *space, ntl_joint_link *link,
                          const ntl_joint_fields *fields, ntl_solid **other,
                          Std_PhysicsFault *fault)
{
    ntl_entity known = link->other;
    link->other = 0;
    if (*fields->to == Std_JointEnd_World) {
        return JOINED;
    }
    ntl_solid *own = whole_of(&link->holder->solid);
    bool to_parent = *fields->to == Std_JointEnd_Parent;
    ntl_entity entity = to_parent ? ntl_context_parent(context, own->entity) : *fields->other;
    entity = ntl_context_alive(context, entity) ? entity : 0;
    *other = find_living(context, space, entity);
    if (*other && whole_of(*other) != own) {
        link->other = entity;
        return (*other)->presence == NTL_INSIDE ? JOINED : IDLE;
    }
    if (known && (!entity || entity == known) &&
        (to_parent ? !*other : !find_living(context, space, known))) {
        end(context, space, link, fields);
        return IDLE;
    }
    if (!entity && !to_parent) {
        return IDLE;
    }
    ntl_physics_refuse(fault, ntl_joint_field(fields->form.kind, to_parent ? "To" : "Other").text,
                       "%s%s", to_parent ? "is Parent, but " : "is set, but ",
                       *other   ? "that is the same body"
                       : entity ? "that entity has no RigidBody"
                                : "the entity has none");
    return REFUSED;
}

static verdict join(ntl_context *context, ntl_space *space, ntl_joint_link *link,
                    ntl_joint_fields *fields, Std_PhysicsFault *fault)
{
    ntl_solid *own = &link->holder->solid;
    ntl_solid *other = NULL;
    float scale = space->settings.UnitsPerMeter;
    verdict found = find_other(context, space, link, fields, &other, fault);
    if (found != JOINED) {
        return found;
    }
    if (!ntl_joint_fields_check(fields, scale, fault)) {
        return REFUSED;
    }
    if (fields->unfitted) {
        fit(fields, own, other, scale);
        if (!ntl_joint_fields_check(fields, scale, fault)) {
            return REFUSED;
        }
    }
    if (!own->form.dynamic && !(other && other->form.dynamic)) {
        return IDLE;
    }
    ntl_joint_form form = in_body_axes(fields->form, own, other);
    if (ntl_engine_join(space->engine, &link->joint, &form, whole_of(own), whole_of(other))) {
        take_out(&space->links, link);
        put_last(&space->links, link);
    }
    return JOINED;
}

static void update_link(ntl_context *context, ntl_space *space, ntl_space_body *body,
                        ntl_joint_kind kind)
{
    ntl_id id = space->used.joints[kind];
    ntl_entity entity = body->solid.entity;
    void *component = id && body->alive ? ntl_context_get(context, entity, id) : NULL;
    ntl_joint_link *link = body->links[kind];
    if (!component) {
        if (link) {
            link->holder = NULL;
            body->links[kind] = NULL;
        }
        return;
    }
    link = link ? link : ntl_joint_links_append(&space->links, body, kind);
    if (!link) {
        ntl_context_fail(context, "out of memory for a joint");
        return;
    }
    ntl_joint_fields fields = ntl_joint_fields_of(kind, component);
    Std_PhysicsFault fault;
    verdict outcome =
        body->solid.presence == NTL_INSIDE ? join(context, space, link, &fields, &fault) : IDLE;
    if (outcome != JOINED) {
        ntl_engine_unjoin(space->engine, &link->joint);
    }
    if (outcome == REFUSED && !link->refused) {
        ntl_space_report(context, space, entity, &fault);
    }
    link->refused = outcome == REFUSED;
}

void ntl_joint_links_update(ntl_context *context, ntl_space *space)
{
    bool any = space->links.count > 0;
    for (int kind = 0; kind < NTL_JOINT_KINDS; kind++) {
        any = any || space->used.joints[kind];
    }
    for (ntl_space_body *body = space->oldest; any && body; body = body->newer) {
        for (int kind = 0; kind < NTL_JOINT_KINDS; kind++) {
            update_link(context, space, body, (ntl_joint_kind)kind);
        }
    }
    for (ntl_joint_link *link = space->links.oldest, *newer; link; link = newer) {
        newer = link->newer;
        if (!link->holder) {
            ntl_engine_unjoin(space->engine, &link->joint);
            take_out(&space->links, link);
            free(link);
        }
    }
}
