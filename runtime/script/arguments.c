#include "script/arguments.h"

#include "script/budget.h"
#include "script/declaration.h"
#include "script/held.h"
#include "script/reference.h"
#include "script/text.h"

ntl_vm_message ntl_vm_check_message(lua_State *lua, int index, const char *who)
{
    const ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_vm_reference *value = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    ntl_id id = value ? value->id : ntl_vm_to_id(lua, index, NTL_FIRST_MESSAGE);
    if (!ntl_vm_id_is(id, NTL_FIRST_MESSAGE)) {
        ntl_vm_raise_argument(lua, index, who, "a message");
    }
    const ntl_type *type = ntl_message_of(context, id);
    if (id < NTL_FIRST_DECLARED_MESSAGE) {
        ntl_vm_raise(lua, "cannot %s %s: only the world sends a built-in message", who, type->name);
    }
    ntl_vm_pace_fields(ntl_vm_of(lua));
    return (ntl_vm_message){id, value ? ntl_vm_resolve(lua, value).address : type->defaults};
}

ntl_id ntl_vm_check_component(lua_State *lua, int index, const char *who)
{
    ntl_id component = ntl_vm_to_id(lua, index, NTL_FIRST_COMPONENT);
    if (!component) {
        ntl_vm_raise_argument(lua, index, who, "the name of a component");
    }
    return component;
}

lua_Integer ntl_vm_check_integer(lua_State *lua, int index, const char *who, const char *wanted)
{
    if (lua_type(lua, index) != LUA_TNUMBER) {
        ntl_vm_raise_argument(lua, index, who, wanted);
    }
    return luaL_checkinteger(lua, index);
}

static void add_initializer(lua_State *lua, int index, ntl_vm_initializers *result)
{
    const ntl_vm_reference *value = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    if (!value) {
        result->items[result->count++] =
            (ntl_initializer){.component = ntl_vm_to_id(lua, index, NTL_FIRST_COMPONENT)};
        return;
    }
    ntl_vm_cell cell = ntl_vm_resolve(lua, value);
    result->count += ntl_list_initializers(value->id, cell.type, cell.address, value->named,
                                           result->items + result->count);
}

void ntl_vm_check_initializers(lua_State *lua, int first, const char *who,
                               ntl_vm_initializers *result)
{
    int last = lua_gettop(lua);
    size_t most = 0;
    for (int i = first; i <= last; i++) {
        const ntl_vm_reference *value = ntl_vm_to(lua, i, NTL_VM_REFERENCE);
        ntl_id id = value ? value->id : ntl_vm_to_id(lua, i, NTL_FIRST_COMPONENT);
        if (!ntl_vm_id_is(id, NTL_FIRST_COMPONENT)) {
            ntl_vm_raise_argument(lua, i, who, "components");
        }
        most += 1 + (value && value->named ? value->cell.type->count : 0);
    }
    ntl_vm_pace_fields(ntl_vm_of(lua));
    result->count = 0;
    result->items = most <= NTL_VM_USUAL_INITIALIZERS
                        ? result->usual
                        : lua_newuserdatauv(lua, most * sizeof *result->items, 0);
    for (int i = first; i <= last; i++) {
        add_initializer(lua, i, result);
    }
}

ntl_status ntl_vm_check_status(lua_State *lua, ntl_status status)
{
    ntl_vm_check_runaway(lua);
    if (status != NTL_OK && status != NTL_CANCELLED && status != NTL_GONE &&
        status != NTL_MISSING) {
        ntl_vm_raise_refusal(lua);
    }
    return status;
}
