/* Allocating from the heap of compiled code. */
#ifndef NTL_COMPILED_HEAP_H
#define NTL_COMPILED_HEAP_H

#include "compiled/collector.h"

/* Makes the action a runaway and leaves the handler. */
_Noreturn void ntl_heap_give_up(ntl_context *context, bool is_capped);

/* The links of the set of parts would keep all references alive, so the collector follows only the
 * address in one. */
ntl_reference *ntl_allocate_reference(ntl_context *context);

/* Frees an object that nothing refers to at once, if it is large. */
void ntl_heap_discard(ntl_context *context, void *object, size_t size);

/* The heap, which is made if there is none. NULL if there is no memory for that. */
ntl_heap *ntl_heap_open(ntl_context *context);
void ntl_heap_close(ntl_context *context);

#endif
