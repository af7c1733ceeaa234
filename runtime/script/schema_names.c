#include "script/schema_names.h"

#include "script/assign.h"
#include "script/declaration.h"
#include "script/find.h"
#include "script/freeze.h"
#include "script/prototypes.h"
#include "script/text.h"

static int construct(lua_State *lua)
{
    const ntl_vm_declaration *self = lua_touserdata(lua, 1);
    if (!self->type) {
        ntl_vm_raise(lua, "%s is a prototype: write spawn(%s, ...)", self->name, self->name);
    }
    int count = lua_gettop(lua) - 1;
    if (count > 1) {
        ntl_vm_raise(lua, "%s takes one table of fields, not %d values", self->name, count);
    }
    if (count == 1 && !lua_istable(lua, 2)) {
        ntl_vm_raise_argument(lua, 2, self->name, "a table of fields");
    }
    ntl_vm_reference *value = ntl_vm_push_free(lua, self->type, self->id, self->type->defaults,
                                               ntl_vm_id_is(self->id, NTL_FIRST_COMPONENT));
    if (count == 1) {
        ntl_vm_store_fields(lua, 2, &value->cell, value->named);
    }
    return 1;
}

static int refuse_field(lua_State *lua)
{
    const ntl_vm_declaration *self = lua_touserdata(lua, 1);
    ntl_vm_raise(lua, "%s is the name of a %s, not a value with a field %s", self->name,
                 ntl_vm_declaration_kind(self), ntl_vm_push_key(lua, 2));
}

static int name_field(lua_State *lua)
{
    return ntl_vm_push_field_name(lua) ? 1 : refuse_field(lua);
}

static int refuse_change(lua_State *lua)
{
    const ntl_vm_declaration *self = lua_touserdata(lua, 1);
    ntl_vm_raise(lua, "cannot assign to %s of the prototype %s, which is read-only",
                 ntl_vm_push_key(lua, 2), self->name);
}

static void declare(lua_State *lua, const char *name, ntl_id first, uint32_t index,
                    const ntl_type *type)
{
    int metatable = type ? NTL_VM_DECLARATION_METATABLE : NTL_VM_PROTOTYPE_METATABLE;
    ntl_vm_declaration *declaration = ntl_vm_push_object(lua, sizeof *declaration, 0, metatable);
    *declaration =
        (ntl_vm_declaration){NTL_VM_DECLARATION, first ? first + index : 0, name, type, index};
    lua_setfield(lua, -2, name);
}

static void declare_prototypes(lua_State *lua, const ntl_schema *schema)
{
    static const luaL_Reg methods[] = {
        {"__call", construct}, {"__newindex", refuse_change}, {NULL, NULL}};
    ntl_vm_push_metatable(lua, "declaration", methods);
    ntl_vm_push_prototype_index(lua);
    lua_setfield(lua, -2, "__index");
    ntl_vm_set_slot(lua, NTL_VM_PROTOTYPE_METATABLE);
    lua_newtable(lua);
    ntl_vm_set_slot(lua, NTL_VM_PROTOTYPES);
    for (uint32_t i = 0; i < schema->prototype_count; i++) {
        const char *name = schema->prototypes[i].name;
        declare(lua, name, NTL_FIRST_PROTOTYPE, i, NULL);
        ntl_vm_push_slot(lua, NTL_VM_PROTOTYPES);
        lua_getfield(lua, -2, name);
        lua_rawseti(lua, -2, NTL_FIRST_PROTOTYPE + i);
        lua_pop(lua, 1);
    }
}

/* The upvalue is the enum's name. */
static int refuse_member(lua_State *lua)
{
    ntl_vm_raise(lua, "%s has no member %s", lua_tostring(lua, lua_upvalueindex(1)),
                 ntl_vm_push_key(lua, 2));
}

/* Pops a table of members and gives it its name. */
static void declare_members(lua_State *lua, const char *name)
{
    ntl_vm_freeze(lua, -1);
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, refuse_member, 1);
    ntl_vm_make_strict(lua, -2);
    lua_setfield(lua, -2, name);
}

static void declare_enum(lua_State *lua, const ntl_type *type)
{
    lua_newtable(lua);
    for (uint32_t i = 0; i < type->count; i++) {
        lua_pushinteger(lua, type->members[i].value);
        lua_setfield(lua, -2, type->members[i].name);
    }
    declare_members(lua, type->name);
}

static void declare_families(lua_State *lua, const ntl_schema *schema)
{
    lua_newtable(lua);
    for (uint32_t i = 0; i < schema->family_count; i++) {
        lua_pushinteger(lua, (lua_Integer)(UINT64_C(1) << i));
        lua_setfield(lua, -2, schema->families[i]);
    }
    declare_members(lua, "Family");
}

/* An aggregate becomes read-only when the environment is frozen. */
static void declare_constant(lua_State *lua, const ntl_constant *constant)
{
    ntl_vm_push_copy(lua, constant->type, constant->value);
    ntl_vm_reference *reference = ntl_vm_to(lua, -1, NTL_VM_REFERENCE);
    /* Errors call a stored message by its type, wherever it is. */
    if (reference && !reference->id) {
        reference->cell.owner = constant->name;
    }
    lua_setfield(lua, -2, constant->name);
}

static int type_of(lua_State *lua)
{
    luaL_checkany(lua, 1);
    lua_settop(lua, 1);
    const ntl_vm_reference *reference = ntl_vm_to(lua, 1, NTL_VM_REFERENCE);
    if (reference && reference->cell.type->kind == NTL_KIND_STRUCT) {
        ntl_vm_push_slot(lua, NTL_VM_ENVIRONMENT);
        ntl_vm_push_contents(lua, -1);
        lua_pushstring(lua, reference->cell.type->name);
        lua_rawget(lua, -2);
    }
    const ntl_vm_declaration *declaration = ntl_vm_to(lua, -1, NTL_VM_DECLARATION);
    if (!declaration || !declaration->type) {
        lua_pushnil(lua);
    }
    return 1;
}

void ntl_vm_open_declarations(lua_State *lua)
{
    static const luaL_Reg methods[] = {
        {"__call", construct}, {"__index", name_field}, {"__newindex", refuse_field}, {NULL, NULL}};
    ntl_vm_push_metatable(lua, "declaration", methods);
    ntl_vm_set_slot(lua, NTL_VM_DECLARATION_METATABLE);

    /* Modules do not get it: to a portable one it would mean that it runs in Luau. */
    lua_pushcfunction(lua, type_of);
    lua_setfield(lua, -2, "typeof");

    const ntl_schema *schema = ntl_vm_of(lua)->context->schema;
    for (uint32_t i = 0; i < schema->component_count; i++) {
        const ntl_type *type = schema->components[i].type;
        declare(lua, type->name, NTL_FIRST_COMPONENT, i, type);
    }
    for (uint32_t i = 0; i < schema->message_count; i++) {
        declare(lua, schema->messages[i]->name, NTL_FIRST_MESSAGE, i, schema->messages[i]);
    }
    for (uint32_t i = 0; i < schema->struct_count; i++) {
        declare(lua, schema->structs[i]->name, 0, i, schema->structs[i]);
    }
    declare_prototypes(lua, schema);
    for (uint32_t i = 0; i < schema->enum_count; i++) {
        declare_enum(lua, schema->enums[i]);
    }
    declare_families(lua, schema);
    for (uint32_t i = 0; i < schema->constant_count; i++) {
        declare_constant(lua, &schema->constants[i]);
    }
}
