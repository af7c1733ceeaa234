/* Lua's values and operators, for bodies that ntlc has compiled to C. Games do not include this.
 *
 * Where ntlc knows a value's kind, it uses the plain C type. Where it does not, it uses ntl_value,
 * whose tests the C compiler then mostly folds away. */
#ifndef NTL_COMPILED_VALUES_H
#define NTL_COMPILED_VALUES_H

#include <ntl/body.h>

#include <string.h>

/* A string, which need not be terminated. NULL bytes are nil. */
typedef struct ntl_text {
    const char *bytes;
    size_t length;
} ntl_text;

#define NTL_TEXT(literal) ((ntl_text){literal, sizeof(literal) - 1})

/* One bit each, so that a set of kinds is tested at once. */
enum {
    NTL_IS_NIL = 1 << 0,
    NTL_IS_FALSE = 1 << 1,
    NTL_IS_TRUE = 1 << 2,
    NTL_IS_INTEGER = 1 << 3,
    NTL_IS_FLOAT = 1 << 4,
    NTL_IS_STRING = 1 << 5,
    NTL_IS_VEC2 = 1 << 6,
    NTL_IS_VEC3 = 1 << 7,
    NTL_IS_VEC4 = 1 << 8,
    NTL_IS_ENTITY = 1 << 9,
    NTL_IS_PROTOTYPE = 1 << 10,
    NTL_IS_REFERENCE = 1 << 11,
    NTL_IS_INITIALIZER = 1 << 12,
    NTL_IS_TABLE = 1 << 13,
    NTL_IS_NUMBER = NTL_IS_INTEGER | NTL_IS_FLOAT
};

/* Not a union, because compilers keep a struct's members in registers far more readily. Members
 * that its kind does not use are zero. */
typedef struct ntl_value {
    uint32_t kind;
    int64_t integer; /* also an entity, a prototype, a table's number or a string's length */
    double real;
    const void *pointer;
    ntl_vec4 vector;
} ntl_value;

#define NTL_NIL ((ntl_value){.kind = NTL_IS_NIL})

NTL_INLINE_ALWAYS ntl_value ntl_boolean(bool truth)
{
    return (ntl_value){.kind = truth ? NTL_IS_TRUE : NTL_IS_FALSE};
}

NTL_INLINE_ALWAYS ntl_value ntl_integer(int64_t integer)
{
    return (ntl_value){.kind = NTL_IS_INTEGER, .integer = integer};
}

NTL_INLINE_ALWAYS ntl_value ntl_real(double real)
{
    return (ntl_value){.kind = NTL_IS_FLOAT, .real = real};
}

NTL_INLINE_ALWAYS ntl_value ntl_string(ntl_text text)
{
    return (ntl_value){.kind = text.bytes ? NTL_IS_STRING : NTL_IS_NIL,
                       .integer = (int64_t)text.length,
                       .pointer = text.bytes};
}

NTL_INLINE_ALWAYS ntl_value ntl_handle(uint32_t kind, uint64_t handle)
{
    return (ntl_value){.kind = handle ? kind : NTL_IS_NIL, .integer = (int64_t)handle};
}

NTL_INLINE_ALWAYS ntl_value ntl_pointer(uint32_t kind, const void *pointer)
{
    return (ntl_value){.kind = pointer ? kind : NTL_IS_NIL, .pointer = pointer};
}

NTL_INLINE_ALWAYS ntl_value ntl_of_vec2(ntl_vec2 vector)
{
    return (ntl_value){.kind = NTL_IS_VEC2, .vector = {vector.x, vector.y, 0, 0}};
}

NTL_INLINE_ALWAYS ntl_value ntl_of_vec3(ntl_vec3 vector)
{
    return (ntl_value){.kind = NTL_IS_VEC3, .vector = {vector.x, vector.y, vector.z, 0}};
}

NTL_INLINE_ALWAYS ntl_value ntl_of_vec4(ntl_vec4 vector)
{
    return (ntl_value){.kind = NTL_IS_VEC4, .vector = vector};
}

NTL_INLINE_ALWAYS ntl_vec2 ntl_to_vec2(ntl_value value)
{
    return (ntl_vec2){value.vector.x, value.vector.y};
}

NTL_INLINE_ALWAYS ntl_vec3 ntl_to_vec3(ntl_value value)
{
    return (ntl_vec3){value.vector.x, value.vector.y, value.vector.z};
}

NTL_INLINE_ALWAYS ntl_vec4 ntl_to_vec4(ntl_value value)
{
    return value.vector;
}

NTL_INLINE_ALWAYS ntl_text ntl_to_text(ntl_value value)
{
    return (ntl_text){value.pointer, (size_t)value.integer};
}

/* Written in place, these two let GCC 12 turn `0.0 - x` into `-x`, which is wrong for zero. */
static inline double ntl_real_of(int64_t integer)
{
    return (double)integer;
}

static inline double ntl_real_magnitude(double real)
{
    return fabs(real);
}

NTL_INLINE_ALWAYS double ntl_to_real(ntl_value number)
{
    return number.kind == NTL_IS_INTEGER ? (double)number.integer : number.real;
}

/* Whether a float lies among the integers' values, so that converting it is defined. */
static inline bool ntl_is_in_integer_range(double real)
{
    return real >= -0x1p63 && real < 0x1p63;
}

/* False for all but an integer, or a float that equals one. */
NTL_INLINE_ALWAYS bool ntl_to_integer(ntl_value value, int64_t *integer)
{
    if (value.kind != NTL_IS_FLOAT) {
        *integer = value.integer;
        return value.kind == NTL_IS_INTEGER;
    }
    bool in_range = ntl_is_in_integer_range(value.real);
    *integer = in_range ? (int64_t)value.real : 0;
    return in_range && (double)*integer == value.real;
}

/* Integers wrap. A divisor is never zero. */
static inline int64_t ntl_plus(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t ntl_minus(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

static inline int64_t ntl_times(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static inline int64_t ntl_quotient(int64_t a, int64_t b)
{
    return b == -1 ? ntl_minus(0, a) : a / b - ((a % b != 0) & ((a ^ b) < 0));
}

static inline int64_t ntl_modulo(int64_t a, int64_t b)
{
    int64_t rest = b == -1 ? 0 : a % b;
    /* Without a branch on the rest, which is often a roll of the dice. */
    rest += b & -(int64_t)(b < 0 ? rest > 0 : rest < 0);
    NTL_ASSUME(b < 0 || (rest >= 0 && rest < b));
    return rest;
}

static inline int64_t ntl_remainder(int64_t a, int64_t b)
{
    return b == -1 ? 0 : a % b;
}

static inline int64_t ntl_magnitude(int64_t a)
{
    return a < 0 ? ntl_minus(0, a) : a;
}

static inline int64_t ntl_shift_left(int64_t a, int64_t by)
{
    if (by <= -64 || by >= 64) {
        return 0;
    }
    return (int64_t)(by < 0 ? (uint64_t)a >> -by : (uint64_t)a << by);
}

static inline int64_t ntl_shift_right(int64_t a, int64_t by)
{
    return ntl_shift_left(a, ntl_minus(0, by));
}

static inline double ntl_real_modulo(double a, double b)
{
    double rest = fmod(a, b);
    return (rest > 0 ? b < 0 : rest < 0 && b > 0) ? rest + b : rest;
}

/* The C library's own, out of line: a compiler that folds these may round otherwise. */
NTL_API double ntl_math_sin(double x);
NTL_API double ntl_math_cos(double x);
NTL_API double ntl_math_tan(double x);
NTL_API double ntl_math_asin(double x);
NTL_API double ntl_math_acos(double x);
NTL_API double ntl_math_atan(double y, double x);
NTL_API double ntl_math_exp(double x);
NTL_API double ntl_math_log(double x);
NTL_API double ntl_math_log_to_base(double x, double base);
NTL_API double ntl_math_pow(double x, double y);

#define NTL_PI 3.141592653589793238462643383279502884

static inline double ntl_math_sqrt(double x)
{
    return sqrt(x);
}

static inline double ntl_math_deg(double x)
{
    return x * (180.0 / NTL_PI);
}

static inline double ntl_math_rad(double x)
{
    return x * (NTL_PI / 180.0);
}

static inline double ntl_power(double a, double b)
{
    return b == 2 ? a * a : ntl_math_pow(a, b);
}

/* Rounding gives an integer where there is one. A float beyond them is whole already. */
NTL_INLINE_ALWAYS ntl_value ntl_floor(double real)
{
    if (NTL_UNLIKELY(!ntl_is_in_integer_range(real))) {
        return ntl_real(real);
    }
    int64_t cut = (int64_t)real;
    return ntl_integer(cut - ((double)cut > real));
}

NTL_INLINE_ALWAYS ntl_value ntl_ceil(double real)
{
    if (NTL_UNLIKELY(!ntl_is_in_integer_range(real))) {
        return ntl_real(real);
    }
    int64_t cut = (int64_t)real;
    return ntl_integer(cut + ((double)cut < real));
}

NTL_INLINE_ALWAYS ntl_value ntl_whole_part(double real)
{
    return real < 0 ? ntl_ceil(real) : ntl_floor(real);
}

static inline double ntl_fractional_part(double real)
{
    double whole = real < 0 ? ceil(real) : floor(real);
    return real == whole ? 0.0 : real - whole;
}

/* An integer and a float compare by their exact values, which converting either could change. */
NTL_INLINE_ALWAYS bool ntl_number_less(ntl_value a, ntl_value b)
{
    if (a.kind == b.kind) {
        return a.kind == NTL_IS_INTEGER ? a.integer < b.integer : a.real < b.real;
    }
    if (a.kind == NTL_IS_INTEGER) {
        return ntl_is_in_integer_range(b.real) ? a.integer < ntl_ceil(b.real).integer : b.real > 0;
    }
    return ntl_is_in_integer_range(a.real) ? ntl_floor(a.real).integer < b.integer : a.real < 0;
}

NTL_INLINE_ALWAYS bool ntl_number_less_or_equal(ntl_value a, ntl_value b)
{
    return !isunordered(a.real, b.real) && !ntl_number_less(b, a);
}

/* A string field, whose terminator C code may have lost. */
static inline ntl_text ntl_field_text(const char *field, size_t capacity)
{
    const char *end = memchr(field, 0, capacity);
    return (ntl_text){field, end ? (size_t)(end - field) : capacity};
}

/* Copies text that may change to `buffer`, which it may overlap. */
static inline ntl_text ntl_keep_text(char *buffer, ntl_text text)
{
    return text.bytes ? (ntl_text){memmove(buffer, text.bytes, text.length), text.length} : text;
}

NTL_INLINE_ALWAYS ntl_value ntl_keep_value(char *buffer, ntl_value value)
{
    return value.kind == NTL_IS_STRING ? ntl_string(ntl_keep_text(buffer, ntl_to_text(value)))
                                       : value;
}

static inline bool ntl_text_equal(ntl_text a, ntl_text b)
{
    if (!a.bytes || !b.bytes) {
        return a.bytes == b.bytes;
    }
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline int ntl_text_order(ntl_text a, ntl_text b)
{
    int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

NTL_INLINE_ALWAYS bool ntl_value_equal(ntl_value a, ntl_value b)
{
    if (a.kind != b.kind) {
        int64_t left;
        int64_t right;
        return ntl_to_integer(a, &left) && ntl_to_integer(b, &right) && left == right;
    }
    if (a.kind == NTL_IS_STRING) {
        return ntl_text_equal(ntl_to_text(a), ntl_to_text(b));
    }
    return a.integer == b.integer && a.real == b.real && a.pointer == b.pointer &&
           ntl_vec4_equal(a.vector, b.vector);
}

/* A list's length, which C code may have set too high. */
#define NTL_LENGTH(list) ntl_list_length((list).count, sizeof(list).items / sizeof(list).items[0])

static inline int64_t ntl_list_length(uint32_t count, size_t capacity)
{
    return (int64_t)(count < capacity ? count : capacity);
}

static inline bool ntl_is_index(int64_t index, int64_t length)
{
    return (uint64_t)index - 1 < (uint64_t)length;
}

/* Memory in a compiled function's frame, for the messages, structs and arrays that it makes. */
typedef struct ntl_region {
    const void *start;
    size_t size;
} ntl_region;

static inline bool ntl_is_in_region(const void *pointer, ntl_region region)
{
    return (uintptr_t)pointer - (uintptr_t)region.start < region.size;
}

/* An empty region ends the list. */
static inline bool ntl_is_in_regions(const void *pointer, const ntl_region *regions)
{
    while (regions->size && !ntl_is_in_region(pointer, *regions)) {
        regions++;
    }
    return regions->size != 0;
}

/* The first of `count` + 1 slots that none of the `count` pointers leads into. */
static inline void *ntl_vacant_slot(void *slots, size_t size, const void *const *held, size_t count)
{
    unsigned char *slot = slots;
    for (size_t i = 0; i < count;) {
        bool is_taken = ntl_is_in_region(held[i], (ntl_region){slot, size});
        slot += is_taken ? size : 0;
        i = is_taken ? 0 : i + 1;
    }
    return slot;
}

/* A numeric `for`. An integer loop counts its turns beforehand, so that it cannot wrap. */
typedef struct ntl_loop {
    ntl_value counter;
    ntl_value step;
    uint64_t turns_left;
    double limit;
} ntl_loop;

/* The three are numbers, and the step is not zero. Returns whether the body runs at all. */
NTL_INLINE_ALWAYS bool ntl_loop_begin(ntl_loop *loop, ntl_value start, ntl_value limit,
                                      ntl_value step)
{
    if (start.kind != NTL_IS_INTEGER || step.kind != NTL_IS_INTEGER) {
        *loop = (ntl_loop){ntl_real(ntl_to_real(start)), ntl_real(ntl_to_real(step)), 0,
                           ntl_to_real(limit)};
        return !(loop->step.real > 0 ? loop->limit < loop->counter.real
                                     : loop->counter.real < loop->limit);
    }
    *loop = (ntl_loop){start, step, 0, 0};
    bool rises = step.integer > 0;
    if (limit.kind == NTL_IS_FLOAT) {
        limit = rises ? ntl_floor(limit.real) : ntl_ceil(limit.real);
    }
    if (limit.kind == NTL_IS_FLOAT) {
        if ((limit.real > 0) != rises) {
            return false;
        }
        limit = ntl_integer(rises ? INT64_MAX : INT64_MIN);
    }
    uint64_t span = (uint64_t)limit.integer - (uint64_t)start.integer;
    loop->turns_left =
        rises ? span / (uint64_t)step.integer : (0 - span) / (0 - (uint64_t)step.integer);
    return rises ? start.integer <= limit.integer : start.integer >= limit.integer;
}

NTL_INLINE_ALWAYS bool ntl_loop_next(ntl_loop *loop)
{
    if (loop->counter.kind == NTL_IS_INTEGER) {
        loop->counter.integer = ntl_plus(loop->counter.integer, loop->step.integer);
        return loop->turns_left-- > 0;
    }
    loop->counter.real += loop->step.real;
    return loop->step.real > 0 ? loop->counter.real <= loop->limit
                               : loop->limit <= loop->counter.real;
}

#endif
