/* Lua reads and writes numbers, compares strings and classifies letters by the locale. The VM
 * gives its thread the "C" locale while Lua runs, so that the host's choice changes no result. */
#ifndef NTL_SCRIPT_C_LOCALE_H
#define NTL_SCRIPT_C_LOCALE_H

/* NULL if memory runs out. */
void *ntl_c_locale_open(void);

/* NULL is ignored. */
void ntl_c_locale_close(void *locale);

/* Sets the locale of this thread alone, and returns the one that it had. */
void *ntl_c_locale_swap(void *locale);

#endif
