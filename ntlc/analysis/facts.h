/* What the analysis finds: layouts, callables, instances, and a fact for each instruction. */
#ifndef NTLC_ANALYSIS_FACTS_H
#define NTLC_ANALYSIS_FACTS_H

#include "types.h"

/* The instances to analyze again when something changes. */
struct readers {
    ARRAY(struct function_instance *) instances;
    uint64_t latest_pass;
};

/* The entries that tables have under one name. */
struct table_field {
    const char *name;
    struct value_type type;
    size_t early_count; /* How many of the layout's sources always have it. */
};

/* What all the tables hold that can meet in one variable, field or parameter. They have one C
 * struct, so no access needs to ask a table what it is. */
struct layout {
    struct layout *merged_into;
    uint32_t number;
    struct span span; /* Of a constructor, or nowhere. */
    ARRAY(struct table_field *) fields;
    struct map fields_by_name;
    struct value_type items;     /* Stored under numbers. */
    struct value_type named;     /* Stored under strings that are computed. */
    struct value_type others;    /* Stored under any other keys. */
    struct value_type keys;      /* Of those three. */
    struct value_type any_field; /* Of `fields`, once it is read by a computed name. */
    struct value_type metatable;
    size_t source_count;    /* Constructors, and tables of libraries. */
    size_t metatable_count; /* How many of those always have a metatable. */
    bool has_frozen;
    bool may_lack_fields; /* A __newindex may have kept early fields out. */
    bool is_read_by_computed_name;
    bool is_traversed;
    bool is_key;
    struct readers readers;
    struct written_layout *written; /* For the next stage. */
};

/* A local that closures share and assign. */
struct cell {
    struct value_type type;
    bool is_frozen; /* A library left it behind. */
    struct readers readers;
};

/* A function as a value: a closure, a built-in or a function of the host. */
struct callable {
    uint32_t number;
    const char *builtin;                /* Its name; or NULL. */
    const struct host_function *host;   /* Or NULL. */
    const struct ir_function *function; /* For a built-in, the prelude's, if there is one. */
    const struct frozen_closure *frozen;
    struct value_type *upvalues;
    struct readers readers; /* Of the upvalues. */
    const struct callable_set *alone;
    ARRAY(struct function_instance *) instances;
    struct function_instance *general;
    struct function_instance *dispatcher; /* For the calls that may reach it or many others. */
    bool is_compared;                     /* Two closures of it can be told apart. */
    struct written_callable *written;     /* For the next stage. */
};

/* How an instruction is carried out. */
enum way {
    WAY_DIRECT,  /* In C, once any nil or boolean that it cannot take is ruled out. */
    WAY_GUARDED, /* In C if its operands turn out to suit; otherwise the VM does it. */
    WAY_VM,
    WAY_REFUSED, /* The VM words its error. */
    WAY_CALL,    /* By an instance. For an operator or an access, that is one of the prelude. */
};

/* One thing that a call may reach. */
struct call_target {
    struct callable *callable; /* NULL for a constructor. */
    enum way way;
    struct function_instance *instance;
    const struct native *native;
    struct list_type results;
};

enum {
    MOVES_PARTS = 1 << 0,       /* It may replace, shift or sort structs, arrays or lists. */
    CHANGES_HIERARCHY = 1 << 1, /* Or an entity's components. */
    CHANGES_FIELDS = 1 << 2,
    RUNS_HANDLERS = MOVES_PARTS | CHANGES_HIERARCHY | CHANGES_FIELDS,
};

/* What was found of one instruction in one instance. */
struct value_fact {
    struct value_type type;
    struct list_type *list; /* The results of a call; or `...`, or what is returned or listed. */
    struct list_type *arguments; /* That its targets get, once it has any. */
    ARRAY(struct call_target) targets;
    size_t target_room;
    enum way way;
    uint8_t taken; /* Of a branch: a bit for each successor. */
    bool is_reached;
    union {
        struct layout *layout;
        struct callable *callable;
        struct cell *cell;
    } made;

    /* These are filled in by find_lifetimes. */
    uint8_t effects;
    const struct type *moved; /* With MOVES_PARTS: all that it displaces is in one of these. */
    bool is_unbuilt;   /* A table whose items go straight into a field, so it need not exist. */
    bool is_local;     /* What it makes ends with this call, and can be on the stack. */
    bool is_disturbed; /* It is still needed after something that may displace what it refers to. */
    bool is_tail_call;
};

/* Where the object that a parameter or an upvalue holds may get to. */
enum {
    IS_RETURNED = 1 << 0,
    IS_KEPT = 1 << 1
};

/* A function for one set of argument types. */
struct function_instance {
    uint32_t number;
    struct callable *callable;
    const struct ir_function *function;
    struct function_instance *parent; /* Whose call first needed it. */
    size_t callers;
    struct value_type *parameters;
    struct list_type varargs;
    struct list_type results;
    struct value_fact *facts;
    bool *is_block_reached;
    struct readers readers; /* Of the results. */
    bool is_general;        /* It takes the calls that may not have an instance of their own. */
    bool is_row;            /* See add_handler. */
    bool is_running;
    bool is_stale;
    bool is_abandoned;    /* No call leads here any more, and its facts are out of date. */
    const char *obstacle; /* Why no handler that reaches it can be compiled, or NULL. */
    struct span obstacle_span;

    /* These are filled in by find_lifetimes. */
    ir_value_list reached; /* Its instructions that can run, in order and without the phis. */
    bool is_live;
    bool is_recursive;
    bool loops_by_tail_call;
    bool makes_tail_call; /* To one that leads back here. */
    bool takes_tail_call; /* Likewise, from one. */
    uint8_t effects;
    uint8_t *escapes; /* By parameter, then one for `...`, then by upvalue; NULL until known. */
    uint32_t visit;
    uint32_t low_visit;
    uint32_t cycle;                   /* The same for all that lead to each other. */
    struct written_instance *written; /* For the next stage. */
    struct checked_instance *checked; /* For the diagnostics. */
};

typedef ARRAY(struct function_instance *) instance_list;

static inline struct value_fact *fact_in(const struct function_instance *instance,
                                         const struct ir_value *value)
{
    return &instance->facts[value->index];
}

static inline struct value_type type_in(const struct function_instance *instance,
                                        const struct ir_value *value, size_t operand)
{
    return fact_in(instance, value->operands.items[operand])->type;
}

/* The type of the field or item that a direct set of a reference stores into. */
const struct type *stored_type(const struct function_instance *instance,
                               const struct ir_value *set);

/* The one target of a call that is carried out in C, or NULL. */
const struct call_target *direct_target(const struct value_fact *fact);

/* How many of the fact's targets the instruction may call. */
size_t target_count(const struct value_fact *fact, const struct ir_value *value);

/* With nil, unless every table has it from the start. */
struct value_type field_type(const struct layout *layout, const struct table_field *field);

struct value_type metatable_type(const struct layout *layout);

/* The one record that a constructor, or a message's name, stands for; or NULL. */
const struct record *named_record(struct value_type type);

/* The declared message that a value is or names; or NULL. */
const struct record *sent_message(struct value_type type);
/* Whether it is a reference that may be to a declared message, if only the run can tell which. */
bool may_be_any_message(struct value_type type);

#endif
