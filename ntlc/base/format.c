#include "format.h"

#include <limits.h>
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

/* Knows %s, %u and %zu, and returns -1 for any other conversion. It measures what does not fit,
 * which the C library does a byte at a time. */
static int format_plainly(char *buffer, size_t capacity, const char *format, va_list arguments)
{
    char digits[DIGITS_SIZE];
    size_t last = capacity - 1;
    size_t length = 0;
    for (; *format; format++) {
        if (*format != '%') {
            buffer[length < last ? length : last] = *format;
            length++;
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
        if (!piece) {
            return -1;
        }
        size_t size = strlen(piece);
        if (length < last) {
            memcpy(buffer + length, piece, size < last - length ? size : last - length);
        }
        length += size;
    }
    buffer[length < last ? length : last] = '\0';
    return length > INT_MAX ? -1 : (int)length;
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
