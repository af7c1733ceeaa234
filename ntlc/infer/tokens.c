#include "tokens.h"

#include "number.h"

#include <lauxlib.h>
#include <ntl/vector.h>
#include <string.h>

static int push_token(lua_State *lua, struct known known)
{
    *(struct known *)lua_newuserdatauv(lua, sizeof known, 0) = known;
    luaL_setmetatable(lua, TOKEN_TYPE);
    return 1;
}

void push_known(lua_State *lua, struct known known)
{
    switch (known.type.kinds) {
    case KIND_NIL:
        lua_pushnil(lua);
        break;
    case KIND_FALSE:
    case KIND_TRUE:
        lua_pushboolean(lua, known.type.kinds == KIND_TRUE);
        break;
    case KIND_INTEGER:
        lua_pushinteger(lua, known.as.integer);
        break;
    case KIND_FLOAT:
        lua_pushnumber(lua, known.as.real);
        break;
    case KIND_STRING:
        lua_pushlstring(lua, known.as.string.bytes, known.as.string.length);
        break;
    default:
        push_token(lua, known);
    }
}

const struct known *token_at(lua_State *lua, int index)
{
    return luaL_testudata(lua, index, TOKEN_TYPE);
}

/* Every size computes as a vec4, whose spare lanes are kept at zero. */
static int push_vector(lua_State *lua, uint32_t size, ntl_vec4 lanes)
{
    struct known vector = {.type = inferred_of(vector_kind(size))};
    memcpy(vector.as.vector, &lanes, size * sizeof(float));
    return push_token(lua, vector);
}

static uint32_t size_at(lua_State *lua, int index)
{
    const struct known *token = token_at(lua, index);
    return token ? vector_size(token->type.kinds) : 0;
}

/* A number counts as a vector that has it in every lane. */
static ntl_vec4 lanes_at(lua_State *lua, int index)
{
    if (lua_type(lua, index) == LUA_TNUMBER) {
        return ntl_vec4_splat(number_to_float(lua_tonumber(lua, index)));
    }
    ntl_vec4 lanes = {0};
    uint32_t size = size_at(lua, index);
    if (size == 0) {
        luaL_error(lua, "it computes with a value that only a world can make");
    }
    memcpy(&lanes, token_at(lua, index)->as.vector, size * sizeof(float));
    return lanes;
}

static int apply(lua_State *lua, ntl_vec4 (*operation)(ntl_vec4, ntl_vec4))
{
    ntl_vec4 result = operation(lanes_at(lua, 1), lanes_at(lua, 2));
    return push_vector(lua, size_at(lua, size_at(lua, 1) ? 1 : 2), result);
}

static int add(lua_State *lua)
{
    return apply(lua, ntl_vec4_add);
}

static int subtract(lua_State *lua)
{
    return apply(lua, ntl_vec4_subtract);
}

static int multiply(lua_State *lua)
{
    return apply(lua, ntl_vec4_multiply);
}

static int divide(lua_State *lua)
{
    return apply(lua, ntl_vec4_divide);
}

static int negate(lua_State *lua)
{
    return push_vector(lua, size_at(lua, 1), ntl_vec4_negate(lanes_at(lua, 1)));
}

static int normalize(lua_State *lua)
{
    luaL_argcheck(lua, size_at(lua, 1), 1, "not a vector");
    return push_vector(lua, size_at(lua, 1), ntl_vec4_normalized(lanes_at(lua, 1)));
}

static int measure(lua_State *lua)
{
    lua_pushnumber(lua, ntl_vec4_length(lanes_at(lua, 1)));
    return 1;
}

static int refuse_look(lua_State *lua)
{
    return luaL_error(lua, "it looks into a struct, a message or an array as it loads");
}

static int refuse_change(lua_State *lua)
{
    return luaL_error(lua, "it changes a vector, a struct or a message as it loads");
}

static int index_token(lua_State *lua)
{
    const struct known *token = luaL_checkudata(lua, 1, TOKEN_TYPE);
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "[]";
    uint32_t size = vector_size(token->type.kinds);
    int lane = vector_lane(name);
    if (size == 0) {
        return refuse_look(lua);
    }
    if (lane >= 0 && (uint32_t)lane < size) {
        lua_pushnumber(lua, token->as.vector[lane]);
    } else if (strcmp(name, "normalized") == 0) {
        lua_pushcfunction(lua, normalize);
    } else if (strcmp(name, "length") == 0) {
        lua_pushcfunction(lua, measure);
    } else {
        return luaL_error(lua, "it uses '%s' of a vector as it loads", name);
    }
    return 1;
}

/* A constructor's result may be kept, but not looked at. */
static int call_token(lua_State *lua)
{
    return push_token(lua, (struct known){.type = inferred_unknown()});
}

/* Two tokens that are not the same object may still be equal in a world. */
static int compare_tokens(lua_State *lua)
{
    const struct known *left = luaL_checkudata(lua, 1, TOKEN_TYPE);
    const struct known *right = luaL_checkudata(lua, 2, TOKEN_TYPE);
    if ((left->type.kinds | right->type.kinds) & (KIND_UNKNOWN | KIND_REFERENCE)) {
        return luaL_error(lua, "it compares structs, messages or arrays as it loads");
    }
    lua_pushboolean(lua, left->type.kinds == right->type.kinds && size_at(lua, 1) &&
                             ntl_vec4_equal(lanes_at(lua, 1), lanes_at(lua, 2)));
    return 1;
}

static int make_vector(lua_State *lua)
{
    int size = (int)lua_tointeger(lua, lua_upvalueindex(1));
    struct known vector = {.type = inferred_of(vector_kind((uint32_t)size))};
    luaL_argcheck(lua, lua_gettop(lua) == 0 || lua_gettop(lua) == size, 1, "wrong count");
    for (int i = 0; i < lua_gettop(lua); i++) {
        luaL_checktype(lua, i + 1, LUA_TNUMBER);
        vector.as.vector[i] = number_to_float(lua_tonumber(lua, i + 1));
    }
    return push_token(lua, vector);
}

void push_vector_constructor(lua_State *lua, uint32_t size)
{
    lua_pushinteger(lua, size);
    lua_pushcclosure(lua, make_vector, 1);
}

void open_tokens(lua_State *lua)
{
    static const luaL_Reg methods[] = {{"__index", index_token},
                                       {"__newindex", refuse_change},
                                       {"__len", refuse_look},
                                       {"__call", call_token},
                                       {"__eq", compare_tokens},
                                       {"__add", add},
                                       {"__sub", subtract},
                                       {"__mul", multiply},
                                       {"__div", divide},
                                       {"__unm", negate},
                                       {NULL, NULL}};
    luaL_newmetatable(lua, TOKEN_TYPE);
    luaL_setfuncs(lua, methods, 0);
    lua_pop(lua, 1);
}
