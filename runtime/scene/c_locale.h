/* Jansson and printf spell numbers by the locale, and JSON does not. */
#ifndef NTL_SCENE_C_LOCALE_H
#define NTL_SCENE_C_LOCALE_H

#include <stdbool.h>

/* Runs `work` with the "C" locale on this thread alone. False if memory runs out before it can. */
bool ntl_scene_in_c_locale(void (*work)(void *data), void *data);

#endif
