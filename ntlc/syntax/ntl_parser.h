/* What grammar/ntl.y works with. */
#ifndef NTLC_NTL_PARSER_H
#define NTLC_NTL_PARSER_H

#include "ntl_lexer.h"

struct ntl_parser {
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct syntax_file *file;
    ntl_token_list tokens;
    size_t current; /* The token last given to Bison. */
    size_t next;
    uint32_t depth; /* Blocks of directives that are open. */
};

/* ntl_parser.c: Bison's callbacks, and the nodes of the tree. */
int ntl_yylex(NTL_YYSTYPE *value, struct span *span, struct ntl_parser *parser);
void ntl_yyerror(const struct span *span, struct ntl_parser *parser, const char *message);

struct item *ntl_new_item(struct ntl_parser *parser, struct word name);
struct item *ntl_new_assignment(struct ntl_parser *parser, const struct literal *key,
                                const struct literal *value);
struct literal *ntl_new_literal(struct ntl_parser *parser, enum literal_kind kind,
                                struct span span);
/* A literal of that kind is itself, and any other becomes the first element of one. */
struct literal *ntl_as_list(struct ntl_parser *parser, enum literal_kind kind,
                            struct literal *first);
struct literal *ntl_join_operand(struct ntl_parser *parser, struct literal *left, char operation,
                                 struct literal *right);
struct literal *ntl_negate(struct ntl_parser *parser, struct literal *operand, struct span span);
struct type_syntax *ntl_new_type(struct ntl_parser *parser, struct word name,
                                 const struct literal *capacity, struct span span);

/* ntl_errors.c. `is_expected` has an entry for each kind of token. */
void ntl_report_unexpected(struct ntl_parser *parser, const bool *is_expected);
void ntl_report_missing_semicolon(struct ntl_parser *parser, struct span place);
/* Reports a body without a closing brace, and keeps its text. `body` starts with the open one. */
void ntl_take_unclosed(struct ntl_parser *parser, struct directive *directive, struct span body);
/* Moves on to the next directive of the open block. `broken` starts where the bad one does.
 * Returns false if there have been too many errors to go on. */
bool ntl_skip_directive(struct ntl_parser *parser, struct span broken);

#endif
