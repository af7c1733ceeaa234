#include "finding_writers.h"

#include <stdio.h>

static size_t count_at(ntl_context *context, float x)
{
    ntl_search search = {finding_writers_Place_id, offsetof(finding_writers_Place, At),
                         .center = {x, 0, 0}};
    size_t count = 0;
    ntl_context_within(context, &search, 0.25, NULL, 0, &count);
    return count;
}

/* Writes through `self` before, between and after its questions. */
void move_in_c(ntl_context *context, ntl_entity entity, finding_writers_Place *self,
               finding_writers_Native *message)
{
    (void)entity;
    (void)message;
    self->At.x = 1;
    size_t first = count_at(context, 1);
    ntl_context_done_writing(context);
    count_at(context, 1);
    self->At.x = 2;
    char line[32];
    int length = snprintf(line, sizeof line, "%zu %zu", first, count_at(context, 2));
    ntl_context_print(context, line, (size_t)length);
    self->At.x = 3;
}

void finding_writers_MoveInC(ntl_context *context, ntl_entity who, float x)
{
    finding_writers_Place *place = finding_writers_context_get_Place(context, who);
    count_at(context, x);
    place->At.x = x;
}
