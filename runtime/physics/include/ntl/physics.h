/* ntl::physics needs no call from the host: a schema includes std/physics.ntl, and the program
 * links the library. This header is for its debug drawing, and for worlds without generated C. */
#ifndef NTL_PHYSICS_H
#define NTL_PHYSICS_H

#include <ntl/description.h>
#include <ntl/gateway.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any thread. The handlers and functions of std/physics.ntl, shapes.ntl and joints.ntl, for the
 * `natives` of an ntl_schema_desc. The array lasts as long as the program. */
NTL_API const ntl_native *ntl_physics_natives(size_t *count);

/* Draws one line, in the game's units. `rgb` is 0xRRGGBB. */
typedef void ntl_physics_line_function(void *user, ntl_vec2 from, ntl_vec2 to, uint32_t rgb);

/* Any thread, while `frame` is valid; it reads nothing else, so the worker may be running. Draws
 * the shapes, joints and contacts of that tick, or nothing if no entity had PhysicsDebug. Returns
 * NTL_INVALID if `frame` or `line` is NULL, and NTL_MISMATCH if the frame's schema does not include
 * this release's std/physics.ntl. */
NTL_API ntl_status ntl_physics_draw(const ntl_frame *frame, ntl_physics_line_function *line,
                                    void *user);

#ifdef __cplusplus
}
#endif

#endif
