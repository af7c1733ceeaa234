/* The entities that a handler which begins to wait has had at hand. */
#ifndef NTL_DISPATCH_NEIGHBORS_H
#define NTL_DISPATCH_NEIGHBORS_H

#include "dispatch/context.h"

typedef bool ntl_neighbor_test(void *user, ntl_entity entity);

/* Whether the test holds for one of them. It may be asked twice about one, but about none that is
 * gone. They are those that the run keeps or kept, its receiver, its parent and children, and those
 * that its message, its entity's components or the globals name; of many in one place, the first
 * few. */
bool ntl_any_neighbor(ntl_context *context, ntl_neighbor_test *test, void *user);

#endif
