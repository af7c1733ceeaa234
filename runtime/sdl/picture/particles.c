/* Particles belong to the picture and not to the world. Where one is follows from its age. */
#include "gathering.h"
#include "room.h"

#include <ntl/vector.h>

enum {
    MOST_PARTICLES = 65536
};

struct ntl_particle {
    ntl_placing placing;
    float order;
    ntl_image *image;
    float age, life;
    ntl_vec2 origin, velocity, gravity;
    float angle, spin;
    float size, end_size;
    ntl_color color, end_color;
};

static float either_way(uint64_t *random, float width)
{
    return (ntl_picture_random(random) - 0.5F) * width;
}

static float shortened(uint64_t *random, float value, float variation)
{
    return value * (1 - fminf(fmaxf(variation, 0), 1) * ntl_picture_random(random));
}

static void emit(ntl_gather *gather, ntl_entity entity, const ntl_particles_fields *emitter,
                 const ntl_transform_fields *transform, uint64_t *random)
{
    ntl_item place =
        ntl_gather_place(gather, entity, gather->ids.particles, &emitter->placing, transform);
    size_t count =
        SDL_min((size_t)SDL_max(emitter->Due, 0), MOST_PARTICLES - gather->particle_count);
    ntl_particle *all = ntl_make_room(gather->particles, &gather->particle_capacity,
                                      gather->particle_count + count, sizeof *all);
    if (!all) {
        gather->list->is_incomplete = true;
        return;
    }
    gather->particles = all;
    ntl_particle born = {
        .placing = emitter->placing,
        .order = emitter->placing.OrderByY ? place.order : INFINITY,
        .image = count && emitter->Image[0] ? ntl_gather_image(gather, emitter->Image) : NULL,
        .gravity = emitter->Gravity,
        .size = emitter->Size,
        .end_size = emitter->EndSize,
        .color = ntl_color_of(emitter->Color),
        .end_color = ntl_color_of(emitter->EndColor),
    };
    born.placing.Offset = (ntl_vec2){0};
    for (size_t i = 0; i < count; i++) {
        /* Spread over the tick, so that a moving emitter leaves a trail and no clumps. */
        float share = (float)(i + 1) / (float)count;
        ntl_vec2 spot = {either_way(random, emitter->Area.x), 0};
        spot.y = either_way(random, emitter->Area.y);
        born.origin = ntl_vec2_add(ntl_vec2_lerp(place.from.position, place.to.position, share),
                                   ntl_vec2_rotated(spot, transform->Angle));
        born.age = (1 - share) * gather->seconds;
        float heading = transform->Angle + emitter->Direction + either_way(random, emitter->Spread);
        float speed = shortened(random, emitter->Speed, emitter->Variation);
        born.velocity = ntl_vec2_rotated((ntl_vec2){speed, 0}, heading);
        born.life = shortened(random, emitter->Life, emitter->Variation);
        born.spin = either_way(random, 2 * emitter->Spin);
        born.angle = emitter->Spin != 0 ? heading : 0;
        all[gather->particle_count++] = born;
    }
}

/* How far its particles get, and half a picture more, since the camera may come their way. */
static ntl_vec2 reach_of(const ntl_gather *gather, const ntl_particles_fields *emitter)
{
    float life = emitter->Life;
    float reach = fabsf(emitter->Area.x) + fabsf(emitter->Area.y) + fabsf(emitter->Speed) * life +
                  fmaxf(emitter->Size, emitter->EndSize);
    return (ntl_vec2){reach + (fabsf(emitter->Gravity.x) * life * life + gather->size.x) / 2,
                      reach + (fabsf(emitter->Gravity.y) * life * life + gather->size.y) / 2};
}

static void run_emitters(ntl_gather *gather)
{
    uint64_t random = (uint64_t)(gather->now * 1e6) << 24;
    ntl_rows rows;
    ntl_rows_begin(&rows, gather, gather->ids.particles);
    while (ntl_query_read_run(&rows.query)) {
        for (size_t row = 0; row < rows.query.count; row++) {
            const ntl_particles_fields *emitter = ntl_row_own(&rows, row);
            const ntl_transform_fields *transform = ntl_row_transform(&rows, row);
            if (emitter->placing.Visible &&
                ntl_gather_sees(gather, &emitter->placing, transform, reach_of(gather, emitter))) {
                emit(gather, ntl_query_entity(&rows.query, row), emitter, transform, &random);
            }
        }
    }
}

static ntl_pose pose_at(const ntl_particle *particle, float age)
{
    ntl_vec2 origin = particle->origin;
    return (ntl_pose){{origin.x + (particle->velocity.x + particle->gravity.x * age / 2) * age,
                       origin.y + (particle->velocity.y + particle->gravity.y * age / 2) * age},
                      particle->angle + particle->spin * age};
}

static void add_particle(ntl_gather *gather, const ntl_particle *particle)
{
    ntl_pose pose = pose_at(particle, particle->age);
    const ntl_transform_fields transform = {pose.position, pose.angle};
    float share = particle->age / particle->life;
    float size = particle->size + (particle->end_size - particle->size) * share;
    if (size > 0 &&
        ntl_gather_sees(gather, &particle->placing, &transform, (ntl_vec2){size, size})) {
        ntl_item item = ntl_item_at(&particle->placing, &transform);
        item.from = pose_at(particle, fmaxf(particle->age - gather->seconds, 0));
        item.order = particle->order;
        item.color = ntl_color_mix(particle->color, particle->end_color, share);
        item.quad = (ntl_quad){.image = particle->image,
                               .scale = {size, size},
                               .scale_is_width = true,
                               .pivot = {0.5F, 0.5F}};
        ntl_gather_add(gather, &item);
    }
}

void ntl_gather_particles(ntl_gather *gather)
{
    size_t kept = 0;
    for (size_t i = 0; i < gather->particle_count; i++) {
        ntl_particle *particle = &gather->particles[i];
        particle->age += gather->seconds;
        if (particle->age < particle->life) {
            gather->particles[kept++] = *particle;
        }
    }
    gather->particle_count = kept;
    if (gather->seconds > 0) {
        run_emitters(gather);
    }
    for (size_t i = 0; i < gather->particle_count; i++) {
        if (gather->particles[i].age < gather->particles[i].life) {
            add_particle(gather, &gather->particles[i]);
        }
    }
}
