/* What a handler's body calls, compiled or in the Lua VM. Games use <ntl/context.h> instead: these
 * calls trust their ids and values, and change with NTL_ABI_VERSION.
 *
 * Thread and ownership are as in <ntl/context.h>. A call that fails leaves the reason in
 * ntl_context_error, for the body to raise at its own line. */
#ifndef NTL_BODY_H
#define NTL_BODY_H

#include <ntl/generated.h>

#ifdef __GNUC__
#define NTL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define NTL_COLD __attribute__((cold))
#define NTL_PURE __attribute__((pure))
#define NTL_PREFETCH(address) __builtin_prefetch(address)
#define NTL_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define NTL_INLINE_ALWAYS static inline __attribute__((always_inline))
#define NTL_INLINE_NEVER static __attribute__((noinline))
#else
#define NTL_UNLIKELY(condition) (condition)
#define NTL_COLD
#define NTL_PURE
#define NTL_PREFETCH(address) ((void)0)
#define NTL_ASSUME(condition) ((void)0)
#define NTL_INLINE_ALWAYS static inline
#define NTL_INLINE_NEVER static
#endif

/* What the low half of a handle indexes. All zero is a slot that holds nothing. */
typedef struct ntl_slot {
    uint32_t generation;
    uint32_t location; /* chunk << NTL_ROW_BITS | row; in a free slot, the next free one */
    uint32_t state;    /* shape << NTL_SHAPE_SHIFT | flags; zero once torn down */
} ntl_slot;

enum {
    NTL_ROW_BITS = 13,
    NTL_ROW_MASK = (1 << NTL_ROW_BITS) - 1,
    NTL_SHAPE_SHIFT = 10,
    NTL_SLOT_ALIVE = 1,
    NTL_SLOT_RELATED = 2, /* has a node in the hierarchy */
    /* A component's place in a shape: one of these, or its column's offset in the chunk. */
    NTL_PLACE_ABSENT = 0,
    NTL_PLACE_SIDE = 1,
    /* Only in a table by component: the shape has no table of its own, so ask its sparse one. */
    NTL_PLACE_UNLISTED = 2
};

typedef struct ntl_sparse_entry {
    uint32_t key; /* zero in a free one */
    uint32_t value;
} ntl_sparse_entry;

/* A hash table from numbers to numbers, at most half full. */
typedef struct ntl_sparse {
    uint32_t mask;
    ntl_sparse_entry entries[];
} ntl_sparse;

/* Where the key is or belongs. The value of a free entry is zero. */
NTL_INLINE_ALWAYS ntl_sparse_entry *ntl_sparse_at(ntl_sparse *table, uint32_t key)
{
    uint32_t at = (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32) & table->mask;
    while (table->entries[at].key != key && table->entries[at].key) {
        at = (at + 1) & table->mask;
    }
    return &table->entries[at];
}

/* A sparse array of zeroed records that never move, for what only some entities have. All zero is
 * an empty one. */
typedef struct ntl_pages {
    unsigned char **pages;
    size_t capacity;
} ntl_pages;

enum {
    NTL_PAGE_RECORDS = 512,
    /* The pages that lead to added components are smaller, since each component has its own. */
    NTL_SIDES_PER_PAGE = 64
};

/* A record whose page is known to exist. */
NTL_INLINE_ALWAYS void *ntl_pages_at(const ntl_pages *pages, uint32_t index, size_t size)
{
    return pages->pages[index / NTL_PAGE_RECORDS] + index % NTL_PAGE_RECORDS * size;
}

enum {
    NTL_DECLARED_CHILDREN = 16,
    NTL_INDEX_PLACES = 16
};

/* A parent's children, in order. One that leaves becomes a hole, so that leaving takes constant
 * time; neither end is a hole, and there is no child list without a child. */
typedef struct ntl_child_list {
    uint32_t first;
    uint32_t end;
    uint32_t count;
    uint32_t capacity_bits;
    /* For each of the first children, which of the parent's `.children` it is, from one; or zero.
     * That is its name, at no cost to a spawn or a teardown. */
    uint8_t declared[NTL_DECLARED_CHILDREN];
    ntl_entity children[];
} ntl_child_list;

/* Which of sixteen places in a child list hold a child of each family, so that a search can pass
 * over the others without a look at their slots. It errs only by a bit too many: families share a
 * set with those whose numbers differ by eight, and a child stays in the sets of those that it
 * loses.
 */
typedef struct ntl_family_index {
    uint16_t places[8];
} ntl_family_index;

/* They lie before the child list, the first nearest to it. */
NTL_INLINE_ALWAYS ntl_family_index *ntl_family_index_at(ntl_child_list *list, size_t position)
{
    return (ntl_family_index *)list - 1 - position / NTL_INDEX_PLACES;
}

/* A bit for each of a family index's sets that has one of the families. */
NTL_INLINE_ALWAYS uint32_t ntl_family_index_sets(ntl_families families)
{
    families |= families >> 32;
    families |= families >> 16;
    return (uint8_t)(families | families >> 8);
}

typedef struct ntl_node {
    uint32_t parent;   /* a slot */
    uint32_t position; /* in the parent's child list */
    ntl_child_list *list;
} ntl_node;

/* The start of every ntl_context: what all layers share, and compiled code reads without a call. */
typedef struct ntl_context_head {
    int64_t steps;      /* until the action must look at its budget */
    int64_t step_floor; /* zero, until another thread raises it to say that time is short */
    struct ntl_delivery *delivery; /* the innermost, or NULL */
    size_t nesting;
    /* Grows with whatever a running pipe must look at again: a cancel, an added or removed
     * component, a runaway. An added component keeps the value as its date of birth. */
    uint64_t changes;
    void *globals;
    /* The globals' size if they are large, else zero; and for each of their blocks, whether it has
     * been stored in since the latest frame. */
    size_t watched_bytes;
    bool *stored_blocks;
    size_t held_parts;          /* how many ntl_part_refs the two back ends have in their sets */
    uintptr_t stack_floor;      /* compiled Lua that recurses below this address runs away */
    uintptr_t tail_floor;       /* and below this one, it gives back the stack of its tail calls */
    struct ntl_heap_head *heap; /* of compiled code; NULL until it first needs one */
    char *error;                /* the reason for the latest failure */
    uint64_t epoch;             /* grows whenever components may have moved or been freed */
    bool unsettled;             /* the outermost delivery has left work for its end */
    bool touched; /* C code may have changed the world, in a way that nothing else shows */
} ntl_context_head;

/* The start of a context's storage, which follows its head. */
typedef struct ntl_storage_head {
    ntl_slot *slots;
    size_t slot_count;
    const uint32_t **place_tables; /* by shape, then by component; see ntl_place_in */
    ntl_families *families;        /* by shape */
    unsigned char **chunks;
    ntl_node *nodes;  /* by slot; unwritten, or out of range, unless it is NTL_SLOT_RELATED */
    ntl_pages *sides; /* by component, then by slot: where an added one's value is */
    ntl_sparse **sparse_places; /* by shape, then by a component's id */
    double now;
    bool notes_writes; /* an index has been built, and must hear of stores into its field */
} ntl_storage_head;

NTL_INLINE_ALWAYS const ntl_storage_head *ntl_body_storage(const ntl_context *context)
{
    return (const ntl_storage_head *)((const ntl_context_head *)context + 1);
}

/* Not the address of a local, which a sanitizer may keep elsewhere. */
#define ntl_body_stack_position() ((uintptr_t)__builtin_frame_address(0))

/* The entity's slot if its state has any of `bits`, or NULL. */
NTL_INLINE_ALWAYS ntl_slot *ntl_body_slot_with(const ntl_context *context, ntl_entity entity,
                                               uint32_t bits)
{
    const ntl_storage_head *head = ntl_body_storage(context);
    if (NTL_UNLIKELY((uint32_t)entity >= head->slot_count)) {
        return NULL;
    }
    ntl_slot *slot = &head->slots[(uint32_t)entity];
    return NTL_UNLIKELY(slot->generation != (uint32_t)(entity >> 32) || !(slot->state & bits))
               ? NULL
               : slot;
}

/* The slot of an entity that has not been torn down, or NULL. */
NTL_INLINE_ALWAYS ntl_slot *ntl_body_slot(const ntl_context *context, ntl_entity entity)
{
    return ntl_body_slot_with(context, entity, UINT32_MAX);
}

/* The slot of an entity that is alive, or NULL. */
NTL_INLINE_ALWAYS ntl_slot *ntl_body_live_slot(const ntl_context *context, ntl_entity entity)
{
    return ntl_body_slot_with(context, entity, NTL_SLOT_ALIVE);
}

/* An entity field as Lua reads it: null once the entity is torn down. */
NTL_INLINE_ALWAYS ntl_entity ntl_body_entity(const ntl_context *context, ntl_entity entity)
{
    if (!ntl_body_slot(context, entity)) {
        return 0;
    }
    NTL_ASSUME(entity != 0);
    return entity;
}

NTL_INLINE_ALWAYS bool ntl_body_alive(const ntl_context *context, ntl_entity entity)
{
    return ntl_body_live_slot(context, entity) != NULL;
}

/* Where the address of an entity's added component is kept. The page must exist. */
NTL_INLINE_ALWAYS void **ntl_side_entry(const ntl_pages *sides, ntl_entity entity)
{
    return (void **)(void *)sides->pages[(uint32_t)entity / NTL_SIDES_PER_PAGE] +
           (uint32_t)entity % NTL_SIDES_PER_PAGE;
}

/* A component that the entity has, and that was added after it spawned. As a call, it would make a
 * handler keep all else on the stack. */
NTL_INLINE_ALWAYS void *ntl_body_side(const ntl_context *context, ntl_entity entity,
                                      ntl_id component)
{
    const ntl_pages *sides = &ntl_body_storage(context)->sides[component - NTL_FIRST_COMPONENT];
    void *value = *ntl_side_entry(sides, entity);
    NTL_ASSUME(value != NULL);
    return value;
}

/* Moves a child list's children together. */
NTL_API void ntl_body_pack(ntl_context *context, ntl_child_list *list);

/* The ntl_held_ calls are for an entity that is not torn down. No entity is torn down while a body
 * runs, so that is any entity that compiled code holds, and it need not check a handle again. */
NTL_INLINE_ALWAYS const ntl_slot *ntl_held_slot(const ntl_context *context, ntl_entity entity)
{
    return &ntl_body_storage(context)->slots[(uint32_t)entity];
}

NTL_INLINE_ALWAYS bool ntl_held_alive(const ntl_context *context, ntl_entity entity)
{
    return ntl_held_slot(context, entity)->state & NTL_SLOT_ALIVE;
}

NTL_INLINE_ALWAYS ntl_families ntl_held_families(const ntl_context *context, ntl_entity entity)
{
    const ntl_storage_head *head = ntl_body_storage(context);
    return head->families[ntl_held_slot(context, entity)->state >> NTL_SHAPE_SHIFT];
}

NTL_INLINE_ALWAYS uint32_t ntl_place_in(const ntl_context *context, uint32_t shape,
                                        ntl_id component)
{
    const ntl_storage_head *head = ntl_body_storage(context);
    uint32_t place = head->place_tables[shape][component - NTL_FIRST_COMPONENT];
    return NTL_UNLIKELY(place == NTL_PLACE_UNLISTED)
               ? ntl_sparse_at(head->sparse_places[shape], component)->value
               : place;
}

NTL_INLINE_ALWAYS bool ntl_held_has(const ntl_context *context, ntl_entity entity, ntl_id component)
{
    uint32_t shape = ntl_held_slot(context, entity)->state >> NTL_SHAPE_SHIFT;
    return ntl_place_in(context, shape, component) != NTL_PLACE_ABSENT;
}

/* ntl_held_get for NTL_PLACE_UNLISTED. Inline, it would keep handlers out of their fused pipes. */
NTL_API NTL_PURE void *ntl_body_get_unlisted(const ntl_context *context, ntl_entity entity,
                                             ntl_id component);

/* The component, whose struct has `size` bytes, or NULL. */
NTL_INLINE_ALWAYS void *ntl_held_get(const ntl_context *context, ntl_entity entity,
                                     ntl_id component, size_t size)
{
    const ntl_storage_head *head = ntl_body_storage(context);
    uint32_t shape = ntl_held_slot(context, entity)->state >> NTL_SHAPE_SHIFT;
    uint32_t place = head->place_tables[shape][component - NTL_FIRST_COMPONENT];
    if (NTL_UNLIKELY(place <= NTL_PLACE_UNLISTED)) {
        if (NTL_UNLIKELY(place == NTL_PLACE_UNLISTED)) {
            return ntl_body_get_unlisted(context, entity, component);
        }
        return place == NTL_PLACE_SIDE ? ntl_body_side(context, entity, component) : NULL;
    }
    uint32_t location = ntl_held_slot(context, entity)->location;
    unsigned char *found =
        head->chunks[location >> NTL_ROW_BITS] + place + (location & NTL_ROW_MASK) * size;
    NTL_ASSUME(found != NULL);
    return found;
}

/* NULL for an entity that has never had a parent or a child. */
NTL_INLINE_ALWAYS ntl_node *ntl_held_node(const ntl_context *context, ntl_entity entity)
{
    if (!(ntl_held_slot(context, entity)->state & NTL_SLOT_RELATED)) {
        return NULL;
    }
    ntl_node *node = &ntl_body_storage(context)->nodes[(uint32_t)entity];
    NTL_ASSUME(node != NULL);
    return node;
}

NTL_INLINE_ALWAYS ntl_entity ntl_held_parent(const ntl_context *context, ntl_entity entity)
{
    const ntl_node *node = ntl_held_node(context, entity);
    uint32_t parent = node ? node->parent : 0;
    /* A sum, which the compiler can see is not zero without loading the generation. */
    return parent ? ((ntl_entity)ntl_held_slot(context, parent)->generation << 32) + parent : 0;
}

/* An entity's children in order, valid until one is attached, detached or torn down. */
typedef struct ntl_children {
    const ntl_entity *entities;
    int64_t count;
} ntl_children;

NTL_INLINE_ALWAYS ntl_children ntl_held_children(ntl_context *context, ntl_entity entity)
{
    const ntl_node *node = ntl_held_node(context, entity);
    ntl_child_list *list = node ? node->list : NULL;
    if (!list) {
        return (ntl_children){0};
    }
    if (NTL_UNLIKELY(list->count != list->end - list->first)) {
        ntl_body_pack(context, list);
    }
    return (ntl_children){&list->children[list->first], list->count};
}

/* A struct, item, array or list that a Lua value holds. It is embedded in that value, and the hooks
 * below keep `address` right for as long as it is in its back end's set. */
typedef struct ntl_part_ref {
    unsigned char *address;
    const ntl_type *type;
    /* The rest is the set's. */
    struct ntl_part_ref *next_in_bucket;
    struct ntl_part_ref *next;
    struct ntl_part_ref **link; /* what points at it; NULL once it is out of the set */
    bool is_root;
} ntl_part_ref;

NTL_API bool ntl_body_detach_parts(ntl_context *context, const ntl_type *type, void *address);
NTL_API void ntl_body_shift_parts(ntl_context *context, const ntl_type *list, void *address,
                                  uint32_t from, uint32_t to, uint32_t count);
NTL_API void ntl_body_permute_parts(ntl_context *context, const ntl_type *sequence, void *address,
                                    const uint32_t *order, uint32_t count);

NTL_INLINE_ALWAYS bool ntl_body_holds_parts(const ntl_context *context)
{
    return ((const ntl_context_head *)context)->held_parts != 0;
}

/* The three hooks. Call one just before the memory changes, once nothing else can fail. They change
 * only references, never the memory, so a source that was found before the call is still good.
 *
 * This one is for a flat struct, array or list that is stored over, or a flat item that is removed.
 * Skip it and the store if the source is the target. False in a runaway for want of memory: change
 * nothing, raise the error and leave. */
NTL_INLINE_ALWAYS bool ntl_body_replace(ntl_context *context, const ntl_type *type, void *address)
{
    return !ntl_body_holds_parts(context) || ntl_body_detach_parts(context, type, address);
}

/* `count` items of the list at `address` go from one position to another, both from zero. For a
 * removal, replace the item first. */
NTL_INLINE_ALWAYS void ntl_body_shift(ntl_context *context, const ntl_type *list, void *address,
                                      uint32_t from, uint32_t to, uint32_t count)
{
    if (ntl_body_holds_parts(context) && count) {
        ntl_body_shift_parts(context, list, address, from, to, count);
    }
}

/* In the array or list at `address`, the item at `order[i]` goes to `i`. */
NTL_INLINE_ALWAYS void ntl_body_permute(ntl_context *context, const ntl_type *sequence,
                                        void *address, const uint32_t *order, uint32_t count)
{
    if (ntl_body_holds_parts(context)) {
        ntl_body_permute_parts(context, sequence, address, order, count);
    }
}

enum {
    /* Globals of up to this size are copied whole into each frame. */
    NTL_SMALL_GLOBALS_BYTES = 4096,
    NTL_GLOBALS_BLOCK_BYTES = 1024
};

/* Goes with each store of one or more bytes in what may be a part of large globals. A frame takes
 * only the blocks that it hears of. */
NTL_INLINE_ALWAYS void ntl_body_note_globals(ntl_context *context, const void *address, size_t size)
{
    const ntl_context_head *head = (const ntl_context_head *)context;
    size_t offset = (uintptr_t)address - (uintptr_t)head->globals;
    if (offset < head->watched_bytes) {
        size_t last = (offset + size - 1) / NTL_GLOBALS_BLOCK_BYTES;
        head->stored_blocks[last] = true;
        for (size_t block = offset / NTL_GLOBALS_BLOCK_BYTES; block < last; block++) {
            head->stored_blocks[block] = true;
        }
    }
}

/* The rest of ntl_body_note_indexed. */
NTL_API void ntl_body_note_rows(ntl_context *context, const void *address, size_t size,
                                size_t count);

/* Goes with each store in what may be an indexed field, with no question between the two. With a
 * `count` of more than one, it is for the same bytes of so many rows of a column. */
NTL_INLINE_ALWAYS void ntl_body_note_indexed(ntl_context *context, const void *address, size_t size,
                                             size_t count)
{
    if (ntl_body_storage(context)->notes_writes) {
        ntl_body_note_rows(context, address, size, count);
    }
}

/* A batch notes all of its rows at once, so it switches off the notes of each. Returns what the
 * setting was. */
NTL_INLINE_ALWAYS bool ntl_body_set_notes(ntl_context *context, bool notes_writes)
{
    ntl_storage_head *head = (ntl_storage_head *)ntl_body_storage(context);
    bool before = head->notes_writes;
    head->notes_writes = notes_writes;
    return before;
}

/* Both notes, for a store that may be anywhere. */
NTL_INLINE_ALWAYS void ntl_body_note_store(ntl_context *context, const void *address, size_t size)
{
    ntl_body_note_globals(context, address, size);
    ntl_body_note_indexed(context, address, size, 1);
}

/* The same for a list's count, and for its items from `first` to before `end`, both from zero. */
NTL_INLINE_ALWAYS void ntl_body_note_items(ntl_context *context, const ntl_type *list,
                                           const void *address, size_t first, size_t end)
{
    size_t size = list->element->size;
    ntl_body_note_store(context, address, sizeof(uint32_t));
    if (list->kind != NTL_KIND_GROWING_LIST) {
        ntl_body_note_store(context, (const char *)address + list->items_offset + first * size,
                            (end - first) * size);
    }
}

/* The rest of ntl_body_step and ntl_body_work. Were they marked cold, GCC would take all that
 * follows a step for cold too. */
NTL_API bool ntl_body_check_budget(ntl_context *context);
NTL_API bool ntl_body_long_work(ntl_context *context, uint64_t items);

/* Whether the budget surely allows `count` more steps. */
NTL_INLINE_ALWAYS bool ntl_body_has_steps(const ntl_context *context, int64_t count)
{
    const ntl_context_head *head = (const ntl_context_head *)context;
    return head->steps - count >= __atomic_load_n(&head->step_floor, __ATOMIC_RELAXED);
}

/* Takes steps from the budget, and notices if its time is up. False in a runaway action: raise the
 * error and leave. */
NTL_INLINE_ALWAYS bool ntl_body_step(ntl_context *context, int64_t count)
{
    ((ntl_context_head *)context)->steps -= count;
    if (NTL_UNLIKELY(!ntl_body_has_steps(context, 0))) {
        return ntl_body_check_budget(context);
    }
    return true;
}

enum {
    /* A built-in moves or scans about so many items in the time of one step. */
    NTL_ITEMS_PER_STEP = 8,
    NTL_LONG_WORK_ITEMS = 1 << 28
};

/* ntl_body_step for a built-in that is about to go through `items`. Work that could not end in
 * time, such as a table.move of 2^60 items, runs away before it begins. */
NTL_INLINE_ALWAYS bool ntl_body_work(ntl_context *context, uint64_t items)
{
    return NTL_UNLIKELY(items > NTL_LONG_WORK_ITEMS)
               ? ntl_body_long_work(context, items)
               : ntl_body_step(context, (int64_t)(items / NTL_ITEMS_PER_STEP));
}

/* Logs the error that ended the running handler or test. Of a runaway, only the first report is
 * logged, with the runaway's own reason. A spawn or post that the shutdown refused is not logged. A
 * NULL `file` means the handler's declaration. */
NTL_API NTL_COLD void ntl_body_fault(ntl_context *context, const char *file, uint32_t line,
                                     const char *text);

typedef struct ntl_place {
    const char *file;
    uint32_t line;
} ntl_place;

enum {
    /* Of this many callers or more, a traceback shows the first few and the last. So a list with
     * this much room loses nothing if each further caller overwrites its last place. */
    NTL_MOST_CALLERS = 16
};

/* ntl_body_fault with a traceback. `callers` are the lines of the Lua calls that led to the error,
 * innermost first, ending with the handler's own; none for an error in the handler itself. */
NTL_API NTL_COLD void ntl_body_fault_through(ntl_context *context, const char *file, uint32_t line,
                                             const char *text, const ntl_place *callers,
                                             size_t count);

/* Their namesakes in <ntl/context.h>, without the checks. `value` is never NULL. A post or delay to
 * an entity that is not alive returns NTL_GONE and a timer of zero. */
NTL_API ntl_entity ntl_body_spawn(ntl_context *context, ntl_id prototype,
                                  const ntl_initializer *initializers, size_t count);
NTL_API ntl_entity ntl_body_clone(ntl_context *context, ntl_entity original,
                                  const ntl_initializer *initializers, size_t count);
NTL_API ntl_status ntl_body_add(ntl_context *context, ntl_entity entity,
                                const ntl_initializer *initializers, size_t count, bool *added);
NTL_API ntl_status ntl_body_remove(ntl_context *context, ntl_entity entity, ntl_id component);
NTL_API ntl_status ntl_body_send(ntl_context *context, ntl_entity entity, ntl_id message,
                                 void *value);
NTL_API ntl_status ntl_body_forward(ntl_context *context, ntl_entity entity, ntl_id message,
                                    void *value);
NTL_API ntl_status ntl_body_broadcast(ntl_context *context, ntl_families families, ntl_id message,
                                      const void *value);
NTL_API ntl_status ntl_body_post(ntl_context *context, ntl_entity entity, ntl_id message,
                                 const void *value, ntl_timer *timer);
NTL_API ntl_status ntl_body_delay(ntl_context *context, ntl_entity entity, ntl_id message,
                                  const void *value, double seconds, ntl_timer *timer);
NTL_API void ntl_body_emit(ntl_context *context, ntl_id message, const void *value);

typedef struct ntl_selection {
    size_t count;
    ntl_selector items[NTL_MAX_SELECTORS];
} ntl_selection;

/* ntl_query_select, without the checks. */
NTL_API void ntl_body_select(ntl_query *query, ntl_context *context, const ntl_selector *selectors,
                             size_t count);

/* As ntl_next_prototype. It looks from `rank` on, and moves that past what it finds. */
NTL_API ntl_id ntl_body_next_prototype(ntl_context *context, const ntl_selection *selection,
                                       uint32_t *rank);

/* ntl_query_next, without finding the columns. */
NTL_API ntl_entity ntl_body_each(ntl_query *query);

/* Calls the `.function` with that index, and checks its result. `result` has room for the result's
 * type, strings too; it may be NULL for void. */
NTL_API ntl_status ntl_body_call(ntl_context *context, uint32_t function, const void *arguments,
                                 void *result);

/* Whether an enum has a member of that value. */
NTL_API NTL_PURE bool ntl_body_is_member(const ntl_type *type, int32_t value);

/* These word the error for a value that does not fit `place`, such as "Health.Points", so that
 * both kinds of handler say the same. `type` is the type's name and `what` is like "a string". */
NTL_API NTL_COLD void ntl_body_refuse_integer(ntl_context *context, const char *place,
                                              ntl_kind kind, const char *type, int64_t value);
NTL_API NTL_COLD void ntl_body_refuse_number(ntl_context *context, const char *place, ntl_kind kind,
                                             const char *type, double value);
NTL_API NTL_COLD void ntl_body_refuse_kind(ntl_context *context, const char *place,
                                           const char *type, const char *what);
NTL_API NTL_COLD void ntl_body_refuse_index(ntl_context *context, const char *place, int64_t index,
                                            uint32_t count);
NTL_API NTL_COLD void ntl_body_refuse_length(ntl_context *context, const char *place,
                                             uint64_t length, uint32_t capacity);

/* Stores text in a string field and zeroes the rest of it; the two may overlap. Stores nothing and
 * returns false if the text is too long, holds a zero byte or is not UTF-8. */
NTL_API bool ntl_body_store_string(ntl_context *context, const char *place, char *field,
                                   uint32_t capacity, const char *text, size_t length);

#endif
