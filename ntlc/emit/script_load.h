/* The last check of the Lua that ntlc writes, by Lua itself. */
#ifndef NTLC_SCRIPT_LOAD_H
#define NTLC_SCRIPT_LOAD_H

#include "diagnostics.h"

/* Compiles a chunk without running it, and reports a failure at that line of the source. `first`
 * is the chunk's first body. */
void check_script_loads(struct diagnostics *diagnostics, const struct text *code,
                        struct span first);

#endif
