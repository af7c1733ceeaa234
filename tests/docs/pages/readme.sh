# shellcheck shell=bash
take_all ntl >game.ntl
cat >>game.ntl <<'END'
.test "armor comes first"
{
    local goblin = spawn(Goblin)
    goblin:send(Damage { Amount = 12 })
    assert(goblin.Health.Points == 20)
}
END
run_tests 0 ntl game.ntl
