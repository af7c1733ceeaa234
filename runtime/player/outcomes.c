#include "outcomes.h"

#include "base/unicode.h"

#include <ntl/context.h>
#include <ntl/reload.h>

#include <stdlib.h>
#include <string.h>

enum {
    ERROR_BYTES = 1024
};

const ntl_field *ntl_field_of_kind(const ntl_type *type, const char *name, ntl_kind kind)
{
    const ntl_field *field = type ? ntl_find_field(type, name) : NULL;
    return field && field->type->kind == kind ? field : NULL;
}

const void *ntl_read_named(const ntl_type *type, const void *record, const char *name,
                           ntl_kind kind)
{
    const ntl_field *field = ntl_field_of_kind(type, name, kind);
    return field ? (const char *)record + field->offset : NULL;
}

static void store_named(const ntl_type *type, void *record, const ntl_named_value *values)
{
    for (; values->name; values++) {
        const ntl_field *field = ntl_field_of_kind(type, values->name, values->kind);
        if (field) {
            memcpy((char *)record + field->offset, values->value, field->type->size);
        }
    }
}

void ntl_fill_named(const ntl_type *type, void *record, const ntl_named_value *values)
{
    memcpy(record, type->defaults, type->size);
    store_named(type, record, values);
}

const void *ntl_read_named_global(ntl_context *context, const char *name, ntl_kind kind,
                                  const ntl_type **type)
{
    const ntl_field *field = ntl_field_of_kind(ntl_context_schema(context)->globals, name, kind);
    *type = field ? field->type : NULL;
    return field ? ntl_context_globals_at(context, field->offset, field->type->size) : NULL;
}

void ntl_set_named_global(ntl_app *app, const char *name, ntl_kind kind, const void *value,
                          size_t size)
{
    const ntl_schema *schema = ntl_gateway_schema(ntl_app_gateway(app));
    const ntl_field *field = schema ? ntl_field_of_kind(schema->globals, name, kind) : NULL;
    if (field) {
        ntl_set_global(ntl_app_gateway(app), (uint32_t)(field - schema->globals->fields), value,
                       size);
    }
}

ntl_text ntl_as_text(const char *text)
{
    return (ntl_text){.count = (uint32_t)strlen(text), .bytes = text};
}

/* A field takes only UTF-8, and an error may be cut short or quote a path in any encoding. */
static void copy_as_utf8(char to[ERROR_BYTES], const char *from)
{
    size_t used = 0;
    for (size_t left = strlen(from); left && used + sizeof(uint32_t) < ERROR_BYTES;) {
        size_t length = ntl_utf8_decode(from, left, &(uint32_t){0});
        memcpy(to + used, length ? from : "?", length ? length : 1);
        length += !length;
        used += length;
        from += length;
        left -= length;
    }
    to[used] = '\0';
}

void ntl_broadcast_outcome(ntl_app *app, const char *message, const char *error,
                           const ntl_named_value *values)
{
    char reason[ERROR_BYTES];
    copy_as_utf8(reason, error ? error : "");
    ntl_gateway *gateway = ntl_app_gateway(app);
    const ntl_schema *schema = ntl_gateway_schema(gateway);
    ntl_id id = schema ? ntl_find_id(schema, message) : 0;
    const ntl_type *type = id ? ntl_type_of(schema, id) : NULL;
    void *record = type ? malloc(type->size) : NULL;
    if (!record) {
        ntl_app_log(app, NTL_LOG_ERROR, "cannot broadcast %s", message);
        return;
    }
    const ntl_text text = ntl_as_text(reason);
    ntl_fill_named(type, record, values);
    store_named(type, record,
                (ntl_named_value[]){{"Ok", NTL_KIND_BOOL, &(bool){!error}},
                                    {"Error", NTL_KIND_GROWING_STRING, &text},
                                    {0}});
    ntl_broadcast(gateway, 0, id, record, type->size);
    free(record);
}
