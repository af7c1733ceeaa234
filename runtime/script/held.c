#include "script/held.h"

#include "script/heap.h"
#include "storage/owned.h"

enum {
    /* The least that the heap may grow between two searches for garbage, if its limit allows. */
    LEAST_GROWTH = 256 * 1024,
    /* Garbage may take this share of what is left below the limit. */
    ROOM_SHARE = 4,
    COLLECTING_STACK = 4
};

typedef struct ntl_vm_held_part {
    ntl_vm_reference reference;
    ntl_part_ref entry;
    struct ntl_vm_held_part *earlier;
    const ntl_vm_level *level; /* of the handler that made it */
    uint32_t slot;             /* in the table NTL_VM_HELD */
    bool was_in_set;           /* while garbage is being collected */
} held_part;

/* What was replaced or removed while a reference held it, or a free value that grows. */
typedef struct ntl_vm_detached {
    struct ntl_vm_detached *next;
    const ntl_type *type;
    size_t size; /* of all of this */
    uint64_t value[];
} detached;

static ntl_parts *set_of(const ntl_script *script)
{
    return &script->context->parts[NTL_PARTS_OF_VM];
}

static held_part *part_of(ntl_part_ref *entry)
{
    return (held_part *)((char *)entry - offsetof(held_part, entry));
}

/* How much more may be allocated before looking through `bytes` for garbage. */
static size_t allowance_under(uint64_t limit, size_t used, size_t bytes)
{
    uint64_t room = limit > used ? (limit - used) / ROOM_SHARE : 0;
    size_t growth = bytes > LEAST_GROWTH ? bytes : LEAST_GROWTH;
    return growth < room ? growth : (size_t)room;
}

static size_t allowance(const ntl_script *script, size_t bytes)
{
    return allowance_under(script->context->limits.lua_bytes, script->heap.bytes, bytes);
}

static void plan_collecting_fields(ntl_script *script)
{
    const ntl_blocks *blocks = script->context->storage.blocks;
    script->held.collect_fields_at =
        blocks->used_bytes + allowance_under(blocks->limit, blocks->used_bytes, script->heap.bytes);
}

static void *add_copy(ntl_script *script, const ntl_type *type, size_t value_size)
{
    size_t size = sizeof(detached) + value_size;
    detached *copy = ntl_vm_allocate(script, NULL, 0, size);
    if (!copy) {
        return NULL;
    }
    if (!script->held.copies) {
        plan_collecting_fields(script);
    }
    *copy = (detached){script->held.copies, type, size};
    script->held.copies = copy;
    script->serial++;
    script->held.copied_bytes += size;
    return copy->value;
}

static void *allocate_copy(void *owner, const ntl_type *type)
{
    void *copy = add_copy(owner, type, type->size);
    if (!copy) {
        ntl_vm_ran_away(owner);
    }
    return copy;
}

static void note_move(void *owner, ntl_part_ref *entry, bool into_copy)
{
    ntl_script *script = owner;
    held_part *part = part_of(entry);
    part->reference.cell.address = entry->address;
    script->held.moves++;
    if (into_copy) {
        /* It is a free value now, and the latest. */
        part->reference.lifetime = NTL_VM_FREE;
        part->reference.root = (ntl_vm_root){.instance = script->serial};
    }
}

/* Returns the bytes that it frees. */
static size_t free_copies(ntl_script *script, detached **link, bool even_held)
{
    size_t freed = 0;
    while (*link) {
        detached *copy = *link;
        if (!even_held && ntl_parts_any_within(script->context, copy->type, copy->value)) {
            link = &copy->next;
            continue;
        }
        *link = copy->next;
        if (copy->type->grows) {
            ntl_free_owned(script->context, copy->type, copy->value);
        }
        freed += copy->size;
        ntl_vm_allocate(script, copy, copy->size, 0);
    }
    return freed;
}

static void collect_copies(ntl_script *script)
{
    ntl_vm_held *held = &script->held;
    held->copied_bytes -=
        free_copies(script, &held->copies, !ntl_body_holds_parts(script->context));
    held->collect_copies_at = held->copied_bytes + allowance(script, held->copied_bytes);
}

static void set_weakness(lua_State *lua, int table, bool weak)
{
    if (weak) {
        ntl_vm_push_slot(lua, NTL_VM_UNPOOLED);
        lua_getmetatable(lua, -1);
        lua_remove(lua, -2);
    } else {
        lua_pushnil(lua);
    }
    lua_setmetatable(lua, table);
}

/* Lets Lua free the references that only the table holds. Allocates nothing in Lua. */
static void collect(ntl_script *script)
{
    lua_State *lua = script->lua;
    ntl_vm_held *held = &script->held;
    for (held_part *part = held->latest; part; part = part->earlier) {
        part->was_in_set = part->entry.link != NULL;
        ntl_parts_remove(script->context, set_of(script), &part->entry);
    }
    ntl_vm_push_slot(lua, NTL_VM_HELD);
    int table = lua_gettop(lua);
    set_weakness(lua, table, true);
    lua_gc(lua, LUA_GCCOLLECT);
    set_weakness(lua, table, false);

    uint32_t used = held->used;
    held->used = 0;
    held->latest = NULL;
    for (uint32_t slot = 1; slot <= used; slot++) {
        if (lua_rawgeti(lua, table, slot) == LUA_TNIL) {
            lua_pop(lua, 1);
            continue;
        }
        held_part *part = lua_touserdata(lua, -1);
        lua_pushnil(lua);
        lua_rawseti(lua, table, slot);
        part->slot = ++held->used;
        lua_rawseti(lua, table, part->slot);
        part->earlier = held->latest;
        held->latest = part;
        if (part->was_in_set) {
            ntl_parts_add(script->context, set_of(script), &part->entry);
        }
    }
    held->made = held->used;
    lua_pop(lua, 1);
    collect_copies(script);
}

void ntl_vm_collect_garbage(ntl_script *script)
{
    if (script->held.latest && lua_checkstack(script->lua, COLLECTING_STACK)) {
        collect(script);
    } else {
        lua_gc(script->lua, LUA_GCCOLLECT);
    }
}

void ntl_vm_collect_fields(ntl_script *script)
{
    if (script->held.copies && script->held.latest) {
        ntl_vm_collect_garbage(script);
    } else {
        collect_copies(script);
    }
    plan_collecting_fields(script);
}

/* Doubles the table. It is made at its full size, so that no store in it can fail. */
static void grow_table(lua_State *lua, ntl_vm_held *held)
{
    uint32_t capacity = held->capacity ? 2 * held->capacity : 16;
    lua_createtable(lua, (int)capacity, 0);
    ntl_vm_push_slot(lua, NTL_VM_HELD);
    for (uint32_t slot = 1; slot <= held->made; slot++) {
        lua_rawgeti(lua, -1, slot);
        lua_rawseti(lua, -3, slot);
    }
    lua_pop(lua, 1);
    ntl_vm_set_slot(lua, NTL_VM_HELD);
    held->capacity = capacity;
}

static held_part *push_slot(lua_State *lua, uint32_t slot)
{
    ntl_vm_push_slot(lua, NTL_VM_HELD);
    lua_rawgeti(lua, -1, slot);
    lua_replace(lua, -2);
    return lua_touserdata(lua, -1);
}

/* Pushes the object for the next slot. */
static held_part *push_unused(lua_State *lua, ntl_script *script)
{
    ntl_vm_held *held = &script->held;
    /* No copy comes about without a new reference. */
    ntl_vm_pace_fields(script);
    if (!held->latest) {
        /* A reload loads a second VM, which uses the same set meanwhile. */
        ntl_parts *set = set_of(script);
        set->allocate = allocate_copy;
        set->moved = note_move;
        set->owner = script;
        held->collect_at = script->heap.bytes + allowance(script, script->heap.bytes);
    } else if (script->heap.bytes > held->collect_at) {
        collect(script);
        held->collect_at = script->heap.bytes + allowance(script, script->heap.bytes);
    }
    if (held->used < held->made) {
        return push_slot(lua, held->used + 1);
    }
    if (held->made == held->capacity) {
        grow_table(lua, held);
    }
    held_part *part = ntl_vm_push_object(lua, sizeof *part, 1, NTL_VM_REFERENCE_METATABLE);
    ntl_vm_push_slot(lua, NTL_VM_HELD);
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, -2, ++held->made);
    lua_pop(lua, 1);
    return part;
}

/* Pushes a new reference of the running handler, which is in no set yet. */
static inline held_part *push_new(lua_State *lua, ntl_script *script,
                                  const ntl_vm_reference *wanted)
{
    held_part *part = push_unused(lua, script);
    ntl_vm_held *held = &script->held;
    part->reference = *wanted;
    part->entry.link = NULL;
    part->earlier = held->latest;
    part->level = script->level;
    part->slot = ++held->used;
    held->latest = part;
    return part;
}

static inline void add_to_set(ntl_script *script, held_part *part)
{
    part->entry.address = part->reference.cell.address;
    part->entry.type = part->reference.cell.type;
    ntl_parts_add(script->context, set_of(script), &part->entry);
}

void ntl_vm_push_held(lua_State *lua, const ntl_vm_reference *wanted, int parent)
{
    ntl_script *script = ntl_vm_of(lua);
    ntl_part_ref *known = ntl_parts_find(set_of(script), wanted->cell.type, wanted->cell.address);
    if (known) {
        push_slot(lua, part_of(known)->slot);
        return;
    }
    add_to_set(script, push_new(lua, script, wanted));
    if (wanted->lifetime == NTL_VM_FREE) {
        lua_pushvalue(lua, parent);
        lua_setiuservalue(lua, -2, 1);
    }
}

ntl_vm_reference *ntl_vm_push_owning(lua_State *lua, const ntl_type *type, size_t size)
{
    ntl_script *script = ntl_vm_of(lua);
    held_part *part = push_new(lua, script, &(ntl_vm_reference){.tag = NTL_VM_REFERENCE});
    void *value = add_copy(script, type, size);
    if (!value) {
        ntl_vm_collect_garbage(script);
        value = add_copy(script, type, size);
    }
    if (!value) {
        ntl_vm_ran_away(script);
        ntl_vm_raise(lua, "%s", script->context->dispatch.runaway_reason);
    }
    part->reference.cell = (ntl_vm_cell){memset(value, 0, size), type, type->name, NULL};
    add_to_set(script, part);
    return &part->reference;
}

/* A constant or a library may still refer to a copy, so those last as long as the VM. */
static void keep_copies(ntl_script *script)
{
    ntl_vm_held *held = &script->held;
    ntl_vm_collect_fields(script);
    while (held->copies) {
        detached *copy = held->copies;
        held->copies = copy->next;
        copy->next = held->lasting_copies;
        held->lasting_copies = copy;
    }
    held->copied_bytes = 0;
}

void ntl_vm_release_held_slowly(ntl_script *script)
{
    lua_State *lua = script->lua;
    ntl_vm_held *held = &script->held;
    bool is_loading = script->mode == NTL_VM_OPENING || script->mode == NTL_VM_LOADING;
    if (is_loading && held->copies) {
        keep_copies(script);
    }
    while (held->latest && held->latest->level == script->level) {
        held_part *part = held->latest;
        held->latest = part->earlier;
        held->used--;
        ntl_parts_remove(script->context, set_of(script), &part->entry);
        if (part->reference.lifetime == NTL_VM_FREE && !is_loading) {
            push_slot(lua, part->slot);
            lua_pushnil(lua);
            lua_setiuservalue(lua, -2, 1);
            lua_pop(lua, 1);
        }
    }
    /* A library may have kept its references, so they cannot be reused. */
    if (is_loading || (!held->used && held->capacity > NTL_VM_POOL_SIZE)) {
        lua_pushboolean(lua, false);
        ntl_vm_set_slot(lua, NTL_VM_HELD);
        held->made = held->capacity = 0;
    }
    if (held->copies &&
        (!ntl_body_holds_parts(script->context) || held->copied_bytes > held->collect_copies_at)) {
        collect_copies(script);
    }
}

void ntl_vm_close_held(ntl_script *script)
{
    free_copies(script, &script->held.copies, true);
    free_copies(script, &script->held.lasting_copies, true);
}
