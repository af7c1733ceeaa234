#include "source.h"

#include "characters.h"

#include <string.h>

static bool has_mark(const char *bytes, size_t size, const char *mark, size_t mark_size)
{
    return size >= mark_size && memcmp(bytes, mark, mark_size) == 0;
}

static uint32_t utf16_unit(const char *bytes, bool is_big_endian)
{
    uint32_t first = (unsigned char)bytes[0];
    uint32_t second = (unsigned char)bytes[1];
    return is_big_endian ? first << 8 | second : second << 8 | first;
}

/* A lone surrogate becomes invalid UTF-8, which only a comment may hold. */
static void decode_utf16(struct text *text, const char *bytes, size_t size, bool is_big_endian)
{
    for (size_t i = 0; i < size; i += 2) {
        uint32_t unit = utf16_unit(bytes + i, is_big_endian);
        if ((unit & 0xFC00) == 0xD800 && i + 2 < size) {
            uint32_t next = utf16_unit(bytes + i + 2, is_big_endian);
            if ((next & 0xFC00) == 0xDC00) {
                unit = 0x10000 + ((unit & 0x3FF) << 10 | (next & 0x3FF));
                i += 2;
            }
        }
        utf8_append(text, unit);
    }
}

static const char *encoding_problem(const char *bytes, size_t size, bool is_utf16)
{
    if (has_mark(bytes, size, "\xFF\xFE\0\0", 4) || has_mark(bytes, size, "\0\0\xFE\xFF", 4)) {
        return "it is in UTF-32; save it as UTF-8";
    }
    if (is_utf16) {
        return size % 2 == 0 ? NULL : "its UTF-16 text ends in the middle of a character";
    }
    if (size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3]) {
        return "it looks like UTF-16 without a byte order mark; save it as UTF-8";
    }
    return NULL;
}

static void split_lines(struct arena *arena, struct source *source, const char *bytes, size_t size)
{
    char *text = arena_allocate(arena, size + 1);
    uint32_t length = 0;
    ARRAY_PUSH(arena, &source->line_starts, 0);
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != '\r' && bytes[i] != '\n') {
            text[length++] = bytes[i];
            continue;
        }
        i += bytes[i] == '\r' && i + 1 < size && bytes[i + 1] == '\n';
        text[length++] = '\n';
        ARRAY_PUSH(arena, &source->line_starts, length);
    }
    source->text = text;
    source->length = length;
}

struct source *source_create(struct arena *arena, const char *path, const char *bytes, size_t size,
                             const char **problem)
{
    bool is_big_endian = has_mark(bytes, size, "\xFE\xFF", 2);
    bool is_utf16 = is_big_endian || has_mark(bytes, size, "\xFF\xFE", 2);
    *problem = encoding_problem(bytes, size, is_utf16);
    if (*problem) {
        return NULL;
    }
    if (is_utf16) {
        struct text decoded = {.arena = arena};
        decode_utf16(&decoded, bytes, size, is_big_endian);
        bytes = text_string(&decoded);
        size = decoded.length;
    }
    size_t mark_size = has_mark(bytes, size, "\xEF\xBB\xBF", 3) ? 3 : 0;
    struct source *source = ARENA_NEW(arena, struct source);
    source->path = path;
    source->name = path;
    split_lines(arena, source, bytes + mark_size, size - mark_size);
    return source;
}

uint32_t source_line(const struct source *source, uint32_t offset)
{
    size_t low = 0;
    size_t high = source->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (source->line_starts.items[middle] <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return (uint32_t)low + 1;
}

struct position source_position(const struct source *source, uint32_t offset)
{
    struct position position = {source_line(source, offset), 1};
    for (size_t i = source->line_starts.items[position.line - 1]; i < offset; position.column++) {
        uint32_t code_point;
        size_t size = utf8_decode(source->text + i, source->length - i, &code_point);
        i += size == 0 ? 1 : size;
    }
    return position;
}

struct span source_line_span(const struct source *source, uint32_t line)
{
    bool is_last = line == source->line_starts.count;
    uint32_t end = is_last ? source->length : source->line_starts.items[line] - 1;
    return (struct span){source, source->line_starts.items[line - 1], end};
}

uint32_t span_line(struct span span)
{
    return source_line(span.source, span.start);
}

struct span span_join(struct span first, struct span last)
{
    return (struct span){first.source, first.start, last.end};
}

struct span span_after(struct span span)
{
    return (struct span){span.source, span.end, span.end};
}

char *span_text(struct arena *arena, struct span span)
{
    return arena_copy(arena, span.source->text + span.start, span.end - span.start);
}

char *span_quote(struct arena *arena, struct span span)
{
    enum {
        MAX_QUOTED = 40
    };
    const char *text = span.source->text + span.start;
    size_t length = span.end - span.start;
    size_t shown = 0;
    while (shown < length && text[shown] != '\n' &&
           (shown < MAX_QUOTED || (text[shown] & 0xC0) == 0x80)) {
        shown++;
    }
    return arena_format(arena, "'%.*s%s'", (int)shown, text, shown < length ? "..." : "");
}
