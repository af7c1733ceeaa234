#include "analysis.h"

struct diagnostic *complain(struct analysis *analysis, enum diagnostic_code code, struct span span,
                            const char *format, ...)
{
    bool is_excused = analysis->frame.is_speculating && analysis->frame.is_guarded;
    if (!analysis->is_reporting || is_excused) {
        return diagnose(&analysis->discarded, code, (struct span){0}, "discarded");
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(analysis->arena, format, arguments);
    va_end(arguments);
    /* A program that catches its own error is still a correct one. */
    bool is_warning = code == DIAGNOSTIC_FRACTION || code == DIAGNOSTIC_UNHANDLED_MESSAGE ||
                      code == DIAGNOSTIC_LOST_SWAP;
    if (analysis->is_protected && !is_warning) {
        code = DIAGNOSTIC_CAUGHT_ERROR;
    }
    return diagnose(analysis->diagnostics, code, span, "%s", message);
}

bool is_never(struct inferred value, uint32_t kinds, const struct lua_expression *source)
{
    bool is_written_out =
        source &&
        (source->kind == LUA_EXPRESSION_NIL || source->kind == LUA_EXPRESSION_FALSE ||
         (source->kind == LUA_EXPRESSION_UNARY && source->as.unary.operation == LUA_OPERATOR_NOT));
    uint32_t telling = is_written_out ? value.kinds : inferred_substance(value);
    return telling && !(telling & (kinds | KIND_UNKNOWN));
}

bool check_argument_count(struct analysis *analysis, const struct lua_expression *call,
                          const char *title, const struct inferred_list *arguments, size_t least,
                          size_t most)
{
    bool too_few = !arguments->is_open && arguments->values.count < least;
    /* Surplus results of a last call, as in `emit(e:send(m))`, are dropped as Lua drops them. */
    size_t written = call->as.call.arguments.count;
    bool too_many = written > most && arguments->least > most;
    if (too_few || too_many) {
        size_t wanted = too_few ? least : most;
        complain(analysis, DIAGNOSTIC_ARGUMENT_COUNT, call->span,
                 "%s takes %s%zu argument%s, not %zu", title,
                 least == most ? ""
                 : too_few     ? "at least "
                               : "at most ",
                 wanted, wanted == 1 ? "" : "s", too_few ? arguments->values.count : written);
    }
    return !too_few && !too_many;
}

const struct lua_expression *argument_source(const struct lua_expression *call, size_t index)
{
    return index < call->as.call.arguments.count ? call->as.call.arguments.items[index] : NULL;
}

const char *describe(const struct analysis *analysis, struct inferred value)
{
    return inferred_describe(analysis->arena, value);
}
