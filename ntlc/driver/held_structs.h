/* Keeps mods from enlarging the structs that a host's C holds inside something else, and the
 * enums that it indexes arrays by. */
#ifndef NTLC_HELD_STRUCTS_H
#define NTLC_HELD_STRUCTS_H

#include "diagnostics.h"
#include "model.h"

struct ntl_schema;

/* Reports each field or member that a mod adds to such a type of `built`. The runtime would refuse
 * the whole script for it, and could not tell which mod to leave out. */
void check_held_structs(struct diagnostics *diagnostics, const struct schema *schema,
                        const struct ntl_schema *built);

#endif
