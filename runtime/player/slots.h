/* App.save, App.load and App.list_saves. */
#ifndef NTL_PLAYER_SLOTS_H
#define NTL_PLAYER_SLOTS_H

#include <ntl/sdl.h>

/* Each returns NULL, or the error that it has logged, which lasts until the gateway's next call. */
const char *ntl_slot_save(ntl_app *app, const char *slot);
const char *ntl_slot_load(ntl_app *app, const char *slot);

/* Broadcasts SavesListed. */
void ntl_slots_list(ntl_app *app);

#endif
