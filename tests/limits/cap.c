#include "cap.h"

#include "support/require.h"

#include <sys/resource.h>
#include <time.h>

enum {
    SECONDS = 30,
    SANITIZED_SECONDS = 300
};

static void cap(int resource, rlim_t most)
{
    struct rlimit limit;
    REQUIRE(getrlimit(resource, &limit) == 0);
    limit.rlim_cur = most < limit.rlim_max ? most : limit.rlim_max;
    REQUIRE(setrlimit(resource, &limit) == 0);
}

bool is_sanitized(void)
{
    return IS_SANITIZED;
}

void renew_caps(void)
{
    cap(RLIMIT_CPU,
        (rlim_t)(clock() / CLOCKS_PER_SEC) + (IS_SANITIZED ? SANITIZED_SECONDS : SECONDS));
    if (!IS_SANITIZED) {
        cap(RLIMIT_AS, (rlim_t)2 << 30);
    }
}
