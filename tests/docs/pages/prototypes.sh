# shellcheck shell=bash
take_all ntl >cave.ntl
run_tests 0 ntl cave.ntl
compile_fragments ntl <<<'#include "cave.h"'

echo '.component Example { .handler Tick { .extern example.lua; } }' >>cave.ntl
check_bodies cave.ntl
