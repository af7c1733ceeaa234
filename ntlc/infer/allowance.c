#include "allowance.h"

#include "script/search.h"

#include <lauxlib.h>
#include <lualib.h>
#include <time.h>

/* Enough to compute large lookup tables, and little enough that a build stays quick. */
enum {
    MAX_INSTRUCTIONS = 20 * 1000 * 1000,
    MAX_TOTAL_INSTRUCTIONS = 5 * MAX_INSTRUCTIONS,
    /* Only for what cannot be counted, such as comparing strings of many megabytes. Counted work
     * ends long before, so the outputs do not depend on the machine. */
    MAX_SECONDS = 10,
    INSTRUCTIONS_PER_PAYMENT = 1000,
    INSTRUCTIONS_PER_STEP = 8,
    PAYMENTS_PER_LOOK_AT_CLOCK = 4,
};

#define ALLOWANCE "allowance"

struct allowance {
    uint64_t own; /* What the running library has left. */
    uint64_t shared;
    unsigned payments;
    clock_t start;
};

static struct allowance *allowance_of(lua_State *lua)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, ALLOWANCE);
    struct allowance *allowance = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    return allowance;
}

static void pay(lua_State *lua, uint64_t instructions)
{
    struct allowance *allowance = allowance_of(lua);
    if (++allowance->payments % PAYMENTS_PER_LOOK_AT_CLOCK == 0 &&
        (clock() - allowance->start) / CLOCKS_PER_SEC >= MAX_SECONDS) {
        luaL_error(lua, "it takes too long to load: all libraries together have %d seconds",
                   MAX_SECONDS);
    }
    if (instructions > allowance->own) {
        luaL_error(lua, "it takes too long to load: the limit is %d instructions",
                   MAX_INSTRUCTIONS);
    }
    if (instructions > allowance->shared) {
        luaL_error(lua, "it takes too long to load: all libraries together have %d instructions",
                   MAX_TOTAL_INSTRUCTIONS);
    }
    allowance->own -= instructions;
    allowance->shared -= instructions;
}

static void pay_for_instructions(lua_State *lua, lua_Debug *unused)
{
    (void)unused;
    pay(lua, INSTRUCTIONS_PER_PAYMENT);
}

static void pay_for_steps(lua_State *lua, uint64_t steps)
{
    if (steps > 0) {
        pay(lua, steps * INSTRUCTIONS_PER_STEP);
    }
}

static void pay_for_range(lua_State *lua, lua_Integer first, lua_Integer last)
{
    if (last > first) {
        pay(lua, (uint64_t)last - (uint64_t)first);
    }
}

static int call_stock(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int string_find(lua_State *lua)
{
    ntl_pay_for_search(lua, NTL_SEARCH_FIND, pay_for_steps);
    return call_stock(lua);
}

static int string_match(lua_State *lua)
{
    ntl_pay_for_search(lua, NTL_SEARCH_MATCH, pay_for_steps);
    return call_stock(lua);
}

static int string_gmatch(lua_State *lua)
{
    ntl_pay_for_search(lua, NTL_SEARCH_GMATCH, pay_for_steps);
    return call_stock(lua);
}

static int string_gsub(lua_State *lua)
{
    ntl_pay_for_search(lua, NTL_SEARCH_GSUB, pay_for_steps);
    return call_stock(lua);
}

/* Memory bounds a long result, but Lua would also loop to repeat nothing. */
static int string_rep(lua_State *lua)
{
    if (!*luaL_checkstring(lua, 1)) {
        pay_for_range(lua, 0, luaL_checkinteger(lua, 2));
    }
    return call_stock(lua);
}

static int table_move(lua_State *lua)
{
    pay_for_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
    return call_stock(lua);
}

/* Asking for a length here would call a __len once more than a world does. */
static void pay_for_shift(lua_State *lua)
{
    if (luaL_getmetafield(lua, 1, "__len") != LUA_TNIL) {
        luaL_error(lua, "it shifts the items of an object as it loads");
    }
    pay_for_range(lua, luaL_checkinteger(lua, 2), (lua_Integer)lua_rawlen(lua, 1));
}

static int table_insert(lua_State *lua)
{
    if (lua_gettop(lua) == 3) {
        pay_for_shift(lua);
    }
    return call_stock(lua);
}

static int table_remove(lua_State *lua)
{
    if (!lua_isnoneornil(lua, 2)) {
        pay_for_shift(lua);
    }
    return call_stock(lua);
}

static void wrap(lua_State *lua, const char *library, const luaL_Reg *wrappers)
{
    lua_getglobal(lua, library);
    for (; wrappers->name; wrappers++) {
        lua_getfield(lua, -1, wrappers->name);
        lua_pushcclosure(lua, wrappers->func, 1);
        lua_setfield(lua, -2, wrappers->name);
    }
    lua_pop(lua, 1);
}

void allowance_open(lua_State *lua)
{
    static const luaL_Reg strings[] = {{"find", string_find},     {"match", string_match},
                                       {"gmatch", string_gmatch}, {"gsub", string_gsub},
                                       {"rep", string_rep},       {NULL, NULL}};
    static const luaL_Reg tables[] = {
        {"move", table_move}, {"insert", table_insert}, {"remove", table_remove}, {NULL, NULL}};
    struct allowance *allowance = lua_newuserdatauv(lua, sizeof *allowance, 0);
    *allowance = (struct allowance){.shared = MAX_TOTAL_INSTRUCTIONS, .start = clock()};
    lua_setfield(lua, LUA_REGISTRYINDEX, ALLOWANCE);
    wrap(lua, LUA_STRLIBNAME, strings);
    wrap(lua, LUA_TABLIBNAME, tables);
}

void allowance_renew(lua_State *lua)
{
    allowance_of(lua)->own = MAX_INSTRUCTIONS;
    lua_sethook(lua, pay_for_instructions, LUA_MASKCOUNT, INSTRUCTIONS_PER_PAYMENT);
}
