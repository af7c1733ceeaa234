/* Finds the definitions that ship with NTL, such as std/input.ntl. */
#ifndef NTLC_STANDARD_H
#define NTLC_STANDARD_H

#include "arena.h"

/* The folder that holds std/, or NULL. It is found from where this program lies, so that an
 * installed NTL can be moved. */
const char *standard_directory(struct arena *arena);

#endif
