/* Calling an app's parts. */
#ifndef NTL_SDL_PARTS_H
#define NTL_SDL_PARTS_H

#include <ntl/sdl/part.h>

typedef struct ntl_open_part {
    const ntl_app_part *calls;
    void *state;
} ntl_open_part;

typedef struct ntl_parts {
    ntl_open_part items[NTL_MAX_APP_PARTS];
    size_t count;
    /* What they adopted last. An address alone could be a later schema's. */
    const ntl_schema *schema;
    uint64_t digest;
    uint64_t reloads;
} ntl_parts;

/* Logs why it fails. Close them either way. */
bool ntl_parts_open(ntl_app *app);
void ntl_parts_close(ntl_app *app);

void ntl_parts_start(ntl_app *app);
void ntl_parts_tick(ntl_app *app);
void ntl_parts_take_frame(ntl_app *app, const ntl_frame *frame);
void ntl_parts_draw(ntl_app *app, const ntl_frame *frame);
void ntl_parts_take_event(ntl_app *app, const ntl_event *event);
void ntl_parts_refresh(ntl_app *app);
void ntl_parts_restore(ntl_app *app);
bool ntl_parts_are_urgent(const ntl_app *app);

#endif
