/* Shows the shapes and contacts of physics while an entity has PhysicsDebug. */

#include "kit.h"

#include <ntl/physics.h>
#include <ntl/sdl/picture.h>

typedef struct pen {
    ntl_canvas *canvas;
    ntl_draw_view view;
} pen;

static ntl_vec2 to_picture(ntl_draw_view view, ntl_vec2 point)
{
    return (ntl_vec2){(point.x - view.corner.x) * view.zoom, (point.y - view.corner.y) * view.zoom};
}

static void draw_line(void *user, ntl_vec2 from, ntl_vec2 to, uint32_t rgb)
{
    const pen *with = user;
    ntl_draw_line(with->canvas, to_picture(with->view, from), to_picture(with->view, to), 1,
                  ntl_rgb(rgb));
}

static void draw_lines(ntl_app *app, void *state, ntl_canvas *canvas, const ntl_frame *frame)
{
    (void)state;
    ntl_physics_draw(frame, draw_line, &(pen){canvas, ntl_draw_read_view(app)});
}

const ntl_app_part *ntl_kit_physics_part(void)
{
    static const ntl_app_part part = {.draw = draw_lines};
    return &part;
}
