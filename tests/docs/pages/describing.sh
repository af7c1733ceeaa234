# shellcheck shell=bash
command -v dot >/dev/null || exit 77
use_dungeon
mkdir -p docs/images
type_in 0
has docs/images/dungeon.svg "<svg"

# has_json FILE TEXT: an example is part of the file, but for white space.
has_json() {
    tr -d ' \n' <"$1" >squeezed
    has squeezed "$(take json "$2" | tr -d ' \n')"
}

expect 0 ntlc defs/game.ntl --emit json
has_json out '"runs"'

echo '.component Health { .field int32 Points; }' >defs/game.ntl
echo '.entity Goblin { .components { Health { Pionts = 30 } } }' | at_line 14 defs/game.ntl
expect 1 ntlc defs/game.ntl --diagnostics json
has_json err ntl-diagnostics
