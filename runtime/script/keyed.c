#include "script/keyed.h"

#include "script/scalars.h"
#include "script/text.h"

/* The upvalues of a map's iterator. */
enum {
    MAP = 1,
    PLACE, /* the cursor's serial number, and below that its position */
    INSERTIONS
};

static _Noreturn void raise_not_member(lua_State *lua, const ntl_vm_cell *array, const char *what)
{
    ntl_vm_raise(lua, "%s is indexed by %s, not by %s", ntl_vm_push_place(lua, array),
                 array->type->index->name, what);
}

/* The array's count for a value that is no member. */
static uint32_t position_of_key(lua_State *lua, const ntl_type *array, int key)
{
    int integral = false;
    lua_Integer value = lua_type(lua, key) == LUA_TNUMBER ? lua_tointegerx(lua, key, &integral) : 0;
    return integral ? ntl_position_of_member(array, value) : array->count;
}

bool ntl_vm_find_keyed(lua_State *lua, const ntl_vm_cell *cell, int key, ntl_vm_cell *item)
{
    if (cell->type->index) {
        if (lua_type(lua, key) != LUA_TNUMBER) {
            raise_not_member(lua, cell, ntl_vm_push_kind(lua, key));
        }
        uint32_t position = position_of_key(lua, cell->type, key);
        *item = ntl_vm_item_cell(cell, position);
        return position < cell->type->count;
    }
    ntl_map_key found;
    unsigned char *entry = ntl_vm_to_map_key(lua, key, cell->type, &found)
                               ? ntl_map_entry(cell->type, (void *)cell->address, found)
                               : NULL;
    if (entry) {
        *item = ntl_vm_value_cell(cell, entry);
    }
    return entry != NULL;
}

ntl_vm_cell ntl_vm_target_member(lua_State *lua, const ntl_vm_cell *array, int key)
{
    ntl_vm_cell item;
    if (!ntl_vm_find_keyed(lua, array, key, &item)) {
        raise_not_member(lua, array, ntl_vm_push_key(lua, key));
    }
    return item;
}

static _Noreturn void raise_unknown_key(lua_State *lua)
{
    ntl_vm_raise(lua, "invalid key to 'next'");
}

static int next_member(lua_State *lua, const ntl_vm_cell *array)
{
    const ntl_type *type = array->type;
    uint32_t position = lua_isnoneornil(lua, 2) ? 0 : position_of_key(lua, type, 2) + 1;
    if (position > type->count) {
        raise_unknown_key(lua);
    }
    if (position == type->count) {
        lua_pushnil(lua);
        return 1;
    }
    ntl_vm_cell item = ntl_vm_item_cell(array, position);
    lua_pushinteger(lua, type->members[position].value);
    ntl_vm_push_part(lua, 1, &item);
    return 2;
}

/* The map's reference is the first argument. */
static int give_next_entry(lua_State *lua, const ntl_vm_cell *map, ntl_map_cursor *cursor)
{
    unsigned char *entry = ntl_map_next((void *)map->address, map->type->element->size, cursor);
    if (!entry) {
        lua_pushnil(lua);
        return 1;
    }
    ntl_vm_cell value = ntl_vm_value_cell(map, entry);
    ntl_vm_push_copy(lua, ntl_key_type(map->type), entry);
    ntl_vm_push_part(lua, 1, &value);
    return 2;
}

int ntl_vm_next_keyed(lua_State *lua)
{
    ntl_vm_cell cell = ntl_vm_resolve(lua, lua_touserdata(lua, 1));
    if (cell.type->index) {
        return next_member(lua, &cell);
    }
    ntl_map_cursor cursor = {0};
    ntl_map_key key;
    if (!lua_isnoneornil(lua, 2) &&
        !(ntl_vm_to_map_key(lua, 2, cell.type, &key) &&
          ntl_map_seek(cell.type, (void *)cell.address, key, &cursor))) {
        raise_unknown_key(lua);
    }
    return give_next_entry(lua, &cell, &cursor);
}

static int next_of_loop(lua_State *lua)
{
    uint64_t place =
        lua_isnoneornil(lua, 2) ? 0 : (uint64_t)lua_tointeger(lua, lua_upvalueindex(PLACE));
    ntl_map_cursor cursor = {(uint32_t)place, (uint32_t)(place >> 32),
                             (uint32_t)lua_tointeger(lua, lua_upvalueindex(INSERTIONS))};
    lua_settop(lua, 0);
    lua_pushvalue(lua, lua_upvalueindex(MAP));
    ntl_vm_cell map = ntl_vm_resolve(lua, lua_touserdata(lua, 1));
    if (ntl_map_has_grown((void *)map.address, &cursor)) {
        ntl_body_refuse_insertion(ntl_vm_of(lua)->context, ntl_vm_push_place(lua, &map));
        ntl_vm_raise_refusal(lua);
    }
    int results = give_next_entry(lua, &map, &cursor);
    lua_pushinteger(lua, (lua_Integer)((uint64_t)cursor.serial << 32 | cursor.position));
    lua_replace(lua, lua_upvalueindex(PLACE));
    return results;
}

void ntl_vm_push_map_iterator(lua_State *lua)
{
    ntl_vm_cell map = ntl_vm_resolve(lua, lua_touserdata(lua, 1));
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushinteger(lua, ntl_map_begin((void *)map.address).insertions);
    lua_pushcclosure(lua, next_of_loop, INSERTIONS);
}

void ntl_vm_refuse_keyed(lua_State *lua, const char *who)
{
    const ntl_vm_reference *reference = ntl_vm_to(lua, 1, NTL_VM_REFERENCE);
    if (reference && ntl_vm_is_keyed(reference->cell.type)) {
        ntl_vm_raise(lua, "%s needs an array or a list, but %s is %s", who,
                     ntl_vm_push_place(lua, &reference->cell), reference->cell.type->name);
    }
}
