#include "json.h"

#include "json_mistakes.h"
#include "platform/c_locale.h"

#include <stdio.h>
#include <string.h>

static ntl_status refuse(ntl_json *json, size_t offset, const char *mistake)
{
    json->offset = offset;
    snprintf(json->mistake, sizeof json->mistake, "%s", mistake);
    return NTL_DAMAGED;
}

static char *put_utf8(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more--) {
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    }
    return out;
}

static uint32_t unit_at(const unsigned char *bytes, bool is_big_endian)
{
    return (uint32_t)bytes[!is_big_endian] << 8 | bytes[is_big_endian];
}

static ntl_status decode_utf16(ntl_json *json, const unsigned char *bytes, size_t size,
                               bool is_big_endian)
{
    char *text = ntl_buffer_extend(&json->converted, size / 2 * 3);
    if (!text) {
        return NTL_NO_MEMORY;
    }
    char *out = text;
    size_t at = 0;
    for (; at + 2 <= size; at += 2) {
        uint32_t code = unit_at(bytes + at, is_big_endian);
        uint32_t low = at + 4 <= size ? unit_at(bytes + at + 2, is_big_endian) : 0;
        if (code >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
            at += 2;
        } else if (code >> 11 == 0xD800 >> 11) {
            break;
        }
        out = put_utf8(out, code);
    }
    json->text = text;
    json->size = (size_t)(out - text);
    return at == size ? NTL_OK : refuse(json, json->size, "the UTF-16 is broken here");
}

static ntl_status decode(ntl_json *json, const unsigned char *bytes, size_t size)
{
    /* JSON begins with ASCII, so UTF-16 shows even without a byte order mark. */
    for (int is_big_endian = 0; size >= 2 && is_big_endian < 2; is_big_endian++) {
        uint32_t first = unit_at(bytes, is_big_endian);
        if (first == 0xFEFF || (first && first < 0x80)) {
            size_t mark = first == 0xFEFF ? 2 : 0;
            return decode_utf16(json, bytes + mark, size - mark, is_big_endian);
        }
    }
    size_t mark = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json->text = size ? (const char *)bytes + mark : "";
    json->size = size - mark;
    return NTL_OK;
}

/* Jansson reads numbers by the locale, and aborts where the decimal point is more than a byte. */
static ntl_status parse(ntl_json *json, const ntl_json_advice *advice)
{
    void *locale = ntl_c_locale_open();
    if (!locale) {
        return NTL_NO_MEMORY;
    }
    void *before = ntl_c_locale_swap(locale);
    json_error_t error;
    json->value =
        json_loadb(json->text, json->size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    ntl_c_locale_swap(before);
    ntl_c_locale_close(locale);
    return json->value ? NTL_OK : ntl_json_explain(json, &error, advice);
}

ntl_status ntl_json_open(ntl_json *json, const ntl_gateway *gateway, const void *data, size_t size,
                         const ntl_json_advice *advice)
{
    *json = (ntl_json){.converted = ntl_gateway_buffer(gateway)};
    ntl_status status = decode(json, data, size);
    if (status != NTL_OK) {
        return status;
    }
    const char *zero = memchr(json->text, 0, json->size);
    if (zero) {
        return refuse(json, (size_t)(zero - json->text),
                      "this is a zero byte, which no text has; save the file as UTF-8");
    }
    return parse(json, advice);
}

void ntl_json_close(ntl_json *json)
{
    json_decref(json->value);
    ntl_buffer_free(&json->converted);
}

/* Jansson's own line and column take no lone CR for a line's end, and point past the token. */
ntl_json_position ntl_json_position_of(const ntl_json *json, size_t offset)
{
    ntl_json_position position = {1, 1};
    for (size_t i = 0; i < offset; i++) {
        char letter = json->text[i];
        bool ends_line = letter == '\n' ||
                         (letter == '\r' && (i + 1 == json->size || json->text[i + 1] != '\n'));
        position.line += ends_line;
        position.column = ends_line ? 1 : position.column + ((letter & 0xC0) != 0x80);
    }
    return position;
}
