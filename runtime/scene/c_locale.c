/* This library's only platform calls. */
#include "c_locale.h"

#include <locale.h>

bool ntl_scene_in_c_locale(void (*work)(void *data), void *data)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return false;
    }
    locale_t before = uselocale(plain);
    work(data);
    uselocale(before);
    freelocale(plain);
    return true;
}
