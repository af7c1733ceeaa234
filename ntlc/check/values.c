/* Literals and constants, checked against the type that they are for. */
#include "characters.h"
#include "checker.h"

#include <string.h>

struct value *new_value(struct checker *checker, const struct type *type)
{
    struct value *value = ARENA_NEW(checker->arena, struct value);
    value->type = type;
    value->is_zero = true;
    return value;
}

const struct value *member_value(struct checker *checker, const struct type *type,
                                 const struct enum_member *member)
{
    struct value *value = new_value(checker, type);
    value->as.member = member;
    value->is_zero = member->value == 0;
    return value;
}

const struct value *aggregate_value(struct checker *checker, const struct type *type,
                                    const struct value **items, size_t count)
{
    struct value *value = new_value(checker, type);
    value->as.aggregate.items = items;
    value->as.aggregate.count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        if (!items[i]) {
            return NULL;
        }
        value->is_zero &= items[i]->is_zero && (type->record || type->kind == TYPE_ARRAY);
        value->names_family |= type->element && value_has_families(items[i]);
        uint32_t depth =
            items[i]->stored_depth + (type->kind == TYPE_MESSAGE ? items[i]->type->depth : 0);
        value->stored_depth = depth > value->stored_depth ? (uint16_t)depth : value->stored_depth;
    }
    value->inner_count = count_values(value);
    return value;
}

const struct value *record_value(struct checker *checker, const struct record *record,
                                 const struct value *base, const struct value **named)
{
    base = base ? base : record->type->default_value;
    if (!named) {
        return base;
    }
    size_t count = record->fields.count;
    const struct value **items = ARENA_NEW_ARRAY(checker->arena, const struct value *, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = named[i] ? named[i] : value_item(base, i);
    }
    return aggregate_value(checker, record->type, items, count);
}

static const char *example_of(const struct type *type)
{
    switch (type->kind) {
    case TYPE_BOOL:
        return "true or false";
    case TYPE_VEC2:
        return "(1, 2)";
    case TYPE_VEC3:
        return "(1, 2, 3)";
    case TYPE_VEC4:
        return "(1, 2, 3, 4)";
    case TYPE_ENTITY:
        return "null, since no entity exists yet";
    case TYPE_PROTOTYPE:
        return "the name of a prototype, or null";
    case TYPE_STRING:
    case TYPE_GROWING_STRING:
        return "text in double quotes";
    case TYPE_ENUM:
        return "the name of a member";
    case TYPE_RECORD:
        return "{ Field = value }";
    case TYPE_ARRAY:
    case TYPE_LIST:
    case TYPE_GROWING_LIST:
        return type->index_enum ? "{ Member = value } or [first, second]" : "[first, second]";
    case TYPE_MAP:
        return "{ key = value }";
    case TYPE_MESSAGE:
        return "Message { Field = value }, or null";
    default:
        return type->is_families ? "families joined by '|', or 0" : "a number";
    }
}

static const struct value *mismatch(struct checker *checker, struct target target,
                                    const char *found)
{
    diagnostic_hint(REPORT(checker, TYPE_MISMATCH, target.span, "%s takes %s, not %s",
                           target.subject, target.type->name, found),
                    "write %s", example_of(target.type));
    return NULL;
}

static const struct value *from_number(struct checker *checker, struct number number,
                                       struct target target)
{
    enum type_kind kind = target.type->kind;
    if (!type_is_integer(target.type) && kind != TYPE_FLOAT && kind != TYPE_DOUBLE &&
        kind != TYPE_ENUM) {
        return mismatch(checker, target, "a number");
    }
    return fit_number(checker, number, target.type, target.subject, target.span);
}

static const struct value *from_string(struct checker *checker, const char *string,
                                       struct target target)
{
    if (!type_is_string(target.type)) {
        return mismatch(checker, target, "a string");
    }
    size_t length = strlen(string);
    if (!target.type->grows && length > target.type->length) {
        diagnostic_hint(REPORT(checker, OUT_OF_RANGE, target.span,
                               "a string of %zu bytes does not fit %s, which holds %u", length,
                               target.subject, (unsigned)target.type->length),
                        "declare it as string(%zu)", length);
        return NULL;
    }
    struct value *value = new_value(checker, target.type);
    value->as.string = string;
    value->is_zero = length == 0;
    value->inner_count = target.type->grows ? count_bytes(length) : 0;
    return value;
}

static bool is_sequence(const struct type *type)
{
    return type->kind == TYPE_ARRAY || type_is_list(type);
}

/* An array by enum has items for the members of later mods too, which nobody here could give. */
static uint32_t length_at(const struct type *type, struct span place)
{
    uint32_t length = type->length;
    while (type->members && length > 1 &&
           !is_visible_at(&type->members[length - 1]->declaration, place)) {
        length--;
    }
    return length;
}

/* With room for `count`, or for an array by enum whose other items have their default. */
static const struct value **new_items(struct checker *checker, const struct type *type,
                                      size_t count)
{
    size_t room = type->members && type->length > count ? type->length : count;
    const struct value **items = ARENA_NEW_ARRAY(checker->arena, const struct value *, room);
    for (size_t i = count; i < room; i++) {
        items[i] = type->element->default_value;
    }
    return items;
}

static bool check_count(struct checker *checker, size_t count, struct target target)
{
    bool is_list = target.type->kind == TYPE_LIST;
    uint32_t length = length_at(target.type, target.span);
    if (target.type->kind == TYPE_GROWING_LIST || (is_list ? count <= length : count == length)) {
        return true;
    }
    REPORT(checker, OUT_OF_RANGE, target.span, "%s takes %s %u items, not %zu", target.subject,
           is_list ? "at most" : "exactly", (unsigned)length, count);
    return false;
}

const struct value *convert_value(struct checker *checker, const struct value *value,
                                  struct target target)
{
    struct number number;
    if (value->type == target.type) {
        return value;
    }
    if (number_of_value(value, &number)) {
        return from_number(checker, number, target);
    }
    if (value->type->kind == TYPE_ENUM && type_is_integer(target.type)) {
        return from_number(checker, number_of_integer(value->as.member->value), target);
    }
    if (type_is_string(value->type)) {
        return from_string(checker, value->as.string, target);
    }
    if (value->type->kind == TYPE_MAP && target.type->kind == TYPE_MAP) {
        return convert_map(checker, value, target);
    }
    const struct type *index = value->type->index_enum;
    if (!is_sequence(value->type) || !is_sequence(target.type) ||
        (index && index != target.type->index_enum)) {
        return mismatch(checker, target, value->type->name);
    }
    uint32_t count = value->as.aggregate.count;
    if (!index && !check_count(checker, count, target)) {
        return NULL;
    }
    const struct value **items = new_items(checker, target.type, count);
    struct target item_target = {target.type->element, target.subject, target.span};
    for (uint32_t i = 0; i < count && (i == 0 || items[i - 1]); i++) {
        items[i] = convert_value(checker, value_item(value, i), item_target);
    }
    return aggregate_value(checker, target.type, items,
                           target.type->members ? target.type->length : count);
}

static const struct value *find_member(struct checker *checker, const struct type *type,
                                       const char *name, struct span span)
{
    const struct enumeration *enumeration = type->enumeration;
    const struct enum_member *member = enum_find_member(enumeration, name);
    if (member) {
        note_use(checker, span, &member->declaration);
        return member_value(checker, type, member);
    }
    struct suggestion suggestion = suggestion_start(
        REPORT(checker, UNKNOWN_MEMBER, span, "enum '%s' has no member '%s'", type->name, name),
        name);
    for (size_t i = 0; suggestion.is_wanted && i < enumeration->members.count; i++) {
        suggestion_offer(&suggestion, enumeration->members.items[i]->declaration.name);
    }
    return NULL;
}

uint64_t find_family(struct checker *checker, const char *name, struct span span)
{
    const struct schema *schema = checker->schema;
    const struct family *family = schema_find_family(schema, name);
    if (family) {
        note_use(checker, span, &family->declaration);
        return (uint64_t)1 << family->declaration.index;
    }
    if (!schema_may_have_lost(checker->schema, name)) {
        struct diagnostic *error = REPORT(checker, UNKNOWN_NAME, span, "unknown family '%s'", name);
        diagnostic_hint(error, "declare it with '.families { %s }'", name);
        struct suggestion suggestion = suggestion_start(error, name);
        for (size_t i = 0; i < schema->families.count; i++) {
            suggestion_offer(&suggestion, schema->families.items[i]->declaration.name);
        }
    }
    return 0;
}

/* Element.Fire or Family.Enemy. Both are integers too, as they are in Lua. */
static const struct value *from_dotted_name(struct checker *checker, const char *text,
                                            struct target target)
{
    const char *member_name = strrchr(text, '.') + 1;
    struct word scope = {arena_copy(checker->arena, text, (size_t)(member_name - 1 - text)),
                         .span = target.span};
    scope.span.end -= (uint32_t)strlen(member_name) + 1;
    if (strcmp(scope.text, "Family") == 0) {
        struct number flag = {.magnitude = find_family(checker, member_name, target.span),
                              .names_family = true};
        return flag.magnitude ? from_number(checker, flag, target) : NULL;
    }
    struct symbol *symbol = find_symbol(checker, scope, DECLARATION_ENUM);
    if (!resolve(checker, symbol, target.span)) {
        return NULL;
    }
    const struct value *value =
        find_member(checker, symbol->enumeration->type, member_name, target.span);
    return value ? convert_value(checker, value, target) : NULL;
}

static const struct value *from_constant(struct checker *checker, struct symbol *symbol,
                                         bool is_negated, struct target target)
{
    if (!resolve(checker, symbol, target.span)) {
        return NULL;
    }
    const struct value *value = symbol->constant->value;
    if (!is_negated) {
        return convert_value(checker, value, target);
    }
    struct number number;
    if (!number_of_value(value, &number)) {
        REPORT(checker, TYPE_MISMATCH, target.span, "only a number can be negated, and '%s' is %s",
               symbol->declaration->name, value->type->name);
        return NULL;
    }
    number.is_negative = !number.is_negative;
    return from_number(checker, number, target);
}

static const struct value *from_prototype(struct checker *checker, struct word name,
                                          const struct type *type)
{
    struct symbol *symbol = find_symbol(checker, name, DECLARATION_PROTOTYPE);
    if (!symbol) {
        return NULL;
    }
    struct value *value = new_value(checker, type);
    value->as.prototype = symbol->prototype;
    value->is_zero = false;
    return value;
}

/* A bare name has several possible meanings, and a later mod must not change which one it has.
 * `declared` is NULL, or starts with its declaration. */
static const struct declaration *if_visible(const void *declared, struct span place)
{
    return declared && is_visible_at(declared, place) ? declared : NULL;
}

static const struct value *from_name(struct checker *checker, const struct literal *literal,
                                     struct target target)
{
    const struct type *type = target.type;
    struct word name = {literal->text, .span = literal->span};
    if (strchr(name.text, '.')) {
        return from_dotted_name(checker, name.text, target);
    }
    if (literal->is_negated) {
        return from_constant(checker, find_symbol(checker, name, DECLARATION_CONSTANT), true,
                             target);
    }
    const struct declaration *declared =
        if_visible(schema_find(checker->schema, name.text), name.span);
    if (type->kind == TYPE_ENUM &&
        (if_visible(enum_find_member(type->enumeration, name.text), name.span) ||
         (!as_constant(declared) && !schema_may_have_lost(checker->schema, name.text)))) {
        return find_member(checker, type, name.text, name.span);
    }
    if (!declared && is_among(name.text, "null nil ")) {
        bool is_nullable =
            type->kind == TYPE_ENTITY || type->kind == TYPE_PROTOTYPE || type->kind == TYPE_MESSAGE;
        return is_nullable ? type->default_value : mismatch(checker, target, "null");
    }
    if (type->kind == TYPE_MESSAGE && !as_constant(declared)) {
        return message_value(checker, name, (item_list){0}, target);
    }
    if (type->kind == TYPE_PROTOTYPE && !as_constant(declared)) {
        return from_prototype(checker, name, type);
    }
    if (type_is_integer(type) && !as_constant(declared) &&
        schema_find_family(checker->schema, name.text)) {
        struct number flag = {.magnitude = find_family(checker, name.text, name.span),
                              .names_family = true};
        return from_number(checker, flag, target);
    }
    if (type->is_families && !type->element && !declared) {
        find_family(checker, name.text, name.span);
        return NULL;
    }
    bool is_true = equal_ignoring_case(name.text, "true");
    if (is_true || equal_ignoring_case(name.text, "false")) {
        struct value *value = new_value(checker, schema_simple_type(checker->schema, TYPE_BOOL));
        value->as.boolean = is_true;
        value->is_zero = !is_true;
        return convert_value(checker, value, target);
    }
    return from_constant(checker, find_symbol(checker, name, DECLARATION_CONSTANT), false, target);
}

static const struct value *from_vector(struct checker *checker, literal_list elements,
                                       struct target target)
{
    if (elements.count != type_vector_size(target.type)) {
        return mismatch(checker, target,
                        arena_format(checker->arena, "a vector of %zu", elements.count));
    }
    const struct type *float_type = schema_simple_type(checker->schema, TYPE_FLOAT);
    struct value *value = new_value(checker, target.type);
    bool is_valid = true;
    for (size_t i = 0; i < elements.count; i++) {
        const struct value *element =
            check_value(checker, elements.items[i], float_type, target.subject);
        is_valid = is_valid && element;
        if (element) {
            value->as.vector[i] = (float)element->as.real;
            value->is_zero = value->is_zero && element->is_zero;
        }
    }
    return is_valid ? value : NULL;
}

static const struct value *from_array(struct checker *checker, literal_list elements,
                                      struct target target)
{
    if (!is_sequence(target.type)) {
        return mismatch(checker, target, "an array");
    }
    const struct value **items = new_items(checker, target.type, elements.count);
    for (size_t i = 0; i < elements.count; i++) {
        items[i] = check_value(checker, elements.items[i], target.type->element, target.subject);
    }
    return check_count(checker, elements.count, target)
               ? aggregate_value(checker, target.type, items,
                                 target.type->members ? target.type->length : elements.count)
               : NULL;
}

static const struct value *from_expression(struct checker *checker, const struct literal *literal,
                                           struct target target)
{
    if (literal->kind == LITERAL_GROUP && !literal->is_negated) {
        return check_value(checker, literal->elements.items[0], target.type, target.subject);
    }
    if (literal->kind == LITERAL_FLAGS && !type_is_integer(target.type) &&
        target.type->kind != TYPE_ENUM) {
        return mismatch(checker, target, "flags");
    }
    struct number number;
    return evaluate_expression(checker, literal, target.type->enumeration, target, &number)
               ? from_number(checker, number, target)
               : NULL;
}

static const struct value *from_braces(struct checker *checker, item_list assignments,
                                       struct target target)
{
    const struct record *record = target.type->record;
    if (record) {
        return record_value(checker, record, NULL, check_assignments(checker, record, assignments));
    }
    if (target.type->kind == TYPE_MAP) {
        return map_value(checker, assignments, target);
    }
    return target.type->index_enum ? array_by_member(checker, assignments, target)
                                   : mismatch(checker, target, "a struct");
}

static const struct value *from_named_braces(struct checker *checker, const struct literal *literal,
                                             struct target target)
{
    if (target.type->kind != TYPE_MESSAGE) {
        return mismatch(checker, target, "braces with a name before them");
    }
    struct word name = {literal->text, .span = literal->span};
    name.span.end = name.span.start + (uint32_t)strlen(name.text);
    return message_value(checker, name, literal->assignments, target);
}

const struct value *check_value(struct checker *checker, const struct literal *literal,
                                const struct type *type, const char *subject)
{
    struct target target = {type, subject, literal->span};
    switch (literal->kind) {
    case LITERAL_STRING:
        return from_string(checker, literal->text, target);
    case LITERAL_NAME:
        return from_name(checker, literal, target);
    case LITERAL_VECTOR:
        return from_vector(checker, literal->elements, target);
    case LITERAL_ARRAY:
        return from_array(checker, literal->elements, target);
    case LITERAL_FLAGS:
    case LITERAL_CHAIN:
    case LITERAL_GROUP:
        return from_expression(checker, literal, target);
    case LITERAL_STRUCT:
        return from_braces(checker, literal->assignments, target);
    case LITERAL_MESSAGE:
        return from_named_braces(checker, literal, target);
    default:
        return from_number(checker, number_of_literal(literal), target);
    }
}

static void report_unknown_field(struct checker *checker, const struct record *record,
                                 struct word name)
{
    const struct declaration *declaration = &record->declaration;
    struct suggestion suggestion = suggestion_start(
        REPORT(checker, UNKNOWN_FIELD, name.span, "%s '%s' has no field '%s'",
               declaration_kind_name(declaration->kind), declaration->name, name.text),
        name.text);
    for (size_t i = 0; suggestion.is_wanted && i < record->fields.count; i++) {
        suggestion_offer(&suggestion, record->fields.items[i]->declaration.name);
    }
}

void note_field_value(struct field *field, const struct value *value)
{
    field->holds_families |= value_has_families(value);
}

const struct value **check_assignments(struct checker *checker, const struct record *record,
                                       item_list assignments)
{
    if (assignments.count == 0) {
        return NULL;
    }
    const struct value **named =
        ARENA_NEW_ARRAY(checker->arena, const struct value *, record->fields.count);
    struct map seen = {0};
    for (size_t i = 0; i < assignments.count; i++) {
        const struct item *item = assignments.items[i];
        struct field *field = map_get(&record->fields_by_name, item->name.text);
        if (field) {
            note_use(checker, item->name.span, &field->declaration);
        }
        if (field && is_first_mention(checker, &seen, &item->name)) {
            named[field->declaration.index] =
                check_value(checker, item->value, field->type,
                            arena_format(checker->arena, "field '%s'", item->name.text));
            note_field_value(field, named[field->declaration.index]);
        } else if (!field && !schema_may_have_lost(checker->schema, item->name.text)) {
            report_unknown_field(checker, record, item->name);
        }
    }
    return named;
}
