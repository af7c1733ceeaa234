/* Enums, and everything that has fields: structs, messages, components and the globals. */
#include "checker.h"

#include <stdlib.h>

static int compare_members(const void *first, const void *second)
{
    const struct enum_member *left = *(const struct enum_member *const *)first;
    const struct enum_member *right = *(const struct enum_member *const *)second;
    if (left->value != right->value) {
        return left->value < right->value ? -1 : 1;
    }
    return left->declaration.index < right->declaration.index ? -1 : 1;
}

static void sort_members(struct arena *arena, struct enumeration *enumeration)
{
    size_t count = enumeration->members.count;
    enumeration->by_value = ARENA_NEW_ARRAY(arena, const struct enum_member *, count);
    for (size_t i = 0; i < count; i++) {
        enumeration->by_value[i] = enumeration->members.items[i];
    }
    qsort(enumeration->by_value, count, sizeof(const struct enum_member *), compare_members);
    for (size_t i = 1; i < count; i++) {
        enumeration->has_gaps |=
            enumeration->by_value[i]->value > (int64_t)enumeration->by_value[i - 1]->value + 1;
    }
}

/* It may name the members before it. Returns zero after an error. */
static int64_t check_member_value(struct checker *checker, const struct enumeration *enumeration,
                                  const struct item *item)
{
    const struct literal *literal = item->value;
    struct target target = {schema_simple_type(checker->schema, TYPE_INT32),
                            arena_format(checker->arena, "member '%s'", item->name.text),
                            literal->span};
    const struct enum_member *alias = literal->kind == LITERAL_NAME && !literal->is_negated
                                          ? enum_find_member(enumeration, literal->text)
                                          : NULL;
    if (alias) {
        note_use(checker, literal->span, &alias->declaration);
        return alias->value;
    }
    const struct value *value = NULL;
    struct number number;
    if (!literal_has_operands(literal)) {
        value = check_value(checker, literal, target.type, target.subject);
    } else if (evaluate_expression(checker, literal, enumeration, target, &number)) {
        value = fit_number(checker, number, target.type, target.subject, target.span);
    }
    return value ? value->as.integer : 0;
}

/* `next` is its value if it gives none. */
static struct enum_member *add_member(struct checker *checker, struct enumeration *enumeration,
                                      const struct directive *owner, const struct item *item,
                                      int64_t next)
{
    struct enum_member *member = ARENA_NEW(checker->arena, struct enum_member);
    struct declaration *declaration = &member->declaration;
    *declaration = new_declaration(checker, DECLARATION_ENUM_MEMBER, item->name, owner);
    declaration->index = (uint32_t)enumeration->members.count;
    declaration->c_name =
        arena_format(checker->arena, "%s_%s", enumeration->declaration.c_name, declaration->name);
    if (item->value) {
        next = check_member_value(checker, enumeration, item);
    } else if (next > INT32_MAX) {
        REPORT(checker, OUT_OF_RANGE, declaration->span,
               "member '%s' would be %jd, which int32 cannot hold", declaration->name,
               (intmax_t)next);
        next = 0;
    }
    member->value = (int32_t)next;
    if (declare_in(checker, &enumeration->members_by_name, declaration)) {
        ARRAY_PUSH(checker->arena, &enumeration->members, member);
    }
    return member;
}

bool define_enum(struct checker *checker, struct symbol *symbol)
{
    struct enumeration *enumeration = symbol->enumeration;
    ARRAY(struct enum_member *) members = {0};
    item_list items = {0};
    int64_t greatest = -1;
    for (size_t i = 0; i < symbol_part_count(symbol); i++) {
        const struct directive *part = symbol_part(symbol, i);
        /* An extension cannot know the values before it, so it starts past all of them. */
        int64_t next = greatest + 1;
        for (size_t j = 0; j < part->items.count; j++) {
            struct enum_member *member =
                add_member(checker, enumeration, part, part->items.items[j], next);
            next = (int64_t)member->value + 1;
            greatest = members.count == 0 || member->value > greatest ? member->value : greatest;
            ARRAY_PUSH(checker->arena, &members, member);
            ARRAY_PUSH(checker->arena, &items, part->items.items[j]);
        }
    }
    struct map former_names = {0};
    for (size_t i = 0; i < items.count; i++) {
        add_former_names(checker, &members.items[i]->declaration, items.items[i]->former_names,
                         &enumeration->members_by_name, &former_names);
    }
    /* Its first member is a default, which no extension may decide. */
    if (symbol->syntax->items.count == 0) {
        REPORT(checker, EMPTY, enumeration->declaration.span, "enum '%s' needs a member",
               enumeration->declaration.name);
        return false;
    }
    sort_members(checker->arena, enumeration);
    add_enum_type(checker, enumeration);
    return true;
}

/* A field whose type is wrong is left out, so that the rest of its record can be used. */
static struct field *add_field(struct checker *checker, struct record *record,
                               const struct directive *syntax)
{
    struct field *field = ARENA_NEW(checker->arena, struct field);
    struct declaration *declaration = &field->declaration;
    *declaration = new_declaration(checker, DECLARATION_FIELD, syntax->name, syntax);
    declaration->index = (uint32_t)record->fields.count;
    declaration->prefix = record->declaration.prefix;
    declaration->doc = syntax->doc;
    field->is_transient = syntax->is_transient;
    field->type = check_type(checker, syntax->type);
    if (!field->type) {
        mark_lost(checker, declaration->name);
        return field;
    }
    if (syntax->value) {
        const char *subject = arena_format(checker->arena, "field '%s'", declaration->name);
        field->default_value = check_value(checker, syntax->value, field->type, subject);
    }
    if (!field->default_value) {
        field->default_value = field->type->default_value;
    }
    note_field_value(field, field->default_value);
    if (declare_in(checker, &record->fields_by_name, declaration)) {
        ARRAY_PUSH(checker->arena, &record->fields, field);
    }
    return field;
}

static bool define_fields(struct checker *checker, struct record *record, directive_list members)
{
    map_reserve(checker->arena, &record->fields_by_name, members.count);
    struct field **fields = ARENA_NEW_ARRAY(checker->arena, struct field *, members.count);
    for (size_t i = 0; i < members.count; i++) {
        if (members.items[i]->kind == DIRECTIVE_FIELD) {
            fields[i] = add_field(checker, record, members.items[i]);
        }
    }
    struct map former_names = {0};
    for (size_t i = 0; i < members.count; i++) {
        if (fields[i]) {
            add_former_names(checker, &fields[i]->declaration, members.items[i]->former_names,
                             &record->fields_by_name, &former_names);
        }
    }
    return lay_out_record(checker, record);
}

static void add_block(struct checker *checker, directive_list *members,
                      const struct directive *owner)
{
    for (size_t i = 0; i < owner->block.directives.count; i++) {
        ARRAY_PUSH(checker->arena, members, owner->block.directives.items[i]);
    }
}

bool define_record(struct checker *checker, struct symbol *symbol)
{
    struct record *record = symbol->record;
    directive_list members = {0};
    for (size_t i = 0; i < symbol_part_count(symbol); i++) {
        add_block(checker, &members, symbol_part(symbol, i));
    }
    if (!define_fields(checker, record, members)) {
        return false;
    }
    if (record->declaration.kind == DECLARATION_STRUCT) {
        record->declaration.index = (uint32_t)checker->schema->structs.count;
        ARRAY_PUSH(checker->arena, &checker->schema->structs, record);
    }
    return true;
}

static const struct type *check_signature_type(struct checker *checker,
                                               const struct type_syntax *syntax)
{
    const struct type *type = check_type(checker, syntax);
    if (type && (type->kind == TYPE_ARRAY || type->kind == TYPE_LIST)) {
        REPORT(checker, INVALID_TYPE, syntax->span,
               "a function cannot take or return a bare array or list")
            ->hint = "put it in a .struct";
    }
    return type;
}

static void add_parameters(struct checker *checker, struct host_function *function,
                           const struct directive *syntax)
{
    struct map scope = {0};
    uint64_t size = 0;
    for (size_t i = 0; i < syntax->items.count; i++) {
        const struct item *item = syntax->items.items[i];
        struct parameter *parameter = ARENA_NEW(checker->arena, struct parameter);
        parameter->declaration =
            new_declaration(checker, DECLARATION_PARAMETER, item->name, syntax);
        parameter->declaration.index = (uint32_t)i;
        parameter->type = check_signature_type(checker, item->type);
        size += parameter->type ? parameter->type->size : 0;
        if (i == MAX_PARAMETERS) {
            REPORT(checker, LIMIT, item->name.span, "a function can have only %d parameters",
                   MAX_PARAMETERS);
        }
        if (declare_in(checker, &scope, &parameter->declaration)) {
            ARRAY_PUSH(checker->arena, &function->parameters, parameter);
        }
    }
    check_size(checker, size, function->declaration.name, function->declaration.span);
}

static void add_function(struct checker *checker, const struct directive *syntax)
{
    struct schema *schema = checker->schema;
    struct host_function *function = ARENA_NEW(checker->arena, struct host_function);
    struct declaration *declaration = &function->declaration;
    *declaration = new_declaration(checker, DECLARATION_FUNCTION, syntax->name, syntax);
    declaration->index = (uint32_t)schema->functions.count;
    declaration->doc = syntax->doc;
    const struct type_syntax *result = syntax->type;
    bool has_types = true;
    if (!is_void(result->name.text) || result->capacity || result->grows ||
        result->arguments.count > 0 || result->dimensions.count > 0) {
        function->result = check_signature_type(checker, result);
        has_types = function->result != NULL;
    }
    add_parameters(checker, function, syntax);
    for (size_t i = 0; i < function->parameters.count; i++) {
        has_types = has_types && function->parameters.items[i]->type;
    }
    if (!has_types || function->parameters.count != syntax->items.count) {
        mark_lost(checker, declaration->name);
        return;
    }

    /* Fields and functions are both reached as globals.Name. */
    struct map *scope = record_find_field(schema->globals, declaration->name)
                            ? &schema->globals->fields_by_name
                            : &schema->functions_by_name;
    if (declare_in(checker, scope, declaration)) {
        ARRAY_PUSH(checker->arena, &schema->functions, function);
    }
}

void define_globals(struct checker *checker)
{
    struct schema *schema = checker->schema;
    schema->globals = ARENA_NEW(checker->arena, struct record);
    struct declaration *declaration = &schema->globals->declaration;
    *declaration = (struct declaration){
        .kind = DECLARATION_GLOBALS,
        .name = "globals",
        .c_name = arena_format(checker->arena, "%s_globals", schema->prefix),
        .prefix = schema->prefix,
    };
    directive_list members = {0};
    for (size_t i = 0; i < checker->project->directives.count; i++) {
        const struct directive *directive = checker->project->directives.items[i];
        if (directive->kind != DIRECTIVE_GLOBALS) {
            continue;
        }
        if (!declaration->span.source) {
            declaration->span = directive->keyword_span;
            declaration->doc = directive->doc;
        }
        add_block(checker, &members, directive);
    }
    define_fields(checker, schema->globals, members);
    for (size_t i = 0; i < members.count; i++) {
        if (members.items[i]->kind == DIRECTIVE_FUNCTION) {
            add_function(checker, members.items[i]);
        }
    }
}
