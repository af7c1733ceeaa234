/* An allocator that keeps accounts, and fails on request. Any thread may use it. */
#ifndef NTL_SUPPORT_LEDGER_H
#define NTL_SUPPORT_LEDGER_H

#include <ntl/world.h>

#include <stdatomic.h>

/* All zero is one that never fails. */
typedef struct ledger {
    _Atomic size_t bytes;    /* in use */
    _Atomic size_t requests; /* for a new or a larger block, counted from one */
    _Atomic size_t refusals;
    _Atomic size_t first_refused;
    _Atomic size_t last_refused;
} ledger;

/* It ends the program if a block comes back with another size than it has. */
ntl_allocator ledger_allocator(ledger *accounts);

/* Grants the next `granted` requests, and refuses the `refused` that follow. */
void ledger_refuse(ledger *accounts, size_t granted, size_t refused);

#endif
