#include "script/owning.h"

#include "script/budget.h"
#include "script/held.h"

/* After a first failure. The place is spelled out only now, which a first try is spared. */
static const char *prepare_second_try(lua_State *lua, const ntl_vm_cell *cell)
{
    ntl_vm_check_runaway(lua);
    if (ntl_vm_of(lua)->context->storage.blocks->refusal != NTL_INVALID) {
        ntl_vm_collect_fields(ntl_vm_of(lua));
    }
    luaL_checkstack(lua, 1, NULL);
    return ntl_vm_push_place(lua, cell);
}

static void end_second_try(lua_State *lua, bool has_succeeded)
{
    if (!has_succeeded) {
        ntl_vm_check_runaway(lua);
        ntl_vm_raise_refusal(lua);
    }
    lua_pop(lua, 1);
}

void ntl_vm_copy_into(lua_State *lua, const ntl_vm_cell *cell, const void *value)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    ntl_copy_value(cell->type, cell->address, value);
    if (cell->type->grows && !ntl_body_own(context, cell->owner, cell->type, cell->address)) {
        const char *place = prepare_second_try(lua, cell);
        ntl_copy_value(cell->type, cell->address, value);
        end_second_try(lua, ntl_body_own(context, place, cell->type, cell->address));
    }
}

void ntl_vm_set_text(lua_State *lua, const ntl_vm_cell *cell, const char *text, size_t length)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    ntl_text *to = (void *)cell->address;
    if (!ntl_body_store_text(context, cell->owner, to, text, length)) {
        const char *place = prepare_second_try(lua, cell);
        end_second_try(lua, ntl_body_store_text(context, place, to, text, length));
    }
}

void ntl_vm_reserve(lua_State *lua, const ntl_vm_cell *list, uint64_t count)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    ntl_growing *growing = (void *)list->address;
    if (!ntl_body_reserve(context, list->owner, list->type, growing, count)) {
        const char *place = prepare_second_try(lua, list);
        end_second_try(lua, ntl_body_reserve(context, place, list->type, growing, count));
    }
}

ntl_vm_cell ntl_vm_enter_key(lua_State *lua, const ntl_vm_cell *map, ntl_map_key key)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    ntl_growing *growing = (void *)map->address;
    unsigned char *entry = ntl_body_put(context, map->owner, map->type, growing, key, NULL);
    if (!entry) {
        const char *place = prepare_second_try(lua, map);
        entry = ntl_body_put(context, place, map->type, growing, key, NULL);
        end_second_try(lua, entry != NULL);
    }
    return ntl_vm_value_cell(map, entry);
}
