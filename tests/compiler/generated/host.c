/* What everything.ntl leaves to the game. */
#include "everything.h"

#include <stdio.h>

void on_damage(ntl_context *context, ntl_entity entity, My_Game_Health *self,
               My_Game_Damage *message)
{
    (void)entity;
    self->Points -= message->Amount;
    My_Game_context_emit_Damage(context, message);
}

void on_tick(ntl_context *context, ntl_entity entity, My_Game_Health *self,
             const ntl_tick_message *message)
{
    (void)context;
    (void)entity;
    self->Points += (int32_t)message->Dt;
}

void on_event(ntl_context *context, ntl_entity entity, My_Game_Health *self,
              const ntl_empty_message *message)
{
    (void)self;
    (void)message;
    My_Game_context_add_template(context, entity, NULL);
}

const char *My_Game_Describe(ntl_context *context, const char *context_, const My_Game_Cell *new_,
                             ntl_vec2 at)
{
    char *text = My_Game_context_globals(context)->Level;
    snprintf(text, sizeof(My_Game_globals_default.Level), "%.2s %c %c", context_, '0' + new_->X,
             '0' + (int)at.x);
    return text;
}

My_Game_Cell My_Game_Pick(ntl_context *context)
{
    (void)context;
    return (My_Game_Cell){.X = 8};
}

void My_Game_Beep(ntl_context *context, My_Game_Element default_)
{
    if (default_ != My_Game_Element_Ice) {
        ntl_context_fail(context, "expected Ice");
    }
}
