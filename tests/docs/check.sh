#!/usr/bin/env bash
# Checks the examples of one page, by the script of that name in pages/.
# usage: check.sh PAGE NAME PREFIX LIBDIR
page=$1 name=$2 prefix=$3 libdir=$4
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$here/../compiler/checks.sh"

# The reader has installed NTL as the README says.
export HOME=$scratch
ln -s "$prefix" "$HOME/.local"
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig
export LD_LIBRARY_PATH=$prefix/$libdir CMAKE_PREFIX_PATH=$prefix SDL_VIDEODRIVER=dummy

# Each example becomes a file, named for the line on which it begins and for its language.
examples=$scratch/examples
mkdir "$examples"
awk -v folder="$examples" '
    /^ *```/ && is_open { is_open = 0; close(file); next }
    /^ *```/ {
        is_open = 1
        sub(/^ *```/, "")
        file = $2 == "unchecked" ? "/dev/null" : sprintf("%s/%04d.%s", folder, NR + 1, $1)
        next
    }
    is_open { print >file }' "$page"
shopt -s nullglob

# take LANGUAGE [TEXT]: prints the first example that is left and holds the text, and uses it up.
take() {
    local example
    for example in "$examples"/*."$1"; do
        if grep -qF -- "${2-}" "$example"; then
            cat "$example"
            rm "$example"
            return
        fi
    done
    fail "$page has no further $1 example${2:+ with $2}"
}

take_all() {
    local example
    for example in "$examples"/*."$1"; do
        take "$1"
    done
}

# leave_to TEST LANGUAGE: that test reads these examples from the page itself.
leave_to() {
    rm -- "$examples"/*."$2"
}

use_dungeon() {
    cp -R "$here/../../defs" .
    chmod -R u+w defs
}

# needs MODULE: skips the page if that part of NTL was not built.
needs() {
    pkg-config --exists "$1" || exit 77
}

# type_in STATUS [TEXT]: runs the commands of an example, and stops at one that fails.
type_in() {
    take sh "${2-}" >"$scratch/commands"
    expect "$1" bash -e -o pipefail "$scratch/commands"
}

# shows FILE [TEXT]: the next text example is all of the file.
shows() {
    take text "${2-}" | diff - "$scratch/$1"
}

# shows_part_of FILE [TEXT]: it is some of the file's lines, in a row.
shows_part_of() {
    local part
    part=$(take text "${2-}")
    [[ $'\n'$(cat "$scratch/$1")$'\n' == *$'\n'"$part"$'\n'* ]] ||
        fail "$page shows"$'\n'"$part"$'\n'"which is not in"$'\n'"$(cat "$scratch/$1")"
}

# at_line NUMBER FILE: appends stdin, so that it begins on that line.
at_line() {
    touch "$2"
    while (($(wc -l <"$2") < $1 - 1)); do
        echo >>"$2"
    done
    cat >>"$2"
}

# build_program MODULE ARGUMENT...: makes ./a.out
build_program() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs "$1")"
    expect 0 cc -Wall -Wextra -Wno-unused-parameter -Werror -Igen "${@:2}" "${flags[@]}"
}

# run_tests STATUS MODULE FILE.ntl [SOURCE...]
run_tests() {
    local stem=${3%.ntl}
    expect 0 ntlc -Werror "$3" -o gen
    cat >tests.c <<END
#include "$stem.h"
#include <ntl/test.h>
int main(int count, char **arguments)
{
    const ntl_schema *schemas[] = {&$(sed -n 's/^extern const ntl_schema \(.*\);/\1/p' "gen/$stem.h")};
    return ntl_test_main(schemas, 1, count, arguments);
}
END
    build_program "$2" tests.c "gen/$stem.c" "${@:4}"
    expect "$1" ./a.out
}

# build_project: stdin is a CMakeLists.txt, but for its first line.
build_project() {
    { echo 'cmake_minimum_required(VERSION 3.21)' && cat; } >CMakeLists.txt
    expect 0 cmake -S . -B build
    expect 0 cmake --build build
}

# check_bodies FILE.ntl: each Lua example in turn is the example.lua that the file names.
check_bodies() {
    local example
    for example in "$examples"/*.lua; do
        take lua >example.lua
        expect 0 ntlc -Werror --check "$1"
    done
}

# compile_fragments MODULE: compiles the C examples that are left. Stdin declares what they assume.
compile_fragments() {
    local example line
    {
        printf '#include <%s.h>\n' ntl/ntl inttypes stdio
        cat
        for example in "$examples"/*.c; do
            line=$((10#$(basename "$example" .c)))
            grep '^#include' "$example" || true
            if grep -qx '{' "$example"; then
                printf '#line %d "%s"\n%s\n' "$line" "$page" "$(take c)"
            else
                printf 'int line_%d(void) {\n#line %d "%s"\n%s\nreturn 0; }\n' \
                    "$line" "$line" "$page" "$(take c)"
            fi
        done
    } >fragments.c
    build_program "$1" -std=c11 -Wpedantic -Wconversion -Wno-unused -c fragments.c
}

if [ -f "$here/pages/$name.sh" ]; then
    # shellcheck source=/dev/null
    . "$here/pages/$name.sh"
fi

left=0
for example in "$examples"/*; do
    example=${example##*/}
    echo "$page:$((10#${example%.*} - 1)): nothing checks this example" >&2
    left=$((left + 1))
done
((left == 0)) || fail "see tests/docs/README.md"
