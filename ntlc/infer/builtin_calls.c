/* What the built-in functions and methods take, and what they give. */
#include "analysis.h"

#include <string.h>

/* `kinds`, without a detailed one that `value` has for another kind of declaration. */
static uint32_t kinds_declared_as(struct inferred value, uint32_t kinds, enum declaration_kind kind)
{
    struct inferred detailed = inferred_only(value, KIND_REFERENCE | KIND_DECLARATION);
    bool fits = inferred_record(detailed, kind) || inferred_named_record(detailed, kind);
    return fits ? kinds : kinds & KIND_INITIALIZER;
}

static const char *find_misfit(char parameter, struct inferred value, struct inferred receiver,
                               const struct lua_expression *source)
{
    uint32_t kinds = UINT32_MAX;
    const char *wanted = NULL;
    switch (parameter) {
    case 'n':
    case 'N':
        kinds = KINDS_NUMBER | (parameter == 'N' ? KIND_STRING : 0);
        wanted = "a number";
        break;
    case 's':
    case 'S':
        kinds = KIND_STRING | (parameter == 'S' ? KINDS_NUMBER : 0);
        wanted = "a string";
        break;
    case 'e':
        kinds = KIND_ENTITY;
        wanted = "an entity";
        break;
    case 'p':
        kinds = KIND_PROTOTYPE;
        wanted = "a prototype";
        break;
    case 'v':
        kinds = receiver.kinds;
        wanted = kinds == KIND_VEC2 ? "a vec2" : kinds == KIND_VEC3 ? "a vec3" : "a vec4";
        break;
    case 'm':
        kinds = kinds_declared_as(value, KIND_REFERENCE | KIND_DECLARATION, DECLARATION_MESSAGE);
        wanted = "a message";
        break;
    case 'c':
        kinds = kinds_declared_as(value, KIND_DECLARATION, DECLARATION_COMPONENT);
        wanted = "a component's name";
        break;
    case 'i':
        kinds = kinds_declared_as(value, KIND_REFERENCE | KIND_DECLARATION | KIND_INITIALIZER,
                                  DECLARATION_COMPONENT);
        wanted = "a component";
        break;
    case 't':
        kinds = KINDS_DETAILED;
        wanted = "a table or an array";
        break;
    default:
        break;
    }
    bool is_table = source && source->kind == LUA_EXPRESSION_TABLE && parameter != 't';
    return is_table || is_never(value, kinds, source) ? wanted : NULL;
}

static void check_message(struct analysis *analysis, const struct builtin *builtin,
                          const struct record *message, struct span span)
{
    const char *name = message->declaration.name;
    if (message->declaration.index < BUILTIN_MESSAGE_COUNT && builtin->scope != SCOPE_TEST) {
        complain(analysis, DIAGNOSTIC_WRONG_KIND, span,
                 "%s is a built-in message, which only the world sends", name);
    } else if (!message->handlers.count && builtin->id != BUILTIN_EMIT && !analysis->is_in_test) {
        diagnostic_hint(complain(analysis, DIAGNOSTIC_UNHANDLED_MESSAGE, span,
                                 "no component handles '%s'", name),
                        "a message for the host goes through emit(...)");
    }
}

static void check_arguments(struct analysis *analysis, const struct lua_expression *call,
                            struct inferred receiver, const struct inferred_list *arguments)
{
    const struct builtin *builtin = fact_of(analysis, call)->builtin;
    const char *title = builtin_title(analysis->arena, builtin);
    size_t most = builtin_most_arguments(builtin);
    size_t least = builtin_least_arguments(builtin);
    bool is_whole_vector = builtin->id == BUILTIN_VECTOR && arguments->least;
    /* A callback, as in `map(list, tostring)`, may be given more than it wants. */
    bool drops_surplus = builtin->scope < SCOPE_FAMILY && builtin->id != BUILTIN_VECTOR &&
                         builtin->id != BUILTIN_RANDOM && !is_direct_call(call);
    if (!check_argument_count(analysis, call, title, arguments, is_whole_vector ? most : least,
                              drops_surplus ? SIZE_MAX : most)) {
        return;
    }
    for (size_t i = 0; i < arguments->values.count && i < most; i++) {
        const struct lua_expression *source = argument_source(call, i);
        struct inferred value = arguments->values.items[i];
        struct span span = source ? source->span : call->span;
        char parameter = builtin_parameter(builtin, i);
        bool is_needed = i < least && builtin->id != BUILTIN_UNPOST;
        bool is_left_out = !is_needed && value.kinds == KIND_NIL;
        if (is_needed && parameter != '?') {
            check_not_nil(analysis, source);
            check_called(analysis, source, DIAGNOSTIC_TYPE_MISMATCH);
        }
        const char *wanted = is_left_out ? NULL : find_misfit(parameter, value, receiver, source);
        if (wanted) {
            bool is_table = source && source->kind == LUA_EXPRESSION_TABLE;
            complain(analysis,
                     strchr("pmci", parameter) ? DIAGNOSTIC_WRONG_KIND : DIAGNOSTIC_TYPE_MISMATCH,
                     span, "%s needs %s here, not %s", title, wanted,
                     is_table ? "a table" : describe(analysis, value));
        } else if (parameter == 'm' && inferred_message(value)) {
            check_message(analysis, builtin, inferred_message(value), span);
        }
    }
}

/* The kinds of number that an argument can be. */
static struct inferred as_number(struct inferred value)
{
    return value.kinds & (KIND_UNKNOWN | KIND_STRING) ? (struct inferred){.kinds = KINDS_NUMBER}
                                                      : inferred_only(value, KINDS_NUMBER);
}

/* Rounding gives an integer, unless the float is too large for one. */
static struct inferred rounded(struct inferred number)
{
    return (struct inferred){.kinds = number.kinds & KIND_FLOAT ? KINDS_NUMBER : number.kinds};
}

static struct inferred_list pair_of(struct analysis *analysis, struct inferred first,
                                    struct inferred second, size_t least)
{
    struct inferred_list pair = list_of(analysis, first);
    ARRAY_PUSH(analysis->arena, &pair.values, second);
    pair.least = least;
    return pair;
}

static struct inferred extreme(struct analysis *analysis, const struct inferred_list *arguments)
{
    struct inferred result = arguments->is_open ? inferred_unknown() : inferred_of(0);
    for (size_t i = 0; i < arguments->values.count; i++) {
        result = join(analysis, result, arguments->values.items[i]);
    }
    /* Lua only compares, so strings pass among themselves, and so does anything that comes alone.
     */
    uint32_t kinds = KINDS_NUMBER | KIND_STRING;
    for (size_t i = 0; i < arguments->least; i++) {
        kinds &= inferred_at(arguments, i).kinds | KINDS_NUMBER;
    }
    bool may_be_other = arguments->least < 2 && (result.kinds & ~(uint32_t)KINDS_NUMBER);
    return may_be_other ? inferred_unknown() : inferred_only(result, kinds);
}

static struct inferred_list results_of_assert(struct analysis *analysis,
                                              const struct inferred_list *arguments)
{
    if (analysis->frame.is_speculating) {
        enter_branch(&analysis->frame);
    }
    struct inferred_list results = list_of(analysis, inferred_truthy(inferred_at(arguments, 0)));
    for (size_t i = 1; i < arguments->values.count; i++) {
        ARRAY_PUSH(analysis->arena, &results.values, arguments->values.items[i]);
    }
    results.least = arguments->least ? arguments->least : 1;
    results.is_open = arguments->is_open;
    return results;
}

static struct inferred_list results_of_send(struct analysis *analysis, struct inferred argument)
{
    const struct record *message = inferred_message(argument);
    struct inferred copy =
        message ? inferred_of_field(message->type, ORIGIN_HERE, NULL) : inferred_unknown();
    return pair_of(analysis, join(analysis, copy, inferred_of(KIND_NIL)),
                   inferred_of(KINDS_BOOLEAN | KIND_NIL), 1);
}

static struct inferred free_copy(struct inferred value)
{
    if (value.kinds & (KINDS_DETAILED & ~(uint32_t)KIND_REFERENCE)) {
        return inferred_unknown();
    }
    value.origins = value.kinds & KIND_REFERENCE ? ORIGIN_HERE : 0;
    return value;
}

static struct inferred_list change_list(struct analysis *analysis,
                                        const struct lua_expression *call,
                                        const struct inferred_list *arguments)
{
    bool inserts = fact_of(analysis, call)->builtin->id == BUILTIN_INSERT;
    struct inferred list = inferred_at(arguments, 0);
    if (inserts || inferred_substance(list) == KIND_REFERENCE) {
        check_writable(analysis, list, call->span);
    }
    if (inferred_substance(list) != KIND_REFERENCE || !list.type->element) {
        return inserts ? (struct inferred_list){.is_reached = true}
                       : list_of(analysis, inferred_unknown());
    }
    if (list.type->kind == TYPE_ARRAY) {
        diagnostic_hint(complain(analysis, DIAGNOSTIC_TYPE_MISMATCH, call->span,
                                 "the length of %s is fixed", describe(analysis, list)),
                        "a list is declared as '%s[..%u]'", list.type->element->name,
                        (unsigned)list.type->length);
    }
    if (!inserts) {
        struct inferred item = inferred_of_field(list.type->element, ORIGIN_HERE, NULL);
        item.kinds |= KIND_NIL;
        return list_of(analysis, item);
    }
    size_t last = arguments->values.count - 1;
    if (last > 0 && last + 1 == arguments->least && !arguments->is_open) {
        check_store(analysis, list.type->element, list.place ? list.place : list.type->name,
                    inferred_at(arguments, last), argument_source(call, last), call->span);
    }
    return (struct inferred_list){.is_reached = true};
}

/* Follows the items into the function that compares them. */
static void analyze_sort(struct analysis *analysis, const struct lua_expression *call,
                         const struct inferred_list *arguments)
{
    const struct lua_expression *order = argument_source(call, 1);
    if (!order) {
        return;
    }
    struct inferred given = inferred_at(arguments, 1);
    struct closure *closure =
        given.kinds == KIND_FUNCTION ? given.detail.closure : fact_of(analysis, order)->closure;
    struct inferred item = analyze_item(analysis, argument_source(call, 0));
    if (closure && item.kinds) {
        struct inferred_list pair = pair_of(analysis, item, item, 2);
        analyze_closure(analysis, closure, &pair, call->span);
    }
}

static struct inferred result_of_math(struct analysis *analysis, const struct builtin *builtin,
                                      const struct inferred_list *arguments)
{
    struct inferred first = as_number(inferred_at(arguments, 0));
    struct inferred second = as_number(inferred_at(arguments, 1));
    switch (builtin->id) {
    case BUILTIN_ABS:
        return first;
    case BUILTIN_ROUND:
        return rounded(first);
    case BUILTIN_EXTREME:
        return extreme(analysis, arguments);
    case BUILTIN_FMOD:
        return (struct inferred){.kinds = (first.kinds & second.kinds & KIND_INTEGER) |
                                          ((first.kinds | second.kinds) & KIND_FLOAT),
                                 .may_be_fraction =
                                     first.may_be_fraction || second.may_be_fraction};
    case BUILTIN_RANDOM:
        return inferred_of((arguments->least ? 0 : KIND_FLOAT) |
                           (arguments->values.count || arguments->is_open ? KIND_INTEGER : 0));
    case BUILTIN_NUMBER_TYPE:
        return (struct inferred){.kinds = builtin->result, .length = sizeof "integer"};
    default:
        return inferred_of(builtin->result);
    }
}

struct inferred_list analyze_builtin(struct analysis *analysis, const struct lua_expression *call,
                                     struct inferred receiver,
                                     const struct inferred_list *arguments)
{
    const struct builtin *builtin = fact_of(analysis, call)->builtin;
    struct inferred first = inferred_at(arguments, 0);
    if (analysis->is_reporting) {
        check_arguments(analysis, call, receiver, arguments);
    }
    analysis->frame.asks_types |= builtin->id == BUILTIN_TYPE || builtin->id == BUILTIN_NUMBER_TYPE;
    switch (builtin->id) {
    case BUILTIN_ASSERT:
        return results_of_assert(analysis, arguments);
    case BUILTIN_ERROR:
        return (struct inferred_list){0};
    case BUILTIN_TYPE:
        return list_of(analysis,
                       (struct inferred){.kinds = KIND_STRING, .length = sizeof "function"});
    case BUILTIN_TOSTRING:
        return list_of(analysis, inferred_printed(first));
    case BUILTIN_COPY:
        return list_of(analysis, free_copy(first));
    case BUILTIN_INSERT:
    case BUILTIN_REMOVE_ITEM:
        return change_list(analysis, call, arguments);
    case BUILTIN_SEND:
        return results_of_send(analysis, first);
    case BUILTIN_MODF:
        return pair_of(analysis, rounded(as_number(first)), inferred_of(KIND_FLOAT), 2);
    case BUILTIN_CHILDREN:
        return list_of(analysis, inferred_unknown());
    case BUILTIN_ATTRIBUTE:
        return list_of(analysis, inferred_attribute());
    case BUILTIN_CROSS:
        return list_of(analysis, receiver.kinds == KIND_VEC2 ? inferred_of(KIND_FLOAT) : receiver);
    case BUILTIN_GEOMETRY:
    case BUILTIN_PLANAR:
        return list_of(analysis,
                       builtin->result == KIND_UNKNOWN ? receiver : inferred_of(builtin->result));
    default:
        break;
    }
    if (strcmp(builtin->name, "sort") == 0) {
        analyze_sort(analysis, call, arguments);
    }
    if (builtin->result == 0 || builtin->result == KIND_UNKNOWN) {
        return (struct inferred_list){.is_open = builtin->result != 0, .is_reached = true};
    }
    if (builtin->scope == SCOPE_MATH) {
        return list_of(analysis, result_of_math(analysis, builtin, arguments));
    }
    /* What tonumber reads is the program's own affair, so it earns no warning. */
    struct inferred result = inferred_of(builtin->result);
    result.may_be_fraction &= builtin->id == BUILTIN_NOW;
    return list_of(analysis, result);
}
