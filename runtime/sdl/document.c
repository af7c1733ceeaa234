#include "document.h"

#include <stdio.h>

static const char BLANKS[] = " \t\n";

/* Tells UTF-16 by its mark, or by the zero half of the ASCII character that JSON begins with. */
static const char *wide_encoding_of(const unsigned char *bytes, size_t size)
{
    if (size < 2) {
        return NULL;
    }
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1])) {
        return "UTF-16LE";
    }
    if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1])) {
        return "UTF-16BE";
    }
    return NULL;
}

/* Drops a byte order mark, and makes every line end in LF. */
static void tidy(char *text)
{
    char *end = text;
    for (const char *at = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0); *at; at++) {
        if (*at != '\r') {
            *end++ = *at;
        } else if (at[1] != '\n') {
            *end++ = '\n';
        }
    }
    *end = '\0';
}

static ntl_status decode(ntl_document *document, const void *bytes, size_t size)
{
    const char *encoding = wide_encoding_of(bytes, size);
    if (!encoding && size && memchr(bytes, 0, size)) {
        return ntl_complain(document->notices, NTL_DAMAGED,
                            "%s: error: this is not text: it has a zero byte", document->name);
    }
    size = encoding ? size / 2 * 2 : size;
    char *text = SDL_calloc(size + 2, 1);
    if (text && size) {
        memcpy(text, bytes, size);
    }
    if (text && encoding) {
        char *wide = text;
        text = SDL_iconv_string("UTF-8", encoding, wide, size + 2);
        SDL_free(wide);
    }
    if (!text) {
        return ntl_complain(document->notices, NTL_NO_MEMORY, "out of memory for %s",
                            document->name);
    }
    tidy(text);
    document->text = text;
    return NTL_OK;
}

static void complain_at(const ntl_document *document, const char *place, const char *text,
                        const char *advice)
{
    size_t line = 1;
    size_t column = 1;
    for (const char *at = document->text; at < place; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    ntl_complain(document->notices, NTL_DAMAGED, "%s:%zu:%zu: error: %s%s", document->name, line,
                 column, text, advice);
}

/* For the slips that people make most, given the last byte that Jansson read. */
static const char *syntax_advice(const char *text, const char *last)
{
    const char *before = last;
    while (before > text && strchr(BLANKS, before[-1])) {
        before--;
    }
    if ((*last == '}' || *last == ']') && before > text && before[-1] == ',') {
        return "; remove the comma before it";
    }
    switch (*last) {
    case '/':
    case '#':
        return "; JSON has no comments";
    case '\'':
        return "; JSON takes only double quotes";
    default:
        return "";
    }
}

ntl_status ntl_document_open(ntl_document *document, ntl_notices *notices, const char *name,
                             const void *bytes, size_t size)
{
    *document = (ntl_document){.notices = notices, .name = name};
    ntl_status status = decode(document, bytes, size);
    if (!document->text) {
        return status;
    }
    json_error_t error;
    document->root = json_loads(document->text, JSON_REJECT_DUPLICATES, &error);
    if (document->root) {
        return NTL_OK;
    }
    const char *last = document->text + SDL_max(error.position - 1, 0);
    const char *advice = syntax_advice(document->text, last);
    if (strncmp(error.text + 1, "}' expected near '\"", 19) == 0 ||
        strncmp(error.text + 1, "]' expected near '\"", 19) == 0) {
        advice = "; is a comma missing before it?";
    }
    complain_at(document, last, error.text, advice);
    return json_error_code(&error) == json_error_out_of_memory ? NTL_NO_MEMORY : NTL_DAMAGED;
}

void ntl_document_close(ntl_document *document)
{
    json_decref(document->root);
    SDL_free(document->text);
}

/* The member at `iterator` of an object, or else at `index` of an array. */
static ntl_node member_at(json_t *parent, void *iterator, size_t index, size_t place)
{
    if (iterator) {
        return (ntl_node){json_object_iter_value(iterator), json_object_iter_key(iterator),
                          place + 1, index};
    }
    return (ntl_node){json_array_get(parent, index), NULL, place, index};
}

ntl_node ntl_node_first(ntl_node parent)
{
    return member_at(parent.value, json_object_iter(parent.value), 0, parent.place + 1);
}

static size_t places_in(json_t *value)
{
    size_t count = 1;
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        count += 1 + places_in(json_object_iter_value(at));
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        count += places_in(json_array_get(value, i));
    }
    return count;
}

ntl_node ntl_node_next(ntl_node parent, ntl_node member)
{
    void *iterator = member.key
                         ? json_object_iter_next(parent.value, json_object_key_to_iter(member.key))
                         : NULL;
    return member_at(parent.value, iterator, member.index + 1,
                     member.place + places_in(member.value));
}

ntl_node ntl_node_key(ntl_node member)
{
    member.place--;
    return member;
}

/* The text is valid JSON, so its tokens need only be told apart. */
static const char *find_place(const char *at, size_t place)
{
    for (;; place--) {
        at += strspn(at, " \t\n,:]}");
        if (!place || !*at) {
            return at;
        }
        if (*at == '"') {
            for (at++; *at != '"'; at++) {
                at += *at == '\\';
            }
            at++;
        } else {
            at += *at == '{' || *at == '[' ? 1 : strcspn(at, " \t\n,]}");
        }
    }
}

bool ntl_document_refuse(const ntl_document *document, ntl_node node, const char *format, ...)
{
    char text[NTL_NOTICE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    complain_at(document, find_place(document->text, node.place), text, "");
    return false;
}
