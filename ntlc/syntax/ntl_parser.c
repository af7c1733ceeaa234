#include "ntl_parser.h"

#include "characters.h"
#include "lua_syntax.h"
#include "ntl_syntax.h"
#include "number.h"

#include <string.h>

struct item *ntl_new_item(struct ntl_parser *parser, struct word name)
{
    struct item *item = ARENA_NEW(parser->arena, struct item);
    item->name = name;
    return item;
}

struct item *ntl_new_assignment(struct ntl_parser *parser, const struct literal *key,
                                const struct literal *value)
{
    struct item *item =
        ntl_new_item(parser, (struct word){span_text(parser->arena, key->span), .span = key->span});
    item->key = key;
    item->value = value;
    return item;
}

struct literal *ntl_new_literal(struct ntl_parser *parser, enum literal_kind kind, struct span span)
{
    struct literal *literal = ARENA_NEW(parser->arena, struct literal);
    literal->kind = kind;
    literal->span = span;
    return literal;
}

struct literal *ntl_as_list(struct ntl_parser *parser, enum literal_kind kind,
                            struct literal *first)
{
    if (first->kind == kind) {
        return first;
    }
    struct literal *list = ntl_new_literal(parser, kind, first->span);
    ARRAY_PUSH(parser->arena, &list->elements, first);
    return list;
}

/* A list, where a tree would be as deep as the expression is long. */
struct literal *ntl_join_operand(struct ntl_parser *parser, struct literal *left, char operation,
                                 struct literal *right)
{
    struct literal *list =
        ntl_as_list(parser, operation == '|' ? LITERAL_FLAGS : LITERAL_CHAIN, left);
    right->operation = operation;
    ARRAY_PUSH(parser->arena, &list->elements, right);
    list->span.end = right->span.end;
    return list;
}

struct literal *ntl_negate(struct ntl_parser *parser, struct literal *operand, struct span span)
{
    bool is_plain = operand->kind == LITERAL_INTEGER || operand->kind == LITERAL_REAL ||
                    (operand->kind == LITERAL_NAME && !strchr(operand->text, '.'));
    struct literal *negated = is_plain ? operand : ntl_as_list(parser, LITERAL_GROUP, operand);
    negated->is_negated = true;
    negated->span = span;
    return negated;
}

struct type_syntax *ntl_new_type(struct ntl_parser *parser, struct word name,
                                 const struct literal *capacity, struct span span)
{
    struct type_syntax *type = ARENA_NEW(parser->arena, struct type_syntax);
    *type = (struct type_syntax){.name = name, .capacity = capacity, .span = span};
    return type;
}

static struct literal *read_real(struct ntl_parser *parser, struct span span, bool has_suffix)
{
    struct literal *literal = ntl_new_literal(parser, LITERAL_REAL, span);
    literal->real = number_parse(parser->arena, span.source->text + span.start,
                                 span.end - span.start - has_suffix);
    return literal;
}

static struct literal *read_integer(struct ntl_parser *parser, struct span span)
{
    const char *text = span.source->text;
    bool is_hexadecimal = span.end - span.start > 2 && ascii_lower(text[span.start + 1]) == 'x';
    uint64_t base = is_hexadecimal ? 16 : 10;
    struct literal *literal = ntl_new_literal(parser, LITERAL_INTEGER, span);
    for (size_t i = span.start + (is_hexadecimal ? 2U : 0U); i < span.end; i++) {
        uint64_t digit = (uint64_t)ascii_hex_value(text[i]);
        if (literal->magnitude > (UINT64_MAX - digit) / base) {
            return read_real(parser, span, false);
        }
        literal->magnitude = literal->magnitude * base + digit;
    }
    return literal;
}

/* A bad string is reported and read as an empty one. */
static struct literal *read_string(struct ntl_parser *parser, struct span span)
{
    struct literal *literal = ntl_new_literal(parser, LITERAL_STRING, span);
    literal->text = "";
    struct lua_string string;
    if (!lua_decode_string(parser->diagnostics, DIAGNOSTIC_SYNTAX, span, &string)) {
        return literal;
    }
    if (strlen(string.bytes) != string.length) {
        diagnose(parser->diagnostics, DIAGNOSTIC_ENCODING, span,
                 "a string cannot hold a zero byte");
    } else if (!ntl_utf8_is_valid(string.bytes, string.length)) {
        struct diagnostic *error = diagnose(parser->diagnostics, DIAGNOSTIC_ENCODING, span,
                                            "this string is not valid UTF-8");
        if (!ntl_utf8_is_valid(span.source->text + span.start, span.end - span.start)) {
            diagnostic_hint(error, "the file may be in Windows-1252 or Latin-1; save it as UTF-8");
        }
    } else {
        literal->text = string.bytes;
    }
    return literal;
}

static struct span without_delimiters(struct span span)
{
    return (struct span){span.source, span.start + 1, span.end - 1};
}

static struct word read_word(struct ntl_parser *parser, const struct ntl_token *token)
{
    return (struct word){ntl_token_text(parser->arena, token), token->span, token->doc};
}

static struct directive *start_directive(struct ntl_parser *parser, const struct ntl_token *token)
{
    struct directive *directive = ARENA_NEW(parser->arena, struct directive);
    directive->kind = ntl_token_directive(token);
    directive->file = parser->file;
    directive->keyword_span = token->span;
    directive->doc = token->doc;
    return directive;
}

/* Tokens of one type share a member of the union, so one name serves for all of them. */
int ntl_yylex(NTL_YYSTYPE *value, struct span *span, struct ntl_parser *parser)
{
    parser->current = parser->next;
    const struct ntl_token *token = &parser->tokens.items[parser->current];
    parser->next += token->kind != NTL_TOKEN_EOF;
    *span = token->span;
    switch (token->kind) {
    case NTL_TOKEN_NAME:
    case NTL_TOKEN_DOTTED_NAME:
    case NTL_TOKEN_PATH:
        value->NTL_TOKEN_NAME = read_word(parser, token);
        break;
    case NTL_TOKEN_INTEGER:
        value->NTL_TOKEN_INTEGER = read_integer(parser, *span);
        break;
    case NTL_TOKEN_REAL:
        value->NTL_TOKEN_REAL =
            read_real(parser, *span, ascii_lower(span->source->text[span->end - 1]) == 'f');
        break;
    case NTL_TOKEN_STRING:
        value->NTL_TOKEN_STRING = read_string(parser, *span);
        break;
    case NTL_TOKEN_EXTENDED:
    case NTL_TOKEN_EXTENDED_ENUM:
        value->NTL_TOKEN_EXTENDED = ntl_token_extended(token);
        break;
    case NTL_TOKEN_LUA:
        value->NTL_TOKEN_LUA = without_delimiters(*span);
        break;
    case NTL_TOKEN_UNFINISHED_LUA:
        value->NTL_TOKEN_LUA = *span;
        break;
    default:
        if (ntl_token_is_directive(token->kind)) {
            value->NTL_TOKEN_ASSEMBLY = start_directive(parser, token);
        }
        break;
    }
    return token->kind;
}

/* Bison calls this only when its stack is full. */
void ntl_yyerror(const struct span *span, struct ntl_parser *parser, const char *message)
{
    (void)message;
    diagnose(parser->diagnostics, DIAGNOSTIC_LIMIT, *span,
             "brackets are nested more than 32 deep, which is the limit of a type");
}

struct syntax_file *ntl_parse(struct diagnostics *diagnostics, const struct source *source)
{
    struct syntax_file *file = ARENA_NEW(diagnostics->arena, struct syntax_file);
    file->source = source;
    struct ntl_parser parser = {diagnostics->arena, diagnostics, file,
                                .tokens = ntl_tokenize(diagnostics, file)};
    file->is_cut_short |= ntl_yyparse(&parser) != 0;
    return file;
}
