#include "rig.h"

#include <SDL_image.h>
#include <stdio.h>

void note(char *text, const char *format, ...)
{
    SDL_strlcat(text, *text ? " " : "", RIG_TEXT_BYTES);
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, RIG_TEXT_BYTES - length, format, arguments);
    va_end(arguments);
}

static void keep_log(void *user, const ntl_log_entry *entry)
{
    rig *stage = user;
    SDL_LockMutex(stage->log_lock);
    note(stage->log, "%s", entry->summary);
    SDL_UnlockMutex(stage->log_lock);
}

static void keep_intent(ntl_app *app, void *user, const ntl_intent *intent)
{
    (void)app;
    rig *stage = user;
    const char *name = Arcade_name_of_Intent(intent->intent);
    if (intent->kind == NTL_INTENT_RANGE) {
        note(stage->intents, "%s%d(%.2f,%.2f)", name, intent->player, intent->value.x,
             intent->value.y);
    } else {
        const char *edge = intent->active ? "+" : "-";
        note(stage->intents, "%s%s%d", intent->kind == NTL_INTENT_STATE ? edge : "", name,
             intent->player);
    }
    if (stage->react) {
        stage->react(stage, intent);
    }
}

static void keep_event(ntl_app *app, void *user, const ntl_event *event)
{
    (void)app;
    rig *stage = user;
    const Arcade_Heard *heard = Arcade_as_Heard(event);
    if (heard) {
        note(stage->heard, "%s:%s(%g,%g)", heard->Who, Arcade_name_of_Intent(heard->Intent),
             heard->Value.x, heard->Value.y);
    }
}

static void draw(ntl_app *app, void *user, ntl_canvas *canvas, const ntl_frame *frame)
{
    (void)app;
    (void)frame;
    rig *stage = user;
    if (stage->paint) {
        stage->paint(stage, canvas);
    }
}

int rig_prepare(void **state)
{
    rig *stage = *state = calloc(1, sizeof *stage);
    if (!stage) {
        return 1;
    }
    stage->log_lock = SDL_CreateMutex();
    stage->desc = (ntl_app_desc){
        .width = RIG_WIDTH,
        .height = RIG_HEIGHT,
        .world = {.schema = &Arcade_schema, .log = keep_log, .user = stage},
        .user = stage,
        .input = keep_intent,
        .draw = draw,
        .event = keep_event,
        .frames = UINT64_MAX,
        .hide_log = true,
    };
    return 0;
}

void rig_start(rig *stage)
{
    stage->app = ntl_app_create(&stage->desc);
    if (!stage->app) {
        fail_msg("%s", stage->log);
    }
    stage->gateway = ntl_app_gateway(stage->app);
    stage->input = ntl_app_input(stage->app);
    stage->content = ntl_app_content(stage->app);
}

int rig_open(void **state)
{
    int failed = rig_prepare(state);
    if (!failed) {
        rig_start(*state);
    }
    return failed;
}

int rig_close(void **state)
{
    rig *stage = *state;
    SDL_FreeSurface(stage->picture);
    int status = stage->app ? ntl_app_destroy(stage->app) : 0;
    if (stage->log[0]) {
        print_error("unread in the log: %s\n", stage->log);
        status = 1;
    }
    SDL_DestroyMutex(stage->log_lock);
    free(stage);
    return status;
}

void rig_turns(rig *stage, int count)
{
    for (int i = 0; i < count; i++) {
        assert_true(ntl_app_turn(stage->app));
    }
}

void expect_log(rig *stage, const char *part)
{
    if (!strstr(stage->log, part)) {
        fail_msg("the log has \"%s\"\nand not \"%s\"", stage->log, part);
    }
    stage->log[0] = '\0';
}

/* A new file takes the place of the old, so the change shows however coarse the disk's clock is. */
void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen("new", "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(rename("new", path), 0);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

void send_key(SDL_Scancode key, bool down)
{
    SDL_Event event = {.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = key}};
    assert_int_equal(SDL_PushEvent(&event), 1);
}

void rig_shoot(rig *stage, void (*paint)(rig *stage, ntl_canvas *canvas))
{
    stage->paint = paint;
    rig_turns(stage, 1);
    assert_int_equal(ntl_app_screenshot(stage->app, "shot.png"), NTL_OK);
    SDL_Surface *file = IMG_Load("shot.png");
    assert_non_null(file);
    SDL_FreeSurface(stage->picture);
    stage->picture = SDL_ConvertSurfaceFormat(file, SDL_PIXELFORMAT_ARGB8888, 0);
    SDL_FreeSurface(file);
}

uint32_t pixel_at(const rig *stage, int x, int y)
{
    const uint32_t *pixels = stage->picture->pixels;
    return pixels[y * stage->picture->pitch / 4 + x] & 0xFFFFFF;
}

double lit_area(const rig *stage)
{
    uint32_t sum = 0;
    for (int y = 0; y < stage->picture->h; y++) {
        for (int x = 0; x < stage->picture->w; x++) {
            sum += pixel_at(stage, x, y) >> 16;
        }
    }
    return sum / 255.0;
}

bool is_near_color(uint32_t found, uint32_t expected)
{
    for (int shift = 0; shift < 24; shift += 8) {
        if (abs((int)(found >> shift & 255) - (int)(expected >> shift & 255)) > 3) {
            return false;
        }
    }
    return true;
}
