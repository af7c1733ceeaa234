#include "script/text.h"

#include "script/budget.h"
#include "script/declaration.h"
#include "script/reference.h"
#include "script/vector.h"

#include <lualib.h>

enum {
    /* What one level of a nested value needs of Lua's stack. */
    LEVEL_STACK = 8,
    /* A conversion of string.format takes the time of several loop iterations. */
    CONVERSION_STEPS = 3
};

static void add_cell(luaL_Buffer *text, const ntl_vm_cell *cell, const bool *named);

static void add_struct(luaL_Buffer *text, const ntl_vm_cell *cell, const bool *named)
{
    luaL_addstring(text, cell->type->name);
    luaL_addstring(text, " {");
    bool any = false;
    for (uint32_t i = 0; i < cell->type->count; i++) {
        if (!named || named[i]) {
            ntl_vm_cell field = ntl_vm_field_cell(cell, &cell->type->fields[i]);
            luaL_addstring(text, any ? ", " : " ");
            luaL_addstring(text, field.field);
            luaL_addstring(text, " = ");
            add_cell(text, &field, NULL);
            any = true;
        }
    }
    luaL_addstring(text, any ? " }" : "}");
}

static void add_cell(luaL_Buffer *text, const ntl_vm_cell *cell, const bool *named)
{
    lua_State *lua = text->L;
    luaL_checkstack(lua, LEVEL_STACK, NULL);
    if (cell->type->kind == NTL_KIND_STRUCT) {
        add_struct(text, cell, named);
    } else if (ntl_vm_is_sequence(cell->type)) {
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
        if (cell->type->kind == NTL_KIND_STRING) {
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

static bool is_nan(lua_State *lua, int index)
{
    return lua_type(lua, index) == LUA_TNUMBER && isnan(lua_tonumber(lua, index));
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
    default:
        if (!is_nan(lua, index)) {
            return luaL_tolstring(lua, index, length);
        }
        lua_pushliteral(lua, "nan");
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

static int base_tostring(lua_State *lua)
{
    luaL_checkany(lua, 1);
    ntl_vm_push_text(lua, 1, NULL);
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

/* Turns each argument of a %s into text before Lua can, and takes the sign from a NaN. */
static int string_format(lua_State *lua)
{
    size_t length;
    const char *format = luaL_checklstring(lua, 1, &length);
    const char *end = format + length;
    int argument = 1;
    while (format < end && (format = memchr(format, '%', (size_t)(end - format)))) {
        format++;
        if (*format != '%') {
            argument++;
            ntl_vm_pay(lua, CONVERSION_STEPS);
            format += strspn(format, "-+ #0123456789.");
        }
        if (*format == 'p') {
            ntl_vm_raise(lua, "'%%p' is not available: an address differs from run to run");
        }
        if (*format == 's' && argument <= lua_gettop(lua)) {
            ntl_vm_push_text(lua, argument, NULL);
            lua_replace(lua, argument);
        } else if (argument <= lua_gettop(lua) && is_nan(lua, argument)) {
            ntl_vm_push_real(lua, NAN);
            lua_replace(lua, argument);
        }
        format++;
    }
    return ntl_vm_call_stock(lua);
}

/* A long result pays through its memory, but Lua would also loop to repeat nothing. */
static int string_rep(lua_State *lua)
{
    size_t length;
    size_t separator_length;
    luaL_checklstring(lua, 1, &length);
    luaL_checkinteger(lua, 2);
    luaL_optlstring(lua, 3, "", &separator_length);
    if (length + separator_length == 0) {
        lua_settop(lua, 1);
        return 1;
    }
    ntl_vm_pay(lua, 0);
    return ntl_vm_call_stock(lua);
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
    static const luaL_Reg wrappers[] = {
        {"format", string_format}, {"rep", string_rep}, {NULL, NULL}};
    prepare_buffers(lua);
    luaL_setfuncs(lua, functions, 0);
    lua_pushcfunction(lua, luaopen_utf8);
    lua_call(lua, 0, 1);
    lua_setfield(lua, -2, "utf8");

    lua_pushcfunction(lua, luaopen_string);
    lua_call(lua, 0, 1);
    ntl_vm_wrap(lua, wrappers);
    ntl_vm_wrap_patterns(lua);
    lua_pushnil(lua);
    lua_setfield(lua, -2, "dump");
    lua_setfield(lua, -2, "string");

    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 2);
}
