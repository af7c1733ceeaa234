#include "platform/c_locale.h"

#include <locale.h>

void *ntl_c_locale_open(void)
{
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

void ntl_c_locale_close(void *locale)
{
    if (locale) {
        freelocale(locale);
    }
}

void *ntl_c_locale_swap(void *locale)
{
    return uselocale(locale);
}
