#include "script/handler.h"

#include <stdlib.h>

static const char *after_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

/* `name` is like "_self_X". */
static const ntl_field *find_number(lua_State *lua, const ntl_vm_handler *handler, const char *name,
                                    uint8_t *record)
{
    static const char prefixes[NTL_VM_RECORD_COUNT][8] = {"_self_", "_msg_"};
    for (*record = 0; name && *record < NTL_VM_RECORD_COUNT; ++*record) {
        const char *field_name = after_prefix(name, prefixes[*record]);
        const ntl_type *type = ntl_type_of(ntl_vm_of(lua)->context->schema, handler->ids[*record]);
        const ntl_field *field = field_name ? ntl_find_field(type, field_name) : NULL;
        if (field && ntl_vm_is_number(field->type->kind)) {
            return field;
        }
    }
    ntl_vm_raise(lua, "the schema's Lua text is damaged; run ntlc again");
}

static void bind_result(lua_State *lua, const char *name, ntl_vm_handler *handler)
{
    const char *line = strchr(name, '_');
    ntl_vm_expect_intact(lua, line && handler->result_count < NTL_VM_MOST_RESULTS);
    ntl_vm_result *result = &handler->results[handler->result_count++];
    char *rest;
    result->line = (uint32_t)strtoul(line + 1, &rest, 10);
    result->field = find_number(lua, handler, rest, &result->record);
}

static void bind_argument(lua_State *lua, const char *name, ntl_vm_handler *handler)
{
    ntl_vm_expect_intact(lua, handler->argument_count < NTL_VM_MOST_ARGUMENTS);
    ntl_vm_argument *argument = &handler->arguments[handler->argument_count++];
    if (strcmp(name, "self") == 0 || strcmp(name, "msg") == 0) {
        argument->passing = NTL_VM_PASS_RECORD;
        argument->record = *name == 's' ? NTL_VM_SELF : NTL_VM_MESSAGE;
        handler->reference_count++;
    } else if (strcmp(name, "entity") == 0) {
        argument->passing = NTL_VM_PASS_ENTITY;
    } else if (strcmp(name, "receiver") == 0) {
        argument->passing = NTL_VM_PASS_RECEIVER;
    } else if (strcmp(name, "__ntl_unused") == 0) {
        argument->passing = NTL_VM_PASS_NIL;
    } else {
        const ntl_field *field =
            find_number(lua, handler, after_prefix(name, "__ntl"), &argument->record);
        argument->passing = NTL_VM_PASS_NUMBER;
        argument->offset = field->offset;
        argument->kind = (uint8_t)field->type->kind;
    }
}

/* Pops the function. */
static void bind_handler(lua_State *lua, const ntl_handler *declared, ntl_vm_handler *handler)
{
    *handler = (ntl_vm_handler){.ids = {declared->component, declared->message}};
    const char *name;
    for (int i = 1; (name = lua_getlocal(lua, NULL, i)); i++) {
        const char *result_name = after_prefix(name, "__ntl_result");
        if (result_name) {
            bind_result(lua, result_name, handler);
        } else {
            bind_argument(lua, name, handler);
        }
    }
    if (handler->result_count) {
        lua_Debug function;
        lua_pushvalue(lua, -1);
        lua_getinfo(lua, ">S", &function);
        handler->file = function.source + 1;
    }
    handler->slot = ntl_vm_keep(lua);
}

void ntl_vm_bind_handlers(lua_State *lua, int index)
{
    ntl_script *script = ntl_vm_of(lua);
    const ntl_schema *schema = script->context->schema;
    script->handlers = lua_newuserdatauv(lua, schema->handler_count * sizeof(ntl_vm_handler), 0);
    ntl_vm_keep(lua);
    for (uint32_t i = 0; i < schema->handler_count; i++) {
        /* A native handler has no function, and the registry must have no holes. */
        if (lua_rawgeti(lua, index, i) == LUA_TNIL) {
            lua_pop(lua, 1);
            lua_pushboolean(lua, false);
        }
        bind_handler(lua, &schema->handlers[i], &script->handlers[i]);
    }
}

int ntl_vm_refuse_result(lua_State *lua)
{
    const ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_vm_call *call = lua_touserdata(lua, 1);
    const ntl_vm_result *result = &call->handler->results[lua_tointeger(lua, 2)];
    const ntl_type *owner = ntl_type_of(context->schema, call->handler->ids[result->record]);
    ntl_vm_store(lua, 3,
                 &(ntl_vm_cell){ntl_vm_result_address(call, result), result->field->type,
                                owner->name, result->field->name});
    return 0;
}
