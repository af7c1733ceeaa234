/* What a search costs in a large world, counted in the entities and nodes that it looks at, and
 * what C is told when it asks wrongly. */
#include "differential/random.h"
#include "dispatch/context.h"
#include "field.h"
#include "storage/indexes.h"
#include "support/ledger.h"
#include "support/require.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    CROWD = 40000,
    SIDE = 200, /* one entity to a unit of area */
    QUESTIONS = 500,
    /* For each question on average: a hundredth of the crowd. */
    MOST_WORK = CROWD / 100
};

typedef struct scene {
    ledger memory;
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_context *context; /* of an inline world, which this thread may use between actions */
    uint64_t random;
    uint64_t work;
    ntl_entity crowd[CROWD];
} scene;

static const ntl_search places = {.component = Field_Place_id, .offset = offsetof(Field_Place, At)};
static const ntl_search owners = {.component = Field_Social_id,
                                  .offset = offsetof(Field_Social, Owner)};

static void note_context(ntl_context *context, void *data)
{
    *(ntl_context **)data = context;
}

static int open_scene(void **state)
{
    scene *self = *state = calloc(1, sizeof *self);
    if (!self) {
        return -1;
    }
    self->world = ntl_world_create(&(ntl_world_desc){.schema = &Field_schema,
                                                     .threading = NTL_INLINE,
                                                     .allocator = ledger_allocator(&self->memory)});
    self->gateway = ntl_world_gateway(self->world);
    return ntl_call(self->gateway, note_context, &self->context) == NTL_OK ? 0 : -1;
}

static int close_scene(void **state)
{
    scene *self = *state;
    ntl_world_destroy(self->world);
    free(self);
    return 0;
}

static ntl_vec2 anywhere(scene *self, float side)
{
    float x = (float)random_below(&self->random, 1 << 20);
    float y = (float)random_below(&self->random, 1 << 20);
    return ntl_vec2_scale((ntl_vec2){x, y}, side / (1 << 20));
}

static ntl_entity put(scene *self, ntl_id prototype, ntl_vec2 at)
{
    ntl_initializer place = Field_init_Place(&(Field_Place){.At = at});
    return ntl_spawn_with(self->gateway, prototype, &place, 1);
}

static void move(scene *self, ntl_entity entity, ntl_vec2 at)
{
    Field_send_Move(self->gateway, entity, &(Field_Move){.At = at});
}

static void gather(scene *self, float side)
{
    for (size_t i = 0; i < CROWD; i++) {
        self->crowd[i] = put(self, Field_Sheep_id, anywhere(self, side));
    }
}

static size_t count_within(scene *self, ntl_vec2 center, double radius,
                           const ntl_selector *selector)
{
    ntl_search search = places;
    search.center = (ntl_vec3){center.x, center.y, 0};
    search.selectors = selector;
    search.selector_count = selector != NULL;
    size_t count;
    assert_int_equal(ntl_context_within(self->context, &search, radius, NULL, 0, &count), NTL_OK);
    return count;
}

static ntl_entity nearest_to(scene *self, ntl_entity entity, const ntl_selector *selector)
{
    ntl_search search = places;
    search.around = entity;
    search.selectors = selector;
    search.selector_count = selector != NULL;
    ntl_neighbor found;
    assert_int_equal(ntl_context_nearest(self->context, &search, INFINITY, NULL, NULL, &found),
                     NTL_OK);
    return found.entity;
}

static size_t count_referrers(scene *self, ntl_entity target)
{
    size_t count;
    assert_int_equal(ntl_context_referrers(self->context, &owners, target, NULL, 0, &count),
                     NTL_OK);
    return count;
}

/* Building the indexes is not counted. */
static void begin_counting(scene *self)
{
    count_within(self, (ntl_vec2){0, 0}, 0, NULL);
    count_referrers(self, self->crowd[0]);
    self->work = self->context->storage.indexes->work;
}

static void expect_little_work(const scene *self, size_t questions)
{
    assert_int_in_range((self->context->storage.indexes->work - self->work) / questions, 1,
                        MOST_WORK);
}

static void moves_and_questions_may_alternate(void **state)
{
    scene *self = *state;
    gather(self, SIDE);
    begin_counting(self);
    /* All march to one corner and beyond, which keeps unbalancing the tree. */
    for (size_t i = 0; i < CROWD; i++) {
        ntl_vec2 at = {SIDE + 1 + (float)i, SIDE};
        move(self, self->crowd[i], at);
        assert_int_equal(count_within(self, at, 0.5, NULL), 1);
        if (i % 1000 == 0) {
            ntl_tick(self->gateway, 1);
        }
    }
    expect_little_work(self, CROWD);
}

static void clumps_outliers_and_any_radius_cost_no_more(void **state)
{
    scene *self = *state;
    static const float far[] = {1e9f, -1e30f, INFINITY, NAN};
    gather(self, SIDE / 1e5f);
    for (size_t i = 0; i < CROWD; i += 2) {
        ntl_vec2 at = anywhere(self, SIDE * 1e3f);
        move(self, self->crowd[i], i % 10 ? at : (ntl_vec2){far[i / 10 % 4], at.y});
    }
    begin_counting(self);
    size_t found = 0;
    for (size_t i = 0; i < QUESTIONS; i++) {
        found += count_within(self, anywhere(self, SIDE / 1e5f), 2e-5, NULL);
        found += count_within(self, anywhere(self, SIDE * 1e3f), 2e3, NULL);
        assert_int_equal(count_within(self, (ntl_vec2){NAN, 0}, INFINITY, NULL), 0);
        assert_true(nearest_to(self, self->crowd[2 * i + 1], NULL));
    }
    assert_int_in_range(found, QUESTIONS, 40 * QUESTIONS);
    expect_little_work(self, QUESTIONS);
}

static void the_nearest_of_many_on_one_spot_is_found_at_once(void **state)
{
    scene *self = *state;
    gather(self, 0);
    begin_counting(self);
    for (size_t i = 0; i < QUESTIONS; i++) {
        assert_int_equal(nearest_to(self, self->crowd[i * 7], NULL), self->crowd[i == 0]);
    }
    expect_little_work(self, QUESTIONS);
}

static void a_distant_army_a_rare_component_or_no_match_is_no_scan(void **state)
{
    scene *self = *state;
    const ntl_selector hostile = {.families = Field_Family_Hostile};
    const ntl_selector burning = {.id = Field_Burning_id};
    const ntl_selector ghost = {.id = Field_Ghost_id};
    gather(self, SIDE);
    for (size_t i = 0; i < CROWD; i++) {
        put(self, Field_Wolf_id, ntl_vec2_add(anywhere(self, SIDE), (ntl_vec2){SIDE + 10, 0}));
    }
    /* Each selector may look at everybody once. */
    nearest_to(self, self->crowd[0], &burning);
    nearest_to(self, self->crowd[0], &ghost);
    begin_counting(self);
    for (size_t i = 0; i < QUESTIONS; i++) {
        ntl_entity asker = self->crowd[2 * i];
        ntl_entity alight = self->crowd[2 * i + 1];
        move(self, asker, anywhere(self, SIDE));
        Field_add_Burning(self->gateway, alight, NULL);
        assert_true(nearest_to(self, asker, &hostile));
        assert_int_equal(nearest_to(self, asker, &burning), alight);
        assert_int_equal(nearest_to(self, asker, &ghost), 0);
        assert_int_equal(count_within(self, (ntl_vec2){0, 0}, INFINITY, &burning), 1);
        Field_remove_Burning(self->gateway, alight);
    }
    expect_little_work(self, (size_t)4 * QUESTIONS);
}

static void referrers_cost_their_answer(void **state)
{
    scene *self = *state;
    gather(self, SIDE);
    begin_counting(self);
    for (size_t i = 0; i < QUESTIONS; i++) {
        ntl_entity owner = self->crowd[i / 10];
        Field_send_Befriend(self->gateway, self->crowd[CROWD - 1 - i], &(Field_Befriend){owner});
        ntl_destroy(self->gateway, self->crowd[QUESTIONS + i]);
        assert_int_equal(count_referrers(self, owner), i % 10 + 1);
    }
    expect_little_work(self, QUESTIONS);
}

static void the_handlers_of_a_level_see_its_links(void **state)
{
    scene *self = *state;
    const ntl_initializer herder = {.component = Field_Herder_id};
    ntl_tree_reference references[QUESTIONS * 4];
    ntl_tree_node nodes[QUESTIONS * 4];
    const uint32_t count = sizeof nodes / sizeof *nodes;
    for (uint32_t i = 0; i < count; i++) {
        references[i] = (ntl_tree_reference){owners.component, owners.offset, i / 2 + 1};
        nodes[i] = (ntl_tree_node){Field_Sheep_id, .initializers = &herder, .initializer_count = 1,
                                   .references = &references[i], .reference_count = 1};
    }
    gather(self, SIDE);
    begin_counting(self);
    ntl_tree level = {.nodes = nodes, .node_count = count};
    assert_int_equal(ntl_spawn_tree(self->gateway, &level, self->crowd), NTL_OK);
    expect_little_work(self, count);
    for (uint32_t i = 0; i < count; i++) {
        Field_Herder found;
        assert_int_equal(Field_read_Herder(self->gateway, self->crowd[i], &found), NTL_OK);
        assert_int_equal(found.Pets, i < count / 2 ? 2 : 0);
    }
}

static void write_all_and_ask(ntl_context *context, void *data)
{
    scene *self = data;
    for (size_t i = 0; i < CROWD; i++) {
        Field_context_get_Place(context, self->crowd[i])->At.y += 1;
        ntl_context_done_writing(context);
        const Field_Place *place = ntl_context_peek(context, self->crowd[i], Field_Place_id);
        ntl_search search = places;
        search.center = (ntl_vec3){place->At.x, place->At.y, 0};
        size_t count;
        REQUIRE(ntl_context_within(context, &search, 0, NULL, 0, &count) == NTL_OK && count > 0);
    }
}

static void a_pointer_stops_counting_once_c_is_done_writing(void **state)
{
    scene *self = *state;
    gather(self, SIDE);
    begin_counting(self);
    ntl_call(self->gateway, write_all_and_ask, self);
    expect_little_work(self, CROWD);
}

static void play_round(scene *self, ntl_entity seer, float by)
{
    Field_broadcast_Drift(self->gateway, 0, &(Field_Drift){by});
    for (size_t i = 0; i < QUESTIONS; i++) {
        ntl_destroy(self->gateway, self->crowd[i]);
        self->crowd[i] = put(self, Field_Sheep_id, anywhere(self, SIDE));
        Field_send_Befriend(self->gateway, self->crowd[i], &(Field_Befriend){self->crowd[i / 2]});
        Field_Ask ask = {(Field_Question)(i % 6), .Who = self->crowd[i], .Radius = 5};
        Field_send_Ask(self->gateway, seer, &ask);
        for (ntl_event event; ntl_poll(self->gateway, &event);) {
        }
    }
}

static void a_warm_world_allocates_nothing(void **state)
{
    scene *self = *state;
    gather(self, SIDE);
    ntl_entity seer = ntl_spawn(self->gateway, Field_Seer_id);
    size_t requests = 0;
    for (int round = 0; round < 24; round++) {
        requests = round == 16 ? self->memory.requests : requests;
        play_round(self, seer, round % 2 ? 3 : -3);
    }
    assert_int_equal(self->memory.requests, requests);
}

static void expect_refusal(scene *self, ntl_search search, ntl_status status, const char *reason)
{
    size_t count = 1;
    assert_int_equal(ntl_context_within(self->context, &search, 1, NULL, 0, &count), status);
    assert_int_equal(count, 0);
    assert_string_equal(ntl_context_error(self->context), reason);
}

static void wrong_searches_are_refused(void **state)
{
    scene *self = *state;
    ntl_entity ghost = ntl_spawn(self->gateway, Field_Ghost_id);
    expect_refusal(self, owners, NTL_INVALID,
                   "within needs a field that is a vec2 or a vec3, but Social.Owner is entity");
    expect_refusal(self, (ntl_search){.component = Field_Place_id, .offset = 4}, NTL_INVALID,
                   "no field of Place begins at byte 4");
    expect_refusal(self, (ntl_search){Field_Place_id, .around = ghost}, NTL_MISSING,
                   "within cannot search around an entity that has no Place");
    ntl_destroy(self->gateway, ghost);
    expect_refusal(self, (ntl_search){Field_Place_id, .around = ghost}, NTL_GONE,
                   "within cannot search around an entity that is gone");

    const ntl_search wrong[] = {{.component = Field_Sheep_id},
                                {Field_Place_id, .selector_count = 1},
                                {Field_Place_id, .reserved = {0, 1}}};
    ntl_neighbor found;
    size_t count;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        assert_int_equal(ntl_context_nearest(self->context, &wrong[i], 1, NULL, NULL, &found),
                         NTL_INVALID);
    }
    assert_int_equal(ntl_context_nearest(self->context, &places, 1, NULL, NULL, NULL), NTL_INVALID);
    assert_int_equal(ntl_context_within(self->context, NULL, 1, NULL, 0, &count), NTL_INVALID);
    assert_int_equal(ntl_context_within(self->context, &places, 1, NULL, 1, &count), NTL_INVALID);
    assert_int_equal(ntl_context_referrers(self->context, &places, 0, NULL, 0, &count),
                     NTL_INVALID);
}

static void an_answer_is_cut_to_the_capacity(void **state)
{
    scene *self = *state;
    ntl_entity first = put(self, Field_Sheep_id, (ntl_vec2){0, 0});
    put(self, Field_Sheep_id, (ntl_vec2){0, 0});
    ntl_entity found[2] = {0};
    size_t count;
    assert_int_equal(ntl_context_within(self->context, &places, 1, found, 1, &count), NTL_OK);
    assert_int_equal(count, 2);
    assert_memory_equal(found, ((ntl_entity[]){first, 0}), sizeof found);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_scene, close_scene)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(moves_and_questions_may_alternate),
        TEST(clumps_outliers_and_any_radius_cost_no_more),
        TEST(the_nearest_of_many_on_one_spot_is_found_at_once),
        TEST(a_distant_army_a_rare_component_or_no_match_is_no_scan),
        TEST(referrers_cost_their_answer),
        TEST(the_handlers_of_a_level_see_its_links),
        TEST(a_pointer_stops_counting_once_c_is_done_writing),
        TEST(a_warm_world_allocates_nothing),
        TEST(wrong_searches_are_refused),
        TEST(an_answer_is_cut_to_the_capacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
