#include "known.h"

#include "builtins.h"
#include "order.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int known_compare_keys(const struct known *first, const struct known *second)
{
    if (first->type.kinds != second->type.kinds) {
        return COMPARE(first->type.kinds, second->type.kinds);
    }
    if (first->type.kinds == KIND_INTEGER) {
        return COMPARE(first->as.integer, second->as.integer);
    }
    if (first->type.kinds == KIND_PROTOTYPE) {
        return COMPARE(first->as.prototype->declaration.index,
                       second->as.prototype->declaration.index);
    }
    struct lua_string left = first->as.string;
    struct lua_string right = second->as.string;
    int order =
        memcmp(left.bytes, right.bytes, left.length < right.length ? left.length : right.length);
    return order ? order : COMPARE(left.length, right.length);
}

static int compare_with_entry(const void *key, const void *entry)
{
    return known_compare_keys(key, &((const struct known_entry *)entry)->key);
}

const struct known *known_table_find(const struct known_table *table, const struct known *key)
{
    const struct known_entry *entry = table->entries.count
                                          ? bsearch(key, table->entries.items, table->entries.count,
                                                    sizeof *entry, compare_with_entry)
                                          : NULL;
    return entry ? &entry->value : NULL;
}

struct known known_integer(int64_t integer)
{
    return (struct known){.type = inferred_of(KIND_INTEGER), .as.integer = integer};
}

struct known known_real(double real)
{
    return (struct known){.type = {.kinds = KIND_FLOAT, .may_be_fraction = floor(real) != real},
                          .as.real = real};
}

struct known known_string(struct lua_string string)
{
    uint32_t length = string.length < UNBOUNDED_LENGTH ? (uint32_t)string.length : UNBOUNDED_LENGTH;
    return (struct known){.type = {.kinds = KIND_STRING, .length = length}, .as.string = string};
}

static struct known known_of_value(const struct value *value)
{
    struct known known = {.type = inferred_of(KIND_NIL)};
    switch (value->type->kind) {
    case TYPE_BOOL:
        known.type = inferred_of(value->as.boolean ? KIND_TRUE : KIND_FALSE);
        return known;
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return known_real(value->as.real);
    case TYPE_VEC2:
    case TYPE_VEC3:
    case TYPE_VEC4:
        known.type = inferred_of(vector_kind(type_vector_size(value->type)));
        memcpy(known.as.vector, value->as.vector, sizeof known.as.vector);
        return known;
    case TYPE_ENTITY:
        return known;
    case TYPE_PROTOTYPE:
        known.type = inferred_of(value->as.prototype ? KIND_PROTOTYPE : KIND_NIL);
        known.as.prototype = value->as.prototype;
        return known;
    case TYPE_STRING:
        return known_string((struct lua_string){value->as.string, strlen(value->as.string)});
    case TYPE_ENUM:
        return known_integer(value->as.member->value);
    case TYPE_RECORD:
    case TYPE_ARRAY:
    case TYPE_LIST:
        known.type = inferred_of_field(value->type, ORIGIN_CONSTANT, NULL);
        return known;
    default:
        return known_integer(value->as.integer);
    }
}

struct known known_of_declaration(const struct declaration *declaration)
{
    const struct constant *constant = as_constant(declaration);
    if (constant && !constant->value) {
        return (struct known){.type = inferred_unknown()};
    }
    if (constant) {
        struct known known = known_of_value(constant->value);
        if (known.type.kinds == KIND_REFERENCE) {
            known.as.constant = constant;
        }
        return known;
    }
    if (as_prototype(declaration)) {
        return (struct known){.type = inferred_of(KIND_PROTOTYPE),
                              .as.prototype = as_prototype(declaration)};
    }
    return (struct known){.type = {.kinds = KIND_DECLARATION, .detail.declaration = declaration}};
}

bool known_member(const struct schema *schema, struct inferred object, const char *name,
                  struct known *member)
{
    if (inferred_substance(object) == KIND_DECLARATION && as_enum(object.detail.declaration)) {
        const struct enum_member *found =
            enum_find_member(as_enum(object.detail.declaration), name);
        *member = known_integer(found ? found->value : 0);
        return found != NULL;
    }
    if (inferred_substance(object) != KIND_BUILTIN ||
        object.detail.builtin->members != SCOPE_FAMILY) {
        return false;
    }
    const struct family *family = schema_find_family(schema, name);
    *member = known_integer(family ? (int64_t)(UINT64_C(1) << family->declaration.index) : 0);
    return family != NULL;
}
