/* The host's side of globals.ntl. */
#include "globals.h"

#include <string.h>

int64_t Host_Side_Sum(ntl_context *context, int8_t small, int64_t big)
{
    (void)context;
    return small + big;
}

double Host_Side_Half(ntl_context *context, float value)
{
    (void)context;
    return value / 2.0;
}

bool Host_Side_IsAngry(ntl_context *context, Host_Side_Mood mood)
{
    (void)context;
    return mood == Host_Side_Mood_Angry;
}

const char *Host_Side_Greeting(ntl_context *context, const char *name)
{
    (void)context;
    return strcmp(name, "friend") == 0 ? "hello" : "longer than five bytes";
}

ntl_vec2 Host_Side_Flip(ntl_context *context, ntl_vec2 point)
{
    (void)context;
    return (ntl_vec2){point.y, point.x};
}

Host_Side_Span Host_Side_Widen(ntl_context *context, const Host_Side_Span *span, int32_t by)
{
    (void)context;
    return (Host_Side_Span){span->From - by, span->To + by};
}

ntl_entity Host_Side_Summon(ntl_context *context, ntl_id kind)
{
    return ntl_context_spawn(context, kind, NULL, 0);
}

void Host_Side_Award(ntl_context *context, int32_t points)
{
    if (points < 0) {
        ntl_context_fail(context, "cannot award %d points", (int)points);
        return;
    }
    Host_Side_context_globals(context)->Score += (uint8_t)points;
}

Host_Side_Mood Host_Side_MoodOf(ntl_context *context, int32_t number)
{
    (void)context;
    return number;
}

void absorb(ntl_context *context, ntl_entity entity, Host_Side_Armor *self, Host_Side_Hit *message)
{
    (void)entity;
    if (message->Amount < 0) {
        ntl_context_fail(context, "a hit cannot heal");
        return;
    }
    message->Amount -= self->Rating;
    if (message->Amount <= 0) {
        ntl_context_cancel(context);
    }
}

void rust(ntl_context *context, ntl_entity entity, Host_Side_Armor *self,
          const ntl_tick_message *message)
{
    Host_Side_Hit hit = {.Amount = (int32_t)message->Dt};
    self->Rating -= hit.Amount;
    Host_Side_context_send_Hit(context, entity, &hit);
}
