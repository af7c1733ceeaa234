#include "script/access.h"

#include "script/assign.h"
#include "script/fields.h"
#include "script/keyed.h"
#include "script/text.h"

/* False for a number with a fraction, which is no item's index. */
static bool to_index(lua_State *lua, const ntl_vm_cell *sequence, int key, lua_Integer *index)
{
    if (lua_type(lua, key) != LUA_TNUMBER) {
        const char *kind = ntl_vm_push_kind(lua, key);
        ntl_vm_raise(lua, "%s is indexed by integers, not by %s", ntl_vm_push_place(lua, sequence),
                     kind);
    }
    int integral;
    *index = lua_tointegerx(lua, key, &integral);
    return integral;
}

/* Pushes the `.function` that the key names, if this is the globals and there is one. */
static bool push_function(lua_State *lua, const ntl_vm_reference *reference, int key)
{
    if (reference->lifetime != NTL_VM_GLOBALS) {
        return false;
    }
    ntl_vm_push_slot(lua, NTL_VM_FUNCTIONS);
    lua_pushvalue(lua, key);
    return lua_rawget(lua, -2) != LUA_TNIL;
}

/* The usual case: a field of a struct that stays where it is. NULL for anything else. */
static inline const ntl_field *usual_field(lua_State *lua, const ntl_vm_reference *reference)
{
    if (reference->lifetime == NTL_VM_REMOVABLE || reference->lifetime == NTL_VM_GLOBALS ||
        reference->named) {
        return NULL;
    }
    const void *name = lua_topointer(lua, 2);
    const ntl_field *field = ntl_vm_find_name(ntl_vm_of(lua), reference->cell.type, name)->field;
    return field && lua_type(lua, 2) == LUA_TSTRING ? field : NULL;
}

static int read_any(lua_State *lua, const ntl_vm_reference *reference)
{
    ntl_vm_cell cell = ntl_vm_resolve(lua, reference);
    ntl_vm_cell part;
    if (cell.type->kind == NTL_KIND_STRUCT) {
        const ntl_field *field = ntl_vm_find_field(lua, cell.type, 2);
        if (!field) {
            if (push_function(lua, reference, 2)) {
                return 1;
            }
            ntl_vm_raise_no_field(lua, cell.type, 2);
        }
        if (reference->named && !reference->named[field - cell.type->fields]) {
            return 0;
        }
        part = ntl_vm_field_cell(&cell, field);
    } else if (ntl_vm_is_keyed(cell.type)) {
        if (!ntl_vm_find_keyed(lua, &cell, 2, &part)) {
            return 0;
        }
    } else {
        lua_Integer index;
        if (!to_index(lua, &cell, 2, &index) || index < 1 || index > ntl_vm_length(&cell)) {
            return 0;
        }
        part = ntl_vm_item_cell(&cell, (size_t)index - 1);
    }
    ntl_vm_push_part(lua, 1, &part);
    return 1;
}

static int reference_index(lua_State *lua)
{
    const ntl_vm_reference *reference = lua_touserdata(lua, 1);
    const ntl_field *field = usual_field(lua, reference);
    if (!field) {
        return read_any(lua, reference);
    }
    if (ntl_vm_is_number(field->type->kind)) {
        ntl_vm_push_number(lua, field->type->kind, reference->cell.address + field->offset);
    } else {
        ntl_vm_cell part = ntl_vm_field_cell(&reference->cell, field);
        ntl_vm_push_part(lua, 1, &part);
    }
    return 1;
}

static ntl_vm_cell target_item(lua_State *lua, const ntl_vm_cell *sequence, int key)
{
    if (sequence->type->index) {
        return ntl_vm_target_member(lua, sequence, key);
    }
    lua_Integer index;
    if (!to_index(lua, sequence, key, &index)) {
        const char *number = ntl_vm_push_key(lua, key);
        ntl_vm_raise(lua, "%s is indexed by integers, not by %s", ntl_vm_push_place(lua, sequence),
                     number);
    }
    uint32_t length = ntl_vm_length(sequence);
    if (index < 1 || index > length) {
        ntl_vm_raise_index(lua, sequence, index, length);
    }
    return ntl_vm_item_cell(sequence, (size_t)index - 1);
}

static const ntl_field *target_field(lua_State *lua, const ntl_vm_reference *reference, int key)
{
    const ntl_field *field = ntl_vm_find_field(lua, reference->cell.type, key);
    if (field) {
        return field;
    }
    if (push_function(lua, reference, key)) {
        ntl_vm_raise(lua, "globals.%s is a function, and cannot be assigned",
                     lua_tostring(lua, key));
    }
    ntl_vm_raise_no_field(lua, reference->cell.type, key);
}

ntl_vm_cell ntl_vm_target(lua_State *lua, const ntl_vm_reference *reference, int index)
{
    ntl_vm_cell cell = ntl_vm_resolve_writable(lua, reference);
    if (cell.type->kind == NTL_KIND_STRUCT) {
        return ntl_vm_field_cell(&cell, target_field(lua, reference, index));
    }
    if (cell.type->kind != NTL_KIND_MAP) {
        return target_item(lua, &cell, index);
    }
    ntl_vm_cell value;
    if (!ntl_vm_find_keyed(lua, &cell, index, &value)) {
        ntl_vm_raise(lua, "the vector became nil while its lane was being assigned");
    }
    return value;
}

static int assign_any(lua_State *lua, const ntl_vm_reference *reference)
{
    ntl_vm_cell cell = ntl_vm_resolve_writable(lua, reference);
    if (cell.type->kind == NTL_KIND_STRUCT) {
        const ntl_field *field = target_field(lua, reference, 2);
        ntl_vm_cell part = ntl_vm_field_cell(&cell, field);
        if (reference->lifetime == NTL_VM_GLOBALS && field->type->grows) {
            ntl_body_note_growing_global(ntl_vm_of(lua)->context, part.address);
        }
        ntl_vm_store(lua, 3, &part);
        if (reference->named) {
            reference->named[field - cell.type->fields] = true;
        }
        return 0;
    }
    if (cell.type->kind == NTL_KIND_MAP) {
        ntl_vm_put(lua, 2, 3, &cell);
        return 0;
    }
    lua_Integer index;
    if (cell.type->kind != NTL_KIND_ARRAY && to_index(lua, &cell, 2, &index) &&
        index == (lua_Integer)ntl_vm_length(&cell) + 1) {
        ntl_vm_insert(lua, 3, &cell, ntl_vm_length(&cell));
        return 0;
    }
    ntl_vm_cell item = target_item(lua, &cell, 2);
    ntl_vm_store(lua, 3, &item);
    if (cell.type->kind == NTL_KIND_GROWING_LIST) {
        ntl_body_note_store(ntl_vm_of(lua)->context, cell.address, cell.type->size);
    }
    return 0;
}

static int reference_assign(lua_State *lua)
{
    const ntl_vm_reference *reference = lua_touserdata(lua, 1);
    const ntl_field *field = usual_field(lua, reference);
    if (!field || reference->read_only || reference->root.growing_global) {
        return assign_any(lua, reference);
    }
    if (!ntl_vm_is_number(field->type->kind) ||
        !ntl_vm_store_number(lua, 3, field->type, reference->cell.address + field->offset)) {
        ntl_vm_cell part = ntl_vm_field_cell(&reference->cell, field);
        ntl_vm_store(lua, 3, &part);
    } else if (!reference->id) {
        ntl_body_note_store(ntl_vm_of(lua)->context, reference->cell.address + field->offset,
                            field->type->size);
    }
    return 0;
}

static int reference_length(lua_State *lua)
{
    ntl_vm_cell cell = ntl_vm_resolve(lua, lua_touserdata(lua, 1));
    if (cell.type->kind == NTL_KIND_MAP) {
        lua_pushinteger(lua, ntl_map_count((void *)cell.address));
        return 1;
    }
    if (cell.type->index) {
        ntl_vm_raise(lua, "%s has no length: it is indexed by %s", ntl_vm_push_place(lua, &cell),
                     cell.type->index->name);
    }
    if (!ntl_is_sequence(cell.type)) {
        ntl_vm_raise(lua, "%s has no length: it is not an array or a list", cell.type->name);
    }
    lua_pushinteger(lua, ntl_vm_length(&cell));
    return 1;
}

/* Only a part that a library holds can have a second reference. */
static int reference_equal(lua_State *lua)
{
    const ntl_vm_reference *a = ntl_vm_to(lua, 1, NTL_VM_REFERENCE);
    const ntl_vm_reference *b = ntl_vm_to(lua, 2, NTL_VM_REFERENCE);
    lua_pushboolean(lua,
                    a && b && a->read_only && b->read_only && ntl_vm_same_cell(&a->cell, &b->cell));
    return 1;
}

void ntl_vm_open_references(lua_State *lua)
{
    static const luaL_Reg methods[] = {{"__index", reference_index},
                                       {"__newindex", reference_assign},
                                       {"__len", reference_length},
                                       {"__eq", reference_equal},
                                       {NULL, NULL}};
    ntl_vm_push_metatable(lua, "reference", methods);
    ntl_vm_set_slot(lua, NTL_VM_REFERENCE_METATABLE);
    ntl_vm_push_weak_table(lua, "v");
    ntl_vm_set_slot(lua, NTL_VM_UNPOOLED);
}
