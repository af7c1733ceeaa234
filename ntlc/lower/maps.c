#include "maps.h"

#include "c_files.h"
#include "constants.h"
#include "containers.h"
#include "interpret.h"
#include "keyed.h"
#include "lists.h"
#include "members.h"
#include "operands.h"
#include "sequences.h"
#include "stores.h"

#include <string.h>

/* The key is checked before the value. */
static const char set_script[] = "local _1, _2 = ... _1[_2] = true";

struct key {
    const char *is_wrong; /* The condition on which it is no key. The rest is then undefined. */
    const char *code;     /* Its bits, its string, or the position of its item. */
    bool is_text;
};

static const char *map_code(struct writer *writer, struct operand map)
{
    return spell(writer, "(ntl_growing *)%s", in_form(writer, map, FORM_ADDRESS));
}

static const char *type_code(struct writer *writer, struct operand keyed)
{
    return type_address(writer->arena, keyed.type.referent);
}

/* Of an entry and of a key; for text, its capacity. */
static const char *sizes_code(struct writer *writer, const struct type *map)
{
    const struct type *key = key_type_of(map);
    return spell(writer, "sizeof(%s), %u", map->element->c_name,
                 (unsigned)(type_is_string(key) ? key->length : key->size));
}

static const char *is_by_entity(const struct type *map)
{
    return key_type_of(map)->kind == TYPE_ENTITY ? "true" : "false";
}

static const char *key_code(struct writer *writer, struct key key)
{
    return spell(writer, key.is_text ? "ntl_key_of_text(%s)" : "((ntl_map_key){%s, NULL})",
                 key.code);
}

static const char *new_entry(struct writer *writer, const struct type *map, const char *code)
{
    return put_variable(writer, spell(writer, "%s *", map->element->c_name), code);
}

static struct key key_of_map(struct writer *writer, const struct type *map, struct operand value)
{
    const struct type *type = key_type_of(map);
    uint32_t kinds = truthy_kinds(type_of_field(type, 0, NULL));
    struct operand fitting = narrowed(value, kinds == IS_INTEGER ? IS_NUMBER : kinds);
    struct key key = {"true", "0", kinds == IS_STRING};
    if (!fitting.type.kinds) {
        return key;
    }
    struct text misfit = {.arena = writer->arena};
    add_condition(&misfit, has_kind(writer, value, ~fitting.type.kinds));
    key.code = kinds == IS_INTEGER ? spell(writer, "(uint%u_t)%s", (unsigned)(8 * type->size),
                                           checked_integer(writer, type, fitting, &misfit))
                                   : in_home(writer, fitting, type_of_kinds(kinds), IN_VARIABLE);
    key.is_wrong = misfit.length ? spell(writer, "(%s)", text_string(&misfit)) : "false";
    return key;
}

static const char *members_constant(struct writer *writer, const struct type *array)
{
    struct text values = {.arena = writer->arena};
    for (uint32_t i = 0; i < array->length; i++) {
        text_print(&values, "%s,%s", integer_constant(writer->arena, array->members[i]->value),
                   i % 16 == 15 ? "\n" : "");
    }
    bool is_new;
    const char *name = unique_name(writer->unit, "ntlc_members", text_string(&values), &is_new);
    if (is_new) {
        text_line(&writer->unit->declarations, "static const int32_t %s[] = {%s};", name,
                  text_string(&values));
    }
    return name;
}

static struct key key_of_array(struct writer *writer, const struct type *array,
                               struct operand value)
{
    struct text misfit = {.arena = writer->arena};
    add_condition(&misfit, has_kind(writer, value, ~(uint32_t)IS_NUMBER));
    struct operand whole = as_whole_number(writer, narrowed(value, IS_NUMBER), &misfit);
    const char *integer = in_form(writer, whole, FORM_INTEGER);
    const char *position =
        is_constant_integer(whole.type)
            ? spell(writer, "%u", (unsigned)type_position_of_member(array, whole.type.integers.low))
        : counts_up(array)
            ? spell(writer, "(uint64_t)%s - (uint64_t)%s", integer,
                    integer_constant(writer->arena, array->members[0]->value))
            : spell(writer, "ntl_position_among(%s, %u, %s)", members_constant(writer, array),
                    (unsigned)array->length, integer);
    position = put_variable(writer, "uint64_t", position);
    if (!is_member_of(array, whole.type)) {
        add_condition(&misfit, spell(writer, "%s >= %u", position, (unsigned)array->length));
    }
    return (struct key){misfit.length ? spell(writer, "(%s)", text_string(&misfit)) : "false",
                        .code = spell(writer, "(%s + 1)", position)};
}

static const char *find_code(struct writer *writer, struct operand map, struct key key)
{
    if (map.type.origins & MAY_BE_READ_ONLY) {
        writer->written->behavior.uses_world = true;
        return spell(writer, "ntl_find_read_only(context, %s, %s, %s)", type_code(writer, map),
                     map_code(writer, map), key_code(writer, key));
    }
    return spell(writer, "ntl_find_%s(%s, %s, %s)", key.is_text ? "text" : "number",
                 map_code(writer, map), sizes_code(writer, map.type.referent), key.code);
}

static void refuse_key_if(struct writer *writer, const char *condition, const char *script,
                          struct operand keyed, struct operand key)
{
    struct operands operands = one_operand(writer, keyed);
    ARRAY_PUSH(writer->arena, &operands.items, key);
    refuse_if(writer, condition, script, &operands);
}

void get_keyed(struct writer *writer, struct operand keyed, struct operand name)
{
    const struct type *type = keyed.type.referent;
    struct value_type found = fact_at_hand(writer)->type;
    struct operand result = declare_result(writer, writer->value);
    const char *is_missing;
    const char *lvalue;
    if (is_map(type)) {
        struct key key = key_of_map(writer, type, name);
        const char *entry = new_entry(
            writer, type,
            strcmp(key.is_wrong, "true") == 0
                ? "NULL"
                : spell(writer, "%s ? NULL : %s", key.is_wrong, find_code(writer, keyed, key)));
        is_missing = spell(writer, "!%s", entry);
        lvalue = spell(writer, "%s->value", entry);
    } else {
        refuse_key_if(writer, has_kind(writer, name, ~(uint32_t)IS_NUMBER),
                      "local _1, _2 = ... return _1[_2]", keyed, name);
        struct key key = key_of_array(writer, type, narrowed(name, IS_NUMBER));
        is_missing = key.is_wrong;
        lvalue = item_code(writer, keyed, key.code);
    }
    bool may_miss = (found.kinds & IS_NIL) && strcmp(is_missing, "false") != 0;
    if (may_miss) {
        open_block(writer, "if (%s) {", is_missing);
        assign(writer, result, plain_operand(IS_NIL, FORM_CONSTANT, NULL));
        put_else(writer, NULL);
    }
    assign(writer, result, read_part(writer, keyed, item_type_of(type), lvalue, found));
    if (may_miss) {
        close_block(writer);
    }
}

static void remove_key(struct writer *writer, struct operand map, struct key key)
{
    const struct type *type = map.type.referent;
    open_block(writer, "if (!%s) {", key.is_wrong);
    if (key.is_text || type->element->grows) {
        fail_if(writer,
                spell(writer, "!ntl_body_remove_key(context, %s, %s, %s)", type_code(writer, map),
                      map_code(writer, map), key_code(writer, key)),
                NULL);
    } else {
        put(writer, "ntl_remove_number(%s, %s, %s, %s);", map_code(writer, map),
            sizes_code(writer, type), is_by_entity(type), key.code);
        note_count(writer, map);
    }
    close_block(writer);
}

/* A key that is a number, and a value that is no reference and no string. */
static void put_plainly(struct writer *writer, struct operand map, struct key key,
                        struct stored value)
{
    const struct type *type = map.type.referent;
    const struct type *item = item_type_of(type);
    const char *staged = new_variable(writer, item->c_name, "t");
    fill_field(writer, item, place_of(map.type), staged, value);
    const char *entry =
        new_entry(writer, type,
                  spell(writer, "ntl_place_number(context, \"%s\", %s, %s, %s, %s, %s)",
                        place_of(map.type), type_code(writer, map), map_code(writer, map),
                        sizes_code(writer, type), is_by_entity(type), key.code));
    fail_if(writer, spell(writer, "!%s", entry), NULL);
    put(writer, "%s->value = %s;", entry, staged);
    note_count(writer, map);
}

static void put_in_steps(struct writer *writer, struct operand map, struct key key,
                         struct stored value)
{
    const struct type *type = map.type.referent;
    const struct type *key_type = key_type_of(type);
    const char *place = place_of(map.type);
    const char *entry = new_entry(writer, type, find_code(writer, map, key));
    open_block(writer, "if (%s) {", entry);
    store_field(writer, item_type_of(type), place, spell(writer, "%s->value", entry), value);
    put_else(writer, NULL);
    if (key.is_text) {
        fail_if(writer,
                spell(writer, "!ntl_check_text(context, \"a key of %s\", %s, %s)", place,
                      key_type->grows ? "NTL_MAX_GROWING_COUNT"
                                      : spell(writer, "%u", (unsigned)key_type->length),
                      key.code),
                NULL);
    }
    const char *owned = stage_owned(writer, item_type_of(type), place, value);
    fail_if(writer,
            spell(writer, "!ntl_body_put(context, \"%s\", %s, %s, %s, %s)", place,
                  type_code(writer, map), map_code(writer, map), key_code(writer, key), owned),
            NULL);
    close_block(writer);
}

static void put_key(struct writer *writer, struct operand map, struct key key, struct stored value)
{
    const struct type *item = item_type_of(map.type.referent);
    /* A handler that has waited may hold an entity that is gone, whose slot is then zero. */
    bool may_be_gone = key_type_of(map.type.referent)->kind == TYPE_ENTITY;
    if (may_be_gone) {
        open_block(writer, "if ((uint32_t)%s) {", key.code);
    }
    (key.is_text || is_reference_type(item) || type_is_string(item) ? put_in_steps : put_plainly)(
        writer, map, key, value);
    if (may_be_gone) {
        close_block(writer);
    }
}

static void set_in_map(struct writer *writer, struct operand map, struct operand name)
{
    struct stored value = stored_operand(writer, 2);
    struct key key = key_of_map(writer, map.type.referent, name);
    bool may_fit = strcmp(key.is_wrong, "true") != 0;
    writer->written->behavior.uses_world = true;
    open_block(writer, "if (%s) {", has_kind(writer, value.operand, IS_NIL));
    if (may_fit && (value.operand.type.kinds & IS_NIL)) {
        remove_key(writer, map, key);
    }
    value.operand = narrowed(value.operand, ~(uint32_t)IS_NIL);
    if (value.operand.type.kinds) {
        put_else(writer, NULL);
        refuse_key_if(writer, key.is_wrong, set_script, map, name);
    }
    if (may_fit && value.operand.type.kinds) {
        put_key(writer, map, key, value);
    }
    close_block(writer);
}

void set_keyed(struct writer *writer, struct operand keyed, struct operand name)
{
    const struct type *type = keyed.type.referent;
    if (is_map(type)) {
        set_in_map(writer, keyed, name);
        return;
    }
    struct key key = key_of_array(writer, type, name);
    refuse_key_if(writer, key.is_wrong, set_script, keyed, name);
    store_field(writer, type->element, place_of(keyed.type), item_code(writer, keyed, key.code),
                stored_operand(writer, 2));
    note_store(writer, type, item_code(writer, keyed, key.code));
}

static struct operands give_truth(struct writer *writer, const char *code)
{
    return one_operand(writer, kept(writer, plain_operand(IS_BOOLEAN, FORM_BOOL, code)));
}

static const char *cursor_of(struct writer *writer, const struct native_call *call)
{
    return in_form(writer, call->taken.items[1], FORM_STATE);
}

static struct operands write_on_any(struct writer *writer, const struct native_call *call)
{
    const struct operand *taken = call->taken.items;
    enum native_id id = call->target->native->id;
    const char *keyed = spell(writer, "%s.as.pointer", lent(writer, taken[0]));
    switch (id) {
    case NATIVE_IS_KEYED:
        return give_truth(writer, spell(writer, "ntl_is_keyed(%s)", keyed));
    case NATIVE_SEEK:
        return give_truth(writer, spell(writer, "ntl_keyed_seek(%s, %s, %s)", keyed,
                                        cursor_of(writer, call), lent(writer, taken[2])));
    case NATIVE_ADVANCE:
        fail_if(writer,
                spell(writer, "!ntl_keyed_check(context, %s, %s)", keyed, cursor_of(writer, call)),
                NULL);
        return give_truth(
            writer, spell(writer, "ntl_keyed_advance(%s, %s)", keyed, cursor_of(writer, call)));
    default:
        writer->written->behavior.allocates = true;
        return one_operand(writer,
                           kept(writer, tagged(list_item(&call->target->results, 0),
                                               spell(writer, "ntl_keyed_read(context, %s, %s, %s)",
                                                     keyed, cursor_of(writer, call),
                                                     id == NATIVE_ENTRY_KEY ? "true" : "false"))));
    }
}

static struct operands advance(struct writer *writer, struct operand keyed, const char *cursor)
{
    const struct type *type = keyed.type.referent;
    if (!is_map(type)) {
        return give_truth(writer,
                          spell(writer, "++%s->position <= %u", cursor, (unsigned)type->length));
    }
    const char *map = map_code(writer, keyed);
    fail_if(writer, spell(writer, "ntl_map_has_grown(%s, &%s->in_map)", map, cursor),
            spell(writer, "ntl_body_refuse_insertion(context, \"%s\")", place_of(keyed.type)));
    return give_truth(
        writer, spell(writer, "(%s->entry = ntl_map_next(%s, sizeof(%s), &%s->in_map)) != NULL",
                      cursor, map, type->element->c_name, cursor));
}

static struct operand read_at_cursor(struct writer *writer, struct operand keyed,
                                     const char *cursor, bool is_key, struct value_type result)
{
    const struct type *type = keyed.type.referent;
    const char *position = spell(writer, "%s->position", cursor);
    if (!is_map(type)) {
        return !is_key ? read_item(writer, keyed, position, result)
                       : (struct operand){result, FORM_INTEGER,
                                          spell(writer, "(int64_t)%s[%s - 1]",
                                                members_constant(writer, type), position)};
    }
    const char *lvalue = spell(writer, "((%s *)%s->entry)->%s", type->element->c_name, cursor,
                               is_key ? "key" : "value");
    if (is_key && key_type_of(type)->kind == TYPE_ENTITY) {
        return plain_operand(IS_ENTITY, FORM_ENTITY, lvalue);
    }
    return narrowed(
        read_part(writer, keyed, is_key ? key_type_of(type) : item_type_of(type), lvalue, result),
        result.kinds);
}

struct operands write_keyed_native(struct writer *writer, const struct native_call *call)
{
    const struct operand *taken = call->taken.items;
    const struct type *type = taken[0].type.referent;
    enum native_id id = call->target->native->id;
    struct value_type result = list_item(&call->target->results, 0);
    if (id == NATIVE_IS_KEYED && result.kinds != IS_BOOLEAN) {
        return one_operand(writer, (struct operand){result, FORM_CONSTANT, NULL});
    }
    if (!key_type_of(type) || (id == NATIVE_SEEK && taken[2].type.kinds != IS_NIL)) {
        return write_on_any(writer, call);
    }
    const char *cursor = spell(writer, "((ntl_cursor *)%s)", cursor_of(writer, call));
    if (id == NATIVE_ADVANCE) {
        return advance(writer, taken[0], cursor);
    }
    if (id != NATIVE_SEEK) {
        return one_operand(writer, kept(writer, read_at_cursor(writer, taken[0], cursor,
                                                               id == NATIVE_ENTRY_KEY, result)));
    }
    if (is_map(type)) {
        put(writer, "%s->in_map = ntl_map_begin(%s);", cursor, map_code(writer, taken[0]));
    } else {
        put(writer, "%s->position = 0;", cursor);
    }
    return give_truth(writer, "true");
}
