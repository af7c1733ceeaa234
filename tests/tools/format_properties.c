/* usage: format_properties ROUNDS FILE...
 *
 * Formats each file, and ROUNDS copies of it with blanks, separators and comments strewn between
 * its tokens. The result must parse to the same tree, hold the same comments and be formatted. A
 * file with syntax errors must be refused. */
#include "compiler.h"
#include "formatter.h"
#include "lua_lexer.h"
#include "meaning.h"
#include "ntl_lexer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct trial {
    const char *path;
    unsigned round; /* Zero for the file as it is. */
    uint64_t random;
    size_t formatted_count;
    size_t failure_count;
};

static struct text dump_file(struct arena *arena, const struct source *source)
{
    struct diagnostics diagnostics = {.arena = arena};
    return spell_meaning(arena, ntl_parse(&diagnostics, source));
}

static uint32_t draw(struct trial *trial, uint32_t count)
{
    trial->random = trial->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(trial->random >> 33) % count;
}

static void add_noise(struct trial *trial, bool is_lua, struct text *text)
{
    static const char *const noises[][2] = {
        {" ", " "},
        {"\t\t", "\t\t"},
        {"\n", "\n"},
        {"\n\n\n      ", "\n\n\n      "},
        {" /* block */ ", " --[[ block ]] "},
        {" /* two\n  lines */", " --[==[ two ]]\n  lines ]==]"},
        {" // line  \n", " -- line  \n"},
        {"\n// own line\n", "\n--[ own line\n"},
        {" /// ends a line\n", " --\n"},
        {"\n/// goes before\n", "\n"},
        {"\n                // a column\n", "\n                -- a column\n"},
    };
    while (draw(trial, 2U << trial->round % 8) == 0) {
        text_append(text, noises[draw(trial, COUNT_OF(noises))][is_lua]);
    }
}

/* Copies the source up to `end`. Some rounds join its lines where no comment is in the way. */
static void copy_gap(const struct trial *trial, struct span *rest, uint32_t end, struct text *text)
{
    const char *gap = rest->source->text + rest->start;
    size_t length = end - rest->start;
    bool joins = trial->round % 3 == 0 && length > 0 && strspn(gap, " \n") == length;
    text_append_bytes(text, joins ? " " : gap, joins ? 1 : length);
    rest->start = end;
}

static struct text strew(struct trial *trial, struct arena *arena, const struct source *source)
{
    struct diagnostics diagnostics = {.arena = arena};
    struct syntax_file file = {.source = source};
    ntl_token_list tokens = ntl_tokenize(&diagnostics, &file);
    struct text text = {.arena = arena};
    struct span rest = {source, 0, source->length};
    for (size_t i = 0; i < tokens.count; i++) {
        struct ntl_token token = tokens.items[i];
        copy_gap(trial, &rest, token.span.start, &text);
        add_noise(trial, false, &text);
        struct span lua = {source, token.span.start + 1, token.span.end - 1};
        while (token.kind == NTL_TOKEN_LUA && lua.start < lua.end) {
            copy_gap(trial, &rest, lua_next_token(&lua).span.start, &text);
            add_noise(trial, true, &text);
            copy_gap(trial, &rest, lua.start, &text);
        }
        copy_gap(trial, &rest, token.span.end, &text);
        if (token.depth == 0 && token.kind == NTL_TOKEN_SEMICOLON && draw(trial, 4) == 0) {
            add_noise(trial, false, &text);
            text_append(&text, ";");
        }
    }
    return text;
}

static const struct source *source_of(const char *path, struct text text)
{
    const char *problem;
    return source_create(text.arena, path, text_string(&text), text.length, &problem);
}

static void expect_same(struct trial *trial, const char *failure, struct text first,
                        struct text second)
{
    size_t same = 0;
    while (same < first.length && same < second.length && first.bytes[same] == second.bytes[same]) {
        same++;
    }
    if (same < first.length || same < second.length) {
        size_t from = same > 200 ? same - 200 : 0;
        printf("%s, round %u: %s\n--- from\n%.400s\n--- to\n%.400s\n", trial->path, trial->round,
               failure, text_string(&first) + from, text_string(&second) + from);
        trial->failure_count++;
    }
}

static bool has_syntax_error(struct arena *arena, const char *path)
{
    struct compiler_options options = {path, .check_only = true, .no_compile = true};
    const struct diagnostics *found = compile(arena, &options).diagnostics;
    for (size_t i = 0; i < found->list.count; i++) {
        enum diagnostic_code code = found->list.items[i]->code;
        if (code == DIAGNOSTIC_SYNTAX || code == DIAGNOSTIC_LUA_SYNTAX ||
            code == DIAGNOSTIC_UNKNOWN_DIRECTIVE) {
            return true;
        }
    }
    return false;
}

static void run_trial(struct arena *arena, void *user)
{
    struct trial *trial = user;
    struct file_contents file = disk_file_system.read(&disk_file_system, arena, trial->path);
    const struct source *source =
        file.problem ? NULL
                     : source_create(arena, trial->path, file.bytes, file.size, &file.problem);
    struct diagnostics diagnostics = {.arena = arena};
    if (!source || !format_source(&diagnostics, source).bytes) {
        if (trial->round == 0 && !has_syntax_error(arena, trial->path)) {
            printf("%s: refused, but the compiler finds no syntax error\n", trial->path);
            trial->failure_count++;
        }
        return;
    }
    if (trial->round > 0) {
        source = source_of(trial->path, strew(trial, arena, source));
    }
    struct text once = format_source(&diagnostics, source);
    const struct source *formatted = source_of(trial->path, once);
    expect_same(trial, "the meaning or a comment changed", dump_file(arena, source),
                dump_file(arena, formatted));
    expect_same(trial, "formatting again changed it", once, format_source(&diagnostics, formatted));
    trial->failure_count += diagnostics.error_count;
    trial->formatted_count++;
}

/* What stands between a fault of the formatter and a user's file. */
static void check_confirmation(struct arena *arena, void *user)
{
    struct trial *trial = user;
    static const char original[] =
        "/// a\n.const int[2] A = [1, -2]; // b\n.test \"t\" { f(- -1, 'x y') }";
    static const char *const damages[][2] = {
        {"", ""},
        {"/// a\n", "/// a "},
        {"// b", ""},
        {"-2", "2"},
        {"; //", " //"},
        {"- -", "--"},
        {"x y", "x  y"},
        {"f(", "f"},
        {"/// a\n.const int[2] A = [1, -2];", ".const int[2] A = [1, -2];\n/// a\n"},
    };
    const char *problem;
    const struct source *source =
        source_create(arena, "a.ntl", original, strlen(original), &problem);
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        const char *place = strstr(original, damages[i][0]);
        struct text text = {.arena = arena};
        text_print(&text, "%.*s%s%s", (int)(place - original), original, damages[i][1],
                   place + strlen(damages[i][0]));
        struct diagnostics diagnostics = {.arena = arena};
        bool is_intact = i == 0;
        if (confirm_formatting(&diagnostics, source, &text) != is_intact ||
            diagnostics.error_count != !is_intact) {
            printf("wrongly judged:\n%s\n", text_string(&text));
            trial->failure_count++;
        }
    }
}

int main(int argument_count, char **arguments)
{
    struct trial trial = {0};
    if (!compiler_run(0, check_confirmation, &trial)) {
        return EXIT_FAILURE;
    }
    unsigned long rounds = argument_count > 1 ? strtoul(arguments[1], NULL, 10) : 0;
    for (int i = 2; i < argument_count && trial.failure_count < 5; i++) {
        trial.path = arguments[i];
        for (trial.round = 0; trial.round <= rounds && trial.failure_count < 5; trial.round++) {
            trial.random = trial.round;
            trial.failure_count += !compiler_run(0, run_trial, &trial);
        }
    }
    printf("%zu texts formatted, %zu failures\n", trial.formatted_count, trial.failure_count);
    return trial.formatted_count > 0 && trial.failure_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
