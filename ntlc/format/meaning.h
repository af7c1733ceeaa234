/* All that formatting must keep of a file, in a form that can be compared. */
#ifndef NTLC_MEANING_H
#define NTLC_MEANING_H

#include "ntl_tree.h"
#include "text.h"

/* The tree, the tokens of its Lua and the comments. The file must have no syntax error. */
struct text spell_meaning(struct arena *arena, const struct syntax_file *file);

#endif
