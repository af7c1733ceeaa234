/* Decides where the lines of an NTL file break, and how far each is indented. */
#ifndef NTLC_NTL_LAYOUT_H
#define NTLC_NTL_LAYOUT_H

#include "page.h"
#include "pieces.h"

/* May change the order of the pieces. */
struct page lay_out_ntl(struct arena *arena, piece_list pieces);

#endif
