/* Makes worlds at random, with every awkward name, writes each out and loads it again, and compares
 * the two through the runtime alone. */
#include "stage.h"
#include "support/require.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ENTITIES = 400,
    CHANGES = 250,
    ROUNDS = 40
};

static const char *const names[] = {
    "Turret", "Driver",     "Sprite",  "Sight",        "Health", "Life", "Awkward", "type",
    "value",  "globals",    "$schema", "a/b",          ".",      "..",   "",        "Gun#1",
    "#1",     "no child#3", "\"\\\n",  "\xE2\x82\xAC", NULL};
static const ntl_id prototypes[] = {Camp_Entity_id, Camp_Goblin_id, Camp_Knight_id, Camp_Gun_id,
                                    Camp_Tank_id};
static const ntl_id components[] = {Camp_Health_id,  Camp_Armor_id,   Camp_Shield_id,
                                    Camp_Hostile_id, Camp_Follow_id,  Camp_Sprite_id,
                                    Camp_Awkward_id, Camp_Numbers_id, Camp_Things_id};

typedef struct census {
    ntl_entity entities[MOST_ENTITIES]; /* a parent before its children */
    size_t count;
    uint64_t seed;
    FILE *dump;
} census;

static uint64_t draw(census *all)
{
    all->seed = all->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return all->seed ^ all->seed >> 29;
}

#define PICK(all, array) ((array)[draw(all) % COUNT(array)])

static void count_in(ntl_context *context, census *all, ntl_entity entity)
{
    REQUIRE(all->count < MOST_ENTITIES);
    all->entities[all->count++] = entity;
    for (ntl_entity child = ntl_context_first_child(context, entity); child;
         child = ntl_context_next_sibling(context, child)) {
        count_in(context, all, child);
    }
}

static void take_census(ntl_context *context, census *all)
{
    all->count = 0;
    ntl_query query;
    ntl_query_begin(&query, context, NULL, 0);
    for (ntl_entity entity; (entity = ntl_query_next(&query));) {
        if (!ntl_context_parent(context, entity)) {
            count_in(context, all, entity);
        }
    }
}

static ntl_entity anyone(census *all)
{
    return all->count ? all->entities[draw(all) % all->count] : 0;
}

static void scramble(census *all, const ntl_type *type, unsigned char *value)
{
    uint32_t count = type->count;
    switch (type->kind) {
    case NTL_KIND_BOOL:
        *value = draw(all) % 2;
        break;
    case NTL_KIND_STRING:
        snprintf((char *)value, type->size, "%s", draw(all) % 2 ? "Goblin" : "\t\xC3\xA9\"");
        break;
    case NTL_KIND_ENTITY:
        *(ntl_entity *)value = anyone(all);
        break;
    case NTL_KIND_PROTOTYPE:
        *(ntl_id *)value = PICK(all, prototypes);
        break;
    case NTL_KIND_ENUM:
        *(int32_t *)value = type->members[draw(all) % count].value;
        break;
    case NTL_KIND_STRUCT:
        for (uint32_t i = 0; i < count; i++) {
            if (!type->fields[i].transient) {
                scramble(all, type->fields[i].type, value + type->fields[i].offset);
            }
        }
        break;
    case NTL_KIND_LIST:
    case NTL_KIND_ARRAY:
        if (type->kind == NTL_KIND_LIST) {
            count = *(uint32_t *)value = (uint32_t)(draw(all) % (count + 1));
        }
        for (size_t i = 0; i < count; i++) {
            scramble(all, type->element, value + type->items_offset + i * type->element->size);
        }
        break;
    default:
        for (uint32_t i = 0; i < type->size; i++) {
            value[i] = draw(all) % 2 ? (unsigned char)draw(all)
                                     : PICK(all, ((unsigned char[]){0, 0, 0x7F, 0x80, 0xFF}));
        }
        break;
    }
}

/* Many of these calls are refused, which is as good as any other outcome. */
static void change(ntl_context *context, void *data)
{
    census *all = data;
    take_census(context, all);
    ntl_entity entity = anyone(all);
    ntl_entity other = anyone(all);
    ntl_id component = PICK(all, components);
    ntl_attribute attribute = {PICK(all, names), (ntl_attribute_kind)(draw(all) % 5), {0}};
    switch (draw(all) % 12) {
    case 0:
        ntl_context_spawn(context, PICK(all, prototypes), NULL, 0);
        scramble(all, Camp_schema.globals, ntl_context_globals(context));
        break;
    case 1:
        ntl_context_destroy(context, ntl_context_first_child(context, entity));
        break;
    case 2:
        entity = ntl_context_spawn(context, PICK(all, prototypes), NULL, 0);
        ntl_context_attach(context, entity, other, attribute.name);
        break;
    case 3:
        ntl_context_attach(context, entity, other, attribute.name);
        break;
    case 4:
        ntl_context_attach(context, entity, ntl_context_parent(context, entity),
                           draw(all) % 2 ? "Turret" : "Driver");
        break;
    case 5:
    case 6:
        component = ntl_context_component_at(context, entity, draw(all) % 3);
        if (ntl_context_remove(context, entity, component) == NTL_OK && draw(all) % 2) {
            ntl_context_add(context, entity, &(ntl_initializer){.component = component}, 1, NULL);
        }
        break;
    case 7:
    case 8:
        attribute.as.integer = (int64_t)draw(all);
        if (attribute.kind == NTL_ATTRIBUTE_STRING) {
            attribute.as.string = PICK(all, names);
        } else if (attribute.kind == NTL_ATTRIBUTE_BOOL) {
            attribute.as.boolean = draw(all) % 2;
        }
        ntl_context_set_attribute(context, entity, &attribute);
        break;
    default:
        if (ntl_context_add(context, entity, &(ntl_initializer){.component = component}, 1, NULL) ==
            NTL_OK) {
            scramble(all, ntl_type_of(&Camp_schema, component),
                     ntl_context_get(context, entity, component));
        }
        break;
    }
}

static void dump_entity(const census *all, ntl_entity entity)
{
    size_t number = all->count;
    while (number && all->entities[number - 1] != entity) {
        number--;
    }
    fprintf(all->dump, " @%zu", number);
}

static void dump_real(const census *all, double real)
{
    fprintf(all->dump, isnan(real) ? " nan" : " %a", real);
}

static void dump_value(const census *all, const ntl_type *type, const unsigned char *value)
{
    uint32_t count = type->kind == NTL_KIND_LIST ? *(const uint32_t *)value : type->count;
    if (type->kind == NTL_KIND_STRUCT || type->element) {
        fprintf(all->dump, " %s of %u", type->name, (unsigned)count);
        for (size_t i = 0; i < count; i++) {
            dump_value(all, type->element ? type->element : type->fields[i].type,
                       value + (type->element ? type->items_offset + i * type->element->size
                                              : type->fields[i].offset));
        }
    } else if (type->kind == NTL_KIND_ENTITY) {
        dump_entity(all, *(const ntl_entity *)value);
    } else if (type->kind == NTL_KIND_STRING) {
        fprintf(all->dump, " <%s>", (const char *)value);
    } else if (type->kind == NTL_KIND_DOUBLE) {
        dump_real(all, *(const double *)value);
    } else if (type->kind >= NTL_KIND_FLOAT && type->kind <= NTL_KIND_VEC4) {
        for (size_t i = 0; i < type->size / sizeof(float); i++) {
            dump_real(all, ((const float *)value)[i]);
        }
    } else {
        for (size_t i = 0; i < type->size; i++) {
            fprintf(all->dump, " %02x", value[i]);
        }
    }
}

static void dump_world(ntl_context *context, void *data)
{
    census *all = data;
    take_census(context, all);
    dump_value(all, Camp_schema.globals, ntl_context_globals(context));
    for (size_t number = 0; number < all->count; number++) {
        ntl_entity entity = all->entities[number];
        const char *name = ntl_context_name(context, entity);
        fprintf(all->dump, "\n%x <%s>", ntl_context_prototype(context, entity), name ? name : "-");
        dump_entity(all, ntl_context_parent(context, entity));
        ntl_id id;
        for (size_t i = 0; (id = ntl_context_component_at(context, entity, i)); i++) {
            dump_value(all, ntl_type_of(&Camp_schema, id), ntl_context_get(context, entity, id));
        }
        const ntl_attribute *own;
        for (size_t i = 0; (own = ntl_context_attribute_at(context, entity, i)); i++) {
            static const ntl_type types[] = {
                [NTL_ATTRIBUTE_INTEGER] = {.kind = NTL_KIND_INT64, .size = sizeof(int64_t)},
                [NTL_ATTRIBUTE_FLOAT] = {.kind = NTL_KIND_DOUBLE},
                [NTL_ATTRIBUTE_STRING] = {.kind = NTL_KIND_STRING},
                [NTL_ATTRIBUTE_BOOL] = {.kind = NTL_KIND_BOOL, .size = sizeof(bool)}};
            fprintf(all->dump, " <%s>=", own->name);
            dump_value(all, &types[own->kind],
                       own->kind == NTL_ATTRIBUTE_STRING ? own->as.string : (const void *)&own->as);
        }
    }
}

/* The caller frees it. */
static char *dump(stage *on, census *all)
{
    char *text = NULL;
    size_t size = 0;
    all->dump = open_memstream(&text, &size);
    assert_non_null(all->dump);
    assert_int_equal(ntl_call(on->gateway, dump_world, all), NTL_OK);
    fclose(all->dump);
    return text;
}

static void any_world_loads_again_as_it_was(void **state)
{
    stage *on = *state;
    for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
        census all = {.seed = seed};
        restart(on, (ntl_limits){0});
        for (int i = 0; i < CHANGES; i++) {
            ntl_call(on->gateway, change, &all);
        }
        char *before = dump(on, &all);
        char *text = strdup(write_out(on, NULL));
        assert_true(text && all.count > 10);

        restart(on, (ntl_limits){0});
        if (ntl_scene_load_memory(on->gateway, text, on->written.size, NULL, NULL) != NTL_OK) {
            fail_msg("%s", ntl_gateway_error(on->gateway));
        }
        char *after = dump(on, &all);
        assert_string_equal(before, after);
        assert_string_equal(write_out(on, NULL), text);
        free(after);
        free(text);
        free(before);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(any_world_loads_again_as_it_was, open_inline, shut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
