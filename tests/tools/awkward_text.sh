#!/usr/bin/env bash
# What a user writes in names, strings, comments and paths stays text in C, Lua, JSON and dot.
# usage: awkward_text.sh NTLC PROJECT_FOLDER C_COMPILER LINK_ARGUMENT...
ntlc=$1 project=$2 compiler=$3
shift 3
# shellcheck source-path=SCRIPTDIR source=../compiler/checks.sh
. "$(dirname "$0")/../compiler/checks.sh"
export LC_ALL=C

# shellcheck disable=SC1003,SC2016
texts=('*/ broken /*' 'a??/' '??=??(' 'a\' '\0\x00\u0000' ']] ]=] ]==] broken(' '--[[' '"; broken; "' "'"
    '%s%n%' '$(a) ${b} #c' '<b>&amp; \N' 'é🗡' $'\xE2\x80\xAE\xE2\x80\xA8' $'a\tb' $'a\nbroken' $'a\rbroken'
    $'\x1A\e[2J\x7F\f')
flags=(-std=c11 -Wall -Wextra -Wpedantic -Wconversion -Werror "-I$project/runtime/include")

# As a string of NTL or Lua, with no more escapes than it needs.
quote() {
    local text=${1//\\/\\\\}
    text=${text//\"/\\\"}
    text=${text//$'\n'/\\n}
    printf '"%s"' "${text//$'\r'/\\r}"
}

echo '.namespace Odd; .message Say;' >odd.ntl
for i in "${!texts[@]}"; do
    text=${texts[i]}
    string=$(quote "$text")
    line=${text//[$'\n\r']/ }
    file="$i ${line//[\\\/\"]/}"
    printf 'print("script " .. %s) -- %s' "$string" "$line" >"$file.lua"
    printf '.include "%s.ntl";\n' "$file" >>odd.ntl
    cat >"$file.ntl" <<END
/// $line
.const string(40) Text$i = $string;
/// $line
.component Sign$i
{
    .field string(40) Text = $string; /// $line
    .handler Say
    {
        .compiled;
        .body
        {
            -- $line
            print("constant " .. Text$i) print("field " .. self.Text) print("body " .. $string)
        }
    }
    .handler Say { .state post; .extern "$file.lua"; }
}
.entity Post$i { .components { Sign$i } .children { $string : Entity } }
.test $string { local e = spawn(Post$i) e:send(Say {}) assert(e:child($string)) }
END
done

# said PREFIX TEXT: the host has printed exactly that.
said() {
    local item
    for item in "${output[@]}"; do
        [[ $item != "$1 $2" ]] || return 0
    done
    fail "$(printf '%q is missing from %s' "$2" "$1")"
}

for option in --debug --no-compile; do
    echo "strings, comments and includes, with $option"
    expect 0 "$ntlc" odd.ntl -o gen --emit json --emit dot "$option"
    expect 0 "$compiler" "${flags[@]}" gen/odd.c "$@" -o host
    expect 0 ./host gen/odd.json
    mapfile -d '' output <out
    for text in "${texts[@]}"; do
        for prefix in json test "print "{constant,field,body,script}; do
            said "$prefix" "$text"
        done
    done
done

if command -v dot >/dev/null; then
    echo "the graph has a node for each component and the message, and no other"
    expect 0 dot -Tplain gen/odd.dot
    [ ! -s err ] || fail "$(cat err)"
    [ "$(grep -c '^node ' out)" = $((${#texts[@]} + 1)) ] || fail "$(cat out)"
fi

echo "a root file's name is text too, or is refused if no #include can spell it"
root='.namespace Odd; .component A { .handler Tick { .body { print(1) } } } .test "t" { }'
folder=$(printf %s "${texts[@]//\//}")
mkdir "$folder"
name=$'*]] ]=] --[[ \' %s%n $(a) #b <c>&amp; é🗡'
echo "$root" >"$folder/$name.ntl"
expect 0 "$ntlc" "$folder/$name.ntl" -o named --emit json
expect 0 "$compiler" "${flags[@]}" "named/$name.c" "$@" -o host
expect 0 ./host "named/$name.json"
mapfile -d '' output <out
said json "$name.ntl"
for name in '??=' '"' $'\\' $'\n' $'\r' $'\x1A' $'\xE2\x80\xAE' $'\xFF'; do
    echo "$root" >"a$name.ntl"
    expect 1 "$ntlc" "a$name.ntl" -o refused
    has err "[c-name]"
done
[ ! -e refused ] || fail "a refused file has outputs"
