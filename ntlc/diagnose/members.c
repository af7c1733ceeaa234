#include "members.h"

#include "containers.h"
#include "expressions.h"
#include "guards.h"
#include "keys.h"
#include "lookups.h"
#include "nils.h"
#include "queries.h"
#include "reports.h"
#include "searches.h"
#include "stores.h"
#include "vocabulary.h"

/* Checks both sides, and returns the object; unknown if it cannot be indexed. */
static struct value_type check_object(struct checker *checker,
                                      const struct lua_expression *expression)
{
    const struct lua_expression *source = indexed_object(expression);
    const struct lua_expression *key =
        expression->kind == LUA_EXPRESSION_INDEX ? expression->as.index.key : NULL;
    check_expression(checker, source);
    if (key) {
        check_expression(checker, key);
    }
    check_not_nil(checker, source);
    struct value_type object = type_of(checker, source);
    /* Indexing a declaration or a built-in function has a more exact message. */
    uint32_t kinds = INDEXED_KINDS | (builtin_of(object) ? IS_FUNCTION : 0);
    if (is_never(object, kinds, NULL)) {
        hint_for_index(diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, source->span,
                                     "cannot index %s", describe(checker, object)),
                       source, object);
        return type_of_kinds(IS_UNKNOWN);
    }
    object = narrow_type(object, kinds);
    if (object.kinds == IS_REFERENCE && key_type_of(object.referent)) {
        check_key(checker, object, expression);
    } else if (constant_key(expression)) {
        note_member_access(checker, object, constant_key(expression));
    } else if (key && object.kinds == IS_REFERENCE && object.referent->element &&
               is_never(type_of(checker, key), IS_NUMBER, key)) {
        diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, key->span, "an index is a number, not %s",
                      describe(checker, type_of(checker, key)));
    }
    return object;
}

/* A library's own members are meant to exist. Deeper tables may well leave some out. */
static uint8_t check_library_member(struct checker *checker,
                                    const struct lua_expression *expression)
{
    const char *name = constant_key(expression);
    if (expression_type(checker->frame.entry.instance, expression).kinds != IS_NIL ||
        is_optional(checker, name)) {
        return 0;
    }
    /* A library has the same members in every call, so guards do not count. */
    struct frame frame = checker->frame;
    checker->frame = (struct frame){
        {frame.entry.instance, .exemptions = frame.entry.exemptions & (uint8_t)~IN_CHOICE},
        .operation = frame.operation};
    diagnose_table_member(checker, indexed_object(expression), name, key_span(expression));
    checker->frame = frame;
    return IS_INDIRECT;
}

uint8_t check_member(struct checker *checker, const struct lua_expression *expression)
{
    bool is_tested = checker->frame.tested == expression;
    const struct lua_expression *source = indexed_object(expression);
    struct value_type object = check_object(checker, expression);
    const char *name = constant_key(expression);
    if (!name || key_type_of(object.referent)) {
        checker->frame.reads_tag |= checker->frame.may_vary && object.kinds != IS_REFERENCE;
        bool has_items = (object.referent && object.referent->element) ||
                         (object.kinds == IS_TABLE && !builtin_of(object));
        return has_items || (marks_of(checker, source) & IS_FRESH_ARRAY) ? 0 : IS_INDIRECT;
    }
    if (!is_tested) {
        check_single(checker, source, key_span(expression));
    }
    if (check_field_name(checker, object, name, key_span(expression))) {
        return 0;
    }
    /* check_names has reported any other `Component.Name`. */
    if (expression->kind == LUA_EXPRESSION_FIELD && is_global(source) &&
        object.kinds == IS_DECLARATION &&
        schema_find_component(checker->schema, source->as.name.text)) {
        return IS_INDIRECT;
    }
    if (source->kind != LUA_EXPRESSION_FIELD && is_field_name(checker, object) &&
        !builtin_find(SCOPE_STRING, name)) {
        diagnose_here(checker, DIAGNOSTIC_WRONG_KIND, key_span(expression), "cannot index %s",
                      describe(checker, object));
    }
    if (!is_one_kind(object.kinds) || (object.kinds & (IS_UNKNOWN | IS_STRING)) ||
        !check_named_member(checker, object, name, key_span(expression)) ||
        dotted_method(checker, expression)) {
        return IS_INDIRECT;
    }
    return object.kinds == IS_TABLE && is_global(source) ? check_library_member(checker, expression)
                                                         : 0;
}

void check_member_store(struct checker *checker, const struct lua_expression *target,
                        struct value_type value, const struct lua_expression *source)
{
    bool may_value_vary = checker->frame.may_vary;
    checker->frame.may_vary = false;
    struct value_type object = check_object(checker, target);
    const char *name = key_type_of(object.referent) ? NULL : constant_key(target);
    if (object.kinds == IS_ENTITY && name) {
        diagnostic_hint(diagnose_here(checker, DIAGNOSTIC_READ_ONLY, target->span,
                                      "cannot assign to '%s' of an entity", name),
                        "set a component's fields, or use e:add(...) and e:remove(...)");
    }
    if (object.kinds == IS_PROTOTYPE && !is_global(indexed_root(target))) {
        diagnose_here(checker, DIAGNOSTIC_READ_ONLY, target->span, "cannot change a prototype");
    }
    /* check_names reports what starts with the name of a constant or a library. */
    if (!is_global(indexed_root(target))) {
        check_writable(checker, object, target->span);
    }
    const struct type *type = object.kinds == IS_REFERENCE ? object.referent : NULL;
    const struct field *field = NULL;
    if (name && type && type->record) {
        field = find_field(checker, type->record, name, key_span(target));
    } else if (name && (type || size_of_vector(object.kinds))) {
        check_named_member(checker, object, name, key_span(target));
    }
    checker->frame.may_vary |= may_value_vary;
    if (field) {
        if (!(type_of_field(field->type, 0, NULL).kinds & IS_NIL)) {
            check_not_nil(checker, source);
        }
        check_field_store(checker, type->record, field, value, source, target->span);
    } else if (name && size_of_vector(object.kinds)) {
        check_store(checker, schema_simple_type(checker->schema, TYPE_FLOAT),
                    arena_format(checker->arena, "a vector's %s", name), value, source,
                    target->span);
    } else if (!name && item_type_of(type) && !(is_map(type) && value.kinds == IS_NIL)) {
        check_store(checker, item_type_of(type), object.place ? object.place : type->name, value,
                    source, target->span);
    }
}
