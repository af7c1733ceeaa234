#include "keyed.h"

#include "constants.h"
#include "containers.h"

bool is_member_of(const struct type *array, struct value_type key)
{
    if (is_constant_integer(key)) {
        return type_position_of_member(array, key.integers.low) < array->length;
    }
    return key.kinds == IS_INTEGER && counts_up(array) &&
           key.integers.low >= array->members[0]->value &&
           key.integers.high <= array->members[array->length - 1]->value;
}

static struct value_type value_in(struct value_type keyed)
{
    return type_of_field(item_type_of(keyed.referent), keyed.origins, keyed.place);
}

struct value_type type_under(struct value_type keyed, struct value_type key)
{
    if (is_map(keyed.referent)) {
        return with_nil(value_in(keyed));
    }
    return is_member_of(keyed.referent, key)      ? value_in(keyed)
           : key.kinds & (IS_NUMBER | IS_UNKNOWN) ? with_nil(value_in(keyed))
                                                  : (struct value_type){0};
}

static struct value_type key_in(const struct type *keyed)
{
    if (is_map(keyed) || !counts_up(keyed)) {
        return narrow_type(type_of_field(key_type_of(keyed), 0, NULL), ~(uint32_t)IS_NIL);
    }
    return type_of_integers(keyed->members[0]->value, keyed->members[keyed->length - 1]->value);
}

struct value_type type_of_keyed_native(enum native_id id, struct value_type keyed)
{
    if (id == NATIVE_IS_KEYED) {
        return type_of_kinds(!(keyed.kinds & IS_REFERENCE) ? IS_FALSE
                             : !keyed.referent             ? IS_BOOLEAN
                             : key_type_of(keyed.referent) ? IS_TRUE
                                                           : IS_FALSE);
    }
    if (key_type_of(keyed.referent)) {
        return id == NATIVE_ENTRY_KEY ? key_in(keyed.referent) : value_in(keyed);
    }
    return id == NATIVE_ENTRY_KEY ? type_of_kinds(IS_INTEGER | IS_STRING | IS_ENTITY | IS_PROTOTYPE)
                                  : type_of_any_field();
}

const struct field *field_of_any_message(const struct schema *schema, const char *name,
                                         const struct record **owner)
{
    const struct field *found = NULL;
    for (size_t i = BUILTIN_MESSAGE_COUNT; i < schema->messages.count; i++) {
        const struct record *message = schema->messages.items[i];
        const struct field *field = record_find_field(message, name);
        if (!field) {
            continue;
        }
        if (is_reference_type(field->type) ? found || type_holds_kind(message->type, TYPE_MESSAGE)
                                           : found && found->type != field->type) {
            return NULL;
        }
        found = field;
        *owner = message;
    }
    return found;
}

struct value_type type_of_typeof(struct analysis *analysis, struct value_type value)
{
    const struct type *referent = value.referent;
    const struct record *record = referent ? referent->record : NULL;
    struct value_type type = narrow_type(value, IS_DECLARATION);
    if (record && record->declaration.kind != DECLARATION_GLOBALS) {
        type = join_types(analysis, type, type_of_record_name(analysis, record));
    } else if ((value.kinds & IS_REFERENCE) && (!referent || is_any_message(referent))) {
        type = type_of_kinds(referent ? IS_DECLARATION : IS_DECLARATION | IS_NIL);
    } else if (referent) {
        type = with_nil(type);
    }
    return value.kinds & ~(uint32_t)(IS_REFERENCE | IS_DECLARATION) ? with_nil(type) : type;
}

struct value_type narrow_to_record(struct value_type value, const struct record *record)
{
    bool is_message = record->declaration.kind == DECLARATION_MESSAGE;
    if (!(value.kinds & IS_REFERENCE) || value.referent == record->type) {
        return value;
    }
    if (value.referent && !(is_any_message(value.referent) && is_message)) {
        return narrow_type(value, ~(uint32_t)IS_REFERENCE);
    }
    if (is_message && (value.origins & MAY_BE_PART) &&
        type_holds_kind(record->type, TYPE_MESSAGE)) {
        value.origins |= MAY_BE_READ_ONLY;
    }
    if (record->declaration.kind != DECLARATION_COMPONENT && (value.origins & MAY_BE_INITIALIZER)) {
        value.origins = (uint8_t)((value.origins & ~MAY_BE_INITIALIZER) | MAY_BE_WRITABLE);
    }
    value.referent = record->type;
    value.place = NULL;
    return value;
}
