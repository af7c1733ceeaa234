#include "family_flow.h"

#include "containers.h"
#include <string.h>

struct searched_function *function_of(struct search *search, const struct lua_function *source)
{
    char key[ADDRESS_KEY_SIZE];
    struct searched_function *function = map_get(&search->functions, address_key(source, key));
    if (!function) {
        struct arena *arena = search->arena;
        const struct checked_function *checked = find_checked(search->findings, source);
        function = ARENA_NEW(arena, struct searched_function);
        function->source = source;
        function->instances = checked ? checked->instances : (instance_list){0};
        function->locals = ARENA_NEW_ARRAY(arena, struct origin_cell, source->locals.count);
        function->arguments = ARENA_NEW_ARRAY(arena, struct origin, source->parameters.count + 1);
        function->tables =
            ARENA_NEW_ARRAY(arena, struct origin_table *, source->expression_count + 1);
        map_put(arena, &search->functions, arena_copy(arena, key, strlen(key)), function);
    }
    return function;
}

struct origin *flow_take_room(struct search *search, size_t count)
{
    search->room_used += count;
    if (search->room_used >= search->room_size) {
        search->room_size = 2 * search->room_used + 1;
        search->room = ARENA_NEW_ARRAY(search->arena, struct origin, search->room_size);
    }
    return memset(search->room + search->room_used - count, 0, count * sizeof *search->room);
}

struct origin flow_with_callers(struct search *search, struct searched_function *function,
                                struct origin value)
{
    if (!value.parameters && !value.parameter_items) {
        return value;
    }
    note_step(&search->steps, &function->argument_readers);
    return with_arguments(&search->steps, value, function->arguments,
                          function->source->parameters.count + 1);
}

struct origin flow_read_item(struct search *search, struct origin container)
{
    return origin_of_item(&search->steps,
                          container.parameter_items
                              ? flow_with_callers(search, search->current, container)
                              : container);
}

const char *flow_position_name(struct search *search, int64_t position)
{
    return arena_format(search->arena, "#%jd", (intmax_t)position);
}

const char *flow_position_of(struct search *search, const struct lua_expression *access)
{
    bool is_literal = access->kind == LUA_EXPRESSION_INDEX &&
                      access->as.index.key->kind == LUA_EXPRESSION_INTEGER;
    return is_literal ? flow_position_name(search, access->as.index.key->as.integer) : NULL;
}

struct origin flow_read_position(struct search *search, struct origin container,
                                 const char *position)
{
    struct origin item = origin_of_position(
        &search->steps, flow_with_callers(search, search->current, container), position);
    bool is_of_interest = item.is_family || item.table_count;
    return container.parameters && is_of_interest ? flow_read_item(search, container) : item;
}

void flow_write_tables(struct search *search, struct origin object, const char *name,
                       struct origin value)
{
    widen_member(&search->steps, flow_with_callers(search, search->current, object), name,
                 flow_with_callers(search, search->current, value));
}

struct origin flow_table_at(struct search *search, struct searched_function *function,
                            uint32_t index)
{
    if (!function->tables[index]) {
        function->tables[index] = ARENA_NEW(search->arena, struct origin_table);
    }
    return (struct origin){.table_count = 1, .tables = {function->tables[index]}};
}

static struct step_link **readers_of(struct search *search, const struct field *field)
{
    char key[ADDRESS_KEY_SIZE];
    struct step_link **readers = map_get(&search->field_readers, address_key(field, key));
    if (!readers) {
        readers = ARENA_NEW(search->arena, struct step_link *);
        map_put(search->arena, &search->field_readers, arena_copy(search->arena, key, strlen(key)),
                readers);
    }
    return readers;
}

bool flow_reads_families(struct search *search, const struct field *field)
{
    if (!field->holds_families && (field->type->element || type_is_integer(field->type))) {
        note_step(&search->steps, readers_of(search, field));
    }
    return field->holds_families;
}

/* `type` is the field's or that of its items. The field is NULL if it is not known. */
static void store(struct search *search, struct field *field, const struct type *type,
                  struct origin value)
{
    value = flow_with_callers(search, search->current, value);
    if (type->element) {
        store(search, is_map(type) ? NULL : field, item_type_of(type),
              origin_of_item(&search->steps, value));
    } else if (field && type_is_integer(type) && value.is_family && !field->holds_families) {
        field->holds_families = true;
        alert_steps(&search->steps, readers_of(search, field));
    }
    for (size_t i = 0; type->record && value.table_count && i < type->record->fields.count; i++) {
        struct field *inner = type->record->fields.items[i];
        store(search, inner, inner->type,
              origin_of_member(&search->steps, value, inner->declaration.name));
    }
}

struct field *flow_field_of(struct value_type object, const char *name)
{
    return name && record_of(object) ? map_get(&record_of(object)->fields_by_name, name) : NULL;
}

/* The field that an array or a list is in. */
static struct field *field_holding(const struct schema *schema, struct value_type array)
{
    const char *dot = array.place ? strchr(array.place, '.') : NULL;
    char owner[256] = {0};
    if (!dot || (size_t)(dot - array.place) >= sizeof owner) {
        return NULL;
    }
    memcpy(owner, array.place, (size_t)(dot - array.place));
    const struct record *record =
        strcmp(owner, "globals") == 0 ? schema->globals : as_record(schema_find(schema, owner));
    return record ? map_get(&record->fields_by_name, dot + 1) : NULL;
}

void flow_write_field(struct search *search, const struct lua_expression *object, const char *name,
                      struct origin value)
{
    const instance_list *instances = &search->current->instances;
    for (size_t i = 0; i < instances->count; i++) {
        struct value_type type = expression_type(instances->items[i], object);
        struct field *field = flow_field_of(type, name);
        if (field) {
            store(search, field, field->type, value);
        } else if (is_map(type.referent)) {
            store(search, NULL, item_type_of(type.referent), value);
        } else if (!name && type.referent && type.referent->element) {
            store(search, field_holding(search->findings->schema, type), type.referent->element,
                  value);
        }
    }
}

struct origin flow_read_local(struct search *search, const struct lua_local *local)
{
    bool is_own = local->function == search->current->source;
    struct searched_function *owner =
        is_own ? search->current : function_of(search, local->function);
    struct origin value = read_origin_cell(&search->steps, &owner->locals[local->index]);
    if (local->function->is_module && local->index == 0) {
        return flow_table_at(search, owner, local->function->expression_count);
    }
    if (!local->declaration && local->index < MAX_ORIGIN_PARAMETERS) {
        value.parameters |= UINT32_C(1) << local->index;
    }
    return is_own ? value : flow_with_callers(search, owner, value);
}

struct origin flow_read_varargs(const struct search *search)
{
    size_t index = search->current->source->parameters.count;
    return (struct origin){.parameters = index < MAX_ORIGIN_PARAMETERS ? UINT32_C(1) << index : 0};
}

void flow_write_local(struct search *search, const struct lua_local *local, struct origin value)
{
    bool is_own = local->function == search->current->source;
    struct searched_function *owner =
        is_own ? search->current : function_of(search, local->function);
    widen_origin_cell(&search->steps, &owner->locals[local->index],
                      is_own ? value : flow_with_callers(search, search->current, value));
}

struct origin flow_library_value(struct search *search, const struct library *library)
{
    struct searched_function *chunk = library->chunk ? function_of(search, library->chunk) : NULL;
    return chunk ? flow_with_callers(search, chunk,
                                     read_origin_cell(&search->steps, &chunk->results[0]))
                 : (struct origin){0};
}

struct origin flow_read_global(struct search *search, const char *name)
{
    const struct declaration *declaration = schema_find(search->findings->schema, name);
    if (as_library(declaration)) {
        return flow_library_value(search, as_library(declaration));
    }
    return (struct origin){.is_family = as_constant(declaration)
                                            ? value_has_families(as_constant(declaration)->value)
                                            : strcmp(name, "Family") == 0};
}

/* Those from `first` on, if they are all alike. A family beside a number tells nothing. */
static struct origin join_arguments(struct search *search, const struct call *call, size_t first)
{
    struct origin all = {0};
    for (size_t i = first; i < call->count; i++) {
        struct origin settled = flow_with_callers(search, search->current, call->arguments[i]);
        if (!settled.is_family && !settled.table_count) {
            return (struct origin){0};
        }
        all = join_origins(all, call->arguments[i]);
    }
    return all;
}

static void call_function(struct search *search, const struct call *call,
                          const struct lua_function *source)
{
    struct searched_function *callee = function_of(search, source);
    size_t named = source->parameters.count;
    struct origin *arguments = flow_take_room(search, named + 1);
    memcpy(arguments, call->arguments,
           (call->count < named ? call->count : named) * sizeof *arguments);
    arguments[named] = join_arguments(search, call, named);
    for (size_t i = 0; i <= named; i++) {
        if (widen_origin(&callee->arguments[i],
                         flow_with_callers(search, search->current, arguments[i]))) {
            alert_steps(&search->steps, &callee->argument_readers);
        }
    }
    for (size_t i = 0; i < MAX_RESULTS; i++) {
        struct origin result = read_origin_cell(&search->steps, &callee->results[i]);
        call->results[i] = join_origins(
            call->results[i], with_arguments(&search->steps, result, arguments, named + 1));
    }
}

static void call_builtin(struct search *search, const struct call *call,
                         const struct builtin *builtin)
{
    enum builtin_id id = builtin->id;
    if (id == BUILTIN_INSERT) {
        flow_write_tables(search, call->arguments[0], NULL, call->arguments[call->count - 1]);
        flow_write_field(search, argument_source(call->source, 0), NULL,
                         call->arguments[call->count - 1]);
    } else if (id == BUILTIN_REMOVE) {
        call->results[0] = flow_read_item(search, call->arguments[0]);
    } else if (id == BUILTIN_ASSERT || id == BUILTIN_COPY ||
               strcmp(builtin->name, "setmetatable") == 0) {
        call->results[0] = call->arguments[0];
    } else if (id == BUILTIN_IPAIRS || id == BUILTIN_PAIRS) {
        call->results[1] = call->arguments[0];
    } else if (strcmp(builtin->name, "select") == 0 &&
               argument_source(call->source, 0)->kind != LUA_EXPRESSION_STRING) {
        call->results[0] = join_arguments(search, call, 1);
    }
}

void flow_call_in(struct search *search, const struct call *call,
                  const struct function_instance *instance)
{
    const struct value_fact *fact = call_fact(instance, call->source);
    for (size_t i = 0; fact && i < fact->targets.count; i++) {
        const struct call_target *target = &fact->targets.items[i];
        if (target->way == WAY_CALL && !target->instance->function->is_prelude) {
            call_function(search, call, target->instance->function->source);
        }
    }
    if (call->source->kind == LUA_EXPRESSION_METHOD_CALL) {
        return;
    }
    struct value_type callee = expression_type(instance, call->source->as.call.callee);
    const struct declaration *declaration = declaration_of(search->findings->schema, callee);
    if (declaration && declaration->kind == DECLARATION_FUNCTION) {
        const struct type *result = ((const struct host_function *)declaration)->result;
        call->results[0].is_family |= result && result->is_families;
    } else if (call->count && as_record(declaration)) {
        store(search, NULL, as_record(declaration)->type, call->arguments[0]);
    } else if (call->count && callee.callables && builtin_of(callee)) {
        call_builtin(search, call, builtin_of(callee));
    }
}
