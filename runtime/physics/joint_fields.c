#include "joint_fields.h"

#include "ranges.h"

#include <math.h>
#include <stdio.h>

/* The fields that all four have. */
#define SHARED_FIELDS(own)                                                         \
    .to = &(own)->To, .other = &(own)->Other, .other_anchor = &(own)->OtherAnchor, \
    .form.anchor = (own)->Anchor, .form.other_anchor = (own)->OtherAnchor,         \
    .form.collide = (own)->Collide, .form.frequency = (own)->Frequency,            \
    .form.damping_ratio = (own)->DampingRatio

static ntl_joint_fields of_distance(Std_DistanceJoint *own)
{
    bool springs = own->Frequency > 0;
    return (ntl_joint_fields){SHARED_FIELDS(own), .rest = &own->Length, .form.rope = own->Rope,
                              .form.lower = springs ? own->MinLength : 0,
                              .form.upper = springs ? own->MaxLength : 0};
}

static ntl_joint_fields of_hinge(Std_HingeJoint *own)
{
    return (ntl_joint_fields){SHARED_FIELDS(own),
                              .rest = &own->RestAngle,
                              .fit = &own->Fit,
                              .form.limited = own->Limited,
                              .form.lower = own->Limited ? own->Lower : 0,
                              .form.upper = own->Limited ? own->Upper : 0,
                              .form.motor_speed = own->MotorSpeed,
                              .form.motor_strength = own->MotorTorque};
}

static ntl_joint_fields of_slider(Std_SliderJoint *own)
{
    return (ntl_joint_fields){SHARED_FIELDS(own),
                              .rest = &own->RestAngle,
                              .fit = &own->Fit,
                              .form.axis = own->Axis,
                              .form.limited = own->Limited,
                              .form.lower = own->Limited ? own->Lower : 0,
                              .form.upper = own->Limited ? own->Upper : 0,
                              .form.motor_speed = own->MotorSpeed,
                              .form.motor_strength = own->MotorForce};
}

static ntl_joint_fields of_weld(Std_WeldJoint *own)
{
    return (ntl_joint_fields){SHARED_FIELDS(own), .rest = &own->RestAngle, .fit = &own->Fit};
}

ntl_joint_fields ntl_joint_fields_of(ntl_joint_kind kind, void *component)
{
    ntl_joint_fields fields = kind == NTL_JOINT_DISTANCE ? of_distance(component)
                              : kind == NTL_JOINT_HINGE  ? of_hinge(component)
                              : kind == NTL_JOINT_SLIDER ? of_slider(component)
                                                         : of_weld(component);
    fields.form.kind = kind;
    fields.form.rest = *fields.rest;
    fields.unfitted = fields.fit ? *fields.fit : *fields.rest == 0;
    return fields;
}

void ntl_joint_fields_store_fit(ntl_joint_fields *fields)
{
    *fields->other_anchor = fields->form.other_anchor;
    *fields->rest = fields->form.rest;
    if (fields->fit) {
        *fields->fit = false;
    }
    fields->unfitted = false;
}

ntl_joint_field_name ntl_joint_field(ntl_joint_kind kind, const char *field)
{
    static const char *const components[] = {"DistanceJoint", "HingeJoint", "SliderJoint",
                                             "WeldJoint"};
    ntl_joint_field_name name;
    snprintf(name.text, sizeof name.text, "%s.%s", components[kind], field);
    return name;
}

typedef struct checker {
    ntl_joint_kind kind;
    Std_PhysicsFault *fault;
} checker;

static bool number(checker check, const char *field, float value, float low, float high)
{
    return (value >= low && value <= high) ||
           ntl_physics_refuse_number(check.fault, ntl_joint_field(check.kind, field).text, value,
                                     low, high);
}

static bool vector(checker check, const char *field, ntl_vec2 value, float most)
{
    return (fabsf(value.x) <= most && fabsf(value.y) <= most) ||
           ntl_physics_refuse_vector(check.fault, ntl_joint_field(check.kind, field).text, value,
                                     -most, most);
}

static bool check_travel(checker check, const ntl_joint_form *form, float most, float speed)
{
    return number(check, "Lower", form->lower, -most, most) &&
           number(check, "Upper", form->upper, form->lower, most) &&
           number(check, "MotorSpeed", form->motor_speed, -speed, speed);
}

bool ntl_joint_fields_check(const ntl_joint_fields *fields, float units_per_meter,
                            Std_PhysicsFault *fault)
{
    const ntl_joint_form *form = &fields->form;
    const checker check = {form->kind, fault};
    float most = NTL_PHYSICS_LARGEST * units_per_meter;
    float reach = *fields->to == Std_JointEnd_World ? NTL_PHYSICS_FARTHEST * units_per_meter : most;
    float force = NTL_PHYSICS_STRONGEST * units_per_meter;
    if (!vector(check, "Anchor", form->anchor, most) ||
        !vector(check, "OtherAnchor", form->other_anchor, reach) ||
        !number(check, "Frequency", form->frequency, 0, 1000) ||
        !number(check, "DampingRatio", form->damping_ratio, 0, 1000)) {
        return false;
    }
    if (form->kind == NTL_JOINT_DISTANCE) {
        return number(check, "Length", form->rest, 0, most) &&
               number(check, "MinLength", form->lower, 0, most) &&
               (form->upper == 0 || number(check, "MaxLength", form->upper, form->lower, most));
    }
    if (!number(check, "RestAngle", form->rest, -NTL_ENGINE_MOST_RADIANS,
                NTL_ENGINE_MOST_RADIANS)) {
        return false;
    }
    if (form->kind == NTL_JOINT_HINGE) {
        return check_travel(check, form, 3.1416f, NTL_PHYSICS_FASTEST) &&
               number(check, "MotorTorque", form->motor_strength, 0, force * units_per_meter);
    }
    return form->kind == NTL_JOINT_WELD ||
           (ntl_direction_check(fault, "SliderJoint.Axis", form->axis) &&
            check_travel(check, form, most, NTL_PHYSICS_FASTEST * units_per_meter) &&
            number(check, "MotorForce", form->motor_strength, 0, force));
}

bool ntl_joint_form_equal(const ntl_joint_form *a, const ntl_joint_form *b)
{
    return a->kind == b->kind && a->collide == b->collide && a->rope == b->rope &&
           a->limited == b->limited && ntl_vec2_equal(a->anchor, b->anchor) &&
           ntl_vec2_equal(a->other_anchor, b->other_anchor) && ntl_vec2_equal(a->axis, b->axis) &&
           a->rest == b->rest && a->lower == b->lower && a->upper == b->upper &&
           a->motor_speed == b->motor_speed && a->motor_strength == b->motor_strength &&
           a->frequency == b->frequency && a->damping_ratio == b->damping_ratio;
}
