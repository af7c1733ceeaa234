/* Lua's values, and the heap of those that compiled bodies make. Games do not include this.
 *
 * Where ntlc knows a value's kind it uses the plain C type, and elsewhere ntl_value. No value
 * outlives the handler that made it. The collector finds those in use by looking at the stack. */
#ifndef NTL_COMPILED_VALUES_H
#define NTL_COMPILED_VALUES_H

#include <ntl/compiled_numbers.h>
#include <ntl/generated.h>
#include <ntl/vector.h>

#include <string.h>

/* Its bytes need not be terminated, and may be a part of another string's. */
typedef struct ntl_string {
    uint32_t length;
    uint32_t hash; /* zero until it is needed; NTL_UNKEPT_HASH in one that cannot be written */
    const char *bytes;
} ntl_string;

enum {
    NTL_UNKEPT_HASH = 1
};

/* The start of a table or a closure. */
typedef struct ntl_object {
    uint32_t index;  /* of its layout, with NTL_FROZEN; or the number of its function */
    uint32_t serial; /* when it was made, if it can be a key */
} ntl_object;

/* What a reference leads to, and what errors call that. */
typedef struct ntl_referent {
    const ntl_type *type;
    const char *owner;
    const char *field; /* or NULL */
    ntl_id id;         /* of a whole component or message; else zero */
    bool is_read_only;
    bool is_initializer; /* a bool for each field follows the struct */
    bool is_stored;      /* it is read-only since it lies in a stored message */
} ntl_referent;

/* A reference that is tagged, or must follow what it holds through stores, inserts and sorts. */
typedef struct ntl_reference {
    ntl_part_ref part;
    ntl_referent referent;
    uint32_t serial; /* when it was made, or got a copy of its own */
    /* For ordering keys: what it was found to be a part of, when its address was `located`. */
    ntl_id component;
    ntl_entity entity;
    const unsigned char *located;
} ntl_reference;

/* It is zero for nil and booleans. A vec3 or a vec4 is a pointer to an ntl_vec4. */
typedef union ntl_payload {
    int64_t integer; /* also an entity, or the id of a prototype or a declaration */
    double real;
    const void *pointer;
    ntl_vec2 vec2;
} ntl_payload;

typedef struct ntl_value {
    uint64_t kind; /* With padding after it, GCC would copy values through memory, and stall. */
    ntl_payload as;
} ntl_value;

/* Any number of arguments or results. */
typedef struct ntl_values {
    const ntl_value *items;
    int64_t count;
} ntl_values;

NTL_INLINE_SMALL ntl_value ntl_box_kind(uint64_t kind)
{
    return (ntl_value){kind, {0}};
}

NTL_INLINE_SMALL ntl_value ntl_box_integer(int64_t integer)
{
    return (ntl_value){NTL_INTEGER, {integer}};
}

NTL_INLINE_SMALL ntl_value ntl_box_real(double real)
{
    return (ntl_value){NTL_FLOAT, {.real = real}};
}

NTL_INLINE_SMALL ntl_value ntl_box_number(ntl_number number)
{
    return number.kind == NTL_FLOAT ? ntl_box_real(number.real)
                                    : (ntl_value){number.kind, {number.integer}};
}

NTL_INLINE_SMALL ntl_value ntl_box_object(uint64_t kind, const void *pointer)
{
    ntl_value value = {kind, {0}};
    value.as.pointer = pointer;
    return value;
}

/* In these two, zero is nil. */
NTL_INLINE_SMALL ntl_value ntl_box_handle(uint64_t kind, uint64_t handle)
{
    return (ntl_value){handle ? kind : NTL_NIL, {(int64_t)handle}};
}

NTL_INLINE_SMALL ntl_value ntl_box_pointer(uint64_t kind, const void *pointer)
{
    return ntl_box_object(pointer ? kind : NTL_NIL, pointer);
}

NTL_INLINE_SMALL ntl_value ntl_box_vec2(ntl_vec2 vector)
{
    return (ntl_value){NTL_VEC2, {.vec2 = vector}};
}

/* Each of these three takes nil and booleans too. */
NTL_INLINE_SMALL ntl_number ntl_unbox_integer(ntl_value value)
{
    return (ntl_number){value.kind, value.as.integer, ntl_real_of(value.as.integer)};
}

NTL_INLINE_SMALL ntl_number ntl_unbox_real(ntl_value value)
{
    return (ntl_number){value.kind, 0, value.as.real};
}

NTL_INLINE_SMALL ntl_number ntl_unbox_number(ntl_value value)
{
    return value.kind == NTL_FLOAT ? ntl_unbox_real(value) : ntl_unbox_integer(value);
}

NTL_INLINE_SMALL ntl_vec4 ntl_widen_vec3(ntl_vec3 vector)
{
    return (ntl_vec4){vector.x, vector.y, vector.z, 0};
}

NTL_INLINE_SMALL ntl_vec4 ntl_unbox_vec4(ntl_value value)
{
    return *(const ntl_vec4 *)value.as.pointer;
}

NTL_INLINE_SMALL ntl_vec3 ntl_unbox_vec3(ntl_value value)
{
    ntl_vec4 lanes = ntl_unbox_vec4(value);
    return (ntl_vec3){lanes.x, lanes.y, lanes.z};
}

/* Nil past the end. */
NTL_INLINE_SMALL ntl_value ntl_value_at(ntl_values values, int64_t index)
{
    return index < values.count ? values.items[index] : ntl_box_kind(NTL_NIL);
}

NTL_INLINE_SMALL ntl_values ntl_values_from(ntl_values values, int64_t first)
{
    return first < values.count ? (ntl_values){values.items + first, values.count - first}
                                : (ntl_values){0};
}

/* A copy of both on the heap. */
NTL_API ntl_values ntl_join_values(ntl_context *context, ntl_values first, ntl_values rest);

/* As `rawequal`. */
__attribute__((pure)) NTL_API bool ntl_values_equal_slowly(ntl_value a, ntl_value b);

NTL_INLINE_SMALL bool ntl_value_equal(ntl_value a, ntl_value b)
{
    const uint32_t by_bits = 1 << NTL_NIL | 1 << NTL_FALSE | 1 << NTL_TRUE | 1 << NTL_INTEGER |
                             1 << NTL_ENTITY | 1 << NTL_PROTOTYPE | 1 << NTL_DECLARATION |
                             1 << NTL_TABLE | 1 << NTL_FUNCTION;
    if (a.kind == b.kind && (by_bits >> a.kind & 1)) {
        return a.as.integer == b.as.integer;
    }
    return (a.kind == b.kind || a.kind + b.kind == NTL_INTEGER + NTL_FLOAT) &&
           ntl_values_equal_slowly(a, b);
}

/* Whether they are plain values that nothing could tell apart. */
static inline bool ntl_value_is_same(ntl_value a, ntl_value b)
{
    return a.kind == b.kind && a.kind <= NTL_STRING && ntl_value_equal(a, b) &&
           (a.kind == NTL_STRING || a.as.integer == b.as.integer);
}

/* The heap. Memory from it is zeroed. Running out of it is a runaway, which jumps to the innermost
 * ntl_run_on_heap, so no caller checks. */

enum {
    NTL_HEAP_GRAIN = 8,
    NTL_HEAP_MOST_QUICK_BYTES = 256,
    NTL_HEAP_QUICK_CLASSES = NTL_HEAP_MOST_QUICK_BYTES / NTL_HEAP_GRAIN + 1,
    NTL_HEAP_CLASSES = NTL_HEAP_QUICK_CLASSES + 9
};

/* Free objects of one size, one after another. */
typedef struct ntl_free_run {
    unsigned char *next;
    unsigned char *end;
} ntl_free_run;

typedef struct ntl_heap_head {
    ntl_free_run runs[2][NTL_HEAP_CLASSES]; /* by whether they may hold pointers, then by size */
    uint32_t serial;
} ntl_heap_head;

__attribute__((malloc, returns_nonnull)) NTL_API void *
ntl_allocate_slowly(ntl_context *context, size_t size, bool has_pointers);

NTL_INLINE_SMALL void *ntl_allocate_object(ntl_context *context, size_t size, bool has_pointers)
{
    size_t grains = size <= 2 * NTL_HEAP_GRAIN ? 2 : (size + NTL_HEAP_GRAIN - 1) / NTL_HEAP_GRAIN;
    if (size <= NTL_HEAP_MOST_QUICK_BYTES) {
        ntl_free_run *run = &((ntl_context_head *)context)->heap->runs[has_pointers][grains];
        unsigned char *object = run->next;
        if (!NTL_RARELY(object == run->end)) {
            run->next = object + grains * NTL_HEAP_GRAIN;
            NTL_ASSUME(object != NULL);
            return object;
        }
    }
    return ntl_allocate_slowly(context, size, has_pointers);
}

NTL_INLINE_SMALL uint32_t ntl_next_serial(ntl_context *context)
{
    return ++((ntl_context_head *)context)->heap->serial;
}

NTL_INLINE_SMALL ntl_value ntl_box_vector(ntl_context *context, uint64_t kind, ntl_vec4 vector)
{
    ntl_vec4 *lanes = ntl_allocate_object(context, sizeof *lanes, false);
    *lanes = vector;
    return ntl_box_pointer(kind, lanes);
}

/* The one reference to what is at the address; NULL for NULL. */
NTL_API ntl_reference *ntl_hold(ntl_context *context, const void *address,
                                const ntl_referent *referent);

/* Makes a part read-only if the whole is. It may be NULL. */
static inline ntl_reference *ntl_as_part_of(const ntl_reference *whole, ntl_reference *part)
{
    if (part && whole->referent.is_read_only) {
        part->referent.is_read_only = true;
        part->referent.is_stored = whole->referent.is_stored;
    }
    return part;
}

/* A library's table cannot hold the address of `globals`, and has none in its place. */
static inline ntl_value ntl_with_globals(ntl_context *context, ntl_value value)
{
    const ntl_reference *reference = value.as.pointer;
    return value.kind != NTL_REFERENCE || reference->part.address
               ? value
               : ntl_box_object(NTL_REFERENCE,
                                ntl_hold(context, ((ntl_context_head *)context)->globals,
                                         &reference->referent));
}

/* Makes one in `room`, for a call that neither keeps it nor changes any field. */
static inline ntl_reference *ntl_lend(ntl_reference *room, const void *address,
                                      const ntl_referent *referent)
{
    *room = (ntl_reference){{.address = (unsigned char *)address, .type = referent->type},
                            .referent = *referent};
    return address ? room : NULL;
}

NTL_INLINE_SMALL void *ntl_address_of(const ntl_reference *reference)
{
    return reference ? reference->part.address : NULL;
}

/* What the handlers of one generated file share. */
typedef struct ntl_program {
    const struct ntl_layout *layouts;
    /* Puts an error into words, or gives NULL. May be NULL, if every error is a string. */
    const ntl_string *(*describe_error)(ntl_context *context, ntl_value error);
} ntl_program;

typedef bool ntl_heap_handler(ntl_context *context, ntl_entity entity, void *self, void *message);

/* Runs a handler that may allocate. Logs its error, and returns false, if it fails. */
NTL_API bool ntl_run_on_heap(ntl_context *context, ntl_entity entity, void *self, void *message,
                             ntl_heap_handler *handler, const ntl_program *program);

#endif
