#include "definitions.h"

#include <stdlib.h>
#include <string.h>

static bool same_type(const ntl_type *ours, const ntl_type *theirs);

/* Whether each of our fields is where C looks for it. The game may have added more. */
static bool has_fields(const ntl_type *ours, const ntl_type *theirs)
{
    for (uint32_t i = 0; i < ours->count; i++) {
        const ntl_field *own = &ours->fields[i];
        const ntl_field *other = ntl_find_field(theirs, own->name);
        if (!other || other->offset != own->offset || !same_type(own->type, other->type)) {
            return false;
        }
    }
    return ours->size <= theirs->size;
}

static bool same_type(const ntl_type *ours, const ntl_type *theirs)
{
    if (ours->kind != theirs->kind || ours->size != theirs->size || ours->count != theirs->count) {
        return false;
    }
    if (ours->kind == NTL_KIND_STRUCT) {
        return has_fields(ours, theirs);
    }
    for (uint32_t i = 0; ours->kind == NTL_KIND_ENUM && i < ours->count; i++) {
        const char *name = ntl_member_name(theirs, ours->members[i].value);
        if (!name || strcmp(name, ours->members[i].name) != 0) {
            return false;
        }
    }
    return !ours->element || same_type(ours->element, theirs->element);
}

ntl_id ntl_physics_find(const ntl_schema *schema, ntl_id reference)
{
    const ntl_type *ours = ntl_type_of(&NtlPhysics_schema, reference);
    ntl_id id = ntl_find_id(schema, ours->name);
    const ntl_type *theirs = ntl_type_of(schema, id);
    return theirs && has_fields(ours, theirs) ? id : 0;
}

/* Queries return theirs by value, so a struct cannot grow. That of shapes.ntl is checked with its
 * component, since a game without that file may have its own of the name. */
static const char *find_other_struct(const ntl_schema *schema)
{
    for (uint32_t i = 0; i < NtlPhysics_schema.struct_count; i++) {
        const ntl_type *ours = NtlPhysics_schema.structs[i];
        if (strcmp(ours->name, "TerrainChain") == 0) {
            continue;
        }
        for (uint32_t j = 0; j < schema->struct_count; j++) {
            const ntl_type *theirs = schema->structs[j];
            if (strcmp(ours->name, theirs->name) == 0 && !same_type(ours, theirs)) {
                return ours->name;
            }
        }
    }
    return NULL;
}

typedef struct declaration {
    ntl_id reference;
    ntl_id *found;
} declaration;

/* Those of one file. A game that lacks any of an optional file does not include it, and the rest of
 * those names are its own. */
static const char *find_file(const ntl_schema *schema, const declaration *wanted, size_t count,
                             bool optional)
{
    for (size_t i = 0; optional && i < count; i++) {
        if (!ntl_find_id(schema, ntl_name_of(&NtlPhysics_schema, wanted[i].reference))) {
            return NULL;
        }
    }
    for (size_t i = 0; i < count; i++) {
        *wanted[i].found = ntl_physics_find(schema, wanted[i].reference);
        if (!*wanted[i].found) {
            return ntl_name_of(&NtlPhysics_schema, wanted[i].reference);
        }
    }
    return NULL;
}

const char *ntl_physics_find_all(const ntl_schema *schema, ntl_physics_ids *ids)
{
    *ids = (ntl_physics_ids){0};
    const declaration physics[] = {
        {Std_Transform_id, &ids->transform}, {Std_PhysicsWorld_id, &ids->world},
        {Std_RigidBody_id, &ids->body},      {Std_BoxShape_id, &ids->box},
        {Std_CircleShape_id, &ids->circle},  {Std_Sensor_id, &ids->sensor},
        {Std_PhysicsDebug_id, &ids->debug},  {Std_ContactBegan_id, &ids->began},
        {Std_ContactEnded_id, &ids->ended},  {Std_Push_id, &ids->push},
        {Std_PhysicsFault_id, &ids->fault},  {Std_PhysicsStep_id, &ids->step},
    };
    const declaration shapes[] = {
        {Std_PolygonShape_id, &ids->polygon}, {Std_CapsuleShape_id, &ids->capsule},
        {Std_ChainShape_id, &ids->chain},     {Std_TerrainShape_id, &ids->terrain},
        {Std_OneWay_id, &ids->one_way},       {Std_BodyPart_id, &ids->part},
        {Std_Footing_id, &ids->footing},
    };
    const declaration joints[] = {
        {Std_DistanceJoint_id, &ids->joints[Std_JointKind_Distance]},
        {Std_HingeJoint_id, &ids->joints[Std_JointKind_Hinge]},
        {Std_SliderJoint_id, &ids->joints[Std_JointKind_Slider]},
        {Std_WeldJoint_id, &ids->joints[Std_JointKind_Weld]},
        {Std_JointEnded_id, &ids->joint_ended},
    };
    const char *other = find_file(schema, physics, sizeof physics / sizeof *physics, false);
    other = other ? other : find_file(schema, shapes, sizeof shapes / sizeof *shapes, true);
    other = other ? other : find_file(schema, joints, sizeof joints / sizeof *joints, true);
    return other ? other : find_other_struct(schema);
}

ntl_physics_ids ntl_physics_find_used(ntl_context *context, const ntl_physics_ids *ids)
{
    ntl_physics_ids used = *ids;
    ntl_id *const further[] = {&used.polygon,   &used.capsule,   &used.chain,    &used.terrain,
                               &used.one_way,   &used.part,      &used.footing,  &used.joints[0],
                               &used.joints[1], &used.joints[2], &used.joints[3]};
    for (size_t i = 0; i < sizeof further / sizeof *further; i++) {
        ntl_query query;
        if (*further[i] && ntl_query_begin(&query, context, further[i], 1) == NTL_OK &&
            !ntl_query_next(&query)) {
            *further[i] = 0;
        }
    }
    return used;
}

/* `value` itself, unless the game has added fields. Then it is a copy with their defaults, which
 * the caller frees, or NULL if memory runs out. */
static void *widen(const ntl_type *theirs, ntl_id reference, void *value)
{
    const ntl_type *ours = ntl_type_of(&NtlPhysics_schema, reference);
    if (theirs->count == ours->count && theirs->size == ours->size) {
        return value;
    }
    unsigned char *wide = malloc(theirs->size);
    if (!wide) {
        return NULL;
    }
    memcpy(wide, theirs->defaults, theirs->size);
    /* One by one, since an added field may lie in our padding. */
    for (const ntl_field *field = ours->fields; field < ours->fields + ours->count; field++) {
        memcpy(wide + field->offset, (unsigned char *)value + field->offset, field->type->size);
    }
    return wide;
}

ntl_status ntl_physics_send(ntl_context *context, ntl_entity entity, ntl_id message,
                            ntl_id reference, void *value)
{
    const ntl_type *type = ntl_type_of(ntl_context_schema(context), message);
    void *wide = widen(type, reference, value);
    if (!wide) {
        ntl_context_fail(context, "out of memory for %s", type->name);
        return NTL_NO_MEMORY;
    }
    ntl_status status = ntl_context_send(context, entity, message, wide, type->size);
    if (wide != value) {
        free(wide);
    }
    return status;
}

ntl_timer ntl_physics_post(ntl_context *context, ntl_entity entity, ntl_id message,
                           ntl_id reference, void *value)
{
    const ntl_type *type = ntl_type_of(ntl_context_schema(context), message);
    if (!value) {
        return ntl_context_post(context, entity, message, NULL, type->size);
    }
    void *wide = widen(type, reference, value);
    ntl_timer post = wide ? ntl_context_post(context, entity, message, wide, type->size) : 0;
    if (wide != value) {
        free(wide);
    }
    return post;
}
