/* `.on`: the link by which a handler joins another entity's pipe. */
#include "characters.h"
#include "checker.h"

#include <string.h>

static bool is_required_by(const struct record *component, const struct record *other)
{
    bool is_found = component == other;
    for (size_t i = 0; i < component->requirements.count; i++) {
        is_found |= component->requirements.items[i] == other;
    }
    return is_found;
}

static void report_unknown_field(struct checker *checker, const struct handler *handler,
                                 const struct record *owner, struct word name)
{
    if (schema_may_have_lost(checker->schema, name.text)) {
        return;
    }
    struct diagnostic *error = REPORT(checker, UNKNOWN_FIELD, name.span, "'%s' has no field '%s'",
                                      owner->declaration.name, name.text);
    diagnostic_hint(error, "write 'parent', an entity field, or 'Other.Field' of a component that "
                           "this one requires");
    struct suggestion suggestion = suggestion_start(error, name.text);
    for (size_t i = 0; i < owner->fields.count; i++) {
        suggestion_offer(&suggestion, owner->fields.items[i]->declaration.name);
    }
    if (owner != handler->component) {
        return;
    }
    suggestion_offer(&suggestion, "parent");
    for (size_t i = 0; i < owner->requirements.count; i++) {
        if (record_find_field(owner->requirements.items[i], name.text)) {
            diagnostic_hint(error, "did you mean '%s.%s'?",
                            owner->requirements.items[i]->declaration.name, name.text);
        }
    }
}

static void link_by_field(struct checker *checker, struct handler *handler,
                          const struct record *owner, struct word name)
{
    struct field *field = map_get(&owner->fields_by_name, name.text);
    if (!field) {
        report_unknown_field(checker, handler, owner, name);
        return;
    }
    note_use(checker, name.span, &field->declaration);
    if (field->type->kind != TYPE_ENTITY) {
        diagnostic_note(REPORT(checker, TYPE_MISMATCH, name.span,
                               "'.on' needs a field of the type entity, and '%s' has the type %s",
                               name.text, field->type->name),
                        field->declaration.span, "it is declared here");
        return;
    }
    field->is_indexed = true;
    handler->on_component = owner;
    handler->on_field = field;
}

/* `name` is "Other.Field". */
static void link_by_other(struct checker *checker, struct handler *handler, struct word name)
{
    uint32_t length = (uint32_t)strcspn(name.text, ".");
    struct word owner = {arena_copy(checker->arena, name.text, length), .span = name.span};
    struct word field = {name.text + length + 1, .span = name.span};
    owner.span.end = name.span.start + length;
    field.span.start = owner.span.end + 1;
    struct symbol *symbol = find_symbol(checker, owner, DECLARATION_COMPONENT);
    if (!resolve(checker, symbol, owner.span)) {
        return;
    }
    if (!is_required_by(handler->component, symbol->record)) {
        diagnostic_hint(REPORT(checker, INVALID_JOIN, owner.span, "'%s' does not require '%s'",
                               handler->component->declaration.name, owner.text),
                        "add '.requires %s;', so that the field is always there", owner.text);
    }
    link_by_field(checker, handler, symbol->record, field);
}

static void check_message(struct checker *checker, const struct record *message, struct span span)
{
    uint32_t index = message->declaration.index;
    if (message == checker->schema->interrupted ||
        (index < BUILTIN_MESSAGE_COUNT && index != MESSAGE_DESTROYED)) {
        REPORT(checker, INVALID_JOIN, span, "a handler of %s cannot join another entity's pipe",
               message->declaration.name)
            ->hint = "'.on' is for declared messages and for Destroyed";
    }
}

void check_link(struct checker *checker, struct handler *handler, const struct directive *on)
{
    struct word name = on->name;
    handler->on = name.text;
    if (handler->message) {
        check_message(checker, handler->message, on->keyword_span);
    }
    const struct field *own = record_find_field(handler->component, name.text);
    if (strchr(name.text, '.')) {
        link_by_other(checker, handler, name);
    } else if (equal_ignoring_case(name.text, "parent") &&
               !(own && is_visible_at(&own->declaration, name.span))) {
        handler->on = "parent";
    } else {
        link_by_field(checker, handler, handler->component, name);
    }
}
