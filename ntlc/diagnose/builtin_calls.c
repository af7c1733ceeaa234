#include "builtin_calls.h"

#include "containers.h"
#include "functions.h"
#include "guards.h"
#include "habits.h"
#include "keys.h"
#include "nils.h"
#include "queries.h"
#include "reports.h"
#include "searches.h"
#include "stores.h"

#include <string.h>

/* `kinds`, or none if the value is a record or its name, but of another kind of declaration. */
static uint32_t kinds_if_declared(struct value_type value, uint32_t kinds,
                                  enum declaration_kind kind)
{
    const struct record *record =
        value.referent ? record_of(value) : named_record(narrow_type(value, IS_DECLARATION));
    return record && record->declaration.kind == kind ? kinds : 0;
}

/* Returns what the parameter needs, or NULL if the value may be that. */
static const char *find_misfit(char parameter, struct value_type value, uint32_t receiver,
                               const struct lua_expression *source)
{
    const uint32_t records = IS_REFERENCE | IS_DECLARATION;
    const uint32_t selectors =
        IS_PROTOTYPE | IS_NUMBER | kinds_if_declared(value, IS_DECLARATION, DECLARATION_COMPONENT);
    const struct {
        char letter;
        uint32_t kinds;
        const char *wanted;
    } needs[] = {
        {'n', IS_NUMBER, "a number"},
        {'N', IS_NUMBER | IS_STRING, "a number"},
        {'s', IS_STRING, "a string"},
        {'S', IS_NUMBER | IS_STRING, "a string"},
        {'e', IS_ENTITY, "an entity"},
        {'p', IS_PROTOTYPE, "a prototype"},
        {'v', receiver,
         receiver == IS_VEC2   ? "a vec2"
         : receiver == IS_VEC3 ? "a vec3"
                               : "a vec4"},
        {'m', kinds_if_declared(value, records, DECLARATION_MESSAGE), "a message"},
        {'c', kinds_if_declared(value, IS_DECLARATION, DECLARATION_COMPONENT),
         "a component's name"},
        {'i', kinds_if_declared(value, records, DECLARATION_COMPONENT), "a component"},
        {'t', records | IS_TABLE | IS_FUNCTION, "a table or an array"},
        {'f', IS_STRING, "a component's field"},
        {'P', IS_VEC2 | IS_VEC3, "a vec2 or a vec3"},
        {'o', IS_VEC2 | IS_VEC3 | IS_ENTITY, "a vec2, a vec3 or an entity"},
        {'r', IS_NUMBER, "a radius or nil"},
        {'w', selectors, "a component's name, a prototype or families"},
        {'x', selectors | IS_TABLE, "a component's name, a prototype, families or without(...)"},
    };
    bool is_table = source && source->kind == LUA_EXPRESSION_TABLE && parameter != 't';
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (needs[i].letter == parameter && (is_table || is_never(value, needs[i].kinds, source))) {
            return needs[i].wanted;
        }
    }
    return NULL;
}

static bool names_both(const struct lua_function *chunk, const char *message)
{
    bool awaits = false;
    bool names_message = false;
    for (size_t i = 0; chunk && i < chunk->globals.count; i++) {
        awaits |= strcmp(chunk->globals.items[i]->as.name.text, "await") == 0;
        names_message |= strcmp(chunk->globals.items[i]->as.name.text, message) == 0;
    }
    return awaits && (names_message || chunk->parameters.count == 0);
}

/* A library may await what it is given. */
static bool may_be_awaited(const struct schema *schema, const char *message)
{
    bool any = false;
    for (size_t i = 0; !any && i < schema->handlers.count; i++) {
        any = names_both(schema->handlers.items[i]->chunk, message);
    }
    for (size_t i = 0; !any && i < schema->libraries.count; i++) {
        any = names_both(schema->libraries.items[i]->chunk, message);
    }
    return any;
}

static void check_message(struct checker *checker, const struct builtin *builtin,
                          const struct record *message, struct span span)
{
    const char *name = message->declaration.name;
    bool is_builtin = message->declaration.index < BUILTIN_MESSAGE_COUNT ||
                      message == checker->schema->interrupted;
    if (builtin->id == BUILTIN_AWAIT) {
        if (is_builtin) {
            diagnose_here(checker, DIAGNOSTIC_WRONG_KIND, span,
                          "%s is a built-in message, which cannot be awaited", name);
        }
    } else if (is_builtin && builtin->scope != SCOPE_TEST && builtin->id != BUILTIN_STOP) {
        diagnose_here(checker, DIAGNOSTIC_WRONG_KIND, span,
                      "%s is a built-in message, which only the world sends", name);
    } else if (!message->handlers.count && builtin->id != BUILTIN_EMIT && !checker->is_in_test &&
               !may_be_awaited(checker->schema, name) && !checker->schema->has_errors) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_UNHANDLED_MESSAGE, span,
                                      "no component handles '%s'", name),
                        "a message for the host goes through emit(...)");
    }
}

/* Returns whether they may all be right. */
static bool check_arguments(struct checker *checker, const struct builtin *builtin,
                            const struct arguments *arguments)
{
    const struct lua_expression *call = arguments->call;
    const char *title = builtin_title(checker->arena, builtin);
    size_t most = builtin_most_arguments(builtin);
    size_t least = builtin_least_arguments(builtin);
    bool is_whole_vector = builtin->id == BUILTIN_VECTOR && arguments->least;
    /* A callback, as in `map(list, tostring)`, may be given more than it wants. */
    bool drops_surplus = builtin->scope < SCOPE_FAMILY && builtin->id != BUILTIN_VECTOR &&
                         builtin->id != BUILTIN_RANDOM && !is_direct_call(call);
    bool is_right = check_argument_count(checker, arguments, title, is_whole_vector ? most : least,
                                         drops_surplus ? SIZE_MAX : most);
    size_t count = is_right ? arguments->count : 0;
    for (size_t i = 0; i < count && i < most; i++) {
        const struct lua_expression *source = argument_source(call, i);
        struct value_type value = type_at(checker, &call->as.call.arguments, i);
        struct span span = source ? source->span : call->span;
        char parameter = builtin_parameter(builtin, i);
        if (strchr("ry", parameter) && i + 1 == count && (value.kinds & IS_FUNCTION)) {
            continue;
        }
        if (parameter == 'y') {
            parameter = 'x';
        }
        bool is_needed = i < least && builtin->id != BUILTIN_UNPOST;
        if (parameter == '?' || (!is_needed && value.kinds == IS_NIL)) {
            continue;
        }
        if (is_needed) {
            check_not_nil(checker, source);
            check_called(checker, source, DIAGNOSTIC_TYPE_MISMATCH);
        }
        const char *wanted = find_misfit(
            parameter, value, truthy_kinds(type_of(checker, call->as.call.callee)), source);
        if (wanted) {
            bool is_table = source && source->kind == LUA_EXPRESSION_TABLE;
            diagnose_here(checker,
                          strchr("pmciwx", parameter) ? DIAGNOSTIC_WRONG_KIND
                                                      : DIAGNOSTIC_TYPE_MISMATCH,
                          span, "%s needs %s here, not %s", title, wanted,
                          is_table ? "a table" : describe(checker, value));
            is_right = false;
        } else if (parameter == 'm' && message_of(value)) {
            check_message(checker, builtin, message_of(value), span);
        }
    }
    return is_right;
}

static void check_list_change(struct checker *checker, const struct arguments *arguments,
                              bool inserts)
{
    const struct lua_expression *call = arguments->call;
    struct value_type list = type_at(checker, &call->as.call.arguments, 0);
    if (inserts || truthy_kinds(list) == IS_REFERENCE) {
        check_writable(checker, list, call->span);
    }
    const struct type *type = truthy_kinds(list) == IS_REFERENCE ? list.referent : NULL;
    if (type && type->kind == TYPE_ARRAY) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, call->span,
                                      "the length of %s is fixed", describe(checker, list)),
                        "a list is declared as '%s[..%u]'", type->element->name,
                        (unsigned)type->length);
    }
    size_t last = arguments->count - 1;
    if (inserts && type && type->element && last > 0 && arguments->count == arguments->least &&
        !arguments->is_open) {
        check_store(checker, type->element, list.place ? list.place : type->name,
                    type_at(checker, &call->as.call.arguments, last), argument_source(call, last),
                    call->span);
    }
}

/* Follows the items into the function that compares them, through the prelude's sort. */
static void check_sort(struct checker *checker, const struct lua_expression *call)
{
    const struct value_fact *fact = call_fact(checker->frame.entry.instance, call);
    uint8_t marks = marks_at(checker, &call->as.call.arguments, 0);
    const struct callable_set *order = type_at(checker, &call->as.call.arguments, 1).callables;
    if (!fact || !order || order->members.count != 1 || marks == IS_INDIRECT) {
        return;
    }
    const struct callable *callable = order->members.items[0];
    for (size_t i = 0; i < callable->instances.count; i++) {
        struct function_instance *instance = callable->instances.items[i];
        if (instance->checked && instance->checked->function && instance->parent &&
            instance->parent->function->is_prelude) {
            check_instance(checker, entry_from_here(checker, instance, call->span, 0));
        }
    }
}

uint8_t check_builtin(struct checker *checker, const struct builtin *builtin,
                      const struct arguments *arguments)
{
    const lua_expression_list *values = &arguments->call->as.call.arguments;
    uint8_t marks = 0;
    for (size_t i = 0; i < values->count; i++) {
        marks |= marks_at(checker, values, i);
    }
    bool is_right = check_arguments(checker, builtin, arguments);
    if (is_right && *builtin->parameters == 'f') {
        check_search(checker, builtin, arguments->call);
    }
    if (is_right && (builtin->id == BUILTIN_IPAIRS || builtin->id == BUILTIN_PAIRS) &&
        values->count && !check_not_search_loop(checker, values->items[0])) {
        return IS_INDIRECT;
    }
    if (!check_numbered(checker, builtin, arguments->call)) {
        return IS_INDIRECT;
    }
    switch (builtin->id) {
    case BUILTIN_ASSERT:
        if (checker->frame.is_call_specific) {
            enter_branch(&checker->frame);
        }
        return marks_at(checker, values, 0);
    case BUILTIN_TYPE:
        checker->frame.asks_types = true;
        return 0;
    case BUILTIN_COPY:
        return type_at(checker, values, 0).kinds & IS_TABLE ? IS_INDIRECT : marks;
    case BUILTIN_INSERT:
    case BUILTIN_REMOVE:
        check_list_change(checker, arguments, builtin->id == BUILTIN_INSERT);
        return builtin->id == BUILTIN_INSERT || type_at(checker, values, 0).referent ? 0
                                                                                     : IS_INDIRECT;
    case BUILTIN_SORT:
        check_sort(checker, arguments->call);
        return 0;
    case BUILTIN_CHILDREN:
    case BUILTIN_EMITTED:
        return IS_INDIRECT | (marks ? 0 : IS_FRESH_ARRAY);
    case BUILTIN_NEAREST:
        return 0;
    case BUILTIN_PARSE:
        return IS_PARSED;
    case BUILTIN_SEND:
    case BUILTIN_AWAIT:
    case BUILTIN_ARITHMETIC:
        return is_right ? marks : IS_INDIRECT;
    default:
        return builtin->result == IS_UNKNOWN && builtin->scope != SCOPE_VECTOR ? IS_INDIRECT : 0;
    }
}
