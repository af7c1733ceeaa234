#!/usr/bin/env bash
# Edits of the rules and of a level show in a game that `ntl run` plays.
# usage: editing.sh NTL
ntl=$1
# shellcheck source-path=SCRIPTDIR source=setting.sh
. "$(dirname "$0")/setting.sh"

level() {
    echo '{"A": {"type": "'"$1"'", "value": {"Coin": {"Worth": '"$2"'}}}}' >level.json
}

# Waits for a text that comes after all those that it has waited for.
seen=0
await() {
    local line
    until line=$(tail -n "+$((seen + 1))" log | grep -nF -m1 -- "$1"); do
        if ! kill -0 "$game" 2>/dev/null || [ $SECONDS -gt "${NTL_TEST_PATIENCE:-180}" ]; then
            cat log >&2
            fail "'$1' did not come"
        fi
        sleep 0.05
    done
    seen=$((seen + ${line%%:*}))
}

cat >game.ntl <<'END'
.include std/app.ntl;
.component Coin { .field int32 Worth; }
.entity Penny { .components { Coin } }
.component Director
{
    .field int32 Said;
    .handler Spawned { .body { App.load_scene("level.json") } }
    .handler Tick
    {
        .body
        {
            local sum = 0
            for coin in each(Coin) do sum = sum + coin.Coin.Worth * 1 end
            if sum ~= self.Said then print("sum is " .. sum .. ".") end
            self.Said = sum
            if sum == 999 then App.quit() end
        }
    }
    .handler SceneLoaded { .body { print("scene " .. tostring(msg.Ok)) } }
}
.entity Main { .components { Director } }
END

: >log
"$ntl" run --record game.log >>log 2>&1 &
game=$!
trap 'kill "$game" 2>/dev/null || true; rm -rf "$scratch"' EXIT

echo "a level that was missing appears, and is replaced by each edit"
await "scene false"
level Penny 2
await "sum is 2."
level Penny 3
await "sum is 3."

echo "a level with a mistake leaves the old one, until the rules have what it names"
level Dime 10
await "Dime"
echo '.entity Dime : Penny;' >>game.ntl
await "sum is 10."

echo "so do rules with a mistake"
sed -i 's/Worth \* 1/Wort * 2/' game.ntl
await "has no field 'Wort'"
level Dime 11
await "sum is 11."
sed -i 's/Wort \* 2/Worth * 3/' game.ntl
await "sum is 33."

echo "handlers are compiled in the background"
await "to C"
level Dime 333
wait "$game" || fail "the game failed"
lacks log "sum is 0."

echo "the recording has all of it"
grep "sum is" log >wanted
expect 0 "$ntl" run --replay game.log --frames 1000000 --drawn-frames 1
grep "sum is" out | diff wanted -
