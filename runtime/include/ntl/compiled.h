/* What bodies that ntlc has compiled to C need of the world. Games do not include this. */
#ifndef NTL_COMPILED_H
#define NTL_COMPILED_H

#include <ntl/body_find.h>
#include <ntl/compiled_growing.h>
#include <ntl/compiled_prototypes.h>
#include <ntl/compiled_strings.h>
#include <ntl/compiled_tables.h>
#include <ntl/compiled_waiting.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "compiled handlers need IEEE arithmetic: build this file with -fno-fast-math"
#endif

/* Lua may leave a variable unread, compare a value with itself or recurse without end, and a C
 * compiler cannot always see that a checked index is in range, or that a result which is in the
 * callee's frame is copied. None of it is the user's to mend. */
#define NTL_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define NTL_IGNORE_OWN_WARNINGS                                       \
    NTL_PRAGMA(clang diagnostic ignored "-Wself-assign")              \
    NTL_PRAGMA(clang diagnostic ignored "-Wparentheses-equality")     \
    NTL_PRAGMA(clang diagnostic ignored "-Wconstant-logical-operand") \
    NTL_PRAGMA(clang diagnostic ignored "-Wconstant-conversion")      \
    NTL_PRAGMA(clang diagnostic ignored "-Wliteral-conversion")       \
    NTL_PRAGMA(clang diagnostic ignored "-Wxor-used-as-pow")          \
    NTL_PRAGMA(clang diagnostic ignored "-Wunneeded-internal-declaration")
#define NTL_ROWS_ARE_INDEPENDENT
#elif defined(__GNUC__)
#define NTL_IGNORE_OWN_WARNINGS                                \
    NTL_PRAGMA(GCC diagnostic ignored "-Wpragmas")             \
    NTL_PRAGMA(GCC diagnostic ignored "-Wbool-compare")        \
    NTL_PRAGMA(GCC diagnostic ignored "-Wdangling-pointer")    \
    NTL_PRAGMA(GCC diagnostic ignored "-Wmaybe-uninitialized") \
    NTL_PRAGMA(GCC diagnostic ignored "-Wstringop-overflow")   \
    NTL_PRAGMA(GCC diagnostic ignored "-Wstringop-overread")   \
    NTL_PRAGMA(GCC diagnostic ignored "-Wnonnull")
#define NTL_ROWS_ARE_INDEPENDENT NTL_PRAGMA(GCC ivdep)
#else
#define NTL_ROWS_ARE_INDEPENDENT
#endif

#ifdef __GNUC__
#define NTL_BEGIN_BODIES                                              \
    NTL_PRAGMA(GCC diagnostic push)                                   \
    NTL_IGNORE_OWN_WARNINGS                                           \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-variable")            \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-but-set-variable")    \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-but-set-parameter")   \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-parameter")           \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-function")            \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-label")               \
    NTL_PRAGMA(GCC diagnostic ignored "-Wtautological-compare")       \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-const-variable")      \
    NTL_PRAGMA(GCC diagnostic ignored "-Wuninitialized")              \
    NTL_PRAGMA(GCC diagnostic ignored "-Wshadow")                     \
    NTL_PRAGMA(GCC diagnostic ignored "-Wmissing-braces")             \
    NTL_PRAGMA(GCC diagnostic ignored "-Wmissing-field-initializers") \
    NTL_PRAGMA(GCC diagnostic ignored "-Wmisleading-indentation")     \
    NTL_PRAGMA(GCC diagnostic ignored "-Wtype-limits")                \
    NTL_PRAGMA(GCC diagnostic ignored "-Waddress")                    \
    NTL_PRAGMA(GCC diagnostic ignored "-Warray-bounds")               \
    NTL_PRAGMA(GCC diagnostic ignored "-Winfinite-recursion")
#define NTL_END_BODIES NTL_PRAGMA(GCC diagnostic pop)
#else
#define NTL_BEGIN_BODIES
#define NTL_END_BODIES
#endif

/* Without optimization, each Lua local is also kept under its own name, for a debugger. */
#ifdef __OPTIMIZE__
#define NTL_SHOW(...)
#else
#define NTL_SHOW(...) __VA_ARGS__;
#endif

#if defined(__OPTIMIZE__) && !defined(__clang__)
#define NTL_HUGE           \
    static __attribute__(( \
        noinline, optimize("O1", "fp-contract=off", "no-tree-dse", "no-dse", "no-tree-pta")))
#else
#define NTL_HUGE static
#endif

#define NTL_UNREACHABLE() __builtin_unreachable()

/* A compiled function that fails returns with `ok` false, and so do all that called it, until one
 * catches the error or the handler reports it. The error is the context's, unless it was raised as
 * a value. */

/* These two give the context an error. The second puts the value's type between two texts. */
NTL_API NTL_COLD void ntl_fail(ntl_context *context, const char *text);
NTL_API NTL_COLD void ntl_fail_on_value(ntl_context *context, const char *before, ntl_value value,
                                        const char *after);

NTL_API NTL_COLD void ntl_fail_to_order(ntl_context *context, uint64_t left, uint64_t right);

/* As `error`. */
NTL_API NTL_COLD void ntl_raise_value(ntl_context *context, ntl_value error, int64_t level);

/* Lets the error that was caught last go on, as that value, after a variable has been closed. */
NTL_API NTL_COLD void ntl_resume_error(ntl_context *context, ntl_value error);

/* An xpcall's function sees an error once, and before anything is closed. */
NTL_API bool ntl_was_handled(const ntl_context *context);
NTL_API const ntl_object *ntl_swap_error_handler(ntl_context *context, const ntl_object *handler);

/* Tells which line the error has passed on its way out. */
NTL_API NTL_COLD void ntl_unwind(ntl_context *context, uint64_t body, uint32_t line_index);
NTL_API NTL_COLD void ntl_unwind_if_first(ntl_context *context, uint64_t body, uint32_t line_index);

/* Each of these ends the error. The first gives it as pcall does, but not in a runaway action. The
 * second logs it and returns false. */
NTL_API NTL_COLD bool ntl_catch(ntl_context *context, ntl_value *error);
NTL_API NTL_COLD bool ntl_report_error(ntl_context *context);
NTL_API NTL_COLD void ntl_forget_error(ntl_context *context);

/* For what is rare, compiled code has the VM run a line of Lua, which is a string constant. It gets
 * the arguments as `...`, with a copy of each table. A count below zero is a failure. */
NTL_API ntl_values ntl_interpret(ntl_context *context, const char *script, ntl_values arguments);

/* For a script that is certain to fail: it words the error, and needs no heap. */
NTL_API NTL_COLD void ntl_fail_in_vm(ntl_context *context, const char *script,
                                     ntl_values arguments);

/* Stores as the VM does. With no address, it only words the error. */
NTL_API bool ntl_store_in_vm(ntl_context *context, const ntl_referent *field, void *address,
                             ntl_value value);

/* Stores a table's fields in a new struct or initializer. */
NTL_API bool ntl_construct_in_vm(ntl_context *context, const ntl_referent *whole, void *address,
                                 ntl_value table);

enum {
    /* A function counts the turns of its loops in a variable, and pays for so many at once. */
    NTL_TURNS_PER_PAYMENT = 256
};

/* Returns what to count on from, which is above zero near the end of the budget; or -1 in a
 * runaway. */
NTL_API int64_t ntl_pay_for_turns(ntl_context *context, int64_t turns);

NTL_INLINE_SMALL void ntl_note_turns(ntl_context *context, int64_t turns)
{
    ((ntl_context_head *)context)->steps -= turns;
}

static inline double ntl_body_now(const ntl_context *context)
{
    return ntl_body_storage(context)->now;
}

static inline void *ntl_body_globals(const ntl_context *context)
{
    return ((const ntl_context_head *)context)->globals;
}

/* Whether a status is an error in Lua. A gone entity or a missing component is an answer. */
static inline bool ntl_is_error(ntl_status status)
{
    return status > NTL_MISSING;
}

NTL_API bool ntl_body_check_recursion(ntl_context *context);

/* Pays for a recursive call. False in a runaway action. */
NTL_INLINE_SMALL bool ntl_body_recurse(ntl_context *context)
{
    uintptr_t floor = ((const ntl_context_head *)context)->stack_floor;
    ntl_note_turns(context, 1);
    return !NTL_RARELY(!ntl_body_has_steps(context, 0) || ntl_body_stack_position() <= floor) ||
           ntl_body_check_recursion(context);
}

/* C need not make a tail call a jump. So once the stack is deep, a function that such calls lead to
 * puts itself off: it keeps its arguments and fails without an error. The nearest caller that made
 * no tail call then resumes it. */
typedef struct ntl_deferred {
    void (*resume)(void); /* really of the context and this, and giving the function's results */
} ntl_deferred;

NTL_INLINE_SMALL bool ntl_is_stack_deep(const ntl_context *context)
{
    return NTL_RARELY(ntl_body_stack_position() < ((const ntl_context_head *)context)->tail_floor);
}

/* Room for the arguments, which begins with an ntl_deferred; NULL in a call that is being resumed.
 */
NTL_API void *ntl_defer(ntl_context *context, size_t size, void (*resume)(void));

/* NULL if the failure is an error. */
NTL_API const ntl_deferred *ntl_take_deferred(ntl_context *context);

/* math.random(high), which is not negative. */
NTL_API int64_t ntl_body_random_up_to(ntl_context *context, int64_t high);

static inline bool ntl_body_unpost(ntl_context *context, ntl_timer timer)
{
    return timer && ntl_context_unpost(context, timer);
}

/* The name of a child holds no zero byte. That of `attach` may be NULL. */
NTL_API ntl_entity ntl_body_child(ntl_context *context, ntl_entity entity, const ntl_string *name);
NTL_API bool ntl_body_attach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                             const ntl_string *name);

/* A string is made in `room`. Its bytes stay as they are until the outermost delivery ends. */
NTL_API ntl_value ntl_body_attribute(const ntl_context *context, ntl_entity entity,
                                     const ntl_string *name, ntl_string *room);

/* Appends what a component or an initializer sets, and returns the new count. */
NTL_API size_t ntl_add_initializer(ntl_initializer *initializers, size_t count,
                                   const ntl_reference *component);

/* A list's length, which C code may have set too high. */
static inline int64_t ntl_list_length(uint32_t count, uint32_t capacity)
{
    return count < capacity ? count : capacity;
}

static inline bool ntl_is_index(int64_t index, int64_t length)
{
    return (uint64_t)index - 1 < (uint64_t)length;
}

/* Makes room for an item at a position from zero, in a list that is not full, and returns it. */
NTL_API void *ntl_list_open(ntl_context *context, const ntl_type *list, void *address,
                            uint32_t position);

/* Takes out the item at a position from zero. False in a runaway. */
NTL_API bool ntl_list_close(ntl_context *context, const ntl_type *list, void *address,
                            uint32_t position);

/* For table.sort, which orders a table of the indexes of a copy. They fail as the VM does. */
NTL_API bool ntl_reference_check_writable(ntl_context *context, const ntl_reference *sequence);
NTL_API bool ntl_reference_rearrange(ntl_context *context, const ntl_reference *sequence,
                                     const ntl_reference *original, const void *order);

/* An entity's children, holes and all, for a loop that need not number them. This and a child
 * filter are valid until a child is attached, detached, torn down or given a component, or until
 * ntl_held_children closes the holes. */
typedef struct ntl_walk {
    const ntl_entity *next;
    const ntl_entity *end;
    int64_t count;
} ntl_walk;

NTL_INLINE_SMALL ntl_walk ntl_walk_children(const ntl_context *context, ntl_entity entity)
{
    const ntl_node *node = ntl_held_node(context, entity);
    const ntl_child_list *list = node ? node->list : NULL;
    return list ? (ntl_walk){&list->children[list->first], &list->children[list->end], list->count}
                : (ntl_walk){0};
}

/* Zero after the last, which is never a hole. */
NTL_INLINE_SMALL ntl_entity ntl_walk_next(ntl_walk *walk)
{
    if (walk->next == walk->end) {
        return 0;
    }
    while (!*walk->next) {
        walk->next++;
    }
    return *walk->next++;
}

/* Visits, in order, the children that may be of some families. */
typedef struct ntl_filter {
    ntl_child_list *list;
    uint32_t sets;
    size_t position;
    size_t end;
    uint32_t found; /* a bit for each child from `position` that is yet to be visited */
    int64_t count;  /* of all the children */
} ntl_filter;

NTL_INLINE_SMALL void ntl_filter_fill(ntl_filter *filter)
{
    const ntl_family_index *index = ntl_family_index_at(filter->list, filter->position);
    for (uint32_t sets = filter->sets; sets; sets &= sets - 1) {
        filter->found |= index->places[__builtin_ctz(sets)];
    }
}

NTL_INLINE_SMALL ntl_filter ntl_filter_children(const ntl_context *context, ntl_entity entity,
                                                ntl_families families)
{
    const ntl_node *node = ntl_held_node(context, entity);
    ntl_filter filter = {.list = node ? node->list : NULL, .sets = ntl_family_index_sets(families)};
    if (filter.list) {
        filter.position = filter.list->first & ~(uint32_t)(NTL_INDEX_PLACES - 1);
        filter.end = filter.list->end;
        filter.count = filter.list->count;
        ntl_filter_fill(&filter);
    }
    return filter;
}

/* Zero after the last. */
NTL_INLINE_SMALL ntl_entity ntl_filter_next(ntl_filter *filter)
{
    while (!filter->found) {
        filter->position += NTL_INDEX_PLACES;
        if (!NTL_UNLIKELY(filter->position < filter->end)) {
            return 0;
        }
        ntl_filter_fill(filter);
    }
    ntl_entity child =
        filter->list->children[filter->position + (uint32_t)__builtin_ctz(filter->found)];
    filter->found &= filter->found - 1;
    NTL_ASSUME(child != 0);
    return child;
}

/* An entity's children as they were when a loop over them began. A loop that is left by a jump
 * need not end its snapshot: the end of the outermost delivery does. */
typedef struct ntl_snapshot {
    size_t first;
    size_t next;
    int64_t count;
} ntl_snapshot;

NTL_API ntl_status ntl_snapshot_children(ntl_context *context, ntl_entity entity,
                                         ntl_snapshot *snapshot);

/* Zero after the last. */
NTL_API ntl_entity ntl_snapshot_next(const ntl_context *context, ntl_snapshot *snapshot);
NTL_API void ntl_snapshot_end(ntl_context *context, const ntl_snapshot *snapshot);

#endif
