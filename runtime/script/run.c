#include "script/run.h"

#include "platform/c_locale.h"
#include "script/budget.h"
#include "script/handler.h"
#include "script/heap.h"
#include "script/held.h"
#include "script/lane_proxy.h"
#include "script/reference.h"

/* What an entry into Lua puts back at its end. */
typedef struct ntl_vm_frame {
    ntl_vm_level *outer;
    ntl_vm_mode outer_mode;
    void *outer_locale;
    uint32_t references;
    uint32_t values;
    uint32_t vectors;
    uint32_t visits;
    uint32_t proxies;
} ntl_vm_frame;

enum {
    /* All that a level's stack holds while it is not in use. */
    MESSAGE_HANDLER = 1,
    FIRST_RESULT, /* also in run_rows, after its argument */
    /* Room for the message handler, the body, its arguments, and the pushing of those. */
    ENTRY_STACK = NTL_VM_MOST_ARGUMENTS + 9
};

static int make_level(lua_State *lua)
{
    ntl_vm_level **link = lua_touserdata(lua, 1);
    ntl_vm_level *level = lua_newuserdatauv(lua, sizeof *level, 1);
    *level = (ntl_vm_level){.lua = lua_newthread(lua)};
    lua_setiuservalue(lua, -2, 1);
    if (lua_checkstack(level->lua, ENTRY_STACK)) {
        lua_pushcfunction(level->lua, ntl_vm_record_error);
        ntl_vm_keep(lua);
        *link = level;
    }
    return 0;
}

/* Reports a fault and returns false if memory runs out. */
NTL_INLINE_NEVER bool add_level(ntl_script *script, ntl_vm_level **link)
{
    lua_State *lua = script->main;
    int top = lua_gettop(lua);
    lua_pushcfunction(lua, make_level);
    lua_pushlightuserdata(lua, link);
    lua_pcall(lua, 1, 0, 0);
    lua_settop(lua, top);
    if (!*link) {
        ntl_vm_report(script, LUA_ERRMEM, NULL, (ntl_place){0});
        script->heap.refused = 0;
    }
    return *link != NULL;
}

static inline void set_level(ntl_script *script, ntl_vm_level *level)
{
    script->level = level;
    script->lua = level ? level->lua : script->main;
    atomic_store_explicit(&script->interrupter->running, level ? level->lua : NULL,
                          memory_order_release);
}

NTL_INLINE_ALWAYS bool enter(ntl_script *script, ntl_vm_frame *frame, ntl_vm_mode mode)
{
    ntl_vm_level *outer = script->level;
    ntl_vm_level **link = outer ? &outer->inner : &script->outermost;
    if (NTL_UNLIKELY(!*link) && !add_level(script, link)) {
        return false;
    }
    *frame = (ntl_vm_frame){.outer = outer,
                            .outer_mode = script->mode,
                            .outer_locale = outer ? NULL : ntl_c_locale_swap(script->locale),
                            .references = script->references.used,
                            .values = script->values.used,
                            .vectors = script->vectors.used,
                            .visits = script->visits.used,
                            .proxies = script->proxies.used};
    set_level(script, *link);
    script->mode = mode;
    return true;
}

/* Gives back what a body took. */
NTL_INLINE_ALWAYS void give_back(ntl_script *script, const ntl_vm_frame *frame)
{
    ntl_vm_return_fuel(script);
    if (script->references.used != frame->references) {
        ntl_vm_release_references(script, frame->references);
    }
    ntl_vm_release_held(script);
    if (script->proxies.used != frame->proxies) {
        ntl_vm_release_proxies(script, frame->proxies);
    }
    script->values.used = frame->values;
    script->vectors.used = frame->vectors;
    script->visits.used = frame->visits;
    if (!frame->outer) {
        script->heap.unpaid_bytes = 0;
    }
}

NTL_INLINE_ALWAYS void leave(ntl_script *script, const ntl_vm_frame *frame, int status,
                             ntl_place fallback)
{
    ntl_vm_level *level = script->level;
    if (NTL_UNLIKELY(status != LUA_OK)) {
        lua_settop(level->lua, MESSAGE_HANDLER);
    }
    give_back(script, frame);
    script->mode = frame->outer_mode;
    set_level(script, frame->outer);
    if (!frame->outer) {
        ntl_c_locale_swap(frame->outer_locale);
        if (NTL_UNLIKELY(ntl_vm_has_many_spares(&script->heap))) {
            ntl_vm_free_spares(script);
        }
    }
    if (NTL_UNLIKELY(status != LUA_OK)) {
        ntl_vm_report(script, status, level, fallback);
    }
    level->has_error = false;
    if (NTL_UNLIKELY(script->heap.refused)) {
        ntl_vm_drop_staged(script);
        lua_gc(script->lua, LUA_GCCOLLECT);
        script->heap.refused = 0;
    }
}

bool ntl_vm_run(ntl_script *script, ntl_vm_mode mode, lua_CFunction function, void *argument,
                const ntl_test *test)
{
    ntl_vm_frame frame;
    if (!enter(script, &frame, mode)) {
        return false;
    }
    ntl_budget *budget = &script->context->dispatch.budget;
    ntl_caller caller = budget->caller;
    budget->caller = NTL_CALLER_LUA;
    lua_pushcfunction(script->lua, function);
    lua_pushlightuserdata(script->lua, argument);
    int status = lua_pcall(script->lua, 1, 0, MESSAGE_HANDLER);
    budget->caller = caller;
    leave(script, &frame, status, test ? (ntl_place){test->file, test->line} : (ntl_place){0});
    return status == LUA_OK;
}

static int make_arguments(lua_State *lua)
{
    luaL_checkstack(lua, ENTRY_STACK, NULL);
    return ntl_vm_push_arguments(lua, lua_touserdata(lua, 1));
}

/* Stores and pops a handler's results, of which a `return` in the body leaves none. Returns -1, or
 * else the index of one that does not fit, and then pops nothing. */
NTL_INLINE_ALWAYS int store_results(lua_State *lua, const ntl_vm_call *call)
{
    int count = call->handler->result_count;
    for (int i = 0; i < count; i++) {
        const ntl_vm_result *result = &call->handler->results[i];
        if (NTL_UNLIKELY(!ntl_vm_store_number(lua, FIRST_RESULT + i, result->field->type,
                                              ntl_vm_result_address(call, result)))) {
            return lua_isnone(lua, FIRST_RESULT) ? -1 : i;
        }
    }
    if (count) {
        lua_settop(lua, FIRST_RESULT - 1);
    }
    return -1;
}

/* Pushes a call of three arguments, which raises the error that the result's assignment would
 * have. Returns the place of that. */
static ntl_place push_refusal(lua_State *lua, ntl_vm_call *call, int number)
{
    lua_pushcfunction(lua, ntl_vm_refuse_result);
    lua_pushlightuserdata(lua, call);
    lua_pushinteger(lua, number);
    lua_pushvalue(lua, FIRST_RESULT + number);
    return (ntl_place){call->handler->file, call->handler->results[number].line};
}

static inline const ntl_vm_handler *handler_of(const ntl_context *context, const ntl_step *step)
{
    return &context->hooks.script->handlers[step->handler - context->storage.shapes.handlers];
}

void ntl_vm_run_handler(ntl_context *context, ntl_entity entity, void *self, void *message)
{
    ntl_script *script = context->hooks.script;
    /* Each level may use much of the C stack, so every nested entry checks it. */
    bool may_run = !context->dispatch.runaway &&
                   (!script->level || ntl_may_nest(context, context->head.nesting - 1));
    ntl_vm_frame frame;
    if (!may_run || !enter(script, &frame, NTL_VM_HANDLING)) {
        return;
    }
    lua_State *lua = script->lua;
    const ntl_vm_handler *handler = handler_of(context, context->head.delivery->step);
    ntl_vm_call call = {handler, entity, {self, message}};
    ntl_vm_push_slot(lua, handler->slot);
    int status = LUA_OK;
    if (script->references.used + handler->reference_count <= script->references.made) {
        ntl_vm_push_arguments(lua, &call);
    } else {
        lua_pushcfunction(lua, make_arguments);
        lua_pushlightuserdata(lua, &call);
        status = lua_pcall(lua, 1, LUA_MULTRET, MESSAGE_HANDLER);
    }
    if (status == LUA_OK) {
        status = lua_pcall(lua, handler->argument_count, handler->result_count ? LUA_MULTRET : 0,
                           MESSAGE_HANDLER);
    }
    ntl_place place = {0};
    int refused = status == LUA_OK ? store_results(lua, &call) : -1;
    if (NTL_UNLIKELY(refused >= 0)) {
        place = push_refusal(lua, &call, refused);
        status = lua_pcall(lua, 3, 0, MESSAGE_HANDLER);
    }
    leave(script, &frame, status, place);
}

typedef struct tick_rows {
    ntl_vm_frame frame;
    ntl_delivery delivery;
    uint32_t location;
    ntl_place place; /* of a result that was refused */
} tick_rows;

/* Returns early, at the step that it has run, if the pipe has changed under it. */
static int run_rows(lua_State *lua)
{
    tick_rows *rows = lua_touserdata(lua, 1);
    ntl_script *script = ntl_vm_of(lua);
    ntl_context *context = script->context;
    ntl_delivery *delivery = &rows->delivery;
    const ntl_step *pipe = delivery->step;
    const ntl_vm_handler *first = handler_of(context, pipe);
    unsigned char *chunk = ntl_delivery_chunk(context, rows->location);
    uint32_t shape_key = ntl_tick_shape_key(context, delivery->entity);
    luaL_checkstack(lua, ENTRY_STACK, NULL);
    do {
        for (const ntl_step *step = pipe; step->function; step++) {
            void *self = ntl_delivery_enter(delivery, step, chunk, rows->location, step->size);
            const ntl_vm_handler *handler = step == pipe ? first : handler_of(context, step);
            ntl_vm_call call = {handler, delivery->entity, {self, delivery->message}};
            ntl_vm_push_slot(lua, handler->slot);
            lua_call(lua, ntl_vm_push_arguments(lua, &call),
                     handler->result_count ? LUA_MULTRET : 0);
            int refused = store_results(lua, &call);
            if (NTL_UNLIKELY(refused >= 0)) {
                rows->place = push_refusal(lua, &call, refused);
                lua_call(lua, 3, 0);
            }
            if (ntl_delivery_is_disturbed(context, delivery) ||
                NTL_UNLIKELY(script->heap.refused)) {
                return 0;
            }
            give_back(script, &rows->frame);
        }
        rows->location++;
    } while (ntl_tick_next(context, delivery->message, shape_key, &delivery->entity));
    return 0;
}

ntl_status ntl_vm_run_ticks(ntl_context *context, ntl_entity entity, const ntl_step *pipe,
                            void *message, uint32_t location)
{
    ntl_script *script = context->hooks.script;
    tick_rows rows = {.delivery.step = pipe, .location = location};
    ntl_delivery_begin(context, &rows.delivery, entity, message);
    if (enter(script, &rows.frame, NTL_VM_HANDLING)) {
        lua_pushcfunction(script->lua, run_rows);
        lua_pushlightuserdata(script->lua, &rows);
        int status = lua_pcall(script->lua, 1, 0, MESSAGE_HANDLER);
        leave(script, &rows.frame, status, rows.place);
    }
    return ntl_delivery_finish(context);
}

int ntl_vm_settle(lua_State *lua)
{
    ntl_context *context = ntl_vm_of(lua)->context;
    ntl_vm_check_runaway(lua);
    if (context->head.unsettled) {
        ntl_settle(context);
        ntl_vm_check_runaway(lua);
    }
    return 0;
}
