/* Making a save's entities. They come in runs of one shape, a component after another. */
#include "save/overrides.h"
#include "save/snapshot.h"
#include "storage/rows.h"

#include <inttypes.h>

/* What the run has of one of the running schema's components. */
typedef struct holding {
    uint64_t run;    /* the rest is about this one */
    uint32_t member; /* its place in the run's list */
} holding;

typedef struct run {
    ntl_restoration *load;
    ntl_context *context;
    holding *holdings;     /* by component */
    ntl_descent *descents; /* by slot; NULL if no override matters */

    uint64_t number;
    ntl_stored_prototype *prototype;
    const unsigned char *members;
    uint32_t member_count;
    uint32_t own_count; /* the first so many came with the prototype */
    uint32_t rows;

    ntl_pool *pool;
    uint32_t first_row;
    uint32_t shape;
} run;

static ntl_stored *member_of(const run *self, size_t index)
{
    return &self->load->catalog.components.items[ntl_from_little(self->members + 4 * index, 4)];
}

/* NULL if the run lacks the component. */
static const holding *held(const run *self, ntl_id component)
{
    const holding *own = &self->holdings[component - NTL_FIRST_COMPONENT];
    return own->run == self->number ? own : NULL;
}

/* False after the last. */
static bool read_heading(run *self)
{
    ntl_reader *reader = &self->load->reader;
    ntl_catalog *catalog = &self->load->catalog;
    self->number++;
    self->rows = ntl_get_count(reader, sizeof(ntl_entity));
    if (!self->rows) {
        return false;
    }
    self->prototype = ntl_get_prototype(reader, catalog);
    self->member_count = ntl_get_below(reader, (uint64_t)catalog->components.count + 1);
    self->own_count = ntl_get_below(reader, (uint64_t)self->member_count + 1);
    self->members = reader->at;
    for (uint32_t i = 0; i < self->member_count; i++) {
        const ntl_stored *member = ntl_get_stored(reader, &catalog->components);
        if (member && member->target && !held(self, member->target)) {
            self->holdings[member->target - NTL_FIRST_COMPONENT] = (holding){self->number, i};
        }
    }
    return !reader->failed;
}

/* Whether the entities had this part of their prototype taken away, though it may be back. */
static bool was_removed(const run *self, ntl_id part)
{
    const holding *own = held(self, part);
    if (own && own->member < self->own_count) {
        return false;
    }
    return ntl_has_part(self->prototype, part);
}

static void set_present(run *self, ntl_id component, bool present)
{
    if (self->shape && (ntl_place_in(self->context, self->shape, component) != 0) != present) {
        self->shape = ntl_shape_toggle(self->context, self->shape, component);
    }
}

static void add_with_requirements(run *self, ntl_id id)
{
    const ntl_component *component = ntl_component_of(self->context, id);
    for (uint32_t i = 0; i < component->requirement_count; i++) {
        set_present(self, component->requirements[i], true);
    }
    set_present(self, id, true);
}

/* The prototype as it is now, less what was removed, plus all else that the entities had, and the
 * components that their fields have moved to. */
static bool choose_shape(run *self, const ntl_prototype *prototype)
{
    self->shape = self->pool->shape;
    for (uint32_t i = 0; i < prototype->part_count; i++) {
        ntl_id part = prototype->parts[i].component;
        set_present(self, part, !was_removed(self, part));
    }
    for (uint32_t i = 0; i < prototype->part_count; i++) {
        if (!was_removed(self, prototype->parts[i].component)) {
            add_with_requirements(self, prototype->parts[i].component);
        }
    }
    for (uint32_t i = 0; i < self->member_count; i++) {
        if (member_of(self, i)->target) {
            add_with_requirements(self, member_of(self, i)->target);
        }
    }
    for (uint32_t i = 0; i < self->member_count; i++) {
        const ntl_stored *member = member_of(self, i);
        for (uint32_t j = 0; member->has_moves && j < member->count; j++) {
            if (member->parts[j].move) {
                add_with_requirements(self, member->parts[j].move->component);
            }
        }
    }
    return self->shape != 0;
}

static ntl_status place_rows(run *self, uint32_t number, const unsigned char *handles)
{
    ntl_context *context = self->context;
    ntl_pool *pool = self->pool;
    uint32_t state = pool->shape << NTL_SHAPE_SHIFT | NTL_SLOT_ALIVE;
    for (uint32_t i = 0; i < self->rows; i++, handles += sizeof(ntl_entity)) {
        ntl_entity entity = ntl_from_little(handles, sizeof entity);
        uint32_t index = (uint32_t)entity;
        if (!index || index >= self->load->slot_count || !(entity >> 32) ||
            context->storage.head.slots[index].state) {
            return ntl_refuse_nonsense(context);
        }
        ntl_status status =
            pool->count < pool->capacity ? NTL_OK : ntl_pool_prepare(context, number);
        if (status != NTL_OK) {
            return status;
        }
        uint32_t location = ntl_pool_location(pool, pool->count++);
        ntl_chunk_at(context, location)->slots[location & NTL_ROW_MASK] = index;
        context->storage.head.slots[index] = (ntl_slot){(uint32_t)(entity >> 32), location, state};
        status = self->shape == pool->shape ? NTL_OK
                                            : ntl_sides_assume_shape(context, entity, self->shape);
        if (status != NTL_OK) {
            return status;
        }
    }
    context->storage.entity_count += self->rows;
    return NTL_OK;
}

/* Gives a column its prototype's values, unless the save is about to overwrite every byte. */
static void fill_column(const run *self, const ntl_column *column, ntl_id component)
{
    const holding *own = held(self, component);
    if (own && member_of(self, own->member)->fate == NTL_FATE_COPIED) {
        return;
    }
    for (uint32_t row = self->first_row; row < self->pool->count; row++) {
        uint32_t location = ntl_pool_location(self->pool, row);
        ntl_copy((unsigned char *)ntl_chunk_at(self->context, location) + column->place +
                     (size_t)(location & NTL_ROW_MASK) * column->size,
                 column->initial, column->size);
    }
}

static bool is_overruled(const run *self, uint32_t index, const ntl_move *move)
{
    for (uint32_t i = 0; i < self->member_count; i++) {
        if (ntl_overrules(member_of(self, i), i <= index, move)) {
            return true;
        }
    }
    return false;
}

static unsigned char *component_at(const run *self, uint32_t row, ntl_id component)
{
    return ntl_held_get(self->context, ntl_entity_at(self->context, self->pool, row), component,
                        ntl_component_of(self->context, component)->type->size);
}

/* Reads a component, some of whose fields are now in others. */
static void read_split_member(run *self, uint32_t index)
{
    ntl_catalog *catalog = &self->load->catalog;
    ntl_reader *reader = &self->load->reader;
    ntl_stored *member = member_of(self, index);
    bool is_repeated = member->target && held(self, member->target)->member != index;
    for (uint32_t i = 0; i < member->count; i++) {
        ntl_move *move = member->parts[i].move;
        if (move) {
            move->is_overruled = is_overruled(self, index, move);
        }
    }
    for (uint32_t row = self->first_row; row < self->pool->count && !reader->failed; row++) {
        bool has_lost = false;
        for (uint32_t i = 0; i < member->count; i++) {
            ntl_stored *field = &member->parts[i];
            ntl_move *move = field->move;
            if (move && !move->is_overruled) {
                ntl_decode_owned(catalog, reader, &move->value,
                                 component_at(self, row, move->component) + move->field->offset, 1);
            } else if (is_repeated && ntl_is_kept(field)) {
                ntl_skip(reader, field, 1);
                has_lost = true;
            } else {
                ntl_decode_owned(catalog, reader, field,
                                 ntl_is_kept(field)
                                     ? component_at(self, row, member->target) + field->target
                                     : NULL,
                                 1);
            }
        }
        ntl_lose(catalog, &member->losses, has_lost);
    }
}

static void read_member(run *self, uint32_t index)
{
    ntl_restoration *load = self->load;
    ntl_stored *member = member_of(self, index);
    if (member->has_moves) {
        read_split_member(self, index);
        return;
    }
    if (!member->target || held(self, member->target)->member != index) {
        ntl_skip(&load->reader, member, self->rows);
        ntl_lose(&load->catalog, &member->losses, self->rows);
        return;
    }
    const ntl_context *context = self->context;
    const ntl_pool *pool = self->pool;
    uint32_t place = ntl_place_in(context, self->shape, member->target);
    for (uint32_t row = self->first_row, count; row < pool->count; row += count) {
        count = place == NTL_PLACE_SIDE ? 1 : ntl_pool_span(pool, row, pool->count);
        ntl_entity entity = ntl_entity_at(context, pool, row);
        ntl_decode_owned(&load->catalog, &load->reader, member,
                         ntl_held_get(context, entity, member->target, member->type->size), count);
    }
}

static bool awaits_installed(const run *self, ntl_id component)
{
    return !held(self, component) &&
           self->context->storage.side_pools[component - NTL_FIRST_COMPONENT].handles_installed;
}

static ntl_status note_arrivals(const run *self)
{
    ntl_restoration *load = self->load;
    ntl_context *context = self->context;
    const ntl_shape *shape = context->storage.shapes.table[self->shape];
    bool any = self->descents != NULL; /* Overrides may have given a row more. */
    for (uint32_t i = 0; i < shape->member_count; i++) {
        any = any || awaits_installed(self, shape->members[i].component);
    }
    for (uint32_t row = self->first_row; any && row < self->pool->count; row++) {
        shape =
            ntl_shape_of(context, ntl_held_slot(context, ntl_entity_at(context, self->pool, row)));
        if (!NTL_RESERVE(&context->allocator, load->arrivals, load->arrival_capacity,
                         load->arrival_count + shape->member_count)) {
            return ntl_refuse_plainly(context, NTL_NO_MEMORY);
        }
        for (uint32_t i = 0; i < shape->member_count; i++) {
            if (awaits_installed(self, shape->members[i].component)) {
                load->arrivals[load->arrival_count++] = (ntl_arrival){
                    ntl_entity_at(context, self->pool, row), shape->members[i].component};
            }
        }
    }
    return NTL_OK;
}

static ntl_status make_run(run *self, const unsigned char *handles)
{
    ntl_context *context = self->context;
    uint32_t number = self->prototype->id - NTL_FIRST_PROTOTYPE;
    const ntl_prototype *prototype = &context->schema->prototypes[number];
    if (context->storage.entity_count + self->rows > context->limits.entities) {
        return ntl_refuse(context, NTL_LIMIT, "it has more entities than the limit of %" PRIu32,
                          context->limits.entities);
    }
    self->pool = &context->storage.pools[number];
    self->first_row = self->pool->count;
    ntl_status status = ntl_pool_prepare(context, number);
    if (status != NTL_OK) {
        return status;
    }
    status = choose_shape(self, prototype) ? place_rows(self, number, handles)
                                           : ntl_refuse_plainly(context, NTL_NO_MEMORY);
    /* Even after a failure, since the storage frees what its rows point to. */
    for (uint32_t i = 0; i < prototype->part_count; i++) {
        fill_column(self, &self->pool->columns[i], prototype->parts[i].component);
    }
    for (uint32_t row = self->first_row;
         self->pool->grows && status == NTL_OK && row < self->pool->count; row++) {
        status = ntl_row_own(context, ntl_entity_at(context, self->pool, row));
    }
    if (status != NTL_OK) {
        return status;
    }
    for (uint32_t row = self->first_row; self->descents && row < self->pool->count; row++) {
        ntl_entity entity = ntl_entity_at(context, self->pool, row);
        status =
            ntl_apply_overrides(&self->load->catalog, entity, &self->descents[(uint32_t)entity]);
        if (status != NTL_OK) {
            return status;
        }
    }
    for (uint32_t i = 0; i < self->member_count; i++) {
        read_member(self, i);
    }
    return note_arrivals(self);
}

static void skip_values(run *self)
{
    for (uint32_t i = 0; i < self->member_count; i++) {
        ntl_skip(&self->load->reader, member_of(self, i), self->rows);
    }
}

/* The hierarchy comes after the values that are laid over the overrides, so this reads ahead. */
static bool find_descents(run *self)
{
    ntl_restoration *load = self->load;
    ntl_reader start = load->reader;
    self->descents = ntl_catalog_allocate(&load->catalog, load->slot_count, sizeof(ntl_descent));
    if (!self->descents) {
        return false;
    }
    while (read_heading(self)) {
        for (uint32_t i = 0; i < self->rows; i++) {
            uint32_t slot = (uint32_t)ntl_get(&load->reader, sizeof(ntl_entity));
            self->descents[slot < load->slot_count ? slot : 0].prototype = self->prototype;
        }
        skip_values(self);
    }
    ntl_find_descents(&load->catalog, &load->reader, self->descents, load->slot_count);
    load->reader = start;
    return true;
}

ntl_status ntl_restore_entities(ntl_restoration *load)
{
    ntl_context *context = load->context;
    run self = {.load = load, .context = context};
    self.holdings =
        ntl_catalog_allocate(&load->catalog, context->schema->component_count, sizeof(holding));
    if (!self.holdings || (ntl_overrides_matter(&load->catalog) && !find_descents(&self))) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_status status = NTL_OK;
    while (status == NTL_OK && read_heading(&self)) {
        const unsigned char *handles = ntl_take(&load->reader, self.rows * sizeof(ntl_entity));
        if (handles && self.prototype->id) {
            status = make_run(&self, handles);
        } else {
            skip_values(&self);
            ntl_lose(&load->catalog, &self.prototype->losses, self.rows);
        }
    }
    return status;
}
