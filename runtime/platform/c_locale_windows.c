/* Windows has no locale object that a thread could adopt. A thread can stop following the process
 * and then set its own by name, if the C library is the Universal one. With the older msvcrt.dll
 * there is only the process's locale, which is not ours to change. */
#include "platform/c_locale.h"

#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

enum {
    /* Five categories, each with a name of up to 130 units. */
    NAME_UNITS = 768
};

/* These come in pairs: the "C" locale, and the one that it has displaced. */
typedef struct setting {
    struct setting *displaced; /* NULL in the second */
    int scope;
    wchar_t name[NAME_UNITS];
} setting;

void *ntl_c_locale_open(void)
{
    setting *pair = calloc(2, sizeof *pair);
    if (pair) {
        pair->displaced = pair + 1;
    }
    return pair;
}

void ntl_c_locale_close(void *locale)
{
    free(locale);
}

/* NULL if nothing had to change, as in a swap within a swap, or could. */
static setting *enter(setting *displaced)
{
    const wchar_t *name = _wsetlocale(LC_ALL, NULL);
    if (!name || wcscmp(name, L"C") == 0 || wcslen(name) >= NAME_UNITS) {
        return NULL;
    }
    wcscpy(displaced->name, name);
    displaced->scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (displaced->scope == -1) {
        return NULL;
    }
    _wsetlocale(LC_ALL, L"C");
    return displaced;
}

void *ntl_c_locale_swap(void *locale)
{
    const setting *wanted = locale;
    if (wanted && wanted->displaced) {
        return enter(wanted->displaced);
    }
    if (wanted) {
        _wsetlocale(LC_ALL, wanted->name);
        _configthreadlocale(wanted->scope);
    }
    return NULL;
}
