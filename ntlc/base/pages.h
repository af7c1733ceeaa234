/* Advice to the operating system about memory. */
#ifndef NTLC_PAGES_H
#define NTLC_PAGES_H

#include <stddef.h>

/* Asks for large pages where they fit in the block. Faults on small ones would otherwise be a third
 * of the time that a large schema takes. */
void prefer_large_pages(void *block, size_t size);

#endif
