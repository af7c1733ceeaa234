/* A replay log is a heading and then blocks, each of which is whole or is not there.
 * docs/formats.md has what each kind holds. */
#ifndef NTL_REPLAY_BLOCKS_H
#define NTL_REPLAY_BLOCKS_H

#include "save/bytes.h"

/* The numbers are stored. */
typedef enum ntl_block_kind {
    NTL_BLOCK_SCHEMA = 1,
    NTL_BLOCK_STATE,
    NTL_BLOCK_OUTCOME,
    NTL_BLOCK_END,
    NTL_BLOCK_BESIDE_STATE, /* what the state in the next block leaves out */
    NTL_BLOCK_TRANSIENTS,

    /* Actions. Each is written before it runs, so it has finished only if a block follows. */
    NTL_BLOCK_TICK = 16,
    NTL_BLOCK_SEND,
    NTL_BLOCK_BROADCAST,
    NTL_BLOCK_DELAY,
    NTL_BLOCK_UNPOST,
    NTL_BLOCK_SPAWN,
    NTL_BLOCK_ADD,
    NTL_BLOCK_SET,
    NTL_BLOCK_REMOVE,
    NTL_BLOCK_DESTROY,
    NTL_BLOCK_ATTACH,
    NTL_BLOCK_DETACH,
    NTL_BLOCK_SET_GLOBAL,
    NTL_BLOCK_LOAD,
    NTL_BLOCK_RELOAD,
    NTL_BLOCK_RAW_TREE, /* only in version 1 */
    NTL_BLOCK_TREE,
    NTL_BLOCK_CLONE
} ntl_block_kind;

/* Whether the action makes an entity under a handle that it is given. */
static inline bool ntl_block_takes_handle(ntl_block_kind kind)
{
    return kind == NTL_BLOCK_SPAWN || kind == NTL_BLOCK_CLONE;
}

/* What an outcome is a list of. */
typedef enum ntl_outcome_kind {
    NTL_OUTCOME_CALL = 1,
    NTL_OUTCOME_RESULT,
    NTL_OUTCOME_FAILURE,
    NTL_OUTCOME_HASH,
    NTL_OUTCOME_REFUSAL
} ntl_outcome_kind;

/* Returns where the block begins, for ntl_block_end. */
size_t ntl_block_begin(ntl_writer *writer, ntl_block_kind kind);

/* False if the block is too long for the format. */
bool ntl_block_end(ntl_writer *writer, size_t start);

typedef enum ntl_block_state {
    NTL_BLOCK_IS_WHOLE,
    NTL_BLOCK_IS_CUT,
    NTL_BLOCK_IS_DAMAGED
} ntl_block_state;

typedef struct ntl_block {
    ntl_block_state state;
    ntl_block_kind kind; /* zero unless it is whole */
    ntl_reader contents;
    const unsigned char *start;
} ntl_block;

ntl_block ntl_block_take(ntl_reader *log);

#endif
