/* Input: devices give events, a stack of contexts maps them to intents, and intents reach the
 * entities that have the Controlled component of std/input.ntl.
 *
 * An `intent` is a member of the schema's `.enum Intent`. A `player` counts from 1; where a call
 * asks about one, 0 means any.
 *
 * Thread: the app's. Ownership: no pointer is kept. */
#ifndef NTL_SDL_INPUT_H
#define NTL_SDL_INPUT_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ntl_input ntl_input;

enum {
    NTL_MAX_PLAYERS = 8,
    NTL_MAX_INPUT_CONTEXTS = 16 /* on the stack at once */
};

typedef enum ntl_intent_kind {
    NTL_INTENT_ACTION, /* happens once for each press */
    NTL_INTENT_STATE,  /* is held, then released */
    NTL_INTENT_RANGE   /* has a value, which is zero at rest */
} ntl_intent_kind;

/* An action that happened, or a change of a state or a range. */
typedef struct ntl_intent {
    int32_t intent;
    int32_t player;
    ntl_intent_kind kind;
    bool active;    /* false when a state is released or a range comes to rest */
    ntl_vec2 value; /* of a range; otherwise x is 1 while active */
    uint64_t reserved[3];
} ntl_intent;

/* Replaces the bindings with a file's, whose name starts at the app's folder. It must have every
 * context that the old ones have. After a failure, which is logged with its line and column, the
 * old bindings stay: NTL_FILE_ERROR, NTL_DAMAGED for what is not JSON, NTL_MISMATCH for what does
 * not fit the format or the game, NTL_LIMIT or NTL_NO_MEMORY. */
NTL_API ntl_status ntl_input_load_bindings(ntl_input *input, const char *path);

/* The same, from `size` bytes that need no terminator. `name` stands for the file in messages. */
NTL_API ntl_status ntl_input_load_bindings_memory(ntl_input *input, const void *data, size_t size,
                                                  const char *name);

/* Puts a context of the bindings on top. It takes the inputs that it binds from those below, or all
 * if it is exclusive. Logs and returns NTL_INVALID for an unknown name, or NTL_LIMIT. */
NTL_API ntl_status ntl_input_push(ntl_input *input, const char *context);

/* Takes the top context off and releases what it held. False if there was none. */
NTL_API bool ntl_input_pop(ntl_input *input);

/* The name of the top context, or NULL. Valid until the bindings change. */
NTL_API const char *ntl_input_context(const ntl_input *input);

/* Whether an action happened, or a state or range became active, since the last `update` ended. */
NTL_API bool ntl_input_fired(const ntl_input *input, int32_t player, int32_t intent);

/* Whether a state is held, or a range is not at rest. */
NTL_API bool ntl_input_held(const ntl_input *input, int32_t player, int32_t intent);

/* A range's value, with y downwards. It is no longer than 1, except for the mouse's position. */
NTL_API ntl_vec2 ntl_input_range(const ntl_input *input, int32_t player, int32_t intent);

/* Where the mouse is, in logical pixels. */
NTL_API ntl_vec2 ntl_input_pointer(const ntl_input *input);

/* False from when the window loses the focus until it has it again: a cue to pause. */
NTL_API bool ntl_input_has_focus(const ntl_input *input);

/* Whether the player has a controller. A new one goes to the first player who has none. */
NTL_API bool ntl_input_has_controller(const ntl_input *input, int32_t player);

/* For a demo or a test: acts as a device would, whatever the contexts. A state or a range stays as
 * it is set. They log and return NTL_INVALID for an unknown player or intent, or a value that is
 * not finite. */
NTL_API ntl_status ntl_input_fire(ntl_input *input, int32_t player, int32_t intent);
NTL_API ntl_status ntl_input_hold(ntl_input *input, int32_t player, int32_t intent, bool held);
NTL_API ntl_status ntl_input_move(ntl_input *input, int32_t player, int32_t intent, ntl_vec2 value);

#ifdef __cplusplus
}
#endif

#endif
