# shellcheck shell=bash
needs ntl-sdl
take_all ntl >sound.ntl
run_tests 0 ntl sound.ntl
compile_fragments ntl-sdl </dev/null

echo '.component Example { .handler Tick { .extern example.lua; } }' >>sound.ntl
check_bodies sound.ntl
