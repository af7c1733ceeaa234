# shellcheck shell=bash
take_all ntl >game.ntl
expect 0 ntlc -Werror --check game.ntl
