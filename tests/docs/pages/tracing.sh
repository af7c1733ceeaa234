# shellcheck shell=bash
echo '.namespace Game; .message Damage;' >game.ntl
expect 0 ntlc game.ntl -o gen
compile_fragments ntl <<'END'
#include "game.h"
extern ntl_gateway *gateway;
extern ntl_entity goblin;
END
