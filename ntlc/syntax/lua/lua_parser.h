/* What grammar/lua.y works with. */
#ifndef NTLC_LUA_PARSER_H
#define NTLC_LUA_PARSER_H

#include "lua_lexer.h"
#include "lua_syntax.h"

/* The tokens from `next` up to `end` are yet to be read. */
struct lua_token_queue {
    const struct lua_token *tokens;
    size_t next;
    size_t end;
};

struct lua_parser {
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct span chunk;
    struct span rest;
    struct lua_token token; /* The last one read. */
    struct lua_block *body; /* The result. */

    /* While mending, the tokens come from one queue and then the other, and not from `rest`. */
    bool is_mending;
    struct lua_token_queue queues[2];
    bool is_starved; /* They ran out. */
    bool is_trial;   /* An error is not reported, but sets `filler`. */
    int filler;      /* The token that leads soonest to the end of the chunk. */
};

/* lua_parser.c: Bison's callbacks, and the nodes of the tree. */
int lua_yylex(LUA_YYSTYPE *value, struct span *span, struct lua_parser *parser);
void lua_yyerror(const struct span *span, struct lua_parser *parser, const char *message);

struct lua_expression *lua_new_expression(struct lua_parser *parser, enum lua_expression_kind kind,
                                          struct span span);
struct lua_expression *lua_new_unary(struct lua_parser *parser, enum lua_operator operation,
                                     struct span span, struct lua_expression *operand);
struct lua_expression *lua_new_binary(struct lua_parser *parser, struct lua_expression *left,
                                      enum lua_operator operation, struct span operator_span,
                                      struct lua_expression *right);
struct lua_expression *lua_new_field(struct lua_parser *parser, struct lua_expression *object,
                                     struct lua_word name);
struct lua_expression *lua_new_closure(struct lua_parser *parser, struct span span,
                                       struct lua_function *function);
struct lua_statement *lua_new_statement(struct lua_parser *parser, enum lua_statement_kind kind,
                                        struct span span);
struct lua_statement *lua_new_numeric_for(struct lua_parser *parser, struct span span,
                                          struct lua_local *variable, struct lua_expression *start,
                                          struct lua_expression *limit, struct lua_expression *step,
                                          struct lua_block *body);
struct lua_block *lua_new_block(struct lua_parser *parser, struct span span,
                                lua_statement_list statements);
struct lua_local *lua_new_local(struct lua_parser *parser, struct lua_word name);
struct lua_function *lua_new_function(struct lua_parser *parser, lua_local_list parameters,
                                      bool is_vararg);
void lua_add_self(struct lua_parser *parser, struct lua_function *method, struct span body);
bool lua_set_attribute(struct lua_parser *parser, struct lua_local *local, struct lua_word name);

/* lua_literals.c: returns NULL after reporting a bad escape. */
struct lua_expression *lua_new_literal(struct lua_parser *parser, struct lua_token token);

/* lua_errors.c. `is_expected` has an entry for each kind of token. */
void lua_report_unexpected(struct lua_parser *parser, const bool *is_expected);
bool lua_expect_call(struct lua_parser *parser, const struct lua_expression *statement);

/* lua_mending.c: for a chunk whose first error has been reported. Reports those that do not follow
 * from it, and returns NULL if it is past mending. */
struct lua_block *lua_mend(struct diagnostics *diagnostics, struct span chunk);

/* lua_resolve.c: an error makes the chunk count as mended. Returns false if it is unfit for use. */
bool lua_resolve(struct diagnostics *diagnostics, struct lua_function *chunk);

#endif
