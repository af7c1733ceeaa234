/* A table is stored here if all of it fits in the plain way. Otherwise the VM starts over, and
 * words the error if there is one. */
#include "compiled/convert.h"

#include "compiled/owners.h"
#include "compiled/tables.h"
#include "storage/owned.h"
#include "value/check.h"
#include "value/growing.h"
#include "value/value.h"

#include <ntl/compiled.h>

/* The errors of this file are never seen. */
static const char nowhere[] = "";

bool ntl_check_text(ntl_context *context, const char *place, uint32_t capacity,
                    const ntl_string *string)
{
    return ntl_check_string(place, capacity, string->bytes, string->length, context->error);
}

static bool to_bits(const ntl_type *type, ntl_value value, int64_t *bits)
{
    value = ntl_as_key(value);
    *bits = value.as.integer;
    switch (type->kind) {
    case NTL_KIND_ENTITY:
        return value.kind == NTL_ENTITY;
    case NTL_KIND_PROTOTYPE:
        return value.kind == NTL_PROTOTYPE;
    default:
        return value.kind == NTL_INTEGER && ntl_integer_fits(type, *bits);
    }
}

bool ntl_to_key(const ntl_type *map, ntl_value value, ntl_map_key *key)
{
    const ntl_type *type = ntl_key_type(map);
    if (type->kind == NTL_KIND_STRING || type->grows) {
        *key = value.kind == NTL_STRING ? ntl_key_of_text(value.as.pointer) : (ntl_map_key){0};
        return value.kind == NTL_STRING;
    }
    int64_t bits;
    bool fits = to_bits(type, value, &bits);
    *key = (ntl_map_key){(uint64_t)bits & UINT64_MAX >> (64 - 8 * type->size), NULL};
    return fits;
}

/* `to` is an owned value that owns nothing yet, and stays an owned one. */
static bool fill_slowly(ntl_context *context, const ntl_type *type, void *to, ntl_value value);

NTL_INLINE_ALWAYS bool fill(ntl_context *context, const ntl_type *type, void *to, ntl_value value)
{
    if (type->kind == NTL_KIND_INT32 && value.kind == NTL_INTEGER) {
        *(int32_t *)to = (int32_t)value.as.integer;
        return *(int32_t *)to == value.as.integer;
    }
    return fill_slowly(context, type, to, value);
}

static bool fill_with_copy(ntl_context *context, const ntl_type *type, void *to, const void *from)
{
    ntl_copy_value(type, to, from);
    return !type->grows || ntl_body_own(context, nowhere, type, to);
}

typedef struct filling {
    ntl_context *context;
    const ntl_type *type;
    unsigned char *to;
    bool *named;
    uint64_t count;
    bool fits;
} filling;

static bool visit_entries(filling job, const void *table,
                          void (*visit)(void *user, ntl_value key, ntl_value value))
{
    job.fits = true;
    ntl_table_visit(job.context, table, visit, &job);
    return job.fits;
}

static bool refill(const filling *job, const ntl_type *type, void *to, ntl_value value)
{
    if (type->grows) {
        ntl_body_release(job->context, type, to);
    }
    return fill(job->context, type, to, value);
}

static bool is_named(const ntl_field *field, const ntl_string *name)
{
    uint32_t i = 0;
    while (i < name->length && field->name[i] == name->bytes[i] && field->name[i]) {
        i++;
    }
    return i == name->length && !field->name[i];
}

static void fill_field(void *user, ntl_value key, ntl_value value)
{
    filling *job = user;
    for (uint32_t i = 0; job->fits && key.kind == NTL_STRING && i < job->type->count; i++) {
        const ntl_field *field = &job->type->fields[i];
        if (is_named(field, key.as.pointer)) {
            job->fits = refill(job, field->type, job->to + field->offset, value);
            if (job->named) {
                job->named[i] = true;
            }
            return;
        }
    }
    job->fits = false;
}

static bool fill_struct(ntl_context *context, const ntl_type *type, void *to, bool *named,
                        const void *table)
{
    return fill_with_copy(context, type, to, type->defaults) &&
           visit_entries((filling){context, type, to, .named = named}, table, fill_field);
}

static void count_entry(void *user, ntl_value key, ntl_value value)
{
    (void)key;
    (void)value;
    ++*(uint64_t *)user;
}

static void fill_item(void *user, ntl_value key, ntl_value value)
{
    filling *job = user;
    const ntl_type *element = job->type->element;
    job->fits = job->fits && key.kind == NTL_INTEGER &&
                ntl_is_index(key.as.integer, (int64_t)job->count) &&
                fill(job->context, element, job->to + (key.as.integer - 1) * element->size, value);
}

static bool fill_sequence(ntl_context *context, const ntl_type *type, void *to, const void *table)
{
    uint64_t count = 0;
    ntl_table_visit(context, table, count_entry, &count);
    ntl_note_turns(context, (int64_t)(count / NTL_ITEMS_PER_STEP));
    if (type->kind != NTL_KIND_GROWING_LIST) {
        if (type->kind == NTL_KIND_ARRAY ? count != type->count : count > type->count) {
            return false;
        }
        ntl_clear_items(type, to, (uint32_t)count);
    } else if (count) {
        ntl_growing *list = to;
        if (!ntl_body_reserve(context, nowhere, type, list, count)) {
            return false;
        }
        memset(list->items, 0, (size_t)count * type->element->size);
        list->count = (uint32_t)count;
    }
    return !count ||
           visit_entries((filling){context, type, ntl_item_of(type, to, 0), .count = count}, table,
                         fill_item);
}

static void fill_member(void *user, ntl_value key, ntl_value value)
{
    filling *job = user;
    const ntl_type *type = job->type;
    uint32_t position =
        key.kind == NTL_INTEGER ? ntl_position_of_member(type, key.as.integer) : type->count;
    job->fits = job->fits && position < type->count &&
                refill(job, type->element, ntl_item_of(type, job->to, position), value);
}

static bool fill_by_enum(ntl_context *context, const ntl_type *type, void *to, const void *table)
{
    ntl_reset_value(type, to);
    return ntl_body_own(context, nowhere, type, to) &&
           visit_entries((filling){context, type, .to = to}, table, fill_member);
}

static bool fill_map(ntl_context *context, const ntl_type *type, void *to, const void *table)
{
    const ntl_type *value_type = ntl_value_field(type)->type;
    void *staged = ntl_new_owner(context, value_type, 0);
    ntl_cursor cursor;
    ntl_cursor_begin(context, &cursor, table);
    for (ntl_value name; (name = ntl_cursor_next(&cursor)).kind;) {
        ntl_value value = ntl_table_get(context, table, name);
        ntl_map_key key;
        ntl_note_turns(context, 1);
        if (value.kind &&
            !(ntl_to_key(type, name, &key) && fill(context, value_type, staged, value) &&
              ntl_body_put(context, nowhere, type, to, key, staged))) {
            return false;
        }
    }
    return true;
}

static bool fill_from_reference(ntl_context *context, const ntl_type *type, void *to,
                                const ntl_part_ref *source)
{
    if (ntl_same_type(source->type, type)) {
        return fill_with_copy(context, type, to, source->address);
    }
    return type->kind == NTL_KIND_GROWING_LIST && ntl_is_sequence(source->type) &&
           !source->type->index && ntl_same_type(source->type->element, type->element) &&
           fill_with_copy(context, type, to,
                          &(ntl_growing){ntl_item_count(source->type, source->address), 0,
                                         ntl_item_of(source->type, source->address, 0)});
}

static bool fill_aggregate(ntl_context *context, const ntl_type *type, void *to, ntl_value value)
{
    if (value.kind != NTL_TABLE) {
        return value.kind == NTL_REFERENCE &&
               fill_from_reference(context, type, to, value.as.pointer);
    }
    if (type->kind == NTL_KIND_STRUCT) {
        return fill_struct(context, type, to, NULL, value.as.pointer);
    }
    return (type->kind == NTL_KIND_MAP ? fill_map
            : type->index              ? fill_by_enum
                                       : fill_sequence)(context, type, to, value.as.pointer);
}

static bool fill_with_message(ntl_context *context, const ntl_type *type, void *to, ntl_value value)
{
    ntl_message message = ntl_borrow_message(value);
    return message.id && fill_with_copy(context, type, to, &message);
}

static bool fill_slowly(ntl_context *context, const ntl_type *type, void *to, ntl_value value)
{
    const ntl_string *string = value.as.pointer;
    bool is_number = value.kind == NTL_INTEGER || value.kind == NTL_FLOAT;
    int64_t bits;
    switch (type->kind) {
    case NTL_KIND_BOOL:
        *(bool *)to = value.kind == NTL_TRUE;
        return value.kind == NTL_TRUE || value.kind == NTL_FALSE;
    case NTL_KIND_FLOAT:
        *(float *)to = is_number ? (float)ntl_unbox_number(value).real : 0;
        return is_number;
    case NTL_KIND_DOUBLE:
        *(double *)to = is_number ? ntl_unbox_number(value).real : 0;
        return is_number;
    case NTL_KIND_STRING:
        return value.kind == NTL_STRING && ntl_body_store_string(context, nowhere, to, type->count,
                                                                 string->bytes, string->length);
    case NTL_KIND_GROWING_STRING:
        return value.kind == NTL_STRING &&
               ntl_body_store_text(context, nowhere, to, string->bytes, string->length);
    case NTL_KIND_VEC2:
        return value.kind == NTL_VEC2 && fill_with_copy(context, type, to, &value.as.vec2);
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        return value.kind == (type->kind == NTL_KIND_VEC3 ? NTL_VEC3 : NTL_VEC4) &&
               fill_with_copy(context, type, to, value.as.pointer);
    case NTL_KIND_MESSAGE:
        return fill_with_message(context, type, to, value);
    default:
        if (ntl_is_aggregate(type)) {
            return fill_aggregate(context, type, to, value);
        }
        if (!to_bits(type, value, &bits)) {
            return false;
        }
        ntl_write_integer(type, to, bits);
        return true;
    }
}

void *ntl_convert(ntl_context *context, const ntl_referent *field, ntl_value value)
{
    void *made = ntl_new_owner(context, field->type, 0);
    if (fill(context, field->type, made, value)) {
        return made;
    }
    ntl_body_release(context, field->type, made);
    return ntl_store_in_vm(context, field, made, value) ? made : NULL;
}

void *ntl_construct(ntl_context *context, const ntl_referent *whole, ntl_value table)
{
    const ntl_type *type = whole->type;
    unsigned char *made = ntl_new_owner(context, type, whole->is_initializer ? type->count : 0);
    if (fill_struct(context, type, made, whole->is_initializer ? (bool *)(made + type->size) : NULL,
                    table.as.pointer)) {
        return made;
    }
    ntl_body_release(context, type, made);
    ntl_copy_value(type, made, type->defaults);
    return ntl_body_own(context, type->name, type, made) &&
                   ntl_construct_in_vm(context, whole, made, table)
               ? made
               : NULL;
}

static ntl_value read_vector(ntl_context *context, const ntl_type *type, const void *address)
{
    ntl_vec4 lanes = {0};
    ntl_copy_value(type, &lanes, address);
    return type->kind == NTL_KIND_VEC2
               ? ntl_box_vec2((ntl_vec2){lanes.x, lanes.y})
               : ntl_box_vector(context, type->kind == NTL_KIND_VEC3 ? NTL_VEC3 : NTL_VEC4, lanes);
}

ntl_value ntl_read_part(ntl_context *context, const ntl_reference *whole, const char *field,
                        const ntl_type *type, const void *address)
{
    ntl_referent part = {type, .owner = field ? whole->part.type->name : whole->referent.owner,
                         .field = field ? field : whole->referent.field};
    ntl_map_key text;
    switch (type->kind) {
    case NTL_KIND_BOOL:
        return ntl_box_kind(*(const bool *)address ? NTL_TRUE : NTL_FALSE);
    case NTL_KIND_FLOAT:
        return ntl_box_real(*(const float *)address);
    case NTL_KIND_DOUBLE:
        return ntl_box_real(*(const double *)address);
    case NTL_KIND_STRING:
    case NTL_KIND_GROWING_STRING:
        text = ntl_key_at(type, address);
        return ntl_box_object(NTL_STRING, ntl_new_string(context, text.text, (size_t)text.bits));
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        return read_vector(context, type, address);
    case NTL_KIND_ENTITY:
        return ntl_box_handle(NTL_ENTITY, ntl_body_entity(context, *(const ntl_entity *)address));
    case NTL_KIND_PROTOTYPE:
        return ntl_box_handle(NTL_PROTOTYPE, *(const ntl_id *)address);
    case NTL_KIND_MESSAGE:
        return ntl_box_pointer(
            NTL_REFERENCE,
            ntl_as_part_of(whole, ntl_hold_message(context, ntl_message_or_nil(address), false)));
    default:
        return ntl_is_aggregate(type)
                   ? ntl_box_object(NTL_REFERENCE,
                                    ntl_as_part_of(whole, ntl_hold(context, address, &part)))
                   : ntl_box_integer(ntl_read_integer(type->kind, address));
    }
}
