/* The types that grow, and arrays by enum. */
#include "c_names.h"
#include "characters.h"
#include "checker.h"

enum {
    GROWING_SIZE = 16,
    GROWING_ALIGNMENT = 8
};

/* Names would not do as keys: a mod may have a type `message` of its own beside the built-in. */
static const char *key_of(struct checker *checker, enum type_kind kind, const struct type *first,
                          const struct type *second)
{
    return arena_format(checker->arena, "%d %p %p", (int)kind, (const void *)first,
                        (const void *)second);
}

static const struct type *add_growing_type(struct checker *checker, const char *key,
                                           struct type type)
{
    type.size = GROWING_SIZE;
    type.alignment = GROWING_ALIGNMENT;
    type.grows = true;
    type.c_name = type.c_name ? type.c_name : c_type_tag(checker->arena, &type);
    struct value *empty = add_type(checker, key, type);
    if (type.kind == TYPE_GROWING_STRING) {
        empty->as.string = "";
    }
    return empty->type;
}

const struct type *plain_growing_type(struct checker *checker, enum type_kind kind)
{
    const char *key = key_of(checker, kind, NULL, NULL);
    const struct type *known = map_get(&checker->types_by_key, key);
    bool is_message = kind == TYPE_MESSAGE;
    return known ? known
                 : add_growing_type(checker, key,
                                    (struct type){.kind = kind,
                                                  .name = is_message ? "message" : "string(..)",
                                                  .c_name = is_message ? "ntl_message" : "ntl_text",
                                                  .depth = is_message});
}

const struct type *growing_list_type(struct checker *checker, const struct type *element,
                                     struct span span)
{
    const char *key = key_of(checker, TYPE_GROWING_LIST, element, NULL);
    const struct type *known = map_get(&checker->types_by_key, key);
    if (known || !check_depth(checker, element->depth + 1, span)) {
        return known;
    }
    struct type type = {.kind = TYPE_GROWING_LIST,
                        .name = arena_format(checker->arena, "%s[..]", element->name),
                        .plain_name = arena_format(checker->arena, "%s[..]", element->plain_name),
                        .is_families = element->is_families,
                        .depth = element->depth + 1,
                        .element = element};
    return add_growing_type(checker, key, type);
}

static void add_entry_field(struct checker *checker, struct record *entry, const char *name,
                            const struct type *type)
{
    struct field *field = ARENA_NEW(checker->arena, struct field);
    field->declaration = (struct declaration){DECLARATION_FIELD, (uint32_t)entry->fields.count,
                                              name, name, .prefix = "ntl"};
    field->type = type;
    field->default_value = type->default_value;
    field->holds_families = type->is_families;
    ARRAY_PUSH(checker->arena, &entry->fields, field);
    declare_in(checker, &entry->fields_by_name, &field->declaration);
}

static const struct type *entry_type(struct checker *checker, const struct type *key,
                                     const struct type *value, struct span span)
{
    struct record *entry = ARENA_NEW(checker->arena, struct record);
    entry->is_entry = true;
    add_entry_field(checker, entry, "key", key);
    add_entry_field(checker, entry, "value", value);
    entry->declaration = (struct declaration){
        .kind = DECLARATION_STRUCT,
        .name = arena_format(checker->arena, "entry<%s, %s>", key->name, value->name),
        .c_name = c_entry_name(checker->arena, entry),
        .prefix = "ntl",
        .span = span};
    return lay_out_record(checker, entry) ? entry->type : NULL;
}

static bool check_key_type(struct checker *checker, const struct type *key, struct span span)
{
    bool is_key = (type_is_integer(key) && !key->is_families) || type_is_string(key) ||
                  key->kind == TYPE_ENUM || key->kind == TYPE_ENTITY || key->kind == TYPE_PROTOTYPE;
    if (!is_key) {
        REPORT(checker, INVALID_TYPE, span, "%s cannot be the key of a map", key->name)->hint =
            "a key is an integer, an enum, a string, an entity or a prototype";
    }
    return is_key;
}

const struct type *map_type(struct checker *checker, const struct type_syntax *syntax)
{
    if (syntax->arguments.count != 2) {
        REPORT(checker, INVALID_TYPE, syntax->name.span,
               "a map needs the types of its keys and of its values")
            ->hint = "write them as in 'map<entity, int32>'";
        return NULL;
    }
    const struct type *key = check_type(checker, syntax->arguments.items[0]);
    bool has_key = key && check_key_type(checker, key, syntax->arguments.items[0]->span);
    const struct type *value = check_type(checker, syntax->arguments.items[1]);
    if (!has_key || !value) {
        return NULL;
    }
    const char *pair = key_of(checker, TYPE_MAP, key, value);
    const struct type *known = map_get(&checker->types_by_key, pair);
    if (known || !check_depth(checker, value->depth + 2, syntax->span)) {
        return known;
    }
    struct arena *arena = checker->arena;
    struct type type = {.kind = TYPE_MAP,
                        .name = arena_format(arena, "map<%s, %s>", key->name, value->name),
                        .plain_name =
                            arena_format(arena, "map<%s, %s>", key->name, value->plain_name),
                        .depth = value->depth + 2,
                        .element = entry_type(checker, key, value, syntax->span)};
    return type.element ? add_growing_type(checker, pair, type) : NULL;
}

void report_type_arguments(struct checker *checker, const struct type_syntax *syntax)
{
    const char *name = syntax->name.text;
    struct diagnostic *error = REPORT(checker, INVALID_TYPE, syntax->name.span,
                                      "'%s' takes no types in angle brackets", name);
    if (equal_ignoring_case(name, "map")) {
        diagnostic_hint(error, "the game's own '%s' hides the built-in map", name);
    } else if (syntax->arguments.count == 1) {
        diagnostic_hint(error, "a list is written '%s[..]'",
                        span_text(checker->arena, syntax->arguments.items[0]->span));
    } else {
        error->hint = "a map is written as in 'map<entity, int32>'";
    }
}

const struct type *array_by_enum_type(struct checker *checker, const struct type *element,
                                      const struct type *index, struct span span)
{
    const char *key = key_of(checker, TYPE_ARRAY, element, index);
    const struct type *known = map_get(&checker->types_by_key, key);
    if (known) {
        return known;
    }
    const struct enumeration *enumeration = index->enumeration;
    struct arena *arena = checker->arena;
    struct type type = {
        .kind = TYPE_ARRAY,
        .name = arena_format(arena, "%s[%s]", element->name, index->name),
        .plain_name = arena_format(arena, "%s[%s]", element->plain_name, index->name),
        .element = element,
        .index_enum = index,
        .members = ARENA_NEW_ARRAY(arena, const struct enum_member *, enumeration->members.count)};
    for (size_t i = 0; i < enumeration->members.count; i++) {
        const struct enum_member *member = enumeration->members.items[i];
        if (enum_find_value(enumeration, member->value) == member) {
            type.members[type.length++] = member;
        }
    }
    return add_sequence_type(checker, key, type, span);
}
