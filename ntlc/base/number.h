/* Floating-point numbers to and from text, the same in every locale. */
#ifndef NTLC_NUMBER_H
#define NTLC_NUMBER_H

#include "arena.h"

/* Reads an unsigned decimal or hexadecimal numeral that a lexer has already matched. The result
 * is correctly rounded, and infinite if it is too large. */
double number_parse(struct arena *arena, const char *numeral, size_t length);

/* The shortest text that reads back as the same value, in C and in Lua. It always has a point or
 * an exponent, and no suffix. The value must be finite. */
const char *number_format_double(struct arena *arena, double value);
const char *number_format_float(struct arena *arena, float value);

/* Rounds as a store into a float field does: what is too large becomes infinite. */
float number_to_float(double value);

#endif
