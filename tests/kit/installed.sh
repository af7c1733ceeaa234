#!/usr/bin/env bash
# Builds the manual's first game from the installed package, by CMake and by pkg-config, and plays it.
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$(dirname "$0")/../compiler/checks.sh"

expect 0 "$1" --install "$2" --prefix "$scratch/prefix"
cp -R "$4/." .
export SDL_VIDEODRIVER=dummy

expect 0 "$1" -S . -B build -G "$3" "-DCMAKE_PREFIX_PATH=$scratch/prefix"
expect 0 "$1" --build build --parallel 2
expect 0 build/hello --frames 3 --screenshot first.png

PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name ntl-sdl.pc)")
export PKG_CONFIG_PATH
expect 0 "$(pkg-config --variable=ntlc ntl)" hello.ntl -o gen/
read -ra flags <<<"$(pkg-config --cflags --libs ntl-sdl)"
expect 0 cc main.c gen/hello.c -Igen "${flags[@]}"
expect 0 ./a.out --frames 3 --screenshot second.png
expect 0 cmp first.png second.png
