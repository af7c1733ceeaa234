/* What the library keeps for each world. None of it decides what happens there. */
#ifndef NTL_TILEMAP_STATE_H
#define NTL_TILEMAP_STATE_H

#include "reader.h"

typedef struct ntl_tiled_watched {
    struct ntl_tiled_watched *next;
    uint64_t stamp;      /* at the latest look */
    uint64_t read_stamp; /* for which `digest` holds */
    uint64_t digest;
    uint64_t look;
    char name[];
} ntl_tiled_watched;

/* The game's ids. */
typedef struct ntl_tiled_ids {
    ntl_id transform, map, object, loaded, reload, spawn;
    ntl_id sprite; /* may be zero */
} ntl_tiled_ids;

typedef struct ntl_tiled_state {
    const char *folder;
    const ntl_schema *schema; /* at the latest ntl_tiled_state_of */
    ntl_tiled_watched *watched;
    uint64_t looks;
    ntl_tiled_reader reader; /* holds a result until the runtime has copied it */

    uint64_t digest;      /* of the schema that the next two are for */
    const char *mismatch; /* a declaration that is missing or differs, or NULL */
    ntl_tiled_ids ids;
} ntl_tiled_state;

/* NULL without memory. */
ntl_tiled_state *ntl_tiled_state_of(ntl_context *context);

/* For handlers and functions: NULL too, with a fault, if the schema does not match. */
ntl_tiled_state *ntl_tiled_checked_state(ntl_context *context);

/* files.c. `user` is the state. */
ntl_tiled_read_function ntl_tiled_read_file;

#endif
