#include "format.h"

#include <stdio.h>
#include <string.h>

enum {
    /* The digits of a 64-bit number, and a NUL. */
    DIGITS_SIZE = 21
};

static const char *spell(char digits[DIGITS_SIZE], uint64_t number)
{
    char *first = &digits[DIGITS_SIZE - 1];
    *first = '\0';
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return first;
}

/* Knows %s, %u and %zu. Returns -1 for any other conversion, and for a result that is too long. */
static int format_plainly(char *buffer, size_t capacity, const char *format, va_list arguments)
{
    char digits[DIGITS_SIZE];
    size_t length = 0;
    for (; *format && length < capacity; format++) {
        if (*format != '%') {
            buffer[length++] = *format;
            continue;
        }
        const char *piece = NULL;
        format++;
        if (*format == 's') {
            piece = va_arg(arguments, const char *);
        } else if (*format == 'u') {
            piece = spell(digits, va_arg(arguments, unsigned));
        } else if (*format == 'z' && *++format == 'u') {
            piece = spell(digits, va_arg(arguments, size_t));
        }
        size_t size = piece ? strlen(piece) : 0;
        if (!piece || size >= capacity - length) {
            return -1;
        }
        memcpy(buffer + length, piece, size);
        length += size;
    }
    if (length == capacity) {
        return -1;
    }
    buffer[length] = '\0';
    return (int)length;
}

int format_into(char *buffer, size_t capacity, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int length = format_plainly(buffer, capacity, format, copy);
    va_end(copy);
    if (length < 0) {
        va_copy(copy, arguments);
        length = vsnprintf(buffer, capacity, format, copy);
        va_end(copy);
    }
    return length;
}
