/* Running a compiled handler on the heap, and checking the depth of its calls. */
#include "compiled/heap.h"
#include "compiled/interpret.h"
#include "compiled/owners.h"
#include "dispatch/budget.h"
#include "script/heap.h"

#include <ntl/compiled.h>

enum {
    /* A handler that has used more gives the rest back when it ends. */
    KEPT_BYTES = 8 * 1024 * 1024,
    /* After those of the tables and closures that libraries hold. */
    FIRST_SERIAL = 1 << 26
};

/* The caller is changing the set of references, so this must neither jump nor collect. */
static void *allocate_part(void *owner, const ntl_type *type)
{
    ntl_context *context = owner;
    ntl_heap *heap = ntl_heap_of(context);
    jmp_buf *outer = heap->escape;
    jmp_buf escape;
    void *volatile copy = NULL;
    heap->escape = &escape;
    heap->is_pinned = true;
    heap->head.serial++;
    if (!setjmp(escape)) {
        copy = ntl_new_owner(context, type, 0);
    }
    heap->is_pinned = false;
    heap->escape = outer;
    return copy;
}

static void note_move(void *owner, ntl_part_ref *part, bool into_copy)
{
    if (into_copy) {
        ((ntl_reference *)part)->serial = ntl_heap_of(owner)->head.serial;
    }
}

__attribute__((noinline)) ntl_heap *ntl_heap_open(ntl_context *context)
{
    if (!context->head.heap) {
        context->head.heap = ntl_allocate_zeroed(&context->allocator, sizeof(ntl_heap));
        context->parts[NTL_PARTS_OF_COMPILED].allocate = allocate_part;
        context->parts[NTL_PARTS_OF_COMPILED].moved = note_move;
        context->parts[NTL_PARTS_OF_COMPILED].owner = context;
    }
    return ntl_heap_of(context);
}

static void end_outermost(ntl_context *context)
{
    ntl_heap *heap = ntl_heap_of(context);
    heap->stack_base = NULL;
    if (NTL_UNLIKELY(heap->roots.cached_string)) {
        ntl_drop_cached_string(context);
    }
    if (context->parts[NTL_PARTS_OF_COMPILED].count) {
        ntl_parts_clear(context, &context->parts[NTL_PARTS_OF_COMPILED]);
    }
    if (heap->owner_count) {
        ntl_filter_owners(context, NULL, NULL);
    }
    if (NTL_UNLIKELY(heap->bytes > KEPT_BYTES || context->dispatch.runaway)) {
        memset(&heap->roots, 0, sizeof heap->roots);
        ntl_collect(context);
        ntl_heap_trim(context, context->dispatch.runaway ? 0 : KEPT_BYTES);
    }
}

bool ntl_run_on_heap(ntl_context *context, ntl_entity entity, void *self, void *message,
                     ntl_heap_handler *handler, const ntl_program *program)
{
    if (NTL_UNLIKELY(!context->head.heap) && !ntl_heap_open(context)) {
        ntl_run_out_of_memory(context, false);
        return ntl_report_error(context);
    }
    ntl_heap *heap = ntl_heap_of(context);
    jmp_buf *outer = heap->escape;
    const ntl_program *outer_program = heap->program;
    const struct ntl_delivery *outer_delivery = heap->delivery;
    jmp_buf escape;
    if (!outer) {
        heap->stack_base = __builtin_frame_address(0);
        heap->head.serial = FIRST_SERIAL;
    }
    heap->escape = &escape;
    heap->program = program;
    heap->delivery = context->head.delivery;
    const ntl_object *volatile outer_handler = ntl_swap_error_handler(context, NULL);
    volatile bool has_succeeded = false;
    if (setjmp(escape)) {
        heap->is_pinned = false;
        ntl_forget_error(context);
        ntl_report_error(context);
    } else {
        has_succeeded = handler(context, entity, self, message) || ntl_report_error(context);
    }
    heap->escape = outer;
    heap->program = outer_program;
    heap->delivery = outer_delivery;
    heap->roots.error_handler = outer_handler;
    if (!outer) {
        end_outermost(context);
    }
    return has_succeeded;
}

bool ntl_body_check_recursion(ntl_context *context)
{
    if (ntl_body_stack_position() <= context->head.stack_floor) {
        ntl_run_away(context, "stack overflow: Lua functions call each other too deeply");
        return false;
    }
    return ntl_body_step(context, 0);
}

void *ntl_defer(ntl_context *context, size_t size, void (*resume)(void))
{
    ntl_heap *heap = ntl_heap_of(context);
    if (heap->is_resuming) {
        heap->is_resuming = false;
        return NULL;
    }
    heap->roots.deferred = ntl_allocate_object(context, size, true);
    heap->roots.deferred->resume = resume;
    return heap->roots.deferred;
}

const ntl_deferred *ntl_take_deferred(ntl_context *context)
{
    ntl_heap *heap = ntl_heap_of(context);
    const ntl_deferred *deferred = heap->roots.deferred;
    heap->roots.deferred = NULL;
    heap->is_resuming = deferred != NULL;
    return deferred;
}
