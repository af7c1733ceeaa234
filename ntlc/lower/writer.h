/* One function as it is written: lines of code, variables and failures. */
#ifndef NTLC_LOWER_WRITER_H
#define NTLC_LOWER_WRITER_H

#include "forms.h"

/* Its code has no effect, and is cheap enough to repeat. The type may be narrower than the form. */
struct operand {
    struct value_type type;
    enum form form;
    const char *code;
};

/* Arguments or results. */
struct operands {
    ARRAY(struct operand) items;
    size_t least;
    const char *count; /* How many of the items are there; NULL if all are. */
    const char *rest;  /* The ntl_values that follow, or NULL. Then all of the items are there. */
};

/* What a function's code, with all that it calls, was found to do as it was written. */
struct behavior {
    bool may_fail;
    bool may_run_long; /* It has a loop or a recursion, or a great many calls. */
    bool allocates;
    bool uses_world; /* Beyond what it is given. */
    bool visits_parent;
    ARRAY(const struct type *) written_types;   /* Of the references that it stores through. */
    ARRAY(const struct field *) indexed_fields; /* Those that it may store in. */
};

struct written_instance {
    const char *name;
    const char *results; /* The C type. */
    bool is_finished;
    bool is_small;
    bool is_empty; /* It does nothing, and its types tell its results. */
    size_t size;   /* In statements, with those of the small functions that it calls. */
    size_t weight; /* The statements that one call may run without paying a step. */
    struct behavior behavior;
    remark_list remarks;
    ARRAY(struct function_instance *) callees;
    uint32_t mark;
};

struct writer {
    struct unit *unit;
    struct arena *arena;
    struct function_instance *instance;
    struct written_instance *written;
    bool is_speculative; /* An error only makes it fail, and leaves no trace. */
    struct text variables;
    struct text
        owners; /* Declared after those, so that they are released while those still last. */
    struct text code;
    const struct ir_value *value; /* At hand. */
    uint32_t line;                /* That the next line of code will have. */
    uint32_t name_count;
    size_t stack_bytes;
    struct operand *operands; /* By instruction. */
    struct operands *lists;   /* Likewise. */
    bool *is_jumped_to;       /* By block. */
    struct map shown;         /* Each name that a debugger sees, as an operand. */
    bool counts_turns;
    bool has_failure_label;
    record_list siblings; /* The other components that a row of a batch is given. */
};

const char *spell(struct writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

/* A line of C, at the Lua line of the instruction at hand. The others begin and end a block. */
void put(struct writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
void open_block(struct writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
void put_else(struct writer *writer, const char *condition);
void close_block(struct writer *writer);

/* Declares a variable, and returns its name. The second gives it a value too. */
const char *new_variable(struct writer *writer, const char *c_type, const char *stem);
const char *put_variable(struct writer *writer, const char *c_type, const char *code);

/* A pointer to memory, on the stack if it `is_local` and small. Only the heap's is zeroed. */
const char *new_storage(struct writer *writer, const char *c_type, size_t size, bool is_local,
                        bool has_pointers);

/* Fails if the condition holds, or always for NULL. `action` gives the context the error; without
 * one, it has that already. */
void fail_if(struct writer *writer, const char *condition, const char *action);
void fail_with_text(struct writer *writer, const char *condition, const char *text);

/* Those of ntl_unwind, for the instruction at hand. */
const char *place_arguments(struct writer *writer);

/* Runs the statements and leaves as a failure does. */
void leave_if(struct writer *writer, const char *condition, const char *statements);

/* Leaves for a callee that has failed, without adding this line to the traceback. */
void pass_failure_if(struct writer *writer, const char *condition);

/* As Lua's errors have it: " (field 'x')", or nothing. `source` may be NULL. */
const char *variable_name(struct writer *writer, const struct lua_expression *source);

void note_written_type(struct writer *writer, const struct type *type);
void add_remark(struct writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

static inline struct value_fact *fact_at_hand(const struct writer *writer)
{
    return fact_in(writer->instance, writer->value);
}

static inline struct operand operand_at(const struct writer *writer, size_t index)
{
    return writer->operands[writer->value->operands.items[index]->index];
}

void add_condition(struct text *conditions, const char *condition);

void put_return(struct writer *writer, const char *code);

#endif
