#include "used_names.h"

#include "c_files.h"
#include "large_values.h"
#include "order.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct c_names {
    struct arena *arena;
    const struct schema *schema;
    const struct pinning *pinning;
    const bool *is_constrained; /* By type. */
    struct map entries;
    bool begins_name[UCHAR_MAX + 1];
    struct text word;
    uint32_t file; /* Counts them. */
};

struct entry;
typedef void definer(const struct c_names *names, const struct entry *entry, struct text *output);
typedef ARRAY(struct entry *) entry_list;

struct entry {
    const char *name;
    definer *define;
    const void *subject;
    const char *definition; /* NULL until a file needs it. */
    entry_list needs;
    uint32_t file; /* The latest that has it. */
};

struct placed_field {
    uint32_t offset;
    uint32_t size;
    uint32_t gap_start;        /* The end of the field before. */
    const struct field *field; /* NULL for the end of the struct. */
};

static int compare_offsets(const void *first, const void *second)
{
    return COMPARE(((const struct placed_field *)first)->offset,
                   ((const struct placed_field *)second)->offset);
}

/* One more than it has fields. */
static struct placed_field *place_fields(const struct c_names *names, const struct record *record)
{
    size_t count = record->fields.count;
    struct placed_field *placed = ARENA_NEW_ARRAY(names->arena, struct placed_field, count + 1);
    for (size_t i = 0; i < count; i++) {
        const struct field *field = record->fields.items[i];
        placed[i] = (struct placed_field){pinned_offset(names->pinning, record, field),
                                          pinned_size(names->pinning, field->type), 0, field};
    }
    placed[count].offset = pinned_size(names->pinning, record->type);
    qsort(placed, count, sizeof *placed, compare_offsets);
    for (size_t i = 0; i < count; i++) {
        placed[i + 1].gap_start = placed[i].offset + placed[i].size;
    }
    return placed;
}

static void define_struct(const struct c_names *names, const struct entry *entry,
                          struct text *output)
{
    const struct record *record = entry->subject;
    if (!is_pinned_record(names->pinning, record)) {
        text_line(output, "#error \"the running world has no such %s\"", entry->name);
        return;
    }
    const struct placed_field *placed = place_fields(names, record);
    text_open(output, "typedef struct %s {", entry->name);
    for (size_t i = 0; i <= record->fields.count; i++) {
        const struct field *field = placed[i].field;
        uint32_t end = placed[i].gap_start;
        if (names->pinning && end < placed[i].offset) {
            text_line(output, "unsigned char ntlc_gap_%u[%u];", (unsigned)end,
                      (unsigned)(placed[i].offset - end));
        } else if (record->fields.count == 0) {
            text_line(output, "char unused;");
        }
        if (field) {
            text_line(output, "%s;",
                      c_declaration(names->arena, field->type, field->declaration.c_name));
        }
    }
    text_close(output, "} %s;", entry->name);
    if (names->pinning) {
        text_line(output, "_Static_assert(sizeof(%s) == %u, \"the world has another layout\");",
                  entry->name, (unsigned)pinned_size(names->pinning, record->type));
    }
}

static void define_list(const struct c_names *names, const struct entry *entry, struct text *output)
{
    (void)names;
    print_list_typedef(output, entry->subject);
}

static void define_growing(const struct c_names *names, const struct entry *entry,
                           struct text *output)
{
    (void)names;
    print_growing_typedef(output, entry->subject);
}

static void define_enum(const struct c_names *names, const struct entry *entry, struct text *output)
{
    (void)names;
    text_line(output, "typedef int32_t %s;", entry->name);
}

static void define_member(const struct c_names *names, const struct entry *entry,
                          struct text *output)
{
    (void)names;
    text_line(output, "enum { %s = %ld };", entry->name,
              (long)((const struct enum_member *)entry->subject)->value);
}

static void define_id(const struct c_names *names, const struct entry *entry, struct text *output)
{
    text_line(output, "#define %s UINT32_C(0x%X)", entry->name,
              (unsigned)pinned_id(names->pinning, entry->subject));
}

/* Without the zeros at the end. */
static const char *bytes_initializer(struct arena *arena, const unsigned char *bytes, size_t size)
{
    while (size > 1 && bytes[size - 1] == 0) {
        size--;
    }
    struct text text = {.arena = arena};
    for (size_t i = 0; i < size; i++) {
        text_print(&text, "%s%u,", i == 0 ? "{" : i % 32 == 0 ? "\n" : "", bytes[i]);
    }
    text_append(&text, "}");
    return text_string(&text);
}

static const char *gap_fills(const struct c_names *names, const struct record *record)
{
    const unsigned char *bytes = record ? pinned_default(names->pinning, record) : NULL;
    const struct placed_field *placed = bytes ? place_fields(names, record) : NULL;
    struct text fills = {.arena = names->arena};
    for (size_t i = 0; bytes && i <= record->fields.count; i++) {
        uint32_t start = placed[i].gap_start;
        uint32_t end = placed[i].offset;
        while (end > start && bytes[end - 1] == 0) {
            end--;
        }
        if (end > start) {
            text_line(&fills, "{%u, %u, 1, (const unsigned char[])%s},", (unsigned)start,
                      (unsigned)(end - start),
                      bytes_initializer(names->arena, bytes + start, end - start));
        }
    }
    return text_string(&fills);
}

static void define_large_object(const struct c_names *names, const struct entry *entry,
                                const struct value *value, struct text *output)
{
    struct arena *arena = names->arena;
    const char *object = large_union_name(arena, entry->name);
    if (!names->pinning) {
        print_shared_symbol(output, names->schema, entry->subject, object);
    }
    text_line(output, "%s %s;\n#define %s (%s.value)", names->pinning ? "static" : "extern",
              large_union(arena, entry->name, value->type), entry->name, object);
    if (names->pinning) {
        print_fills(output, &(struct map){0},
                    (struct large_object){object, arena_format(arena, "union %s", object), value,
                                          gap_fills(names, as_record(entry->subject))});
    }
}

/* A constant, or a record's default. */
static void define_object(const struct c_names *names, const struct entry *entry,
                          struct text *output)
{
    const struct record *record = as_record(entry->subject);
    const struct value *value =
        record ? record->type->default_value : as_constant(entry->subject)->value;
    const unsigned char *bytes = record ? pinned_default(names->pinning, record) : NULL;
    if (is_large(value->type)) {
        define_large_object(names, entry, value, output);
    } else if (bytes && value->type->grows && !value->is_zero) {
        /* The live bytes point into a schema that this code may outlast. It takes a copy to have
         * the value spelled out, since the default itself would go by this very name. */
        struct value copy = *value;
        define_large_object(names, entry, &copy, output);
    } else if (bytes) {
        uint32_t size = pinned_size(names->pinning, value->type);
        text_line(
            output,
            "static const union { unsigned char bytes[%u]; %s value; } ntlc_bytes_%s = {%s};\n"
            "#define %s (ntlc_bytes_%s.value)",
            (unsigned)size, value->type->c_name, entry->name,
            bytes_initializer(names->arena, bytes, size), entry->name, entry->name);
    } else {
        text_print(output,
                   "static const %s = ", c_declaration(names->arena, value->type, entry->name));
        c_print_initializer(output, value);
        text_line(output, ";");
    }
}

static void define_type_table(const struct c_names *names, const struct entry *entry,
                              struct text *output)
{
    print_bare_type_table(output, entry->subject, names->is_constrained);
}

static void define_arguments(const struct c_names *names, const struct entry *entry,
                             struct text *output)
{
    (void)names;
    print_arguments_struct(output, entry->subject);
}

static void add(struct c_names *names, const char *name, definer *define, const void *subject)
{
    struct entry *entry = ARENA_NEW(names->arena, struct entry);
    *entry = (struct entry){name, define, .subject = subject};
    names->begins_name[(unsigned char)*name] = true;
    map_put(names->arena, &names->entries, name, entry);
}

static void add_record(struct c_names *names, const struct record *record)
{
    const struct declaration *declaration = &record->declaration;
    const char *defaults = c_name(names->arena, declaration, C_DEFAULT);
    if (!defaults) {
        return; /* A built-in message is the runtime's. */
    }
    add(names, declaration->c_name, define_struct, record);
    add(names, defaults, define_object, declaration);
    if (c_role_applies(C_ID, declaration->kind)) {
        add(names, c_name(names->arena, declaration, C_ID), define_id, declaration);
    }
}

static void add_type(struct c_names *names, const struct type *type)
{
    add(names, type_object(names->arena, type), define_type_table, type);
    if (type->kind == TYPE_GROWING_LIST || type->kind == TYPE_MAP ||
        (type->record && type->record->is_entry)) {
        add(names, type->c_name, define_growing, type);
    } else if (type->record) {
        add_record(names, type->record);
    } else if (type->kind == TYPE_LIST) {
        add(names, type->c_name, define_list, type);
    } else if (type->enumeration) {
        add(names, type->c_name, define_enum, type);
        for (size_t i = 0; i < type->enumeration->members.count; i++) {
            const struct enum_member *member = type->enumeration->members.items[i];
            add(names, member->declaration.c_name, define_member, member);
        }
    }
}

struct c_names *list_c_names(struct arena *arena, const struct schema *schema,
                             const struct pinning *pinning)
{
    struct c_names *names = ARENA_NEW(arena, struct c_names);
    *names = (struct c_names){arena, schema, pinning, find_constrained_types(arena, schema),
                              .word = {.arena = arena}};
    for (size_t i = 0; i < schema->types.count; i++) {
        add_type(names, schema->types.items[i]);
    }
    for (size_t i = 0; i < schema->prototypes.count; i++) {
        const struct declaration *declaration = &schema->prototypes.items[i]->declaration;
        add(names, c_name(arena, declaration, C_ID), define_id, declaration);
    }
    for (size_t i = 0; i < schema->constants.count; i++) {
        const struct constant *constant = schema->constants.items[i];
        /* Code spells the others out. */
        if (!c_is_expression(constant->value)) {
            add(names, constant->declaration.c_name, define_object, constant);
        }
    }
    for (size_t i = 0; i < schema->functions.count; i++) {
        const struct host_function *function = schema->functions.items[i];
        add(names, arena_format(arena, "ntlc_arguments_%s", function->declaration.name),
            define_arguments, function);
    }
    return names;
}

static bool is_in_word(char byte)
{
    return (unsigned char)((byte | 0x20) - 'a') < 26 || (unsigned char)(byte - '0') < 10 ||
           byte == '_';
}

static const char *skip_literal(const char *code)
{
    char quote = *code++;
    while (*code != quote) {
        code += *code == '\\' ? 2 : 1;
    }
    return code + 1;
}

static void find_names(struct c_names *names, const char *code, entry_list *found)
{
    while (*code) {
        const char *word = code;
        while (is_in_word(*code)) {
            code++;
        }
        if (code == word) {
            code = *code == '"' || *code == '\''    ? skip_literal(code)
                   : *code == '/' && code[1] == '*' ? strstr(code + 2, "*/") + 2
                                                    : code + 1;
        } else if (names->begins_name[(unsigned char)*word]) {
            names->word.length = 0;
            text_append_word(&names->word, word, (size_t)(code - word));
            struct entry *entry = map_get(&names->entries, text_string(&names->word));
            if (entry) {
                ARRAY_PUSH(names->arena, found, entry);
            }
        }
    }
}

static void print_entries(struct text *output, struct c_names *names, entry_list entries)
{
    for (size_t i = 0; i < entries.count; i++) {
        struct entry *entry = entries.items[i];
        if (entry->file == names->file) {
            continue;
        }
        entry->file = names->file;
        if (!entry->definition) {
            struct text definition = {.arena = names->arena};
            entry->define(names, entry, &definition);
            entry->definition = text_string(&definition);
            find_names(names, entry->definition, &entry->needs);
        }
        print_entries(output, names, entry->needs);
        text_append(output, entry->definition);
    }
}

void print_used_names(struct text *output, struct c_names *names, const char *const *texts,
                      size_t count)
{
    entry_list found = {0};
    for (size_t i = 0; i < count; i++) {
        find_names(names, texts[i], &found);
    }
    names->file++;
    print_entries(output, names, found);
}
