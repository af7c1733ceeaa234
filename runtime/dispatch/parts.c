#include "dispatch/parts.h"

#include "dispatch/budget.h"
#include "storage/owned.h"
#include "value/visit.h"

enum {
    GROWTH_BITS = 2,
    /* Looking an item up takes about as long as testing so many entries against a range. */
    TESTS_PER_LOOKUP = 2
};

static size_t bucket_count(const ntl_parts *set)
{
    return (size_t)1 << (NTL_PARTS_FIRST_BITS + set->extra_bits);
}

static ntl_part_ref **bucket_of(ntl_parts *set, const ntl_type *type, const void *address)
{
    uint64_t mixed =
        ((uintptr_t)address + ((uint64_t)type->size << 16)) * UINT64_C(0x9e3779b97f4a7c15);
    ntl_part_ref **buckets = set->buckets ? set->buckets : set->first_buckets;
    return &buckets[mixed >> (64 - NTL_PARTS_FIRST_BITS - set->extra_bits)];
}

/* Apart, so that the usual search calls nothing. */
NTL_INLINE_NEVER ntl_part_ref *find_by_name(ntl_part_ref *ref, const ntl_type *type,
                                            const void *address)
{
    while (ref && (ref->address != address || !ntl_same_type(ref->type, type))) {
        ref = ref->next_in_bucket;
    }
    return ref;
}

ntl_part_ref *ntl_parts_find(ntl_parts *set, const ntl_type *type, const void *address)
{
    ntl_part_ref *ref = *bucket_of(set, type, address);
    while (ref && ref->address != address) {
        ref = ref->next_in_bucket;
    }
    return !ref || ref->type == type ? ref : find_by_name(ref, type, address);
}

static void put_in_bucket(ntl_parts *set, ntl_part_ref *ref)
{
    ntl_part_ref **bucket = bucket_of(set, ref->type, ref->address);
    ref->next_in_bucket = *bucket;
    *bucket = ref;
}

static void release_buckets(ntl_context *context, ntl_parts *set)
{
    ntl_release(&context->allocator, set->buckets, bucket_count(set) * sizeof(ntl_part_ref *));
}

/* Without the memory the set still works, with longer chains. */
static void grow(ntl_context *context, ntl_parts *set)
{
    ntl_part_ref **buckets = ntl_allocate_zeroed(
        &context->allocator, (bucket_count(set) << GROWTH_BITS) * sizeof(ntl_part_ref *));
    if (!buckets) {
        return;
    }
    release_buckets(context, set);
    set->buckets = buckets;
    set->extra_bits += GROWTH_BITS;
    for (ntl_part_ref *ref = set->inner; ref; ref = ref->next) {
        put_in_bucket(set, ref);
    }
    for (ntl_part_ref *ref = set->roots; ref; ref = ref->next) {
        put_in_bucket(set, ref);
    }
}

static void enter(ntl_context *context, ntl_parts *set, ntl_part_ref *ref, bool is_root)
{
    put_in_bucket(set, ref);
    ref->is_root = is_root;
    ref->link = is_root ? &set->roots : &set->inner;
    ref->next = *ref->link;
    if (ref->next) {
        ref->next->link = &ref->next;
    }
    *ref->link = ref;
    set->count++;
    set->inner_count += !is_root;
    context->head.held_parts++;
}

void ntl_parts_add(ntl_context *context, ntl_parts *set, ntl_part_ref *ref)
{
    if (set->count >= bucket_count(set)) {
        grow(context, set);
    }
    enter(context, set, ref, false);
}

void ntl_parts_remove(ntl_context *context, ntl_parts *set, ntl_part_ref *ref)
{
    if (!ref->link) {
        return;
    }
    ntl_part_ref **place = bucket_of(set, ref->type, ref->address);
    while (*place != ref) {
        place = &(*place)->next_in_bucket;
    }
    *place = ref->next_in_bucket;
    *ref->link = ref->next;
    if (ref->next) {
        ref->next->link = ref->link;
    }
    ref->link = NULL;
    set->count--;
    set->inner_count -= !ref->is_root;
    context->head.held_parts--;
}

void ntl_parts_filter(ntl_context *context, ntl_parts *set,
                      bool (*keeps)(void *user, const ntl_part_ref *ref), void *user)
{
    ntl_part_ref *lists[] = {set->inner, set->roots};
    for (size_t i = 0; i < 2; i++) {
        for (ntl_part_ref *ref = lists[i]; ref; ref = ref->next) {
            if (!keeps(user, ref)) {
                ntl_parts_remove(context, set, ref);
            }
        }
    }
}

void ntl_parts_clear(ntl_context *context, ntl_parts *set)
{
    while (set->count) {
        ntl_parts_remove(context, set, set->inner ? set->inner : set->roots);
    }
}

void ntl_parts_release(ntl_context *context)
{
    for (int owner = 0; owner < NTL_PARTS_OWNERS; owner++) {
        release_buckets(context, &context->parts[owner]);
    }
}

/* A search of one set for the entries within some memory. */
typedef struct search {
    ntl_context *context;
    ntl_parts *set;
    bool takes;          /* else it stops at the first, and leaves it in the set */
    bool is_deep;        /* it goes on into the blocks of what grows */
    ntl_part_ref *found; /* if it takes them, a chain through `next_in_bucket` */
} search;

static void note(search *self, ntl_part_ref *ref)
{
    if (self->takes) {
        ntl_parts_remove(self->context, self->set, ref);
        ref->next_in_bucket = self->found;
    }
    self->found = ref;
}

static bool goes_on(const search *self)
{
    return self->takes || !self->found;
}

static bool may_be_held(const search *self, const ntl_type *type)
{
    return ntl_is_aggregate(type) || (self->is_deep && type->kind == NTL_KIND_MESSAGE);
}

static void search_value(search *self, const ntl_type *type, unsigned char *address);

/* Goes through the items or through the entries, whichever are fewer. */
static void search_items(search *self, const ntl_type *type, unsigned char *first, size_t count)
{
    if (!may_be_held(self, type)) {
        return;
    }
    if (self->set->inner_count > count * TESTS_PER_LOOKUP || (self->is_deep && type->grows)) {
        for (size_t i = 0; i < count && goes_on(self); i++) {
            search_value(self, type, first + i * type->size);
        }
        return;
    }
    for (ntl_part_ref *ref = self->set->inner; ref && goes_on(self); ref = ref->next) {
        /* What contains the items may have the address of the first. */
        uintptr_t offset = (uintptr_t)ref->address - (uintptr_t)first;
        if (offset < count * type->size &&
            (offset || ntl_depth_at_start(ref->type) <= ntl_depth_at_start(type))) {
            note(self, ref);
        }
    }
}

static void search_value(search *self, const ntl_type *type, unsigned char *address)
{
    ntl_part_ref *ref = ntl_parts_find(self->set, type, address);
    if (ref) {
        note(self, ref);
    }
    if (ntl_is_growing_kind(type) && !(self->is_deep && ((ntl_growing *)(void *)address)->items)) {
        return;
    }
    if (type->kind == NTL_KIND_MESSAGE) {
        const ntl_message *stored = (const void *)address;
        search_value(self, ntl_stored_type(self->context->schema, stored), stored->value);
        return;
    }
    if (type->kind != NTL_KIND_STRUCT) {
        search_items(self, type->element, ntl_item_of(type, address, 0),
                     ntl_used_places(type, address));
        return;
    }
    for (uint32_t i = 0; i < type->count && goes_on(self); i++) {
        const ntl_field *field = &type->fields[i];
        if (may_be_held(self, field->type)) {
            search_value(self, field->type, address + field->offset);
        }
    }
}

/* Gives entries that were taken the same place in `to` that they had in the `size` bytes at `from`,
 * and puts them before the chain `rest`. Those in blocks stay where they are. */
static ntl_part_ref *readdress(ntl_part_ref *chain, const unsigned char *from, size_t size,
                               unsigned char *to, ntl_part_ref *rest)
{
    while (chain) {
        ntl_part_ref *ref = chain;
        chain = ref->next_in_bucket;
        size_t offset = (uintptr_t)ref->address - (uintptr_t)from;
        ref->address = offset < size ? to + offset : ref->address;
        ref->next_in_bucket = rest;
        rest = ref;
    }
    return rest;
}

/* Puts back entries that were taken. `copied` is the type of the copy that they are in, or NULL. */
static void put_back(ntl_context *context, ntl_parts *set, ntl_part_ref *chain,
                     const ntl_type *copied)
{
    while (chain) {
        ntl_part_ref *ref = chain;
        chain = ref->next_in_bucket;
        /* Garbage from an earlier use of the memory, or an item that C code cut off. */
        ntl_part_ref *stale = ntl_parts_find(set, ref->type, ref->address);
        if (stale) {
            ntl_parts_remove(context, set, stale);
        }
        enter(context, set, ref, copied && ntl_same_type(ref->type, copied));
        if (set->moved) {
            set->moved(set->owner, ref, copied != NULL);
        }
    }
}

static ntl_part_ref *find_within(ntl_context *context, ntl_parts *set, const ntl_type *type,
                                 void *address, bool takes, bool is_deep)
{
    search self = {context, set, takes, is_deep, NULL};
    if (set->count && may_be_held(&self, type)) {
        search_value(&self, type, address);
    }
    return self.found;
}

bool ntl_parts_any_within(ntl_context *context, const ntl_type *type, void *address)
{
    return find_within(context, &context->parts[NTL_PARTS_OF_VM], type, address, false, true) ||
           find_within(context, &context->parts[NTL_PARTS_OF_COMPILED], type, address, false, true);
}

bool ntl_parts_detach(ntl_context *context, const ntl_type *type, void *address, bool *is_kept)
{
    unsigned char *copy = NULL;
    for (int owner = 0; owner < NTL_PARTS_OWNERS; owner++) {
        ntl_parts *set = &context->parts[owner];
        ntl_part_ref *chain = find_within(context, set, type, address, true, true);
        if (chain && !copy) {
            copy = set->allocate(set->owner, type);
            if (!copy) {
                put_back(context, set, chain, NULL);
                ntl_run_away(context, "Lua has no memory left to keep a %s that is being replaced",
                             type->name);
                return false;
            }
            ntl_copy_value(type, copy, address);
            *is_kept = true;
        }
        put_back(context, set, readdress(chain, address, type->size, copy, NULL), type);
    }
    return true;
}

bool ntl_body_detach_parts(ntl_context *context, const ntl_type *type, void *address)
{
    assert(!type->grows);
    return ntl_parts_detach(context, type, address, &(bool){false});
}

void ntl_parts_move_items(ntl_context *context, const ntl_type *type, void *from, void *to,
                          size_t count)
{
    for (int owner = 0; owner < NTL_PARTS_OWNERS; owner++) {
        search self = {context, &context->parts[owner], .takes = true};
        search_items(&self, type, from, count);
        put_back(context, self.set, readdress(self.found, from, count * type->size, to, NULL),
                 NULL);
    }
}

void ntl_body_shift_parts(ntl_context *context, const ntl_type *list, void *address, uint32_t from,
                          uint32_t to, uint32_t count)
{
    ntl_parts_move_items(context, list->element, ntl_item_of(list, address, from),
                         ntl_item_of(list, address, to), count);
}

void ntl_body_permute_parts(ntl_context *context, const ntl_type *sequence, void *address,
                            const uint32_t *order, uint32_t count)
{
    for (int owner = 0; owner < NTL_PARTS_OWNERS && ntl_is_aggregate(sequence->element); owner++) {
        ntl_parts *set = &context->parts[owner];
        ntl_part_ref *moved = NULL;
        for (uint32_t i = 0; i < count && set->count; i++) {
            if (order[i] != i) {
                unsigned char *item = ntl_item_of(sequence, address, order[i]);
                moved =
                    readdress(find_within(context, set, sequence->element, item, true, false), item,
                              sequence->element->size, ntl_item_of(sequence, address, i), moved);
            }
        }
        put_back(context, set, moved, NULL);
    }
}

typedef struct overwriting {
    ntl_context *context;
    unsigned char *address;
    size_t offset;
    size_t size;
} overwriting;

static ntl_visit_step overwrite(void *user, const ntl_subvalue *part)
{
    const overwriting *job = user;
    if (!ntl_is_covered(part, job->offset, job->size)) {
        return NTL_VISIT_INSIDE;
    }
    return ntl_body_discard(job->context, part->type, job->address + part->offset) ? NTL_VISIT_NEXT
                                                                                   : NTL_VISIT_STOP;
}

bool ntl_parts_overwrite(ntl_context *context, const ntl_type *type, void *address, size_t offset,
                         size_t size)
{
    return ntl_visit_bytes(type, offset, size, overwrite,
                           &(overwriting){context, address, offset, size});
}

void *ntl_parts_insert_item(ntl_context *context, const ntl_type *list, void *address,
                            uint32_t position)
{
    uint32_t count = ntl_item_count(list, address);
    if (ntl_is_aggregate(list->element)) {
        ntl_body_shift(context, list, address, position, position + 1, count - position);
    }
    ntl_body_note_items(context, list, address, position, count + 1);
    return ntl_insert_item(list, address, position);
}

void ntl_parts_relocate(ntl_context *context, const ntl_type *type, void *address, void *to)
{
    for (int owner = 0; owner < NTL_PARTS_OWNERS; owner++) {
        ntl_parts *set = &context->parts[owner];
        ntl_part_ref *chain = find_within(context, set, type, address, true, !to);
        if (to) {
            put_back(context, set, readdress(chain, address, type->size, to, NULL), NULL);
        }
    }
}
