# shellcheck shell=bash
mkdir defs
{ take_all ntl && echo '.enum Intent { Jump }'; } >defs/game.ntl
printf '#include "game.h"\nint main(void) { return !game_schema.component_count; }\n' >main.c
type_in 0
take cmake | build_project
expect 0 build/game

for function in ntl_add_schema ntl_add_tests; do
    has "${prefix:?}/${libdir:?}/cmake/ntl/NtlSchema.cmake" "# $(take cmake "$function(target")"
done

ln -s "$prefix" FOLDER
take sh pkg-config | sed "s|/lib/|/${libdir:?}/|" >commands
expect 0 bash -e commands
expect 0 ./a.out

await() {
    for _ in {1..600}; do
        ! grep -qF "$1" rounds || return 0
        sleep 0.1
    done
    fail "no round ended with '$1'"
}

# It ends when its reader does.
touch rounds
bash -c "exec $(take sh --watch)" 2> >(sed -u '/watching: failed/q' >>rounds) &
await "watching: ok"
echo '.component Health { .field int32 Points; }' >draft
echo '.entity Goblin { .components { Health { Pionts = 30 } } }' | at_line 14 draft
mv draft defs/game.ntl
await "watching: failed"
shows_part_of rounds Pionts
grep watching: rounds >endings
shows endings watching:
