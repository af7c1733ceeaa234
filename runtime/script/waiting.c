#include "script/waiting.h"

#include "dispatch/keeping.h"
#include "dispatch/waiting.h"
#include "script/arguments.h"
#include "script/declaration.h"
#include "script/kept.h"
#include "script/keyed.h"
#include "script/reference.h"

/* ntlc has rewritten each call that a handler can wait in. */
static int refuse_waiting(lua_State *lua)
{
    ntl_vm_raise(lua, "cannot wait here: only a handler can, and the functions that it calls");
}

void ntl_vm_open_waiting(lua_State *lua)
{
    static const char names[][8] = {"wait", "await"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        /* An upvalue makes them two functions, each with a name of its own. */
        lua_pushboolean(lua, true);
        lua_pushcclosure(lua, refuse_waiting, 1);
        lua_setfield(lua, -2, names[i]);
    }
}

ntl_id ntl_vm_check_any_message(lua_State *lua, int index, const char *who)
{
    ntl_id id = ntl_vm_to_id(lua, index, NTL_FIRST_MESSAGE);
    return id ? id : ntl_vm_check_message(lua, index, who).id;
}

/* NULL for a library that loads, or a test. They may call what could wait, as long as it does not.
 */
static ntl_context *handling_context(lua_State *lua)
{
    const ntl_script *script = ntl_vm_of(lua);
    return script->mode == NTL_VM_HANDLING && script->context->storage.runs ? script->context
                                                                            : NULL;
}

static ntl_context *waiting_context(lua_State *lua)
{
    ntl_context *context = handling_context(lua);
    if (!context) {
        refuse_waiting(lua);
    }
    return context;
}

static void raise_unless(lua_State *lua, bool has_succeeded)
{
    if (!has_succeeded) {
        ntl_vm_raise_refusal(lua);
    }
}

static int enter(lua_State *lua)
{
    ntl_context *context = handling_context(lua);
    int64_t site = context ? ntl_body_enter(context, (uint64_t)lua_tointeger(lua, 1)) : 0;
    raise_unless(lua, site >= 0);
    lua_pushinteger(lua, site);
    return 1;
}

static double check_seconds(lua_State *lua, int index)
{
    if (!lua_isnoneornil(lua, index) && lua_type(lua, index) != LUA_TNUMBER) {
        ntl_vm_raise(lua, "the time of a wait must be a number of seconds");
    }
    return lua_tonumber(lua, index);
}

static int begin_wait(lua_State *lua)
{
    raise_unless(lua, ntl_body_wait(waiting_context(lua), check_seconds(lua, 1)));
    return 0;
}

static int begin_await(lua_State *lua)
{
    ntl_context *context = waiting_context(lua);
    ntl_id message = ntl_vm_to_id(lua, 1, NTL_FIRST_MESSAGE);
    if (message < NTL_FIRST_DECLARED_MESSAGE) {
        ntl_vm_raise(lua, "await needs the name of a message that the game declares");
    }
    raise_unless(lua,
                 ntl_body_await(context, message, !lua_isnoneornil(lua, 2), check_seconds(lua, 2)));
    return 0;
}

static int is_waiting(lua_State *lua)
{
    const ntl_context *context = handling_context(lua);
    lua_pushboolean(lua, context && ntl_body_is_waiting(context));
    return 1;
}

static int keep(lua_State *lua)
{
    int count = lua_gettop(lua) - 2;
    ntl_vm_expect_intact(lua, count >= 0);
    ntl_kept *values = ntl_body_keep_frame(waiting_context(lua), (uint64_t)lua_tointeger(lua, 1),
                                           (uint32_t)lua_tointeger(lua, 2), (uint32_t)count);
    raise_unless(lua, values);
    for (int i = 0; i < count; i++) {
        values[i] = ntl_vm_keep_value(lua, 3 + i);
    }
    return 0;
}

static int suspend(lua_State *lua)
{
    raise_unless(lua, ntl_body_suspend(waiting_context(lua)));
    return 0;
}

static ntl_context *resumed_context(lua_State *lua)
{
    ntl_context *context = waiting_context(lua);
    ntl_vm_expect_intact(lua, context->storage.runs->going);
    return context;
}

static int restore(lua_State *lua)
{
    ntl_vm_push_kept(lua, ntl_next_kept(resumed_context(lua)->storage.runs));
    return 1;
}

static int reply(lua_State *lua)
{
    const ntl_context *context = resumed_context(lua);
    ntl_id message;
    const void *value = ntl_body_reply(context, &message);
    if (!value) {
        lua_pushnil(lua);
        return 1;
    }
    ntl_vm_push_free(lua, ntl_message_of(context, message), message, value, false);
    return 1;
}

static int has_passed(lua_State *lua)
{
    lua_pushboolean(lua, ntl_body_reply_has_passed(resumed_context(lua)));
    return 1;
}

/* As ntl_still_has. */
static int still_has(lua_State *lua)
{
    const ntl_vm_reference *reference = ntl_vm_to(lua, 1, NTL_VM_REFERENCE);
    bool has = reference != NULL;
    if (reference) {
        ntl_vm_cell cell = ntl_vm_resolve(lua, reference);
        ntl_vm_cell item;
        if (cell.type->kind == NTL_KIND_MAP) {
            has = ntl_vm_find_keyed(lua, &cell, 2, &item);
        } else if (ntl_is_sequence(cell.type) && !cell.type->index) {
            has = lua_tointeger(lua, 2) <= ntl_item_count(cell.type, cell.address);
        }
    }
    lua_pushboolean(lua, has);
    return 1;
}

int ntl_vm_waiting_helpers(lua_State *lua)
{
    static const lua_CFunction helpers[] = {enter,      begin_wait, begin_await, is_waiting,
                                            keep,       suspend,    restore,     reply,
                                            has_passed, still_has};
    for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++) {
        lua_pushcfunction(lua, helpers[i]);
    }
    return sizeof helpers / sizeof *helpers;
}
