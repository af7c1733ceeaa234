/* Caps on the test's own process, so that a blow-up fails the test and spares the machine. */
#ifndef NTL_LIMITS_CAP_H
#define NTL_LIMITS_CAP_H

#include <stdbool.h>

/* Whether a sanitizer is at work, under which the largest cases would take minutes. */
bool is_sanitized(void);

/* From now on the process may map 2 GiB and use 30 more seconds of processor time. The time is many
 * times what any case takes: it tells a refusal from a stall, and measures no speed. Under a
 * sanitizer, which maps terabytes and is far slower, only a longer time is set. */
void renew_caps(void);

#endif
