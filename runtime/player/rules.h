/* From a game's folder to its schema. */
#ifndef NTL_PLAYER_RULES_H
#define NTL_PLAYER_RULES_H

#include "string_list.h"

#include <ntl/player.h>

typedef struct ntl_rules {
    const char *program; /* for messages */
    char *folder;        /* empty, or with a slash at its end */
    char *root;          /* the path of the root file */
    ntl_strings mods;    /* those of their root files */
    ntl_game_sources sources;
    ntl_native *natives;
    const ntl_schema *schema;
    bool lacks_mods;
} ntl_rules;

/* Prints "PROGRAM: error: ..." and returns false. */
bool ntl_rules_refuse(const ntl_rules *rules, const char *format, ...) NTL_PRINTF(2, 3);

/* Whether the game's folder has such a file. */
bool ntl_rules_have_file(const ntl_rules *rules, const char *name);

/* Fills in `rules`, which has its program and the flags of its sources. `place` is the folder or
 * the root file from the command line, or NULL. Prints why it fails. Close it either way. */
bool ntl_rules_open(ntl_rules *rules, const ntl_player_desc *desc, const char *folder,
                    const char *place);

/* Once the worlds are gone. */
void ntl_rules_close(ntl_rules *rules);

#endif
