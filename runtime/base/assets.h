/* Finding the files that a game's rules name, in its folder and those of its mods. */
#ifndef NTL_BASE_ASSETS_H
#define NTL_BASE_ASSETS_H

#include <stddef.h>

/* All zero is the working folder, and no mods. */
typedef struct ntl_asset_folders {
    const char *game;
    const char *const *mods; /* their names, as in a schema */
    size_t mod_count;
} ntl_asset_folders;

/* Any thread. The path of the last mod's file of that name, or else of the game's, which need not
 * exist. The caller frees it. Or NULL, and then `refusal` ends a sentence that the name begins. */
char *ntl_find_asset(const ntl_asset_folders *folders, const char *name, const char **refusal);

#endif
