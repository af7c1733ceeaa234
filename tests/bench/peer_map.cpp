// The map rows' peer: the work of maps.ntl on a std::unordered_map.
#include "bench.h"

#include <unordered_map>

namespace
{

struct Ledger {
    std::unordered_map<int32_t, int32_t> totals;
    int64_t seed = 1;
    int64_t checksum = 0;
};

int32_t key_of(int64_t number)
{
    int64_t mixed = number * 2654435761 & 0x7FFFFFFF;
    return static_cast<int32_t>(mixed ^ mixed >> 15);
}

void work(Ledger &ledger, int64_t keys, size_t rounds)
{
    auto &totals = ledger.totals;
    int64_t seed = ledger.seed;
    int64_t sum = ledger.checksum;
    for (size_t round = 0; round < rounds; round++) {
        for (int64_t i = 1; i <= keys; i++) {
            totals[key_of(seed + i)] = static_cast<int32_t>(i);
        }
        for (int64_t i = 1; i <= 2 * keys; i++) {
            auto found = totals.find(key_of(seed + i));
            sum += found != totals.end() ? found->second : static_cast<int64_t>(totals.size());
        }
        for (int64_t i = 1; i <= keys; i++) {
            totals.erase(key_of(seed + i));
        }
        seed += keys;
    }
    ledger.seed = seed;
    ledger.checksum = sum;
}

} // namespace

bench_sample unordered_map(bench_load load)
{
    Ledger ledger;
    work(ledger, static_cast<int64_t>(load.count), 1);
    double start = bench_seconds();
    work(ledger, static_cast<int64_t>(load.count), load.repeats);
    return {bench_nanoseconds_each(start, BENCH_MAP_OPERATIONS * load.count * load.repeats),
            static_cast<uint64_t>(ledger.checksum)};
}
