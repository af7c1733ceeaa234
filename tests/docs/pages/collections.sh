# shellcheck shell=bash
take_all ntl >colony.ntl
run_tests 0 ntl colony.ntl
compile_fragments ntl <<<'#include "colony.h"'
