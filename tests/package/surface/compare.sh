#!/usr/bin/env bash
# Compares all that games can name with the lists beside this script. docs/compatibility.md says
# how those may change. With NTL_WRITE_SURFACE set, this writes them.
# usage: compare.sh NTLC C_COMPILER PROJECT_FOLDER
ntlc=$1 cc=$2 project=$3
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source-path=SCRIPTDIR source=../../compiler/checks.sh
. "$here/../../compiler/checks.sh"
export LC_ALL=C

# declarations HEADER PATTERN: those of the files that match, as the header includes them.
declarations() {
    local folder folders=()
    for folder in "$project"/runtime/include "$project"/{runtime,ntlc}/*/include; do
        folders+=(-I "$folder")
    done
    "$cc" -std=c11 -E -dD "${folders[@]}" -x c "$1" | awk -v wanted="$2" -f "$here/declarations.awk"
}

printf '#include <ntl/%s.h>\n' ntl compiler scene tilemap sdl physics player >all.h
declarations all.h '/include/ntl/[a-z_/]+[.]h"' >api.txt

"$ntlc" "$here/each_kind.ntl" -o .
declarations each_kind.h 'each_kind[.]h"' >generated.txt

(cd "$project/defs" && grep -E '^ *(\.|function )' std/*.ntl) | grep -v '\.body$' |
    sed -E 's/: +/: /; s/ +/ /g; s/(\.handler \w+).*/\1/' >std.txt

{
    "$ntlc" --help | grep -oE '(^|[ [])--?[A-Za-z][a-z-]*|ntlc [a-z]+ ' | sed -E 's/^[ []| $//g'
    sed -nE 's/^ *X\([A-Z_]*, "([a-z-]*)", ([A-Z]*).*/\2 \1/p' "$project/ntlc/base/diagnostic_names.h"
    sed -nE 's/^# (ntl_\w+\(.*)/\1/p' "$project/ntlc/cmake/NtlSchema.cmake"
} | sort -u >tools.txt

sed -nE 's/^ *ENTRY\((\w+), "(\w+)", ([^,]+),.*/\1 \2 \3/p' "$project/ntlc/diagnose/builtins.c" | sort >lua.txt

# The dungeon has what the first schema lacks: children, sends and overrides.
printf '.component A;\n.component A;\n' >twice.ntl
{
    "$ntlc" "$here/each_kind.ntl" --emit json
    "$ntlc" "$project/defs/game.ntl" --emit json
    "$ntlc" twice.ntl --check --diagnostics json 2>&1 || true
} | grep -oE '"[a-z_]+":' | tr -d '":' | sort -u >json.txt

for list in api.txt generated.txt std.txt tools.txt lua.txt json.txt; do
    if [ -n "${NTL_WRITE_SURFACE-}" ]; then
        cp "$list" "$here"
    fi
    diff -u "$here/$list" "$list" ||
        fail "$list differs. If it only gains, write it again with NTL_WRITE_SURFACE=1."
done

echo "the headers have the project's version"
printf '#include <ntl/version.h>\nntlc NTL_VERSION_MAJOR.NTL_VERSION_MINOR.NTL_VERSION_PATCH\n' |
    "$cc" -E -P -I "$project/runtime/include" -x c - | grep '^ntlc' | tr -d ' ' >version
has version "$("$ntlc" --version | tr -d ' ')"

echo "each other header says that it is not for games"
"$cc" -M -I "$project/runtime/include" "$project/runtime/include/ntl/ntl.h" >public
for header in "$project"/runtime/include/ntl/*.h; do
    if ! grep -qF "/ntl/${header##*/}" public; then
        sed '/#ifndef/q' "$header" | tr -d '\n*' | grep -qiE 'games +(do +not|use)' ||
            fail "$header is not in <ntl/ntl.h>, and does not say so"
    fi
done
