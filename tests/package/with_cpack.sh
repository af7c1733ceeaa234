#!/usr/bin/env bash
# Unpacks the package that CPack makes, and builds a game with it as a cross build would.
cmake=$1
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$here/../compiler/checks.sh"

expect 0 "$3" --config "$2/CPackConfig.cmake" -B "$scratch/packed"
expect 0 "$cmake" -E tar xf packed/ntl-*.tar.gz
mv ntl-*/ "my ntl"

# Naming the system is what makes it a cross build to CMake.
configure=("$cmake" -S "$here/game" -B build -G Ninja "-DCMAKE_PREFIX_PATH=$scratch/my ntl"
    "-DCMAKE_SYSTEM_NAME=$(uname -s)")
expect 1 "${configure[@]}"
has err NTL_HOST_NTLC

cp -r "my ntl" "host tools"
: >"my ntl/bin/ntlc"
expect 0 "${configure[@]}" "-DNTL_HOST_NTLC=$scratch/host tools/bin/ntlc"
expect 0 "$cmake" --build build --target game
expect 0 build/game
has out "points: 18"
