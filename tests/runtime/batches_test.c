/* Nobody can tell a batched broadcast from a send to each entity in turn. */
#include "scene.h"

#include <ntl/generated.h>

enum {
    /* More than a chunk of each prototype. */
    POPULATION = 17000,
    ROUNDS = 12,
    CHANGES_PER_ROUND = 100,
    MOST_HANDLERS = 128
};

static float heated(float level, float supply, const Lab_Warm *message)
{
    return level * 0.5f + supply * message->Amount;
}

void heat_warm(ntl_context *context, ntl_entity entity, Lab_Heat *self, Lab_Warm *message)
{
    const Lab_Fuel *fuel = Lab_context_get_Fuel(context, entity);
    self->Level = heated(self->Level, fuel ? fuel->Supply : 0, message);
}

static void heat_many(ntl_context *context, void *const *columns, size_t count, const void *message)
{
    Lab_Heat *heat = columns[0];
    const Lab_Fuel *fuel = columns[1];
    for (size_t i = 0; i < count; i++) {
        heat[i].Level = heated(heat[i].Level, fuel[i].Supply, message);
    }
    ((scene *)ntl_context_user(context))->count += (int64_t)count;
}

/* The lab's schema with a batch for Heat, whatever ntlc chooses to batch itself. */
typedef struct batching_schema {
    ntl_schema schema;
    ntl_handler handlers[MOST_HANDLERS];
} batching_schema;

static void restart_with_batches(scene *stage, batching_schema *copy)
{
    static const ntl_id siblings[] = {Lab_Fuel_id};
    REQUIRE(Lab_schema.handler_count <= MOST_HANDLERS);
    copy->schema = Lab_schema;
    copy->schema.handlers =
        memcpy(copy->handlers, Lab_schema.handlers, Lab_schema.handler_count * sizeof(ntl_handler));
    ntl_handler *handler =
        &copy->handlers[Lab_schema.components[Lab_Heat_id - NTL_FIRST_COMPONENT].first_handler];
    handler->batch = heat_many;
    handler->siblings = siblings;
    handler->sibling_count = COUNT(siblings);
    stage->desc.schema = &copy->schema;
    restart(stage);
}

typedef struct bakery {
    bool one_by_one;
    int round;
    ntl_entity entities[POPULATION];
    float levels[POPULATION];
} bakery;

static void spawn_at(ntl_context *context, bakery *run, size_t index)
{
    const ntl_id prototypes[] = {Lab_Oven_id, Lab_Kiln_id, Lab_Stove_id, Lab_Lamp_id};
    ntl_entity entity = ntl_context_spawn(context, prototypes[index % COUNT(prototypes)], NULL, 0);
    Lab_Fuel *fuel = Lab_context_get_Fuel(context, entity);
    if (fuel) {
        fuel->Supply = (float)ntl_context_random(context);
    }
    run->entities[index] = entity;
}

static void toggle(ntl_context *context, ntl_entity entity, ntl_id component)
{
    if (ntl_context_remove(context, entity, component) == NTL_MISSING) {
        ntl_context_add(context, entity, &(ntl_initializer){.component = component}, 1, NULL);
    }
}

/* Each later round allows one more kind of change, since each kind rules out a short cut. Ovens and
 * kilns meet the kinds in different orders, so that neither kind hides the other. */
static void churn(ntl_context *context, bakery *run)
{
    enum {
        KINDS = 5
    };
    static const ntl_id toggled[2][KINDS] = {
        {Lab_Record_id, Lab_Lining_id, Lab_Fuel_id, Lab_Heat_id, Lab_Glow_id},
        {Lab_Record_id, Lab_Fuel_id, Lab_Heat_id, Lab_Lining_id, Lab_Glow_id}};
    int64_t kinds = run->round / 2 < KINDS ? run->round / 2 : KINDS;
    for (int i = 0; i < CHANGES_PER_ROUND; i++) {
        size_t index = (size_t)ntl_context_random_between(context, 0, POPULATION - 1);
        int64_t kind = ntl_context_random_between(context, 0, kinds);
        if (kind) {
            toggle(context, run->entities[index], toggled[index % 2][kind - 1]);
        } else if (run->round % 2) {
            ntl_context_destroy(context, run->entities[index]);
            spawn_at(context, run, index);
        }
    }
}

static void warm(ntl_context *context, const bakery *run, ntl_families families)
{
    const Lab_Warm message = {.Amount = (float)(1 + run->round)};
    if (!run->one_by_one) {
        Lab_context_broadcast_Warm(context, families, &message);
        return;
    }
    for (size_t i = 0; i < POPULATION; i++) {
        if (!families || (families & ntl_context_families(context, run->entities[i]))) {
            Lab_context_send_Warm(context, run->entities[i], &(Lab_Warm){message.Amount});
        }
    }
}

static void play_round(ntl_context *context, void *data)
{
    bakery *run = data;
    for (size_t i = 0; !run->round && i < POPULATION; i++) {
        spawn_at(context, run, i);
    }
    churn(context, run);
    warm(context, run, 0);
    warm(context, run, run->round % 3 ? Lab_Family_Green : Lab_Family_Red | Lab_Family_Blue);
    for (size_t i = 0; i < POPULATION; i++) {
        const Lab_Heat *heat = Lab_context_get_Heat(context, run->entities[i]);
        const Lab_Glow *glow = Lab_context_get_Glow(context, run->entities[i]);
        run->levels[i] = (heat ? heat->Level : 0) + (glow ? glow->Level : 0);
    }
    run->round++;
}

static void a_batch_equals_one_send_after_another(void **state)
{
    scene *stage = *state;
    ntl_world *reference = ntl_world_create(&stage->desc);
    batching_schema schema;
    restart_with_batches(stage, &schema);
    bakery *runs = test_calloc(2, sizeof *runs);
    runs[1].one_by_one = true;
    for (int round = 0; round < ROUNDS; round++) {
        stage->count = 0;
        ntl_call(stage->gateway, play_round, &runs[0]);
        ntl_call(ntl_world_gateway(reference), play_round, &runs[1]);
        assert_true(stage->count > POPULATION / 3);
        assert_memory_equal(runs[0].levels, runs[1].levels, sizeof runs[0].levels);
    }
    test_free(runs);
    ntl_world_destroy(reference);
    end_world(stage);
}

static void warm_and_note_own_heat(const handling *call)
{
    if (call->poke) {
        ntl_context_destroy(call->context, call->entity);
    }
    if (call->poke || call->message == NTL_MESSAGE_DESTROYED) {
        Lab_context_broadcast_Warm(call->context, 0, NULL);
        const Lab_Heat *heat = Lab_context_get_Heat(call->context, call->entity);
        REQUIRE(heat);
        note(call->stage, "%g", (double)heat->Level);
    }
}

static void a_batch_passes_over_the_dead(void **state)
{
    scene *stage = *state;
    batching_schema schema;
    restart_with_batches(stage, &schema);
    ntl_initializer first = Lab_init_First(NULL);
    watch(stage, warm_and_note_own_heat);
    ntl_spawn(stage->gateway, Lab_Oven_id);
    poke(stage, ntl_spawn_with(stage->gateway, Lab_Oven_id, &first, 1), 0);
    ntl_destroy(stage->gateway, ntl_spawn_with(stage->gateway, Lab_Oven_id, &first, 1));
    ntl_spawn_with(stage->gateway, Lab_Oven_id, &first, 1);
    end_world(stage);
    assert_trail(stage, "0 0 0 0");
    assert_int_equal(stage->count, 4);
}

int test_batches(void)
{
    const struct CMUnitTest tests[] = {
        THREADED(a_batch_equals_one_send_after_another),
        BOTH_WAYS(a_batch_passes_over_the_dead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
