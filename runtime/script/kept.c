#include "script/kept.h"

#include "dispatch/keeping.h"
#include "dispatch/waiting.h"
#include "script/budget.h"
#include "script/declaration.h"
#include "script/freeze.h"
#include "script/keys.h"
#include "script/libraries.h"
#include "script/reference.h"
#include "script/vector.h"
#include "script/vector_keys.h"

/* What an entry of the list of paths holds. */
enum {
    PATH_KEY = 1,
    PATH_OWNER,
    PATH_WAY,
    PATH_STEP
};

static void push_global(lua_State *lua, const char *name)
{
    ntl_vm_push_slot(lua, NTL_VM_ENVIRONMENT);
    ntl_vm_push_contents(lua, -1);
    lua_getfield(lua, -1, name);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

/* The one that the body gave, whether or not it hides itself; or nil. */
static void push_metatable(lua_State *lua, int table)
{
    if (!ntl_vm_push_own_metatable(lua, table)) {
        lua_pushnil(lua);
        return;
    }
    ntl_vm_push_slot(lua, NTL_VM_FACADES);
    lua_pushvalue(lua, -2);
    if (lua_rawget(lua, -2) != LUA_TNIL) {
        lua_copy(lua, -1, -3);
    }
    lua_pop(lua, 2);
}

static void push_upvalue(lua_State *lua, int function, const char *wanted)
{
    const char *name;
    for (int i = 1; (name = lua_getupvalue(lua, function, i)); i++) {
        if (strcmp(name, wanted) == 0) {
            return;
        }
        lua_pop(lua, 1);
    }
    lua_pushnil(lua);
}

/* Leaves it on top, and perhaps more below. The step is just above the owner. */
static void push_constant_at(lua_State *lua, int owner, char way)
{
    const char *name = lua_type(lua, owner + 1) == LUA_TSTRING ? lua_tostring(lua, owner + 1) : "";
    if (way == 'l') {
        push_global(lua, name);
    } else if (way == 'r') {
        ntl_vm_push_module(lua, lua_tointeger(lua, owner + 1));
    } else if (way == 'u') {
        push_upvalue(lua, owner, name);
    } else if (!lua_istable(lua, owner)) {
        lua_pushnil(lua);
    } else if (way == 'm') {
        push_metatable(lua, owner);
    } else {
        int contents = ntl_vm_push_contents(lua, owner);
        if (way == 'd') {
            push_global(lua, name);
        } else {
            lua_pushvalue(lua, owner + 1);
        }
        lua_rawget(lua, contents);
    }
}

/* One table leads from each key to its object, and back. */
void ntl_vm_find_constants(lua_State *lua, int paths)
{
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    int constants = lua_gettop(lua);
    for (lua_Integer i = 1; lua_istable(lua, paths) && lua_rawgeti(lua, paths, i) == LUA_TTABLE;
         i++) {
        int entry = constants + 1;
        ntl_vm_expect_intact(lua, lua_rawgeti(lua, entry, PATH_KEY) == LUA_TNUMBER &&
                                      lua_rawgeti(lua, entry, PATH_WAY) == LUA_TSTRING);
        lua_rawgeti(lua, entry, PATH_OWNER);
        lua_rawget(lua, constants);
        lua_rawgeti(lua, entry, PATH_STEP);
        push_constant_at(lua, entry + 3, *lua_tostring(lua, entry + 2));
        ntl_vm_expect_intact(lua, lua_istable(lua, -1) || lua_isfunction(lua, -1));
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, constants, lua_tointeger(lua, entry + 1));
        lua_pushvalue(lua, entry + 1);
        lua_rawset(lua, constants);
        lua_settop(lua, constants);
    }
    lua_settop(lua, constants);
    ntl_vm_set_slot(lua, NTL_VM_CONSTANTS);
}

static ntl_runs *runs_of(lua_State *lua)
{
    return ntl_vm_of(lua)->context->storage.runs;
}

/* Objects are known by their addresses, so each must live until the handler is put aside. */
static ntl_kept anchored(lua_State *lua, int index, ntl_kept value)
{
    if (value.kind == NTL_NIL) {
        return value;
    }
    if (value.as.integer == 0 && runs_of(lua)->keeping.state.object_count == 1) {
        lua_newtable(lua);
        ntl_vm_set_slot(lua, NTL_VM_KEPT);
    }
    ntl_vm_push_slot(lua, NTL_VM_KEPT);
    lua_pushvalue(lua, index);
    lua_rawseti(lua, -2, value.as.integer + 1);
    lua_pop(lua, 1);
    return value;
}

static ntl_kept keep_object(lua_State *lua, int index)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    bool is_table = lua_istable(lua, index);
    ntl_vm_push_slot(lua, NTL_VM_CONSTANTS);
    lua_pushvalue(lua, index);
    bool is_constant = lua_rawget(lua, -2) != LUA_TNIL;
    ntl_kept constant = {is_table ? NTL_KEPT_CONSTANT : NTL_FUNCTION, 0, {lua_tointeger(lua, -1)}};
    lua_pop(lua, 2);
    if (is_constant) {
        return constant;
    }
    if (!is_table) {
        return ntl_keep_nothing(context, "a function");
    }
    bool is_frozen = !lua_rawequal(lua, index, ntl_vm_push_contents(lua, index));
    lua_pop(lua, 1);
    return is_frozen
               ? ntl_keep_nothing(context, "a frozen table that has no name")
               : anchored(lua, index, ntl_keep_table(context, lua_topointer(lua, index), NULL));
}

static ntl_kept keep_userdata(lua_State *lua, int index)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_vm_vector *vector = ntl_vm_to(lua, index, NTL_VM_VECTOR);
    const ntl_vm_declaration *declaration = ntl_vm_to(lua, index, NTL_VM_DECLARATION);
    const ntl_vm_reference *reference = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    if (vector) {
        return vector->count == 2
                   ? (ntl_kept){NTL_VEC2, 0, {.vec2 = vector->as.vec2}}
                   : ntl_keep_bytes(context, NTL_VEC2 + (uint32_t)vector->count - 2,
                                    vector->as.lanes, (size_t)vector->count * sizeof(float));
    }
    if (declaration) {
        return (ntl_kept){
            declaration->type ? NTL_DECLARATION : NTL_PROTOTYPE,
            0,
            {declaration->id ? declaration->id : NTL_FIRST_STRUCT + declaration->index}};
    }
    if (!reference) {
        return ntl_keep_nothing(context, "a value of the VM's own");
    }
    ntl_vm_cell cell = ntl_vm_resolve(lua, reference);
    const ntl_vm_root *root = &reference->root;
    bool is_in_world = root->entity || root->instance == NTL_VM_IN_GLOBALS;
    return anchored(
        lua, index,
        ntl_keep_reference(context, &(ntl_kept_reference){cell.address, cell.type, reference->id,
                                                          reference->read_only, reference->named,
                                                          !is_in_world || reference->read_only,
                                                          root->entity}));
}

static ntl_kept keep_shallowly(lua_State *lua, int index)
{
    size_t length;
    const char *bytes;
    switch (lua_type(lua, index)) {
    case LUA_TNIL:
        return (ntl_kept){0};
    case LUA_TBOOLEAN:
        return (ntl_kept){.kind = lua_toboolean(lua, index) ? NTL_TRUE : NTL_FALSE};
    case LUA_TNUMBER:
        return lua_isinteger(lua, index)
                   ? (ntl_kept){NTL_INTEGER, 0, {lua_tointeger(lua, index)}}
                   : (ntl_kept){NTL_FLOAT, 0, {.real = lua_tonumber(lua, index)}};
    case LUA_TSTRING:
        bytes = lua_tolstring(lua, index, &length);
        return ntl_keep_bytes(ntl_vm_of(lua)->context, NTL_STRING, bytes, length);
    case LUA_TLIGHTUSERDATA:
        return (ntl_kept){NTL_ENTITY, 0, {(int64_t)(uintptr_t)lua_touserdata(lua, index)}};
    case LUA_TUSERDATA:
        return keep_userdata(lua, index);
    default:
        return keep_object(lua, index);
    }
}

static void keep_entries(lua_State *lua, size_t number)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    ntl_kept_state *state = &runs_of(lua)->keeping.state;
    int top = lua_gettop(lua);
    ntl_vm_push_slot(lua, NTL_VM_KEPT);
    lua_rawgeti(lua, -1, (lua_Integer)number + 1);
    int table = top + 2;
    ntl_vm_keys *keys = ntl_vm_push_keys(lua, table, false);
    ntl_vm_sort_keys(keys->keys, keys->end);
    uint32_t count = 1 + 2 * keys->end;
    uint32_t offset = 0;
    if (ntl_keep_room(context, count * sizeof(ntl_kept), &offset)) {
        state->objects[number].offset = offset;
        state->objects[number].count = count;
    }
    for (uint32_t i = 0; i < state->objects[number].count; i++) {
        if (i == 0) {
            push_metatable(lua, table);
        } else {
            ntl_vm_push_listed(lua, &keys->keys[(i - 1) / 2], table + 2);
        }
        if (i > 0 && i % 2 == 0) {
            lua_rawget(lua, table);
        }
        ntl_kept value = keep_shallowly(lua, lua_gettop(lua));
        ntl_values_of(state, &state->objects[number])[i] = value;
        lua_pop(lua, 1);
    }
    lua_settop(lua, top);
}

ntl_kept ntl_vm_keep_value(lua_State *lua, int index)
{
    ntl_keeping *keeping = &runs_of(lua)->keeping;
    ntl_kept value = keep_shallowly(lua, index);
    for (; !keeping->failure && keeping->filled < keeping->state.object_count; keeping->filled++) {
        if (keeping->state.objects[keeping->filled].class == NTL_OBJECT_TABLE) {
            keep_entries(lua, keeping->filled);
        }
    }
    return value;
}

/* The table in NTL_VM_KEPT has what was made of each object, and under the numbers below zero a
 * queue of the tables that have yet to get their entries. */
typedef struct restoring {
    ntl_context *context;
    ntl_kept_state state;
    lua_Integer queued;
} restoring;

static void push_shallowly(lua_State *lua, restoring *self, ntl_kept value);

/* By Lua's own indexing, which knows how to hold each kind of part. */
static void follow_path(lua_State *lua, restoring *self, const ntl_kept_object *object)
{
    const ntl_vm_reference *root = ntl_vm_to(lua, -1, NTL_VM_REFERENCE);
    ntl_vm_cell cell = root ? ntl_vm_resolve(lua, root) : (ntl_vm_cell){0};
    if (!ntl_follow_path(self->context, &self->state, object, cell.type, cell.address)) {
        lua_pop(lua, 1);
        lua_pushnil(lua);
        return;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        ntl_kept step = ntl_values_of(&self->state, object)[i];
        const ntl_type *type = ((const ntl_vm_reference *)lua_touserdata(lua, -1))->cell.type;
        if (step.kind == NTL_DECLARATION) {
            continue;
        }
        if (step.kind == NTL_KEPT_FIELD) {
            lua_pushstring(lua, ((const ntl_field *)step.as.pointer)->name);
        } else if (step.kind == NTL_KEPT_ITEM) {
            lua_pushinteger(lua, type->index ? type->members[step.count].value
                                             : (lua_Integer)step.count + 1);
        } else {
            push_shallowly(lua, self, step);
        }
        lua_gettable(lua, -2);
        lua_remove(lua, -2);
    }
}

static void make_object(lua_State *lua, restoring *self, const ntl_kept_object *object)
{
    if (object->class == NTL_OBJECT_TABLE) {
        lua_newtable(lua);
        return;
    }
    if (object->class == NTL_OBJECT_RECORD) {
        const unsigned char *value = self->state.data + object->offset;
        ntl_vm_reference *record = ntl_vm_push_free(lua, object->type, object->id, value,
                                                    object->origin == NTL_KEPT_INITIALIZER);
        record->read_only = object->origin == NTL_KEPT_READ_ONLY;
        if (record->named) {
            memcpy(record->named, value + object->type->size, object->type->count);
        }
        return;
    }
    if (object->class == NTL_OBJECT_IN_COMPONENT) {
        ntl_vm_push_component(lua, object->holder, object->id);
    } else if (object->class == NTL_OBJECT_IN_GLOBALS) {
        push_global(lua, "globals");
    } else if (object->class == NTL_OBJECT_IN_RECORD) {
        push_shallowly(lua, self, (ntl_kept){NTL_REFERENCE, 0, {(int64_t)object->holder}});
    } else {
        lua_pushnil(lua);
    }
    follow_path(lua, self, object);
}

static void push_object(lua_State *lua, restoring *self, lua_Integer number)
{
    const ntl_kept_object *object = &self->state.objects[number];
    if (!runs_of(lua)->has_made_objects) {
        lua_newtable(lua);
        ntl_vm_set_slot(lua, NTL_VM_KEPT);
        runs_of(lua)->has_made_objects = true;
    }
    ntl_vm_push_slot(lua, NTL_VM_KEPT);
    if (lua_rawgeti(lua, -1, number + 1) == LUA_TNIL) {
        lua_pop(lua, 1);
        make_object(lua, self, object);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, number + 1);
        if (object->class == NTL_OBJECT_TABLE) {
            lua_pushinteger(lua, number);
            lua_rawseti(lua, -3, -++self->queued);
        }
    }
    lua_remove(lua, -2);
}

static void push_from_slot(lua_State *lua, int slot, lua_Integer key)
{
    ntl_vm_push_slot(lua, slot);
    lua_rawgeti(lua, -1, key);
    lua_remove(lua, -2);
}

static void push_shallowly(lua_State *lua, restoring *self, ntl_kept value)
{
    switch (value.kind) {
    case NTL_NIL:
        lua_pushnil(lua);
        break;
    case NTL_FALSE:
    case NTL_TRUE:
        lua_pushboolean(lua, value.kind == NTL_TRUE);
        break;
    case NTL_INTEGER:
        lua_pushinteger(lua, value.as.integer);
        break;
    case NTL_FLOAT:
        ntl_vm_push_real(lua, value.as.real);
        break;
    case NTL_STRING:
        lua_pushlstring(lua, ntl_bytes_of(&self->state, value), value.count);
        break;
    case NTL_ENTITY:
        ntl_vm_push_entity(lua, ntl_restored_entity(self->context, (ntl_entity)value.as.integer));
        break;
    case NTL_PROTOTYPE:
        push_from_slot(lua, NTL_VM_PROTOTYPES, value.as.integer);
        break;
    case NTL_DECLARATION:
        push_global(lua, ntl_declared_type(self->context->schema, (ntl_id)value.as.integer)->name);
        break;
    case NTL_VEC2:
        ntl_vm_push_vector(lua, 2, &value.as.vec2);
        break;
    case NTL_VEC3:
    case NTL_VEC4:
        ntl_vm_push_vector(lua, (int)(value.count / sizeof(float)),
                           ntl_bytes_of(&self->state, value));
        break;
    case NTL_REFERENCE:
    case NTL_TABLE:
        push_object(lua, self, value.as.integer);
        break;
    case NTL_FUNCTION:
    case NTL_KEPT_CONSTANT:
        push_from_slot(lua, NTL_VM_CONSTANTS, value.as.integer);
        break;
    default:
        ntl_refuse_kept(self->context);
        ntl_vm_raise_refusal(lua);
    }
}

static void restore_entries(lua_State *lua, restoring *self, lua_Integer number)
{
    const ntl_kept_object *object = &self->state.objects[number];
    const ntl_kept *values = ntl_values_of(&self->state, object);
    ntl_vm_pay(lua, object->count / NTL_ITEMS_PER_STEP);
    lua_pushcfunction(lua, ntl_vm_setmetatable);
    push_from_slot(lua, NTL_VM_KEPT, number + 1);
    int table = lua_gettop(lua);
    push_shallowly(lua, self, values[0]);
    for (uint32_t i = 1; i < object->count; i += 2) {
        if (!ntl_is_gone_key(self->context, values[i])) {
            push_shallowly(lua, self, values[i]);
            ntl_vm_intern_key(lua, table + 2);
            push_shallowly(lua, self, values[i + 1]);
            lua_rawset(lua, table);
        }
    }
    if (lua_istable(lua, table + 1)) {
        lua_call(lua, 2, 0);
    } else {
        lua_pop(lua, 3);
    }
}

void ntl_vm_push_kept(lua_State *lua, ntl_kept value)
{
    restoring self = {ntl_vm_of(lua)->context, ntl_state_of(runs_of(lua)->going), 0};
    push_shallowly(lua, &self, value);
    for (lua_Integer done = 0; done < self.queued; done++) {
        push_from_slot(lua, NTL_VM_KEPT, -1 - done);
        lua_Integer number = lua_tointeger(lua, -1);
        lua_pop(lua, 1);
        restore_entries(lua, &self, number);
    }
}
