#include "script/handler.h"

#include "script/reference.h"

static const char *after_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

static ntl_vm_preload find_preload(lua_State *lua, const ntl_handler *declared, const char *name)
{
    static const char prefixes[NTL_VM_RECORD_COUNT][12] = {"__ntl_self_", "__ntl_msg_"};
    const ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_type *types[] = {ntl_component_of(context, declared->component)->type,
                               ntl_message_of(context, declared->message)};
    for (int i = 0; i < NTL_VM_RECORD_COUNT; i++) {
        const char *field_name = after_prefix(name, prefixes[i]);
        const ntl_field *field = field_name ? ntl_find_field(types[i], field_name) : NULL;
        if (field && ntl_vm_is_number(field->type->kind)) {
            return (ntl_vm_preload){field->offset, (uint8_t)i, (uint8_t)field->type->kind};
        }
    }
    ntl_vm_raise(lua, "the schema's Lua text is damaged; run ntlc again");
}

/* Pops the function. */
static void adopt(lua_State *lua, const ntl_handler *declared, ntl_vm_handler *handler)
{
    *handler = (ntl_vm_handler){.reference_count = NTL_VM_RECORD_COUNT,
                                .ids = {declared->component, declared->message}};
    const char *name;
    for (int i = 0; i < NTL_VM_MOST_ARGUMENTS && (name = lua_getlocal(lua, NULL, i + 1)); i++) {
        if (i > NTL_VM_RECORD_COUNT) {
            handler->preloads[handler->preload_count++] = find_preload(lua, declared, name);
        } else if (i < NTL_VM_RECORD_COUNT && strcmp(name, "__ntl_unused") == 0) {
            handler->ids[i] = 0;
            handler->reference_count--;
        }
    }
    handler->slot = ntl_vm_keep(lua);
}

void ntl_vm_adopt_handlers(lua_State *lua, int index)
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
        adopt(lua, &schema->handlers[i], &script->handlers[i]);
    }
}

int ntl_vm_push_arguments(lua_State *lua, const ntl_vm_call *call)
{
    const ntl_vm_handler *handler = call->handler;
    for (int i = 0; i < NTL_VM_RECORD_COUNT; i++) {
        if (handler->ids[i]) {
            ntl_vm_push_whole(lua, handler->ids[i], call->records[i]);
        } else {
            lua_pushnil(lua);
        }
    }
    ntl_vm_push_entity(lua, call->entity);
    for (int i = 0; i < handler->preload_count; i++) {
        ntl_vm_preload preload = handler->preloads[i];
        ntl_vm_push_number(lua, (ntl_kind)preload.kind,
                           call->records[preload.record] + preload.offset);
    }
    return NTL_VM_RECORD_COUNT + 1 + handler->preload_count;
}
