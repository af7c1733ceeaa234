/* The C library does the arithmetic. Only its decimal point depends on the locale, so it is never
 * given one to read, and the one that it prints is skipped. */
#include "number.h"

#include "characters.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Past the range of a double, whatever digits a source file has room for. */
enum {
    EXPONENT_LIMIT = 1000000000
};

static long long parse_exponent(const char *cursor, const char *end)
{
    bool is_negative = *cursor == '-';
    long long exponent = 0;
    for (; cursor < end; cursor++) {
        if (ascii_is_digit(*cursor) && exponent < EXPONENT_LIMIT) {
            exponent = exponent * 10 + (*cursor - '0');
        }
    }
    return is_negative ? -exponent : exponent;
}

double number_parse(struct arena *arena, const char *numeral, size_t length)
{
    const char *end = numeral + length;
    bool is_hexadecimal = length > 1 && ascii_lower(numeral[1]) == 'x';
    char marker = is_hexadecimal ? 'p' : 'e';
    struct text rewritten = {.arena = arena};
    long long exponent = 0;
    bool in_fraction = false;
    for (; numeral < end && ascii_lower(*numeral) != marker; numeral++) {
        if (*numeral == '.') {
            in_fraction = true;
            continue;
        }
        text_append_byte(&rewritten, *numeral);
        if (in_fraction) {
            exponent -= is_hexadecimal ? 4 : 1;
        }
    }
    if (numeral < end) {
        exponent += parse_exponent(numeral + 1, end);
    }
    text_print(&rewritten, "%c%lld", marker, exponent);
    return strtod(text_string(&rewritten), NULL);
}

/* The number digits[0].digits[1...] times ten to the exponent. */
struct decimal {
    char digits[DBL_DECIMAL_DIG + 1];
    int exponent;
};

static struct decimal round_to_digits(double magnitude, int count)
{
    char printed[64];
    snprintf(printed, sizeof(printed), "%.*e", count - 1, magnitude);
    const char *marker = strrchr(printed, 'e');
    struct decimal decimal = {.exponent = (int)strtol(marker + 1, NULL, 10)};
    decimal.digits[0] = printed[0];
    memcpy(decimal.digits + 1, marker - (count - 1), (size_t)count - 1);
    return decimal;
}

static struct decimal shortest_decimal(double magnitude, bool is_float)
{
    for (int count = 1;; count++) {
        struct decimal decimal = round_to_digits(magnitude, count);
        char numeral[64];
        snprintf(numeral, sizeof(numeral), "%se%d", decimal.digits, decimal.exponent - count + 1);
        double read = is_float ? (double)strtof(numeral, NULL) : strtod(numeral, NULL);
        if (read == magnitude || count == DBL_DECIMAL_DIG) {
            return decimal;
        }
    }
}

static const char *format(struct arena *arena, double value, bool is_float)
{
    static const char zeros[] = "000000000000000";
    const char *sign = signbit(value) ? "-" : "";
    double magnitude = signbit(value) ? -value : value;
    /* Even a float holds every whole number this small, so none has a shorter spelling. */
    if (magnitude < 1 << FLT_MANT_DIG && magnitude == (unsigned)magnitude) {
        return arena_format(arena, "%s%u.0", sign, (unsigned)magnitude);
    }
    struct decimal decimal = shortest_decimal(magnitude, is_float);
    const char *digits = decimal.digits;
    int count = (int)strlen(digits);
    int whole = decimal.exponent + 1;
    if (whole < -4 || whole > (int)sizeof(zeros)) {
        return arena_format(arena, "%s%c%s%se%d", sign, digits[0], count > 1 ? "." : "", digits + 1,
                            decimal.exponent);
    }
    if (whole <= 0) {
        return arena_format(arena, "%s0.%.*s%s", sign, -whole, zeros, digits);
    }
    if (whole >= count) {
        return arena_format(arena, "%s%s%.*s.0", sign, digits, whole - count, zeros);
    }
    return arena_format(arena, "%s%.*s.%s", sign, whole, digits, digits + whole);
}

const char *number_format_double(struct arena *arena, double value)
{
    return format(arena, value, false);
}

const char *number_format_float(struct arena *arena, float value)
{
    return format(arena, (double)value, true);
}

float number_to_float(double value)
{
    /* Halfway between FLT_MAX and the next power of two. C leaves casts from there undefined. */
    const double overflow = 0x1.ffffffp127;
    if (value >= overflow || value <= -overflow) {
        return value > 0 ? HUGE_VALF : -HUGE_VALF;
    }
    return (float)value;
}
