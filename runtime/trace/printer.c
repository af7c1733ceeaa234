#include "trace/printer.h"

#include "base/unicode.h"
#include "dispatch/delivery.h"
#include "trace/abridge.h"
#include "value/growing.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FORMAT_BYTES = 128,
    /* Fewer digits than this may not tell two floats apart; more than the least show noise. */
    LEAST_FLOAT_DIGITS = 6,
    MOST_FLOAT_DIGITS = 9
};

void ntl_print_raw(void *printer, const char *bytes, size_t size)
{
    ntl_printer *own = printer;
    char *end = own->has_failed ? NULL : ntl_buffer_extend(&own->text, size);
    if (end) {
        memcpy(end, bytes, size);
    }
    own->has_failed = !end;
}

static void print_bytes(ntl_printer *printer, const char *bytes, size_t size)
{
    if (printer->is_in_json_string) {
        ntl_json_piece(&printer->json, bytes, size);
    } else {
        ntl_print_raw(printer, bytes, size);
    }
}

void ntl_print(ntl_printer *printer, const char *text)
{
    print_bytes(printer, text, strlen(text));
}

void ntl_print_format(ntl_printer *printer, const char *format, ...)
{
    char text[FORMAT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ntl_print(printer, text);
}

void ntl_print_safely(ntl_printer *printer, const char *text, size_t most_bytes, bool is_quoted)
{
    size_t size = 0;
    while (size < most_bytes && text[size]) {
        size++;
    }
    ntl_print(printer, is_quoted ? "\"" : "");
    for (const char *end = text + size; text < end;) {
        uint32_t code;
        size_t length = ntl_utf8_decode(text, (size_t)(end - text), &code);
        if (!length || code < ' ' || code == 0x7F) {
            ntl_print_format(printer, *text == '\n' ? "\\n" : "\\x%02X", (unsigned char)*text);
            text++;
            continue;
        }
        if (is_quoted && (code == '"' || code == '\\')) {
            ntl_print(printer, "\\");
        }
        print_bytes(printer, text, length);
        text += length;
    }
    ntl_print(printer, is_quoted ? "\"" : "");
}

void ntl_print_time(ntl_printer *printer, uint64_t nanoseconds, int width)
{
    int fraction = (int)strlen(".000");
    ntl_print_format(printer, "%*" PRIu64 ".%03" PRIu64, width > fraction ? width - fraction : 0,
                     nanoseconds / 1000, nanoseconds % 1000);
}

void ntl_print_seconds(ntl_printer *printer, double seconds)
{
    ntl_print_format(printer, "%s s", ntl_spell_number(round(seconds * 1e6) / 1e6).digits);
}

void ntl_print_entity(ntl_printer *printer, ntl_entity entity, ntl_id prototype)
{
    if (ntl_name_of(printer->schema, prototype)) {
        ntl_print(printer, ntl_name_of(printer->schema, prototype));
        ntl_print(printer, " ");
    }
    ntl_print_format(printer, entity ? "%#" PRIx64 : "nil", entity);
}

/* The shortest digits that mean this float. They are read back in the locale that wrote them. */
static void print_float(ntl_printer *printer, const unsigned char *bytes)
{
    float value;
    memcpy(&value, bytes, sizeof value);
    char digits[FORMAT_BYTES];
    for (int count = LEAST_FLOAT_DIGITS; count <= MOST_FLOAT_DIGITS; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, (double)value);
        if (strtof(digits, NULL) == value) {
            break;
        }
    }
    ntl_print(printer, ntl_spell_number(strtod(digits, NULL)).digits);
}

static void print_fields(ntl_printer *printer, const ntl_type *type, const unsigned char *bytes)
{
    uint32_t printed = 0;
    ntl_print(printer, "{");
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        if (field->offset + field->type->size <= NTL_MAX_TRACED_BYTES) {
            ntl_print(printer, printed++ ? ", " : "");
            ntl_print(printer, field->name);
            ntl_print(printer, " = ");
            ntl_print_value(printer, field->type, bytes + field->offset, field->families);
        }
    }
    ntl_print(printer, printed == type->count ? "}" : printed ? ", ...}" : "...}");
}

static void print_item(ntl_printer *printer, const ntl_type *type, const unsigned char *bytes,
                       uint32_t position, bool is_families)
{
    const unsigned char *item = ntl_item_of(type, bytes, position);
    if (type->kind == NTL_KIND_MAP) {
        const ntl_field *value = ntl_value_field(type);
        ntl_print(printer, "[");
        ntl_print_value(printer, ntl_key_type(type), item, false);
        ntl_print(printer, "] = ");
        ntl_print_value(printer, value->type, item + value->offset, is_families || value->families);
        return;
    }
    if (type->index) {
        ntl_print(printer, type->members[position].name);
        ntl_print(printer, " = ");
    }
    ntl_print_value(printer, type->element, item, is_families);
}

static void print_items(ntl_printer *printer, const ntl_type *type, const unsigned char *bytes,
                        bool is_families)
{
    uint32_t count = type->count;
    if (type->kind != NTL_KIND_ARRAY) {
        memcpy(&count, bytes, sizeof count);
    }
    uint32_t kept = ntl_is_growing_kind(type) ? ntl_abridged_count(bytes) : type->count;
    bool has_keys = type->index || type->kind == NTL_KIND_MAP;
    ntl_print(printer, has_keys ? "{" : "[");
    for (uint32_t i = 0; i < count; i++) {
        ntl_print(printer, i ? ", " : "");
        if (i == NTL_MAX_TRACED_ITEMS || i == kept) {
            ntl_print_format(printer, "%" PRIu32 " more", count - i);
            break;
        }
        print_item(printer, type, bytes, i, is_families);
    }
    ntl_print(printer, has_keys ? "}" : "]");
}

static void print_text(ntl_printer *printer, const ntl_text *text)
{
    uint32_t kept = ntl_abridged_count(text);
    ntl_print_safely(printer, ntl_text_of(text), kept, true);
    if (kept < text->count) {
        ntl_print_format(printer, " and %" PRIu32 " more bytes", text->count - kept);
    }
}

static void print_stored_message(ntl_printer *printer, const ntl_message *stored)
{
    const ntl_type *type = ntl_type_of(printer->schema, stored->id);
    ntl_print(printer, type ? type->name : "nil");
    if (type && type->count) {
        ntl_print(printer, stored->value ? " " : " {...}");
    }
    if (type && type->count && stored->value) {
        print_fields(printer, type, stored->value);
    }
}

static void print_vector(ntl_printer *printer, const ntl_type *type, const unsigned char *bytes)
{
    for (size_t offset = 0; offset < type->size; offset += sizeof(float)) {
        ntl_print(printer, offset ? ", " : "(");
        print_float(printer, bytes + offset);
    }
    ntl_print(printer, ")");
}

/* C code may have left a value that has no name. */
static void print_name(ntl_printer *printer, const char *name, int32_t value)
{
    if (name) {
        ntl_print(printer, name);
    } else {
        ntl_print_format(printer, "%" PRId32, value);
    }
}

static void print_scalar(ntl_printer *printer, const ntl_type *type, const void *value)
{
    const ntl_context *context = printer->context;
    const ntl_entity *entity = value;
    const int32_t *word = value;
    switch (type->kind) {
    case NTL_KIND_BOOL:
        ntl_print(printer, *(const unsigned char *)value ? "true" : "false");
        break;
    case NTL_KIND_DOUBLE:
        ntl_print(printer, ntl_spell_number(*(const double *)value).digits);
        break;
    case NTL_KIND_ENTITY:
        ntl_print_entity(printer, *entity, ntl_context_prototype(context, *entity));
        break;
    case NTL_KIND_PROTOTYPE:
        print_name(printer, *word ? ntl_name_of(printer->schema, (ntl_id)*word) : "nil", *word);
        break;
    case NTL_KIND_ENUM:
        print_name(printer, ntl_member_name(type, *word), *word);
        break;
    case NTL_KIND_UINT64:
        ntl_print_format(printer, "%" PRIu64, *(const uint64_t *)value);
        break;
    default:
        ntl_print_format(printer, "%" PRId64, ntl_read_integer(type->kind, value));
    }
}

/* As in a declaration: `Ghost | Wall`. A set of all but some is `~(Ghost)`. */
static void print_families(ntl_printer *printer, const ntl_type *type, const void *bytes)
{
    const ntl_schema *schema = printer->schema;
    uint64_t span = UINT64_MAX >> (64 - 8 * type->size);
    uint64_t bits = (uint64_t)ntl_read_integer(type->kind, bytes) & span;
    uint64_t unnamed = schema->family_count < 64 ? span & UINT64_MAX << schema->family_count : 0;
    bool is_complement = unnamed && (bits & unnamed) == unnamed;
    bits = is_complement ? ~bits & span : bits;
    ntl_print(printer, is_complement ? "~(" : "");
    const char *separator = "";
    for (uint32_t i = 0; i < schema->family_count; i++) {
        if (bits >> i & 1) {
            ntl_print(printer, separator);
            ntl_print(printer, schema->families[i]);
            separator = " | ";
        }
    }
    if (!bits || (bits & unnamed)) {
        ntl_print_format(printer, "%s%" PRIu64, separator, bits & unnamed);
    }
    ntl_print(printer, is_complement ? ")" : "");
}

void ntl_print_value(ntl_printer *printer, const ntl_type *type, const void *value,
                     bool is_families)
{
    if (type->kind == NTL_KIND_STRUCT) {
        print_fields(printer, type, value);
    } else if (type->element) {
        print_items(printer, type, value, is_families);
    } else if (is_families) {
        print_families(printer, type, value);
    } else if (type->kind == NTL_KIND_STRING) {
        ntl_print_safely(printer, value, type->count, true);
    } else if (type->kind == NTL_KIND_GROWING_STRING) {
        print_text(printer, value);
    } else if (type->kind == NTL_KIND_MESSAGE) {
        print_stored_message(printer, value);
    } else if (type->kind >= NTL_KIND_VEC2 && type->kind <= NTL_KIND_VEC4) {
        print_vector(printer, type, value);
    } else if (type->kind == NTL_KIND_FLOAT) {
        print_float(printer, value);
    } else {
        print_scalar(printer, type, value);
    }
}
