#include "growing_functions.h"

#include <string.h>

int32_t growing_functions_Sum(ntl_context *context, const ntl_map_int32_int32 *numbers,
                              const ntl_text *label)
{
    (void)context;
    int32_t sum = (int32_t)strlen(ntl_text_of(label));
    for (uint32_t i = 0; i < numbers->count; i++) {
        sum += numbers->entries[i].value;
    }
    return sum;
}

ntl_text growing_functions_Tail(ntl_context *context, const ntl_text *text)
{
    (void)context;
    return text->count > 2 ? (ntl_text){.count = text->count - 2, .bytes = text->bytes + 2}
                           : (ntl_text){0};
}

/* It gives a plain copy of a value that the world owns. */
growing_functions_Path growing_functions_Known(ntl_context *context, bool fails)
{
    if (fails) {
        ntl_context_fail(context, "no path");
    }
    return ((const growing_functions_globals *)ntl_context_globals(context))->Kept;
}

ntl_message growing_functions_Same(ntl_context *context, const ntl_message *order)
{
    (void)context;
    return *order;
}
