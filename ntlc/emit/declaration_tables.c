#include "declaration_tables.h"

#include "c_files.h"
#include "large_values.h"

#include <string.h>

struct source_file {
    struct arena *arena;
    const struct schema *schema;
    struct text *output;
    struct map large_values; /* The name of each one's object, by the value's address. */
    struct map literals;
    size_t unnamed_count;
};

static const char *key_of(struct source_file *file, const struct value *value)
{
    return arena_format(file->arena, "%p", (const void *)value);
}

static void fill_union(struct source_file *file, const char *name, const struct value *value)
{
    const char *c_type = arena_format(file->arena, "union %s", name);
    map_put(file->arena, &file->large_values, key_of(file, value), (void *)name);
    print_fills(file->output, &file->literals, (struct large_object){name, c_type, value, NULL});
}

static void print_object(struct source_file *file, const char *name, const struct value *value)
{
    struct text *output = file->output;
    if (is_large(value->type)) {
        const char *object = large_union_name(file->arena, name);
        text_line(output, "\nunion %s %s;", object, object);
        fill_union(file, object, value);
        return;
    }
    struct text_scratch scratch = text_begin_scratch(output);
    text_print(output, "\nconst %s = ", c_declaration(output->arena, value->type, name));
    c_print_initializer(output, value);
    text_line(output, ";");
    text_end_scratch(output, scratch);
}

/* For a value that only the tables name. */
static void print_if_large(struct source_file *file, const struct value *value)
{
    if (is_large(value->type) && !map_get(&file->large_values, key_of(file, value))) {
        const char *number = arena_format(file->arena, "%zu", ++file->unnamed_count);
        text_line(file->output, "\nstatic %s;", large_union(file->arena, number, value->type));
        fill_union(file, large_union_name(file->arena, number), value);
    }
}

static void print_large_parts(struct source_file *file, const initializer_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        print_if_large(file, list->items[i].value);
    }
}

static void print_objects(struct source_file *file)
{
    const struct schema *schema = file->schema;
    for (size_t i = 0; i < schema->constants.count; i++) {
        const struct constant *constant = schema->constants.items[i];
        if (!c_is_expression(constant->value)) {
            print_object(file, constant->declaration.c_name, constant->value);
        } else {
            print_if_large(file, constant->value);
        }
    }
    for (size_t i = 0; i < schema->types.count; i++) {
        const struct type *type = schema->types.items[i];
        const char *name =
            type->record ? c_name(file->arena, &type->record->declaration, C_DEFAULT) : NULL;
        if (name) {
            print_object(file, name, type->default_value);
        }
    }
    for (size_t i = 0; i < schema->prototypes.count; i++) {
        const struct prototype *prototype = schema->prototypes.items[i];
        print_large_parts(file, &prototype->components);
        for (size_t j = 0; j < prototype->children.count; j++) {
            print_large_parts(file, &prototype->children.items[j].overrides);
        }
    }
}

/* The runtime calls every function through one signature, with the arguments in a struct. */
static void print_function_adapter(struct text *output, const struct host_function *function)
{
    const char *name = function->declaration.name;
    struct text call = {.arena = output->arena};
    text_print(&call, "%s(context", function->declaration.c_name);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const struct parameter *parameter = function->parameters.items[i];
        text_print(&call, ", %sarguments->%s",
                   parameter->type->record || parameter->type->grows ? "&" : "",
                   parameter->declaration.c_name);
    }
    print_arguments_struct(output, function);
    text_open(
        output,
        "\nstatic void ntlc_call_%s(ntl_context *context, const void *packed, void *result)\n{",
        name);
    if (function->parameters.count == 0) {
        text_line(output, "(void)packed;");
    } else {
        text_line(output, "const struct ntlc_arguments_%s *arguments = packed;", name);
    }
    if (!function->result) {
        text_line(output, "(void)result;\n%s);", text_string(&call));
    } else if (function->result->kind == TYPE_STRING) {
        text_line(output, "*(const char **)result = %s);", text_string(&call));
    } else {
        text_line(output, "*(%s *)result = %s);", function->result->c_name, text_string(&call));
    }
    text_close(output, "}");
}

const char *native_adapter_name(struct arena *arena, const struct schema *schema,
                                const struct handler *handler)
{
    return arena_format(arena, "ntlc_native_%s_%u", schema->prefix, (unsigned)handler->index);
}

static bool is_native_that_grows(const struct handler *handler)
{
    return handler->native_name &&
           (handler->component->type->grows || handler->message->type->grows);
}

static bool has_native_that_grows(const struct schema *schema)
{
    bool has_one = false;
    for (size_t i = 0; i < schema->handlers.count; i++) {
        has_one |= is_native_that_grows(schema->handlers.items[i]);
    }
    return has_one;
}

static void print_native_adapter(struct source_file *file, const struct handler *handler,
                                 bool is_apart)
{
    text_open(file->output,
              "\n%svoid %s(ntl_context *context, ntl_entity entity, void *self, void *message)\n{",
              is_apart ? "" : "static ", native_adapter_name(file->arena, file->schema, handler));
    if (is_native_that_grows(handler)) {
        text_line(file->output, "ntl_body_show_to_native(context, self, message);");
    }
    text_line(file->output, "%s(context, entity, self, message);", handler->native_name);
    text_close(file->output, "}");
}

static const char *id_of(struct source_file *file, const struct record *record)
{
    return c_name(file->arena, &record->declaration, C_ID);
}

static void print_flags(struct source_file *file, uint64_t flags)
{
    if (flags == 0) {
        return;
    }
    text_append(file->output, ".flags = ");
    for (size_t i = 0; i < file->schema->families.count; i++) {
        if (flags >> i & 1) {
            flags &= ~((uint64_t)1 << i);
            text_print(file->output, "%s%s", file->schema->families.items[i]->declaration.c_name,
                       flags ? " | " : "");
        }
    }
    if (flags != 0) {
        text_print(file->output, "UINT64_C(0x%jX)", (uintmax_t)flags);
    }
    text_line(file->output, ",");
}

static void print_address(struct source_file *file, const struct value *value)
{
    if (is_large(value->type)) {
        text_print(file->output, "&%s.value",
                   (const char *)map_get(&file->large_values, key_of(file, value)));
    } else {
        c_print_address(file->output, value);
    }
}

static void print_component(struct source_file *file, size_t index)
{
    struct text *output = file->output;
    const struct record *component = file->schema->components.items[index];
    text_open(output, "{");
    text_line(output, ".type = %s,", type_address(file->arena, component->type));
    print_flags(file, component->flags);
    if (component->requirements.count > 0) {
        text_open(output, ".requirement_count = %zu,\n.requirements = (const ntl_id[]){",
                  component->requirements.count);
        for (size_t i = 0; i < component->requirements.count; i++) {
            text_line(output, "%s,", id_of(file, component->requirements.items[i]));
        }
        text_close(output, "},");
    }
    if (component->handlers.count > 0) {
        text_line(output, ".first_handler = %u,\n.handler_count = %zu,",
                  (unsigned)component->handlers.items[0]->index, component->handlers.count);
    }
    text_close(output, "},");
}

/* A child's override sets the whole component, since its other fields are known here too. */
static void print_initializers(struct source_file *file, const initializer_list *list,
                               bool is_override)
{
    struct text *output = file->output;
    const char *noun = is_override ? "initializer" : "part";
    if (list->count == 0) {
        return;
    }
    text_open(output, ".%s_count = %zu,\n.%ss = (const ntl_%s[]){", noun, list->count, noun, noun);
    for (size_t i = 0; i < list->count; i++) {
        const struct record *component = list->items[i].component;
        text_print(output, "{.component = %s, ", id_of(file, component));
        if (is_override) {
            text_print(output, ".size = sizeof(%s),\n ", component->declaration.c_name);
        }
        text_append(output, ".value = ");
        print_address(file, list->items[i].value);
        text_line(output, "},");
    }
    text_close(output, "},");
}

static void print_prototype(struct source_file *file, size_t index)
{
    struct text *output = file->output;
    const struct prototype *prototype = file->schema->prototypes.items[index];
    text_open(output, "{");
    text_line(output, ".name = \"%s\",", prototype->declaration.name);
    print_former_names(output, &prototype->declaration, "", ",\n");
    print_flags(file, prototype->flags);
    print_initializers(file, &prototype->components, false);
    if (prototype->children.count > 0) {
        text_open(output, ".child_count = %zu,\n.children = (const ntl_child[]){",
                  prototype->children.count);
        for (size_t i = 0; i < prototype->children.count; i++) {
            const struct child *child = &prototype->children.items[i];
            text_open(output, "{");
            text_line(output, ".name = %s,\n.prototype = %s,", c_quote(file->arena, child->name),
                      c_name(file->arena, &child->prototype->declaration, C_ID));
            print_initializers(file, &child->overrides, true);
            text_close(output, "},");
        }
        text_close(output, "},");
    }
    text_close(output, "},");
}

static void print_view(struct source_file *file, size_t index)
{
    struct text *output = file->output;
    const struct view *view = file->schema->views.items[index];
    const char *row = view->declaration.c_name;
    text_open(output, "{");
    text_line(output, ".name = \"%s\",\n.row_size = sizeof(%s),", view->declaration.name, row);
    text_open(output, ".column_count = %zu,\n.columns = (const ntl_view_column[]){",
              view->components.count);
    for (size_t i = 0; i < view->components.count; i++) {
        text_line(output, "{.component = %s, .offset = offsetof(%s, %s)},",
                  id_of(file, view->components.items[i]), row, view->member_names.items[i]);
    }
    text_close(output, "},");
    text_close(output, "},");
}

static void print_constant(struct source_file *file, size_t index)
{
    const struct constant *constant = file->schema->constants.items[index];
    text_print(file->output, "{.name = \"%s\", .type = %s, .value = ", constant->declaration.name,
               type_address(file->arena, constant->value->type));
    if (c_is_expression(constant->value)) {
        print_address(file, constant->value);
    } else {
        text_print(file->output, "&%s", constant->declaration.c_name);
    }
    text_line(file->output, "},");
}

static void print_function(struct source_file *file, size_t index)
{
    const struct host_function *function = file->schema->functions.items[index];
    const char *name = function->declaration.name;
    text_open(file->output, "{");
    text_line(file->output, ".name = \"%s\",\n.arguments = &ntlc_signature_%s,", name, name);
    if (function->result) {
        text_line(file->output, ".result = %s,", type_address(file->arena, function->result));
    }
    if (function->result && function->result->is_families) {
        text_line(file->output, ".returns_families = true,");
    }
    text_line(file->output, ".call = ntlc_call_%s,", name);
    text_close(file->output, "},");
}

static void print_message(struct source_file *file, size_t index)
{
    text_line(file->output, "%s,",
              type_address(file->arena, file->schema->messages.items[index]->type));
}

static void print_enum(struct source_file *file, size_t index)
{
    text_line(file->output, "%s,",
              type_address(file->arena, file->schema->enums.items[index]->type));
}

static void print_struct(struct source_file *file, size_t index)
{
    text_line(file->output, "%s,",
              type_address(file->arena, file->schema->structs.items[index]->type));
}

static void print_family(struct source_file *file, size_t index)
{
    text_line(file->output, "\"%s\",", file->schema->families.items[index]->declaration.name);
}

/* A macro such as `first_handler` could replace a name that the runtime or this file uses. */
static void hide_lowercase_constants(struct source_file *file)
{
    for (size_t i = 0; i < file->schema->constants.count; i++) {
        const struct constant *constant = file->schema->constants.items[i];
        const char *name = constant->declaration.c_name;
        if (c_is_expression(constant->value) && !strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
            text_line(file->output, "#undef %s", name);
        }
    }
}

struct table {
    const char *singular;
    const char *plural;
    const char *c_type;
    size_t count;
    void (*print_entry)(struct source_file *file, size_t index);
};

enum {
    TABLE_COUNT = 9
};

static struct table table_at(const struct schema *schema, size_t index)
{
    const struct table tables[TABLE_COUNT] = {
        {"family", "families", "char *const", schema->families.count, print_family},
        {"enum", "enums", "ntl_type *const", schema->enums.count, print_enum},
        {"struct", "structs", "ntl_type *const", schema->structs.count, print_struct},
        {"constant", "constants", "ntl_constant", schema->constants.count, print_constant},
        {"message", "messages", "ntl_type *const", schema->messages.count, print_message},
        {"component", "components", "ntl_component", schema->components.count, print_component},
        {"prototype", "prototypes", "ntl_prototype", schema->prototypes.count, print_prototype},
        {"view", "views", "ntl_view", schema->views.count, print_view},
        {"function", "functions", "ntl_function", schema->functions.count, print_function},
    };
    return tables[index];
}

static const char *table_name(struct arena *arena, const struct schema *schema, const char *plural)
{
    return arena_format(arena, "ntlc_table_of_%s_%s", schema->prefix, plural);
}

static bool has_bases(const struct schema *schema)
{
    for (size_t i = 0; i < schema->prototypes.count; i++) {
        if (schema->prototypes.items[i]->bases.count > 0) {
            return true;
        }
    }
    return false;
}

static void print_bases(struct source_file *file, bool is_apart)
{
    struct text *output = file->output;
    text_open(output, "\n%sconst ntl_id *const %s[] = {", is_apart ? "" : "static ",
              table_name(file->arena, file->schema, "bases"));
    for (size_t i = 0; i < file->schema->prototypes.count; i++) {
        const struct prototype *prototype = file->schema->prototypes.items[i];
        for (size_t j = 0; j < prototype->bases.count; j++) {
            text_print(output, "%s%s, ", j ? "" : "(const ntl_id[]){",
                       c_name(file->arena, &prototype->bases.items[j]->declaration, C_ID));
        }
        text_line(output, prototype->bases.count ? "0}," : "NULL,");
    }
    text_close(output, "};");
}

void declare_tables(struct text *output, const struct schema *schema)
{
    struct arena *arena = output->arena;
    text_line(output, "NTL_HIDDEN extern const ntl_type %s;", table_name(arena, schema, "globals"));
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        struct table table = table_at(schema, i);
        if (table.count > 0) {
            text_line(output, "NTL_HIDDEN extern const %s %s[];", table.c_type,
                      table_name(arena, schema, table.plural));
        }
    }
    if (has_bases(schema)) {
        text_line(output, "NTL_HIDDEN extern const ntl_id *const %s[];",
                  table_name(arena, schema, "bases"));
    }
    for (size_t i = 0; i < schema->handlers.count; i++) {
        if (schema->handlers.items[i]->native_name) {
            text_line(output, "NTL_HIDDEN ntl_handler_function %s;",
                      native_adapter_name(arena, schema, schema->handlers.items[i]));
        }
    }
}

void print_table_members(struct text *output, const struct schema *schema, bool is_apart)
{
    struct arena *arena = output->arena;
    text_line(output, ".globals = &%s,",
              is_apart ? table_name(arena, schema, "globals")
                       : type_object(arena, schema->globals->type));
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        struct table table = table_at(schema, i);
        if (table.count > 0) {
            text_line(output, ".%s_count = %zu,\n.%s = %s,", table.singular, table.count,
                      table.plural, table_name(arena, schema, table.plural));
        }
    }
    if (has_bases(schema)) {
        text_line(output, ".bases = %s,", table_name(arena, schema, "bases"));
    }
    print_former_family_names(output, schema);
}

void print_declarations(struct text *output, const struct schema *schema, bool is_apart)
{
    struct source_file file = {output->arena, schema, .output = output};
    text_line(output, "#include \"%s.h\"", schema->stem);
    hide_lowercase_constants(&file);
    text_line(output, "\n#include <ntl/generated.h>\n");
    if (has_native_that_grows(schema)) {
        text_line(output, "#include <ntl/body_growing.h>\n");
    }
    print_abi_check(output);
    if (is_apart) {
        declare_tables(output, schema);
    }
    print_objects(&file);
    for (size_t i = 0; i < schema->functions.count; i++) {
        print_function_adapter(output, schema->functions.items[i]);
    }
    for (size_t i = 0; i < schema->handlers.count; i++) {
        if (schema->handlers.items[i]->native_name) {
            print_native_adapter(&file, schema->handlers.items[i], is_apart);
        }
    }
    print_type_tables(output, schema, is_apart ? table_name(file.arena, schema, "globals") : NULL);
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        struct table table = table_at(schema, i);
        if (table.count == 0) {
            continue;
        }
        text_open(output, "\n%sconst %s %s[] = {", is_apart ? "" : "static ", table.c_type,
                  table_name(file.arena, schema, table.plural));
        for (size_t j = 0; j < table.count; j++) {
            table.print_entry(&file, j);
        }
        text_close(output, "};");
    }
    if (has_bases(schema)) {
        print_bases(&file, is_apart);
    }
}
