/* Translating blocks, their scopes and whole functions. */
#include "statements.h"

#include "lookahead.h"
#include "lua_queries.h"

#include <string.h>

void note_name(struct builder *builder, const struct lua_local *local, struct ir_value *value)
{
    if (!builder->function->is_prelude) {
        emit1(builder, IR_NAME, value)->as.local = local;
    }
}

void declare(struct builder *builder, const struct lua_local *local, struct ir_value *value)
{
    bool is_shared = builder->is_shared[local->index];
    note_name(builder, local, value);
    if (is_shared) {
        value = emit1(builder, IR_CELL, value);
        value->as.local = local;
    }
    builder->places[local->index] =
        push_binding(builder, value, builder->may_change[local->index] && !is_shared);
}

/* Goes on in a new block, whose errors go elsewhere. */
static void set_handler(struct builder *builder, struct ir_block *handler)
{
    struct label *next = new_label(builder);
    jump(builder, next);
    builder->handler = handler;
    place(builder, next);
}

void declare_closed(struct builder *builder, size_t place, const char *name)
{
    struct binding *binding = &builder->bindings.items[place];
    binding->closed = binding->value;
    binding->handler = builder->handler;
    emit_builtin_call(builder, "p.check_closable", 2,
                      (struct ir_value *[]){binding->value, emit_string(builder, name)});
    set_handler(builder, new_block(builder));
}

/* Closes the <close> locals past `depth` on the way out of their scope. */
static void close_bindings(struct builder *builder, size_t depth)
{
    for (size_t i = builder->bindings.count; i-- > depth;) {
        struct binding binding = builder->bindings.items[i];
        if (binding.closed) {
            set_handler(builder, binding.handler);
            emit_builtin_call(builder, "p.close", 2,
                              (struct ir_value *[]){binding.closed, emit_nil(builder)});
        }
    }
}

void leave_to(struct builder *builder, struct label *label)
{
    struct ir_block *handler = builder->handler;
    close_bindings(builder, label->depth);
    jump(builder, label);
    builder->handler = handler;
}

void end_scope(struct builder *builder, size_t depth)
{
    while (builder->bindings.count > depth) {
        struct binding binding = builder->bindings.items[builder->bindings.count - 1];
        struct ir_block *handler = builder->handler;
        close_bindings(builder, builder->bindings.count - 1);
        builder->bindings.count--;
        if (binding.closed) {
            struct label *next = new_label(builder);
            jump(builder, next);
            builder->handler = binding.handler;
            begin_block(builder, handler);
            struct ir_value *error = emit(builder, IR_CAUGHT, 0, NULL);
            emit_builtin_call(builder, "p.close_and_raise", 2,
                              (struct ir_value *[]){binding.closed, error});
            emit(builder, IR_RETURN, 0, NULL);
            builder->block = NULL;
            place(builder, next);
        }
    }
}

void name_function(struct ir_value *value, const char *name)
{
    if (value->op == IR_CLOSURE && !value->as.function->name) {
        value->as.function->name = name;
    }
}

static void build_local_function(struct builder *builder, const struct lua_statement *statement)
{
    const struct lua_local *local = statement->as.local.variables.items[0];
    bool is_shared = builder->is_shared[local->index];
    if (is_shared) {
        declare(builder, local, emit_nil(builder));
    }
    struct ir_value *closure =
        build_closure(builder, statement->as.local.values.items[0], is_shared ? NULL : local);
    name_function(closure, local->name);
    (is_shared ? assign_local : declare)(builder, local, closure);
}

static void build_local(struct builder *builder, const struct lua_block *block, size_t index)
{
    const struct lua_statement *statement = block->statements.items[index];
    const lua_local_list *locals = &statement->as.local.variables;
    const lua_expression_list *sources = &statement->as.local.values;
    if (is_unset(locals->items[0])) {
        struct ir_value *cell = emit(builder, IR_CELL, 0, NULL);
        cell->as.local = locals->items[0];
        builder->places[locals->items[0]->index] = push_binding(builder, cell, false);
        return;
    }
    struct ir_value **values = build_values(builder, sources, locals->count);
    builder->span = statement->span;
    for (size_t i = 0; i < locals->count; i++) {
        const struct lua_local *local = locals->items[i];
        const struct lua_expression *table =
            i < sources->count ? written_table(builder->schema, sources->items[i]) : NULL;
        if (table && builder->block && !builder->has_labels && !local->is_assigned &&
            local->attribute != LUA_ATTRIBUTE_CLOSE) {
            find_early_fields(builder->arena, builder->schema, local, block, index + 1,
                              &builder->function->expressions[table->index]->as.table);
        }
        name_function(values[i], local->name);
        declare(builder, local, values[i]);
        if (local->attribute == LUA_ATTRIBUTE_CLOSE) {
            declare_closed(builder, builder->places[local->index], local->name);
        }
    }
}

static void build_if(struct builder *builder, const struct lua_statement *statement)
{
    struct label *done = new_label(builder);
    for (size_t i = 0; i < statement->as.conditional.branches.count; i++) {
        const struct lua_branch *arm = &statement->as.conditional.branches.items[i];
        struct label *yes = new_label(builder);
        struct label *no = new_label(builder);
        build_condition(builder, arm->condition, yes, no);
        place(builder, yes);
        build_block(builder, arm->body);
        jump(builder, done);
        place(builder, no);
    }
    if (statement->as.conditional.otherwise) {
        build_block(builder, statement->as.conditional.otherwise);
    }
    place(builder, done);
}

/* Of a loop, where `break` leads; of a label, itself. */
static struct label *label_of(const struct builder *builder, const struct lua_statement *statement)
{
    size_t i = builder->targets.count;
    while (builder->targets.items[--i].statement != statement) {
    }
    return builder->targets.items[i].label;
}

struct label *add_target(struct builder *builder, const struct lua_statement *statement)
{
    struct label *label = new_label(builder);
    ARRAY_PUSH(builder->arena, &builder->targets, (struct jump_target){statement, label});
    return label;
}

/* `return try(f(...))` in the prelude. */
static void build_try(struct builder *builder, const struct lua_expression *call)
{
    struct ir_block *handler = new_block(builder);
    set_handler(builder, handler);
    struct ir_value *results = build_results(builder, call);
    struct ir_value *yes = emit_constant(builder, (struct frozen){FROZEN_TRUE, {0}});
    emit2(builder, IR_RETURN, yes, results)->has_tail = true;
    builder->handler = NULL;
    begin_block(builder, handler);
    struct ir_value *error = emit(builder, IR_CAUGHT, 0, NULL);
    emit2(builder, IR_RETURN, emit_constant(builder, (struct frozen){FROZEN_FALSE, {0}}), error);
}

static void build_return(struct builder *builder, const struct lua_statement *statement)
{
    const lua_expression_list *sources = &statement->as.results;
    if (sources->count == 1 && is_intrinsic(builder, sources->items[0], "try")) {
        build_try(builder, sources->items[0]->as.call.arguments.items[0]);
    } else {
        struct ir_block *handler = builder->handler;
        ir_value_list values = {0};
        bool has_tail = build_list(builder, sources, &values);
        builder->span = statement->span;
        close_bindings(builder, 0);
        emit(builder, IR_RETURN, values.count, values.items)->has_tail = has_tail;
        builder->handler = handler;
    }
    builder->block = NULL;
}

/* The labels that end a block are outside the scope of its locals, unless `until` follows. */
static size_t end_of_scope(const struct builder *builder, const struct lua_block *block)
{
    size_t end = block->statements.count;
    const struct lua_statement *around =
        builder->targets.count ? builder->targets.items[builder->targets.count - 1].statement
                               : NULL;
    bool has_until =
        around && around->kind == LUA_STATEMENT_REPEAT && around->as.loop.body == block;
    while (!has_until && end > 0 && block->statements.items[end - 1]->kind == LUA_STATEMENT_LABEL) {
        end--;
    }
    return end;
}

/* A goto may enter a loop in its middle, but the analysis comes to each block from an earlier one.
 * So the labels that it passes over get an edge too, which is never taken. */
static void pass_over(struct builder *builder, struct label *label)
{
    struct label *sides[] = {new_label(builder), new_label(builder)};
    label->is_skipped = true;
    branch(builder, emit_builtin_call(builder, "c.never", 0, NULL), IS_TRUTHY, sides[0], sides[1]);
    place(builder, sides[0]);
    leave_to(builder, label);
    place(builder, sides[1]);
}

static void build_goto(struct builder *builder, struct label *label)
{
    struct label *first = label;
    while (first->previous && !first->previous->is_placed &&
           first->previous->depth == label->depth) {
        first = first->previous;
    }
    if (first != label) {
        pass_over(builder, first);
    }
    leave_to(builder, label);
}

static void build_label(struct builder *builder, struct label *label)
{
    place_loop(builder, label);
    if (label->is_skipped && label->next && label->next->depth == label->depth) {
        pass_over(builder, label->next);
    }
}

static void add_steps(struct builder *builder, uint32_t steps)
{
    if (builder->block && !builder->function->is_prelude) {
        builder->block->steps += steps;
    }
}

static void build_statement(struct builder *builder, const struct lua_block *block, size_t index)
{
    const struct lua_statement *statement = block->statements.items[index];
    builder->span = statement->span;
    add_steps(builder, statement->steps + (index == 0 ? block->steps : 0));
    switch (statement->kind) {
    case LUA_STATEMENT_LOCAL:
        build_local(builder, block, index);
        break;
    case LUA_STATEMENT_LOCAL_FUNCTION:
        build_local_function(builder, statement);
        break;
    case LUA_STATEMENT_ASSIGN:
    case LUA_STATEMENT_FUNCTION:
        build_assignment(builder, statement);
        break;
    case LUA_STATEMENT_CALL:
        if (!schema_required(builder->schema, statement->as.call)) {
            build_results(builder, statement->as.call);
        }
        break;
    case LUA_STATEMENT_DO:
        build_block(builder, statement->as.block);
        break;
    case LUA_STATEMENT_IF:
        build_if(builder, statement);
        break;
    case LUA_STATEMENT_WHILE:
        build_loop(builder, statement, build_while);
        break;
    case LUA_STATEMENT_REPEAT:
        build_loop(builder, statement, build_repeat);
        break;
    case LUA_STATEMENT_NUMERIC_FOR:
        build_loop(builder, statement, build_numeric_for);
        break;
    case LUA_STATEMENT_GENERIC_FOR:
        build_loop(builder, statement, build_generic_for);
        break;
    case LUA_STATEMENT_RETURN:
        build_return(builder, statement);
        break;
    case LUA_STATEMENT_BREAK:
    case LUA_STATEMENT_GOTO:
        build_goto(builder, label_of(builder, statement->as.jump.target));
        break;
    case LUA_STATEMENT_LABEL:
        build_label(builder, label_of(builder, statement));
        break;
    }
}

void build_statements(struct builder *builder, const struct lua_block *block)
{
    size_t targets = builder->targets.count;
    size_t start = builder->bindings.count;
    size_t depth = start;
    size_t end = end_of_scope(builder, block);
    struct label *previous = NULL;
    for (size_t i = 0; builder->has_labels && i < block->statements.count; i++) {
        const struct lua_statement *statement = block->statements.items[i];
        if (statement->kind == LUA_STATEMENT_LABEL) {
            struct label *label = add_target(builder, statement);
            label->depth = i < end ? depth : start;
            label->previous = previous;
            if (previous) {
                previous->next = label;
            }
            previous = label;
        } else if (statement->kind <= LUA_STATEMENT_LOCAL_FUNCTION) {
            depth += statement->as.local.variables.count;
        }
    }
    for (size_t i = 0; i < block->statements.count; i++) {
        if (i == end) {
            end_scope(builder, start);
        }
        build_statement(builder, block, i);
    }
    builder->targets.count = targets;
}

void build_block(struct builder *builder, const struct lua_block *block)
{
    size_t depth = builder->bindings.count;
    build_statements(builder, block);
    end_scope(builder, depth);
}

static struct ir_function *build_function(struct builder *outer, const struct lua_function *source,
                                          const struct lua_local *own)
{
    struct arena *arena = outer->arena;
    struct local_uses uses = find_local_uses(arena, outer->schema, source);
    struct ir_function *function = ARENA_NEW(arena, struct ir_function);
    *function = (struct ir_function){
        .source = source,
        .is_prelude = outer->function->is_prelude,
        .expressions = ARENA_NEW_ARRAY(arena, struct ir_value *, source->expression_count),
        .is_shared = ARENA_NEW_ARRAY(arena, bool, source->upvalues.count),
    };
    struct builder builder = {.arena = arena,
                              .schema = outer->schema,
                              .function = function,
                              .outer = outer,
                              .span = source->span,
                              .places = ARENA_NEW_ARRAY(arena, size_t, source->locals.count),
                              .may_change = uses.may_change,
                              .is_shared = uses.is_shared,
                              .has_labels = uses.has_labels};
    begin_block(&builder, new_block(&builder));
    for (uint32_t i = 0; i < source->parameters.count; i++) {
        emit(&builder, IR_PARAMETER, 0, NULL)->as.index = i;
    }
    if (source->is_vararg) {
        emit(&builder, IR_VARARGS, 0, NULL);
    }
    for (uint32_t i = 0; i < source->upvalues.count; i++) {
        const struct lua_local *local = source->upvalues.items[i];
        struct ir_value *upvalue = emit(&builder, local == own ? IR_SELF : IR_UPVALUE, 0, NULL);
        upvalue->as.index = i;
        function->is_shared[i] = is_shared_local(outer, local);
        push_binding(&builder, upvalue, false);
    }
    for (size_t i = 0; i < source->parameters.count; i++) {
        declare(&builder, source->parameters.items[i], function->blocks.items[0]->values.items[i]);
    }
    builder.function->has_cell = builder.is_shared;
    build_block(&builder, source->body);
    builder.span = span_after(source->span);
    emit(&builder, IR_RETURN, 0, NULL);
    finish_function(&builder);
    return function;
}

struct ir_value *build_closure(struct builder *builder, const struct lua_expression *expression,
                               const struct lua_local *own)
{
    const struct lua_function *source = expression->as.function;
    struct ir_value **captures =
        ARENA_NEW_ARRAY(builder->arena, struct ir_value *, source->upvalues.count);
    for (size_t i = 0; i < source->upvalues.count; i++) {
        const struct lua_local *local = source->upvalues.items[i];
        captures[i] = local == own ? emit_nil(builder)
                                   : builder->bindings.items[place_of_local(builder, local)].value;
    }
    struct ir_value *closure = emit(builder, IR_CLOSURE, source->upvalues.count, captures);
    closure->as.function = build_function(builder, source, own);
    closure->source = expression;
    builder->function->expressions[expression->index] = closure;
    ARRAY_PUSH(builder->arena, &builder->function->children, closure->as.function);
    return closure;
}

struct ir_function *build_ir(struct arena *arena, const struct schema *schema,
                             const struct lua_function *chunk, bool is_prelude)
{
    prefetch_bytes(chunk->nodes.start, chunk->nodes.size);
    struct ir_function around = {.is_prelude = is_prelude};
    return build_function(&(struct builder){.arena = arena, .schema = schema, .function = &around},
                          chunk, NULL);
}
