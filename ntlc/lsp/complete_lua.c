/* Completion in Lua code. */
#include "completion.h"
#include "containers.h"
#include "field_names.h"
#include "lua_syntax.h"
#include "signatures.h"

#include <string.h>

static void offer_builtins(struct completion *completion, enum builtin_scope scope, uint32_t kinds)
{
    for (size_t i = 0; builtin_at(i); i++) {
        const struct builtin *builtin = builtin_at(i);
        if (builtin->scope != scope || !builtin_suits(builtin, kinds)) {
            continue;
        }
        struct manual_entry entry = builtin_manual(completion->arena, builtin);
        enum item_kind kind = builtin->members != SCOPE_GLOBAL ? ITEM_MODULE
                              : !builtin->parameters           ? ITEM_CONSTANT
                              : scope >= SCOPE_ENTITY          ? ITEM_METHOD
                                                               : ITEM_FUNCTION;
        offer(completion, builtin->name, kind, entry.usage, entry.text);
    }
}

static bool has_key(const struct lua_expression *table, const char *name)
{
    for (size_t i = 0; table && i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        if (item->kind == LUA_ITEM_NAMED && strcmp(item->name.text, name) == 0) {
            return true;
        }
    }
    return false;
}

/* Those that `table`, which may be NULL, has not set yet. */
static void offer_fields(struct completion *completion, const struct record *record,
                         const struct lua_expression *table)
{
    for (size_t i = 0; record && i < record->fields.count; i++) {
        if (!has_key(table, record->fields.items[i]->declaration.name)) {
            offer_declaration(completion, &record->fields.items[i]->declaration);
        }
    }
}

static void offer_field_names(struct completion *completion, const struct record *component)
{
    for (size_t i = 0; i < component->fields.count; i++) {
        const struct declaration *field = &component->fields.items[i]->declaration;
        if (searchable_field(&component->declaration, field->name)) {
            offer_declaration(completion, field);
        }
    }
}

static void offer_library(struct completion *completion, const struct library_members *library)
{
    struct arena *arena = completion->arena;
    for (size_t i = 0; library && i < library->list.count; i++) {
        const struct library_member *member = library->list.items[i];
        const struct lua_function *function = written_function(member->value);
        offer(completion, member->name.text, function ? ITEM_FUNCTION : ITEM_FIELD,
              function ? arena_format(arena, "function%s", lua_parameters(arena, function)) : NULL,
              comment_above(arena, function ? function->span : member->name.span));
    }
}

static void offer_entries(struct completion *completion, const struct index *index,
                          struct value_type tables)
{
    const struct layout *layout = layout_of(tables.layout);
    for (size_t i = 0; i < layout->fields.count; i++) {
        const char *name = layout->fields.items[i]->name;
        struct value_type type = entry_of(index->typing, tables, name);
        struct possibilities types = {{&type, 1, 1}, false};
        if (type.kinds != IS_NIL) {
            offer(completion, name, type.kinds == IS_FUNCTION ? ITEM_FUNCTION : ITEM_FIELD,
                  possibilities_text(completion->arena, completion->schema, types), NULL);
        }
    }
}

static void offer_members_of(struct completion *completion, const struct index *index,
                             struct value_type object, bool is_method)
{
    uint32_t kinds = truthy_kinds(object);
    enum builtin_scope scope = scope_of(object);
    const struct enumeration *enumeration = as_enum(declaration_of(completion->schema, object));
    if (kinds == IS_TABLE && scope == SCOPE_GLOBAL && !enumeration) {
        offer_entries(completion, index, object);
    } else if (scope != SCOPE_GLOBAL && is_method != (kinds == IS_TABLE)) {
        offer_builtins(completion, scope, kinds);
    }
    if (is_method) {
        return;
    }
    offer_fields(completion, record_of(object), NULL);
    const record_list *messages = &completion->schema->messages;
    for (size_t i = BUILTIN_MESSAGE_COUNT; is_any_message(object.referent) && i < messages->count;
         i++) {
        offer_fields(completion, messages->items[i], NULL);
    }
    if (record_of(object) == completion->schema->globals) {
        offer_all(completion, DECLARATION_FUNCTION);
    } else if (kinds == IS_ENTITY || kinds == IS_PROTOTYPE) {
        offer_all(completion, DECLARATION_COMPONENT);
    } else if (kinds == IS_DECLARATION && named_record(object)) {
        offer_field_names(completion, named_record(object));
    } else if (enumeration) {
        offer_members(completion, enumeration, "");
    } else if (scope == SCOPE_FAMILY) {
        offer_all(completion, DECLARATION_FAMILY);
    }
    for (uint32_t i = 0; i < size_of_vector(kinds); i++) {
        offer(completion, arena_copy(completion->arena, &"xyzw"[i], 1), ITEM_FIELD, "float", NULL);
    }
}

static void complete_member(struct completion *completion, const struct index *index,
                            const struct mention *mention)
{
    bool is_method = mention->expression->kind == LUA_EXPRESSION_METHOD_CALL;
    const struct lua_expression *object =
        is_method ? mention->expression->as.call.callee : indexed_object(mention->expression);
    const struct library_members *library = library_of(index, mention->around.function, object);
    offer_library(completion, library);
    struct possibilities objects =
        possibilities_of(index->typing, mention->around.function, object);
    for (size_t i = 0; i < objects.types.count; i++) {
        offer_members_of(completion, index, objects.types.items[i], is_method);
    }
    const struct lua_expression *table = initial_value(object);
    bool is_table = table && table->kind == LUA_EXPRESSION_TABLE;
    for (size_t i = 0; is_table && i < table->as.table.count; i++) {
        if (table->as.table.items[i].kind == LUA_ITEM_NAMED) {
            offer(completion, table->as.table.items[i].name.text, ITEM_FIELD, NULL, NULL);
        }
    }
    /* The parameter of a helper that nothing calls yet is most often an entity. */
    if (!library && !is_table && objects.types.count == 0) {
        offer_members_of(completion, index, type_of_kinds(IS_ENTITY), is_method);
    }
}

/* ---- The locals in scope */

struct scope_search {
    struct arena *arena;
    struct span place;
    lua_local_list locals; /* The innermost last. */
};

static bool holds_place(const struct scope_search *search, struct span span)
{
    return span.start <= search->place.start && search->place.end <= span.end;
}

static void enter(struct scope_search *search, const lua_local_list *locals)
{
    for (size_t i = 0; i < locals->count; i++) {
        ARRAY_PUSH(search->arena, &search->locals, locals->items[i]);
    }
}

static void search_expression(const struct lua_visitor *visitor,
                              const struct lua_expression *expression)
{
    if (holds_place(visitor->user, expression->span)) {
        if (expression->kind == LUA_EXPRESSION_FUNCTION) {
            enter(visitor->user, &expression->as.function->parameters);
        }
        lua_visit_expression_children(visitor, expression);
    }
}

static void search_statement(const struct lua_visitor *visitor,
                             const struct lua_statement *statement)
{
    struct scope_search *search = visitor->user;
    bool is_inside = holds_place(search, statement->span);
    bool is_behind = !is_inside && statement->span.start < search->place.start;
    if ((statement->kind == LUA_STATEMENT_LOCAL && is_behind) ||
        (statement->kind == LUA_STATEMENT_LOCAL_FUNCTION && (is_behind || is_inside))) {
        enter(search, &statement->as.local.variables);
    } else if (statement->kind == LUA_STATEMENT_NUMERIC_FOR &&
               holds_place(search, statement->as.numeric_for.body->span)) {
        ARRAY_PUSH(search->arena, &search->locals, statement->as.numeric_for.variable);
    } else if (statement->kind == LUA_STATEMENT_GENERIC_FOR &&
               holds_place(search, statement->as.generic_for.body->span)) {
        enter(search, &statement->as.generic_for.variables);
    } else if (statement->kind == LUA_STATEMENT_REPEAT &&
               holds_place(search, statement->as.loop.condition->span)) {
        lua_visit_block_children(visitor, statement->as.loop.body);
    }
    if (is_inside) {
        lua_visit_statement_children(visitor, statement);
    }
}

static void search_block(const struct lua_visitor *visitor, const struct lua_block *block)
{
    if (holds_place(visitor->user, block->span)) {
        lua_visit_block_children(visitor, block);
    }
}

static void offer_locals(struct completion *completion, const struct index *index,
                         const struct mention *mention)
{
    struct arena *arena = completion->arena;
    struct scope_search search = {arena, .place = mention->span};
    enter(&search, &mention->around.chunk->parameters);
    lua_visit_block_children(
        &(struct lua_visitor){search_expression, search_statement, search_block, &search},
        mention->around.chunk->body);
    for (size_t i = search.locals.count; i-- > 0;) {
        const struct lua_local *local = search.locals.items[i];
        const struct lua_function *function = function_of_local(local);
        const char *detail =
            function ? arena_format(arena, "function%s", lua_parameters(arena, function))
                     : possibilities_text(arena, index->schema,
                                          possibilities_of_local(index->typing, local));
        offer(completion, local->name, function ? ITEM_FUNCTION : ITEM_VARIABLE, detail,
              parameter_doc(local));
    }
}

/* ---- Names by themselves */

static void offer_fitting(struct completion *completion, const struct surroundings *around)
{
    const struct schema *schema = completion->schema;
    const struct type *type = around->expected;
    if (type && type->enumeration) {
        offer_members(completion, type->enumeration,
                      arena_format(completion->arena, "%s.", type->name));
    } else if (around->parameter == 'p' || (type && type->kind == TYPE_PROTOTYPE)) {
        offer_all(completion, DECLARATION_PROTOTYPE);
    } else if (around->parameter == 'c' || around->parameter == 'i') {
        offer_all(completion, DECLARATION_COMPONENT);
    }
    for (size_t i = BUILTIN_MESSAGE_COUNT; around->parameter == 'm' && i < schema->messages.count;
         i++) {
        offer_declaration(completion, &schema->messages.items[i]->declaration);
    }
}

static void complete_name(struct completion *completion, const struct index *index,
                          const struct mention *mention)
{
    offer_fitting(completion, &mention->around);
    completion->rank = RANK_NEAR;
    offer_locals(completion, index, mention);
    completion->rank = RANK_OTHER;
    if (!mention->around.chunk->is_module) {
        for (enum declaration_kind kind = DECLARATION_CONSTANT; kind <= DECLARATION_LIBRARY;
             kind++) {
            offer_all(completion, kind);
        }
        offer_declaration(completion, &completion->schema->globals->declaration);
    }
    offer_builtins(completion, SCOPE_GLOBAL, 0);
    if (mention->around.is_in_test) {
        offer_builtins(completion, SCOPE_TEST, 0);
    }
    offer_words(completion, lua_keywords, ITEM_KEYWORD);
}

bool complete_lua(struct completion *completion)
{
    struct span cursor = {completion->source, completion->offset, completion->offset};
    const struct index *index = index_compilation(completion->compilation, cursor);
    const struct mention *mention = mention_at(index, cursor.source, cursor.start + 1);
    if (!mention || !mention->around.chunk) {
        return false;
    }
    if (mention->site == SITE_MEMBER || mention->site == SITE_METHOD) {
        complete_member(completion, index, mention);
    } else if (completion->is_triggered || mention->site == SITE_DEFINITION) {
        return true;
    } else if (mention->site == SITE_KEY || mention->around.record) {
        offer_fields(completion, mention->around.record, mention->around.table);
    } else {
        complete_name(completion, index, mention);
    }
    return true;
}
