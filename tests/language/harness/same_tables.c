#include "same_tables.h"

#include <ntl/growing.h>
#include <ntl/prototypes.h>

#include <stdio.h>
#include <string.h>

typedef struct comparison {
    const char *subject;
    size_t differences;
    const ntl_schema *schema;
} comparison;

static bool expect(comparison *self, bool is_same, const char *what)
{
    if (!is_same) {
        fprintf(stderr, "the opened schema differs in %s, at %s\n", what, self->subject);
        self->differences++;
    }
    return is_same;
}

#define SAME(member) expect(self, a->member == b->member, #member)
#define SAME_TEXT(member) expect(self, same_text(a->member, b->member), #member)
#define SAME_NAMES(member) expect(self, same_names(a->member, b->member), #member)
#define SAME_BYTES(member, size) expect(self, same_bytes(a->member, b->member, size), #member)
#define SAME_VALUE(member, type) \
    expect(self, same_value(self->schema, type, a->member, b->member), #member)

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool same_names(const char *const *a, const char *const *b)
{
    for (; a && b && *a && same_text(*a, *b); a++, b++) {
    }
    return a && b ? !*a && !*b : a == b;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

static bool same_value(const ntl_schema *schema, const ntl_type *type, const void *a,
                       const void *b);

/* The fields that lie in `size` bytes from `offset`, which `a` and `b` begin with. */
static bool same_fields(const ntl_schema *schema, const ntl_type *type, size_t offset, size_t size,
                        const char *a, const char *b)
{
    if (!type->grows || !a || !b) {
        return same_bytes(a, b, size);
    }
    bool is_same = true;
    for (uint32_t i = 0; is_same && i < type->count; i++) {
        size_t start = type->fields[i].offset - offset;
        is_same = start >= size || same_value(schema, type->fields[i].type, a + start, b + start);
    }
    return is_same;
}

static bool same_items(const ntl_schema *schema, const ntl_type *type, size_t count, const char *a,
                       const char *b)
{
    bool is_same = true;
    for (size_t i = 0; is_same && i < count; i++) {
        is_same = same_value(schema, type, a + i * type->size, b + i * type->size);
    }
    return is_same;
}

/* What grows is compared by what it points to, and all else by its bytes. */
static bool same_value(const ntl_schema *schema, const ntl_type *type, const void *a, const void *b)
{
    if (!type->grows || !a || !b) {
        return same_bytes(a, b, type->size);
    }
    if (type->kind == NTL_KIND_STRUCT) {
        return same_fields(schema, type, 0, type->size, a, b);
    }
    uint32_t count = type->kind == NTL_KIND_ARRAY ? type->count : *(const uint32_t *)a;
    if (type->kind != NTL_KIND_ARRAY && count != *(const uint32_t *)b) {
        return false;
    }
    if (type->kind == NTL_KIND_ARRAY || type->kind == NTL_KIND_LIST) {
        return same_items(schema, type->element, count, (const char *)a + type->items_offset,
                          (const char *)b + type->items_offset);
    }
    const void *first = ((const ntl_growing *)a)->items;
    const void *second = ((const ntl_growing *)b)->items;
    if (type->element) {
        return same_items(schema, type->element, count, first, second);
    }
    return !count || (type->kind == NTL_KIND_MESSAGE
                          ? same_value(schema, ntl_type_of(schema, count), first, second)
                          : same_bytes(first, second, count + (size_t)1));
}

static void compare_types(comparison *self, const ntl_type *a, const ntl_type *b);

static void compare_fields(comparison *self, const ntl_field *a, const ntl_field *b)
{
    (void)(SAME_TEXT(name) && SAME_NAMES(former_names) && SAME(offset) && SAME(transient) &&
           SAME(families) && SAME(stored) && SAME(indexed));
    compare_types(self, a->type, b->type);
}

static void compare_types(comparison *self, const ntl_type *a, const ntl_type *b)
{
    if (!expect(self, !a == !b, "a type") || !a) {
        return;
    }
    self->subject = a->name;
    if (!(SAME_TEXT(name) && SAME_NAMES(former_names) && SAME(kind) && SAME(size) && SAME(count) &&
          SAME(items_offset) && SAME(constrained) && SAME(built_size) && SAME(grows) &&
          SAME_VALUE(defaults, a))) {
        return;
    }
    for (uint32_t i = 0; (a->kind == NTL_KIND_ENUM || (a->index && b->index)) && i < a->count;
         i++) {
        (void)(SAME_TEXT(members[i].name) && SAME_NAMES(members[i].former_names) &&
               SAME(members[i].value));
    }
    for (uint32_t i = 0; a->kind == NTL_KIND_STRUCT && i < a->count; i++) {
        compare_fields(self, &a->fields[i], &b->fields[i]);
    }
    compare_types(self, a->element, b->element);
    compare_types(self, a->index, b->index);
}

static void compare_components(comparison *self, const ntl_component *a, const ntl_component *b)
{
    compare_types(self, a->type, b->type);
    (void)(SAME(flags) && SAME(first_handler) && SAME(handler_count) && SAME(requirement_count) &&
           SAME_BYTES(requirements, a->requirement_count * sizeof(ntl_id)));
}

static void compare_children(comparison *self, const ntl_child *a, const ntl_child *b)
{
    bool is_alike = SAME_TEXT(name) && SAME(prototype) && SAME(initializer_count);
    for (uint32_t i = 0; is_alike && i < a->initializer_count; i++) {
        (void)(SAME(initializers[i].component) && SAME(initializers[i].offset) &&
               SAME(initializers[i].size) &&
               expect(self,
                      same_fields(self->schema,
                                  ntl_type_of(self->schema, a->initializers[i].component),
                                  a->initializers[i].offset, a->initializers[i].size,
                                  a->initializers[i].value, b->initializers[i].value),
                      "an initializer"));
    }
}

static void compare_prototypes(comparison *self, const ntl_schema *schema, const ntl_prototype *a,
                               const ntl_prototype *b)
{
    self->subject = a->name;
    bool is_alike = SAME_TEXT(name) && SAME_NAMES(former_names) && SAME(flags) &&
                    SAME(part_count) && SAME(child_count);
    for (uint32_t i = 0; is_alike && i < a->part_count; i++) {
        (void)(SAME(parts[i].component) &&
               SAME_VALUE(parts[i].value, ntl_type_of(schema, a->parts[i].component)));
    }
    for (uint32_t i = 0; is_alike && i < a->child_count; i++) {
        compare_children(self, &a->children[i], &b->children[i]);
    }
}

static void compare_bases(comparison *self, const ntl_schema *a, const ntl_schema *b, ntl_id id)
{
    for (size_t i = 0; ntl_base_of(a, id, i) || ntl_base_of(b, id, i); i++) {
        expect(self, ntl_base_of(a, id, i) == ntl_base_of(b, id, i), "bases");
    }
}

static void compare_declarations(comparison *self, const ntl_schema *a, const ntl_schema *b)
{
    compare_types(self, a->globals, b->globals);
    for (uint32_t i = 0; i < a->family_count; i++) {
        (void)(SAME_TEXT(families[i]) && a->former_family_names &&
               SAME_NAMES(former_family_names[i]));
    }
    for (uint32_t i = 0; i < a->enum_count; i++) {
        compare_types(self, a->enums[i], b->enums[i]);
    }
    for (uint32_t i = 0; i < a->struct_count; i++) {
        compare_types(self, a->structs[i], b->structs[i]);
    }
    for (uint32_t i = 0; i < a->message_count; i++) {
        compare_types(self, a->messages[i], b->messages[i]);
    }
    for (uint32_t i = 0; i < a->component_count; i++) {
        compare_components(self, &a->components[i], &b->components[i]);
    }
    for (uint32_t i = 0; i < a->prototype_count; i++) {
        compare_prototypes(self, a, &a->prototypes[i], &b->prototypes[i]);
        compare_bases(self, a, b, NTL_FIRST_PROTOTYPE + i);
    }
    for (uint32_t i = 0; i < a->view_count; i++) {
        (void)(SAME_TEXT(views[i].name) && SAME(views[i].row_size) && SAME(views[i].column_count) &&
               SAME_BYTES(views[i].columns, a->views[i].column_count * sizeof(ntl_view_column)));
    }
    for (uint32_t i = 0; i < a->function_count; i++) {
        compare_types(self, a->functions[i].arguments, b->functions[i].arguments);
        compare_types(self, a->functions[i].result, b->functions[i].result);
        (void)(SAME_TEXT(functions[i].name) && SAME(functions[i].returns_families) &&
               SAME(functions[i].call));
    }
}

static void compare_code(comparison *self, const ntl_schema *a, const ntl_schema *b)
{
    for (uint32_t i = 0; i < a->constant_count; i++) {
        compare_types(self, a->constants[i].type, b->constants[i].type);
        (void)(SAME_TEXT(constants[i].name) &&
               SAME_VALUE(constants[i].value, a->constants[i].type));
    }
    self->subject = "the code";
    for (uint32_t i = 0; i < a->handler_count; i++) {
        (void)(SAME(handlers[i].component) && SAME(handlers[i].message) &&
               SAME(handlers[i].order) && SAME_TEXT(handlers[i].file) && SAME(handlers[i].line) &&
               SAME(handlers[i].digest) && SAME_TEXT(handlers[i].native) &&
               SAME_TEXT(handlers[i].on) && SAME(handlers[i].on_component));
    }
    for (uint32_t i = 0; i < a->test_count; i++) {
        (void)(SAME_TEXT(tests[i].name) && SAME_TEXT(tests[i].file) && SAME(tests[i].line));
    }
    for (uint32_t i = 0; i < a->mod_count; i++) {
        SAME_TEXT(mods[i]);
    }
    for (uint32_t i = 0; i < a->file_count; i++) {
        SAME_TEXT(files[i]);
    }
    for (uint32_t i = 0; i < a->body_count; i++) {
        (void)(SAME(bodies[i].key) && SAME_TEXT(bodies[i].file) && SAME(bodies[i].line_count) &&
               SAME_BYTES(bodies[i].lines, a->bodies[i].line_count * sizeof(uint32_t)));
    }
}

size_t count_differences(const ntl_schema *built, const ntl_schema *opened)
{
    comparison *self = &(comparison){"the schema", 0, built};
    const ntl_schema *a = built;
    const ntl_schema *b = opened;
    if (SAME_TEXT(assembly) && SAME(debug) && SAME(digest) && SAME(declarations_digest) &&
        SAME(component_count) && SAME(message_count) && SAME(prototype_count) && SAME(view_count) &&
        SAME(enum_count) && SAME(struct_count) && SAME(family_count) && SAME(constant_count) &&
        SAME(handler_count) && SAME(function_count) && SAME(test_count) && SAME(file_count) &&
        SAME(mod_count) && SAME(wait_count) &&
        (!a->wait_count || memcmp(a->waits, b->waits, a->wait_count * sizeof *a->waits) == 0) &&
        SAME(body_count) &&
        expect(self, !a->former_family_names == !b->former_family_names, "former families")) {
        compare_declarations(self, a, b);
        compare_code(self, a, b);
    }
    return self->differences;
}
