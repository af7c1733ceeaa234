# shellcheck shell=bash
# Sourced by the package tests, whose first arguments are cmake and NTL's build folder. Installs
# NTL, moves it to ./prefix, and copies the game to "./my game".
cmake=$1
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$here/../compiler/checks.sh"

expect 0 "$cmake" --install "$2" --prefix "$scratch/installed"
mv installed prefix
cp -r "$here/game" "my game"
