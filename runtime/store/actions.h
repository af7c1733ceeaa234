/* The gateway's actions as blocks of a replay log. */
#ifndef NTL_STORE_ACTIONS_H
#define NTL_STORE_ACTIONS_H

#include "gateway/actions.h"
#include "store/blocks.h"
#include "store/catalog.h"

/* The block for an action that is data; zero for one that runs C code. */
ntl_block_kind ntl_block_kind_of(const ntl_action *action);

/* Writes the contents of that block, before the action runs. `scratch` is emptied and used. */
void ntl_encode_action(const ntl_encoder *encoder, const ntl_action *action, const void *payload,
                       ntl_writer *scratch);

/* What an action needs beside its own sixteen bytes. Both are emptied and used. */
typedef struct ntl_payload {
    ntl_writer bytes;
    ntl_writer values; /* that its initializers point to */
} ntl_payload;

/* Reads such a block. The action may run unless the reader or the payload has failed, or the
 * catalog has losses. A spawn is yet to get its handle. */
ntl_action ntl_decode_action(ntl_catalog *catalog, ntl_block *block, ntl_payload *payload);

#endif
