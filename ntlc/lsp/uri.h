/* Between file paths and the URIs of the protocol. */
#ifndef NTLC_URI_H
#define NTLC_URI_H

#include "arena.h"

/* Returns NULL for a URI that names no file of this machine, such as "untitled:1". */
const char *uri_to_path(struct arena *arena, const char *uri);

/* `path` is absolute. */
const char *uri_from_path(struct arena *arena, const char *path);

#endif
