#include "script/order.h"

#include "script/budget.h"
#include "script/freeze.h"
#include "script/reference.h"

#include <math.h>

typedef struct sorter {
    ntl_vm_before *before;
    void *items;
    uint32_t *spare;
    uint64_t comparisons;
} sorter;

static bool goes_before(sorter *sort, uint32_t first, uint32_t second)
{
    sort->comparisons++;
    return sort->before(sort->items, first, second);
}

static void merge_sort(sorter *sort, uint32_t *order, uint32_t count)
{
    if (count < 2) {
        return;
    }
    uint32_t half = count / 2;
    merge_sort(sort, order, half);
    merge_sort(sort, order + half, count - half);
    if (!goes_before(sort, order[half], order[half - 1])) {
        return;
    }
    memcpy(sort->spare, order, half * sizeof *order);
    uint32_t left = 0;
    uint32_t right = half;
    for (uint32_t i = 0; left < half; i++) {
        bool from_right = right < count && goes_before(sort, order[right], sort->spare[left]);
        order[i] = from_right ? order[right++] : sort->spare[left++];
    }
}

const uint32_t *ntl_vm_sort(lua_State *lua, uint32_t count, ntl_vm_before *before, void *items)
{
    uint32_t *order = lua_newuserdatauv(lua, ((size_t)count + count / 2) * sizeof *order, 0);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    sorter sort = {before, items, order + count, 0};
    merge_sort(&sort, order, count);
    ntl_vm_pay(lua, sort.comparisons / NTL_VM_ORDERED_PER_STEP);
    return order;
}

/* In the order of traversal, except that integers and floats mix. */
typedef enum key_kind {
    KEY_BOOLEAN,
    KEY_INTEGER,
    KEY_FLOAT,
    KEY_STRING,
    KEY_ENTITY
} key_kind;

typedef struct key {
    key_kind kind;
    union {
        lua_Integer integer;
        lua_Number number;
        struct {
            const char *text;
            size_t length;
        };
        struct {
            uint64_t rank;
            void *entity;
        };
    };
} key;

/* A string's text belongs to Lua, so the key is good only while some table holds it. */
static key to_key(lua_State *lua, int index)
{
    key result = {.kind = KEY_BOOLEAN};
    int integral;
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
        result.integer = lua_toboolean(lua, index);
        break;
    case LUA_TNUMBER:
        result.integer = lua_tointegerx(lua, index, &integral);
        result.kind = integral ? KEY_INTEGER : KEY_FLOAT;
        if (!integral) {
            result.number = lua_tonumber(lua, index);
        }
        break;
    case LUA_TSTRING:
        result.kind = KEY_STRING;
        result.text = lua_tolstring(lua, index, &result.length);
        break;
    case LUA_TLIGHTUSERDATA:
        result.kind = KEY_ENTITY;
        result.entity = lua_touserdata(lua, index);
        result.rank = ntl_visit_rank(ntl_vm_of(lua)->context, (uintptr_t)result.entity);
        break;
    default:
        ntl_vm_raise(lua, "pairs and next go in sorted order, so a key must be a boolean, a "
                          "number, a string or an entity");
    }
    return result;
}

static void push_key(lua_State *lua, const key *value)
{
    switch (value->kind) {
    case KEY_BOOLEAN:
        lua_pushboolean(lua, value->integer != 0);
        break;
    case KEY_INTEGER:
        lua_pushinteger(lua, value->integer);
        break;
    case KEY_FLOAT:
        lua_pushnumber(lua, value->number);
        break;
    case KEY_STRING:
        lua_pushlstring(lua, value->text, value->length);
        break;
    case KEY_ENTITY:
        lua_pushlightuserdata(lua, value->entity);
        break;
    }
}

/* A float key has a fraction or lies beyond all integers, so the only tie that rounding can make
 * is that of the greatest integers with 2^63. */
static bool integer_before_float(lua_Integer integer, lua_Number number)
{
    return (lua_Number)integer <= number;
}

static bool key_before(const key *a, const key *b)
{
    if (a->kind == KEY_INTEGER && b->kind == KEY_FLOAT) {
        return integer_before_float(a->integer, b->number);
    }
    if (a->kind == KEY_FLOAT && b->kind == KEY_INTEGER) {
        return !integer_before_float(b->integer, a->number);
    }
    if (a->kind != b->kind) {
        return a->kind < b->kind;
    }
    switch (a->kind) {
    case KEY_FLOAT:
        return a->number < b->number;
    case KEY_STRING: {
        int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
        return order ? order < 0 : a->length < b->length;
    }
    case KEY_ENTITY:
        /* Only a test can hold entities that are torn down, and those have no rank. */
        return a->rank != b->rank ? a->rank < b->rank : (uintptr_t)a->entity < (uintptr_t)b->entity;
    default:
        return a->integer < b->integer;
    }
}

static bool key_at_before(void *items, uint32_t first, uint32_t second)
{
    const key *keys = items;
    return key_before(&keys[first], &keys[second]);
}

enum {
    /* A traversal is an array of the sorted keys, with the position of the latest one here. */
    CURSOR = 0
};

/* Pushes a traversal of the keys that follow `after`, or of all for NULL. */
static void push_traversal(lua_State *lua, int table, const key *after)
{
    size_t size = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        size++;
    }
    ntl_vm_pay(lua, size / NTL_VM_ORDERED_PER_STEP);
    key *keys = lua_newuserdatauv(lua, size * sizeof *keys, 0);
    uint32_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        keys[count] = to_key(lua, -2);
        count += !after || key_before(after, &keys[count]);
    }
    const uint32_t *order = ntl_vm_sort(lua, count, key_at_before, keys);
    lua_createtable(lua, (int)count, 1);
    for (uint32_t i = 0; i < count; i++) {
        push_key(lua, &keys[order[i]]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

static lua_Integer cursor_of(lua_State *lua, int traversal)
{
    lua_rawgeti(lua, traversal, CURSOR);
    lua_Integer cursor = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return cursor;
}

/* Returns the next pair as `next` does, passing over the keys that were cleared meanwhile. */
static int advance(lua_State *lua, int table, int traversal)
{
    lua_Integer cursor = cursor_of(lua, traversal);
    while (lua_rawgeti(lua, traversal, ++cursor) != LUA_TNIL) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL) {
            lua_pushinteger(lua, cursor);
            lua_rawseti(lua, traversal, CURSOR);
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 1;
}

/* Needs no sort and no memory, since `next(t)` is often only a test for emptiness. */
static int first_pair(lua_State *lua, int table)
{
    key least;
    uint64_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        key candidate = to_key(lua, -2);
        if (count++ == 0 || key_before(&candidate, &least)) {
            least = candidate;
        }
    }
    if (count == 0) {
        lua_pushnil(lua);
        return 1;
    }
    ntl_vm_pay(lua, count / NTL_VM_ORDERED_PER_STEP);
    push_key(lua, &least);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, table);
    return 2;
}

/* Stores the value on top as the table's traversal, and leaves it there. */
static void remember(lua_State *lua, int traversals, int table)
{
    lua_pushvalue(lua, table);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, traversals);
}

/* A call that goes on from the key that the previous one gave needs no new sort. */
static int next_of_table(lua_State *lua)
{
    int table = ntl_vm_push_contents(lua, 1);
    int traversals = table + 1;
    int traversal = table + 2;
    ntl_vm_push_slot(lua, NTL_VM_TRAVERSALS);
    if (lua_isnil(lua, 2)) {
        lua_pushnil(lua);
        remember(lua, traversals, table);
        return first_pair(lua, table);
    }
    lua_pushvalue(lua, table);
    bool goes_on = false;
    if (lua_rawget(lua, traversals) != LUA_TNIL) {
        lua_rawgeti(lua, traversal, cursor_of(lua, traversal));
        goes_on = lua_rawequal(lua, -1, 2);
    }
    if (!goes_on) {
        key after = to_key(lua, 2);
        if (after.kind == KEY_FLOAT && isnan(after.number)) {
            ntl_vm_raise(lua, "invalid key to 'next'");
        }
        lua_settop(lua, traversals);
        push_traversal(lua, table, &after);
        remember(lua, traversals, table);
    }
    int results = advance(lua, table, traversal);
    if (results == 1) {
        remember(lua, traversals, table);
    }
    return results;
}

static int next_item(lua_State *lua)
{
    const ntl_vm_reference *sequence = ntl_vm_to_sequence(lua, 1);
    luaL_argexpected(lua, sequence, 1, "array or list");
    ntl_vm_cell cell = ntl_vm_resolve(lua, sequence);
    lua_Integer previous = luaL_optinteger(lua, 2, 0);
    if (previous < 0 || previous >= ntl_vm_length(&cell)) {
        lua_pushnil(lua);
        return 1;
    }
    ntl_vm_cell item = ntl_vm_item_cell(&cell, (size_t)previous);
    lua_pushinteger(lua, previous + 1);
    ntl_vm_push_part(lua, 1, &item);
    return 2;
}

static int next_field(lua_State *lua, const ntl_vm_reference *reference)
{
    ntl_vm_cell cell = ntl_vm_resolve(lua, reference);
    const char *previous = luaL_optstring(lua, 2, "");
    const ntl_field *least = NULL;
    for (uint32_t i = 0; i < cell.type->count; i++) {
        const ntl_field *field = &cell.type->fields[i];
        if ((!reference->named || reference->named[i]) && strcmp(field->name, previous) > 0 &&
            (!least || strcmp(field->name, least->name) < 0)) {
            least = field;
        }
    }
    if (!least) {
        lua_pushnil(lua);
        return 1;
    }
    ntl_vm_cell part = ntl_vm_field_cell(&cell, least);
    lua_pushstring(lua, least->name);
    ntl_vm_push_part(lua, 1, &part);
    return 2;
}

int ntl_vm_next(lua_State *lua)
{
    const ntl_vm_reference *reference = ntl_vm_to(lua, 1, NTL_VM_REFERENCE);
    if (reference) {
        return ntl_vm_is_sequence(reference->cell.type) ? next_item(lua)
                                                        : next_field(lua, reference);
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    return next_of_table(lua);
}

/* The upvalues are the table and its traversal. */
static int next_of_pairs(lua_State *lua)
{
    if (lua_isnoneornil(lua, 2)) {
        lua_pushinteger(lua, 0);
        lua_rawseti(lua, lua_upvalueindex(2), CURSOR);
    }
    return advance(lua, lua_upvalueindex(1), lua_upvalueindex(2));
}

int ntl_vm_pairs(lua_State *lua)
{
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    if (ntl_vm_to(lua, 1, NTL_VM_REFERENCE)) {
        lua_pushcfunction(lua, ntl_vm_next);
    } else {
        luaL_checktype(lua, 1, LUA_TTABLE);
        push_traversal(lua, ntl_vm_push_contents(lua, 1), NULL);
        lua_pushcclosure(lua, next_of_pairs, 2);
    }
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

int ntl_vm_ipairs(lua_State *lua)
{
    if (!ntl_vm_to_sequence(lua, 1)) {
        return ntl_vm_call_stock(lua);
    }
    lua_pushcfunction(lua, next_item);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}
