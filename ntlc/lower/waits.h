/* The natives that functions call once they are rewritten to wait: see <ntl/body_waiting.h>. */
#ifndef NTLC_LOWER_WAITS_H
#define NTLC_LOWER_WAITS_H

#include "world.h"

struct operands write_waiting_native(struct writer *writer, const struct native_call *call);

#endif
