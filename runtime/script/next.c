#include "script/next.h"

#include "script/budget.h"
#include "script/freeze.h"
#include "script/vector_keys.h"
#include "script/watch.h"

#include <string.h>

enum {
    /* A table of up to so many keys is scanned in less time than it takes to list them. */
    FEW_KEYS = 8
};

/* The stack of `next`. */
enum {
    SUBJECT = 1,
    PREVIOUS,
    CONTENTS,
    LIST,
    VALUES
};

/* Pushes the table's list and its user value, or pushes nothing and returns NULL. */
static ntl_vm_keys *push_list(lua_State *lua, int table)
{
    ntl_vm_push_slot(lua, NTL_VM_TRAVERSALS);
    lua_pushvalue(lua, table);
    lua_rawget(lua, -2);
    ntl_vm_keys *keys = lua_touserdata(lua, -1);
    if (!keys || !ntl_vm_keys_are_current(ntl_vm_of(lua), keys)) {
        lua_pop(lua, 2);
        return NULL;
    }
    lua_copy(lua, -1, -2);
    lua_pop(lua, 1);
    lua_getiuservalue(lua, -1, 1);
    return keys;
}

static void sift_down(ntl_vm_keys *heap, uint32_t place)
{
    ntl_vm_key *keys = heap->keys;
    ntl_vm_key key = keys[place];
    for (uint32_t child; (child = 2 * place + 1) < heap->end; place = child) {
        child += child + 1 < heap->end && ntl_vm_key_before(&keys[child + 1], &keys[child]);
        if (!ntl_vm_key_before(&keys[child], &key)) {
            break;
        }
        keys[place] = keys[child];
    }
    keys[place] = key;
}

static void sift_up(ntl_vm_key *keys, uint32_t place)
{
    ntl_vm_key key = keys[place];
    for (; place && ntl_vm_key_before(&key, &keys[(place - 1) / 2]); place = (place - 1) / 2) {
        keys[place] = keys[(place - 1) / 2];
    }
    keys[place] = key;
}

/* The second argument has become a key of the first, which is watched. A full list is
 * dropped. It has doubled since it was made, so making it again is cheap on average. */
static void note_key(lua_State *lua)
{
    ntl_vm_keys *keys = push_list(lua, 1);
    if (!keys || keys->end == keys->capacity || keys->value_count == keys->capacity) {
        ntl_vm_unwatch(lua, 1);
        return;
    }
    if (keys->first) {
        /* A sorted array is a valid heap. */
        keys->end -= keys->first;
        memmove(keys->keys, keys->keys + keys->first, keys->end * sizeof *keys->keys);
        keys->first = 0;
    }
    keys->is_sorted = false;
    keys->was_scanned = false;
    ntl_vm_append_key(lua, keys, lua_gettop(lua) - 1, 2);
    sift_up(keys->keys, keys->end - 1);
}

static bool is_nan(lua_State *lua, int index)
{
    return lua_type(lua, index) == LUA_TNUMBER && isnan(lua_tonumber(lua, index));
}

static int assign_watched(lua_State *lua)
{
    /* Lua's own error would have no line, coming from here. */
    if (lua_isnil(lua, 2) || is_nan(lua, 2)) {
        ntl_vm_raise(lua, "table index is %s", lua_isnil(lua, 2) ? "nil" : "NaN");
    }
    if (!lua_isnil(lua, 3)) {
        note_key(lua);
        lua_settop(lua, 3);
        lua_rawset(lua, 1);
    }
    return 0;
}

int ntl_vm_rawset(lua_State *lua)
{
    ntl_vm_check_unfrozen(lua, 1);
    ntl_vm_intern_key(lua, 2);
    if (lua_gettop(lua) >= 3 && !lua_isnil(lua, 2) && !is_nan(lua, 2) && !lua_isnil(lua, 3) &&
        ntl_vm_is_watched(lua, 1)) {
        lua_pushvalue(lua, 2);
        if (lua_rawget(lua, 1) == LUA_TNIL) {
            note_key(lua);
        }
        lua_settop(lua, 3);
    }
    return ntl_vm_call_stock(lua);
}

/* Replaces the frozen metatable on top with a watching one. If it has a __newindex of its own, a
 * new key can come only from rawset. */
static void make_watcher(lua_State *lua)
{
    int own = lua_gettop(lua);
    lua_newtable(lua);
    lua_pushcfunction(lua, assign_watched);
    lua_setfield(lua, -2, "__newindex");
    if (lua_istable(lua, own)) {
        ntl_vm_copy_metamethods(lua, own, own + 1);
    }
    lua_insert(lua, own);
    ntl_vm_mark_watcher(lua, own);
}

/* False if the subject cannot be watched. */
static bool watch(lua_State *lua)
{
    if (!lua_getmetatable(lua, SUBJECT)) {
        ntl_vm_push_slot(lua, NTL_VM_WATCHER);
    } else if (ntl_vm_is_frozen_contents(lua, -1)) {
        make_watcher(lua);
    } else {
        lua_pop(lua, 1);
        return false;
    }
    lua_setmetatable(lua, SUBJECT);
    return true;
}

/* Answers by a look at every key, unless there are more than `most`: then it returns zero. */
static int scan(lua_State *lua, const ntl_vm_key *after, uint64_t most)
{
    const int least = CONTENTS + 1;
    lua_settop(lua, CONTENTS);
    lua_pushnil(lua);
    ntl_vm_key best = {0};
    bool found = false;
    uint64_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, CONTENTS); lua_pop(lua, 1)) {
        if (++count > most) {
            lua_settop(lua, CONTENTS);
            return 0;
        }
        ntl_vm_key key = ntl_vm_to_key(lua, least + 1);
        if ((!after || ntl_vm_key_before(after, &key)) &&
            (!found || ntl_vm_key_before(&key, &best))) {
            best = key;
            found = true;
            lua_copy(lua, least + 1, least);
        }
    }
    if (count > FEW_KEYS) {
        ntl_vm_pay(lua, count / NTL_VM_ORDERED_PER_STEP);
    }
    if (!found) {
        return 1;
    }
    lua_pushvalue(lua, least);
    lua_rawget(lua, CONTENTS);
    return 2;
}

/* Pushes the key and its value, unless it has been cleared. */
static bool push_pair(lua_State *lua, const ntl_vm_key *key)
{
    ntl_vm_push_listed(lua, key, VALUES);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, CONTENTS) != LUA_TNIL) {
        return true;
    }
    lua_pop(lua, 2);
    return false;
}

/* A cleared key is dropped, since it is added anew if it comes back. */
static int give_least(lua_State *lua, ntl_vm_keys *keys)
{
    while (keys->first < keys->end) {
        if (push_pair(lua, &keys->keys[keys->first])) {
            return 2;
        }
        if (keys->is_sorted) {
            keys->first++;
        } else {
            keys->keys[0] = keys->keys[--keys->end];
            sift_down(keys, 0);
        }
    }
    lua_pushnil(lua);
    return 1;
}

static bool is_at_cursor(const ntl_vm_keys *keys, const ntl_vm_key *key)
{
    const ntl_vm_key *latest = &keys->keys[keys->cursor];
    return keys->cursor >= keys->first && keys->cursor < keys->end &&
           !ntl_vm_key_before(key, latest) && !ntl_vm_key_before(latest, key);
}

/* From a sorted list, which may have a key more than once. */
static int give_following(lua_State *lua, ntl_vm_keys *keys, const ntl_vm_key *after)
{
    uint32_t low = keys->first;
    if (is_at_cursor(keys, after)) {
        low = keys->cursor + 1;
    } else {
        for (uint32_t high = keys->end; low < high;) {
            uint32_t middle = low + (high - low) / 2;
            if (ntl_vm_key_before(after, &keys->keys[middle])) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
    }
    for (keys->cursor = low; keys->cursor < keys->end; keys->cursor++) {
        const ntl_vm_key *key = &keys->keys[keys->cursor];
        if (ntl_vm_key_before(after, key) && push_pair(lua, key)) {
            break;
        }
    }
    if (keys->cursor - low >= NTL_ITEMS_PER_STEP) {
        ntl_vm_pay(lua, (keys->cursor - low) / NTL_ITEMS_PER_STEP);
    }
    if (keys->cursor < keys->end) {
        return 2;
    }
    lua_pushnil(lua);
    return 1;
}

static void sort(ntl_vm_keys *keys)
{
    ntl_vm_sort_keys(keys->keys, keys->end);
    keys->is_sorted = true;
}

ntl_vm_keys *ntl_vm_push_sorted_keys(lua_State *lua, int contents, bool is_frozen)
{
    ntl_vm_keys *keys = is_frozen ? push_list(lua, contents) : NULL;
    if (keys && keys->is_complete) {
        return keys;
    }
    if (keys) {
        lua_pop(lua, 2);
    }
    keys = ntl_vm_push_keys(lua, contents, false);
    sort(keys);
    /* The globals are frozen, but gain the libraries while those load. */
    if (is_frozen && ntl_vm_of(lua)->mode != NTL_VM_LOADING) {
        keys->is_complete = true;
        ntl_vm_set_key_list(lua, contents, lua_gettop(lua) - 1);
    }
    return keys;
}

/* `keys` is the list on the stack, or NULL. */
static int next_of_watched(lua_State *lua, ntl_vm_keys *keys, const ntl_vm_key *after)
{
    if (keys && after && !keys->is_sorted) {
        /* A sort is not worth it if keys are added between any two calls. */
        if (!keys->was_scanned) {
            keys->was_scanned = true;
            return scan(lua, after, UINT64_MAX);
        }
        if (keys->end + keys->end / 2 > keys->capacity) {
            keys = NULL;
        } else {
            ntl_vm_pay(lua, keys->end);
        }
    }
    if (!keys) {
        lua_settop(lua, CONTENTS);
        keys = ntl_vm_push_keys(lua, CONTENTS, true);
        keys->is_complete = true;
        keys->was_scanned = true;
        ntl_vm_set_key_list(lua, CONTENTS, LIST);
        for (uint32_t i = after ? 0 : keys->end / 2; i--;) {
            sift_down(keys, i);
        }
    }
    if (!after) {
        return give_least(lua, keys);
    }
    if (!keys->is_sorted) {
        sort(keys);
    }
    return give_following(lua, keys, after);
}

/* Only a call that goes on from the key that the previous one gave can use the same list. */
static int next_of_unwatched(lua_State *lua, const ntl_vm_key *after)
{
    if (!after) {
        ntl_vm_set_key_list(lua, CONTENTS, 0);
        return scan(lua, NULL, UINT64_MAX);
    }
    ntl_vm_keys *keys = push_list(lua, CONTENTS);
    if (!keys || keys->is_complete || !is_at_cursor(keys, after)) {
        lua_settop(lua, CONTENTS);
        keys = ntl_vm_push_keys(lua, CONTENTS, false);
        sort(keys);
        ntl_vm_set_key_list(lua, CONTENTS, LIST);
    }
    return give_following(lua, keys, after);
}

int ntl_vm_next_of_table(lua_State *lua)
{
    lua_settop(lua, PREVIOUS);
    ntl_vm_key previous;
    const ntl_vm_key *after = NULL;
    if (!lua_isnil(lua, PREVIOUS)) {
        if (is_nan(lua, PREVIOUS)) {
            ntl_vm_raise(lua, "invalid key to 'next'");
        }
        previous = ntl_vm_to_key(lua, PREVIOUS);
        after = &previous;
    }
    if (ntl_vm_is_watched(lua, SUBJECT)) {
        lua_pushvalue(lua, SUBJECT);
        return next_of_watched(lua, push_list(lua, CONTENTS), after);
    }
    ntl_vm_push_contents(lua, SUBJECT);
    bool is_frozen = !lua_rawequal(lua, SUBJECT, CONTENTS);
    if (is_frozen && ntl_vm_of(lua)->mode != NTL_VM_LOADING) {
        ntl_vm_keys *keys = ntl_vm_push_sorted_keys(lua, CONTENTS, true);
        return after ? give_following(lua, keys, after) : give_least(lua, keys);
    }
    int results = scan(lua, after, FEW_KEYS);
    if (results) {
        if (!after && !is_frozen && lua_getmetatable(lua, SUBJECT)) {
            lua_pop(lua, 1);
            ntl_vm_set_key_list(lua, CONTENTS, 0);
        }
        return results;
    }
    if (!is_frozen && watch(lua)) {
        ntl_vm_set_key_list(lua, CONTENTS, 0);
        return next_of_watched(lua, NULL, after);
    }
    return next_of_unwatched(lua, after);
}

void ntl_vm_open_next(lua_State *lua)
{
    ntl_vm_push_weak_table(lua, "k");
    ntl_vm_set_slot(lua, NTL_VM_TRAVERSALS);
    lua_pushboolean(lua, false);
    make_watcher(lua);
    ntl_vm_set_slot(lua, NTL_VM_WATCHER);
}
