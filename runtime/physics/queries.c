/* The functions that ask what is where. */
#include "ranges.h"
#include "space.h"

#include <string.h>

enum {
    MAX_OVERLAPS = sizeof Std_Overlaps_default.Entities.items / sizeof(ntl_entity)
};

typedef struct search {
    ntl_context *context;
    ntl_families families;
} search;

typedef struct ray {
    search search;
    const ntl_solid *nearest;
    ntl_vec2 normal;
    float fraction;
} ray;

typedef struct area {
    search search;
    const ntl_solid *oldest[MAX_OVERLAPS];
    uint32_t count;
    int32_t total;
} area;

static bool is_wanted(const search *wanted, const ntl_solid *solid)
{
    if (solid->form.sensor || !ntl_context_alive(wanted->context, solid->entity)) {
        return false;
    }
    ntl_families whole =
        solid->host ? ntl_context_families(wanted->context, solid->host->entity) : 0;
    return !wanted->families ||
           ((ntl_context_families(wanted->context, solid->entity) | whole) & wanted->families);
}

/* Ties go by age, and between two shapes of one body by the normal, never by the engine's order. */
static bool is_nearer(const ray *cast, const ntl_solid *solid, ntl_vec2 normal, float fraction)
{
    if (!cast->nearest || fraction != cast->fraction) {
        return !cast->nearest || fraction < cast->fraction;
    }
    if (solid != cast->nearest) {
        return solid->serial < cast->nearest->serial;
    }
    return normal.x != cast->normal.x ? normal.x < cast->normal.x : normal.y < cast->normal.y;
}

static void note_hit(void *user, const ntl_solid *solid, ntl_vec2 normal, float fraction)
{
    ray *cast = user;
    if (is_nearer(cast, solid, normal, fraction) && is_wanted(&cast->search, solid)) {
        cast->nearest = solid;
        cast->normal = normal;
        cast->fraction = fraction;
    }
}

static void note_overlap(void *user, const ntl_solid *solid)
{
    area *found = user;
    if (!is_wanted(&found->search, solid)) {
        return;
    }
    found->total++;
    uint32_t place = found->count;
    while (place > 0 && found->oldest[place - 1]->serial > solid->serial) {
        place--;
    }
    if (place < MAX_OVERLAPS) {
        found->count += found->count < MAX_OVERLAPS;
        memmove(&found->oldest[place + 1], &found->oldest[place],
                (found->count - 1 - place) * sizeof found->oldest[0]);
        found->oldest[place] = solid;
    }
}

static bool is_a_place(const ntl_space *space, const char *name, ntl_vec2 place,
                       Std_PhysicsFault *fault)
{
    float reach = NTL_PHYSICS_FARTHEST * space->settings.UnitsPerMeter;
    return ntl_vector_within(fault, name, place, -reach, reach);
}

NTL_API Std_RayHit Std_CastRay(ntl_context *context, ntl_vec2 from, ntl_vec2 to, uint64_t families)
{
    ntl_space *space = ntl_space_of(context);
    if (!space) {
        return Std_RayHit_default;
    }
    Std_PhysicsFault fault;
    ray cast = {.search = {context, families}, .fraction = 1};
    if (!is_a_place(space, "from", from, &fault) || !is_a_place(space, "to", to, &fault)) {
        ntl_context_fail(context, "CastRay: %s", fault.Text);
    } else if (ntl_space_search(space)) {
        ntl_engine_cast(space->engine, from, to, note_hit, &cast);
    }
    return (Std_RayHit){
        .Entity = cast.nearest ? cast.nearest->entity : 0,
        .Point = cast.nearest ? ntl_vec2_lerp(from, to, cast.fraction) : to,
        .Normal = cast.normal,
        .Distance = ntl_vec2_distance(from, to) * cast.fraction,
    };
}

static Std_Overlaps overlap(ntl_context *context, const char *name, ntl_vec2 center, ntl_vec2 size,
                            float radius, ntl_families families)
{
    Std_Overlaps result = Std_Overlaps_default;
    ntl_space *space = ntl_space_of(context);
    if (!space) {
        return result;
    }
    Std_PhysicsFault fault;
    float most = 2 * NTL_PHYSICS_FARTHEST * space->settings.UnitsPerMeter;
    area found = {.search = {context, families}};
    if (!is_a_place(space, "center", center, &fault) ||
        !ntl_vector_within(&fault, "size", size, 0, most) ||
        !ntl_number_within(&fault, "radius", radius, 0, most)) {
        ntl_context_fail(context, "%s: %s", name, fault.Text);
    } else if (ntl_space_search(space)) {
        ntl_engine_overlap(space->engine, center, size, radius, note_overlap, &found);
    }
    for (uint32_t i = 0; i < found.count; i++) {
        result.Entities.items[i] = found.oldest[i]->entity;
    }
    result.Entities.count = found.count;
    result.Total = found.total;
    return result;
}

NTL_API Std_Overlaps Std_OverlapCircle(ntl_context *context, ntl_vec2 center, float radius,
                                       uint64_t families)
{
    return overlap(context, "OverlapCircle", center, (ntl_vec2){0, 0}, radius, families);
}

NTL_API Std_Overlaps Std_OverlapBox(ntl_context *context, ntl_vec2 center, ntl_vec2 size,
                                    uint64_t families)
{
    return overlap(context, "OverlapBox", center, size, 0, families);
}
