/* Fitting an action to the world, when its host goes by an older schema. */
#ifndef NTL_GATEWAY_ADAPT_H
#define NTL_GATEWAY_ADAPT_H

#include "gateway/actions.h"

/* The worker. Returns the payload to run the action with, which lasts until the next call. If the
 * action has lost its meaning, it logs that and returns NULL. */
void *ntl_adapt_action(ntl_gateway *gateway, ntl_action *action, void *payload);

/* The worker. Whether the messages that a host's value stores are the same in the world's schema.
 * It is an ntl_value_visitor, with the gateway as its user. */
bool ntl_check_stored_messages(void *gateway, const ntl_type *type, void *value);

#endif
