#include "script/scalars.h"

#include "script/declaration.h"
#include "script/freeze.h"
#include "script/owning.h"
#include "script/text.h"
#include "script/vector.h"

static _Noreturn void raise_kind(lua_State *lua, int index, const ntl_vm_cell *cell,
                                 const char *type)
{
    const char *what = ntl_vm_push_kind(lua, index);
    ntl_body_refuse_kind(ntl_vm_of(lua)->context, ntl_vm_push_place(lua, cell), type, what);
    ntl_vm_raise_refusal(lua);
}

void ntl_vm_expect_kind(lua_State *lua, int index, int lua_kind, const ntl_vm_cell *cell)
{
    if (lua_type(lua, index) != lua_kind) {
        raise_kind(lua, index, cell, cell->type->name);
    }
}

/* For a value that ntl_vm_store_number has refused. */
static _Noreturn void raise_number(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    ntl_vm_expect_kind(lua, index, LUA_TNUMBER, cell);
    ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_type *type = cell->type;
    int integral;
    lua_Integer integer = lua_tointegerx(lua, index, &integral);
    double real = lua_tonumber(lua, index);
    const char *place = ntl_vm_push_place(lua, cell);
    if (integral) {
        ntl_body_refuse_integer(context, place, type->kind, type->name, integer);
    } else {
        ntl_body_refuse_number(context, place, type->kind, type->name, real);
    }
    ntl_vm_raise_refusal(lua);
}

bool ntl_vm_store_number(lua_State *lua, int index, const ntl_type *type, void *address)
{
    if (lua_type(lua, index) != LUA_TNUMBER) {
        return false;
    }
    if (type->kind == NTL_KIND_FLOAT) {
        *(float *)address = (float)lua_tonumber(lua, index);
    } else if (type->kind == NTL_KIND_DOUBLE) {
        *(double *)address = lua_tonumber(lua, index);
    } else {
        int integral;
        lua_Integer value = lua_tointegerx(lua, index, &integral);
        if (!integral || !ntl_integer_fits(type, value)) {
            return false;
        }
        ntl_write_integer(type, address, value);
    }
    return true;
}

static void store_string(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    ntl_vm_expect_kind(lua, index, LUA_TSTRING, cell);
    size_t length;
    const char *text = lua_tolstring(lua, index, &length);
    if (cell->type->grows) {
        ntl_vm_set_text(lua, cell, text, length);
        return;
    }
    ntl_context *context = ntl_vm_of(lua)->context;
    char *field = (char *)cell->address;
    /* The field's full name is made only after a failure, for the error of a second call. */
    if (!ntl_body_store_string(context, cell->owner, field, cell->type->count, text, length)) {
        ntl_body_store_string(context, ntl_vm_push_place(lua, cell), field, cell->type->count, text,
                              length);
        ntl_vm_raise_refusal(lua);
    }
}

float ntl_vm_to_lane(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    if (lua_type(lua, index) != LUA_TNUMBER) {
        raise_kind(lua, index, cell, "float");
    }
    return (float)lua_tonumber(lua, index);
}

/* Takes {1, 2}, or {x = 1, y = 2} with zero for a lane that is not named. */
static void store_lanes(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    int count = ntl_vm_lane_count(cell->type);
    int table = ntl_vm_push_contents(lua, index);
    int named = 0;
    int numbered = 0;
    int keys = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        lua_Integer position = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        named += ntl_vm_find_lane(lua, -2, count) >= 0;
        numbered += position >= 1 && position <= count;
        keys++;
    }
    if (named != keys && (numbered != keys || numbered != count)) {
        ntl_vm_raise(lua, "%s is a %s: a table for it holds %d numbers, or names its lanes",
                     ntl_vm_push_place(lua, cell), cell->type->name, count);
    }
    float lanes[NTL_VM_MOST_LANES] = {0};
    for (int i = 0; i < count; i++) {
        if (numbered) {
            lua_pushinteger(lua, i + 1);
        } else {
            lua_pushlstring(lua, &NTL_VM_LANE_NAMES[i], 1);
        }
        if (lua_rawget(lua, table) != LUA_TNIL) {
            lanes[i] = ntl_vm_to_lane(lua, -1, cell);
        }
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    memcpy(cell->address, lanes, cell->type->size);
}

static void store_vector(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    const ntl_vm_vector *vector = ntl_vm_to(lua, index, NTL_VM_VECTOR);
    if (vector && vector->count == ntl_vm_lane_count(cell->type)) {
        memcpy(cell->address, vector->as.lanes, cell->type->size);
        return;
    }
    ntl_vm_expect_kind(lua, index, LUA_TTABLE, cell);
    store_lanes(lua, index, cell);
}

void ntl_vm_store_scalar(lua_State *lua, int index, const ntl_vm_cell *cell)
{
    void *address = cell->address;
    switch (cell->type->kind) {
    case NTL_KIND_BOOL:
        ntl_vm_expect_kind(lua, index, LUA_TBOOLEAN, cell);
        *(bool *)address = lua_toboolean(lua, index);
        break;
    case NTL_KIND_STRING:
    case NTL_KIND_GROWING_STRING:
        store_string(lua, index, cell);
        break;
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        store_vector(lua, index, cell);
        break;
    case NTL_KIND_ENTITY:
        if (!lua_isnil(lua, index)) {
            ntl_vm_expect_kind(lua, index, LUA_TLIGHTUSERDATA, cell);
        }
        *(ntl_entity *)address = (uintptr_t)lua_touserdata(lua, index);
        break;
    case NTL_KIND_PROTOTYPE: {
        ntl_id prototype = ntl_vm_to_id(lua, index, NTL_FIRST_PROTOTYPE);
        if (!prototype && !ntl_vm_is_cleared(lua, index)) {
            ntl_vm_expect_kind(lua, index, LUA_TNIL, cell);
        }
        *(ntl_id *)address = prototype;
        break;
    }
    default:
        if (!ntl_vm_store_number(lua, index, cell->type, address)) {
            raise_number(lua, index, cell);
        }
    }
}

/* The key as a number, or false if it cannot be one of the type. */
static bool to_bits(lua_State *lua, int index, const ntl_type *type, uint64_t *bits)
{
    if (type->kind == NTL_KIND_ENTITY) {
        *bits = lua_islightuserdata(lua, index) ? (uintptr_t)lua_touserdata(lua, index) : 0;
        return *bits != 0;
    }
    if (type->kind == NTL_KIND_PROTOTYPE) {
        *bits = ntl_vm_to_id(lua, index, NTL_FIRST_PROTOTYPE);
        return *bits != 0;
    }
    int integral = false;
    lua_Integer integer =
        lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &integral) : 0;
    *bits = (uint64_t)integer & UINT64_MAX >> (64 - 8 * type->size);
    return integral && ntl_integer_fits(type, integer);
}

static bool is_text(const ntl_type *type)
{
    return type->kind == NTL_KIND_STRING || type->kind == NTL_KIND_GROWING_STRING;
}

bool ntl_vm_to_map_key(lua_State *lua, int index, const ntl_type *map, ntl_map_key *key)
{
    *key = (ntl_map_key){0};
    if (!is_text(ntl_key_type(map))) {
        return to_bits(lua, index, ntl_key_type(map), &key->bits);
    }
    size_t length = 0;
    key->text = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &length) : NULL;
    key->bits = length;
    return key->text != NULL;
}

static bool is_valid_text(lua_State *lua, const char *place, const ntl_type *type, ntl_map_key key)
{
    return ntl_check_string(place, type->grows ? NTL_MAX_GROWING_COUNT : type->count, key.text,
                            (size_t)key.bits, ntl_vm_of(lua)->context->error);
}

bool ntl_vm_check_map_key(lua_State *lua, int index, const ntl_vm_cell *map, ntl_map_key *key)
{
    const ntl_type *type = ntl_key_type(map->type);
    if (ntl_vm_to_map_key(lua, index, map->type, key) &&
        (!key->text || is_valid_text(lua, map->owner, type, *key))) {
        return type->kind != NTL_KIND_ENTITY || ntl_body_slot(ntl_vm_of(lua)->context, key->bits);
    }
    ntl_vm_cell cell = {.type = type,
                        .owner = lua_pushfstring(lua, "a key of %s", ntl_vm_push_place(lua, map))};
    if (key->text) {
        is_valid_text(lua, cell.owner, type, *key);
        ntl_vm_raise_refusal(lua);
    }
    if (ntl_vm_is_number(type->kind)) {
        raise_number(lua, index, &cell);
    }
    raise_kind(lua, index, &cell, type->name);
}
