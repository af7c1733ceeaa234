#include "schema/code.h"

#include "schema/binding.h"
#include "schema/handlers.h"
#include "schema/types.h"
#include "schema/values.h"
#include "schema/versions.h"

enum {
    STATE_COUNT = 3
};

void ntl_read_constants(ntl_schema_reader *reader)
{
    uint32_t count = ntl_reader_enter_list(reader, "constants");
    ntl_constant *constants = ntl_reader_allocate(reader, count, sizeof *constants);
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_enter_item(reader, i);
        const char *name = ntl_reader_name(reader);
        ntl_reader_push(reader, "type");
        const ntl_type *type = ntl_take_type(reader);
        void *value = ntl_reader_allocate(reader, 1, type->size);
        ntl_reader_push(reader, "value");
        ntl_take_value(reader, type, value);
        constants[i] = (ntl_constant){name, type, value};
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    reader->schema->constants = count ? constants : NULL;
    reader->schema->constant_count = count;
}

static const char *const *read_strings(ntl_schema_reader *reader, const char *key, uint32_t *count)
{
    *count = ntl_reader_enter_list(reader, key);
    const char **strings = ntl_reader_allocate(reader, *count, sizeof *strings);
    for (uint32_t i = 0; i < *count; i++) {
        ntl_reader_push_item(reader, i);
        strings[i] = ntl_reader_take_string(reader);
    }
    ntl_reader_leave(reader);
    return *count ? strings : NULL;
}

static const char *read_file(ntl_schema_reader *reader)
{
    const ntl_schema *schema = reader->schema;
    return schema->files[ntl_reader_integer(reader, "file", 1, schema->file_count) - 1];
}

static uint32_t read_line(ntl_schema_reader *reader)
{
    return (uint32_t)ntl_reader_integer(reader, "line", 1, UINT32_MAX);
}

static void read_link(ntl_schema_reader *reader, ntl_handler *handler)
{
    handler->on = ntl_reader_string(reader, "on");
    ntl_reader_expect(reader, handler->message >= NTL_FIRST_DECLARED_MESSAGE ||
                                  handler->message == NTL_MESSAGE_DESTROYED);
    if (ntl_reader_flag(reader, "on_component")) {
        handler->on_component = ntl_reader_id(reader, "on_component", NTL_FIRST_COMPONENT);
        const ntl_field *field =
            ntl_find_field(ntl_type_of(reader->schema, handler->on_component), handler->on);
        ntl_reader_expect(reader, field && field->type->kind == NTL_KIND_ENTITY);
        ((ntl_field *)field)->indexed = true;
    }
}

static void read_handler(ntl_schema_reader *reader, ntl_handler *handler)
{
    handler->component = ntl_reader_id(reader, "component", NTL_FIRST_COMPONENT);
    handler->message = ntl_reader_id(reader, "message", NTL_FIRST_MESSAGE);
    handler->order =
        (uint32_t)ntl_reader_integer(reader, "state", 0, STATE_COUNT - 1) * NTL_ORDERS_PER_STATE;
    handler->order += (uint32_t)ntl_reader_integer(reader, "priority", 0, NTL_ORDERS_PER_STATE - 1);
    if (ntl_reader_flag(reader, "on")) {
        read_link(reader, handler);
    }
    handler->file = read_file(reader);
    handler->line = read_line(reader);
    handler->digest = ntl_reader_bits(reader, "digest");
    if (ntl_reader_flag(reader, "native")) {
        handler->native = ntl_reader_string(reader, "native");
        ntl_bind_native(reader, handler);
    }
}

static void read_handlers(ntl_schema_reader *reader)
{
    ntl_schema *schema = reader->schema;
    const ntl_schema *compiled = reader->opened->compiled;
    bool may_bind = compiled && !ntl_has_renumbered(compiled, schema);
    uint32_t count = ntl_reader_enter_list(reader, "handlers");
    ntl_handler *handlers = ntl_reader_allocate(reader, count, sizeof *handlers);
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_enter_item(reader, i);
        read_handler(reader, &handlers[i]);
        ntl_reader_leave(reader);
        ntl_component *component =
            (ntl_component *)&schema->components[handlers[i].component - NTL_FIRST_COMPONENT];
        component->first_handler = component->handler_count ? component->first_handler : i;
        ntl_reader_expect(reader, component->first_handler + component->handler_count++ == i);
        const ntl_handler *built = may_bind ? ntl_find_same_handler(compiled, &handlers[i]) : NULL;
        if (built && !built->native) {
            ntl_take_code(&handlers[i], built);
        }
    }
    ntl_reader_leave(reader);
    schema->handlers = count ? handlers : NULL;
    schema->handler_count = count;
}

/* The record is at hand. Its fields are listed in their order. */
static void mark_fields(ntl_schema_reader *reader, bool as_indexed)
{
    const ntl_type *type = reader->schema->globals;
    if (ntl_reader_flag(reader, "component")) {
        type = ntl_type_of(reader->schema, ntl_reader_id(reader, "component", NTL_FIRST_COMPONENT));
    }
    for (uint32_t i = 0, at = 0, count = ntl_reader_enter_list(reader, "fields"); i < count; i++) {
        ntl_reader_expect(reader,
                          ntl_reader_push_item(reader, i) == LUA_TSTRING && type->count > 0);
        const char *name = lua_tostring(reader->lua, -1);
        for (uint32_t tried = 1; strcmp(type->fields[at].name, name) != 0; tried++) {
            ntl_reader_expect(reader, tried < type->count);
            at = (at + 1) % type->count;
        }
        ntl_field *field = (ntl_field *)&type->fields[at];
        *(as_indexed ? &field->indexed : &field->stored) = true;
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
}

static void read_marks(ntl_schema_reader *reader, const char *key, bool as_indexed)
{
    for (uint32_t i = 0, count = ntl_reader_enter_list(reader, key); i < count; i++) {
        ntl_reader_enter_item(reader, i);
        mark_fields(reader, as_indexed);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
}

static void read_tests(ntl_schema_reader *reader)
{
    uint32_t count = ntl_reader_enter_list(reader, "tests");
    ntl_test *tests = ntl_reader_allocate(reader, count, sizeof *tests);
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_enter_item(reader, i);
        tests[i].name = ntl_reader_string(reader, "name");
        tests[i].file = read_file(reader);
        tests[i].line = read_line(reader);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    reader->schema->tests = count ? tests : NULL;
    reader->schema->test_count = count;
}

static void read_body(ntl_schema_reader *reader, ntl_body *body)
{
    body->key = ntl_reader_bits(reader, "key");
    body->file = read_file(reader);
    body->line_count = ntl_reader_enter_list(reader, "lines");
    uint32_t *lines = ntl_reader_allocate(reader, body->line_count, sizeof *lines);
    for (uint32_t i = 0; i < body->line_count; i++) {
        ntl_reader_push_item(reader, i);
        lines[i] = (uint32_t)ntl_reader_take_integer(reader, 1, UINT32_MAX);
    }
    ntl_reader_leave(reader);
    body->lines = lines;
}

static void read_bodies(ntl_schema_reader *reader)
{
    uint32_t count = ntl_reader_enter_list(reader, "bodies");
    ntl_body *bodies = ntl_reader_allocate(reader, count, sizeof *bodies);
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_enter_item(reader, i);
        read_body(reader, &bodies[i]);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    reader->schema->bodies = count ? bodies : NULL;
    reader->schema->body_count = count;
}

static void read_waits(ntl_schema_reader *reader)
{
    uint32_t count = ntl_reader_enter_list(reader, "waits") / 4;
    ntl_wait_node *nodes = ntl_reader_allocate(reader, count, sizeof *nodes);
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_push_item(reader, 4 * i);
        nodes[i].key = (uint64_t)ntl_reader_take_integer(reader, INT64_MIN, INT64_MAX);
        ntl_reader_push_item(reader, 4 * i + 1);
        nodes[i].bits = (uint64_t)ntl_reader_take_integer(reader, INT64_MIN, INT64_MAX);
        ntl_reader_push_item(reader, 4 * i + 2);
        nodes[i].first = (uint32_t)ntl_reader_take_integer(reader, 0, count);
        ntl_reader_push_item(reader, 4 * i + 3);
        nodes[i].count = (uint32_t)ntl_reader_take_integer(reader, 0, count - nodes[i].first);
    }
    ntl_reader_leave(reader);
    reader->schema->waits = count ? nodes : NULL;
    reader->schema->wait_count = count;
}

void ntl_read_code(ntl_schema_reader *reader)
{
    ntl_schema *schema = reader->schema;
    schema->debug = ntl_reader_flag(reader, "debug") || reader->built->debug;
    schema->mods = read_strings(reader, "mods", &schema->mod_count);
    schema->files = read_strings(reader, "files", &schema->file_count);
    ntl_read_constants(reader);
    read_handlers(reader);
    read_marks(reader, "stored", false);
    read_marks(reader, "indexed", true);
    read_tests(reader);
    read_bodies(reader);
    read_waits(reader);
}
