#include "gateway/frames.h"
#include "dispatch/faults.h"
#include "gateway/frame_values.h"

/* Set in `spare` while the host has not seen that buffer. */
enum {
    UNSEEN = 4
};

_Static_assert(sizeof(bool) == 1, "marks are set and found as bytes");

typedef struct ntl_view_storage {
    ntl_scratch rows;
    ntl_scratch outside; /* what they point to */
} ntl_view_storage;

static void release_buffer(ntl_frame_buffer *buffer, const ntl_allocator *allocator)
{
    const ntl_schema *schema = buffer->frame.schema;
    if (!schema) {
        return;
    }
    for (uint32_t view = 0; buffer->storage && view < schema->view_count; view++) {
        ntl_scratch_release(&buffer->storage[view].rows, allocator);
        ntl_scratch_release(&buffer->storage[view].outside, allocator);
    }
    ntl_release_grown_globals(buffer, allocator);
    NTL_RELEASE_ARRAY(allocator, buffer->storage, schema->view_count);
    NTL_RELEASE_ARRAY(allocator, buffer->views, schema->view_count);
    ntl_release(allocator, buffer->globals, schema->globals->size);
    ntl_release(allocator, buffer->stale_blocks, buffer->block_count);
    ntl_schema_release(schema);
    *buffer = (ntl_frame_buffer){0};
}

/* Makes it a frame with empty views and the world's present globals. */
static bool renew_buffer(ntl_frame_buffer *buffer, ntl_context *context)
{
    const ntl_schema *schema = context->shown;
    const ntl_allocator *allocator = &context->allocator;
    release_buffer(buffer, allocator);
    buffer->globals = ntl_allocate(allocator, schema->globals->size);
    buffer->views = ntl_allocate_zeroed(allocator, schema->view_count * sizeof *buffer->views);
    buffer->storage = ntl_allocate_zeroed(allocator, schema->view_count * sizeof *buffer->storage);
    buffer->block_count = ntl_watched_blocks(context);
    buffer->stale_blocks = ntl_allocate_zeroed(allocator, buffer->block_count);
    buffer->frame = (ntl_frame){
        .schema = ntl_schema_retain(schema), .globals = buffer->globals, .views = buffer->views};
    buffer->is_current =
        buffer->globals && buffer->stale_blocks && buffer->views && buffer->storage;
    if (buffer->is_current) {
        memcpy(buffer->globals, context->head.globals, schema->globals->size);
    }
    return buffer->is_current;
}

bool ntl_frames_open(ntl_frames *frames, ntl_context *context)
{
    for (size_t i = 0; i < NTL_FRAME_BUFFERS; i++) {
        ntl_frame_buffer *buffer = &frames->buffers[i];
        if (!renew_buffer(buffer, context) ||
            (context->schema->globals->grows && !ntl_copy_grown_globals(frames, buffer, context))) {
            return false;
        }
        ntl_show_grown_globals(buffer);
    }
    frames->filling = 0;
    frames->shown = 1;
    frames->newest = 1;
    atomic_init(&frames->spare, 2);
    return true;
}

void ntl_frames_release(ntl_frames *frames, ntl_context *context)
{
    for (size_t i = 0; i < NTL_FRAME_BUFFERS; i++) {
        release_buffer(&frames->buffers[i], &context->allocator);
    }
}

void ntl_frames_change_schema(ntl_frames *frames)
{
    for (size_t i = 0; i < NTL_FRAME_BUFFERS; i++) {
        frames->buffers[i].is_current = false;
    }
}

static size_t bytes_of_block(const ntl_context *context, size_t block)
{
    size_t left = context->head.watched_bytes - block * NTL_GLOBALS_BLOCK_BYTES;
    return left < NTL_GLOBALS_BLOCK_BYTES ? left : NTL_GLOBALS_BLOCK_BYTES;
}

/* Moves `block` on to the first that is marked, and clears its mark. False if there is none. */
static bool take_next_mark(bool *marks, size_t count, size_t *block)
{
    bool *found = memchr(marks + *block, true, count - *block);
    if (found) {
        *found = false;
        *block = (size_t)(found - marks);
    }
    return found != NULL;
}

/* The newest frame has the globals as they were before those stores. The host only reads it. */
static void find_changed_blocks(ntl_frames *frames, ntl_context *context)
{
    const unsigned char *before = frames->buffers[frames->newest].globals;
    const unsigned char *now = context->head.globals;
    bool *stored = context->head.stored_blocks;
    size_t count = ntl_watched_blocks(context);
    if (context->dispatch.may_have_stored_globals) {
        memset(stored, true, count);
        context->dispatch.may_have_stored_globals = false;
    }
    for (size_t block = 0; take_next_mark(stored, count, &block);) {
        size_t at = block * NTL_GLOBALS_BLOCK_BYTES;
        bool differs = memcmp(before + at, now + at, bytes_of_block(context, block)) != 0;
        for (size_t i = 0; differs && i < NTL_FRAME_BUFFERS; i++) {
            if (frames->buffers[i].is_current) {
                frames->buffers[i].stale_blocks[block] = true;
            }
        }
        frames->compared_bytes += bytes_of_block(context, block);
    }
}

static void update_globals(ntl_frames *frames, ntl_context *context)
{
    unsigned char *copy = frames->buffers[frames->filling].globals;
    const unsigned char *globals = context->head.globals;
    if (!context->head.watched_bytes || !frames->buffers[frames->newest].is_current) {
        memcpy(copy, globals, context->schema->globals->size);
        return;
    }
    find_changed_blocks(frames, context);
    bool *stale = frames->buffers[frames->filling].stale_blocks;
    size_t count = ntl_watched_blocks(context);
    for (size_t block = 0; take_next_mark(stale, count, &block);) {
        size_t at = block * NTL_GLOBALS_BLOCK_BYTES;
        memcpy(copy + at, globals + at, bytes_of_block(context, block));
        frames->copied_bytes += bytes_of_block(context, block);
    }
}

static void copy_run(const ntl_query *query, const ntl_view *view, bool is_built,
                     unsigned char *rows)
{
    const ntl_context *context = query->context;
    size_t stride = view->row_size;
    size_t count = query->count;
    for (size_t row = 0; row < count; row++) {
        ntl_entity entity = ntl_handle_of(context, query->run_slots[row]);
        memcpy(rows + row * stride, &entity, sizeof entity);
    }
    for (uint32_t i = 0; i < view->column_count; i++) {
        const ntl_type *type = ntl_component_of(context, view->columns[i].component)->type;
        size_t pitch = type->size;
        size_t size = is_built ? ntl_host_size(type) : pitch;
        const unsigned char *column = query->columns[i];
        unsigned char *target = rows + view->columns[i].offset;
        for (size_t row = 0; row < count; row++) {
            ntl_copy(target + row * stride, column + row * pitch, size);
        }
    }
}

static ntl_status fill_view(ntl_context *context, const ntl_view *view, ntl_view_storage *storage,
                            ntl_frame_view *result)
{
    /* A view that the host was built with keeps the rows that its C knows. */
    const ntl_schema *built = ntl_built_schema(context->schema);
    bool is_built = built && (size_t)(view - context->schema->views) < built->view_count;
    ntl_id components[NTL_MAX_QUERY_COMPONENTS];
    for (uint32_t i = 0; i < view->column_count && i < NTL_MAX_QUERY_COMPONENTS; i++) {
        components[i] = view->columns[i].component;
    }
    ntl_query query;
    ntl_status status = ntl_query_begin(&query, context, components, view->column_count);
    size_t count = 0;
    for (; ntl_query_read_run(&query); count += query.count) {
        if (!ntl_scratch_reserve(&storage->rows, &context->allocator,
                                 (count + query.count) * view->row_size)) {
            return ntl_refuse_plainly(context, NTL_NO_MEMORY);
        }
        copy_run(&query, view, is_built, storage->rows.bytes + count * view->row_size);
    }
    *result = (ntl_frame_view){storage->rows.bytes, count};
    return ntl_flatten_rows(context, view, is_built, storage->rows.bytes, count, &storage->outside)
               ? status
               : ntl_refuse_plainly(context, NTL_NO_MEMORY);
}

void ntl_frames_publish(ntl_frames *frames, ntl_context *context)
{
    const ntl_schema *schema = context->schema;
    ntl_frame_buffer *buffer = &frames->buffers[frames->filling];
    bool was_current = buffer->is_current;
    ntl_status status = was_current || renew_buffer(buffer, context)
                            ? NTL_OK
                            : ntl_refuse_plainly(context, NTL_NO_MEMORY);
    for (uint32_t i = 0; status == NTL_OK && i < schema->view_count; i++) {
        /* One that a reload has removed has no columns. */
        if (schema->views[i].column_count) {
            status = fill_view(context, &schema->views[i], &buffer->storage[i], &buffer->views[i]);
        }
    }
    if (status == NTL_OK && schema->globals->grows) {
        ntl_find_grown_globals(frames, context);
        if (!ntl_copy_grown_globals(frames, buffer, context)) {
            status = ntl_refuse_plainly(context, NTL_NO_MEMORY);
        }
    }
    if (status != NTL_OK) {
        /* Its globals are not those of any frame, so the marks would not say what is stale. */
        buffer->is_current = was_current;
        ntl_report_refusal(context, NTL_LOG_ERROR, "cannot publish the frame", 0);
        return;
    }
    update_globals(frames, context);
    ntl_show_grown_globals(buffer);
    frames->newest = frames->filling;
    buffer->frame.number = context->storage.ticks;
    buffer->frame.time = context->storage.head.now;
    frames->filling =
        atomic_exchange_explicit(&frames->spare, frames->filling | UNSEEN, memory_order_acq_rel) %
        UNSEEN;
}

const ntl_frame *ntl_frames_latest(ntl_frames *frames)
{
    if (atomic_load_explicit(&frames->spare, memory_order_relaxed) & UNSEEN) {
        frames->shown =
            atomic_exchange_explicit(&frames->spare, frames->shown, memory_order_acq_rel) % UNSEEN;
    }
    return &frames->buffers[frames->shown].frame;
}
