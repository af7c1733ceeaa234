/* Changes of owned values, with the references that Lua holds. Most are in <ntl/body_growing.h>. */
#ifndef NTL_DISPATCH_GROWING_H
#define NTL_DISPATCH_GROWING_H

#include "dispatch/delivery.h"
#include "storage/owned.h"

/* An owned copy of a value, in a block of its own; or NULL, with the reason in the context. */
void *ntl_copy_to_block(ntl_context *context, const char *place, const ntl_type *type,
                        const void *value);

/* Releases such a copy, or what is left of it. */
void ntl_release_block(ntl_context *context, const ntl_type *type, void *copy);

/* The status of the latest call of <ntl/body_growing.h> that failed. */
ntl_status ntl_growing_failure(const ntl_context *context);

/* Words the error for more than NTL_MAX_GROWING_COUNT `things`. */
NTL_COLD bool ntl_refuse_count(ntl_context *context, const char *place, const char *things);

/* ntl_context_send or _forward, for a message that grows and has passed its check. */
ntl_status ntl_send_growing(ntl_context *context, ntl_entity entity, ntl_id message, void *value,
                            size_t size, ntl_send_function *deliver);

/* For C that is about to get a pointer to those bytes of the globals. */
void ntl_show_growing_globals(ntl_context *context, size_t offset, size_t size);

/* Closes the gaps of an owned map. False in a runaway. */
bool ntl_close_gaps(ntl_context *context, const ntl_type *type, ntl_growing *map);

#endif
