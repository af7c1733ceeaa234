# shellcheck shell=bash
[ -x "${prefix:?}/bin/ntl" ] || exit 77
export XDG_DATA_HOME=${scratch:?}/data XDG_CACHE_HOME=$scratch/cache

echo "the story begins anew, and then goes on from its save"
mkdir story
take ntl >story/game.ntl
echo '{}' >story/level.json
expect 0 ntl run story --frames 1 --no-compile
[ -s data/ntl/story/auto.sav ] || fail "there is no save"
rm story/level.json
expect 0 ntl run story --frames 1 --no-compile
lacks err error

echo "the C host of a new game"
type_in 0
lacks err error
expect 0 hosted/build/game_tests

echo "a player of one's own"
cd hosted || exit
{ echo '#include "game.h"' && take c; } >player.c
expect 0 ntlc -Werror game.ntl -o gen
build_program "ntl-player ntl-compiler" player.c gen/game.c
cd .. || exit
expect 0 hosted/a.out --frames 2
lacks err error
