/* One turn of an app: input, the steps that are due, a picture, and the world's events.
 *
 * In real time, ticks are sent only to a worker that has finished the earlier ones, and time that
 * cannot be made up is forgiven. With `frames` set, the loop is in lockstep instead: each turn is
 * one step and waits for the worker, so nothing depends on the speed of either thread. */

#include "app.h"

enum {
    /* Ticks in one turn, to make up for slow drawing. */
    MOST_CATCHING_UP = 4,
    /* With fewer ticks than this in a second, there are turns in between. */
    FEWEST_TURNS = 60
};

static const double LOOKUP_SECONDS = 0.1;
static const double NEWEST_SAMPLE_WEIGHT = 1.0 / 16;

static double seconds_of(uint64_t counts)
{
    return (double)counts / (double)SDL_GetPerformanceFrequency();
}

static double real_time(void)
{
    return seconds_of(SDL_GetPerformanceCounter());
}

static bool in_lockstep(const ntl_app *app)
{
    return app->desc.frames > 0;
}

/* The clock of what the kit does now and then. */
static double chore_time(const ntl_app *app)
{
    return in_lockstep(app) ? ntl_app_time(app) : app->turn_began;
}

static void average_in(double *average, double sample)
{
    *average += (sample - *average) * (*average > 0 ? NEWEST_SAMPLE_WEIGHT : 1);
}

static void hand_over_intents(ntl_app *app)
{
    for (ntl_intent change; ntl_input_next_change(&app->input, &change);) {
        if (app->desc.input) {
            app->desc.input(app, app->desc.user, &change);
            ntl_app_notice_reload(app);
        }
    }
}

static bool worker_is_busy(ntl_app *app)
{
    return atomic_load(&app->ticks.finished) < app->ticks.submitted;
}

/* With `waits`, those of every action so far, and those that come of handing them over. */
static void hand_over_events(ntl_app *app, bool waits)
{
    for (bool any = true; any;) {
        if (waits) {
            ntl_flush(app->gateway);
        }
        any = false;
        for (ntl_event event; ntl_poll(app->gateway, &event);) {
            any = waits;
            ntl_parts_take_event(app, &event);
            if (app->desc.event) {
                app->desc.event(app, app->desc.user, &event);
            }
        }
    }
}

/* So that the next key meets the context that the last one asked for. A slow tick must not hold up
 * the picture, though. */
static void answer_world(ntl_app *app)
{
    if (ntl_parts_are_urgent(app) && !worker_is_busy(app)) {
        hand_over_events(app, true);
    }
}

static bool asks_for_fullscreen(const SDL_Event *event)
{
    return event->type == SDL_KEYDOWN && event->key.keysym.scancode == SDL_SCANCODE_RETURN &&
           (event->key.keysym.mod & KMOD_ALT) && !event->key.repeat;
}

static void restore_textures(ntl_app *app)
{
    ntl_canvas_drop_textures(&app->canvas);
    ntl_content_restore(&app->content);
    if (!ntl_window_restore(&app->window, &app->notices)) {
        app->failed = app->quitting = true;
    }
    ntl_parts_restore(app);
}

static void take_input(ntl_app *app)
{
    ntl_devices *devices = &app->input.devices;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_MOUSEMOTION) {
            devices->pointer = ntl_window_to_picture(&app->window, event.motion.x, event.motion.y);
        } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
            devices->pointer = ntl_window_to_picture(&app->window, event.button.x, event.button.y);
        }
        if (event.type == SDL_QUIT) {
            app->quitting = true;
        } else if (event.type == SDL_RENDER_DEVICE_RESET) {
            restore_textures(app);
        } else if (asks_for_fullscreen(&event)) {
            ntl_window_toggle_fullscreen(&app->window);
        } else if (ntl_devices_take(devices, &event)) {
            /* At once, since the game may change the contexts before the next event. */
            do {
                ntl_input_match(&app->input);
                hand_over_intents(app);
                answer_world(app);
            } while (ntl_devices_next_notch(devices));
        }
    }
    /* A mouse moves many times in a turn, and only where it ends up matters. */
    ntl_input_match(&app->input);
    hand_over_intents(app);
}

static void look_at_files(ntl_app *app)
{
    if (chore_time(app) < app->next_lookup) {
        return;
    }
    app->next_lookup = chore_time(app) + LOOKUP_SECONDS;
    ntl_content_refresh(&app->content);
    ntl_parts_refresh(app);
    if (ntl_input_refresh(&app->input)) {
        ntl_app_log(app, NTL_LOG_NOTE, "reloaded %s", app->input.file.path);
    }
    for (ntl_watcher *watcher = app->watchers; watcher; watcher = watcher->next) {
        if (ntl_watch_look(&watcher->file)) {
            ntl_notices_begin_file(&app->notices, watcher->file.path);
            watcher->changed(app, watcher->user, watcher->file.path);
            ntl_notices_end_file(&app->notices);
            ntl_app_notice_reload(app);
        }
    }
}

static void begin_tick(ntl_context *context, void *data)
{
    (void)context;
    ntl_tick_meter *meter = *(ntl_tick_meter **)data;
    meter->began = SDL_GetPerformanceCounter();
}

static void end_tick(ntl_context *context, void *data)
{
    (void)context;
    ntl_tick_meter *meter = *(ntl_tick_meter **)data;
    atomic_store(&meter->latest_length, SDL_GetPerformanceCounter() - meter->began);
    atomic_fetch_add(&meter->finished, 1);
}

static void send_tick(ntl_app *app, const ntl_frame *frame)
{
    uint64_t playbacks = ntl_playback_count(app->world);
    if (playbacks != app->playbacks) {
        app->playbacks = playbacks;
        ntl_input_take_back_world(&app->input, frame);
    }
    ntl_tick_meter *meter = &app->ticks;
    ntl_input_remind_world(&app->input);
    ntl_observe(app->gateway, begin_tick, &meter, sizeof meter);
    ntl_tick(app->gateway, 1 / app->desc.tick_rate);
    ntl_parts_tick(app);
    meter->submitted += ntl_observe(app->gateway, end_tick, &meter, sizeof meter) == NTL_OK;
}

static void replay_tick(ntl_app *app)
{
    uint64_t began = SDL_GetPerformanceCounter();
    ntl_replay_progress progress = {0};
    app->failed |= ntl_playback_advance(app->playback, 1, &progress) != NTL_OK;
    app->quitting |= app->failed || progress.finished;
    ntl_parts_tick(app);
    atomic_store(&app->ticks.latest_length, SDL_GetPerformanceCounter() - began);
}

static int count_due_steps(ntl_app *app)
{
    double step = 1 / app->desc.tick_rate;
    double due = floor(app->owed / step);
    /* Several ticks at once would only make a worker that cannot keep up answer later still. */
    double fastest = fmax(MOST_CATCHING_UP, ceil(MOST_CATCHING_UP / (step * FEWEST_TURNS)));
    double most = seconds_of(atomic_load(&app->ticks.latest_length)) > step ? 1 : fastest;
    double forgiven = fmax(due - most, 0);
    double taken = worker_is_busy(app) ? 0 : due - forgiven;
    app->timing.skipped_steps += (uint64_t)forgiven;
    app->owed -= (forgiven + taken) * step;
    return (int)taken;
}

/* Returns the frame to draw. */
static const ntl_frame *run_steps(ntl_app *app, int count)
{
    const ntl_frame *frame = NULL;
    for (int i = 0; i < count; i++) {
        if (app->desc.update) {
            app->desc.update(app, app->desc.user, 1 / app->desc.tick_rate);
            ntl_app_notice_reload(app);
        }
        ntl_input_end_step(&app->input);
        hand_over_intents(app);
        if (ntl_parts_are_urgent(app)) {
            hand_over_events(app, true);
            if (app->quitting && !app->playback) {
                return ntl_latest_frame(app->gateway);
            }
        }
        app->steps++;
        /* Taken after the tick was sent, it would be now the old frame and now the new one, and
         * motion would stutter. */
        frame = ntl_latest_frame(app->gateway);
        if (app->playback) {
            replay_tick(app);
        } else if (!app->paused) {
            send_tick(app, frame);
        }
    }
    if (in_lockstep(app)) {
        ntl_flush(app->gateway);
    }
    bool has_waited = in_lockstep(app) || app->playback || app->desc.world.threading == NTL_INLINE;
    return frame && !has_waited ? frame : ntl_latest_frame(app->gateway);
}

static void draw(ntl_app *app, const ntl_frame *frame)
{
    double began = real_time();
    ntl_notices_refresh(&app->notices, chore_time(app));
    ntl_window_clear(&app->window, app->desc.background);
    ntl_canvas_begin(&app->canvas);
    if (app->desc.draw_under) {
        app->desc.draw_under(app, app->desc.user, &app->canvas, frame);
        ntl_canvas_reset(&app->canvas);
    }
    ntl_parts_draw(app, frame);
    if (app->desc.draw) {
        app->desc.draw(app, app->desc.user, &app->canvas, frame);
    }
    ntl_canvas_reset(&app->canvas);
    if (!app->desc.hide_log) {
        ntl_app_draw_mistake(app);
        /* When a reloader has news is a matter of chance, and would show in a screenshot. */
        ntl_notices_draw(&app->notices, &app->canvas, !(in_lockstep(app) && app->has_reloader));
    }
    SDL_RenderFlush(app->window.renderer);
    average_in(&app->timing.draw, real_time() - began);
    ntl_window_present(&app->window);
}

/* Sleeps until there is something new to show, in case the display has not made the turn wait. */
static void rest(ntl_app *app)
{
    double step = 1 / app->desc.tick_rate;
    double period = step / ceil(step * FEWEST_TURNS - 1e-6);
    bool is_behind = app->owed >= step;
    double wake = app->turn_began + period - (is_behind ? 0 : fmod(app->owed, period));
    while (real_time() < wake && (!is_behind || worker_is_busy(app))) {
        SDL_Delay(is_behind ? 1 : (Uint32)fmax((wake - real_time()) * 1000, 1));
    }
}

bool ntl_app_turn(ntl_app *app)
{
    if (app->quitting) {
        return false;
    }
    double now = real_time();
    if (app->turns++) {
        average_in(&app->timing.frame, now - app->turn_began);
        app->owed += now - app->turn_began;
    } else {
        app->owed = 1 / app->desc.tick_rate;
    }
    app->turn_began = now;

    ntl_app_notice_reload(app);
    answer_world(app);
    take_input(app);
    look_at_files(app);
    ntl_app_print_trace(app);
    ntl_app_poll_reloader(app);
    const ntl_frame *frame = run_steps(app, in_lockstep(app) ? 1 : count_due_steps(app));
    ntl_parts_take_frame(app, frame);
    uint64_t drawn = app->desc.drawn_frames;
    app->picture_is_stale = drawn && app->desc.frames - app->turns >= drawn;
    if (!app->picture_is_stale) {
        draw(app, frame);
    }
    /* In lockstep, what a callback causes must not come now or later by chance. */
    hand_over_events(app, in_lockstep(app));
    average_in(&app->timing.tick, seconds_of(atomic_load(&app->ticks.latest_length)));

    app->quitting |= app->turns == app->desc.frames;
    if (!in_lockstep(app)) {
        rest(app);
    } else if (!app->window.headless && !app->picture_is_stale) {
        SDL_Delay((Uint32)fmax((now + 1 / app->desc.tick_rate - real_time()) * 1000, 0));
    }
    return !app->quitting;
}

void ntl_app_finish(ntl_app *app)
{
    ntl_flush(app->gateway);
    hand_over_events(app, in_lockstep(app) || ntl_parts_are_urgent(app));
    ntl_app_print_trace(app);
    if (app->picture_is_stale) {
        draw(app, ntl_latest_frame(app->gateway));
    }
}
