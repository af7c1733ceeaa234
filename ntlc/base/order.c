#include "order.h"

#include <stdlib.h>
#include <string.h>

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void sort_strings(string_list *strings)
{
    if (strings->count > 1) {
        qsort(strings->items, strings->count, sizeof *strings->items, compare_strings);
    }
}
