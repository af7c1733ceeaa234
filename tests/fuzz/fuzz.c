#include "fuzz.h"

#include <string.h>

struct bytes take_part(struct bytes *rest)
{
    const char *separator = rest->size > 0 ? memchr(rest->start, SEPARATOR, rest->size) : NULL;
    struct bytes part = {rest->start, separator ? (size_t)(separator - rest->start) : rest->size};
    size_t taken = part.size + (separator != NULL);
    *rest = (struct bytes){rest->start + taken, rest->size - taken};
    return part;
}
