/* The built-in message Interrupted. It comes after all other messages, and only in a game that
 * handles it and has no declaration of that name, so it changes no id and takes no name. */
#include "checker.h"

#include <string.h>

static const char name[] = "Interrupted";

static bool handles_it(const struct symbol *component)
{
    for (size_t i = 0; i < symbol_part_count(component); i++) {
        const directive_list *directives = &symbol_part(component, i)->block.directives;
        for (size_t j = 0; j < directives->count; j++) {
            const struct directive *directive = directives->items[j];
            if (directive->kind == DIRECTIVE_HANDLER && strcmp(directive->name.text, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

struct record *declare_interrupted(struct checker *checker)
{
    bool is_handled = false;
    for (size_t i = 0; !is_handled && i < checker->symbols.count; i++) {
        const struct symbol *symbol = checker->symbols.items[i];
        is_handled = symbol->declaration->kind == DECLARATION_COMPONENT && handles_it(symbol);
    }
    if (!is_handled || schema_find(checker->schema, name)) {
        return NULL;
    }
    struct schema *schema = checker->schema;
    struct record *message = ARENA_NEW(checker->arena, struct record);
    message->declaration = (struct declaration){
        .kind = DECLARATION_MESSAGE,
        .name = name,
        .c_name = arena_format(checker->arena, "%s_%s", schema->prefix, name),
        .prefix = schema->prefix,
        .doc = "Built in: an edit has ended a waiting run of this component.",
    };
    lay_out_record(checker, message);
    declare_symbol(checker, &message->declaration, NULL);
    schema->interrupted = message;
    ARRAY_PUSH(checker->arena, &schema->waits, (struct wait_node){.bits = 1});
    return message;
}
