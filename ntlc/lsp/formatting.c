/* Formatting, as the one edit that turns a document into what `ntlc fmt` would write. */
#include "formatter.h"
#include "server.h"

#include <string.h>

static bool starts_line(const char *text, size_t offset)
{
    return offset == 0 || text[offset - 1] == '\n';
}

/* The lines that stay at both ends are left out, so that the editor keeps its marks there. */
static json_t *encode_difference(struct arena *arena, const struct source *old, struct text new,
                                 bool has_returns)
{
    const char *text = text_string(&new);
    size_t shorter = old->length < new.length ? old->length : new.length;
    size_t head = 0;
    while (head < shorter && old->text[head] == text[head]) {
        head++;
    }
    if (head == old->length && head == new.length) {
        return json_array();
    }
    while (!starts_line(text, head)) {
        head--;
    }
    size_t tail = 0;
    while (head + tail < shorter &&
           old->text[old->length - tail - 1] == text[new.length - tail - 1]) {
        tail++;
    }
    while (tail > 0 &&
           !(starts_line(old->text, old->length - tail) && starts_line(text, new.length - tail))) {
        tail--;
    }
    struct text replacement = {.arena = arena};
    for (size_t i = head; i < new.length - tail; i++) {
        if (text[i] == '\n' && has_returns) {
            text_append_byte(&replacement, '\r');
        }
        text_append_byte(&replacement, text[i]);
    }
    struct span span = {old, (uint32_t)head, old->length - (uint32_t)tail};
    return json_pack("[{so ss%}]", "range", encode_range(span), "newText",
                     text_string(&replacement), replacement.length);
}

json_t *on_formatting(struct request *request)
{
    const char *path = request_path(request);
    const struct document *document = path ? find_document(request->server, path) : NULL;
    struct cursor cursor;
    if (!document || !document->is_ntl || !request_source(request, &cursor)) {
        return NULL;
    }
    /* A file with syntax errors is left alone, and the client has been told of them. */
    struct diagnostics discarded = {.arena = request->arena};
    struct text formatted = format_source(&discarded, cursor.source);
    if (!formatted.bytes || !confirm_formatting(&discarded, cursor.source, &formatted)) {
        return NULL;
    }
    return encode_difference(request->arena, cursor.source, formatted,
                             strstr(document->text, "\r\n") != NULL);
}
