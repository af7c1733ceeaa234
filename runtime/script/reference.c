#include "script/reference.h"

#include "script/held.h"
#include "script/owning.h"
#include "script/vector.h"
#include "storage/sides.h"

enum {
    /* Room for a usual message or component, even one with a string. */
    POOLED_VALUE_BYTES = 192
};

ntl_vm_cell ntl_vm_resolve(lua_State *lua, const ntl_vm_reference *reference)
{
    ntl_vm_cell cell = reference->cell;
    if (reference->lifetime == NTL_VM_GLOBALS) {
        /* Not ntl_context_globals, since the VM notes each of its stores. */
        ntl_context *context = ntl_vm_world(lua, "globals");
        context->head.touched = true;
        cell.address = context->head.globals;
    } else if (reference->lifetime == NTL_VM_REMOVABLE && ntl_vm_of(lua)->mode == NTL_VM_TESTING) {
        /* Only a test checks: nothing is removed while a handler runs. */
        ntl_context *context = ntl_vm_of(lua)->context;
        const ntl_vm_root *root = &reference->root;
        if (ntl_instance_of(context, root->entity, root->component) != root->instance) {
            ntl_vm_raise(lua, "this %s is gone: %s", ntl_name_of(context->schema, root->component),
                         ntl_context_exists(context, root->entity) ? "it was removed"
                                                                   : "its entity was destroyed");
        }
        if (reference->id == root->component) {
            cell.address = (void *)ntl_context_peek(context, root->entity, root->component);
        }
    }
    return cell;
}

ntl_vm_cell ntl_vm_resolve_writable(lua_State *lua, const ntl_vm_reference *reference)
{
    if (reference->is_stored) {
        ntl_vm_raise(lua,
                     "%s is read-only: it is in a stored message that can hold another; change a "
                     "copy(), and store that",
                     ntl_vm_push_place(lua, &reference->cell));
    }
    if (reference->read_only) {
        ntl_vm_raise(lua, "%s is read-only%s", ntl_vm_push_place(lua, &reference->cell),
                     reference->id == NTL_MESSAGE_TICK
                         ? ""
                         : ": it is a constant, or frozen in a library or a prototype; change a "
                           "copy()");
    }
    if (reference->root.growing_global) {
        ntl_context *context = ntl_vm_of(lua)->context;
        ntl_body_note_growing_global(context, (char *)context->head.globals +
                                                  reference->root.growing_global - 1);
    }
    return ntl_vm_resolve(lua, reference);
}

static uint16_t *bucket_of(ntl_script *script, const ntl_vm_cell *cell)
{
    uint64_t hash = (uintptr_t)cell->address * UINT64_C(0x9E3779B97F4A7C15);
    return &script->buckets[hash >> (64 - NTL_VM_BUCKET_BITS)];
}

static void push_unpooled(lua_State *lua, const ntl_vm_reference *wanted)
{
    bool is_removable = wanted->lifetime == NTL_VM_REMOVABLE;
    /* What tells it from the others at its address, or of its entity. */
    uint64_t kind = wanted->id ? wanted->id : (uint64_t)ntl_depth_at_start(wanted->cell.type);
    const uint64_t key[] = {kind, wanted->root.entity,
                            is_removable ? wanted->root.instance : (uintptr_t)wanted->cell.address};
    ntl_vm_push_slot(lua, NTL_VM_UNPOOLED);
    lua_pushlstring(lua, (const char *)key, sizeof key);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, -3) == LUA_TNIL) {
        lua_pop(lua, 1);
        ntl_vm_push_object(lua, sizeof *wanted, 0, NTL_VM_REFERENCE_METATABLE);
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, -5);
    }
    /* One that was found may be garbage from an earlier use of the same memory. */
    *(ntl_vm_reference *)lua_touserdata(lua, -1) = *wanted;
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

/* One object has one reference at a time, so that references work as table keys. */
static inline void push_reference(lua_State *lua, const ntl_vm_reference *wanted)
{
    ntl_script *script = ntl_vm_of(lua);
    ntl_vm_pool *pool = &script->references;
    if (wanted->lifetime != NTL_VM_STABLE) {
        push_unpooled(lua, wanted);
        return;
    }
    uint16_t *bucket = bucket_of(script, &wanted->cell);
    for (uint16_t number = *bucket; number;) {
        const ntl_vm_reference *known = pool->objects[number - 1];
        if (ntl_vm_same_cell(&known->cell, &wanted->cell)) {
            ntl_vm_push_slot(lua, pool->slots[number - 1]);
            return;
        }
        number = known->next_in_bucket;
    }
    if (!ntl_vm_pool_is_usable(script, pool)) {
        push_unpooled(lua, wanted);
        return;
    }
    ntl_vm_reference *taken = ntl_vm_take(lua, pool, sizeof *taken, 0, NTL_VM_REFERENCE_METATABLE);
    *taken = *wanted;
    taken->next_in_bucket = *bucket;
    *bucket = (uint16_t)pool->used;
}

void ntl_vm_release_references(ntl_script *script, uint32_t mark)
{
    ntl_vm_pool *pool = &script->references;
    while (pool->used > mark) {
        const ntl_vm_reference *latest = pool->objects[--pool->used];
        *bucket_of(script, &latest->cell) = latest->next_in_bucket;
    }
}

static inline ntl_vm_reference whole(lua_State *lua, ntl_id id, void *address)
{
    const ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_type *type =
        id < NTL_FIRST_MESSAGE ? ntl_component_of(context, id)->type : ntl_message_of(context, id);
    return (ntl_vm_reference){.tag = NTL_VM_REFERENCE,
                              .id = id,
                              .read_only = id == NTL_MESSAGE_TICK,
                              .cell = {address, type, type->name, NULL}};
}

void ntl_vm_push_whole(lua_State *lua, ntl_id id, void *address)
{
    ntl_vm_reference wanted = whole(lua, id, address);
    if (id < NTL_FIRST_MESSAGE) {
        wanted.root.entity = ntl_vm_of(lua)->context->head.delivery->entity;
        wanted.root.component = id;
    }
    push_reference(lua, &wanted);
}

void ntl_vm_push_lasting(lua_State *lua, ntl_id component, const void *address, uint64_t order)
{
    ntl_vm_reference wanted = whole(lua, component, (void *)address);
    wanted.read_only = true;
    wanted.root.instance = order;
    push_reference(lua, &wanted);
}

void ntl_vm_push_component(lua_State *lua, ntl_entity entity, ntl_id component)
{
    ntl_script *script = ntl_vm_of(lua);
    /* The VM notes each of its stores. */
    void *address = (void *)ntl_context_peek(script->context, entity, component);
    if (!address) {
        lua_pushnil(lua);
        return;
    }
    ntl_vm_reference wanted = whole(lua, component, address);
    wanted.root.entity = entity;
    wanted.root.component = component;
    if (script->mode == NTL_VM_TESTING) {
        wanted.lifetime = NTL_VM_REMOVABLE;
        wanted.root.instance = ntl_instance_of(script->context, entity, component);
    }
    push_reference(lua, &wanted);
}

ntl_vm_reference *ntl_vm_push_free(lua_State *lua, const ntl_type *type, ntl_id id,
                                   const void *value, bool initializer)
{
    size_t size = type->size + (initializer ? type->count * sizeof(bool) : 0);
    ntl_script *script = ntl_vm_of(lua);
    bool pooled = !type->grows && size <= POOLED_VALUE_BYTES &&
                  ntl_vm_pool_is_usable(script, &script->values);
    ntl_vm_reference *reference;
    unsigned char *address;
    if (type->grows) {
        reference = ntl_vm_push_owning(lua, type, size);
        address = reference->cell.address;
    } else {
        reference =
            pooled
                ? ntl_vm_take(lua, &script->values, sizeof *reference + POOLED_VALUE_BYTES, 0,
                              NTL_VM_REFERENCE_METATABLE)
                : ntl_vm_push_object(lua, sizeof *reference + size, 0, NTL_VM_REFERENCE_METATABLE);
        address = memset(reference + 1, 0, size);
    }
    *reference = (ntl_vm_reference){.tag = NTL_VM_REFERENCE,
                                    .lifetime = pooled ? NTL_VM_STABLE : NTL_VM_FREE,
                                    .id = id,
                                    .cell = {address, type, type->name, NULL},
                                    .named = initializer ? (bool *)(address + type->size) : NULL,
                                    .root = {.instance = ++script->serial}};
    if (value && type->grows) {
        ntl_vm_copy_into(lua, &reference->cell, value);
    } else if (value) {
        ntl_copy_value(type, address, value);
    }
    return reference;
}

ntl_vm_reference *ntl_vm_push_clone(lua_State *lua, int index)
{
    const ntl_vm_reference *original = lua_touserdata(lua, index);
    ntl_vm_cell cell = ntl_vm_resolve(lua, original);
    ntl_vm_reference *clone =
        ntl_vm_push_free(lua, cell.type, original->id, cell.address, original->named != NULL);
    clone->cell.owner = cell.owner;
    clone->cell.field = cell.field;
    if (original->named) {
        memcpy(clone->named, original->named, cell.type->count * sizeof(bool));
    }
    return clone;
}

static void push_copy_of_stored(lua_State *lua, const ntl_message *stored)
{
    if (!stored->id) {
        lua_pushnil(lua);
        return;
    }
    ntl_vm_cell cell = ntl_vm_message_cell(lua, &(ntl_vm_cell){.address = (void *)stored});
    ntl_vm_push_free(lua, cell.type, stored->id, cell.address, false);
}

void ntl_vm_push_copy(lua_State *lua, const ntl_type *type, const void *address)
{
    switch (type->kind) {
    case NTL_KIND_BOOL:
        lua_pushboolean(lua, *(const unsigned char *)address != 0);
        break;
    case NTL_KIND_STRING:
        lua_pushlstring(lua, address, ntl_text_length(type, address));
        break;
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        ntl_vm_push_vector(lua, ntl_vm_lane_count(type), address);
        break;
    case NTL_KIND_ENTITY:
        ntl_vm_push_entity(lua,
                           ntl_body_entity(ntl_vm_of(lua)->context, *(const ntl_entity *)address));
        break;
    case NTL_KIND_PROTOTYPE:
        ntl_vm_push_slot(lua, NTL_VM_PROTOTYPES);
        lua_rawgeti(lua, -1, *(const ntl_id *)address);
        lua_remove(lua, -2);
        break;
    case NTL_KIND_STRUCT:
    case NTL_KIND_ARRAY:
    case NTL_KIND_LIST:
    case NTL_KIND_GROWING_LIST:
    case NTL_KIND_MAP:
        ntl_vm_push_free(lua, type, 0, address, false);
        break;
    case NTL_KIND_GROWING_STRING:
        lua_pushlstring(lua, ntl_text_of(address), ((const ntl_text *)address)->count);
        break;
    case NTL_KIND_MESSAGE:
        push_copy_of_stored(lua, address);
        break;
    default:
        ntl_vm_push_number(lua, type->kind, address);
    }
}

/* For a part of a value that grows. */
static void note_path(ntl_vm_reference *wanted, const ntl_vm_reference *holder,
                      const unsigned char *holder_address, const ntl_vm_cell *part)
{
    const uint32_t spreading = UINT32_C(0x9E3779B1);
    const unsigned char *start = ntl_is_growing_kind(holder->cell.type)
                                     ? ntl_item_of(holder->cell.type, holder_address, 0)
                                     : holder_address;
    uint32_t place = (uint32_t)(part->address - start) + 1;
    wanted->path = holder->path * spreading + place;
    if (holder->lifetime == NTL_VM_GLOBALS && part->type->grows) {
        wanted->root.growing_global = place;
    }
}

void ntl_vm_push_part(lua_State *lua, int parent, const ntl_vm_cell *part)
{
    ntl_id message =
        part->type->kind == NTL_KIND_MESSAGE ? ((const ntl_message *)(void *)part->address)->id : 0;
    if (!ntl_is_aggregate(part->type) && !message) {
        ntl_vm_push_copy(lua, part->type, part->address);
        return;
    }
    parent = lua_absindex(lua, parent);
    const ntl_vm_reference *holder = lua_touserdata(lua, parent);
    ntl_vm_reference wanted = {.tag = NTL_VM_REFERENCE,
                               .id = message,
                               .read_only = holder->read_only,
                               .is_stored = holder->is_stored,
                               .cell = message ? ntl_vm_message_cell(lua, part) : *part,
                               .root = holder->root,
                               .path = holder->path};
    if (holder->cell.type->grows) {
        note_path(&wanted, holder, ntl_vm_resolve(lua, holder).address, part);
    }
    if (holder->read_only && !holder->is_stored) {
        /* It is a constant or a library's, and stays as it is for good. */
        push_reference(lua, &wanted);
        return;
    }
    /* Or a message could come to lie deeper in others than any store has checked. */
    if (message && wanted.cell.type->grows && ntl_type_holds(wanted.cell.type, NTL_KIND_MESSAGE)) {
        wanted.read_only = wanted.is_stored = true;
    }
    wanted.lifetime = holder->lifetime == NTL_VM_GLOBALS ? NTL_VM_STABLE : holder->lifetime;
    ntl_vm_push_held(lua, &wanted, parent);
}
