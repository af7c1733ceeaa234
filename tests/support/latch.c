#include "support/latch.h"

#include <time.h>

void let_others_run(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 20 * 1000}, NULL);
}

void latch_pass(latch *gate)
{
    gate->reached = true;
    while (!gate->open) {
        let_others_run();
    }
}

void latch_await_arrival(latch *gate)
{
    while (!gate->reached) {
        let_others_run();
    }
}

void latch_open(latch *gate)
{
    gate->open = true;
}
