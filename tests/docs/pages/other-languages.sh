# shellcheck shell=bash
mkdir defs
echo '.component Lamp { .handler Tick { .native flicker; } }' >defs/level.ntl
cat >natives.c <<'END'
#include "level.h"
void flicker(ntl_context *context, ntl_entity entity, level_Lamp *self, const ntl_tick_message *message) {}
END
{
    echo 'project(level C)'
    echo 'find_package(ntl REQUIRED)'
    take cmake
} | build_project
[ -f build/liblevel.so ] || fail "there is no liblevel.so"
