#!/usr/bin/env bash
# Links the installed library into a project that has not enabled C++, and runs its tests. Then links
# the same game by pkg-config.
game=$(cd "$(dirname "$0")/game" && pwd)
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$(dirname "$0")/../compiler/checks.sh"

expect 0 "$1" --install "$2" --prefix "$scratch/prefix"
expect 0 "$1" -S "$game" -B build -G "$3" "-DCMAKE_PREFIX_PATH=$scratch/prefix"
expect 0 "$1" --build build --parallel 2
expect 0 build/rules_tests
has out "a ray finds the nearest"

PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name ntl-physics.pc)")
export PKG_CONFIG_PATH
expect 0 "$(pkg-config --variable=ntlc ntl)" "$game/../queries.ntl" -o gen/
read -ra flags <<<"$(pkg-config --cflags --libs ntl-physics)"
echo 'int main(void) { return 0; }' >main.c
expect 0 cc main.c gen/queries.c "${flags[@]}"
expect 0 ./a.out
