/* A bindings file, checked and in the form that input is matched against. */
#ifndef NTL_SDL_BINDINGS_H
#define NTL_SDL_BINDINGS_H

#include "notices.h"
#include "sources.h"

#include <ntl/schema.h>
#include <ntl/sdl/input.h>

enum {
    NTL_MOST_BINDINGS_BYTES = 1024 * 1024,
    NTL_MOST_CONTEXTS = 64,
    NTL_MOST_BINDINGS = 4096,
    NTL_CONTEXT_NAME_BYTES = 64
};

typedef struct ntl_binding {
    uint32_t intent; /* its index in the enum */
    ntl_intent_kind kind;
    int32_t player; /* zero if the file names none */
    /* A lone source stands at NTL_RIGHT, where it gives an x from 0 to 1. */
    ntl_source sources[NTL_DIRECTIONS];
} ntl_binding;

typedef struct ntl_input_layer {
    char name[NTL_CONTEXT_NAME_BYTES];
    bool exclusive;
    size_t first, end; /* its run of the bindings */
} ntl_input_layer;

typedef struct ntl_bindings {
    float dead_zone;
    size_t context_count;
    size_t count;
    ntl_input_layer contexts[NTL_MOST_CONTEXTS];
    ntl_binding all[NTL_MOST_BINDINGS];
} ntl_bindings;

/* Fills zeroed `bindings`, for the members of `intents`, which may be NULL. Logs why it fails. */
ntl_status ntl_bindings_read(ntl_bindings *bindings, const ntl_type *intents, ntl_notices *notices,
                             const char *name, const void *bytes, size_t size);

#endif
