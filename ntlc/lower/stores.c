#include "stores.h"

#include "c_files.h"
#include "constants.h"
#include "containers.h"
#include "indexed_stores.h"
#include "messages.h"
#include "operands.h"
#include "owners.h"
#include "runtime_limits.h"

#include "base/unicode.h"

#include <string.h>

struct stored stored_operand(const struct writer *writer, size_t index)
{
    const struct ir_value *source = writer->value->operands.items[index];
    return (struct stored){writer->operands[source->index], source};
}

static bool is_unbuilt(const struct writer *writer, struct stored value)
{
    return value.source && fact_in(writer->instance, value.source)->is_unbuilt;
}

static struct stored item_of_table(const struct writer *writer, const struct ir_value *table,
                                   size_t index)
{
    const struct ir_value *source = table->operands.items[index];
    return (struct stored){writer->operands[source->index], source};
}

static bool is_aggregate(const struct type *type)
{
    return type->record || type->element;
}

/* With no lvalue, it only words the error. */
static const char *store_in_vm(struct writer *writer, const struct type *type, const char *place,
                               const char *lvalue, struct operand value)
{
    if (writer->is_speculative) {
        return "";
    }
    return spell(writer, "ntl_store_in_vm(context, %s, %s, %s)",
                 referent_constant(writer->unit, type, place, 0),
                 lvalue ? spell(writer, "&%s", lvalue) : "NULL", lent(writer, value));
}

static void check_member(struct writer *writer, const struct type *type, struct operand integer,
                         struct text *misfit)
{
    const struct enumeration *enumeration = type->enumeration;
    size_t count = enumeration->members.count;
    int64_t low = enumeration->by_value[0]->value;
    int64_t high = enumeration->by_value[count - 1]->value;
    const char *code = in_form(writer, integer, FORM_INTEGER);
    bool has_gaps = enumeration->has_gaps;
    struct integer_range range = integer.type.integers;
    if (range.low == range.high ? enum_find_value(enumeration, range.low) != NULL
                                : !has_gaps && range.low >= low && range.high <= high) {
        return;
    }
    add_condition(misfit,
                  spell(writer, "%s < %s || %s > %s", code, integer_constant(writer->arena, low),
                        code, integer_constant(writer->arena, high)));
    if (has_gaps) {
        add_condition(misfit, spell(writer, "!ntl_body_is_member(%s, (int32_t)%s)",
                                    type_address(writer->arena, type), code));
    }
}

const char *checked_integer(struct writer *writer, const struct type *type, struct operand number,
                            struct text *misfit)
{
    struct operand integer = as_whole_number(writer, number, misfit);
    struct integer_range range = integer.type.integers;
    const char *code = in_form(writer, integer, FORM_INTEGER);
    struct integer_range room = type_of_field(type, 0, NULL).integers;
    if (type->enumeration) {
        check_member(writer, type, integer, misfit);
    } else if (range.low < room.low || range.high > room.high) {
        const char *low = range.low < room.low ? spell(writer, "%s < %s", code,
                                                       integer_constant(writer->arena, room.low))
                                               : "false";
        const char *high =
            range.high > room.high
                ? spell(writer, "%s > %s", code, integer_constant(writer->arena, room.high))
                : "false";
        add_condition(misfit, low);
        add_condition(misfit, high);
    }
    return spell(writer, "(%s)%s", type->c_name, code);
}

/* Whether the value is a field of that enum, and so is one of its members. */
static bool is_same_enum(const struct writer *writer, const struct type *type,
                         const struct ir_value *source)
{
    source = source ? ir_unnarrowed(source) : NULL;
    if (!type->enumeration || !source || source->op != IR_GET ||
        fact_in(writer->instance, source)->way != WAY_DIRECT) {
        return false;
    }
    const struct type *holder = type_in(writer->instance, source, 0).referent;
    const char *name =
        holder && holder->record ? constant_name(type_in(writer->instance, source, 1)) : NULL;
    return holder &&
           (name ? record_find_field(holder->record, name)->type : item_type_of(holder)) == type;
}

/* A `string(..)` borrows the text, unless it `is_owned`. */
static void store_text(struct writer *writer, const struct type *type, const char *place,
                       const char *lvalue, struct operand value, bool is_owned)
{
    const char *string = in_form(writer, value, FORM_STRING);
    const struct lua_string *constant = constant_string(value.type);
    if (!type->grows) {
        fail_if(writer,
                spell(writer,
                      "!ntl_body_store_string(context, \"%s\", %s, %u, %s->bytes, %s->length)",
                      place, lvalue, (unsigned)type->length, string, string),
                NULL);
    } else if (is_owned) {
        fail_if(writer,
                spell(writer, "!ntl_body_store_text(context, \"%s\", &%s, %s->bytes, %s->length)",
                      place, lvalue, string, string),
                NULL);
    } else {
        if (!constant || strlen(constant->bytes) != constant->length ||
            !ntl_utf8_is_valid(constant->bytes, constant->length)) {
            fail_if(writer,
                    spell(writer, "!ntl_check_text(context, \"%s\", NTL_MAX_GROWING_COUNT, %s)",
                          place, string),
                    NULL);
        }
        put(writer, "%s = ntl_borrow_text(%s);", lvalue, string);
    }
}

static void store_scalar(struct writer *writer, const struct type *type, const char *place,
                         const char *lvalue, struct stored stored, bool is_owned)
{
    struct operand value = stored.operand;
    struct value_type held = type_of_field(type, 0, NULL);
    uint32_t kinds = held.kinds & IS_NUMBER ? IS_NUMBER : held.kinds;
    struct operand fitting = narrowed(value, kinds);
    struct text misfit = {.arena = writer->arena};
    add_condition(&misfit, has_kind(writer, value, ~kinds));
    const char *code = NULL;
    if (!fitting.type.kinds || type_is_string(type)) {
        code = NULL;
    } else if (held.kinds == IS_FLOAT) {
        code = spell(writer, "(%s)%s", type->c_name, as_real(writer, fitting));
    } else if (is_same_enum(writer, type, stored.source)) {
        code = spell(writer, "(%s)%s", type->c_name, in_form(writer, fitting, FORM_INTEGER));
    } else {
        code = held.kinds == IS_INTEGER ? checked_integer(writer, type, fitting, &misfit)
                                        : in_home(writer, fitting, held, IN_VARIABLE);
    }
    if (misfit.length) {
        fail_if(writer, text_string(&misfit), store_in_vm(writer, type, place, NULL, value));
    }
    if (code) {
        put(writer, "%s = %s;", lvalue, code);
    } else if (fitting.type.kinds) {
        store_text(writer, type, place, lvalue, fitting, is_owned);
    }
}

static void fill_message(struct writer *writer, const struct type *type, const char *place,
                         const char *lvalue, struct operand value)
{
    put(writer, "%s = %s;", lvalue, borrowed_message(writer, value));
    if (!sent_message(value.type) || (value.type.kinds & IS_BOOLEAN)) {
        fail_if(writer,
                spell(writer, "!%s.id && %s", lvalue, has_kind(writer, value, ~(uint32_t)IS_NIL)),
                store_in_vm(writer, type, place, NULL, value));
    }
}

static bool is_of_type(struct stored value, const struct type *type)
{
    return (value.operand.type.kinds & ~(uint32_t)IS_EMPTY) == IS_REFERENCE &&
           value.operand.type.referent == type;
}

/* Whether the runtime makes the value, by its type's description. */
static bool is_converted(const struct writer *writer, const struct type *type, struct stored value)
{
    return is_aggregate(type) && (type->grows || type->index_enum) && !is_unbuilt(writer, value) &&
           !is_of_type(value, type);
}

/* A pointer to an owned value, which the heap releases. */
static const char *converted(struct writer *writer, const struct type *type, const char *place,
                             struct operand value)
{
    writer->written->behavior.allocates = writer->written->behavior.uses_world = true;
    const char *made =
        put_variable(writer, "void *",
                     spell(writer, "ntl_convert(context, %s, %s)",
                           referent_constant(writer->unit, type, place, 0), lent(writer, value)));
    fail_if(writer, spell(writer, "!%s", made), NULL);
    return made;
}

/* An array has no name in C, so it goes inside a struct. */
static const char *wrapper_type(struct writer *writer, const struct type *type, const char *member,
                                size_t flags)
{
    const char *members = spell(writer, "%s;%s", c_declaration(writer->arena, type, member),
                                flags ? spell(writer, " bool named[%zu];", flags) : "");
    bool is_new;
    const char *name = unique_name(writer->unit, "struct ntlc_value", members, &is_new);
    if (is_new) {
        text_line(&writer->unit->types, "%s { %s };", name, members);
    }
    return name;
}

/* `clears` tells that a literal nil means null. */
static void fill_from_table(struct writer *writer, const struct type *type, const char *place,
                            const char *lvalue, const struct ir_value *table, bool clears);

static void fill(struct writer *writer, const struct type *type, const char *place,
                 const char *lvalue, struct stored value, bool clears)
{
    uint32_t kinds = value.operand.type.kinds & ~(uint32_t)IS_EMPTY;
    if (is_unbuilt(writer, value)) {
        fill_from_table(writer, type, place, lvalue, value.source, clears);
    } else if (is_any_message(type)) {
        fill_message(writer, type, place, lvalue, value.operand);
    } else if (is_converted(writer, type, value)) {
        const char *made = converted(writer, type, place, value.operand);
        put(writer, "memcpy(&%s, %s, sizeof %s);", lvalue, made, lvalue);
    } else if (!is_aggregate(type) && !(type_vector_size(type) && (kinds & IS_TABLE))) {
        store_scalar(writer, type, place, lvalue, value, false);
    } else if (is_of_type(value, type)) {
        fail_if(writer, has_kind(writer, value.operand, IS_EMPTY),
                store_in_vm(writer, type, place, NULL, narrowed(value.operand, IS_EMPTY)));
        put(writer, "memmove(&%s, %s, sizeof %s);", lvalue,
            in_form(writer, narrowed(value.operand, kinds), FORM_ADDRESS), lvalue);
    } else {
        add_remark(writer, "the VM stores this, since it is not written out as %s or of that type",
                   type->name);
        writer->written->behavior.allocates = writer->written->behavior.uses_world = true;
        fail_if(writer,
                spell(writer, "!%s", store_in_vm(writer, type, place, lvalue, value.operand)),
                NULL);
    }
}

void fill_field(struct writer *writer, const struct type *type, const char *place,
                const char *lvalue, struct stored value)
{
    fill(writer, type, place, lvalue, value, false);
}

static void fill_record(struct writer *writer, const struct record *record, const char *lvalue,
                        const char *named, const struct ir_value *table, bool clears)
{
    const char *defaults = c_name(writer->arena, &record->declaration, C_DEFAULT);
    put(writer, "%s = %s;", lvalue,
        defaults ? defaults : spell(writer, "(%s){0}", record->type->c_name));
    struct stored *values = ARENA_NEW_ARRAY(writer->arena, struct stored, record->fields.count);
    for (size_t i = 0; table && i < table->as.table.keyed; i++) {
        const struct field *field =
            record_find_field(record, constant_name(type_in(writer->instance, table, 2 * i)));
        values[field->declaration.index] = item_of_table(writer, table, 2 * i + 1);
    }
    for (size_t i = 0; i < record->fields.count; i++) {
        const struct field *field = record->fields.items[i];
        struct stored value = values[i];
        bool takes_nil = (type_of_field(field->type, 0, NULL).kinds & IS_NIL) != 0;
        bool stores_nil =
            value.source && takes_nil &&
            ((clears && value.source->is_nil_item) || (!named && field->default_value->is_zero));
        const char *is_given =
            stores_nil ? "true" : has_kind(writer, value.operand, ~(uint32_t)IS_NIL);
        if (named) {
            put(writer, "%s[%zu] = %s;", named, i, is_given);
        }
        if (strcmp(is_given, "false") == 0) {
            continue;
        }
        bool is_optional = strcmp(is_given, "true") != 0;
        if (is_optional) {
            open_block(writer, "if (%s) {", is_given);
            value.operand = narrowed(value.operand, ~(uint32_t)IS_NIL);
        }
        fill(writer, field->type,
             spell(writer, "%s.%s", record->type->name, field->declaration.name),
             spell(writer, "%s.%s", lvalue, field->declaration.c_name), value, clears);
        if (is_optional) {
            close_block(writer);
        }
    }
}

static void fill_from_table(struct writer *writer, const struct type *type, const char *place,
                            const char *lvalue, const struct ir_value *table, bool clears)
{
    size_t keyed = table->as.table.keyed;
    size_t count = table->operands.count - keyed;
    if (type->record) {
        fill_record(writer, type->record, lvalue, NULL, table, clears);
        return;
    }
    put(writer, "memset(&%s, 0, sizeof %s);", lvalue, lvalue);
    if (type_is_list(type)) {
        put(writer, "%s.count = %zu;", lvalue, count);
    }
    if (type->kind == TYPE_GROWING_LIST && count > 0) {
        const char *items = new_storage(
            writer, wrapper_type(writer, type->element, spell(writer, "value[%zu]", count), 0),
            count * pinned_size(writer->unit->pinning, type->element), true, true);
        put(writer, "%s.items = %s->value;", lvalue, items);
    }
    for (size_t i = 0; i < count; i++) {
        struct stored item = item_of_table(writer, table, keyed ? 2 * i + 1 : i);
        if (type->element) {
            fill(writer, type->element, place,
                 spell(writer, type_is_list(type) ? "%s.items[%zu]" : "%s[%zu]", lvalue, i), item,
                 clears);
        } else {
            put(writer, "%s.%c = (float)%s;", lvalue,
                keyed ? *constant_name(type_in(writer->instance, table, 2 * i)) : "xyzw"[i],
                as_real(writer, item.operand));
        }
    }
}

const char *new_record(struct writer *writer, const struct type *type, bool is_local)
{
    const char *memory =
        new_storage(writer, type->c_name ? type->c_name : wrapper_type(writer, type, "value", 0),
                    pinned_size(writer->unit->pinning, type), is_local, type->grows);
    return type->c_name ? memory : spell(writer, "(&%s->value)", memory);
}

const char *stage_value(struct writer *writer, const struct type *type, const char *place,
                        struct stored value)
{
    const char *staged = new_record(writer, type, true);
    fill_field(writer, type, place, spell(writer, "(*%s)", staged), value);
    return staged;
}

const char *stage_owned(struct writer *writer, const struct type *type, const char *place,
                        struct stored value)
{
    if (type->grows && is_converted(writer, type, value)) {
        return converted(writer, type, place, value.operand);
    }
    const char *staged = stage_value(writer, type, place, value);
    own_value(writer, type, place, staged);
    return staged;
}

static void store_growing(struct writer *writer, const struct type *type, const char *place,
                          const char *lvalue, struct stored value)
{
    writer->written->behavior.uses_world = true;
    if (type_is_string(type) && !is_unbuilt(writer, value)) {
        store_scalar(writer, type, place, lvalue, value, true);
        return;
    }
    bool is_owned = is_converted(writer, type, value);
    const char *staged = (is_owned ? stage_owned : stage_value)(writer, type, place, value);
    /* Stored onto itself, nothing changes. */
    open_block(writer, "if (%s) {",
               is_any_message(type)
                   ? spell(writer, "!%s.id || %s.value != %s->value", lvalue, lvalue, staged)
               : is_of_type(value, type)
                   ? spell(writer, "(const void *)&%s != %s", lvalue,
                           in_form(writer, narrowed(value.operand, IS_REFERENCE), FORM_ADDRESS))
                   : "true");
    if (!is_owned) {
        own_value(writer, type, place, staged);
    }
    fail_if(writer,
            spell(writer, "!ntl_body_move(context, %s, &%s, %s)", type_address(writer->arena, type),
                  lvalue, staged),
            NULL);
    close_block(writer);
}

bool may_move_parts(struct writer *writer)
{
    if (writer->is_speculative) {
        fail_with_text(writer, "ntl_body_holds_parts(context)", "");
    }
    return !writer->is_speculative;
}

void store_field(struct writer *writer, const struct type *type, const char *place,
                 const char *lvalue, struct stored value)
{
    struct operand source = narrowed(value.operand, ~(uint32_t)IS_EMPTY);
    bool is_same_type = is_of_type(value, type);
    if (type->grows) {
        store_growing(writer, type, place, lvalue, value);
        return;
    }
    if (!is_aggregate(type) || !(is_same_type || is_unbuilt(writer, value) || type->index_enum)) {
        fill_field(writer, type, place, lvalue, value);
        return;
    }
    if (is_same_type) {
        fail_if(writer, has_kind(writer, value.operand, IS_EMPTY),
                store_in_vm(writer, type, place, NULL, narrowed(value.operand, IS_EMPTY)));
    }
    const char *from = put_variable(writer, "const void *",
                                    is_same_type ? in_form(writer, source, FORM_ADDRESS)
                                                 : stage_value(writer, type, place, value));
    const char *to = put_variable(writer, "void *", spell(writer, "&%s", lvalue));
    if (may_move_parts(writer)) {
        put(writer, "if (%s != %s) { ntl_body_replace(context, %s, %s); }", to, from,
            type_address(writer->arena, type), to);
    }
    put(writer, "memmove(%s, %s, sizeof %s);", to, from, lvalue);
}

void note_store(struct writer *writer, const struct type *holder, const char *lvalue)
{
    const struct type *globals = writer->unit->schema->globals->type;
    if (pinned_size(writer->unit->pinning, globals) > MAX_SMALL_GLOBALS_SIZE &&
        type_contains(globals, holder)) {
        put(writer, "ntl_body_note_globals(context, &%s, sizeof %s);", lvalue, lvalue);
    }
    note_indexed_item(writer, holder, lvalue);
}

static struct operand construct_at_run_time(struct writer *writer, struct operand table,
                                            struct value_type type)
{
    writer->written->behavior.allocates = writer->written->behavior.uses_world = true;
    struct operand made = kept(
        writer,
        (struct operand){type, FORM_ADDRESS,
                         spell(writer, "ntl_construct(context, %s, %s)",
                               referent_constant(writer->unit, type.referent, NULL, type.origins),
                               lent(writer, table))});
    fail_if(writer, spell(writer, "!%s", made.code), NULL);
    return made;
}

struct operand construct_record(struct writer *writer, const struct record *record,
                                const struct stored *table, struct value_type type)
{
    if (record->type->grows && table && !is_unbuilt(writer, *table)) {
        return construct_at_run_time(writer, table->operand, type);
    }
    bool is_local = fact_at_hand(writer)->is_local;
    bool is_owned = record->type->grows && !is_only_copied(writer);
    const char *owner = is_owned ? begin_temporary(writer, record->type, is_local) : NULL;
    size_t flags = type.origins & MAY_BE_INITIALIZER ? record->fields.count : 0;
    const char *memory =
        flags ? new_storage(writer, wrapper_type(writer, record->type, "value", flags),
                            pinned_size(writer->unit->pinning, record->type) + flags, is_local,
                            record->type->grows)
              : new_record(writer, record->type, is_local);
    const char *lvalue = spell(writer, flags ? "%s->value" : "(*%s)", memory);
    const struct ir_value *items = table && is_unbuilt(writer, *table) ? table->source : NULL;
    fill_record(writer, record, lvalue, flags ? spell(writer, "%s->named", memory) : NULL, items,
                items && items->as.table.clears_fields);
    if (table && !items) {
        add_remark(writer, "the VM makes this, since its fields are not written out");
        writer->written->behavior.allocates = writer->written->behavior.uses_world = true;
        fail_if(writer,
                spell(writer, "!ntl_construct_in_vm(context, %s, %s, %s)",
                      referent_constant(writer->unit, record->type, NULL, type.origins), memory,
                      lent(writer, table->operand)),
                NULL);
    }
    if (is_owned) {
        finish_temporary(writer, record->type, owner, record->type->name,
                         spell(writer, "(&%s)", lvalue));
    }
    return (struct operand){type, FORM_ADDRESS, flags ? spell(writer, "(&%s)", lvalue) : memory};
}
