/* From the address of a store to the entity whose component it is. A reference in compiled code is
 * only a pointer, and may as well lead to a copy that no entity has. */
#ifndef NTL_STORAGE_ADDRESSES_H
#define NTL_STORAGE_ADDRESSES_H

#include <ntl/body.h>

/* Makes sure that later stores into this component of the entity in the slot are traced to it.
 * False if memory runs out. */
bool ntl_addresses_learn(ntl_context *context, uint32_t slot, ntl_id component);

void ntl_addresses_release(ntl_context *context);

#endif
