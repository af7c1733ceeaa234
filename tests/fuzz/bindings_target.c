/* The input is a bindings file, which an app gets in place of the one that it has. */
#include "fuzz.h"
#include "intents.h"

#include <ntl/sdl.h>

#include <SDL.h>
#include <math.h>

static const char first_bindings[] = "{\"contexts\": {\"play\": {\"states\": {\"Shoot\": \"J\"}}}}";

static void hear(void *user, const ntl_log_entry *entry)
{
    REQUIRE(!strchr(entry->summary, '\n'));
    *(bool *)user |= entry->level == NTL_LOG_ERROR;
}

static void check_intent(ntl_app *app, void *user, const ntl_intent *intent)
{
    (void)app;
    (void)user;
    REQUIRE(intent->intent >= Keys_Intent_Move && intent->intent <= Keys_Intent_Outlines);
    REQUIRE(intent->player >= 1 && intent->player <= NTL_MAX_PLAYERS);
    REQUIRE(isfinite(intent->value.x) && isfinite(intent->value.y));
}

static void push(SDL_Event event)
{
    REQUIRE(SDL_PushEvent(&event) == 1);
}

static void push_key(SDL_Scancode key, bool is_down)
{
    push((SDL_Event){.key = {.type = is_down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = key}});
}

static void use_devices(ntl_app *app, bool is_down)
{
    for (int key = SDL_SCANCODE_A; key <= SDL_SCANCODE_UP; key++) {
        push_key((SDL_Scancode)key, is_down);
    }
    for (Uint8 button = SDL_BUTTON_LEFT; button <= SDL_BUTTON_X2; button++) {
        Uint32 type = is_down ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
        push((SDL_Event){.button = {.type = type, .button = button}});
    }
    push((SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = is_down ? 3 : 5, .y = 4}});
    push((SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .x = 1, .y = is_down ? 1 : -1}});
    REQUIRE(ntl_app_turn(app));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Starting SDL takes far longer than an input, so it stays on from one app to the next. */
    if (!SDL_WasInit(SDL_INIT_VIDEO)) {
        SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
        SDL_setenv("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x1209/0x0001", 1);
        REQUIRE(SDL_Init(SDL_INIT_VIDEO | SDL_INIT_GAMECONTROLLER) == 0);
    }
    bool has_complained = false;
    ntl_app *app = ntl_app_create(&(ntl_app_desc){
        .width = 16,
        .height = 16,
        .scale = 1,
        .world =
            {.schema = &Keys_schema, .threading = NTL_INLINE, .log = hear, .user = &has_complained},
        .input = check_intent,
        .frames = UINT64_MAX,
    });
    REQUIRE(app);
    ntl_input *input = ntl_app_input(app);
    REQUIRE(ntl_spawn(ntl_app_gateway(app), Keys_Player_id));
    REQUIRE(ntl_input_load_bindings_memory(input, first_bindings, strlen(first_bindings),
                                           "first") == NTL_OK);
    REQUIRE(ntl_input_push(input, "play") == NTL_OK);

    bool is_accepted = ntl_input_load_bindings_memory(input, data, size, "keys.json") == NTL_OK;
    REQUIRE(is_accepted != has_complained);
    REQUIRE(strcmp(ntl_input_context(input), "play") == 0);
    if (is_accepted) {
        use_devices(app, true);
        ntl_input_push(input, "pause");
        use_devices(app, false);
    } else {
        push_key(SDL_SCANCODE_J, true);
        REQUIRE(ntl_app_turn(app));
        REQUIRE(ntl_input_held(input, 1, Keys_Intent_Shoot));
    }
    REQUIRE(ntl_app_destroy(app) == 0);
    return 0;
}
