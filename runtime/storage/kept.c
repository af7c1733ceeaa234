/* Whether kept values are such as the code that takes them expects. */
#include "storage/kept.h"

const ntl_wait_node *ntl_find_node(const ntl_wait_node *nodes, const ntl_wait_node *parent,
                                   uint64_t key)
{
    for (uint32_t i = 0; i < parent->count; i++) {
        if (nodes[parent->first + i].key == key) {
            return &nodes[parent->first + i];
        }
    }
    return NULL;
}

const ntl_wait_node *ntl_function_of_handler(const ntl_schema *schema, size_t index)
{
    const ntl_wait_node *handler =
        schema->wait_count ? ntl_find_node(schema->waits, schema->waits, index) : NULL;
    return handler ? ntl_child_node(schema->waits, handler, 0) : NULL;
}

const ntl_type *ntl_declared_type(const ntl_schema *schema, ntl_id id)
{
    return id - NTL_FIRST_STRUCT < schema->struct_count ? schema->structs[id - NTL_FIRST_STRUCT]
                                                        : ntl_type_of(schema, id);
}

static bool is_named(const ntl_wait_node *group, const ntl_type *type)
{
    return type && (!group->key || group->key == ntl_key_of(type->name));
}

static bool reference_suits(const ntl_schema *schema, const ntl_kept_object *object,
                            const ntl_wait_node *nodes, const ntl_wait_node *type)
{
    if (object->class == NTL_OBJECT_LOST || object->class == NTL_OBJECT_TABLE) {
        return false;
    }
    const ntl_wait_node *referent = ntl_child_node(nodes, type, NTL_TYPE_REFERENT);
    uint64_t origins = type->bits >> 32;
    bool may_go = object->class == NTL_OBJECT_IN_COMPONENT || object->origin == NTL_KEPT_PART;
    if (may_go && !(type->bits & 1 << NTL_NIL)) {
        return false;
    }
    return referent->bits
               ? ntl_find_id(schema, object->type->name) - NTL_FIRST_MESSAGE < schema->message_count
               : (origins & object->origin) && is_named(referent, object->type);
}

bool ntl_kept_suits(const ntl_schema *schema, const ntl_kept_state *state, ntl_kept value,
                    const ntl_wait_node *nodes, const ntl_wait_node *type)
{
    uint32_t kind = value.kind == NTL_KEPT_CONSTANT ? NTL_TABLE : value.kind;
    if (kind >= NTL_KIND_COUNT || !(type->bits >> kind & 1)) {
        return false;
    }
    switch (value.kind) {
    case NTL_DECLARATION:
        return is_named(ntl_child_node(nodes, type, NTL_TYPE_DECLARATION),
                        ntl_declared_type(schema, (ntl_id)value.as.integer));
    case NTL_REFERENCE:
        return reference_suits(schema, &state->objects[value.as.integer], nodes, type);
    case NTL_TABLE:
        return state->objects[value.as.integer].class == NTL_OBJECT_TABLE &&
               ntl_child_node(nodes, type, NTL_TYPE_LAYOUT)->count > 0;
    case NTL_FUNCTION:
    case NTL_KEPT_CONSTANT:
        return ntl_find_node(nodes, ntl_child_node(nodes, type, NTL_TYPE_CONSTANTS),
                             (uint64_t)value.as.integer) != NULL;
    default:
        return true;
    }
}

static uint64_t key_of_string(const ntl_kept_state *state, ntl_kept string)
{
    return ntl_key_of_bytes(ntl_bytes_of(state, string), string.count);
}

const ntl_wait_node *ntl_type_under_key(const ntl_schema *schema, const ntl_kept_state *state,
                                        ntl_kept key, ntl_kept value, const ntl_wait_node *nodes,
                                        const ntl_wait_node *layout)
{
    const ntl_wait_node *field =
        key.kind == NTL_STRING ? ntl_find_node(nodes, layout, key_of_string(state, key)) : NULL;
    if (field && ntl_kept_suits(schema, state, value, nodes, field)) {
        return field;
    }
    bool is_number = key.kind == NTL_INTEGER || key.kind == NTL_FLOAT;
    const ntl_wait_node *type = ntl_child_node(nodes, layout,
                                               key.kind == NTL_STRING ? NTL_LAYOUT_NAMED
                                               : is_number            ? NTL_LAYOUT_ITEMS
                                                                      : NTL_LAYOUT_OTHERS);
    bool has_key = field || ntl_kept_suits(schema, state, key, nodes,
                                           ntl_child_node(nodes, layout, NTL_LAYOUT_KEYS));
    return has_key && ntl_kept_suits(schema, state, value, nodes, type) ? type : NULL;
}

bool ntl_has_needed_fields(const ntl_kept_state *state, const ntl_kept_object *table,
                           const ntl_wait_node *nodes, const ntl_wait_node *layout)
{
    const ntl_kept *values = ntl_values_of(state, table);
    for (uint32_t i = NTL_LAYOUT_FIELDS; i < layout->count; i++) {
        const ntl_wait_node *field = ntl_child_node(nodes, layout, i);
        bool is_there = field->bits & 1 << NTL_NIL;
        for (uint32_t j = 1; !is_there && j < table->count; j += 2) {
            is_there =
                values[j].kind == NTL_STRING && key_of_string(state, values[j]) == field->key;
        }
        if (!is_there) {
            return false;
        }
    }
    return true;
}
