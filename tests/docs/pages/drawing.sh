# shellcheck shell=bash
needs ntl-sdl
take_all ntl >drawing.ntl
run_tests 0 ntl-sdl drawing.ntl
compile_fragments ntl-sdl </dev/null

echo '.component Example { .handler Tick { .extern example.lua; } }' >>drawing.ntl
check_bodies drawing.ntl
