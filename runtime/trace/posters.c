#include "trace/posters.h"

static ntl_poster *poster_at(const ntl_posters *posters, uint64_t position)
{
    return &posters->ring[position % posters->capacity];
}

void ntl_posters_add(ntl_posters *posters, ntl_poster poster)
{
    if (posters->end - posters->first == posters->capacity) {
        posters->forgotten = poster_at(posters, posters->first++)->serial;
    }
    *poster_at(posters, posters->end++) = poster;
}

void ntl_posters_forget(ntl_posters *posters, int64_t serial)
{
    posters->first = posters->end;
    posters->forgotten = serial;
}

ntl_party ntl_posters_find(const ntl_posters *posters, int64_t serial)
{
    for (uint64_t low = posters->first, high = posters->end; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        const ntl_poster *poster = poster_at(posters, middle);
        if (poster->serial == serial) {
            return poster->party;
        }
        if (poster->serial < serial) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (ntl_party){.handler = serial > posters->forgotten ? NTL_PARTY_HOST : NTL_PARTY_UNKNOWN};
}
