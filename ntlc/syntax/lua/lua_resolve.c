/* Links names to locals and jumps to their targets, numbers the expressions, and rejects what Lua
 * would reject though it fits the grammar. */
#include "characters.h"
#include "lua_parser.h"

#include <string.h>

enum {
    /* Lua keeps a loop's state in locals without names. */
    NUMERIC_FOR_SLOTS = 3,
    GENERIC_FOR_SLOTS = 4,
    /* It also holds this many items of a table constructor in registers before it stores them. */
    ITEMS_PER_STORE = 50,
};

struct label {
    struct lua_statement *statement;
    struct label *shadowed;
    const size_t *locals_here; /* In scope at the statement of its block that is being resolved. */
    size_t locals_at_label;
    bool is_behind;
};

struct function_scope {
    struct function_scope *outer;
    struct lua_function *function;
    lua_local_list active; /* NULL stands for a loop's hidden slot. */
    size_t temporaries;    /* Registers that unfinished operands hold. */
    struct map labels;
    struct lua_statement *loop;
};

struct resolver {
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct lua_function *chunk;
    struct function_scope *scope;
    size_t nesting;
    size_t height;
    bool has_failed;
    bool is_past_limit;
};

static void resolve_expression(struct resolver *resolver, struct lua_expression *expression,
                               size_t held);
static void resolve_statement(struct resolver *resolver, struct lua_statement *statement);

static struct diagnostic *fail(struct resolver *resolver, struct span span, const char *message)
{
    resolver->has_failed = true;
    return diagnose(resolver->diagnostics, DIAGNOSTIC_LUA_SYNTAX, span, "%s", message);
}

/* Only the first limit that a chunk passes is reported, since the rest follow from it. */
static bool within(struct resolver *resolver, size_t count, size_t limit, struct span span,
                   const char *what)
{
    if (count > limit && !resolver->is_past_limit) {
        resolver->is_past_limit = true;
        fail(resolver, span, arena_format(resolver->arena, "more than %zu %s", limit, what));
    }
    return !resolver->is_past_limit;
}

static bool enter(struct resolver *resolver, struct span span)
{
    const struct function_scope *scope = resolver->scope;
    resolver->height++;
    return within(resolver, resolver->nesting, LUA_MAX_NESTING, span, "levels of nesting") &&
           within(resolver, resolver->height, LUA_MAX_HEIGHT, span,
                  "operators, calls or fields in one chain") &&
           within(resolver, scope->active.count + scope->temporaries, LUA_MAX_REGISTERS, span,
                  "locals, arguments and operands in use at once");
}

static void check_not_reserved(struct resolver *resolver, const char *name, struct span span)
{
    if ((starts_with(name, "__ntl") && !span.source->is_rewritten) ||
        (strcmp(name, "_ENV") == 0 && !resolver->chunk->is_module)) {
        resolver->has_failed = true;
        diagnose(resolver->diagnostics, DIAGNOSTIC_RESERVED_NAME, span,
                 "the name '%s' is reserved for the code that ntlc writes", name);
    }
}

static void declare(struct resolver *resolver, struct lua_local *local,
                    struct lua_statement *declaration)
{
    struct function_scope *scope = resolver->scope;
    check_not_reserved(resolver, local->name, local->span);
    local->function = scope->function;
    local->declaration = declaration;
    local->index = (uint32_t)scope->function->locals.count;
    ARRAY_PUSH(resolver->arena, &scope->function->locals, local);
    ARRAY_PUSH(resolver->arena, &scope->active, local);
    within(resolver, scope->active.count, LUA_MAX_LOCALS, local->span, "locals in one function");
}

static void declare_all(struct resolver *resolver, const lua_local_list *locals,
                        struct lua_statement *declaration)
{
    for (size_t i = 0; i < locals->count; i++) {
        declare(resolver, locals->items[i], declaration);
    }
}

static struct lua_local *find_local(const struct function_scope *scope, const char *name)
{
    for (; scope; scope = scope->outer) {
        for (size_t i = scope->active.count; i-- > 0;) {
            if (scope->active.items[i] && strcmp(scope->active.items[i]->name, name) == 0) {
                return scope->active.items[i];
            }
        }
    }
    return NULL;
}

static void capture(struct resolver *resolver, struct lua_local *local, struct span span)
{
    for (struct lua_function *function = resolver->scope->function; function != local->function;
         function = function->parent) {
        for (size_t i = 0; i < function->upvalues.count; i++) {
            if (function->upvalues.items[i] == local) {
                return;
            }
        }
        local->is_captured = true;
        ARRAY_PUSH(resolver->arena, &function->upvalues, local);
        within(resolver, function->upvalues.count, LUA_MAX_UPVALUES, span,
               "outer locals used by one function");
    }
}

/* Whether a name that is no local's is one that ntlc has written: see waiting/rewrite.h. */
static bool is_helper(const struct lua_expression *name)
{
    return name->span.source->is_rewritten && starts_with(name->as.name.text, "__ntl_");
}

static struct lua_local *resolve_name(struct resolver *resolver, struct lua_expression *name)
{
    struct lua_local *local = find_local(resolver->scope, name->as.name.text);
    name->as.name.local = local;
    if (local) {
        capture(resolver, local, name->span);
    } else if (is_helper(name)) {
        const char *text = name->as.name.text + strlen("__ntl_");
        name->as.name.text =
            strstr(text, "pairs") ? text : arena_format(resolver->arena, "c.%s", text);
    } else {
        check_not_reserved(resolver, name->as.name.text, name->span);
        ARRAY_PUSH(resolver->arena, &resolver->chunk->globals, name);
    }
    return local;
}

/* In a module, turns a name that is no local into a field of `_ENV`, which takes no text. */
static void expand_global(struct resolver *resolver, struct lua_expression *name)
{
    if (!resolver->chunk->is_module || name->kind != LUA_EXPRESSION_NAME ||
        find_local(resolver->scope, name->as.name.text) || is_helper(name)) {
        return;
    }
    struct lua_word word = {name->as.name.text, name->span};
    check_not_reserved(resolver, word.text, word.span);
    struct lua_expression *environment = ARENA_NEW(resolver->arena, struct lua_expression);
    *environment = (struct lua_expression){
        LUA_EXPRESSION_NAME, .span = {word.span.source, word.span.start, word.span.start},
        .as.name.text = "_ENV"};
    *name = (struct lua_expression){LUA_EXPRESSION_FIELD, .span = word.span,
                                    .as.field = {environment, word}};
}

static void resolve_expressions(struct resolver *resolver, const lua_expression_list *list,
                                size_t held)
{
    for (size_t i = 0; i < list->count; i++) {
        resolve_expression(resolver, list->items[i], held + i);
    }
}

static size_t locals_declared_by(const struct lua_statement *statement)
{
    bool declares =
        statement->kind == LUA_STATEMENT_LOCAL || statement->kind == LUA_STATEMENT_LOCAL_FUNCTION;
    return declares ? statement->as.local.variables.count : 0;
}

/* A label is visible in the whole of its block, so all are declared before any statement. */
static void declare_labels(struct resolver *resolver, const struct lua_block *block,
                           const size_t *locals_here, bool is_repeat)
{
    struct function_scope *scope = resolver->scope;
    /* Labels at the very end are outside the scope of the block's locals. */
    size_t tail = block->statements.count;
    while (!is_repeat && tail > 0 &&
           block->statements.items[tail - 1]->kind == LUA_STATEMENT_LABEL) {
        tail--;
    }
    size_t locals = scope->active.count;
    for (size_t i = 0; i < block->statements.count; i++) {
        struct lua_statement *statement = block->statements.items[i];
        locals += locals_declared_by(statement);
        if (statement->kind != LUA_STATEMENT_LABEL) {
            continue;
        }
        struct lua_word name = statement->as.label.name;
        check_not_reserved(resolver, name.text, name.span);
        struct label *label = ARENA_NEW(resolver->arena, struct label);
        struct label *other = map_get(&scope->labels, name.text);
        *label = (struct label){statement, other, locals_here, i < tail ? locals : 0, false};
        if (other && (other->is_behind || other->locals_here == locals_here)) {
            diagnostic_note(fail(resolver, name.span, "a label of this name is already in scope"),
                            other->statement->span, "it is here");
        }
        map_put(resolver->arena, &scope->labels, name.text, label);
    }
}

static void forget_labels(struct resolver *resolver, const struct lua_block *block)
{
    for (size_t i = 0; i < block->statements.count; i++) {
        if (block->statements.items[i]->kind == LUA_STATEMENT_LABEL) {
            const char *name = block->statements.items[i]->as.label.name.text;
            const struct label *label = map_get(&resolver->scope->labels, name);
            map_put(resolver->arena, &resolver->scope->labels, name, label->shadowed);
        }
    }
}

/* `until` is the condition of a repeat loop, which sees the block's locals. */
static void resolve_block(struct resolver *resolver, const struct lua_block *block,
                          struct lua_expression *until)
{
    struct function_scope *scope = resolver->scope;
    size_t outer_locals = scope->active.count;
    size_t locals_here = outer_locals;
    declare_labels(resolver, block, &locals_here, until != NULL);
    for (size_t i = 0; i < block->statements.count; i++) {
        locals_here = scope->active.count;
        resolver->nesting++;
        if (enter(resolver, block->statements.items[i]->span)) {
            resolve_statement(resolver, block->statements.items[i]);
        }
        resolver->nesting--;
        resolver->height--;
    }
    resolve_expression(resolver, until, 0);
    forget_labels(resolver, block);
    scope->active.count = outer_locals;
}

static void resolve_function(struct resolver *resolver, struct lua_function *function)
{
    struct function_scope scope = {.outer = resolver->scope, .function = function};
    function->parent = scope.outer ? scope.outer->function : NULL;
    resolver->scope = &scope;
    declare_all(resolver, &function->parameters, NULL);
    resolve_block(resolver, function->body, NULL);
    resolver->scope = scope.outer;
}

static void resolve_table(struct resolver *resolver, const lua_item_list *items)
{
    size_t positional = 0;
    for (size_t i = 0; i < items->count; i++) {
        size_t held = 1 + positional % ITEMS_PER_STORE;
        resolve_expression(resolver, items->items[i].key, held);
        resolve_expression(resolver, items->items[i].value, held + 1);
        positional += items->items[i].kind == LUA_ITEM_POSITIONAL;
    }
}

/* Lua reads a left operand in a loop, not by recursion, so it does not count as nesting. */
static void resolve_operand(struct resolver *resolver, struct lua_expression *expression)
{
    expand_global(resolver, expression);
    expression->index = resolver->scope->function->expression_count++;
    if (!enter(resolver, expression->span)) {
        resolver->height--;
        return;
    }
    switch (expression->kind) {
    case LUA_EXPRESSION_VARARG:
        if (!resolver->scope->function->is_vararg) {
            fail(resolver, expression->span, "'...' is used outside a function that takes '...'");
        }
        break;
    case LUA_EXPRESSION_NAME:
        if (resolve_name(resolver, expression)) {
            expression->as.name.local->is_read = true;
        }
        break;
    case LUA_EXPRESSION_FIELD:
        resolve_operand(resolver, expression->as.field.object);
        break;
    case LUA_EXPRESSION_INDEX:
        resolve_operand(resolver, expression->as.index.object);
        resolve_expression(resolver, expression->as.index.key, 1);
        break;
    case LUA_EXPRESSION_CALL:
    case LUA_EXPRESSION_METHOD_CALL:
        resolve_operand(resolver, expression->as.call.callee);
        resolve_expressions(resolver, &expression->as.call.arguments, 2);
        break;
    case LUA_EXPRESSION_FUNCTION:
        resolve_function(resolver, expression->as.function);
        break;
    case LUA_EXPRESSION_TABLE:
        resolve_table(resolver, &expression->as.table);
        break;
    case LUA_EXPRESSION_UNARY:
        resolve_expression(resolver, expression->as.unary.operand, 0);
        break;
    case LUA_EXPRESSION_BINARY:
        resolve_operand(resolver, expression->as.binary.left);
        resolve_expression(resolver, expression->as.binary.right, 1);
        break;
    case LUA_EXPRESSION_PARENTHESES:
        resolve_expression(resolver, expression->as.inner, 0);
        break;
    default:
        break;
    }
    resolver->height--;
}

/* `held` is how many more registers are taken while it is evaluated. It may be NULL. */
static void resolve_expression(struct resolver *resolver, struct lua_expression *expression,
                               size_t held)
{
    if (expression) {
        resolver->nesting++;
        resolver->scope->temporaries += held;
        resolve_operand(resolver, expression);
        resolver->scope->temporaries -= held;
        resolver->nesting--;
    }
}

static void resolve_target(struct resolver *resolver, struct lua_expression *target)
{
    expand_global(resolver, target);
    if (target->kind != LUA_EXPRESSION_NAME) {
        if (target->kind != LUA_EXPRESSION_FIELD && target->kind != LUA_EXPRESSION_INDEX) {
            fail(resolver, target->span, "only a variable or a field can be assigned to");
            /* Later passes know no other target, so it becomes a field without a name. */
            struct lua_expression *object = ARENA_NEW(resolver->arena, struct lua_expression);
            *object = *target;
            *target = (struct lua_expression){LUA_EXPRESSION_FIELD, .span = object->span,
                                              .as.field = {object, {"", span_after(object->span)}}};
        }
        resolve_operand(resolver, target);
        return;
    }
    target->index = resolver->scope->function->expression_count++;
    struct lua_local *local = resolve_name(resolver, target);
    if (!local) {
        return;
    }
    local->is_assigned = true;
    local->is_assigned_by_inner |= local->function != resolver->scope->function;
    if (local->attribute != LUA_ATTRIBUTE_NONE) {
        const char *message =
            arena_format(resolver->arena, "cannot assign to the constant '%s'", local->name);
        diagnostic_note(fail(resolver, target->span, message), local->span, "it is declared here");
    }
}

/* In Lua, each further target nests one level and holds a table and a key. */
static void resolve_assignment(struct resolver *resolver, struct lua_statement *statement)
{
    const lua_expression_list *targets = &statement->as.assign.targets;
    for (size_t i = 0; i < targets->count; i++) {
        resolve_target(resolver, targets->items[i]);
        resolver->nesting += i > 0;
        resolver->scope->temporaries += 2;
    }
    resolve_expressions(resolver, &statement->as.assign.values, 0);
    resolver->nesting -= targets->count - 1;
    resolver->scope->temporaries -= 2 * targets->count;
}

static void resolve_local(struct resolver *resolver, struct lua_statement *statement)
{
    const lua_local_list *variables = &statement->as.local.variables;
    size_t closed_count = 0;
    for (size_t i = 0; i < variables->count; i++) {
        if (variables->items[i]->attribute == LUA_ATTRIBUTE_CLOSE && ++closed_count == 2) {
            fail(resolver, variables->items[i]->span, "one statement can have only one <close>");
        }
    }
    resolve_expressions(resolver, &statement->as.local.values, 0);
    declare_all(resolver, variables, statement);
}

static void resolve_goto(struct resolver *resolver, struct lua_statement *statement)
{
    struct lua_word name = statement->as.jump.label;
    const struct label *label = map_get(&resolver->scope->labels, name.text);
    if (!label) {
        fail(resolver, name.span,
             arena_format(resolver->arena, "no label '%s' is visible from here", name.text));
        return;
    }
    statement->as.jump.target = label->statement;
    label->statement->as.label.is_used = true;
    if (!label->is_behind && label->locals_at_label > *label->locals_here) {
        struct diagnostic *error =
            fail(resolver, statement->span, "this goto jumps into the scope of a local");
        diagnostic_hint(error, "put the statements that it skips in 'do ... end'");
        diagnostic_note(error, label->statement->span, "the label is here");
    }
}

static void reserve_slots(struct resolver *resolver, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(resolver->arena, &resolver->scope->active, NULL);
    }
}

static void resolve_loop(struct resolver *resolver, struct lua_statement *statement)
{
    struct function_scope *scope = resolver->scope;
    struct lua_statement *outer_loop = scope->loop;
    size_t outer_locals = scope->active.count;
    scope->loop = statement;
    switch (statement->kind) {
    case LUA_STATEMENT_WHILE:
        resolve_expression(resolver, statement->as.loop.condition, 0);
        resolve_block(resolver, statement->as.loop.body, NULL);
        break;
    case LUA_STATEMENT_REPEAT:
        resolve_block(resolver, statement->as.loop.body, statement->as.loop.condition);
        break;
    case LUA_STATEMENT_NUMERIC_FOR:
        reserve_slots(resolver, NUMERIC_FOR_SLOTS);
        resolve_expression(resolver, statement->as.numeric_for.start, 0);
        resolve_expression(resolver, statement->as.numeric_for.limit, 0);
        resolve_expression(resolver, statement->as.numeric_for.step, 0);
        declare(resolver, statement->as.numeric_for.variable, statement);
        resolve_block(resolver, statement->as.numeric_for.body, NULL);
        break;
    default:
        resolve_expressions(resolver, &statement->as.generic_for.values, 0);
        reserve_slots(resolver, GENERIC_FOR_SLOTS);
        declare_all(resolver, &statement->as.generic_for.variables, statement);
        resolve_block(resolver, statement->as.generic_for.body, NULL);
        break;
    }
    scope->loop = outer_loop;
    scope->active.count = outer_locals;
}

static void resolve_statement(struct resolver *resolver, struct lua_statement *statement)
{
    switch (statement->kind) {
    case LUA_STATEMENT_LOCAL:
        resolve_local(resolver, statement);
        break;
    case LUA_STATEMENT_LOCAL_FUNCTION:
        declare_all(resolver, &statement->as.local.variables, statement);
        resolve_expressions(resolver, &statement->as.local.values, 0);
        break;
    case LUA_STATEMENT_ASSIGN:
    case LUA_STATEMENT_FUNCTION:
        resolve_assignment(resolver, statement);
        break;
    case LUA_STATEMENT_CALL:
        resolve_operand(resolver, statement->as.call);
        break;
    case LUA_STATEMENT_DO:
        resolve_block(resolver, statement->as.block, NULL);
        break;
    case LUA_STATEMENT_IF:
        within(resolver, statement->as.conditional.branches.count, LUA_MAX_BRANCHES,
               statement->as.conditional.branches.items[0].condition->span, "branches in one 'if'");
        for (size_t i = 0; i < statement->as.conditional.branches.count; i++) {
            resolve_expression(resolver, statement->as.conditional.branches.items[i].condition, 0);
            resolve_block(resolver, statement->as.conditional.branches.items[i].body, NULL);
        }
        if (statement->as.conditional.otherwise) {
            resolve_block(resolver, statement->as.conditional.otherwise, NULL);
        }
        break;
    case LUA_STATEMENT_WHILE:
    case LUA_STATEMENT_REPEAT:
    case LUA_STATEMENT_NUMERIC_FOR:
    case LUA_STATEMENT_GENERIC_FOR:
        resolve_loop(resolver, statement);
        break;
    case LUA_STATEMENT_RETURN:
        resolve_expressions(resolver, &statement->as.results, 0);
        break;
    case LUA_STATEMENT_BREAK:
        statement->as.jump.target = resolver->scope->loop;
        if (!resolver->scope->loop) {
            fail(resolver, statement->span, "'break' is outside a loop")->hint =
                "'return' leaves a body";
        }
        break;
    case LUA_STATEMENT_GOTO:
        resolve_goto(resolver, statement);
        break;
    case LUA_STATEMENT_LABEL: {
        struct label *label = map_get(&resolver->scope->labels, statement->as.label.name.text);
        label->is_behind = true;
        break;
    }
    }
}

bool lua_resolve(struct diagnostics *diagnostics, struct lua_function *chunk)
{
    struct resolver resolver = {diagnostics->arena, diagnostics, .chunk = chunk};
    resolve_function(&resolver, chunk);
    chunk->is_mended |= resolver.has_failed;
    return !resolver.is_past_limit;
}
