/* Spawns a tree in two halves: building it, which can fail and be undone unseen, and running its
 * handlers, which runs the handlers. */
#include "dispatch/components.h"
#include "dispatch/delivery.h"
#include "dispatch/entities.h"
#include "storage/owned.h"
#include "tree/encoding.h"
#include "tree/targets.h"
#include "value/visit.h"

typedef struct planting {
    ntl_context *context;
    ntl_tree_reader start;
    ntl_entity parent;
    ntl_entity *entities;
    size_t made;
    ntl_entity *latest; /* by depth */
    bool has_targets;
    ntl_scratch resolved; /* the latest initializer, with entities for its targets */
    ntl_writer
        globals; /* the new values of those that are set, owned, each at a multiple of eight */
} planting;

static ntl_status make(planting *tree, const ntl_tree_record *record)
{
    ntl_context *context = tree->context;
    ntl_entity entity;
    ntl_status status = ntl_make_entity(context, record->entity.prototype, &entity);
    if (status != NTL_OK) {
        return status;
    }
    uint32_t depth = record->entity.depth;
    tree->entities[tree->made++] = entity;
    tree->latest[depth] = entity;
    bool *is_waiting = ntl_pages_make(&context->dispatch.pending_installs->waiting,
                                      &context->allocator, (uint32_t)entity, sizeof(bool));
    if (!is_waiting) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    *is_waiting = true;
    ntl_entity parent = depth ? tree->latest[depth - 1] : tree->parent;
    return parent ? ntl_hierarchy_reattach(context, entity, parent, record->entity.name) : NTL_OK;
}

static const ntl_type *global_set_by(const planting *tree, const ntl_initializer *given)
{
    return ntl_subvalue_at(tree->context->schema->globals, given->offset).type;
}

/* The copy is made now, since that may fail. */
static ntl_status prepare_global(planting *tree, const ntl_initializer *given)
{
    const ntl_type *type = global_set_by(tree, given);
    void *copy = ntl_room(&tree->globals, ntl_slice_room(0, given->size));
    return copy ? ntl_own(tree->context, "globals", type, memcpy(copy, given->value, given->size))
                : ntl_refuse_plainly(tree->context, NTL_NO_MEMORY);
}

/* Stores the copies in the globals, or frees them. */
static void use_up_globals(planting *tree, bool stores)
{
    ntl_context *context = tree->context;
    ntl_tree_reader reader = tree->start;
    size_t at = 0;
    for (ntl_tree_record record;
         at < tree->globals.buffer.size && ntl_tree_read(&reader, &record);) {
        if (record.kind != NTL_RECORD_INITIALIZER) {
            continue;
        }
        const ntl_initializer *given = &record.initializer;
        if (stores) {
            ntl_body_move(context, global_set_by(tree, given),
                          ntl_context_globals_at(context, given->offset, given->size),
                          ntl_written(&tree->globals, at));
        } else {
            ntl_body_release(context, global_set_by(tree, given), ntl_written(&tree->globals, at));
        }
        at += ntl_slice_room(0, given->size);
    }
}

/* `node` is zero for the globals. */
static ntl_status initialize(planting *tree, size_t node, ntl_initializer given)
{
    ntl_context *context = tree->context;
    if (tree->has_targets &&
        !ntl_resolve_targets(context, tree->parent, tree->entities, &given, &tree->resolved)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    return node ? ntl_components_apply(context, tree->entities[node - 1], &given, 1)
                : prepare_global(tree, &given);
}

/* A reference is only checked, since its target may be yet to come. */
static ntl_status fill_in(ntl_context *context, ntl_entity entity, const ntl_tree_record *record)
{
    switch (record->kind) {
    case NTL_RECORD_REMOVAL:
        return ntl_body_remove(context, entity, record->removal);
    case NTL_RECORD_ATTRIBUTE:
        return ntl_context_set_attribute(context, entity, &record->attribute);
    default:
        return ntl_held_has(context, entity, record->reference.component) ? NTL_OK
                                                                          : ntl_missing(context);
    }
}

static ntl_status build(planting *tree)
{
    ntl_tree_reader reader = tree->start;
    ntl_status status = NTL_OK;
    ntl_tree_record record;
    /* A map takes only keys that exist. */
    while (tree->has_targets && status == NTL_OK && ntl_tree_read(&reader, &record)) {
        status = record.kind == NTL_RECORD_ENTITY ? make(tree, &record) : NTL_OK;
    }
    reader = tree->start;
    for (size_t node = 0; status == NTL_OK && ntl_tree_read(&reader, &record);) {
        if (record.kind == NTL_RECORD_ENTITY) {
            status = ++node > tree->made ? make(tree, &record) : NTL_OK;
        } else if (record.kind == NTL_RECORD_INITIALIZER) {
            status = initialize(tree, node, record.initializer);
        } else if (node) {
            status = fill_in(tree->context, tree->entities[node - 1], &record);
        }
    }
    return status;
}

/* `node` is zero for the globals. */
static void refer(const planting *tree, size_t node, ntl_tree_reference reference)
{
    unsigned char *owner = node ? (void *)ntl_context_peek(tree->context, tree->entities[node - 1],
                                                           reference.component)
                                : tree->context->head.globals;
    ntl_entity target = reference.target ? tree->entities[reference.target - 1] : tree->parent;
    /* A later record may have removed the component. */
    if (owner) {
        memcpy(owner + reference.offset, &target, sizeof target);
        ntl_body_note_store(tree->context, owner + reference.offset, sizeof target);
    }
}

static void connect(const planting *tree)
{
    ntl_tree_reader reader = tree->start;
    size_t node = 0;
    for (ntl_tree_record record; ntl_tree_read(&reader, &record);) {
        node += record.kind == NTL_RECORD_ENTITY;
        if (record.kind == NTL_RECORD_REFERENCE) {
            refer(tree, node, record.reference);
        }
    }
}

/* Runs Spawned for the entities from `depth` down, whose children have all had their turn. */
static void finish(const planting *tree, size_t open, size_t depth)
{
    while (open > depth) {
        ntl_renew_budget(tree->context, 0);
        ntl_announce(tree->context, tree->latest[--open], NTL_ROUTE_SPAWNED, 0);
    }
}

/* An entity that an earlier handler destroyed has its turn too, because Destroyed will run. */
static void run_spawn_handlers(const planting *tree)
{
    ntl_context *context = tree->context;
    ntl_tree_reader reader = tree->start;
    const ntl_entity *next = tree->entities;
    size_t open = 0;
    context->dispatch.pending_installs->since = context->head.changes;
    for (ntl_tree_record record; ntl_tree_read(&reader, &record);) {
        if (record.kind == NTL_RECORD_ENTITY) {
            finish(tree, open, record.entity.depth);
            open = record.entity.depth;
            tree->latest[open++] = *next;
            ntl_renew_budget(context, 0);
            ntl_components_install_pending(context, *next++);
        }
    }
    finish(tree, open, 0);
    ntl_renew_budget(context, (uint64_t)tree->made * NTL_STEPS_FOR_POSTS);
}

/* Half a level is of no use to anyone. */
static ntl_status uproot(const planting *tree)
{
    for (size_t i = 0; i < tree->made; i++) {
        if (ntl_context_destroy(tree->context, tree->entities[i]) == NTL_NO_MEMORY) {
            ntl_tear_down(tree->context, tree->entities[i]);
        }
    }
    return ntl_still_running_away(tree->context);
}

static ntl_status plant(planting *tree)
{
    ntl_context *context = tree->context;
    ntl_status status = build(tree);
    use_up_globals(tree, status == NTL_OK);
    if (status != NTL_OK) {
        while (tree->made) {
            ntl_unmake_entity(context, tree->entities[--tree->made]);
        }
        return status;
    }
    connect(tree);
    run_spawn_handlers(tree);
    return context->dispatch.runaway ? uproot(tree) : NTL_OK;
}

ntl_status ntl_tree_spawn(ntl_context *context, ntl_entity parent, const void *bytes, size_t size,
                          ntl_entity *entities)
{
    planting tree = {context, ntl_tree_begin(bytes, size), parent, .entities = entities,
                     .globals = ntl_writer_with(&context->allocator)};
    size_t array_bytes = tree.start.entity_count * sizeof(ntl_entity);
    ntl_status status =
        ntl_tree_check(context->schema, bytes, size, &tree.has_targets, context->error);
    if (status == NTL_OK && parent && !ntl_body_alive(context, parent)) {
        status = ntl_refuse(context, NTL_GONE, "the parent is gone");
    }
    if (status == NTL_OK) {
        ntl_pending_installs pending_installs = {.since = UINT64_MAX};
        context->dispatch.pending_installs = &pending_installs;
        tree.latest = ntl_allocate(&context->allocator, array_bytes);
        status = tree.latest ? plant(&tree) : ntl_refuse_plainly(context, NTL_NO_MEMORY);
        ntl_release(&context->allocator, tree.latest, array_bytes);
        ntl_pages_release(&pending_installs.waiting, &context->allocator, sizeof(bool));
        context->dispatch.pending_installs = NULL;
        ntl_scratch_release(&tree.resolved, &context->allocator);
        ntl_buffer_free(&tree.globals.buffer);
    }
    if (status != NTL_OK && array_bytes) {
        memset(entities, 0, array_bytes);
    }
    return status;
}
