#!/usr/bin/env bash
# ntlc --explain: the order of pipes, each handler's mode, and the places that can be tuned.
# usage: explain.sh NTLC
ntlc=$1
# shellcheck source-path=SCRIPTDIR source=checks.sh
. "$(dirname "$0")/checks.sh"

cat >game.ntl <<'END'
.message Hit { .field int Amount; }
.component Health {
    .field int Points;
    .handler Hit { .body { self.Points = self.Points - msg.Amount } }
    .handler Hit { .state post; .body { print(("%d"):format(self.Points)) } }
}
.component Armor {
    .handler Hit { .native absorb; }
    .handler Hit { .priority low; .body { cancel() } }
    .handler Hit { .state pre; .priority low; .body { cancel() } }
}
.component Timer { .field float Age; .handler Tick { .body { self.Age = self.Age + msg.Dt } } }
.entity Knight { .components { Health, Armor, Timer } }
.entity Rock;
END

echo "pipes go by state, then priority, then last installed first"
expect 0 "$ntlc" --explain game.ntl
tr -s ' ' <out >found
diff - found <<'END'
Knight
 Tick
 impl normal Timer compiled, batched
 Hit
 pre low Armor compiled
 impl normal Armor native
 impl normal Health compiled
 impl low Armor compiled
 post normal Health compiled

Rock handles nothing

game.ntl:4: Health handling Hit: compiled
game.ntl:5: Health handling Hit: compiled
game.ntl:8: Armor handling Hit: native
game.ntl:9: Armor handling Hit: compiled
game.ntl:10: Armor handling Hit: compiled
game.ntl:12: Timer handling Tick: compiled, batched
5 of 5 Lua handlers are compiled
END

echo "joined handlers show in the pipe of a declared parent, and under their holder"
cat >joined.ntl <<'END'
.message Hit;
.component Health { .handler Hit { .native hurt; } .handler Hit { .state pre; .native dodge; } }
.component Curse { .handler Hit { .on parent; .body { cancel() } } }
.component Plate { .field entity Wearer; .handler Hit { .on Wearer; .state pre; .native absorb; } }
.entity Hex { .components { Curse } }
.entity Knight { .components { Health, Plate } .children { Old : Entity { Curse }, New : Hex } }
END
expect 0 "$ntlc" --explain joined.ntl
tr -s ' ' <out >found
diff - found <<'END'
Hex
 Hit on parent
 impl normal Curse compiled

Knight
 Hit
 pre normal Health native
 impl normal Curse compiled, joined by the child New
 impl normal Curse compiled, joined by the child Old
 impl normal Health native
 Hit on Wearer
 pre normal Plate native

joined.ntl:4: Plate.Wearer has an index

joined.ntl:2: Health handling Hit: native
joined.ntl:2: Health handling Hit: native
joined.ntl:3: Curse handling Hit on parent: compiled
joined.ntl:4: Plate handling Hit on Wearer: native
1 of 1 Lua handlers are compiled
END

echo "it writes files only with -o"
[ ! -e game.c ] || fail "game.c was written"
expect 0 "$ntlc" --explain game.ntl --no-compile -o gen
has out "0 of 5 Lua handlers"
has gen/game.c absorb

# reason LIBRARY BODY TEXT: the library is line 1 and the body is line 2, each from column 1.
reason() {
    printf '%s\n' "$1" >library.lua
    printf '\n%s\n' "$2" >body.lua
    echo '.library L { .extern library.lua; } .message M { .field int N; .field string(8) S; }
        .component C { .handler M { .extern body.lua; } }' >reason.ntl
    expect 0 "$ntlc" --explain reason.ntl
    if [ "$3" ]; then has out "  $3"; elif grep '^  ' out; then fail "there are remarks"; fi
}

echo "a remark points at its cause"
reason 'return {}' 'local t for _ = 1, msg.N do t = { t } end print(t)' 'body.lua:2:33: a table is allocated'
reason 'return { f = function(n) return function() return n end end }' 'print(L.f(msg.N)())' \
    'library.lua:1:33: a closure is allocated'
reason 'return { 1, "two" }' 'print(L[msg.N])' \
    'body.lua:2:7: a value is tagged, since this entry holds nil|integer|string'
reason 'return {}' 'msg[msg.S] = 1' 'body.lua:2:1: the VM does this, since the key is known only at run time'
reason 'return { cancel, print }' 'L[msg.N]()' 'body.lua:2:1: this calls one of 2 functions'
reason 'while true do end' 'msg.N = L.n' 'body.lua:2:9: it uses the library L, and it takes too long to load'

echo "what needs no tuning gets no remark"
reason 'return {}' 'local p = { x = msg.N, y = 2 } local function f() return p.x + p.y end msg.N = f()' ''

echo ".compiled is an error only when compiling"
echo '.library L { .body { while true do end } } .component C { .handler Tick { .compiled; .body { print(L) } } }' >must.ntl
expect 1 "$ntlc" --check must.ntl
has err "must.ntl:1:100: error: C's handler of Tick cannot be compiled: it uses the library L"
expect 0 "$ntlc" --check must.ntl --no-compile

echo "--emit ir has an instance for each set of argument types"
echo '.component C { .field float F; .handler Tick { .body {
    local function twice(x) return x + x end
    self.F = twice(self.F) + twice(3) } } }' >typed.ntl
expect 0 "$ntlc" --emit ir typed.ntl
has out "twice(float)"
has out "twice(integer 3)"

echo "a wait lists the locals that it keeps"
echo '.component C { .field int N; .handler Spawned { .body {
    local spent, saved = self.N, self.N + 1
    print(spent) wait() print(saved) } } }' >waits.ntl
expect 0 "$ntlc" --explain waits.ntl
has out "this wait keeps saved"
