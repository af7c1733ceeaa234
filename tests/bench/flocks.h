/* The birds of the rows `within` and `within_clumps`, the same for both contenders. */
#ifndef BENCH_FLOCKS_H
#define BENCH_FLOCKS_H

#include "bench.h"
#include "flock.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In no order, and with about ten others in sight of each. They fill one square, or many of
 * different sizes that lie far apart. The caller frees them. */
Flock_Body *bench_birds(size_t count, bool in_clumps);

static inline uint64_t bench_sight_checksum(size_t index, int64_t seen)
{
    return (index % 1000 + 1) * (uint64_t)seen;
}

#ifdef __cplusplus
}
#endif

#endif
