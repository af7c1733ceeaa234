#include "field_names.h"

#include <string.h>

bool type_holds_links(const struct type *type)
{
    if (type->kind == TYPE_MAP || type->kind == TYPE_GROWING_LIST) {
        return (type->kind == TYPE_MAP ? type_key_field(type)->type : type->element)->kind ==
               TYPE_ENTITY;
    }
    return type->kind == TYPE_ENTITY || (type->element && type_holds_links(type->element));
}

bool type_is_position(const struct type *type)
{
    return type->kind == TYPE_VEC2 || type->kind == TYPE_VEC3;
}

const struct field *searchable_field(const struct declaration *owner, const char *name)
{
    const struct field *field = name && owner && owner->kind == DECLARATION_COMPONENT
                                    ? record_find_field(as_record(owner), name)
                                    : NULL;
    return field && (type_is_position(field->type) || type_holds_links(field->type)) ? field : NULL;
}

const struct field *field_of_text(struct arena *arena, const struct schema *schema,
                                  const char *text)
{
    const char *dot = text ? strchr(text, '.') : NULL;
    const struct record *component =
        dot ? schema_find_component(schema, arena_copy(arena, text, (size_t)(dot - text))) : NULL;
    return component ? record_find_field(component, dot + 1) : NULL;
}
