/* Holds a thread until another lets it go, so that a test can order events without a clock. */
#ifndef NTL_SUPPORT_LATCH_H
#define NTL_SUPPORT_LATCH_H

#include <stdatomic.h>
#include <stdbool.h>

/* All zero is a closed one. */
typedef struct latch {
    _Atomic bool reached;
    _Atomic bool open;
} latch;

/* Says that this thread has arrived, and waits until the latch opens. */
void latch_pass(latch *gate);

void latch_await_arrival(latch *gate);
void latch_open(latch *gate);

/* One turn of a loop that waits for another thread. If that never comes, CTest ends the test. */
void let_others_run(void);

#endif
