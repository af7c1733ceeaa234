#include "game.h"

#include <stdio.h>

int main(void)
{
    ntl_world *world = ntl_world_create(&(ntl_world_desc){.schema = &Game_schema, .seed = 1});
    ntl_gateway *gateway = ntl_world_gateway(world);
    ntl_entity goblin = ntl_spawn(gateway, Game_Goblin_id);
    Game_send_Damage(gateway, goblin, &(Game_Damage){.Amount = 12});

    Game_Health health;
    ntl_status status = Game_read_Health(gateway, goblin, &health);
    if (status == NTL_OK) {
        printf("points: %d\n", (int)health.Points);
    }
    ntl_world_destroy(world);
    return status == NTL_OK ? 0 : 1;
}
