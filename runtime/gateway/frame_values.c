#include "gateway/frame_values.h"

#include "value/slices.h"

/* The field itself, and after it all that it points to. */
typedef struct ntl_global_copy {
    ntl_scratch buffer;
    bool is_current;
} ntl_global_copy;

static ntl_slice column_slice(const ntl_context *context, const ntl_view_column *column,
                              bool is_built, unsigned char *row)
{
    const ntl_type *type = ntl_component_of(context, column->component)->type;
    return (ntl_slice){type, 0, is_built ? ntl_host_size(type) : type->size, row + column->offset};
}

bool ntl_flatten_rows(ntl_context *context, const ntl_view *view, bool is_built,
                      unsigned char *rows, size_t count, ntl_scratch *outside)
{
    const ntl_view_column *end = view->columns + view->column_count;
    size_t bytes = 0;
    bool grows = false;
    for (const ntl_view_column *column = view->columns; count && column < end; column++) {
        ntl_slice slice = column_slice(context, column, is_built, rows);
        grows |= slice.type->grows;
        for (size_t row = 0; slice.type->grows && row < count; row++) {
            slice.bytes = rows + row * view->row_size + column->offset;
            bytes += ntl_slice_outside_bytes(context->schema, slice);
        }
    }
    if (!grows || !ntl_scratch_reserve(outside, &context->allocator, bytes)) {
        return !grows;
    }
    unsigned char *room = outside->bytes;
    for (const ntl_view_column *column = view->columns; column < end; column++) {
        ntl_slice slice = column_slice(context, column, is_built, rows);
        for (size_t row = 0; slice.type->grows && row < count; row++) {
            slice.bytes = rows + row * view->row_size + column->offset;
            room = ntl_flatten_slice(context->schema, slice, room);
        }
    }
    return true;
}

void ntl_find_grown_globals(ntl_frames *frames, ntl_context *context)
{
    const ntl_type *globals = context->schema->globals;
    bool has_lost_keys = frames->dropped_keys != context->storage.blocks->dropped_keys;
    frames->dropped_keys = context->storage.blocks->dropped_keys;
    for (uint32_t i = 0; i < globals->count; i++) {
        const ntl_type *type = globals->fields[i].type;
        if (!type->grows) {
            continue;
        }
        bool *noted =
            &context->dispatch.grown_globals[globals->fields[i].offset / sizeof(uint64_t)];
        bool may_differ = *noted || (has_lost_keys && (ntl_type_holds(type, NTL_KIND_MESSAGE) ||
                                                       (ntl_type_holds(type, NTL_KIND_MAP) &&
                                                        ntl_type_holds(type, NTL_KIND_ENTITY))));
        *noted = false;
        for (size_t j = 0; may_differ && j < NTL_FRAME_BUFFERS; j++) {
            if (frames->buffers[j].is_current && frames->buffers[j].grown) {
                frames->buffers[j].grown[i].is_current = false;
            }
        }
    }
}

bool ntl_copy_grown_globals(ntl_frames *frames, ntl_frame_buffer *buffer, ntl_context *context)
{
    const ntl_schema *schema = context->schema;
    const ntl_type *globals = schema->globals;
    if (!buffer->grown) {
        buffer->grown =
            ntl_allocate_zeroed(&context->allocator, globals->count * sizeof *buffer->grown);
    }
    for (uint32_t i = 0; buffer->grown && i < globals->count; i++) {
        const ntl_type *type = globals->fields[i].type;
        ntl_global_copy *copy = &buffer->grown[i];
        if (!type->grows || copy->is_current) {
            continue;
        }
        const void *value = (const char *)context->head.globals + globals->fields[i].offset;
        size_t bytes = type->size + ntl_outside_bytes(schema, type, value);
        if (!ntl_scratch_reserve(&copy->buffer, &context->allocator, bytes)) {
            return false;
        }
        ntl_flatten(schema, type, memcpy(copy->buffer.bytes, value, type->size),
                    copy->buffer.bytes + type->size);
        copy->is_current = true;
        frames->copied_bytes += bytes;
    }
    return buffer->grown != NULL;
}

void ntl_show_grown_globals(const ntl_frame_buffer *buffer)
{
    const ntl_type *globals = buffer->frame.schema->globals;
    for (uint32_t i = 0; buffer->grown && i < globals->count; i++) {
        if (globals->fields[i].type->grows) {
            memcpy((char *)buffer->globals + globals->fields[i].offset,
                   buffer->grown[i].buffer.bytes, globals->fields[i].type->size);
        }
    }
}

void ntl_release_grown_globals(ntl_frame_buffer *buffer, const ntl_allocator *allocator)
{
    uint32_t count = buffer->frame.schema->globals->count;
    for (uint32_t i = 0; buffer->grown && i < count; i++) {
        ntl_scratch_release(&buffer->grown[i].buffer, allocator);
    }
    NTL_RELEASE_ARRAY(allocator, buffer->grown, count);
}
