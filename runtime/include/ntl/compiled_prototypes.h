/* Selectors and prototypes' values, for compiled bodies. Games do not include this. */
#ifndef NTL_COMPILED_PROTOTYPES_H
#define NTL_COMPILED_PROTOTYPES_H

#include <ntl/body.h>
#include <ntl/compiled_values.h>

/* The states of loops over `each` and `prototypes`. Each can be given for its first member. */
typedef struct ntl_entity_loop {
    ntl_selection selection;
    ntl_query query;
} ntl_entity_loop;

typedef struct ntl_prototype_loop {
    ntl_selection selection;
    uint32_t rank; /* of the next to look at */
} ntl_prototype_loop;

NTL_INLINE_ALWAYS void *ntl_empty_selection(void *selection)
{
    ((ntl_selection *)selection)->count = 0;
    return selection;
}

/* False if the value is no selector, or there is no room for it. */
NTL_INLINE_ALWAYS bool ntl_add_selector(void *to, ntl_value value, bool without)
{
    ntl_selection *selection = to;
    ntl_selector selector = {.without = without};
    if (value.kind == NTL_FLOAT) {
        value = ntl_box_number(ntl_whole_number(ntl_unbox_real(value)));
    }
    if (value.kind == NTL_INTEGER) {
        selector.families = (ntl_families)value.as.integer;
    } else if (value.kind == NTL_PROTOTYPE ||
               (value.kind == NTL_DECLARATION && value.as.integer < NTL_FIRST_MESSAGE)) {
        selector.id = (ntl_id)value.as.integer;
    } else {
        return false;
    }
    if (selection->count == NTL_MAX_SELECTORS) {
        return false;
    }
    selection->items[selection->count++] = selector;
    return true;
}

NTL_INLINE_ALWAYS void ntl_entity_loop_begin(ntl_context *context, void *state)
{
    ntl_entity_loop *loop = state;
    ntl_body_select(&loop->query, context, loop->selection.items, loop->selection.count);
}

NTL_INLINE_ALWAYS ntl_entity ntl_entity_loop_next(void *state)
{
    return ntl_body_each(&((ntl_entity_loop *)state)->query);
}

NTL_INLINE_ALWAYS ntl_prototype_loop *ntl_prototype_loop_of(ntl_prototype_loop *loop)
{
    loop->rank = 0;
    return ntl_empty_selection(loop);
}

NTL_INLINE_ALWAYS ntl_id ntl_prototype_loop_next(ntl_context *context, void *state)
{
    ntl_prototype_loop *loop = state;
    return ntl_body_next_prototype(context, &loop->selection, &loop->rank);
}

/* The values are the world's present ones, so code that reads them outlasts an edit of them. */
NTL_API NTL_PURE void *ntl_body_prototype_value(const ntl_context *context, ntl_id prototype,
                                                ntl_id component);

NTL_API NTL_PURE bool ntl_body_isa(const ntl_context *context, ntl_id prototype, ntl_id base);

NTL_API ntl_id ntl_body_find_prototype(ntl_context *context, const ntl_string *name);

/* The string is made in `room`. */
NTL_API const ntl_string *ntl_body_prototype_name(const ntl_context *context, ntl_id prototype,
                                                  ntl_string *room);

#endif
