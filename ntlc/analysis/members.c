#include "members.h"

#include "calls.h"
#include "constants.h"
#include "containers.h"
#include "field_names.h"
#include "keyed.h"
#include "slots.h"
#include "solver.h"
#include "tables.h"

static struct value_type refuse(struct value_fact *fact)
{
    fact->way = WAY_REFUSED;
    return (struct value_type){0};
}

static struct value_type through_vm(struct value_fact *fact, struct value_type result)
{
    fact->way = WAY_VM;
    return result;
}

static bool is_row_entity(const struct analysis *analysis, const struct ir_value *object)
{
    object = ir_unnarrowed(object);
    return analysis->current->is_row && object->op == IR_PARAMETER;
}

static struct value_type member_of_entity(struct analysis *analysis, const struct ir_value *get,
                                          const char *name)
{
    struct value_fact *fact = fact_in(analysis->current, get);
    if (!name) {
        struct value_type component = type_of_kinds(IS_REFERENCE | IS_NIL);
        component.origins = MAY_BE_WRITABLE;
        return through_vm(fact, component);
    }
    struct value_type method = type_of_member(analysis, "e:", name);
    const struct declaration *declaration = schema_find(analysis->schema, name);
    if (declaration && declaration->kind == DECLARATION_COMPONENT) {
        struct value_type component = type_of_whole(as_record(declaration)->type);
        return is_row_entity(analysis, get->operands.items[0]) ? component : with_nil(component);
    }
    return method.kinds ? method : refuse(fact);
}

/* Only what is written as `Goblin.Health` is known to be there or not, since the digests look for
 * that. The values are always the running world's. */
static struct value_type member_of_prototype(struct analysis *analysis, const struct ir_value *get,
                                             const char *name)
{
    struct value_fact *fact = fact_in(analysis->current, get);
    const struct record *component = name ? schema_find_component(analysis->schema, name) : NULL;
    if (name && !component) {
        struct value_type method = type_of_member(analysis, "p:", name);
        return method.kinds ? method : refuse(fact);
    }
    struct value_type value = type_of_whole(component ? component->type : NULL);
    value.origins = MAY_BE_READ_ONLY;
    if (!name) {
        return through_vm(fact, with_nil(value));
    }
    const struct prototype *named = get->source && !analysis->current->function->is_prelude
                                        ? prototype_before_dot(analysis->schema, get->source)
                                        : NULL;
    return !named                            ? with_nil(value)
           : prototype_has(named, component) ? value
                                             : type_of_kinds(IS_NIL);
}

static const char *place_of_field(struct analysis *analysis, const struct record *record,
                                  const struct field *field)
{
    const char **place = (const char **)slot_of(analysis, "place", field);
    if (!*place) {
        *place =
            arena_format(analysis->arena, "%s.%s", record->type->name, field->declaration.name);
    }
    return *place;
}

static struct value_type member_of_declaration(struct analysis *analysis, struct value_fact *fact,
                                               struct value_type object, const char *name)
{
    const struct declaration *owner = constant_declaration(object);
    if (!owner || (!name && owner->kind == DECLARATION_COMPONENT)) {
        return through_vm(fact, type_of_kinds(IS_STRING));
    }
    const struct field *field = searchable_field(owner, name);
    return field ? type_of_name(analysis, place_of_field(analysis, as_record(owner), field))
                 : refuse(fact);
}

static struct value_type member_of_vector(struct analysis *analysis, struct value_fact *fact,
                                          uint32_t size, const char *name)
{
    if (!name) {
        return through_vm(fact, type_of_kinds(IS_FLOAT));
    }
    if (lane_named(name) >= 0 && (uint32_t)lane_named(name) < size) {
        return type_of_kinds(IS_FLOAT);
    }
    struct value_type method = type_of_member(analysis, "v:", name);
    return method.kinds ? method : refuse(fact);
}

static struct value_type type_of_member_field(struct analysis *analysis, struct value_type object,
                                              const struct field *field)
{
    const struct type *type = field->type;
    const char *place = type->record || type->element
                            ? place_of_field(analysis, object.referent->record, field)
                            : NULL;
    return type_of_field(type, object.origins, place);
}

/* What the VM may find in a reference, as far as its type or the key tells. */
static struct value_type any_member(struct analysis *analysis, struct value_type object,
                                    const char *name)
{
    const struct type *referent = object.referent;
    if (!referent || is_any_message(referent)) {
        return type_of_any_field();
    }
    struct value_type found = type_of_kinds(IS_NIL);
    if (!referent->record) {
        return with_nil(type_of_field(item_type_of(referent), object.origins, object.place));
    }
    for (size_t i = 0; i < referent->record->fields.count; i++) {
        const struct field *field = referent->record->fields.items[i];
        if (!name || field == record_find_field(referent->record, name)) {
            found = join_types(analysis, found, type_of_member_field(analysis, object, field));
        }
    }
    return found;
}

static bool is_index(struct value_type key)
{
    return (key.kinds & IS_NUMBER) && !(key.kinds & ~(uint32_t)(IS_NUMBER | IS_EMPTY));
}

static struct value_type member_of_reference(struct analysis *analysis, struct value_fact *fact,
                                             struct value_type object, struct value_type key)
{
    const char *name = constant_name(key);
    const struct type *referent = object.origins & MAY_BE_INITIALIZER ? NULL : object.referent;
    if (key_type_of(referent)) {
        struct value_type found = type_under(object, key);
        return found.kinds ? found : refuse(fact);
    }
    if (is_sequence(referent) && is_index(key)) {
        struct value_type item = type_of_field(referent->element, object.origins, object.place);
        bool is_in_range = referent->kind == TYPE_ARRAY && key.kinds == IS_INTEGER &&
                           key.integers.low >= 1 && key.integers.high <= referent->length;
        return is_in_range ? item : with_nil(item);
    }
    const struct record *message;
    const struct field *common = is_any_message(plain_referent(object)) && name
                                     ? field_of_any_message(analysis->schema, name, &message)
                                     : NULL;
    if (common) {
        object.referent = message->type;
        return type_of_member_field(analysis, object, common);
    }
    if (!referent || !referent->record || !name) {
        return through_vm(fact, any_member(analysis, object, name));
    }
    const struct field *field = record_find_field(referent->record, name);
    const struct host_function *function = referent->record == analysis->schema->globals
                                               ? schema_find_function(analysis->schema, name)
                                               : NULL;
    if (function) {
        return type_of_frozen(analysis, &(struct frozen){FROZEN_DECLARATION,
                                                         .as.declaration = &function->declaration});
    }
    return field ? type_of_member_field(analysis, object, field) : refuse(fact);
}

void analyze_get(struct analysis *analysis, const struct ir_value *value)
{
    struct value_fact *fact = fact_in(analysis->current, value);
    struct value_type object = narrow_type(operand_type(analysis, value, 0), INDEXED_KINDS);
    struct value_type key = operand_type(analysis, value, 1);
    const char *name = constant_name(key);
    bool has_methods = (object.kinds & (IS_STRING | IS_ENTITY | IS_PROTOTYPE | IS_VECTOR)) != 0;
    bool needs_prelude = object.kinds && (!is_one_kind(object.kinds) || (has_methods && !name));
    if (object.kinds == IS_TABLE) {
        fact->type = read_table(analysis, object, key);
        needs_prelude = (fact->type.kinds & IS_NIL) && !value->is_raw &&
                        may_have_metamethod(analysis, object, "__index");
    }
    if (needs_prelude && !value->is_raw) {
        delegate(analysis, value, "p.get", 2, (struct value_type[]){object, key});
    } else if (object.kinds == IS_STRING) {
        fact->type = type_of_member(analysis, "string.", name);
        fact->type = fact->type.kinds ? fact->type : type_of_kinds(IS_NIL);
    } else if (object.kinds == IS_ENTITY) {
        fact->type = member_of_entity(analysis, value, name);
    } else if (object.kinds == IS_PROTOTYPE) {
        fact->type = member_of_prototype(analysis, value, name);
    } else if (object.kinds == IS_DECLARATION) {
        fact->type = member_of_declaration(analysis, fact, object, name);
    } else if (size_of_vector(object.kinds)) {
        fact->type = member_of_vector(analysis, fact, size_of_vector(object.kinds), name);
    } else if (object.kinds == IS_REFERENCE) {
        fact->type = member_of_reference(analysis, fact, object, key);
    } else if (object.kinds != IS_TABLE) {
        fact->type = refuse(fact);
    }
}

static void set_in_reference(struct value_fact *fact, struct value_type object,
                             struct value_type key)
{
    const struct type *referent = plain_referent(object);
    const char *name = constant_name(key);
    if (!(object.origins & (MAY_BE_WRITABLE | MAY_BE_INITIALIZER))) {
        fact->type = refuse(fact);
    } else if (!referent || is_any_message(referent) ||
               (referent->element ? !is_map(referent) && !is_index(key)
                                  : !name || !record_find_field(referent->record, name))) {
        fact->way = WAY_VM;
    }
}

void analyze_set(struct analysis *analysis, const struct ir_value *value)
{
    struct value_fact *fact = fact_in(analysis->current, value);
    struct value_type object = narrow_type(operand_type(analysis, value, 0), INDEXED_KINDS);
    struct value_type key = operand_type(analysis, value, 1);
    struct value_type stored = operand_type(analysis, value, 2);
    bool is_intercepted = !value->is_raw && may_have_metamethod(analysis, object, "__newindex");
    if (is_intercepted) {
        allow_missing_fields(analysis, object.layout);
    }
    if (is_intercepted || (!value->is_raw && object.kinds && !is_one_kind(object.kinds))) {
        delegate(analysis, value, "p.set", 3, (struct value_type[]){object, key, stored});
    } else if (object.kinds == IS_TABLE && object.constant) {
        fact->type = (struct value_type){0};
    } else if (object.kinds == IS_TABLE) {
        write_table(analysis, object.layout, key, stored);
    } else if (object.kinds == IS_REFERENCE) {
        set_in_reference(fact, object, key);
    } else {
        fact->type = refuse(fact);
    }
}
