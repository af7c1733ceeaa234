/* One body as a Lua function for the VM. */
#ifndef NTLC_SCRIPT_BODY_H
#define NTLC_SCRIPT_BODY_H

#include "preloads.h"
#include "text.h"

enum script_body_kind {
    SCRIPT_HANDLER,
    SCRIPT_LIBRARY,
    SCRIPT_TEST,
};

/* Appends `function(...) body end`. Each line of the body stays a line of its own. Only a
 * handler has preloads. */
void write_script_body(struct text *code, const struct lua_function *chunk,
                       enum script_body_kind kind, const struct preloads *preloads);

#endif
