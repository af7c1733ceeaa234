#include "string_list.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *ntl_new_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

bool ntl_strings_take(ntl_strings *list, char *text)
{
    char **items = text ? realloc(list->items, (list->count + 2) * sizeof *items) : NULL;
    if (!items) {
        free(text);
        return false;
    }
    items[list->count++] = text;
    items[list->count] = NULL;
    list->items = items;
    return true;
}

static int compare(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

void ntl_strings_sort(ntl_strings *list)
{
    if (list->count) {
        qsort(list->items, list->count, sizeof *list->items, compare);
    }
}

void ntl_strings_free(ntl_strings *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (ntl_strings){0};
}
