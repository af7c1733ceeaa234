/* Who made the latest posts, by their serial numbers. The posts themselves have no room for it. */
#ifndef NTL_TRACE_POSTERS_H
#define NTL_TRACE_POSTERS_H

#include "trace/records.h"

typedef struct ntl_poster {
    int64_t serial;
    ntl_party party;
} ntl_poster;

/* A ring. */
typedef struct ntl_posters {
    ntl_poster *ring;
    size_t capacity;
    uint64_t first;
    uint64_t end;
    int64_t forgotten; /* it has every post of a handler's that came after this one */
} ntl_posters;

/* Serial numbers must rise. */
void ntl_posters_add(ntl_posters *posters, ntl_poster poster);

/* Forgets all posts up to `serial`, which is the latest. */
void ntl_posters_forget(ntl_posters *posters, int64_t serial);

ntl_party ntl_posters_find(const ntl_posters *posters, int64_t serial);

#endif
