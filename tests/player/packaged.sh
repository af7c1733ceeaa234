#!/usr/bin/env bash
# The player with generated C, with mods on top of that, and with only a game.lua.
# usage: packaged.sh GAME NTLC
game=$1 ntlc=$2
# shellcheck source-path=SCRIPTDIR source=setting.sh
. "$(dirname "$0")/setting.sh"

plain() {
    expect 0 "$game" --frames 1
    printf 'purse 2 1 7\nclock 1\n' | prints
}

echo "without mods it needs no file"
plain

echo "a mod may enlarge what the generated C holds, and other handlers stay compiled"
cp -r "$here/built" .
mkdir -p built/mods/gold
cat >built/mods/gold/mod.ntl <<'END'
.extend enum Metal { Gold }
.extend struct Slot { .field double Weight = 2; }
END
expect 0 "$game" --frames 1
printf 'purse 3 1 7\nclock 1\n' | prints
expect 0 "$game" --frames 1 --trace Tick
grep -q 'Purse.Tick (.*, VM,' out || fail "the purse's old code runs"
grep -q 'Clock.Tick (.*, compiled,' out || fail "the clock is not compiled"

echo "without a compiler or the sources, mods are named and left out"
NTL_TEST_FORM=alone plain
has err "built/mods/gold/mod.ntl is left out"
"$ntlc" built/game.ntl -o gen
rm built/game.ntl
plain
has err "built/mods/gold/mod.ntl is left out"

echo "a game.lua is enough"
NTL_TEST_FORM=script expect 1 "$game" --frames 1
has err built/game.lua
cp gen/game.lua built
NTL_TEST_FORM=script plain
