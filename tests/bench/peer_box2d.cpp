/* The rows `within` and `within_clumps` on Box2D's b2DynamicTree. Its margins spare most moves a
 * change of the tree, and it gives the neighbors in no order. */
#include "flocks.h"

#include <box2d/b2_dynamic_tree.h>

#include <cmath>
#include <cstdlib>
#include <vector>

namespace
{

struct Bird {
    Flock_Body body;
    int64_t seen;
    int32 proxy;
};

b2AABB box_around(ntl_vec2 at, float reach)
{
    return {{at.x - reach, at.y - reach}, {at.x + reach, at.y + reach}};
}

struct Looker {
    const b2DynamicTree &tree;
    Bird &bird;

    bool QueryCallback(int32 proxy)
    {
        const Bird *other = static_cast<const Bird *>(tree.GetUserData(proxy));
        bird.seen +=
            (other != &bird) & (ntl_vec2_distance(other->body.At, bird.body.At) <= Flock_Sight);
        return true;
    }
};

void fly(b2DynamicTree &tree, std::vector<Bird> &birds, size_t ticks)
{
    for (size_t tick = 0; tick < ticks; tick++) {
        for (Bird &bird : birds) {
            Flock_Body &body = bird.body;
            ntl_vec2 step = ntl_vec2_scale(body.Velocity, 1 / float(BENCH_TICKS_PER_SECOND));
            body.At = ntl_vec2_add(body.At, step);
            ntl_vec2 away = ntl_vec2_subtract(body.At, body.Home);
            body.Velocity.x = std::abs(away.x) > body.Range ? -body.Velocity.x : body.Velocity.x;
            body.Velocity.y = std::abs(away.y) > body.Range ? -body.Velocity.y : body.Velocity.y;
            tree.MoveProxy(bird.proxy, box_around(body.At, 0), {step.x, step.y});
        }
        for (Bird &bird : birds) {
            Looker looker = {tree, bird};
            /* A little more, since the box's own edges are rounded. */
            tree.Query(&looker, box_around(bird.body.At, Flock_Sight * 1.001f));
        }
    }
}

bench_sample measure(bench_load load, bool in_clumps)
{
    b2DynamicTree tree;
    std::vector<Bird> birds(load.count);
    Flock_Body *bodies = bench_birds(load.count, in_clumps);
    for (size_t i = 0; i < load.count; i++) {
        birds[i] = {bodies[i], 0, tree.CreateProxy(box_around(bodies[i].At, 0), &birds[i])};
    }
    free(bodies);
    fly(tree, birds, BENCH_WARM_TICKS);

    double start = bench_seconds();
    fly(tree, birds, load.repeats);
    bench_sample sample = {bench_nanoseconds_each(start, load.repeats * load.count), 0};
    for (size_t i = 0; i < load.count; i++) {
        sample.checksum += bench_sight_checksum(i, birds[i].seen);
    }
    return sample;
}

} // namespace

bench_sample box2d_within(bench_load load)
{
    return measure(load, false);
}

bench_sample box2d_within_clumps(bench_load load)
{
    return measure(load, true);
}
