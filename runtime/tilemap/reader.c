#include "reader.h"

#include "base/unicode.h"
#include "platform/files.h"
#include "json/json.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

struct ntl_tiled_block {
    ntl_tiled_block *older;
    max_align_t bytes[];
};

void ntl_tiled_reader_close(ntl_tiled_reader *reader)
{
    while (reader->blocks) {
        ntl_tiled_block *block = reader->blocks;
        reader->blocks = block->older;
        free(block);
    }
    json_decref(reader->documents);
    json_decref(reader->first_ids);
    *reader = (ntl_tiled_reader){0};
}

void ntl_tiled_fail(ntl_tiled_reader *reader, const char *format, ...)
{
    if (reader->failed) {
        return;
    }
    reader->failed = true;
    char *error = reader->error;
    int used = snprintf(error, sizeof reader->error, "%.200s: %s%s", reader->file, reader->place,
                        *reader->place ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error + used, sizeof reader->error - (size_t)used, format, arguments);
    va_end(arguments);

    /* It has to be one line of UTF-8, though a name was cut or has a line break. */
    size_t length = strlen(error);
    for (size_t i = 0; i < length;) {
        uint32_t letter;
        size_t size = ntl_utf8_decode(error + i, length - i, &letter);
        if (!size || letter < ' ') {
            error[i] = '?';
            size = 1;
        }
        i += size;
    }
}

void ntl_tiled_enter(ntl_tiled_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->place, sizeof reader->place, format, arguments);
    va_end(arguments);
}

bool ntl_tiled_spend(ntl_tiled_reader *reader, size_t count, size_t size)
{
    if (size && count > (NTL_TILEMAP_MAX_MEMORY - reader->memory) / size) {
        ntl_tiled_fail(reader, "the map needs more than %d MiB", NTL_TILEMAP_MAX_MEMORY >> 20);
    } else {
        reader->memory += count * size;
    }
    return !reader->failed;
}

void *ntl_tiled_allocate(ntl_tiled_reader *reader, size_t count, size_t size)
{
    /* A header has another size with other pointers, and the limit should not. */
    if (!ntl_tiled_spend(reader, count, size) || !ntl_tiled_spend(reader, 1, 32)) {
        return NULL;
    }
    ntl_tiled_block *block = calloc(1, sizeof *block + count * size);
    if (!block) {
        ntl_tiled_fail(reader, "out of memory");
        return NULL;
    }
    block->older = reader->blocks;
    reader->blocks = block;
    return block->bytes;
}

void *ntl_tiled_append(ntl_tiled_reader *reader, void *list, size_t size)
{
    ntl_growing *growing = list;
    size_t count = growing->count;
    /* `capacity` has to stay zero, so a list is full at each power of two. */
    if ((count & (count - 1)) == 0) {
        void *items = ntl_tiled_allocate(reader, count ? 2 * count : 1, size);
        if (!items) {
            return NULL;
        }
        growing->items = count ? memcpy(items, growing->items, count * size) : items;
    }
    return (char *)growing->items + size * growing->count++;
}

ntl_text ntl_tiled_join(ntl_tiled_reader *reader, const char *first, const char *between,
                        const char *last)
{
    size_t length = strlen(first) + strlen(between) + strlen(last);
    char *bytes = length ? ntl_tiled_allocate(reader, length + 1, 1) : NULL;
    if (!bytes) {
        return (ntl_text){.bytes = ""};
    }
    snprintf(bytes, length + 1, "%s%s%s", first, between, last);
    return (ntl_text){.count = (uint32_t)length, .bytes = bytes};
}

ntl_text ntl_tiled_text(ntl_tiled_reader *reader, const char *text)
{
    return ntl_tiled_join(reader, text, "", "");
}

ntl_text ntl_tiled_path(ntl_tiled_reader *reader, const char *relative)
{
    const char *slash = strrchr(reader->file, '/');
    size_t length = slash ? (size_t)(slash - reader->file) : 0;
    char *path = *relative ? ntl_tiled_allocate(reader, length + strlen(relative) + 2, 1) : NULL;
    if (!path) {
        return (ntl_text){.bytes = ""};
    }
    memcpy(path, reader->file, length);
    bool is_inside = !strchr("/\\", *relative) && !strchr(relative, ':');
    for (const char *at = relative; *at && is_inside;) {
        size_t part = strcspn(at, "/\\");
        if (part == 2 && strncmp(at, "..", 2) == 0) {
            is_inside = length > 0;
            while (length > 0 && path[--length] != '/') {
            }
        } else if (part > 1 || (part == 1 && *at != '.')) {
            if (length) {
                path[length++] = '/';
            }
            memcpy(path + length, at, part);
            length += part;
        }
        at += part + (at[part] != '\0');
    }
    path[length] = '\0';
    if (!is_inside) {
        ntl_tiled_fail(reader, "'%s' is not in the game's folder; move it there", relative);
    }
    return (ntl_text){.count = (uint32_t)length, .bytes = path};
}

uint64_t ntl_tiled_digest(const char *bytes, size_t size)
{
    return XXH64(bytes ? bytes : "", bytes ? size : 0, 0) | 1;
}

/* In UTF-8 or UTF-16, with or without a mark. */
static bool is_xml(const char *bytes, size_t size)
{
    for (size_t i = ntl_find_byte_order_mark(bytes, size).size; i < size; i++) {
        if (bytes[i] && !strchr(" \t\r\n", bytes[i])) {
            return bytes[i] == '<';
        }
    }
    return false;
}

static json_t *parse_json(ntl_tiled_reader *reader, const char *bytes, size_t size)
{
    ntl_json json;
    ntl_status status = ntl_json_open(&json, NULL, bytes, size, &(ntl_json_advice){0});
    if (status == NTL_NO_MEMORY) {
        ntl_tiled_fail(reader, "out of memory");
    } else if (status != NTL_OK) {
        ntl_json_position position = ntl_json_position_of(&json, json.offset);
        ntl_tiled_fail(reader, "line %zu, column %zu: %s", position.line, position.column,
                       json.mistake);
    }
    json_t *value = json_incref(json.value);
    ntl_json_close(&json);
    return value;
}

static json_t *load(ntl_tiled_reader *reader, const char *file, const char *type)
{
    if (reader->result.Sources.count == NTL_TILEMAP_MAX_FILES) {
        ntl_tiled_fail(reader, "a map may have %d files at most", NTL_TILEMAP_MAX_FILES);
        return NULL;
    }
    ntl_text name = ntl_tiled_text(reader, file);
    Std_MapSource *source = ntl_tiled_append(reader, &reader->result.Sources, sizeof *source);
    if (!source) {
        return NULL;
    }
    source->File = name;
    char *bytes = NULL;
    size_t size = 0;
    int code = reader->read(reader->user, file, NTL_TILEMAP_MAX_FILE_BYTES, &bytes, &size);
    source->Digest = code ? 0 : ntl_tiled_digest(bytes, size);
    reader->file_bytes += size;
    json_t *value = NULL;
    if (code == EFBIG || reader->file_bytes > NTL_TILEMAP_MAX_FILE_BYTES) {
        ntl_tiled_fail(reader, "a map's files may have %d MiB at most; compress its layers",
                       NTL_TILEMAP_MAX_FILE_BYTES >> 20);
    } else if (code) {
        char cause[128] = "unknown cause";
        ntl_file_explain(code, cause, sizeof cause);
        ntl_tiled_fail(reader, "cannot read this %s: %s", type, cause);
    } else if (!is_xml(bytes, size)) {
        value = parse_json(reader, bytes, size);
    } else if (strcmp(type, "map") == 0) {
        ntl_tiled_fail(reader, "a map in XML (.tmx) is not supported; save it as JSON (.tmj)");
    } else {
        value = ntl_tiled_parse_xml(reader, bytes, size);
    }
    free(bytes);
    return value;
}

json_t *ntl_tiled_open(ntl_tiled_reader *reader, const char *file, const char *type)
{
    if (reader->failed) {
        return NULL;
    }
    reader->file = file;
    reader->place[0] = '\0';
    json_t *value = json_object_get(reader->documents, file);
    if (!value && json_object_set_new(reader->documents, file, value = load(reader, file, type))) {
        ntl_tiled_fail(reader, "out of memory");
        return NULL;
    }
    const char *found = json_string_value(json_object_get(value, "type"));
    /* Tiled writes the type, and other tools may not. */
    const char *mark = strcmp(type, "map") == 0        ? "layers"
                       : strcmp(type, "template") == 0 ? "object"
                                                       : "tilewidth";
    if ((found && strcmp(found, type) != 0) || !json_object_get(value, mark)) {
        ntl_tiled_fail(reader, "this is not a %s of Tiled's", type);
    }
    return reader->failed ? NULL : value;
}

/* NULL unless it is there and fits. */
static json_t *check(ntl_tiled_reader *reader, json_t *value, bool fits, const char *key,
                     const char *wanted)
{
    if (value && !fits) {
        ntl_tiled_fail(reader, "\"%s\" must be %s", key, wanted);
    }
    return fits ? value : NULL;
}

const char *ntl_tiled_string(ntl_tiled_reader *reader, const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return check(reader, value, json_is_string(value), key, "a string") ? json_string_value(value)
                                                                        : "";
}

bool ntl_tiled_bool(ntl_tiled_reader *reader, const json_t *object, const char *key, bool otherwise)
{
    json_t *value = json_object_get(object, key);
    return check(reader, value, json_is_boolean(value), key, "true or false") ? json_is_true(value)
                                                                              : otherwise;
}

float ntl_tiled_real(ntl_tiled_reader *reader, const json_t *object, const char *key,
                     float otherwise)
{
    json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    bool fits = json_is_number(value) && fabs(number) <= NTL_TILEMAP_MAX_PIXELS;
    return check(reader, value, fits, key, "a number from -16777216 to 16777216") ? (float)number
                                                                                  : otherwise;
}

ntl_vec2 ntl_tiled_pair(ntl_tiled_reader *reader, const json_t *object, const char *x,
                        const char *y, float otherwise)
{
    float first = ntl_tiled_real(reader, object, x, otherwise);
    return (ntl_vec2){first, ntl_tiled_real(reader, object, y, otherwise)};
}

bool ntl_tiled_parse_color(const char *text, ntl_vec4 *color)
{
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 6 && digits != 8)) {
        return false;
    }
    unsigned long bits = strtoul(text, NULL, 16) | (digits == 6 ? 0xFF000000UL : 0);
    *color = (ntl_vec4){(float)(bits >> 16 & 255) / 255, (float)(bits >> 8 & 255) / 255,
                        (float)(bits & 255) / 255, (float)(bits >> 24 & 255) / 255};
    return true;
}

ntl_vec4 ntl_tiled_color(ntl_tiled_reader *reader, const json_t *object, const char *key,
                         ntl_vec4 otherwise)
{
    const char *text = ntl_tiled_string(reader, object, key);
    if (*text && !ntl_tiled_parse_color(text, &otherwise)) {
        ntl_tiled_fail(reader, "\"%s\" must be a color such as #RRGGBB, and is '%s'", key, text);
    }
    return otherwise;
}

json_t *ntl_tiled_object(ntl_tiled_reader *reader, const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    return check(reader, value, json_is_object(value), key, "an object");
}

json_t *ntl_tiled_objects(ntl_tiled_reader *reader, const json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);
    bool fits = json_is_array(value);
    for (size_t i = 0; fits && i < json_array_size(value); i++) {
        fits = json_is_object(json_array_get(value, i));
    }
    return check(reader, value, fits, key, "a list of objects, as Tiled 1.2 and later write it");
}

int32_t ntl_tiled_integer(ntl_tiled_reader *reader, const json_t *object, const char *key,
                          int32_t least, int32_t most)
{
    json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    if ((value && !json_is_number(value)) || number < least || number > most ||
        number != floor(number)) {
        ntl_tiled_fail(reader, "\"%s\" must be a whole number from %d to %d%s", key, (int)least,
                       (int)most, value ? "" : ", and is missing");
        return least;
    }
    return (int32_t)number;
}

int ntl_tiled_choice(ntl_tiled_reader *reader, const json_t *object, const char *key,
                     const char *const *choices)
{
    const char *text = ntl_tiled_string(reader, object, key);
    char list[160] = "";
    size_t used = 0;
    for (int i = 0; choices[i]; i++) {
        if (!*text || strcmp(text, choices[i]) == 0) {
            return i;
        }
        if (*choices[i] && used < sizeof list) {
            const char *before = !used ? "" : choices[i + 1] ? ", " : " or ";
            used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", before, choices[i]);
        }
    }
    ntl_tiled_fail(reader, "the %s '%s' is not supported; use %s", key, text, list);
    return 0;
}

const char *ntl_tiled_class(ntl_tiled_reader *reader, const json_t *object)
{
    const char *name = ntl_tiled_string(reader, object, "type");
    return *name ? name : ntl_tiled_string(reader, object, "class");
}
