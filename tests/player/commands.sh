#!/usr/bin/env bash
# `ntl run` and `ntl test`: their command lines, mistakes and mods.
# usage: commands.sh NTL HAS_PHYSICS
ntl=$1 has_physics=$2
# shellcheck source-path=SCRIPTDIR source=setting.sh
. "$(dirname "$0")/setting.sh"

play() {
    expect "$1" "$ntl" run --no-compile --frames 2 "${@:2}"
}

echo "wrong calls"
expect 2 "$ntl"
has err "usage: ntl COMMAND"
expect 2 "$ntl" tset
has err "did you mean 'test'?"
expect 2 "$ntl" run --frame 3
has err "did you mean '--frames'?"
expect 0 "$ntl" run --help
has out "usage: ntl run [GAME] [options]"
expect 0 "$ntl" test --help
has out --list
play 1
has err "there is no game.ntl"
play 1 nowhere
has err "there is no folder or file 'nowhere'"
expect 1 "$ntl" test nowhere
has err "there is no folder or file 'nowhere'"

mkdir -p game
cat >game/game.ntl <<'END'
.message Hurt { .field int32 Amount = 3; }
.component Health
{
    .field int32 Points = 10;
    .handler Spawned { .body { entity:post(Hurt, 0.02) } }
    .handler Hurt { .body { self.Points = self.Points - msg.Amount; print(self.Points) } }
}
.entity Main { .components { Health } }
.test "starts whole" { assert(spawn(Main).Health.Points == 10) }
.test "is wrong" { assert(false) }
END

echo "a game without input runs from its folder, its file or the working folder"
for place in game game/ game/game.ntl; do
    play 0 "$place"
    echo 7 | prints
done
(cd game && play 0 --screenshot ../last.png)
[ -s last.png ] || fail "there is no screenshot"

echo "--trace prints each delivery once, with its cause"
play 0 game --frames 5 --trace Hurt
has out "a timer set by Health.Spawned"
[ "$(grep -c 'self.Points: 10 -> 7' out)" = 1 ] || fail "the change is not there once"
play 1 game --trace Hurd
has err "there is no message 'Hurd'; did you mean 'Hurt'?"

echo "ntl test"
expect 1 "$ntl" test game
has out "1 passed, 1 failed"
expect 0 "$ntl" test --seed 4 game/game.ntl whole
(cd game && expect 0 "$ntl" test whole)
has out "1 passed, 0 failed"
expect 0 "$ntl" test game --list
printf 'starts whole\nis wrong\n' | prints
expect 2 "$ntl" test game --bogus

echo "what cannot start says why"
echo '.entity Other;' >other.ntl
play 1 other.ntl
has err "no \`.entity Main\`"
echo '.entity Main { .components { Helth } }' >other.ntl
play 1 other.ntl
has err "other.ntl:1:30: error:"
expect 1 "$ntl" test other.ntl
echo '.globals { .function void Beep(); } .entity Main;' >other.ntl
play 1 other.ntl
has err "globals.Beep is not linked"

echo "mods come in the order of their names, with their files; a broken one is left out"
mkdir -p game/mods/{a,b,c,empty}
echo '.extend entity Main { .components { Health { Points = 20 } } }' >game/mods/a/mod.ntl
cat >game/mods/b/mod.ntl <<'END'
.include std/app.ntl;
.component Loader { .handler Spawned { .body { App.load_scene("extra.json") } } }
.component Says { .field string(8) Word; .handler Spawned { .body { print(self.Word) } } }
.entity Sign { .components { Says } }
.extend entity Main { .components { Health { Points = 30 }, Loader } }
.test "of a mod" { assert(spawn(Main).Health.Points == 30) }
END
echo '.entity Broken { .components { Nothing } }' >game/mods/c/mod.ntl
for owner in . mods/a mods/b mods/c; do
    echo '{"S": {"type": "Sign", "value": {"Says": {"Word": "'$owner'"}}}}' >"game/$owner/extra.json"
done
play 0 game
printf 'mods/b\n27\n' | prints
has err "mods/c/mod.ntl:1:32: error:"
expect 1 "$ntl" test game mod
has err "a mod was left out"
rm -r game/mods/c
expect 0 "$ntl" test game mod
has out "ok      of a mod"

echo "a mod may be a link, but no file of it may lead out"
mv game/mods/b b
ln -s ../../b game/mods/b
play 0 game
has out mods/b
mv b/extra.json .
ln -s ../extra.json b/extra.json
play 0 game
echo 27 | prints
has err "is a link that leads out"

if [ "$has_physics" = 1 ]; then
    echo "physics is bound by name"
    cat >falling.ntl <<'END'
.include std/physics.ntl;
.entity Main { .components { RigidBody, CircleShape } }
.test "falls"
{
    local ball = spawn(Main, RigidBody { Velocity = vec2(0, 60) })
    tick()
    assert(ball.Transform.Position.y > 0.5)
}
END
    expect 0 "$ntl" test falling.ntl
    play 0 falling.ntl --screenshot plain.png
    lacks err fault
    echo '.extend entity Main { .components { PhysicsDebug } }' >>falling.ntl
    play 0 falling.ntl --screenshot lines.png
    expect 1 cmp plain.png lines.png
fi
