/* Each limit from both sides, large inputs, damaged inputs and lack of memory. */
#include "check.h"
#include "fixture.h"
#include "lua_syntax.h"

/* `start`, then `count` copies of `step`, `middle`, `count` copies of `closer`, and `end`. In the
 * pieces, `@` is the number of the copy and `#` the next number. */
struct pattern {
    const char *start;
    const char *step;
    const char *middle;
    const char *closer;
    const char *end;
};

static void append_numbered(struct text *text, const char *piece, int number)
{
    for (; piece && *piece; piece++) {
        if (*piece == '@' || *piece == '#') {
            text_print(text, "%d", number + (*piece == '#'));
        } else {
            text_append_byte(text, *piece);
        }
    }
}

static const char *expand(struct arena *arena, struct pattern pattern, int count)
{
    struct text text = {.arena = arena};
    append_numbered(&text, pattern.start, 0);
    for (int i = 0; i < count; i++) {
        append_numbered(&text, pattern.step, i);
    }
    append_numbered(&text, pattern.middle, count);
    for (int i = 0; i < count; i++) {
        append_numbered(&text, pattern.closer, i);
    }
    append_numbered(&text, pattern.end, count);
    return text_string(&text);
}

static void each_limit_is_exact_and_named(void **state)
{
    static const struct {
        struct pattern pattern;
        int most;
        const char *message;
    } cases[] = {
        {{".families {", " F@", .end = "}"}, MAX_FAMILIES, "only 64 families"},
        {{".const int", "[..1]", .end = " C = [];"}, MAX_TYPE_DEPTH, "more than 32 deep"},
        {{"", ".struct S@ { .field S# X; }", .end = ".struct S@;"},
         MAX_TYPE_DEPTH - 1,
         "more than 32 deep"},
        {{"", ".entity P@ : P#;", .end = ".entity P@;"}, MAX_DEPENDENCY_CHAIN - 1, "more than 256"},
        {{".entity P0;", .step = ".entity P# : P@;"}, MAX_DEPENDENCY_CHAIN - 1, "more than 256"},
        {{"", ".const int C@ = C#;", .end = ".const int C@ = 1;"},
         MAX_DEPENDENCY_CHAIN - 1,
         "more than 256"},
        {{".entity P0;", .step = ".entity P# { .children { A : P@ } }"},
         MAX_TREE_DEPTH - 1,
         "32 levels"},
        {{".entity P0;", .step = ".entity P# { .children { A : P@, B : P@ } }"},
         15,
         "limit is 65536"},
        {{".entity A; .entity B { .children { \"", "x", .end = "\" : A } }"},
         MAX_CHILD_NAME_LENGTH,
         "255 bytes"},
        {{".message ", "x", .end = ";"}, MAX_NAME_LENGTH, "255 characters"},
        {{"", ".component C@;", ".view V {", " C@", "}"}, MAX_VIEW_COMPONENTS, "only 16"},
        {{".globals { .function void F(", "int a@, ", .end = "int z); }"},
         MAX_PARAMETERS - 1,
         "only 64"},
        {{".test \"t\" {", " do", "", " end", "}"}, LUA_MAX_NESTING, "100 levels"},
        {{".test \"t\" {", " local _@ = 0", .end = "}"}, LUA_MAX_LOCALS, "190 locals"},
        {{".test \"t\" { print(1", "+1", .end = ") }"}, LUA_MAX_HEIGHT - 3, "more than 500"},
        {{".test \"t\" { print(1", ",1", .end = ") }"}, LUA_MAX_REGISTERS - 2, "more than 240"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct pattern pattern = cases[i].pattern;
        struct compilation within = compile_text(*state, expand(*state, pattern, cases[i].most));
        if (within.diagnostics->error_count > 0) {
            fail_msg("%s", report_of(within));
        }
        const char *past =
            report_of(compile_text(*state, expand(*state, pattern, cases[i].most + 1)));
        assert_contains(past, cases[i].message);
        assert_contains(past, "1 error");
    }
}

static void absurd_nesting_is_refused(void **state)
{
    static const struct pattern patterns[] = {
        {".const int C = ", "[", "1", "]", ";"},
        {"", ".component C {", "", "}", ""},
        {"", ".entity P@ : P#;", .end = ".entity P@;"},
        {".test \"t\" { return ", "(", "1", ")", "}"},
        {".test \"t\" { return ", "not ", .end = "1 }"},
        {".test \"t\" { return math", ".x", .end = "}"},
        {".test \"t\" { return 1", " .. 1", .end = "}"},
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        assert_int_not_equal(
            compile_text(*state, expand(*state, patterns[i], 20000)).diagnostics->error_count, 0);
    }
}

static void calls_from_deep_expressions_stay_in_the_vm(void **state)
{
    const char *sum = expand(*state, (struct pattern){.step = " + 1"}, 480);
    struct pattern chain = {".library L { .body { local L = {}",
                            arena_format(*state, " function L.f@(x) return L.f#(x)%s end\n", sum),
                            .end = " function L.f@(x) return x end return L } } .component C { "
                                   ".handler Tick { .compiled; .body { print(L.f0(1)) } } }"};
    assert_string_equal(report_of(compile_text(*state, expand(*state, chain, 1))), "");
    assert_contains(report_of(compile_text(*state, expand(*state, chain, 37))), "nest too deep");
}

static void parsing_gives_up_on_garbage(void **state)
{
    const char *text = expand(*state, (struct pattern){.step = "?;"}, 20000);
    assert_contains(report_of(compile_text(*state, text)), "\n1000 errors");
}

static struct compilation compile_include_chain(struct arena *arena, int depth)
{
    struct memory_files *files = memory_files_create(arena);
    for (int i = 0; i <= depth; i++) {
        const char *text = i < depth ? arena_format(arena, ".include %d;", i + 1) : "";
        memory_files_add(arena, files, i == 0 ? "game.ntl" : arena_format(arena, "%d", i), text,
                         strlen(text));
    }
    return compile_files(arena, files);
}

static void includes_have_a_depth_limit(void **state)
{
    assert_string_equal(report_of(compile_include_chain(*state, MAX_INCLUDE_DEPTH)), "");
    assert_contains(report_of(compile_include_chain(*state, MAX_INCLUDE_DEPTH + 1)),
                    "64 files deep");
}

static const struct pattern large_game = {
    .step = ".message M@ { .field int32 X = K@; } .const int32 K@ = @;\n"
            ".component C@ { .field int32 X; .handler M@ { .body { self.X = msg.X } } }\n"
            ".entity P@ { .components { C0 { X = 1 }, D@ } } .component D@ { .requires C@; }\n",
};

/* An arena's size also counts the unused part of its last block, which may be many MiB. */
static size_t used_bytes(const struct arena *arena)
{
    return arena->size - arena->room.available;
}

static size_t memory_for(struct arena *arena, struct pattern pattern, int count)
{
    const char *text = expand(arena, pattern, count);
    size_t before = used_bytes(arena);
    assert_string_equal(report_of(compile_text(arena, text)), "");
    return used_bytes(arena) - before;
}

static void memory_grows_in_step_with_the_schema(void **state)
{
    size_t small = memory_for(*state, large_game, 100);
    assert_true(memory_for(*state, large_game, 1000) < 15 * small);
}

/* Each grows in two ways at once where it can, so that work per pair would show. */
static const struct pattern large_programs[] = {
    {".component C { .field int X; .handler Tick { .body {", "if self.X == @ then self.X = # end\n",
     .end = "} } }"},
    {".component C { .field int X; .handler Tick { .body {",
     "do local function f(x) return x + @ end self.X = f(self.X) end\n", .end = "} } }"},
    {".library L { .body { return {", "{ Cost = @ },", "} } } .component C { .field int X;",
     ".handler Tick { .body { self.X = L[self.X].Cost } }\n", "}"},
    {".library L { .body { local L = {}", " function L.f@(x) return L.f#(x) end\n",
     " function L.f@(x) return x end return L } } .component C { .field int X;",
     ".handler Tick { .body { self.X = L.f@(self.X) } }\n", "}"},
    {".library L { .body { local L = {} function L.even(x) ", "x = x ~ @\n",
     " return x == 0 or L.odd(x - 1) end function L.odd(x) return x ~= 0 and L.even(x - 1) end "
     "return L } } .component C { .field bool X;",
     ".handler Tick { .body { self.X = L.even(@) } }\n", "}"},
    {".library L { .body { return { f = function(x) ", "x = x ~ @\n",
     " pcall(cancel) end } } } .component C {", ".handler Tick { .body { L.f(@) } }\n", "}"},
};

static void memory_grows_in_step_with_the_lua(void **state)
{
    for (size_t i = 0; i < COUNT_OF(large_programs); i++) {
        size_t small = memory_for(*state, large_programs[i], 100);
        assert_true(memory_for(*state, large_programs[i], 1000) < 15 * small);
    }
}

static void compile_and_report(struct arena *arena, void *text)
{
    assert_string_equal(report_of(compile_text(arena, text)), "");
}

static void lack_of_memory_ends_a_compilation_cleanly(void **state)
{
    void *text = (void *)expand(*state, large_game, 50);
    size_t failure_count = 0;
    for (size_t limit = 1; !compiler_run(limit, compile_and_report, text); limit += 128 * 1024) {
        failure_count++;
    }
    assert_true(failure_count > 4);
}

static void compile_damaged(struct arena *arena, void *files)
{
    struct compilation result = compile_files(arena, files);
    bool has_errors = strstr(report_of(result), "error: ") != NULL;
    assert_true(has_errors == (result.source.length == 0));
}

/* An editor compiles text in every state of completion. */
static void damaged_text_gives_errors_or_outputs(void **state)
{
    struct arena *arena = *state;
    const struct file_system *disk = &disk_file_system;
    struct file_contents whole = disk->read(disk, arena, GENERATED_DIRECTORY "/everything.ntl");
    struct file_contents common = disk->read(disk, arena, GENERATED_DIRECTORY "/common.ntl");
    assert_null(whole.problem);
    struct memory_files *files = memory_files_create(arena);
    memory_files_add(arena, files, "common.ntl", common.bytes, common.size);
    memory_files_add(arena, files, "./common.ntl", "", 0);
    for (size_t start = 0; start < whole.size; start += 11) {
        size_t end = start + 1 + start % 23;
        struct text text = {.arena = arena};
        text_append_bytes(&text, whole.bytes, start);
        if (start % 4 != 0 && end < whole.size) {
            text_append_bytes(&text, whole.bytes + end, whole.size - end);
        }
        memory_files_add(arena, files, "game.ntl", text_string(&text), text.length);
        assert_true(compiler_run(0, compile_damaged, files));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(each_limit_is_exact_and_named),
        ARENA_TEST(absurd_nesting_is_refused),
        ARENA_TEST(calls_from_deep_expressions_stay_in_the_vm),
        ARENA_TEST(parsing_gives_up_on_garbage),
        ARENA_TEST(includes_have_a_depth_limit),
        ARENA_TEST(memory_grows_in_step_with_the_schema),
        ARENA_TEST(memory_grows_in_step_with_the_lua),
        ARENA_TEST(lack_of_memory_ends_a_compilation_cleanly),
        ARENA_TEST(damaged_text_gives_errors_or_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
