/* An app's beginning and end, and the small calls in between. loop.c has its turns. */

#include "app.h"

#include "base/paths.h"

#include <ntl/ntl.h>

#include <time.h>

enum {
    DEFAULT_WIDTH = 640,
    DEFAULT_HEIGHT = 360,
    DEFAULT_TICK_RATE = 60,
    LONGEST_SIDE = 8192,
    LARGEST_SCALE = 16,
    FASTEST_TICK_RATE = 1000
};

static bool is_zero(const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    return at[0] == 0 && memcmp(at, at + 1, size - 1) == 0;
}

static const char *flaw_of(const ntl_app_desc *desc)
{
    if (!desc->world.schema) {
        return "world.schema is NULL";
    }
    if (desc->width < 0 || desc->height < 0 || desc->width > LONGEST_SIDE ||
        desc->height > LONGEST_SIDE) {
        return "the width and the height must be from 1 to 8192";
    }
    if (desc->scale < 0 || desc->scale > LARGEST_SCALE) {
        return "the scale must be from 1 to 16";
    }
    if (desc->tick_rate != 0 && !(desc->tick_rate >= 1 && desc->tick_rate <= FASTEST_TICK_RATE)) {
        return "the tick rate must be from 1 to 1000";
    }
    if (desc->record && desc->replay) {
        return "a replay cannot be recorded";
    }
    if (desc->drawn_frames && !desc->frames) {
        return "--drawn-frames needs --frames";
    }
    return is_zero(desc->reserved, sizeof desc->reserved) ? NULL : "`reserved` is not zero";
}

static void fill_defaults(ntl_app_desc *desc, const ntl_launch *launch)
{
    desc->title = desc->title ? desc->title : desc->world.schema->assembly;
    desc->width = desc->width ? desc->width : DEFAULT_WIDTH;
    desc->height = desc->height ? desc->height : DEFAULT_HEIGHT;
    desc->tick_rate = desc->tick_rate != 0 ? desc->tick_rate : DEFAULT_TICK_RATE;
    if (!desc->world.seed && !desc->frames && !launch->has_seed) {
        /* Short enough to be typed after --seed. */
        desc->world.seed = (uint32_t)((uint64_t)time(NULL) ^ SDL_GetPerformanceCounter());
    }
}

static bool find_folder(ntl_app *app)
{
    if (!app->desc.beside_program) {
        return true;
    }
    char *home = SDL_GetBasePath();
    if (!home) {
        return ntl_app_fail(app, "cannot find the program's folder: %s", SDL_GetError());
    }
    app->desc.folder = app->folder = ntl_path_from(home, app->desc.folder ? app->desc.folder : "");
    SDL_free(home);
    return app->folder || ntl_app_fail(app, "cannot start: out of memory");
}

static bool open_world(ntl_app *app)
{
    ntl_world_desc desc = app->desc.world;
    desc.log = ntl_notices_take;
    desc.log_user = &app->notices;
    app->world = ntl_world_create(&desc);
    app->gateway = app->world ? ntl_world_gateway(app->world) : NULL;
    return app->world != NULL;
}

static bool open_input(ntl_app *app, const ntl_launch *launch)
{
    ntl_input *input = &app->input;
    if (!ntl_input_open(input, app->world, app->desc.folder, &app->notices)) {
        return false;
    }
    if (!launch->bindings && !app->desc.bindings) {
        return true;
    }
    /* The game's own file says which context is first, however a player has ordered theirs. */
    const char *own = app->desc.bindings;
    return ntl_input_load_from(input, own ? app->desc.folder : NULL,
                               own ? own : launch->bindings) == NTL_OK &&
           ntl_input_push(input, input->bindings->contexts[0].name) == NTL_OK &&
           (!own || !launch->bindings ||
            ntl_input_load_from(input, NULL, launch->bindings) == NTL_OK);
}

static bool open_recording(ntl_app *app)
{
    if (!app->desc.replay) {
        return !app->desc.record || ntl_record(app->gateway, app->desc.record) == NTL_OK;
    }
    /* The recording has the intents, and any more would make the world diverge. */
    app->input.is_muted = true;
    app->input.messenger.gateway = NULL;
    app->desc.input = NULL;
    app->desc.update = NULL;
    ntl_playback_desc desc = {.path = app->desc.replay};
    return ntl_playback_open(app->gateway, &desc, &app->playback) == NTL_OK;
}

static bool spawn_main(ntl_app *app)
{
    const char *name = app->desc.main;
    if (!name) {
        return true;
    }
    ntl_id id = ntl_find_id(app->desc.world.schema, name);
    if (id < NTL_FIRST_PROTOTYPE || id >= NTL_FIRST_VIEW) {
        return ntl_app_fail(app, "cannot start: the game has no `.entity %s` to spawn", name);
    }
    return ntl_spawn(app->gateway, id) != 0;
}

static bool start(ntl_app *app, const ntl_launch *launch)
{
    ntl_app_desc *desc = &app->desc;
    if (!find_folder(app) || (launch->prepare && !launch->prepare(desc, launch->data))) {
        return false;
    }
    const char *flaw = flaw_of(desc);
    if (flaw) {
        return ntl_app_fail(app, "cannot start: %s", flaw);
    }
    fill_defaults(desc, launch);
    if (!open_world(app) || !ntl_window_open(&app->window, desc, &app->notices) ||
        !open_input(app, launch)) {
        return false;
    }
    app->canvas.renderer = app->content.renderer = app->window.renderer;
    app->canvas.width = desc->width;
    app->canvas.height = desc->height;
    app->content.gateway = app->gateway;
    app->content.notices = &app->notices;
    app->content.folders.game = desc->folder;
    ntl_app_note_mods(app, desc->world.schema);
    if (!ntl_app_start_trace(app) || !ntl_parts_open(app) || !spawn_main(app)) {
        return false;
    }

    app->initialized = !desc->initialize || desc->initialize(app, desc->user);
    if (!app->initialized && !app->failed) {
        ntl_app_fail(app, "%s could not start", desc->title);
    }
    if (!app->initialized || !open_recording(app) || !ntl_app_open_reloader(app)) {
        return false;
    }
    ntl_parts_start(app);
    return true;
}

ntl_app *ntl_app_open(const ntl_app_desc *desc, const ntl_launch *launch)
{
    const ntl_app_desc nothing = {0};
    desc = desc ? desc : &nothing;
    ntl_app *app = calloc(1, sizeof *app);
    if (!app || !ntl_notices_open(&app->notices, &desc->world)) {
        ntl_log_directly(&desc->world, "cannot start: out of memory");
        free(app);
        return NULL;
    }
    app->desc = *desc;
    if (!start(app, launch)) {
        ntl_app_destroy(app);
        return NULL;
    }
    return app;
}

ntl_app *ntl_app_create(const ntl_app_desc *desc)
{
    return ntl_app_open(desc, &(ntl_launch){0});
}

int ntl_app_destroy(ntl_app *app)
{
    if (!app) {
        return EXIT_FAILURE;
    }
    if (app->turns) {
        ntl_app_finish(app);
        if (app->desc.screenshot && ntl_app_screenshot(app, app->desc.screenshot) != NTL_OK) {
            app->failed = true;
        }
    }
    ntl_app_close_reloader(app);
    ntl_playback_close(app->playback);
    if (app->initialized && app->desc.record && ntl_record_stop(app->gateway) != NTL_OK) {
        app->failed = true;
    }
    if (app->initialized && app->desc.destroy) {
        app->desc.destroy(app, app->desc.user);
    }
    ntl_parts_close(app);
    ntl_world_destroy(app->world);
    while (app->watchers) {
        ntl_watcher *watcher = app->watchers;
        app->watchers = watcher->next;
        ntl_watch_close(&watcher->file);
        free(watcher);
    }
    ntl_input_close(&app->input);
    ntl_content_close(&app->content);
    ntl_canvas_close(&app->canvas);
    ntl_notices_close(&app->notices);
    ntl_window_close(&app->window);
    int status = app->failed ? EXIT_FAILURE : EXIT_SUCCESS;
    free(app->path);
    free(app->mods);
    free(app->folder);
    free(app);
    return status;
}

bool ntl_app_resize(ntl_app *app, int32_t width, int32_t height)
{
    if (width == app->canvas.width && height == app->canvas.height) {
        return true;
    }
    ntl_canvas_resize(&app->canvas, width, height);
    app->desc.width = width;
    app->desc.height = height;
    if (!ntl_window_resize(&app->window, &app->desc, &app->notices)) {
        app->failed = app->quitting = true;
        return false;
    }
    return true;
}

ntl_world *ntl_app_world(ntl_app *app)
{
    return app->world;
}

ntl_gateway *ntl_app_gateway(ntl_app *app)
{
    return app->gateway;
}

ntl_input *ntl_app_input(ntl_app *app)
{
    return &app->input;
}

ntl_content *ntl_app_content(ntl_app *app)
{
    return &app->content;
}

const char *ntl_app_path(ntl_app *app, const char *name)
{
    char *path = name ? ntl_path_from(app->desc.folder, name) : NULL;
    if (!path) {
        ntl_app_log(app, NTL_LOG_ERROR, "%s", name ? "out of memory for a path" : "a name is NULL");
    }
    free(app->path);
    app->path = path;
    return path;
}

const ntl_app_desc *ntl_app_descriptor(const ntl_app *app)
{
    return &app->desc;
}

bool ntl_app_is_demo(const ntl_app *app)
{
    return app->desc.demo;
}

bool ntl_app_is_replay(const ntl_app *app)
{
    return app->desc.replay != NULL;
}

uint64_t ntl_app_seed(const ntl_app *app)
{
    return app->desc.world.seed;
}

double ntl_app_time(const ntl_app *app)
{
    return (double)app->steps / app->desc.tick_rate;
}

double ntl_app_tick_fraction(const ntl_app *app)
{
    return app->desc.frames || app->paused ? 1 : fmin(app->owed * app->desc.tick_rate, 1);
}

void ntl_app_quit(ntl_app *app)
{
    app->quitting = true;
}

bool ntl_app_fail(ntl_app *app, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ntl_notices_add_list(&app->notices, NTL_LOG_ERROR, format, arguments);
    va_end(arguments);
    app->failed = app->quitting = true;
    return false;
}

void ntl_app_set_paused(ntl_app *app, bool paused)
{
    app->paused = paused;
}

bool ntl_app_is_paused(const ntl_app *app)
{
    return app->paused;
}

ntl_status ntl_app_screenshot(ntl_app *app, const char *path)
{
    return ntl_window_screenshot(&app->window, path, app->gateway, &app->notices);
}

ntl_app_timing ntl_app_read_timing(const ntl_app *app)
{
    return app->timing;
}

void ntl_app_log(ntl_app *app, ntl_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ntl_notices_add_list(&app->notices, level, format, arguments);
    va_end(arguments);
}

const char *ntl_app_log_line(const ntl_app *app, size_t index, ntl_log_level *level)
{
    const ntl_notice_list *shown = &app->notices.shown;
    if (index >= shown->count) {
        return NULL;
    }
    if (level) {
        *level = shown->items[index].level;
    }
    return shown->items[index].text;
}

void ntl_app_clear_log(ntl_app *app)
{
    ntl_notices_clear(&app->notices);
}

ntl_status ntl_app_watch(ntl_app *app, const char *path, ntl_watch_function *changed, void *user)
{
    if (!path || !changed) {
        return ntl_complain(&app->notices, NTL_INVALID,
                            "the path to watch or its callback is NULL");
    }
    ntl_watcher *watcher = malloc(sizeof *watcher);
    ntl_watch file;
    if (!watcher || !ntl_watch_open(&file, NULL, path)) {
        free(watcher);
        return ntl_complain(&app->notices, NTL_NO_MEMORY, "out of memory to watch %s", path);
    }
    *watcher = (ntl_watcher){app->watchers, file, changed, user};
    app->watchers = watcher;
    return NTL_OK;
}
