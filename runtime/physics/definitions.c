#include "definitions.h"

#include <string.h>

static bool same_type(const ntl_type *ours, const ntl_type *theirs)
{
    if (ours->kind != theirs->kind || ours->size != theirs->size || ours->count != theirs->count) {
        return false;
    }
    for (uint32_t i = 0; ours->kind == NTL_KIND_STRUCT && i < ours->count; i++) {
        const ntl_field *a = &ours->fields[i];
        const ntl_field *b = &theirs->fields[i];
        if (strcmp(a->name, b->name) != 0 || !same_type(a->type, b->type)) {
            return false;
        }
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
    return theirs && same_type(ours, theirs) ? id : 0;
}

const char *ntl_physics_find_all(const ntl_schema *schema, ntl_physics_ids *ids)
{
    const struct {
        ntl_id reference;
        ntl_id *found;
    } wanted[] = {
        {Std_Transform_id, &ids->transform}, {Std_PhysicsWorld_id, &ids->world},
        {Std_RigidBody_id, &ids->body},      {Std_BoxShape_id, &ids->box},
        {Std_CircleShape_id, &ids->circle},  {Std_Sensor_id, &ids->sensor},
        {Std_PhysicsDebug_id, &ids->debug},  {Std_ContactBegan_id, &ids->began},
        {Std_ContactEnded_id, &ids->ended},  {Std_Push_id, &ids->push},
        {Std_PhysicsFault_id, &ids->fault},  {Std_PhysicsStep_id, &ids->step},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof wanted[0]; i++) {
        *wanted[i].found = ntl_physics_find(schema, wanted[i].reference);
        if (!*wanted[i].found) {
            return ntl_name_of(&NtlPhysics_schema, wanted[i].reference);
        }
    }
    return NULL;
}
