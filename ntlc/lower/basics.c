/* The built-ins that are Lua's own, and `copy`. */
#include "lowering.h"

#include <string.h>

/* Lua's own functions word their errors otherwise than the runtime's. */
static bool is_stock(const struct invocation *call)
{
    return call->builtin->scope == SCOPE_MATH || call->builtin->scope == SCOPE_TABLE;
}

static struct operand require_argument(struct invocation *call, size_t index, struct operand value,
                                       uint32_t kinds, const char *wanted)
{
    struct function *function = call->function;
    if (!(value.type.kinds & ~kinds)) {
        return value;
    }
    if (!is_stock(call) && (value.type.kinds & kinds)) {
        value = reuse(function, value);
        refuse_if(function, test_kind(function, value, ~kinds).code,
                  format(function, "ntl_body_refuse_argument(context, \"%s\", \"%s\", %s)",
                         call->builtin->name, wanted, kind_of(function, value)));
        return narrow(function, value, kinds);
    }
    return require(function, value, kinds,
                   format(function, "bad argument #%zu to '%s' (%s expected, got ", index + 1,
                          call->builtin->name, wanted),
                   ")");
}

struct operand argument(struct invocation *call, size_t index, uint32_t kinds, const char *wanted)
{
    return require_argument(call, index, operand_at(call->function, &call->arguments, index), kinds,
                            wanted);
}

/* Lua's own functions take a string that spells a number. */
static struct operand coerced_argument(struct invocation *call, size_t index)
{
    if (!is_stock(call)) {
        return argument(call, index, KINDS_NUMBER, "a number");
    }
    struct operand value = operand_at(call->function, &call->arguments, index);
    return require_argument(call, index, coerce(call->function, value), KINDS_NUMBER, "number");
}

struct operand number_argument(struct invocation *call, size_t index)
{
    struct function *function = call->function;
    struct operand given = operand_at(function, &call->arguments, index);
    struct operand number = coerced_argument(call, index);
    if (!is_stock(call) || !(given.type.kinds & KIND_STRING)) {
        return number;
    }
    /* They read it as a float, even if it spells an integer. */
    return choose(function, test_kind(function, given, KIND_STRING).code,
                  computed(inferred_of(KIND_FLOAT), as_real(function, number)), number);
}

struct operand integer_argument(struct invocation *call, size_t index)
{
    return whole_argument(call, index, coerced_argument(call, index));
}

struct operand default_argument(struct invocation *call, size_t index, struct operand fallback)
{
    struct function *function = call->function;
    struct operand value = operand_at(function, &call->arguments, index);
    if (!(value.type.kinds & KIND_NIL)) {
        return boolean_operand(false);
    }
    while (call->arguments.values.count <= index) {
        ARRAY_PUSH(function->arena, &call->arguments.values, nil_operand());
    }
    value = reuse(function, value);
    struct operand is_nil = test_kind(function, value, KIND_NIL);
    call->arguments.values.items[index] =
        value.type.kinds == KIND_NIL
            ? fallback
            : choose(function, is_nil.code, fallback, narrow(function, value, ~(uint32_t)KIND_NIL));
    return is_nil;
}

struct operand whole_argument(struct invocation *call, size_t index, struct operand number)
{
    return as_integer(call->function, number,
                      format(call->function,
                             "bad argument #%zu to '%s' (number has no integer representation)",
                             index + 1, call->builtin->name));
}

static void raise_text_if(struct function *function, const char *condition, struct operand message)
{
    if (message.type.kinds != KIND_STRING) {
        give_up(function, "it raises an error that is not a string");
    }
    if (message.known) {
        raise_if(function, condition, message.known->as.string.bytes);
    } else {
        refuse_if(function, condition,
                  format(function, "ntl_body_refuse_with(context, %s)", message.code));
    }
}

static struct operand_list lower_assert(struct invocation *call)
{
    struct function *function = call->function;
    struct operand_list results = call->arguments;
    struct operand value = reuse(function, operand_at(function, &results, 0));
    struct operand fails = test_kind(function, value, KINDS_FALSY);
    const char *condition = fails.type.kinds == KIND_TRUE ? NULL : fails.code;
    if (fails.type.kinds != KIND_FALSE && (results.values.count == 1 || results.varies)) {
        raise_if(function, condition, "assertion failed!");
    } else if (fails.type.kinds != KIND_FALSE) {
        raise_text_if(function, condition, operand_at(function, &results, 1));
    }
    results.is_never = !condition;
    if (condition) {
        results.values.items[0] = narrow(function, value, ~(uint32_t)KINDS_FALSY);
    }
    return results;
}

static void lower_print(struct invocation *call)
{
    struct function *function = call->function;
    struct operand_list pieces =
        one_result(function, operand_of_known(function, known_string((struct lua_string){"", 0})));
    struct operand tab = operand_of_known(function, known_string((struct lua_string){"\t", 1}));
    for (size_t i = 0; i < call->arguments.values.count; i++) {
        if (i) {
            ARRAY_PUSH(function->arena, &pieces.values, tab);
        }
        ARRAY_PUSH(function->arena, &pieces.values, call->arguments.values.items[i]);
    }
    touch_world(function);
    const char *line = spell(function, &pieces).code;
    text_line(function->code, "ntl_context_print(context, %s.bytes, %s.length);", line, line);
}

static struct operand lower_type(struct function *function, struct operand value)
{
    struct inferred type = {.kinds = KIND_STRING, .length = sizeof "function"};
    return computed(type, format(function, "ntl_type_name(%s)", kind_of(function, value)));
}

static struct operand lower_copy(struct function *function, struct operand value)
{
    if (!(value.type.kinds & KINDS_DETAILED)) {
        return computed(value.type, value.code);
    }
    const struct type *type = value.type.type;
    if ((value.type.kinds & ~(uint32_t)KIND_NIL) != KIND_REFERENCE ||
        inferred_record(value.type, DECLARATION_GLOBALS)) {
        give_up(function, "it copies %s", inferred_describe(function->arena, value.type));
    }
    value = reuse(function, value);
    const char *storage = new_free_storage(function, type);
    const char *code = format(function, "memcpy(&%s, %s, sizeof %s)", storage, value.code, storage);
    struct inferred result = value.type;
    result.origins = ORIGIN_HERE;
    struct operand copy = temporary(
        function, result,
        result.kinds & KIND_NIL ? format(function, "%s ? %s : NULL", value.code, code) : code);
    copy.is_fresh = true;
    return copy;
}

static struct operand_list change_list(struct invocation *call)
{
    struct function *function = call->function;
    size_t count = call->arguments.values.count;
    bool inserts = call->builtin->id == BUILTIN_INSERT;
    struct operand list = require_list(function, argument(call, 0, KINDS_DETAILED, "table"));
    bool has_position =
        inserts ? count > 2 : operand_at(function, &call->arguments, 1).type.kinds != KIND_NIL;
    if (has_position && !inserts) {
        default_argument(call, 1, computed(inferred_of(KIND_INTEGER), length_of(function, list)));
    }
    const char *position = has_position ? hold(function, integer_argument(call, 1)).code : NULL;
    if (!inserts) {
        return one_result(function, remove_item(function, list, position));
    }
    insert_item(function, list, position, call->arguments.values.items[count - 1]);
    return (struct operand_list){0};
}

static struct operand make_vector(struct invocation *call)
{
    struct function *function = call->function;
    uint32_t size = vector_size(call->builtin->result);
    struct text lanes = {.arena = function->arena};
    for (uint32_t i = 0; i < size; i++) {
        text_print(&lanes, "%s%s", i ? ", " : "",
                   call->arguments.values.count
                       ? format(function, "(float)%s", as_real(function, number_argument(call, i)))
                       : "0");
    }
    return computed(inferred_of(call->builtin->result),
                    format(function, "((ntl_vec%u){%s})", (unsigned)size, text_string(&lanes)));
}

/* Most built-ins take a missing argument as nil, but these count theirs. */
static void check_count(struct invocation *call)
{
    const struct builtin *builtin = call->builtin;
    size_t count = call->arguments.values.count;
    bool counts = builtin->id == BUILTIN_PRINT || builtin->id == BUILTIN_INSERT ||
                  builtin->id == BUILTIN_VECTOR || builtin->id == BUILTIN_RANDOM ||
                  builtin->id == BUILTIN_EXTREME || builtin->id == BUILTIN_SPAWN ||
                  builtin->id == BUILTIN_ADD;
    bool needs_any = builtin_parameter(builtin, 0) == '?' && builtin->id != BUILTIN_ASSERT;
    if (call->arguments.varies && (counts || (needs_any && count == 1))) {
        give_up(call->function, "how many arguments %s gets is known only at run time",
                builtin_title(call->function->arena, builtin));
    }
    if (count < builtin_least_arguments(builtin) ||
        (counts && count > builtin_most_arguments(builtin))) {
        give_up_on_type(call->function, inferred_of(0));
    }
}

struct operand_list lower_builtin(struct invocation *call)
{
    struct function *function = call->function;
    const struct builtin *builtin = call->builtin;
    check_count(call);
    if (builtin->scope == SCOPE_MATH) {
        return lower_math(call);
    }
    if (builtin->scope == SCOPE_VECTOR) {
        return one_result(function, lower_geometry(call));
    }
    struct operand_list first = {0};
    switch (builtin->id) {
    case BUILTIN_ASSERT:
        return lower_assert(call);
    case BUILTIN_ERROR:
        if (call->arguments.values.count != 1) {
            give_up(function, "it raises an error without a message, or with a level");
        }
        raise_text_if(function, NULL, operand_at(function, &call->arguments, 0));
        return (struct operand_list){.is_never = true};
    case BUILTIN_PRINT:
        lower_print(call);
        return (struct operand_list){0};
    case BUILTIN_TYPE:
        return one_result(function,
                          lower_type(function, operand_at(function, &call->arguments, 0)));
    case BUILTIN_TOSTRING:
        first = one_result(function, operand_at(function, &call->arguments, 0));
        return one_result(function, spell(function, &first));
    case BUILTIN_COPY:
        return one_result(function,
                          lower_copy(function, operand_at(function, &call->arguments, 0)));
    case BUILTIN_VECTOR:
        return one_result(function, make_vector(call));
    case BUILTIN_INSERT:
    case BUILTIN_REMOVE_ITEM:
        return change_list(call);
    case BUILTIN_IPAIRS:
    case BUILTIN_EACH:
    case BUILTIN_CHILDREN:
        give_up(function, "it keeps the result of %s, instead of looping over it at once",
                builtin_title(function->arena, builtin));
    default:
        return lower_world_call(call);
    }
}
