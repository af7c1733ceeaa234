#include "lua_text.h"

#include "large_values.h"
#include "lua_syntax.h"
#include "number.h"

#include <math.h>
#include <string.h>

enum {
    /* Fewer equal items than this are shorter spelled out. */
    LEAST_REPEATED_ITEMS = 8
};

static bool is_control(char byte)
{
    return (unsigned char)byte < ' ';
}

static bool is_layout(char byte)
{
    return byte == '\n' || byte == '\t';
}

static void print_quoted(struct text *output, const char *bytes, size_t length, bool keeps_layout)
{
    text_append_byte(output, '"');
    for (size_t i = 0; i < length; i++) {
        if (is_control(bytes[i]) && !(keeps_layout && is_layout(bytes[i]))) {
            text_print(output, "\\%03d", bytes[i]);
            continue;
        }
        if (bytes[i] == '"' || bytes[i] == '\\' || bytes[i] == '\n') {
            text_append_byte(output, '\\');
        }
        text_append_byte(output, bytes[i]);
    }
    text_append_byte(output, '"');
}

void lua_print_string(struct text *output, const char *string)
{
    print_quoted(output, string, strlen(string), false);
}

void lua_print_key(struct text *output, const char *name)
{
    text_print(output, lua_is_keyword(name) ? "[\"%s\"] = " : "%s = ", name);
}

static void print_bracket(struct text *output, char bracket, size_t level)
{
    text_append_byte(output, bracket);
    for (size_t i = 0; i < level; i++) {
        text_append_byte(output, '=');
    }
    text_append_byte(output, bracket);
}

/* In long brackets, unless the code has bytes that only an escape carries safely. */
void lua_print_code(struct text *output, const struct text *code)
{
    const char *bytes = text_string(code);
    size_t level = 1;
    for (size_t i = 0; i < code->length; i++) {
        if (is_control(bytes[i]) && !is_layout(bytes[i])) {
            print_quoted(output, bytes, code->length, true);
            return;
        }
        size_t signs = bytes[i] == ']' ? strspn(bytes + i + 1, "=") : 0;
        level = signs < level ? level : signs + 1;
    }
    print_bracket(output, '[', level);
    text_append_byte(output, '\n');
    text_append_bytes(output, bytes, code->length);
    print_bracket(output, ']', level);
}

static void print_real(struct text *output, double real, bool is_float)
{
    if (isinf(real)) {
        text_append(output, real < 0 ? "-1e999" : "1e999");
        return;
    }
    /* Lua reads a double, which in rare cases then rounds to the next float. */
    const char *digits = is_float ? number_format_float(output->arena, (float)real) : NULL;
    bool is_exact =
        digits && (float)number_parse(output->arena, digits + (*digits == '-'),
                                      strlen(digits + (*digits == '-'))) == (float)fabs(real);
    text_append(output, is_exact ? digits : number_format_double(output->arena, real));
}

/* Only a hexadecimal numeral of 2^63 or more is an integer to Lua. */
static void print_integer(struct text *output, const struct value *value)
{
    int64_t integer = value->as.integer;
    if (integer == INT64_MIN || (integer < 0 && type_is_unsigned(value->type))) {
        text_print(output, "0x%jX", (uintmax_t)(uint64_t)integer);
    } else {
        text_print(output, "%jd", (intmax_t)integer);
    }
}

static void print_fields(struct text *output, const struct value *value)
{
    const char *separator = "";
    for (uint32_t i = 0; i < value->as.aggregate.count; i++) {
        const char *name = value->type->record->fields.items[i]->declaration.name;
        if (!value_item(value, i)->is_zero) {
            text_append(output, separator);
            lua_print_key(output, name);
            lua_print_value(output, value_item(value, i));
            separator = ", ";
        }
    }
}

static void print_items(struct text *output, const struct value *value)
{
    uint32_t count = value->is_zero ? 0 : value->as.aggregate.count;
    while (value->type->kind == TYPE_ARRAY && count > 0 && value_item(value, count - 1)->is_zero) {
        count--;
    }
    struct text repeats = {.arena = output->arena};
    for (uint32_t i = 0, printed = 1; i < count; i++, printed++) {
        text_append(output, i ? ", " : "");
        lua_print_value(output, value_item(value, i));
        uint32_t same = value->type->length ? count_same_items(value, i) : 1;
        if (same >= LEAST_REPEATED_ITEMS || (same > 1 && is_large(value->type->element))) {
            text_print(&repeats, "%s[%u] = %u", repeats.length ? ", " : "", (unsigned)printed,
                       (unsigned)same);
            i += same - 1;
        }
    }
    if (repeats.length) {
        text_print(output, ", repeats = {%s}", text_string(&repeats));
    }
}

static void print_table(struct text *output, const struct value *value)
{
    text_append_byte(output, '{');
    for (uint32_t i = 0; i < type_vector_size(value->type); i++) {
        text_append(output, i ? ", " : "");
        print_real(output, (double)value->as.vector[i], true);
    }
    if (value->type->record) {
        print_fields(output, value);
    } else if (value->type->element) {
        print_items(output, value);
    } else if (value->type->kind == TYPE_MESSAGE && !value->is_zero) {
        text_print(output, "\"%s\", ", value_item(value, 0)->type->name);
        print_table(output, value_item(value, 0));
    }
    text_append_byte(output, '}');
}

void lua_print_value(struct text *output, const struct value *value)
{
    enum type_kind kind = value->type->kind;
    if (type_is_integer(value->type)) {
        print_integer(output, value);
    } else if (kind == TYPE_FLOAT || kind == TYPE_DOUBLE) {
        print_real(output, value->as.real, kind == TYPE_FLOAT);
    } else if (type_is_string(value->type)) {
        lua_print_string(output, value->as.string);
    } else if (kind == TYPE_ENUM) {
        lua_print_string(output, value->as.member->declaration.name);
    } else if (kind == TYPE_PROTOTYPE && value->as.prototype) {
        lua_print_string(output, value->as.prototype->declaration.name);
    } else if (kind == TYPE_BOOL || kind == TYPE_ENTITY || kind == TYPE_PROTOTYPE) {
        text_append(output, kind == TYPE_BOOL && value->as.boolean ? "true" : "false");
    } else {
        print_table(output, value);
    }
}
