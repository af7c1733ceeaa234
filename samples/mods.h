/* A sample with mods: their rules are compiled as it starts, and need no C compiler. */
#ifndef SAMPLES_MODS_H
#define SAMPLES_MODS_H

#include <ntl/ntl.h>

/* The game's schema with the mods that build, of a list that ends with NULL. Close it with
 * ntl_schema_close. After a failure it is NULL, and stderr has the reason. */
const ntl_schema *mods_open(const ntl_schema *built, const char *const *paths);

#endif
