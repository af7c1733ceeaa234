#!/usr/bin/env bash
# `ntl new`. docs.ntl builds the C host of --c against an installed NTL.
# usage: new.sh NTL
ntl=$1
# shellcheck source-path=SCRIPTDIR source=setting.sh
. "$(dirname "$0")/setting.sh"

echo "a new game passes its test, and plays without a word in the log"
game='games/my "first" é.game'
expect 0 "$ntl" new "$game"
has "$game/game.ntl" '.assembly "my _first_ é_game";'
[ ! -e "$game/main.c" ] || fail "there is C without --c"
expect 0 "$ntl" test "$game"
has out "1 passed, 0 failed"
lacks err warning

play() {
    expect 0 "$ntl" run "$game" --no-compile --no-watch "$@"
    [ ! -s err ] || fail "$(cat err)"
}

echo "it moves and sounds before any key is pressed"
play --frames 2 --screenshot first.png
play --frames 2 --screenshot again.png
cmp first.png again.png
SDL_AUDIODRIVER=disk SDL_DISKAUDIOFILE=heard.raw "$ntl" run "$game" --no-compile >log 2>&1 &
player=$!
trap 'kill "$player" 2>/dev/null || true; rm -rf "$scratch"' EXIT
until [ -s heard.raw ] && [ "$(tr -d '\0' <heard.raw | wc -c)" -gt 1000 ]; do
    if ! kill -0 "$player" 2>/dev/null || [ $SECONDS -gt "${NTL_TEST_PATIENCE:-180}" ]; then
        fail "there is no sound: $(cat log)"
    fi
    sleep 0.1
done
kill "$player"
play --frames 30 --drawn-frames 1 --screenshot later.png
expect 1 cmp first.png later.png

echo "it overwrites nothing, and then writes nothing"
mkdir mine linked
echo mine >mine/level.json
expect 1 "$ntl" new mine
has err "mine/level.json exists already"
[ "$(cat mine/*)" = mine ] || fail "the folder has changed"
ln -s ../elsewhere linked/game.ntl
expect 1 "$ntl" new linked
[ ! -e elsewhere ] || fail "it wrote through a link"
expect 1 "$ntl" new mine/level.json
has err "a file is in the way"

echo "a folder that has other files will do"
mv mine/level.json mine/notes.txt
(cd mine && expect 0 "$ntl" new --c .)
has mine/game.ntl '.assembly "mine";'
has mine/CMakeLists.txt main.c
has mine/main.c ntl_app_main

echo "wrong calls"
expect 2 "$ntl" new
expect 2 "$ntl" new one two
expect 2 "$ntl" new one --cpp
[ ! -e one ] || fail "a wrong call made a folder"
