/* Analyzes the handlers, and then whatever is stale, until nothing changes. */
#include "analysis.h"

#include "callables.h"
#include "constants.h"
#include "instances.h"
#include "natives.h"
#include "prelude.h"
#include "solver.h"
#include "tables.h"
#include "versions.h"

struct analysis *begin_analysis(struct arena *arena, const struct schema *schema,
                                const struct frozen_library *libraries)
{
    struct analysis *analysis = ARENA_NEW(arena, struct analysis);
    *analysis = (struct analysis){.arena = arena,
                                  .schema = schema,
                                  .libraries = libraries,
                                  .errors = type_of_kinds(IS_STRING)};
    for (const struct native *native = natives; native->name; native++) {
        map_add(arena, &analysis->natives, native->name, (void *)native);
    }
    index_prelude(analysis);
    return analysis;
}

struct function_instance *add_handler(struct analysis *analysis, const struct handler *handler,
                                      bool is_row)
{
    struct callable *callable = new_callable(analysis, ir_of(analysis, handler->chunk));
    struct function_instance *instance = new_instance(analysis, callable);
    instance->is_row = is_row;
    instance->parameters[0] = type_of_whole(handler->component->type);
    instance->parameters[1] = type_of_whole(handler->message->type);
    for (size_t i = 2; i < handler->chunk->parameters.count; i++) {
        instance->parameters[i] = type_of_kinds(IS_ENTITY);
    }
    if (handler->message->declaration.index == MESSAGE_TICK) {
        instance->parameters[1].origins = MAY_BE_READ_ONLY;
    }
    clear_list(&instance->varargs);
    analyze_instance(analysis, instance);
    return instance;
}

/* In rounds, so that an instance is not analyzed again for each of many changes. */
static void analyze_stale(struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->stale.count; i++) {
        if (!analysis->stale.items[i]->is_abandoned) {
            analyze_instance(analysis, analysis->stale.items[i]);
        }
    }
    analysis->stale.count = 0;
}

void finish_analysis(struct analysis *analysis)
{
    do {
        analyze_stale(analysis);
        if (analysis->errors.kinds != IS_STRING) {
            struct list_type arguments = {0};
            clear_list(&arguments);
            append_type(analysis, &arguments, analysis->errors);
            struct call_target target = {
                type_of_builtin(analysis, "p.describe_error").callables->members.items[0],
                .instance = analysis->describer};
            call_instance(analysis, &target, &arguments);
            analysis->describer = target.instance;
            settle_layouts(analysis);
        }
    } while (analysis->stale.count > 0);
}

struct function_instance *error_describer(const struct analysis *analysis)
{
    return analysis->describer;
}

struct value_type error_type(const struct analysis *analysis)
{
    return analysis->errors;
}
