/* <ntl/find.h>: checks what C hands in, and then searches as a body would. */
#include "dispatch/budget.h"
#include "dispatch/find.h"
#include "storage/selectors.h"

static ntl_status open_search(ntl_context *context, ntl_finder *finder, ntl_finder_kind kind,
                              const ntl_search *search, bool has_results)
{
    if (!search || !has_results || !ntl_is_zeroed(search->reserved, sizeof search->reserved)) {
        ntl_refuse(context, NTL_INVALID,
                   "the search or a place for its answer is NULL, or it was not zeroed");
        return NTL_INVALID;
    }
    const ntl_schema *schema = context->schema;
    if (!ntl_check_id(schema, search->component, NTL_FIRST_COMPONENT, context->error) ||
        !ntl_check_selectors(schema, search->selectors, search->selector_count, context->error)) {
        return NTL_INVALID;
    }
    finder->selection.count = search->selector_count;
    for (size_t i = 0; i < search->selector_count; i++) {
        finder->selection.items[i] = search->selectors[i];
    }
    const ntl_type *type = ntl_component_of(context, search->component)->type;
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->fields[i].offset == search->offset) {
            return ntl_finder_open_field(context, finder, kind, search->component, &type->fields[i])
                       ? NTL_OK
                       : NTL_INVALID;
        }
    }
    ntl_refuse(context, NTL_INVALID, "no field of %s begins at byte %lu", type->name,
               (unsigned long)search->offset);
    return NTL_INVALID;
}

static void place(ntl_context *context, ntl_finder *finder, size_t corner, ntl_vec3 lanes)
{
    ntl_finder_place(context, finder, corner, lanes, finder->field->type->size / sizeof(float));
}

static ntl_status set_center(ntl_context *context, ntl_finder *finder, const ntl_search *search)
{
    place(context, finder, 0, search->center);
    return search->around ? ntl_find_center(context, finder, search->around) : NTL_OK;
}

static ntl_status give_answer(ntl_status status, const ntl_finder *finder, ntl_entity *entities,
                              size_t capacity, size_t *count)
{
    size_t found = status == NTL_OK ? finder->count : 0;
    for (size_t i = 0; i < found && i < capacity; i++) {
        entities[i] = finder->entities[i];
    }
    if (count) {
        *count = found;
    }
    return status;
}

ntl_status ntl_context_referrers(ntl_context *context, const ntl_search *search, ntl_entity target,
                                 ntl_entity *entities, size_t capacity, size_t *count)
{
    ntl_finder finder;
    ntl_status status =
        open_search(context, &finder, NTL_FIND_REFERRERS, search, count && (entities || !capacity));
    status = status == NTL_OK ? ntl_find_referrers(context, &finder, target) : status;
    return give_answer(status, &finder, entities, capacity, count);
}

ntl_status ntl_context_within(ntl_context *context, const ntl_search *search, double radius,
                              ntl_entity *entities, size_t capacity, size_t *count)
{
    ntl_finder finder;
    ntl_status status =
        open_search(context, &finder, NTL_FIND_WITHIN, search, count && (entities || !capacity));
    status = status == NTL_OK ? set_center(context, &finder, search) : status;
    status = status == NTL_OK ? ntl_find_within(context, &finder, radius) : status;
    return give_answer(status, &finder, entities, capacity, count);
}

ntl_status ntl_context_within_box(ntl_context *context, const ntl_search *search, ntl_vec3 low,
                                  ntl_vec3 high, ntl_entity *entities, size_t capacity,
                                  size_t *count)
{
    ntl_finder finder;
    ntl_status status = open_search(context, &finder, NTL_FIND_WITHIN_BOX, search,
                                    count && (entities || !capacity));
    if (status == NTL_OK) {
        place(context, &finder, 0, low);
        place(context, &finder, 1, high);
        status = ntl_find_within(context, &finder, 0);
    }
    return give_answer(status, &finder, entities, capacity, count);
}

ntl_status ntl_context_nearest(ntl_context *context, const ntl_search *search, double radius,
                               ntl_neighbor_filter *accept, void *user, ntl_neighbor *nearest)
{
    ntl_finder finder;
    ntl_neighbor found = {0};
    ntl_status status = open_search(context, &finder, NTL_FIND_NEAREST, search, nearest != NULL);
    status = status == NTL_OK ? set_center(context, &finder, search) : status;
    while (status == NTL_OK &&
           (status = ntl_find_nearest(context, &finder, radius, accept != NULL)) == NTL_OK &&
           finder.nearest) {
        ntl_neighbor next = {finder.nearest, finder.latest.distance};
        if (!accept || accept(context, next, user)) {
            found = next;
            break;
        }
    }
    if (nearest) {
        *nearest = found;
    }
    return status;
}
