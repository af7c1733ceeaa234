/* Settings that both generated parsers share. */
#ifndef NTLC_GRAMMAR_SUPPORT_H
#define NTLC_GRAMMAR_SUPPORT_H

#include "source.h"

/* A stack that never grows cannot leak when the arena jumps out of the parser. This one holds
 * more than any nesting that the later passes accept. */
#define YYINITDEPTH 2000
#define YYMAXDEPTH YYINITDEPTH

/* An empty rule sits just after the symbol before it. */
#define YYLLOC_DEFAULT(result, symbols, count)                                      \
    ((result) = (count) ? span_join(YYRHSLOC(symbols, 1), YYRHSLOC(symbols, count)) \
                        : span_after(YYRHSLOC(symbols, 0)))

#endif
