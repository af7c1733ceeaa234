#include "lua_parser.h"

#include "lua_steps.h"

#include "characters.h"

#include <string.h>

int lua_yylex(LUA_YYSTYPE *value, struct span *span, struct lua_parser *parser)
{
    struct lua_token_queue *queue =
        &parser->queues[parser->queues[0].next == parser->queues[0].end];
    if (parser->is_mending && queue->next == queue->end) {
        parser->is_starved = true;
        return LUA_TOKEN_LUA_YYerror;
    }
    struct lua_token token = parser->token =
        parser->is_mending ? queue->tokens[queue->next++] : lua_next_token(&parser->rest);
    *span = token.span;
    switch (token.kind) {
    case LUA_TOKEN_NAME:
        value->LUA_TOKEN_NAME = (struct lua_word){span_text(parser->arena, token.span), token.span};
        return token.kind;
    case LUA_TOKEN_NUMBER:
        value->LUA_TOKEN_NUMBER = lua_new_literal(parser, token);
        return token.kind;
    case LUA_TOKEN_STRING:
        value->LUA_TOKEN_STRING = lua_new_literal(parser, token);
        return value->LUA_TOKEN_STRING ? token.kind : LUA_TOKEN_LUA_YYerror;
    default:
        return token.kind;
    }
}

/* Bison calls this only when its stack is full. */
void lua_yyerror(const struct span *span, struct lua_parser *parser, const char *message)
{
    (void)message;
    diagnose(parser->diagnostics, DIAGNOSTIC_LUA_SYNTAX, *span,
             "Lua code is nested more than %d levels deep", LUA_MAX_NESTING);
}

struct lua_expression *lua_new_expression(struct lua_parser *parser, enum lua_expression_kind kind,
                                          struct span span)
{
    struct lua_expression *expression = ARENA_NEW(parser->arena, struct lua_expression);
    expression->kind = kind;
    expression->span = span;
    return expression;
}

struct lua_expression *lua_new_unary(struct lua_parser *parser, enum lua_operator operation,
                                     struct span span, struct lua_expression *operand)
{
    struct lua_expression *expression = lua_new_expression(parser, LUA_EXPRESSION_UNARY, span);
    expression->as.unary.operation = operation;
    expression->as.unary.operand = operand;
    return expression;
}

struct lua_expression *lua_new_binary(struct lua_parser *parser, struct lua_expression *left,
                                      enum lua_operator operation, struct span operator_span,
                                      struct lua_expression *right)
{
    struct lua_expression *expression =
        lua_new_expression(parser, LUA_EXPRESSION_BINARY, span_join(left->span, right->span));
    expression->as.binary.operation = operation;
    expression->as.binary.operator_span = operator_span;
    expression->as.binary.left = left;
    expression->as.binary.right = right;
    return expression;
}

struct lua_expression *lua_new_field(struct lua_parser *parser, struct lua_expression *object,
                                     struct lua_word name)
{
    struct lua_expression *expression =
        lua_new_expression(parser, LUA_EXPRESSION_FIELD, span_join(object->span, name.span));
    expression->as.field.object = object;
    expression->as.field.name = name;
    return expression;
}

struct lua_expression *lua_new_closure(struct lua_parser *parser, struct span span,
                                       struct lua_function *function)
{
    struct lua_expression *expression = lua_new_expression(parser, LUA_EXPRESSION_FUNCTION, span);
    expression->as.function = function;
    function->span = span;
    return expression;
}

struct lua_statement *lua_new_statement(struct lua_parser *parser, enum lua_statement_kind kind,
                                        struct span span)
{
    struct lua_statement *statement = ARENA_NEW(parser->arena, struct lua_statement);
    statement->kind = kind;
    statement->span = span;
    return statement;
}

struct lua_statement *lua_new_numeric_for(struct lua_parser *parser, struct span span,
                                          struct lua_local *variable, struct lua_expression *start,
                                          struct lua_expression *limit, struct lua_expression *step,
                                          struct lua_block *body)
{
    struct lua_statement *statement = lua_new_statement(parser, LUA_STATEMENT_NUMERIC_FOR, span);
    statement->as.numeric_for.variable = variable;
    statement->as.numeric_for.start = start;
    statement->as.numeric_for.limit = limit;
    statement->as.numeric_for.step = step;
    statement->as.numeric_for.body = body;
    return statement;
}

struct lua_block *lua_new_block(struct lua_parser *parser, struct span span,
                                lua_statement_list statements)
{
    struct lua_block *block = ARENA_NEW(parser->arena, struct lua_block);
    block->span = (struct span){span.source, span.start, parser->token.span.start};
    block->statements = statements;
    return block;
}

struct lua_local *lua_new_local(struct lua_parser *parser, struct lua_word name)
{
    struct lua_local *local = ARENA_NEW(parser->arena, struct lua_local);
    local->name = name.text;
    local->span = name.span;
    return local;
}

struct lua_function *lua_new_function(struct lua_parser *parser, lua_local_list parameters,
                                      bool is_vararg)
{
    struct lua_function *function = ARENA_NEW(parser->arena, struct lua_function);
    function->parameters = parameters;
    function->is_vararg = is_vararg;
    return function;
}

static void add_implicit_parameter(struct lua_parser *parser, struct lua_function *function,
                                   const char *name, struct span body)
{
    body.end = body.start;
    struct lua_local *local = lua_new_local(parser, (struct lua_word){name, body});
    local->is_implicit = true;
    ARRAY_PUSH(parser->arena, &function->parameters, local);
}

void lua_add_self(struct lua_parser *parser, struct lua_function *method, struct span body)
{
    lua_local_list written = method->parameters;
    method->parameters = (lua_local_list){0};
    add_implicit_parameter(parser, method, "self", body);
    for (size_t i = 0; i < written.count; i++) {
        ARRAY_PUSH(parser->arena, &method->parameters, written.items[i]);
    }
}

bool lua_set_attribute(struct lua_parser *parser, struct lua_local *local, struct lua_word name)
{
    if (strcmp(name.text, "const") == 0) {
        local->attribute = LUA_ATTRIBUTE_CONST;
    } else if (strcmp(name.text, "close") == 0) {
        local->attribute = LUA_ATTRIBUTE_CLOSE;
    } else {
        diagnostic_hint(diagnose(parser->diagnostics, DIAGNOSTIC_LUA_SYNTAX, name.span,
                                 "unknown attribute '%s'", name.text),
                        "Lua has <const> and <close>");
    }
    return local->attribute != LUA_ATTRIBUTE_NONE;
}

/* Each of the words is followed by a space. */
static bool is_one_of(struct span token, const char *words)
{
    char text[sizeof "elseif"] = "";
    size_t length = token.end - token.start;
    return length && length < sizeof text &&
           is_among(memcpy(text, token.source->text + token.start, length), words);
}

/* Whether the text takes a member from that name, and never tests it. It goes by tokens, since a
 * tree may be too high to walk until it is resolved. */
static bool relies_on(struct span rest, const char *name)
{
    bool is_indexed = false;
    struct span before = span_after(rest);
    struct span token = lua_next_span(&rest);
    while (token.start < token.end) {
        struct span after = lua_next_span(&rest);
        if (token.end - token.start == strlen(name) &&
            starts_with(token.source->text + token.start, name) && !is_one_of(before, ". : ")) {
            if (is_one_of(after, ". ")) {
                is_indexed = true;
            } else if (is_one_of(before, "and or not if elseif while until == ~= ( ") ||
                       is_one_of(after, "and or == ~= ")) {
                return false;
            }
        }
        before = token;
        token = after;
    }
    return is_indexed;
}

/* `local clock = os.clock` at the top of a module must not keep it from loading. So one that takes
 * members from such a table, and never asks whether it is there, gets an empty one. */
static void add_module_parameters(struct lua_parser *parser, struct lua_function *chunk)
{
    static const char *const tables[] = {"coroutine", "debug", "io", "os"};
    chunk->is_module = true;
    add_implicit_parameter(parser, chunk, "_ENV", chunk->span);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (relies_on(chunk->span, tables[i])) {
            add_implicit_parameter(parser, chunk, tables[i], chunk->span);
        }
    }
}

static struct lua_function *parse(struct diagnostics *diagnostics, struct span span,
                                  enum lua_chunk_kind kind, bool may_mend)
{
    struct lua_parser parser = {diagnostics->arena, diagnostics, .chunk = span, .rest = span};
    struct arena_mark start = diagnostics->arena->room;
    bool has_error = lua_yyparse(&parser) != 0;
    if (has_error) {
        parser.body = may_mend ? lua_mend(diagnostics, span) : NULL;
    }
    if (!parser.body) {
        return NULL;
    }
    struct lua_function *chunk =
        lua_new_function(&parser, (lua_local_list){0}, kind >= LUA_CHUNK_VARARG);
    chunk->span = span;
    chunk->body = parser.body;
    chunk->is_mended = has_error;
    if (kind == LUA_CHUNK_HANDLER || kind == LUA_CHUNK_JOINED) {
        add_implicit_parameter(&parser, chunk, "self", span);
        add_implicit_parameter(&parser, chunk, "msg", span);
        add_implicit_parameter(&parser, chunk, "entity", span);
        if (kind == LUA_CHUNK_JOINED) {
            add_implicit_parameter(&parser, chunk, "receiver", span);
        }
    } else if (kind == LUA_CHUNK_MODULE) {
        add_module_parameters(&parser, chunk);
    }
    /* A repair may have moved a `break` out of its loop, so such errors wait. */
    struct diagnostics discarded = {.arena = diagnostics->arena};
    bool is_usable = lua_resolve(has_error ? &discarded : diagnostics, chunk);
    if (is_usable && !chunk->is_mended) {
        lua_assign_steps(chunk);
    }
    chunk->nodes = arena_since(diagnostics->arena, start);
    return is_usable && (may_mend || !chunk->is_mended) ? chunk : NULL;
}

struct lua_function *lua_parse_chunk(struct diagnostics *diagnostics, struct span span,
                                     enum lua_chunk_kind kind)
{
    return parse(diagnostics, span, kind, false);
}

struct lua_function *lua_parse_or_mend_chunk(struct diagnostics *diagnostics, struct span span,
                                             enum lua_chunk_kind kind)
{
    return parse(diagnostics, span, kind, true);
}

uint32_t lua_find_closing_brace(const struct source *source, uint32_t start)
{
    struct span rest = {source, start, source->length};
    for (size_t depth = 1;;) {
        struct lua_token token = lua_next_token(&rest);
        depth += token.kind == LUA_TOKEN_OPEN_BRACE;
        depth -= token.kind == LUA_TOKEN_CLOSE_BRACE;
        if (depth == 0 || token.kind == LUA_TOKEN_EOF) {
            return token.span.start;
        }
    }
}

struct span lua_next_span(struct span *rest)
{
    return lua_next_token(rest).span;
}

const char lua_keywords[] = "and break do else elseif end false for function goto if in local nil "
                            "not or repeat return then true until while ";

bool lua_is_keyword(const char *word)
{
    return is_among(word, lua_keywords);
}
