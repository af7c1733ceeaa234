/* ntl_spawn_tree as another level format would use it, and the bytes that it becomes. */
#include "stage.h"

#ifdef SEES_INTERNALS
#include "tree/encoding.h"

#include <stdlib.h>
#endif

#define NODE(...)                                               \
    {                                                           \
        .nodes = &(ntl_tree_node){__VA_ARGS__}, .node_count = 1 \
    }
#define REFERENCE(...) .references = &(ntl_tree_reference){__VA_ARGS__}, .reference_count = 1
#define GLOBAL(...)                                                   \
    {                                                                 \
        .globals = &(ntl_initializer){__VA_ARGS__}, .global_count = 1 \
    }

static const int32_t five = 5;
static const ntl_initializer weak = {Camp_Health_id, offsetof(Camp_Health, Points), sizeof five,
                                     &five};
static const ntl_id tame = Camp_Hostile_id;
static const ntl_initializer things = {.component = Camp_Things_id};
static const ntl_tree_reference giver = {Camp_Things_id, offsetof(Camp_Things, Bag.items[0].Giver),
                                         3};
static const ntl_tree_reference hero = {0, offsetof(Camp_globals, Hero), 2};
static const ntl_initializer fog = {0, offsetof(Camp_globals, Weather), 16, (char[16]){"fog"}};
static const ntl_attribute marks[] = {{"Title", NTL_ATTRIBUTE_STRING, {.string = "chief"}},
                                      {"Pace", NTL_ATTRIBUTE_FLOAT, {.real = 0.5}}};
static const ntl_tree_node nodes[] = {
    {.prototype = Camp_Tank_id,
     .initializers = &things,
     .initializer_count = 1,
     .references = &giver,
     .reference_count = 1},
    {.prototype = Camp_Goblin_id,
     .depth = 1,
     .name = "Driver",
     .removals = &tame,
     .removal_count = 1,
     .initializers = &weak,
     .initializer_count = 1,
     .attributes = marks,
     .attribute_count = COUNT(marks)},
    {.prototype = Camp_Entity_id},
};
static const ntl_tree sample = {.nodes = nodes,
                                .node_count = COUNT(nodes),
                                .globals = &fog,
                                .global_count = 1,
                                .global_references = &hero,
                                .global_reference_count = 1};

static void a_tree_makes_exactly_its_nodes(void **state)
{
    stage *on = *state;
    ntl_entity made[COUNT(nodes)];
    assert_int_equal(ntl_spawn_tree(on->gateway, &sample, made), NTL_OK);
    expect_outline(on, made[0], "Tank(Armor Things)[Driver:Goblin(Health Armor)]");
    assert_int_equal(Things_of(on, made[0]).Bag.items[0].Giver, made[2]);
    assert_int_equal(Health_of(on, made[1]).Points, 5);
    assert_string_equal(attribute_of(on, made[1], "Title").as.string, "chief");
    assert_true(attribute_of(on, made[1], "Pace").as.real == 0.5);
    assert_int_equal(globals_of(on).Hero, made[1]);
    assert_string_equal(globals_of(on).Weather, "fog");

    assert_int_equal(ntl_spawn_tree(on->gateway, &sample, NULL), NTL_OK);
    assert_int_equal(ntl_spawn_tree(on->gateway, &(ntl_tree){0}, NULL), NTL_OK);
    assert_int_equal(count_entities(on), 2 * COUNT(nodes));
}

static void a_flawed_tree_is_refused(void **state)
{
    stage *on = *state;
    const ntl_id gun = Camp_Gun_id;
    const ntl_tree_node twins[] = {{.prototype = gun},
                                   {.prototype = gun, .depth = 1, .name = "Sight"},
                                   {.prototype = gun, .depth = 1, .name = "Sight"}};
    Camp_Things holding = Camp_Things_default;
    holding.Bag.items[3].Giver = 1;
    const struct {
        ntl_tree tree;
        ntl_status status;
        const char *error;
    } cases[] = {
        {{.node_count = 1}, NTL_INVALID, "the nodes are NULL"},
        {{.reserved[3] = 1}, NTL_INVALID, "reserved"},
        {NODE(.prototype = gun, .reserved[1] = 1), NTL_INVALID, "reserved"},
        {NODE(.prototype = gun, .removal_count = 1), NTL_INVALID, "the removals are NULL"},
        {NODE(.prototype = gun, .initializer_count = 1), NTL_INVALID, "the initializers are NULL"},
        {NODE(.prototype = gun, .reference_count = 1), NTL_INVALID, "the references are NULL"},
        {NODE(.prototype = gun, .attribute_count = 1), NTL_INVALID, "the attributes are NULL"},
        {GLOBAL(0, 0, sizeof five, NULL), NTL_INVALID, "a size but no value"},
        {NODE(.prototype = Camp_Health_id), NTL_INVALID, "node 1: Health is not a prototype"},
        {NODE(.prototype = gun, .depth = 1), NTL_INVALID, "too deep to have a parent"},
        {{.nodes = twins, .node_count = COUNT(twins)}, NTL_INVALID, "that name is taken"},
        {NODE(.prototype = gun, .removals = &gun, .removal_count = 1), NTL_INVALID,
         "Gun is not a component"},
        {NODE(.prototype = gun, .removals = &tame, .removal_count = 1), NTL_MISSING,
         "no such component"},
        {NODE(.prototype = Camp_Knight_id, .removals = &(ntl_id){Camp_Armor_id},
              .removal_count = 1),
         NTL_REQUIRED, "it is required by Shield"},
        {NODE(.prototype = gun, .initializers = &NTL_FIELD(Camp_Things, Kind, 3),
              .initializer_count = 1),
         NTL_INVALID, "it is not a member of Element"},
        {NODE(.prototype = gun, .initializers = (ntl_initializer[]){Camp_init_Things(&holding)},
              .initializer_count = 1),
         NTL_INVALID, "an initializer holds a handle"},
        {NODE(.prototype = gun, .attributes = &(ntl_attribute){0}, .attribute_count = 1),
         NTL_INVALID, "an attribute needs a name"},
        {NODE(.prototype = gun, REFERENCE(Camp_Follow_id, 0, 1)), NTL_MISSING, "no such component"},
        {NODE(.prototype = gun, REFERENCE(Camp_Follow_id, 0, 2)), NTL_INVALID,
         "past the last node"},
        {NODE(.prototype = gun, REFERENCE(Camp_Follow_id, 4, 1)), NTL_INVALID, "an entity field"},
        {NODE(.prototype = gun, REFERENCE(Camp_Things_id, offsetof(Camp_Things, Friends), 1)),
         NTL_INVALID, "an entity field"},
        {GLOBAL(Camp_Health_id, 0, sizeof five, &five), NTL_INVALID, "component must be zero"},
        {GLOBAL(0, 1, sizeof five, &five), NTL_INVALID, "one whole field"},
        {GLOBAL(0, fog.offset, fog.size, "sixteen letters!"), NTL_INVALID, "not terminated"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        ntl_entity made[] = {1, 1, 1};
        assert_int_equal(ntl_spawn_tree(on->gateway, &cases[i].tree, made), cases[i].status);
        assert_non_null(strstr(ntl_gateway_error(on->gateway), cases[i].error));
        assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, cases[i].error));
        assert_memory_equal(made, (ntl_entity[3]){0}, cases[i].tree.node_count * sizeof *made);
        assert_int_equal(count_entities(on), 0);
    }
    assert_int_equal(ntl_spawn_tree(NULL, &sample, NULL), NTL_INVALID);
    assert_int_equal(ntl_spawn_tree(on->gateway, NULL, NULL), NTL_INVALID);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "the tree is NULL"));
}

#ifdef SEES_INTERNALS
enum {
    ERROR_BYTES = 1024
};

/* Logs keep these bytes, so they may never change. */
static void the_encoding_is_as_documented(void **state)
{
    (void)state;
    const ntl_tree tree =
        NODE(.prototype = 0x3000001, .name = "n", .removals = &(ntl_id){0x1000002},
             .removal_count = 1, .initializers = &(ntl_initializer){0x1000003, 4, 1, "v"},
             .initializer_count = 1, REFERENCE(0x1000004, 8, 1), .attributes = marks,
             .attribute_count = 2);
    static const char expected[] = "\1\0\0\0"
                                   "\1\1\0\0\3\0\0\0\0\2\0\0\0n\0"
                                   "\2\2\0\0\1"
                                   "\3\3\0\0\1\4\0\0\0\1\0\0\0v"
                                   "\4\4\0\0\1\10\0\0\0\1\0\0\0"
                                   "\5\3\6\0\0\0Title\0\6\0\0\0chief\0"
                                   "\5\2\5\0\0\0Pace\0\0\0\0\0\0\0\xE0\x3F";
    ntl_buffer bytes = {0};
    assert_int_equal(ntl_tree_encode(&tree, &bytes, (char[ERROR_BYTES]){0}), NTL_OK);
    assert_int_equal(bytes.size, sizeof expected - 1);
    assert_memory_equal(bytes.data, expected, bytes.size);
    ntl_buffer_free(&bytes);
}

typedef struct attempt {
    unsigned char *bytes;
    size_t size;
    ntl_entity entities[64];
    ntl_status status;
} attempt;

static void spawn_bytes(ntl_context *context, void *data)
{
    attempt *own = data;
    own->status = ntl_tree_spawn(context, 0, own->bytes, own->size, own->entities);
}

/* Spawns the first `size` bytes with some bits flipped at `place`. */
static ntl_status try_bytes(stage *on, const ntl_buffer *whole, size_t size, size_t place, int bits)
{
    attempt own = {.bytes = malloc(size), .size = size};
    assert_non_null(own.bytes);
    memcpy(own.bytes, whole->data, size);
    own.bytes[place] ^= (unsigned char)bits;
    size_t count = ntl_tree_count(own.bytes, size);
    assert_true(count <= COUNT(own.entities));
    size_t before = count_entities(on);
    ntl_call(on->gateway, spawn_bytes, &own);
    assert_int_equal(count_entities(on) - before, own.status == NTL_OK ? count : 0);
    free(own.bytes);
    return own.status;
}

static void damaged_bytes_spawn_all_or_nothing(void **state)
{
    stage *on = *state;
    ntl_buffer bytes = {0};
    assert_int_equal(ntl_tree_encode(&sample, &bytes, (char[ERROR_BYTES]){0}), NTL_OK);
    assert_int_equal(try_bytes(on, &bytes, bytes.size, 0, 0), NTL_OK);
    for (size_t i = 0; i < bytes.size; i++) {
        assert_true(!i || try_bytes(on, &bytes, i, 0, 0) != NTL_OK);
        for (int bit = 0; bit < 8; bit++) {
            try_bytes(on, &bytes, bytes.size, i, 1 << bit);
        }
    }
    ntl_buffer_free(&bytes);

    /* Whatever got through holds only values that its fields may have. */
    const char *text = write_out(on, NULL);
    assert_int_equal(ntl_scene_load_memory(on->gateway, text, strlen(text),
                                           &(ntl_scene_load_desc){.check_only = true}, NULL),
                     NTL_OK);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(a_tree_makes_exactly_its_nodes),
        STAGED(a_flawed_tree_is_refused),
#ifdef SEES_INTERNALS
        cmocka_unit_test(the_encoding_is_as_documented),
        cmocka_unit_test_setup_teardown(damaged_bytes_spawn_all_or_nothing, open_inline, shut),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
