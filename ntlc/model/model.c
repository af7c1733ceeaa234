#include "model.h"

const struct declaration *schema_find(const struct schema *schema, const char *name)
{
    return map_get(&schema->names, name);
}

bool schema_may_have_lost(const struct schema *schema, const char *name)
{
    return schema->is_cut_short || map_get(&schema->lost_names, name);
}

bool is_visible_at(const struct declaration *declaration, struct span place)
{
    const struct source *home = declaration->span.source;
    return !home || !place.source || home->root <= place.source->root;
}

const struct record *schema_find_component(const struct schema *schema, const char *name)
{
    const struct declaration *found = schema_find(schema, name);
    return found && found->kind == DECLARATION_COMPONENT ? as_record(found) : NULL;
}

bool prototype_has(const struct prototype *prototype, const struct record *component)
{
    for (size_t i = 0; i < prototype->components.count; i++) {
        if (prototype->components.items[i].component == component) {
            return true;
        }
    }
    return false;
}

const struct family *schema_find_family(const struct schema *schema, const char *name)
{
    return map_get(&schema->families_by_name, name);
}

const struct host_function *schema_find_function(const struct schema *schema, const char *name)
{
    return map_get(&schema->functions_by_name, name);
}

const struct field *record_find_field(const struct record *record, const char *name)
{
    return map_get(&record->fields_by_name, name);
}

const struct enum_member *enum_find_member(const struct enumeration *enumeration, const char *name)
{
    return map_get(&enumeration->members_by_name, name);
}

const struct enum_member *enum_find_value(const struct enumeration *enumeration, int64_t value)
{
    size_t low = 0;
    for (size_t high = enumeration->members.count - 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (enumeration->by_value[middle]->value < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return enumeration->by_value[low]->value == value ? enumeration->by_value[low] : NULL;
}

static const void *if_kind(const struct declaration *declaration, enum declaration_kind kind)
{
    return declaration && declaration->kind == kind ? declaration : NULL;
}

const struct prototype *prototype_before_dot(const struct schema *schema,
                                             const struct lua_expression *expression)
{
    const struct lua_expression *object =
        expression->kind == LUA_EXPRESSION_FIELD ? expression->as.field.object : NULL;
    return object && object->kind == LUA_EXPRESSION_NAME && !object->as.name.local
               ? as_prototype(schema_find(schema, object->as.name.text))
               : NULL;
}

const struct constant *as_constant(const struct declaration *declaration)
{
    return if_kind(declaration, DECLARATION_CONSTANT);
}

const struct enumeration *as_enum(const struct declaration *declaration)
{
    return if_kind(declaration, DECLARATION_ENUM);
}

const struct record *as_record(const struct declaration *declaration)
{
    bool is_record =
        if_kind(declaration, DECLARATION_STRUCT) || if_kind(declaration, DECLARATION_MESSAGE) ||
        if_kind(declaration, DECLARATION_COMPONENT) || if_kind(declaration, DECLARATION_GLOBALS);
    return is_record ? (const struct record *)declaration : NULL;
}

const struct prototype *as_prototype(const struct declaration *declaration)
{
    return if_kind(declaration, DECLARATION_PROTOTYPE);
}

static const struct library *module_named_last(const struct schema *schema,
                                               const struct lua_expression *call, size_t count)
{
    uint32_t number = call->kind == LUA_EXPRESSION_CALL && call->as.call.arguments.count == count
                          ? call->as.call.arguments.items[count - 1]->module
                          : 0;
    return number ? schema->libraries.items[number - 1] : NULL;
}

const struct library *schema_required(const struct schema *schema,
                                      const struct lua_expression *call)
{
    return module_named_last(schema, call, 1);
}

const struct library *schema_required_by_pcall(const struct schema *schema,
                                               const struct lua_expression *call)
{
    return module_named_last(schema, call, 2);
}

const struct library *as_library(const struct declaration *declaration)
{
    return if_kind(declaration, DECLARATION_LIBRARY);
}

const char *declaration_kind_name(enum declaration_kind kind)
{
    static const char *const names[] = {
        [DECLARATION_CONSTANT] = "constant",       [DECLARATION_ENUM] = "enum",
        [DECLARATION_STRUCT] = "struct",           [DECLARATION_MESSAGE] = "message",
        [DECLARATION_COMPONENT] = "component",     [DECLARATION_PROTOTYPE] = "prototype",
        [DECLARATION_LIBRARY] = "library",         [DECLARATION_VIEW] = "view",
        [DECLARATION_GLOBALS] = "block",           [DECLARATION_FAMILY] = "family",
        [DECLARATION_ENUM_MEMBER] = "enum member", [DECLARATION_FIELD] = "field",
        [DECLARATION_FUNCTION] = "function",       [DECLARATION_PARAMETER] = "parameter",
    };
    return names[kind];
}

const struct type *schema_simple_type(const struct schema *schema, enum type_kind kind)
{
    return schema->types.items[kind];
}

bool type_is_integer(const struct type *type)
{
    return type->kind >= TYPE_INT8 && type->kind <= TYPE_UINT64;
}

bool type_is_unsigned(const struct type *type)
{
    return type->kind >= TYPE_UINT8 && type->kind <= TYPE_UINT64;
}

int64_t type_minimum(const struct type *type)
{
    return type_is_unsigned(type) ? 0 : -(int64_t)type_maximum(type) - 1;
}

uint64_t type_maximum(const struct type *type)
{
    return UINT64_MAX >> (64 - 8 * type->size + !type_is_unsigned(type));
}

uint32_t type_vector_size(const struct type *type)
{
    bool is_vector = type->kind >= TYPE_VEC2 && type->kind <= TYPE_VEC4;
    return is_vector ? (uint32_t)(type->kind - TYPE_VEC2) + 2 : 0;
}

bool value_has_families(const struct value *value)
{
    return value && (value->names_family || value->type->is_families);
}

const struct value *value_item(const struct value *value, uint32_t index)
{
    /* An array without a default holds no list of items, since it may be very long. */
    return value->as.aggregate.items ? value->as.aggregate.items[index]
                                     : value->type->element->default_value;
}

bool type_contains(const struct type *whole, const struct type *part)
{
    bool is_found = whole == part || (whole->element && type_contains(whole->element, part));
    for (size_t i = 0; whole->record && whole->depth > part->depth && !is_found &&
                       i < whole->record->fields.count;
         i++) {
        is_found = type_contains(whole->record->fields.items[i]->type, part);
    }
    return is_found;
}

bool type_holds_kind(const struct type *type, enum type_kind kind)
{
    if (kind >= TYPE_GROWING_LIST && !type->grows) {
        return false;
    }
    bool is_found = type->kind == kind || (type->element && type_holds_kind(type->element, kind));
    for (size_t i = 0; type->record && !is_found && i < type->record->fields.count; i++) {
        is_found = type_holds_kind(type->record->fields.items[i]->type, kind);
    }
    return is_found;
}

bool type_is_string(const struct type *type)
{
    return type->kind == TYPE_STRING || type->kind == TYPE_GROWING_STRING;
}

bool type_is_list(const struct type *type)
{
    return type->kind == TYPE_LIST || type->kind == TYPE_GROWING_LIST;
}

const struct field *type_key_field(const struct type *map)
{
    return map->element->record->fields.items[0];
}

const struct field *type_value_field(const struct type *map)
{
    return map->element->record->fields.items[1];
}

uint32_t type_position_of_member(const struct type *array, int64_t value)
{
    if (value >= 0 && value < array->length && array->members[value]->value == value) {
        return (uint32_t)value;
    }
    uint32_t position = 0;
    while (position < array->length && array->members[position]->value != value) {
        position++;
    }
    return position;
}
