/* Writing a function's code: names, storage, errors, and giving up. */
#include "lowering.h"

#include <string.h>

/* Deliveries nest 64 deep, and an inline world runs them on its caller's stack. */
enum {
    MAX_STORAGE_BYTES = 16 * 1024
};

const char *format(struct function *function, const char *text, ...)
{
    va_list arguments;
    va_start(arguments, text);
    const char *result = arena_format_list(function->arena, text, arguments);
    va_end(arguments);
    return result;
}

const char *bare(struct function *function, const char *code)
{
    const char *end = code;
    bool is_quoted = false;
    for (int depth = *code == '('; depth > 0;) {
        char letter = *++end;
        end += letter == '\\';
        is_quoted ^= letter == '"';
        depth += is_quoted ? 0 : (letter == '(') - (letter == ')');
    }
    return end == code || end[1] ? code : format(function, "%.*s", (int)(end - code - 1), code + 1);
}

const char *new_name(struct function *function, const char *stem)
{
    return format(function, "%s_%u", stem, (unsigned)++function->name_count);
}

static void spend_storage(struct function *function, size_t bytes)
{
    function->storage_bytes += bytes;
    if (function->storage_bytes > MAX_STORAGE_BYTES) {
        give_up(function, "its messages, copies and strings need more than %d KiB of stack",
                MAX_STORAGE_BYTES / 1024);
    }
}

const char *new_storage(struct function *function, const struct type *type)
{
    const char *name = new_name(function, "value");
    spend_storage(function, type->size);
    text_line(&function->storage, "%s;", c_declaration(function->arena, type, name));
    return name;
}

const char *new_slots(struct function *function, const struct type *type, size_t count)
{
    const char *name = new_name(function, "values");
    spend_storage(function, count * type->size);
    text_line(&function->storage, "%s;",
              c_declaration(function->arena, type, format(function, "%s[%zu]", name, count)));
    return name;
}

const char *new_array(struct function *function, const char *c_type, size_t count, size_t size)
{
    const char *name = new_name(function, size == 1 ? "buffer" : "array");
    spend_storage(function, count * size);
    text_line(&function->storage, "%s %s[%zu];", c_type, name, count);
    return name;
}

const char *new_buffer(struct function *function, struct inferred text)
{
    if (text.length >= UNBOUNDED_LENGTH) {
        give_up(function, "it builds a string whose length has no bound");
    }
    return new_array(function, "char", text.length + 1, 1);
}

struct text *begin_aside(struct function *function)
{
    struct text *outer = function->code;
    function->code = ARENA_NEW(function->arena, struct text);
    function->code->arena = function->arena;
    return outer;
}

const char *end_aside(struct function *function, struct text *outer)
{
    const char *code = text_string(function->code);
    function->code = outer;
    return code;
}

void give_up(struct function *function, const char *reason, ...)
{
    struct lowering *lowering = function->lowering;
    va_list arguments;
    va_start(arguments, reason);
    lowering->verdict = (struct verdict){
        .obstacle = arena_format_list(function->arena, reason, arguments), .span = function->span};
    va_end(arguments);
    longjmp(*lowering->escape, 1);
}

void give_up_on_type(struct function *function, struct inferred type)
{
    if (!type.kinds) {
        give_up(function, "this always raises an error");
    }
    if (type.kinds & KIND_UNKNOWN) {
        give_up(function, "the type of this value is known only at run time: it may be a table, a "
                          "function or one of several records");
    }
    give_up(function, "which function or declaration this is, is known only at run time");
}

void give_up_on_field(struct function *function, const struct type *type, const char *name)
{
    give_up(function, "%s has no field '%s', so this always raises an error", type->name, name);
}

void touch_world(struct function *function)
{
    function->is_pure = false;
    if (function->batched) {
        give_up(function, "it can fail, or reaches beyond its own entity");
    }
}

static void write_raise(struct function *function, const char *condition, const char *refusal,
                        const char *call, const char *more)
{
    /* A condition that is given the context may have done something by the time it fails. */
    if (function->is_trial && condition && !strstr(condition, "context")) {
        text_line(function->code, "if (NTL_UNLIKELY(%s)) {\n    return false;\n}",
                  bare(function, condition));
        return;
    }
    touch_world(function);
    if (condition) {
        text_open(function->code, "if (NTL_UNLIKELY(%s)) {", bare(function, condition));
    }
    if (refusal) {
        text_line(function->code, "%s;", refusal);
    }
    text_line(function->code, "return %s(context, %s, %u%s);", call,
              c_quote(function->arena, function->span.source->name),
              (unsigned)span_line(function->span), more);
    if (condition) {
        text_close(function->code, "}");
    }
}

void raise_if(struct function *function, const char *condition, const char *message)
{
    if (strlen(message) > C_MAX_STRING_LENGTH) {
        give_up(function, "an error message is too long for C");
    }
    write_raise(function, condition, NULL, "ntl_raise",
                format(function, ", %s", c_quote(function->arena, message)));
}

void refuse_if(struct function *function, const char *condition, const char *refusal)
{
    write_raise(function, condition, refusal, "ntl_raise_refusal", "");
}

struct operand require(struct function *function, struct operand operand, uint32_t kinds,
                       const char *before, const char *after)
{
    uint32_t others = operand.type.kinds & ~kinds;
    if (!others) {
        return operand;
    }
    if (others == operand.type.kinds) {
        give_up_on_type(function, inferred_only(operand.type, kinds));
    }
    operand = reuse(function, operand);
    const char *fails = test_kind(function, operand, others).code;
    if (others == KIND_NIL) {
        raise_if(function, fails, format(function, "%snil%s", before, after));
    } else {
        refuse_if(function, fails,
                  format(function, "ntl_body_refuse_operand(context, %s, %s, %s)",
                         c_quote(function->arena, before), kind_of(function, operand),
                         c_quote(function->arena, after)));
    }
    return narrow(function, operand, kinds);
}

struct operand require_for(struct function *function, struct operand operand, uint32_t kinds,
                           const char *action)
{
    if (!(operand.type.kinds & ~kinds)) {
        return operand;
    }
    return require(function, operand, kinds, format(function, "attempt to %s a ", action),
                   operand.name ? format(function, " value (%.200s)", operand.name) : " value");
}
