# shellcheck shell=bash
# Sourced by the player's tests: no display, no sound, and a home of their own.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck disable=SC2034 # checks.sh reads it
scratch_name="déjà vu"
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$here/../compiler/checks.sh"
export SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy
export XDG_DATA_HOME=$scratch/data XDG_CACHE_HOME=$scratch/cache

# prints: compares the last command's stdout with the lines on stdin.
prints() {
    diff - <(tr '\t' ' ' <"$scratch/out") || fail "the output differs"
}
