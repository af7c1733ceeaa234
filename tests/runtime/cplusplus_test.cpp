// The headers work from C++, with two schemas in one file. Exits with 0 if the goblin was hurt.
#include "game.h"
#include "lab.h"

#include <type_traits>

static_assert(!std::is_convertible<ntl_context *, ntl_gateway *>::value,
              "a handler cannot pass its context for a gateway");
static_assert(sizeof(Lab_Poke) == 16, "C++ lays out a message as C does");

int main()
{
    ntl_world_desc desc = {};
    desc.schema = &Game_schema;
    ntl_world *world = ntl_world_create(&desc);
    ntl_gateway *gateway = ntl_world_gateway(world);

    const Game_Armor armor = {5};
    const ntl_initializer values[] = {Game_init_Armor(&armor)};
    ntl_entity goblin = ntl_spawn_with(gateway, Game_Goblin_id, values, 1);
    Game_Damage hit = Game_Damage_default;
    hit.Amount = 12;
    Game_send_Damage(gateway, goblin, &hit);

    int32_t points = 0;
    ntl_call(
        gateway,
        [](ntl_context *context, void *result) {
            const ntl_id health = Game_Health_id;
            ntl_query query;
            ntl_query_begin(&query, context, &health, 1);
            while (ntl_query_next(&query)) {
                *static_cast<int32_t *>(result) +=
                    static_cast<const Game_Health *>(query.columns[0])->Points;
            }
        },
        &points);
    ntl_world_destroy(world);
    return points == 30 - (12 - 5) ? 0 : 1;
}
