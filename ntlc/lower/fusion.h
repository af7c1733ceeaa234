/* Writes the prototypes' commonest pipes as one function each, so that a delivery makes one call
 * and the C compiler optimizes across its handlers. */
#ifndef NTLC_FUSION_H
#define NTLC_FUSION_H

#include "model.h"
#include "text.h"

/* `bodies` names each handler's compiled function, or is NULL for it. Adds to the `initializers`
 * of the handlers that begin a fused pipe. */
void fuse_pipes(const struct schema *schema, const char *const *bodies, const char **initializers,
                struct text *output);

#endif
