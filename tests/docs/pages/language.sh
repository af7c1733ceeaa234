# shellcheck shell=bash
# language_manual_tests runs the tests of the joined examples, in every build.
take_all ntl >keep.ntl
expect 0 ntlc -Werror keep.ntl -o gen
compile_fragments ntl <<<'#include "keep.h"'

cat >>keep.ntl <<'END'
.component Example
{
    .field Slot Hand;
    .field Slot[..PackSize] Slots;
    .handler Tick { .extern example.lua; }
}
END
check_bodies keep.ntl
