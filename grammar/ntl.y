/* The grammar of NTL. Actions build the tree, and $$ is $1 unless they set it. Any directive parses
 * in any block, since the checker can say where one belongs much better than a parser can. */

%require "3.6"
%define api.prefix {ntl_yy}
%define api.token.prefix {NTL_TOKEN_}
%define api.token.raw
%define api.pure full
%define api.value.type union
%define api.location.type {struct span}
%define parse.error custom
%define parse.lac full
%define parse.lac.es-capacity-initial {64}
%locations
%param {struct ntl_parser *parser}
%expect 0

%code requires {
#include "ntl_tree.h"
struct ntl_parser;
}

%code {
#include "grammar_support.h"
#include "ntl_parser.h"

#define PUSH(list, ...) ARRAY_PUSH(parser->arena, &(list), __VA_ARGS__)
#define ITEM(word) ntl_new_item(parser, word)
#define LITERAL(kind, span) ntl_new_literal(parser, LITERAL_##kind, span)
}

%initial-action {
    @$ = (struct span){parser->file->source, 0, 0};
    (void)yynerrs; /* Newer compilers warn that Bison counts errors for nobody. */
}

%token EOF 0 "the end of the file"
%token OPEN_BRACE "{" CLOSE_BRACE "}" OPEN_PARENTHESIS "(" CLOSE_PARENTHESIS ")"
%token OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_ANGLE "<" CLOSE_ANGLE ">"
%token SEMICOLON ";" COMMA "," COLON ":" ASSIGN "=" UP_TO ".."
%token BAR "|" PLUS "+" MINUS "-" TIMES "*" DIVIDE "/"
%token WAS ".was" TRANSIENT ".transient"
%token <struct word> NAME DOTTED_NAME PATH
%token <struct literal *> INTEGER REAL STRING
%token <struct span> LUA UNFINISHED_LUA
/* The word after .extend. An enum has members where the others have a block. */
%token <enum directive_kind> EXTENDED EXTENDED_ENUM

/* Each carries the node that its rule fills in. They stay in the order of enum directive_kind. */
%token <struct directive *>
    ASSEMBLY ".assembly" NAMESPACE ".namespace" DEBUG ".debug" INCLUDE ".include" CONST ".const"
    ENUM ".enum" FAMILIES ".families" STRUCT ".struct" MESSAGE ".message" COMPONENT ".component"
    ENTITY ".entity" EXTEND ".extend" GLOBALS ".globals" LIBRARY ".library" VIEW ".view"
    TEST ".test"
    FIELD ".field" FUNCTION ".function" FLAGS ".flags" REQUIRES ".requires" HANDLER ".handler"
    COMPONENTS ".components" WITHOUT ".without" CHILDREN ".children"
    STATE ".state" PRIORITY ".priority" ON ".on" BODY ".body" EXTERN ".extern" NATIVE ".native"
    COMPILED ".compiled"

/* No rule takes these. */
%token BLANK COMMENT DOC_COMMENT UNKNOWN_DIRECTIVE STRAY MALFORMED_NUMBER
%token UNFINISHED_STRING UNFINISHED_COMMENT LUA_COMMENT

%type <struct directive_block> directives block
%type <struct directive *> directive braced_directive heading field
%type <struct word> qualified_name child_name
%type <word_list> former_names bases separated_names
%type <struct type_syntax *> type
%type <type_syntax_list> types
%type <struct literal *> value expression sum product factor operand
%type <literal_list> values
%type <struct item *> member initializer parameter
%type <item_list> members families names assignments initializers children parameters optional_parameters

/* A semicolon ends the directive before it, where there is one to end. A minus after a number
 * subtracts, and does not begin the next key of a map. */
%precedence MISSING
%precedence ";" "-"

%%

file
    : directives                    { parser->file->block = $1; }
    ;

directives
    : %empty                        { $$ = (struct directive_block){0}; }
    | directives directive          { $$ = $1; $2->span = @2; PUSH($$.directives, $2); }
    | directives braced_directive   { $$ = $1; $2->span = @2; PUSH($$.directives, $2); }
    | directives ";"
    | directives error              { $$ = $1; $$.has_gaps = true;
                                      if (!ntl_skip_directive(parser, @2)) { YYABORT; }
                                      yyclearin; yyerrok; }
    ;

block
    : "{" { parser->depth++; } directives "}"
                                    { $$ = $3; parser->depth--; }
    ;

/* A forgotten semicolon is the commonest mistake, and costs only its own error. */
end
    : ";"
    | %empty %prec MISSING          { ntl_report_missing_semicolon(parser, @$); }
    ;

directive
    : ".assembly" PATH end                  { $1->name = $2; }
    | ".namespace" qualified_name end       { $1->name = $2; }
    | ".debug" expression end               { $1->value = $2; }
    | ".include" PATH end                   { $1->name = $2; }
    | ".const" type NAME "=" value end      { $1->type = $2; $1->name = $3; $1->value = $5; }
    | heading ";"
    | field end
    | field "=" value end                   { $1->value = $3; }
    | field "=" value ".transient" end      { $1->value = $3; $1->is_transient = true; }
    | ".function" type NAME "(" optional_parameters ")" end
                                            { $1->type = $2; $1->name = $3; $1->items = $5; }
    | ".flags" expression end               { $1->value = ntl_as_list(parser, LITERAL_FLAGS, $2); }
    | ".requires" separated_names end       { $1->references = $2; }
    | ".state" NAME end                     { $1->name = $2; }
    | ".priority" NAME end                  { $1->name = $2; }
    | ".on" qualified_name end              { $1->name = $2; }
    | ".extern" PATH end                    { $1->name = $2; }
    | ".native" NAME end                    { $1->name = $2; }
    | ".compiled" end
    ;

braced_directive
    : heading block                         { $1->block = $2; }
    | ".globals" block                      { $1->block = $2; }
    | ".library" NAME block                 { $1->name = $2; $1->block = $3; }
    | ".handler" NAME block                 { $1->name = $2; $1->block = $3; }
    | ".enum" NAME "{" members "}"          { $1->name = $2; $1->items = $4; }
    | ".extend" EXTENDED NAME block         { $1->extended = $2; $1->name = $3; $1->block = $4; }
    | ".extend" EXTENDED_ENUM NAME "{" members "}"
                                            { $1->extended = $2; $1->name = $3; $1->items = $5; }
    | ".families" "{" families "}"          { $1->items = $3; }
    | ".view" NAME "{" names "}"            { $1->name = $2; $1->items = $4; }
    | ".components" "{" initializers "}"    { $1->items = $3; }
    | ".without" "{" names "}"              { $1->items = $3; }
    | ".children" "{" children "}"          { $1->items = $3; }
    | ".test" STRING LUA                    { $1->value = $2; $1->lua = $3; }
    | ".test" STRING UNFINISHED_LUA         { $1->value = $2; ntl_take_unclosed(parser, $1, $3); }
    | ".body" LUA                           { $1->lua = $2; }
    | ".body" UNFINISHED_LUA                { ntl_take_unclosed(parser, $1, $2); }
    ;

/* These may have a semicolon in place of an empty block. */
heading
    : ".struct" NAME                        { $1->name = $2; }
    | ".message" NAME former_names          { $1->name = $2; $1->former_names = $3; }
    | ".component" NAME former_names        { $1->name = $2; $1->former_names = $3; }
    | ".entity" NAME former_names bases     { $1->name = $2; $1->former_names = $3; $1->references = $4; }
    ;

field
    : ".field" type NAME            { $1->type = $2; $1->name = $3; }
    | field ".was" qualified_name   { PUSH($1->former_names, $3); }
    | field ".transient"            { $1->is_transient = true; }
    ;

former_names
    : %empty                        { $$ = (word_list){0}; }
    | former_names ".was" NAME      { $$ = $1; PUSH($$, $3); }
    ;

bases
    : %empty                        { $$ = (word_list){0}; }
    | ":" separated_names           { $$ = $2; }
    ;

separated_names
    : NAME                          { $$ = (word_list){0}; PUSH($$, $1); }
    | separated_names "," NAME      { $$ = $1; PUSH($$, $3); }
    ;

optional_parameters
    : %empty                        { $$ = (item_list){0}; }
    | parameters
    ;

parameters
    : parameter                     { $$ = (item_list){0}; PUSH($$, $1); }
    | parameters "," parameter      { $$ = $1; PUSH($$, $3); }
    ;

parameter
    : type NAME                     { $$ = ITEM($2); $$->type = $1; }
    ;

/* Lists in braces. White space separates as well as a comma does. */

separator: %empty | "," | ";" ;

names
    : %empty                        { $$ = (item_list){0}; }
    | names NAME separator          { $$ = $1; PUSH($$, ITEM($2)); }
    ;

families
    : %empty                        { $$ = (item_list){0}; }
    | families NAME former_names separator
        { struct item *item = ITEM($2); item->former_names = $3; $$ = $1; PUSH($$, item); }
    ;

members
    : %empty                        { $$ = (item_list){0}; }
    | members member separator      { $$ = $1; PUSH($$, $2); }
    ;

member
    : NAME former_names             { $$ = ITEM($1); $$->former_names = $2; }
    | NAME former_names "=" expression
                                    { $$ = ITEM($1); $$->former_names = $2; $$->value = $4; }
    ;

assignments
    : %empty                        { $$ = (item_list){0}; }
    | assignments expression "=" value separator
                                    { $$ = $1; PUSH($$, ntl_new_assignment(parser, $2, $4)); }
    ;

initializers
    : %empty                        { $$ = (item_list){0}; }
    | initializers initializer separator
                                    { $$ = $1; PUSH($$, $2); }
    ;

initializer
    : NAME                          { $$ = ITEM($1); }
    | NAME "{" assignments "}"      { $$ = ITEM($1); $$->items = $3; }
    ;

children
    : %empty                        { $$ = (item_list){0}; }
    | children child_name ":" NAME separator
        { struct item *item = ITEM($2); item->prototype = $4; $$ = $1; PUSH($$, item); }
    | children child_name ":" NAME "{" initializers "}" separator
        { struct item *item = ITEM($2); item->prototype = $4; item->items = $6;
          $$ = $1; PUSH($$, item); }
    ;

child_name
    : NAME
    | STRING                        { $$ = (struct word){.text = $1->text, .span = @1}; }
    ;

/* Types and values. */

qualified_name: NAME | DOTTED_NAME ;

type
    : qualified_name                { $$ = ntl_new_type(parser, $1, NULL, @$); }
    | qualified_name "(" expression ")"
                                    { $$ = ntl_new_type(parser, $1, $3, @$); }
    | qualified_name "(" ".." ")"   { $$ = ntl_new_type(parser, $1, NULL, @$); $$->grows = true; }
    | qualified_name "<" types ">"  { $$ = ntl_new_type(parser, $1, NULL, @$); $$->arguments = $3; }
    | type "[" "]"                  { $1->span = @$; PUSH($1->dimensions, (struct dimension){NULL, false}); }
    | type "[" ".." "]"             { $1->span = @$; PUSH($1->dimensions, (struct dimension){NULL, true}); }
    | type "[" expression "]"       { $1->span = @$; PUSH($1->dimensions, (struct dimension){$3, false}); }
    | type "[" ".." expression "]"  { $1->span = @$; PUSH($1->dimensions, (struct dimension){$4, true}); }
    ;

types
    : type                          { $$ = (type_syntax_list){0}; PUSH($$, $1); }
    | types "," type                { $$ = $1; PUSH($$, $3); }
    ;

expression
    : sum %prec MISSING
    | expression "|" sum %prec MISSING
                                    { $$ = ntl_join_operand(parser, $1, '|', $3); }
    ;

sum
    : product
    | sum "+" product               { $$ = ntl_join_operand(parser, $1, '+', $3); }
    | sum "-" product               { $$ = ntl_join_operand(parser, $1, '-', $3); }
    ;

product
    : factor
    | product "*" factor            { $$ = ntl_join_operand(parser, $1, '*', $3); }
    | product "/" factor            { $$ = ntl_join_operand(parser, $1, '/', $3); }
    ;

factor
    : operand
    | "-" operand                   { $$ = ntl_negate(parser, $2, @$); }
    ;

operand
    : INTEGER
    | REAL
    | STRING
    | qualified_name                { $$ = LITERAL(NAME, @$); $$->text = $1.text; }
    | "(" value ")"                 { $$ = LITERAL(GROUP, @$); PUSH($$->elements, $2); }
    | "(" values "," ")"            { $$ = LITERAL(VECTOR, @$); $$->elements = $2; }
    | "(" values "," value ")"      { $$ = LITERAL(VECTOR, @$); $$->elements = $2; PUSH($$->elements, $4); }
    ;

value
    : expression
    | "[" "]"                       { $$ = LITERAL(ARRAY, @$); }
    | "[" values optional_comma "]" { $$ = LITERAL(ARRAY, @$); $$->elements = $2; }
    | "{" assignments "}"           { $$ = LITERAL(STRUCT, @$); $$->assignments = $2; }
    | NAME "{" assignments "}"      { $$ = LITERAL(MESSAGE, @$); $$->text = $1.text; $$->assignments = $3; }
    ;

values
    : value                         { $$ = (literal_list){0}; PUSH($$, $1); }
    | values "," value              { $$ = $1; PUSH($$, $3); }
    ;

optional_comma: %empty | "," ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, struct ntl_parser *parser)
{
    yysymbol_kind_t kinds[YYNTOKENS];
    bool is_expected[YYNTOKENS] = {false};
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    for (int i = 0; i < count; i++) {
        is_expected[kinds[i]] = true;
    }
    ntl_report_unexpected(parser, is_expected);
    return 0;
}
