#include "storage/prototypes.h"

#include <ntl/compiled_prototypes.h>

void *ntl_body_prototype_value(const ntl_context *context, ntl_id prototype, ntl_id component)
{
    return (void *)ntl_prototype_value(ntl_storage_of(context)->schema, prototype, component);
}

bool ntl_body_isa(const ntl_context *context, ntl_id prototype, ntl_id base)
{
    return ntl_isa(ntl_storage_of(context)->schema, prototype, base);
}

ntl_id ntl_body_find_prototype(ntl_context *context, const ntl_string *name)
{
    return ntl_prototype_named(context, name->bytes, name->length);
}

const ntl_string *ntl_body_prototype_name(const ntl_context *context, ntl_id prototype,
                                          ntl_string *room)
{
    const char *name = ntl_name_of(ntl_storage_of(context)->schema, prototype);
    *room = (ntl_string){(uint32_t)strlen(name), 0, name};
    return room;
}
