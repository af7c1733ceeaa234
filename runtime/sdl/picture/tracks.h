/* Where each visible thing was after the last tick, so that it can be drawn on its way. */
#ifndef NTL_SDL_PICTURE_TRACKS_H
#define NTL_SDL_PICTURE_TRACKS_H

#include "items.h"

typedef struct ntl_track {
    ntl_entity entity;
    ntl_id component;
    uint8_t teleports;
    bool on_screen;
    ntl_pose pose;
} ntl_track;

typedef struct ntl_track_list {
    ntl_track *items;
    size_t count, capacity;
} ntl_track_list;

/* All zero is an empty one. Without memory it forgets, and things are drawn where they are. */
typedef struct ntl_tracks {
    ntl_track_list earlier, newer;
    size_t expected; /* the earlier track after the one that was found last */
    uint32_t *index; /* a hash table of places in `earlier`, plus one; made when it is needed */
    size_t index_size;
} ntl_tracks;

/* Begins a tick. Unless it `continues` the last, all that was noted is forgotten. */
void ntl_tracks_begin(ntl_tracks *tracks, bool continues);

/* Notes a track, and returns that of the same thing in the last tick, or NULL. */
const ntl_track *ntl_tracks_note(ntl_tracks *tracks, const ntl_track *track);

void ntl_tracks_free(ntl_tracks *tracks);

#endif
