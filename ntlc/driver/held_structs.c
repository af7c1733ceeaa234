#include "held_structs.h"

#include <ntl/generated.h>

struct holder {
    const ntl_type *held;
    const char *owner;
    const char *name; /* Of the field or the function. */
};

struct holders {
    struct arena *arena;
    /* By name: the first that holds each struct, or an array by each enum. */
    struct map by_type;
};

static void note_holder(struct holders *holders, struct holder holder)
{
    if (!map_get(&holders->by_type, holder.held->name)) {
        struct holder *kept = ARENA_NEW(holders->arena, struct holder);
        *kept = holder;
        map_put(holders->arena, &holders->by_type, holder.held->name, kept);
    }
}

static void hold(struct holders *holders, const ntl_type *type, const char *owner, const char *name)
{
    while (type && type->element) {
        if (type->index) {
            note_holder(holders, (struct holder){type->index, owner, name});
        }
        type = type->kind == NTL_KIND_MAP ? type->element->fields[1].type : type->element;
    }
    if (type && type->kind == NTL_KIND_STRUCT) {
        note_holder(holders, (struct holder){type, owner, name});
    }
}

static void hold_fields(struct holders *holders, const ntl_type *owner)
{
    for (uint32_t i = 0; i < owner->count; i++) {
        hold(holders, owner->fields[i].type, owner->name, owner->fields[i].name);
    }
}

static void find_holders(struct holders *holders, const ntl_schema *built)
{
    for (uint32_t i = 0; i < built->component_count; i++) {
        hold_fields(holders, built->components[i].type);
    }
    for (uint32_t i = 0; i < built->message_count; i++) {
        hold_fields(holders, built->messages[i]);
    }
    hold_fields(holders, built->globals);
    for (uint32_t i = 0; i < built->struct_count; i++) {
        hold_fields(holders, built->structs[i]);
    }
    for (uint32_t i = 0; i < built->function_count; i++) {
        const ntl_function *function = &built->functions[i];
        hold(holders, function->result, "globals", function->name);
        for (uint32_t j = 0; j < function->arguments->count; j++) {
            hold(holders, function->arguments->fields[j].type, "globals", function->name);
        }
    }
}

/* A mod that was built into the game has its fields there already. */
static bool is_built(const ntl_type *built, const struct declaration *field)
{
    bool is_known = ntl_find_field(built, field->name) != NULL;
    for (size_t i = 0; !is_known && i < field->former_names.count; i++) {
        is_known = ntl_find_field(built, field->former_names.items[i]) != NULL;
    }
    return is_known;
}

static void check_index(struct diagnostics *diagnostics, const struct enumeration *enumeration,
                        const struct holder *holder)
{
    for (size_t i = 0; i < enumeration->members.count; i++) {
        const struct enum_member *member = enumeration->members.items[i];
        struct span span = member->declaration.span;
        if (span.source->mod && !ntl_member_name(holder->held, member->value)) {
            diagnose(diagnostics, DIAGNOSTIC_MOD_FORBIDDEN, span,
                     "a mod cannot add a member to '%s', by which the game's C indexes %s.%s",
                     enumeration->declaration.name, holder->owner, holder->name)
                ->hint = "a game that lets mods add members uses a map in place of that array";
        }
    }
}

void check_held_structs(struct diagnostics *diagnostics, const struct schema *schema,
                        const ntl_schema *built)
{
    struct holders holders = {.arena = diagnostics->arena};
    find_holders(&holders, built);
    for (size_t i = 0; i < schema->enums.count; i++) {
        const struct enumeration *enumeration = schema->enums.items[i];
        const struct holder *holder = map_get(&holders.by_type, enumeration->declaration.name);
        if (holder && holder->held->kind == NTL_KIND_ENUM) {
            check_index(diagnostics, enumeration, holder);
        }
    }
    for (size_t i = 0; i < schema->structs.count; i++) {
        const struct record *record = schema->structs.items[i];
        const struct holder *holder = map_get(&holders.by_type, record->declaration.name);
        for (size_t j = 0;
             holder && holder->held->kind == NTL_KIND_STRUCT && j < record->fields.count; j++) {
            const struct declaration *field = &record->fields.items[j]->declaration;
            if (field->span.source && field->span.source->mod && !is_built(holder->held, field)) {
                diagnose(diagnostics, DIAGNOSTIC_MOD_FORBIDDEN, field->span,
                         "a mod cannot add a field to '%s', which the game's C holds in %s.%s",
                         record->declaration.name, holder->owner, holder->name)
                    ->hint = "add it to a component or a message instead";
            }
        }
    }
}
