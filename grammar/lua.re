/* The tokens of Lua 5.4. lua_literals.c decodes numbers and strings. */
#include "lua_lexer.h"

#include <string.h>

enum long_bracket { NOT_LONG, CLOSED, UNCLOSED };

/* `*cursor` is just after the first bracket. Moves it past a whole long bracket, if one opens. */
static enum long_bracket skip_long_bracket(const unsigned char **cursor, const unsigned char *limit)
{
    size_t level = strspn((const char *)*cursor, "=");
    if ((*cursor)[level] != '[') {
        return NOT_LONG;
    }
    for (const unsigned char *next = *cursor + level + 1; next < limit; next++) {
        if (*next == ']' && strspn((const char *)next + 1, "=") == level && next[level + 1] == ']') {
            *cursor = next + level + 2;
            return CLOSED;
        }
    }
    *cursor = limit;
    return UNCLOSED;
}

/* Scans one token, or one stretch of white space or comment. */
static int scan(const unsigned char **position, const unsigned char *limit)
{
    const unsigned char *cursor = *position;
    const unsigned char *marker = cursor;
#define TOKEN(kind) return *position = cursor, LUA_TOKEN_##kind

    /*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:define:YYLIMIT = limit;
    re2c:yyfill:enable = 0;
    re2c:eof = 0;

    space    = [ \t\n\v\f];
    digit    = [0-9];
    hex      = [0-9a-fA-F];
    word     = [a-zA-Z_0-9];
    decimal  = (digit+ ("." digit*)? | "." digit+) ([eE] [+-]? digit+)?;
    hexadecimal = "0" [xX] (hex+ ("." hex*)? | "." hex+) ([pP] [+-]? digit+)?;
    numeral  = decimal | hexadecimal;
    escape   = "\\" [^] | "\\z" space*;
    double_quoted = ["] ([^"\\\n] | escape)*;
    single_quoted = ['] ([^'\\\n] | escape)*;

    $       { TOKEN(EOF); }
    space+  { TOKEN(BLANK); }
    "--"    { goto line_comment; }
    "--["   {
        switch (skip_long_bracket(&cursor, limit)) {
        case NOT_LONG: goto line_comment;
        case CLOSED:   TOKEN(BLANK);
        default:       TOKEN(UNFINISHED_COMMENT);
        }
    }
    "["     {
        switch (skip_long_bracket(&cursor, limit)) {
        case NOT_LONG: TOKEN(OPEN_BRACKET);
        case CLOSED:   TOKEN(STRING);
        default:       TOKEN(UNFINISHED_STRING);
        }
    }

    "and"      { TOKEN(AND); }
    "break"    { TOKEN(BREAK); }
    "do"       { TOKEN(DO); }
    "else"     { TOKEN(ELSE); }
    "elseif"   { TOKEN(ELSEIF); }
    "end"      { TOKEN(END); }
    "false"    { TOKEN(FALSE); }
    "for"      { TOKEN(FOR); }
    "function" { TOKEN(FUNCTION); }
    "goto"     { TOKEN(GOTO); }
    "if"       { TOKEN(IF); }
    "in"       { TOKEN(IN); }
    "local"    { TOKEN(LOCAL); }
    "nil"      { TOKEN(NIL); }
    "not"      { TOKEN(NOT); }
    "or"       { TOKEN(OR); }
    "repeat"   { TOKEN(REPEAT); }
    "return"   { TOKEN(RETURN); }
    "then"     { TOKEN(THEN); }
    "true"     { TOKEN(TRUE); }
    "until"    { TOKEN(UNTIL); }
    "while"    { TOKEN(WHILE); }

    [a-zA-Z_] word*          { TOKEN(NAME); }
    numeral                  { TOKEN(NUMBER); }
    numeral (word | ".")+    { TOKEN(MALFORMED_NUMBER); }
    double_quoted ["] | single_quoted [']  { TOKEN(STRING); }
    double_quoted | single_quoted          { TOKEN(UNFINISHED_STRING); }

    "+"   { TOKEN(PLUS); }
    "-"   { TOKEN(MINUS); }
    "*"   { TOKEN(STAR); }
    "/"   { TOKEN(SLASH); }
    "//"  { TOKEN(DOUBLE_SLASH); }
    "%"   { TOKEN(PERCENT); }
    "^"   { TOKEN(CARET); }
    "#"   { TOKEN(HASH); }
    "&"   { TOKEN(AMPERSAND); }
    "~"   { TOKEN(TILDE); }
    "|"   { TOKEN(BAR); }
    "<<"  { TOKEN(SHIFT_LEFT); }
    ">>"  { TOKEN(SHIFT_RIGHT); }
    "=="  { TOKEN(EQUAL); }
    "~="  { TOKEN(NOT_EQUAL); }
    "<="  { TOKEN(LESS_EQUAL); }
    ">="  { TOKEN(GREATER_EQUAL); }
    "<"   { TOKEN(LESS); }
    ">"   { TOKEN(GREATER); }
    "="   { TOKEN(ASSIGN); }
    "("   { TOKEN(OPEN_PARENTHESIS); }
    ")"   { TOKEN(CLOSE_PARENTHESIS); }
    "{"   { TOKEN(OPEN_BRACE); }
    "}"   { TOKEN(CLOSE_BRACE); }
    "]"   { TOKEN(CLOSE_BRACKET); }
    "::"  { TOKEN(DOUBLE_COLON); }
    ";"   { TOKEN(SEMICOLON); }
    ":"   { TOKEN(COLON); }
    ","   { TOKEN(COMMA); }
    "."   { TOKEN(DOT); }
    ".."  { TOKEN(CONCATENATE); }
    "..." { TOKEN(ELLIPSIS); }

    // Operators of other languages. No Lua program holds these, so each can have its own hint.
    "!" | "!=" | "!==" | "===" | "&&" | "||" | "++" | "**" | "/" "*" | "?"
        | ([-+/*%^|&] | ".." | "//") "="  { TOKEN(FOREIGN); }

    [\xC0-\xFF] [\x80-\xBF]*  { TOKEN(STRAY); }
    *                         { TOKEN(STRAY); }
    */

line_comment:
    while (cursor < limit && *cursor != '\n') {
        cursor++;
    }
    TOKEN(BLANK);
#undef TOKEN
}

struct lua_token lua_next_token(struct span *rest)
{
    const unsigned char *text = (const unsigned char *)rest->source->text;
    while (rest->start < rest->end) {
        const unsigned char *cursor = text + rest->start;
        struct lua_token token = {scan(&cursor, text + rest->source->length), *rest};
        rest->start = token.span.end = (uint32_t)(cursor - text);
        if (token.kind != LUA_TOKEN_BLANK) {
            return token;
        }
    }
    return (struct lua_token){LUA_TOKEN_EOF, {rest->source, rest->end, rest->end}};
}
