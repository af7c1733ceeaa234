/* State that a library of native handlers keeps for each world, such as a physics engine's. It
 * needs no global and no wiring by the host, so it is there in `.test` blocks too. It is no part
 * of a save, and a load leaves it alone. */
#ifndef NTL_EXTENSION_H
#define NTL_EXTENSION_H

#include <ntl/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Its address names the state, so make it static. Zero means the default. */
typedef struct ntl_extension {
    size_t size;
    /* Fills in the zeroed state, or returns why it cannot. May be NULL. */
    ntl_status (*open)(ntl_context *context, void *state);
    /* Runs on the worker once the world's last entity is gone, newest state first. May be NULL. */
    void (*close)(ntl_context *context, void *state);
    uint64_t reserved[4]; /* must be zero */
} ntl_extension;

/* Only inside the call that was given the context. This world's state, which is made on first use,
 * belongs to the world, never moves, and is aligned for any type. NULL for an invalid
 * `extension`, if memory runs out or if `open` fails; ntl_context_error says which. */
NTL_API void *ntl_context_extension(ntl_context *context, const ntl_extension *extension);

/* The gateway's thread, for a library whose calls report as the runtime's do. The first logs a
 * line. The second sets what ntl_gateway_error says, cut to 1,023 bytes, and returns `status`.
 * Neither keeps the text. */
NTL_API void ntl_gateway_log(ntl_gateway *gateway, ntl_log_level level, const char *line);
NTL_API ntl_status ntl_gateway_fail(ntl_gateway *gateway, ntl_status status, const char *reason);

#ifdef __cplusplus
}
#endif

#endif
