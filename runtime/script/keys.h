/* The order of a table's keys, which is the same in every run, and lists of keys in that order. */
#ifndef NTL_SCRIPT_KEYS_H
#define NTL_SCRIPT_KEYS_H

#include "dispatch/context.h"
#include "script/machine.h"

/* In the order of traversal. */
typedef enum ntl_vm_key_kind {
    NTL_VM_KEY_BOOLEAN,
    NTL_VM_KEY_LOW_FLOAT, /* below all integers */
    NTL_VM_KEY_NUMBER,
    NTL_VM_KEY_HIGH_FLOAT,
    NTL_VM_KEY_STRING,
    NTL_VM_KEY_ENTITY,
    NTL_VM_KEY_PROTOTYPE,
    NTL_VM_KEY_DECLARATION,
    NTL_VM_KEY_REFERENCE,
    NTL_VM_KEY_VECTOR,
    NTL_VM_KEY_BUILT_IN,
    NTL_VM_KEY_OBJECT /* a table or a closure */
} ntl_vm_key_kind;

/* It points into the value, so it is good only while Lua holds that. */
typedef struct ntl_vm_key {
    uint64_t rank; /* within the kind; the next two members tell equal ranks apart */
    union {
        lua_Number number;
        const void *pointer;
    };
    union {
        size_t length;
        uint64_t position; /* of a reference, among those to its entity or to the globals */
        bool is_float;
    };
    ntl_vm_key_kind kind;
    uint32_t slot; /* among a list's values, or zero for an integer */
} ntl_vm_key;

/* A userdata. Its user value is a table of the keys' values, or nil while they are all integers. */
typedef struct ntl_vm_keys {
    uint32_t first;
    uint32_t end;
    uint32_t capacity;
    uint32_t value_count;
    uint32_t cursor;  /* where `next` found its latest key */
    bool is_sorted;   /* else it is a heap, from zero */
    bool is_complete; /* it has all keys that the table has, and maybe some that it had */
    bool was_scanned; /* since the latest key was added */
    bool has_movable_keys;
    bool has_growing_keys;  /* parts of a component or of globals that grow */
    uint64_t moves;         /* ntl_vm_moves, when it was made */
    uint64_t block_changes; /* likewise */
    ntl_vm_key keys[];
} ntl_vm_keys;

/* Notes the names of the built-in functions in the table of globals on top. */
void ntl_vm_open_keys(lua_State *lua);

/* For any value but nil and NaN. */
ntl_vm_key ntl_vm_to_key(lua_State *lua, int index);

bool ntl_vm_break_tie(const ntl_vm_key *a, const ntl_vm_key *b);

static inline bool ntl_vm_key_before(const ntl_vm_key *a, const ntl_vm_key *b)
{
    if (a->kind != b->kind) {
        return a->kind < b->kind;
    }
    return a->rank != b->rank ? a->rank < b->rank : ntl_vm_break_tie(a, b);
}

/* `values` is the index of the list's user value. */
static inline void ntl_vm_push_listed(lua_State *lua, const ntl_vm_key *key, int values)
{
    if (key->slot) {
        lua_rawgeti(lua, values, key->slot);
    } else {
        lua_Unsigned bits = key->rank + (uint64_t)LUA_MININTEGER;
        lua_pushinteger(lua, (lua_Integer)bits);
    }
}

/* Grows whenever the order of entities or references may have changed. */
static inline uint64_t ntl_vm_moves(const ntl_script *script)
{
    return script->context->head.epoch + script->held.moves;
}

/* Grows with each block that is taken or given back, which changes the ranks of later parts. */
static inline uint64_t ntl_vm_block_changes(const ntl_script *script)
{
    const ntl_blocks *blocks = script->context->storage.blocks;
    return 2 * blocks->taken_bytes - blocks->used_bytes;
}

/* Whether its ranks can still be compared with those of new keys. */
static inline bool ntl_vm_keys_are_current(const ntl_script *script, const ntl_vm_keys *keys)
{
    return !keys->has_movable_keys ||
           (keys->moves == ntl_vm_moves(script) &&
            (!keys->has_growing_keys || keys->block_changes == ntl_vm_block_changes(script)));
}

/* Pushes a list of the keys of the table at the absolute index `table`, in no order yet, and then
 * its user value. It has room to be sorted, and if it `grows`, to double. */
ntl_vm_keys *ntl_vm_push_keys(lua_State *lua, int table, bool grows);

/* Appends the value at the absolute index `key` to the list at `list`, which must have room. Its
 * user value must be just above it on the stack. */
void ntl_vm_append_key(lua_State *lua, ntl_vm_keys *keys, int list, int key);

/* Sorts stably. The array has room for half as many again. */
void ntl_vm_sort_keys(ntl_vm_key *keys, uint32_t count);

#endif
