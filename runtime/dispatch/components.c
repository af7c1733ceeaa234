#include "dispatch/components.h"

#include "dispatch/clones.h"
#include "dispatch/delivery.h"
#include "dispatch/initializers.h"
#include "storage/runs.h"
#include "storage/sides.h"
#include "storage/skips.h"

/* An entity whose Installed or Uninstalled handlers are running, and may change it further. These
 * live on the C stack, and keep the two messages paired: a component that has not had its
 * Installed, or has had its Uninstalled, is removed without a message. */
typedef struct ntl_lifecycle_frame {
    struct ntl_lifecycle_frame *outer;
    ntl_entity entity;
    const ntl_shape *shape; /* as it began; members from `installed` on are not installed */
    uint32_t installed;
    uint64_t began;
    ntl_id leaving; /* instead of a shape: the one component that is being removed */
} ntl_lifecycle_frame;

static bool is_leaving(const ntl_context *context, ntl_entity entity, ntl_id component)
{
    for (const ntl_lifecycle_frame *lifecycle = context->dispatch.lifecycle; lifecycle;
         lifecycle = lifecycle->outer) {
        if (lifecycle->entity == entity && lifecycle->leaving == component) {
            return true;
        }
    }
    return false;
}

static bool *waiting_mark(const ntl_pending_installs *pending_installs, ntl_entity entity)
{
    return ntl_pages_at(&pending_installs->waiting, (uint32_t)entity, sizeof(bool));
}

static bool is_installed(const ntl_context *context, ntl_entity entity, ntl_id component)
{
    const ntl_pending_installs *pending_installs = context->dispatch.pending_installs;
    if (pending_installs && ntl_pages_has(&pending_installs->waiting, (uint32_t)entity) &&
        *waiting_mark(pending_installs, entity) &&
        ntl_has_had_since(context, entity, component, pending_installs->since)) {
        return false;
    }
    uint64_t cloned = ntl_clone_waits_since(context, entity);
    if (cloned && ntl_has_had_since(context, entity, component, cloned)) {
        return false;
    }
    for (const ntl_lifecycle_frame *lifecycle = context->dispatch.lifecycle; lifecycle;
         lifecycle = lifecycle->outer) {
        if (lifecycle->entity != entity || !lifecycle->shape ||
            !ntl_has_had_since(context, entity, component, lifecycle->began)) {
            continue;
        }
        for (uint32_t i = lifecycle->installed; i < lifecycle->shape->member_count; i++) {
            if (lifecycle->shape->members[i].component == component) {
                return false;
            }
        }
    }
    return true;
}

/* Moves `shape` on to one that has the component and what it requires. */
static ntl_status extend(ntl_context *context, ntl_entity entity, ntl_id id, uint32_t *shape)
{
    const ntl_component *component = ntl_component_of(context, id);
    for (uint32_t i = 0; i <= component->requirement_count; i++) {
        ntl_id next = i < component->requirement_count ? component->requirements[i] : id;
        if (!ntl_place_in(context, *shape, next)) {
            *shape = ntl_shape_toggle(context, *shape, next);
            if (!*shape) {
                return ntl_refuse_plainly(context, NTL_NO_MEMORY);
            }
        } else if (is_leaving(context, entity, next)) {
            return ntl_refuse(context, NTL_INVALID,
                              "cannot add %s: it requires %s, which is being removed",
                              component->type->name, ntl_name_of(context->schema, next));
        }
    }
    return NTL_OK;
}

NTL_INLINE_NEVER ntl_status add_missing(ntl_context *context, ntl_entity entity,
                                        const ntl_initializer *initializers, size_t count)
{
    uint32_t before = ntl_slot_of(context, entity)->state >> NTL_SHAPE_SHIFT;
    uint32_t after = before;
    ntl_status status = NTL_OK;
    for (size_t i = 0; i < count && status == NTL_OK; i++) {
        if (!ntl_place_in(context, after, initializers[i].component)) {
            status = extend(context, entity, initializers[i].component, &after);
        }
    }
    if (status == NTL_OK && after != before) {
        status = ntl_sides_grow_into(context, entity, after,
                                     context->storage.shapes.table[before]->member_count);
    }
    return status;
}

NTL_INLINE_NEVER ntl_status apply_growing(ntl_context *context, ntl_entity entity,
                                          const ntl_initializer *initializers, size_t count)
{
    ntl_copied_initializers copied;
    ntl_status status = ntl_initializers_copy(context, initializers, count, &copied);
    if (status != NTL_OK) {
        return status;
    }
    status = add_missing(context, entity, initializers, count);
    if (status != NTL_OK) {
        ntl_initializers_drop(context, &copied);
        return status;
    }
    return ntl_initializers_store(context, entity, &copied);
}

ntl_status ntl_components_apply(ntl_context *context, ntl_entity entity,
                                const ntl_initializer *initializers, size_t count)
{
    const ntl_initializer *given = initializers;
    uint32_t shape = ntl_slot_of(context, entity)->state >> NTL_SHAPE_SHIFT;
    for (size_t i = 0; i < count; i++) {
        if (NTL_UNLIKELY(given[i].size && ntl_side_pool_of(context, given[i].component)->grows)) {
            return apply_growing(context, entity, initializers, count);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (NTL_UNLIKELY(!ntl_place_in(context, shape, given[i].component))) {
            ntl_status status = add_missing(context, entity, initializers, count);
            if (status != NTL_OK) {
                return status;
            }
            break;
        }
    }
    for (; count; count--, given++) {
        if (given->size) {
            size_t size = ntl_side_pool_of(context, given->component)->size;
            unsigned char *component = ntl_held_get(context, entity, given->component, size);
            if (ntl_body_holds_parts(context) && component + given->offset != given->value &&
                !ntl_parts_overwrite(context, ntl_component_of(context, given->component)->type,
                                     component, given->offset, given->size)) {
                return NTL_RUNAWAY;
            }
            ntl_copy(component + given->offset, given->value, given->size);
            ntl_body_note_indexed(context, component + given->offset, given->size, 1);
        }
    }
    return NTL_OK;
}

static ntl_lifecycle_frame begin_frame(const ntl_context *context, ntl_entity entity)
{
    return (ntl_lifecycle_frame){.outer = context->dispatch.lifecycle,
                                 .entity = entity,
                                 .shape = ntl_shape_of(context, ntl_slot_of(context, entity)),
                                 .began = context->head.changes};
}

static inline void install(ntl_context *context, ntl_entity entity, uint32_t first, uint64_t since)
{
    ntl_lifecycle_frame lifecycle = begin_frame(context, entity);
    lifecycle.began = since;
    lifecycle.installed =
        first > lifecycle.shape->first_installing ? first : lifecycle.shape->first_installing;
    context->dispatch.lifecycle = &lifecycle;
    while (lifecycle.installed < lifecycle.shape->installing_end) {
        ntl_id component = lifecycle.shape->members[lifecycle.installed++].component;
        if (ntl_side_pool_of(context, component)->handles_installed &&
            (context->head.changes == since ||
             ntl_has_had_since(context, entity, component, since))) {
            ntl_announce(context, entity, NTL_ROUTE_INSTALLED, component);
        }
    }
    context->dispatch.lifecycle = lifecycle.outer;
}

void ntl_components_install(ntl_context *context, ntl_entity entity, uint32_t first)
{
    install(context, entity, first, context->head.changes);
}

void ntl_components_install_since(ntl_context *context, ntl_entity entity, uint64_t since)
{
    install(context, entity, 0, since);
}

void ntl_components_install_pending(ntl_context *context, ntl_entity entity)
{
    *waiting_mark(context->dispatch.pending_installs, entity) = false;
    ntl_components_install_since(context, entity, context->dispatch.pending_installs->since);
}

void ntl_components_uninstall(ntl_context *context, ntl_entity entity)
{
    ntl_lifecycle_frame lifecycle = begin_frame(context, entity);
    lifecycle.installed = lifecycle.shape->member_count;
    context->dispatch.lifecycle = &lifecycle;
    while (lifecycle.installed) {
        ntl_announce(context, entity, NTL_ROUTE_UNINSTALLED,
                     lifecycle.shape->members[--lifecycle.installed].component);
    }
    context->dispatch.lifecycle = lifecycle.outer;
}

NTL_INLINE_NEVER ntl_status add_any(ntl_context *context, ntl_entity entity,
                                    const ntl_initializer *initializers, size_t count, bool *added)
{
    *added = false;
    if (!ntl_body_alive(context, entity)) {
        return ntl_gone(context);
    }
    if (!ntl_charge(context)) {
        return NTL_RUNAWAY;
    }
    uint32_t had = ntl_shape_of(context, ntl_slot_of(context, entity))->member_count;
    ntl_status status = ntl_components_apply(context, entity, initializers, count);
    const ntl_shape *shape = ntl_shape_of(context, ntl_slot_of(context, entity));
    *added = shape->member_count > had;
    if (*added && shape->installing_end) {
        ntl_components_install(context, entity, had);
    }
    return context->dispatch.runaway ? ntl_still_running_away(context) : status;
}

/* A component of the entity that requires this one, or zero. */
static ntl_id find_dependent(const ntl_context *context, ntl_entity entity, ntl_id required)
{
    const ntl_slot *slot = ntl_slot_of(context, entity);
    const ntl_shape *shape = ntl_shape_of(context, slot);
    for (uint32_t i = 0; i < shape->member_count; i++) {
        ntl_id id = shape->members[i].component;
        const ntl_component *component = ntl_component_of(context, id);
        for (uint32_t j = 0; j < component->requirement_count; j++) {
            if (component->requirements[j] == required &&
                (!(slot->state & NTL_SLOT_CLOSED) || is_installed(context, entity, id))) {
                return id;
            }
        }
    }
    return 0;
}

NTL_INLINE_NEVER ntl_status remove_any(ntl_context *context, ntl_entity entity, ntl_id component)
{
    const ntl_slot *slot = ntl_body_slot(context, entity);
    if (!slot) {
        return ntl_gone(context);
    }
    uint32_t shape = slot->state >> NTL_SHAPE_SHIFT;
    uint32_t place = ntl_place_in(context, shape, component);
    if (!place || is_leaving(context, entity, component)) {
        return ntl_missing(context);
    }
    if (!ntl_charge(context)) {
        return NTL_RUNAWAY;
    }
    ntl_id dependent = find_dependent(context, entity, component);
    if (dependent) {
        return ntl_refuse(context, NTL_REQUIRED, "cannot remove %s: it is required by %s",
                          ntl_name_of(context->schema, component),
                          ntl_name_of(context->schema, dependent));
    }
    /* Made before Uninstalled runs, so that running out of memory is still harmless. */
    uint32_t without = ntl_shape_toggle(context, shape, component);
    if (without && ntl_shape_handles(context->storage.shapes.table[shape], NTL_ROUTE_UNINSTALLED) &&
        is_installed(context, entity, component)) {
        ntl_lifecycle_frame lifecycle = {
            .outer = context->dispatch.lifecycle, .entity = entity, .leaving = component};
        context->dispatch.lifecycle = &lifecycle;
        ntl_announce(context, entity, NTL_ROUTE_UNINSTALLED, component);
        context->dispatch.lifecycle = lifecycle.outer;
        uint32_t now = ntl_slot_of(context, entity)->state >> NTL_SHAPE_SHIFT;
        without = now == shape ? without : ntl_shape_toggle(context, now, component);
    }
    if (!without) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    if (context->storage.runs) {
        ntl_runs_end_of(context, (uint32_t)entity, component);
    }
    if (place == NTL_PLACE_SIDE) {
        ntl_side_retire(context, entity, component);
    }
    ntl_reshape(context, ntl_slot_of(context, entity), without);
    return context->dispatch.runaway ? ntl_still_running_away(context) : NTL_OK;
}

/* The remembered plain change of a live entity, or NULL. The component's id may be any number. */
NTL_INLINE_ALWAYS const ntl_shape_edge *find_shortcut(ntl_context *context, const ntl_slot *slot,
                                                      ntl_id component, ntl_edge_kind kind)
{
    if (!slot || context->dispatch.lifecycle) {
        return NULL;
    }
    uint32_t shape = slot->state >> NTL_SHAPE_SHIFT;
    const ntl_shape_edge *edge = ntl_shape_edge_of(&context->storage.shapes, shape, component);
    return edge->key == ntl_edge_key(shape, component) && edge->kind == kind ? edge : NULL;
}

/* ntl_reshape, for a live entity. */
NTL_INLINE_ALWAYS void follow(ntl_context *context, ntl_slot *slot, const ntl_shape_edge *edge,
                              bool adds)
{
    bool flips = edge->flips;
    slot->state = edge->to << NTL_SHAPE_SHIFT | (slot->state & NTL_SLOT_FLAGS);
    context->head.changes++;
    if (flips) {
        ntl_flip_irregular(context, slot->location, adds);
    }
}

/* Adds a component at its defaults if that needs no allocation, check or handler. */
NTL_INLINE_ALWAYS bool add_plainly(ntl_context *context, ntl_entity entity, ntl_id component)
{
    ntl_slot *slot = ntl_body_live_slot(context, entity);
    const ntl_shape_edge *edge = find_shortcut(context, slot, component, NTL_EDGE_PLAIN_ADD);
    if (!edge) {
        return false;
    }
    if (NTL_UNLIKELY(edge->needs_care)) {
        /* A new family must go into the parent's family index. */
        if (edge->changes_families && (slot->state & NTL_SLOT_RELATED)) {
            return false;
        }
        ntl_skips_forget(context, slot->location);
    }
    ntl_side_pool *pool = ntl_side_pool_of(context, component);
    ntl_side *side = pool->records.free;
    const ntl_pages *sides = ntl_side_pages_of(context, component);
    if (!side || !ntl_has_side_page(sides, entity) || !ntl_charge_if_able(context)) {
        return false;
    }
    void **entry = ntl_side_entry(sides, entity);
    pool->records.free = *(void **)side;
    *entry = side->value;
    side->born = context->head.changes + 1;
    side->component = component;
    side->slot = (uint32_t)entity;
    follow(context, slot, edge, true);
    memcpy(side->value, pool->small_default, sizeof pool->small_default);
    return true;
}

NTL_INLINE_ALWAYS bool remove_plainly(ntl_context *context, ntl_entity entity, ntl_id component)
{
    ntl_slot *slot = ntl_body_live_slot(context, entity);
    const ntl_shape_edge *edge = find_shortcut(context, slot, component, NTL_EDGE_PLAIN_REMOVE);
    if (!edge || !ntl_charge_if_able(context)) {
        return false;
    }
    ntl_side_retire(context, entity, component);
    follow(context, slot, edge, false);
    return true;
}

ntl_status ntl_body_add(ntl_context *context, ntl_entity entity,
                        const ntl_initializer *initializers, size_t count, bool *added)
{
    if (count != 1 || !add_plainly(context, entity, initializers->component)) {
        return add_any(context, entity, initializers, count, added);
    }
    *added = true;
    if (initializers->size) {
        ntl_copy((unsigned char *)ntl_side_of(context, entity, initializers->component)->value +
                     initializers->offset,
                 initializers->value, initializers->size);
    }
    return NTL_OK;
}

ntl_status ntl_body_remove(ntl_context *context, ntl_entity entity, ntl_id component)
{
    return remove_plainly(context, entity, component) ? NTL_OK
                                                      : remove_any(context, entity, component);
}

NTL_INLINE_NEVER ntl_status add_with_checks(ntl_context *context, ntl_entity entity,
                                            const ntl_initializer *initializers, size_t count,
                                            bool *added)
{
    bool any = false;
    ntl_status status = NTL_INVALID;
    if (ntl_check_initializers(context->schema, initializers, count, context->error)) {
        NTL_ASSUME(initializers || !count);
        status = ntl_body_add(context, entity, initializers, count, &any);
    }
    if (added) {
        *added = any;
    }
    return status;
}

ntl_status ntl_context_add(ntl_context *context, ntl_entity entity,
                           const ntl_initializer *initializers, size_t count, bool *added)
{
    bool sets_nothing = count == 1 && initializers && !initializers->size && !initializers->offset;
    if (!sets_nothing || !add_plainly(context, entity, initializers->component)) {
        return add_with_checks(context, entity, initializers, count, added);
    }
    if (added) {
        *added = true;
    }
    return NTL_OK;
}

NTL_INLINE_NEVER ntl_status remove_with_checks(ntl_context *context, ntl_entity entity,
                                               ntl_id component)
{
    return ntl_check_id(context->schema, component, NTL_FIRST_COMPONENT, context->error)
               ? remove_any(context, entity, component)
               : NTL_INVALID;
}

ntl_status ntl_context_remove(ntl_context *context, ntl_entity entity, ntl_id component)
{
    return remove_plainly(context, entity, component)
               ? NTL_OK
               : remove_with_checks(context, entity, component);
}
