#include "description.h"

#include "lua_text.h"

/* A game may have a type of its own called `families` or `message`. */
static void print_type(struct text *output, const struct type *type)
{
    if (!type->length && !type->element) {
        bool may_be_hidden = type->is_families || type->kind == TYPE_MESSAGE;
        text_print(output, "\"%s%s\"", may_be_hidden ? "$" : "", type->name);
        return;
    }
    text_print(output, "{ \"%s\"", type->name);
    if (type->length) {
        text_print(output, ", %s = %u", type->kind == TYPE_LIST ? "capacity" : "count",
                   (unsigned)type->length);
    }
    if (type->index_enum) {
        text_print(output, ", by = \"%s\"", type->index_enum->name);
    }
    if (type->kind == TYPE_MAP) {
        text_append(output, type_value_field(type)->holds_families ? ", families = true" : "");
        text_append(output, ", key = ");
        print_type(output, type_key_field(type)->type);
    }
    if (type->element) {
        text_append(output, ", of = ");
        print_type(output, type->kind == TYPE_MAP ? type_value_field(type)->type : type->element);
    }
    text_append(output, " }");
}

static void open_entry(struct text *output, const struct declaration *declaration)
{
    text_print(output, "{ name = \"%s\"", declaration->name);
    for (size_t i = 0; i < declaration->former_names.count; i++) {
        text_print(output, "%s\"%s\"", i ? ", " : ", was = { ", declaration->former_names.items[i]);
    }
    text_append(output, declaration->former_names.count ? " }" : "");
}

static void print_flag(struct text *output, const char *key, bool is_set)
{
    if (is_set) {
        text_print(output, ", %s = true", key);
    }
}

static void print_families(struct text *output, uint64_t flags)
{
    if (flags) {
        text_print(output, ", flags = 0x%jX", (uintmax_t)flags);
    }
}

static void print_names(struct text *output, const char *key, const record_list *records)
{
    for (size_t i = 0; i < records->count; i++) {
        text_print(output, i ? ", " : ", %s = { ", key);
        text_print(output, "\"%s\"", records->items[i]->declaration.name);
    }
    text_append(output, records->count ? " }" : "");
}

static void print_record(struct text *output, const struct record *record)
{
    open_entry(output, &record->declaration);
    print_families(output, record->flags);
    print_names(output, "requires", &record->requirements);
    text_append(output, ", fields = {");
    for (size_t i = 0; i < record->fields.count; i++) {
        const struct field *field = record->fields.items[i];
        text_append(output, "\n    ");
        open_entry(output, &field->declaration);
        text_append(output, ", type = ");
        print_type(output, field->type);
        if (!field->default_value->is_zero) {
            text_append(output, ", default = ");
            lua_print_value(output, field->default_value);
        }
        print_flag(output, "transient", field->is_transient);
        print_flag(output, "families", field->holds_families);
        text_append(output, " },");
    }
    text_line(output, " } },");
}

static void print_records(struct text *output, const char *key, const record_list *records,
                          size_t first)
{
    text_line(output, "%s = {", key);
    for (size_t i = first; i < records->count; i++) {
        print_record(output, records->items[i]);
    }
    text_line(output, "},");
}

static void print_enum(struct text *output, const struct enumeration *enumeration)
{
    open_entry(output, &enumeration->declaration);
    text_append(output, ", members = {");
    for (size_t i = 0; i < enumeration->members.count; i++) {
        text_append(output, "\n    ");
        open_entry(output, &enumeration->members.items[i]->declaration);
        text_print(output, ", value = %d },", (int)enumeration->members.items[i]->value);
    }
    text_line(output, " } },");
}

static void print_function(struct text *output, const struct host_function *function)
{
    open_entry(output, &function->declaration);
    if (function->result) {
        text_append(output, ", result = ");
        print_type(output, function->result);
        print_flag(output, "families", function->result->is_families);
    }
    text_append(output, ", fields = {");
    for (size_t i = 0; i < function->parameters.count; i++) {
        const struct parameter *parameter = function->parameters.items[i];
        text_print(output, " { name = \"%s\", type = ", parameter->declaration.name);
        print_type(output, parameter->type);
        print_flag(output, "families", parameter->type->is_families);
        text_append(output, " },");
    }
    text_line(output, " } },");
}

/* Each component with the fields that do not have its defaults. */
static void print_parts(struct text *output, const initializer_list *parts)
{
    text_append(output, ", components = {");
    for (size_t i = 0; i < parts->count; i++) {
        const struct record *component = parts->items[i].component;
        const char *separator = ", values = { ";
        text_print(output, "\n    { name = \"%s\"", component->declaration.name);
        for (uint32_t j = 0; j < component->fields.count; j++) {
            const struct value *value = value_item(parts->items[i].value, j);
            if (value != component->fields.items[j]->default_value) {
                text_append(output, separator);
                lua_print_key(output, component->fields.items[j]->declaration.name);
                lua_print_value(output, value);
                separator = ", ";
            }
        }
        text_append(output, separator[2] ? " }," : " } },");
    }
    text_append(output, " }");
}

static void print_prototype(struct text *output, const struct prototype *prototype)
{
    open_entry(output, &prototype->declaration);
    print_families(output, prototype->flags);
    for (size_t i = 0; i < prototype->bases.count; i++) {
        text_print(output, "%s\"%s\"", i ? ", " : ", bases = { ",
                   prototype->bases.items[i]->declaration.name);
    }
    text_append(output, prototype->bases.count ? " }" : "");
    print_parts(output, &prototype->components);
    text_append(output, prototype->children.count ? ", children = {" : "");
    output->indentation++;
    for (size_t i = 0; i < prototype->children.count; i++) {
        const struct child *child = &prototype->children.items[i];
        text_append(output, "\n{ name = ");
        lua_print_string(output, child->name);
        text_print(output, ", prototype = \"%s\"", child->prototype->declaration.name);
        print_parts(output, &child->overrides);
        text_append(output, " },");
    }
    output->indentation--;
    text_line(output, prototype->children.count ? " } }," : " },");
}

void describe_declarations(const struct schema *schema, struct text *output)
{
    text_append(output, "assembly = ");
    lua_print_string(output, schema->assembly);
    text_line(output, ",\nfamilies = {");
    for (size_t i = 0; i < schema->families.count; i++) {
        open_entry(output, &schema->families.items[i]->declaration);
        text_line(output, " },");
    }
    text_line(output, "},\nenums = {");
    for (size_t i = 0; i < schema->enums.count; i++) {
        print_enum(output, schema->enums.items[i]);
    }
    text_line(output, "},");
    print_records(output, "structs", &schema->structs, 0);
    print_records(output, "messages", &schema->messages, BUILTIN_MESSAGE_COUNT);
    print_records(output, "components", &schema->components, 0);
    text_append(output, "globals = ");
    print_record(output, schema->globals);
    text_line(output, "functions = {");
    for (size_t i = 0; i < schema->functions.count; i++) {
        print_function(output, schema->functions.items[i]);
    }
    text_line(output, "},\nprototypes = {");
    for (size_t i = 0; i < schema->prototypes.count; i++) {
        print_prototype(output, schema->prototypes.items[i]);
    }
    text_line(output, "},\nviews = {");
    for (size_t i = 0; i < schema->views.count; i++) {
        open_entry(output, &schema->views.items[i]->declaration);
        print_names(output, "components", &schema->views.items[i]->components);
        text_line(output, " },");
    }
    text_line(output, "},");
}

static void print_place(struct text *output, struct span span)
{
    text_print(output, ", file = %u, line = %u", (unsigned)span.source->index + 1,
               (unsigned)span_line(span));
}

static void print_handler(struct text *output, const struct handler *handler)
{
    text_print(output, "{ component = \"%s\", message = \"%s\", state = %d, priority = %d",
               handler->component->declaration.name, handler->message->declaration.name,
               (int)handler->state, (int)handler->priority);
    if (handler->on_field) {
        text_print(output, ", on = \"%s\", on_component = \"%s\"",
                   handler->on_field->declaration.name, handler->on_component->declaration.name);
    } else if (handler->on) {
        text_append(output, ", on = \"parent\"");
    }
    print_place(output, handler->span);
    if (handler->native_name) {
        text_line(output, ", native = \"%s\" },", handler->native_name);
    } else {
        text_line(output, ", digest = 0x%016jx },", (uintmax_t)handler->digest);
    }
}

static void print_body(struct text *output, const struct body *body)
{
    text_print(output, "{ key = 0x%016jx, file = %u, lines = {", (uintmax_t)body->key,
               (unsigned)body->source->index + 1);
    for (size_t i = 0; i < body->lines.count; i++) {
        text_print(output, "%u,", (unsigned)body->lines.items[i]);
    }
    text_line(output, "} },");
}

static void print_marked_fields(struct text *output, const struct record *record, bool as_indexed)
{
    bool is_component = record->declaration.kind == DECLARATION_COMPONENT;
    bool has_any = false;
    for (size_t i = 0; i < record->fields.count; i++) {
        if (as_indexed ? record->fields.items[i]->is_indexed : record->fields.items[i]->is_stored) {
            text_print(output,
                       has_any        ? ", "
                       : is_component ? "{ component = \"%s\", fields = { "
                                      : "{ fields = { ",
                       record->declaration.name);
            text_print(output, "\"%s\"", record->fields.items[i]->declaration.name);
            has_any = true;
        }
    }
    text_append(output, has_any ? " } },\n" : "");
}

void describe_code(const struct schema *schema, struct text *output)
{
    text_line(output, "debug = %s,\nconstants = {", schema->is_debug ? "true" : "false");
    for (size_t i = 0; i < schema->constants.count; i++) {
        const struct constant *constant = schema->constants.items[i];
        text_print(output, "{ name = \"%s\", type = ", constant->declaration.name);
        print_type(output, constant->value->type);
        text_append(output, ", value = ");
        lua_print_value(output, constant->value);
        text_line(output, " },");
    }
    text_line(output, "},\nmods = {");
    for (size_t i = 0; i < schema->mods.count; i++) {
        lua_print_string(output, schema->mods.items[i]);
        text_line(output, ",");
    }
    text_line(output, "},\nfiles = {");
    for (size_t i = 0; i < schema->sources.count; i++) {
        lua_print_string(output, schema->sources.items[i]->name);
        text_line(output, ",");
    }
    text_line(output, "},\nhandlers = {");
    for (size_t i = 0; i < schema->handlers.count; i++) {
        print_handler(output, schema->handlers.items[i]);
    }
    text_line(output, "},\nstored = {");
    for (size_t i = 0; i < schema->components.count; i++) {
        print_marked_fields(output, schema->components.items[i], false);
    }
    print_marked_fields(output, schema->globals, false);
    text_line(output, "},\nindexed = {");
    for (size_t i = 0; i < schema->components.count; i++) {
        print_marked_fields(output, schema->components.items[i], true);
    }
    text_append(output, schema->waits.count ? "},\nwaits = {\n" : "");
    for (size_t i = 0; i < schema->waits.count; i++) {
        struct wait_node node = schema->waits.items[i];
        text_line(output, "0x%jx, 0x%jx, %u, %u,", (uintmax_t)node.key, (uintmax_t)node.bits,
                  (unsigned)node.first, (unsigned)node.count);
    }
    text_line(output, "},\ntests = {");
    for (size_t i = 0; i < schema->tests.count; i++) {
        text_append(output, "{ name = ");
        lua_print_string(output, schema->tests.items[i]->name);
        print_place(output, schema->tests.items[i]->span);
        text_line(output, " },");
    }
    text_line(output, "},\nbodies = {");
    for (size_t i = 0; i < schema->bodies.count; i++) {
        print_body(output, schema->bodies.items[i]);
    }
    text_line(output, "},");
}
