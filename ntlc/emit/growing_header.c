/* What the header has for lists and maps that grow, and for arrays by enum. */
#include "c_files.h"

#include <string.h>

void print_growing_typedef(struct text *output, const struct type *type)
{
    struct arena *arena = output->arena;
    if (type->record) {
        text_open(output, "typedef struct %s {", type->c_name);
        for (size_t i = 0; i < type->record->fields.count; i++) {
            const struct field *field = type->record->fields.items[i];
            text_line(output, "%s;", c_declaration(arena, field->type, field->declaration.c_name));
        }
    } else {
        text_open(output, "typedef struct NTL_MAY_ALIAS %s {", type->c_name);
        text_line(
            output, "uint32_t count;\nuint32_t capacity;\nNTL_ALIGN_POINTER %s;",
            c_declaration(arena, type->element, type->kind == TYPE_MAP ? "*entries" : "*items"));
    }
    text_close(output, "} %s;", type->c_name);
}

const char *exported_type_name(struct arena *arena, const struct schema *schema,
                               const struct type *type)
{
    return arena_format(arena, "ntlc_table_of_%s_%s", schema->prefix, type->c_name);
}

/* How a wrapper takes an item, a key or a value, and gives the runtime its address. */
struct passing {
    const char *parameter;
    const char *preparation;
    const char *address;
};

/* Text that is too long is left without an end, or with a count past the limit, to be refused. */
static struct passing text_passing(struct arena *arena, const struct type *type, const char *name)
{
    const char *copy =
        type->kind == TYPE_STRING
            ? arena_format(arena,
                           "char text[%u] = {0};\n"
                           "memcpy(text, length ? %s : \"\", length < sizeof text ? length : "
                           "sizeof text);",
                           (unsigned)type->size, name)
            : arena_format(arena,
                           "const ntl_text text = {length < UINT32_MAX ? (uint32_t)length : "
                           "UINT32_MAX, 0, %s};",
                           name);
    return (struct passing){
        arena_format(arena, "const char *%s", name),
        arena_format(arena, "size_t length = %s ? strlen(%s) : 0;\n%s\n", name, name, copy),
        "&text"};
}

static struct passing passing_of(struct arena *arena, const struct type *type, const char *name)
{
    if (type_is_string(type)) {
        return text_passing(arena, type, name);
    }
    if (type->kind == TYPE_ARRAY) {
        return (struct passing){arena_format(arena, "const %s", c_declaration(arena, type, name)),
                                "", name};
    }
    return type->depth > 0
               ? (struct passing){arena_format(arena, "const %s *%s", type->c_name, name), "", name}
               : (struct passing){c_declaration(arena, type, name), "",
                                  arena_format(arena, "&%s", name)};
}

struct wrapped {
    struct text *output;
    const struct type *type;
    const char *table;
    const char *subject; /* "list" or "map" */
};

/* `parameters` and `arguments` are those after the list or the map. */
static void print_call(const struct wrapped *wrapped, const char *verb, const char *parameters,
                       const char *preparation, const char *arguments)
{
    const char *c_type = wrapped->type->c_name;
    text_open(wrapped->output,
              "\nstatic inline ntl_status ntl_%s_%s(\n    ntl_context *context, %s *%s, %s)\n{",
              verb, c_type + strlen("ntl_"), c_type, wrapped->subject, parameters);
    text_line(wrapped->output, "%sreturn ntl_context_%s(context, %s, %s, %s);", preparation, verb,
              wrapped->table, wrapped->subject, arguments);
    text_close(wrapped->output, "}");
}

static void print_list_calls(const struct wrapped *wrapped)
{
    struct arena *arena = wrapped->output->arena;
    struct passing item = passing_of(arena, wrapped->type->element, "item");
    print_call(wrapped, "resize", "size_t count", "", "count");
    print_call(wrapped, "insert", arena_format(arena, "size_t position, %s", item.parameter),
               item.preparation, arena_format(arena, "position, %s", item.address));
    print_call(wrapped, "erase", "size_t position", "", "position");
}

static void print_map_calls(const struct wrapped *wrapped)
{
    struct text *output = wrapped->output;
    struct arena *arena = output->arena;
    const struct type *map = wrapped->type;
    const struct type *value_type = type_value_field(map)->type;
    struct passing key = type_is_string(type_key_field(map)->type)
                             ? (struct passing){"const char *key", "", "key"}
                             : passing_of(arena, type_key_field(map)->type, "key");
    struct passing value = passing_of(arena, value_type, "value");
    const char *finder = arena_format(arena, "*ntl_find_%s(\n    const %s *map, %s)",
                                      map->c_name + strlen("ntl_"), map->c_name, key.parameter);
    text_open(output, "\nstatic inline %s\n{", c_declaration(arena, value_type, finder));
    text_line(output, "return (%s)ntl_map_find(%s, map, %s);",
              c_declaration(arena, value_type, "*"), wrapped->table, key.address);
    text_close(output, "}");
    print_call(wrapped, "put", arena_format(arena, "%s, %s", key.parameter, value.parameter),
               value.preparation, arena_format(arena, "%s, %s", key.address, value.address));
    print_call(wrapped, "erase_key", key.parameter, "", key.address);
}

void print_growing_calls(struct text *output, const struct schema *schema, const struct type *type)
{
    bool is_map = type->kind == TYPE_MAP;
    struct wrapped wrapped = {output, type, exported_type_name(output->arena, schema, type),
                              is_map ? "map" : "list"};
    text_line(output, "\nextern const ntl_type *const %s;", wrapped.table);
    if (is_map) {
        print_map_calls(&wrapped);
    } else {
        print_list_calls(&wrapped);
    }
    print_call(&wrapped, "store", arena_format(output->arena, "const %s *from", type->c_name), "",
               "from");
}

void print_position_function(struct text *output, const struct type *array)
{
    const char *name = array->index_enum->c_name;
    text_open(output, "static inline uint32_t ntl_position_%s(%s value)\n{", name, name);
    text_line(output, "switch (value) {");
    for (uint32_t i = 0; i < array->length; i++) {
        text_line(output, "case %s: return %u;", array->members[i]->declaration.c_name,
                  (unsigned)i);
    }
    text_line(output, "default: return %u;\n}", (unsigned)array->length);
    text_close(output, "}");
}
