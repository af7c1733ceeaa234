/* Keeps `ntlc --watch` running on the rules, and reloads what it makes of each edit. */
#ifndef BONFIRE_WATCHER_H
#define BONFIRE_WATCHER_H

#include "platform.h"

#include <ntl/sdl.h>

enum {
    WATCHER_PATH_BYTES = 4096,
    /* Of a line, and of what is kept of one round's lines for the screen. */
    WATCHER_TEXT_BYTES = 1024
};

/* All zeros watches nothing. */
typedef struct rules_watcher {
    const char *rules;
    child compiler;
    char folder[WATCHER_PATH_BYTES];
    char line[WATCHER_TEXT_BYTES];
    size_t line_length;
    char diagnostics[WATCHER_TEXT_BYTES];
    /* Why the game does not run what the files say. It stays until that is mended. */
    char mistake[WATCHER_TEXT_BYTES];
} rules_watcher;

/* Keeps `rules`. A failure ends the app, and leaves nothing to stop. */
bool start_watching(rules_watcher *self, ntl_app *app, const char *rules);

/* Acts on what ntlc has said since the last call. */
void follow_edits(rules_watcher *self, ntl_app *app);

void stop_watching(rules_watcher *self);

#endif
