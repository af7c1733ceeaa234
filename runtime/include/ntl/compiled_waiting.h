/* How compiled code keeps and restores its values: see <ntl/body_waiting.h>. Games do not include
 * this. */
#ifndef NTL_COMPILED_WAITING_H
#define NTL_COMPILED_WAITING_H

#include <ntl/body_waiting.h>
#include <ntl/compiled_values.h>

/* The first node is the type. */
typedef struct ntl_kept_type {
    const ntl_wait_node *nodes;
    const void *const *addresses; /* of its constants */
} ntl_kept_type;

/* For nil, booleans, numbers, entities, prototypes and vec2, which need no heap. */
NTL_INLINE_SMALL ntl_kept ntl_keep_plain(ntl_value value)
{
    return (ntl_kept){(uint32_t)value.kind, 0, {value.as.integer}};
}

NTL_API ntl_kept ntl_keep_value(ntl_context *context, ntl_value value, const ntl_kept_type *type);

/* These take the next value of the frame. Their kind is NTL_KIND_COUNT, with an error, if it does
 * not fit. */
NTL_API ntl_value ntl_restore_plain(ntl_context *context, uint32_t kinds);
NTL_API ntl_value ntl_restore_value(ntl_context *context, const ntl_kept_type *type);

/* A copy of the reply, or nil. `wanted` may be zero for any message. Fails as those above. */
NTL_API ntl_value ntl_restore_reply(ntl_context *context, ntl_id wanted);

#endif
