/* Reads the types of the kept variables from the analysis of the new text, and describes them.
 *
 * The schema's `kept_paths` tell the VM where the tables and functions of libraries are that runs
 * may keep. Each entry is `{ key, owner's key, way, step }`, and comes after its owner's:
 *
 *     l  the library of that name     k, i  under that string or integer    u  that upvalue
 *     r  the module of that number    d     under that declaration          m  the metatable */
#include "kept.h"
#include "lua_text.h"
#include "natives.h"
#include "plan.h"
#include "waiting.h"

#include <inttypes.h>
#include <string.h>

static void *find_at(const struct waiting_plan *plan, const struct map *places, struct span span)
{
    return map_get(places, offset_key(plan->arena, span.source, span.start));
}

static void refuse_variable(struct waiting_plan *plan, const struct variable_to_keep *variable,
                            const char *part)
{
    struct diagnostic *error;
    if (variable->local) {
        error = diagnose(plan->diagnostics, DIAGNOSTIC_CANNOT_KEEP,
                         variable->span.end > variable->span.start ? variable->span
                                                                   : variable->site->call->span,
                         "the local '%s' is used after a wait, but may hold %s, which cannot be "
                         "saved",
                         variable->local->name, part);
    } else {
        error = diagnose(plan->diagnostics, DIAGNOSTIC_CANNOT_KEEP, variable->span,
                         "%s is needed after a wait, but may be %s, which cannot be saved",
                         span_quote(plan->arena, variable->span), part);
    }
    diagnostic_note(error, variable->site->call->span, "the handler may wait here");
    if (strstr(part, "a function")) {
        error->hint = "a library's function can be kept, and so can a 'local function' that is "
                      "never assigned";
    }
}

static void note_call(struct waiting_plan *plan, struct analysis *analysis,
                      const struct value_fact *fact, struct span span)
{
    struct variable_to_keep *variable = find_at(plan, &plan->new_restores, span);
    struct site *site = find_at(plan, &plan->new_awaits, span);
    if (variable) {
        struct value_type type = list_item(fact->list, 0);
        const char *part = unkeepable_part(analysis, type);
        if (part) {
            refuse_variable(plan, variable, part);
        }
        ARRAY_PUSH(plan->arena, &variable->types, type);
    } else if (site && site->kind == NTL_SITE_AWAITS) {
        ARRAY_PUSH(plan->arena, &site->messages, sent_message(list_item(fact->arguments, 0)));
    }
}

static void gather_types(struct waiting_plan *plan, const struct findings *findings)
{
    struct waiting_instances instances =
        find_waiting_instances(plan->arena, handler_roots(plan->arena, findings));
    for (size_t i = 0; i < instances.all.count; i++) {
        const struct function_instance *instance = instances.all.items[i];
        if (instance->function->is_prelude || !may_wait(&instances, instance)) {
            continue;
        }
        for (const struct ir_value *value = NULL; (value = next_reached(instance, value));) {
            const struct value_fact *fact = fact_in(instance, value);
            const struct call_target *target = value->op == IR_CALL ? direct_target(fact) : NULL;
            if (target && target->native && target->native->id == NATIVE_WAITING) {
                note_call(plan, findings->compiled, fact, value->span);
            }
        }
    }
}

static uint64_t note_constant(struct node_builder *builder, struct kept_constant *constant)
{
    const struct waiting_plan *plan = builder->user;
    constant->is_needed = true;
    for (struct kept_constant *link = constant->owner; link; link = link->owner) {
        link->is_needed = true;
    }
    const struct waiting_function *function =
        constant->value.kind == FROZEN_CLOSURE
            ? find_at(plan, &plan->new_functions, constant->value.as.closure->function->body->span)
            : NULL;
    return function ? hash_string(function->name) : 0;
}

static void describe_variable(struct node_builder *builder, uint32_t node,
                              struct variable_to_keep *variable)
{
    builder->nodes.items[node].key = hash_string(variable->name);
    if (variable->node) {
        builder->nodes.items[node] = builder->nodes.items[variable->node];
        return;
    }
    variable->node = node;
    uint32_t first = add_children(builder, node, variable->types.count);
    for (uint32_t i = 0; i < variable->types.count; i++) {
        describe_kept_type(builder, first + i, variable->types.items[i]);
    }
}

static void describe_site(struct node_builder *builder, uint32_t node, const struct site *site)
{
    struct span span = site->call->span;
    builder->nodes.items[node].bits = span_line(span) | (uint64_t)span.source->index << 32;
    uint32_t groups = add_children(builder, node, NTL_SITE_GROUPS);
    uint32_t first = add_children(builder, groups + NTL_SITE_LOCALS, site->kept.count);
    for (uint32_t i = 0; i < site->kept.count; i++) {
        struct variable_to_keep *variable = site->kept.items[i];
        describe_variable(builder, first + i, variable);
        builder->nodes.items[first + i].bits =
            variable->last_site == site->number &&
            strncmp(variable->name, CALLEE_NAME, strlen(CALLEE_NAME)) == 0;
    }
    builder->nodes.items[groups + NTL_SITE_CALLEES].bits = site->kind;
    first = add_children(builder, groups + NTL_SITE_CALLEES, site->callees.count);
    for (uint32_t i = 0; i < site->callees.count; i++) {
        builder->nodes.items[first + i] = builder->nodes.items[site->callees.items[i]->node];
    }
    first = add_children(builder, groups + NTL_SITE_MESSAGES, site->messages.count);
    for (uint32_t i = 0; i < site->messages.count; i++) {
        const struct record *message = site->messages.items[i];
        builder->nodes.items[first + i].key = message ? hash_string(message->declaration.name) : 0;
        builder->nodes.items[groups + NTL_SITE_MESSAGES].bits |= !message;
    }
}

static void add_function_node(struct node_builder *builder, struct waiting_function *function)
{
    struct text kinds = {.arena = builder->arena};
    for (size_t i = 0; i < function->sites.count; i++) {
        text_print(&kinds, "%u", (unsigned)function->sites.items[i]->kind);
    }
    function->node = (uint32_t)builder->nodes.count;
    ARRAY_PUSH(
        builder->arena, &builder->nodes,
        (struct wait_node){hash_string(function->name), .bits = hash_string(text_string(&kinds))});
    add_children(builder, function->node, function->sites.count);
}

/* For people. `listed` has the functions that are there already. */
static void list_waits(struct arena *arena, struct handler *handler,
                       const struct waiting_function *function, struct map *listed)
{
    static const char *const calls[] = {
        [NTL_SITE_WAITS] = "wait", [NTL_SITE_AWAITS] = "await", [NTL_SITE_CALLS] = "call"};
    if (map_add(arena, listed, function->name, handler)) {
        return;
    }
    for (size_t i = 0; i < function->sites.count; i++) {
        const struct site *site = function->sites.items[i];
        struct handler_wait wait = {calls[site->kind], .span = site->call->span};
        for (size_t j = 0; j < site->kept.count; j++) {
            ARRAY_PUSH(arena, &wait.kept, site->kept.items[j]->name);
        }
        ARRAY_PUSH(arena, &handler->waits, wait);
        for (size_t j = 0; j < site->callees.count; j++) {
            list_waits(arena, handler, site->callees.items[j], listed);
        }
    }
}

static void describe_handlers(struct node_builder *builder, const struct waiting_plan *plan)
{
    ARRAY(struct wait_node) handlers = {0};
    for (size_t i = 0; i < plan->schema->handlers.count; i++) {
        const struct lua_function *chunk = plan->schema->handlers.items[i]->chunk;
        const struct waiting_function *function = chunk ? waiting_function_of(plan, chunk) : NULL;
        if (function) {
            ARRAY_PUSH(plan->arena, &handlers, (struct wait_node){i, 0, function->node, 1});
            list_waits(plan->arena, plan->schema->handlers.items[i], function, &(struct map){0});
        }
    }
    uint32_t first = add_children(builder, 0, handlers.count);
    for (size_t i = 0; i < handlers.count; i++) {
        builder->nodes.items[first + i] = handlers.items[i];
    }
}

static const char *list_paths(struct arena *arena, struct analysis *analysis)
{
    struct text paths = {.arena = arena};
    kept_constant_list all = kept_constants(analysis);
    for (size_t i = 0; i < all.count; i++) {
        const struct kept_constant *constant = all.items[i];
        if (!constant->is_needed) {
            continue;
        }
        text_print(&paths, "{ 0x%016" PRIx64 ", 0x%016" PRIx64 ", \"%c\", ", constant->key,
                   constant->owner ? constant->owner->key : 0, constant->way);
        if (constant->step.kind == FROZEN_STRING) {
            lua_print_string(&paths, constant->step.as.string.bytes);
        } else {
            text_print(&paths, "0x%" PRIx64, (uint64_t)constant->step.as.integer);
        }
        text_line(&paths, " },");
    }
    return text_string(&paths);
}

void finish_waiting(struct waiting_plan *plan, const struct findings *findings)
{
    struct schema *schema = (struct schema *)findings->schema;
    struct node_builder builder = {plan->arena, findings->compiled, note_constant, .user = plan};
    gather_types(plan, findings);
    ARRAY_PUSH(plan->arena, &builder.nodes,
               (struct wait_node){.bits = schema->interrupted != NULL});
    for (size_t i = 0; i < plan->functions.count; i++) {
        add_function_node(&builder, plan->functions.items[i]);
    }
    for (size_t i = 0; i < plan->functions.count; i++) {
        const struct waiting_function *function = plan->functions.items[i];
        for (uint32_t j = 0; j < function->sites.count; j++) {
            describe_site(&builder, builder.nodes.items[function->node].first + j,
                          function->sites.items[j]);
        }
    }
    describe_handlers(&builder, plan);
    schema->waits = builder.nodes;
    schema->kept_paths = findings->compiled ? list_paths(plan->arena, findings->compiled) : "";
}
