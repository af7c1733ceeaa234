#include "script/sort.h"

#include "script/assign.h"
#include "script/budget.h"
#include "script/freeze.h"
#include "script/keyed.h"
#include "script/keys.h"

#include <limits.h>

/* The stack of table.sort. */
enum {
    SUBJECT = 1,
    COMPARISON,
    ORIGINAL,
    VALUES
};

enum {
    COMPARISONS_PER_PAYMENT = 16 * NTL_VM_ORDERED_PER_STEP,
    /* Sorting as keys cannot be interrupted, and a table may hold one huge string many times. */
    LONGEST_KEY_BYTES = 256
};

typedef struct sorter {
    lua_State *lua;
    bool has_comparison;
    uint32_t *spare;
    uint64_t comparisons; /* not yet paid for */
} sorter;

/* Of the values at two positions, from zero. */
static inline bool goes_before(sorter *sort, uint32_t first, uint32_t second)
{
    lua_State *lua = sort->lua;
    if (++sort->comparisons == COMPARISONS_PER_PAYMENT) {
        ntl_vm_pay(lua, sort->comparisons / NTL_VM_ORDERED_PER_STEP);
        sort->comparisons = 0;
    }
    lua_pushvalue(lua, COMPARISON);
    lua_rawgeti(lua, VALUES, (lua_Integer)first + 1);
    lua_rawgeti(lua, VALUES, (lua_Integer)second + 1);
    if (!sort->has_comparison) {
        bool less = lua_compare(lua, -2, -1, LUA_OPLT);
        lua_pop(lua, 3);
        return less;
    }
    lua_call(lua, 2, 1);
    bool before = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return before;
}

/* A body can see the sequence of comparisons, so compiled code makes the same one. */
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

/* Without a comparison function, numbers and strings can be sorted as keys, which is quicker. False
 * unless the values are all numbers or all strings. */
static bool sort_as_keys(lua_State *lua, uint32_t *order, uint32_t count)
{
    int top = lua_gettop(lua);
    int kind = lua_rawgeti(lua, VALUES, 1);
    bool suits = kind == LUA_TNUMBER || kind == LUA_TSTRING;
    ntl_vm_key *keys =
        suits ? lua_newuserdatauv(lua, ((size_t)count + count / 2) * sizeof *keys, 0) : NULL;
    for (uint32_t i = 0; suits && i < count; i++) {
        suits = lua_rawgeti(lua, VALUES, (lua_Integer)i + 1) == kind &&
                (kind == LUA_TSTRING ? lua_rawlen(lua, -1) <= LONGEST_KEY_BYTES
                                     : !isnan(lua_tonumber(lua, -1)));
        if (suits) {
            keys[i] = ntl_vm_to_key(lua, -1);
            keys[i].slot = i;
        }
        lua_pop(lua, 1);
    }
    if (suits) {
        ntl_vm_sort_keys(keys, count);
        for (uint32_t i = 0; i < count; i++) {
            order[i] = keys[i].slot;
        }
    }
    lua_settop(lua, top);
    return suits;
}

/* Returns the positions of the original's items in sorted order, in a userdata that it pushes. */
static const uint32_t *sort_values(lua_State *lua, uint32_t count)
{
    ntl_vm_pay(lua, count / NTL_ITEMS_PER_STEP);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, ORIGINAL, i);
        lua_rawseti(lua, VALUES, i);
    }
    uint32_t *order = lua_newuserdatauv(lua, ((size_t)count + count / 2) * sizeof *order, 0);
    sorter sort = {lua, !lua_isnil(lua, COMPARISON), order + count, 0};
    if (!sort.has_comparison && sort_as_keys(lua, order, count)) {
        ntl_vm_pay(lua, count);
        return order;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    merge_sort(&sort, order, count);
    ntl_vm_pay(lua, sort.comparisons / NTL_VM_ORDERED_PER_STEP);
    return order;
}

/* The subject changes only once the comparisons have all succeeded. They are given the very items,
 * so what they do to a struct or to what grows stays; numbers and the like are put back as they
 * were read. */
static void sort_sequence(lua_State *lua, const ntl_vm_reference *sequence)
{
    ntl_vm_cell cell = ntl_vm_resolve_writable(lua, sequence);
    uint32_t count = ntl_vm_length(&cell);
    const void *original = NULL;
    if (ntl_is_aggregate(cell.type->element) || cell.type->element->grows) {
        lua_pushvalue(lua, SUBJECT);
    } else {
        original = ntl_vm_push_clone(lua, SUBJECT)->cell.address;
    }
    const uint32_t *order = sort_values(lua, count);
    cell = ntl_vm_resolve(lua, sequence);
    if (ntl_vm_length(&cell) != count) {
        ntl_vm_raise(lua, "%s changed its length while it was being sorted",
                     ntl_vm_push_place(lua, &cell));
    }
    if (!count) {
        return;
    }
    ntl_context *context = ntl_vm_of(lua)->context;
    bool is_outside = cell.type->kind == NTL_KIND_GROWING_LIST;
    unsigned char *start = is_outside ? ntl_item_of(cell.type, cell.address, 0) : cell.address;
    size_t bytes = (size_t)(ntl_item_of(cell.type, cell.address, count) - start);
    ntl_growing borrowed = {.count = count};
    if (!original) {
        borrowed.items = memcpy(ntl_vm_scratch(lua, bytes), start, bytes);
        original = is_outside ? &borrowed : borrowed.items;
        ntl_body_permute(context, cell.type, cell.address, order, count);
        /* What lies in the items' blocks has another rank as a key, at the same address. */
        ntl_vm_of(lua)->held.moves += cell.type->element->grows;
    }
    ntl_permute_items(cell.type, cell.address, original, order);
    ntl_body_note_store(context, cell.address, is_outside ? cell.type->size : bytes);
}

static void sort_table(lua_State *lua)
{
    luaL_checktype(lua, SUBJECT, LUA_TTABLE);
    ntl_vm_check_unfrozen(lua, SUBJECT);
    lua_Integer count = luaL_len(lua, SUBJECT);
    luaL_argcheck(lua, count < INT_MAX, SUBJECT, "array too big");
    if (count < 2) {
        return;
    }
    lua_pushvalue(lua, SUBJECT);
    const uint32_t *order = sort_values(lua, (uint32_t)count);
    for (lua_Integer i = 0; i < count; i++) {
        lua_rawgeti(lua, VALUES, (lua_Integer)order[i] + 1);
        lua_seti(lua, SUBJECT, i + 1);
    }
}

int ntl_vm_table_sort(lua_State *lua)
{
    ntl_vm_refuse_keyed(lua, "table.sort");
    if (!lua_isnoneornil(lua, COMPARISON)) {
        luaL_checktype(lua, COMPARISON, LUA_TFUNCTION);
    }
    lua_settop(lua, COMPARISON);
    const ntl_vm_reference *sequence = ntl_vm_to_sequence(lua, SUBJECT);
    if (sequence) {
        sort_sequence(lua, sequence);
    } else {
        sort_table(lua);
    }
    return 0;
}
