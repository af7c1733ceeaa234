#include "c_text.h"

#include "c_names.h"
#include "characters.h"
#include "number.h"

#include <math.h>
#include <string.h>

/* An initializer whose items are longer than this together gets a line for each. */
enum {
    LINE_WIDTH = 72
};

/* Octal, because a hexadecimal escape would swallow the digits after it. */
static void append_escaped(struct text *output, char byte, char quote)
{
    unsigned code = (unsigned char)byte;
    if (byte == '\n' || byte == '\t') {
        text_append(output, byte == '\n' ? "\\n" : "\\t");
    } else if (code < ' ' || code > '~') {
        text_print(output, "\\%03o", code);
    } else {
        bool could_be_trigraph = byte == '?' && output->bytes[output->length - 1] == '?';
        if (byte == quote || byte == '\\' || could_be_trigraph) {
            text_append_byte(output, '\\');
        }
        text_append_byte(output, byte);
    }
}

static bool is_plain(char byte, char quote)
{
    return byte >= ' ' && byte <= '~' && byte != quote && byte != '\\' && byte != '?';
}

static const char *quote_with(struct arena *arena, const char *bytes, size_t length, char quote)
{
    struct text quoted = {.arena = arena};
    text_append_byte(&quoted, quote);
    size_t copied = 0;
    for (size_t i = 0; i < length; i++) {
        if (!is_plain(bytes[i], quote)) {
            text_append_bytes(&quoted, bytes + copied, i - copied);
            append_escaped(&quoted, bytes[i], quote);
            copied = i + 1;
        }
    }
    text_append_bytes(&quoted, bytes + copied, length - copied);
    text_append_byte(&quoted, quote);
    return text_string(&quoted);
}

const char *c_quote_bytes(struct arena *arena, const char *bytes, size_t length)
{
    return quote_with(arena, bytes, length, '"');
}

const char *c_quote(struct arena *arena, const char *string)
{
    return c_quote_bytes(arena, string, strlen(string));
}

void c_print_comment(struct text *output, const char *comment)
{
    if (!comment) {
        return;
    }
    text_append(output, "/* ");
    size_t length = strlen(comment);
    for (size_t i = 0; i < length;) {
        uint32_t code_point;
        size_t size = ntl_utf8_decode(comment + i, length - i, &code_point);
        if (comment[i] == '\n') {
            text_append(output, comment[i + 1] == '\n' ? "\n *" : "\n * ");
        } else {
            utf8_append(output, size > 0 && is_fit_for_c(code_point) ? code_point : ' ');
        }
        if (starts_with(comment + i, "*/") || starts_with(comment + i, "/*") ||
            (starts_with(comment + i, "?/") && i > 0 && comment[i - 1] == '?')) {
            text_append_byte(output, ' ');
        }
        i += size > 0 ? size : 1;
    }
    text_append(output, " */\n");
}

bool c_is_expression(const struct value *value)
{
    if (value->type->kind == TYPE_STRING) {
        return strlen(value->as.string) <= C_MAX_STRING_LENGTH;
    }
    return value->type->depth == 0 && !value->type->grows && type_vector_size(value->type) == 0;
}

static const char *real_expression(struct arena *arena, double real, bool is_float)
{
    if (isinf(real)) {
        return arena_format(arena, "%s%s", real < 0 ? "-" : "",
                            is_float ? "HUGE_VALF" : "HUGE_VAL");
    }
    return is_float ? arena_format(arena, "%sf", number_format_float(arena, (float)real))
                    : number_format_double(arena, real);
}

const char *c_expression(struct arena *arena, const struct value *value)
{
    switch (value->type->kind) {
    case TYPE_BOOL:
        return value->as.boolean ? "true" : "false";
    case TYPE_INT64:
        return value->as.integer == INT64_MIN
                   ? "INT64_MIN"
                   : arena_format(arena, "INT64_C(%jd)", (intmax_t)value->as.integer);
    case TYPE_UINT32:
        return arena_format(arena, "%jdu", (intmax_t)value->as.integer);
    case TYPE_UINT64:
        return arena_format(arena, "UINT64_C(%ju)", (uintmax_t)(uint64_t)value->as.integer);
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return real_expression(arena, value->as.real, value->type->kind == TYPE_FLOAT);
    case TYPE_ENTITY:
        return "0";
    case TYPE_PROTOTYPE:
        return value->as.prototype ? c_name(arena, &value->as.prototype->declaration, C_ID) : "0";
    case TYPE_STRING:
        return c_quote(arena, value->as.string);
    case TYPE_ENUM:
        return value->as.member->declaration.c_name;
    default:
        return value->as.integer == INT32_MIN
                   ? "INT32_MIN"
                   : arena_format(arena, "%jd", (intmax_t)value->as.integer);
    }
}

/* `is_dense` lets several items share a line. */
static const char *in_braces(struct arena *arena, string_list items, bool is_dense)
{
    size_t length = 0;
    for (size_t i = 0; i < items.count; i++) {
        length += strlen(items.items[i]) + strlen(", ");
    }
    bool is_long = length > LINE_WIDTH;
    struct text text = {.arena = arena};
    text_append(&text, items.count == 0 ? "{0" : is_long ? "{\n" : "{");
    text.indentation = is_long;
    size_t line_start = text.length;
    for (size_t i = 0; i < items.count; i++) {
        text_append(&text, items.items[i]);
        bool is_last = i + 1 == items.count;
        if (is_long && (is_last || !is_dense || text.length - line_start > LINE_WIDTH)) {
            text_append(&text, ",\n");
            line_start = text.length;
        } else if (!is_last) {
            text_append(&text, ", ");
        }
    }
    text_append_byte(&text, '}');
    return text_string(&text);
}

static const char *initializer(struct arena *arena, const struct value *value);

/* C fills in zeros, so those at the end are left out, and so is any aggregate of zeros. */
static const char *items_initializer(struct arena *arena, const struct value *value)
{
    uint32_t count = value->as.aggregate.count;
    while (count > 0 && value_item(value, count - 1)->is_zero) {
        count--;
    }
    bool is_flat = c_is_expression(value->type->element->default_value);
    string_list items = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct value *item = value_item(value, i);
        if (is_flat) {
            ARRAY_PUSH(arena, &items, initializer(arena, item));
        } else if (!item->is_zero) {
            ARRAY_PUSH(arena, &items,
                       arena_format(arena, "[%u] = %s", (unsigned)i, initializer(arena, item)));
        }
    }
    return count == 0 ? NULL : in_braces(arena, items, is_flat);
}

static const char *characters_initializer(struct arena *arena, const char *string)
{
    string_list items = {0};
    for (size_t i = 0; string[i]; i++) {
        ARRAY_PUSH(arena, &items, quote_with(arena, &string[i], 1, '\''));
    }
    return in_braces(arena, items, true);
}

/* Within another initializer, GCC takes a plain {0} only for what begins with a number. */
static const char *zero_initializer(struct arena *arena, const struct type *type)
{
    if (type->kind == TYPE_ARRAY) {
        return arena_format(arena, "{%s}", zero_initializer(arena, type->element));
    }
    if (type->record && type->record->fields.count > 0) {
        const struct field *first = type->record->fields.items[0];
        return arena_format(arena, "{.%s = %s}", first->declaration.c_name,
                            zero_initializer(arena, first->type));
    }
    bool is_number =
        type->kind == TYPE_ENUM || (type->kind < TYPE_STRING && !type_vector_size(type));
    return is_number ? "0" : "{0}";
}

/* It points to a compound literal, which lasts only if it stands outside any function. */
static const char *growing_initializer(struct arena *arena, const struct value *value)
{
    const struct type *type = value->type;
    if (type->kind == TYPE_GROWING_STRING) {
        size_t length = strlen(value->as.string);
        const char *bytes = length <= C_MAX_STRING_LENGTH
                                ? c_quote(arena, value->as.string)
                                : arena_format(arena, "(const char[%zu])%s", length + 1,
                                               characters_initializer(arena, value->as.string));
        return arena_format(arena, "{%zu, 0, %s}", length, bytes);
    }
    if (type->kind == TYPE_MESSAGE) {
        const struct value *message = value_item(value, 0);
        return arena_format(arena, "{%s, 0, &(%s)%s}",
                            c_name(arena, &message->type->record->declaration, C_ID),
                            message->type->c_name,
                            message->is_zero ? zero_initializer(arena, message->type)
                                             : initializer(arena, message));
    }
    unsigned count = value->as.aggregate.count;
    const char *items = items_initializer(arena, value);
    return arena_format(
        arena, "{%u, 0, (%s)%s}", count,
        c_declaration(arena, type->element, arena_format(arena, "[%u]", count)),
        items ? items : arena_format(arena, "{%s}", zero_initializer(arena, type->element)));
}

static const char *initializer(struct arena *arena, const struct value *value)
{
    const struct type *type = value->type;
    string_list items = {0};
    if (c_is_expression(value)) {
        return c_expression(arena, value);
    }
    if (type->kind == TYPE_STRING) {
        return characters_initializer(arena, value->as.string);
    }
    if (type->kind >= TYPE_GROWING_LIST && !value->is_zero) {
        return growing_initializer(arena, value);
    }
    if (type->kind == TYPE_ARRAY && !value->is_zero) {
        return items_initializer(arena, value);
    }
    if (type->kind == TYPE_LIST && !value->is_zero) {
        ARRAY_PUSH(arena, &items,
                   arena_format(arena, ".count = %u", (unsigned)value->as.aggregate.count));
        const char *contents = items_initializer(arena, value);
        if (contents) {
            ARRAY_PUSH(arena, &items, arena_format(arena, ".items = %s", contents));
        }
    }
    for (uint32_t i = 0; type->record && i < value->as.aggregate.count; i++) {
        const struct value *field = value_item(value, i);
        if (!field->is_zero || c_is_expression(field)) {
            ARRAY_PUSH(arena, &items,
                       arena_format(arena, ".%s = %s",
                                    type->record->fields.items[i]->declaration.c_name,
                                    initializer(arena, field)));
        }
    }
    for (uint32_t i = 0; i < type_vector_size(type); i++) {
        ARRAY_PUSH(arena, &items, real_expression(arena, (double)value->as.vector[i], true));
    }
    return in_braces(arena, items, type->depth == 0);
}

void c_print_initializer(struct text *output, const struct value *value)
{
    text_append(output, initializer(output->arena, value));
}

const char *c_type_name(struct arena *arena, const struct type *type)
{
    return type->c_name ? type->c_name : c_declaration(arena, type, "");
}

void c_print_address(struct text *output, const struct value *value)
{
    const struct type *type = value->type;
    if (type->record && value == type->default_value) {
        text_print(output, "&%s", c_name(output->arena, &type->record->declaration, C_DEFAULT));
        return;
    }
    bool is_bare = c_is_expression(value);
    text_print(output, "&(const %s)%s", c_type_name(output->arena, type), is_bare ? "{" : "");
    c_print_initializer(output, value);
    text_append(output, is_bare ? "}" : "");
}
