#ifndef NTL_GATEWAY_GLOBALS_H
#define NTL_GATEWAY_GLOBALS_H

#include <ntl/schema.h>

/* The worker. Stores the payload of an NTL_ACTION_SET_GLOBAL. */
ntl_status ntl_store_global(ntl_context *context, const ntl_field *field, const void *value);

#endif
