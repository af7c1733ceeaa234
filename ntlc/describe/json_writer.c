#include "json_writer.h"

#include "characters.h"

#include <inttypes.h>
#include <string.h>

static void begin_item(struct json_writer *writer, const char *key)
{
    if (writer->needs_comma) {
        text_append(writer->output, writer->flat_depth > 0 ? ", " : ",");
    }
    if (writer->flat_depth == 0 && writer->is_in_document) {
        text_append(writer->output, "\n");
    }
    if (key) {
        text_print(writer->output, "\"%s\": ", key);
    }
    writer->needs_comma = writer->is_in_document = true;
}

void put_open(struct json_writer *writer, const char *key, char bracket, enum json_layout layout)
{
    begin_item(writer, key);
    text_append_part(writer->output, &bracket, 1);
    writer->output->indentation++;
    writer->flat_depth += layout == FLAT || writer->flat_depth > 0;
    writer->needs_comma = false;
}

void put_close(struct json_writer *writer, char bracket)
{
    writer->output->indentation--;
    if (writer->flat_depth > 0) {
        writer->flat_depth--;
    } else if (writer->needs_comma) {
        text_append(writer->output, "\n");
    }
    text_append_part(writer->output, &bracket, 1);
    writer->needs_comma = true;
}

/* What a terminal would obey, or some reader takes for the end of a line. */
static bool is_control(uint32_t code_point)
{
    return code_point < ' ' || (code_point >= 0x7F && code_point <= 0x9F) || code_point == 0x2028 ||
           code_point == 0x2029;
}

void put_string(struct json_writer *writer, const char *key, const char *string)
{
    put_literal(writer, key, string ? "\"" : "null");
    if (!string) {
        return;
    }
    struct text *output = writer->output;
    for (const char *end = string + strlen(string); string < end;) {
        uint32_t code_point;
        size_t size = utf8_decode(string, (size_t)(end - string), &code_point);
        if (size == 0) {
            text_append(output, "\\uFFFD");
        } else if (code_point == '"' || code_point == '\\' || code_point == '\n') {
            text_print(output, "\\%c", code_point == '\n' ? 'n' : *string);
        } else if (is_control(code_point)) {
            text_print(output, "\\u%04X", (unsigned)code_point);
        } else {
            text_append_bytes(output, string, size);
        }
        string += size == 0 ? 1 : size;
    }
    text_append(output, "\"");
}

void put_integer(struct json_writer *writer, const char *key, int64_t integer)
{
    begin_item(writer, key);
    text_print(writer->output, "%" PRId64, integer);
}

void put_boolean(struct json_writer *writer, const char *key, bool boolean)
{
    put_literal(writer, key, boolean ? "true" : "false");
}

void put_literal(struct json_writer *writer, const char *key, const char *literal)
{
    begin_item(writer, key);
    text_append(writer->output, literal);
}
