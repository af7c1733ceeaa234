/* The library's C by name, for a world that has no generated C to link it. */
#include "definitions.h"

#include <ntl/physics.h>

#define HANDLERS(X)                 \
    X(Std_physics_body_installed)   \
    X(Std_physics_body_uninstalled) \
    X(Std_physics_body_tick)        \
    X(Std_physics_body_step)        \
    X(Std_physics_body_fault)       \
    X(Std_physics_body_push)        \
    X(Std_physics_body_drop)        \
    X(Std_physics_world_fault)      \
    X(Std_physics_debug_tick)

/* C does not allow a call through a pointer of another type. */
#define DEFINE_UNTYPED(name)                                                                       \
    static void untyped_##name(ntl_context *context, ntl_entity entity, void *self, void *message) \
    {                                                                                              \
        name(context, entity, self, message);                                                      \
    }

HANDLERS(DEFINE_UNTYPED)

typedef struct two_vectors {
    ntl_vec2 first, second;
    ntl_families families;
} two_vectors;

typedef struct circle {
    ntl_vec2 center;
    float radius;
    ntl_families families;
} circle;

static void cast_ray(ntl_context *context, const void *arguments, void *result)
{
    const two_vectors *given = arguments;
    *(Std_RayHit *)result = Std_CastRay(context, given->first, given->second, given->families);
}

static void overlap_circle(ntl_context *context, const void *arguments, void *result)
{
    const circle *given = arguments;
    *(Std_Overlaps *)result =
        Std_OverlapCircle(context, given->center, given->radius, given->families);
}

static void overlap_box(ntl_context *context, const void *arguments, void *result)
{
    const two_vectors *given = arguments;
    *(Std_Overlaps *)result = Std_OverlapBox(context, given->first, given->second, given->families);
}

#define LIST_UNTYPED(own) {.name = #own, .handler = untyped_##own},

const ntl_native *ntl_physics_natives(size_t *count)
{
    static const ntl_native natives[] = {{.name = "CastRay", .function = cast_ray},
                                         {.name = "OverlapCircle", .function = overlap_circle},
                                         {.name = "OverlapBox", .function = overlap_box},
                                         HANDLERS(LIST_UNTYPED)};
    if (count) {
        *count = sizeof natives / sizeof *natives;
    }
    return natives;
}
