/* The canonical layout of NTL text. docs/formatting.md describes it. */
#ifndef NTLC_FORMATTER_H
#define NTLC_FORMATTER_H

#include "diagnostics.h"

/* Returns the text of `source` laid out, with LF and no BOM, in the arena of `diagnostics`. Its
 * `bytes` are NULL if the NTL or its Lua has a syntax error, which is reported. Reads no file. */
struct text format_source(struct diagnostics *diagnostics, const struct source *source);

/* Reads `formatted`, in any encoding, as a file. Returns false, after reporting it, unless that
 * has the meaning and the comments of `source`. Call it before the text replaces a user's. */
bool confirm_formatting(struct diagnostics *diagnostics, const struct source *source,
                        const struct text *formatted);

/* Reports that the formatted file would be too large for ntlc to read. */
void report_formatted_size(struct diagnostics *diagnostics, const struct source *source);

#endif
