/* Typed memory, and the userdata by which Lua refers to it. */
#ifndef NTL_SCRIPT_CELL_H
#define NTL_SCRIPT_CELL_H

#include "script/machine.h"
#include "value/growing.h"
#include "value/visit.h"

/* A typed piece of memory, and the field that errors call it by. */
typedef struct ntl_vm_cell {
    unsigned char *address;
    const ntl_type *type;
    const char *owner;
    const char *field; /* NULL for a whole value */
} ntl_vm_cell;

/* What keeps a reference's memory valid. */
typedef enum ntl_vm_lifetime {
    NTL_VM_STABLE,    /* it outlives the reference */
    NTL_VM_FREE,      /* it is in the userdata, in its user value, or in a detached copy */
    NTL_VM_REMOVABLE, /* in a component that a test's next statement may remove */
    NTL_VM_GLOBALS /* the whole of the globals, which a library may name before it may use them */
} ntl_vm_lifetime;

/* The `instance` of the globals. */
#define NTL_VM_IN_GLOBALS UINT64_MAX

/* The whole value that a reference is, or is a part of. It orders references as keys, and finds a
 * test's component again. Without an entity, the instance is the serial number of a free value, or
 * zero for a handler's message. */
typedef struct ntl_vm_root {
    ntl_entity entity;
    uint64_t instance;
    ntl_id component;
    uint32_t growing_global; /* the offset, plus one, of the global that it is in, if that grows */
} ntl_vm_root;

typedef struct ntl_vm_reference {
    ntl_vm_tag tag;
    ntl_vm_lifetime lifetime;
    ntl_id id; /* of a whole component, or of a message, also a stored one; else zero */
    bool read_only;
    bool is_stored; /* It is read-only only as a stored message, or a part of one, and may move. */
    uint16_t next_in_bucket;
    ntl_vm_cell cell;
    bool *named; /* by field, in an initializer; else NULL */
    ntl_vm_root root;
    /* A hash of the way that led to it through a value that grows. It orders keys where addresses
     * would differ from run to run. */
    uint32_t path;
} ntl_vm_reference;

/* Whether it is a map or an array by enum, whose items have keys and no positions. */
static inline bool ntl_vm_is_keyed(const ntl_type *type)
{
    return type->kind == NTL_KIND_MAP || type->index;
}

/* The reference at `index` if it is to a list, or to an array that is not by enum; or NULL. */
static inline ntl_vm_reference *ntl_vm_to_sequence(lua_State *lua, int index)
{
    ntl_vm_reference *reference = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    const ntl_type *type = reference ? reference->cell.type : NULL;
    return type && ntl_is_sequence(type) && !type->index ? reference : NULL;
}

static inline uint32_t ntl_vm_length(const ntl_vm_cell *sequence)
{
    return ntl_item_count(sequence->type, sequence->address);
}

/* `position` counts from zero. */
static inline ntl_vm_cell ntl_vm_item_cell(const ntl_vm_cell *cell, size_t position)
{
    return (ntl_vm_cell){ntl_item_of(cell->type, cell->address, position), cell->type->element,
                         cell->owner, cell->field};
}

static inline bool ntl_vm_same_cell(const ntl_vm_cell *a, const ntl_vm_cell *b)
{
    return a->address == b->address && ntl_same_type(a->type, b->type);
}

static inline ntl_vm_cell ntl_vm_field_cell(const ntl_vm_cell *cell, const ntl_field *field)
{
    return (ntl_vm_cell){cell->address + field->offset, field->type, cell->type->name, field->name};
}

static inline ntl_vm_cell ntl_vm_value_cell(const ntl_vm_cell *map, unsigned char *entry)
{
    const ntl_field *value = ntl_value_field(map->type);
    return (ntl_vm_cell){entry + value->offset, value->type, map->owner, map->field};
}

/* The struct in a cell of the type `message`, which must not be none. */
static inline ntl_vm_cell ntl_vm_message_cell(lua_State *lua, const ntl_vm_cell *cell)
{
    const ntl_message *stored = (const void *)cell->address;
    const ntl_type *type = ntl_stored_type(ntl_vm_of(lua)->context->schema, stored);
    return (ntl_vm_cell){stored->value ? stored->value : (void *)type->defaults, type, type->name,
                         NULL};
}

/* Pushes and returns what errors call the cell, such as "Health.Points". */
static inline const char *ntl_vm_push_place(lua_State *lua, const ntl_vm_cell *cell)
{
    return cell->field ? lua_pushfstring(lua, "%s.%s", cell->owner, cell->field)
                       : lua_pushstring(lua, cell->owner);
}

#endif
