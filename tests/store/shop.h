/* One small world of first.ntl, which the later releases and the fixtures are tried on. */
#ifndef NTL_TESTS_STORE_SHOP_H
#define NTL_TESTS_STORE_SHOP_H

#include "stage.h"

/* Two vases with their lids, the second labelled and without its Dust, and a timer for the first.
 */
void stock_shop(const stage *self);

/* Each is for its own release, with that world in it. */
void expect_first_shop(const stage *self);
void expect_second_shop(const stage *self);

#endif
