#include "script/entity.h"

#include "script/arguments.h"
#include "script/budget.h"
#include "script/prototypes.h"
#include "script/reference.h"
#include "script/text.h"
#include "script/waiting.h"
#include "storage/attributes.h"

static ntl_context *context_of(lua_State *lua)
{
    return ntl_vm_of(lua)->context;
}

static ntl_entity check_self(lua_State *lua, const char *method)
{
    if (!lua_islightuserdata(lua, 1)) {
        ntl_vm_raise(lua, "%s is a method of entities: write e:%s(...)", method, method);
    }
    return (uintptr_t)lua_touserdata(lua, 1);
}

static const char *check_name(lua_State *lua, int index, const char *method)
{
    if (lua_type(lua, index) != LUA_TSTRING) {
        ntl_vm_raise_argument(lua, index, method, "a string as the name");
    }
    size_t length;
    const char *name = lua_tolstring(lua, index, &length);
    if (strlen(name) != length) {
        ntl_vm_raise(lua, "the name of a child cannot hold a zero byte");
    }
    return name;
}

static int give_boolean(lua_State *lua, bool value)
{
    lua_pushboolean(lua, value);
    return 1;
}

static int give_entity(lua_State *lua, ntl_entity entity)
{
    ntl_vm_push_entity(lua, entity);
    return 1;
}

static int entity_send(lua_State *lua)
{
    ntl_context *context = context_of(lua);
    ntl_entity self = check_self(lua, "send");
    ntl_vm_message message = ntl_vm_check_message(lua, 2, "send");
    const ntl_vm_reference *copy = ntl_vm_push_free(lua, ntl_message_of(context, message.id),
                                                    message.id, message.value, false);
    ntl_status status =
        ntl_vm_check_status(lua, ntl_body_send(context, self, message.id, copy->cell.address));
    if (status == NTL_GONE) {
        lua_pushnil(lua);
        return 1;
    }
    lua_pushboolean(lua, status == NTL_OK);
    return 2;
}

static int entity_forward(lua_State *lua)
{
    ntl_context *context = context_of(lua);
    ntl_entity self = check_self(lua, "forward");
    ntl_vm_message message = ntl_vm_check_message(lua, 2, "forward");
    const ntl_vm_reference *given = ntl_vm_to(lua, 2, NTL_VM_REFERENCE);
    if (!given || given->read_only) {
        given = ntl_vm_push_free(lua, ntl_message_of(context, message.id), message.id,
                                 message.value, false);
    }
    ntl_status status =
        ntl_body_forward(context, self, message.id, ntl_vm_resolve_writable(lua, given).address);
    return give_boolean(lua, ntl_vm_check_status(lua, status) != NTL_CANCELLED);
}

static int entity_post(lua_State *lua)
{
    ntl_context *context = context_of(lua);
    ntl_entity self = check_self(lua, "post");
    ntl_vm_message message = ntl_vm_check_message(lua, 2, "post");
    ntl_timer timer = 0;
    ntl_status status;
    if (lua_isnoneornil(lua, 3)) {
        status = ntl_body_post(context, self, message.id, message.value, &timer);
    } else if (lua_type(lua, 3) == LUA_TNUMBER) {
        status =
            ntl_body_delay(context, self, message.id, message.value, lua_tonumber(lua, 3), &timer);
    } else {
        ntl_vm_raise_argument(lua, 3, "post", "a number of seconds");
    }
    if (ntl_vm_check_status(lua, status) == NTL_OK) {
        lua_pushinteger(lua, timer);
    } else {
        lua_pushnil(lua);
    }
    return 1;
}

static int entity_add(lua_State *lua)
{
    ntl_entity self = check_self(lua, "add");
    if (lua_gettop(lua) < 2) {
        ntl_vm_raise_argument(lua, 2, "add", "components");
    }
    ntl_vm_initializers initializers;
    ntl_vm_check_initializers(lua, 2, "add", &initializers);
    bool added = false;
    ntl_status status =
        ntl_body_add(context_of(lua), self, initializers.items, initializers.count, &added);
    return give_boolean(lua, ntl_vm_check_status(lua, status) == NTL_OK && added);
}

static int entity_clone(lua_State *lua)
{
    ntl_entity self = check_self(lua, "clone");
    ntl_vm_initializers initializers;
    ntl_vm_check_initializers(lua, 2, "clone", &initializers);
    ntl_entity copy = ntl_body_clone(context_of(lua), self, initializers.items, initializers.count);
    ntl_vm_check_status(lua, copy ? NTL_OK : NTL_FAILED);
    return give_entity(lua, copy);
}

static int entity_remove(lua_State *lua)
{
    ntl_entity self = check_self(lua, "remove");
    ntl_id component = ntl_vm_check_component(lua, 2, "remove");
    ntl_status status = ntl_context_remove(context_of(lua), self, component);
    return give_boolean(lua, ntl_vm_check_status(lua, status) == NTL_OK);
}

static int entity_has(lua_State *lua)
{
    ntl_entity self = check_self(lua, "has");
    ntl_id component = ntl_vm_check_component(lua, 2, "has");
    return give_boolean(lua, ntl_context_peek(context_of(lua), self, component) != NULL);
}

static int entity_destroy(lua_State *lua)
{
    ntl_vm_check_status(lua, ntl_context_destroy(context_of(lua), check_self(lua, "destroy")));
    return 0;
}

static int entity_stop(lua_State *lua)
{
    ntl_entity self = check_self(lua, "stop");
    ntl_id message = ntl_vm_check_any_message(lua, 2, "stop");
    lua_pushinteger(lua, (lua_Integer)ntl_context_stop(context_of(lua), self, message));
    return 1;
}

static int entity_alive(lua_State *lua)
{
    return give_boolean(lua, ntl_body_alive(context_of(lua), check_self(lua, "alive")));
}

static int entity_is(lua_State *lua)
{
    ntl_entity self = check_self(lua, "is");
    ntl_families families = (ntl_families)ntl_vm_check_integer(lua, 2, "is", "families");
    return give_boolean(lua, (ntl_context_families(context_of(lua), self) & families) != 0);
}

static int entity_isa(lua_State *lua)
{
    ntl_entity self = check_self(lua, "isa");
    ntl_id base = ntl_vm_check_prototype(lua, 2, "isa");
    return give_boolean(lua, ntl_context_isa(context_of(lua), self, base));
}

static int entity_prototype(lua_State *lua)
{
    ntl_id prototype = ntl_context_prototype(context_of(lua), check_self(lua, "prototype"));
    ntl_vm_push_slot(lua, NTL_VM_PROTOTYPES);
    lua_rawgeti(lua, -1, prototype);
    return 1;
}

static int entity_parent(lua_State *lua)
{
    return give_entity(lua, ntl_context_parent(context_of(lua), check_self(lua, "parent")));
}

static int entity_child(lua_State *lua)
{
    ntl_entity self = check_self(lua, "child");
    return give_entity(lua, ntl_context_child(context_of(lua), self, check_name(lua, 2, "child")));
}

/* A `for` calls this with the array, nil and the previous child. The upvalue is where that was. */
static int next_child(lua_State *lua)
{
    lua_Integer position = 0;
    if (!lua_isnoneornil(lua, 3)) {
        position = lua_tointeger(lua, lua_upvalueindex(1));
        lua_rawgeti(lua, 1, position);
        /* Another loop over the same array may have moved on meanwhile. */
        for (lua_Integer i = 1; !lua_rawequal(lua, -1, 3); position = i++) {
            lua_pop(lua, 1);
            if (lua_rawgeti(lua, 1, i) == LUA_TNIL) {
                return 1;
            }
        }
    }
    lua_pushinteger(lua, position + 1);
    lua_replace(lua, lua_upvalueindex(1));
    lua_rawgeti(lua, 1, position + 1);
    return 1;
}

static int entity_children(lua_State *lua)
{
    const ntl_context *context = context_of(lua);
    ntl_entity child = ntl_context_first_child(context, check_self(lua, "children"));
    lua_newtable(lua);
    lua_Integer count = 0;
    for (; child; child = ntl_context_next_sibling(context, child)) {
        ntl_vm_push_entity(lua, child);
        lua_rawseti(lua, -2, ++count);
    }
    ntl_vm_pay(lua, (uint64_t)count / NTL_ITEMS_PER_STEP);
    lua_createtable(lua, 0, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_child, 1);
    lua_setfield(lua, -2, "__call");
    lua_setmetatable(lua, -2);
    return 1;
}

static int entity_attach(lua_State *lua)
{
    ntl_entity self = check_self(lua, "attach");
    if (!lua_islightuserdata(lua, 2)) {
        ntl_vm_raise_argument(lua, 2, "attach", "an entity as the parent");
    }
    const char *name = lua_isnoneornil(lua, 3) ? NULL : check_name(lua, 3, "attach");
    ntl_entity parent = (uintptr_t)lua_touserdata(lua, 2);
    if (ntl_context_attach(context_of(lua), self, parent, name) != NTL_OK) {
        ntl_vm_raise_refusal(lua);
    }
    return 0;
}

static int entity_detach(lua_State *lua)
{
    return give_boolean(lua, ntl_context_detach(context_of(lua), check_self(lua, "detach")));
}

static int entity_attribute(lua_State *lua)
{
    ntl_entity self = check_self(lua, "attribute");
    if (lua_type(lua, 2) != LUA_TSTRING) {
        ntl_vm_raise_argument(lua, 2, "attribute", "a string as the name");
    }
    size_t length;
    const char *name = lua_tolstring(lua, 2, &length);
    const ntl_attribute *found = ntl_attributes_find(context_of(lua), self, name, length);
    switch (found ? found->kind : NTL_ATTRIBUTE_NONE) {
    case NTL_ATTRIBUTE_INTEGER:
        lua_pushinteger(lua, found->as.integer);
        break;
    case NTL_ATTRIBUTE_FLOAT:
        lua_pushnumber(lua, found->as.real);
        break;
    case NTL_ATTRIBUTE_STRING:
        lua_pushstring(lua, found->as.string);
        break;
    case NTL_ATTRIBUTE_BOOL:
        lua_pushboolean(lua, found->as.boolean);
        break;
    case NTL_ATTRIBUTE_NONE:
        lua_pushnil(lua);
        break;
    }
    return 1;
}

/* The upvalue has, by name, each method and each component's id. */
static int entity_index(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    int kind = lua_rawget(lua, lua_upvalueindex(1));
    if (kind == LUA_TNUMBER) {
        ntl_vm_push_component(lua, (uintptr_t)lua_touserdata(lua, 1),
                              (ntl_id)lua_tointeger(lua, -1));
    } else if (kind == LUA_TNIL) {
        ntl_vm_raise(lua, "an entity has no component or method %s", ntl_vm_push_key(lua, 2));
    }
    return 1;
}

static int entity_assign(lua_State *lua)
{
    ntl_vm_raise(lua, "cannot assign to %s of an entity: set a component with e:add(...)",
                 ntl_vm_push_key(lua, 2));
}

void ntl_vm_open_entities(lua_State *lua)
{
    static const luaL_Reg metamethods[] = {{"__newindex", entity_assign}, {NULL, NULL}};
    static const luaL_Reg methods[] = {{"send", entity_send},
                                       {"forward", entity_forward},
                                       {"post", entity_post},
                                       {"add", entity_add},
                                       {"clone", entity_clone},
                                       {"remove", entity_remove},
                                       {"has", entity_has},
                                       {"destroy", entity_destroy},
                                       {"alive", entity_alive},
                                       {"stop", entity_stop},
                                       {"is", entity_is},
                                       {"isa", entity_isa},
                                       {"prototype", entity_prototype},
                                       {"parent", entity_parent},
                                       {"child", entity_child},
                                       {"children", entity_children},
                                       {"attach", entity_attach},
                                       {"detach", entity_detach},
                                       {"attribute", entity_attribute},
                                       {NULL, NULL}};
    const ntl_schema *schema = context_of(lua)->schema;
    lua_pushlightuserdata(lua, NULL);
    ntl_vm_push_metatable(lua, "entity", metamethods);
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    /* A component hides a method of its name. */
    for (uint32_t i = 0; i < schema->component_count; i++) {
        lua_pushinteger(lua, NTL_FIRST_COMPONENT + i);
        lua_setfield(lua, -2, schema->components[i].type->name);
    }
    lua_pushvalue(lua, -1);
    ntl_vm_set_slot(lua, NTL_VM_METHODS);
    lua_pushcclosure(lua, entity_index, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
