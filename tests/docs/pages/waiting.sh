# shellcheck shell=bash
take_all ntl >elder.ntl
run_tests 0 ntl elder.ntl
