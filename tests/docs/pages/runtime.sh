# shellcheck shell=bash
take_all ntl >game.ntl
expect 0 ntlc -Werror game.ntl -o gen
compile_fragments ntl <<'END'
#include "game.h"
extern ntl_world *world;
extern ntl_gateway *gateway;
extern ntl_context *context;
extern ntl_entity goblin;
struct mixer { int voices; };
void close_mixer(ntl_context *context, void *state);
void draw(ntl_vec2 position, int32_t points);
void play_sound(void *user, ntl_vec2 position, float volume);
END

at_line 40 rules.ntl <<'END'
.component Pack { .field uint8 Count = 255; .handler Pickup { .body {
    self.Count = self.Count + 1 } } }
.message Pickup;
.entity Hero { .components { Pack } }
.test "one too many" { spawn(Hero):send(Pickup) }
END
run_tests 1 ntl rules.ntl
has err "$(take text fault:)"
