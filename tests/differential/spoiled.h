/* Makes compiled code subtract where it should add, to show that the comparison can fail. */
#include <ntl/compiled.h>

#define ntl_plus ntl_minus
