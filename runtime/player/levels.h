/* App.load_scene, and loading a level again when its file changes. */
#ifndef NTL_PLAYER_LEVELS_H
#define NTL_PLAYER_LEVELS_H

#include <ntl/sdl.h>

/* One load of a scene. */
typedef struct ntl_level {
    char *name;
    ntl_entity parent;
    ntl_entity *entities; /* the top ones that are alive */
    size_t entity_count;
} ntl_level;

typedef struct ntl_level_list {
    ntl_level *items;
    size_t count;
} ntl_level_list;

/* The loads that have entities are in the world's AppScenes, so that a save holds them. */
typedef struct ntl_levels {
    struct ntl_level_file *files; /* that are watched */
    ntl_level_list unborn;        /* loads that failed or had no entity, and wait for an edit */
} ntl_levels;

/* Broadcasts SceneLoaded. */
void ntl_levels_load(ntl_levels *levels, ntl_app *app, const char *name, ntl_entity parent);

/* After App.load: watches the levels of the save. */
void ntl_levels_follow_world(ntl_levels *levels, ntl_app *app);

/* After a reload, which may have declared what a refused file names. */
void ntl_levels_retry(ntl_levels *levels, ntl_app *app);

void ntl_levels_close(ntl_levels *levels);

#endif
