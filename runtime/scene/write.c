/* Writing a scene: first every entity gets a key, so that fields can then refer to any of them. */
#include "base/unicode.h"
#include "platform/c_locale.h"
#include "report.h"
#include "write_values.h"

#include <ntl/ntl.h>

#include <string.h>

/* How many children of one prototype the latest parent has had to number. */
typedef struct tally {
    uint32_t parent;
    uint32_t count;
} tally;

static uint32_t count_items(const scene_writer *writer)
{
    return (uint32_t)(writer->items.size / sizeof(scene_item));
}

/* A '#' is kept for the keys that are made up. */
static bool may_be_attribute_key(const scene_writer *writer, const char *name)
{
    return !strchr(name, '#') && !ntl_scene_look_up(&writer->vocabulary, NTL_FIRST_COMPONENT, name);
}

static bool may_be_child_key(const scene_writer *writer, uint32_t parent, const char *name)
{
    if (!name || !ntl_scene_is_step(name) || !ntl_utf8_is_valid(name, strlen(name))) {
        return false;
    }
    return parent ? may_be_attribute_key(writer, name) &&
                        !ntl_context_attribute(writer->context,
                                               ntl_scene_item(writer, parent)->entity, name)
                  : !strchr(name, '#') && strcmp(name, "globals") != 0;
}

static void add_item(scene_writer *writer, tally *tallies, uint32_t parent, ntl_entity entity,
                     const char *name)
{
    scene_handle handle = {entity, count_items(writer)};
    scene_item item = {.entity = entity,
                       .prototype = ntl_context_prototype(writer->context, entity),
                       .name = name,
                       .parent = parent,
                       .depth = ntl_scene_item(writer, parent)->depth + 1};
    if (!may_be_child_key(writer, parent, name)) {
        tally *own = &tallies[item.prototype - NTL_FIRST_PROTOTYPE];
        *own = (tally){parent, own->parent == parent ? own->count + 1 : 1};
        item.ordinal = own->count;
    }
    if (item.depth > NTL_SCENE_MAX_DEPTH) {
        ntl_scene_give_up(writer, NTL_LIMIT, "the world has more levels than a scene may have");
    } else if (handle.number > NTL_SCENE_MAX_ENTITIES) {
        ntl_scene_give_up(writer, NTL_LIMIT, "the world has more entities than a scene may have");
    } else if (ntl_scene_push(&writer->arena, &writer->items, &item, sizeof item) &&
               ntl_scene_push(&writer->arena, &writer->numbers, &handle, sizeof handle)) {
        ntl_scene_item(writer, parent)->child_count++;
    } else {
        ntl_scene_give_up(writer, NTL_NO_MEMORY, NULL);
    }
}

static void add_roots(scene_writer *writer, tally *tallies)
{
    const ntl_scene *scene = writer->desc->names;
    ntl_buffer named = writer->arena.empty;
    for (uint32_t number = 1; number <= ntl_scene_count(scene); number++) {
        scene_handle handle = {scene->entities[number - 1], number};
        if (!ntl_scene_entry(scene, number)->parent &&
            !ntl_scene_push(&writer->arena, &named, &handle, sizeof handle)) {
            ntl_scene_give_up(writer, NTL_NO_MEMORY, NULL);
        }
    }
    ntl_scene_sort_handles(&named);
    ntl_query query;
    ntl_query_begin(&query, writer->context, NULL, 0);
    for (ntl_entity entity; writer->status == NTL_OK && (entity = ntl_query_next(&query));) {
        if (!ntl_context_parent(writer->context, entity)) {
            uint32_t number = ntl_scene_number_of(&named, entity);
            add_item(writer, tallies, 0, entity,
                     number ? ntl_scene_entry(scene, number)->key : NULL);
        }
    }
    ntl_buffer_free(&named);
}

static void gather(scene_writer *writer, tally *tallies)
{
    const ntl_context *context = writer->context;
    for (uint32_t number = 0; writer->status == NTL_OK && number < count_items(writer); number++) {
        ntl_entity parent = ntl_scene_item(writer, number)->entity;
        ntl_scene_item(writer, number)->first_child = count_items(writer);
        if (!parent) {
            add_roots(writer, tallies);
        }
        for (ntl_entity child = ntl_context_first_child(context, parent);
             child && writer->status == NTL_OK; child = ntl_context_next_sibling(context, child)) {
            add_item(writer, tallies, number, child, ntl_context_name(context, child));
        }
    }
    ntl_scene_sort_handles(&writer->numbers);
}

/* Begins a member under a key that no other can have, since its own name will not do. */
static void begin_renamed(scene_writer *writer, const char *key, size_t ordinal, const char *type,
                          const char *name)
{
    ntl_json_writer *json = &writer->json;
    ntl_json_begin_string(json, NULL);
    ntl_json_piece(json, key, SIZE_MAX);
    ntl_scene_put_ordinal(writer, ordinal);
    ntl_json_end_key(json);
    ntl_json_begin(json, NULL, '{', NTL_JSON_FLAT);
    ntl_json_string(json, "type", type);
    ntl_json_string(json, "name", name);
}

/* Sets `expected` to what a load would give the entity if the file named no component. */
static void expect_components(scene_writer *writer, const scene_item *item)
{
    const ntl_schema *schema = writer->schema;
    const ntl_child *declared = NULL;
    if (item->parent) {
        ntl_id parents = ntl_scene_item(writer, item->parent)->prototype;
        declared = ntl_scene_declared_child(ntl_scene_prototype(schema, parents), item->name);
    }
    ntl_scene_layout_reset(&writer->expected, schema, item->prototype,
                           declared && declared->prototype == item->prototype ? declared : NULL);
}

/* Only removing one of its first components and adding it again makes this necessary. */
static void put_order(scene_writer *writer, ntl_entity entity)
{
    ntl_context *context = writer->context;
    size_t index = 0;
    bool is_usual = true;
    for (uint32_t i = 0; is_usual && i < writer->expected.count; i++) {
        ntl_id component = writer->expected.components[i];
        is_usual = !ntl_context_peek(context, entity, component) ||
                   ntl_context_component_at(context, entity, index++) == component;
    }
    if (is_usual) {
        return;
    }
    ntl_json_begin(&writer->json, "order", '[', NTL_JSON_FLAT);
    ntl_id component;
    for (index = 0; (component = ntl_context_component_at(context, entity, index)); index++) {
        ntl_json_string(&writer->json, NULL, ntl_name_of(writer->schema, component));
    }
    ntl_json_end(&writer->json, ']');
}

static void put_components(scene_writer *writer, ntl_entity entity)
{
    ntl_context *context = writer->context;
    ntl_id component;
    for (size_t i = 0; (component = ntl_context_component_at(context, entity, i)); i++) {
        const ntl_type *type = ntl_type_of(writer->schema, component);
        ntl_json_key(&writer->json, type->name);
        ntl_scene_put_value(writer, type, ntl_context_peek(context, entity, component));
    }
    for (uint32_t i = 0; i < writer->expected.count; i++) {
        if (!ntl_context_peek(context, entity, writer->expected.components[i])) {
            ntl_json_string(&writer->json,
                            ntl_name_of(writer->schema, writer->expected.components[i]), NULL);
        }
    }
}

static void put_attributes(scene_writer *writer, ntl_entity entity)
{
    size_t renamed = 0;
    const ntl_attribute *attribute;
    for (size_t i = 0; (attribute = ntl_context_attribute_at(writer->context, entity, i)); i++) {
        const char *type = ntl_scene_kind_name(attribute->kind);
        if (may_be_attribute_key(writer, attribute->name)) {
            ntl_json_begin(&writer->json, attribute->name, '{', NTL_JSON_FLAT);
            ntl_json_string(&writer->json, "type", type);
        } else {
            begin_renamed(writer, "", ++renamed, type, attribute->name);
        }
        ntl_json_key(&writer->json, "value");
        ntl_scene_put_attribute(writer, attribute);
        ntl_json_end(&writer->json, '}');
    }
}

static void put_lost_children(scene_writer *writer, uint32_t number)
{
    const scene_item *item = ntl_scene_item(writer, number);
    const ntl_prototype *prototype = ntl_scene_prototype(writer->schema, item->prototype);
    for (uint32_t i = 0; i < prototype->child_count; i++) {
        const char *name = prototype->children[i].name;
        if (ntl_context_child(writer->context, item->entity, name)) {
            continue;
        }
        if (may_be_child_key(writer, number, name)) {
            ntl_json_string(&writer->json, name, NULL);
        } else {
            begin_renamed(writer, "no child", i + 1, NULL, name);
            ntl_json_end(&writer->json, '}');
        }
    }
}

static void put_children(scene_writer *writer, const scene_item *parent)
{
    ntl_json_writer *json = &writer->json;
    for (uint32_t i = 0; i < parent->child_count && writer->status == NTL_OK; i++) {
        const scene_item *item = ntl_scene_item(writer, parent->first_child + i);
        ntl_json_begin_string(json, NULL);
        ntl_scene_put_key(writer, item);
        ntl_json_end_key(json);
        ntl_json_begin(json, NULL, '{', NTL_JSON_FLAT);
        ntl_json_string(json, "type", ntl_name_of(writer->schema, item->prototype));
        if (item->ordinal && parent->entity) {
            ntl_json_string(json, "name", item->name);
        }
        expect_components(writer, item);
        put_order(writer, item->entity);
        ntl_json_begin(json, "value", '{', NTL_JSON_SPREAD);
        put_components(writer, item->entity);
        put_attributes(writer, item->entity);
        put_lost_children(writer, parent->first_child + i);
        put_children(writer, item);
        ntl_json_end(json, '}');
        ntl_json_end(json, '}');
    }
}

static void write_world(scene_writer *writer)
{
    scene_arena *arena = &writer->arena;
    const ntl_schema *schema = writer->schema;
    scene_item top = {.entity = writer->desc->parent};
    tally *tallies = ntl_scene_allocate(arena, schema->prototype_count * sizeof *tallies);
    if (!tallies || !ntl_scene_learn(&writer->vocabulary, arena, schema) ||
        !ntl_scene_layout_open(&writer->expected, arena, schema) ||
        !ntl_scene_push(arena, &writer->items, &top, sizeof top)) {
        ntl_scene_give_up(writer, NTL_NO_MEMORY, NULL);
        return;
    }
    gather(writer, tallies);
    if (writer->status != NTL_OK) {
        return;
    }
    ntl_scene_start_text(writer);
    ntl_json_begin(&writer->json, NULL, '{', NTL_JSON_SPREAD);
    if (!top.entity && schema->globals->count) {
        ntl_json_key(&writer->json, "globals");
        ntl_scene_put_value(writer, schema->globals, ntl_context_globals(writer->context));
    }
    put_children(writer, ntl_scene_item(writer, 0));
    ntl_json_end(&writer->json, '}');
    writer->json.write(writer, "\n", 1);
}

/* printf spells numbers by the locale, and JSON does not. */
static void write_in_c_locale(scene_writer *writer)
{
    void *locale = ntl_c_locale_open();
    if (!locale) {
        ntl_scene_give_up(writer, NTL_NO_MEMORY, NULL);
        return;
    }
    void *before = ntl_c_locale_swap(locale);
    write_world(writer);
    ntl_c_locale_swap(before);
    ntl_c_locale_close(locale);
}

static void write_on_worker(ntl_context *context, void *data)
{
    static const uint64_t zeros[sizeof((ntl_scene_write_desc){0}.reserved) / sizeof(uint64_t)];
    scene_writer *writer = data;
    writer->context = context;
    writer->schema = ntl_context_schema(context);
    if (memcmp(writer->desc->reserved, zeros, sizeof zeros) != 0) {
        ntl_scene_give_up(writer, NTL_INVALID, "the descriptor's reserved fields must be zero");
    } else if (writer->desc->parent && !ntl_context_alive(context, writer->desc->parent)) {
        ntl_scene_give_up(writer, NTL_GONE, "the parent is gone");
    } else if (writer->status == NTL_OK) {
        write_in_c_locale(writer);
    }
}

ntl_status ntl_scene_write_memory(ntl_gateway *gateway, ntl_buffer *buffer,
                                  const ntl_scene_write_desc *desc)
{
    static const ntl_scene_write_desc defaults;
    ntl_buffer empty = ntl_gateway_buffer(gateway);
    scene_writer writer = {.desc = desc ? desc : &defaults,
                           .arena = {.empty = empty},
                           .items = empty,
                           .numbers = empty,
                           .text = empty};
    if (!buffer) {
        ntl_scene_give_up(&writer, NTL_INVALID, "the buffer is NULL");
    }
    ntl_status status = ntl_inspect(gateway, write_on_worker, &writer);
    if (status == NTL_OK && writer.status != NTL_OK) {
        scene_report report = {.gateway = gateway, .file = "cannot write a scene"};
        ntl_scene_report(&report, writer.status, ": %s", writer.reason);
        status = ntl_scene_conclude(&report);
    }
    if (status != NTL_OK) {
        ntl_buffer_free(&writer.text);
    }
    if (buffer) {
        *buffer = writer.text;
    }
    ntl_buffer_free(&writer.numbers);
    ntl_buffer_free(&writer.items);
    ntl_scene_release(&writer.arena);
    return status;
}

ntl_status ntl_scene_write(ntl_gateway *gateway, const char *path, const ntl_scene_write_desc *desc)
{
    ntl_buffer text;
    ntl_status status = ntl_scene_write_memory(gateway, &text, desc);
    if (status != NTL_OK) {
        return status;
    }
    status = ntl_write_file(gateway, path, text.data, text.size);
    if (status != NTL_OK) {
        ntl_gateway_log(gateway, NTL_LOG_ERROR, ntl_gateway_error(gateway));
    }
    ntl_buffer_free(&text);
    return status;
}
