#include "habits.h"

#include "containers.h"
#include "lua_queries.h"
#include "queries.h"
#include "reports.h"
#include "stores.h"

#include "characters.h"

bool is_search_loop(const struct checker *checker, const struct lua_expression *expression)
{
    const struct builtin *builtin = called_builtin_of(checker, expression);
    return builtin && builtin->scope == SCOPE_GLOBAL &&
           is_among(builtin->name, "each prototypes referrers within within_box ");
}

bool check_not_search_loop(struct checker *checker, const struct lua_expression *expression)
{
    if (!is_search_loop(checker, expression)) {
        return true;
    }
    const char *name = called_builtin_of(checker, expression)->name;
    diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, expression->span,
                                  "%s gives an iterator, not a table", name),
                    "write 'for found in %s(...) do', and count or gather them there", name);
    return false;
}

void check_tested_bits(struct checker *checker, const struct lua_expression *tested)
{
    const struct lua_expression *bits = without_parentheses(tested);
    if (bits->kind != LUA_EXPRESSION_BINARY) {
        return;
    }
    enum lua_operator operation = bits->as.binary.operation;
    if (operation == LUA_OPERATOR_AND || operation == LUA_OPERATOR_OR) {
        check_tested_bits(checker, bits->as.binary.left);
        check_tested_bits(checker, bits->as.binary.right);
    } else if (operation == LUA_OPERATOR_BIT_AND && type_of(checker, bits).kinds == IS_INTEGER) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_CONSTANT_TEST, bits->span,
                                      "this is always true, since 0 is true in Lua"),
                        "write '%s ~= 0'", span_text(checker->arena, bits->span));
    }
}

/* The checks have no type for what a `message` field gives, so this goes by how it is written. */
static bool is_stored_message(const struct checker *checker, const struct lua_expression *value)
{
    if (initial_value(value)) {
        const struct lua_local *local = value->as.name.local;
        return !local->is_assigned &&
               local->function == checker->frame.entry.instance->function->source &&
               is_stored_message(checker, initial_value(value));
    }
    const struct builtin *builtin = called_builtin_of(checker, value);
    if (builtin && builtin->id == BUILTIN_REMOVE) {
        const struct type *list = type_at(checker, &value->as.call.arguments, 0).referent;
        return list && is_any_message(list->element);
    }
    return is_any_message(written_type(checker, value));
}

void check_compared_name(struct checker *checker, const struct lua_expression *value,
                         const struct lua_expression *name)
{
    if (!is_global(name) || type_of(checker, name).kinds != IS_DECLARATION) {
        return;
    }
    const struct builtin *builtin = called_builtin_of(checker, value);
    if (builtin && builtin->id == BUILTIN_TYPE) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_CONSTANT_TEST, value->span,
                                      "type gives a string, which never equals %s",
                                      name->as.name.text),
                        "write 'typeof' for 'type'");
        return;
    }
    /* Another call of a helper may pass the name itself. */
    if (!checker->frame.is_call_specific &&
        (truthy_kinds(type_of(checker, value)) == IS_REFERENCE ||
         is_stored_message(checker, value))) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_CONSTANT_TEST, value->span,
                                      "this is a value, which never equals the name %s",
                                      name->as.name.text),
                        "compare 'typeof(%s)'", span_text(checker->arena, value->span));
    }
}
