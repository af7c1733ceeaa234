/* Indents and spaces Lua. Its tokens and line breaks stay as they are. */
#ifndef NTLC_LUA_LAYOUT_H
#define NTLC_LUA_LAYOUT_H

#include "page.h"

/* Writes a chunk that has no syntax error, from a new line on. */
void lay_out_lua(struct page *page, struct span chunk, size_t indent);

#endif
