/* The tokens of NTL. ntl_lexer.c decides where a path or Lua code comes instead. */
#include "ntl_lexer.h"

/*!re2c
re2c:define:YYCTYPE = "unsigned char";
re2c:define:YYCURSOR = cursor;
re2c:define:YYMARKER = marker;
re2c:define:YYLIMIT = limit;
re2c:yyfill:enable = 0;
re2c:eof = 0;

space      = [ \t\n\v\f];
digit      = [0-9];
word       = [a-zA-Z_0-9];
identifier = [a-zA-Z_] word*;
integer    = digit+ | "0" [xX] [0-9a-fA-F]+;
real       = (digit+ ("." digit*)? | "." digit+) ([eE] [+-]? digit+)? [fF]?;
string     = ["] ([^"\\\n] | "\\" [^\n])*;
comment    = "/" "*" ([^*] | "*"+ [^/*])*;
*/

#define TOKEN(kind) return *position = cursor, NTL_TOKEN_##kind

int ntl_scan(const unsigned char **position, const unsigned char *limit)
{
    const unsigned char *cursor = *position;
    const unsigned char *marker = cursor;

    /*!re2c
    $                         { TOKEN(EOF); }
    space+                    { TOKEN(BLANK); }
    "///" ([^/\n] [^\n]*)?    { TOKEN(DOC_COMMENT); }
    "//" [^\n]*               { TOKEN(COMMENT); }
    comment "*"+ "/"          { TOKEN(COMMENT); }
    comment "*"*              { TOKEN(UNFINISHED_COMMENT); }

    "." identifier            { TOKEN(UNKNOWN_DIRECTIVE); }
    identifier                { TOKEN(NAME); }
    identifier ("." identifier)+  { TOKEN(DOTTED_NAME); }
    integer                   { TOKEN(INTEGER); }
    real                      { TOKEN(REAL); }
    (integer | real) word+    { TOKEN(MALFORMED_NUMBER); }
    real "." digit+           { TOKEN(MALFORMED_NUMBER); }
    string ["]                { TOKEN(STRING); }
    string                    { TOKEN(UNFINISHED_STRING); }

    "{"   { TOKEN(OPEN_BRACE); }
    "}"   { TOKEN(CLOSE_BRACE); }
    "("   { TOKEN(OPEN_PARENTHESIS); }
    ")"   { TOKEN(CLOSE_PARENTHESIS); }
    "["   { TOKEN(OPEN_BRACKET); }
    "]"   { TOKEN(CLOSE_BRACKET); }
    ";"   { TOKEN(SEMICOLON); }
    ","   { TOKEN(COMMA); }
    ":"   { TOKEN(COLON); }
    "="   { TOKEN(ASSIGN); }
    "|"   { TOKEN(BAR); }
    "+"   { TOKEN(PLUS); }
    "-"   { TOKEN(MINUS); }
    "*"   { TOKEN(TIMES); }
    "/"   { TOKEN(DIVIDE); }
    "-" / "-"  { TOKEN(LUA_COMMENT); }
    ".."  { TOKEN(UP_TO); }
    "<"   { TOKEN(OPEN_ANGLE); }
    ">"   { TOKEN(CLOSE_ANGLE); }

    [\xC0-\xFF] [\x80-\xBF]*  { TOKEN(STRAY); }
    *                         { TOKEN(STRAY); }
    */
}

int ntl_scan_path(const unsigned char **position, const unsigned char *limit)
{
    const unsigned char *cursor = *position;

    /*!re2c
    $                         { TOKEN(EOF); }
    ["] [^"\n\x00]* ["]       { TOKEN(PATH); }
    ["] [^"\n\x00]*           { TOKEN(UNFINISHED_STRING); }
    ([^;"\x00] \ space) ([^;\x00] \ space)*  { TOKEN(PATH); }
    ";"                       { TOKEN(SEMICOLON); }
    *                         { TOKEN(STRAY); }
    */
}
