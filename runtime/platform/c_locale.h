/* Lua, Jansson and printf read and write numbers, compare strings and classify letters by the
 * locale. A thread has the "C" locale while they run, so that the host's choice changes no result.
 */
#ifndef NTL_PLATFORM_C_LOCALE_H
#define NTL_PLATFORM_C_LOCALE_H

/* NULL if memory runs out. */
void *ntl_c_locale_open(void);

/* NULL is ignored. */
void ntl_c_locale_close(void *locale);

/* Sets the locale of this thread alone, and returns what a second swap takes to undo that. */
void *ntl_c_locale_swap(void *locale);

#endif
