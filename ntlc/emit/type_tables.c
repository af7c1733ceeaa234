/* The part of game.c that describes types. Sizes and offsets are left to the C compiler. */
#include "c_files.h"

struct type_tables {
    struct text *output;
    bool *is_printed; /* By type, like the next. */
    const bool *is_constrained;
    const char *globals_name;
};

const char *type_object(struct arena *arena, const struct type *type)
{
    if (type->record && type->record->is_entry) {
        return arena_format(arena, "ntlc_entry_%016jx", (uintmax_t)hash_string(type->c_name));
    }
    if (type->grows && !type->record) {
        return arena_format(arena, "ntlc_growing_%016jx",
                            (uintmax_t)hash_string(c_type_tag(arena, type)));
    }
    if (type->record || type->enumeration) {
        return arena_format(arena, "ntlc_type_%s", type->name);
    }
    if (type->length == 0) {
        return arena_format(arena, "ntlc_%s", type->is_families ? "family_set" : type->name);
    }
    const char *word = type->kind == TYPE_STRING ? "string"
                       : type->kind == TYPE_LIST ? "list"
                                                 : "array";
    return arena_format(arena, "ntlc_%s_%016jx", word, (uintmax_t)hash_string(type->name));
}

const char *type_address(struct arena *arena, const struct type *type)
{
    return arena_format(arena, "&%s", type_object(arena, type));
}

void print_former_names(struct text *output, const struct declaration *declaration,
                        const char *before, const char *after)
{
    if (declaration->former_names.count == 0) {
        return;
    }
    text_print(output, "%s.former_names = (const char *const[]){", before);
    for (size_t i = 0; i < declaration->former_names.count; i++) {
        text_print(output, "\"%s\", ", declaration->former_names.items[i]);
    }
    text_print(output, "NULL}%s", after);
}

void print_former_family_names(struct text *output, const struct schema *schema)
{
    bool has_any = false;
    for (size_t i = 0; i < schema->families.count; i++) {
        has_any |= schema->families.items[i]->declaration.former_names.count > 0;
    }
    if (!has_any) {
        return;
    }
    text_open(output, ".former_family_names = (const char *const *const[]){");
    for (size_t i = 0; i < schema->families.count; i++) {
        const string_list *names = &schema->families.items[i]->declaration.former_names;
        text_append(output, "(const char *const[]){");
        for (size_t j = 0; j < names->count; j++) {
            text_print(output, "\"%s\", ", names->items[j]);
        }
        text_line(output, "NULL},");
    }
    text_close(output, "},");
}

static void print_field(struct text *output, const char *owner,
                        const struct declaration *declaration, const struct type *type,
                        const char *flags, bool is_bare)
{
    text_print(output, "{.name = \"%s\", .type = %s, .offset = offsetof(%s, %s)%s",
               declaration->name, type_address(output->arena, type), owner, declaration->c_name,
               is_bare ? "" : flags);
    if (!is_bare) {
        print_former_names(output, declaration, ",\n ", "");
    }
    text_line(output, "},");
}

static void print_record_details(struct text *output, const struct record *record, bool is_bare)
{
    const struct declaration *declaration = &record->declaration;
    const char *defaults = c_name(output->arena, declaration, C_DEFAULT);
    if (!is_bare) {
        print_former_names(output, declaration, "", ",\n");
    }
    if (defaults) {
        text_line(output, ".defaults = &%s,", defaults);
    } else if (!record->is_entry) {
        text_line(output, ".defaults = &(const %s){0},", declaration->c_name);
    }
    if (record->fields.count > 0) {
        text_open(output, ".count = %zu,\n.fields = (const ntl_field[]){", record->fields.count);
        for (size_t i = 0; i < record->fields.count; i++) {
            const struct field *field = record->fields.items[i];
            print_field(output, declaration->c_name, &field->declaration, field->type,
                        arena_format(output->arena, "%s%s%s%s",
                                     field->is_transient ? ", .transient = true" : "",
                                     field->holds_families ? ", .families = true" : "",
                                     field->is_stored ? ", .stored = true" : "",
                                     field->is_indexed ? ", .indexed = true" : ""),
                        is_bare);
        }
        text_close(output, "},");
    }
}

static void print_member(struct text *output, const struct declaration *member)
{
    text_print(output, "{.name = \"%s\", .value = %s", member->name, member->c_name);
    print_former_names(output, member, ",\n ", "");
    text_line(output, "},");
}

static void print_index_details(struct text *output, const struct type *array)
{
    text_open(output, ".index = %s,\n.members = (const ntl_enum_member[]){",
              type_address(output->arena, array->index_enum));
    for (uint32_t i = 0; i < array->length; i++) {
        print_member(output, &array->members[i]->declaration);
    }
    text_close(output, "},");
}

static void print_enum_details(struct text *output, const struct enumeration *enumeration)
{
    text_open(output, ".count = %zu,\n.members = (const ntl_enum_member[]){",
              enumeration->members.count);
    for (size_t i = 0; i < enumeration->members.count; i++) {
        print_member(output, &enumeration->members.items[i]->declaration);
    }
    text_close(output, "},");
}

static void open_type(struct text *output, const char *definition, const char *name,
                      enum type_kind kind, const char *c_type, bool is_constrained)
{
    text_open(output, "\n%s = {", definition);
    text_line(output, ".name = \"%s\",\n.kind = %s,\n.size = sizeof(%s),", name, c_kind_name(kind),
              c_type);
    if (is_constrained) {
        text_line(output, ".constrained = true,");
    }
}

const bool *find_constrained_types(struct arena *arena, const struct schema *schema)
{
    bool *is_constrained = ARENA_NEW_ARRAY(arena, bool, schema->types.count);
    for (size_t i = 0; i < schema->types.count; i++) {
        const struct type *type = schema->types.items[i];
        is_constrained[i] = type->kind == TYPE_BOOL || type->kind == TYPE_STRING ||
                            type->kind == TYPE_PROTOTYPE || type->kind == TYPE_ENUM ||
                            type->kind == TYPE_LIST || type->grows ||
                            (type->element && is_constrained[type->element->index]);
        for (size_t j = 0; type->record && j < type->record->fields.count; j++) {
            is_constrained[i] |= is_constrained[type->record->fields.items[j]->type->index];
        }
    }
    return is_constrained;
}

static const char *static_table(struct arena *arena, const char *name)
{
    return arena_format(arena, "static const ntl_type %s", name);
}

static void print_table(struct text *output, const char *definition, const struct type *type,
                        bool is_constrained, bool is_bare)
{
    struct arena *arena = output->arena;
    open_type(output, definition, type->name, type->kind, c_type_name(arena, type), is_constrained);
    if (type->grows) {
        text_line(output, ".grows = true,");
    }
    if (type->length > 0) {
        text_line(output, ".count = %u,", (unsigned)type->length);
    }
    if (type->element) {
        text_line(output, ".element = %s,", type_address(arena, type->element));
    }
    if (type->kind == TYPE_LIST) {
        text_line(output, ".items_offset = offsetof(%s, items),", type->c_name);
    } else if (type->record) {
        print_record_details(output, type->record, is_bare);
    } else if (type->enumeration) {
        print_enum_details(output, type->enumeration);
    } else if (type->index_enum) {
        print_index_details(output, type);
    }
    text_close(output, "};");
}

void print_bare_type_table(struct text *output, const struct type *type, const bool *is_constrained)
{
    print_table(output, static_table(output->arena, type_object(output->arena, type)), type,
                is_constrained[type->index], true);
}

/* Prints a type after those that it contains. */
static void print_type(struct type_tables *tables, const struct type *type)
{
    if (tables->is_printed[type->index]) {
        return;
    }
    tables->is_printed[type->index] = true;
    if (type->element) {
        print_type(tables, type->element);
    }
    if (type->index_enum) {
        print_type(tables, type->index_enum);
    }
    for (size_t i = 0; type->record && i < type->record->fields.count; i++) {
        print_type(tables, type->record->fields.items[i]->type);
    }
    struct text_scratch scratch = text_begin_scratch(tables->output);
    struct arena *arena = tables->output->arena;
    bool is_exported = tables->globals_name && type->record &&
                       type->record->declaration.kind == DECLARATION_GLOBALS;
    print_table(tables->output,
                is_exported ? arena_format(arena, "const ntl_type %s", tables->globals_name)
                            : static_table(arena, type_object(arena, type)),
                type, tables->is_constrained[type->index], false);
    text_end_scratch(tables->output, scratch);
}

void print_arguments_struct(struct text *output, const struct host_function *function)
{
    text_open(output, "\nstruct ntlc_arguments_%s {", function->declaration.name);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const struct parameter *parameter = function->parameters.items[i];
        text_line(output, "%s;",
                  c_declaration(output->arena, parameter->type, parameter->declaration.c_name));
    }
    if (function->parameters.count == 0) {
        text_line(output, "char unused;");
    }
    text_close(output, "};");
}

static void print_signature(struct type_tables *tables, const struct host_function *function)
{
    struct text *output = tables->output;
    const char *name = function->declaration.name;
    bool is_constrained = false;
    bool grows = false;
    if (function->result) {
        print_type(tables, function->result);
    }
    for (size_t i = 0; i < function->parameters.count; i++) {
        const struct type *type = function->parameters.items[i]->type;
        print_type(tables, type);
        is_constrained |= tables->is_constrained[type->index];
        grows |= type->grows;
    }
    const char *c_type = arena_format(output->arena, "struct ntlc_arguments_%s", name);
    open_type(output, arena_format(output->arena, "static const ntl_type ntlc_signature_%s", name),
              name, TYPE_RECORD, c_type, is_constrained);
    if (grows) {
        text_line(output, ".grows = true,");
    }
    if (function->parameters.count > 0) {
        text_open(output, ".count = %zu,\n.fields = (const ntl_field[]){",
                  function->parameters.count);
        for (size_t i = 0; i < function->parameters.count; i++) {
            const struct parameter *parameter = function->parameters.items[i];
            print_field(output, c_type, &parameter->declaration, parameter->type,
                        parameter->type->is_families ? ", .families = true" : "", false);
        }
        text_close(output, "},");
    }
    text_close(output, "};");
}

/* Only types that a table refers to are printed, since compilers warn about unused ones. */
void print_type_tables(struct text *output, const struct schema *schema, const char *globals_name)
{
    struct type_tables tables = {output, ARENA_NEW_ARRAY(output->arena, bool, schema->types.count),
                                 find_constrained_types(output->arena, schema), globals_name};
    for (size_t i = 0; i < schema->types.count; i++) {
        if (schema->types.items[i]->record || schema->types.items[i]->enumeration) {
            print_type(&tables, schema->types.items[i]);
        }
    }
    for (size_t i = 0; i < schema->constants.count; i++) {
        print_type(&tables, schema->constants.items[i]->value->type);
    }
    for (size_t i = 0; i < schema->functions.count; i++) {
        print_signature(&tables, schema->functions.items[i]);
    }
    for (size_t i = 0; i < schema->types.count; i++) {
        const struct type *type = schema->types.items[i];
        if (type->kind == TYPE_GROWING_LIST || type->kind == TYPE_MAP) {
            print_type(&tables, type);
            text_line(output, "\nconst ntl_type *const %s = %s;",
                      exported_type_name(output->arena, schema, type),
                      type_address(output->arena, type));
        }
    }
}
