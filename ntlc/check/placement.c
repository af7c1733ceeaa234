/* Which directive may stand in which, and how often. */
#include "checker.h"

#define IN(kind) (1U << DIRECTIVE_##kind)

/* A directive that is not listed belongs at the top level. */
static const struct {
    unsigned owners;
    const char *description;
} places[DIRECTIVE_KIND_COUNT] = {
    [DIRECTIVE_FIELD] = {IN(STRUCT) | IN(MESSAGE) | IN(COMPONENT) | IN(GLOBALS),
                         "a .struct, .message, .component or .globals"},
    [DIRECTIVE_FUNCTION] = {IN(GLOBALS), ".globals"},
    [DIRECTIVE_FLAGS] = {IN(COMPONENT) | IN(ENTITY), "a .component or an .entity"},
    [DIRECTIVE_REQUIRES] = {IN(COMPONENT), "a .component"},
    [DIRECTIVE_HANDLER] = {IN(COMPONENT), "a .component"},
    [DIRECTIVE_COMPONENTS] = {IN(ENTITY), "an .entity"},
    [DIRECTIVE_WITHOUT] = {IN(ENTITY), "an .entity"},
    [DIRECTIVE_CHILDREN] = {IN(ENTITY), "an .entity"},
    [DIRECTIVE_STATE] = {IN(HANDLER), "a .handler"},
    [DIRECTIVE_PRIORITY] = {IN(HANDLER), "a .handler"},
    [DIRECTIVE_ON] = {IN(HANDLER), "a .handler"},
    [DIRECTIVE_BODY] = {IN(HANDLER) | IN(LIBRARY), "a .handler or a .library"},
    [DIRECTIVE_EXTERN] = {IN(HANDLER) | IN(LIBRARY), "a .handler or a .library"},
    [DIRECTIVE_NATIVE] = {IN(HANDLER), "a .handler"},
    [DIRECTIVE_COMPILED] = {IN(HANDLER), "a .handler"},
};

bool directive_belongs_in(enum directive_kind kind, enum directive_kind owner)
{
    return (places[kind].owners >> owner & 1) != 0;
}

/* C is linked when the game is built, and a mod comes after that. */
static void check_needs_no_c(struct checker *checker, const struct directive *directive)
{
    if (directive->file->source->mod &&
        (directive->kind == DIRECTIVE_NATIVE || directive->kind == DIRECTIVE_FUNCTION)) {
        REPORT(checker, MOD_FORBIDDEN, directive->keyword_span, "a mod cannot declare a '%s'",
               directive_spelling(directive->kind))
            ->hint = "only the game and the files that it includes can name C functions";
    }
}

void check_placement(struct checker *checker, const directive_list *directives,
                     const struct directive *owner)
{
    for (size_t i = 0; i < directives->count; i++) {
        const struct directive *directive = directives->items[i];
        unsigned owners = places[directive->kind].owners;
        if (owner ? directive_belongs_in(directive->kind, content_kind(owner)) : owners == 0) {
            check_needs_no_c(checker, directive);
            check_placement(checker, &directive->block.directives, directive);
            continue;
        }
        const char *place =
            !owner ? "at the top level"
            : owner->kind == DIRECTIVE_EXTEND
                ? arena_format(checker->arena, "in '.extend %s'",
                               directive_spelling(owner->extended) + 1)
                : arena_format(checker->arena, "in '%s'", directive_spelling(owner->kind));
        struct diagnostic *error =
            REPORT(checker, MISPLACED_DIRECTIVE, directive->keyword_span, "'%s' cannot stand %s",
                   directive_spelling(directive->kind), place);
        if (owners == 0) {
            diagnostic_hint(error, "it belongs at the top level");
        } else {
            diagnostic_hint(error, "it belongs in %s", places[directive->kind].description);
        }
        if (directive->name.text) {
            mark_lost(checker, directive->name.text);
        }
    }
}

const struct directive *find_single(struct checker *checker, const struct directive_block *block,
                                    enum directive_kind kind)
{
    const struct directive *first = NULL;
    for (size_t i = 0; i < block->directives.count; i++) {
        const struct directive *directive = block->directives.items[i];
        if (directive->kind == kind && !first) {
            first = directive;
        } else if (directive->kind == kind) {
            diagnostic_note(REPORT(checker, DUPLICATE_DIRECTIVE, directive->keyword_span,
                                   "'%s' is given twice", directive_spelling(kind)),
                            first->keyword_span, "the first is here");
        }
    }
    return first;
}
