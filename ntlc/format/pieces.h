/* A file as the tokens and comments to print, each with the part that the parser found it to play.
 */
#ifndef NTLC_PIECES_H
#define NTLC_PIECES_H

#include "ntl_lexer.h"

/* A group is a pair of braces, or brackets around items. It is on one line, or spread over many. */
enum piece_role {
    ROLE_WORD,
    ROLE_COMMENT,
    ROLE_OPEN_BLOCK, /* A brace that takes a line of its own when its group is spread. */
    ROLE_OPEN_VALUE, /* A bracket that stays at the end of its line. */
    ROLE_CLOSE,      /* Also the end of the file. */
    ROLE_LUA,
};

struct piece {
    int kind; /* An NTL_TOKEN_ constant. */
    enum piece_role role;
    struct span span;
    const char *text; /* NULL for Lua of several lines. */
    size_t length;
    size_t breaks;     /* Line feeds before it. */
    bool is_operator;  /* Between two operands. */
    bool starts_entry; /* It is the first token of a directive, or of an item of a list. */
    /* A /// comment that ends a line describes the line's first token, which must stay first. */
    bool is_described;
    bool describes_line;
};

typedef ARRAY(struct piece) piece_list;

/* The file must have no syntax error. Lists get a comma between items and no other separator, and
 * idle semicolons are left out. The last piece is the end of the file. */
piece_list split_into_pieces(struct arena *arena, const struct syntax_file *file);

#endif
