/* What keeps a running world up to date with its sources, as a host's loop sees it. ntl::compiler
 * provides one and the game kit takes one, so that neither has to link the other. */
#ifndef NTL_RELOADER_H
#define NTL_RELOADER_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What one poll found. */
typedef struct ntl_reloader_news {
    /* The sources were compiled, and if they had no error, given to the world. */
    bool compiled;
    /* The world has other code or declarations because of that. */
    bool replaced;
    /* Handlers are being compiled to C just now. */
    bool is_speeding_up;
    /* Why the world does not run what the sources say, in lines for a screen, or NULL. Each poll
     * gives it until it is mended. Valid until the next. */
    const char *mistake;
    uint64_t reserved[6];
} ntl_reloader_news;

/* All are called on the gateway's thread. */
typedef struct ntl_reloader_calls {
    /* Logs why it fails. */
    ntl_status (*open)(ntl_gateway *gateway, const void *desc, void **state);
    /* Once a frame. */
    ntl_reloader_news (*poll)(void *state);
    /* After a reload that was not this one's. */
    void (*speed_up)(void *state);
    /* Before the world is destroyed. */
    void (*close)(void *state);
} ntl_reloader_calls;

/* All zero is none. */
typedef struct ntl_reloader {
    const ntl_reloader_calls *calls;
    const void *desc;
} ntl_reloader;

/* A game that is compiled as it starts. A mod that does not build is left out. */
typedef struct ntl_game_sources {
    const char *path;          /* the root file */
    const char *const *mods;   /* their root files, and then NULL */
    bool debug;                /* it can be traced */
    bool watch, lossy, native; /* as in ntl_live_desc */
} ntl_game_sources;

typedef struct ntl_compiled_game {
    const char *script; /* the text of game.lua, or NULL if the game has errors */
    size_t script_size;
    const char *report; /* the diagnostics as ntlc prints them; never NULL */
    bool lacks_mods;    /* some were left out */
    const void *owner;  /* of the texts */
} ntl_compiled_game;

/* The compiler as ntl::player sees it: ntl_player_compiler gives this. */
typedef struct ntl_game_compiler {
    ntl_compiled_game (*compile)(const ntl_game_sources *sources);
    void (*release)(const ntl_compiled_game *game);
    /* Its `desc` is the ntl_game_sources, whose first report the caller has shown. */
    ntl_reloader_calls reloader;
} ntl_game_compiler;

#ifdef __cplusplus
}
#endif

#endif
