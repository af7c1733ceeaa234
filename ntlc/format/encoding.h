/* Turns formatted text back into the bytes of a file. */
#ifndef NTLC_ENCODING_H
#define NTLC_ENCODING_H

#include "text.h"

/* Returns `text`, which is UTF-8 with LF, in the encoding of the file that it came from: with its
 * byte order mark, and with CRLF if its first line ends so. */
struct text encode_like(const struct text *text, const char *original, size_t size);

#endif
