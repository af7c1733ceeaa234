/* The functions that world.ntl declares. Each has an effect, so that the order of calls shows. */
#include "world.h"

#include <string.h>

int64_t Trial_Mix(ntl_context *context, int64_t whole, double real)
{
    Trial_context_globals(context)->Level = real;
    return Trial_context_globals(context)->Total ^= whole;
}

int32_t Trial_Halve(ntl_context *context, int32_t even)
{
    if (even == 8) {
        ntl_context_fail(context, "%d is unlucky", (int)even);
    }
    Trial_context_globals(context)->Total ^= even;
    return even / 2;
}

const char *Trial_Name(ntl_context *context, const char *text, bool loud)
{
    Trial_context_globals(context)->Total ^= (int64_t)strlen(text);
    return loud ? "LOUD" : text[0] == 'L' ? "longer than twelve bytes" : "quiet";
}

Trial_Cell Trial_Shift(ntl_context *context, const Trial_Cell *cell, ntl_vec2 by)
{
    Trial_Cell shifted = *cell;
    shifted.At = Trial_context_globals(context)->Wind;
    Trial_context_globals(context)->Wind = by;
    return shifted;
}
