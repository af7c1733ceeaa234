/* What the files that decode values share. Others call what is in catalog.h. */
#ifndef NTL_SAVE_DECODE_H
#define NTL_SAVE_DECODE_H

#include "save/catalog.h"

#include <ntl/body_growing.h>

static inline void ntl_lose_values(ntl_catalog *catalog, ntl_stored *stored, uint64_t count)
{
    ntl_lose(catalog, &stored->losses, stored->is_forgiven || catalog->is_forgiving ? 0 : count);
}

/* Fails the reader unless it has the bytes for so many values. */
static inline bool ntl_could_hold(ntl_reader *reader, const ntl_stored *stored, uint32_t count)
{
    uint64_t least = stored->fixed_bytes ? stored->fixed_bytes : !stored->is_empty;
    return ntl_expect(reader, least * count <= ntl_unread(reader));
}

/* Reads which message a `message` holds, within `depth` others. NULL for none. */
static inline ntl_stored *ntl_get_message(ntl_reader *reader, const ntl_stored *stored,
                                          uint32_t depth)
{
    return ntl_get_bool(reader) && ntl_expect(reader, depth < NTL_MAX_MESSAGE_DEPTH)
               ? ntl_get_stored(reader, stored->messages)
               : NULL;
}

/* Of an array, a list or a map. */
uint32_t ntl_get_item_count(ntl_reader *reader, const ntl_stored *stored);

/* Skips a value, and returns whether all in it was zero, null or empty. */
bool ntl_skip_blank(ntl_reader *reader, const ntl_stored *stored);

/* False if it does not fit, which the caller counts. */
bool ntl_decode_key(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, void *place);

/* Each reads one value into a place of that kind. Those with a result are false for a loss that is
 * not counted yet. */
bool ntl_decode_text(ntl_reader *reader, ntl_text *place);
void ntl_decode_list(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                     ntl_growing *place);
void ntl_decode_map(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                    ntl_growing *place);
void ntl_decode_message(ntl_catalog *catalog, ntl_reader *reader, const ntl_stored *stored,
                        ntl_message *place);
bool ntl_decode_by_members(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                           void *place);

/* Uninitialized memory for a decoded value to point to. NULL fails the reader. */
void *ntl_room_for_decoded(ntl_catalog *catalog, ntl_reader *reader, uint64_t size);
void ntl_release_decoded(ntl_catalog *catalog);

#endif
