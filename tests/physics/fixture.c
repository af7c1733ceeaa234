#include "fixture.h"

#include "stale.h"

#include <string.h>

void Yard_Ring(ntl_context *context)
{
    yard *game = ntl_context_user(context);
    game->rings++;
}

void stale_installed(ntl_context *context, ntl_entity entity, Stale_RigidBody *self,
                     const ntl_empty_message *message)
{
    Std_physics_body_installed(context, entity, (void *)self, message);
}

static void keep(void *user, const ntl_log_entry *entry)
{
    yard *game = user;
    journal_add(&game->log, entry);
}

void yard_open(yard *game, ntl_world_desc desc)
{
    journal_open(&game->log);
    game->rings = 0;
    desc.schema = desc.schema ? desc.schema : &Yard_schema;
    desc.log = keep;
    desc.user = game;
    game->world = ntl_world_create(&desc);
    assert_non_null(game->world);
    game->gateway = ntl_world_gateway(game->world);
}

void yard_close(yard *game)
{
    ntl_world_destroy(game->world);
    assert_true(journal_is_read(&game->log));
    journal_close(&game->log);
}

void yard_run(yard *game, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        assert_int_equal(ntl_tick(game->gateway, 1.0 / 60), NTL_OK);
    }
    assert_int_equal(ntl_flush(game->gateway), NTL_OK);
}

ntl_entity yard_spawn(yard *game, ntl_id prototype, ntl_vec2 position, ntl_vec2 velocity,
                      ntl_id extra)
{
    ntl_initializer values[] = {NTL_FIELD(Std_Transform, Position, position),
                                NTL_FIELD(Std_RigidBody, Velocity, velocity),
                                {.component = extra}};
    return ntl_spawn_with(game->gateway, prototype, values, extra ? 3 : 2);
}

void yard_fill_pit(yard *game)
{
    Yard_send_Scatter(game->gateway, ntl_spawn(game->gateway, Yard_Pit_id), &(Yard_Scatter){40});
}

ntl_vec2 yard_position(yard *game, ntl_entity entity)
{
    Std_Transform transform;
    assert_int_equal(Std_read_Transform(game->gateway, entity, &transform), NTL_OK);
    return transform.Position;
}

size_t yard_count(yard *game, ntl_id message)
{
    size_t count = 0;
    for (ntl_event event; ntl_poll(game->gateway, &event);) {
        count += event.message == message;
    }
    return count;
}

static void mix(uint64_t *digest, ntl_vec2 value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    *digest = (*digest ^ bits) * UINT64_C(0x100000001B3) + (*digest >> 32);
}

static void mix_positions(ntl_context *context, void *digest)
{
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Std_Transform_id}, 1);
    while (ntl_query_next(&query)) {
        mix(digest, ((const Std_Transform *)query.columns[0])->Position);
    }
}

uint64_t yard_digest(yard *game)
{
    uint64_t digest = 0;
    size_t contacts = 0;
    ntl_flush(game->gateway);
    for (ntl_event event; ntl_poll(game->gateway, &event); contacts++) {
        const Yard_Began *began = Yard_as_Began(&event);
        mix(&digest, began ? ntl_vec2_add(began->Point, began->Normal) : (ntl_vec2){1, 1});
    }
    assert_true(contacts > 100);
    ntl_call(game->gateway, mix_positions, &digest);
    return digest;
}
