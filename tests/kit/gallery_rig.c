#include "gallery_rig.h"

#include "sdl/app.h"

#include <SDL_image.h>
#include <sys/stat.h>

static void keep_event(ntl_app *app, void *user, const ntl_event *event)
{
    (void)app;
    const Gallery_Finished *finished = Gallery_as_Finished(event);
    if (finished) {
        note(((rig *)user)->heard, "%s@%d", finished->Clip, (int)event->tick);
    }
}

int gallery_prepare(void **state)
{
    int failed = rig_prepare(state);
    if (!failed) {
        rig *stage = *state;
        stage->desc.world.schema = &Gallery_schema;
        stage->desc.parts[0] = ntl_draw_part();
        stage->desc.event = keep_event;
        write_text("quarters.xpm", "/* XPM */\nstatic char *a[] = {\n\"2 2 4 1\",\n"
                                   "\"r c #FF0000\",\n\"g c #00FF00\",\n\"b c #0000FF\",\n"
                                   "\"w c #FFFFFF\",\n\"rg\",\n\"bw\"};\n");
    }
    return failed;
}

int gallery_open(void **state)
{
    int failed = gallery_prepare(state);
    if (!failed) {
        rig_start(*state);
    }
    return failed;
}

ntl_entity put(rig *stage, ntl_id prototype, float x, float y)
{
    return ntl_spawn_with(stage->gateway, prototype,
                          (ntl_initializer[]){NTL_FIELD(Std_Transform, Position, {x, y})}, 1);
}

void write_plain_image(const char *path, int side, uint32_t rgb)
{
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, side, side, 32, SDL_PIXELFORMAT_RGB888);
    assert_non_null(image);
    SDL_FillRect(image, NULL, rgb);
    assert_int_equal(IMG_SavePNG(image, "new"), 0);
    assert_int_equal(rename("new", path), 0);
    SDL_FreeSurface(image);
}

void make_folder(const char *path)
{
    mkdir(path, 0777);
}

/* In lockstep a picture shows its tick's end. For this one, the app is in real time. */
static void leave_lockstep(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame)
{
    (void)user;
    (void)canvas;
    (void)frame;
    app->desc.frames = 0;
    app->owed = 0.5 / app->desc.tick_rate;
}

static void return_to_lockstep(rig *stage, ntl_canvas *canvas)
{
    (void)canvas;
    stage->app->desc.frames = stage->desc.frames;
    stage->app->desc.draw_under = NULL;
}

void shoot_half_way(rig *stage)
{
    stage->app->desc.draw_under = leave_lockstep;
    rig_shoot(stage, return_to_lockstep);
}

SDL_Rect lit_bounds(const rig *stage)
{
    SDL_Rect bounds = {0};
    for (int y = 0; y < stage->picture->h; y++) {
        for (int x = 0; x < stage->picture->w; x++) {
            if (pixel_at(stage, x, y) != BLACK) {
                SDL_UnionRect(&bounds, &(SDL_Rect){x, y, 1, 1}, &bounds);
            }
        }
    }
    return bounds;
}
