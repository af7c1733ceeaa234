// EnTT's side of the rows about entities, with its storages cached. It mirrors entities.c.
#include "bench.h"

#include <entt/entity/registry.hpp>
#include <entt/signal/dispatcher.hpp>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

namespace
{

struct Position {
    float x, y;
};

struct Velocity {
    float x, y;
};

struct Health {
    int32_t points, hits;
};

struct Armor {
    int32_t rating;
};

struct Marked {
    int32_t value;
};

struct Damage {
    entt::entity target;
    int32_t amount;
};

using Picks = std::unique_ptr<uint32_t[], decltype(&std::free)>;

struct Scene {
    entt::registry registry;
    entt::storage_for_t<Position> &positions = registry.storage<Position>();
    entt::storage_for_t<Velocity> &velocities = registry.storage<Velocity>();
    entt::storage_for_t<Health> &healths = registry.storage<Health>();
    entt::storage_for_t<Armor> &armors = registry.storage<Armor>();
    std::vector<entt::entity> units;

    explicit Scene(size_t count) : units(count)
    {
        spawn_all();
        vary();
    }

    entt::entity spawn()
    {
        entt::entity unit = registry.create();
        positions.emplace(unit, Position{0, 0});
        velocities.emplace(unit, Velocity{1, 2});
        healths.emplace(unit, Health{100, 0});
        armors.emplace(unit, Armor{2});
        return unit;
    }

    void spawn_all()
    {
        for (entt::entity &unit : units) {
            unit = spawn();
        }
    }

    void destroy_all()
    {
        for (entt::entity unit : units) {
            registry.destroy(unit);
        }
    }

    void vary()
    {
        for (size_t i = 0; i < units.size(); i++) {
            ntl_vec2 velocity = bench_velocity(i);
            velocities.get(units[i]) = {velocity.x, velocity.y};
            healths.get(units[i]).hits = static_cast<int32_t>(i);
        }
    }

    void soften(Damage &damage)
    {
        damage.amount = std::max(0, damage.amount - armors.get(damage.target).rating);
    }

    void hurt(Damage &damage)
    {
        healths.get(damage.target).points -= damage.amount;
    }

    void count_hit(Damage &damage)
    {
        healths.get(damage.target).hits++;
    }

    uint64_t checksum()
    {
        uint64_t sum = 0;
        for (const Position &position : positions) {
            sum += bench_position_checksum(position.x, position.y);
        }
        for (const Health &health : healths) {
            sum += bench_health_checksum(health.points, health.hits);
        }
        return sum;
    }
};

template <typename Work> double nanoseconds_each(size_t operations, Work work)
{
    double start = bench_seconds();
    work();
    return bench_nanoseconds_each(start, operations);
}

} // namespace

bench_sample entt_spawn(bench_load load)
{
    Scene scene(load.count);
    scene.destroy_all();
    return {nanoseconds_each(load.count, [&] { scene.spawn_all(); }), scene.checksum()};
}

bench_sample entt_destroy(bench_load load)
{
    Scene scene(load.count);
    scene.destroy_all();
    scene.spawn_all();
    uint64_t before = scene.checksum();
    return {nanoseconds_each(load.count, [&] { scene.destroy_all(); }), before + scene.checksum()};
}

bench_sample entt_churn(bench_load load)
{
    Scene scene(load.count);
    Picks picks(bench_picks(load.repeats, load.count), std::free);
    auto churn = [&] {
        for (size_t i = 0; i < load.repeats; i++) {
            entt::entity &unit = scene.units[picks[i]];
            scene.registry.destroy(unit);
            unit = scene.spawn();
        }
    };
    churn();
    scene.vary();
    return {nanoseconds_each(load.repeats, churn), scene.checksum()};
}

bench_sample entt_send(bench_load load)
{
    Scene scene(load.count);
    Picks picks(bench_picks(load.repeats, load.count), std::free);
    // The listener that was connected last runs first.
    entt::dispatcher dispatcher;
    dispatcher.sink<Damage>().connect<&Scene::count_hit>(scene);
    dispatcher.sink<Damage>().connect<&Scene::hurt>(scene);
    dispatcher.sink<Damage>().connect<&Scene::soften>(scene);
    auto send = [&] {
        for (size_t i = 0; i < load.repeats; i++) {
            dispatcher.trigger(Damage{scene.units[picks[i]], bench_damage(i)});
        }
    };
    send();
    return {nanoseconds_each(load.repeats, send), scene.checksum()};
}

bench_sample entt_tick(bench_load load)
{
    Scene scene(load.count);
    auto group = scene.registry.group<Position, Velocity>();
    auto run = [&](size_t ticks) {
        constexpr float seconds = 1.0F / static_cast<float>(BENCH_TICKS_PER_SECOND);
        for (size_t i = 0; i < ticks; i++) {
            group.each([](Position &position, const Velocity &velocity) {
                position.x += velocity.x * seconds;
                position.y += velocity.y * seconds;
            });
        }
    };
    run(BENCH_WARM_TICKS);
    return {nanoseconds_each(load.repeats * load.count, [&] { run(load.repeats); }),
            scene.checksum()};
}

bench_sample entt_add_remove(bench_load load)
{
    Scene scene(load.count);
    auto &marks = scene.registry.storage<Marked>();
    auto add = [&] {
        for (entt::entity unit : scene.units) {
            marks.emplace(unit, Marked{7});
        }
    };
    auto remove = [&] {
        for (entt::entity unit : scene.units) {
            marks.erase(unit);
        }
    };
    uint64_t checksum = 0;
    auto sum_marks = [&] {
        for (const Marked &marked : marks) {
            checksum += static_cast<uint64_t>(marked.value);
        }
    };

    add();
    sum_marks();
    remove();
    double each = nanoseconds_each(load.repeats * load.count, [&] {
        for (size_t pass = 0; pass < load.repeats; pass++) {
            add();
            remove();
        }
    });
    sum_marks();
    return {each, checksum + scene.checksum()};
}

bench_sample entt_memory(bench_load load)
{
    double before = bench_resident_bytes();
    Scene scene(0);
    for (size_t i = 0; i < load.count; i++) {
        scene.spawn();
    }
    return {(bench_resident_bytes() - before) / static_cast<double>(load.count), scene.checksum()};
}
