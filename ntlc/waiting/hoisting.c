/* Turns an expression with sites in it into statements, so that each site stands alone, and all
 * that was evaluated before it is in locals. */
#include "lua_queries.h"
#include "rewrite.h"

#include <inttypes.h>
#include <string.h>

static const char *new_name(struct rewriter *self)
{
    return arena_format(self->arena, "__ntl_t%u", (unsigned)++self->name_count);
}

const char *declare_temporary(struct rewriter *self)
{
    const char *name = new_name(self);
    write_code(self, "local %s = __ntl_unset", name);
    return name;
}

static bool keeps(const struct rewriter *self, const struct site *site,
                  const struct variable_to_keep *variable)
{
    const struct lua_local *local = variable->local;
    return local
               ? site->is_live[local->index] && self->function->classes[local->index] == LOCAL_KEPT
               : site->number >= variable->first_site && site->number <= variable->last_site;
}

void add_to_scope(struct rewriter *self, struct variable_to_keep variable)
{
    const size_t count = self->function->sites.count;
    struct site *const *sites = self->function->sites.items;
    struct text condition = {.arena = self->arena};
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && keeps(self, sites[end], &variable);) {
            end++;
        }
        if (end > first) {
            variable.site = variable.site ? variable.site : sites[first];
            text_print(&condition, "%s" SITE " > %zu and " SITE " <= %zu",
                       condition.length ? " or " : "", first, end);
        }
    }
    if (!variable.site) {
        return;
    }
    size_t twins = 0;
    for (size_t i = 0; i < self->scope.count; i++) {
        const char *other = self->scope.items[i]->name;
        size_t length = strcspn(other, "#");
        twins += length == strlen(variable.name) && strncmp(other, variable.name, length) == 0 &&
                 keeps(self, variable.site, self->scope.items[i]);
    }
    struct variable_to_keep *kept = ARENA_NEW(self->arena, struct variable_to_keep);
    *kept = variable;
    kept->name = twins ? arena_format(self->arena, "%s#%zu", kept->name, twins + 1) : kept->name;
    ARRAY_PUSH(self->arena, &self->scope, kept);
    write_code(self, "if %s then %s =", text_string(&condition), kept->text);
    mark_place(self, &self->plan->new_restores, kept);
    text_print(self->output, "__ntl_restore(%s) end ", kept->text);
}

void keep_temporary(struct rewriter *self, const char *text, const char *name, struct span span,
                    uint32_t last_site)
{
    add_to_scope(self, (struct variable_to_keep){text, name, NULL, span,
                                                 sites_before(self->function, span.end) + 1,
                                                 .last_site = last_site});
}

/* Evaluates an operand whose own sites are hoisted, as that many values. */
static void pin_values(struct rewriter *self, const struct lua_expression *operand, int count,
                       const char *name, uint32_t last_site)
{
    string_list names = {0};
    struct text list = {.arena = self->arena};
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(self->arena, &names, declare_temporary(self));
        text_print(&list, "%s%s", i ? ", " : "", names.items[i]);
    }
    write_code(self, "if " SITE " == 0 then %s =", text_string(&list));
    write_tokens(self, operand->span);
    write_code(self, "end");
    for (size_t i = 0; i < names.count; i++) {
        keep_temporary(self, names.items[i], name, operand->span, last_site);
    }
    replace_tokens(self, operand->span, text_string(&list));
}

/* Makes sure that an operand's tokens will give the value that it has here. */
static void pin(struct rewriter *self, const struct lua_expression *operand, uint32_t last_site)
{
    if (without_parentheses(operand)->kind == LUA_EXPRESSION_FUNCTION) {
        const char *name = new_name(self);
        write_code(self, "local %s =", name);
        write_tokens(self, operand->span);
        write_code(self, ";");
        replace_tokens(self, operand->span, name);
    } else if (!may_stay(self->plan, self->function, operand)) {
        pin_values(self, operand, 1, "(value)", last_site);
    }
}

void hoist_list(struct rewriter *self, const lua_expression_list *list, int wanted_of_last)
{
    size_t end = list->count;
    while (end > 0 && !has_sites(self->function, list->items[end - 1]->span)) {
        end--;
    }
    for (size_t i = 0; i < end; i++) {
        hoist(self, list->items[i], i + 1 == list->count ? wanted_of_last : 1);
        if (i + 1 < end) {
            pin(self, list->items[i], sites_before(self->function, list->items[end - 1]->span.end));
        }
    }
}

static void refuse_count(const struct rewriter *self, struct span span, const char *what)
{
    diagnose(self->plan->diagnostics, DIAGNOSTIC_CANNOT_KEEP, span,
             "a call that may wait cannot %s a varying number of values", what)
        ->hint = "put them in a table, or in as many locals as are needed";
}

static int count_results(const struct rewriter *self, const struct site *site)
{
    size_t count = site->kind == NTL_SITE_AWAITS ? 2 : 1;
    for (size_t i = 0; i < self->function->instances.count; i++) {
        const struct value_fact *fact = call_fact(self->function->instances.items[i], site->call);
        if (fact && fact->list->is_open) {
            refuse_count(self, site->call->span, "pass on");
        }
        count = fact && fact->list->items.count > count ? fact->list->items.count : count;
    }
    return (int)count;
}

/* How many values to take of a last argument that has any number. `first` is its place. */
static int count_arguments(const struct rewriter *self, const struct site *site, size_t first)
{
    size_t count = first + 1;
    bool takes_any = false;
    for (size_t i = 0; i < site->callees.count; i++) {
        const struct lua_function *callee = site->callees.items[i]->source;
        takes_any |= callee->is_vararg;
    }
    for (size_t i = 0; i < self->function->instances.count; i++) {
        const struct value_fact *fact = call_fact(self->function->instances.items[i], site->call);
        if (!fact) {
            continue;
        }
        /* The prelude's choice has the function as its first argument. */
        size_t given = fact->arguments->items.count - (fact->way == WAY_CALL);
        if (fact->arguments->is_open && takes_any) {
            refuse_count(self, site->call->span, "take");
        }
        for (size_t j = 0; fact->arguments->is_open && j < site->callees.count; j++) {
            size_t named = site->callees.items[j]->source->parameters.count;
            given = named > given ? named : given;
        }
        count = given > count ? given : count;
    }
    return (int)(count - first);
}

/* Returns the text before the arguments of a call that needs a local for its function, or NULL. */
static const char *pin_callee(struct rewriter *self, const struct site *site,
                              const struct lua_expression *call)
{
    const struct lua_expression *callee = call->as.call.callee;
    hoist(self, callee, 1);
    if (has_fixed_callee(self->plan, self->function, call)) {
        pin(self, callee, site->number);
        return NULL;
    }
    if (call->kind == LUA_EXPRESSION_CALL) {
        pin_values(self, callee, 1, CALLEE_NAME, site->number);
        return NULL;
    }
    pin(self, callee, site->number - !passes_again(site, 0));
    const char *method = declare_temporary(self);
    write_code(self, "if " SITE " == 0 then %s = (", method);
    write_tokens(self, callee->span);
    write_code(self, ").%s end", call->as.call.method.text);
    keep_temporary(self, method, CALLEE_NAME, span_join(callee->span, call->as.call.method.span),
                   site->number);
    return method;
}

/* On the way back a function is called with locals that are unset, and restores its parameters. */
static void pin_arguments(struct rewriter *self, const struct site *site,
                          const struct lua_expression *call)
{
    const lua_expression_list *arguments = &call->as.call.arguments;
    size_t first = call->kind == LUA_EXPRESSION_METHOD_CALL;
    for (size_t i = 0; i < arguments->count; i++) {
        const struct lua_expression *argument = arguments->items[i];
        bool is_last = i + 1 == arguments->count;
        int count = is_last && lua_is_multivalued(argument) && site->kind == NTL_SITE_CALLS
                        ? count_arguments(self, site, first + i)
                        : 1;
        bool is_passed = false;
        for (size_t j = 0; j < (size_t)count; j++) {
            is_passed |= passes_again(site, first + i + j);
        }
        hoist(self, argument, count);
        if (count > 1) {
            pin_values(self, argument, count, "(value)", site->number - !is_passed);
        } else if (site->kind == NTL_SITE_CALLS || is_passed || !is_last) {
            pin(self, argument, site->number - !is_passed);
        }
    }
}

static void write_arguments(struct rewriter *self, const lua_expression_list *arguments)
{
    for (size_t i = 0; i < arguments->count; i++) {
        write_code(self, "%s", i ? "," : "");
        write_tokens(self, arguments->items[i]->span);
    }
    write_code(self, ")");
}

static void write_leaving(struct rewriter *self, struct site *site)
{
    const struct waiting_function *function = self->function;
    write_code(self, "__ntl_keep(0x%016" PRIx64 ", %u", hash_string(function->name),
               (unsigned)site->number);
    for (size_t i = 0; i < self->scope.count; i++) {
        if (keeps(self, site, self->scope.items[i])) {
            ARRAY_PUSH(self->arena, &site->kept, self->scope.items[i]);
            write_code(self, ", %s", self->scope.items[i]->text);
        }
    }
    write_code(self, ")%s return end", function->is_handler ? " __ntl_suspend()" : "");
    if (site->is_live[function->source->locals.count]) {
        diagnose(self->plan->diagnostics, DIAGNOSTIC_CANNOT_KEEP, site->call->span,
                 "'...' is used after this wait, and cannot be kept")
            ->hint = "put it in a table first: local values = { ... }";
    }
    if (self->closed) {
        diagnostic_note(diagnose(self->plan->diagnostics, DIAGNOSTIC_CANNOT_WAIT, site->call->span,
                                 "cannot wait while '%s' is yet to be closed", self->closed->name),
                        self->closed->span, "it is declared here");
    }
}

static void write_call(struct rewriter *self, struct site *site, const struct lua_expression *call,
                       const char *method, const char *results)
{
    write_code(self, "if " SITE " <= %u then %s%s", (unsigned)site->number, results,
               *results ? " =" : "");
    if (method) {
        write_code(self, "%s(", method);
    }
    write_tokens(self, call->as.call.callee->span);
    if (method) {
        write_code(self, "%s", call->as.call.arguments.count ? "," : "");
    } else if (call->kind == LUA_EXPRESSION_METHOD_CALL) {
        write_code(self, ":%s(", call->as.call.method.text);
    } else {
        write_code(self, "(");
    }
    write_arguments(self, &call->as.call.arguments);
    write_code(self, "if __ntl_is_waiting() then");
    write_leaving(self, site);
    write_code(self, SITE " = 0 end");
}

static void write_wait(struct rewriter *self, struct site *site, const struct lua_expression *call,
                       const char *results, int wanted)
{
    const lua_expression_list *arguments = &call->as.call.arguments;
    bool awaits = site->kind == NTL_SITE_AWAITS && arguments->count > 0;
    go_to_line_of(self, call->span.start);
    write_code(self, "if " SITE " == 0 then");
    mark_place(self, &self->plan->new_awaits, site);
    text_append(self->output, site->kind == NTL_SITE_AWAITS ? "__ntl_await(" : "__ntl_wait(");
    write_arguments(self, arguments);
    write_leaving(self, site);
    write_code(self, "if " SITE " == %u then " SITE " = 0", (unsigned)site->number);
    if (wanted > 0 && awaits) {
        write_code(self, "%s = __ntl_reply(", results);
        write_tokens(self, arguments->items[0]->span);
        write_code(self, ")%s", wanted > 1 ? ", __ntl_has_passed()" : "");
    } else if (wanted > 0) {
        write_code(self, "%s = nil", results);
    }
    write_code(self, "end");
}

static void hoist_site(struct rewriter *self, struct site *site, const struct lua_expression *call,
                       int wanted)
{
    const char *method = site->kind == NTL_SITE_CALLS ? pin_callee(self, site, call) : NULL;
    pin_arguments(self, site, call);
    wanted = wanted == ALL_RESULTS ? count_results(self, site) : wanted;
    struct text results = {.arena = self->arena};
    for (int i = 0; i < wanted; i++) {
        text_print(&results, "%s%s", i ? ", " : "", declare_temporary(self));
    }
    if (site->kind == NTL_SITE_CALLS) {
        write_call(self, site, call, method, text_string(&results));
    } else {
        write_wait(self, site, call, text_string(&results), wanted);
    }
    replace_tokens(self, call->span, text_string(&results));
}

/* `a and b` or `a or b`, where `b` has sites. */
static void hoist_choice(struct rewriter *self, const struct lua_expression *choice)
{
    const struct lua_expression *left = choice->as.binary.left;
    const struct lua_expression *right = choice->as.binary.right;
    hoist(self, left, 1);
    const char *value = declare_temporary(self);
    write_code(self, "if " SITE " == 0 then %s =", value);
    write_tokens(self, left->span);
    write_code(self, "end if " SITE " == 0 and %s%s or " SITE " ~= 0 and " SITE " <= %u then",
               choice->as.binary.operation == LUA_OPERATOR_OR ? "not " : "", value,
               (unsigned)sites_before(self->function, right->span.end));
    hoist(self, right, 1);
    write_code(self, "%s =", value);
    write_tokens(self, right->span);
    write_code(self, "end");
    replace_tokens(self, choice->span, value);
}

void hoist(struct rewriter *self, const struct lua_expression *expression, int wanted)
{
    if (!has_sites(self->function, expression->span)) {
        return;
    }
    struct site *site = self->function->site_of[expression->index];
    if (site) {
        hoist_site(self, site, expression, wanted);
        return;
    }
    if (expression->kind == LUA_EXPRESSION_BINARY &&
        expression->as.binary.operation <= LUA_OPERATOR_AND &&
        has_sites(self->function, expression->as.binary.right->span)) {
        hoist_choice(self, expression);
        return;
    }
    const lua_item_list *items = &expression->as.table;
    bool takes_all =
        expression->kind == LUA_EXPRESSION_TABLE
            ? items->items[items->count - 1].kind == LUA_ITEM_POSITIONAL
            : lua_is_multivalued(expression) && expression->as.call.arguments.count > 0;
    lua_expression_list operands = operands_of(self->arena, expression);
    hoist_list(self, &operands, takes_all ? ALL_RESULTS : 1);
}
