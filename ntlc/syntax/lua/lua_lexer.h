/* Splits Lua into tokens. grammar/lua.re implements it. */
#ifndef NTLC_LUA_LEXER_H
#define NTLC_LUA_LEXER_H

#include "lua_grammar.h"

struct lua_token {
    int kind; /* A LUA_TOKEN_ constant. Bad text is a token too, of a kind that says why. */
    struct span span;
};

/* Takes the next token from the front of `rest`, which must end between two tokens. */
struct lua_token lua_next_token(struct span *rest);

#endif
