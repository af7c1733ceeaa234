/* Comparing and sorting. */
#ifndef NTLC_ORDER_H
#define NTLC_ORDER_H

#include "arena.h"

/* -1, 0 or 1, as qsort wants it. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

/* By their bytes, and so alike in every locale. */
void sort_strings(string_list *strings);

#endif
