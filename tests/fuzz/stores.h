/* The schemas of tests/store, and a way past the checksums of what they store. */
#ifndef NTL_FUZZ_STORES_H
#define NTL_FUZZ_STORES_H

#include "playing.h"

/* Opens a world with a few entities. It is of hive.ntl or depot.ntl, unless the input names the
 * assembly of the fixtures: then it is of their schema's next release, so that all must be
 * converted. */
void game_open_for(struct game *game, const uint8_t *data, size_t size);

/* These return a copy, of exactly its size, whose lengths and checksums are right. */
uint8_t *mend_save(const uint8_t *data, size_t size);
uint8_t *mend_log(const uint8_t *data, size_t size);

/* Puts the line with the checksum before a text that starts as a description does. */
ntl_buffer seal_script(const uint8_t *data, size_t size);

#endif
