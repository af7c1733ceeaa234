# shellcheck shell=bash
take_all ntl >armor.ntl
run_tests 0 ntl armor.ntl
