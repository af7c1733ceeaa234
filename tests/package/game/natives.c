#include "game.h"

void clamp_health(ntl_context *context, ntl_entity entity, Game_Health *self, Game_Damage *message)
{
    (void)context;
    (void)entity;
    (void)message;
    if (self->Points < 0) {
        self->Points = 0;
    }
}
