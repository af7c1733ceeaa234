/* What a reload must know of the Lua text, as comments at its top. Each is a line of cells with
 * tabs between them. runtime/reload/manifest.c is the reader. */
#ifndef NTLC_MANIFEST_H
#define NTLC_MANIFEST_H

#include "model.h"
#include "text.h"

/* manifest_declarations.c. All that the generated C fixes, so that only a rebuild can change it:
 *
 *     -- fixed    the field Health.Points    int32 = 100
 *
 * A refusal quotes both cells. No two lines have the same first one. */
void print_fixed_declarations(const struct schema *schema, struct text *output);

/* manifest_bodies.c. Each library, and each handler in the schema's order:
 *
 *     -- handler    DIGEST    file    line    the body's file    the body's lines that hold code
 *
 * Bodies of one digest mean the same and have as many lines. It covers the constants and libraries
 * that the body names, and theirs. */
void print_body_digests(const struct schema *schema, struct text *output);

#endif
