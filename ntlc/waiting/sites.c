/* Finds the functions that may wait, with their sites and their names.
 *
 * A site's number must not depend on which code the analysis finds dead, or an edit of a constant
 * would end runs. So each `wait` that is written is one, and so is a dead call of a name that a
 * waiting function has. */
#include "characters.h"
#include "lua_queries.h"
#include "order.h"
#include "plan.h"
#include "rewrite.h"
#include "waiting.h"

#include <stdlib.h>
#include <string.h>

const char *offset_key(struct arena *arena, const struct source *source, size_t offset)
{
    return arena_format(arena, "%u:%zu", (unsigned)source->index, offset);
}

static const char *function_key(struct arena *arena, const struct lua_function *function)
{
    return offset_key(arena, function->span.source, function->body->span.start);
}

struct waiting_function *waiting_function_of(const struct waiting_plan *plan,
                                             const struct lua_function *function)
{
    return map_get(&plan->functions_by_place, function_key(plan->arena, function));
}

uint32_t sites_before(const struct waiting_function *function, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = (uint32_t)function->sites.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (function->sites.items[middle]->call->span.end <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static struct waiting_function *add_function(struct waiting_plan *plan,
                                             const struct lua_function *source)
{
    struct waiting_function *function = waiting_function_of(plan, source);
    if (!function) {
        function = ARENA_NEW(plan->arena, struct waiting_function);
        function->source = source;
        function->site_of = ARENA_NEW_ARRAY(plan->arena, struct site *, source->expression_count);
        ARRAY_PUSH(plan->arena, &plan->functions, function);
        map_put(plan->arena, &plan->functions_by_place, function_key(plan->arena, source),
                function);
    }
    return function;
}

static struct site *add_site(struct waiting_plan *plan, const struct lua_function *source,
                             const struct lua_expression *call, uint32_t kind)
{
    struct waiting_function *function = add_function(plan, source);
    struct site **site = &function->site_of[call->index];
    if (!*site) {
        *site = ARENA_NEW(plan->arena, struct site);
        **site = (struct site){call, .kind = kind};
        ARRAY_PUSH(plan->arena, &function->sites, *site);
    }
    if ((*site)->kind != kind) {
        diagnose(plan->diagnostics, DIAGNOSTIC_CANNOT_WAIT, call->span,
                 "'wait' and 'await' must be called by their names");
    }
    return *site;
}

static void add_callee(struct waiting_plan *plan, struct site *site,
                       struct waiting_function *callee)
{
    for (size_t i = 0; i < site->callees.count; i++) {
        if (site->callees.items[i] == callee) {
            return;
        }
    }
    ARRAY_PUSH(plan->arena, &site->callees, callee);
}

/* `instance` is the one whose call it is, or the prelude's choice for that. */
static void add_targets(struct waiting_plan *plan, const struct waiting_instances *instances,
                        const struct function_instance *instance, const struct ir_value *value,
                        const struct lua_function *source, const struct lua_expression *call)
{
    const struct value_fact *fact = fact_in(instance, value);
    for (size_t i = 0; i < called_count(fact, value); i++) {
        const struct call_target *target = &fact->targets.items[i];
        const struct function_instance *callee = target->way == WAY_CALL ? target->instance : NULL;
        if (kind_of_target(target)) {
            bool is_named = fact->targets.count == 1 && call->kind == LUA_EXPRESSION_CALL &&
                            (call->as.call.callee->kind == LUA_EXPRESSION_NAME ||
                             is_module_global(call->as.call.callee));
            add_site(plan, source, call, kind_of_target(target));
            add_site(plan, source, call, is_named ? kind_of_target(target) : NTL_SITE_CALLS);
        } else if (!callee || !may_wait(instances, callee)) {
            continue;
        } else if (!callee->function->is_prelude) {
            add_callee(plan, add_site(plan, source, call, NTL_SITE_CALLS),
                       add_function(plan, callee->function->source));
        } else if (!instance->function->is_prelude) {
            for (const struct ir_value *inner = NULL; (inner = next_reached(callee, inner));) {
                add_targets(plan, instances, callee, inner, source, call);
            }
        }
    }
}

static void add_reached_sites(struct waiting_plan *plan, const struct waiting_instances *instances)
{
    for (size_t i = 0; i < instances->all.count; i++) {
        const struct function_instance *instance = instances->all.items[i];
        if (instance->function->is_prelude || !may_wait(instances, instance)) {
            continue;
        }
        for (const struct ir_value *value = NULL; (value = next_reached(instance, value));) {
            if (value->op == IR_CALL && value->source) {
                add_targets(plan, instances, instance, value, instance->function->source,
                            value->source);
            }
        }
    }
}

static uint32_t kind_of_name(const struct schema *schema, const struct lua_expression *name)
{
    if (!is_global(name) || schema_find(schema, name->as.name.text)) {
        return 0;
    }
    return strcmp(name->as.name.text, "wait") == 0    ? NTL_SITE_WAITS
           : strcmp(name->as.name.text, "await") == 0 ? NTL_SITE_AWAITS
                                                      : 0;
}

/* A walk over a whole chunk. */
struct walk {
    struct waiting_plan *plan;
    const struct lua_function *function;
    const char *path; /* Of that function. */
    const char *name; /* That the next function would get, or NULL. */
    const char *short_name;
    struct map *names;
    const struct handler *handler; /* Or NULL in a library. */
    void (*visit_call)(struct walk *walk, const struct lua_expression *call);
};

static void name_function(struct walk *walk)
{
    struct waiting_function *function = waiting_function_of(walk->plan, walk->function);
    if (!function || function->name || !walk->names) {
        return;
    }
    /* One call in a library may reach functions of several handlers, and must tell them apart. */
    bool names_handler = walk->handler && function->is_called_by_library;
    const char *path =
        names_handler
            ? arena_format(walk->plan->arena, "%s.%s%s", walk->handler->component->declaration.name,
                           walk->handler->message->declaration.name, walk->path)
            : walk->path;
    struct map *names = names_handler ? &walk->plan->passed_names : walk->names;
    function->name = path;
    function->short_name = walk->short_name;
    for (unsigned twin = 2; map_add(walk->plan->arena, names, function->name, function); twin++) {
        function->name = arena_format(walk->plan->arena, "%s#%u", path, twin);
    }
    for (size_t i = 0; !walk->handler && i < function->sites.count; i++) {
        const struct site *site = function->sites.items[i];
        for (size_t j = 0; j < site->callees.count; j++) {
            site->callees.items[j]->is_called_by_library = true;
        }
    }
}

static const char *last_name(const struct lua_expression *expression)
{
    return expression->kind == LUA_EXPRESSION_NAME ? expression->as.name.text
           : indexed_object(expression)            ? constant_key(expression)
                                                   : NULL;
}

static void walk_named(const struct lua_visitor *visitor, const struct lua_expression *value,
                       const char *name)
{
    struct walk *walk = visitor->user;
    struct walk outer = *walk;
    if (name) {
        walk->name = outer.name ? arena_format(walk->plan->arena, "%s.%s", outer.name, name) : name;
        walk->short_name = name;
    }
    visitor->expression(visitor, value);
    *walk = outer;
}

static void walk_expression(const struct lua_visitor *visitor,
                            const struct lua_expression *expression)
{
    struct walk *walk = visitor->user;
    struct walk outer = *walk;
    if (expression->kind == LUA_EXPRESSION_TABLE) {
        for (size_t i = 0; i < expression->as.table.count; i++) {
            const struct lua_item *item = &expression->as.table.items[i];
            if (item->key) {
                walk_expression(visitor, item->key);
            }
            walk_named(visitor, item->value,
                       item->key                      ? last_name(item->key)
                       : item->kind == LUA_ITEM_NAMED ? item->name.text
                                                      : NULL);
        }
        return;
    }
    if (expression->kind == LUA_EXPRESSION_FUNCTION) {
        walk->function = expression->as.function;
        walk->path = arena_format(walk->plan->arena, "%s/%s", walk->path,
                                  walk->name ? walk->name : "function");
        name_function(walk);
    } else if (expression->kind == LUA_EXPRESSION_CALL ||
               expression->kind == LUA_EXPRESSION_METHOD_CALL) {
        walk->visit_call(walk, expression);
    }
    walk->name = walk->short_name = NULL;
    lua_visit_expression_children(visitor, expression);
    *walk = outer;
}

/* The last two names of `a.b.c`. */
static const char *target_name(struct arena *arena, const struct lua_expression *target)
{
    const struct lua_expression *object = indexed_object(target);
    const char *outer = object && !is_module_global(target) ? last_name(object) : NULL;
    const char *name = last_name(target);
    return outer && name ? arena_format(arena, "%s.%s", outer, name) : name;
}

static void walk_statement(const struct lua_visitor *visitor, const struct lua_statement *statement)
{
    struct walk *walk = visitor->user;
    if (statement->kind == LUA_STATEMENT_LOCAL || statement->kind == LUA_STATEMENT_LOCAL_FUNCTION) {
        const lua_local_list *variables = &statement->as.local.variables;
        for (size_t i = 0; i < statement->as.local.values.count; i++) {
            walk_named(visitor, statement->as.local.values.items[i],
                       i < variables->count ? variables->items[i]->name : NULL);
        }
    } else if (statement->kind == LUA_STATEMENT_ASSIGN ||
               statement->kind == LUA_STATEMENT_FUNCTION) {
        const lua_expression_list *targets = &statement->as.assign.targets;
        for (size_t i = 0; i < targets->count; i++) {
            walk_expression(visitor, targets->items[i]);
        }
        for (size_t i = 0; i < statement->as.assign.values.count; i++) {
            bool has_target = i < targets->count;
            walk->name = has_target ? target_name(walk->plan->arena, targets->items[i]) : NULL;
            walk->short_name = has_target ? last_name(targets->items[i]) : NULL;
            walk_expression(visitor, statement->as.assign.values.items[i]);
            walk->name = walk->short_name = NULL;
        }
    } else {
        lua_visit_statement_children(visitor, statement);
    }
}

static void walk_chunk(struct walk walk, bool gives_names)
{
    struct map names = {0};
    walk.names = gives_names ? &names : NULL;
    name_function(&walk);
    lua_visit_block_children(&(struct lua_visitor){walk_expression, walk_statement, NULL, &walk},
                             walk.function->body);
}

static void walk_all(struct waiting_plan *plan, bool gives_names,
                     void (*visit_call)(struct walk *, const struct lua_expression *))
{
    const struct schema *schema = plan->schema;
    for (size_t i = 0; i < schema->libraries.count; i++) {
        const struct library *library = schema->libraries.items[i];
        walk_chunk((struct walk){plan, library->chunk, library->declaration.name,
                                 .visit_call = visit_call},
                   gives_names);
    }
    for (size_t i = 0; i < schema->handlers.count; i++) {
        const struct lua_function *chunk = schema->handlers.items[i]->chunk;
        if (chunk) {
            walk_chunk((struct walk){plan, chunk, "", .handler = schema->handlers.items[i],
                                     .visit_call = visit_call},
                       gives_names);
        }
    }
}

static void add_written_wait(struct walk *walk, const struct lua_expression *call)
{
    uint32_t kind = call->kind == LUA_EXPRESSION_CALL
                        ? kind_of_name(walk->plan->schema, call->as.call.callee)
                        : 0;
    if (kind) {
        add_site(walk->plan, walk->function, call, kind);
    }
}

static void add_dead_call(struct walk *walk, const struct lua_expression *call)
{
    struct waiting_plan *plan = walk->plan;
    const struct waiting_function *function = waiting_function_of(plan, walk->function);
    const char *name = call->kind == LUA_EXPRESSION_METHOD_CALL ? call->as.call.method.text
                                                                : last_name(call->as.call.callee);
    if (!function || !name || function->site_of[call->index]) {
        return;
    }
    for (size_t i = 0; i < function->instances.count; i++) {
        if (call_fact(function->instances.items[i], call)) {
            return;
        }
    }
    for (size_t i = 0; function->instances.count > 0 && i < plan->functions.count; i++) {
        struct waiting_function *callee = plan->functions.items[i];
        if (callee->short_name && strcmp(callee->short_name, name) == 0) {
            add_callee(plan, add_site(plan, walk->function, call, NTL_SITE_CALLS), callee);
        }
    }
}

static bool names_wait(const struct schema *schema, const struct lua_function *chunk)
{
    for (size_t i = 0; chunk && i < chunk->globals.count; i++) {
        if (kind_of_name(schema, chunk->globals.items[i])) {
            return true;
        }
    }
    /* A module's globals are not listed. */
    return chunk && chunk->is_module && strstr(chunk->span.source->text, "wait");
}

static bool may_have_waits(const struct schema *schema)
{
    bool any = false;
    for (size_t i = 0; i < schema->libraries.count; i++) {
        any = any || names_wait(schema, schema->libraries.items[i]->chunk);
    }
    for (size_t i = 0; i < schema->handlers.count; i++) {
        any = any || names_wait(schema, schema->handlers.items[i]->chunk);
    }
    for (size_t i = 0; i < schema->tests.count; i++) {
        any = any || names_wait(schema, schema->tests.items[i]->chunk);
    }
    return any;
}

static int compare_sites(const void *first, const void *second)
{
    return COMPARE((*(struct site *const *)first)->call->span.end,
                   (*(struct site *const *)second)->call->span.end);
}

static void number_sites(struct waiting_plan *plan, struct waiting_function *function)
{
    if (function->sites.count > 0) {
        qsort(function->sites.items, function->sites.count, sizeof(struct site *), compare_sites);
    }
    for (size_t i = 0; i < function->sites.count; i++) {
        function->sites.items[i]->number = (uint32_t)i + 1;
    }
    function->is_handler = !function->source->parent && function->name[0] == '\0';
    if (!function->source->parent && !function->is_handler) {
        diagnose(plan->diagnostics, DIAGNOSTIC_CANNOT_WAIT, function->sites.items[0]->call->span,
                 "cannot wait while a library loads");
    }
}

struct waiting_plan *plan_waiting(struct diagnostics *diagnostics, const struct findings *findings)
{
    struct arena *arena = diagnostics->arena;
    const struct schema *schema = findings->schema;
    if (!may_have_waits(schema)) {
        return NULL;
    }
    struct waiting_plan *plan = ARENA_NEW(arena, struct waiting_plan);
    *plan = (struct waiting_plan){arena, diagnostics, .schema = schema};
    struct waiting_instances instances =
        find_waiting_instances(arena, handler_roots(arena, findings));
    check_places(plan, findings, &instances);
    if (diagnostics->error_count > 0) {
        return NULL;
    }
    walk_all(plan, false, add_written_wait);
    add_reached_sites(plan, &instances);
    for (size_t i = 0; i < instances.all.count; i++) {
        const struct ir_function *source = instances.all.items[i]->function;
        struct waiting_function *function =
            source->is_prelude ? NULL : waiting_function_of(plan, source->source);
        if (function) {
            ARRAY_PUSH(arena, &function->instances, instances.all.items[i]);
        }
    }
    walk_all(plan, true, add_written_wait);
    walk_all(plan, false, add_dead_call);
    for (size_t i = 0; i < plan->functions.count; i++) {
        number_sites(plan, plan->functions.items[i]);
        classify_parameters(plan, plan->functions.items[i]);
    }
    for (size_t i = 0; i < plan->functions.count; i++) {
        find_live_locals(plan, plan->functions.items[i]);
    }
    rewrite_sources(plan);
    return plan->functions.count > 0 && diagnostics->error_count == 0 ? plan : NULL;
}

instance_list handler_roots(struct arena *arena, const struct findings *findings)
{
    instance_list roots = {0};
    for (size_t i = 0; i < findings->schema->handlers.count; i++) {
        if (findings->handlers[i]) {
            ARRAY_PUSH(arena, &roots, findings->handlers[i]);
        }
    }
    return roots;
}
