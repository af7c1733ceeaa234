/* Where free values live: those that constructors, `copy`, `send` and calls make.
 *
 * Each expression that makes one has its own memory in the C function's frame. If a variable may
 * keep the value into a later turn of a loop, the expression has a slot for each variable that can
 * lead into it, and one more, and takes a slot that none leads into. A value never moves while its
 * function runs, so aliases and `==` are as in Lua. */
#include "lowering.h"

static bool has_part(const struct type *whole, const struct type *part)
{
    if (whole == part) {
        return true;
    }
    if (whole->element) {
        return has_part(whole->element, part);
    }
    for (size_t i = 0; whole->record && i < whole->record->fields.count; i++) {
        const struct type *type = whole->record->fields.items[i]->type;
        if (type->size >= part->size && has_part(type, part)) {
            return true;
        }
    }
    return false;
}

static bool may_be_free(struct inferred type)
{
    return (type.kinds & KIND_REFERENCE) && (type.origins & ORIGIN_HERE);
}

static bool outlasts_turn(const struct function *function, const struct lua_local *local)
{
    return local->is_implicit || local->span.start < function->repeats_from;
}

const char *new_free_storage(struct function *function, const struct type *type)
{
    if (!type->record && !type->element) {
        return new_storage(function, type);
    }
    struct text holders = {.arena = function->arena};
    size_t count = 0;
    bool may_be_kept = false;
    for (size_t i = 0; i < function->bindings.count; i++) {
        const struct lua_local *local = function->bindings.items[i].local;
        struct operand variable = function->bindings.items[i].variable;
        if (may_be_free(variable.type) && has_part(type, variable.type.type)) {
            may_be_kept |= local && local->is_assigned && outlasts_turn(function, local);
            text_print(&holders, "%s%s%s", count++ ? ", " : "", variable.code,
                       form_of(variable.type) == FORM_VALUE ? ".pointer" : "");
        }
    }
    const char *memory =
        may_be_kept ? new_slots(function, type, count + 1) : new_storage(function, type);
    text_print(&function->regions, "{&%s, sizeof %s}, ", memory, memory);
    if (!may_be_kept) {
        return memory;
    }
    const char *slot = new_name(function, "slot");
    text_line(function->code, "%s = ntl_vacant_slot(%s, sizeof *%s, (const void *[]){%s}, %zu);",
              c_declaration(function->arena, type, format(function, "*%s", slot)), memory, memory,
              text_string(&holders), count);
    return format(function, "(*%s)", slot);
}

struct operand free_value(struct function *function, const struct type *type, const char *storage)
{
    struct operand holder = {.type = {.origins = ORIGIN_HERE}, .is_stable = true};
    struct operand value = read_field(function, storage, holder, type, NULL);
    value.is_fresh = true;
    return value;
}

void keep_alive(struct function *function, struct operand value)
{
    ARRAY_PUSH(function->arena, &function->bindings, ((struct binding){.variable = value}));
}

/* A call may assign to such a variable while an operand still has what it held, and no binding
 * would then lead to that value. */
static bool calls_may_drop_values(const struct function *function)
{
    const lua_local_list *locals = &function->instance->closure->function->locals;
    for (size_t i = 0; i < locals->count; i++) {
        if (locals->items[i]->is_assigned_by_inner &&
            may_be_free(function->instance->variables[i].type)) {
            return true;
        }
    }
    return false;
}

void check_lifetime(struct function *function, const struct lua_local *local, struct inferred value)
{
    if (local->function != function->instance->closure->function) {
        if (value.origins & (ORIGIN_HERE | ORIGIN_CALLER)) {
            give_up(function, "'%s' keeps a message or a copy beyond the function that made it",
                    local->name);
        }
        return;
    }
    if (!(value.origins & ORIGIN_HERE) || !outlasts_turn(function, local)) {
        return;
    }
    if (value.kinds & KIND_INITIALIZER) {
        give_up(function, "'%s' keeps an initializer beyond the turn of the loop that made it",
                local->name);
    }
    if (calls_may_drop_values(function)) {
        give_up(function,
                "'%s' keeps a message or a copy beyond the turn of the loop that made it, while an "
                "inner function assigns to a local that holds one",
                local->name);
    }
}

const char *hand_over(struct function *function, struct operand value)
{
    if (!(value.type.origins & ORIGIN_HERE)) {
        return value.code;
    }
    const char *source = reuse(function, value).code;
    const char *copy = format(function, "memcpy(storage, %s, sizeof *%s)", source, source);
    if (value.type.origins != ORIGIN_HERE) {
        function->needs_regions = true;
        return format(function, "ntl_is_in_regions(%s, regions) ? %s : %s", source, copy, source);
    }
    return value.type.kinds & KIND_NIL ? format(function, "%s ? %s : NULL", source, copy) : copy;
}

void declare_regions(struct function *function)
{
    if (function->needs_regions) {
        text_line(&function->storage, "const ntl_region regions[] = {%s{NULL, 0}};",
                  text_string(&function->regions));
    }
}
