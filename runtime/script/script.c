/* Opening the VM: its environment, the schema's bodies and its libraries.
 *
 * A schema's Lua text returns plain data, which ntlc/emit/script.c writes:
 *
 *     { format = 2, libraries = { "=1", "Dice" },
 *       modules = { { "json", "lib/json.lua" } },
 *       chunks = { { file = "rules.ntl", module = false, code = "..." } } }
 *
 * The libraries are in the order in which they load. A chunk is called with three tables, to put
 * its handlers, tests and libraries in, and with the helpers that ntlc's insertions call. */
#include "script/script.h"

#include "dispatch/binding.h"
#include "platform/c_locale.h"
#include "schema/lua_abi.h"
#include "script/access.h"
#include "script/budget.h"
#include "script/builtins.h"
#include "script/entity.h"
#include "script/fields.h"
#include "script/freeze.h"
#include "script/handler.h"
#include "script/heap.h"
#include "script/held.h"
#include "script/kept.h"
#include "script/lane_proxy.h"
#include "script/libraries.h"
#include "script/math.h"
#include "script/order.h"
#include "script/run.h"
#include "script/schema_names.h"
#include "script/strings.h"
#include "script/tables.h"
#include "script/text.h"
#include "script/vector_keys.h"
#include "script/vector_methods.h"
#include "script/waiting.h"
#include "script/world.h"

#include <string.h>

enum {
    /* Replay logs hold these texts. A chunk of the first format takes only the first helpers. */
    FIRST_FORMAT = 1,
    SCRIPT_FORMAT = 2
};

/* The stack while the bodies load. */
enum {
    DATA = 1,
    HANDLERS,
    TESTS,
    LIBRARIES
};

/* The pieces of the text that are yet to be read. */
typedef struct source {
    const char *const *pieces;
    uint32_t count;
} source;

/* A constant or a library may be nil, and so is not in the environment either. */
static int refuse_reading(lua_State *lua)
{
    const ntl_schema *schema = ntl_vm_of(lua)->context->schema;
    if (ntl_is_absent_standard_name(luaL_checkstring(lua, 2)) || ntl_vm_names_library(lua, 2)) {
        return 0;
    }
    for (uint32_t i = 0; i < schema->constant_count; i++) {
        if (strcmp(schema->constants[i].name, luaL_checkstring(lua, 2)) == 0) {
            return 0;
        }
    }
    ntl_vm_raise(lua, "%s is not defined", ntl_vm_push_key(lua, 2));
}

static int refuse_writing(lua_State *lua)
{
    ntl_vm_raise(lua, "cannot assign to the global %s: declare a local, or keep state in a field",
                 ntl_vm_push_key(lua, 2));
}

static const char *read_piece(lua_State *lua, void *data, size_t *size)
{
    (void)lua;
    source *rest = data;
    *size = 0;
    const char *piece = NULL;
    for (; *size == 0 && rest->count; rest->count--) {
        piece = *rest->pieces++;
        *size = strlen(piece);
    }
    return piece;
}

static void expect_kind(lua_State *lua, int kind, int expected)
{
    ntl_vm_expect_intact(lua, kind == expected);
}

static void push_data(lua_State *lua, source *text)
{
    if (lua_load(lua, read_piece, text, "=the schema's Lua text", "t") != LUA_OK) {
        lua_error(lua);
    }
    lua_newtable(lua);
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 1);
    expect_kind(lua, lua_type(lua, -1), LUA_TTABLE);
    lua_getfield(lua, -1, "format");
    if (lua_tointeger(lua, -1) < FIRST_FORMAT || lua_tointeger(lua, -1) > SCRIPT_FORMAT) {
        ntl_vm_raise(lua, "the schema's Lua text is from another release of ntlc");
    }
    ntl_vm_of(lua)->is_first_format = lua_tointeger(lua, -1) == FIRST_FORMAT;
    lua_pop(lua, 1);
}

/* The argument is the source. */
static int open_environment(lua_State *lua)
{
    for (int slot = NTL_VM_TESTS; slot < NTL_VM_FIRST_FREE_SLOT; slot++) {
        lua_pushboolean(lua, false);
        ntl_vm_set_slot(lua, slot);
    }
    lua_newtable(lua);
    ntl_vm_set_slot(lua, NTL_VM_FILES);
    ntl_vm_open_budget(lua);
    ntl_vm_open_freezing(lua);
    push_data(lua, lua_touserdata(lua, 1));
    ntl_vm_set_slot(lua, NTL_VM_DATA);

    lua_newtable(lua);
    ntl_vm_open_fields(lua);
    ntl_vm_open_references(lua);
    ntl_vm_open_vectors(lua);
    ntl_vm_open_vector_keys(lua);
    ntl_vm_open_lane_proxies(lua);
    ntl_vm_open_entities(lua);
    ntl_vm_open_builtins(lua);
    ntl_vm_open_tables(lua);
    ntl_vm_open_text(lua);
    ntl_vm_open_strings(lua);
    ntl_vm_open_world(lua);
    ntl_vm_open_waiting(lua);
    ntl_vm_open_modules(lua);
    ntl_vm_open_globals(lua);
    ntl_vm_open_declarations(lua);
    ntl_vm_open_order(lua);

    ntl_vm_freeze(lua, -1);
    lua_pushcfunction(lua, refuse_reading);
    ntl_vm_make_strict(lua, -2);
    lua_getmetatable(lua, -1);
    lua_pushcfunction(lua, refuse_writing);
    lua_setfield(lua, -2, "__newindex");
    lua_pop(lua, 1);
    ntl_vm_set_slot(lua, NTL_VM_ENVIRONMENT);
    return 0;
}

/* Notes the name of the chunk on top, which Lua's messages cut short if it is long. */
static void note_file(lua_State *lua, const char *file)
{
    lua_Debug chunk;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &chunk);
    ntl_vm_push_slot(lua, NTL_VM_FILES);
    lua_pushstring(lua, file);
    lua_setfield(lua, -2, chunk.short_src);
    lua_pop(lua, 1);
}

/* The contents of frozen tables, which are quicker to read. ntlc lets no code assign to them. */
static void push_globals(lua_State *lua, bool is_module)
{
    static const char libraries[][8] = {"math", "string", "table"};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        ntl_vm_push_slot(lua, NTL_VM_ENVIRONMENT);
        lua_getfield(lua, -1, libraries[i]);
        ntl_vm_push_contents(lua, -1);
        lua_replace(lua, -3);
        lua_pop(lua, 1);
    }
    ntl_vm_push_slot(lua, is_module ? NTL_VM_MODULE_GLOBALS : NTL_VM_ENVIRONMENT);
    ntl_vm_push_contents(lua, -1);
}

static void run_chunk(lua_State *lua, int chunk)
{
    static const lua_CFunction helpers[] = {
        ntl_vm_refuel,  ntl_vm_proxy_at, ntl_vm_proxy_of_variable,
        ntl_vm_load_id, ntl_vm_guard,    ntl_vm_settle};
    expect_kind(lua, lua_getfield(lua, chunk, "file"), LUA_TSTRING);
    const char *file = lua_tostring(lua, -1);
    expect_kind(lua, lua_getfield(lua, chunk, "code"), LUA_TSTRING);
    lua_getfield(lua, chunk, "removable_counts");
    bool may_remove_counts = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    ntl_vm_load_code(lua, file, may_remove_counts);
    note_file(lua, file);
    lua_getfield(lua, chunk, "module");
    bool is_module = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    ntl_vm_push_slot(lua, is_module ? NTL_VM_MODULE_GLOBALS : NTL_VM_ENVIRONMENT);
    lua_setupvalue(lua, -2, 1);

    int function = lua_gettop(lua);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    for (int table = HANDLERS; table <= LIBRARIES; table++) {
        lua_pushvalue(lua, table);
    }
    for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++) {
        lua_pushcfunction(lua, helpers[i]);
    }
    lua_pushlightuserdata(lua, NULL);
    push_globals(lua, is_module);
    ntl_vm_push_key_helpers(lua);
    ntl_vm_push_power_helpers(lua);
    lua_pushcfunction(lua, ntl_vm_waiting_helpers); /* It stays the last. */
    lua_call(lua, lua_gettop(lua) - function, 0);
}

/* Readies the functions that the chunks put in a table. */
static void prepare_bodies(lua_State *lua, int table)
{
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        expect_kind(lua, lua_type(lua, -1), LUA_TFUNCTION);
        ntl_vm_share_fuel(lua, -1);
    }
}

static void load_bodies(lua_State *lua)
{
    for (int table = HANDLERS; table <= LIBRARIES; table++) {
        lua_newtable(lua);
    }
    const int chunks = LIBRARIES + 1;
    expect_kind(lua, lua_getfield(lua, DATA, "chunks"), LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(lua, chunks, i) == LUA_TTABLE; i++) {
        run_chunk(lua, chunks + 1);
        lua_settop(lua, chunks);
    }
    lua_settop(lua, LIBRARIES);
    for (int table = HANDLERS; table <= LIBRARIES; table++) {
        prepare_bodies(lua, table);
    }
    ntl_vm_bind_handlers(lua, HANDLERS);
    ntl_vm_bind_libraries(lua, LIBRARIES, DATA);
    lua_pushvalue(lua, TESTS);
    ntl_vm_set_slot(lua, NTL_VM_TESTS);
}

static void load_library(lua_State *lua, const char *name, lua_Integer position)
{
    ntl_script *script = ntl_vm_of(lua);
    ntl_vm_return_fuel(script);
    ntl_action_begin(script->context);
    script->heap.unpaid_bytes = 0;
    ntl_vm_load_library(lua, name, position);
}

static int load_schema(lua_State *lua)
{
    lua_settop(lua, 0);
    ntl_vm_push_slot(lua, NTL_VM_DATA);
    lua_pushboolean(lua, false);
    ntl_vm_set_slot(lua, NTL_VM_DATA);
    load_bodies(lua);
    const int names = LIBRARIES + 1;
    expect_kind(lua, lua_getfield(lua, DATA, "libraries"), LUA_TTABLE);
    for (lua_Integer i = 1; lua_rawgeti(lua, names, i) == LUA_TSTRING; i++) {
        load_library(lua, lua_tostring(lua, -1), i);
        lua_settop(lua, names);
    }
    if (lua_getfield(lua, DATA, "kept") == LUA_TTABLE) {
        ntl_vm_find_constants(lua, lua_gettop(lua));
    }
    return 0;
}

static void close_script(ntl_script *script)
{
    if (!script) {
        return;
    }
    ntl_vm_drop_staged(script);
    if (script->main) {
        lua_close(script->main);
    }
    ntl_vm_close_held(script);
    ntl_vm_free_spares(script);
    ntl_c_locale_close(script->locale);
    ntl_release(&script->context->allocator, script, sizeof *script);
}

/* An empty VM; or NULL, with the reason as the context's error. */
static ntl_script *create_script(ntl_context *context)
{
    ntl_script *script = ntl_allocate_zeroed(&context->allocator, sizeof *script);
    const char *mismatch = NULL;
    if (script) {
        script->context = context;
        script->interrupter =
            context->hooks.interrupter ? context->hooks.interrupter : &script->unwatched;
        if (!script->interrupter->hook) {
            script->interrupter->hook = ntl_vm_budget_hook;
        }
        script->heap.collect_at = context->limits.lua_bytes / 2;
        script->free_slot = NTL_VM_FIRST_FREE_SLOT;
        script->locale = ntl_c_locale_open();
        script->lua = script->locale ? ntl_vm_new_state(ntl_vm_allocate, script, &mismatch) : NULL;
        script->main = script->lua;
    }
    if (!script || !script->lua) {
        const char *shortage =
            script && script->heap.capped ? "limits.lua_bytes is too small" : "out of memory";
        ntl_refuse(context, mismatch ? NTL_FAILED : NTL_NO_MEMORY, "cannot start Lua: %s",
                   mismatch ? mismatch : shortage);
        close_script(script);
        return NULL;
    }
    *(ntl_script **)lua_getextraspace(script->lua) = script;
    return script;
}

/* Faults are logged, unless there is a place for the status of a refusal. */
static bool open_script(ntl_context *context, ntl_status *refusal)
{
    const ntl_schema *schema = context->schema;
    if (schema->script_piece_count == 0) {
        return true;
    }
    ntl_script *script = context->hooks.script = create_script(context);
    if (!script) {
        return false;
    }
    context->hooks.run_script = ntl_vm_run_handler;
    context->hooks.run_script_ticks = ntl_vm_run_ticks;
    ntl_rebind_pipes(context);
    source text = {schema->script_pieces, schema->script_piece_count};
    script->refusal = refusal;
    ntl_action_begin(context);
    bool is_loaded = ntl_vm_run(script, NTL_VM_OPENING, open_environment, &text, NULL) &&
                     ntl_vm_run(script, NTL_VM_LOADING, load_schema, NULL, NULL);
    script->refusal = NULL;
    return is_loaded;
}

bool ntl_script_open(ntl_context *context)
{
    bool is_open = open_script(context, NULL);
    if (!is_open && !context->hooks.script) {
        ntl_log(&context->log.logger, NTL_LOG_ERROR, "%s", context->error);
    }
    return is_open;
}

ntl_status ntl_script_open_quietly(ntl_context *context)
{
    ntl_status refusal = NTL_NO_MEMORY;
    return open_script(context, &refusal) ? NTL_OK : refusal;
}

void ntl_script_take_over(ntl_context *context, ntl_context *beside)
{
    ntl_script *old = context->hooks.script;
    context->hooks.script = beside->hooks.script;
    context->hooks.run_script = beside->hooks.run_script;
    context->hooks.run_script_ticks = beside->hooks.run_script_ticks;
    beside->hooks.script = old;
    if (context->hooks.script) {
        context->hooks.script->context = context;
    }
    if (old) {
        old->context = beside;
    }
}

void ntl_script_close(ntl_context *context)
{
    close_script(context->hooks.script);
    context->hooks.script = NULL;
    context->hooks.run_script = NULL;
    context->hooks.run_script_ticks = NULL;
}

size_t ntl_script_bytes(const ntl_context *context)
{
    return context->hooks.script ? context->hooks.script->heap.bytes : 0;
}
