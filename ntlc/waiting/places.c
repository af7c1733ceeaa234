/* Which instances may wait, and the places in which a handler cannot be put aside. */
#include "characters.h"
#include "natives.h"
#include "plan.h"

#include <string.h>

static const char *key_of(struct arena *arena, const void *object)
{
    return address_key(object, arena_allocate(arena, ADDRESS_KEY_SIZE));
}

uint32_t kind_of_target(const struct call_target *target)
{
    const char *name = target->native && target->way != WAY_CALL ? target->native->name : "";
    return is_among(name, "wait c.wait ")     ? NTL_SITE_WAITS
           : is_among(name, "await c.await ") ? NTL_SITE_AWAITS
                                              : 0;
}

size_t called_count(const struct value_fact *fact, const struct ir_value *value)
{
    return value->op == IR_CALL || fact->way == WAY_CALL ? fact->targets.count : 0;
}

/* The instruction by which the instance was first found to wait. */
static const struct ir_value *reason_of(const struct waiting_instances *instances,
                                        const struct function_instance *instance)
{
    char key[ADDRESS_KEY_SIZE];
    return map_get(&instances->waiting, address_key(instance, key));
}

bool may_wait(const struct waiting_instances *instances, const struct function_instance *instance)
{
    return reason_of(instances, instance) != NULL;
}

struct call {
    struct function_instance *caller;
    const struct ir_value *value;
};

typedef ARRAY(struct call) call_list;

static call_list *calls_of(struct arena *arena, struct waiting_instances *instances,
                           struct map *callers, struct function_instance *instance)
{
    char key[ADDRESS_KEY_SIZE];
    call_list *calls = map_get(callers, address_key(instance, key));
    if (!calls) {
        calls = ARENA_NEW(arena, call_list);
        map_put(arena, callers, key_of(arena, instance), calls);
        ARRAY_PUSH(arena, &instances->all, instance);
    }
    return calls;
}

struct waiting_instances find_waiting_instances(struct arena *arena, instance_list roots)
{
    struct waiting_instances instances = {0};
    struct map callers = {0};
    call_list found = {0};
    for (size_t i = 0; i < roots.count; i++) {
        calls_of(arena, &instances, &callers, roots.items[i]);
    }
    for (size_t i = 0; i < instances.all.count; i++) {
        struct function_instance *instance = instances.all.items[i];
        for (const struct ir_value *value = NULL; (value = next_reached(instance, value));) {
            const struct value_fact *fact = fact_in(instance, value);
            for (size_t j = 0; j < called_count(fact, value); j++) {
                const struct call_target *target = &fact->targets.items[j];
                call_list *calls = target->way == WAY_CALL
                                       ? calls_of(arena, &instances, &callers, target->instance)
                                   : kind_of_target(target) ? &found
                                                            : NULL;
                if (calls) {
                    ARRAY_PUSH(arena, calls, (struct call){instance, value});
                }
            }
        }
    }
    for (size_t i = 0; i < found.count; i++) {
        struct call call = found.items[i];
        if (!map_add(arena, &instances.waiting, key_of(arena, call.caller), (void *)call.value)) {
            const call_list *calls = calls_of(arena, &instances, &callers, call.caller);
            for (size_t j = 0; j < calls->count; j++) {
                ARRAY_PUSH(arena, &found, calls->items[j]);
            }
        }
    }
    return instances;
}

struct place_checker {
    struct waiting_plan *plan;
    const struct waiting_instances *instances;
    struct map entered; /* Instances: to `entered` while they are under way, and then to `left`. */
    struct map left;
};

/* The span of a wait that an instance may reach. Each reason was found before its caller's. */
static struct span wait_in(const struct place_checker *self,
                           const struct function_instance *instance)
{
    for (size_t depth = 0; depth < self->instances->all.count; depth++) {
        const struct ir_value *reason = reason_of(self->instances, instance);
        const struct value_fact *fact = fact_in(instance, reason);
        for (size_t i = 0; i < fact->targets.count; i++) {
            const struct call_target *target = &fact->targets.items[i];
            if (kind_of_target(target)) {
                return instance->function->is_prelude ? (struct span){0} : reason->span;
            }
        }
        size_t i = 0;
        while (fact->targets.items[i].way != WAY_CALL ||
               !may_wait(self->instances, fact->targets.items[i].instance)) {
            i++;
        }
        instance = fact->targets.items[i].instance;
    }
    return (struct span){0};
}

static struct diagnostic *refuse(const struct place_checker *self, struct span span,
                                 const struct function_instance *waiting, const char *place)
{
    struct diagnostic *error =
        diagnose(self->plan->diagnostics, DIAGNOSTIC_CANNOT_WAIT, span, "cannot wait %s", place);
    struct span wait = wait_in(self, waiting);
    if (wait.source != span.source || wait.start != span.start) {
        diagnostic_note(error, wait, "this is the wait that it leads to");
    }
    return error;
}

/* What stands between a call and the function that waits, or NULL if that is only the prelude's
 * choice among many. */
static const char *obstacle_of(struct arena *arena, const struct ir_value *value,
                               const struct function_instance *callee)
{
    const char *builtin = callee->function->is_prelude ? callee->callable->builtin : NULL;
    bool is_choice = builtin && strcmp(builtin, "p.call") == 0;
    if (value->op != IR_CALL || (is_choice && (callee->parameters[0].kinds & IS_TABLE))) {
        return "inside a metamethod";
    }
    if (!value->source) {
        return "inside an iterator or a metamethod";
    }
    if (!builtin || is_choice) {
        return NULL;
    }
    return is_among(builtin, "pcall xpcall ")
               ? arena_format(arena, "inside %s", builtin)
               : arena_format(arena, "inside a function that %s calls",
                              starts_with(builtin, "p.") ? "a built-in" : builtin);
}

static void check_calls(struct place_checker *self, struct function_instance *instance,
                        struct span caller)
{
    struct arena *arena = self->plan->arena;
    const char *key = key_of(arena, instance);
    if (map_get(&self->left, key)) {
        return;
    }
    if (map_add(arena, &self->entered, key, instance)) {
        refuse(self, caller, instance, "in a recursion")->hint = "write it as a loop";
        return;
    }
    bool is_prelude = instance->function->is_prelude;
    for (const struct ir_value *value = NULL; (value = next_reached(instance, value));) {
        const struct value_fact *fact = fact_in(instance, value);
        for (size_t i = 0; i < called_count(fact, value); i++) {
            const struct call_target *target = &fact->targets.items[i];
            if (target->way != WAY_CALL || !may_wait(self->instances, target->instance)) {
                continue;
            }
            const char *obstacle = is_prelude ? NULL : obstacle_of(arena, value, target->instance);
            if (obstacle) {
                refuse(self, value->span, target->instance, obstacle);
            } else {
                check_calls(self, target->instance, is_prelude ? caller : value->span);
            }
        }
    }
    map_put(arena, &self->left, key, instance);
}

static void check_root(struct place_checker *self, struct function_instance *root,
                       const char *place, const char *hint)
{
    if (!root || !may_wait(self->instances, root)) {
        return;
    }
    if (place) {
        refuse(self, reason_of(self->instances, root)->span, root, place)->hint = hint;
    } else {
        check_calls(self, root, (struct span){0});
    }
}

void check_places(struct waiting_plan *plan, const struct findings *findings,
                  const struct waiting_instances *instances)
{
    struct place_checker self = {plan, .instances = instances};
    for (size_t i = 0; i < plan->schema->handlers.count; i++) {
        const struct declaration *message = &plan->schema->handlers.items[i]->message->declaration;
        bool is_refused = message->index == MESSAGE_TICK || message->index == MESSAGE_DESTROYED ||
                          message->index == MESSAGE_UNINSTALLED;
        check_root(&self, findings->handlers[i],
                   is_refused ? arena_format(plan->arena, "in a handler of %s", message->name)
                              : NULL,
                   message->index == MESSAGE_TICK
                       ? "each tick would begin another run; loop in a handler of Installed"
                       : "the run would end at once, with its component");
    }
    instance_list tests = {0};
    for (size_t i = 0; i < plan->schema->tests.count; i++) {
        const struct checked_function *test =
            find_checked(findings, plan->schema->tests.items[i]->chunk);
        for (size_t j = 0; test && j < test->instances.count; j++) {
            ARRAY_PUSH(plan->arena, &tests, test->instances.items[j]);
        }
    }
    struct waiting_instances of_tests = find_waiting_instances(plan->arena, tests);
    self.instances = &of_tests;
    for (size_t i = 0; i < tests.count; i++) {
        check_root(&self, tests.items[i], "in a test", "let time pass with tick(seconds)");
    }
}
