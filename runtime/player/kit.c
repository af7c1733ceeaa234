#include "kit.h"

#include <ntl/sdl/picture.h>

#ifdef NTL_HAS_PHYSICS
#include <ntl/physics.h>
#include <ntl/sines.h>
#endif
#ifdef NTL_HAS_TILEMAP
#include <ntl/sdl/tilemap.h>
#include <ntl/tilemap.h>
#endif

#include <stdlib.h>
#include <string.h>

typedef const ntl_native *native_list(size_t *count);

static native_list *const NATIVE_LISTS[] = {
#ifdef NTL_HAS_PHYSICS
    ntl_physics_natives,
#endif
#ifdef NTL_HAS_TILEMAP
    ntl_tilemap_natives,
#endif
    ntl_draw_natives,
    NULL,
};

bool ntl_kit_add_parts(ntl_app_desc *desc)
{
    const ntl_app_part *parts[NTL_MAX_APP_PARTS] = {
        ntl_flow_part(),        ntl_draw_part(),
#ifdef NTL_HAS_TILEMAP
        ntl_tilemap_part(),
#endif
        ntl_audio_part(),
#ifdef NTL_HAS_PHYSICS
        ntl_kit_physics_part(),
#endif
    };
    for (size_t own = 0; own < NTL_MAX_APP_PARTS; own++) {
        size_t at = 0;
        while (at < NTL_MAX_APP_PARTS && parts[at] && parts[at] != desc->parts[own]) {
            at++;
        }
        if (at < NTL_MAX_APP_PARTS) {
            parts[at] = desc->parts[own];
        } else if (desc->parts[own]) {
            return false;
        }
    }
    memcpy(desc->parts, parts, sizeof parts);
    return true;
}

ntl_native *ntl_kit_list_natives(const ntl_player_desc *desc, size_t *count)
{
    size_t total = desc->native_count;
    for (native_list *const *list = NATIVE_LISTS; *list; list++) {
        size_t more;
        (*list)(&more);
        total += more;
    }
    ntl_native *all = calloc(total + 1, sizeof *all);
    if (!all) {
        return NULL;
    }
    for (*count = 0; *count < desc->native_count; ++*count) {
        all[*count] = desc->natives[*count];
    }
    for (native_list *const *list = NATIVE_LISTS; *list; list++) {
        size_t more;
        const ntl_native *natives = (*list)(&more);
        memcpy(all + *count, natives, more * sizeof *all);
        *count += more;
    }
    return all;
}
