# shellcheck shell=bash
# The whole page, step by step.

# change OLD NEW [MORE]: an edit that the page asks for in its prose.
change() {
    has "${page:?}" "$2"
    has siege.ntl "$1"
    local rules
    rules=$(cat siege.ntl)
    echo "${rules/"$1"/"$2${3-}"}" >siege.ntl
}

ends_with() {
    take text >wanted
    tail -n "$(wc -l <wanted)" "${scratch:?}/out" | diff wanted -
}

echo "1. Install NTL"
eval "$(take sh | sed "s|/lib/|/${libdir:?}/|")"

echo "2. Write the rules"
take ntl >siege.ntl

echo "3. Drive them from C"
take c >main.c

echo "4. Build it"
type_in 0
shows out
cp "$scratch/out" first
take cmake >CMakeLists.txt
type_in 0
tail -n "$(wc -l <first)" "$scratch/out" | diff first -

echo "5. Let time pass"
{ echo && take ntl; } >>siege.ntl
take c >main.c
type_in 0
ends_with

echo "6. Test the rules"
{ echo && take ntl; } >>siege.ntl
type_in 0
ends_with

echo "7. Make mistakes"
cp siege.ntl right
change self.Rating self.Ratng
type_in 1
shows err
cp right siege.ntl
change "Amount = self.Power" "Amount = self.Power << 40"
expect 0 cmake --build build --target siege
expect 0 build/siege
shows err
cp right siege.ntl

echo "8. See what compiles"
type_in 0
shows_part_of out
has "$scratch/out" "7 of 7 Lua handlers are compiled"
