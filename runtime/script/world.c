#include "script/world.h"

#include "schema/opened.h"
#include "script/arguments.h"
#include "script/assign.h"
#include "script/budget.h"
#include "script/find.h"
#include "script/prototypes.h"
#include "script/reference.h"
#include "script/selectors.h"
#include "script/text.h"
#include "storage/selectors.h"

enum {
    /* Arguments and results of up to this size need no memory of Lua's: a few usual strings. */
    USUAL_CALL_BYTES = 1024
};

static int world_spawn(lua_State *lua)
{
    ntl_context *context = ntl_vm_world(lua, "spawn");
    ntl_id prototype = ntl_vm_check_prototype(lua, 1, "spawn");
    ntl_vm_initializers initializers;
    ntl_vm_check_initializers(lua, 2, "spawn", &initializers);
    ntl_entity entity = ntl_body_spawn(context, prototype, initializers.items, initializers.count);
    ntl_vm_check_status(lua, entity ? NTL_OK : NTL_FAILED);
    ntl_vm_push_entity(lua, entity);
    return 1;
}

static int world_broadcast(lua_State *lua)
{
    ntl_context *context = ntl_vm_world(lua, "broadcast");
    ntl_vm_message message = ntl_vm_check_message(lua, 1, "broadcast");
    lua_Integer families =
        lua_isnoneornil(lua, 2) ? 0 : ntl_vm_check_integer(lua, 2, "broadcast", "families");
    ntl_vm_check_status(
        lua, ntl_body_broadcast(context, (ntl_families)families, message.id, message.value));
    return 0;
}

static int world_emit(lua_State *lua)
{
    ntl_context *context = ntl_vm_world(lua, "emit");
    ntl_vm_message message = ntl_vm_check_message(lua, 1, "emit");
    ntl_body_emit(context, message.id, message.value);
    return 0;
}

static int world_cancel(lua_State *lua)
{
    ntl_context_cancel(ntl_vm_world(lua, "cancel"));
    return 0;
}

static int world_unpost(lua_State *lua)
{
    ntl_context *context = ntl_vm_world(lua, "unpost");
    lua_Integer timer =
        lua_isnoneornil(lua, 1) ? 0 : ntl_vm_check_integer(lua, 1, "unpost", "what post returned");
    lua_pushboolean(lua, timer && ntl_context_unpost(context, timer));
    return 1;
}

static int world_now(lua_State *lua)
{
    lua_pushnumber(lua, ntl_context_now(ntl_vm_world(lua, "now")));
    return 1;
}

/* The upvalue of `each`'s iterator. */
typedef struct visit {
    ntl_query query;
    ntl_selection selection;
    lua_Integer position; /* in a snapshot */
} visit;

static int next_of_query(lua_State *lua)
{
    visit *self = lua_touserdata(lua, lua_upvalueindex(1));
    ntl_vm_push_entity(lua, ntl_body_each(&self->query));
    return 1;
}

static bool matches(ntl_context *context, const visit *self, ntl_entity entity)
{
    return ntl_body_alive(context, entity) &&
           ntl_held_is_selected(context, entity, self->selection.items, self->selection.count);
}

/* The second upvalue is the snapshot. */
static int next_of_snapshot(lua_State *lua)
{
    visit *self = lua_touserdata(lua, lua_upvalueindex(1));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++self->position) != LUA_TNIL &&
           !matches(ntl_vm_of(lua)->context, self, (uintptr_t)lua_touserdata(lua, -1))) {
        lua_pop(lua, 1);
    }
    return 1;
}

/* Rows move between a test's statements, which no query survives. The snapshot has every entity,
 * because one may come to be selected before its turn. */
static void push_snapshot(lua_State *lua, ntl_query *query)
{
    lua_newtable(lua);
    lua_Integer count = 0;
    for (ntl_entity entity; (entity = ntl_body_each(query));) {
        ntl_vm_push_entity(lua, entity);
        lua_rawseti(lua, -2, ++count);
    }
    ntl_vm_pay(lua, (uint64_t)count / NTL_ITEMS_PER_STEP);
}

/* Pushes the iterator, or for a test only its first upvalue. */
static visit *push_visit(lua_State *lua, bool testing)
{
    ntl_vm_pool *pool = &ntl_vm_of(lua)->visits;
    visit *self = ntl_vm_reuse(lua, pool);
    if (self) {
        return self;
    }
    self = lua_newuserdatauv(lua, sizeof *self, 0);
    if (!testing) {
        lua_pushcclosure(lua, next_of_query, 1);
        ntl_vm_add_to_pool(lua, pool, self);
    }
    return self;
}

static int world_each(lua_State *lua)
{
    ntl_context *context = ntl_vm_world(lua, "each");
    int count = lua_gettop(lua);
    bool testing = ntl_vm_of(lua)->mode == NTL_VM_TESTING;
    visit *self = push_visit(lua, testing);
    self->position = 0;
    ntl_vm_check_selectors(lua, 1, count, &self->selection);
    ntl_vm_check_runaway(lua);
    ntl_body_select(&self->query, context, self->selection.items,
                    testing ? 0 : self->selection.count);
    if (testing) {
        push_snapshot(lua, &self->query);
        lua_pushcclosure(lua, next_of_snapshot, 2);
    }
    return 1;
}

void ntl_vm_open_world(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"spawn", world_spawn},   {"broadcast", world_broadcast},
                                         {"emit", world_emit},     {"cancel", world_cancel},
                                         {"unpost", world_unpost}, {"now", world_now},
                                         {"each", world_each},     {NULL, NULL}};
    luaL_setfuncs(lua, functions, 0);
    luaL_setfuncs(lua, ntl_vm_prototype_functions, 0);
    luaL_setfuncs(lua, ntl_vm_find_functions, 0);
}

/* The upvalue is the function's index. It may run handlers, so scratch memory will not do. */
static int call_function(lua_State *lua)
{
    ntl_context *context = ntl_vm_world(lua, "globals");
    uint32_t index = (uint32_t)lua_tointeger(lua, lua_upvalueindex(1));
    const ntl_function *function = &context->schema->functions[index];
    const ntl_type *parameters = function->arguments;
    int count = lua_gettop(lua);
    if ((uint32_t)count != parameters->count) {
        ntl_vm_raise(lua, "globals.%s takes %lu argument%s, not %d", function->name,
                     (unsigned long)parameters->count, parameters->count == 1 ? "" : "s", count);
    }

    _Alignas(uint64_t) unsigned char usual[USUAL_CALL_BYTES];
    size_t result_offset = ntl_round_up(parameters->size, sizeof(uint64_t));
    size_t size = result_offset + (function->result ? function->result->size : 0);
    unsigned char *memory = size <= sizeof usual ? usual : lua_newuserdatauv(lua, size, 0);
    memset(memory, 0, size);
    void *result = function->result ? memory + result_offset : NULL;
    if (parameters->grows) {
        memory = ntl_vm_push_free(lua, parameters, 0, NULL, false)->cell.address;
    }
    for (int i = 0; i < count; i++) {
        const ntl_field *field = &parameters->fields[i];
        ntl_vm_cell cell = {memory + field->offset, field->type, function->name, field->name};
        ntl_vm_store(lua, i + 1, &cell);
    }
    /* The result is owned, so it must have its owner before anything can raise an error. */
    bool is_owned = result && function->result->grows;
    if (is_owned) {
        result = ntl_vm_push_free(lua, function->result, 0, NULL, false)->cell.address;
    }
    ntl_vm_check_status(lua, ntl_body_call(context, index, memory, result));
    if (!result) {
        return 0;
    }
    if (!is_owned || !ntl_is_aggregate(function->result)) {
        ntl_vm_push_copy(lua, function->result, result);
    }
    return 1;
}

void ntl_vm_open_globals(lua_State *lua)
{
    const ntl_schema *schema = ntl_vm_of(lua)->context->schema;
    lua_newtable(lua);
    for (uint32_t i = 0; i < schema->function_count; i++) {
        if (!ntl_is_removed_name(schema->functions[i].name)) {
            lua_pushinteger(lua, i);
            lua_pushcclosure(lua, call_function, 1);
            lua_setfield(lua, -2, schema->functions[i].name);
        }
    }
    ntl_vm_set_slot(lua, NTL_VM_FUNCTIONS);

    ntl_vm_reference *globals =
        ntl_vm_push_object(lua, sizeof *globals, 0, NTL_VM_REFERENCE_METATABLE);
    *globals = (ntl_vm_reference){.tag = NTL_VM_REFERENCE,
                                  .lifetime = NTL_VM_GLOBALS,
                                  .cell = {.type = schema->globals, .owner = "globals"},
                                  .root = {.instance = NTL_VM_IN_GLOBALS}};
    lua_setfield(lua, -2, "globals");
}
