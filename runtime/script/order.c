#include "script/order.h"

#include "script/budget.h"
#include "script/freeze.h"
#include "script/keyed.h"
#include "script/next.h"
#include "script/reference.h"

/* `pairs` visits the keys that the table had when it was called, less those that are cleared. For a
 * sequence and for a record, whose keys are a few names, that takes no sort and no new memory:
 * their iterators depend only on the keys, and are kept for the next such table. */
enum {
    KEPT_SEQUENCES = 32, /* by length */
    RECORD_BITS = 6,
    KEPT_RECORDS = 1 << RECORD_BITS,
    MOST_NAMES = 16,
    /* Lua has only one copy of a string of up to this length, so its address stands for it. */
    MOST_NAME_BYTES = 40
};

/* The first upvalue of a record's iterator. The others are the names, sorted. */
typedef struct record {
    int count;
    int cursor;                  /* where the next call most likely goes on */
    const void *met[MOST_NAMES]; /* as lua_next gives them */
    const void *sorted[MOST_NAMES];
} record;

typedef struct ntl_vm_iterators {
    int first_slot; /* in the registry, of those for sequences and then of those for records */
    record *records[KEPT_RECORDS];
} ntl_vm_iterators;

/* Where the iterator of any other table is. */
typedef struct traversal {
    const ntl_vm_keys *keys;
    uint32_t position;
} traversal;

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
            (!least || strcmp(field->name, least->name) < 0) && !ntl_is_removed_field(field)) {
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
    if (reference && ntl_vm_is_keyed(reference->cell.type)) {
        return ntl_vm_next_keyed(lua);
    }
    if (reference) {
        return ntl_is_sequence(reference->cell.type) ? next_item(lua) : next_field(lua, reference);
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    return ntl_vm_next_of_table(lua);
}

/* The upvalue is the length. */
static int next_of_sequence(lua_State *lua)
{
    if (!lua_istable(lua, 1)) {
        return ntl_vm_next(lua);
    }
    lua_Integer length = lua_tointeger(lua, lua_upvalueindex(1));
    for (lua_Integer i = lua_tointeger(lua, 2); i >= 0 && i < length; lua_pop(lua, 2)) {
        lua_pushinteger(lua, ++i);
        if (lua_rawgeti(lua, 1, i) != LUA_TNIL) {
            return 2;
        }
    }
    lua_pushnil(lua);
    return 1;
}

static void push_sequence_iterator(lua_State *lua, lua_Integer length)
{
    int first_slot = ntl_vm_of(lua)->iterators->first_slot;
    bool is_kept = length < KEPT_SEQUENCES;
    if (is_kept && ntl_vm_push_slot(lua, first_slot + (int)length) == LUA_TFUNCTION) {
        return;
    }
    lua_pushinteger(lua, length);
    lua_pushcclosure(lua, next_of_sequence, 1);
    if (is_kept) {
        lua_pushvalue(lua, -1);
        ntl_vm_set_slot(lua, first_slot + (int)length);
    } else {
        ntl_vm_pay(lua, (uint64_t)length / NTL_ITEMS_PER_STEP);
    }
}

/* The first pair is on the stack. Pushes an iterator if the keys are all from 1 to some number. */
static bool push_if_sequence(lua_State *lua)
{
    lua_Unsigned count = 0;
    lua_Unsigned greatest = 0; /* counted from zero, so that a key below one is huge */
    do {
        if (!lua_isinteger(lua, 2)) {
            return false;
        }
        lua_Unsigned position = (lua_Unsigned)lua_tointeger(lua, 2) - 1;
        greatest = position > greatest ? position : greatest;
        count++;
        lua_settop(lua, 2);
    } while (lua_next(lua, 1));
    if (greatest != count - 1) {
        return false;
    }
    push_sequence_iterator(lua, (lua_Integer)count);
    return true;
}

static int next_of_record(lua_State *lua)
{
    record *self = lua_touserdata(lua, lua_upvalueindex(1));
    const void *previous = lua_topointer(lua, 2);
    int i = previous ? self->cursor : -1;
    if (previous && self->sorted[i] != previous) {
        for (i = 0; i < self->count && self->sorted[i] != previous;) {
            i++;
        }
    }
    if (i == self->count || !lua_istable(lua, 1)) {
        return ntl_vm_next(lua);
    }
    for (i++; i < self->count; i++) {
        lua_pushvalue(lua, lua_upvalueindex(2 + i));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, 1) != LUA_TNIL) {
            self->cursor = i;
            return 2;
        }
        lua_pop(lua, 2);
    }
    lua_pushnil(lua);
    return 1;
}

/* Pushes a new iterator for the `count` names of the first argument; or returns NULL. */
static record *push_record_iterator(lua_State *lua, int count)
{
    const int first_name = 2;
    luaL_checkstack(lua, 2 * count + LUA_MINSTACK, NULL);
    ntl_vm_key keys[MOST_NAMES + MOST_NAMES / 2];
    record made = {.count = count};
    lua_pushnil(lua);
    for (int i = 0; lua_next(lua, 1); i++) {
        lua_copy(lua, -2, -1);
        keys[i] = ntl_vm_to_key(lua, -1);
        keys[i].slot = (uint32_t)(first_name + i);
        made.met[i] = lua_topointer(lua, -1);
        if (keys[i].length > MOST_NAME_BYTES) {
            return NULL;
        }
    }
    ntl_vm_sort_keys(keys, (uint32_t)count);
    record *self = lua_newuserdatauv(lua, sizeof *self, 0);
    *self = made;
    for (int i = 0; i < count; i++) {
        lua_pushvalue(lua, (int)keys[i].slot);
        self->sorted[i] = made.met[(int)keys[i].slot - first_name];
    }
    lua_pushcclosure(lua, next_of_record, 1 + count);
    return self;
}

/* Like push_if_sequence, for a record. */
static bool push_if_record(lua_State *lua)
{
    const void *met[MOST_NAMES];
    int count = 0;
    uint64_t hash = 0;
    do {
        if (count == MOST_NAMES || lua_type(lua, 2) != LUA_TSTRING) {
            return false;
        }
        met[count] = lua_topointer(lua, 2);
        hash = (hash + (uintptr_t)met[count++]) * UINT64_C(0x9e3779b97f4a7c15);
        lua_settop(lua, 2);
    } while (lua_next(lua, 1));

    ntl_vm_iterators *iterators = ntl_vm_of(lua)->iterators;
    int place = (int)(hash >> (64 - RECORD_BITS));
    int slot = iterators->first_slot + KEPT_SEQUENCES + place;
    record *kept = iterators->records[place];
    if (kept && kept->count == count && memcmp(kept->met, met, (size_t)count * sizeof *met) == 0) {
        ntl_vm_push_slot(lua, slot);
        return true;
    }
    kept = push_record_iterator(lua, count);
    if (kept) {
        lua_pushvalue(lua, -1);
        ntl_vm_set_slot(lua, slot);
        iterators->records[place] = kept;
    }
    return kept != NULL;
}

/* The upvalues are the table's contents, the list of its keys, their values and the traversal. */
static int next_of_list(lua_State *lua)
{
    traversal *self = lua_touserdata(lua, lua_upvalueindex(4));
    if (lua_isnoneornil(lua, 2)) {
        self->position = 0;
    }
    while (self->position < self->keys->end) {
        ntl_vm_push_listed(lua, &self->keys->keys[self->position++], lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            return 2;
        }
        lua_pop(lua, 2);
    }
    lua_pushnil(lua);
    return 1;
}

static void push_list_iterator(lua_State *lua)
{
    lua_settop(lua, 1);
    int contents = ntl_vm_push_contents(lua, 1);
    const ntl_vm_keys *keys =
        ntl_vm_push_sorted_keys(lua, contents, !lua_rawequal(lua, 1, contents));
    traversal *self = lua_newuserdatauv(lua, sizeof *self, 0);
    *self = (traversal){keys, 0};
    lua_pushcclosure(lua, next_of_list, 4);
}

static void push_table_iterator(lua_State *lua, bool has_metatable)
{
    lua_settop(lua, 1);
    lua_pushnil(lua);
    if (lua_next(lua, 1)) {
        if (!(lua_type(lua, 2) == LUA_TSTRING ? push_if_record(lua) : push_if_sequence(lua))) {
            push_list_iterator(lua);
        }
    } else if (has_metatable) {
        /* A frozen table seems empty. */
        push_list_iterator(lua);
    } else {
        push_sequence_iterator(lua, 0);
    }
}

static void push_reference_iterator(lua_State *lua, const ntl_vm_reference *reference)
{
    if (reference->cell.type->kind == NTL_KIND_MAP) {
        ntl_vm_push_map_iterator(lua);
    } else {
        lua_pushcfunction(lua, ntl_vm_next);
    }
}

int ntl_vm_pairs(lua_State *lua)
{
    bool has_metatable = lua_getmetatable(lua, 1);
    if (has_metatable && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    if (lua_istable(lua, 1)) {
        push_table_iterator(lua, has_metatable);
    } else if (ntl_vm_to(lua, 1, NTL_VM_REFERENCE)) {
        push_reference_iterator(lua, lua_touserdata(lua, 1));
    } else {
        luaL_checkany(lua, 1);
        luaL_checktype(lua, 1, LUA_TTABLE);
    }
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

int ntl_vm_ipairs(lua_State *lua)
{
    if (!ntl_vm_to_sequence(lua, 1)) {
        ntl_vm_refuse_keyed(lua, "ipairs");
        return ntl_vm_call_stock(lua);
    }
    lua_pushcfunction(lua, next_item);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}

void ntl_vm_open_order(lua_State *lua)
{
    ntl_vm_open_keys(lua);
    ntl_vm_open_next(lua);
    ntl_vm_iterators *iterators = lua_newuserdatauv(lua, sizeof *iterators, 0);
    *iterators = (ntl_vm_iterators){.first_slot = ntl_vm_keep(lua) + 1};
    ntl_vm_of(lua)->iterators = iterators;
    for (int i = 0; i < KEPT_SEQUENCES + KEPT_RECORDS; i++) {
        lua_pushboolean(lua, false);
        ntl_vm_keep(lua);
    }
}
