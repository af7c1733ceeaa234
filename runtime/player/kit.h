/* All the C that the files of std/ need. */
#ifndef NTL_PLAYER_KIT_H
#define NTL_PLAYER_KIT_H

#include <ntl/player.h>

/* Puts the parts of std/ before the descriptor's own. False if there is no room for them all. */
bool ntl_kit_add_parts(ntl_app_desc *desc);

/* The game's natives and then those of std/, in a block for `free`; NULL without memory. */
ntl_native *ntl_kit_list_natives(const ntl_player_desc *desc, size_t *count);

/* Only in a build with physics. */
const ntl_app_part *ntl_kit_physics_part(void);

#endif
