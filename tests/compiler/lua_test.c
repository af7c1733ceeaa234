/* The Lua parser, with Lua itself as the judge of what is valid and what it means. */
#include "fixture.h"
#include "lua_syntax.h"

#include <glob.h>
#include <lauxlib.h>

static struct lua_function *parse(struct arena *arena, const char *text, enum lua_chunk_kind kind)
{
    const char *problem;
    const struct source *source = source_create(arena, "test.lua", text, strlen(text), &problem);
    struct diagnostics diagnostics = {.arena = arena};
    struct lua_function *chunk =
        lua_parse_chunk(&diagnostics, (struct span){source, 0, source->length}, kind);
    assert_true((chunk == NULL) == (diagnostics.error_count > 0));
    return chunk;
}

static const struct lua_expression *parse_value(struct arena *arena, const char *text)
{
    const struct lua_function *chunk =
        parse(arena, arena_format(arena, "return %s", text), LUA_CHUNK_PLAIN);
    assert_non_null(chunk);
    return chunk->body->statements.items[0]->as.results.items[0];
}

/* Returns whether both accept the text. */
static bool assert_agreement(const char *text)
{
    struct arena arena = {0};
    bool we_accept = parse(&arena, text, LUA_CHUNK_VARARG) != NULL;
    arena_release(&arena);
    lua_State *lua = luaL_newstate();
    bool lua_accepts = luaL_loadstring(lua, text) == LUA_OK;
    if (we_accept != lua_accepts) {
        fail_msg("Lua says \"%s\" of:\n%s", lua_accepts ? "fine" : lua_tostring(lua, -1), text);
    }
    lua_close(lua);
    return we_accept;
}

static const char *const samples[] = {
    "local a <const>, b <close> = 1, nil; f{a}'s':m[[t]]",
    "local function f(x, ...) return x, ...; end return ...",
    "for i = 1, 2, 3 do goto continue; local x; ::continue:: ; ::other:: end ::continue::",
    "repeat goto a; ::a:: local x = 1 until x do goto b; local y; ::b:: end",
    "::top:: for k, v in pairs(t), 1 do if k then break elseif v then goto top else return end end",
    "function a.b.c:d(e) self.x, e[1] = -e ^ -2 .. #e // 3, ~1 ~ 2 >> 1 | 4 & 5 end",
    "x = { [1] = 0x.8p-1, y = 3e+2; .5, 5., 0xA, function() end, } while not x do (x)() end",
    "s = 'a\\z\n  \\x41\\u{7FFFFFFF}\\255\\\n\\'' .. [==[ ]] ]=] ]==] --[=[ \n ]=] --[ c\n",
    "local c <const> = 1 local function g() local d = c; d = c <= 2 and c ~= 3 or c >= 4 end",
};

static uint32_t draw(uint32_t *seed, size_t bound)
{
    *seed = *seed * 1664525 + 1013904223;
    return (uint32_t)((*seed >> 8) % bound);
}

static void assert_agreement_on_mutants(const char *text, uint32_t seed, int count)
{
    static const char *const insertions[] = {
        "",  "",  " ",   "\n",      " end ",    " do ", "(",         ")",        "{",       "}",
        "[", "]", "=",   ",",       ";",        ".",    ":",         "'",        "\\",      "--",
        "e", "0", "...", " break ", " return ", "[[",   "c",         "x",        "::",      "<",
        "-", "~", "/",   "*",       "&",        "..",   " local z ", " goto a ", " ::a:: ",
    };
    size_t length = strlen(text);
    for (int i = 0; i < count; i++) {
        struct arena arena = {0};
        size_t start = draw(&seed, length);
        size_t end = start + draw(&seed, 4);
        const char *insertion = insertions[draw(&seed, COUNT_OF(insertions))];
        assert_agreement(arena_format(&arena, "%.*s%s%s", (int)start, text, insertion,
                                      text + (end < length ? end : length)));
        arena_release(&arena);
    }
}

static void agrees_with_lua_on_every_construct(void **state)
{
    (void)state;
    for (uint32_t i = 0; i < COUNT_OF(samples); i++) {
        assert_true(assert_agreement(samples[i]));
        assert_agreement_on_mutants(samples[i], i, 1500);
    }
}

static void agrees_with_lua_on_penlight(void **state)
{
    glob_t found;
    if (glob("/usr/share/lua/5.4/pl/*.lua", 0, NULL, &found) != 0) {
        skip();
    }
    for (uint32_t i = 0; i < found.gl_pathc; i++) {
        char *text =
            (char *)disk_file_system.read(&disk_file_system, *state, found.gl_pathv[i]).bytes;
        /* That name is reserved here. */
        for (char *name = strstr(text, "_ENV"); name; name = strstr(name, "_ENV")) {
            *name = 'x';
        }
        assert_true(assert_agreement(text));
        assert_agreement_on_mutants(text, i, 15);
    }
    globfree(&found);
}

static void literals_have_the_values_that_lua_gives_them(void **state)
{
    static const char *const literals[] = {
        "0",
        "007",
        "9223372036854775807",
        "9223372036854775808",
        "0xFFFFFFFFFFFFFFFF",
        "0x1FFFFFFFFFFFFFFF1",
        "0xe",
        "1e2",
        "5.",
        ".5",
        "0.1",
        "1e999",
        "1e-999",
        "4.9e-324",
        "0x.8p1",
        "0xA.8",
        "0x1P-2",
        "123456789012345678901234567890.5e-10",
        "''",
        "'\\a\\b\\f\\n\\r\\t\\v\\\\\\\"\\''",
        "'\\0\\65\\0651\\xfF'",
        "'\\u{0}\\u{7F}\\u{80}\\u{7FF}\\u{800}\\u{FFFF}\\u{10000}\\u{7FFFFFFF}'",
        "'a\\z \n b\\\nc'",
        "[[\nfirst\n]]",
        "[==[]]]=]]==]",
        "[[]]",
    };
    lua_State *lua = luaL_newstate();
    for (size_t i = 0; i < COUNT_OF(literals); i++) {
        const struct lua_expression *ours = parse_value(*state, literals[i]);
        assert_false(luaL_dostring(lua, arena_format(*state, "return %s", literals[i])));
        if (lua_isinteger(lua, -1)) {
            assert_int_equal(ours->kind, LUA_EXPRESSION_INTEGER);
            assert_true(ours->as.integer == lua_tointeger(lua, -1));
        } else if (lua_type(lua, -1) == LUA_TNUMBER) {
            assert_int_equal(ours->kind, LUA_EXPRESSION_FLOAT);
            assert_true(ours->as.real == lua_tonumber(lua, -1));
        } else {
            assert_int_equal(ours->as.string.length, lua_rawlen(lua, -1));
            assert_memory_equal(ours->as.string.bytes, lua_tostring(lua, -1),
                                ours->as.string.length);
        }
        lua_pop(lua, 1);
    }
    lua_close(lua);
}

static const char *parenthesize(struct arena *arena, const struct lua_expression *expression)
{
    if (expression->kind == LUA_EXPRESSION_UNARY) {
        return arena_format(arena, "(%s %s)", lua_operator_text(expression->as.unary.operation),
                            parenthesize(arena, expression->as.unary.operand));
    }
    if (expression->kind == LUA_EXPRESSION_BINARY) {
        return arena_format(arena, "(%s %s %s)", parenthesize(arena, expression->as.binary.left),
                            lua_operator_text(expression->as.binary.operation),
                            parenthesize(arena, expression->as.binary.right));
    }
    return span_text(arena, expression->span);
}

static void operators_bind_as_in_lua(void **state)
{
    static const char *const cases[][2] = {
        {"a or b and c < d | e ~ f & g << h .. i + j * k",
         "(a or (b and (c < (d | (e ~ (f & (g << (h .. (i + (j * k))))))))))"},
        {"-a ^ -b ^ c * d", "((- (a ^ (- (b ^ c)))) * d)"},
        {"a .. b .. c", "(a .. (b .. c))"},
        {"a - b - c // d % e / f", "((a - b) - (((c // d) % e) / f))"},
        {"not a == b ~= #c >= ~d", "((((not a) == b) ~= (# c)) >= (~ d))"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(parenthesize(*state, parse_value(*state, cases[i][0])), cases[i][1]);
    }
}

static void print_block(const struct lua_visitor *visitor, const struct lua_block *block)
{
    struct text *text = visitor->user;
    text_print(text, "<%s>", span_text(text->arena, block->span));
    lua_visit_block_children(visitor, block);
}

static void a_block_spans_from_keyword_to_keyword(void **state)
{
    const struct lua_function *chunk = parse(
        *state,
        "if a then f() elseif b then else return 1; end repeat --[[c]] until f(function(x) end)",
        LUA_CHUNK_PLAIN);
    struct text text = {.arena = *state};
    lua_visit_block_children(&(struct lua_visitor){.block = print_block, .user = &text},
                             chunk->body);
    assert_string_equal(text_string(&text), "< f() >< >< return 1; >< --[[c]] >< >");
}

static void names_are_linked_to_their_locals(void **state)
{
    const struct lua_function *chunk = parse(
        *state,
        "local a, b, c = a; local function f() return function() b = self end end c = 1; return f",
        LUA_CHUNK_HANDLER);
    struct lua_local *const *locals = chunk->locals.items;
    assert_int_equal(chunk->locals.count, 7);
    assert_string_equal(locals[2]->name, "entity");
    assert_true(locals[0]->is_captured && locals[0]->is_read && !locals[0]->is_assigned);
    assert_false(locals[3]->is_read);
    assert_true(locals[4]->is_assigned_by_inner && locals[4]->is_captured && !locals[4]->is_read);
    assert_true(locals[5]->is_assigned && !locals[5]->is_assigned_by_inner);
    assert_int_equal(chunk->globals.count, 1);
    assert_string_equal(chunk->globals.items[0]->as.name.text, "a");
    assert_int_equal(chunk->expression_count, 5);

    const struct lua_function *outer =
        locals[6]->declaration->as.local.values.items[0]->as.function;
    assert_ptr_equal(outer->parent, chunk);
    assert_int_equal(outer->upvalues.count, 2);
    assert_int_equal(outer->expression_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(agrees_with_lua_on_every_construct),
        ARENA_TEST(agrees_with_lua_on_penlight),
        ARENA_TEST(literals_have_the_values_that_lua_gives_them),
        ARENA_TEST(operators_bind_as_in_lua),
        ARENA_TEST(a_block_spans_from_keyword_to_keyword),
        ARENA_TEST(names_are_linked_to_their_locals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
