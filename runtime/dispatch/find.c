/* Searches by a field, through its index or else through all that have its component. What they
 * cost in steps follows the answer alone, so that it does not depend on an index's history. */
#include "dispatch/find.h"

#include "dispatch/budget.h"
#include "storage/indexes.h"
#include "storage/point_search.h"
#include "storage/selectors.h"

enum {
    /* Most filters accept one of the first few. */
    FIRST_CANDIDATES = 4
};

bool ntl_is_searchable(const ntl_type *type)
{
    return ntl_is_position(type) || ntl_holds_links(type);
}

const char *ntl_finder_name(ntl_finder_kind kind)
{
    static const char *const names[] = {"referrers", "within", "within_box", "nearest"};
    return names[kind];
}

bool ntl_body_is_selected(const ntl_context *context, ntl_entity entity,
                          const ntl_selection *selection)
{
    return ntl_held_is_selected(context, entity, selection->items, selection->count);
}

static bool start(ntl_context *context, ntl_finder *finder, ntl_finder_kind kind, ntl_id component,
                  const ntl_field *field, ntl_index *index)
{
    bool follows_links = kind == NTL_FIND_REFERRERS;
    if (index ? index->is_spatial == follows_links
              : !(follows_links ? ntl_holds_links : ntl_is_position)(field->type)) {
        ntl_refuse(context, NTL_INVALID, "%s needs a field that %s, but %s.%s is %s",
                   ntl_finder_name(kind), follows_links ? "holds entities" : "is a vec2 or a vec3",
                   ntl_name_of(context->schema, component), field->name, field->type->name);
        return false;
    }
    finder->kind = kind;
    finder->component = component;
    finder->field = field;
    finder->index = index;
    finder->left_out = 0;
    finder->count = finder->position = finder->wanted = 0;
    finder->latest = (ntl_candidate){.distance = -1};
    return true;
}

bool ntl_finder_open_field(ntl_context *context, ntl_finder *finder, ntl_finder_kind kind,
                           ntl_id component, const ntl_field *field)
{
    const ntl_field *first = ntl_component_of(context, component)->type->fields;
    return start(context, finder, kind, component, field,
                 ntl_index_of(context, component, (uint32_t)(field - first)));
}

NTL_INLINE_NEVER bool open_unindexed(ntl_context *context, ntl_finder *finder, ntl_finder_kind kind,
                                     const char *name, size_t length)
{
    for (uint32_t i = 0; i < context->schema->component_count; i++) {
        const ntl_type *type = context->schema->components[i].type;
        size_t dot = strlen(type->name);
        bool is_owner = dot < length && name[dot] == '.' && memcmp(name, type->name, dot) == 0;
        for (uint32_t j = 0; is_owner && j < type->count; j++) {
            const ntl_field *field = &type->fields[j];
            if (strlen(field->name) == length - dot - 1 &&
                memcmp(name + dot + 1, field->name, length - dot - 1) == 0) {
                return start(context, finder, kind, NTL_FIRST_COMPONENT + i, field, NULL);
            }
        }
    }
    ntl_refuse(context, NTL_INVALID, "%s takes a component's field, not a string",
               ntl_finder_name(kind));
    return false;
}

bool ntl_finder_open(ntl_context *context, ntl_finder *finder, ntl_finder_kind kind,
                     const char *name, size_t length)
{
    const ntl_indexes *indexes = context->storage.indexes;
    for (uint32_t i = 0; indexes && i < indexes->count; i++) {
        ntl_index *index = &indexes->items[i];
        if (index->name_length == length && memcmp(index->name, name, length) == 0) {
            const ntl_type *type = ntl_component_of(context, index->component)->type;
            return start(context, finder, kind, index->component, &type->fields[index->field],
                         index);
        }
    }
    return open_unindexed(context, finder, kind, name, length);
}

bool ntl_finder_place(ntl_context *context, ntl_finder *finder, size_t corner, ntl_vec3 lanes,
                      size_t count)
{
    const ntl_type *type = finder->field->type;
    if (count * sizeof(float) != type->size) {
        ntl_refuse(context, NTL_INVALID, "%s needs a %s for %s.%s, not a vec%u",
                   ntl_finder_name(finder->kind), type->name,
                   ntl_name_of(context->schema, finder->component), finder->field->name,
                   (unsigned)count);
        return false;
    }
    ntl_read_position(finder->corners[corner], (float[]){lanes.x, lanes.y, lanes.z}, type->size);
    return true;
}

/* NULL if the entity lacks the component. */
static const void *field_of(const ntl_context *context, const ntl_finder *finder, ntl_entity entity)
{
    size_t size = ntl_component_of(context, finder->component)->type->size;
    const unsigned char *component = ntl_held_get(context, entity, finder->component, size);
    return component ? component + finder->field->offset : NULL;
}

ntl_status ntl_find_center(ntl_context *context, ntl_finder *finder, ntl_entity entity)
{
    if (!ntl_body_slot(context, entity)) {
        return ntl_refuse(context, NTL_GONE, "%s cannot search around an entity that is gone",
                          ntl_finder_name(finder->kind));
    }
    const void *position = field_of(context, finder, entity);
    if (!position) {
        return ntl_refuse(context, NTL_MISSING, "%s cannot search around an entity that has no %s",
                          ntl_finder_name(finder->kind),
                          ntl_name_of(context->schema, finder->component));
    }
    ntl_read_position(finder->corners[0], position, finder->field->type->size);
    finder->left_out = entity;
    return NTL_OK;
}

/* An answer lies in the free part of the stack of snapshots. NULL if memory runs out. */
static ntl_entity *reserve_answer(ntl_context *context, ntl_finder *finder, size_t count)
{
    ntl_dispatch *dispatch = &context->dispatch;
    if (!NTL_RESERVE(&context->allocator, dispatch->snapshots, dispatch->snapshot_capacity,
                     dispatch->snapshot_count + count + 1)) {
        return NULL;
    }
    ntl_entity *answer = dispatch->snapshots + dispatch->snapshot_count;
    finder->entities = answer;
    return answer;
}

static bool add_to_answer(ntl_context *context, ntl_finder *finder, ntl_entity entity)
{
    if (entity == finder->left_out || !ntl_held_alive(context, entity) ||
        !ntl_body_is_selected(context, entity, &finder->selection)) {
        return true;
    }
    ntl_entity *answer = reserve_answer(context, finder, finder->count);
    if (answer) {
        answer[finder->count++] = entity;
    }
    return answer != NULL;
}

static ntl_status pay(ntl_context *context, bool had_memory, size_t count)
{
    if (!had_memory) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    int64_t steps = NTL_DELIVERY_STEPS + (int64_t)count;
    return ntl_body_step(context, context->head.nesting ? steps : 0) ? NTL_OK : NTL_RUNAWAY;
}

static ntl_query begin_scan(ntl_context *context, const ntl_finder *finder)
{
    ntl_query query;
    ntl_query_begin(&query, context, &finder->component, 1);
    return query;
}

static bool is_another(void *user, ntl_entity link)
{
    return link != *(const ntl_entity *)user;
}

static bool add_referrers(ntl_context *context, ntl_finder *finder, ntl_entity target)
{
    ntl_index *index = finder->index;
    bool had_memory = true;
    if (!index) {
        ntl_query query = begin_scan(context, finder);
        for (ntl_entity entity; had_memory && (entity = ntl_body_each(&query));) {
            had_memory = ntl_visit_links(finder->field->type, field_of(context, finder, entity),
                                         is_another, &target) ||
                         add_to_answer(context, finder, entity);
        }
        return had_memory;
    }
    if (!ntl_index_update(context, index)) {
        return false;
    }
    for (const ntl_link_edge *edge = ntl_first_referrer(&index->links, target); edge && had_memory;
         edge = ntl_next_referrer(&index->links, edge)) {
        had_memory = add_to_answer(context, finder, edge->holder);
        context->storage.indexes->work++;
    }
    return had_memory;
}

ntl_status ntl_find_referrers(ntl_context *context, ntl_finder *finder, ntl_entity target)
{
    bool had_memory = !ntl_body_slot(context, target) || add_referrers(context, finder, target);
    return pay(context, had_memory, finder->count);
}

static bool scan_area(ntl_context *context, ntl_finder *finder, const ntl_area *area)
{
    ntl_query query = begin_scan(context, finder);
    for (ntl_entity entity; (entity = ntl_body_each(&query));) {
        float at[3];
        ntl_read_position(at, field_of(context, finder, entity), finder->field->type->size);
        if (ntl_area_holds(area, at) && !add_to_answer(context, finder, entity)) {
            return false;
        }
    }
    return true;
}

static bool search_area(ntl_context *context, ntl_finder *finder, const ntl_area *area)
{
    size_t count = 0;
    const ntl_ranked_slot *found =
        ntl_index_update(context, finder->index)
            ? ntl_points_within(context, &finder->index->tree, area, &finder->selection, &count)
            : NULL;
    ntl_entity *answer = found ? reserve_answer(context, finder, count) : NULL;
    size_t kept = 0;
    for (size_t i = 0; answer && i < count; i++) {
        ntl_entity entity = ntl_handle_of(context, (uint32_t)found[i].slot);
        answer[kept] = entity;
        kept += ntl_held_alive(context, entity) & (entity != finder->left_out);
    }
    finder->count = kept;
    return answer != NULL;
}

ntl_status ntl_find_within(ntl_context *context, ntl_finder *finder, double radius)
{
    ntl_area area = {.is_box = finder->kind == NTL_FIND_WITHIN_BOX};
    if (area.is_box) {
        memcpy(area.box.low, finder->corners[0], sizeof area.box.low);
        memcpy(area.box.high, finder->corners[1], sizeof area.box.high);
    } else {
        area = ntl_area_around(finder->corners[0], radius);
    }
    bool had_memory = (finder->index ? search_area : scan_area)(context, finder, &area);
    return pay(context, had_memory, finder->count);
}

static void find_candidates(ntl_context *context, ntl_finder *finder, double radius, size_t wanted)
{
    ntl_nearest_points nearest = {.selection = &finder->selection,
                                  .center = finder->corners[0],
                                  .radius = radius,
                                  .after = finder->latest,
                                  .found = finder->as.candidates,
                                  .wanted = wanted};
    /* In a test, a filter may see it torn down, and its slot given to another. */
    nearest.left_out = ntl_body_slot(context, finder->left_out) ? (uint32_t)finder->left_out : 0;
    if (finder->index) {
        ntl_points_nearest(context, &finder->index->tree, &nearest);
        finder->version = finder->index->tree.version;
    } else {
        ntl_query query = begin_scan(context, finder);
        for (ntl_entity entity; (entity = ntl_body_each(&query));) {
            ntl_point point = {.slot = (uint32_t)entity, .rank = ntl_visit_rank(context, entity)};
            ntl_read_position(point.at, field_of(context, finder, entity),
                              finder->field->type->size);
            ntl_nearest_offer(context, &nearest, &point);
        }
    }
    finder->wanted = wanted;
    finder->count = nearest.count;
    finder->position = 0;
}

/* Candidates are found several at a time, and are good for as long as the index does not change. */
ntl_status ntl_find_nearest(ntl_context *context, ntl_finder *finder, double radius,
                            bool has_filter)
{
    ntl_index *index = finder->index;
    finder->nearest = 0;
    if (index && !ntl_index_update(context, index)) {
        return pay(context, false, 0);
    }
    if (!finder->wanted || !index || finder->version != index->tree.version) {
        find_candidates(context, finder, radius, has_filter && index ? FIRST_CANDIDATES : 1);
    }
    while (!finder->nearest) {
        if (finder->position == finder->wanted) {
            find_candidates(context, finder, radius, NTL_FINDER_CANDIDATES);
        }
        if (finder->position == finder->count) {
            break;
        }
        ntl_candidate next = finder->as.candidates[finder->position++];
        if (ntl_held_alive(context, next.slot)) {
            finder->latest = next;
            finder->nearest = ntl_handle_of(context, next.slot);
        }
    }
    return pay(context, true, 0);
}

bool ntl_finder_center_on(ntl_context *context, ntl_finder *finder, ntl_entity entity)
{
    return ntl_find_center(context, finder, entity) == NTL_OK;
}

bool ntl_finder_referrers(ntl_context *context, ntl_finder *finder, ntl_entity target)
{
    return ntl_find_referrers(context, finder, target) == NTL_OK;
}

bool ntl_finder_within(ntl_context *context, ntl_finder *finder, double radius)
{
    return ntl_find_within(context, finder, radius) == NTL_OK;
}

bool ntl_finder_nearest(ntl_context *context, ntl_finder *finder, double radius, bool has_filter)
{
    return ntl_find_nearest(context, finder, radius, has_filter) == NTL_OK;
}
