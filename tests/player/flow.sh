#!/usr/bin/env bash
# std/app.ntl under `ntl run`, in a C host and in a replay.
# usage: flow.sh NTL HOST
ntl=$1 host=$2
# shellcheck source-path=SCRIPTDIR source=setting.sh
. "$(dirname "$0")/setting.sh"
cp -r "$here/flow" .
cp flow/level.json .

cat >story <<'END'
scene level.json true false true 3
tick 1 3
saved [Slot é] true false
tick 2 103
tick 3 100
loaded none false 3 100
loaded Slot é true 1 103
tick 11 103
saved [../out] false true
saved [a/b] false true
saved [a\b] false true
saved [C:x] false true
saved [] false true
saved [..] false true
saved [Nul.x] false true
saved [com1] false true
scene ../level.json false true false 103
scene missing.json false true false 103
saves Slot é
tick 12 103
context menu true
tick 13 100
context menu false
tick 14 100
true true false
context play true
context play true
paused true
paused false
tick 15 100
END

echo "each call acts before the next tick, and saves go to the user's folder"
expect 0 "$ntl" run flow --frames 100 --no-compile
prints <story
has err "flow/missing.json"
[ "$(find . -name '*.sav*')" = "./data/ntl/flow/Slot é.sav" ] || fail "the saves are not as wanted"

echo "so it is in real time, where the game ends itself"
expect 0 "$ntl" run flow --no-compile --record game.log
prints <story

echo "and in a C host"
expect 0 "$host" --frames 100 --saves my/saves
prints <story
has err "the folder has changed"
[ -s "my/saves/Slot é.sav" ] || fail "--saves was not used"

echo "a replay needs no level and no save, and writes none"
rm -r data my flow/level.json
expect 0 "$ntl" run flow --frames 100 --replay game.log
prints <story
expect 0 "$host" --frames 100 --replay game.log
prints <story
[ ! -e data ] || fail "the replay touched the saves"

echo "a pause stops the ticks, and a save keeps it and the contexts"
mkdir paused
cp flow/bindings.json paused
cat >paused/game.ntl <<'END'
.include std/app.ntl;
.component Director
{
    .handler Spawned { .body { if App.is_demo() then App.load() end } }
    .handler Tick { .body { print("tick"); App.pause(); App.push_context("menu"); App.save() } }
    .handler GameLoaded { .body { print(App.is_paused()); App.push_context("nowhere") } }
    .handler ContextChanged { .body { print(msg.Name) } }
}
.entity Main { .components { Director } }
END
expect 0 "$ntl" run paused --frames 9 --no-compile
printf 'tick\nmenu\n' | prints
[ -s data/ntl/paused/save.sav ] || fail "a game without .assembly is not named by its folder"
expect 0 "$ntl" run paused --frames 9 --no-compile --demo
printf 'true\nmenu\n' | prints

echo "outcomes that ask for more for ever do not stop the game"
cat >endless.ntl <<'END'
.include std/app.ntl;
.component Asker
{
    .handler Spawned { .body { App.list_saves() } }
    .handler SavesListed { .body { App.list_saves() } }
    .handler Tick { .body { print("tick") } }
}
.entity Main { .components { Asker } }
END
expect 0 "$ntl" run endless.ntl --frames 2 --no-compile
printf 'tick\ntick\n' | prints
