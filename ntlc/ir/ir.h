/* Lua as blocks of instructions in static single assignment form. It has no types: the analysis
 * gives each instruction one for each way in which its function is called. */
#ifndef NTLC_IR_H
#define NTLC_IR_H

#include "frozen.h"
#include "kinds.h"
#include "lua_tree.h"

/* The comments give the operands, and then the member of `as`. Those marked "list" give any number
 * of values, and can only be the operand of an item or the tail of a call, a table or a return. */
#define IR_OPS(X)                                                                            \
    X(CONSTANT, "constant")   /* ; constant */                                               \
    X(GLOBAL, "global")       /* ; name */                                                   \
    X(MODULE, "module")       /* ; library */                                                \
    X(PARAMETER, "parameter") /* ; index */                                                  \
    X(VARARGS, "varargs")     /* list */                                                     \
    X(SELF, "self")           /* the running function */                                     \
    X(UPVALUE, "upvalue")     /* ; index: a value or a cell */                               \
    X(PHI, "phi")             /* one for each predecessor */                                 \
    X(NARROW, "narrow")       /* value; kinds that it is known to have */                    \
    X(NAME, "name")           /* value; the local that now holds it */                       \
    X(CELL, "cell")           /* value, unless it is unset; local */                         \
    X(LOAD, "load")           /* cell */                                                     \
    X(STORE, "store")         /* cell, value; local */                                       \
    X(CLOSURE, "closure")     /* one for each upvalue; function */                           \
    X(BEGIN, "begin")         /* ; made: that table counts as made here, before its items */ \
    X(TABLE, "table")         /* keys and values, items, tail; table */                      \
    X(GET, "get")             /* object, key */                                              \
    X(SET, "set")             /* object, key, value */                                       \
    X(LANE, "lane")           /* vector, value; index: a copy with that lane changed */      \
    X(UNARY, "unary")         /* value; operation */                                         \
    X(BINARY, "binary")       /* left, right; operation: none of > >= ~= .. and or */        \
    X(CONCAT, "concat")       /* two or more */                                              \
    X(CALL, "call")           /* callee, arguments, tail; list */                            \
    X(ITEM, "item")           /* list; index */                                              \
    X(FOR, "for")             /* start, limit, step: the counter of a numeric loop */        \
    X(FOR_TEST, "for_test")   /* counter: whether a turn is left */                          \
    X(FOR_VALUE, "for_value") /* counter */                                                  \
    X(FOR_STEP, "for_step")   /* counter */                                                  \
    X(CAUGHT, "caught")       /* the error that led to this block */                         \
    X(JUMP, "jump")                                                                          \
    X(BRANCH, "branch") /* value; kinds for which it takes the first successor */            \
    X(RETURN, "return") /* values, tail */

enum ir_op {
#define X(op, name) IR_##op,
    IR_OPS(X)
#undef X
};

typedef ARRAY(struct ir_value *) ir_value_list;

/* What is certain of a table from the way in which its constructor and the lines after it are
 * written. */
struct ir_table {
    const struct ir_value *begin;
    uint32_t keyed; /* How many pairs of a key and a value come before the items. */
    /* If it gets a metatable later: the offset in the text before which it has none. */
    uint32_t bare_until;
    string_list fields;  /* Assigned before anything can look at it. */
    bool gets_metatable; /* Likewise. */
    bool clears_fields;  /* It is that of `Name { ... }`, where a literal nil means null. */
};

struct ir_narrowing {
    uint32_t kinds;
    uint32_t depth;              /* How long the chain of them is. */
    struct ir_value *root;       /* What that began with. */
    const struct record *record; /* What `typeof` has given for it, or NULL. */
    const uint32_t *edge_kinds;  /* Where paths meet: the kinds from each predecessor. */
};

/* An instruction, and the value that it gives. */
struct ir_value {
    enum ir_op op;
    uint32_t index; /* Dense within its function. */
    struct ir_block *block;
    struct span span;
    const struct lua_expression *source; /* That it is the value of, or NULL. */
    ir_value_list operands;
    ir_value_list users;
    bool has_tail;     /* The last operand is a list. */
    bool is_raw;       /* It calls no metamethod, and not the prelude. */
    bool is_method;    /* The get or the call of `a:b()`. */
    bool is_loop_item; /* An item of an iterator's results, whose first is not nil. */
    bool is_nil_item;  /* A literal nil in a table constructor. */
    union {
        struct frozen constant;
        const char *name;
        const struct library *library;
        uint32_t index;
        uint32_t kinds;
        enum lua_operator operation;
        const struct lua_local *local;
        struct ir_function *function;
        struct ir_table table;
        struct ir_narrowing narrowing;
        struct ir_value *replacement; /* Of a phi that turned out to choose nothing. */
        const struct ir_value *made;
    } as;
};

struct ir_block {
    uint32_t index; /* Each comes after its predecessors, apart from those that close a loop. */
    ir_value_list phis;
    ir_value_list values; /* The last is a jump, a branch or a return. */
    ARRAY(struct ir_block *) predecessors;
    struct ir_block *successors[2]; /* Those of a branch have no other predecessor. */
    uint32_t edge;                  /* Its place among the predecessors of where it jumps to. */
    struct ir_block *handler;       /* Where an error goes; NULL leaves the function. */
    uint32_t steps;                 /* That its length costs: see lua_steps.h. */
    bool is_loop_header;
    bool is_in_loop;
    const struct ir_value
        *parent; /* Whose children the loop that it heads goes through, or NULL. */
    const struct ir_value *counter; /* Of the numeric loop that it heads, if no loop is inside. */
};

struct ir_function {
    const struct lua_function *source;
    const char *name; /* What it is first assigned to, for people; or NULL. */
    bool is_prelude;
    uint32_t value_count;
    ARRAY(struct ir_block *) blocks;
    /* By the index of an expression: its first value, or NULL if no path leads there. */
    struct ir_value **expressions;
    ARRAY(struct ir_function *) children;
    /* The outer locals that it names, as source->upvalues. A shared one is held through its cell.
     */
    bool *is_shared;
    const bool *has_cell; /* By its own locals. */
};

/* Translates a chunk with the functions inside it. */
struct ir_function *build_ir(struct arena *arena, const struct schema *schema,
                             const struct lua_function *chunk, bool is_prelude);

const char *ir_op_name(enum ir_op op);

/* The value without what branches have found out about it. */
const struct ir_value *ir_unnarrowed(const struct ir_value *value);

static inline struct ir_value *ir_terminator(const struct ir_block *block)
{
    return block->values.items[block->values.count - 1];
}

/* How many operands are single values. */
static inline size_t ir_fixed_count(const struct ir_value *value)
{
    return value->operands.count - value->has_tail;
}

#endif
