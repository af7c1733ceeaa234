/* The statements of a function that may wait. */
#include "rewrite.h"

#include "lua_queries.h"

#include <inttypes.h>
#include <string.h>

static unsigned last_site_in(const struct rewriter *self, struct span span)
{
    return sites_before(self->function, span.end);
}

static void copy_statement(struct rewriter *self, const struct lua_statement *statement)
{
    write_code(self, "%s", self->source->text[statement->span.start] == '(' ? ";" : "");
    write_tokens(self, statement->span);
}

struct renaming {
    struct rewriter *rewriter;
    const struct lua_local *local;
    const char *text; /* NULL in a search for a namesake. */
    bool has_namesake;
};

static void rename_in(const struct lua_visitor *visitor, const struct lua_expression *expression)
{
    struct renaming *self = visitor->user;
    if (expression->kind == LUA_EXPRESSION_NAME && self->text &&
        expression->as.name.local == self->local) {
        replace_tokens(self->rewriter, expression->span, self->text);
    }
    const char *name = expression->kind == LUA_EXPRESSION_NAME ? expression->as.name.text
                       : is_module_global(expression)          ? expression->as.field.name.text
                                                               : "";
    self->has_namesake |= strcmp(name, self->local->name) == 0;
    lua_visit_expression_children(visitor, expression);
}

/* A local must not hide one that is kept, nor what its own value names if it is declared first. */
static const char *name_local(struct rewriter *self, const struct lua_local *local,
                              const lua_expression_list *later_values)
{
    struct renaming renaming = {self, .local = local};
    struct lua_visitor visitor = {.expression = rename_in, .user = &renaming};
    for (size_t i = 0; later_values && i < later_values->count; i++) {
        rename_in(&visitor, later_values->items[i]);
    }
    for (size_t i = 0; i < self->scope.count; i++) {
        renaming.has_namesake |= strcmp(self->scope.items[i]->text, local->name) == 0;
    }
    if (!renaming.has_namesake) {
        return local->name;
    }
    renaming.text = arena_format(self->arena, "%s__%u", local->name, (unsigned)++self->name_count);
    replace_tokens(self, local->span, renaming.text);
    lua_visit_block_children(&visitor, self->function->source->body);
    return renaming.text;
}

static void keep_local(struct rewriter *self, const struct lua_local *local, const char *text)
{
    add_to_scope(self, (struct variable_to_keep){text, local->name, local, .span = local->span});
}

/* Declares them without values, and returns their names. */
static string_list declare_locals(struct rewriter *self, const lua_local_list *locals,
                                  const lua_expression_list *values)
{
    string_list names = {0};
    for (size_t i = 0; i < locals->count; i++) {
        ARRAY_PUSH(self->arena, &names, name_local(self, locals->items[i], values));
        write_code(self, "local %s = __ntl_unset", names.items[i]);
    }
    return names;
}

static void write_names(struct rewriter *self, string_list names)
{
    for (size_t i = 0; i < names.count; i++) {
        write_code(self, "%s%s", i ? ", " : "", names.items[i]);
    }
}

static void keep_locals(struct rewriter *self, const lua_local_list *locals, string_list names)
{
    for (size_t i = 0; i < locals->count; i++) {
        keep_local(self, locals->items[i], names.items[i]);
    }
}

static int wanted_of_last(size_t targets, const lua_expression_list *values)
{
    return targets >= values->count ? (int)(targets - values->count) + 1 : 1;
}

static void write_local(struct rewriter *self, const struct lua_statement *statement)
{
    const lua_local_list *locals = &statement->as.local.variables;
    const lua_expression_list *values = &statement->as.local.values;
    go_to_line_of(self, statement->span.start);
    if (self->function->classes[locals->items[0]->index] == LOCAL_REBUILT) {
        for (size_t i = 0; i < locals->count; i++) {
            name_local(self, locals->items[i], NULL);
        }
        copy_statement(self, statement);
        write_code(self, ";");
        return;
    }
    string_list names = declare_locals(self, locals, values);
    size_t depth = self->scope.count;
    write_code(self, "if " SITE " <= %u then",
               has_sites(self->function, statement->span) ? last_site_in(self, statement->span)
                                                          : 0);
    hoist_list(self, values, wanted_of_last(locals->count, values));
    write_names(self, names);
    write_code(self, "=");
    if (statement->kind == LUA_STATEMENT_LOCAL_FUNCTION) {
        write_code(self, "function");
        write_tokens(self,
                     (struct span){self->source, locals->items[0]->span.end, statement->span.end});
    } else if (values->count > 0) {
        write_tokens(self,
                     span_join(values->items[0]->span, values->items[values->count - 1]->span));
    } else {
        write_code(self, "nil");
    }
    write_code(self, "end");
    self->scope.count = depth;
    keep_locals(self, locals, names);
    for (size_t i = 0; i < locals->count; i++) {
        self->closed =
            locals->items[i]->attribute == LUA_ATTRIBUTE_CLOSE ? locals->items[i] : self->closed;
    }
}

static void write_block(struct rewriter *self, const struct lua_block *block,
                        const struct lua_expression *until);

/* The test of a branch or a loop whose sites have been hoisted. */
static void write_test(struct rewriter *self, const struct lua_expression *condition,
                       const struct lua_block *body)
{
    if (has_sites(self->function, body->span)) {
        write_code(self, SITE " ~= 0 and " SITE " <= %u or", last_site_in(self, body->span));
    }
    write_code(self, SITE " == 0 and (");
    write_tokens(self, condition->span);
    write_code(self, ")");
}

static void write_if(struct rewriter *self, const struct lua_statement *statement)
{
    size_t depth = 0;
    for (size_t i = 0; i < statement->as.conditional.branches.count; i++) {
        const struct lua_branch *branch = &statement->as.conditional.branches.items[i];
        bool begins_anew = i == 0 || has_sites(self->function, branch->condition->span);
        write_code(self, "%s", i > 0 && begins_anew ? "else" : "");
        hoist(self, branch->condition, 1);
        go_to_line_of(self, branch->condition->span.start);
        write_code(self, "%s", begins_anew ? "if" : "elseif");
        depth += begins_anew;
        write_test(self, branch->condition, branch->body);
        write_code(self, "then");
        write_block(self, branch->body, NULL);
    }
    if (statement->as.conditional.otherwise) {
        write_code(self, "else");
        write_block(self, statement->as.conditional.otherwise, NULL);
    }
    for (; depth > 0; depth--) {
        write_code(self, "end");
    }
}

static void write_while(struct rewriter *self, const struct lua_statement *loop)
{
    write_code(self, "while true do");
    hoist(self, loop->as.loop.condition, 1);
    write_code(self, "if not (");
    write_test(self, loop->as.loop.condition, loop->as.loop.body);
    write_code(self, ") then break end do");
    write_block(self, loop->as.loop.body, NULL);
    write_code(self, "end end");
}

/* A local for a loop's own state, which every site in its body keeps. `value` may be NULL. */
static const char *hold(struct rewriter *self, const struct lua_expression *value, const char *code,
                        const char *name, const struct lua_block *body)
{
    const char *text = declare_temporary(self);
    write_code(self, "if " SITE " == 0 then %s = %s", text, code);
    if (value) {
        write_tokens(self, value->span);
    }
    write_code(self, "end");
    add_to_scope(self, (struct variable_to_keep){text, name, NULL, value ? value->span : body->span,
                                                 sites_before(self->function, body->span.start) + 1,
                                                 .last_site = last_site_in(self, body->span)});
    return text;
}

/* It begins again at the turn that it was in. */
static void write_numeric_for(struct rewriter *self, const struct lua_statement *loop)
{
    static const char *const names[] = {"(for)", "(limit)", "(step)"};
    const struct lua_local *variable = loop->as.numeric_for.variable;
    const struct lua_block *body = loop->as.numeric_for.body;
    lua_expression_list bounds = bounds_of(self->arena, loop);
    string_list held = {0};
    hoist_list(self, &bounds, 1);
    ARRAY_PUSH(self->arena, &held, hold(self, bounds.items[0], "", names[0], body));
    for (size_t i = 1; i < bounds.count && i < COUNT_OF(names); i++) {
        ARRAY_PUSH(self->arena, &held, hold(self, bounds.items[i], "", names[i], body));
    }
    const char *name = name_local(self, variable, NULL);
    write_code(self, "for %s =", name);
    write_names(self, held);
    write_code(self, "do %s = %s do", held.items[0], name);
    keep_local(self, variable, name);
    write_block(self, body, NULL);
    write_code(self, "end end");
}

/* Whether it is `name(subject)`, of the built-in. */
static bool calls_builtin(const struct lua_expression *call, const char *name)
{
    if (call->kind != LUA_EXPRESSION_CALL || call->as.call.arguments.count != 1) {
        return false;
    }
    const struct lua_expression *callee = call->as.call.callee;
    while (initial_value(callee) && !callee->as.name.local->is_assigned) {
        callee = initial_value(callee);
    }
    return is_module_global(callee) ? strcmp(callee->as.field.name.text, name) == 0
                                    : is_global(callee) && strcmp(callee->as.name.text, name) == 0;
}

/* `ipairs` needs only its index. For `pairs` the keys are listed as the loop begins. An item of
 * a field may be there and read as nil. `or nil` keeps the temporary's name out of an error. */
static void write_generic_for(struct rewriter *self, const struct lua_statement *loop)
{
    const lua_local_list *locals = &loop->as.generic_for.variables;
    const struct lua_block *body = loop->as.generic_for.body;
    const struct lua_expression *call = loop->as.generic_for.values.items[0];
    bool is_indexed = calls_builtin(call, "ipairs");
    if (loop->as.generic_for.values.count > 1 || !(is_indexed || calls_builtin(call, "pairs"))) {
        const struct site *site =
            self->function->sites.items[sites_before(self->function, body->span.start)];
        struct diagnostic *error =
            diagnose(self->plan->diagnostics, DIAGNOSTIC_CANNOT_WAIT, site->call->span,
                     "cannot wait in a loop over %s", span_quote(self->arena, call->span));
        diagnostic_note(error, call->span, "only ipairs, pairs and numbers can go on later");
        error->hint = "gather what it gives in a table first, and loop over that";
        return;
    }
    hoist(self, call->as.call.arguments.items[0], 1);
    const char *subject = hold(self, call->as.call.arguments.items[0], "", "(subject)", body);
    const char *keys = is_indexed ? NULL : hold(self, NULL, "{}", "(keys)", body);
    const char *index = hold(self, NULL, "0", "(index)", body);
    if (keys) {
        write_code(self,
                   "if " SITE " == 0 then for __ntl_k in __ntl_pairs(%s) do %s[#%s + 1] = __ntl_k "
                   "end end",
                   subject, keys, keys);
    }
    write_code(self, "while true do");
    string_list names = declare_locals(self, locals, NULL);
    write_code(self, "if " SITE " == 0 then");
    if (keys) {
        write_code(self,
                   "for __ntl_i, __ntl_k in (__ntl_ipairs(%s)), %s, %s do %s = __ntl_i "
                   "local __ntl_v = (%s or nil)[__ntl_k] "
                   "if __ntl_v ~= nil or __ntl_still_has(%s, __ntl_k) then",
                   keys, keys, index, index, subject, subject);
    } else {
        write_code(self, "for __ntl_k, __ntl_v in (__ntl_ipairs(%s)), %s, %s do %s = __ntl_k do",
                   subject, subject, index, index);
    }
    write_names(self, names);
    write_code(self, "= __ntl_k, __ntl_v goto __ntl_turn end end do break end ::__ntl_turn:: end");
    keep_locals(self, locals, names);
    write_code(self, "do");
    write_block(self, body, NULL);
    write_code(self, "end end");
}

/* One whose sites are all in expressions that it evaluates once, before all else. */
static void write_simple(struct rewriter *self, const struct lua_statement *statement)
{
    lua_expression_list bounds;
    const lua_expression_list *targets = &statement->as.assign.targets;
    switch (statement->kind) {
    case LUA_STATEMENT_CALL:
        hoist(self, statement->as.call, 0);
        break;
    case LUA_STATEMENT_RETURN:
        hoist_list(self, &statement->as.results, ALL_RESULTS);
        break;
    case LUA_STATEMENT_NUMERIC_FOR:
        bounds = bounds_of(self->arena, statement);
        hoist_list(self, &bounds, 1);
        break;
    case LUA_STATEMENT_GENERIC_FOR:
        hoist_list(self, &statement->as.generic_for.values, ALL_RESULTS);
        break;
    default:
        if (has_sites(self->function, span_join(targets->items[0]->span,
                                                targets->items[targets->count - 1]->span))) {
            diagnose(self->plan->diagnostics, DIAGNOSTIC_CANNOT_WAIT, statement->span,
                     "cannot wait on the left of an assignment")
                ->hint = "put what it gives in a local first";
        }
        hoist_list(self, &statement->as.assign.values,
                   wanted_of_last(targets->count, &statement->as.assign.values));
    }
    copy_statement(self, statement);
}

static void write_statement(struct rewriter *self, const struct lua_statement *statement)
{
    const struct waiting_function *function = self->function;
    size_t depth = self->scope.count;
    go_to_line_of(self, statement->span.start);
    write_code(self, "if " SITE " <= %u then", last_site_in(self, statement->span));
    if (statement->kind == LUA_STATEMENT_DO) {
        write_block(self, statement->as.block, NULL);
    } else if (statement->kind == LUA_STATEMENT_IF) {
        write_if(self, statement);
    } else if (statement->kind == LUA_STATEMENT_WHILE) {
        write_while(self, statement);
    } else if (statement->kind == LUA_STATEMENT_REPEAT) {
        write_code(self, "repeat");
        write_block(self, statement->as.loop.body, statement->as.loop.condition);
    } else if (statement->kind == LUA_STATEMENT_NUMERIC_FOR &&
               has_sites(function, statement->as.numeric_for.body->span)) {
        write_numeric_for(self, statement);
    } else if (statement->kind == LUA_STATEMENT_GENERIC_FOR &&
               has_sites(function, statement->as.generic_for.body->span)) {
        write_generic_for(self, statement);
    } else {
        write_simple(self, statement);
    }
    write_code(self, "end");
    self->scope.count = depth;
}

static bool declares(const struct lua_statement *statement)
{
    return statement->kind == LUA_STATEMENT_LOCAL ||
           statement->kind == LUA_STATEMENT_LOCAL_FUNCTION;
}

/* The statements before the last site are skipped in runs, each inside an `if`. A label and a local
 * that is named beyond its run must stand outside. */
static const bool *find_outside(const struct rewriter *self, const struct lua_block *block,
                                size_t end, uint32_t next_outside)
{
    bool *is_outside = ARENA_NEW_ARRAY(self->arena, bool, end + 1);
    for (size_t i = end; i-- > 0;) {
        const struct lua_statement *statement = block->statements.items[i];
        is_outside[i] =
            statement->kind == LUA_STATEMENT_LABEL || has_sites(self->function, statement->span);
        for (size_t j = 0; declares(statement) && j < statement->as.local.variables.count; j++) {
            const struct lua_local *local = statement->as.local.variables.items[j];
            is_outside[i] |= self->function->last_mentions[local->index] > next_outside ||
                             local->attribute == LUA_ATTRIBUTE_CLOSE;
        }
        next_outside = is_outside[i] ? statement->span.start : next_outside;
    }
    return is_outside;
}

static void write_block(struct rewriter *self, const struct lua_block *block,
                        const struct lua_expression *until)
{
    struct lua_statement *const *statements = block->statements.items;
    const struct lua_local *closed = self->closed;
    size_t depth = self->scope.count;
    size_t end = block->statements.count;
    while (end > 0 && !(until && has_sites(self->function, until->span)) &&
           !has_sites(self->function, statements[end - 1]->span)) {
        end--;
    }
    const bool *is_outside = find_outside(self, block, end, block->span.end);
    for (size_t i = 0; i < block->statements.count; i++) {
        if (i >= end || statements[i]->kind == LUA_STATEMENT_LABEL) {
            copy_statement(self, statements[i]);
        } else if (!is_outside[i]) {
            write_code(self, "%s", i == 0 || is_outside[i - 1] ? "if " SITE " == 0 then" : "");
            copy_statement(self, statements[i]);
            write_code(self, "%s", i + 1 == end || is_outside[i + 1] ? "end" : "");
        } else if (declares(statements[i])) {
            write_local(self, statements[i]);
        } else {
            write_statement(self, statements[i]);
        }
    }
    if (until) {
        hoist(self, until, 1);
        write_code(self, "until");
        write_tokens(self, until->span);
    }
    self->scope.count = depth;
    self->closed = closed;
}

void write_waiting_body(struct rewriter *outer, struct waiting_function *function)
{
    const struct lua_function *source = function->source;
    struct rewriter self = *outer;
    self.function = function;
    self.scope = (variable_list){0};
    self.closed = NULL;
    /* The names of an inner function go on from the outer's, which may be its upvalues. */
    self.name_count = outer->function ? outer->name_count : 0;
    mark_place(&self, &self.plan->new_functions, function);
    write_code(&self, "local " SITE " = __ntl_enter(0x%016" PRIx64 ");",
               hash_string(function->name));
    for (size_t i = 0; i < source->parameters.count; i++) {
        keep_local(&self, source->parameters.items[i], source->parameters.items[i]->name);
    }
    write_block(&self, source->body, NULL);
    write_code(&self, "%s", "");
    go_to_line_of(&self, source->body->span.end);
}
