/* The checked schema as JSON. A key, once released, keeps its name and its meaning. */
#include "c_names.h"
#include "describe.h"
#include "number.h"
#include "pipes.h"
#include "sendings.h"

#include <inttypes.h>
#include <math.h>

enum {
    SCHEMA_FORMAT_VERSION = 1
};

struct describer {
    ntl_json_writer writer;
    struct arena *arena;
    const struct schema *schema;
    const struct findings *findings;
    const struct verdict *verdicts;
};

/* Writes an array with `put` called for each item of an ARRAY. */
#define PUT_EACH(describer, key, layout, list, put)             \
    do {                                                        \
        ntl_json_begin(&(describer)->writer, key, '[', layout); \
        for (size_t each = 0; each < (list).count; each++) {    \
            put(describer, (list).items[each]);                 \
        }                                                       \
        ntl_json_end(&(describer)->writer, ']');                \
    } while (0)

static void put_name(struct describer *describer, const char *name)
{
    ntl_json_string(&describer->writer, NULL, name);
}

/* `declared` is anything that starts with its declaration. */
static void put_reference(struct describer *describer, const void *declared)
{
    put_name(describer, ((const struct declaration *)declared)->name);
}

static void put_source(struct describer *describer, const struct source *source)
{
    put_name(describer, source->name);
}

static void put_location(ntl_json_writer *writer, struct span span)
{
    ntl_json_string(writer, "mod", span.source ? span.source->mod : NULL);
    if (!span.source) {
        ntl_json_literal(writer, "location", "null");
        return;
    }
    ntl_json_begin(writer, "location", '{', NTL_JSON_FLAT);
    ntl_json_string(writer, "file", span.source->name);
    ntl_json_integer(writer, "line", span_line(span));
    ntl_json_end(writer, '}');
}

/* Opens the object of a declaration, with the keys that all of them have. */
static void open_declaration(struct describer *describer, const struct declaration *declaration)
{
    ntl_json_writer *writer = &describer->writer;
    ntl_json_begin(writer, NULL, '{', NTL_JSON_SPREAD);
    ntl_json_string(writer, "name", declaration->name);
    ntl_json_string(writer, "c_name", declaration->c_name);
    ntl_json_string(writer, "doc", declaration->doc);
    PUT_EACH(describer, "was", NTL_JSON_FLAT, declaration->former_names, put_name);
    put_location(writer, declaration->span);
}

static void put_type(ntl_json_writer *writer, const char *key, const struct type *type)
{
    static const char *const kinds[] = {[TYPE_STRING] = "string",
                                        [TYPE_ENUM] = "enum",
                                        [TYPE_RECORD] = "struct",
                                        [TYPE_ARRAY] = "array",
                                        [TYPE_LIST] = "list",
                                        [TYPE_GROWING_LIST] = "growing_list",
                                        [TYPE_GROWING_STRING] = "growing_string",
                                        [TYPE_MAP] = "map",
                                        [TYPE_MESSAGE] = "message"};
    if (!type) {
        ntl_json_literal(writer, key, "null");
        return;
    }
    ntl_json_begin(writer, key, '{', NTL_JSON_FLAT);
    ntl_json_string(writer, "kind", kinds[type->kind] ? kinds[type->kind] : type->plain_name);
    ntl_json_string(writer, "name", type->name);
    ntl_json_integer(writer, "size", type->size);
    ntl_json_integer(writer, "alignment", type->alignment);
    if (type->length > 0) {
        ntl_json_integer(writer, "length", type->length);
    }
    if (type->kind == TYPE_MAP) {
        put_type(writer, "key", type_key_field(type)->type);
        put_type(writer, "value", type_value_field(type)->type);
        ntl_json_integer(writer, "value_offset", type_value_field(type)->offset);
        ntl_json_integer(writer, "entry_size", type->element->size);
    } else if (type->element) {
        put_type(writer, "element", type->element);
    }
    if (type->index_enum) {
        put_type(writer, "index", type->index_enum);
        ntl_json_begin(writer, "members", '[', NTL_JSON_FLAT);
        for (uint32_t i = 0; i < type->length; i++) {
            ntl_json_string(writer, NULL, type->members[i]->declaration.name);
        }
        ntl_json_end(writer, ']');
    }
    ntl_json_end(writer, '}');
}

static void put_real(ntl_json_writer *writer, const char *key, double real, bool is_float)
{
    struct arena *arena = ((struct text *)writer->user)->arena;
    if (isinf(real)) {
        ntl_json_string(writer, key, real < 0 ? "-inf" : "inf");
    } else {
        ntl_json_literal(writer, key,
                         is_float ? number_format_float(arena, (float)real)
                                  : number_format_double(arena, real));
    }
}

static void put_value(ntl_json_writer *writer, const char *key, const struct value *value);

static void put_aggregate(ntl_json_writer *writer, const char *key, const struct value *value)
{
    const struct record *record = value->type->record;
    uint32_t lanes = type_vector_size(value->type);
    ntl_json_begin(writer, key, record ? '{' : '[', NTL_JSON_FLAT);
    for (uint32_t i = 0; i < lanes; i++) {
        put_real(writer, NULL, value->as.vector[i], true);
    }
    for (uint32_t i = 0; lanes == 0 && i < value->as.aggregate.count; i++) {
        put_value(writer, record ? record->fields.items[i]->declaration.name : NULL,
                  value_item(value, i));
    }
    ntl_json_end(writer, record ? '}' : ']');
}

static void put_stored_message(ntl_json_writer *writer, const char *key, const struct value *value)
{
    if (value->is_zero) {
        ntl_json_literal(writer, key, "null");
        return;
    }
    ntl_json_begin(writer, key, '{', NTL_JSON_FLAT);
    put_value(writer, value_item(value, 0)->type->name, value_item(value, 0));
    ntl_json_end(writer, '}');
}

/* Many readers of JSON keep numbers as doubles, so 64 bits go in a string. */
static void put_value(ntl_json_writer *writer, const char *key, const struct value *value)
{
    struct arena *arena = ((struct text *)writer->user)->arena;
    switch (value->type->kind) {
    case TYPE_BOOL:
        ntl_json_boolean(writer, key, value->as.boolean);
        break;
    case TYPE_INT64:
        ntl_json_string(writer, key, arena_format(arena, "%" PRId64, value->as.integer));
        break;
    case TYPE_UINT64:
        ntl_json_string(writer, key, arena_format(arena, "%" PRIu64, (uint64_t)value->as.integer));
        break;
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        put_real(writer, key, value->as.real, value->type->kind == TYPE_FLOAT);
        break;
    case TYPE_STRING:
    case TYPE_GROWING_STRING:
        ntl_json_string(writer, key, value->as.string);
        break;
    case TYPE_MESSAGE:
        put_stored_message(writer, key, value);
        break;
    case TYPE_ENUM:
        ntl_json_string(writer, key, value->as.member->declaration.name);
        break;
    case TYPE_ENTITY:
        ntl_json_literal(writer, key, "null");
        break;
    case TYPE_PROTOTYPE:
        ntl_json_string(writer, key,
                        value->as.prototype ? value->as.prototype->declaration.name : NULL);
        break;
    default:
        if (type_is_integer(value->type)) {
            ntl_json_integer(writer, key, value->as.integer);
        } else {
            put_aggregate(writer, key, value);
        }
        break;
    }
}

static void put_flags(ntl_json_writer *writer, uint64_t flags)
{
    ntl_json_begin(writer, "flags", '[', NTL_JSON_FLAT);
    for (int bit = 0; flags != 0; bit++, flags >>= 1) {
        if (flags & 1) {
            ntl_json_integer(writer, NULL, bit);
        }
    }
    ntl_json_end(writer, ']');
}

static void put_constant(struct describer *describer, const struct constant *constant)
{
    open_declaration(describer, &constant->declaration);
    put_type(&describer->writer, "type", constant->value->type);
    put_value(&describer->writer, "value", constant->value);
    ntl_json_end(&describer->writer, '}');
}

static void put_member(struct describer *describer, const struct enum_member *member)
{
    open_declaration(describer, &member->declaration);
    ntl_json_integer(&describer->writer, "value", member->value);
    ntl_json_end(&describer->writer, '}');
}

static void put_enum(struct describer *describer, const struct enumeration *enumeration)
{
    open_declaration(describer, &enumeration->declaration);
    PUT_EACH(describer, "members", NTL_JSON_SPREAD, enumeration->members, put_member);
    ntl_json_end(&describer->writer, '}');
}

static void put_family(struct describer *describer, const struct family *family)
{
    open_declaration(describer, &family->declaration);
    ntl_json_integer(&describer->writer, "bit", family->declaration.index);
    ntl_json_end(&describer->writer, '}');
}

static void put_field(struct describer *describer, const struct field *field)
{
    ntl_json_writer *writer = &describer->writer;
    open_declaration(describer, &field->declaration);
    put_type(writer, "type", field->type);
    ntl_json_integer(writer, "offset", field->offset);
    ntl_json_boolean(writer, "transient", field->is_transient);
    ntl_json_boolean(writer, "indexed", field->is_indexed);
    ntl_json_boolean(writer, "families", field->holds_families);
    put_value(writer, "default", field->default_value);
    ntl_json_end(writer, '}');
}

static void put_record(struct describer *describer, const struct record *record)
{
    ntl_json_writer *writer = &describer->writer;
    enum declaration_kind kind = record->declaration.kind;
    open_declaration(describer, &record->declaration);
    if (kind == DECLARATION_MESSAGE || kind == DECLARATION_COMPONENT) {
        ntl_json_integer(writer, "id", c_id(&record->declaration));
    }
    if (kind == DECLARATION_COMPONENT) {
        put_flags(writer, record->flags);
        PUT_EACH(describer, "requires", NTL_JSON_FLAT, record->requirements, put_reference);
    }
    ntl_json_integer(writer, "size", record->type->size);
    ntl_json_integer(writer, "alignment", record->type->alignment);
    PUT_EACH(describer, "fields", NTL_JSON_SPREAD, record->fields, put_field);
    ntl_json_end(writer, '}');
}

static void put_sending(struct describer *describer, struct sending sending)
{
    ntl_json_begin(&describer->writer, NULL, '{', NTL_JSON_FLAT);
    ntl_json_string(&describer->writer, "message",
                    sending.message ? sending.message->declaration.name : NULL);
    ntl_json_string(&describer->writer, "by", route_name(sending.route));
    ntl_json_end(&describer->writer, '}');
}

static void put_wait(struct describer *describer, struct handler_wait wait)
{
    ntl_json_writer *writer = &describer->writer;
    ntl_json_begin(writer, NULL, '{', NTL_JSON_FLAT);
    ntl_json_string(writer, "call", wait.call);
    ntl_json_string(writer, "file", wait.span.source->name);
    ntl_json_integer(writer, "line", span_line(wait.span));
    ntl_json_begin(writer, "keeps", '[', NTL_JSON_FLAT);
    for (size_t i = 0; i < wait.kept.count; i++) {
        ntl_json_string(writer, NULL, wait.kept.items[i]);
    }
    ntl_json_end(writer, ']');
    ntl_json_end(writer, '}');
}

static void put_handler(struct describer *describer, const struct handler *handler)
{
    ntl_json_writer *writer = &describer->writer;
    const struct verdict *verdict =
        describer->verdicts ? &describer->verdicts[handler->index] : NULL;
    sending_list sendings = find_sendings(describer->arena, describer->findings, handler);
    ntl_json_begin(writer, NULL, '{', NTL_JSON_SPREAD);
    ntl_json_string(writer, "component", handler->component->declaration.name);
    ntl_json_string(writer, "message", handler->message->declaration.name);
    ntl_json_string(writer, "doc", handler->doc);
    put_location(writer, handler->span);
    ntl_json_string(writer, "state", state_names[handler->state]);
    ntl_json_string(writer, "priority", priority_names[handler->priority]);
    ntl_json_string(writer, "on",
                    handler->on_field ? arena_format(describer->arena, "%s.%s",
                                                     handler->on_component->declaration.name,
                                                     handler->on_field->declaration.name)
                                      : handler->on);
    ntl_json_string(writer, "runs",
                    handler->native_name            ? "native"
                    : verdict && !verdict->obstacle ? "compiled"
                                                    : "vm");
    ntl_json_string(writer, "native", handler->native_name);
    ntl_json_string(writer, "obstacle", verdict ? verdict->obstacle : NULL);
    PUT_EACH(describer, "waits", NTL_JSON_SPREAD, handler->waits, put_wait);
    PUT_EACH(describer, "sends", NTL_JSON_SPREAD, sendings, put_sending);
    ntl_json_end(writer, '}');
}

static void put_initializer(struct describer *describer, struct initializer initializer)
{
    ntl_json_writer *writer = &describer->writer;
    const struct record *component = initializer.component;
    ntl_json_begin(writer, NULL, '{', NTL_JSON_FLAT);
    ntl_json_string(writer, "component", component->declaration.name);
    ntl_json_begin(writer, "values", '{', NTL_JSON_FLAT);
    for (size_t i = 0; initializer.named && i < component->fields.count; i++) {
        if (initializer.named[i]) {
            put_value(writer, component->fields.items[i]->declaration.name, initializer.named[i]);
        }
    }
    ntl_json_end(writer, '}');
    ntl_json_end(writer, '}');
}

static void put_child(struct describer *describer, struct child child)
{
    ntl_json_begin(&describer->writer, NULL, '{', NTL_JSON_SPREAD);
    ntl_json_string(&describer->writer, "name", child.name);
    ntl_json_string(&describer->writer, "prototype", child.prototype->declaration.name);
    PUT_EACH(describer, "components", NTL_JSON_SPREAD, child.overrides, put_initializer);
    ntl_json_end(&describer->writer, '}');
}

static void put_pipes(ntl_json_writer *writer, handler_list steps)
{
    ntl_json_begin(writer, "pipes", '{', NTL_JSON_SPREAD);
    for (size_t i = 0; i < steps.count;) {
        const struct record *message = steps.items[i]->message;
        ntl_json_begin(writer, message->declaration.name, '[', NTL_JSON_FLAT);
        for (; i < steps.count && steps.items[i]->message == message; i++) {
            ntl_json_integer(writer, NULL, steps.items[i]->index);
        }
        ntl_json_end(writer, ']');
    }
    ntl_json_end(writer, '}');
}

static void put_prototype(struct describer *describer, const struct prototype *prototype)
{
    open_declaration(describer, &prototype->declaration);
    ntl_json_integer(&describer->writer, "id", c_id(&prototype->declaration));
    PUT_EACH(describer, "bases", NTL_JSON_FLAT, prototype->bases, put_reference);
    put_flags(&describer->writer, prototype->flags);
    PUT_EACH(describer, "components", NTL_JSON_SPREAD, prototype->components, put_initializer);
    PUT_EACH(describer, "children", NTL_JSON_SPREAD, prototype->children, put_child);
    put_pipes(&describer->writer, prototype_handlers(describer->arena, prototype));
    ntl_json_end(&describer->writer, '}');
}

static void put_parameter(struct describer *describer, const struct parameter *parameter)
{
    open_declaration(describer, &parameter->declaration);
    put_type(&describer->writer, "type", parameter->type);
    ntl_json_end(&describer->writer, '}');
}

static void put_function(struct describer *describer, const struct host_function *function)
{
    open_declaration(describer, &function->declaration);
    put_type(&describer->writer, "result", function->result);
    PUT_EACH(describer, "parameters", NTL_JSON_SPREAD, function->parameters, put_parameter);
    ntl_json_end(&describer->writer, '}');
}

static void put_library(struct describer *describer, const struct library *library)
{
    if (!library->is_module) {
        open_declaration(describer, &library->declaration);
        ntl_json_end(&describer->writer, '}');
    }
}

static void put_view(struct describer *describer, const struct view *view)
{
    open_declaration(describer, &view->declaration);
    ntl_json_integer(&describer->writer, "id", c_id(&view->declaration));
    PUT_EACH(describer, "components", NTL_JSON_FLAT, view->components, put_reference);
    ntl_json_end(&describer->writer, '}');
}

static void put_test(struct describer *describer, const struct test *test)
{
    ntl_json_begin(&describer->writer, NULL, '{', NTL_JSON_FLAT);
    ntl_json_string(&describer->writer, "name", test->name);
    put_location(&describer->writer, test->span);
    ntl_json_end(&describer->writer, '}');
}

static void put_extension(struct describer *describer, const struct extension *extension)
{
    ntl_json_begin(&describer->writer, NULL, '{', NTL_JSON_FLAT);
    ntl_json_string(&describer->writer, "name", extension->declaration->name);
    ntl_json_string(&describer->writer, "kind",
                    declaration_kind_name(extension->declaration->kind));
    ntl_json_string(&describer->writer, "doc", extension->doc);
    put_location(&describer->writer, extension->span);
    ntl_json_end(&describer->writer, '}');
}

static void put_globals(struct describer *describer)
{
    ntl_json_writer *writer = &describer->writer;
    const struct record *globals = describer->schema->globals;
    ntl_json_begin(writer, "globals", '{', NTL_JSON_SPREAD);
    ntl_json_string(writer, "c_name", globals->declaration.c_name);
    ntl_json_integer(writer, "size", globals->type->size);
    ntl_json_integer(writer, "alignment", globals->type->alignment);
    PUT_EACH(describer, "fields", NTL_JSON_SPREAD, globals->fields, put_field);
    PUT_EACH(describer, "functions", NTL_JSON_SPREAD, describer->schema->functions, put_function);
    ntl_json_end(writer, '}');
}

void describe_schema(const struct findings *findings, const struct verdict *verdicts,
                     struct text *output)
{
    const struct schema *schema = findings->schema;
    struct describer describer = {text_json_writer(output), output->arena, schema, findings,
                                  verdicts};
    ntl_json_writer *writer = &describer.writer;
    ntl_json_begin(writer, NULL, '{', NTL_JSON_SPREAD);
    ntl_json_string(writer, "format", "ntl-schema");
    ntl_json_integer(writer, "version", SCHEMA_FORMAT_VERSION);
    ntl_json_string(writer, "assembly", schema->assembly);
    ntl_json_string(writer, "c_name", c_schema_name(output->arena, schema));
    ntl_json_boolean(writer, "debug", schema->is_debug);
    PUT_EACH(&describer, "files", NTL_JSON_SPREAD, schema->sources, put_source);
    PUT_EACH(&describer, "mods", NTL_JSON_FLAT, schema->mods, put_name);
    PUT_EACH(&describer, "constants", NTL_JSON_SPREAD, schema->constants, put_constant);
    PUT_EACH(&describer, "enums", NTL_JSON_SPREAD, schema->enums, put_enum);
    PUT_EACH(&describer, "families", NTL_JSON_SPREAD, schema->families, put_family);
    PUT_EACH(&describer, "structs", NTL_JSON_SPREAD, schema->structs, put_record);
    PUT_EACH(&describer, "messages", NTL_JSON_SPREAD, schema->messages, put_record);
    PUT_EACH(&describer, "components", NTL_JSON_SPREAD, schema->components, put_record);
    PUT_EACH(&describer, "handlers", NTL_JSON_SPREAD, schema->handlers, put_handler);
    PUT_EACH(&describer, "prototypes", NTL_JSON_SPREAD, schema->prototypes, put_prototype);
    put_globals(&describer);
    PUT_EACH(&describer, "libraries", NTL_JSON_SPREAD, schema->libraries, put_library);
    PUT_EACH(&describer, "views", NTL_JSON_SPREAD, schema->views, put_view);
    PUT_EACH(&describer, "tests", NTL_JSON_SPREAD, schema->tests, put_test);
    PUT_EACH(&describer, "extensions", NTL_JSON_SPREAD, schema->extensions, put_extension);
    ntl_json_end(writer, '}');
    text_append(output, "\n");
}
