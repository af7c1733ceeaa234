#include "typing.h"

#include "containers.h"

#include <stdio.h>
#include <string.h>

enum {
    /* Steps from an expression to the one that it is made from. Each takes some of the stack. */
    MAX_GUESS_DEPTH = 64,
    /* A helper may have hundreds of instances, and nobody reads more types than this. */
    MAX_POSSIBILITIES = 64,
};

struct typing *typing_create(struct arena *arena, const struct findings *findings)
{
    struct typing *typing = ARENA_NEW(arena, struct typing);
    *typing = (struct typing){arena, findings->schema, findings, ARENA_NEW(arena, struct map)};
    return typing;
}

static instance_list instances_of(const struct typing *typing, const struct lua_function *function)
{
    const struct checked_function *checked = find_checked(typing->findings, function);
    return checked ? checked->instances : (instance_list){0};
}

const struct builtin *global_builtin(const char *name)
{
    const struct builtin *builtin = builtin_find(SCOPE_GLOBAL, name);
    return builtin ? builtin : builtin_find(SCOPE_TEST, name);
}

static void allow(const struct typing *typing, struct possibilities *possibilities,
                  struct value_type type)
{
    if (!type.kinds || type.kinds == IS_UNKNOWN) {
        return;
    }
    for (size_t i = 0; i < possibilities->types.count; i++) {
        struct value_type *known = &possibilities->types.items[i];
        if (truthy_kinds(*known) == truthy_kinds(type) && known->referent == type.referent &&
            known->layout == type.layout && known->callables == type.callables &&
            constant_declaration(*known) == constant_declaration(type)) {
            known->kinds |= type.kinds;
            return;
        }
    }
    if (possibilities->types.count < MAX_POSSIBILITIES) {
        ARRAY_PUSH(typing->arena, &possibilities->types, type);
    } else {
        possibilities->is_open = true;
    }
}

static void allow_found(const struct typing *typing, struct possibilities *possibilities,
                        const struct function_instance *instance, struct value_type type)
{
    possibilities->is_open |= is_used(instance) && type.kinds == IS_UNKNOWN;
    allow(typing, possibilities, type);
}

/* Where a guess is being made. */
struct trail {
    const struct typing *typing;
    const struct lua_function *function;
    int depth;
};

static struct possibilities follow(struct trail trail, const struct lua_expression *expression);

static struct value_type guess(struct trail trail, const struct lua_expression *expression)
{
    struct possibilities possibilities = expression && ++trail.depth < MAX_GUESS_DEPTH
                                             ? follow(trail, expression)
                                             : (struct possibilities){0};
    for (size_t i = 0; i < possibilities.types.count; i++) {
        if (truthy_kinds(possibilities.types.items[i])) {
            return possibilities.types.items[i];
        }
    }
    return type_of_kinds(0);
}

static struct value_type item_of(struct value_type list)
{
    return item_type_of(list.referent) ? type_of_field(item_type_of(list.referent), 0, NULL)
           : list.layout               ? plain_type(layout_of(list.layout)->items)
                                       : type_of_kinds(0);
}

static struct value_type list_of_type(const struct typing *typing, const struct type *element)
{
    struct type *list = ARENA_NEW(typing->arena, struct type);
    *list = (struct type){TYPE_LIST, .name = arena_format(typing->arena, "%s[]", element->name),
                          .element = element};
    return type_of_whole(list);
}

static const struct builtin *builtin_called(struct value_type callee,
                                            const struct lua_expression *call)
{
    if (call->kind == LUA_EXPRESSION_CALL) {
        return builtin_of(callee);
    }
    enum builtin_scope scope = scope_of(callee);
    return scope == SCOPE_GLOBAL ? NULL : builtin_find(scope, call->as.call.method.text);
}

static struct value_type guess_call(struct trail trail, const struct lua_expression *call)
{
    const struct typing *typing = trail.typing;
    struct value_type callee = guess(trail, call->as.call.callee);
    if (call->kind == LUA_EXPRESSION_CALL && named_record(callee)) {
        return type_of_whole(named_record(callee)->type);
    }
    const struct builtin *builtin = !callee.kinds && call->kind == LUA_EXPRESSION_METHOD_CALL
                                        ? builtin_find(SCOPE_ENTITY, call->as.call.method.text)
                                        : builtin_called(callee, call);
    if (!builtin || !builtin->parameters) {
        return type_of_kinds(0);
    }
    if (builtin->id == BUILTIN_EACH || builtin->id == BUILTIN_CHILDREN) {
        return list_of_type(typing, schema_simple_type(typing->schema, TYPE_ENTITY));
    }
    if (builtin->id == BUILTIN_NEAREST) {
        return type_of_kinds(IS_ENTITY | IS_NIL);
    }
    if (builtin->id == BUILTIN_PROTOTYPES) {
        return list_of_type(typing, schema_simple_type(typing->schema, TYPE_PROTOTYPE));
    }
    if (builtin->result != IS_UNKNOWN || builtin->scope == SCOPE_VECTOR) {
        return builtin->result != IS_UNKNOWN ? type_of_kinds(builtin->result) : callee;
    }
    struct value_type argument = guess(trail, argument_source(call, 0));
    const struct record *message = message_of(argument);
    if (message && (builtin->id == BUILTIN_EMITTED || builtin->id == BUILTIN_SEND ||
                    builtin->id == BUILTIN_AWAIT)) {
        return builtin->id != BUILTIN_EMITTED ? type_of_whole(message->type)
                                              : list_of_type(typing, message->type);
    }
    return builtin->id == BUILTIN_COPY || builtin->id == BUILTIN_ASSERT ? argument
           : builtin->id == BUILTIN_REMOVE                              ? item_of(argument)
                                                                        : type_of_kinds(0);
}

static struct value_type guess_member(struct trail trail, const struct lua_expression *expression)
{
    struct value_type object = guess(trail, indexed_object(expression));
    const char *name = constant_key(expression);
    if (!name || key_type_of(object.referent)) {
        return item_of(object);
    }
    if (object.layout) {
        return entry_of(trail.typing, object, name);
    }
    /* What has a member that is named like a component is an entity, for all that is known. */
    object = object.kinds ? object : type_of_kinds(IS_ENTITY);
    return type_of_declared(object, declared_member(trail.typing->schema, object, name));
}

struct value_type entry_of(const struct typing *typing, struct value_type tables, const char *name)
{
    if (tables.constant) {
        return plain_type(lenient_entry(typing->findings->lenient, tables.constant, name));
    }
    const struct table_field *field = map_get(&layout_of(tables.layout)->fields_by_name, name);
    return field ? plain_type(field->type) : type_of_kinds(0);
}

static struct value_type guess_loop_variable(struct trail trail, const struct lua_local *local)
{
    const struct lua_statement *loop = local->declaration;
    const struct lua_expression *source = loop->as.generic_for.values.items[0];
    size_t place = local->index - loop->as.generic_for.variables.items[0]->index;
    const struct lua_expression *callee =
        source->kind == LUA_EXPRESSION_CALL ? source->as.call.callee : NULL;
    bool has_keys =
        callee && is_global(callee) &&
        (strcmp(callee->as.name.text, "ipairs") == 0 || strcmp(callee->as.name.text, "pairs") == 0);
    struct value_type whole = guess(trail, has_keys ? argument_source(source, 0) : source);
    if (place == 0 && has_keys && key_type_of(whole.referent)) {
        return type_of_field(key_type_of(whole.referent), 0, NULL);
    }
    return place == has_keys ? item_of(whole) : type_of_kinds(0);
}

/* By local: the instructions that give it a value. */
static const ir_value_list *namings_of(const struct typing *typing,
                                       const struct ir_function *function)
{
    char key[32];
    snprintf(key, sizeof key, "%p", (const void *)function);
    ir_value_list *namings = map_get(typing->namings, key);
    if (namings) {
        return namings;
    }
    namings = ARENA_NEW_ARRAY(typing->arena, ir_value_list, function->source->locals.count);
    map_put(typing->arena, typing->namings, arena_copy(typing->arena, key, strlen(key)), namings);
    for (size_t i = 0; i < function->blocks.count; i++) {
        const ir_value_list *values = &function->blocks.items[i]->values;
        for (size_t j = 0; j < values->count; j++) {
            struct ir_value *value = values->items[j];
            if ((value->op == IR_NAME || value->op == IR_CELL) &&
                value->as.local->function == function->source) {
                ARRAY_PUSH(typing->arena, &namings[value->as.local->index], value);
            }
        }
    }
    return namings;
}

static struct possibilities follow_local(struct trail trail, const struct lua_local *local)
{
    struct possibilities possibilities = {0};
    instance_list instances = instances_of(trail.typing, local->function);
    for (size_t i = 0; i < instances.count; i++) {
        const struct function_instance *instance = instances.items[i];
        ir_value_list namings = namings_of(trail.typing, instance->function)[local->index];
        for (size_t j = 0; j < namings.count; j++) {
            const struct ir_value *value = namings.items[j];
            const struct value_fact *fact = fact_in(instance, value);
            if (fact->is_reached) {
                allow_found(trail.typing, &possibilities, instance,
                            plain_type(value->op == IR_CELL ? fact->made.cell->type
                                                            : type_in(instance, value, 0)));
            }
        }
    }
    if (possibilities.types.count > 0 || !local->declaration || local->is_assigned) {
        return possibilities;
    }
    trail.function = local->function;
    struct lua_expression name = {LUA_EXPRESSION_NAME, .as.name.local = (struct lua_local *)local};
    struct value_type type = local->declaration->kind == LUA_STATEMENT_GENERIC_FOR
                                 ? guess_loop_variable(trail, local)
                                 : guess(trail, initial_value(&name));
    possibilities.is_open = false;
    allow(trail.typing, &possibilities, type);
    return possibilities;
}

static struct value_type guess_by_form(struct trail trail, const struct lua_expression *expression)
{
    switch (expression->kind) {
    case LUA_EXPRESSION_STRING:
        return type_of_kinds(IS_STRING);
    case LUA_EXPRESSION_NAME:
        return lenient_global(trail.typing->findings->lenient, expression->as.name.text);
    case LUA_EXPRESSION_FIELD:
    case LUA_EXPRESSION_INDEX:
        return guess_member(trail, expression);
    case LUA_EXPRESSION_CALL:
    case LUA_EXPRESSION_METHOD_CALL:
        return guess_call(trail, expression);
    case LUA_EXPRESSION_PARENTHESES:
        return guess(trail, expression->as.inner);
    case LUA_EXPRESSION_BINARY:
        return expression->as.binary.operation == LUA_OPERATOR_AND
                   ? guess(trail, expression->as.binary.right)
                   : type_of_kinds(0);
    default:
        return type_of_kinds(0);
    }
}

static struct possibilities follow(struct trail trail, const struct lua_expression *expression)
{
    struct possibilities possibilities = {0};
    instance_list instances = instances_of(trail.typing, trail.function);
    for (size_t i = 0; i < instances.count; i++) {
        allow_found(trail.typing, &possibilities, instances.items[i],
                    expression_type(instances.items[i], expression));
    }
    if (possibilities.types.count > 0) {
        return possibilities;
    }
    if (expression->kind == LUA_EXPRESSION_NAME && expression->as.name.local) {
        return follow_local(trail, expression->as.name.local);
    }
    possibilities.is_open = false;
    allow(trail.typing, &possibilities, guess_by_form(trail, expression));
    return possibilities;
}

struct possibilities possibilities_of(const struct typing *typing,
                                      const struct lua_function *function,
                                      const struct lua_expression *expression)
{
    return follow((struct trail){typing, function, 0}, expression);
}

struct possibilities possibilities_of_local(const struct typing *typing,
                                            const struct lua_local *local)
{
    return follow_local((struct trail){typing, local->function, 0}, local);
}

struct value_type likely_type(const struct typing *typing, const struct lua_function *function,
                              const struct lua_expression *expression)
{
    return guess((struct trail){typing, function, 0}, expression);
}

const struct type *destination_of(const struct typing *typing, const struct lua_function *function,
                                  const struct lua_expression *expression)
{
    const struct checked_function *checked = find_checked(typing->findings, function);
    return checked ? checked->destinations[expression->index] : NULL;
}

const struct builtin *called_builtin(const struct typing *typing,
                                     const struct lua_function *function,
                                     const struct lua_expression *call)
{
    return builtin_called(likely_type(typing, function, call->as.call.callee), call);
}
