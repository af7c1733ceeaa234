#include "formatter.h"

#include "lua_syntax.h"
#include "ntl_layout.h"
#include "ntl_syntax.h"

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
