#include "document.h"

#include <stdio.h>

static void complain_at(const ntl_document *document, size_t offset, char *text)
{
    /* A name that it quotes may hold a line break or a terminal's escape. */
    for (char *letter = text; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == 0x7F) {
            *letter = '?';
        }
    }
    ntl_json_position at = ntl_json_position_of(&document->json, offset);
    ntl_complain(document->notices, NTL_DAMAGED, "%s:%zu:%zu: error: %s", document->name, at.line,
                 at.column, text);
}

ntl_status ntl_document_open(ntl_document *document, ntl_notices *notices, const char *name,
                             const void *bytes, size_t size)
{
    *document = (ntl_document){.notices = notices, .name = name};
    ntl_status status = ntl_json_open(&document->json, NULL, bytes, size, &(ntl_json_advice){0});
    if (status == NTL_NO_MEMORY) {
        ntl_complain(notices, status, "out of memory for %s", name);
    } else if (status != NTL_OK) {
        complain_at(document, document->json.offset, document->json.mistake);
    }
    return status;
}

void ntl_document_close(ntl_document *document)
{
    ntl_json_close(&document->json);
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
static size_t find_place(const ntl_json *json, size_t place)
{
    const char *text = json->text;
    for (size_t at = 0;; place--) {
        while (at < json->size && strchr(" \t\r\n,:]}", text[at])) {
            at++;
        }
        if (!place || at == json->size) {
            return at;
        }
        char first = text[at++];
        if (first == '"') {
            for (; text[at] != '"'; at++) {
                at += text[at] == '\\';
            }
            at++;
        } else if (first != '{' && first != '[') {
            while (at < json->size && !strchr(",]}", text[at])) {
                at++;
            }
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
    complain_at(document, find_place(&document->json, node.place), text);
    return false;
}
