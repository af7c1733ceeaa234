#include "harvest.h"

#include "order.h"
#include "records.h"
#include "script/declaration.h"
#include "script/find.h"
#include "script/freeze.h"
#include "script/heap.h"
#include "script/keys.h"
#include "script/libraries.h"
#include "script/prototypes.h"
#include "script/reference.h"
#include "script/vector.h"

#include <stdlib.h>

/* The stack. */
enum {
    SEEN = 1, /* The struct frozen of each string and object, as a light userdata. */
    WAITING,  /* The tables and closures in the order in which they were found. */
    GLOBALS,
    FIRST_FREE
};

/* A table or a closure. Data may nest deeper than the C stack, so each waits for its turn. */
struct object {
    struct frozen_table *table;
    struct frozen_closure *closure;
    uint64_t serial; /* The VM's, which has gaps. */
};

struct placed_record {
    struct frozen_record *record;
    uintptr_t address;
};

struct harvest {
    lua_State *lua;
    struct arena *arena;
    const struct harvest_request *request;
    ARRAY(struct object) objects;
    ARRAY(struct placed_record) records;
    struct map records_by_place;
};

/* Makes the value on top stand for `value`, and pops it. */
static void remember(struct harvest *harvest, struct frozen value)
{
    struct frozen *kept = ARENA_NEW(harvest->arena, struct frozen);
    *kept = value;
    lua_pushlightuserdata(harvest->lua, kept);
    lua_rawset(harvest->lua, SEEN);
}

static void remember_builtin(struct harvest *harvest, const char *name)
{
    remember(harvest, (struct frozen){FROZEN_BUILTIN, .as.builtin = name});
}

/* Notes the functions in the table on top, and pops it. */
static void name_functions(struct harvest *harvest, const char *prefix)
{
    lua_State *lua = harvest->lua;
    int table = ntl_vm_push_contents(lua, -1);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        if (lua_iscfunction(lua, -1)) {
            remember_builtin(harvest,
                             arena_format(harvest->arena, "%s%s", prefix, lua_tostring(lua, -2)));
        } else {
            lua_pop(lua, 1);
        }
    }
    lua_pop(lua, 2);
}

static void name_listed(struct harvest *harvest, const luaL_Reg *functions, const char *prefix)
{
    lua_newtable(harvest->lua);
    luaL_setfuncs(harvest->lua, functions, 0);
    name_functions(harvest, prefix);
}

static int push_global(lua_State *lua, const char *name)
{
    lua_pushstring(lua, name);
    return lua_rawget(lua, GLOBALS);
}

/* Notes the function that the built-in on top gives a `for`. Its arguments follow it. */
static void name_iterator(struct harvest *harvest, int argument_count, const char *name)
{
    lua_call(harvest->lua, argument_count, 1);
    remember_builtin(harvest, name);
}

static void name_iterators(struct harvest *harvest)
{
    lua_State *lua = harvest->lua;
    for (int is_lax = 0; is_lax <= 1; is_lax++) {
        push_global(lua, "utf8");
        lua_getfield(lua, -1, "codes");
        lua_pushliteral(lua, "");
        lua_pushboolean(lua, is_lax);
        name_iterator(harvest, 2, is_lax ? "utf8.codes(s, true)" : "utf8.codes(s)");
    }
    lua_settop(lua, GLOBALS);
}

static void name_builtins(struct harvest *harvest)
{
    static const char *const tables[] = {"math", "string", "table", "utf8", "Family"};
    lua_State *lua = harvest->lua;
    /* A library may be a built-in under another name. */
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, GLOBALS); lua_pop(lua, 1)) {
        if (!ntl_vm_names_library(lua, lua_absindex(lua, -2))) {
            lua_pushvalue(lua, -2);
            lua_pushvalue(lua, -2);
            lua_rawset(lua, FIRST_FREE);
        }
    }
    name_functions(harvest, "");
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (push_global(lua, tables[i]) == LUA_TTABLE) {
            lua_pushvalue(lua, -1);
            remember_builtin(harvest, tables[i]);
            name_functions(harvest, arena_format(harvest->arena, "%s.", tables[i]));
        }
    }
    ntl_vm_push_slot(lua, NTL_VM_VECTOR_METATABLE);
    lua_getfield(lua, -1, "__index");
    lua_getupvalue(lua, -1, 1);
    name_functions(harvest, "v:");
    lua_pushcfunction(lua, ntl_vm_require);
    remember_builtin(harvest, "require");
    /* A module has these even where the game's declarations hide them. */
    name_listed(harvest, ntl_vm_find_functions, "");
    name_listed(harvest, ntl_vm_prototype_functions, "");
    name_listed(harvest, ntl_vm_prototype_methods, "p:");
    name_iterators(harvest);
}

static struct frozen of_declaration(const struct declaration *declaration)
{
    return (struct frozen){FROZEN_DECLARATION, .as.declaration = declaration};
}

/* For the reference on top. */
static struct frozen_record *take_record(struct harvest *harvest, const struct constant *constant)
{
    const struct harvest_request *request = harvest->request;
    const ntl_vm_reference *reference = lua_touserdata(harvest->lua, -1);
    ntl_vm_cell cell = ntl_vm_resolve(harvest->lua, reference);
    const struct type *type = request->schema->types.items[cell.type - request->tables->types];
    const char *place =
        arena_format(harvest->arena, "%p %u", (void *)cell.address, (unsigned)type->index);
    struct frozen_record *record = map_get(&harvest->records_by_place, place);
    if (record) {
        return record;
    }
    record = ARENA_NEW(harvest->arena, struct frozen_record);
    record->constant = constant;
    record->value = constant ? constant->value
                             : value_of_bytes(harvest->arena, request->schema, type, cell.address);
    if (reference->named) {
        bool *named = ARENA_NEW_ARRAY(harvest->arena, bool, cell.type->count);
        record->named = memcpy(named, reference->named, cell.type->count * sizeof(bool));
    }
    map_put(harvest->arena, &harvest->records_by_place, place, record);
    ARRAY_PUSH(harvest->arena, &harvest->records,
               (struct placed_record){record, (uintptr_t)cell.address});
    return record;
}

/* Those that are tables or references in the VM. */
static void name_declarations(struct harvest *harvest)
{
    lua_State *lua = harvest->lua;
    const struct schema *schema = harvest->request->schema;
    for (size_t i = 0; i < schema->enums.count; i++) {
        const struct declaration *declaration = &schema->enums.items[i]->declaration;
        if (push_global(lua, declaration->name) == LUA_TTABLE) {
            remember(harvest, of_declaration(declaration));
        }
        lua_settop(lua, GLOBALS);
    }
    for (size_t i = 0; i < schema->constants.count; i++) {
        const struct constant *constant = schema->constants.items[i];
        push_global(lua, constant->declaration.name);
        if (constant->value && ntl_vm_to(lua, -1, NTL_VM_REFERENCE)) {
            take_record(harvest, constant);
        }
        lua_settop(lua, GLOBALS);
    }
}

static struct frozen take_userdata(struct harvest *harvest)
{
    const struct schema *schema = harvest->request->schema;
    const ntl_vm_vector *vector = ntl_vm_to(harvest->lua, -1, NTL_VM_VECTOR);
    const ntl_vm_declaration *declaration = ntl_vm_to(harvest->lua, -1, NTL_VM_DECLARATION);
    const ntl_vm_reference *reference = ntl_vm_to(harvest->lua, -1, NTL_VM_REFERENCE);
    if (vector) {
        struct frozen value = {FROZEN_VECTOR, .as.vector.size = (uint32_t)vector->count};
        memcpy(value.as.vector.lanes, vector->as.lanes, (size_t)vector->count * sizeof(float));
        return value;
    }
    if (declaration && declaration->type) {
        size_t index = (size_t)(declaration->type - harvest->request->tables->types);
        return of_declaration(&schema->types.items[index]->record->declaration);
    }
    if (declaration) {
        size_t index = declaration->id - NTL_FIRST_PROTOTYPE;
        return of_declaration(&schema->prototypes.items[index]->declaration);
    }
    if (reference->lifetime == NTL_VM_GLOBALS) {
        return of_declaration(&schema->globals->declaration);
    }
    return (struct frozen){FROZEN_RECORD, .as.record = take_record(harvest, NULL)};
}

static struct frozen take_object(struct harvest *harvest)
{
    lua_State *lua = harvest->lua;
    if (lua_iscfunction(lua, -1)) {
        /* No other function is left that a library can keep. */
        return (struct frozen){FROZEN_BUILTIN, .as.builtin = "ipairs(t)"};
    }
    struct object object = {.serial = ntl_vm_serial(lua, -1)};
    struct frozen value;
    if (lua_istable(lua, -1)) {
        object.table = ARENA_NEW(harvest->arena, struct frozen_table);
        value = (struct frozen){FROZEN_TABLE, .as.table = object.table};
    } else {
        object.closure = ARENA_NEW(harvest->arena, struct frozen_closure);
        value = (struct frozen){FROZEN_CLOSURE, .as.closure = object.closure};
    }
    ARRAY_PUSH(harvest->arena, &harvest->objects, object);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, WAITING, (lua_Integer)harvest->objects.count);
    return value;
}

static struct frozen take_string(struct harvest *harvest)
{
    size_t length;
    const char *bytes = lua_tolstring(harvest->lua, -1, &length);
    return (struct frozen){FROZEN_STRING,
                           .as.string = {arena_copy(harvest->arena, bytes, length), length}};
}

/* Strings too, since many entries may hold one long one. */
static struct frozen take_once(struct harvest *harvest)
{
    lua_State *lua = harvest->lua;
    lua_pushvalue(lua, -1);
    lua_rawget(lua, SEEN);
    const struct frozen *seen = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    if (seen) {
        return *seen;
    }
    int kind = lua_type(lua, -1);
    struct frozen value = kind == LUA_TSTRING     ? take_string(harvest)
                          : kind == LUA_TUSERDATA ? take_userdata(harvest)
                                                  : take_object(harvest);
    lua_pushvalue(lua, -1);
    remember(harvest, value);
    return value;
}

/* Pops a value. */
static struct frozen take(struct harvest *harvest)
{
    lua_State *lua = harvest->lua;
    struct frozen value = {.kind = FROZEN_NIL};
    switch (lua_type(lua, -1)) {
    case LUA_TNIL:
        break;
    case LUA_TBOOLEAN:
        value.kind = lua_toboolean(lua, -1) ? FROZEN_TRUE : FROZEN_FALSE;
        break;
    case LUA_TNUMBER:
        value = lua_isinteger(lua, -1)
                    ? (struct frozen){FROZEN_INTEGER, .as.integer = lua_tointeger(lua, -1)}
                    : (struct frozen){FROZEN_FLOAT, .as.real = lua_tonumber(lua, -1)};
        break;
    default:
        value = take_once(harvest);
    }
    lua_pop(lua, 1);
    return value;
}

static void fill_table(struct harvest *harvest, struct frozen_table *table)
{
    lua_State *lua = harvest->lua;
    int contents = ntl_vm_push_contents(lua, FIRST_FREE);
    table->length = (int64_t)lua_rawlen(lua, contents);
    ntl_vm_keys *keys = ntl_vm_push_keys(lua, contents, false);
    int values = lua_gettop(lua);
    ntl_vm_sort_keys(keys->keys, keys->end);
    table->entries.items = ARENA_NEW_ARRAY(harvest->arena, struct frozen_entry, keys->end);
    table->entries.count = table->entries.capacity = keys->end;
    for (uint32_t i = 0; i < keys->end; i++) {
        ntl_vm_push_listed(lua, &keys->keys[i], values);
        lua_pushvalue(lua, -1);
        table->entries.items[i].key = take(harvest);
        lua_rawget(lua, contents);
        table->entries.items[i].value = take(harvest);
    }
    if (ntl_vm_push_own_metatable(lua, FIRST_FREE)) {
        ntl_vm_push_slot(lua, NTL_VM_FACADES);
        lua_insert(lua, -2);
        lua_rawget(lua, -2);
        struct frozen metatable = take(harvest);
        /* One such as `math` or an enum has no metamethods. */
        table->metatable = metatable.kind == FROZEN_TABLE ? metatable.as.table : NULL;
    }
}

/* Lua tells neither which of the functions on a line this is, nor the constants that it has folded
 * into it. So the closure is asked: see script_body.h. */
static void fill_closure(struct harvest *harvest, struct frozen_closure *closure)
{
    lua_State *lua = harvest->lua;
    const char *name;
    for (int i = 1; (name = lua_getupvalue(lua, FIRST_FREE, i)) != NULL; i++) {
        lua_pop(lua, 1);
        if (strcmp(name, SCRIPT_IS_ASKED) == 0) {
            lua_pushboolean(lua, true);
            lua_setupvalue(lua, FIRST_FREE, i);
        }
    }
    lua_call(lua, 0, 1);
    lua_rawgeti(lua, FIRST_FREE, 1);
    closure->function = harvest->request->functions->items[lua_tointeger(lua, -1)];
    size_t count = closure->function->upvalues.count;
    struct frozen *upvalues = ARENA_NEW_ARRAY(harvest->arena, struct frozen, count);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, FIRST_FREE, (lua_Integer)i + 2);
        upvalues[i] = take(harvest);
    }
    closure->upvalues = upvalues;
}

static int compare_objects(const void *first, const void *second)
{
    return COMPARE(((const struct object *)first)->serial, ((const struct object *)second)->serial);
}

static void number_objects(struct harvest *harvest)
{
    struct object *objects = harvest->objects.items;
    if (harvest->objects.count) {
        qsort(objects, harvest->objects.count, sizeof *objects, compare_objects);
    }
    for (uint32_t i = 0; i < harvest->objects.count; i++) {
        *(objects[i].table ? &objects[i].table->serial : &objects[i].closure->serial) = i + 1;
    }
}

/* By address, and of those that start together the outermost first. */
static int compare_records(const void *first, const void *second)
{
    const struct placed_record *a = first;
    const struct placed_record *b = second;
    return a->address != b->address
               ? COMPARE(a->address, b->address)
               : COMPARE(b->record->value->type->depth, a->record->value->type->depth);
}

static void find_wholes(struct harvest *harvest)
{
    struct placed_record *records = harvest->records.items;
    if (harvest->records.count) {
        qsort(records, harvest->records.count, sizeof *records, compare_records);
    }
    for (size_t whole = 0, i = 1; i < harvest->records.count; i++) {
        uintptr_t offset = records[i].address - records[whole].address;
        if (offset < records[whole].record->value->type->size) {
            records[i].record->whole = records[whole].record;
            records[i].record->offset = (uint32_t)offset;
        } else {
            whole = i;
        }
    }
}

void harvest_libraries(lua_State *lua, const struct harvest_request *request)
{
    struct harvest harvest = {lua, request->arena, .request = request};
    lua_settop(lua, 0);
    lua_newtable(lua);
    lua_newtable(lua);
    ntl_vm_push_slot(lua, NTL_VM_ENVIRONMENT);
    ntl_vm_push_contents(lua, -1);
    lua_replace(lua, GLOBALS);
    name_builtins(&harvest);
    name_declarations(&harvest);

    for (size_t i = 0; i < request->schema->libraries.count; i++) {
        const struct library *library = request->schema->libraries.items[i];
        if (request->libraries[i].obstacle || request->libraries[i].failure) {
            continue;
        }
        if (library->is_module) {
            ntl_vm_push_module(lua, (lua_Integer)i + 1);
        } else {
            push_global(lua, library->declaration.name);
        }
        request->libraries[i].value = take(&harvest);
    }
    for (size_t i = 0; i < harvest.objects.count; i++) {
        struct object object = harvest.objects.items[i];
        lua_rawgeti(lua, WAITING, (lua_Integer)i + 1);
        if (object.table) {
            fill_table(&harvest, object.table);
        } else {
            fill_closure(&harvest, object.closure);
        }
        lua_settop(lua, GLOBALS);
    }
    number_objects(&harvest);
    find_wholes(&harvest);
}
