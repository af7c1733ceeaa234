/* In rehearsal, a token stands in for each userdata of a world: a vector, a declaration, a struct.
 */
#ifndef NTLC_TOKENS_H
#define NTLC_TOKENS_H

#include "known.h"

#include <lua.h>

/* The name of their type, as Lua's errors give it. */
#define TOKEN_TYPE "ntlc token"

void open_tokens(lua_State *lua);

/* Pushes a plain value as itself, and any other as a token. */
void push_known(lua_State *lua, struct known known);

/* Pushes `vec2`, `vec3` or `vec4`. */
void push_vector_constructor(lua_State *lua, uint32_t size);

/* What a token stands for, or NULL for any other value. */
const struct known *token_at(lua_State *lua, int index);

#endif
