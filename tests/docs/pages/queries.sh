# shellcheck shell=bash
take_all ntl >queries.ntl
run_tests 0 ntl queries.ntl
compile_fragments ntl <<<'#include "queries.h"'

echo '.component Example { .handler Tick { .extern example.lua; } }' >>queries.ntl
check_bodies queries.ntl
