#include "facts.h"

#include "containers.h"

const struct type *stored_type(const struct function_instance *instance, const struct ir_value *set)
{
    struct value_type object = type_in(instance, set, 0);
    if (fact_in(instance, set)->way != WAY_DIRECT || !(object.kinds & IS_REFERENCE)) {
        return NULL;
    }
    const struct type *type = object.referent;
    return type->element
               ? item_type_of(type)
               : record_find_field(type->record, constant_name(type_in(instance, set, 1)))->type;
}

const struct call_target *direct_target(const struct value_fact *fact)
{
    return fact->targets.count == 1 && fact->targets.items[0].way == WAY_DIRECT
               ? &fact->targets.items[0]
               : NULL;
}

size_t target_count(const struct value_fact *fact, const struct ir_value *value)
{
    return value->op == IR_CALL || fact->way == WAY_CALL ? fact->targets.count : 0;
}

struct value_type field_type(const struct layout *layout, const struct table_field *field)
{
    bool is_early = field->early_count == layout->source_count && !layout->may_lack_fields;
    return is_early ? field->type : with_nil(field->type);
}

struct value_type metatable_type(const struct layout *layout)
{
    return layout->metatable_count == layout->source_count ? layout->metatable
                                                           : with_nil(layout->metatable);
}

const struct record *named_record(struct value_type type)
{
    return as_record(constant_declaration(type));
}

const struct record *sent_message(struct value_type type)
{
    bool is_value = (type.kinds & ~(uint32_t)IS_EMPTY) == IS_REFERENCE && plain_referent(type);
    const struct record *record = is_value ? type.referent->record : named_record(type);
    bool is_declared = record && record->declaration.kind == DECLARATION_MESSAGE &&
                       record->declaration.index >= BUILTIN_MESSAGE_COUNT;
    return is_declared ? record : NULL;
}

bool may_be_any_message(struct value_type type)
{
    const struct type *referent = type.referent;
    return (type.kinds & ~(uint32_t)IS_EMPTY) == IS_REFERENCE &&
           (!referent || is_any_message(referent) || sent_message(type_of_whole(referent)));
}
