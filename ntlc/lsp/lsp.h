/* The language server. docs/editors.md describes what it does. */
#ifndef NTLC_LSP_H
#define NTLC_LSP_H

#include "compiler.h"

/* Serves one client over stdin and stdout, on the calling thread, until it says `exit` or its input
 * ends. Of `options` it takes the folders, the warnings and `no_compile`. Returns whether the
 * client asked for a shutdown first. */
bool lsp_serve(const struct compiler_options *options, const char *version);

#endif
