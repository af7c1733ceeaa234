/* Reads Lua 5.4. */
#ifndef NTLC_LUA_SYNTAX_H
#define NTLC_LUA_SYNTAX_H

#include "diagnostics.h"
#include "lua_tree.h"

/* The first four stay below Lua's own limits, with room for the code that ntlc adds. */
enum {
    LUA_MAX_NESTING = 100,   /* Blocks and operands within each other. Lua allows 200. */
    LUA_MAX_LOCALS = 190,    /* In scope at once in one function. Lua allows 200. */
    LUA_MAX_UPVALUES = 200,  /* Lua allows 255. */
    LUA_MAX_REGISTERS = 240, /* Locals and unfinished operands. Lua allows 255. */
    /* The height of the tree, which `a + b + c` and `a.b.c` add to. It makes recursion safe. */
    LUA_MAX_HEIGHT = 500,
    /* Of one `if`. Lua takes time in proportion to their square to load it. */
    LUA_MAX_BRANCHES = 10000,
};

#define LUA_COMMENT_HINT "a comment starts with '--' in Lua, where '//' is floor division"

enum lua_chunk_kind {
    LUA_CHUNK_HANDLER, /* Has the parameters self, msg and entity. */
    LUA_CHUNK_JOINED,  /* Has those and receiver. */
    LUA_CHUNK_PLAIN,   /* A library or a test: has none. */
    LUA_CHUNK_VARARG,  /* As stock Lua loads a file: has `...`. */
    LUA_CHUNK_MODULE,  /* Likewise, and its globals are its `_ENV`'s. */
};

/* Parses and resolves the text of `span`. Returns NULL after reporting an error. */
struct lua_function *lua_parse_chunk(struct diagnostics *diagnostics, struct span span,
                                     enum lua_chunk_kind kind);

/* Likewise, but after errors it returns the nearest tree that it finds, marked `is_mended`. A name
 * that was missing is empty there. Returns NULL if the text is past mending. */
struct lua_function *lua_parse_or_mend_chunk(struct diagnostics *diagnostics, struct span span,
                                             enum lua_chunk_kind kind);

/* Returns the offset of the `}` that ends a body whose text begins at `start`, or the source's
 * length if there is none. */
uint32_t lua_find_closing_brace(const struct source *source, uint32_t start);

/* Takes the next token from the front of `rest`. At the end it is empty. */
struct span lua_next_span(struct span *rest);

/* Decodes a quoted string, quotes included in `span`. Reports a bad escape under `code`. */
bool lua_decode_string(struct diagnostics *diagnostics, enum diagnostic_code code, struct span span,
                       struct lua_string *result);

/* Each is followed by a space. */
extern const char lua_keywords[];

bool lua_is_keyword(const char *word);

#endif
