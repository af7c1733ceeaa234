#include "owners.h"

#include "c_files.h"
#include "containers.h"
#include "natives.h"

#include <ntl/compiled_kinds.h>

enum {
    MOST_FOLLOWED_USES = 6,
    MOST_LENT_FIELDS = 4
};

const char *begin_temporary(struct writer *writer, const struct type *type, bool is_local)
{
    if (!type->grows || !is_local) {
        return NULL;
    }
    const char *owner = spell(writer, "owner_%u", (unsigned)++writer->name_count);
    text_line(&writer->owners, "NTL_LOCAL_OWNER(%s);", owner);
    put(writer, "ntl_end_local(&%s);", owner);
    return owner;
}

void own_value(struct writer *writer, const struct type *type, const char *place,
               const char *address)
{
    if (type->grows) {
        writer->written->behavior.uses_world = true;
        fail_if(writer,
                spell(writer, "!ntl_body_own(context, \"%s\", %s, %s)", place,
                      type_address(writer->arena, type), address),
                NULL);
    }
}

void adopt_value(struct writer *writer, const struct type *type, const char *owner,
                 const char *address)
{
    if (owner) {
        put(writer, "ntl_adopt_local(context, &%s, %s, %s);", owner,
            type_address(writer->arena, type), address);
    } else if (type->grows) {
        writer->written->behavior.allocates = true;
        put(writer, "ntl_adopt(context, %s, %s);", type_address(writer->arena, type), address);
    }
}

/* How many of its fields grow, if each is text or a list of plain values; otherwise zero. */
static size_t count_lendable_fields(const struct record *record)
{
    size_t count = 0;
    for (size_t i = 0; record && i < record->fields.count; i++) {
        const struct type *type = record->fields.items[i]->type;
        bool is_plain_list = type->kind == TYPE_GROWING_LIST && !type->element->grows &&
                             !is_reference_type(type->element);
        if (type->grows && !is_plain_list && !type_is_string(type)) {
            return 0;
        }
        count += type->grows;
    }
    return count;
}

void finish_temporary(struct writer *writer, const struct type *type, const char *owner,
                      const char *place, const char *address)
{
    size_t count = owner ? count_lendable_fields(type->record) : 0;
    bool may_lend = count > 0 && count <= MOST_LENT_FIELDS;
    struct text is_long = {.arena = writer->arena};
    string_list loans = {0};
    for (size_t i = 0; may_lend && i < type->record->fields.count; i++) {
        const struct field *field = type->record->fields.items[i];
        if (field->type->grows) {
            const char *arguments =
                spell(writer, "&%s->%s, %u", address, field->declaration.c_name,
                      field->type->element ? (unsigned)field->type->element->size : 1);
            const char *loan = spell(writer, "ntl_move_to_room(%s, %s);", arguments,
                                     new_storage(writer, "ntl_room", NTL_ROOM_BYTES, true, false));
            add_condition(&is_long, spell(writer, "!ntl_fits_room(%s)", arguments));
            ARRAY_PUSH(writer->arena, &loans, loan);
        }
    }
    if (may_lend) {
        open_block(writer, "if (NTL_UNLIKELY(%s)) {", text_string(&is_long));
    }
    own_value(writer, type, place, address);
    if (may_lend) {
        put_else(writer, NULL);
        for (size_t i = 0; i < loans.count; i++) {
            put(writer, "%s", loans.items[i]);
        }
        close_block(writer);
    }
    adopt_value(writer, type, owner, address);
}

static const struct ir_value *only_user(const struct ir_value *value)
{
    return value && value->users.count == 1 ? value->users.items[0] : NULL;
}

bool is_only_copied(const struct writer *writer)
{
    const struct ir_value *constructor = writer->value;
    const struct ir_value *call = only_user(only_user(constructor));
    const struct call_target *target =
        call && call->op == IR_CALL && call->block == constructor->block
            ? direct_target(fact_in(writer->instance, call))
            : NULL;
    bool is_copied =
        target && target->native && is_among(target->native->name, "e:post emit spawn ");
    for (uint32_t i = constructor->index; is_copied && i < call->index; i++) {
        is_copied = !writer->instance->facts[i].effects;
    }
    return is_copied;
}

/* A loop over items that are no references changes nothing. */
static bool only_reads(const struct value_fact *call, const struct type *referent)
{
    const struct callable *callee =
        call->targets.count == 1 ? call->targets.items[0].callable : NULL;
    return callee && callee->builtin && item_type_of(referent) &&
           !is_reference_type(item_type_of(referent)) &&
           is_among(callee->builtin, "ipairs next p.loop_of_pairs table.concat table.unpack ");
}

static bool may_be_changed(const struct function_instance *instance, const struct ir_value *value,
                           size_t depth)
{
    struct value_type type = fact_in(instance, value)->type;
    bool may = depth == MOST_FOLLOWED_USES;
    for (size_t i = 0; !may && (type.kinds & IS_REFERENCE) && i < value->users.count; i++) {
        const struct ir_value *user = value->users.items[i];
        const struct value_fact *fact = fact_in(instance, user);
        if (!fact->is_reached || user->op == IR_NAME || user->op == IR_BRANCH) {
            continue;
        }
        if (user->op == IR_CALL) {
            may = !only_reads(fact, type.referent);
        } else if (user->op == IR_NARROW || user->op == IR_PHI || user->op == IR_GET) {
            may = fact->way == WAY_CALL || may_be_changed(instance, user, depth + 1);
        } else {
            may = fact->way == WAY_CALL || (user->op != IR_UNARY && user->op != IR_BINARY);
        }
    }
    return may;
}

void note_growing_global(struct writer *writer, const struct record *holder,
                         const struct field *field, const char *lvalue)
{
    if (holder == writer->unit->schema->globals && field->type->grows &&
        (writer->value->op == IR_SET || may_be_changed(writer->instance, writer->value, 0))) {
        writer->written->behavior.uses_world = true;
        put(writer, "ntl_body_note_growing_global(context, &%s);", lvalue);
    }
}
