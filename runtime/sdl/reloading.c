/* An app's world takes new code: from its reloader, from a watched script or from the game. */

#include "app.h"
#include "intents.h"

#include <ntl/reload.h>

enum {
    MISTAKE_MARGIN = 6,
    MOST_MISTAKE_LINES = 7
};

bool ntl_app_open_reloader(ntl_app *app)
{
    const ntl_reloader *reloader = &app->desc.reloader;
    /* A reload would make a replay diverge. */
    if (!reloader->calls || app->desc.replay) {
        return true;
    }
    app->has_reloader =
        reloader->calls->open(app->gateway, reloader->desc, &app->reloader) == NTL_OK;
    return app->has_reloader;
}

void ntl_app_close_reloader(ntl_app *app)
{
    if (app->has_reloader) {
        app->desc.reloader.calls->close(app->reloader);
    }
    app->has_reloader = false;
    app->mistake = NULL;
}

/* Returns whether there has been a reload since the kit last looked its types up. */
static bool look_up_schema(ntl_app *app)
{
    uint64_t reloads = ntl_reload_count(app->world);
    const ntl_schema *schema = reloads != app->reloads ? ntl_gateway_schema(app->gateway) : NULL;
    if (schema) {
        app->reloads = reloads;
        ntl_app_note_mods(app, schema);
        ntl_input_adopt_schema(&app->input, schema);
    }
    return schema != NULL;
}

void ntl_app_notice_reload(ntl_app *app)
{
    if (look_up_schema(app) && app->has_reloader) {
        app->desc.reloader.calls->speed_up(app->reloader);
    }
}

void ntl_app_poll_reloader(ntl_app *app)
{
    if (!app->has_reloader) {
        return;
    }
    ntl_reloader_news news = app->desc.reloader.calls->poll(app->reloader);
    app->mistake = news.mistake;
    /* What is on the screen is about the old code, and a mistake has a place of its own. */
    if (news.compiled && news.mistake) {
        ntl_notices_clear(&app->notices);
    } else if (news.compiled) {
        app->notices.shown.count = 0;
    }
    if (news.replaced) {
        look_up_schema(app);
    }
}

const char *ntl_app_mistake(const ntl_app *app)
{
    return app->mistake;
}

void ntl_app_draw_mistake(ntl_app *app)
{
    if (!app->mistake) {
        return;
    }
    ntl_canvas *canvas = &app->canvas;
    ntl_vec2 size = ntl_canvas_size(canvas);
    int32_t scale = 1 + (int32_t)size.x / 1000;
    float margin = (float)(MISTAKE_MARGIN * scale);
    float line = (float)(NTL_FONT_LINE_HEIGHT * scale);
    const ntl_color red = ntl_rgb(0xFF8F8F);
    const ntl_text_style style = {
        .color = ntl_rgb(0xF4F4F4), .scale = scale, .wrap = size.x - 4 * margin, .monospace = true};
    float text = fminf(ntl_measure_text(&style, app->mistake).y, MOST_MISTAKE_LINES * line);
    ntl_rect panel = {margin, margin, size.x - 2 * margin, line + text + 2 * margin};
    ntl_draw_rect(canvas, panel, ntl_rgba(0x0C0C14, 0.92F));
    ntl_draw_rect_outline(canvas, panel, (float)scale, red);
    ntl_draw_text(canvas, (ntl_vec2){2 * margin, 2 * margin},
                  &(ntl_text_style){.color = red, .scale = scale}, "The old rules play on:");
    panel.height -= margin;
    ntl_canvas_set_clip(canvas, &panel);
    ntl_draw_text(canvas, (ntl_vec2){2 * margin, 2 * margin + line}, &style, "%s", app->mistake);
    ntl_canvas_set_clip(canvas, NULL);
}

static void reload_script(ntl_app *app, void *user, const char *path)
{
    (void)user;
    /* What is on the screen is about the old code. The runtime logs a refusal itself. */
    ntl_flush(app->gateway);
    ntl_app_clear_log(app);
    ntl_reload_report report;
    if (ntl_reload(app->gateway, path) == NTL_OK &&
        ntl_read_reload_report(app->gateway, &report) == NTL_OK) {
        ntl_app_log(app, NTL_LOG_NOTE, "reloaded: %u %s changed", (unsigned)report.changed_handlers,
                    report.changed_handlers == 1 ? "handler" : "handlers");
    }
}

ntl_status ntl_app_watch_script(ntl_app *app, const char *path)
{
    return ntl_app_watch(app, path, reload_script, NULL);
}
