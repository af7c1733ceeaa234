/* What the colony prints. */
#ifndef COLONY_REPORT_H
#define COLONY_REPORT_H

#include <ntl/ntl.h>

typedef struct pace {
    uint64_t ticks;
    double seconds;
    double longest;
} pace;

/* The new lines of the first village's chronicle. */
void report_events(ntl_gateway *gateway);

/* The first village's district. */
void report_map(const ntl_frame *frame);

/* Who lives and who has died, in the whole world. */
void report_census(ntl_gateway *gateway);

void report_pace(pace taken);

#endif
