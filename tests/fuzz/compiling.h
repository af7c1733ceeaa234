/* What must hold for any text that the compiler is given. */
#ifndef NTL_FUZZ_COMPILING_H
#define NTL_FUZZ_COMPILING_H

#include "compiler.h"
#include "fuzz.h"

/* std/ is the real one. No other path reaches the disk. */
struct project_text {
    struct bytes root;    /* game.ntl */
    struct bytes include; /* any other .ntl */
    struct bytes script;  /* any .lua but the next */
    struct bytes library; /* library.lua */
};

/* If the environment has NTL_FUZZ_OUTPUT, the C of a project that is accepted is left in a new
 * folder within that one, and no other project joins the corpus. Call it after the other checks. */
void check_compiling(struct arena *arena, const struct project_text *text);

void check_formatting(struct arena *arena, struct bytes text);

/* Calls `check` with a fresh arena and a `struct bytes *`. */
void run_with_arena(void (*check)(struct arena *arena, void *input), const uint8_t *data,
                    size_t size);

#endif
