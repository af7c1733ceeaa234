#include "statements.h"

#include "containers.h"
#include "expressions.h"
#include "guards.h"
#include "habits.h"
#include "instances.h"
#include "members.h"
#include "nils.h"
#include "queries.h"
#include "reports.h"

static void note_assignment(struct checker *checker, const struct lua_local *local, uint8_t marks,
                            struct value_type type)
{
    struct variable *variable = variable_of(checker, local);
    /* Code that is given one of a library's tables is often meant for its other tables too. */
    bool is_table =
        (type.kinds & IS_TABLE) && !builtin_of(type) && !declaration_of(checker->schema, type);
    variable->marks |= marks;
    variable->is_call_specific |= checker->frame.is_call_specific || is_table;
    variable->may_vary |= checker->frame.may_vary || is_table;
    checker->frame.holds_part |= (type.origins & MAY_BE_PART) != 0;
}

static void check_local(struct checker *checker, const struct lua_statement *statement)
{
    const lua_local_list *locals = &statement->as.local.variables;
    const lua_expression_list *values = &statement->as.local.values;
    /* A function in a local that is never assigned is checked where that local is used. */
    if (locals->count == 1 && values->count == 1 && locals->items[0]->is_read &&
        !locals->items[0]->is_assigned && values->items[0]->kind == LUA_EXPRESSION_FUNCTION) {
        return;
    }
    check_expressions(checker, values);
    for (size_t i = 0; i < locals->count; i++) {
        note_assignment(checker, locals->items[i], marks_at(checker, values, i),
                        type_at(checker, values, i));
    }
}

static void check_assignment(struct checker *checker, const struct lua_statement *statement)
{
    const lua_expression_list *values = &statement->as.assign.values;
    check_expressions(checker, values);
    for (size_t i = 0; i < statement->as.assign.targets.count; i++) {
        const struct lua_expression *target = statement->as.assign.targets.items[i];
        const struct lua_local *local =
            target->kind == LUA_EXPRESSION_NAME ? target->as.name.local : NULL;
        if (indexed_object(target)) {
            check_member_store(checker, target, type_at(checker, values, i),
                               i < values->count ? values->items[i] : NULL);
        } else if (local && variable_of(checker, local)) {
            note_assignment(checker, local, marks_at(checker, values, i),
                            type_at(checker, values, i));
        } else if (local && !(checker->frame.entry.exemptions & IN_LIBRARY) &&
                   !chunk_of(local->function)->is_module) {
            diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_READ_ONLY, target->span,
                                          "cannot change '%s', which belongs to a library",
                                          local->name),
                            "a library is frozen once it has run; state lives in fields");
        }
    }
}

static void check_condition(struct checker *checker, const struct lua_expression *condition)
{
    begin_step(&checker->frame, condition->span);
    check_test(checker, condition);
    check_tested_bits(checker, condition);
    enter_branch(&checker->frame);
    checker->frame.has_branched = true;
}

/* Unless a branch can leave, the conditions have no bearing on what follows. */
static bool check_if(struct checker *checker, const struct lua_statement *statement)
{
    enum guard guard = checker->frame.guard;
    uint32_t exits = checker->frame.exits;
    bool goes_on = false;
    for (size_t i = 0; i < statement->as.conditional.branches.count; i++) {
        const struct lua_branch *branch = &statement->as.conditional.branches.items[i];
        check_condition(checker, branch->condition);
        goes_on |= check_block(checker, branch->body);
    }
    const struct lua_block *otherwise = statement->as.conditional.otherwise;
    goes_on |= !otherwise || check_block(checker, otherwise);
    if (checker->frame.exits == exits) {
        checker->frame.guard = guard;
    }
    return goes_on;
}

static void check_loop_body(struct checker *checker, const struct lua_block *body)
{
    checker->frame.has_branched = true;
    check_block(checker, body);
}

static uint8_t check_bound(struct checker *checker, const struct lua_expression *bound)
{
    if (!bound) {
        return 0;
    }
    uint8_t marks = check_expression(checker, bound);
    check_not_nil(checker, bound);
    if (is_never(type_of(checker, bound), IS_NUMBER | IS_STRING, bound)) {
        diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, bound->span,
                      "a 'for' loop counts with numbers, not with %s",
                      describe(checker, type_of(checker, bound)));
    }
    return marks;
}

static void check_numeric_for(struct checker *checker, const struct lua_statement *loop)
{
    uint8_t marks = check_bound(checker, loop->as.numeric_for.start);
    check_bound(checker, loop->as.numeric_for.limit);
    marks |= check_bound(checker, loop->as.numeric_for.step);
    note_assignment(checker, loop->as.numeric_for.variable, marks ? IS_PARSED : 0,
                    type_of_kinds(IS_NUMBER));
    check_loop_body(checker, loop->as.numeric_for.body);
}

static void check_iterator(struct checker *checker, const struct lua_expression *source)
{
    struct value_type type = type_of(checker, source);
    if (!is_never(type, IS_FUNCTION, source)) {
        return;
    }
    struct diagnostic *diagnostic =
        diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, source->span,
                      "a 'for' loop needs an iterator, not %s", describe(checker, type));
    if (type.kinds & (IS_DECLARATION | IS_REFERENCE | IS_TABLE)) {
        diagnostic_hint(diagnostic,
                        type.kinds & IS_DECLARATION  ? "write 'for e in each(%s) do'"
                        : key_type_of(type.referent) ? "write 'for key, value in pairs(%s) do'"
                                                     : "write 'for i, item in ipairs(%s) do'",
                        span_text(checker->arena, source->span));
    }
}

/* The marks of the variable at `index` in a loop over a call of that built-in. */
static uint8_t marks_of_loop_variable(const struct checker *checker,
                                      const struct lua_expression *call, enum builtin_id id,
                                      size_t index)
{
    if (id == BUILTIN_EACH || id == BUILTIN_CHILDREN || id == BUILTIN_PROTOTYPES) {
        return 0;
    }
    if ((id != BUILTIN_IPAIRS && id != BUILTIN_PAIRS) || call->as.call.arguments.count != 1) {
        return IS_INDIRECT;
    }
    const struct lua_expression *list = call->as.call.arguments.items[0];
    struct value_type type = type_of(checker, list);
    if ((marks_of(checker, list) & IS_FRESH_ARRAY) || (type.referent && type.referent->element)) {
        return 0;
    }
    return id == BUILTIN_PAIRS ? IS_INDIRECT : index == 0 ? 0 : marks_of(checker, list);
}

static void check_generic_for(struct checker *checker, const struct lua_statement *loop)
{
    const lua_expression_list *values = &loop->as.generic_for.values;
    const lua_local_list *locals = &loop->as.generic_for.variables;
    const struct lua_expression *call = values->items[0];
    check_expressions(checker, values);
    const struct builtin *builtin = values->count == 1 ? called_builtin_of(checker, call) : NULL;
    enum builtin_id id = builtin ? builtin->id : BUILTIN_OTHER;
    if (id != BUILTIN_CHILDREN && !(builtin && is_search_loop(checker, call))) {
        check_iterator(checker, call);
    } else if (locals->count == 2 && !locals->items[0]->is_read && locals->items[1]->is_read &&
               !locals->items[1]->is_assigned) {
        diagnose_loop_variable(checker, locals->items[1], locals->items[1]->span);
    }
    for (size_t i = 0; i < locals->count; i++) {
        bool is_item = id == BUILTIN_IPAIRS && i == 1;
        note_assignment(checker, locals->items[i], marks_of_loop_variable(checker, call, id, i),
                        is_item ? type_at(checker, &call->as.call.arguments, 0)
                                : (struct value_type){0});
    }
    check_loop_body(checker, loop->as.generic_for.body);
}

/* Returns whether the statement after it can follow it. */
static bool check_statement(struct checker *checker, const struct lua_statement *statement)
{
    const struct function_instance *instance = checker->frame.entry.instance;
    const struct value_fact *fact;
    begin_step(&checker->frame, statement->span);
    switch (statement->kind) {
    case LUA_STATEMENT_LOCAL:
    case LUA_STATEMENT_LOCAL_FUNCTION:
        check_local(checker, statement);
        return true;
    case LUA_STATEMENT_ASSIGN:
    case LUA_STATEMENT_FUNCTION:
        check_assignment(checker, statement);
        return true;
    case LUA_STATEMENT_CALL:
        check_callee(checker, statement->as.call);
        fact = call_fact(instance, statement->as.call);
        return !fact || fact->list->is_reached;
    case LUA_STATEMENT_DO:
        return check_block(checker, statement->as.block);
    case LUA_STATEMENT_IF:
        return check_if(checker, statement);
    case LUA_STATEMENT_WHILE:
        check_condition(checker, statement->as.loop.condition);
        check_loop_body(checker, statement->as.loop.body);
        return true;
    case LUA_STATEMENT_REPEAT:
        check_loop_body(checker, statement->as.loop.body);
        check_condition(checker, statement->as.loop.condition);
        return true;
    case LUA_STATEMENT_NUMERIC_FOR:
        check_numeric_for(checker, statement);
        return true;
    case LUA_STATEMENT_GENERIC_FOR:
        check_generic_for(checker, statement);
        return true;
    case LUA_STATEMENT_RETURN:
        instance->checked->result_marks |= check_expressions(checker, &statement->as.results);
        return false;
    default:
        return statement->kind == LUA_STATEMENT_LABEL;
    }
}

bool check_block(struct checker *checker, const struct lua_block *block)
{
    bool goes_on = true;
    checker->nesting++;
    for (size_t i = 0; i < block->statements.count; i++) {
        const struct lua_statement *statement = block->statements.items[i];
        checker->frame.block = block;
        goes_on |= statement->kind == LUA_STATEMENT_LABEL;
        goes_on = goes_on && check_statement(checker, statement);
        checker->frame.exits += !goes_on;
    }
    checker->nesting--;
    return goes_on;
}
