#include "value/check.h"

#include "base/error.h"
#include "base/unicode.h"
#include "schema/opened.h"
#include "value/growing.h"
#include "value/visit.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    PLACE_BYTES = 256
};

bool ntl_fail_check(char *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error, NTL_ERROR_BYTES, format, arguments);
    va_end(arguments);
    return false;
}

/* Whether all bytes are from 1 to 127, as they are in most text. */
static inline bool is_plain_text(const char *text, size_t length)
{
    const uint64_t ones = UINT64_C(0x0101010101010101);
    uint64_t high_bits = 0;
    uint64_t word;
    for (size_t i = 0; length >= sizeof word && i < length; i += sizeof word) {
        memcpy(&word, text + (length - i < sizeof word ? length - sizeof word : i), sizeof word);
        high_bits |= word | (word - ones);
    }
    for (size_t i = 0; length < sizeof word && i < length; i++) {
        high_bits |= (signed char)text[i] > 0 ? 0 : 0x80;
    }
    return !(high_bits & ones << 7);
}

bool ntl_check_string(const char *place, uint32_t capacity, const char *text, size_t length,
                      char *error)
{
    if (length > capacity) {
        return ntl_fail_check(error, "cannot store %zu bytes in %s: it holds up to %" PRIu32,
                              length, place, capacity);
    }
    if (is_plain_text(text, length)) {
        return true;
    }
    if (memchr(text, 0, length)) {
        return ntl_fail_check(error, "cannot store a string with a zero byte in %s", place);
    }
    if (!ntl_utf8_is_valid(text, length)) {
        return ntl_fail_check(error, "cannot store a string that is not UTF-8 in %s", place);
    }
    return true;
}

bool ntl_store_string(const char *place, char *field, uint32_t capacity, const char *text,
                      size_t length, char *error)
{
    if (!ntl_check_string(place, capacity, text, length, error)) {
        return false;
    }
    memmove(field, text, length);
    memset(field + length, 0, capacity + 1 - length);
    return true;
}

bool ntl_fail_length_check(char *error, const char *place, uint64_t length, uint32_t capacity)
{
    return ntl_fail_check(error, "cannot store %" PRIu64 " items in %s: it holds %" PRIu32, length,
                          place, capacity);
}

static uint32_t read_word(const void *value)
{
    uint32_t word;
    memcpy(&word, value, sizeof word);
    return word;
}

/* Members mostly ascend, so a binary search comes before the linear one. */
bool ntl_body_is_member(const ntl_type *type, int32_t value)
{
    for (uint32_t low = 0, high = type->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (type->members[middle].value == value) {
            return true;
        }
        if (type->members[middle].value < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return ntl_member_name(type, value) != NULL;
}

static bool is_valid_growing(const ntl_schema *schema, const ntl_type *type, const void *value)
{
    const ntl_growing *growing = value;
    if (type->kind == NTL_KIND_MESSAGE) {
        ntl_id id = ((const ntl_message *)value)->id;
        return !id || (id >= NTL_FIRST_DECLARED_MESSAGE &&
                       id - NTL_FIRST_MESSAGE < schema->message_count &&
                       !ntl_is_removed_name(ntl_stored_type(schema, value)->name));
    }
    if (!growing->count || growing->count > NTL_MAX_GROWING_COUNT || !growing->items) {
        return !growing->count && (!growing->capacity || growing->items);
    }
    return type->kind != NTL_KIND_GROWING_STRING ||
           (!memchr(growing->items, 0, growing->count) &&
            ntl_utf8_is_valid(growing->items, growing->count));
}

/* Whether a constrained value is valid in itself, whatever its fields or items hold. */
static bool is_valid(const ntl_schema *schema, const ntl_type *type, const unsigned char *value)
{
    switch (type->kind) {
    case NTL_KIND_BOOL:
        return *value <= 1;
    case NTL_KIND_STRING: {
        const unsigned char *end = memchr(value, 0, type->size);
        return end && ntl_utf8_is_valid((const char *)value, (size_t)(end - value));
    }
    case NTL_KIND_PROTOTYPE:
        return !read_word(value) ||
               read_word(value) - NTL_FIRST_PROTOTYPE < schema->prototype_count;
    case NTL_KIND_ENUM:
        return ntl_body_is_member(type, (int32_t)read_word(value));
    case NTL_KIND_LIST:
        return read_word(value) <= type->count;
    default:
        return !ntl_is_growing_kind(type) || is_valid_growing(schema, type, value);
    }
}

NTL_COLD static bool reject_invalid(const ntl_type *type, const unsigned char *value,
                                    const char *owner, const char *field, char *error)
{
    char place[PLACE_BYTES];
    snprintf(place, sizeof place, "%s%s%s", owner, *owner ? "." : "", field);
    switch (type->kind) {
    case NTL_KIND_STRING:
        return ntl_fail_check(error, "%s is not terminated UTF-8 of up to %" PRIu32 " bytes", place,
                              type->count);
    case NTL_KIND_ENUM:
        return ntl_fail_check(error, "cannot store %" PRId32 " in %s: it is not a member of %s",
                              (int32_t)read_word(value), place, type->name);
    case NTL_KIND_LIST:
        return ntl_fail_length_check(error, place, read_word(value), type->count);
    case NTL_KIND_GROWING_STRING:
        return ntl_fail_check(error, "%s is not %" PRIu32 " bytes of UTF-8 without a zero", place,
                              read_word(value));
    case NTL_KIND_GROWING_LIST:
    case NTL_KIND_MAP:
        return ntl_fail_check(error, "%s has a count of %" PRIu32 ", %s", place, read_word(value),
                              read_word(value) > NTL_MAX_GROWING_COUNT ? "which is past the limit"
                                                                       : "but points to nothing");
    default:
        return ntl_fail_check(error, "%s does not hold a valid %s", place, type->name);
    }
}

typedef struct checker {
    const ntl_schema *schema;
    char *error;
    bool skips_transients;
    const ntl_initializer *given;
    uint32_t depth; /* of stored messages */
} checker;

static bool check(const checker *self, const ntl_type *type, const unsigned char *value,
                  const char *owner, const char *name);

static bool check_entry(const checker *self, const ntl_type *map, const unsigned char *entry,
                        const char *owner, const char *name)
{
    const ntl_field *value = ntl_value_field(map);
    if (ntl_key_type(map)->kind == NTL_KIND_PROTOTYPE && !read_word(entry)) {
        return ntl_fail_check(self->error, "a key of %s.%s is null", owner, name);
    }
    return check(self, ntl_key_type(map), entry, owner, name) &&
           check(self, value->type, entry + value->offset, owner, name);
}

/* What a map or a stored message holds. */
static bool check_outside(checker self, const ntl_type *type, const unsigned char *value,
                          const char *owner, const char *name)
{
    const ntl_message *stored = (const void *)value;
    if (type->kind == NTL_KIND_MESSAGE && stored->id && stored->value && !stored->capacity &&
        ntl_stored_type(self.schema, stored)->built_size) {
        return ntl_fail_check(self.error,
                              "cannot store a %s in %s.%s: it has gained fields since the host was "
                              "built",
                              ntl_stored_type(self.schema, stored)->name, owner, name);
    }
    self.depth += type->kind == NTL_KIND_MESSAGE;
    for (ntl_inner inner = ntl_inner_of(self.schema, type, value); ntl_next_inner(&inner);) {
        if (self.depth > NTL_MAX_MESSAGE_DEPTH) {
            return ntl_fail_check(self.error, "in %s.%s, messages lie more than %d deep", owner,
                                  name, NTL_MAX_MESSAGE_DEPTH);
        }
        if (!(type->kind == NTL_KIND_MAP ? check_entry(&self, type, inner.value, owner, name)
                                         : check(&self, inner.type, inner.value, owner, name))) {
            return false;
        }
    }
    return true;
}

static bool check(const checker *self, const ntl_type *type, const unsigned char *value,
                  const char *owner, const char *name)
{
    if (!is_valid(self->schema, type, value)) {
        return reject_invalid(type, value, owner, name, self->error);
    }
    if (type->kind == NTL_KIND_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            const ntl_field *field = &type->fields[i];
            if (field->type->constrained && !(field->transient && self->skips_transients) &&
                !check(self, field->type, value + field->offset, type->name, field->name)) {
                return false;
            }
        }
    } else if (type->kind == NTL_KIND_MAP || type->kind == NTL_KIND_MESSAGE) {
        return check_outside(*self, type, value, owner, name);
    } else if (type->element && type->element->constrained) {
        for (uint32_t i = 0, count = ntl_item_count(type, value); i < count; i++) {
            if (!check(self, type->element, ntl_item_of(type, value, i), owner, name)) {
                return false;
            }
        }
    }
    return true;
}

bool ntl_check_value(const ntl_schema *schema, const ntl_type *type, const void *value,
                     const char *owner, const char *field, char *error)
{
    return !type->constrained ||
           check(&(checker){.schema = schema, .error = error}, type, value, owner, field);
}

bool ntl_check_saved_fields(const ntl_schema *schema, const ntl_type *type, const void *value,
                            char *error)
{
    return check(&(checker){schema, error, .skips_transients = true}, type, value, "", "");
}

static ntl_visit_step check_initialized(void *user, const ntl_subvalue *field)
{
    const checker *self = user;
    const ntl_initializer *given = self->given;
    if (!field->type->constrained) {
        return NTL_VISIT_NEXT;
    }
    if (ntl_is_covered(field, given->offset, given->size)) {
        const unsigned char *bytes = given->value;
        return check(self, field->type, bytes + (field->offset - given->offset),
                     field->parent->name, field->field->name)
                   ? NTL_VISIT_NEXT
                   : NTL_VISIT_STOP;
    }
    if (field->type->kind == NTL_KIND_STRUCT) {
        return NTL_VISIT_INSIDE;
    }
    ntl_fail_check(self->error, "an initializer covers only a part of %s.%s", field->parent->name,
                   field->field->name);
    return NTL_VISIT_STOP;
}

bool ntl_check_initialized_fields(const ntl_schema *schema, const ntl_type *type,
                                  const ntl_initializer *given, char *error)
{
    checker self = {schema, error, .given = given};
    /* Nearly every initializer is of one field, or of them all. */
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        if (field->offset == given->offset && field->type->size == given->size) {
            return !field->type->constrained ||
                   check(&self, field->type, given->value, type->name, field->name);
        }
    }
    return given->size == type->size
               ? check(&self, type, given->value, "", "")
               : ntl_visit_bytes(type, given->offset, given->size, check_initialized, &self);
}
