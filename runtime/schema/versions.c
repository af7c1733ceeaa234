#include "schema/versions.h"

const char *ntl_name_at(const ntl_schema *schema, ntl_array_kind kind, uint32_t index)
{
    if (kind == NTL_STRUCTS) {
        return index < schema->struct_count ? schema->structs[index]->name : NULL;
    }
    if (kind == NTL_FUNCTIONS) {
        return index < schema->function_count ? schema->functions[index].name : NULL;
    }
    return ntl_name_of(schema, NTL_FIRST_COMPONENT * (kind + 1) + index);
}

static bool answers_to(const char *name, const char *const *former_names, const char *old_name)
{
    bool answers = strcmp(name, old_name) == 0;
    for (; !answers && former_names && *former_names; former_names++) {
        answers = strcmp(*former_names, old_name) == 0;
    }
    return answers;
}

const ntl_field *ntl_find_predecessor(const ntl_type *old, const ntl_field *field, uint32_t hint)
{
    for (uint32_t i = 0; i < old->count; i++) {
        const ntl_field *own = &old->fields[(hint + i) % old->count];
        if (answers_to(field->name, field->former_names, own->name)) {
            return own;
        }
    }
    return NULL;
}

const ntl_field *ntl_find_field_at(const ntl_type *type, uint32_t offset, uint32_t hint)
{
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->fields[(hint + i) % type->count].offset == offset) {
            return &type->fields[(hint + i) % type->count];
        }
    }
    return NULL;
}

static bool keeps_members(const ntl_type *old, const ntl_type *type)
{
    for (uint32_t i = 0; i < old->count; i++) {
        for (uint32_t j = 0; j < type->count; j++) {
            const ntl_enum_member *member = &type->members[(i + j) % type->count];
            if (answers_to(member->name, member->former_names, old->members[i].name)) {
                if (member->value != old->members[i].value) {
                    return false;
                }
                break;
            }
        }
    }
    return true;
}

bool ntl_keeps_positions(const ntl_type *old, const ntl_type *array)
{
    if (!old->index || !array->index) {
        return old->index == array->index;
    }
    bool keeps = old->count == array->count && keeps_members(old->index, array->index);
    for (uint32_t i = 0; keeps && i < array->count; i++) {
        keeps = old->members[i].value == array->members[i].value;
    }
    return keeps;
}

bool ntl_extends_layout(const ntl_type *old, const ntl_type *type)
{
    if (old->kind != type->kind || old->size > type->size) {
        return false;
    }
    /* In a struct that the host was built with, an offset tells a field whatever its name is. */
    for (uint32_t i = 0; type->kind == NTL_KIND_STRUCT && i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        const ntl_field *named = ntl_find_predecessor(old, field, i);
        const ntl_field *was =
            type->has_built_layout ? ntl_find_field_at(old, field->offset, i) : named;
        bool is_kept =
            was && was->offset == field->offset && ntl_keeps_layout(was->type, field->type);
        if (!is_kept && !ntl_is_removed_name(field->name) && (named || field->offset < old->size)) {
            return false;
        }
    }
    if (type->kind == NTL_KIND_ENUM) {
        return keeps_members(old, type);
    }
    return type->kind == NTL_KIND_STRUCT ||
           (old->count == type->count && old->items_offset == type->items_offset &&
            ntl_keeps_positions(old, type) &&
            (!type->element || ntl_keeps_layout(old->element, type->element)));
}

bool ntl_keeps_layout(const ntl_type *old, const ntl_type *type)
{
    return old->size == type->size && ntl_extends_layout(old, type);
}

static uint32_t built_bytes(const ntl_type *type)
{
    return !type->has_built_layout ? 0 : type->built_size ? type->built_size : type->size;
}

const ntl_field *ntl_find_successor(const ntl_type *type, const ntl_field *old, uint32_t hint)
{
    if (old->offset < built_bytes(type)) {
        const ntl_field *field = ntl_find_field_at(type, old->offset, hint);
        return field && !ntl_is_removed_name(field->name) ? field : NULL;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[(hint + i) % type->count];
        if (answers_to(field->name, field->former_names, old->name)) {
            return field;
        }
    }
    return NULL;
}

bool ntl_declares_the_same(const ntl_schema *first, const ntl_schema *second)
{
    bool is_same = first->declarations_digest == second->declarations_digest &&
                   first->component_count == second->component_count &&
                   first->message_count == second->message_count &&
                   first->prototype_count == second->prototype_count &&
                   first->view_count == second->view_count &&
                   ntl_keeps_layout(first->globals, second->globals);
    for (uint32_t i = 0; is_same && first != second && i < first->component_count; i++) {
        is_same = ntl_keeps_layout(first->components[i].type, second->components[i].type);
    }
    for (uint32_t i = 0; is_same && first != second && i < first->message_count; i++) {
        is_same = ntl_keeps_layout(first->messages[i], second->messages[i]);
    }
    return is_same;
}

bool ntl_has_renumbered(const ntl_schema *old, const ntl_schema *schema)
{
    for (ntl_array_kind kind = 0; kind < NTL_ARRAY_KINDS; kind++) {
        const char *name;
        for (uint32_t i = 0; (name = ntl_name_at(old, kind, i)); i++) {
            const char *now = ntl_name_at(schema, kind, i);
            bool is_kept = now && (strcmp(name, now) == 0 || ntl_is_removed_name(now));
            for (uint32_t j = 0; !is_kept && (now = ntl_name_at(schema, kind, j)); j++) {
                if (strcmp(name, now) == 0) {
                    return true;
                }
            }
        }
    }
    return false;
}
