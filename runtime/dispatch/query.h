/* The runtime's own use of an ntl_query. */
#ifndef NTL_DISPATCH_QUERY_H
#define NTL_DISPATCH_QUERY_H

#include <ntl/context.h>

/* ntl_query_next_run, for columns that are only read. */
bool ntl_query_read_run(ntl_query *query);

#endif
