# shellcheck shell=bash
use_dungeon
take ntl >game.ntl
type_in 0
diff game.ntl out
