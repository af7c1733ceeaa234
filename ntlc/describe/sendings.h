/* The messages that a handler sends, itself or through the functions that it calls. */
#ifndef NTLC_SENDINGS_H
#define NTLC_SENDINGS_H

#include "findings.h"

enum route {
    ROUTE_SEND,
    ROUTE_FORWARD,
    ROUTE_POST,
    ROUTE_BROADCAST,
    ROUTE_EMIT,
    ROUTE_COUNT,
};

struct sending {
    const struct record *message; /* NULL if that is known only at run time. */
    enum route route;
};

typedef ARRAY(struct sending) sending_list;

/* Each appears once. A native handler has none. */
sending_list find_sendings(struct arena *arena, const struct findings *findings,
                           const struct handler *handler);

/* As a body calls it: "send". */
const char *route_name(enum route route);

#endif
