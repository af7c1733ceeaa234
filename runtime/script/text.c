#include "script/text.h"

#include "script/budget.h"
#include "script/declaration.h"
#include "script/reference.h"
#include "script/vector.h"

#include <lualib.h>
#include <ntl/body_text.h>

enum {
    /* What one level of a nested value needs of Lua's stack. */
    LEVEL_STACK = 8
};

static void add_cell(luaL_Buffer *text, const ntl_vm_cell *cell, const bool *named);

static void add_struct(luaL_Buffer *text, const ntl_vm_cell *cell, const bool *named)
{
    const ntl_schema *schema = ntl_vm_of(text->L)->context->schema;
    const ntl_type *type = cell->type;
    luaL_addstring(text, type->name);
    luaL_addstring(text, " {");
    bool any = false;
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *declared = ntl_field_at_rank(schema, type, i);
        if ((!named || named[i]) && !ntl_is_removed_field(declared)) {
            ntl_vm_cell field = ntl_vm_field_cell(cell, declared);
            luaL_addstring(text, any ? ", " : " ");
            luaL_addstring(text, field.field);
            luaL_addstring(text, " = ");
            add_cell(text, &field, NULL);
            any = true;
        }
    }
    luaL_addstring(text, any ? " }" : "}");
}

static void add_members(luaL_Buffer *text, const ntl_vm_cell *array)
{
    for (uint32_t i = 0; i < array->type->count; i++) {
        ntl_vm_cell item = ntl_vm_item_cell(array, i);
        luaL_addstring(text, i ? ", " : "{ ");
        luaL_addstring(text, array->type->members[i].name);
        luaL_addstring(text, " = ");
        add_cell(text, &item, NULL);
    }
    luaL_addstring(text, " }");
}

static void add_entries(luaL_Buffer *text, const ntl_vm_cell *map)
{
    ntl_map_cursor cursor = {0};
    size_t size = map->type->element->size;
    bool any = false;
    for (unsigned char *entry; (entry = ntl_map_next((void *)map->address, size, &cursor));) {
        ntl_vm_cell value = ntl_vm_value_cell(map, entry);
        luaL_addstring(text, any ? ", [" : "{ [");
        add_cell(text, &(ntl_vm_cell){.address = entry, .type = ntl_key_type(map->type)}, NULL);
        luaL_addstring(text, "] = ");
        add_cell(text, &value, NULL);
        any = true;
    }
    luaL_addstring(text, any ? " }" : "{}");
}

static void add_cell(luaL_Buffer *text, const ntl_vm_cell *cell, const bool *named)
{
    lua_State *lua = text->L;
    luaL_checkstack(lua, LEVEL_STACK, NULL);
    if (cell->type->kind == NTL_KIND_STRUCT) {
        add_struct(text, cell, named);
    } else if (cell->type->kind == NTL_KIND_MESSAGE && ((ntl_message *)(void *)cell->address)->id) {
        ntl_vm_cell message = ntl_vm_message_cell(lua, cell);
        add_struct(text, &message, NULL);
    } else if (cell->type->kind == NTL_KIND_MAP) {
        add_entries(text, cell);
    } else if (cell->type->index) {
        add_members(text, cell);
    } else if (ntl_is_sequence(cell->type)) {
        luaL_addstring(text, "[");
        for (uint32_t i = 0; i < ntl_vm_length(cell); i++) {
            ntl_vm_cell item = ntl_vm_item_cell(cell, i);
            luaL_addstring(text, i ? ", " : "");
            add_cell(text, &item, NULL);
        }
        luaL_addstring(text, "]");
    } else {
        ntl_vm_pay(lua, 1);
        ntl_vm_push_copy(lua, cell->type, cell->address);
        if (lua_type(lua, -1) == LUA_TSTRING) {
            lua_pushfstring(lua, "\"%s\"", lua_tostring(lua, -1));
        } else {
            ntl_vm_push_text(lua, -1, NULL);
        }
        lua_remove(lua, -2);
        luaL_addvalue(text);
    }
}

static void push_vector_text(lua_State *lua, const ntl_vm_vector *vector)
{
    lua_pushstring(lua, ntl_vm_vector_name(vector->count));
    for (int i = 0; i < vector->count; i++) {
        lua_pushstring(lua, i ? ", " : "(");
        ntl_vm_push_real(lua, vector->as.lanes[i]);
        lua_pushstring(lua, i == vector->count - 1 ? ")" : "");
        lua_concat(lua, 4);
    }
}

static void push_object_text(lua_State *lua, int index)
{
    const ntl_vm_reference *reference = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    const ntl_vm_vector *vector = ntl_vm_to(lua, index, NTL_VM_VECTOR);
    const ntl_vm_declaration *declaration = ntl_vm_to(lua, index, NTL_VM_DECLARATION);
    if (reference) {
        ntl_vm_cell cell = ntl_vm_resolve(lua, reference);
        luaL_Buffer text;
        luaL_buffinit(lua, &text);
        add_cell(&text, &cell, reference->named);
        luaL_pushresult(&text);
    } else if (vector) {
        push_vector_text(lua, vector);
    } else {
        lua_pushstring(lua, declaration ? declaration->name : "userdata");
    }
}

static void push_entity_text(lua_State *lua, int index)
{
    const ntl_context *context = ntl_vm_of(lua)->context;
    ntl_id prototype = ntl_context_prototype(context, (uintptr_t)lua_touserdata(lua, index));
    lua_pushfstring(lua, "entity(%s)",
                    prototype ? ntl_name_of(context->schema, prototype) : "gone");
}

static void push_number_text(lua_State *lua, int index)
{
    char digits[NTL_NUMBER_BYTES];
    size_t length = lua_isinteger(lua, index)
                        ? ntl_integer_to_text(digits, lua_tointeger(lua, index))
                        : ntl_real_to_text(digits, lua_tonumber(lua, index));
    lua_pushlstring(lua, digits, length);
}

const char *ntl_vm_push_text(lua_State *lua, int index, size_t *length)
{
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, LEVEL_STACK, NULL);
    switch (lua_type(lua, index)) {
    case LUA_TTABLE:
        if (luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
            lua_pop(lua, 1);
            return luaL_tolstring(lua, index, length);
        }
        lua_pushliteral(lua, "table");
        break;
    case LUA_TFUNCTION:
        lua_pushliteral(lua, "function");
        break;
    case LUA_TLIGHTUSERDATA:
        push_entity_text(lua, index);
        break;
    case LUA_TUSERDATA:
        push_object_text(lua, index);
        break;
    case LUA_TNUMBER:
        push_number_text(lua, index);
        break;
    default:
        return luaL_tolstring(lua, index, length);
    }
    return lua_tolstring(lua, -1, length);
}

static const char *push_with_article(lua_State *lua, const char *noun)
{
    return lua_pushfstring(lua, "%s %s", strchr("AEIOaeio", noun[0]) ? "an" : "a", noun);
}

const char *ntl_vm_push_kind(lua_State *lua, int index)
{
    const ntl_vm_reference *reference = ntl_vm_to(lua, index, NTL_VM_REFERENCE);
    const ntl_vm_vector *vector = ntl_vm_to(lua, index, NTL_VM_VECTOR);
    const ntl_vm_declaration *declaration = ntl_vm_to(lua, index, NTL_VM_DECLARATION);
    if (reference) {
        return push_with_article(lua, reference->cell.type->name);
    }
    if (vector) {
        return push_with_article(lua, ntl_vm_vector_name(vector->count));
    }
    if (declaration) {
        return lua_pushfstring(lua, "the %s %s", ntl_vm_declaration_kind(declaration),
                               declaration->name);
    }
    if (lua_isnoneornil(lua, index)) {
        return lua_pushliteral(lua, "nil");
    }
    return push_with_article(lua, lua_islightuserdata(lua, index) ? "entity"
                                                                  : luaL_typename(lua, index));
}

const char *ntl_vm_push_key(lua_State *lua, int index)
{
    if (lua_type(lua, index) == LUA_TSTRING) {
        return lua_pushfstring(lua, "'%s'", lua_tostring(lua, index));
    }
    return ntl_vm_push_text(lua, index, NULL);
}

void ntl_vm_raise_argument(lua_State *lua, int index, const char *who, const char *wanted)
{
    ntl_vm_raise(lua, "%s takes %s, not %s", who, wanted, ntl_vm_push_kind(lua, index));
}

static int base_tostring(lua_State *lua)
{
    luaL_checkany(lua, 1);
    ntl_vm_push_text(lua, 1, NULL);
    return 1;
}

static int base_tonumber(lua_State *lua)
{
    if (lua_type(lua, 1) != LUA_TSTRING) {
        return ntl_vm_call_stock(lua);
    }
    size_t length;
    const char *text = lua_tolstring(lua, 1, &length);
    int64_t integer;
    double real;
    ntl_numeral numeral;
    if (lua_isnoneornil(lua, 2)) {
        numeral = ntl_text_to_number(text, length, &integer, &real);
    } else {
        lua_Integer base = luaL_checkinteger(lua, 2);
        luaL_argcheck(lua, base >= 2 && base <= 36, 2, "base out of range");
        bool found = ntl_text_to_integer(text, length, (int)base, &integer);
        numeral = found ? NTL_NUMERAL_INTEGER : NTL_NUMERAL_NONE;
    }
    if (numeral == NTL_NUMERAL_INTEGER) {
        lua_pushinteger(lua, integer);
    } else if (numeral == NTL_NUMERAL_REAL) {
        lua_pushnumber(lua, real);
    } else {
        luaL_pushfail(lua);
    }
    return 1;
}

static int base_print(lua_State *lua)
{
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? "\t" : "");
        ntl_vm_push_text(lua, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    size_t length;
    const char *text = lua_tolstring(lua, -1, &length);
    ntl_vm_check_runaway(lua);
    ntl_context_print(ntl_vm_of(lua)->context, text, length);
    return 0;
}

/* Lua makes the metatable of long buffers when it first needs one. If memory ran out just then, the
 * half-made one would stay, and break every later buffer. */
static void prepare_buffers(lua_State *lua)
{
    luaL_Buffer buffer;
    luaL_buffinitsize(lua, &buffer, sizeof buffer.init + 1);
    luaL_pushresult(&buffer);
    lua_pop(lua, 1);
}

void ntl_vm_open_text(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"tostring", base_tostring}, {"print", base_print}, {NULL, NULL}};
    static const luaL_Reg wrappers[] = {{"tonumber", base_tonumber}, {NULL, NULL}};
    prepare_buffers(lua);
    luaL_setfuncs(lua, functions, 0);
    ntl_vm_wrap(lua, wrappers);
    lua_pushcfunction(lua, luaopen_utf8);
    lua_call(lua, 0, 1);
    lua_setfield(lua, -2, "utf8");
}
