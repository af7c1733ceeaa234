/* Adding and removing components, with their Installed and Uninstalled handlers. */
#ifndef NTL_DISPATCH_COMPONENTS_H
#define NTL_DISPATCH_COMPONENTS_H

#include "dispatch/context.h"

/* Entities that were made together and whose Installed handlers have yet to run. What they lose
 * meanwhile goes without an Uninstalled, and what they gain is installed at once. */
typedef struct ntl_pending_installs {
    ntl_pages waiting; /* a bool for each slot */
    uint64_t since;    /* the context's `changes` when the last of them was complete */
} ntl_pending_installs;

/* Gives the entity the named components that it lacks and sets the given fields, without running
 * any handler. Changes nothing if it fails. */
ntl_status ntl_components_apply(ntl_context *context, ntl_entity entity,
                                const ntl_initializer *initializers, size_t count);

/* Runs Installed for the entity's components from the `first` in install order. */
void ntl_components_install(ntl_context *context, ntl_entity entity, uint32_t first);

/* Runs Installed for the components that the entity has had since the context's `changes` was so.
 */
void ntl_components_install_since(ntl_context *context, ntl_entity entity, uint64_t since);

/* Ends the wait of such an entity, and runs Installed for the components that it was made with. */
void ntl_components_install_pending(ntl_context *context, ntl_entity entity);

/* Runs Uninstalled for all of the entity's components, last first. They stay readable. */
void ntl_components_uninstall(ntl_context *context, ntl_entity entity);

#endif
