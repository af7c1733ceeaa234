/* Arrays that grow with what is visible, and shrink again. */
#ifndef NTL_SDL_PICTURE_ROOM_H
#define NTL_SDL_PICTURE_ROOM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    NTL_LEAST_ROOM = 256
};

/* The array with room for `needed` items, or NULL without memory, and then it stays as it is. */
static inline void *ntl_make_room(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity) {
        return items;
    }
    size_t larger = needed < NTL_LEAST_ROOM / 2 ? NTL_LEAST_ROOM : 2 * needed;
    void *moved = needed < INT32_MAX / 2 / size ? realloc(items, larger * size) : NULL;
    *capacity = moved ? larger : *capacity;
    return moved;
}

static inline bool ntl_has_too_much_room(size_t capacity, size_t count)
{
    return capacity > NTL_LEAST_ROOM && count < capacity / 16;
}

#endif
