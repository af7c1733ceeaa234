/* Reading `a.b` and `a[b]`. */
#include "lowering.h"

#include <string.h>

const char *target_of(struct function *function, struct operand reference)
{
    return reference.object ? reference.object : format(function, "(*%s)", reference.code);
}

const char *field_of(struct function *function, struct operand reference, const char *c_member)
{
    return reference.object ? format(function, "%s.%s", reference.object, c_member)
                            : format(function, "%s->%s", reference.code, c_member);
}

const char *item_at(struct function *function, struct operand sequence, const char *index)
{
    return format(function, "%s[(size_t)%s - 1]",
                  sequence.type.type->kind == TYPE_LIST ? field_of(function, sequence, "items")
                                                        : target_of(function, sequence),
                  index);
}

const char *length_of(struct function *function, struct operand sequence)
{
    const struct type *type = sequence.type.type;
    return type->kind == TYPE_LIST
               ? format(function, "NTL_LENGTH(%s)", target_of(function, sequence))
               : format(function, "%u", (unsigned)type->length);
}

const char *place_of(struct operand sequence)
{
    return sequence.type.place ? sequence.type.place : sequence.type.type->name;
}

struct operand read_field(struct function *function, const char *lvalue, struct operand holder,
                          const struct type *type, const char *place)
{
    struct operand value = computed(inferred_of_field(type, holder.type.origins, place), lvalue);
    switch (type->kind) {
    case TYPE_UINT32:
    case TYPE_UINT64:
        value.code = format(function, "((int64_t)%s)", lvalue);
        break;
    case TYPE_FLOAT:
        value.code = format(function, "((double)%s)", lvalue);
        break;
    case TYPE_ENTITY:
        value.code = format(function, "ntl_body_entity(context, %s)", lvalue);
        break;
    case TYPE_STRING:
        value.code = format(function, "ntl_field_text(%s, %u)", lvalue, (unsigned)type->length);
        break;
    case TYPE_RECORD:
    case TYPE_ARRAY:
    case TYPE_LIST:
        value.code = format(function, "(&%s)", lvalue);
        value.object = lvalue;
        value.is_stable = holder.is_stable;
        break;
    default:
        break;
    }
    value.range = value.type.kinds == KIND_INTEGER ? type : NULL;
    return value;
}

/* In a batch the entity's components come as columns, so they are there without a look. */
static struct operand sibling_of(struct function *function, const struct record *component)
{
    struct operand sibling = {.type = inferred_of_field(component->type, ORIGIN_WORLD, NULL),
                              .code = "component",
                              .is_stable = true};
    if (component == function->batched->component) {
        return sibling;
    }
    size_t index = 0;
    while (index < function->siblings.count && function->siblings.items[index] != component) {
        index++;
    }
    if (index == MAX_BATCH_COLUMNS || function->is_trial) {
        touch_world(function);
    }
    if (index == function->siblings.count) {
        ARRAY_PUSH(function->arena, &function->siblings, component);
    }
    sibling.code = format(function, "sibling%zu", index + 1);
    return sibling;
}

static const struct record *component_named(struct function *function, const char *name)
{
    const struct declaration *declaration = schema_find(function->lowering->schema, name);
    if (!declaration || declaration->kind != DECLARATION_COMPONENT) {
        give_up(function, "it uses the method '%s' as a value", name);
    }
    return as_record(declaration);
}

static struct operand component_of(struct function *function, struct operand entity,
                                   const struct record *component)
{
    const char *type_name = component->declaration.c_name;
    struct inferred type = inferred_of_field(component->type, ORIGIN_WORLD, NULL);
    type.kinds |= KIND_NIL;
    touch_world(function);
    return computed(type,
                    format(function, "((%s *)ntl_held_get(context, %s, %s, sizeof(%s)))", type_name,
                           entity.code, c_name(function->arena, &component->declaration, C_ID),
                           type_name));
}

static struct operand member_of_record(struct function *function, struct operand reference,
                                       const char *name)
{
    const struct schema *schema = function->lowering->schema;
    const struct record *record = reference.type.type->record;
    const struct field *field = record ? record_find_field(record, name) : NULL;
    if (field) {
        return read_field(function, field_of(function, reference, field->declaration.c_name),
                          reference, field->type, field_place(function->arena, record, name));
    }
    const struct host_function *callee =
        record == schema->globals ? schema_find_function(schema, name) : NULL;
    if (!callee) {
        give_up_on_field(function, reference.type.type, name);
    }
    return operand_of_known(function, known_of_declaration(&callee->declaration));
}

static struct operand operand_of_builtin(struct function *function, const struct builtin *builtin)
{
    struct operand operand = {.type = builtin_inferred(builtin), .is_stable = true};
    if (builtin->id == BUILTIN_NUMBER) {
        operand.code = strcmp(builtin->name, "pi") == 0           ? "NTL_PI"
                       : strcmp(builtin->name, "huge") == 0       ? "HUGE_VAL"
                       : strcmp(builtin->name, "maxinteger") == 0 ? "INT64_MAX"
                                                                  : "INT64_MIN";
    } else if (operand.type.kinds != KIND_BUILTIN) {
        give_up(function, "it uses %s", builtin_title(function->arena, builtin));
    }
    return operand;
}

static struct operand named_member(struct function *function, struct operand object,
                                   const char *name)
{
    struct known member;
    int lane = vector_lane(name);
    if (object.type.kinds == KIND_ENTITY) {
        return component_of(function, object, component_named(function, name));
    }
    if (object.type.kinds == KIND_REFERENCE) {
        return member_of_record(function, object, name);
    }
    if (object.type.kinds == KIND_INITIALIZER) {
        return read_initializer(function, object, name);
    }
    if (lane >= 0 && (uint32_t)lane < vector_size(object.type.kinds)) {
        return computed(inferred_of(KIND_FLOAT),
                        format(function, "((double)%s.%s)", object.code, name));
    }
    if (known_member(function->lowering->schema, object.type, name, &member)) {
        return operand_of_known(function, member);
    }
    if (object.type.kinds == KIND_TABLE) {
        member = known_string((struct lua_string){name, strlen(name)});
        return look_up(function, object, operand_of_known(function, member));
    }
    if (object.type.kinds == KIND_BUILTIN && object.type.detail.builtin->members != SCOPE_GLOBAL &&
        builtin_find(object.type.detail.builtin->members, name)) {
        return operand_of_builtin(function,
                                  builtin_find(object.type.detail.builtin->members, name));
    }
    give_up(function, "it reads '%s' of %s", name, inferred_describe(function->arena, object.type));
}

void refuse_key_if(struct function *function, const char *condition, struct operand sequence,
                   struct operand key)
{
    refuse_if(function, condition,
              format(function, "ntl_body_refuse_key(context, \"%s\", %s, %s.real)",
                     place_of(sequence), kind_of(function, key), boxed(function, key)));
}

struct operand require_key(struct function *function, struct operand sequence, struct operand key)
{
    if (!(key.type.kinds & KINDS_NUMBER)) {
        give_up_on_type(function, inferred_of(0));
    }
    key = reuse(function, key);
    if (key.type.kinds & ~(uint32_t)KINDS_NUMBER) {
        refuse_key_if(function, test_kind(function, key, ~(uint32_t)KINDS_NUMBER).code, sequence,
                      key);
    }
    return narrow(function, key, KINDS_NUMBER);
}

static struct operand item_or_nil(struct function *function, struct operand sequence,
                                  struct operand key)
{
    const struct type *type = sequence.type.type;
    sequence = reuse(function, sequence);
    key = require_key(function, sequence, key);
    if (key.type.kinds != KIND_INTEGER) {
        /* A fraction is the index of no item, and neither is zero. */
        struct operand index = temporary(function, inferred_of(KIND_INTEGER), "0");
        text_line(function->code, "%s = ntl_to_integer(%s, &%s) ? %s : 0;", index.code,
                  boxed(function, key), index.code, index.code);
        key = index;
    }
    if (key.known && (key.known->as.integer < 1 || key.known->as.integer > type->length)) {
        return nil_operand();
    }
    struct operand item = read_field(function, item_at(function, sequence, key.code), sequence,
                                     type->element, sequence.type.place);
    if (key.known && type->kind == TYPE_ARRAY) {
        return item;
    }
    return choose(function,
                  format(function, "ntl_is_index(%s, %s)", key.code, length_of(function, sequence)),
                  item, nil_operand());
}

struct operand lower_before(struct function *function, const struct lua_expression *expression,
                            const struct lua_expression *later)
{
    struct operand value = lower_value(function, expression);
    if (!later || !has_effects(function, later)) {
        return value;
    }
    /* Whether Lua reads such a local before or after the call depends on its registers. */
    const struct lua_expression *name = without_parentheses(expression);
    if (name->kind == LUA_EXPRESSION_NAME && name->as.name.local &&
        name->as.name.local->is_assigned_by_inner) {
        function->span = name->span;
        give_up(function, "a call in this statement may assign to '%s'", name->as.name.text);
    }
    return hold(function, value);
}

static bool is_own_entity(const struct function *function, const struct lua_expression *expression)
{
    const struct lua_local *entity = function->batched->chunk->parameters.items[2];
    return expression->kind == LUA_EXPRESSION_NAME && expression->as.name.local == entity &&
           !entity->is_assigned;
}

struct operand lower_member(struct function *function, const struct lua_expression *expression)
{
    const struct lua_expression *source = indexed_object(expression);
    const char *name = constant_key(expression);
    if (name && function->batched && is_own_entity(function, source)) {
        return sibling_of(function, component_named(function, name));
    }
    struct operand object = lower_before(function, source, name ? NULL : expression->as.index.key);
    struct operand key = name ? nil_operand() : lower_value(function, expression->as.index.key);
    function->span.start = function->span.end - 1;
    object = require_for(function, object,
                         KIND_STRING | KINDS_VECTOR | KIND_ENTITY | KINDS_DETAILED, "index");
    function->span = expression->span;

    struct operand member;
    if (name) {
        member = named_member(function, object, name);
    } else if (object.type.kinds == KIND_TABLE) {
        member = look_up(function, object, key);
    } else if (object.type.kinds == KIND_REFERENCE && object.type.type->element) {
        member = item_or_nil(function, object, key);
    } else {
        give_up(function, "it indexes %s with a computed key",
                inferred_describe(function->arena, object.type));
    }
    member.name = format(function, "field '%s'", name ? name : "?");
    return member;
}
