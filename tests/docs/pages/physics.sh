# shellcheck shell=bash
needs ntl-physics
needs ntl-sdl
take_all ntl >game.ntl
cat >>game.ntl <<'END'
.entity Wall { .components { RigidBody, BoxShape { Size = (0, 10) } } }
.test "a flat wall" { spawn(Wall) spawn(Planet) tick(0.1) }
END
echo 'int main(void) { return 0; }' >main.c
{
    echo 'project(game C)'
    echo 'add_executable(game main.c)'
    take cmake
    echo 'ntl_add_schema(game game.ntl OPTIONS -Werror)'
    echo 'ntl_add_tests(game)'
} | build_project
expect 1 build/game_tests
has out "ok      a vase survives only a short fall"
has out "1 passed, 1 failed"
has err "$(take text fault:)"

compile_fragments ntl-physics </dev/null

cat >body.ntl <<'END'
.include std/physics.ntl;
.families { Wall }
.component Example
{
    .field vec2 Eye;
    .handler Tick { .extern whole.lua; }
}
END
{
    echo 'local eye, target, blast = self.Eye, vec2(1, 0), vec2(0, 1)'
    echo 'local function fire() end'
    take_all lua
} >whole.lua
expect 0 ntlc -Werror --check body.ntl
