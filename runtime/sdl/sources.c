#include "sources.h"

#define MOUSE(button) (NTL_MOUSE_BUTTONS + SDL_BUTTON_##button - SDL_BUTTON_LEFT)
#define PAD(button) (NTL_PAD_BUTTONS + SDL_CONTROLLER_BUTTON_##button)

enum {
    LEFT_STICK = NTL_PAD_STICKS,
    RIGHT_STICK = NTL_PAD_STICKS + NTL_DIRECTIONS
};

static const struct {
    const char *name;
    ntl_source source;
} SINGLES[] = {
    {"Enter", SDL_SCANCODE_RETURN},
    {"Mouse Left", MOUSE(LEFT)},
    {"Mouse Middle", MOUSE(MIDDLE)},
    {"Mouse Right", MOUSE(RIGHT)},
    {"Mouse Back", MOUSE(X1)},
    {"Mouse Forward", MOUSE(X2)},
    {"Mouse Position", NTL_POINTER},
    {"Wheel Left", NTL_WHEEL + NTL_LEFT},
    {"Wheel Right", NTL_WHEEL + NTL_RIGHT},
    {"Wheel Up", NTL_WHEEL + NTL_UP},
    {"Wheel Down", NTL_WHEEL + NTL_DOWN},
    {"Pad A", PAD(A)},
    {"Pad B", PAD(B)},
    {"Pad X", PAD(X)},
    {"Pad Y", PAD(Y)},
    {"Pad Back", PAD(BACK)},
    {"Pad Guide", PAD(GUIDE)},
    {"Pad Start", PAD(START)},
    {"Pad Left", PAD(DPAD_LEFT)},
    {"Pad Right", PAD(DPAD_RIGHT)},
    {"Pad Up", PAD(DPAD_UP)},
    {"Pad Down", PAD(DPAD_DOWN)},
    {"Pad Left Shoulder", PAD(LEFTSHOULDER)},
    {"Pad Right Shoulder", PAD(RIGHTSHOULDER)},
    {"Pad Left Trigger", NTL_PAD_TRIGGERS},
    {"Pad Right Trigger", NTL_PAD_TRIGGERS + 1},
    {"Pad Left Stick Click", PAD(LEFTSTICK)},
    {"Pad Left Stick Left", LEFT_STICK + NTL_LEFT},
    {"Pad Left Stick Right", LEFT_STICK + NTL_RIGHT},
    {"Pad Left Stick Up", LEFT_STICK + NTL_UP},
    {"Pad Left Stick Down", LEFT_STICK + NTL_DOWN},
    {"Pad Right Stick Click", PAD(RIGHTSTICK)},
    {"Pad Right Stick Left", RIGHT_STICK + NTL_LEFT},
    {"Pad Right Stick Right", RIGHT_STICK + NTL_RIGHT},
    {"Pad Right Stick Up", RIGHT_STICK + NTL_UP},
    {"Pad Right Stick Down", RIGHT_STICK + NTL_DOWN},
};

static const struct {
    const char *name;
    ntl_source sources[NTL_DIRECTIONS];
} CROSSES[] = {
    {"Pad Left Stick", {LEFT_STICK, LEFT_STICK + 1, LEFT_STICK + 2, LEFT_STICK + 3}},
    {"Pad Right Stick", {RIGHT_STICK, RIGHT_STICK + 1, RIGHT_STICK + 2, RIGHT_STICK + 3}},
    {"Pad D-Pad", {PAD(DPAD_LEFT), PAD(DPAD_RIGHT), PAD(DPAD_UP), PAD(DPAD_DOWN)}},
};

ntl_source ntl_source_named(const char *name)
{
    for (size_t i = 0; i < SDL_arraysize(SINGLES); i++) {
        if (SDL_strcasecmp(name, SINGLES[i].name) == 0) {
            return SINGLES[i].source;
        }
    }
    return (ntl_source)SDL_GetScancodeFromName(name);
}

bool ntl_cross_named(const char *name, ntl_source sources[NTL_DIRECTIONS])
{
    for (size_t i = 0; i < SDL_arraysize(CROSSES); i++) {
        if (SDL_strcasecmp(name, CROSSES[i].name) == 0) {
            memcpy(sources, CROSSES[i].sources, sizeof CROSSES[i].sources);
            return true;
        }
    }
    return false;
}

void ntl_sources_offer(ntl_spelling *spelling)
{
    for (int key = 0; key < SDL_NUM_SCANCODES; key++) {
        const char *name = SDL_GetScancodeName((SDL_Scancode)key);
        if (*name) {
            ntl_spelling_offer(spelling, name);
        }
    }
    for (size_t i = 0; i < SDL_arraysize(SINGLES); i++) {
        ntl_spelling_offer(spelling, SINGLES[i].name);
    }
    for (size_t i = 0; i < SDL_arraysize(CROSSES); i++) {
        ntl_spelling_offer(spelling, CROSSES[i].name);
    }
}
