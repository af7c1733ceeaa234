#include "settings.h"

#include "ranges.h"

static bool check(const Std_PhysicsWorld *settings, Std_PhysicsFault *fault)
{
    float gravity = 1e4f * settings->UnitsPerMeter;
    return ntl_number_within(fault, "PhysicsWorld.UnitsPerMeter", settings->UnitsPerMeter, 1e-3f,
                             1e4f) &&
           ntl_vector_within(fault, "PhysicsWorld.Gravity", settings->Gravity, -gravity, gravity) &&
           ntl_number_within(fault, "PhysicsWorld.TimeScale", settings->TimeScale, 0, 100) &&
           ntl_number_within(fault, "PhysicsWorld.MaxStep", settings->MaxStep, 1e-4f, 1) &&
           ntl_number_within(fault, "PhysicsWorld.BounceThreshold", settings->BounceThreshold, 0,
                             NTL_PHYSICS_FASTEST) &&
           ntl_number_within(fault, "PhysicsWorld.VelocityIterations",
                             (float)settings->VelocityIterations, 1, 100) &&
           ntl_number_within(fault, "PhysicsWorld.PositionIterations",
                             (float)settings->PositionIterations, 1, 100);
}

bool ntl_settings_read(ntl_context *context, ntl_space *space, ntl_entity *owner,
                       Std_PhysicsFault *fault)
{
    ntl_query query;
    ntl_query_begin(&query, context, &space->ids.world, 1);
    *owner = ntl_query_next(&query);
    Std_PhysicsWorld settings =
        *owner ? *(const Std_PhysicsWorld *)query.columns[0] : Std_PhysicsWorld_default;
    ntl_entity rival = *owner ? ntl_query_next(&query) : 0;
    if (rival) {
        *owner = rival;
        return ntl_physics_refuse(fault, "PhysicsWorld", "is on more than one entity");
    }
    if (!check(&settings, fault)) {
        return false;
    }
    if (settings.UnitsPerMeter != space->settings.UnitsPerMeter ||
        settings.BounceThreshold != space->settings.BounceThreshold) {
        ntl_space_close_engine(space);
    }
    space->settings = settings;
    return true;
}
