/* The functions that may wait, and the places in them where they do. */
#ifndef NTLC_WAITING_PLAN_H
#define NTLC_WAITING_PLAN_H

#include "findings.h"

#include <ntl/waiting_nodes.h>

/* How a local gets its value back after a wait. */
enum local_class {
    LOCAL_KEPT,
    LOCAL_REBUILT, /* Its declaration runs again: a local function, or a name for a constant. */
    LOCAL_PASSED,  /* It is a parameter that the caller gives again: a closure, `self`, `entity`. */
};

/* A local that some site keeps, or a value that ntlc has put in one. */
/* The name of the local that holds what a site calls, where that is not always the same. */
#define CALLEE_NAME "(callee)"

struct variable_to_keep {
    const char *text;              /* Its name in the new text. */
    const char *name;              /* In a save. */
    const struct lua_local *local; /* Or NULL. */
    struct span span;              /* Of what it is in the game's text. */
    uint32_t first_site;           /* Unless it is a local, it is kept in this range. */
    uint32_t last_site;
    const struct site *site;        /* The first that keeps it. */
    ARRAY(struct value_type) types; /* In each instance that may wait. */
    uint32_t node;                  /* Its first in the schema's `waits`, or zero. */
};

typedef ARRAY(struct variable_to_keep *) variable_list;

/* A call of `wait` or `await`, or one that may lead to such a call. */
struct site {
    const struct lua_expression *call;
    uint32_t kind;   /* NTL_SITE_WAITS and its kin. */
    uint32_t number; /* From one, in the order in which calls end. */
    ARRAY(struct waiting_function *) callees;
    bool *is_live; /* By local, and then for `...`. */
    variable_list kept;
    ARRAY(const struct record *) messages; /* That it may await. NULL stands for any. */
};

struct waiting_function {
    const struct lua_function *source;
    const char *name; /* By which saves know it. */
    const char *short_name;
    bool is_handler;
    bool is_called_by_library;
    instance_list instances;
    ARRAY(struct site *) sites;
    struct site **site_of; /* By an expression's index. */
    enum local_class *classes;
    uint32_t *last_mentions; /* By local, as an offset. */
    uint32_t node;           /* In the schema's `waits`. */
};

struct waiting_plan {
    struct arena *arena;
    struct diagnostics *diagnostics;
    const struct schema *schema;
    ARRAY(struct waiting_function *) functions;
    struct map passed_names; /* Of handlers' functions that libraries call. */
    /* These are by places: see offset_key. A script that serves several handlers has several trees,
     * and one text. */
    struct map functions_by_place;
    struct map new_functions; /* By where their bodies are in the new text. */
    struct map new_restores;  /* Variables, by where they are restored. */
    struct map new_awaits;    /* Sites. */
    struct text *texts;       /* By source: the new one, which is empty if nothing there waits. */
};

const char *offset_key(struct arena *arena, const struct source *source, size_t offset);

/* NULL if it never waits. */
struct waiting_function *waiting_function_of(const struct waiting_plan *plan,
                                             const struct lua_function *function);

/* How many of the function's sites end at or before the offset. */
uint32_t sites_before(const struct waiting_function *function, uint32_t offset);

static inline bool has_sites(const struct waiting_function *function, struct span span)
{
    return sites_before(function, span.end) > sites_before(function, span.start);
}

/* The instances that the roots lead to, in which a wait may be reached. */
struct waiting_instances {
    instance_list all; /* With those that never wait. */
    struct map waiting;
};

instance_list handler_roots(struct arena *arena, const struct findings *findings);
struct waiting_instances find_waiting_instances(struct arena *arena, instance_list roots);
bool may_wait(const struct waiting_instances *instances, const struct function_instance *instance);

/* NTL_SITE_WAITS or NTL_SITE_AWAITS if the target is that built-in, rewritten or not; else zero. */
uint32_t kind_of_target(const struct call_target *target);

/* How many of the fact's targets the instruction calls. */
size_t called_count(const struct value_fact *fact, const struct ir_value *value);

/* Reports each wait that is reached where a handler cannot be put aside. */
void check_places(struct waiting_plan *plan, const struct findings *findings,
                  const struct waiting_instances *instances);

/* The first is for all functions before the second, which finds the other locals' classes and those
 * that are live at each site. */
void classify_parameters(struct waiting_plan *plan, struct waiting_function *function);
void find_live_locals(struct waiting_plan *plan, struct waiting_function *function);

/* Whether an expression gives the same again on the way back to a wait, with no effect. */
bool is_fixed(const struct waiting_plan *plan, const struct waiting_function *function,
              const struct lua_expression *expression);

/* Whether an operand can be evaluated later than it is written. */
bool may_stay(const struct waiting_plan *plan, const struct waiting_function *function,
              const struct lua_expression *expression);

/* Whether a call's function needs no local, since it is always the same. */
bool has_fixed_callee(const struct waiting_plan *plan, const struct waiting_function *function,
                      const struct lua_expression *call);

/* Whether the site needs that argument again on the way back. A method's receiver is the first. */
bool passes_again(const struct site *site, size_t argument);

/* The direct parts of an expression, in the order in which they are evaluated. */
lua_expression_list operands_of(struct arena *arena, const struct lua_expression *expression);

/* The start, the limit and any step of a numeric `for`. */
lua_expression_list bounds_of(struct arena *arena, const struct lua_statement *loop);

#endif
