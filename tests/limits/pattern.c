#include "pattern.h"

#include "text.h"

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

const char *expand(struct arena *arena, struct pattern pattern, int count)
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
