#include "rehearsal.h"

#include "allowance.h"
#include "builtins.h"
#include "characters.h"
#include "tokens.h"

#include <lauxlib.h>
#include <lualib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define IDENTITIES "identities"
#define IN_ORDER "in order"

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
    if (size > REHEARSAL_MAX_BYTES - rehearsal->bytes) {
        return NULL;
    }
    rehearsal->bytes += size;
    void *fresh = arena_allocate(rehearsal->arena, size);
    return block ? memcpy(fresh, block, old_size) : fresh;
}

const struct known *rehearsal_identify(lua_State *lua, int index)
{
    const struct known *known = token_at(lua, index);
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

/* Makes the table or function on top of the stack stand for `type`. */
static void give_identity(lua_State *lua, struct inferred type)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, IDENTITIES);
    lua_pushvalue(lua, -2);
    push_known(lua, (struct known){.type = type});
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

/* Sets a member of the table on top of the stack, which stands for an enum or for `Family`. */
static void add_member(lua_State *lua, struct inferred owner, const char *name)
{
    struct known member;
    known_member(rehearsal_of(lua)->schema, owner, name, &member);
    push_known(lua, member);
    lua_setfield(lua, -2, name);
}

static int refuse(lua_State *lua)
{
    return luaL_error(lua, "it uses %s as it loads", lua_tostring(lua, lua_upvalueindex(1)));
}

static int lack_world(lua_State *lua)
{
    return luaL_error(lua, "%s cannot be used before there is a world",
                      lua_tostring(lua, lua_upvalueindex(1)));
}

/* A token can do less than what it stands for, and a world's stacks have other sizes. */
bool rehearsal_is_faithful(const char *message)
{
    return !strstr(message, TOKEN_TYPE) && !strstr(message, "stack overflow");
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
        if (!is_text && isnan(lua_tonumber(lua, i))) {
            return luaL_error(lua, "it formats a NaN as it loads");
        }
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, 1);
    return 1;
}

/* A world's `table.sort`, comparison for comparison, and its `pairs` for numbers and strings. */
static const char in_order[] =
    "local next, type, getmetatable, error, move = next, type, getmetatable, error, table.move\n"
    "local function less(a, b) return a < b end\n"
    "local function merge(items, first, count, before)\n"
    "    if count < 2 then return end\n"
    "    local half = count // 2\n"
    "    local left, right = 1, first + half\n"
    "    merge(items, first, half, before)\n"
    "    merge(items, right, count - half, before)\n"
    "    if not before(items[right], items[right - 1]) then return end\n"
    "    local spare = move(items, first, right - 1, 1, {})\n"
    "    for i = first, first + count - 1 do\n"
    "        if left > half then return end\n"
    "        if right < first + count and before(items[right], spare[left]) then\n"
    "            items[i], right = items[right], right + 1\n"
    "        else\n"
    "            items[i], left = spare[left], left + 1\n"
    "        end\n"
    "    end\n"
    "end\n"
    "local function sort(items, before)\n"
    "    local count = #items\n"
    "    if count < 2 then return end\n"
    "    local sorted = move(items, 1, count, 1, {})\n"
    "    merge(sorted, 1, count, before or less)\n"
    "    move(sorted, 1, count, 1, items)\n"
    "end\n"
    "local function key_before(a, b)\n"
    "    if type(a) ~= type(b) then return type(a) == 'number' end\n"
    "    return a < b\n"
    "end\n"
    "local function pairs(source)\n"
    "    local keys, at = {}, 0\n"
    "    if getmetatable(source) ~= nil then error('it uses pairs on an object as it loads', 0) "
    "end\n"
    "    for key in next, source do\n"
    "        if type(key) ~= 'number' and type(key) ~= 'string' then\n"
    "            error('it uses pairs on unusual keys as it loads', 0)\n"
    "        end\n"
    "        keys[#keys + 1] = key\n"
    "    end\n"
    "    sort(keys, key_before)\n"
    "    return function(_, previous)\n"
    "        if previous == nil then at = 0 end\n"
    "        for i = at + 1, #keys do\n"
    "            if source[keys[i]] ~= nil then at = i return keys[i], source[keys[i]] end\n"
    "        end\n"
    "        return nil\n"
    "    end, source, nil\n"
    "end\n"
    "return { pairs = pairs, sort = sort }\n";

/* Replaces the stock value on top of the stack with what stands in for the built-in. */
static void imitate(lua_State *lua, const struct builtin *builtin)
{
    /* These differ in a world, or could hide the error of one that does. */
    static const char different[] = "getmetatable next pcall print rawequal rawset xpcall ";
    static const char worldly[] = "broadcast cancel each emit now random spawn unpost ";
    if (builtin->members == SCOPE_FAMILY) {
        const struct schema *schema = rehearsal_of(lua)->schema;
        lua_newtable(lua);
        for (size_t i = 0; i < schema->families.count; i++) {
            add_member(lua, builtin_inferred(builtin), schema->families.items[i]->declaration.name);
        }
    } else if (builtin->id == BUILTIN_VECTOR) {
        push_vector_constructor(lua, vector_size(builtin->result));
    } else if (builtin->id == BUILTIN_TOSTRING || strcmp(builtin->name, "format") == 0) {
        lua_pushvalue(lua, -1);
        lua_pushcclosure(lua, call_with_plain_values, 1);
    } else if (strcmp(builtin->name, "pairs") == 0 || strcmp(builtin->name, "sort") == 0) {
        lua_getfield(lua, LUA_REGISTRYINDEX, IN_ORDER);
        lua_getfield(lua, -1, builtin->name);
        lua_remove(lua, -2);
    } else if (is_among(builtin->name, worldly)) {
        lua_pushstring(lua, builtin_title(rehearsal_of(lua)->arena, builtin));
        lua_pushcclosure(lua, lack_world, 1);
    } else if (lua_isnil(lua, -1) || is_among(builtin->name, different)) {
        lua_pushstring(lua, builtin_title(rehearsal_of(lua)->arena, builtin));
        lua_pushcclosure(lua, refuse, 1);
    } else {
        return;
    }
    lua_remove(lua, -2);
}

/* A game's own declaration hides a built-in that is newer than the game. */
static bool is_visible(lua_State *lua, enum builtin_scope scope, const char *name)
{
    return builtin_find(scope, name) &&
           !(scope == SCOPE_GLOBAL && schema_find(rehearsal_of(lua)->schema, name));
}

/* Makes the table on top of the stack hold the built-ins of a scope, and nothing else. */
static void furnish(lua_State *lua, enum builtin_scope scope)
{
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!is_visible(lua, scope, lua_tostring(lua, -2))) {
            lua_pushnil(lua);
            lua_setfield(lua, -4, lua_tostring(lua, -3));
        }
    }
    for (size_t i = 0; builtin_at(i); i++) {
        const struct builtin *builtin = builtin_at(i);
        if (builtin->scope != scope || !is_visible(lua, scope, builtin->name)) {
            continue;
        }
        lua_getfield(lua, -1, builtin->name);
        imitate(lua, builtin);
        if (lua_istable(lua, -1) && builtin->members != SCOPE_FAMILY) {
            furnish(lua, builtin->members);
        }
        if (lua_istable(lua, -1) || lua_isfunction(lua, -1)) {
            give_identity(lua, builtin_inferred(builtin));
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
    if (!declaration || as_library(declaration) ||
        known_of_declaration(declaration).type.kinds == KIND_UNKNOWN) {
        return luaL_error(lua, "it uses %s as it loads", name);
    }
    struct known known = known_of_declaration(declaration);
    if (known.type.kinds == KIND_PROTOTYPE && as_constant(declaration)) {
        lua_getfield(lua, 1, known.as.prototype->declaration.name);
    } else if (as_enum(declaration)) {
        const struct enumeration *enumeration = as_enum(declaration);
        lua_newtable(lua);
        for (size_t i = 0; i < enumeration->members.count; i++) {
            add_member(lua, known.type, enumeration->members.items[i]->declaration.name);
        }
        give_identity(lua, known.type);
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
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    }
    allowance_open(lua);
    open_tokens(lua);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, IDENTITIES);
    if (luaL_loadbuffer(lua, in_order, sizeof in_order - 1, "[order]") != LUA_OK) {
        return lua_error(lua);
    }
    lua_call(lua, 0, 1);
    lua_setfield(lua, LUA_REGISTRYINDEX, IN_ORDER);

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
