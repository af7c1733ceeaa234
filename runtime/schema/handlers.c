#include "schema/handlers.h"

const ntl_handler *ntl_handlers_of(const ntl_schema *schema, ntl_id component, uint32_t *count)
{
    uint32_t index = component - NTL_FIRST_COMPONENT;
    *count = index < schema->component_count ? schema->components[index].handler_count : 0;
    return *count ? &schema->handlers[schema->components[index].first_handler] : NULL;
}

void ntl_take_code(ntl_handler *handler, const ntl_handler *compiled)
{
    ntl_handler declared = *handler;
    *handler = *compiled;
    handler->order = declared.order;
    handler->on = declared.on;
    handler->on_component = declared.on_component;
    handler->file = declared.file;
    handler->line = declared.line;
}

const ntl_handler *ntl_find_same_handler(const ntl_schema *schema, const ntl_handler *handler)
{
    uint32_t count;
    const ntl_handler *own = ntl_handlers_of(schema, handler->component, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (ntl_is_same_handler(&own[i], handler)) {
            return &own[i];
        }
    }
    return NULL;
}

bool ntl_has_compiled_counterpart(const ntl_schema *built, const ntl_handler *handler)
{
    uint32_t count;
    const ntl_handler *own = ntl_handlers_of(built, handler->component, &count);
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        any |= own[i].message == handler->message && own[i].function && !own[i].native;
    }
    return any;
}
