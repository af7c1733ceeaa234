/* Calling one of several library functions, as in `States[self.State](self)`. */
#include "lowering.h"

struct choice {
    const char *statements;
    struct operand_list results;
};

/* Declares variables that can hold what any of the calls gives. */
static struct operand_list declare_results(struct function *function, const struct choice *choices,
                                           size_t count)
{
    struct operand_list results = {.is_never = true};
    size_t most = 0;
    for (size_t i = 0; i < count; i++) {
        most = choices[i].results.values.count > most ? choices[i].results.values.count : most;
    }
    for (size_t i = 0; i < count; i++) {
        const struct operand_list *own = &choices[i].results;
        results.is_never &= own->is_never;
        results.varies |= !own->is_never && (own->varies || own->values.count != most);
    }
    for (size_t index = 0; index < most; index++) {
        struct operand result = {.is_stable = true};
        for (size_t i = 0; i < count; i++) {
            if (!choices[i].results.is_never) {
                result.type = joined(function, result.type,
                                     operand_at(function, &choices[i].results, index).type);
            }
        }
        if (form_of(result.type) != FORM_STATIC) {
            result.code = new_name(function, "t");
            text_line(function->code, "%s;", declare_as(function, result.type, result.code));
        }
        ARRAY_PUSH(function->arena, &results.values, result);
    }
    return results;
}

struct operand_list call_choice(struct function *function, const struct lua_expression *call,
                                struct operand callee, struct operand_list arguments)
{
    const struct fact *fact = fact_at(function, call);
    struct inferred type = fact_at(function, call->as.call.callee)->type;
    size_t count = type.detail.tables->tables.count;
    callee = require_for(function, callee, KIND_CHOICE | KIND_FUNCTION, "call");
    callee = reuse(function, computed(type, convert(function, callee, type)));
    struct choice *choices = ARENA_NEW_ARRAY(function->arena, struct choice, count);
    for (size_t i = 0; i < count; i++) {
        struct text *outer = begin_aside(function);
        choices[i].results = call_instance(function, fact->choices[i], "choice", &arguments);
        choices[i].statements = end_aside(function, outer);
    }

    struct operand_list results = declare_results(function, choices, count);
    text_line(function->code, "switch (%s) {", callee.code);
    for (size_t i = 0; i < count; i++) {
        if (i + 1 < count) {
            text_open(function->code, "case %u: {",
                      (unsigned)type.detail.tables->tables.items[i]->number);
        } else {
            text_open(function->code, "default: {");
        }
        text_append(function->code, choices[i].statements);
        for (size_t j = 0; !choices[i].results.is_never && j < results.values.count; j++) {
            struct operand result = results.values.items[j];
            if (result.code) {
                text_line(
                    function->code, "%s = %s;", result.code,
                    convert(function, operand_at(function, &choices[i].results, j), result.type));
            }
        }
        text_close(function->code, "} break;");
    }
    text_line(function->code, "}");
    return results;
}
