/* What bodies that ntlc has compiled to C need of the world. Games do not include this. */
#ifndef NTL_COMPILED_H
#define NTL_COMPILED_H

#include <ntl/compiled_values.h>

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
#define NTL_BEGIN_BODIES                                            \
    NTL_PRAGMA(GCC diagnostic push)                                 \
    NTL_IGNORE_OWN_WARNINGS                                         \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-variable")          \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-but-set-variable")  \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-but-set-parameter") \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-parameter")         \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-function")          \
    NTL_PRAGMA(GCC diagnostic ignored "-Wunused-label")             \
    NTL_PRAGMA(GCC diagnostic ignored "-Wtautological-compare")     \
    NTL_PRAGMA(GCC diagnostic ignored "-Wtype-limits")              \
    NTL_PRAGMA(GCC diagnostic ignored "-Waddress")                  \
    NTL_PRAGMA(GCC diagnostic ignored "-Warray-bounds")             \
    NTL_PRAGMA(GCC diagnostic ignored "-Winfinite-recursion")
#define NTL_END_BODIES NTL_PRAGMA(GCC diagnostic pop)
#else
#define NTL_BEGIN_BODIES
#define NTL_END_BODIES
#endif

static inline double ntl_body_now(const ntl_context *context)
{
    return ((const ntl_context_head *)context)->now;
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

/* Makes the action a runaway for want of stack. Returns false. */
NTL_API NTL_COLD bool ntl_body_overflow(ntl_context *context);

/* Pays for a recursive call. False in a runaway action. */
NTL_INLINE_ALWAYS bool ntl_body_recurse(ntl_context *context)
{
    uintptr_t floor = ((const ntl_context_head *)context)->stack_floor;
    return ntl_body_step(context, 1) &&
           (ntl_body_stack_position() > floor || ntl_body_overflow(context));
}

/* What math.random(0) gives. */
NTL_API int64_t ntl_body_random_bits(ntl_context *context);

/* Writes the values one after another as tostring spells them; they are nil, booleans, numbers or
 * strings, none of them in `buffer`. */
NTL_API ntl_text ntl_body_spell(char *buffer, const ntl_value *values, size_t count);

/* e:child(name) and e:attach(parent, name), for a name that is not terminated. */
NTL_API ntl_status ntl_body_child(ntl_context *context, ntl_entity entity, ntl_text name,
                                  ntl_entity *child);
NTL_API ntl_status ntl_body_attach(ntl_context *context, ntl_entity entity, ntl_entity parent,
                                   ntl_text name);

/* e:attribute(name). A string stays as it is until the outermost delivery ends. */
NTL_API ntl_value ntl_body_attribute(const ntl_context *context, ntl_entity entity, ntl_text name);

/* The number that a string of up to 1,023 bytes stands for in arithmetic, or else the string. */
NTL_API NTL_COLD ntl_value ntl_body_coerce(const ntl_context *context, ntl_value string);

/* For an operator, with its metamethod's name, that has a string and not two numbers. */
NTL_API NTL_COLD void ntl_body_refuse_coercion(ntl_context *context, const char *sign,
                                               const char *event, uint32_t left, uint32_t right);

/* An entity's children, holes and all, for a loop that need not number them. This and a sieve are
 * valid until a child is attached, detached, torn down or given a component, or until
 * ntl_held_children closes the holes. */
typedef struct ntl_walk {
    const ntl_entity *next;
    const ntl_entity *end;
    int64_t count;
} ntl_walk;

NTL_INLINE_ALWAYS ntl_walk ntl_walk_children(const ntl_context *context, ntl_entity entity)
{
    const ntl_node *node = ntl_held_node(context, entity);
    const ntl_brood *brood = node ? node->brood : NULL;
    return brood ? (ntl_walk){&brood->children[brood->first], &brood->children[brood->end],
                              brood->count}
                 : (ntl_walk){0};
}

/* Zero after the last, which is never a hole. */
NTL_INLINE_ALWAYS ntl_entity ntl_walk_next(ntl_walk *walk)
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
typedef struct ntl_sieve {
    ntl_brood *brood;
    uint32_t sets;
    size_t position;
    size_t end;
    uint32_t found; /* a bit for each child from `position` that is yet to be visited */
    int64_t count;  /* of all the children */
} ntl_sieve;

NTL_INLINE_ALWAYS void ntl_sieve_fill(ntl_sieve *sieve)
{
    const ntl_census *census = ntl_census_at(sieve->brood, sieve->position);
    for (uint32_t sets = sieve->sets; sets; sets &= sets - 1) {
        sieve->found |= census->places[__builtin_ctz(sets)];
    }
}

NTL_INLINE_ALWAYS ntl_sieve ntl_sieve_children(const ntl_context *context, ntl_entity entity,
                                               ntl_families families)
{
    const ntl_node *node = ntl_held_node(context, entity);
    ntl_sieve sieve = {.brood = node ? node->brood : NULL, .sets = ntl_census_sets(families)};
    if (sieve.brood) {
        sieve.position = sieve.brood->first & ~(uint32_t)(NTL_CENSUS_PLACES - 1);
        sieve.end = sieve.brood->end;
        sieve.count = sieve.brood->count;
        ntl_sieve_fill(&sieve);
    }
    return sieve;
}

/* Zero after the last. */
NTL_INLINE_ALWAYS ntl_entity ntl_sieve_next(ntl_sieve *sieve)
{
    while (!sieve->found) {
        sieve->position += NTL_CENSUS_PLACES;
        if (!NTL_UNLIKELY(sieve->position < sieve->end)) {
            return 0;
        }
        ntl_sieve_fill(sieve);
    }
    ntl_entity child =
        sieve->brood->children[sieve->position + (uint32_t)__builtin_ctz(sieve->found)];
    sieve->found &= sieve->found - 1;
    NTL_ASSUME(child != 0);
    return child;
}

/* An entity's children as they were when a loop over them began. A loop that is left by a jump
 * need not end its snapshot: the end of the outermost delivery does. */
typedef struct ntl_snapshot {
    size_t first;
    int64_t count;
} ntl_snapshot;

NTL_API ntl_status ntl_snapshot_children(ntl_context *context, ntl_entity entity,
                                         ntl_snapshot *snapshot);
/* `index` counts from one. */
NTL_API ntl_entity ntl_snapshot_at(const ntl_context *context, ntl_snapshot snapshot,
                                   int64_t index);
NTL_API void ntl_snapshot_end(ntl_context *context, ntl_snapshot snapshot);

/* What type() and math.type() say of a kind. */
static inline ntl_text ntl_type_name(uint32_t kind)
{
    return kind == NTL_IS_NIL      ? NTL_TEXT("nil")
           : kind <= NTL_IS_TRUE   ? NTL_TEXT("boolean")
           : kind & NTL_IS_NUMBER  ? NTL_TEXT("number")
           : kind == NTL_IS_STRING ? NTL_TEXT("string")
           : kind == NTL_IS_TABLE  ? NTL_TEXT("table")
                                   : NTL_TEXT("userdata");
}

static inline ntl_text ntl_number_type(uint32_t kind)
{
    return kind == NTL_IS_INTEGER ? NTL_TEXT("integer")
           : kind == NTL_IS_FLOAT ? NTL_TEXT("float")
                                  : (ntl_text){NULL, 0};
}

/* These leave a reason as the context's error. The first puts Lua's name for `kind` between two
 * texts; the second words a store into a field, as ntl_body_refuse_kind does. */
NTL_API NTL_COLD void ntl_body_refuse_operand(ntl_context *context, const char *before,
                                              uint32_t kind, const char *after);
NTL_API NTL_COLD void ntl_body_refuse_value(ntl_context *context, const char *place,
                                            const char *type, uint32_t kind);
NTL_API NTL_COLD void ntl_body_refuse_argument(ntl_context *context, const char *callee,
                                               const char *wanted, uint32_t kind);
NTL_API NTL_COLD void ntl_body_refuse_arithmetic(ntl_context *context, const char *sign,
                                                 uint32_t left, uint32_t right);
NTL_API NTL_COLD void ntl_body_refuse_key(ntl_context *context, const char *place, uint32_t kind,
                                          double real);
NTL_API NTL_COLD void ntl_body_refuse_count(ntl_context *context, const char *place,
                                            uint64_t length, uint32_t count);
NTL_API NTL_COLD void ntl_body_refuse_order(ntl_context *context, uint32_t left, uint32_t right);
NTL_API NTL_COLD void ntl_body_refuse_with(ntl_context *context, ntl_text reason);

/* A compiled function returns false once its error is logged, and so do all that called it. These
 * log it: with the given text, or with the context's error. */
static inline bool ntl_raise(ntl_context *context, const char *file, uint32_t line,
                             const char *text)
{
    ntl_body_fault(context, file, line, text);
    return false;
}

static inline bool ntl_raise_refusal(ntl_context *context, const char *file, uint32_t line)
{
    return ntl_raise(context, file, line, ntl_context_error(context));
}

#endif
