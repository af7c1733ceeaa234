#include "script_load.h"

#include <lauxlib.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    /* Lua's messages are one short line. */
    MESSAGE_SIZE = 256
};

/* The arena is left alone while the state is open, since it may jump. */
static bool loads(const char *code, size_t length, char message[MESSAGE_SIZE])
{
    lua_State *lua = luaL_newstate();
    if (!lua) {
        snprintf(message, MESSAGE_SIZE, "not enough memory");
        return false;
    }
    bool loaded = luaL_loadbufferx(lua, code, length, "=", "t") == LUA_OK;
    if (!loaded) {
        snprintf(message, MESSAGE_SIZE, "%s", lua_tostring(lua, -1));
    }
    lua_close(lua);
    return loaded;
}

void check_script_loads(struct diagnostics *diagnostics, const struct text *code, struct span first)
{
    char message[MESSAGE_SIZE];
    if (loads(text_string(code), code->length, message)) {
        return;
    }
    /* A chunk without a name gives ":12: text". */
    char *text = message;
    unsigned long line = message[0] == ':' ? strtoul(message + 1, &text, 10) : 0;
    text += line ? sizeof ": " - 1 : 0;
    unsigned long last = source_line(first.source, first.source->length);
    struct span span =
        line ? source_line_span(first.source, (uint32_t)(line < last ? line : last)) : first;
    diagnose(diagnostics, DIAGNOSTIC_LUA_SYNTAX, span, "Lua cannot load this: %s", text);
}
