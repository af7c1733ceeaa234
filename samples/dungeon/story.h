/* Puts the dungeon's events into words, on stdout. */
#ifndef DUNGEON_STORY_H
#define DUNGEON_STORY_H

#include "game.h"

/* The hall has seven with a name. Any past the limit are told of as "someone". */
enum {
    STORY_MAX_CAST = 32
};

/* Start from a zeroed one. */
typedef struct story {
    /* An event can be about someone who is gone by the time it is read, so names are kept here. */
    Game_Entered cast[STORY_MAX_CAST];
    size_t cast_count;
    bool ended;
} story;

/* Learns from a world that was loaded who is in it, and whether the fight is over. Waits. */
void story_resume(story *self, ntl_gateway *gateway);

/* Prints a line for the event, unless the story has ended. */
void story_tell(story *self, const ntl_event *event);

/* Prints who is still standing. Waits for the world. */
void story_tell_survivors(ntl_gateway *gateway);

#endif
