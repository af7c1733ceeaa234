#!/usr/bin/env bash
# Links the installed library into a project that has not enabled C++, and runs its tests.
game=$(cd "$(dirname "$0")/game" && pwd)
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$(dirname "$0")/../compiler/checks.sh"

expect 0 "$1" --install "$2" --prefix "$scratch/prefix"
expect 0 "$1" -S "$game" -B build -G "$3" "-DCMAKE_PREFIX_PATH=$scratch/prefix"
expect 0 "$1" --build build --parallel 2
expect 0 build/rules_tests
has out "a ray finds the nearest"
