/* A world's Aseprite files. They are the world's and not the app's, since its rules ask for the
 * lengths of clips in tests too. */
#ifndef NTL_SDL_PICTURE_SHEETS_H
#define NTL_SDL_PICTURE_SHEETS_H

#include "aseprite.h"
#include "sdl/notices.h"
#include "sdl/watch.h"

#include <stdatomic.h>

typedef struct ntl_sheet_file {
    struct ntl_sheet_file *next;
    ntl_watch file; /* the app's thread's, once the sheet is in the list */
    _Atomic bool is_stale;

    ntl_aseprite contents; /* empty if the file is missing or broken */
    char *image;           /* its name as an asset, or NULL */
    ntl_vec2 largest;      /* frame */
    uint64_t missing_tags; /* a bit for the hash of each that has been logged */
    char name[];
} ntl_sheet_file;

typedef struct ntl_sheets {
    const char *folder;   /* the game's */
    ntl_notices *notices; /* without them, a mistake is a fault of the handler that asked */
    _Atomic(ntl_sheet_file *) first;
    ntl_sheet_file *latest;
} ntl_sheets;

/* The worker. Each is NULL without memory, and the second reads the file if need be. */
ntl_sheets *ntl_sheets_of(ntl_context *context);
ntl_sheet_file *ntl_sheets_find(ntl_sheets *sheets, ntl_context *context, const char *name);

/* The app's thread. Has the files that have changed read again at their next use. */
void ntl_sheets_refresh(ntl_sheets *sheets);

#endif
