#include "text.h"

#include <stdio.h>
#include <string.h>

void text_append_bytes(struct text *text, const char *bytes, size_t length)
{
    if (length == 0) {
        return;
    }
    if (length >= text->capacity - text->length) {
        size_t capacity = (text->length + length) * 2 + 32;
        char *moved = arena_allocate(text->arena, capacity);
        memcpy(moved, text_string(text), text->length);
        text->bytes = moved;
        text->capacity = capacity;
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
    for (size_t i = 0; i < length; i++) {
        text->line_count += bytes[i] == '\n';
    }
}

void text_append_byte(struct text *text, char byte)
{
    text_append_bytes(text, &byte, 1);
}

void text_append(struct text *text, const char *string)
{
    while (*string) {
        bool starts_line = text->length == 0 || text->bytes[text->length - 1] == '\n';
        if (starts_line && *string != '\n') {
            for (int i = 0; i < text->indentation; i++) {
                text_append_bytes(text, "    ", 4);
            }
        }
        size_t length = strcspn(string, "\n");
        length += string[length] == '\n';
        text_append_bytes(text, string, length);
        string += length;
    }
}

PRINTF_LIKE(2, 0) static void print_list(struct text *text, const char *format, va_list arguments)
{
    /* Most pieces are short, and need not stay in the arena twice. */
    char piece[512];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(piece, sizeof(piece), format, again);
    va_end(again);
    bool fits = length >= 0 && (size_t)length < sizeof(piece);
    text_append(text, fits ? piece : arena_format_list(text->arena, format, arguments));
}

void text_print(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
}

void text_line(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
    text_append_byte(text, '\n');
}

void text_open(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
    text_append_byte(text, '\n');
    text->indentation++;
}

void text_close(struct text *text, const char *format, ...)
{
    text->indentation--;
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
    text_append_byte(text, '\n');
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}
