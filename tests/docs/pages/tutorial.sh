# shellcheck shell=bash
# The whole page, step by step. A game is played for a few frames in place of for ever.
[ -x "${prefix:?}/bin/ntl" ] || exit 77

ntl() {
    if [ "$1" = run ]; then
        command ntl "$@" --frames 3 --no-compile --no-watch
    else
        command ntl "$@"
    fi
}
export -f ntl

# change FILE OLD NEW: an edit that the page asks for in its prose.
change() {
    has "${page:?}" "$2"
    has "$page" "$3"
    has "$1" "$2"
    local text
    text=$(cat "$1")
    echo "${text/"$2"/"$3"}" >"$1"
}

plays_quietly() {
    expect 0 ntl run
    [ ! -s "${scratch:?}/err" ] || fail "$(cat "$scratch/err")"
}

echo "2. Make a game, and play it"
type_in 0
cd catch || exit

echo "3. Change it as it runs"
change game.ntl "Speed = 220" "Speed = 400"
plays_quietly

echo "4. Add a rule"
{ echo && take ntl; } >>game.ntl
change level.json '"type": "Coin"' '"type": "Bomb"'
plays_quietly

echo "5. Test it"
{ echo && take ntl; } >>game.ntl
type_in 0
shows out

echo "6. Make a mistake"
cp game.ntl right
change game.ntl "globals.Score = 0" "globals.Scor = 0"
expect 1 ntl run
shows_part_of err
cp right game.ntl

echo "7. Ask why"
type_in 0
