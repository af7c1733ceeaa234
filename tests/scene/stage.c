#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    OUTLINE_BYTES = 1024
};

static void keep_entry(void *user, const ntl_log_entry *entry)
{
    journal_add(&((stage *)user)->log, entry);
}

static void keep_line(void *user, const char *line, size_t length)
{
    char *printed = ((stage *)user)->printed;
    size_t used = strlen(printed);
    snprintf(printed + used, PRINTED_BYTES - used, "%.*s\n", (int)length, line);
}

void restart(stage *on, ntl_limits limits)
{
    ntl_world_destroy(on->world);
    on->world = ntl_world_create(&(ntl_world_desc){.schema = &Camp_schema,
                                                   .threading = on->threading,
                                                   .allocator = ledger_allocator(&on->accounts),
                                                   .log = keep_entry,
                                                   .print = keep_line,
                                                   .user = on,
                                                   .limits = limits});
    assert_non_null(on->world);
    on->gateway = ntl_world_gateway(on->world);
    *on->printed = '\0';
}

static int open_stage(void **state, ntl_threading threading)
{
    stage *on = *state = calloc(1, sizeof *on);
    if (!on) {
        return -1;
    }
    on->threading = threading;
    journal_open(&on->log);
    restart(on, (ntl_limits){0});
    return 0;
}

int open_threaded(void **state)
{
    return open_stage(state, NTL_THREADED);
}

int open_inline(void **state)
{
    return open_stage(state, NTL_INLINE);
}

int shut(void **state)
{
    stage *on = *state;
    ntl_world_destroy(on->world);
    ntl_scene_free(on->scene);
    ntl_buffer_free(&on->written);
    size_t leaked = on->accounts.bytes;
    bool is_read = journal_is_read(&on->log);
    journal_close(&on->log);
    free(on);
    assert_int_equal(leaked, 0);
    assert_true(is_read);
    return 0;
}

char *requote(const char *text)
{
    char *copy = strdup(text);
    assert_non_null(copy);
    for (char *letter = copy; (letter = strpbrk(letter, "'`")); letter++) {
        *letter = *letter == '`' ? '\'' : '"';
    }
    return copy;
}

ntl_status try_load(stage *on, const char *text, const ntl_scene_load_desc *desc)
{
    char *json = requote(text);
    ntl_scene_free(on->scene);
    ntl_status status = ntl_scene_load_memory(on->gateway, json, strlen(json), desc, &on->scene);
    free(json);
    return status;
}

void load(stage *on, const char *text)
{
    if (try_load(on, text, NULL) != NTL_OK) {
        fail_msg("%s", ntl_gateway_error(on->gateway));
    }
}

void refuse(stage *on, const char *text, ntl_status status, const char *error)
{
    ntl_status found = try_load(on, text, NULL);
    assert_string_equal(found == NTL_OK ? text : ntl_gateway_error(on->gateway), error);
    assert_int_equal(found, status);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, error));
    assert_true(journal_is_read(&on->log));
    assert_null(on->scene);
    assert_int_equal(count_entities(on), 0);
}

const char *write_out(stage *on, const ntl_scene_write_desc *desc)
{
    ntl_buffer_free(&on->written);
    assert_int_equal(ntl_scene_write_memory(on->gateway, &on->written, desc), NTL_OK);
    assert_int_equal(strlen(on->written.data), on->written.size);
    return on->written.data;
}

ntl_entity at(const stage *on, const char *path)
{
    ntl_entity entity = ntl_scene_find(on->scene, path);
    if (!entity) {
        fail_msg("the scene has no %s", path);
    }
    return entity;
}

size_t count_entities(stage *on)
{
    size_t count = 0;
    assert_int_equal(ntl_list_entities(on->gateway, NULL, 0, &count), NTL_OK);
    return count;
}

void expect_printed(stage *on, const char *lines)
{
    ntl_flush(on->gateway);
    for (char *tab = on->printed; (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
    assert_string_equal(on->printed, lines);
    *on->printed = '\0';
}

typedef struct sketch {
    ntl_entity entity;
    char text[OUTLINE_BYTES];
} sketch;

static void append(sketch *drawn, const char *before, const char *word)
{
    size_t used = strlen(drawn->text);
    snprintf(drawn->text + used, sizeof drawn->text - used, "%s%s", before, word);
}

static void draw(ntl_context *context, void *data)
{
    sketch *drawn = data;
    ntl_entity entity = drawn->entity;
    ntl_id id = ntl_context_prototype(context, entity);
    append(drawn, "", id ? ntl_name_of(&Camp_schema, id) : "gone");
    size_t count = 0;
    for (; (id = ntl_context_component_at(context, entity, count)); count++) {
        append(drawn, count ? " " : "(", ntl_name_of(&Camp_schema, id));
    }
    append(drawn, "", count ? ")" : "");
    ntl_entity first = ntl_context_first_child(context, entity);
    for (ntl_entity child = first; child; child = ntl_context_next_sibling(context, child)) {
        const char *name = ntl_context_name(context, child);
        bool is_found = !name || ntl_context_child(context, entity, name) == child;
        append(drawn, child == first ? "[" : " ", name ? name : "-");
        append(drawn, is_found ? ":" : " is not found by name:", "");
        drawn->entity = child;
        draw(context, drawn);
    }
    append(drawn, "", first ? "]" : "");
}

void expect_outline(stage *on, ntl_entity entity, const char *outline)
{
    sketch drawn = {.entity = entity};
    assert_int_equal(ntl_call(on->gateway, draw, &drawn), NTL_OK);
    assert_string_equal(drawn.text, outline);
}

typedef struct attribute_call {
    ntl_entity entity;
    ntl_attribute attribute;
    ntl_status status;
} attribute_call;

static void get_on_worker(ntl_context *context, void *data)
{
    attribute_call *call = data;
    const ntl_attribute *found = ntl_context_attribute(context, call->entity, call->attribute.name);
    call->attribute = found ? *found : (ntl_attribute){0};
}

ntl_attribute attribute_of(stage *on, ntl_entity entity, const char *name)
{
    attribute_call call = {.entity = entity, .attribute.name = name};
    assert_int_equal(ntl_call(on->gateway, get_on_worker, &call), NTL_OK);
    return call.attribute;
}

static void set_on_worker(ntl_context *context, void *data)
{
    attribute_call *call = data;
    call->status = ntl_context_set_attribute(context, call->entity, &call->attribute);
}

ntl_status set_attribute(stage *on, ntl_entity entity, ntl_attribute attribute)
{
    attribute_call call = {.entity = entity, .attribute = attribute};
    assert_int_equal(ntl_call(on->gateway, set_on_worker, &call), NTL_OK);
    return call.status;
}

#define DEFINE_READER(name)                                                      \
    DECLARE_READER(name)                                                         \
    {                                                                            \
        Camp_##name value = Camp_##name##_default;                               \
        assert_int_equal(Camp_read_##name(on->gateway, entity, &value), NTL_OK); \
        return value;                                                            \
    }
DEFINE_READER(Health)
DEFINE_READER(Armor)
DEFINE_READER(Shield)
DEFINE_READER(Follow)
DEFINE_READER(Sprite)
DEFINE_READER(Awkward)
DEFINE_READER(Numbers)
DEFINE_READER(Things)
DEFINE_READER(Toil)

Camp_globals globals_of(stage *on)
{
    Camp_globals globals;
    assert_int_equal(ntl_read_globals(on->gateway, &globals, sizeof globals), NTL_OK);
    return globals;
}
