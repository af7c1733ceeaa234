/* The state of lowering, and what its files ask of each other.
 *
 * Lowering an expression writes the statements that it needs, which are all that can fail or have
 * an effect, and returns an operand: a C expression that does neither. Types are worked out again
 * on the way up, and may be narrower than inference's, which are used for variables and calls. */
#ifndef NTLC_LOWERING_H
#define NTLC_LOWERING_H

#include "c_names.h"
#include "c_text.h"
#include "lower.h"

/* How a type is held in C. */
enum form {
    FORM_STATIC, /* Not at all: it is nil, or the name of something. */
    FORM_BOOLEAN,
    FORM_INTEGER,
    FORM_REAL,
    FORM_VECTOR,
    /* These three hold nil as zero. */
    FORM_HANDLE, /* An entity, a prototype, or the number of a library's table or function. */
    FORM_POINTER,
    FORM_TEXT,
    FORM_VALUE, /* ntl_value. */
    FORM_IMPOSSIBLE,
};

struct operand {
    struct inferred type;
    const char *code; /* Needs no parentheses. NULL for FORM_STATIC. */
    bool is_stable;   /* No later statement changes its value. */
    bool is_fresh;    /* A reference to a value that nothing else leads to. */
    const struct known *known;
    const struct type *range; /* An integer's value is one of this type. */
    const char *object;       /* A reference's target as an lvalue, if that reads better. */
    const char *name;         /* "local 'x'", for errors. */
    /* A table constructor, which only a store can take, and its items' values. */
    const struct lua_expression *table;
    struct operand_list *items;
};

struct operand_list {
    ARRAY(struct operand) values;
    bool varies;   /* Some of the last may be missing rather than nil. */
    bool is_never; /* They are a call's, which does not return. */
};

struct binding {
    const struct lua_local *local; /* NULL for what a loop holds. */
    struct operand variable;
    const char *buffer; /* Where it keeps a string that is assigned to it. */
};

/* An instance, as a C function. */
struct lowered_function {
    const char *name;
    lua_local_list captures; /* The outer locals that it is passed. */
    bool is_finished;
    bool is_pure;
    bool visits_parent;
    size_t unpaid_calls;
    struct verdict failure; /* Kept, so that each further caller gives up at once. */
};

struct lowering {
    struct arena *arena;
    const struct schema *schema;
    struct inference *inference;
    uint32_t name_count;
    struct text lookups;
    struct map lookups_by_key;
    ARRAY(struct inferred) open_initializers;

    /* The handler in hand. What it has written is dropped if it gives up. */
    struct text prototypes;
    struct text definitions;
    ARRAY(struct instance *) instances;
    jmp_buf *escape;
    struct verdict verdict;
};

/* A C function that is being written. */
struct function {
    struct lowering *lowering;
    struct arena *arena;
    struct instance *instance;
    struct text *code;
    struct text storage; /* Declarations that last for the whole call. */
    size_t storage_bytes;
    struct text regions; /* Those of its free values, as the items of an array of ntl_region. */
    bool needs_regions;
    uint32_t name_count;
    ARRAY(struct binding) bindings;
    struct span span;      /* Of what is being lowered: where a fault or an obstacle is. */
    uint32_t repeats_from; /* The offset from which code may run again in one call. */
    bool has_break;
    /* It cannot fail, and touches nothing of the world but the components that it is given. */
    bool is_pure;
    bool visits_parent;
    size_t unpaid_calls; /* That it makes, directly or not, without taking a step. */
    /* For a batch or a trial: the handler, and the components of its entity that it is given. */
    const struct handler *batched;
    ARRAY(const struct record *) siblings;
    /* A trial works on copies of its component and message, and fails without a word. */
    bool is_trial;
    bool writes_component;
    bool writes_message;
};

/* writer.c */
const char *format(struct function *function, const char *text, ...) PRINTF_LIKE(2, 3) NEVER_NULL;
/* The code without the parentheses around all of it, for a place that needs none. */
const char *bare(struct function *function, const char *code);
const char *new_name(struct function *function, const char *stem);
/* Declares memory that lasts for the whole call, and returns its name. */
const char *new_storage(struct function *function, const struct type *type);
const char *new_slots(struct function *function, const struct type *type, size_t count);
const char *new_buffer(struct function *function, struct inferred text);
const char *new_array(struct function *function, const char *c_type, size_t count, size_t size);
/* Sends the code elsewhere until end_aside(), which returns it: "" if there was none. */
struct text *begin_aside(struct function *function);
const char *end_aside(struct function *function, struct text *outer);
/* Leaves the handler in the VM. */
_Noreturn void give_up(struct function *function, const char *reason, ...) PRINTF_LIKE(2, 3);
_Noreturn void give_up_on_type(struct function *function, struct inferred type);
_Noreturn void give_up_on_field(struct function *function, const struct type *type,
                                const char *name);
/* Notes that the function is not pure, which ends an attempt at a batch. */
void touch_world(struct function *function);
/* These raise an error if `condition` holds, or for NULL always: with a message, or with the
 * context's own error, which the statement `refusal` sets unless it is NULL. */
void raise_if(struct function *function, const char *condition, const char *message);
void refuse_if(struct function *function, const char *condition, const char *refusal);
/* Raises an error that names the operand's type, unless that is one of `kinds`. */
struct operand require(struct function *function, struct operand operand, uint32_t kinds,
                       const char *before, const char *after);
/* The same, in Lua's words for "attempt to index a nil value (local 'x')". */
struct operand require_for(struct function *function, struct operand operand, uint32_t kinds,
                           const char *action);

/* operands.c */
enum form form_of(struct inferred type);
const char *declare_as(struct function *function, struct inferred type, const char *declarator);
struct operand computed(struct inferred type, const char *code);
struct operand computed_truth(const char *code);
struct operand operand_of_known(struct function *function, struct known known);
struct operand nil_operand(void);
struct operand boolean_operand(bool truth);
struct operand temporary(struct function *function, struct inferred type, const char *code);
/* Safe to write twice, though not to keep past a statement that has an effect. */
struct operand reuse(struct function *function, struct operand operand);
/* Safe to keep. */
struct operand hold(struct function *function, struct operand operand);
/* The code that copies a string, if there is one, to `buffer`. */
const char *keep_in(struct function *function, struct operand operand, const char *buffer);
/* The operand in the form of a wider type. */
const char *convert(struct function *function, struct operand operand, struct inferred type);
const char *boxed(struct function *function, struct operand operand);
/* The operand, where it is known to be one of `kinds`. */
struct operand narrow(struct function *function, struct operand operand, uint32_t kinds);
/* A boolean: whether it is one of `kinds`. */
struct operand test_kind(struct function *function, struct operand operand, uint32_t kinds);
struct operand negation(struct function *function, struct operand truth);
const char *kind_of(struct function *function, struct operand operand);
const char *as_real(struct function *function, struct operand number);
/* Raises `message` for a float that equals no integer. */
struct operand as_integer(struct function *function, struct operand number, const char *message);
/* Whether it is an integer that a double holds exactly, with room to add one. */
bool is_small(struct operand operand);
struct inferred joined(struct function *function, struct inferred first, struct inferred second);
/* `condition ? first : second`, in the form of both. */
struct operand choose(struct function *function, const char *condition, struct operand first,
                      struct operand second);

/* expressions.c */
const struct fact *fact_at(const struct function *function,
                           const struct lua_expression *expression);
struct operand lower_value(struct function *function, const struct lua_expression *expression);
/* The type is empty if the code never gets past it, as in `value or error("none")`. */
struct operand lower_any(struct function *function, const struct lua_expression *expression);
/* A boolean, whose type says if it is always the same. */
struct operand lower_condition(struct function *function, const struct lua_expression *expression);
/* It may hold table constructors. */
struct operand_list lower_list(struct function *function, const lua_expression_list *list);
struct operand_list one_result(struct function *function, struct operand operand);
/* The item of a list, with nil past its end. It gives up on a table constructor. */
struct operand operand_at(struct function *function, const struct operand_list *list, size_t index);

/* effects.c */
/* Whether evaluating it may change a variable or a field. */
bool has_effects(const struct function *function, const struct lua_expression *expression);

enum disturbance {
    UNDISTURBED,
    MAY_PACK,       /* By listing an entity's children, which closes the holes among them. */
    MAY_RESTRUCTURE /* By attaching or detaching an entity, or giving one a component. */
};

/* What a turn of a generic `for` that is not its last may do to the hierarchy. */
enum disturbance disturbance_of(const struct function *function, const struct lua_statement *loop);

/* operators.c and comparisons.c */
struct operand lower_unary(struct function *function, const struct lua_expression *expression);
struct operand lower_binary(struct function *function, const struct lua_expression *expression);
struct operand lower_equal(struct function *function, struct operand left, struct operand right);
/* The kinds that the two can have if `<` does not fail: numbers, strings, both or none. */
uint32_t ordered_kinds(struct operand left, struct operand right);
struct operand lower_less(struct function *function, struct operand left, struct operand right,
                          bool or_equal);
/* With a string that spells a number as that number. Any other string stays. */
struct operand coerce(struct function *function, struct operand operand);
struct operand spell(struct function *function, const struct operand_list *pieces);

/* members.c */
struct operand lower_member(struct function *function, const struct lua_expression *expression);
struct operand read_field(struct function *function, const char *lvalue, struct operand holder,
                          const struct type *type, const char *place);
const char *target_of(struct function *function, struct operand reference);
const char *field_of(struct function *function, struct operand reference, const char *c_member);
const char *item_at(struct function *function, struct operand sequence, const char *index);
const char *length_of(struct function *function, struct operand sequence);
const char *place_of(struct operand sequence);
void refuse_key_if(struct function *function, const char *condition, struct operand sequence,
                   struct operand key);
/* The key as a number that is safe to write twice, after raising an error if it is none. */
struct operand require_key(struct function *function, struct operand sequence, struct operand key);
/* The value of `expression`, held for as long as `later`, which may be NULL, takes. */
struct operand lower_before(struct function *function, const struct lua_expression *expression,
                            const struct lua_expression *later);

/* tables.c: `key` may be nil, as it may in Lua. */
struct operand look_up(struct function *function, struct operand table, struct operand key);
struct operand table_length(struct function *function, struct operand table);

/* stores.c */
void store(struct function *function, const char *lvalue, const struct type *type,
           const char *place, struct operand value);
void require_writable(struct function *function, struct operand reference);
struct operand construct(struct function *function, const struct record *record,
                         const struct operand_list *arguments);
/* Stores the table's fields in declared order; one that turns out nil is left alone. Each is also
 * named in `initializer`, unless that is NULL. */
void build_fields(struct function *function, const char *lvalue, const struct record *record,
                  struct operand table, const struct operand *initializer);

/* initializers.c */
void find_open_initializers(struct lowering *lowering);
size_t initializer_count(const struct function *function, struct inferred initializer);
struct operand construct_initializer(struct function *function, const struct record *record,
                                     struct operand table);
/* Gives it an entry for the field that is in `member`: at `position`, unless it is open. */
void name_field(struct function *function, struct operand initializer, const struct field *field,
                const char *member, size_t position);
/* A field that it does not name is nil. */
struct operand read_initializer(struct function *function, struct operand initializer,
                                const char *name);
void change_initializer(struct function *function, struct operand initializer, const char *name,
                        struct operand value);

/* lifetimes.c */
/* An lvalue for a new free value, to be filled before any other Lua is lowered. */
const char *new_free_storage(struct function *function, const struct type *type);
struct operand free_value(struct function *function, const struct type *type, const char *storage);
/* Keeps a stable operand's target from being used again, until the end of the statement. */
void keep_alive(struct function *function, struct operand value);
/* Gives up if the local, once it is assigned the value, could outlast it. */
void check_lifetime(struct function *function, const struct lua_local *local,
                    struct inferred value);
/* A reference as a result. What this function made is copied to its caller's `storage`. */
const char *hand_over(struct function *function, struct operand value);
/* Follows the body, for hand_over(). */
void declare_regions(struct function *function);

/* lists.c: positions count from one, and NULL is the end. */
void store_item(struct function *function, struct operand sequence, struct operand key,
                struct operand value);
/* The operand as a list that may be changed, which the next two need. */
struct operand require_list(struct function *function, struct operand list);
void insert_item(struct function *function, struct operand list, const char *position,
                 struct operand value);
struct operand remove_item(struct function *function, struct operand list, const char *position);

/* variables.c */
struct binding *binding_of(struct function *function, const struct lua_local *local);
/* Binds a local to a C lvalue that exists already. */
void bind(struct function *function, const struct lua_local *local, struct inferred type,
          const char *lvalue);
void declare(struct function *function, const struct lua_local *local, struct operand value);
const char *variable_name(struct function *function, const struct lua_local *local);
struct operand lower_name(struct function *function, const struct lua_expression *name);
/* Returns whether the code after it can be reached. */
bool lower_assignment(struct function *function, const struct lua_statement *statement);

/* statements.c and loops.c: they return whether the code after them can be reached. */
bool lower_block(struct function *function, const struct lua_block *block);
bool lower_loop(struct function *function, const struct lua_statement *statement);
void charge_step(struct function *function);
/* Opens a loop from one to `length`, or for NULL without end. */
struct operand open_indexes(struct function *function, const char *length);

/* calls.c */
struct operand_list lower_call(struct function *function, const struct lua_expression *call);
struct operand_list call_instance(struct function *function, struct instance *callee,
                                  const char *title, const struct operand_list *arguments);
/* In choices.c. */
struct operand_list call_choice(struct function *function, const struct lua_expression *call,
                                struct operand callee, struct operand_list arguments);
void lower_return(struct function *function, const struct operand_list *values);
struct function begin_function(struct lowering *lowering, struct instance *instance);
/* Lowers the body, and returns it with its braces. */
const char *lower_body(struct function *function);

/* One call of a built-in. */
struct invocation {
    struct function *function;
    const struct builtin *builtin;
    struct operand receiver;
    struct operand_list arguments;
};

/* basics.c, math.c and world.c */
struct operand_list lower_builtin(struct invocation *call);
struct operand_list lower_math(struct invocation *call);
struct operand lower_geometry(struct invocation *call);
struct operand_list lower_world_call(struct invocation *call);
struct operand_list lower_host_call(struct function *function, const struct host_function *callee,
                                    const struct operand_list *arguments);
/* An argument, after raising an error unless it is one of `kinds`. `wanted` names those. */
struct operand argument(struct invocation *call, size_t index, uint32_t kinds, const char *wanted);
struct operand number_argument(struct invocation *call, size_t index);
struct operand integer_argument(struct invocation *call, size_t index);
/* Puts `fallback` in place of an argument that is nil or missing, and returns whether it was. */
struct operand default_argument(struct invocation *call, size_t index, struct operand fallback);
/* `number` is the argument at `index`. */
struct operand whole_argument(struct invocation *call, size_t index, struct operand number);
/* The id of the component that an operand names. */
const char *component_id(struct function *function, struct operand name);

/* children.c */
/* Declares the ntl_children that an `e:children()` call gives, and returns its name. */
const char *find_children(struct function *function, const struct lua_expression *call);

/* A C loop over an entity's children that is open. */
struct child_loop {
    struct operand child;
    struct operand index; /* Only if it was asked for. */
    const char *snapshot; /* To be ended after the loop, or NULL. */
};

struct child_loop open_children(struct function *function, const struct lua_statement *loop,
                                const struct lua_expression *call, bool is_indexed);

#endif
