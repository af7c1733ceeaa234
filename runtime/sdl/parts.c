#include "parts.h"

#include "app.h"

#include <ntl/reload.h>

#include <stdlib.h>
#include <string.h>

static const ntl_open_part *end_of(const ntl_app *app)
{
    return app->parts.items + app->parts.count;
}

static void adopt(ntl_app *app, const ntl_schema *schema)
{
    ntl_parts *parts = &app->parts;
    if (!parts->count || !schema) {
        return;
    }
    uint64_t reloads = ntl_reload_count(app->world);
    if (schema == parts->schema && schema->digest == parts->digest && reloads == parts->reloads) {
        return;
    }
    parts->schema = schema;
    parts->digest = schema->digest;
    parts->reloads = reloads;
    for (const ntl_open_part *part = parts->items; part < end_of(app); part++) {
        if (part->calls->adopt) {
            part->calls->adopt(app, part->state, schema);
        }
    }
}

static bool open_part(ntl_app *app, const ntl_app_part *calls)
{
    if (memcmp(calls->reserved, (ntl_app_part){0}.reserved, sizeof calls->reserved) != 0) {
        return ntl_app_fail(app, "cannot start: `reserved` is not zero in a part");
    }
    void *state = calloc(1, calls->size ? calls->size : 1);
    if (!state) {
        return ntl_app_fail(app, "cannot start: out of memory");
    }
    if (calls->open && !calls->open(app, state)) {
        free(state);
        return app->failed ? false : ntl_app_fail(app, "cannot start: a part could not open");
    }
    app->parts.items[app->parts.count++] = (ntl_open_part){calls, state};
    return true;
}

bool ntl_parts_open(ntl_app *app)
{
    for (size_t i = 0; i < NTL_MAX_APP_PARTS; i++) {
        const ntl_app_part *calls = app->desc.parts[i];
        if (calls && !ntl_app_part_state(app, calls) && !open_part(app, calls)) {
            return false;
        }
    }
    adopt(app, app->desc.world.schema);
    return true;
}

void ntl_parts_close(ntl_app *app)
{
    while (app->parts.count) {
        const ntl_open_part *part = &app->parts.items[--app->parts.count];
        if (part->calls->close) {
            part->calls->close(app, part->state);
        }
        free(part->state);
    }
}

void *ntl_app_part_state(ntl_app *app, const ntl_app_part *part)
{
    for (const ntl_open_part *open = app->parts.items; open < end_of(app); open++) {
        if (open->calls == part) {
            return open->state;
        }
    }
    return NULL;
}

void ntl_parts_start(ntl_app *app)
{
    for (const ntl_open_part *part = app->parts.items; part < end_of(app); part++) {
        if (part->calls->start) {
            part->calls->start(app, part->state);
        }
    }
}

void ntl_parts_tick(ntl_app *app)
{
    for (const ntl_open_part *part = app->parts.items; part < end_of(app); part++) {
        if (part->calls->tick) {
            part->calls->tick(app, part->state);
        }
    }
}

void ntl_parts_take_frame(ntl_app *app, const ntl_frame *frame)
{
    adopt(app, frame->schema);
    for (const ntl_open_part *part = app->parts.items; part < end_of(app); part++) {
        if (part->calls->frame) {
            part->calls->frame(app, part->state, frame);
        }
    }
}

void ntl_parts_draw(ntl_app *app, const ntl_frame *frame)
{
    adopt(app, frame->schema);
    for (const ntl_open_part *part = app->parts.items; part < end_of(app); part++) {
        if (part->calls->draw) {
            part->calls->draw(app, part->state, &app->canvas, frame);
            ntl_canvas_reset(&app->canvas);
        }
    }
}

void ntl_parts_take_event(ntl_app *app, const ntl_event *event)
{
    adopt(app, event->schema);
    for (const ntl_open_part *part = app->parts.items; part < end_of(app); part++) {
        if (part->calls->event) {
            part->calls->event(app, part->state, event);
        }
    }
}

void ntl_parts_refresh(ntl_app *app)
{
    for (const ntl_open_part *part = app->parts.items; part < end_of(app); part++) {
        if (part->calls->refresh) {
            part->calls->refresh(app, part->state);
        }
    }
}

void ntl_parts_restore(ntl_app *app)
{
    for (const ntl_open_part *part = app->parts.items; part < end_of(app); part++) {
        if (part->calls->restore) {
            part->calls->restore(app, part->state);
        }
    }
}

bool ntl_parts_are_urgent(const ntl_app *app)
{
    for (const ntl_open_part *part = app->parts.items; part < end_of(app); part++) {
        if (part->calls->is_urgent && part->calls->is_urgent(part->state)) {
            return true;
        }
    }
    return false;
}
