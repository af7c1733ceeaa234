/* ntl::player: all that a game needs besides its rules and assets. `ntl run`, `ntl test` and
 * packaged games are calls of this. docs/ntl.md describes a game's folder. */
#ifndef NTL_PLAYER_H
#define NTL_PLAYER_H

#include <ntl/description.h>
#include <ntl/sdl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero means the default. The rules come from the first of these that is there:
 *
 *     the sources, given a `compiler`; but a game with one of the two below uses them only for mods
 *     app.world.schema, which ntlc has generated
 *     `script`
 *
 * With mods, the world's schema keeps the generated handlers that are still right, and nothing else
 * of app.world.schema. So no C of the game's may use the generated structs or ids. */
typedef struct ntl_player_desc {
    /* `main` is "Main" by default, and `bindings` is bindings.json if the folder has one. The parts
     * of std/ come before those that it names, as far as there is room. */
    ntl_app_desc app;
    const char *sources; /* the root file, from app.folder; "game.ntl" */
    const char *script;  /* a game.lua, from app.folder */
    /* ntl_player_compiler() of ntl::compiler. Without it, mods are named and left out. */
    const ntl_game_compiler *compiler;
    /* As `ntl run`: the command line may name the folder or the root file, edits of the sources are
     * taken up, and handlers are compiled to C in the background. It needs the compiler. */
    bool live;
    /* The game's own, besides those of std/. They must last until the call returns. */
    const ntl_native *natives;
    size_t native_count;
    uint64_t reserved[8]; /* must be zero */
} ntl_player_desc;

/* Opens the game with each mods/NAME/mod.ntl of its folder, spawns `Main` and plays. It takes the
 * options and returns the exit statuses of ntl_app_main, and prints to stderr why it cannot start.
 */
NTL_API int ntl_player_main(const ntl_player_desc *desc, int argument_count, char **arguments);

/* Opens the game likewise, makes its folder the working one, and is then ntl_test_main. A mod that
 * does not build makes the status 1. */
NTL_API int ntl_player_test(const ntl_player_desc *desc, int argument_count, char **arguments);

/* For ntl_app_desc.parts: acts on the calls of std/app.ntl. */
NTL_API const ntl_app_part *ntl_flow_part(void);

#ifdef __cplusplus
}
#endif

#endif
