#include "members.h"

#include "containers.h"
#include "indexed_stores.h"
#include "instance_calls.h"
#include "interpret.h"
#include "lists.h"
#include "lua_queries.h"
#include "maps.h"
#include "messages.h"
#include "operands.h"
#include "owners.h"
#include "sequences.h"
#include "stores.h"
#include "tables.h"

static const char get_script[] = "local _1, _2 = ... return _1[_2]";
static const char set_script[] = "local _1, _2, _3 = ... _1[_2] = _3";

const char *place_of(struct value_type reference)
{
    return reference.place ? reference.place : reference.referent->name;
}

const char *length_code(struct writer *writer, struct operand sequence)
{
    const struct type *type = sequence.type.referent;
    if (type->kind >= TYPE_GROWING_LIST) {
        return spell(writer,
                     is_map(type) ? "(int64_t)ntl_map_count((ntl_growing *)%s)"
                                  : "(int64_t)%s->count",
                     in_form(writer, sequence, FORM_ADDRESS));
    }
    return type->kind == TYPE_ARRAY
               ? spell(writer, "%u", (unsigned)type->length)
               : spell(writer, "ntl_list_length(%s->count, %u)",
                       in_form(writer, sequence, FORM_ADDRESS), (unsigned)type->length);
}

const char *item_code(struct writer *writer, struct operand sequence, const char *index)
{
    const struct type *type = sequence.type.referent;
    const char *address = in_form(writer, sequence, FORM_ADDRESS);
    return type_is_list(type) ? spell(writer, "%s->items[(size_t)%s - 1]", address, index)
                              : spell(writer, "(*(%s)%s)[(size_t)%s - 1]",
                                      c_declaration(writer->arena, type, "(*)"), address, index);
}

static struct operand read_text(struct writer *writer, const struct type *type, const char *lvalue)
{
    const char *length =
        type->grows ? spell(writer, "%s.count", lvalue)
                    : spell(writer, "ntl_field_length(%s, %u)", lvalue, (unsigned)type->length);
    lvalue = type->grows ? spell(writer, "ntl_text_of(&%s)", lvalue) : lvalue;
    if (writer->value->op == IR_GET && fact_at_hand(writer)->is_local) {
        const char *string = new_variable(writer, "ntl_string", "text");
        put(writer, "%s = (ntl_string){(uint32_t)%s, 0, %s};", string, length, lvalue);
        return plain_operand(IS_STRING, FORM_STRING, spell(writer, "(&%s)", string));
    }
    writer->written->behavior.allocates = true;
    return plain_operand(IS_STRING, FORM_STRING,
                         spell(writer, "ntl_new_string(context, %s, %s)", lvalue, length));
}

struct operand read_field(struct writer *writer, const struct type *type, const char *lvalue,
                          struct value_type result)
{
    switch (type->kind) {
    case TYPE_STRING:
    case TYPE_GROWING_STRING:
        return read_text(writer, type, lvalue);
    case TYPE_BOOL:
        return plain_operand(IS_BOOLEAN, FORM_BOOL, lvalue);
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return plain_operand(IS_FLOAT, FORM_FLOAT, spell(writer, "(double)%s", lvalue));
    case TYPE_VEC2:
    case TYPE_VEC3:
    case TYPE_VEC4:
        return operand_of(writer->unit, type_of_field(type, 0, NULL), IN_VARIABLE, lvalue);
    case TYPE_ENTITY:
        return plain_operand(IS_ENTITY | IS_NIL, FORM_ENTITY,
                             spell(writer, "ntl_body_entity(context, %s)", lvalue));
    case TYPE_PROTOTYPE:
        return plain_operand(IS_PROTOTYPE | IS_NIL, FORM_ID, lvalue);
    case TYPE_MESSAGE:
        /* No type tells where a store in the message goes. */
        writer->written->behavior.uses_world = true;
        return (struct operand){result, FORM_ADDRESS,
                                spell(writer, "ntl_message_or_nil(&%s)", lvalue)};
    case TYPE_RECORD:
    case TYPE_ARRAY:
    case TYPE_LIST:
    case TYPE_GROWING_LIST:
    case TYPE_MAP:
        return (struct operand){narrow_type(result, IS_REFERENCE), FORM_ADDRESS,
                                spell(writer, "(&%s)", lvalue)};
    default:
        return plain_operand(IS_INTEGER, FORM_INTEGER, spell(writer, "(int64_t)%s", lvalue));
    }
}

struct operand read_part(struct writer *writer, struct operand whole, const struct type *type,
                         const char *lvalue, struct value_type result)
{
    struct operand part = read_field(writer, type, lvalue, result);
    if (part.form != FORM_ADDRESS || plain_referent(part.type)) {
        return part;
    }
    struct operand writable = part;
    writable.type.origins &= (uint8_t)~MAY_BE_READ_ONLY;
    return (struct operand){part.type, FORM_REFERENCE,
                            spell(writer, "ntl_as_part_of(%s, %s)",
                                  in_form(writer, whole, FORM_REFERENCE),
                                  in_form(writer, writable, FORM_REFERENCE))};
}

struct operand read_item(struct writer *writer, struct operand sequence, const char *index,
                         struct value_type result)
{
    return read_part(writer, sequence, sequence.type.referent->element,
                     item_code(writer, sequence, index), result);
}

static void get_item(struct writer *writer, struct operand sequence, struct operand key)
{
    struct operands operands = operands_from(writer, 0);
    refuse_if(writer, has_kind(writer, key, IS_EMPTY), get_script, &operands);
    struct text is_missing = {.arena = writer->arena};
    struct value_type type = fact_at_hand(writer)->type;
    const char *index = in_form(
        writer, as_whole_number(writer, narrowed(key, IS_NUMBER), &is_missing), FORM_INTEGER);
    struct operand result = declare_result(writer, writer->value);
    if (type.kinds & IS_NIL) {
        add_condition(&is_missing,
                      spell(writer, "!ntl_is_index(%s, %s)", index, length_code(writer, sequence)));
        open_block(writer, "if (%s) {", text_string(&is_missing));
        assign(writer, result, plain_operand(IS_NIL, FORM_CONSTANT, NULL));
        put_else(writer, NULL);
    }
    assign(writer, result, read_item(writer, sequence, index, type));
    if (type.kinds & IS_NIL) {
        close_block(writer);
    }
}

static const struct field *field_of(struct operand record, struct operand key)
{
    return record_find_field(record.type.referent->record, constant_name(key.type));
}

static const char *field_code(struct writer *writer, struct operand record,
                              const struct field *field)
{
    return spell(writer, "%s->%s", in_form(writer, record, FORM_ADDRESS),
                 field->declaration.c_name);
}

static void get_component(struct writer *writer, struct operand entity)
{
    struct value_type type = fact_at_hand(writer)->type;
    const struct record *component = type.referent->record;
    const char *code = writer->instance->is_row ? "parameter_1" : NULL;
    for (size_t i = 0; i < writer->siblings.count; i++) {
        code = writer->siblings.items[i] == component ? spell(writer, "sibling_%zu", i + 1) : code;
    }
    if (type.kinds & IS_NIL) {
        writer->written->behavior.uses_world = true;
        code = spell(writer, "ntl_held_get(context, %s, %s, sizeof(%s))",
                     in_form(writer, entity, FORM_ENTITY), record_id(writer->unit, component),
                     type.referent->c_name);
    }
    give(writer, (struct operand){type, FORM_ADDRESS, code});
}

static void get_prototype_value(struct writer *writer, struct operand prototype)
{
    struct value_type type = fact_at_hand(writer)->type;
    give(writer, (struct operand){type, FORM_ADDRESS,
                                  spell(writer, "ntl_body_prototype_value(context, %s, %s)",
                                        in_form(writer, prototype, FORM_ID),
                                        record_id(writer->unit, type.referent->record))});
}

static struct operand indexed_operand(struct writer *writer)
{
    const struct ir_value *value = writer->value;
    const struct lua_expression *source = value->source ? indexed_object(value->source) : NULL;
    if (value->is_method) {
        source = value->users.items[0]->source->as.call.callee;
    }
    return require_kinds(writer, operand_at(writer, 0), INDEXED_KINDS, "index", source);
}

/* Returns false if that leaves something to do in C. */
static bool leave_to_others(struct writer *writer, struct operand object, const char *script)
{
    const struct value_fact *fact = fact_at_hand(writer);
    struct operands operands = operands_from(writer, 0);
    operands.items.items[0] = object;
    if (!object.type.kinds) {
        return true;
    }
    if (fact->way == WAY_CALL) {
        give(writer, call_delegate(writer, &operands));
    } else if (fact->way == WAY_REFUSED) {
        refuse_if(writer, NULL, script, &operands);
    } else if (fact->way == WAY_VM && writer->value->op == IR_GET &&
               is_any_message(object.type.referent) &&
               constant_name(operands.items.items[1].type)) {
        give(writer, read_any_message(writer, object, operands.items.items[1]));
    } else if (fact->way == WAY_VM) {
        add_remark(writer, "the VM does this, since the %s is known only at run time",
                   object.type.referent || object.type.kinds != IS_REFERENCE
                       ? "key"
                       : "type of the reference");
        struct operands results = interpret(writer, script, &operands);
        give(writer, item_of(writer, &results, 0, fact->type));
    }
    return fact->way != WAY_DIRECT;
}

void write_get(struct writer *writer)
{
    struct value_type type = fact_at_hand(writer)->type;
    struct operand object = indexed_operand(writer);
    struct operand key = operand_at(writer, 1);
    uint32_t kinds = object.type.kinds;
    if (leave_to_others(writer, object, get_script)) {
        return;
    }
    if (kinds == IS_TABLE) {
        give(writer, read_entry(writer, object, key, type));
    } else if (kinds == IS_STRING || kinds == IS_DECLARATION || type.kinds == IS_FUNCTION ||
               (kinds == IS_PROTOTYPE && type.kinds == IS_NIL)) {
        declare_result(writer, writer->value);
    } else if (kinds == IS_ENTITY) {
        get_component(writer, object);
    } else if (kinds == IS_PROTOTYPE) {
        get_prototype_value(writer, object);
    } else if (kinds & IS_VECTOR) {
        give(writer, plain_operand(IS_FLOAT, FORM_FLOAT,
                                   spell(writer, "(double)%s.%s",
                                         in_home(writer, object, type_of_kinds(kinds), IN_VARIABLE),
                                         constant_name(key.type))));
    } else if (is_any_message(object.type.referent)) {
        get_common_field(writer, object, key);
    } else if (key_type_of(object.type.referent)) {
        get_keyed(writer, object, key);
    } else if (object.type.referent->element) {
        get_item(writer, object, key);
    } else {
        const struct field *field = field_of(object, key);
        const char *lvalue = field_code(writer, object, field);
        note_growing_global(writer, object.type.referent->record, field, lvalue);
        give(writer, read_part(writer, object, field->type, lvalue, type));
    }
}

void write_set(struct writer *writer)
{
    static const char frozen[] = "this table is frozen: libraries and built-ins cannot change, so "
                                 "keep state in fields, or change a copy()";
    struct operand object = indexed_operand(writer);
    struct operand key = operand_at(writer, 1);
    if (leave_to_others(writer, object, set_script)) {
        return;
    }
    if (object.type.kinds == IS_TABLE && object.type.constant) {
        fail_with_text(writer, NULL, frozen);
    } else if (object.type.kinds == IS_TABLE) {
        if (layout_of(object.type.layout)->has_frozen) {
            fail_with_text(writer,
                           spell(writer, "ntl_is_frozen(%s)", in_form(writer, object, FORM_TABLE)),
                           frozen);
        }
        write_entry(writer, object, key, operand_at(writer, 2));
    } else if (object.type.referent->element) {
        note_written_type(writer, object.type.referent);
        (is_sequence(object.type.referent) ? set_item : set_keyed)(writer, object, key);
    } else {
        const struct field *field = field_of(object, key);
        note_written_type(writer, object.type.referent);
        store_field(writer, field->type,
                    spell(writer, "%s.%s", object.type.referent->name, field->declaration.name),
                    field_code(writer, object, field), stored_operand(writer, 2));
        note_store(writer, object.type.referent, field_code(writer, object, field));
        note_growing_global(writer, object.type.referent->record, field,
                            field_code(writer, object, field));
        note_indexed_field(writer, field, field_code(writer, object, field));
    }
}

/* What an error calls the vector: its field if it has one, and otherwise its size and the lane. */
static const char *place_of_lane(struct writer *writer, uint32_t size, char lane)
{
    const struct ir_value *get = writer->value->operands.items[0];
    struct value_type holder =
        get->op == IR_GET && indexed_object(indexed_object(writer->value->source))
            ? type_in(writer->instance, get, 0)
            : (struct value_type){0};
    const char *name = holder.referent ? constant_name(type_in(writer->instance, get, 1)) : NULL;
    return name              ? spell(writer, "%s.%s", holder.referent->name, name)
           : holder.referent ? place_of(holder)
                             : spell(writer, "vec%u.%c", (unsigned)size, lane);
}

void write_lane(struct writer *writer)
{
    struct operand vector = operand_at(writer, 0);
    struct operand result = declare_result(writer, writer->value);
    uint32_t index = writer->value->as.index;
    char lane = "xyzw"[index];
    fail_with_text(writer, has_kind(writer, vector, IS_NIL),
                   "the vector became nil while its lane was being assigned");
    vector = narrowed(vector, ~(uint32_t)IS_NIL);
    fail_with_text(writer, has_kind(writer, vector, ~(uint32_t)IS_VECTOR),
                   "the vector was replaced while its lane was being assigned");
    vector = narrowed(vector, IS_VECTOR);
    for (uint32_t size = 2; size <= 4; size++) {
        struct operand sized = narrowed(vector, kind_of_vector(size));
        if (!sized.type.kinds) {
            continue;
        }
        open_block(writer, "if (%s) {", has_kind(writer, vector, sized.type.kinds));
        if (index < size) {
            struct operand changed =
                operand_of(writer->unit, type_of_kinds(sized.type.kinds), IN_VARIABLE, NULL);
            changed.code = in_form(writer, sized, changed.form);
            changed = kept(writer, changed);
            fill_field(writer, schema_simple_type(writer->unit->schema, TYPE_FLOAT),
                       place_of_lane(writer, size, lane),
                       spell(writer, "%s.%c", changed.code, lane), stored_operand(writer, 1));
            assign(writer, result, changed);
        } else {
            fail_with_text(writer, NULL,
                           spell(writer, "vec%u has no lane '%c'", (unsigned)size, lane));
        }
        close_block(writer);
    }
}
