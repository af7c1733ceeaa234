#!/usr/bin/env bash
# Builds a game that has NTL's source as a subdirectory, with a shared runtime.
cmake=$1
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$here/../compiler/checks.sh"
# shellcheck source-path=SCRIPTDIR source=exports.sh
. "$here/exports.sh"

expect 0 "$cmake" -S "$here/game" -B "my build" -G Ninja "-DNTL_SOURCE=$here/../.." -DBUILD_SHARED_LIBS=ON \
    "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$scratch/my build"
expect 0 "$cmake" --build "my build" --target game plugin loader
expect 0 "my build/game"
has out "points: 18"
has "my build/game_ntl/menu.lua" '"std/input.ntl"'
plugin_works "my build"

echo "each library exports what its headers declare, and no more"
expect 0 exports_of "my build/ntl/runtime/libntl.so"
has out ntl_world_create
runtime_api | diff - out
expect 0 exports_of "my build/libplugin.so"
has out Game_schema
schema_api "my build" | sort | diff - out
