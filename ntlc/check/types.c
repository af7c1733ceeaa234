/* Types: their names, their layout in C, and one copy of each. */
#include "c_names.h"
#include "characters.h"
#include "checker.h"

#include <string.h>

enum {
    DEFAULT_STRING_LENGTH = 255
};

static const struct {
    const char *name;
    const char *c_name;
    uint32_t size;
    uint32_t alignment;
} simple_types[SIMPLE_TYPE_COUNT] = {
    [TYPE_BOOL] = {"bool", "bool", 1, 1},
    [TYPE_INT8] = {"int8", "int8_t", 1, 1},
    [TYPE_INT16] = {"int16", "int16_t", 2, 2},
    [TYPE_INT32] = {"int32", "int32_t", 4, 4},
    [TYPE_INT64] = {"int64", "int64_t", 8, 8},
    [TYPE_UINT8] = {"uint8", "uint8_t", 1, 1},
    [TYPE_UINT16] = {"uint16", "uint16_t", 2, 2},
    [TYPE_UINT32] = {"uint32", "uint32_t", 4, 4},
    [TYPE_UINT64] = {"uint64", "uint64_t", 8, 8},
    [TYPE_FLOAT] = {"float", "float", 4, 4},
    [TYPE_DOUBLE] = {"double", "double", 8, 8},
    [TYPE_VEC2] = {"vec2", "ntl_vec2", 8, 4},
    [TYPE_VEC3] = {"vec3", "ntl_vec3", 12, 4},
    [TYPE_VEC4] = {"vec4", "ntl_vec4", 16, 4},
    [TYPE_ENTITY] = {"entity", "ntl_entity", 8, 8},
    [TYPE_PROTOTYPE] = {"prototype", "ntl_id", 4, 4},
};

static const struct {
    const char *name;
    enum type_kind kind;
} other_spellings[] = {
    {"string", TYPE_STRING},        {"int", TYPE_INT32},
    {"System.Boolean", TYPE_BOOL},  {"System.SByte", TYPE_INT8},
    {"System.Int16", TYPE_INT16},   {"System.Int32", TYPE_INT32},
    {"System.Int64", TYPE_INT64},   {"System.Byte", TYPE_UINT8},
    {"System.UInt16", TYPE_UINT16}, {"System.UInt32", TYPE_UINT32},
    {"System.UInt64", TYPE_UINT64}, {"System.Single", TYPE_FLOAT},
    {"System.Double", TYPE_DOUBLE}, {"System.String", TYPE_STRING},
};

struct value *add_type(struct checker *checker, const char *key, struct type description)
{
    struct type *type = ARENA_NEW(checker->arena, struct type);
    *type = description;
    type->plain_name = type->plain_name ? type->plain_name : type->name;
    type->index = (uint32_t)checker->schema->types.count;
    ARRAY_PUSH(checker->arena, &checker->schema->types, type);
    if (key) {
        map_put(checker->arena, &checker->types_by_key, key, type);
    }
    struct value *value = new_value(checker, type);
    type->default_value = value;
    return value;
}

void add_simple_types(struct checker *checker)
{
    for (int i = 0; i < SIMPLE_TYPE_COUNT; i++) {
        add_type(checker, NULL,
                 (struct type){.kind = (enum type_kind)i,
                               .name = simple_types[i].name,
                               .c_name = simple_types[i].c_name,
                               .size = simple_types[i].size,
                               .alignment = simple_types[i].alignment});
    }
    struct type families = *schema_simple_type(checker->schema, TYPE_UINT64);
    families.name = "families";
    families.c_name = "ntl_families";
    families.is_families = true;
    checker->schema->families_type = add_type(checker, NULL, families)->type;
}

static bool find_builtin(const char *name, enum type_kind *kind)
{
    for (int i = 0; i < SIMPLE_TYPE_COUNT; i++) {
        if (equal_ignoring_case(name, simple_types[i].name)) {
            *kind = (enum type_kind)i;
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(other_spellings); i++) {
        if (equal_ignoring_case(name, other_spellings[i].name)) {
            *kind = other_spellings[i].kind;
            return true;
        }
    }
    return false;
}

bool is_void(const char *name)
{
    return equal_ignoring_case(name, "void") || equal_ignoring_case(name, "System.Void");
}

bool check_size(struct checker *checker, uint64_t size, const char *name, struct span span)
{
    if (size > MAX_TYPE_SIZE) {
        REPORT(checker, LIMIT, span, "'%s' takes %ju bytes, and the limit is %d (16 MiB)", name,
               (uintmax_t)size, MAX_TYPE_SIZE);
    }
    return size <= MAX_TYPE_SIZE;
}

bool check_depth(struct checker *checker, uint32_t depth, struct span span)
{
    if (depth > MAX_TYPE_DEPTH) {
        REPORT(checker, LIMIT, span, "structs, arrays and lists are nested more than %d deep",
               MAX_TYPE_DEPTH);
    }
    return depth <= MAX_TYPE_DEPTH;
}

/* Returns zero after an error. */
static uint32_t check_length(struct checker *checker, const struct literal *literal)
{
    const struct value *value =
        check_value(checker, literal, schema_simple_type(checker->schema, TYPE_INT64), "a length");
    if (!value) {
        return 0;
    }
    if (value->as.integer < 1) {
        REPORT(checker, OUT_OF_RANGE, literal->span, "a length must be at least 1, not %jd",
               (intmax_t)value->as.integer);
        return 0;
    }
    if (value->as.integer > MAX_TYPE_SIZE) {
        REPORT(checker, LIMIT, literal->span,
               "a length of %jd passes the limit of 16 MiB for a type",
               (intmax_t)value->as.integer);
        return 0;
    }
    return (uint32_t)value->as.integer;
}

static const struct type *string_type(struct checker *checker, const struct type_syntax *syntax)
{
    if (syntax->grows) {
        return plain_growing_type(checker, TYPE_GROWING_STRING);
    }
    uint32_t length =
        syntax->capacity ? check_length(checker, syntax->capacity) : DEFAULT_STRING_LENGTH;
    const char *name = length == DEFAULT_STRING_LENGTH
                           ? "string"
                           : arena_format(checker->arena, "string(%u)", (unsigned)length);
    if (length == 0 || !check_size(checker, length + 1, name, syntax->span)) {
        return NULL;
    }
    const struct type *known = map_get(&checker->types_by_key, name);
    if (known) {
        return known;
    }
    struct value *empty = add_type(checker, name,
                                   (struct type){.kind = TYPE_STRING,
                                                 .name = name,
                                                 .size = length + 1,
                                                 .alignment = 1,
                                                 .length = length});
    empty->as.string = "";
    return empty->type;
}

static uint64_t align(uint64_t offset, uint32_t alignment)
{
    return (offset + alignment - 1) / alignment * alignment;
}

const struct type *add_sequence_type(struct checker *checker, const char *key, struct type type,
                                     struct span span)
{
    const struct type *element = type.element;
    type.alignment = element->alignment;
    type.is_families = element->is_families;
    type.grows = element->grows;
    type.depth = element->depth + 1;
    uint64_t size = (uint64_t)element->size * type.length;
    if (type.kind == TYPE_LIST) {
        type.alignment =
            element->alignment > sizeof(uint32_t) ? element->alignment : sizeof(uint32_t);
        type.c_name = c_type_tag(checker->arena, &type);
        size = align(type.alignment + size, type.alignment);
    }
    if (!check_size(checker, size, type.name, span) || !check_depth(checker, type.depth, span)) {
        return NULL;
    }
    type.size = (uint32_t)size;
    struct value *value = add_type(checker, key, type);
    if (type.kind == TYPE_ARRAY) {
        value->as.aggregate.count = type.length;
        value->is_zero = element->default_value->is_zero;
        value->stored_depth = element->default_value->stored_depth;
        value->inner_count = count_values(value);
    }
    return value->type;
}

static const struct type *sequence_type(struct checker *checker, const struct type *element,
                                        uint32_t length, bool is_list, struct span span)
{
    struct arena *arena = checker->arena;
    const char *brackets = arena_format(arena, "[%s%u]", is_list ? ".." : "", (unsigned)length);
    const char *key = arena_format(arena, "%u%s", (unsigned)element->index, brackets);
    const struct type *known = map_get(&checker->types_by_key, key);
    if (known) {
        return known;
    }
    struct type type = {.kind = is_list ? TYPE_LIST : TYPE_ARRAY,
                        .name = arena_format(arena, "%s%s", element->name, brackets),
                        .plain_name = arena_format(arena, "%s%s", element->plain_name, brackets),
                        .length = length,
                        .element = element};
    return add_sequence_type(checker, key, type, span);
}

static void report_unknown_type(struct checker *checker, struct word name)
{
    static const struct {
        const char *habits;
        const char *type;
    } habits[] = {
        {"boolean ", "bool"},        {"integer ", "int32"},       {"long ", "int64"},
        {"short ", "int16"},         {"byte char ", "uint8"},     {"uint unsigned ", "uint32"},
        {"number real ", "double"},  {"Vector2 float2 ", "vec2"}, {"Vector3 float3 ", "vec3"},
        {"Vector4 float4 ", "vec4"},
    };
    struct diagnostic *error =
        REPORT(checker, UNKNOWN_TYPE, name.span, "unknown type '%s'", name.text);
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (is_among(name.text, habits[i].habits)) {
            diagnostic_hint(error, "did you mean '%s'?", habits[i].type);
            return;
        }
    }
    if (is_among(name.text, "table array list ")) {
        diagnostic_hint(error, "a table is kept as a list 'T[..]', a 'map<K, V>' or a .struct");
        return;
    }
    struct suggestion suggestion = suggestion_start(error, name.text);
    offer_symbols(checker, &suggestion, DECLARATION_STRUCT);
    offer_symbols(checker, &suggestion, DECLARATION_ENUM);
    for (int i = 0; i < SIMPLE_TYPE_COUNT; i++) {
        suggestion_offer(&suggestion, simple_types[i].name);
    }
    suggestion_offer(&suggestion, checker->schema->families_type->name);
    suggestion_offer(&suggestion, "message");
    for (size_t i = 0; i < COUNT_OF(other_spellings); i++) {
        suggestion_offer(&suggestion, other_spellings[i].name);
    }
}

static const struct type *declared_type(struct checker *checker, struct word name)
{
    struct symbol *symbol = map_get(&checker->symbols_by_name, name.text);
    if (!symbol) {
        if (is_void(name.text)) {
            REPORT(checker, INVALID_TYPE, name.span, "only the result of a function can be void");
        } else if (!schema_may_have_lost(checker->schema, name.text)) {
            report_unknown_type(checker, name);
        }
        return NULL;
    }
    enum declaration_kind kind = symbol->declaration->kind;
    if (kind != DECLARATION_ENUM && kind != DECLARATION_STRUCT) {
        report_wrong_kind(checker, name.span, symbol->declaration, "a struct or an enum");
        return NULL;
    }
    note_use(checker, name.span, symbol->declaration);
    if (!resolve(checker, symbol, name.span)) {
        return NULL;
    }
    return kind == DECLARATION_ENUM ? symbol->enumeration->type : symbol->record->type;
}

/* Whether it is in one of NTL's own files, where no name of a game hides a built-in type. */
static bool is_in_standard_file(const struct checker *checker, struct span span)
{
    for (size_t i = 0; i < checker->project->files.count; i++) {
        if (checker->project->files.items[i]->source == span.source) {
            return strcmp(checker->prefixes[i], "Std") == 0;
        }
    }
    return false;
}

static const struct type *named_type(struct checker *checker, const struct type_syntax *syntax)
{
    const struct declaration *own = schema_find(checker->schema, syntax->name.text);
    bool is_own = own && is_visible_at(own, syntax->span) &&
                  (own->kind == DECLARATION_STRUCT || own->kind == DECLARATION_ENUM);
    if (!is_own && equal_ignoring_case(syntax->name.text, "map")) {
        return map_type(checker, syntax);
    }
    if (syntax->arguments.count > 0) {
        report_type_arguments(checker, syntax);
        return NULL;
    }
    /* Whoever has a component or a message called Message means that, and is told why it fails. */
    bool means_other = own && is_visible_at(own, syntax->span) && strcmp(own->name, "message") != 0;
    if (!is_own && !means_other && equal_ignoring_case(syntax->name.text, "message")) {
        return plain_growing_type(checker, TYPE_MESSAGE);
    }
    if (equal_ignoring_case(syntax->name.text, "families") &&
        (!is_own || is_in_standard_file(checker, syntax->span))) {
        return checker->schema->families_type;
    }
    enum type_kind kind;
    if (is_own || !find_builtin(syntax->name.text, &kind)) {
        return declared_type(checker, syntax->name);
    }
    return kind == TYPE_STRING ? string_type(checker, syntax)
                               : schema_simple_type(checker->schema, kind);
}

/* The enum that stands in the brackets, or NULL. */
static struct symbol *enum_named(const struct checker *checker, struct dimension dimension)
{
    const struct literal *length = dimension.length;
    struct symbol *symbol =
        !dimension.is_list && length->kind == LITERAL_NAME && !length->is_negated
            ? map_get(&checker->symbols_by_name, length->text)
            : NULL;
    return symbol && symbol->declaration->kind == DECLARATION_ENUM ? symbol : NULL;
}

/* `element` is NULL after an error, and the brackets are checked all the same. */
static const struct type *add_dimension(struct checker *checker, const struct type *element,
                                        struct dimension dimension, struct span span)
{
    if (!dimension.length) {
        if (element && !dimension.is_list) {
            diagnostic_hint(REPORT(checker, INVALID_TYPE, span, "an array needs a length"),
                            "a list of any length is written '%s[..]'", element->name);
        }
        return element && dimension.is_list ? growing_list_type(checker, element, span) : NULL;
    }
    struct symbol *index = enum_named(checker, dimension);
    if (index) {
        note_use(checker, dimension.length->span, index->declaration);
        return resolve(checker, index, dimension.length->span) && element
                   ? array_by_enum_type(checker, element, index->enumeration->type, span)
                   : NULL;
    }
    uint32_t length = check_length(checker, dimension.length);
    return element && length > 0 ? sequence_type(checker, element, length, dimension.is_list, span)
                                 : NULL;
}

const struct type *check_type(struct checker *checker, const struct type_syntax *syntax)
{
    const struct type *type = named_type(checker, syntax);
    if (type && (syntax->capacity || syntax->grows) && !type_is_string(type)) {
        diagnostic_hint(
            REPORT(checker, INVALID_TYPE, syntax->grows ? syntax->span : syntax->capacity->span,
                   "only a string takes a length in parentheses"),
            syntax->grows ? "a list is written '%s[..]'" : "an array is written '%s[N]'",
            type->name);
        type = NULL;
    }
    for (size_t i = 0; i < syntax->dimensions.count; i++) {
        type = add_dimension(checker, type, syntax->dimensions.items[i], syntax->span);
    }
    return type;
}

void add_enum_type(struct checker *checker, struct enumeration *enumeration)
{
    struct value *first = add_type(checker, NULL,
                                   (struct type){.kind = TYPE_ENUM,
                                                 .name = enumeration->declaration.name,
                                                 .c_name = enumeration->declaration.c_name,
                                                 .size = sizeof(int32_t),
                                                 .alignment = sizeof(int32_t),
                                                 .enumeration = enumeration});
    first->as.member = enumeration->members.items[0];
    first->is_zero = first->as.member->value == 0;
    enumeration->type = first->type;
}

bool lay_out_record(struct checker *checker, struct record *record)
{
    const struct declaration *declaration = &record->declaration;
    struct type type = {.kind = TYPE_RECORD,
                        .name = declaration->name,
                        .c_name = declaration->c_name,
                        .alignment = 1,
                        .depth = 1,
                        .record = record};
    const struct value **defaults =
        ARENA_NEW_ARRAY(checker->arena, const struct value *, record->fields.count);
    uint64_t size = 0;
    bool is_zero = true;
    uint16_t stored_depth = 0;
    for (size_t i = 0; i < record->fields.count; i++) {
        struct field *field = record->fields.items[i];
        size = align(size, field->type->alignment);
        field->offset = (uint32_t)size;
        size += field->type->size;
        type.alignment =
            field->type->alignment > type.alignment ? field->type->alignment : type.alignment;
        type.depth = field->type->depth >= type.depth ? field->type->depth + 1 : type.depth;
        defaults[i] = field->default_value;
        is_zero = is_zero && defaults[i]->is_zero;
        stored_depth =
            defaults[i]->stored_depth > stored_depth ? defaults[i]->stored_depth : stored_depth;
        type.grows |= field->type->grows;
    }
    size = size == 0 ? 1 : align(size, type.alignment);

    struct span span = declaration->span;
    if (declaration->kind == DECLARATION_MESSAGE && size > MAX_MESSAGE_SIZE) {
        REPORT(checker, LIMIT, span, "message '%s' takes %ju bytes, and the limit is %d (1 MiB)",
               type.name, (uintmax_t)size, MAX_MESSAGE_SIZE);
        return false;
    }
    if (!check_size(checker, size, type.name, span) || !check_depth(checker, type.depth, span)) {
        return false;
    }
    type.size = (uint32_t)size;
    struct value *value = add_type(checker, NULL, type);
    value->stored_depth = stored_depth;
    value->as.aggregate.items = defaults;
    value->as.aggregate.count = (uint32_t)record->fields.count;
    value->is_zero = is_zero;
    value->inner_count = count_values(value);
    record->type = value->type;
    return add_values(checker, value, declaration);
}
