/* Reaching the declarations of std/app.ntl by name, since a reload or a mod may move them. */
#ifndef NTL_PLAYER_OUTCOMES_H
#define NTL_PLAYER_OUTCOMES_H

#include <ntl/growing.h>
#include <ntl/sdl.h>

/* A list of these ends with a zeroed one. */
typedef struct ntl_named_value {
    const char *name;
    ntl_kind kind;
    const void *value;
} ntl_named_value;

/* NULL if `type` is, or has no field of that name and kind. */
const ntl_field *ntl_field_of_kind(const ntl_type *type, const char *name, ntl_kind kind);

/* That field of `record`, or NULL likewise. */
const void *ntl_read_named(const ntl_type *type, const void *record, const char *name,
                           ntl_kind kind);

/* Gives `record` its defaults and then the values, whose memory it shares. */
void ntl_fill_named(const ntl_type *type, void *record, const ntl_named_value *values);

/* A field of the globals with its type, or NULL. Only on the worker, and only to read. */
const void *ntl_read_named_global(ntl_context *context, const char *name, ntl_kind kind,
                                  const ntl_type **type);

/* As ntl_set_global. Does nothing if there is no such field. */
void ntl_set_named_global(ntl_app *app, const char *name, ntl_kind kind, const void *value,
                          size_t size);

ntl_text ntl_as_text(const char *text);

/* Broadcasts a message with these values. If it has `Ok` and `Error`, they follow from `error`,
 * which is NULL after a success. */
void ntl_broadcast_outcome(ntl_app *app, const char *message, const char *error,
                           const ntl_named_value *values);

#endif
