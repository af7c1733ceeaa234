#include "indexed_stores.h"

#include "field_names.h"

static bool has_field(const struct behavior *behavior, const struct field *field)
{
    for (size_t i = 0; i < behavior->indexed_fields.count; i++) {
        if (behavior->indexed_fields.items[i] == field) {
            return true;
        }
    }
    return false;
}

void add_indexed_field(struct arena *arena, struct behavior *behavior, const struct field *field)
{
    if (!has_field(behavior, field)) {
        ARRAY_PUSH(arena, &behavior->indexed_fields, field);
    }
}

static void put_note(struct writer *writer, const char *lvalue)
{
    if (!writer->is_speculative) {
        put(writer, "ntl_body_note_indexed(context, &%s, sizeof %s, 1);", lvalue, lvalue);
    }
}

void note_indexed_field(struct writer *writer, const struct field *field, const char *lvalue)
{
    if (field->is_indexed) {
        add_indexed_field(writer->arena, &writer->written->behavior, field);
        put_note(writer, lvalue);
    }
}

void note_indexed_item(struct writer *writer, const struct type *holder, const char *lvalue)
{
    const struct schema *schema = writer->unit->schema;
    bool may_be_indexed = false;
    for (size_t i = 0; type_holds_links(holder) && i < schema->components.count; i++) {
        const struct record *component = schema->components.items[i];
        for (size_t j = 0; j < component->fields.count; j++) {
            const struct field *field = component->fields.items[j];
            may_be_indexed |= field->is_indexed && type_contains(field->type, holder);
        }
    }
    if (may_be_indexed) {
        put_note(writer, lvalue);
    }
}

static bool may_store_in(const struct behavior *behavior, const struct field *field)
{
    for (size_t i = 0; i < behavior->written_types.count; i++) {
        if (type_contains(field->type, behavior->written_types.items[i])) {
            return true;
        }
    }
    return has_field(behavior, field);
}

void print_indexed_notes(struct text *output, const struct behavior *behavior,
                         const struct record *component, const char *rows, const char *count)
{
    for (size_t i = 0; i < component->fields.count; i++) {
        const struct field *field = component->fields.items[i];
        if (field->is_indexed && may_store_in(behavior, field)) {
            const char *name = field->declaration.c_name;
            text_line(output, "ntl_body_note_indexed(context, &%s->%s, sizeof %s->%s, %s);", rows,
                      name, rows, name, count);
        }
    }
}
