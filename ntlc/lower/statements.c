#include "lowering.h"

/* Clang takes brackets 256 deep, and an expression adds its own. */
enum {
    MAX_INDENTATION = 120
};

void charge_step(struct function *function)
{
    refuse_if(function, "!ntl_body_step(context, 1)", NULL);
}

/* What is pure so far is in no loop, and staying pure lets it run in a batch. */
static void charge_further_steps(struct function *function, uint32_t steps)
{
    if (steps > 0 && !function->is_pure) {
        refuse_if(function, format(function, "!ntl_body_step(context, %u)", (unsigned)steps), NULL);
    }
}

static bool lower_local(struct function *function, const struct lua_statement *statement)
{
    const lua_expression_list *sources = &statement->as.local.values;
    const lua_local_list *variables = &statement->as.local.variables;
    /* A function that is only ever called becomes a C function where it is. */
    if (sources->count == 1 && sources->items[0]->kind == LUA_EXPRESSION_FUNCTION &&
        fact_at(function, sources->items[0])->type.kinds == KIND_FUNCTION) {
        return true;
    }
    struct operand_list values = lower_list(function, sources);
    for (size_t i = 0; !values.is_never && i < variables->count; i++) {
        declare(function, variables->items[i], operand_at(function, &values, i));
    }
    return !values.is_never;
}

static bool lower_scope(struct function *function, const struct lua_block *block)
{
    text_open(function->code, "{");
    bool goes_on = lower_block(function, block);
    text_close(function->code, "}");
    return goes_on;
}

/* An `elseif` whose condition needs statements becomes an `if` inside an `else`. */
static bool lower_if(struct function *function, const struct lua_statement *statement)
{
    const struct lua_block *rest = statement->as.conditional.otherwise;
    struct text *code = function->code;
    int indentation = code->indentation;
    bool is_open = false;
    bool goes_on = false;
    for (size_t i = 0; i < statement->as.conditional.branches.count; i++) {
        const struct lua_branch *branch = &statement->as.conditional.branches.items[i];
        begin_aside(function);
        struct operand condition = lower_condition(function, branch->condition);
        const char *statements = end_aside(function, code);
        if (is_open && *statements) {
            text_close(code, "} else {");
            code->indentation++;
            is_open = false;
        }
        text_append(code, statements);
        if (condition.type.kinds == KIND_TRUE) {
            rest = branch->body;
            break;
        }
        if (condition.type.kinds == KINDS_BOOLEAN) {
            code->indentation -= is_open;
            text_open(code, "%sif (%s) {", is_open ? "} else " : "",
                      bare(function, condition.code));
            size_t binding_count = function->bindings.count;
            goes_on |= lower_block(function, branch->body);
            function->bindings.count = binding_count;
            is_open = true;
        }
    }
    if (rest && is_open) {
        text_close(code, "} else {");
        code->indentation++;
    }
    goes_on |= !rest || (is_open ? lower_block : lower_scope)(function, rest);
    while (code->indentation > indentation) {
        text_close(code, "}");
    }
    return goes_on;
}

static const char *label_name(struct function *function, const struct lua_statement *label)
{
    struct position position = source_position(label->span.source, label->span.start);
    return format(function, "label_%s_%u_%u", label->as.label.name.text, (unsigned)position.line,
                  (unsigned)position.column);
}

static bool lower_statement(struct function *function, const struct lua_statement *statement)
{
    struct operand_list values;
    switch (statement->kind) {
    case LUA_STATEMENT_LOCAL:
    case LUA_STATEMENT_LOCAL_FUNCTION:
        return lower_local(function, statement);
    case LUA_STATEMENT_ASSIGN:
    case LUA_STATEMENT_FUNCTION:
        return lower_assignment(function, statement);
    case LUA_STATEMENT_CALL:
        return !lower_call(function, statement->as.call).is_never;
    case LUA_STATEMENT_DO:
        return lower_scope(function, statement->as.block);
    case LUA_STATEMENT_IF:
        return lower_if(function, statement);
    case LUA_STATEMENT_RETURN:
        values = lower_list(function, &statement->as.results);
        lower_return(function, &values);
        return false;
    case LUA_STATEMENT_BREAK:
        function->has_break = true;
        text_line(function->code, "break;");
        return false;
    case LUA_STATEMENT_GOTO:
        if (statement->as.jump.target->span.start < statement->span.start) {
            charge_step(function);
        }
        text_line(function->code, "goto %s;", label_name(function, statement->as.jump.target));
        return false;
    case LUA_STATEMENT_LABEL:
        function->repeats_from = statement->span.start;
        text_line(function->code, "%s:;", label_name(function, statement));
        return true;
    default:
        return lower_loop(function, statement);
    }
}

bool lower_block(struct function *function, const struct lua_block *block)
{
    if (function->code->indentation > MAX_INDENTATION) {
        give_up(function, "its blocks nest too deep for C");
    }
    uint32_t repeats_from = function->repeats_from;
    bool is_reached = true;
    charge_further_steps(function, block->steps);
    for (size_t i = 0; i < block->statements.count; i++) {
        const struct lua_statement *statement = block->statements.items[i];
        if (is_reached || statement->kind == LUA_STATEMENT_LABEL) {
            function->span = statement->span;
            text_line(function->code, "#line %u", (unsigned)span_line(statement->span));
            charge_further_steps(function, statement->steps);
            size_t binding_count = function->bindings.count;
            is_reached = lower_statement(function, statement);
            /* new_free_storage() reads every binding, so each must be in scope. */
            if (statement->kind != LUA_STATEMENT_LOCAL) {
                function->bindings.count = binding_count;
            }
        }
    }
    function->repeats_from = repeats_from;
    return is_reached;
}
