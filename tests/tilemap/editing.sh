#!/usr/bin/env bash
# `ntl run` follows edits of a map, of its tileset and of the rules, and its recording needs no map.
# usage: editing.sh NTL
ntl=$1
maps=$(cd "$(dirname "$0")" && pwd)/maps
# shellcheck source-path=SCRIPTDIR source=../player/setting.sh
. "$maps/../../player/setting.sh"

await() {
    until grep -qF -- "$1" log; do
        if ! kill -0 "$game" 2>/dev/null || [ $SECONDS -gt "${NTL_TEST_PATIENCE:-180}" ]; then
            cat log >&2
            fail "'$1' did not come"
        fi
        sleep 0.05
    done
}

rules() {
    cat >rules.new <<END
.include std/app.ntl;
.include std/draw.ntl;
.include std/tilemap.ntl;
.component Watcher
{
    $1
    .handler MapLoaded
    {
        .body
        {
            local class = Tiles.class(entity, 1)
            print(class .. " " .. Tiles.get(entity, "Ground", 0, 0) .. ".")
            if class == "Last" then App.quit() end
        }
    }
}
.entity Main { .components { Watcher, TileMap { File = "maps/csv.tmj" } } }
END
    mv rules.new game.ntl
}

cp -r "$maps" maps
rules ""
: >log
"$ntl" run --record game.log >>log 2>&1 &
game=$!
trap 'kill "$game" 2>/dev/null || true; rm -rf "$scratch"' EXIT

await "Brick 4."
sed -i 's/"data":\[4,/"data":[99,/' maps/csv.tmj
await "the tile 99, which is in no tileset"
rules '.field bool Said; .handler Tick { .body { if not self.Said then self.Said = true print("new rules") end } }'
await "new rules"
sed -i 's/"data":\[99,/"data":[2,/' maps/csv.tmj
await "Brick 2."
sed -i 's/Brick/Last/' maps/sets/ground.tsx
wait "$game"
has log "Last 2."

rm -r maps
rules ""
expect 0 "$ntl" run --replay game.log
has out "Last 2."
