#include "script/prototypes.h"

#include "script/declaration.h"
#include "script/reference.h"
#include "script/selectors.h"
#include "script/text.h"
#include "storage/prototypes.h"

/* The upvalues of __index. */
enum {
    MEMBERS = 1, /* by name: each method, and each component's id */
    COPIES       /* the values that libraries have read as they loaded */
};

static int give_prototype(lua_State *lua, ntl_id prototype)
{
    ntl_vm_push_slot(lua, NTL_VM_PROTOTYPES);
    lua_rawgeti(lua, -1, prototype);
    return 1;
}

ntl_id ntl_vm_check_prototype(lua_State *lua, int index, const char *who)
{
    ntl_id prototype = ntl_vm_to_id(lua, index, NTL_FIRST_PROTOTYPE);
    if (!prototype) {
        ntl_vm_raise_argument(lua, index, who, "a prototype");
    }
    return prototype;
}

static int find_prototype(lua_State *lua)
{
    if (lua_type(lua, 1) != LUA_TSTRING) {
        ntl_vm_raise_argument(lua, 1, "prototype", "a string as the name");
    }
    size_t length;
    const char *name = lua_tolstring(lua, 1, &length);
    return give_prototype(lua, ntl_prototype_named(ntl_vm_of(lua)->context, name, length));
}

typedef struct prototype_loop {
    ntl_selection selection;
    uint32_t rank;
} prototype_loop;

static int next_prototype(lua_State *lua)
{
    prototype_loop *loop = lua_touserdata(lua, lua_upvalueindex(1));
    return give_prototype(
        lua, ntl_body_next_prototype(ntl_vm_of(lua)->context, &loop->selection, &loop->rank));
}

static int list_prototypes(lua_State *lua)
{
    int count = lua_gettop(lua);
    prototype_loop *loop = lua_newuserdatauv(lua, sizeof *loop, 0);
    loop->rank = 0;
    ntl_vm_check_selectors(lua, 1, count, &loop->selection);
    lua_pushcclosure(lua, next_prototype, 1);
    return 1;
}

static const ntl_vm_declaration *check_self(lua_State *lua, const char *method)
{
    if (!ntl_vm_to_id(lua, 1, NTL_FIRST_PROTOTYPE)) {
        ntl_vm_raise(lua, "%s is a method of prototypes: write p:%s(...)", method, method);
    }
    return lua_touserdata(lua, 1);
}

static int prototype_isa(lua_State *lua)
{
    ntl_id self = check_self(lua, "isa")->id;
    lua_pushboolean(
        lua, ntl_isa(ntl_vm_of(lua)->context->schema, self, ntl_vm_check_prototype(lua, 2, "isa")));
    return 1;
}

static int prototype_name(lua_State *lua)
{
    lua_pushstring(lua, check_self(lua, "name")->name);
    return 1;
}

const luaL_Reg ntl_vm_prototype_functions[] = {{"prototype", find_prototype},
                                               {"prototypes", list_prototypes},
                                               {"without", ntl_vm_without},
                                               {NULL, NULL}};

const luaL_Reg ntl_vm_prototype_methods[] = {
    {"isa", prototype_isa}, {"name", prototype_name}, {NULL, NULL}};

/* Compiled code has a copy of whatever a library keeps, so here too that is not the prototype's own
 * value. */
static void push_library_copy(lua_State *lua, ntl_id prototype, ntl_id component, const void *value)
{
    lua_Integer key = (lua_Integer)prototype << 32 | component;
    if (lua_rawgeti(lua, lua_upvalueindex(COPIES), key) == LUA_TNIL) {
        const ntl_type *type = ntl_component_of(ntl_vm_of(lua)->context, component)->type;
        ntl_vm_push_free(lua, type, component, value, false)->read_only = true;
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, lua_upvalueindex(COPIES), key);
    }
}

static void push_value(lua_State *lua, ntl_id prototype, ntl_id component)
{
    const ntl_script *script = ntl_vm_of(lua);
    const ntl_schema *schema = script->context->schema;
    const void *value = ntl_prototype_value(schema, prototype, component);
    if (!value) {
        lua_pushnil(lua);
    } else if (script->mode == NTL_VM_LOADING) {
        push_library_copy(lua, prototype, component, value);
    } else {
        /* As a key, it comes after all that have a serial number. */
        uint64_t order =
            (uint64_t)ntl_rank_among_all(schema, prototype) << 32 | ntl_rank_of(schema, component);
        ntl_vm_push_lasting(lua, component, value, order);
    }
}

static int prototype_index(lua_State *lua)
{
    lua_pushvalue(lua, 2);
    int kind = lua_rawget(lua, lua_upvalueindex(MEMBERS));
    if (kind == LUA_TNUMBER) {
        const ntl_vm_declaration *self = lua_touserdata(lua, 1);
        push_value(lua, self->id, (ntl_id)lua_tointeger(lua, -1));
    } else if (kind == LUA_TNIL) {
        ntl_vm_raise(lua, "a prototype has no component or method %s", ntl_vm_push_key(lua, 2));
    }
    return 1;
}

void ntl_vm_push_prototype_index(lua_State *lua)
{
    const ntl_schema *schema = ntl_vm_of(lua)->context->schema;
    lua_newtable(lua);
    luaL_setfuncs(lua, ntl_vm_prototype_methods, 0);
    for (uint32_t i = 0; i < schema->component_count; i++) {
        lua_pushinteger(lua, NTL_FIRST_COMPONENT + i);
        lua_setfield(lua, -2, schema->components[i].type->name);
    }
    lua_newtable(lua);
    lua_pushcclosure(lua, prototype_index, COPIES);
}
