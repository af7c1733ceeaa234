/* The gateway's actions as blocks of a replay log. */
#ifndef NTL_REPLAY_ACTIONS_H
#define NTL_REPLAY_ACTIONS_H

#include "gateway/actions.h"
#include "replay/blocks.h"
#include "save/catalog.h"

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
 * catalog has losses. What grows in it is borrowed, as from ntl_decode. A spawn or a clone is yet
 * to get its handle. */
ntl_action ntl_decode_action(ntl_catalog *catalog, ntl_block *block, ntl_payload *payload);

/* Whom initializers are for: an entity, or a prototype's new one that lacks some components. */
typedef struct ntl_recipient {
    ntl_entity entity;
    ntl_id prototype;
    const ntl_id *removals;
    size_t removal_count;
} ntl_recipient;

/* The component as initializers will find it. */
const void *ntl_value_before(const ntl_context *context, const ntl_recipient *recipient,
                             ntl_id component);

/* `scratch` is emptied and used. */
void ntl_encode_initializers(const ntl_encoder *encoder, const ntl_recipient *recipient,
                             const ntl_initializer *initializers, size_t count,
                             ntl_writer *scratch);

/* Reads those to the reader's end, and leaves an ntl_values_payload as the payload's bytes. Returns
 * whether an entity lacks some of their components, but only ones that fields have moved to. */
bool ntl_decode_initializers(ntl_catalog *catalog, ntl_reader *reader,
                             const ntl_recipient *recipient, ntl_payload *payload);

/* Appends the field's whole value to `into`. What the log lacks of it is as in `owner`. */
void ntl_decode_field(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *field,
                      const void *owner, ntl_writer *into);

/* Zero, with a loss or a failed reader, if there is no such prototype now. */
ntl_id ntl_decode_prototype(ntl_catalog *catalog, ntl_reader *reader);

#endif
