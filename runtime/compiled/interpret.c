/* What compiled code leaves to the VM: rare built-ins, references whose type only a tag tells, and
 * the text of most errors. */
#include "compiled/interpret.h"

#include "compiled/tables.h"
#include "script/assign.h"
#include "script/budget.h"
#include "script/declaration.h"
#include "script/heap.h"
#include "script/reference.h"
#include "script/run.h"
#include "script/vector.h"

#include <ntl/compiled.h>

enum {
    /* No field's type nests so deep, so what lies deeper in a table cannot matter. */
    MOST_DEPTH = 150,
    LEAST_KEPT_BYTES = 256,
    LEVEL_STACK = 8,
    /* The first place on the stack has the copies of tables, by their addresses. */
    COPIES = 2
};

typedef struct request {
    ntl_context *context;
    lua_CFunction run;
    const char *script;
    ntl_values arguments;
    const ntl_referent *referent;
    void *address;
    bool wants_results;
    ntl_values results; /* a count below zero until it has succeeded */
} request;

static void push_value(lua_State *lua, ntl_value value, int depth);

static void push_declaration(lua_State *lua, ntl_id id)
{
    const ntl_schema *schema = ntl_vm_of(lua)->context->schema;
    ntl_vm_push_slot(lua, NTL_VM_ENVIRONMENT);
    lua_getfield(lua, -1,
                 id >= NTL_FIRST_STRUCT ? schema->structs[id - NTL_FIRST_STRUCT]->name
                                        : ntl_name_of(schema, id));
    lua_remove(lua, -2);
}

static ntl_vm_cell cell_of(const ntl_referent *referent, void *address)
{
    return (ntl_vm_cell){address, referent->type, referent->owner, referent->field};
}

static bool *named_fields(const ntl_referent *referent, unsigned char *address)
{
    return referent->is_initializer ? (bool *)(address + referent->type->size) : NULL;
}

static void push_reference(lua_State *lua, const ntl_reference *reference)
{
    const ntl_referent *referent = &reference->referent;
    ntl_vm_reference *pushed =
        ntl_vm_push_object(lua, sizeof *pushed, 1, NTL_VM_REFERENCE_METATABLE);
    *pushed = (ntl_vm_reference){.tag = NTL_VM_REFERENCE,
                                 .id = referent->id,
                                 .read_only = referent->is_read_only,
                                 .is_stored = referent->is_stored,
                                 .cell = cell_of(referent, reference->part.address),
                                 .named = named_fields(referent, reference->part.address)};
}

typedef struct table_copy {
    lua_State *lua;
    int depth;
} table_copy;

static void copy_entry(void *user, ntl_value key, ntl_value value)
{
    const table_copy *copy = user;
    push_value(copy->lua, key, copy->depth);
    push_value(copy->lua, value, copy->depth);
    lua_rawset(copy->lua, -3);
}

static void push_table(lua_State *lua, const void *table, int depth)
{
    if (lua_isnil(lua, COPIES)) {
        lua_newtable(lua);
        lua_replace(lua, COPIES);
    }
    if (lua_rawgetp(lua, COPIES, table) != LUA_TNIL) {
        return;
    }
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, COPIES, table);
    const ntl_string *name = ntl_table_name(ntl_vm_of(lua)->context, table);
    if (name) {
        lua_newtable(lua);
        lua_pushlstring(lua, name->bytes, name->length);
        lua_setfield(lua, -2, "__name");
        lua_setmetatable(lua, -2);
    }
    /* A handler without a heap has only the tables of libraries, and comes here only for an error.
     */
    if (depth < MOST_DEPTH && ntl_knows_layouts(ntl_vm_of(lua)->context)) {
        ntl_table_visit(ntl_vm_of(lua)->context, table, copy_entry, &(table_copy){lua, depth + 1});
    }
}

/* A loop may go through a long string by `utf8` or `string.unpack`, and must not copy it each time.
 */
static void push_string(lua_State *lua, const ntl_string *string)
{
    const request *self = lua_touserdata(lua, 1);
    ntl_heap *heap = ntl_heap_of(self->context);
    if (string->length < LEAST_KEPT_BYTES || !self->wants_results) {
        lua_pushlstring(lua, string->bytes, string->length);
    } else if (heap->roots.cached_string == string) {
        lua_rawgetp(lua, LUA_REGISTRYINDEX, heap);
    } else {
        lua_pushlstring(lua, string->bytes, string->length);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, heap);
        heap->roots.cached_string = string;
    }
}

static int drop_string(lua_State *lua)
{
    lua_pushnil(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, lua_touserdata(lua, 1));
    return 0;
}

void ntl_drop_cached_string(ntl_context *context)
{
    ntl_heap_of(context)->roots.cached_string = NULL;
    ntl_vm_run(context->hooks.script, NTL_VM_HANDLING, drop_string, context->head.heap, NULL);
}

/* The VM is never asked to call one. */
static int any_function(lua_State *lua)
{
    (void)lua;
    return 0;
}

static void push_value(lua_State *lua, ntl_value value, int depth)
{
    luaL_checkstack(lua, LEVEL_STACK, NULL);
    const ntl_string *string = value.as.pointer;
    switch (value.kind) {
    case NTL_NIL:
        lua_pushnil(lua);
        break;
    case NTL_FALSE:
    case NTL_TRUE:
        lua_pushboolean(lua, value.kind == NTL_TRUE);
        break;
    case NTL_INTEGER:
        lua_pushinteger(lua, value.as.integer);
        break;
    case NTL_FLOAT:
        ntl_vm_push_real(lua, value.as.real);
        break;
    case NTL_STRING:
        push_string(lua, string);
        break;
    case NTL_ENTITY:
        ntl_vm_push_entity(lua, (ntl_entity)value.as.integer);
        break;
    case NTL_PROTOTYPE:
    case NTL_DECLARATION:
        push_declaration(lua, (ntl_id)value.as.integer);
        break;
    case NTL_REFERENCE:
        push_reference(lua, value.as.pointer);
        break;
    case NTL_VEC2:
        ntl_vm_push_vector(lua, 2, &value.as.vec2);
        break;
    case NTL_VEC3:
    case NTL_VEC4:
        ntl_vm_push_vector(lua, value.kind == NTL_VEC3 ? 3 : 4, value.as.pointer);
        break;
    case NTL_TABLE:
        push_table(lua, value.as.pointer, depth);
        break;
    default:
        lua_pushcfunction(lua, any_function);
    }
}

/* A value that the VM has made moves to the heap. */
static ntl_value take_reference(ntl_context *context, const ntl_vm_reference *reference)
{
    const ntl_vm_cell *cell = &reference->cell;
    ntl_referent referent = {cell->type,          cell->owner,          cell->field,
                             reference->id,       reference->read_only, reference->named != NULL,
                             reference->is_stored};
    void *address = cell->address;
    if (address == reference + 1) {
        size_t size = cell->type->size + (reference->named ? cell->type->count : 0);
        address = memcpy(ntl_allocate_object(context, size, false), address, size);
    }
    return ntl_box_pointer(NTL_REFERENCE, ntl_hold(context, address, &referent));
}

static ntl_value take_object(ntl_context *context, lua_State *lua, int index)
{
    const ntl_vm_vector *vector = ntl_vm_to(lua, index, NTL_VM_VECTOR);
    const ntl_vm_declaration *declaration = ntl_vm_to(lua, index, NTL_VM_DECLARATION);
    if (vector) {
        return vector->count == 2
                   ? ntl_box_vec2(vector->as.vec2)
                   : ntl_box_vector(context, vector->count == 3 ? NTL_VEC3 : NTL_VEC4,
                                    vector->as.vec4);
    }
    /* Of the declarations, only prototypes are ever results. */
    return declaration ? ntl_box_handle(NTL_PROTOTYPE, declaration->id)
                       : take_reference(context, lua_touserdata(lua, index));
}

static ntl_value take_value(ntl_context *context, lua_State *lua, int index)
{
    size_t length;
    const char *bytes;
    switch (lua_type(lua, index)) {
    case LUA_TBOOLEAN:
        return ntl_box_kind(lua_toboolean(lua, index) ? NTL_TRUE : NTL_FALSE);
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) ? ntl_box_integer(lua_tointeger(lua, index))
                                         : ntl_box_real(lua_tonumber(lua, index));
    case LUA_TSTRING:
        bytes = lua_tolstring(lua, index, &length);
        return ntl_box_pointer(NTL_STRING, ntl_new_string(context, bytes, length));
    case LUA_TLIGHTUSERDATA:
        return ntl_box_handle(NTL_ENTITY, (uintptr_t)lua_touserdata(lua, index));
    case LUA_TUSERDATA:
        return take_object(context, lua, index);
    default:
        return ntl_box_kind(NTL_NIL);
    }
}

/* Running out of memory must not jump past Lua. */
static void take_results(lua_State *lua, request *self)
{
    ntl_heap *heap = ntl_heap_of(self->context);
    jmp_buf *outer = heap->escape;
    jmp_buf escape;
    heap->escape = &escape;
    if (!setjmp(escape)) {
        int count = lua_gettop(lua) - COPIES;
        ntl_value *items = ntl_allocate_object(self->context, (size_t)count * sizeof *items, true);
        for (int i = 0; i < count; i++) {
            items[i] = take_value(self->context, lua, COPIES + 1 + i);
        }
        self->results = (ntl_values){items, count};
    }
    heap->escape = outer;
}

static int run_script(lua_State *lua)
{
    request *self = lua_touserdata(lua, 1);
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, self->script) == LUA_TNIL) {
        lua_pop(lua, 1);
        if (luaL_loadbufferx(lua, self->script, strlen(self->script), "=", "t") != LUA_OK) {
            lua_error(lua);
        }
        ntl_vm_push_slot(lua, NTL_VM_ENVIRONMENT);
        lua_setupvalue(lua, -2, 1);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, self->script);
    }
    for (int64_t i = 0; i < self->arguments.count; i++) {
        push_value(lua, self->arguments.items[i], 0);
    }
    lua_call(lua, (int)self->arguments.count, LUA_MULTRET);
    if (self->wants_results) {
        take_results(lua, self);
    }
    return 0;
}

static int run_store(lua_State *lua)
{
    request *self = lua_touserdata(lua, 1);
    void *address = self->address
                        ? self->address
                        : ntl_vm_push_free(lua, self->referent->type, 0, NULL, false)->cell.address;
    ntl_vm_cell cell = cell_of(self->referent, address);
    push_value(lua, *self->arguments.items, 0);
    ntl_vm_store(lua, lua_gettop(lua), &cell);
    self->results.count = 0;
    return 0;
}

static int run_constructor(lua_State *lua)
{
    request *self = lua_touserdata(lua, 1);
    ntl_vm_cell cell = cell_of(self->referent, self->address);
    push_value(lua, *self->arguments.items, 0);
    ntl_vm_store_fields(lua, lua_gettop(lua), &cell, named_fields(self->referent, self->address));
    self->results.count = 0;
    return 0;
}

/* The script's line and the names of its locals mean nothing to a game. */
static void take_error(ntl_context *context, const char *text)
{
    static const char place[] = ":1: ";
    text += strncmp(text, place, strlen(place)) == 0 ? strlen(place) : 0;
    const char *name = strstr(text, " (local '_");
    const char *rest = name ? strchr(name, ')') : NULL;
    ntl_refuse(context, NTL_FAILED, "%.*s%s", rest ? (int)(name - text) : NTL_ERROR_BYTES, text,
               rest ? rest + 1 : "");
}

static int run_protected(lua_State *lua)
{
    request *self = lua_touserdata(lua, 1);
    lua_pushcfunction(lua, self->run);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    if (lua_pcall(lua, COPIES, 0, 0) != LUA_OK && !ntl_vm_ran_away(ntl_vm_of(lua))) {
        take_error(self->context, lua_tostring(lua, -1));
    }
    return 0;
}

static ntl_values submit(request self)
{
    self.results.count = -1;
    if (!self.context->dispatch.runaway) {
        ntl_vm_run(self.context->hooks.script, NTL_VM_HANDLING, run_protected, &self, NULL);
    }
    return self.context->dispatch.runaway ? (ntl_values){NULL, -1} : self.results;
}

ntl_values ntl_interpret(ntl_context *context, const char *script, ntl_values arguments)
{
    return submit((request){context, run_script, script, arguments, .wants_results = true});
}

void ntl_fail_in_vm(ntl_context *context, const char *script, ntl_values arguments)
{
    ntl_fail(context, "these arguments are wrong");
    submit((request){context, run_script, script, arguments, .wants_results = false});
}

bool ntl_store_in_vm(ntl_context *context, const ntl_referent *field, void *address,
                     ntl_value value)
{
    return submit((request){context, run_store, NULL, {&value, 1}, field, .address = address})
               .count == 0;
}

bool ntl_construct_in_vm(ntl_context *context, const ntl_referent *whole, void *address,
                         ntl_value table)
{
    return submit((request){context, run_constructor, NULL, {&table, 1}, whole, .address = address})
               .count == 0;
}
