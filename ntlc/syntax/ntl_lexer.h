/* Splits NTL into tokens. */
#ifndef NTLC_NTL_LEXER_H
#define NTLC_NTL_LEXER_H

#include "diagnostics.h"
#include "ntl_grammar.h"

struct ntl_token {
    int kind;       /* An NTL_TOKEN_ constant. Bad text is a token too, of a kind that says why. */
    uint32_t depth; /* Braces that are open just before it. */
    struct span span;
    const char *doc;
};

typedef ARRAY(struct ntl_token) ntl_token_list;

/* grammar/ntl.re: each scans one token and moves `position` past it. `*limit` must be NUL. */
int ntl_scan(const unsigned char **position, const unsigned char *limit);
int ntl_scan_path(const unsigned char **position, const unsigned char *limit);

/* The tokens of a file, ending in NTL_TOKEN_EOF. Each brace that is left open is reported and
 * closed. Comments go to `file`. */
ntl_token_list ntl_tokenize(struct diagnostics *diagnostics, struct syntax_file *file);

bool ntl_token_is_directive(int kind);

/* For a token that is one. */
enum directive_kind ntl_token_directive(const struct ntl_token *token);

/* The kind that the word after .extend names, or DIRECTIVE_EXTEND if it names none. */
enum directive_kind ntl_token_extended(const struct ntl_token *token);

/* A brace, a bracket or a parenthesis. */
bool ntl_token_opens(int kind);
bool ntl_token_closes(int kind);

/* One of a constant expression. */
bool ntl_token_is_operator(int kind);

/* A name, or a path without its quotes. */
const char *ntl_token_text(struct arena *arena, const struct ntl_token *token);

/* How many braces stand around a directive in a correct file. */
uint32_t directive_depth(enum directive_kind kind);

#endif
