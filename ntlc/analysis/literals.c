#include "literals.h"

#include "containers.h"
#include "natives.h"

#include <string.h>

/* The type that the key with that number names, if it is the only such key; or NULL. */
static const struct type *type_under_key(const struct function_instance *instance,
                                         const struct type *type, const struct ir_value *table,
                                         size_t index)
{
    const char *name = constant_name(type_in(instance, table, 2 * index));
    for (size_t i = 0; name && i < index; i++) {
        name = strcmp(name, constant_name(type_in(instance, table, 2 * i))) == 0 ? NULL : name;
    }
    if (name && type->record) {
        const struct field *field = record_find_field(type->record, name);
        return field ? field->type : NULL;
    }
    return name && lane_named(name) >= 0 && (uint32_t)lane_named(name) < type_vector_size(type)
               ? type
               : NULL;
}

static bool has_form(const struct function_instance *instance, const struct type *type,
                     const struct ir_value *table)
{
    size_t keyed = table->as.table.keyed;
    size_t items = table->operands.count - 2 * keyed;
    for (size_t i = 0; i < keyed; i++) {
        if (items > 0 || !type_under_key(instance, type, table, i)) {
            return false;
        }
    }
    for (size_t i = 0; type_vector_size(type) && i < keyed + items; i++) {
        if (type_in(instance, table, keyed ? 2 * i + 1 : i).kinds & ~(uint32_t)IS_NUMBER) {
            return false;
        }
    }
    if (!type->element) {
        return type->record
                   ? items == 0
                   : type_vector_size(type) && (items == 0 || items == type_vector_size(type));
    }
    if (!is_sequence(type)) {
        return is_map(type) && items == 0;
    }
    /* A nil at the end would make it shorter. */
    return (items == 0 || !(type_in(instance, table, items - 1).kinds & IS_NIL)) &&
           (type->kind == TYPE_GROWING_LIST ||
            (type->kind == TYPE_LIST ? items <= type->length : items == type->length));
}

static void leave_unbuilt(struct function_instance *instance, const struct type *type,
                          const struct ir_value *table)
{
    if (table->op != IR_TABLE || table->users.count != 1 || table->has_tail ||
        !has_form(instance, type, table)) {
        return;
    }
    fact_in(instance, table)->is_unbuilt = true;
    for (size_t i = 0; type->record && i < table->as.table.keyed; i++) {
        leave_unbuilt(instance, type_under_key(instance, type, table, i),
                      table->operands.items[2 * i + 1]);
    }
    for (size_t i = 0; type->element && i < table->operands.count; i++) {
        leave_unbuilt(instance, type->element, table->operands.items[i]);
    }
}

static void search_call(struct function_instance *instance, const struct ir_value *call)
{
    const struct call_target *target = direct_target(fact_in(instance, call));
    size_t count = ir_fixed_count(call);
    if (!target || count < 2) {
        return;
    }
    if (!target->callable) {
        leave_unbuilt(instance, named_record(type_in(instance, call, 0))->type,
                      call->operands.items[1]);
    } else if (target->native && target->native->id == NATIVE_INSERT && !call->has_tail) {
        leave_unbuilt(instance, type_in(instance, call, 1).referent->element,
                      call->operands.items[count - 1]);
    }
    const struct host_function *host = target->callable ? target->callable->host : NULL;
    for (size_t i = 1; host && i < count; i++) {
        leave_unbuilt(instance, host->parameters.items[i - 1]->type, call->operands.items[i]);
    }
}

void find_unbuilt_tables(struct function_instance *instance)
{
    for (size_t i = 0; i < instance->reached.count; i++) {
        const struct ir_value *value = instance->reached.items[i];
        if (value->op == IR_CALL) {
            search_call(instance, value);
        } else if (value->op == IR_SET && stored_type(instance, value)) {
            leave_unbuilt(instance, stored_type(instance, value), value->operands.items[2]);
        }
    }
}
