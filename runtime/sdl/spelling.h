/* Finding the name that a misspelled one was meant to be. */
#ifndef NTL_SDL_SPELLING_H
#define NTL_SDL_SPELLING_H

#include <stddef.h>

/* Offer it every right name, then ask for advice. */
typedef struct ntl_spelling {
    const char *word;
    size_t distance;
    size_t count;
    char nearest[64];
    char choices[160];
    char advice[192];
} ntl_spelling;

ntl_spelling ntl_spelling_start(const char *word);
void ntl_spelling_offer(ntl_spelling *spelling, const char *name);

/* The end of a message: the nearest name, or all of them if they are few, or nothing. */
const char *ntl_spelling_advice(ntl_spelling *spelling);

#endif
