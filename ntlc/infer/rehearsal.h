/* A Lua state in which ntlc runs libraries. It imitates only what it can imitate exactly, and
 * raises an error for all else, so whatever finishes here holds what it will hold in a world. It
 * need not refuse all that a world refuses, since no world is made if a library fails. */
#ifndef NTLC_REHEARSAL_H
#define NTLC_REHEARSAL_H

#include "known.h"

#include <lua.h>

enum {
    /* Garbage counts too, since nothing is freed. */
    REHEARSAL_MAX_BYTES = 64 * 1024 * 1024
};

/* Its memory is the arena's, so it needs no closing. NULL if there is too little. */
lua_State *rehearsal_open(const struct schema *schema, struct arena *arena);

/* For an error that is no refusal, which starts with "it ": whether a world would fail there too.
 */
bool rehearsal_is_faithful(const char *message);

/* What a vector, a built-in or a declaration stands for; NULL for any other value. */
const struct known *rehearsal_identify(lua_State *lua, int index);

#endif
