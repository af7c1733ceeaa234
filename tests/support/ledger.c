#include "support/ledger.h"

#include "support/require.h"

#include <stdlib.h>
#include <string.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

/* So that whatever relies on fresh memory being zero goes wrong. */
enum {
    GARBAGE = 0xA5,
    MOST_GARBAGE_BYTES = 128 * 1024
};

static bool grants(ledger *accounts)
{
    size_t request = ++accounts->requests;
    bool refused = request >= accounts->first_refused && request <= accounts->last_refused;
    accounts->refusals += refused;
    return !refused;
}

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size)
{
    ledger *accounts = user;
    header *old = block ? (header *)block - 1 : NULL;
    REQUIRE(old_size == (old ? old->size : 0));
    if (new_size == 0) {
        accounts->bytes -= old_size;
        free(old);
        return NULL;
    }
    if (new_size > old_size && !grants(accounts)) {
        return NULL;
    }
    header *moved = realloc(old, sizeof *moved + new_size);
    REQUIRE(moved);
    moved->size = new_size;
    accounts->bytes += new_size - old_size;
    if (new_size > old_size && new_size - old_size <= MOST_GARBAGE_BYTES) {
        memset((char *)(moved + 1) + old_size, GARBAGE, new_size - old_size);
    }
    return moved + 1;
}

ntl_allocator ledger_allocator(ledger *accounts)
{
    return (ntl_allocator){reallocate, accounts};
}

void ledger_refuse(ledger *accounts, size_t granted, size_t refused)
{
    size_t last_granted = accounts->requests + granted;
    accounts->first_refused = last_granted + 1;
    accounts->last_refused = refused < SIZE_MAX - last_granted ? last_granted + refused : SIZE_MAX;
}
