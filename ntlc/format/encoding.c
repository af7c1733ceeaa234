#include "encoding.h"

#include <string.h>

struct encoding {
    size_t unit_size; /* 1 for UTF-8, 2 for UTF-16. */
    bool is_big_endian;
};

static uint32_t read_unit(struct encoding encoding, const char *bytes)
{
    uint32_t first = (unsigned char)bytes[0];
    if (encoding.unit_size == 1) {
        return first;
    }
    uint32_t second = (unsigned char)bytes[1];
    return encoding.is_big_endian ? first << 8 | second : second << 8 | first;
}

static void write_unit(struct encoding encoding, uint32_t unit, struct text *output)
{
    char bytes[] = {(char)(unit & 0xFF), (char)(unit >> 8)};
    for (size_t i = 0; i < encoding.unit_size; i++) {
        text_append_byte(output, bytes[encoding.is_big_endian ? 1 - i : i]);
    }
}

static bool uses_crlf(struct encoding encoding, const char *bytes, size_t size)
{
    for (size_t i = 0; i + encoding.unit_size <= size; i += encoding.unit_size) {
        if (read_unit(encoding, bytes + i) == '\n') {
            return i > 0 && read_unit(encoding, bytes + i - encoding.unit_size) == '\r';
        }
    }
    return false;
}

/* The text was decoded from UTF-16, so it is well formed, but a comment may hold a lone surrogate.
 */
static size_t write_utf16(struct encoding encoding, const unsigned char *bytes, struct text *output)
{
    size_t length = bytes[0] < 0x80 ? 1 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code_point = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        code_point = code_point << 6 | (bytes[i] & 0x3FU);
    }
    if (code_point >= 0x10000) {
        write_unit(encoding, 0xD800 + ((code_point - 0x10000) >> 10), output);
        code_point = 0xDC00 + (code_point & 0x3FF);
    }
    write_unit(encoding, code_point, output);
    return length;
}

struct text encode_like(const struct text *text, const char *original, size_t size)
{
    bool is_big_endian = size >= 2 && memcmp(original, "\xFE\xFF", 2) == 0;
    bool is_utf16 = is_big_endian || (size >= 2 && memcmp(original, "\xFF\xFE", 2) == 0);
    size_t mark_size = is_utf16 ? 2 : size >= 3 && memcmp(original, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    struct encoding encoding = {is_utf16 ? 2 : 1, is_big_endian};
    bool has_crlf = uses_crlf(encoding, original, size);

    struct text output = {.arena = text->arena};
    text_append_bytes(&output, original, mark_size);
    const unsigned char *bytes = (const unsigned char *)text_string(text);
    for (size_t i = 0; i < text->length;) {
        if (has_crlf && bytes[i] == '\n') {
            write_unit(encoding, '\r', &output);
        }
        if (is_utf16) {
            i += write_utf16(encoding, bytes + i, &output);
        } else {
            write_unit(encoding, bytes[i++], &output);
        }
    }
    return output;
}
