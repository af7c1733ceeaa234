#include "support/require.h"

#include <stdio.h>
#include <stdlib.h>

void fail_requirement(const char *file, int line, const char *condition)
{
    fflush(stdout);
    fprintf(stderr, "%s:%d: error: %s does not hold\n", file, line, condition);
    abort();
}
