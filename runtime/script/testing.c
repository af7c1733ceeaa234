#include "script/testing.h"

#include "script/budget.h"
#include "script/declaration.h"
#include "script/reference.h"
#include "script/run.h"
#include "script/text.h"

#include <math.h>

#define USUAL_TICK_SECONDS (1.0 / 60)

/* A message that was emitted. The event sink cannot raise an error, so this is not Lua's memory. */
typedef struct event {
    struct event *next;
    size_t size; /* of all of this */
    ntl_id message;
    uint64_t value[]; /* and then what it points to */
} event;

typedef struct test_run {
    ntl_context *context;
    size_t index;
    event *events; /* those not yet taken, the oldest first */
    event **end;
    size_t bytes; /* that they count as against limits.event_bytes */
    bool overflowed;
} test_run;

static size_t counted_bytes(size_t size)
{
    return size - sizeof(event) + sizeof(ntl_id);
}

static void collect(void *target, ntl_id message, const void *value, uint32_t size, uint64_t tick)
{
    (void)tick;
    test_run *run = target;
    const ntl_context *context = run->context;
    const ntl_type *type = ntl_message_of(context, message);
    size_t start = type->grows ? ntl_round_up(size, sizeof(uint64_t)) : size;
    size_t whole =
        sizeof(event) + start + (type->grows ? ntl_outside_bytes(context->schema, type, value) : 0);
    event *added = run->bytes + counted_bytes(whole) <= context->limits.event_bytes
                       ? ntl_allocate(&context->allocator, whole)
                       : NULL;
    if (!added) {
        run->overflowed = true;
        return;
    }
    *added = (event){.size = whole, .message = message};
    memcpy(added->value, value, size);
    if (type->grows) {
        ntl_flatten(context->schema, type, added->value, (unsigned char *)added->value + start);
    }
    *run->end = added;
    run->end = &added->next;
    run->bytes += counted_bytes(whole);
}

/* Frees the events of that message, or all for zero. */
static void drop_events(test_run *run, ntl_id message)
{
    for (run->end = &run->events; *run->end;) {
        event *next = *run->end;
        if (message && next->message != message) {
            run->end = &next->next;
            continue;
        }
        *run->end = next->next;
        run->bytes -= counted_bytes(next->size);
        ntl_release(&run->context->allocator, next, next->size);
    }
}

/* The upvalue is the run. */
static int test_emitted(lua_State *lua)
{
    test_run *run = lua_touserdata(lua, lua_upvalueindex(1));
    ntl_id wanted = ntl_vm_to_id(lua, 1, NTL_FIRST_MESSAGE);
    if (!wanted && lua_gettop(lua) > 0) {
        ntl_vm_raise_argument(lua, 1, "emitted", "the name of a message");
    }
    if (run->overflowed) {
        ntl_vm_raise(lua, "more was emitted than there is room for; call emitted() more often");
    }
    lua_newtable(lua);
    lua_Integer count = 0;
    for (const event *next = run->events; next; next = next->next) {
        if (!wanted || next->message == wanted) {
            ntl_vm_push_free(lua, ntl_message_of(run->context, next->message), next->message,
                             next->value, false);
            lua_rawseti(lua, -2, ++count);
        }
    }
    drop_events(run, wanted);
    return 1;
}

static int test_tick(lua_State *lua)
{
    if (!lua_isnoneornil(lua, 1) && lua_type(lua, 1) != LUA_TNUMBER) {
        ntl_vm_raise_argument(lua, 1, "tick", "a number of seconds");
    }
    double seconds = luaL_optnumber(lua, 1, USUAL_TICK_SECONDS);
    if (!isfinite(seconds) || seconds < 0) {
        ntl_vm_raise(lua, "tick takes a finite time of zero or more, not %g", seconds);
    }
    ntl_advance(ntl_vm_of(lua)->context, seconds);
    ntl_vm_check_runaway(lua);
    return 0;
}

static int run_test(lua_State *lua)
{
    const test_run *run = lua_touserdata(lua, 1);
    ntl_vm_push_slot(lua, NTL_VM_TESTS);
    lua_rawgeti(lua, -1, (lua_Integer)run->index);
    lua_pushcfunction(lua, test_tick);
    lua_pushvalue(lua, 1);
    lua_pushcclosure(lua, test_emitted, 1);
    lua_call(lua, 2, 0);
    return ntl_vm_settle(lua);
}

void ntl_script_run_test(ntl_context *context, size_t index)
{
    test_run run = {.context = context, .index = index, .end = &run.events};
    ntl_event_sink event_sink = context->hooks.event_sink;
    context->hooks.event_sink = (ntl_event_sink){collect, &run};
    ntl_vm_run(context->hooks.script, NTL_VM_TESTING, run_test, &run,
               &context->schema->tests[index]);
    context->hooks.event_sink = event_sink;
    drop_events(&run, 0);
}
