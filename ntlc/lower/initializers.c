/* Initializers, which C holds as arrays of ntl_initializer. An entry that sets nothing names the
 * component.
 *
 * Most have an entry for each item of their table. One whose fields some code reads or sets is
 * open: its first entry leads to the whole value, and one for each field follows. */
#include "lowering.h"

/* As sizeof(ntl_initializer). */
enum {
    INITIALIZER_BYTES = 24
};

struct search {
    struct lowering *lowering;
    const struct instance *instance;
};

static bool is_open(const struct lowering *lowering, struct inferred initializer)
{
    for (size_t i = 0; i < lowering->open_initializers.count; i++) {
        const struct inferred *open = &lowering->open_initializers.items[i];
        if (open->type == initializer.type && open->detail.table == initializer.detail.table) {
            return true;
        }
    }
    return false;
}

static void search_expression(const struct lua_visitor *visitor,
                              const struct lua_expression *expression)
{
    const struct search *search = visitor->user;
    struct lowering *lowering = search->lowering;
    const struct lua_expression *object = indexed_object(expression);
    struct inferred type = object ? search->instance->facts[object->index].type : inferred_of(0);
    if ((type.kinds & KIND_INITIALIZER) && !is_open(lowering, type)) {
        ARRAY_PUSH(lowering->arena, &lowering->open_initializers, type);
    }
    if (expression->kind != LUA_EXPRESSION_FUNCTION) {
        lua_visit_expression_children(visitor, expression);
    }
}

void find_open_initializers(struct lowering *lowering)
{
    for (size_t i = 0; i < lowering->inference->instances.count; i++) {
        struct search search = {lowering, lowering->inference->instances.items[i]};
        lua_visit_block_children(
            &(struct lua_visitor){.expression = search_expression, .user = &search},
            search.instance->closure->function->body);
    }
}

size_t initializer_count(const struct function *function, struct inferred initializer)
{
    const struct lua_expression *table = initializer.detail.table;
    if (is_open(function->lowering, initializer)) {
        return 1 + initializer.type->record->fields.count;
    }
    return table && table->as.table.count ? table->as.table.count : 1;
}

static size_t open_position(const struct record *record, const struct field *field)
{
    size_t index = 0;
    while (record->fields.items[index] != field) {
        index++;
    }
    return 1 + index;
}

void name_field(struct function *function, struct operand initializer, const struct field *field,
                const char *member, size_t position)
{
    const struct record *record = initializer.type.type->record;
    text_line(function->code, "%s[%zu] = (ntl_initializer){%s, offsetof(%s, %s), sizeof %s, &%s};",
              initializer.code,
              is_open(function->lowering, initializer.type) ? open_position(record, field)
                                                            : position,
              c_name(function->arena, &record->declaration, C_ID), record->declaration.c_name,
              field->declaration.c_name, member, member);
}

struct operand construct_initializer(struct function *function, const struct record *record,
                                     struct operand table)
{
    struct operand initializer = {.type = inferred_of_field(record->type, ORIGIN_HERE, NULL),
                                  .is_stable = true};
    initializer.type.kinds = KIND_INITIALIZER;
    initializer.type.detail.table = table.table;
    size_t count = initializer_count(function, initializer.type);
    initializer.code = new_array(function, "ntl_initializer", count, INITIALIZER_BYTES);
    for (size_t i = 0; i < count; i++) {
        text_line(function->code, "%s[%zu] = (ntl_initializer){.component = %s};", initializer.code,
                  i, c_name(function->arena, &record->declaration, C_ID));
    }
    const char *storage = NULL;
    if (is_open(function->lowering, initializer.type)) {
        storage = new_free_storage(function, record->type);
        text_line(function->code, "%s[0].value = &%s;", initializer.code, storage);
    }
    if (table.table && table.table->as.table.count) {
        build_fields(function, storage ? storage : new_storage(function, record->type), record,
                     table, &initializer);
    }
    return initializer;
}

static const struct field *require_field(struct function *function, struct inferred initializer,
                                         const char *name)
{
    const struct field *field = record_find_field(initializer.type->record, name);
    if (!field) {
        give_up_on_field(function, initializer.type, name);
    }
    if (!is_open(function->lowering, initializer)) {
        give_up_on_type(function, inferred_unknown());
    }
    return field;
}

static const char *stored_field(struct function *function, struct operand initializer,
                                const struct field *field)
{
    return format(function, "((%s *)%s[0].value)->%s", initializer.type.type->c_name,
                  initializer.code, field->declaration.c_name);
}

struct operand read_initializer(struct function *function, struct operand initializer,
                                const char *name)
{
    const struct record *record = initializer.type.type->record;
    const struct field *field = require_field(function, initializer.type, name);
    initializer = reuse(function, initializer);
    return choose(
        function,
        format(function, "(%s[%zu].size != 0)", initializer.code, open_position(record, field)),
        read_field(function, stored_field(function, initializer, field), initializer, field->type,
                   field_place(function->arena, record, name)),
        nil_operand());
}

void change_initializer(struct function *function, struct operand initializer, const char *name,
                        struct operand value)
{
    const struct field *field = require_field(function, initializer.type, name);
    initializer = reuse(function, initializer);
    const char *member = stored_field(function, initializer, field);
    store(function, member, field->type,
          field_place(function->arena, initializer.type.type->record, name), value);
    name_field(function, initializer, field, member, 0);
}
