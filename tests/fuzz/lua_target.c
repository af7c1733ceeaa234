/* The input is the body of a handler of subject.ntl, then perhaps that of its library. */
#include "compiling.h"
#include "lua_syntax.h"

#include <lauxlib.h>

#include <string.h>

static struct bytes read_whole(struct arena *arena, const char *path)
{
    struct file_contents file = disk_file_system.read(&disk_file_system, arena, path);
    REQUIRE(!file.problem);
    return (struct bytes){file.bytes, file.size};
}

/* ntlc's limits are lower than Lua's, it reserves _ENV, and it wants text to be text. */
static bool may_be_stricter(const struct diagnostics *diagnostics, const struct source *source)
{
    const struct diagnostic *first = diagnostics->list.items[0];
    return first->code != DIAGNOSTIC_LUA_SYNTAX || strstr(first->message, "more than ") ||
           strlen(source->text) < source->length || strstr(source->text, "_ENV");
}

static void check_agreement_with_lua(struct arena *arena, struct bytes text)
{
    const char *problem;
    const struct source *source = source_create(arena, "body.lua", text.start, text.size, &problem);
    if (!source) {
        return;
    }
    struct diagnostics diagnostics = {.arena = arena};
    bool ntlc_accepts =
        lua_parse_chunk(&diagnostics, (struct span){source, 0, source->length}, LUA_CHUNK_VARARG);
    REQUIRE(ntlc_accepts == (diagnostics.error_count == 0));
    lua_State *lua = luaL_newstate();
    bool lua_accepts = luaL_loadbufferx(lua, source->text, source->length, "=", "t") == LUA_OK;
    lua_close(lua);
    REQUIRE(ntlc_accepts == lua_accepts || (lua_accepts && may_be_stricter(&diagnostics, source)));
}

static void check(struct arena *arena, void *input)
{
    struct project_text text = {.root = read_whole(arena, TESTS "/fuzz/subject.ntl"),
                                .include = read_whole(arena, TESTS "/differential/world.ntl")};
    text.script = take_part(input);
    text.library = take_part(input);
    if (text.library.size == 0) {
        text.library = (struct bytes){"return {}", strlen("return {}")};
    }
    check_agreement_with_lua(arena, text.script);

    struct text inline_body = {.arena = arena};
    text_append(&inline_body, ".test \"t\" {");
    text_append_bytes(&inline_body, text.script.start, text.script.size);
    text_append(&inline_body, "\n}\n");
    check_formatting(arena, (struct bytes){inline_body.bytes, inline_body.length});
    check_compiling(arena, &text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run_with_arena(check, data, size);
    return 0;
}
