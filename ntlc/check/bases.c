/* What a prototype takes from its bases, and in which order. An ancestor that several of them share
 * is applied once, so a later base brings only what it and its other ancestors say themselves. */
#include "checker.h"

/* The components that the prototypes on the way to an ancestor do without. */
struct exclusion {
    const record_list *dropped;
    const struct exclusion *outer;
};

struct walk {
    struct checker *checker;
    inherited_steps result;
    uint64_t number;
};

static struct symbol *symbol_of(const struct walk *walk, const struct prototype *prototype)
{
    return map_get(&walk->checker->symbols_by_name, prototype->declaration.name);
}

static bool is_applied(const struct walk *walk, const struct prototype *prototype)
{
    return symbol_of(walk, prototype)->applied_in == walk->number;
}

static void mark_applied(const struct walk *walk, const struct prototype *prototype)
{
    if (!is_applied(walk, prototype)) {
        symbol_of(walk, prototype)->applied_in = walk->number;
        for (size_t i = 0; i < prototype->bases.count; i++) {
            mark_applied(walk, prototype->bases.items[i]);
        }
    }
}

static bool search_bases(const struct walk *walk, const struct prototype *prototype,
                         const struct record *component)
{
    for (size_t i = 0; i < prototype->bases.count; i++) {
        const struct prototype *base = prototype->bases.items[i];
        struct symbol *symbol = symbol_of(walk, base);
        bool is_new = symbol->seen_in != walk->checker->base_walks;
        symbol->seen_in = walk->checker->base_walks;
        if (is_new && (!component || prototype_has(base, component)) &&
            (is_applied(walk, base) || search_bases(walk, base, component))) {
            return true;
        }
    }
    return false;
}

/* Whether it has that component, or for NULL anything, from an ancestor that has been applied. */
static bool has_from_applied(const struct walk *walk, const struct prototype *prototype,
                             const struct record *component)
{
    walk->checker->base_walks++;
    return search_bases(walk, prototype, component);
}

static bool is_excluded(const struct exclusion *exclusion, const struct record *component)
{
    for (; exclusion; exclusion = exclusion->outer) {
        for (size_t i = 0; i < exclusion->dropped->count; i++) {
            if (exclusion->dropped->items[i] == component) {
                return true;
            }
        }
    }
    return false;
}

static void add_step(struct walk *walk, struct inherited_step step,
                     const struct exclusion *exclusion)
{
    struct arena *arena = walk->checker->arena;
    if (exclusion) {
        initializer_list kept = {0};
        for (size_t i = 0; i < step.components.count; i++) {
            if (!is_excluded(exclusion, step.components.items[i].component)) {
                ARRAY_PUSH(arena, &kept, step.components.items[i]);
            }
        }
        step.components = kept;
    }
    ARRAY_PUSH(arena, &walk->result, step);
}

/* What a base's components require is inherited too, and stays if they are dropped. */
static initializer_list with_requirements(struct arena *arena, const initializer_list *list)
{
    initializer_list all = {0};
    for (size_t i = 0; i < list->count; i++) {
        const record_list *requirements = &list->items[i].component->requirements;
        for (size_t j = 0; j < requirements->count; j++) {
            const struct record *required = requirements->items[j];
            ARRAY_PUSH(arena, &all,
                       (struct initializer){required, NULL, required->type->default_value,
                                            list->items[i].span});
        }
        ARRAY_PUSH(arena, &all, list->items[i]);
    }
    return all;
}

struct inherited_step join_steps(struct arena *arena, struct inherited_step first,
                                 struct inherited_step second)
{
    struct inherited_step joined = {.children = first.children, .dropped = first.dropped};
    struct exclusion dropped = {&second.dropped, NULL};
    for (size_t i = 0; i < first.components.count; i++) {
        initializer_list kept = {&first.components.items[i], 1, 1};
        if (is_excluded(&dropped, kept.items->component)) {
            kept = with_requirements(arena, &kept);
        }
        for (size_t j = 0; j < kept.count; j++) {
            if (!is_excluded(&dropped, kept.items[j].component)) {
                ARRAY_PUSH(arena, &joined.components, kept.items[j]);
            }
        }
    }
    for (size_t i = 0; i < second.components.count; i++) {
        ARRAY_PUSH(arena, &joined.components, second.components.items[i]);
    }
    for (size_t i = 0; i < second.children.count; i++) {
        ARRAY_PUSH(arena, &joined.children, second.children.items[i]);
    }
    for (size_t i = 0; i < second.dropped.count; i++) {
        ARRAY_PUSH(arena, &joined.dropped, second.dropped.items[i]);
    }
    return joined;
}

static void apply(struct walk *walk, const struct prototype *base,
                  const struct exclusion *exclusion)
{
    if (is_applied(walk, base)) {
        return;
    }
    if (!has_from_applied(walk, base, NULL)) {
        add_step(walk, (struct inherited_step){base->components, .children = base->children},
                 exclusion);
        mark_applied(walk, base);
        return;
    }
    /* A .without undoes what the base's own ancestors gave, and not what an unrelated one did. */
    struct arena *arena = walk->checker->arena;
    struct symbol *symbol = symbol_of(walk, base);
    const struct inherited_step *own = &symbol->written;
    struct inherited_step undoing = {0};
    for (size_t i = 0; i < own->dropped.count; i++) {
        if (has_from_applied(walk, base, own->dropped.items[i])) {
            ARRAY_PUSH(arena, &undoing.dropped, own->dropped.items[i]);
        }
    }
    add_step(walk, undoing, NULL);
    struct exclusion inner = {&own->dropped, exclusion};
    for (size_t i = 0; i < base->bases.count; i++) {
        apply(walk, base->bases.items[i], &inner);
    }
    add_step(walk,
             (struct inherited_step){with_requirements(arena, &own->components),
                                     .children = own->children},
             exclusion);
    symbol->applied_in = walk->number;
}

inherited_steps inherit(struct checker *checker, const struct prototype *prototype)
{
    struct walk walk = {checker, .number = ++checker->base_walks};
    if (prototype->bases.count == 1) {
        const struct prototype *base = prototype->bases.items[0];
        add_step(&walk, (struct inherited_step){base->components, .children = base->children},
                 NULL);
        return walk.result;
    }
    for (size_t i = 0; i < prototype->bases.count; i++) {
        apply(&walk, prototype->bases.items[i], NULL);
    }
    return walk.result;
}
