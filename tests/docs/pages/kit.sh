# shellcheck shell=bash
needs ntl-sdl
leave_to kit.installed cmake
take ntl >hello.ntl
take json >bindings.json
take c >main.c
expect 0 ntlc -Werror hello.ntl -o gen
build_program ntl-sdl main.c gen/hello.c -o hello
type_in 0 ./hello
[ -s end.png ] || fail "there is no screenshot"

compile_fragments ntl-sdl <<'END'
#include "hello.h"
#include <ntl/sdl.h>
extern ntl_app *app;
extern ntl_canvas *canvas;
extern const Hello_Blobs *rows;
extern size_t count;
extern ntl_vec2 position;
extern bool watch;
extern int64_t lives;
END

rm bindings.json
echo '{"contexts": {"play": {' >bindings.json
echo '"actions": {"Grow": ["J", "Spcae"]}}}}' | at_line 5 bindings.json
expect 1 ./hello --frames 1
shows err Spcae

echo "the later examples have more intents"
sed -i 's/Grow, Quit/Grow, Quit, Pause, Fire, Aim, Confirm/' hello.ntl
take_all ntl >>hello.ntl
expect 0 ntlc -Werror hello.ntl -o gen
build_program ntl-sdl main.c gen/hello.c -o hello
take json >bindings.json
expect 0 ./hello --frames 1
