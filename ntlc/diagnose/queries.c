#include "queries.h"

uint8_t marks_of(const struct checker *checker, const struct lua_expression *expression)
{
    return checker->frame.entry.instance->checked->marks[expression->index];
}

struct value_type type_with_marks(struct value_type type, uint8_t marks)
{
    type.may_be_fraction &= !(marks & IS_PARSED);
    return type.kinds && (marks & IS_INDIRECT) ? type_of_kinds(IS_UNKNOWN) : type;
}

struct value_type type_of(const struct checker *checker, const struct lua_expression *expression)
{
    return type_with_marks(expression_type(checker->frame.entry.instance, expression),
                           marks_of(checker, expression));
}

/* The call or `...` that gives the value at an index past the list's end, or NULL. */
static const struct lua_expression *tail_of(const lua_expression_list *list)
{
    const struct lua_expression *last = list->count ? list->items[list->count - 1] : NULL;
    return last && lua_is_multivalued(last) ? last : NULL;
}

uint8_t marks_at(const struct checker *checker, const lua_expression_list *list, size_t index)
{
    const struct lua_expression *source = index < list->count ? list->items[index] : tail_of(list);
    return source ? marks_of(checker, source) : 0;
}

struct value_type type_at(const struct checker *checker, const lua_expression_list *list,
                          size_t index)
{
    if (index < list->count || !tail_of(list)) {
        return index < list->count ? type_of(checker, list->items[index]) : type_of_kinds(IS_NIL);
    }
    const struct value_fact *fact = call_fact(checker->frame.entry.instance, tail_of(list));
    return fact ? type_with_marks(plain_type(list_item(fact->list, index + 1 - list->count)),
                                  marks_of(checker, tail_of(list)))
                : type_of_kinds(IS_UNKNOWN);
}

bool is_direct_call(const struct lua_expression *call)
{
    const struct lua_expression *callee = call->as.call.callee;
    bool is_member =
        call->kind == LUA_EXPRESSION_METHOD_CALL || callee->kind == LUA_EXPRESSION_FIELD;
    const struct lua_expression *name =
        call->kind == LUA_EXPRESSION_CALL && is_member ? callee->as.field.object : callee;
    if (name->kind != LUA_EXPRESSION_NAME || is_global(name)) {
        return is_global(name);
    }
    const struct lua_local *local = name->as.name.local;
    const struct lua_expression *value = initial_value(name);
    if (!value) {
        return local->declaration && local->declaration->kind == LUA_STATEMENT_LOCAL_FUNCTION &&
               !local->is_assigned;
    }
    return !local->is_assigned &&
           value->kind == (is_member ? LUA_EXPRESSION_TABLE : LUA_EXPRESSION_FUNCTION);
}

const struct builtin *called_builtin_of(const struct checker *checker,
                                        const struct lua_expression *call)
{
    if (call->kind != LUA_EXPRESSION_CALL && call->kind != LUA_EXPRESSION_METHOD_CALL) {
        return NULL;
    }
    struct value_type callee = type_of(checker, call->as.call.callee);
    if (call->kind == LUA_EXPRESSION_CALL) {
        return callee.callables ? builtin_of(callee) : NULL;
    }
    return scope_of(callee) >= SCOPE_ENTITY
               ? builtin_find(scope_of(callee), call->as.call.method.text)
               : NULL;
}

const struct builtin *dotted_method(const struct checker *checker,
                                    const struct lua_expression *expression)
{
    if (expression->kind != LUA_EXPRESSION_FIELD) {
        return NULL;
    }
    struct value_type object = type_of(checker, expression->as.field.object);
    const char *name = expression->as.field.name.text;
    bool may_be_method = (object.kinds & (IS_ENTITY | IS_PROTOTYPE | IS_VECTOR)) &&
                         scope_of(object) >= SCOPE_ENTITY && lane_named(name) < 0 &&
                         !declared_member(checker->schema, object, name);
    return may_be_method ? builtin_find(scope_of(object), name) : NULL;
}

const struct lua_expression *constructor_table(const struct schema *schema,
                                               const struct lua_expression *expression)
{
    if (expression->kind != LUA_EXPRESSION_CALL || !is_global(expression->as.call.callee) ||
        !as_record(schema_find(schema, expression->as.call.callee->as.name.text))) {
        return NULL;
    }
    const struct lua_expression *table = argument_source(expression, 0);
    return table && table->kind == LUA_EXPRESSION_TABLE ? table : NULL;
}
