#include "formatter.h"

#include "lua_syntax.h"
#include "meaning.h"
#include "ntl_layout.h"
#include "ntl_syntax.h"

#include <string.h>

static void check_lua(struct diagnostics *diagnostics, const struct directive_block *block,
                      enum lua_chunk_kind kind)
{
    for (size_t i = 0; i < block->directives.count; i++) {
        const struct directive *directive = block->directives.items[i];
        if (directive->lua.source) {
            lua_parse_chunk(diagnostics, directive->lua, kind);
        }
        check_lua(diagnostics, &directive->block,
                  directive->kind == DIRECTIVE_HANDLER ? LUA_CHUNK_HANDLER : LUA_CHUNK_PLAIN);
    }
}

static const struct syntax_file *parse(struct diagnostics *diagnostics, const struct source *source)
{
    const struct syntax_file *file = ntl_parse(diagnostics, source);
    check_lua(diagnostics, &file->block, LUA_CHUNK_PLAIN);
    return file;
}

void report_formatted_size(struct diagnostics *diagnostics, const struct source *source)
{
    diagnose(diagnostics, DIAGNOSTIC_LIMIT, (struct span){source, 0, 0},
             "once formatted, the file would pass the limit of %d bytes", SOURCE_MAX_SIZE);
}

static bool has_meaning_of(struct arena *arena, const struct source *source,
                           const struct text *text)
{
    const char *problem;
    const struct source *copy =
        source_create(arena, source->path, text_string(text), text->length, &problem);
    struct diagnostics found = {.arena = arena};
    const struct syntax_file *file = copy ? parse(&found, copy) : NULL;
    if (!file || found.error_count > 0) {
        return false;
    }
    struct text before = spell_meaning(arena, ntl_parse(&found, source));
    struct text after = spell_meaning(arena, file);
    return before.length == after.length && memcmp(before.bytes, after.bytes, after.length) == 0;
}

bool confirm_formatting(struct diagnostics *diagnostics, const struct source *source,
                        const struct text *formatted)
{
    if (has_meaning_of(diagnostics->arena, source, formatted)) {
        return true;
    }
    diagnostic_hint(
        diagnose(diagnostics, DIAGNOSTIC_FILE, (struct span){source, 0, 0},
                 "formatting would change more than the layout, so the file is left alone"),
        "this is a fault of ntlc, and worth reporting");
    return false;
}

struct text format_source(struct diagnostics *diagnostics, const struct source *source)
{
    struct arena *arena = diagnostics->arena;
    /* A list that has an error already does not count it again, so this needs a fresh one. */
    struct diagnostics found = {.arena = arena};
    const struct syntax_file *file = parse(&found, source);
    if (found.error_count > 0) {
        parse(diagnostics, source);
        return (struct text){.arena = arena};
    }

    struct page page = lay_out_ntl(arena, split_into_pieces(arena, file));
    struct text output = {.arena = arena};
    if (!page_render(&page, SOURCE_MAX_SIZE, &output)) {
        report_formatted_size(diagnostics, source);
        return (struct text){.arena = arena};
    }
    output.bytes = output.bytes ? output.bytes : arena_copy(arena, "", 0);
    return output;
}
