/* Joints, on Box2D. This file is compiled without access control, as internals.cpp is.
 *
 * Box2D's joint is given all its numbers before each step, so that only its impulses need saving.
 * Its first body is the other end. Its hinge and slider have no springs, so a second joint supplies
 * one: a soft weld for the hinge, and a wheel's suspension for the slider. */
#include "engine_state.hpp"

#include <box2d/b2_distance_joint.h>
#include <box2d/b2_prismatic_joint.h>
#include <box2d/b2_revolute_joint.h>
#include <box2d/b2_time_step.h>
#include <box2d/b2_weld_joint.h>
#include <box2d/b2_wheel_joint.h>

#include <array>
#include <cmath>
#include <new>

namespace ntl_physics
{

namespace
{

/* In meters or radians a second: above all that fields may set, and far below infinity. */
const float wildest_speed = 1e7f;
/* How far a joint may turn a body at once to close a gap. */
const float widest_turn = 0.5f;

/* The rest of the array is null. */
std::array<float *, 5> impulses_of(b2Joint *joint)
{
    switch (joint->GetType()) {
    case e_distanceJoint: {
        auto *own = static_cast<b2DistanceJoint *>(joint);
        return {{&own->m_impulse, &own->m_lowerImpulse, &own->m_upperImpulse}};
    }
    case e_revoluteJoint: {
        auto *own = static_cast<b2RevoluteJoint *>(joint);
        return {{&own->m_impulse.x, &own->m_impulse.y, &own->m_motorImpulse, &own->m_lowerImpulse,
                 &own->m_upperImpulse}};
    }
    case e_prismaticJoint: {
        auto *own = static_cast<b2PrismaticJoint *>(joint);
        return {{&own->m_impulse.x, &own->m_impulse.y, &own->m_motorImpulse, &own->m_lowerImpulse,
                 &own->m_upperImpulse}};
    }
    case e_weldJoint: {
        auto *own = static_cast<b2WeldJoint *>(joint);
        return {{&own->m_impulse.x, &own->m_impulse.y, &own->m_impulse.z}};
    }
    default: {
        auto *own = static_cast<b2WheelJoint *>(joint);
        return {{&own->m_impulse, &own->m_springImpulse}};
    }
    }
}

bool is_tame(const b2Velocity &velocity)
{
    return b2Abs(velocity.v.x) + b2Abs(velocity.v.y) + b2Abs(velocity.w) <= wildest_speed;
}

/* How much of a correction is within bounds. NaN gives none. */
float share_of(const b2Position &from, const b2Position &to)
{
    float moved = b2Distance(from.c, to.c) / b2_maxTranslation;
    float turned = b2Abs(to.a - from.a) / widest_turn;
    return moved + turned <= 1 ? 1 : moved + turned <= b2_maxFloat ? 1 / (moved + turned) : 0;
}

void keep_share(const b2Position &from, b2Position &to, float share)
{
    to = share > 0 ? b2Position{from.c + share * (to.c - from.c), from.a + share * (to.a - from.a)}
                   : from;
}

/* With a long lever on a small body, or joints that contradict each other, Box2D's solver can run
 * away to infinity within one step, and an assertion follows. This takes back what goes too far. */
template <typename Joint> struct Bounded final : Joint {
    explicit Bounded(const Joint &made) : Joint(made)
    {
    }

    template <typename Solve> void bound_speeds(const b2SolverData &data, Solve solve)
    {
        b2Velocity &a = data.velocities[this->m_bodyA->m_islandIndex];
        b2Velocity &b = data.velocities[this->m_bodyB->m_islandIndex];
        const b2Velocity before[] = {a, b};
        solve();
        if (is_tame(a) && is_tame(b)) {
            return;
        }
        a = before[0];
        b = before[1];
        for (float *impulse : impulses_of(this)) {
            if (impulse) {
                *impulse = 0;
            }
        }
    }

    void InitVelocityConstraints(const b2SolverData &data) override
    {
        bound_speeds(data, [&] { this->Joint::InitVelocityConstraints(data); });
    }

    void SolveVelocityConstraints(const b2SolverData &data) override
    {
        bound_speeds(data, [&] { this->Joint::SolveVelocityConstraints(data); });
    }

    bool SolvePositionConstraints(const b2SolverData &data) override
    {
        b2Position &a = data.positions[this->m_bodyA->m_islandIndex];
        b2Position &b = data.positions[this->m_bodyB->m_islandIndex];
        const b2Position before[] = {a, b};
        bool solved = Joint::SolvePositionConstraints(data);
        float share = b2Min(share_of(before[0], a), share_of(before[1], b));
        if (share < 1) {
            keep_share(before[0], a, share);
            keep_share(before[1], b, share);
        }
        return solved && share == 1;
    }
};

/* Box2D makes only its own classes, so ours then takes the place of the one that it made. */
template <typename Joint, typename Definition> b2Joint *make(ntl_engine *engine, ntl_joint *joint)
{
    static_assert(sizeof(Bounded<Joint>) == sizeof(Joint), "Box2D frees it by its own size");
    Definition definition;
    definition.bodyA = body_of(joint->other ? joint->other : &engine->ground);
    definition.bodyB = body_of(joint->own);
    definition.collideConnected = joint->form.collide;
    definition.userData.pointer = reinterpret_cast<uintptr_t>(joint);
    auto *made = static_cast<Joint *>(engine->world.CreateJoint(&definition));
    const Joint copy(*made);
    made->~Joint();
    return new (made) Bounded<Joint>(copy);
}

bool needs_second(const ntl_joint_form &form)
{
    return form.frequency > 0 && (form.kind == NTL_JOINT_HINGE || form.kind == NTL_JOINT_SLIDER);
}

/* Box2D solves the newer of the two first, so that the limits have the last word. */
void make_joint(ntl_engine *engine, ntl_joint *joint)
{
    bool springs = needs_second(joint->form);
    switch (joint->form.kind) {
    case NTL_JOINT_DISTANCE:
        joint->made = make<b2DistanceJoint, b2DistanceJointDef>(engine, joint);
        break;
    case NTL_JOINT_HINGE:
        joint->made = make<b2RevoluteJoint, b2RevoluteJointDef>(engine, joint);
        joint->spring = springs ? make<b2WeldJoint, b2WeldJointDef>(engine, joint) : nullptr;
        break;
    case NTL_JOINT_SLIDER:
        joint->made = make<b2PrismaticJoint, b2PrismaticJointDef>(engine, joint);
        joint->spring = springs ? make<b2WheelJoint, b2WheelJointDef>(engine, joint) : nullptr;
        break;
    default:
        joint->made = make<b2WeldJoint, b2WeldJointDef>(engine, joint);
    }
}

ntl_joint *joint_of(b2Joint *made)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Box2D keeps its user's pointers as integers.
    return reinterpret_cast<ntl_joint *>(made->GetUserData().pointer);
}

void wake_ends(b2Joint *made)
{
    made->GetBodyA()->SetAwake(true);
    made->GetBodyB()->SetAwake(true);
}

/* Zero if it cannot turn. */
float inverse_inertia_about(const b2Body *body, b2Vec2 anchor)
{
    float lever = b2DistanceSquared(anchor, body->GetLocalCenter());
    return body->m_invI > 0 ? 1 / (1 / body->m_invI + body->m_mass * lever) : 0;
}

struct Tuner {
    const ntl_engine *engine;
    const ntl_joint_form &form;

    template <typename Joint> Joint *anchored(b2Joint *made) const
    {
        auto *joint = static_cast<Joint *>(made);
        joint->m_localAnchorA = engine->meters(form.other_anchor);
        joint->m_localAnchorB = engine->meters(form.anchor);
        return joint;
    }

    template <typename Joint> void set_spring(Joint *joint, float inverse_mass) const
    {
        float mass = inverse_mass > 0 ? 1 / inverse_mass : 0;
        float rate = 2 * b2_pi * form.frequency;
        joint->m_stiffness = mass * rate * rate;
        joint->m_damping = 2 * mass * rate * form.damping_ratio;
    }

    template <typename Joint> void set_line(Joint *joint) const
    {
        joint->m_localXAxisA.Set(form.axis.x, form.axis.y);
        joint->m_localYAxisA.Set(-form.axis.y, form.axis.x);
    }

    /* The bodies' angles gain and lose whole turns, which must not count. */
    float rest_angle(const b2Joint *joint, float middle) const
    {
        double off = static_cast<double>(joint->m_bodyB->GetAngle()) - joint->m_bodyA->GetAngle() -
                     form.rest - middle;
        return static_cast<float>(form.rest + std::round(off / whole_turn) * whole_turn);
    }

    void tune(b2DistanceJoint *joint) const
    {
        float length = b2Max(form.rest / engine->scale, b2_linearSlop);
        bool springs = form.frequency > 0;
        float shortest = form.rope ? 0 : springs ? form.lower / engine->scale : length;
        float longest = !springs ? length : form.upper > 0 ? form.upper / engine->scale : 1e9f;
        joint->m_length = length;
        joint->m_minLength = b2Max(shortest, b2_linearSlop);
        joint->m_maxLength = b2Max(longest, joint->m_minLength);
        bool slack = form.rope && joint->GetCurrentLength() <= length;
        set_spring(joint, slack ? 0 : joint->m_bodyA->m_invMass + joint->m_bodyB->m_invMass);
        // Box2D would go on applying the impulses of what no longer acts.
        if (joint->m_minLength == joint->m_maxLength) {
            joint->m_lowerImpulse = joint->m_upperImpulse = 0;
        } else if (joint->m_stiffness == 0) {
            joint->m_impulse = 0;
        }
    }

    void tune(b2RevoluteJoint *joint) const
    {
        joint->m_referenceAngle = rest_angle(joint, (form.lower + form.upper) / 2);
        joint->m_enableLimit = form.limited;
        joint->m_lowerAngle = form.lower;
        joint->m_upperAngle = form.upper;
        joint->m_enableMotor = form.motor_strength > 0;
        joint->m_motorSpeed = form.motor_speed;
        joint->m_maxMotorTorque = form.motor_strength / (engine->scale * engine->scale);
    }

    void tune(b2PrismaticJoint *joint) const
    {
        set_line(joint);
        joint->m_referenceAngle = rest_angle(joint, 0);
        joint->m_enableLimit = form.limited;
        joint->m_lowerTranslation = form.lower / engine->scale;
        joint->m_upperTranslation = form.upper / engine->scale;
        joint->m_enableMotor = form.motor_strength > 0;
        joint->m_motorSpeed = form.motor_speed / engine->scale;
        joint->m_maxMotorForce = form.motor_strength / engine->scale;
    }

    void tune(b2WeldJoint *joint) const
    {
        joint->m_referenceAngle = rest_angle(joint, (form.lower + form.upper) / 2);
        set_spring(joint, inverse_inertia_about(joint->m_bodyA, joint->m_localAnchorA) +
                              inverse_inertia_about(joint->m_bodyB, joint->m_localAnchorB));
    }

    void tune(b2WheelJoint *joint) const
    {
        set_line(joint);
        set_spring(joint, joint->m_bodyA->m_invMass + joint->m_bodyB->m_invMass);
    }
};

} // namespace

void tune_joints(ntl_engine *engine)
{
    for (b2Joint *made = engine->world.GetJointList(); made; made = made->GetNext()) {
        const Tuner tuner = {engine, joint_of(made)->form};
        switch (made->GetType()) {
        case e_distanceJoint:
            tuner.tune(tuner.anchored<b2DistanceJoint>(made));
            break;
        case e_revoluteJoint:
            tuner.tune(tuner.anchored<b2RevoluteJoint>(made));
            break;
        case e_prismaticJoint:
            tuner.tune(tuner.anchored<b2PrismaticJoint>(made));
            break;
        case e_weldJoint:
            tuner.tune(tuner.anchored<b2WeldJoint>(made));
            break;
        default:
            tuner.tune(tuner.anchored<b2WheelJoint>(made));
        }
        // Sleep would stop a slow motor.
        if (tuner.form.motor_strength > 0 && tuner.form.motor_speed != 0) {
            wake_ends(made);
        }
    }
}

} // namespace ntl_physics

using namespace ntl_physics;

void ntl_engine::SayGoodbye(b2Joint *made)
{
    joint_of(made)->made = joint_of(made)->spring = nullptr;
}

bool ntl_engine_join(ntl_engine *engine, ntl_joint *joint, const ntl_joint_form *form,
                     ntl_solid *own, ntl_solid *other)
{
    if (joint->made &&
        (joint->own != own || joint->other != other || joint->form.collide != form->collide ||
         needs_second(joint->form) != needs_second(*form))) {
        ntl_engine_unjoin(engine, joint);
    }
    bool is_new = !joint->made;
    if (!is_new && ntl_joint_form_equal(form, &joint->form)) {
        return false;
    }
    joint->form = *form;
    if (is_new) {
        joint->own = own;
        joint->other = other;
        make_joint(engine, joint);
        engine->refiltered = true;
    }
    wake_ends(static_cast<b2Joint *>(joint->made));
    return is_new;
}

void ntl_engine_unjoin(ntl_engine *engine, ntl_joint *joint)
{
    for (void **made : {&joint->made, &joint->spring}) {
        if (*made) {
            engine->world.DestroyJoint(static_cast<b2Joint *>(*made));
            *made = nullptr;
            // The two may collide again.
            joint->own->refiltered = engine->refiltered = true;
        }
    }
}

void ntl_engine_transfer_joint(ntl_engine *engine, ntl_archive *archive, ntl_joint *joint)
{
    if (!archive->writer) {
        make_joint(engine, joint);
    }
    for (void *made : {joint->made, joint->spring}) {
        if (!made) {
            continue;
        }
        for (float *impulse : impulses_of(static_cast<b2Joint *>(made))) {
            if (impulse) {
                ntl_archive_float(archive, impulse, b2_maxFloat);
            }
        }
    }
}
