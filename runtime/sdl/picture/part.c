/* The part of an app that draws std/draw.ntl. After each tick it has the worker fill one of three
 * lists, and it draws the newest that is sure to be finished. */
#include "gathering.h"
#include "render.h"
#include "sdl/app.h"

#include <ntl/sdl/picture.h>

#include <stdlib.h>
#include <string.h>

enum {
    LISTS = 3 /* one that is drawn, one that is next, and one that is being filled */
};

typedef struct drawing {
    ntl_gather gather;
    ntl_renderer renderer;
    ntl_item_list lists[LISTS];
    SDL_mutex *lock;
    uint64_t numbers[LISTS]; /* under the lock; zero for a list that is not finished */
    size_t shown;            /* under the lock, for the worker */

    const char *folder;
    uint64_t requests;
    ntl_window_fields window; /* as it was last applied */
    bool has_complained;
} drawing;

/* The state is small, so that an app whose game draws nothing pays nothing. */
typedef struct part_state {
    drawing *own;
    ntl_gather_sources sources;
} part_state;

typedef struct request {
    drawing *own;
    uint64_t number;
    ntl_vec2 size;
    double seconds;
} request;

static void fill_list(ntl_context *context, void *data)
{
    const request *asked = data;
    drawing *own = asked->own;
    SDL_LockMutex(own->lock);
    size_t first = (own->shown + 1) % LISTS;
    size_t second = (own->shown + 2) % LISTS;
    size_t oldest = own->numbers[first] <= own->numbers[second] ? first : second;
    own->numbers[oldest] = 0;
    SDL_UnlockMutex(own->lock);

    ntl_gather_run(&own->gather, context, &own->lists[oldest], asked->size, asked->seconds);

    SDL_LockMutex(own->lock);
    own->numbers[oldest] = asked->number;
    SDL_UnlockMutex(own->lock);
}

static void ask_for_list(ntl_app *app, drawing *own, double seconds)
{
    const request asked = {own, ++own->requests, ntl_canvas_size(&app->canvas), seconds};
    ntl_observe(app->gateway, fill_list, &asked, sizeof asked);
}

static void apply_window(ntl_app *app, drawing *own, const ntl_window_fields *wanted)
{
    ntl_window *window = &app->window;
    if (!ntl_app_resize(app, (int32_t)wanted->Size.x, (int32_t)wanted->Size.y)) {
        return;
    }
    app->desc.background = ntl_color_of(wanted->Background);
    window->is_fitted = wanted->Scaling == NTL_SCALING_FIT;
    window->is_smooth = wanted->Smooth;
    /* Only a change counts, since the command line and Alt+Enter have a say too. */
    if (wanted->Fullscreen != own->window.Fullscreen) {
        ntl_window_set_fullscreen(window, wanted->Fullscreen);
    }
    if (strcmp(wanted->Title, own->window.Title) != 0) {
        SDL_SetWindowTitle(window->handle, wanted->Title[0] ? wanted->Title : app->desc.title);
    }
    own->window = *wanted;
}

/* Shows the newest finished list up to that number. */
static void take_list(ntl_app *app, drawing *own, uint64_t number)
{
    SDL_LockMutex(own->lock);
    size_t before = own->shown;
    for (size_t i = 0; i < LISTS; i++) {
        if (own->numbers[i] <= number && own->numbers[i] > own->numbers[own->shown]) {
            own->shown = i;
        }
    }
    SDL_UnlockMutex(own->lock);
    const ntl_item_list *list = &own->lists[own->shown];
    if (own->shown == before) {
        return;
    }
    for (const ntl_item *item = list->items; list->count && item < list->items + list->count;
         item++) {
        if (item->kind == NTL_ITEM_QUAD && item->quad.image) {
            ntl_images_load(&own->gather.images, item->quad.image, &app->content);
        }
    }
    if (list->has_window) {
        apply_window(app, own, &list->window);
    }
    if (list->is_incomplete && !own->has_complained) {
        ntl_app_log(app, NTL_LOG_ERROR, "out of memory for all that is in the picture");
    }
    own->has_complained = list->is_incomplete;
}

static void join_sheets(ntl_context *context, void *data)
{
    drawing *own = data;
    ntl_gather *gather = &own->gather;
    gather->sheets = ntl_sheets_of(context);
    gather->now = ntl_context_now(context);
    if (gather->sheets) {
        gather->sheets->folder = own->folder;
        gather->sheets->notices = gather->notices;
    }
}

static void free_drawing(drawing *own)
{
    ntl_renderer_close(&own->renderer);
    ntl_gather_free(&own->gather);
    for (size_t i = 0; i < LISTS; i++) {
        ntl_items_free(&own->lists[i]);
    }
    SDL_DestroyMutex(own->lock);
    free(own);
}

static drawing *make_drawing(ntl_app *app, const ntl_gather_sources *sources)
{
    drawing *own = calloc(1, sizeof *own);
    if (own) {
        own->folder = app->desc.folder;
        own->gather.notices = &app->notices;
        own->lock = SDL_CreateMutex();
        own->gather.sources = sources;
        if (own->lock && ntl_renderer_open(&own->renderer, &app->canvas, &app->content) &&
            ntl_inspect(app->gateway, join_sheets, own) == NTL_OK && own->gather.sheets) {
            return own;
        }
        free_drawing(own);
    }
    ntl_app_fail(app, "cannot draw: out of memory");
    return NULL;
}

static void adopt(ntl_app *app, void *state, const ntl_schema *schema)
{
    part_state *part = state;
    if (!part->own && ntl_schema_draws(schema)) {
        part->own = make_drawing(app, &part->sources);
    }
}

static drawing *drawing_of(void *state)
{
    return state ? ((part_state *)state)->own : NULL;
}

/* So that the window has its size, and the images theirs, before the first turn. */
static void start(ntl_app *app, void *state)
{
    drawing *own = drawing_of(state);
    if (own) {
        ask_for_list(app, own, 0);
        ntl_flush(app->gateway);
        take_list(app, own, own->requests);
    }
}

static void follow_tick(ntl_app *app, void *state)
{
    if (drawing_of(state)) {
        ask_for_list(app, drawing_of(state), 1 / app->desc.tick_rate);
    }
}

static void take_frame(ntl_app *app, void *state, const ntl_frame *frame)
{
    (void)frame;
    drawing *own = drawing_of(state);
    if (!own) {
        return;
    }
    /* A menu, an edit or a load shows even without a tick. */
    if (app->paused) {
        ask_for_list(app, own, 0);
    }
    /* A tick that runs beside the drawing ends now before it and now after. To take its list when
     * it happens to be there would make motion stutter. */
    bool waits =
        app->desc.frames || app->paused || app->playback || app->desc.world.threading == NTL_INLINE;
    if (waits) {
        ntl_flush(app->gateway);
    }
    take_list(app, own, waits || !own->requests ? own->requests : own->requests - 1);
}

static void draw(ntl_app *app, void *state, ntl_canvas *canvas, const ntl_frame *frame)
{
    (void)canvas;
    (void)frame;
    drawing *own = drawing_of(state);
    if (own) {
        ntl_render(&own->renderer, &own->lists[own->shown], (float)ntl_app_tick_fraction(app));
    }
}

static void restore(ntl_app *app, void *state)
{
    (void)app;
    if (drawing_of(state)) {
        ntl_labels_drop(&drawing_of(state)->renderer.labels, UINT64_MAX);
    }
}

static void refresh(ntl_app *app, void *state)
{
    drawing *own = drawing_of(state);
    if (!own) {
        return;
    }
    ntl_images_measure(&own->gather.images);
    ntl_sheets_refresh(own->gather.sheets);
    if (ntl_fonts_refresh(&own->renderer.labels.fonts)) {
        restore(app, state);
    }
}

static void close_part(ntl_app *app, void *state)
{
    if (drawing_of(state)) {
        ntl_flush(app->gateway);
        free_drawing(drawing_of(state));
    }
}

const ntl_app_part *ntl_draw_part(void)
{
    static const ntl_app_part part = {.size = sizeof(part_state),
                                      .start = start,
                                      .adopt = adopt,
                                      .frame = take_frame,
                                      .draw = draw,
                                      .refresh = refresh,
                                      .restore = restore,
                                      .close = close_part,
                                      .tick = follow_tick};
    return &part;
}

bool ntl_draw_add_source(ntl_app *app, ntl_gather_source *source, void *user)
{
    part_state *part = ntl_app_part_state(app, ntl_draw_part());
    if (!part || part->sources.count == NTL_MOST_GATHER_SOURCES) {
        return false;
    }
    /* The worker reads them. */
    ntl_flush(app->gateway);
    part->sources.items[part->sources.count++] = (ntl_gather_entry){source, user};
    return true;
}

ntl_draw_view ntl_draw_read_view(ntl_app *app)
{
    const drawing *own = drawing_of(ntl_app_part_state(app, ntl_draw_part()));
    if (!own || !own->lists[own->shown].has_camera) {
        return (ntl_draw_view){.zoom = 1};
    }
    const ntl_item_list *list = &own->lists[own->shown];
    ntl_viewpoint view = ntl_viewpoint_at(list, (float)ntl_app_tick_fraction(app));
    ntl_vec2 origin = ntl_origin_of(list, view, (ntl_vec2){1, 1}, ntl_canvas_size(&app->canvas));
    return (ntl_draw_view){{-origin.x / view.zoom, -origin.y / view.zoom}, view.zoom};
}

ntl_draw_counts ntl_draw_read_counts(ntl_app *app)
{
    const drawing *own = drawing_of(ntl_app_part_state(app, ntl_draw_part()));
    if (!own) {
        return (ntl_draw_counts){0};
    }
    return (ntl_draw_counts){.listed = own->lists[own->shown].count,
                             .quads = own->renderer.batch.quads,
                             .batches = own->renderer.batch.batches,
                             .texts = own->renderer.labels.renderings};
}
