#!/usr/bin/env bash
# Generated code is free of warnings in C, and its header in C++.
# usage: strict_c.sh NTLC PROJECT_FOLDER C_COMPILER [C++_COMPILER]
ntlc=$1 project=$2 c_compiler=$3 cxx_compiler=${4:-}
# shellcheck source-path=SCRIPTDIR source=checks.sh
. "$(dirname "$0")/checks.sh"

long=$(printf 'x?%.0s' {1..2500})
cat >long.ntl <<END
.namespace first;
.const int handler = 1;
.struct Reserved { .field int _Bool; .field int first_handler; }
.const string(5000) Long = "$long";
.const string(..)[..] Longer = [Long, "$long"];
.component Sign { .field string(5000) Text = Long; .handler Tick { .body { print("$long") } } }
END
: >empty.ntl
for file in "$project"/tests/compiler/generated/{everything,second,large,growing}.ntl long.ntl empty.ntl; do
    expect 0 "$ntlc" "$file" -o gen
done
printf '#include <%s.h>\n' assert errno limits stdio stdlib >all.c
printf '#include "%s.h"\n' everything second large growing long empty everything >>all.c

flags=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Werror -fsyntax-only
    -Igen "-I$project/runtime/include")
for standard in c11 gnu17; do
    expect 0 "$c_compiler" "-std=$standard" -Wmissing-prototypes "${flags[@]}" gen/*.c all.c
done
if [ -n "$cxx_compiler" ]; then
    for standard in c++11 gnu++20; do
        expect 0 "$cxx_compiler" -x c++ "-std=$standard" "${flags[@]}" all.c
    done
fi

echo "two schemas that give a shared component different ids cannot be mixed up"
echo '.namespace Shared; .component Body;' >body.ntl
echo '.include body.ntl;' >one.ntl
echo '.component First; .include body.ntl;' >two.ntl
expect 0 "$ntlc" one.ntl -o gen
expect 0 "$ntlc" two.ntl -o gen
printf '#include "%s.h"\n' one two >both.c
expect 1 "$c_compiler" "${flags[@]}" both.c
has err "Shared_Body differs between two schemas"

echo "two schemas with the same large default can be included and linked together"
echo '.namespace Shared; .struct Chart { .field int8 Scale = 7; .field int8[9000] Depths; }' >chart.ntl
for name in east west; do
    echo '.include chart.ntl;' >$name.ntl
    expect 0 "$ntlc" $name.ntl -o charts
done
printf '#include "%s.h"\n' east west >charts/main.c
echo 'int main(void) { return Shared_Chart_default.Scale; }' >>charts/main.c
expect 0 "$c_compiler" "-I$project/runtime/include" charts/*.c -o charts/both
[[ $c_compiler == *mingw* ]] || expect 7 charts/both
