# shellcheck shell=bash
needs ntl-scene
leave_to scene.manual json
compile_fragments ntl-scene <<'END'
#include <ntl/scene.h>
extern ntl_gateway *gateway;
extern ntl_scene *camp;
END

cat >camp.ntl <<'END'
.struct Slot { .field uint8 Count; }
.component Health { .field int32 Points; }
.component Things { .field Slot[..4] Bag; }
.entity Goblin { .components { Health, Things } }
END
echo '.component Example { .field int32 Rounds; .handler Installed { .extern example.lua; } }' >body.ntl
check_bodies body.ntl

cat >main.c <<'END'
#include "camp.h"
#include <ntl/scene.h>
#include <stdio.h>
int main(void)
{
    ntl_world *world = ntl_world_create(&(ntl_world_desc){.schema = &camp_schema});
    ntl_scene_load(ntl_world_gateway(world), "camp.json", NULL, NULL);
    puts(ntl_gateway_error(ntl_world_gateway(world)));
    ntl_world_destroy(world);
}
END
{
    echo 'project(game C)'
    echo 'add_executable(game main.c)'
    take cmake
    echo 'ntl_add_schema(game camp.ntl)'
} | build_project

cat >camp.json <<'END'
{"Camp": {"type": "Entity", "value": {
  "Guard": {"type": "Gobiln"},
  "Chief": {"type": "Goblin", "value": {"Health": {"points": 1}, "Things": {"Bag": [{}, {"Count": 256}]}}}}}}
END
expect 0 build/game
shows out Gobiln
rm camp.json
printf '%-51s,}' '{"Camp": {"type": "Entity"}' | at_line 7 camp.json
expect 0 build/game
shows out "trailing comma"
