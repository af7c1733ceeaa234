/* A list of strings that it owns. All zero is an empty one. */
#ifndef NTL_PLAYER_STRING_LIST_H
#define NTL_PLAYER_STRING_LIST_H

#include <ntl/types.h>

typedef struct ntl_strings {
    char **items; /* and then NULL; or NULL if there has never been one */
    size_t count;
} ntl_strings;

/* A new string for `free`, or NULL without memory. */
char *ntl_new_text(const char *format, ...) NTL_PRINTF(1, 2);

/* Takes such a string. False, with the string freed, if it is NULL or memory runs out. */
bool ntl_strings_take(ntl_strings *list, char *text);

/* By their bytes. */
void ntl_strings_sort(ntl_strings *list);

void ntl_strings_free(ntl_strings *list);

#endif
