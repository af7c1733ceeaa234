#include "tracks.h"

#include "room.h"

void ntl_tracks_begin(ntl_tracks *tracks, bool continues)
{
    ntl_track_list spare = tracks->earlier;
    if (ntl_has_too_much_room(spare.capacity, tracks->newer.count)) {
        free(spare.items);
        spare = (ntl_track_list){0};
    }
    spare.count = 0;
    ntl_track_list earlier = tracks->newer;
    earlier.count = continues ? earlier.count : 0;
    free(tracks->index);
    *tracks = (ntl_tracks){.earlier = earlier, .newer = spare};
}

static bool is_same(const ntl_track *a, const ntl_track *b)
{
    return a->entity == b->entity && a->component == b->component;
}

static uint32_t *slot_of(const ntl_tracks *tracks, const ntl_track *track)
{
    uint64_t key = track->entity ^ (uint64_t)track->component << 24;
    size_t at = (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; at++) {
        uint32_t *slot = &tracks->index[at & (tracks->index_size - 1)];
        if (!*slot || is_same(&tracks->earlier.items[*slot - 1], track)) {
            return slot;
        }
    }
}

static bool make_index(ntl_tracks *tracks)
{
    tracks->index_size = 2;
    while (tracks->index_size < 2 * tracks->earlier.count) {
        tracks->index_size *= 2;
    }
    tracks->index = calloc(tracks->index_size, sizeof *tracks->index);
    for (size_t i = 0; tracks->index && i < tracks->earlier.count; i++) {
        *slot_of(tracks, &tracks->earlier.items[i]) = (uint32_t)i + 1;
    }
    return tracks->index != NULL;
}

const ntl_track *ntl_tracks_note(ntl_tracks *tracks, const ntl_track *track)
{
    ntl_track_list *newer = &tracks->newer;
    ntl_track *items =
        ntl_make_room(newer->items, &newer->capacity, newer->count + 1, sizeof *items);
    if (items) {
        newer->items = items;
        items[newer->count++] = *track;
    }
    /* Most things come in the same order as in the last tick. */
    const ntl_track_list *earlier = &tracks->earlier;
    if (tracks->expected < earlier->count && is_same(&earlier->items[tracks->expected], track)) {
        return &earlier->items[tracks->expected++];
    }
    uint32_t place =
        earlier->count && (tracks->index || make_index(tracks)) ? *slot_of(tracks, track) : 0;
    if (!place) {
        return NULL;
    }
    tracks->expected = place;
    return &earlier->items[place - 1];
}

void ntl_tracks_free(ntl_tracks *tracks)
{
    free(tracks->earlier.items);
    free(tracks->newer.items);
    free(tracks->index);
}
