/* Lua's strings, for bodies that ntlc has compiled to C. Games do not include this. */
#ifndef NTL_COMPILED_STRINGS_H
#define NTL_COMPILED_STRINGS_H

#include <ntl/body_maps.h>
#include <ntl/body_text.h>
#include <ntl/compiled_values.h>

/* Each of one byte, which `sub` and `char` give without making one. */
__attribute__((const, returns_nonnull)) NTL_API const ntl_string *ntl_byte_strings(void);

/* What type() and math.type() say of a kind. */
__attribute__((const, returns_nonnull)) NTL_API const ntl_string *ntl_type_name(uint64_t kind);
__attribute__((const)) NTL_API const ntl_string *ntl_number_type(uint64_t kind);

NTL_API uint32_t ntl_string_hash_slowly(const ntl_string *string);

NTL_INLINE_SMALL uint32_t ntl_string_hash(const ntl_string *string)
{
    return NTL_RARELY(string->hash <= NTL_UNKEPT_HASH) ? ntl_string_hash_slowly(string)
                                                       : string->hash;
}

/* Either may be NULL. */
NTL_INLINE_SMALL bool ntl_string_equal(const ntl_string *a, const ntl_string *b)
{
    return a == b ||
           (a && b && a->length == b->length && ntl_bytes_equal(a->bytes, b->bytes, a->length));
}

/* With a literal, whose length the C compiler knows. */
NTL_INLINE_SMALL bool ntl_string_is(const ntl_string *string, const char *bytes, size_t length)
{
    return string && string->length == length && memcmp(string->bytes, bytes, length) == 0;
}

static inline int ntl_string_order(const ntl_string *a, const ntl_string *b)
{
    uint32_t length = a->length < b->length ? a->length : b->length;
    uint32_t i = 0;
    for (; i < length && i < 8; i++) {
        if (a->bytes[i] != b->bytes[i]) {
            return (unsigned char)a->bytes[i] - (unsigned char)b->bytes[i];
        }
    }
    int order = i < length ? memcmp(a->bytes, b->bytes, length) : 0;
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static inline bool ntl_string_has_zero(const ntl_string *string)
{
    return memchr(string->bytes, 0, string->length) != NULL;
}

__attribute__((returns_nonnull)) NTL_API const ntl_string *
ntl_new_string(ntl_context *context, const char *bytes, size_t length);

/* It shares the bytes, unless they are so few that a copy is as good. */
__attribute__((returns_nonnull)) NTL_API const ntl_string *
ntl_new_view(ntl_context *context, const char *bytes, size_t length);

/* Of a string field, whose terminator C code may have lost. */
static inline size_t ntl_field_length(const char *field, size_t capacity)
{
    const char *end = memchr(field, 0, capacity);
    return end ? (size_t)(end - field) : capacity;
}

NTL_INLINE_SMALL const ntl_string *ntl_string_of_byte(int64_t byte)
{
    return &ntl_byte_strings()[byte];
}

/* Nil if there is no such byte. */
NTL_INLINE_SMALL ntl_number ntl_string_byte(const ntl_string *string, int64_t position)
{
    uint64_t offset = (uint64_t)position - 1;
    if (NTL_RARELY(offset >= string->length)) {
        if (position >= 0 || position < -(int64_t)string->length) {
            return (ntl_number){0};
        }
        offset = (uint64_t)(string->length + position);
    }
    return ntl_integer((unsigned char)string->bytes[offset]);
}

__attribute__((returns_nonnull)) NTL_API const ntl_string *
ntl_string_sub_slowly(ntl_context *context, const ntl_string *string, int64_t first, int64_t last);

NTL_INLINE_SMALL const ntl_string *ntl_string_sub(ntl_context *context, const ntl_string *string,
                                                  int64_t first, int64_t last)
{
    return first == last && (uint64_t)first - 1 < string->length
               ? ntl_string_of_byte((unsigned char)string->bytes[first - 1])
               : ntl_string_sub_slowly(context, string, first, last);
}

/* The values are strings and numbers. */
__attribute__((returns_nonnull)) NTL_API const ntl_string *ntl_concatenate(ntl_context *context,
                                                                           ntl_values values);
NTL_API const ntl_string *ntl_string_of_number(ntl_context *context, ntl_value number);
NTL_API ntl_number ntl_string_to_number(const ntl_string *string);
NTL_API ntl_number ntl_string_to_integer(const ntl_string *string, int64_t base);
NTL_API ntl_values ntl_string_bytes(ntl_context *context, const ntl_string *string, int64_t first,
                                    int64_t last);
NTL_API const ntl_string *ntl_string_reverse(ntl_context *context, const ntl_string *string);

/* As tostring and print, without any __tostring. They fail only in a runaway. */
NTL_API const ntl_string *ntl_string_of_value(ntl_context *context, ntl_value value);
NTL_API bool ntl_print_values(ntl_context *context, ntl_values values);

/* Changes the case of the alphabet that begins with `first`. */
NTL_API const ntl_string *ntl_string_change_case(ntl_context *context, const ntl_string *string,
                                                 char first);

/* A bound of a numeric `for`, or nil. A string makes the loop one of floats, unless it is the
 * limit. */
NTL_API ntl_number ntl_loop_bound(ntl_value value, bool makes_float);

/* These three give NULL for arguments that are an error. The separator may be NULL. */
NTL_API const ntl_string *ntl_string_of_bytes(ntl_context *context, ntl_values bytes);
NTL_API const ntl_string *ntl_string_format(ntl_context *context, const ntl_string *format,
                                            ntl_values values);
NTL_API const ntl_string *ntl_string_repeat(ntl_context *context, const ntl_string *string,
                                            int64_t count, const ntl_string *separator);

/* A string under construction. It cannot be moved. */
typedef struct ntl_builder {
    ntl_text_buffer buffer;
    ntl_context *context;
    char first_bytes[128];
} ntl_builder;

NTL_API ntl_builder *ntl_builder_begin(ntl_context *context, ntl_builder *builder);
NTL_API void ntl_builder_add_number(ntl_builder *builder, ntl_value number);
NTL_API const ntl_string *ntl_builder_finish(ntl_builder *builder);

static inline void ntl_builder_add(ntl_builder *builder, const char *bytes, size_t length)
{
    ntl_text_append(&builder->buffer, bytes, length);
}

/* The searches of one call of find, match, gmatch or gsub. */
typedef struct ntl_string_search {
    ntl_context *context;
    const ntl_string *subject;
    const ntl_string *text;     /* of the pattern */
    const ntl_pattern *pattern; /* NULL to find the text itself */
    bool is_anchored;
    bool has_found;
    int64_t count; /* of replacements */
    ntl_matcher matcher;
} ntl_string_search;

NTL_API ntl_string_search *ntl_search_begin(ntl_context *context, ntl_string_search *search,
                                            const ntl_string *subject, const ntl_string *pattern,
                                            bool is_plain, bool can_anchor);

/* These fail with false, NULL or a count below zero, and leave the context an error. The whole
 * match is the one capture of a pattern without any, if `needs_one`. */
NTL_API bool ntl_search_from(ntl_string_search *search, int64_t start);
NTL_API ntl_values ntl_search_captures(ntl_string_search *search, bool needs_one);
NTL_API const ntl_string *ntl_search_replace(ntl_string_search *search,
                                             const ntl_string *replacement, int64_t most);

/* For a pattern that has no mistake. */
NTL_API ntl_value ntl_search_capture(ntl_string_search *search, int index);

static inline int64_t ntl_search_first(const ntl_string_search *search)
{
    return search->matcher.start - search->matcher.subject + 1;
}

static inline int64_t ntl_search_last(const ntl_string_search *search)
{
    return search->matcher.end - search->matcher.subject;
}

#endif
