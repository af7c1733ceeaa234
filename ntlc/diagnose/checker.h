/* The state of the checks.
 *
 * The checks walk the syntax tree of each instance, since messages quote the source, and ask the
 * analysis for each expression's type. They follow calls, to know which call leads to a mistake. */
#ifndef NTLC_CHECKER_H
#define NTLC_CHECKER_H

#include "findings.h"
#include "suggestion.h"

/* Where a value has come from. */
enum {
    /* Through a table made at run time, `...` or pcall. Such a table may be meant for other values
     * too, so the checks treat these as unknown. */
    IS_INDIRECT = 1 << 0,
    IS_FRESH_ARRAY = 1 << 1, /* From `e:children()` or `emitted(...)`, whose items are known. */
    IS_PARSED = 1 << 2,      /* Parsed from text, so it is not reported as a fraction. */
};

struct variable {
    uint8_t marks;
    /* Its type comes from one call's arguments, so the code may well be meant for others too. */
    bool is_call_specific;
    /* Another call could give it another type. That is so of `who`, but hardly of `who.Health`. */
    bool may_vary;
};

/* What may keep code from running with a call's arguments, from the least likely to the most. */
enum guard {
    GUARD_NONE,
    GUARD_STATE,  /* A test of the game's state, or for nil. */
    GUARD_CHOICE, /* The function is one of several in a table. */
    GUARD_TAG,    /* A test that may tell types apart, such as `if form == "text"`. */
};

/* What makes a mistake less certain throughout an instance. */
enum {
    IN_LIBRARY = 1 << 0, /* The code may be meant for the time before the library is frozen. */
    IN_PCALL = 1 << 1,   /* It is in a function that is written straight into one. */
    IN_CHOICE = 1 << 2,  /* It, or a caller, was chosen at run time. */
    IN_BRANCH = 1 << 3,  /* A caller had branched. */
    IN_MENDED = 1 << 4,  /* The chunk is a guess at text with errors, so nothing is reported. */
};

/* How an instance is reached. */
struct entry {
    struct function_instance *instance;
    struct span call;  /* Or nowhere. */
    uint64_t indirect; /* A bit for each such parameter. The last stands for all further ones. */
    uint8_t exemptions;
    enum guard guard;
};

struct checked_instance {
    struct checked_function *function;     /* NULL in the prelude. */
    const struct function_instance *outer; /* That made its closure; NULL if a library did. */
    instance_list callers;
    bool is_used;
    bool is_incomplete; /* It, or something that it calls, leaves code to the lenient analysis. */
    bool is_searched;   /* For a pcall. */
    bool calls_pcall;

    struct entry weakest;       /* The weakest guard and the fewest exemptions of any entry. */
    bool is_called;             /* By real code, and not only with unknown arguments. */
    struct variable *variables; /* As the function's locals; NULL until it is checked. */
    uint8_t *marks;             /* By an expression's index. */
    uint8_t result_marks;
    const struct lua_expression *nil_use; /* Where a parameter that is nil makes every call fail. */
    ARRAY(uint32_t) reached;              /* Where its instructions that can run start, sorted. */
};

/* What belongs to the function being checked, and is put aside for one that it calls. */
struct frame {
    struct entry entry;
    const struct lua_block *block; /* The innermost. */
    struct span operation;         /* The text that holds the instruction at hand. */
    bool is_call_specific;         /* The statement or condition has read such a variable. */
    bool reads_tag;                /* It has read a value that may tell argument types apart. */
    bool may_vary;                 /* Of the expression at hand: see struct variable. */
    bool lacks_name;               /* The diagnostic at hand is about an unknown member. */
    enum guard guard;              /* Of the branches that lead here. */
    uint32_t exits;                /* How many ways out of a block have been passed. */
    bool has_branched;             /* What follows may not run in every call. */
    bool asks_types;               /* It has called type(). */
    bool holds_part;               /* A local holds a struct, an array or a list of a field. */
    /* Its value is only tested, so it may well be a member that does not exist. */
    const struct lua_expression *tested;
};

/* The stores for which it is not known in which field of a component they lie. */
struct stores {
    struct map types; /* Structs, arrays and lists, by name. */
    struct map names; /* Of fields, where the record is unknown. */
    bool has_unknown_part;
    bool has_message; /* One of them may be in a stored message. */
};

struct checker {
    struct findings *findings;
    const struct schema *schema;
    const struct frozen_library *libraries;
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct diagnostics discarded; /* Takes those that are not to be reported. */
    struct diagnostics held;      /* Takes those that wait until all calls are known. */
    struct map deferred_by_place;
    ARRAY(struct deferred_diagnostic *) deferred;
    struct vocabulary *vocabulary;

    struct frame frame;
    ARRAY(struct entry) postponed; /* Calls that nest too deep to follow at once. */
    uint32_t nesting;              /* Of blocks and expressions, through all calls. */
    bool is_in_test;
    struct stores stores;
};

/* The values of a call's arguments, without a method's receiver. */
struct arguments {
    const struct lua_expression *call;
    size_t count;
    size_t least;
    bool is_open; /* Any number may follow. */
};

/* Offers the names of a list of declarations. */
#define OFFER_ALL(suggestion, list)                                        \
    for (size_t i = 0; (suggestion)->is_wanted && i < (list).count; i++) { \
        suggestion_offer(suggestion, (list).items[i]->declaration.name);   \
    }

#endif
