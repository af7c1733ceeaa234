#include "rehearsal.h"

#include "builtins.h"
#include "number.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

/* Enough to compute large lookup tables, and little enough that a build stays quick. */
enum {
    MAX_BYTES = 64 * 1024 * 1024,
    MAX_INSTRUCTIONS = 20 * 1000 * 1000,
};

#define TOKEN "token"
#define IDENTITIES "identities"

struct rehearsal {
    const struct schema *schema;
    struct arena *arena;
    size_t bytes;
};

static struct rehearsal *rehearsal_of(lua_State *lua)
{
    void *rehearsal;
    lua_getallocf(lua, &rehearsal);
    return rehearsal;
}

static void *allocate(void *user, void *block, size_t old_size, size_t size)
{
    struct rehearsal *rehearsal = user;
    if (size == 0 || (block && size <= old_size)) {
        return size ? block : NULL;
    }
    if (size > MAX_BYTES - rehearsal->bytes) {
        return NULL;
    }
    rehearsal->bytes += size;
    void *fresh = arena_allocate(rehearsal->arena, size);
    return block ? memcpy(fresh, block, old_size) : fresh;
}

static void stop_clock(lua_State *lua, lua_Debug *unused)
{
    (void)unused;
    luaL_error(lua, "it takes too long to load");
}

void rehearsal_restart_clock(lua_State *lua)
{
    lua_sethook(lua, stop_clock, LUA_MASKCOUNT, MAX_INSTRUCTIONS);
}

static void push_token(lua_State *lua, struct known known)
{
    *(struct known *)lua_newuserdatauv(lua, sizeof known, 0) = known;
    luaL_setmetatable(lua, TOKEN);
}

static void push_known(lua_State *lua, struct known known)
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

const struct known *rehearsal_identify(lua_State *lua, int index)
{
    const struct known *known = luaL_testudata(lua, index, TOKEN);
    if (!known) {
        index = lua_absindex(lua, index);
        lua_getfield(lua, LUA_REGISTRYINDEX, IDENTITIES);
        lua_pushvalue(lua, index);
        lua_rawget(lua, -2);
        known = lua_touserdata(lua, -1);
        lua_pop(lua, 2);
    }
    return known;
}

static int refuse(lua_State *lua)
{
    return luaL_error(lua, "it uses %s as it loads", lua_tostring(lua, lua_upvalueindex(1)));
}

static int index_token(lua_State *lua)
{
    const struct known *token = luaL_checkudata(lua, 1, TOKEN);
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    int lane = vector_lane(name);
    struct known member;
    if (lane >= 0 && (uint32_t)lane < vector_size(token->type.kinds)) {
        member = known_real(token->as.vector[lane]);
    } else if (!known_member(rehearsal_of(lua)->schema, token->type, name, &member)) {
        return luaL_error(lua, "it reads '%s' of a value that only a world can make", name);
    }
    push_known(lua, member);
    return 1;
}

/* A constructor's result may be kept, but not looked at. */
static int call_token(lua_State *lua)
{
    push_token(lua, (struct known){.type = inferred_unknown()});
    return 1;
}

/* Two tokens that are not the same object may still be equal in a world. */
static int compare_tokens(lua_State *lua)
{
    const struct known *left = luaL_checkudata(lua, 1, TOKEN);
    const struct known *right = luaL_checkudata(lua, 2, TOKEN);
    if ((left->type.kinds | right->type.kinds) & ~(uint32_t)(KIND_PROTOTYPE | KIND_DECLARATION)) {
        return luaL_error(lua, "it compares vectors or structs as it loads");
    }
    lua_pushboolean(lua, false);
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
    push_token(lua, vector);
    return 1;
}

/* Calls the stock function, if the arguments leave no room for an address to show. */
static int call_with_plain_values(lua_State *lua)
{
    for (int i = 1; i <= lua_gettop(lua); i++) {
        bool is_text = lua_type(lua, i) == LUA_TSTRING;
        if (is_text ? strstr(lua_tostring(lua, i), "%p") != NULL
                    : lua_type(lua, i) != LUA_TNUMBER && !lua_isboolean(lua, i)) {
            return luaL_error(lua, "it formats an object as it loads");
        }
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, 1);
    return 1;
}

/* `pairs`, in a world's order, for tables whose keys are numbers and strings. */
static const char sorted_pairs[] =
    "local next, type, sort, getmetatable, error = next, type, table.sort, getmetatable, error\n"
    "local function before(a, b)\n"
    "    if type(a) ~= type(b) then return type(a) == 'number' end\n"
    "    return a < b\n"
    "end\n"
    "return function(source)\n"
    "    local keys, at = {}, 0\n"
    "    if getmetatable(source) then error('it uses pairs on an object as it loads', 0) end\n"
    "    for key in next, source do\n"
    "        if type(key) ~= 'number' and type(key) ~= 'string' then\n"
    "            error('it uses pairs on unusual keys as it loads', 0)\n"
    "        end\n"
    "        keys[#keys + 1] = key\n"
    "    end\n"
    "    sort(keys, before)\n"
    "    return function()\n"
    "        repeat at = at + 1 until keys[at] == nil or source[keys[at]] ~= nil\n"
    "        return keys[at], source[keys[at]]\n"
    "    end\n"
    "end\n";

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* Replaces the stock value on top of the stack with what stands in for the built-in. */
static void imitate(lua_State *lua, const struct builtin *builtin)
{
    /* These differ in a world, or could hide the error of one that does. */
    static const char *const different[] = {"getmetatable", "next",   "pcall", "print", "random",
                                            "rawequal",     "rawset", "sort",  "xpcall"};
    if (builtin->members == SCOPE_FAMILY) {
        push_token(lua, (struct known){.type = builtin_inferred(builtin)});
    } else if (builtin->id == BUILTIN_VECTOR) {
        lua_pushinteger(lua, vector_size(builtin->result));
        lua_pushcclosure(lua, make_vector, 1);
    } else if (builtin->id == BUILTIN_TOSTRING || strcmp(builtin->name, "format") == 0) {
        lua_pushvalue(lua, -1);
        lua_pushcclosure(lua, call_with_plain_values, 1);
    } else if (strcmp(builtin->name, "pairs") == 0) {
        lua_getfield(lua, LUA_REGISTRYINDEX, "pairs");
    } else if (lua_isnil(lua, -1) || is_among(builtin->name, different, COUNT_OF(different))) {
        lua_pushstring(lua, builtin_title(rehearsal_of(lua)->arena, builtin));
        lua_pushcclosure(lua, refuse, 1);
    } else {
        return;
    }
    lua_remove(lua, -2);
}

/* Makes the table on top of the stack hold the built-ins of a scope, and nothing else. */
static void furnish(lua_State *lua, enum builtin_scope scope)
{
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!builtin_find(scope, lua_tostring(lua, -2))) {
            lua_pushnil(lua);
            lua_setfield(lua, -4, lua_tostring(lua, -3));
        }
    }
    for (size_t i = 0; builtin_at(i); i++) {
        const struct builtin *builtin = builtin_at(i);
        if (builtin->scope != scope) {
            continue;
        }
        lua_getfield(lua, -1, builtin->name);
        imitate(lua, builtin);
        if (lua_istable(lua, -1)) {
            furnish(lua, builtin->members);
        }
        if (lua_istable(lua, -1) || lua_isfunction(lua, -1)) {
            lua_getfield(lua, LUA_REGISTRYINDEX, IDENTITIES);
            lua_pushvalue(lua, -2);
            push_token(lua, (struct known){.type = builtin_inferred(builtin)});
            lua_rawset(lua, -3);
            lua_pop(lua, 1);
        }
        lua_setfield(lua, -2, builtin->name);
    }
}

/* The environment's __index. It keeps each token, so that one name is always one object. */
static int find_declaration(lua_State *lua)
{
    const struct schema *schema = rehearsal_of(lua)->schema;
    const char *name = luaL_checkstring(lua, 2);
    const struct declaration *declaration = schema_find(schema, name);
    if (!declaration || as_library(declaration)) {
        return luaL_error(lua, "it uses %s as it loads", name);
    }
    struct known known = known_of_declaration(declaration);
    if (known.type.kinds == KIND_PROTOTYPE && as_constant(declaration)) {
        lua_getfield(lua, 1, known.as.prototype->declaration.name);
    } else {
        push_known(lua, known);
    }
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, 1);
    return 1;
}

static int prepare(lua_State *lua)
{
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}};
    static const luaL_Reg token_methods[] = {
        {"__index", index_token}, {"__call", call_token}, {"__eq", compare_tokens}, {NULL, NULL}};
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    }
    luaL_newmetatable(lua, TOKEN);
    luaL_setfuncs(lua, token_methods, 0);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, IDENTITIES);
    if (luaL_loadbuffer(lua, sorted_pairs, sizeof sorted_pairs - 1, "=pairs") != LUA_OK) {
        return lua_error(lua);
    }
    lua_call(lua, 0, 1);
    lua_setfield(lua, LUA_REGISTRYINDEX, "pairs");

    lua_pushglobaltable(lua);
    furnish(lua, SCOPE_GLOBAL);
    lua_newtable(lua);
    lua_pushcfunction(lua, find_declaration);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    return 0;
}

lua_State *rehearsal_open(const struct schema *schema, struct arena *arena)
{
    struct rehearsal *rehearsal = ARENA_NEW(arena, struct rehearsal);
    *rehearsal = (struct rehearsal){.schema = schema, .arena = arena};
    lua_State *lua = lua_newstate(allocate, rehearsal);
    if (!lua) {
        return NULL;
    }
    lua_gc(lua, LUA_GCSTOP);
    lua_pushcfunction(lua, prepare);
    return lua_pcall(lua, 0, 0, 0) == LUA_OK ? lua : NULL;
}
