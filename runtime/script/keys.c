#include "script/keys.h"

#include "schema/opened.h"
#include "script/budget.h"
#include "script/cell.h"
#include "script/declaration.h"
#include "script/freeze.h"
#include "script/heap.h"
#include "script/vector.h"

#include <ntl/compiled_kinds.h>

enum {
    /* A run of up to so many is sorted by insertion. */
    SHORT_RUN = 6
};

/* Ranks of references. Those of components lie between the first two. */
#define GLOBALS_RANK UINT64_C(0)
#define FIRST_VALUE_RANK (UINT64_C(1) << 63)

static uint64_t integer_rank(lua_Integer integer)
{
    return (uint64_t)integer - (uint64_t)LUA_MININTEGER;
}

static ntl_vm_key float_key(lua_Number number)
{
    lua_Integer whole;
    if (!lua_numbertointeger(floor(number), &whole)) {
        return (ntl_vm_key){.kind = number < 0 ? NTL_VM_KEY_LOW_FLOAT : NTL_VM_KEY_HIGH_FLOAT,
                            .number = number,
                            .is_float = true};
    }
    return (ntl_vm_key){.kind = NTL_VM_KEY_NUMBER,
                        .rank = integer_rank(whole),
                        .number = number,
                        .is_float = (lua_Number)whole != number};
}

/* The rank is the first bytes. */
static ntl_vm_key text_key(lua_State *lua, int index, ntl_vm_key_kind kind)
{
    size_t length;
    const unsigned char *text = (const unsigned char *)lua_tolstring(lua, index, &length);
    uint64_t rank = 0;
    for (size_t i = 0; i < length && i < sizeof rank; i++) {
        rank |= (uint64_t)text[i] << (56 - 8 * i);
    }
    return (ntl_vm_key){.kind = kind, .rank = rank, .pointer = text, .length = length};
}

static ntl_vm_key function_key(lua_State *lua, int index)
{
    if (lua_iscfunction(lua, index)) {
        index = lua_absindex(lua, index);
        ntl_vm_push_slot(lua, NTL_VM_BUILT_INS);
        lua_pushvalue(lua, index);
        bool is_named = lua_rawget(lua, -2) != LUA_TNIL;
        ntl_vm_key key = is_named ? text_key(lua, -1, NTL_VM_KEY_BUILT_IN) : (ntl_vm_key){0};
        lua_pop(lua, 2);
        if (is_named) {
            return key;
        }
    }
    return (ntl_vm_key){.kind = NTL_VM_KEY_OBJECT,
                        .rank = ntl_vm_serial(lua, index),
                        .pointer = lua_topointer(lua, index)};
}

static uint64_t reference_rank(const ntl_context *context, const ntl_vm_root *root)
{
    if (!root->entity) {
        return root->instance == NTL_VM_IN_GLOBALS ? GLOBALS_RANK
                                                   : FIRST_VALUE_RANK + root->instance;
    }
    uint64_t rank = ntl_visit_rank(context, root->entity);
    return rank < FIRST_VALUE_RANK ? rank + 1 : FIRST_VALUE_RANK - 1;
}

/* Zero for a reference to anything but the world. */
static uint64_t position_in_world(lua_State *lua, const ntl_vm_reference *reference)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_vm_root *root = &reference->root;
    if (!root->entity && root->instance != NTL_VM_IN_GLOBALS) {
        return 0;
    }
    const void *whole = root->entity ? ntl_context_peek(context, root->entity, root->component)
                                     : context->head.globals;
    const ntl_type *type = reference->cell.type;
    bool is_whole =
        root->entity ? reference->id == root->component : reference->lifetime == NTL_VM_GLOBALS;
    uint64_t rank;
    if (reference->path) {
        /* That takes a search through all that grows before it. */
        ntl_vm_pay(lua, 1);
    }
    if (is_whole || !whole ||
        !ntl_rank_of_part(context->schema, root->component, whole, reference->cell.address, type,
                          &rank)) {
        rank = ntl_rank_in_world(context->schema, root->component, 0,
                                 root->entity ? ntl_type_of(context->schema, root->component)
                                              : context->schema->globals);
    }
    return rank;
}

static ntl_vm_key userdata_key(lua_State *lua, const void *object)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    ntl_vm_key key = {.pointer = object};
    if (*(const ntl_vm_tag *)object == NTL_VM_DECLARATION) {
        const ntl_vm_declaration *declaration = object;
        key.kind = declaration->type ? NTL_VM_KEY_DECLARATION : NTL_VM_KEY_PROTOTYPE;
        ntl_id id = declaration->id ? declaration->id : NTL_FIRST_STRUCT + declaration->index;
        key.rank = ntl_rank_among_all(context->schema, id);
    } else if (*(const ntl_vm_tag *)object == NTL_VM_VECTOR) {
        key.kind = NTL_VM_KEY_VECTOR;
        key.rank = (uint64_t)((const ntl_vm_vector *)object)->count;
    } else {
        key.kind = NTL_VM_KEY_REFERENCE;
        key.rank = reference_rank(context, &((const ntl_vm_reference *)object)->root);
        key.position = position_in_world(lua, object);
    }
    return key;
}

ntl_vm_key ntl_vm_to_key(lua_State *lua, int index)
{
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        return lua_isinteger(lua, index)
                   ? (ntl_vm_key){.kind = NTL_VM_KEY_NUMBER,
                                  .rank = integer_rank(lua_tointeger(lua, index))}
                   : float_key(lua_tonumber(lua, index));
    case LUA_TSTRING:
        return text_key(lua, index, NTL_VM_KEY_STRING);
    case LUA_TBOOLEAN:
        return (ntl_vm_key){.kind = NTL_VM_KEY_BOOLEAN,
                            .rank = (uint64_t)lua_toboolean(lua, index)};
    case LUA_TLIGHTUSERDATA: {
        const void *entity = lua_touserdata(lua, index);
        return (ntl_vm_key){.kind = NTL_VM_KEY_ENTITY,
                            .rank = ntl_visit_rank(ntl_vm_of(lua)->context, (uintptr_t)entity),
                            .pointer = entity};
    }
    case LUA_TUSERDATA:
        return userdata_key(lua, lua_touserdata(lua, index));
    default:
        return function_key(lua, index);
    }
}

static bool reference_before(const ntl_vm_key *first, const ntl_vm_key *second)
{
    const ntl_vm_reference *a = first->pointer;
    const ntl_vm_reference *b = second->pointer;
    if (a->root.entity != b->root.entity) {
        return a->root.entity < b->root.entity;
    }
    if (first->position != second->position) {
        return first->position < second->position;
    }
    if (a->path != b->path) {
        return a->path < b->path;
    }
    uintptr_t addresses[] = {a->id ? 0 : (uintptr_t)a->cell.address,
                             b->id ? 0 : (uintptr_t)b->cell.address};
    if (addresses[0] != addresses[1]) {
        return addresses[0] < addresses[1];
    }
    if (!ntl_same_type(a->cell.type, b->cell.type)) {
        return ntl_depth_at_start(a->cell.type) > ntl_depth_at_start(b->cell.type);
    }
    if (a->root.instance != b->root.instance) {
        return a->root.instance < b->root.instance;
    }
    /* A part that a library holds may have a second reference. */
    return (uintptr_t)a < (uintptr_t)b;
}

bool ntl_vm_break_tie(const ntl_vm_key *a, const ntl_vm_key *b)
{
    switch (a->kind) {
    case NTL_VM_KEY_LOW_FLOAT:
    case NTL_VM_KEY_NUMBER:
    case NTL_VM_KEY_HIGH_FLOAT:
        return b->is_float && (!a->is_float || a->number < b->number);
    case NTL_VM_KEY_STRING:
    case NTL_VM_KEY_BUILT_IN: {
        int order = memcmp(a->pointer, b->pointer, a->length < b->length ? a->length : b->length);
        return order ? order < 0 : a->length < b->length;
    }
    case NTL_VM_KEY_REFERENCE:
        return reference_before(a, b);
    case NTL_VM_KEY_VECTOR:
        return ntl_lanes_are_before(((const ntl_vm_vector *)a->pointer)->as.lanes,
                                    ((const ntl_vm_vector *)b->pointer)->as.lanes, (size_t)a->rank);
    default:
        /* The handles of entities that are torn down, or C functions that have no name. */
        return (uintptr_t)a->pointer < (uintptr_t)b->pointer;
    }
}

static void sort_by_insertion(ntl_vm_key *keys, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        ntl_vm_key key = keys[i];
        uint32_t place = i;
        for (; place && ntl_vm_key_before(&key, &keys[place - 1]); place--) {
            keys[place] = keys[place - 1];
        }
        keys[place] = key;
    }
}

static void sort_by_merging(ntl_vm_key *keys, uint32_t count, ntl_vm_key *spare)
{
    if (count <= SHORT_RUN) {
        sort_by_insertion(keys, count);
        return;
    }
    uint32_t half = count / 2;
    sort_by_merging(keys, half, spare);
    sort_by_merging(keys + half, count - half, spare);
    if (!ntl_vm_key_before(&keys[half], &keys[half - 1])) {
        return;
    }
    memcpy(spare, keys, half * sizeof *keys);
    const ntl_vm_key *left = spare;
    const ntl_vm_key *right = keys + half;
    ntl_vm_key *to = keys;
    while (left < spare + half && right < keys + count) {
        *to++ = ntl_vm_key_before(right, left) ? *right++ : *left++;
    }
    memcpy(to, left, (size_t)(spare + half - left) * sizeof *keys);
}

void ntl_vm_sort_keys(ntl_vm_key *keys, uint32_t count)
{
    sort_by_merging(keys, count, keys + count);
}

void ntl_vm_append_key(lua_State *lua, ntl_vm_keys *keys, int list, int key)
{
    ntl_vm_key *added = &keys->keys[keys->end];
    *added = ntl_vm_to_key(lua, key);
    if (added->kind != NTL_VM_KEY_NUMBER || added->is_float) {
        if (!keys->value_count) {
            lua_createtable(lua, (int)((keys->capacity - keys->end) * UINT64_C(2) / 3), 0);
            lua_copy(lua, -1, list + 1);
            lua_setiuservalue(lua, list, 1);
        }
        lua_pushvalue(lua, key);
        added->slot = ++keys->value_count;
        lua_rawseti(lua, list + 1, added->slot);
        keys->has_movable_keys |=
            added->kind == NTL_VM_KEY_ENTITY || added->kind == NTL_VM_KEY_REFERENCE;
        keys->has_growing_keys |= added->kind == NTL_VM_KEY_REFERENCE && added->position &&
                                  ((const ntl_vm_reference *)added->pointer)->path;
    }
    keys->end++;
}

ntl_vm_keys *ntl_vm_push_keys(lua_State *lua, int table, bool grows)
{
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        count++;
    }
    ntl_vm_pay(lua, count);
    size_t capacity = count + (grows ? count : count / 2 + 1);
    if (capacity > INT32_MAX) {
        ntl_vm_raise(lua, "this table has too many keys to be traversed");
    }
    ntl_vm_keys *keys = lua_newuserdatauv(lua, sizeof *keys + capacity * sizeof *keys->keys, 1);
    *keys = (ntl_vm_keys){.capacity = (uint32_t)capacity,
                          .moves = ntl_vm_moves(ntl_vm_of(lua)),
                          .block_changes = ntl_vm_block_changes(ntl_vm_of(lua))};
    int list = lua_gettop(lua);
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        ntl_vm_append_key(lua, keys, list, list + 2);
    }
    return keys;
}

/* Pops a table. Its own tables count too if there is no prefix. */
static void name_functions(lua_State *lua, int names, const char *prefix)
{
    int table = ntl_vm_push_contents(lua, -1);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        if (lua_iscfunction(lua, -1)) {
            lua_pushfstring(lua, "%s%s%s", prefix, *prefix ? "." : "", lua_tostring(lua, -2));
            lua_rawset(lua, names);
        } else if (lua_istable(lua, -1) && !*prefix) {
            name_functions(lua, names, lua_tostring(lua, -2));
        } else {
            lua_pop(lua, 1);
        }
    }
    lua_pop(lua, 2);
}

void ntl_vm_open_keys(lua_State *lua)
{
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    int names = lua_gettop(lua);
    lua_pushvalue(lua, names - 1);
    name_functions(lua, names, "");
    ntl_vm_push_slot(lua, NTL_VM_FUNCTIONS);
    name_functions(lua, names, "globals");
    ntl_vm_push_slot(lua, NTL_VM_METHODS);
    name_functions(lua, names, "entity");
    ntl_vm_set_slot(lua, NTL_VM_BUILT_INS);
}
