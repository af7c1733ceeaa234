#include "gateway/queue.h"

typedef struct ntl_extension_state {
    struct ntl_extension_state *older;
    const ntl_extension *extension;
    max_align_t state[];
} ntl_extension_state;

static size_t bytes_of(const ntl_extension *extension)
{
    return sizeof(ntl_extension_state) + extension->size;
}

void *ntl_context_extension(ntl_context *context, const ntl_extension *extension)
{
    ntl_world *world = ntl_world_of(context);
    context->touched = true;
    for (ntl_extension_state *own = world->extensions; own; own = own->older) {
        if (own->extension == extension) {
            return own->state;
        }
    }
    if (!extension || extension->size > SIZE_MAX / 2 ||
        !ntl_is_zeroed(extension->reserved, sizeof extension->reserved)) {
        ntl_refuse(context, NTL_INVALID, "the extension is NULL or too large, or was not zeroed");
        return NULL;
    }
    ntl_extension_state *own = ntl_allocate_zeroed(&context->allocator, bytes_of(extension));
    ntl_status status = !own              ? NTL_NO_MEMORY
                        : extension->open ? extension->open(context, own->state)
                                          : NTL_OK;
    if (status != NTL_OK) {
        ntl_release(&context->allocator, own, bytes_of(extension));
        ntl_refuse_plainly(context, status);
        return NULL;
    }
    own->older = world->extensions;
    own->extension = extension;
    world->extensions = own;
    return own->state;
}

void ntl_gateway_log(ntl_gateway *gateway, ntl_log_level level, const char *line)
{
    if (gateway && line) {
        ntl_log(&gateway->world->context.logger, level, "%s", line);
    }
}

ntl_status ntl_gateway_fail(ntl_gateway *gateway, ntl_status status, const char *reason)
{
    return gateway && reason && reason != gateway->error
               ? ntl_note(gateway->error, status, "%s", reason)
               : status;
}

void ntl_extensions_close(ntl_world *world)
{
    for (ntl_extension_state *own; (own = world->extensions);) {
        if (own->extension->close) {
            own->extension->close(&world->context, own->state);
        }
        /* It may have opened another while it closed. */
        ntl_extension_state **link = &world->extensions;
        while (*link != own) {
            link = &(*link)->older;
        }
        *link = own->older;
        ntl_release(&world->context.allocator, own, bytes_of(own->extension));
    }
}
