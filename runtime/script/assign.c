#include "script/assign.h"

#include "script/budget.h"
#include "script/owning.h"

enum {
    /* Copying this many bytes takes about the time of a step. */
    COPIED_BYTES_PER_STEP = 1024
};

void ntl_vm_raise_index(lua_State *lua, const ntl_vm_cell *sequence, lua_Integer index,
                        uint32_t length)
{
    ntl_body_refuse_index(ntl_vm_of(lua)->context, ntl_vm_push_place(lua, sequence), index, length);
    ntl_vm_raise_refusal(lua);
}

static void pay_for_bytes(lua_State *lua, size_t size)
{
    if (size >= COPIED_BYTES_PER_STEP) {
        ntl_vm_pay(lua, size / COPIED_BYTES_PER_STEP);
    }
}

/* Builds the value that is meant for a cell in scratch memory. */
static void *stage(lua_State *lua, int index, ntl_vm_cell cell)
{
    cell.address = ntl_vm_scratch(lua, cell.type->size);
    if (cell.type->grows) {
        ntl_vm_of(lua)->staged = memset(cell.address, 0, cell.type->size);
        ntl_vm_of(lua)->staged_type = cell.type;
    }
    ntl_vm_build(lua, index, &cell);
    return cell.address;
}

/* Moves the staged value to a place that owns nothing. */
static void take_staged(lua_State *lua, const ntl_type *type, void *to, const void *staged)
{
    ntl_copy_value(type, to, staged);
    if (type->grows) {
        ntl_vm_of(lua)->staged_type = NULL;
    }
}

/* The memory of the value at `index` if it is a reference of the type, or a message for one. */
static const void *address_of_source(lua_State *lua, int index, const ntl_type *type)
{
    const ntl_vm_reference *source = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    return source && (ntl_same_type(source->cell.type, type) ||
                      (type->kind == NTL_KIND_MESSAGE && source->id))
               ? ntl_vm_resolve(lua, source).address
               : NULL;
}

void ntl_vm_store(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_type *type = cell->type;
    ntl_body_note_store(context, cell->address, type->size);
    if (ntl_vm_is_scalar(type)) {
        ntl_vm_store_scalar(lua, index, cell);
        return;
    }
    const void *value = address_of_source(lua, index, type);
    const void *old = type->kind == NTL_KIND_MESSAGE ? ((ntl_message *)(void *)cell->address)->value
                                                     : cell->address;
    if (value && value == old) {
        return;
    }
    /* A list is built anew, without what C code may have left past its end. */
    if (!value || type->kind != NTL_KIND_STRUCT || type->grows) {
        value = stage(lua, index, *cell);
    }
    pay_for_bytes(lua, type->size);
    if (!ntl_body_discard(context, type, cell->address)) {
        ntl_vm_check_runaway(lua);
    }
    take_staged(lua, type, cell->address, value);
}

void ntl_vm_insert(lua_State *lua, int index, const ntl_vm_cell *list, uint32_t position)
{
    const ntl_type *type = list->type;
    uint32_t length = ntl_vm_length(list);
    if (type->kind == NTL_KIND_LIST && length == type->count) {
        ntl_vm_raise_length(lua, list, (uint64_t)length + 1);
    }
    const void *value =
        stage(lua, index, (ntl_vm_cell){NULL, type->element, list->owner, list->field});
    pay_for_bytes(lua, (size_t)(length - position) * type->element->size);
    if (type->kind == NTL_KIND_GROWING_LIST) {
        ntl_vm_reserve(lua, list, (uint64_t)length + 1);
    }
    void *room = ntl_parts_insert_item(ntl_vm_of(lua)->context, type, list->address, position);
    take_staged(lua, type->element, room, value);
}

void ntl_vm_put(lua_State *lua, int key_index, int index, const ntl_vm_cell *map)
{
    ntl_growing *growing = (void *)map->address;
    ntl_map_key key;
    bool is_key = ntl_vm_to_map_key(lua, key_index, map->type, &key);
    if (lua_isnil(lua, index)) {
        if (is_key && !ntl_body_remove_key(ntl_vm_of(lua)->context, map->type, growing, key)) {
            ntl_vm_check_runaway(lua);
        }
        return;
    }
    unsigned char *entry = is_key ? ntl_map_entry(map->type, growing, key) : NULL;
    if (entry) {
        ntl_vm_cell value = ntl_vm_value_cell(map, entry);
        ntl_vm_store(lua, index, &value);
    } else if (ntl_vm_check_map_key(lua, key_index, map, &key)) {
        const ntl_type *type = ntl_value_field(map->type)->type;
        const void *value = stage(lua, index, (ntl_vm_cell){NULL, type, map->owner, map->field});
        pay_for_bytes(lua, type->size);
        take_staged(lua, type, ntl_vm_enter_key(lua, map, key).address, value);
    }
}
