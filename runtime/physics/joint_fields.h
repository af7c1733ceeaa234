/* The four components of std/joints.ntl in one form. */
#ifndef NTL_PHYSICS_JOINT_FIELDS_H
#define NTL_PHYSICS_JOINT_FIELDS_H

#include "definitions.h"
#include "engine.h"

typedef struct ntl_joint_fields {
    ntl_joint_form form; /* in the axes of the two entities */
    bool unfitted;       /* some of it is to be taken from where they are */
    /* Into the component. A distance joint has no `fit`. */
    Std_JointEnd *to;
    ntl_entity *other;
    ntl_vec2 *other_anchor;
    float *rest;
    bool *fit;
} ntl_joint_fields;

ntl_joint_fields ntl_joint_fields_of(ntl_joint_kind kind, void *component);

/* Returns false, and says why in `fault`, if the engine cannot take a field. */
bool ntl_joint_fields_check(const ntl_joint_fields *fields, float units_per_meter,
                            Std_PhysicsFault *fault);

/* Writes the form's other anchor and its rest to the component. */
void ntl_joint_fields_store_fit(ntl_joint_fields *fields);

typedef struct ntl_joint_field_name {
    char text[48];
} ntl_joint_field_name;

/* Such as "HingeJoint.Lower". Pass `.text` straight to a call. */
ntl_joint_field_name ntl_joint_field(ntl_joint_kind kind, const char *field);

#endif
