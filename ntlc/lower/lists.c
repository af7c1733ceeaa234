/* Changing the items of arrays and lists. */
#include "lowering.h"

static void refuse_index_if(struct function *function, const char *condition,
                            struct operand sequence, const char *index, const char *length)
{
    refuse_if(function, condition,
              format(function, "ntl_body_refuse_index(context, \"%s\", %s, (uint32_t)%s)",
                     place_of(sequence), index, length));
}

static void refuse_if_full(struct function *function, const char *condition, struct operand list)
{
    unsigned capacity = list.type.type->length;
    refuse_if(function, condition,
              format(function, "ntl_body_refuse_length(context, \"%s\", %u, %u)", place_of(list),
                     capacity + 1, capacity));
}

static const char *hold_length(struct function *function, struct operand sequence)
{
    return temporary(function, inferred_of(KIND_INTEGER), length_of(function, sequence)).code;
}

void store_item(struct function *function, struct operand sequence, struct operand key,
                struct operand value)
{
    const struct type *type = sequence.type.type;
    const char *place = place_of(sequence);
    sequence = reuse(function, sequence);
    key = require_key(function, sequence, key);
    if (key.type.kinds != KIND_INTEGER) {
        struct operand number = key;
        key = temporary(function, inferred_of(KIND_INTEGER), "0");
        refuse_key_if(
            function,
            format(function, "!ntl_to_integer(%s, &%s)", boxed(function, number), key.code),
            sequence, number);
    }
    const char *item = item_at(function, sequence, key.code);
    if (type->kind == TYPE_ARRAY) {
        if (!key.known || key.known->as.integer < 1 || key.known->as.integer > type->length) {
            const char *length = length_of(function, sequence);
            refuse_index_if(function, format(function, "!ntl_is_index(%s, %s)", key.code, length),
                            sequence, key.code, length);
        }
        store(function, item, type->element, place, value);
        return;
    }
    /* One past the end appends. */
    const char *length = hold_length(function, sequence);
    refuse_index_if(function, format(function, "!ntl_is_index(%s, %s + 1)", key.code, length),
                    sequence, key.code, length);
    refuse_if_full(function, format(function, "%s > %u", key.code, (unsigned)type->length),
                   sequence);
    key = hold(function, key);
    store(function, item, type->element, place, value);
    text_line(function->code, "if (%s > %s) {\n    %s = (uint32_t)%s;\n}", key.code, length,
              field_of(function, sequence, "count"), key.code);
}

struct operand require_list(struct function *function, struct operand list)
{
    if (list.type.kinds != KIND_REFERENCE || list.type.type->kind != TYPE_LIST) {
        give_up(function, "it inserts into or removes from %s",
                inferred_describe(function->arena, list.type));
    }
    require_writable(function, list);
    return reuse(function, list);
}

void insert_item(struct function *function, struct operand list, const char *position,
                 struct operand value)
{
    const struct type *type = list.type.type;
    const char *length = hold_length(function, list);
    if (position) {
        refuse_index_if(function, format(function, "!ntl_is_index(%s, %s + 1)", position, length),
                        list, position, length);
    }
    refuse_if_full(function, format(function, "%s == %u", length, (unsigned)type->length), list);
    if (position) {
        /* The value may be one of the items that are about to move. */
        const char *staged = new_storage(function, type->element);
        const char *item = item_at(function, list, position);
        store(function, staged, type->element, place_of(list), value);
        text_line(function->code, "memmove(&%s + 1, &%s, (size_t)(%s + 1 - %s) * sizeof %s);", item,
                  item, length, position, staged);
        text_line(function->code, "memcpy(&%s, &%s, sizeof %s);", item, staged, staged);
    } else {
        store(function, format(function, "%s[%s]", field_of(function, list, "items"), length),
              type->element, place_of(list), value);
    }
    text_line(function->code, "%s = (uint32_t)%s + 1;", field_of(function, list, "count"), length);
}

struct operand remove_item(struct function *function, struct operand list, const char *position)
{
    const struct type *element = list.type.type->element;
    const char *length = hold_length(function, list);
    const char *removed = new_free_storage(function, element);
    const char *index = position ? position : length;
    struct operand has_item = temporary(function, inferred_of(KINDS_BOOLEAN),
                                        format(function, "ntl_is_index(%s, %s)", index, length));
    if (position) {
        /* As in Lua, one past the end is no error, and neither is zero in an empty list. */
        refuse_index_if(function,
                        format(function, "!%s && %s != %s + 1 && %s != %s", has_item.code, position,
                               length, position, length),
                        list, position, length);
    }
    const char *item = item_at(function, list, index);
    text_open(function->code, "if (%s) {", has_item.code);
    text_line(function->code, "memcpy(&%s, &%s, sizeof %s);", removed, item, removed);
    if (position) {
        text_line(function->code, "memmove(&%s, &%s + 1, (size_t)(%s - %s) * sizeof %s);", item,
                  item, length, position, removed);
    }
    text_line(function->code, "memset(&%s, 0, sizeof %s);", item_at(function, list, length),
              removed);
    text_line(function->code, "%s = (uint32_t)%s - 1;", field_of(function, list, "count"), length);
    text_close(function->code, "}");
    return choose(function, has_item.code, free_value(function, element, removed), nil_operand());
}
