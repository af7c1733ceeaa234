#include "schema/lineage.h"

enum {
    /* Most prototypes have so few ancestors that a search need not remember where it has been. */
    FORGETFUL_STEPS = 32,
    SEEN_PLACES = 4096
};

/* Bases that share ancestors, level upon level, have countless paths to the same few. */
typedef struct ancestor_search {
    const ntl_id *const *bases;
    ntl_id wanted;
    uint32_t steps;
    uint16_t seen[SEEN_PLACES]; /* by an index's remainder, its quotient plus one */
} ancestor_search;

static bool is_first_visit(ancestor_search *search, uint32_t index)
{
    if (search->steps < FORGETFUL_STEPS) {
        if (++search->steps == FORGETFUL_STEPS) {
            memset(search->seen, 0, sizeof search->seen);
        }
        return true;
    }
    uint16_t mark = (uint16_t)(index / SEEN_PLACES + 1);
    bool is_first = search->seen[index % SEEN_PLACES] != mark;
    search->seen[index % SEEN_PLACES] = mark;
    return is_first;
}

static bool leads_to_wanted(ancestor_search *search, const ntl_id *bases)
{
    for (; bases && *bases; bases++) {
        uint32_t index = *bases - NTL_FIRST_PROTOTYPE;
        if (*bases == search->wanted ||
            (is_first_visit(search, index) && leads_to_wanted(search, search->bases[index]))) {
            return true;
        }
    }
    return false;
}

static bool search_several(const ntl_schema *schema, const ntl_id *bases, ntl_id wanted)
{
    ancestor_search search;
    search.bases = schema->bases;
    search.wanted = wanted;
    search.steps = 0;
    return leads_to_wanted(&search, bases);
}

static const ntl_id *bases_of(const ntl_schema *schema, ntl_id prototype)
{
    return schema->bases ? schema->bases[prototype - NTL_FIRST_PROTOTYPE] : NULL;
}

bool ntl_isa(const ntl_schema *schema, ntl_id prototype, ntl_id base)
{
    if (!ntl_is_prototype(schema, prototype)) {
        return false;
    }
    while (prototype != base) {
        const ntl_id *bases = bases_of(schema, prototype);
        if (!bases || bases[1]) {
            return bases && search_several(schema, bases, base);
        }
        prototype = bases[0];
    }
    return true;
}

ntl_id ntl_base_of(const ntl_schema *schema, ntl_id prototype, size_t index)
{
    const ntl_id *bases = ntl_is_prototype(schema, prototype) ? bases_of(schema, prototype) : NULL;
    for (; bases && *bases && index; index--) {
        bases++;
    }
    return bases ? *bases : 0;
}

const void *ntl_prototype_value(const ntl_schema *schema, ntl_id prototype, ntl_id component)
{
    if (!ntl_is_prototype(schema, prototype)) {
        return NULL;
    }
    const ntl_prototype *recipe = &schema->prototypes[prototype - NTL_FIRST_PROTOTYPE];
    for (uint32_t i = 0; i < recipe->part_count; i++) {
        if (recipe->parts[i].component == component) {
            return recipe->parts[i].value;
        }
    }
    return NULL;
}

ntl_id ntl_search_prototypes(const ntl_schema *schema, const char *name, size_t length)
{
    ntl_id renamed = 0;
    for (uint32_t rank = 0; rank < schema->prototype_count; rank++) {
        ntl_id id = ntl_id_at_rank(schema, NTL_FIRST_PROTOTYPE, rank);
        const ntl_prototype *prototype = &schema->prototypes[id - NTL_FIRST_PROTOTYPE];
        if (ntl_name_is(prototype->name, name, length) && !ntl_is_removed_name(prototype->name)) {
            return id;
        }
        for (const char *const *was = prototype->former_names; !renamed && was && *was; was++) {
            renamed = ntl_name_is(*was, name, length) ? id : 0;
        }
    }
    return renamed;
}

ntl_id ntl_find_prototype(const ntl_schema *schema, const char *name)
{
    return name ? ntl_search_prototypes(schema, name, strlen(name)) : 0;
}

static ntl_families families_of(const ntl_schema *schema, const ntl_prototype *prototype)
{
    ntl_families families = prototype->flags;
    for (uint32_t i = 0; i < prototype->part_count; i++) {
        families |= schema->components[prototype->parts[i].component - NTL_FIRST_COMPONENT].flags;
    }
    return families;
}

bool ntl_prototype_is_selected(const ntl_schema *schema, ntl_id prototype,
                               const ntl_selector *selectors, size_t count)
{
    const ntl_prototype *recipe = &schema->prototypes[prototype - NTL_FIRST_PROTOTYPE];
    for (size_t i = 0; i < count; i++) {
        ntl_id id = selectors[i].id;
        bool holds = !id ? (families_of(schema, recipe) & selectors[i].families) != 0
                     : id < NTL_FIRST_MESSAGE ? ntl_prototype_value(schema, prototype, id) != NULL
                                              : ntl_isa(schema, prototype, id);
        if (holds == selectors[i].without || id == prototype) {
            return false;
        }
    }
    return !ntl_is_removed_name(recipe->name);
}

ntl_id ntl_next_prototype(const ntl_schema *schema, ntl_id previous, const ntl_selector *selectors,
                          size_t count)
{
    if ((previous && !ntl_is_prototype(schema, previous)) || (count && !selectors)) {
        return 0;
    }
    uint32_t rank = previous ? ntl_rank_of(schema, previous) + 1 : 0;
    for (; rank < schema->prototype_count; rank++) {
        ntl_id id = ntl_id_at_rank(schema, NTL_FIRST_PROTOTYPE, rank);
        if (ntl_prototype_is_selected(schema, id, selectors, count)) {
            return id;
        }
    }
    return 0;
}
