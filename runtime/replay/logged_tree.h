/* A tree in a replay log: in terms of the log's schema, so that a later build can spawn it too. */
#ifndef NTL_REPLAY_LOGGED_TREE_H
#define NTL_REPLAY_LOGGED_TREE_H

#include "replay/actions.h"

#include <ntl/tree.h>

/* Writes a tree that ntl_tree_check has passed, but for its parent. `scratch` is emptied and used.
 */
void ntl_encode_tree(const ntl_encoder *log, const ntl_tree *tree, ntl_writer *scratch);

/* Reads that to the reader's end, and appends to `bytes` the tree as ntl_tree_spawn takes it. It
 * may be spawned unless the reader or a writer has failed, or the catalog has losses. */
void ntl_decode_tree(ntl_catalog *catalog, ntl_reader *reader, ntl_payload *scratch,
                     ntl_writer *bytes);

#endif
