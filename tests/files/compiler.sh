#!/usr/bin/env bash
# ntlc and its subcommands, given definitions and scripts as people save them.
# usage: compiler.sh NTLC
ntlc=$1
scratch_name="mes règles"
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$(dirname "$0")/../compiler/checks.sh"

mkdir -p "clean/à part"
cat >clean/game.ntl <<'END'
.include "à part/sign.ntl";
.library Dice { .extern "à part/dés.lua"; }
END
cat >"clean/à part/sign.ntl" <<'END'
/// Café
.component Sign
{
    .field string(32) Text = "été";
    .field float Size = 1.5;
    .handler Tick { .extern tick.lua; }
}
END
cat >"clean/à part/tick.lua" <<'END'
self.Size = Dice.half(self.Size)
self.Text = [[deux
lignes é]] -- to the very end
END
cat >"clean/à part/dés.lua" <<'END'
local Dice = { Name = "dé" }
function Dice.half(x)
    return x * 0.5
end
return Dice
END

# Each of these is a filter.
with_bom() { printf '\xEF\xBB\xBF' && cat; }
with_crlf() { sed 's/$/\r/'; }
with_cr() { tr '\n' '\r'; }
as_utf16le() { with_crlf | with_bom | iconv -f UTF-8 -t UTF-16LE; }
as_utf16be() { with_bom | iconv -f UTF-8 -t UTF-16BE; }
with_tabs() { sed 's/^    /\t/'; }
without_final_newline() { printf %s "$(cat)"; }

# Fills FOLDER/gen with all that ntlc makes of the sources there.
generate() {
    expect 0 "$ntlc" "$scratch/$1/game.ntl" -Werror -o "$1/gen" --emit json --emit dot
    (cd "$1" && expect 0 "$ntlc" game.ntl --explain)
    cp out "$1/gen/explanation"
}

# The outputs quote the Lua as it is, so white space shows in the quotation and in its checksum.
same_but_for_white_space() {
    diff clean/gen/game.h "$1/gen/game.h"
    diff clean/gen/game.json "$1/gen/game.json"
    diff clean/gen/explanation "$1/gen/explanation"
    diff -wB <(grep -v '^-- ' clean/gen/game.lua) <(grep -v '^-- ' "$1/gen/game.lua")
}

generate clean
has clean/gen/explanation "1 of 1 Lua handlers are compiled"
for form in with_bom with_crlf with_cr as_utf16le as_utf16be with_tabs without_final_newline; do
    echo "$form"
    mkdir -p "$form/à part"
    for file in game.ntl "à part/"{sign.ntl,tick.lua,dés.lua}; do
        "$form" <"clean/$file" >"$form/$file"
    done
    generate "$form"
    case $form in
    with_tabs | without_final_newline) same_but_for_white_space "$form" ;;
    *) diff -r clean/gen "$form/gen" ;;
    esac
done

echo "a locale with a decimal comma"
cp -r clean comma
rm -r comma/gen
LC_ALL=de_DE generate comma
diff -r clean/gen comma/gen

# refuses TEXT MESSAGE [SCRIPT]: both texts may have printf's escapes.
refuses() {
    printf %b "$1" >bad.ntl
    printf %b "${3-}" >bad.lua
    expect 1 "$ntlc" bad.ntl -o never
    has err "$2"
    [ ! -e never ] || fail "a refused file had outputs"
}

# The same Lua in a body, on the line of its brace, and in a script.
refuses_lua() {
    refuses ".test \"t\" {\n$1\n}" "$2"
    refuses ".test \"t\" { $1 }" "$2"
    refuses '.library L { .extern bad.lua; }' "$2" "$1\nreturn {}"
    has err "bad.lua:1:"
}

open='\xE2\x80\x9C' close='\xE2\x80\x9D' no_break='\xC2\xA0'
echo "curly quotes"
refuses ".const string A = ${open}a$close;" "unexpected curly quote (U+201C)"
refuses ".const string A = \"a$close;\n" "a curly quote does not end a string"
refuses ".include ${open}a.ntl$close;" "the path holds a curly quote (U+201C)"
refuses ".include \"a.ntl$close;\n" "a curly quote does not end a string"
refuses_lua "print(${open}a$close)" "unexpected curly quote (U+201C)"
refuses_lua "print(\"a$close)" "a curly quote does not end a string"
refuses_lua "print('a\xE2\x80\x99)" "a curly quote does not end a string"
refuses '.const string A = "it\xE2\x80\x99s;\n' "does not end on its line"
lacks err "curly"

echo "a no-break space"
refuses ".message${no_break}A;" "unexpected no-break space (U+00A0)"
refuses ".include${no_break}std/input.ntl;" "the path holds a no-break space (U+00A0)"
refuses ".include std/input.ntl$no_break;" "the path holds a no-break space (U+00A0)"
refuses_lua "local${no_break}a" "unexpected no-break space (U+00A0)"

echo "Windows-1252"
refuses '.const string A = "caf\xE9";' "Windows-1252"
refuses '.include caf\xE9.ntl;' "Windows-1252"
refuses_lua 'print("caf\xE9")' "Windows-1252"
refuses_lua 'print([[caf\xE9]])' "Windows-1252"
refuses_lua 'print(\x93a\x94)' "Windows-1252"

echo "all of these are text where they are meant to be"
printf %b ".const string A = \"${open}a${no_break}b$close\"; // \xE9\n" \
    ".test \"t\" { print(\"${open}a$close\", '\\\\xE9') -- \xE9\n}" >good.ntl
expect 0 "$ntlc" good.ntl --check

echo "a missing file, and a folder in its place"
mkdir folder
refuses '.include absent.ntl;' "cannot find 'absent.ntl'"
refuses '.include folder;' "cannot read 'folder': it is a folder"
refuses '.library L { .extern absent.lua; }' "cannot find 'absent.lua'"
refuses '.library L { .extern folder; }' "cannot read 'folder': it is a folder"
expect 1 "$ntlc" fmt absent.ntl folder
has err "cannot read 'absent.ntl': No such file"
has err "cannot read 'folder': it is a folder"

echo "a folder in the place of any one output leaves none"
for output in game.h game.c game.lua game.json game.dot game.d; do
    mkdir -p "blocked/$output"
    expect 1 "$ntlc" clean/game.ntl -o blocked --emit json --emit dot --depfile blocked/game.d
    has err "cannot write 'blocked/$output': it is a folder"
    [ "$(ls -A blocked)" = "$output" ] || fail "these were left: $(ls -A blocked)"
    rm -r blocked
done

echo "a full disk leaves none"
(trap '' XFSZ && ulimit -f 1 && expect 1 "$ntlc" clean/game.ntl -o full --depfile full/game.d)
has err "cannot write 'full/game."
[ -z "$(ls -A full)" ] || fail "these were left: $(ls -A full)"

into_full_disk() {
    "$@" >/dev/full
}

if [ -c /dev/full ]; then
    echo "a full disk behind stdout"
    for call in --help --version "good.ntl --explain" "good.ntl --emit json" "fmt -"; do
        read -ra words <<<"$call"
        expect 1 into_full_disk "$ntlc" "${words[@]}" <clean/game.ntl
        has err "cannot write to stdout: No space left on device"
    done
fi
