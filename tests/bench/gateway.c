/* The rows about a worker: messages from the host's thread to one handler on it, and its rest. */
#include "bench.h"
#include "entities.h"

#include <stdlib.h>
#include <time.h>

static void send_packets(ntl_gateway *gateway, ntl_entity sink, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Bench_send_Packet(gateway, sink, &(Bench_Packet){(int64_t)i, 1, 2, 3});
    }
    ntl_flush(gateway);
}

bench_sample ours_gateway(bench_load load)
{
    ntl_world *world = bench_world(&Bench_schema, NTL_THREADED);
    ntl_gateway *gateway = ntl_world_gateway(world);
    ntl_entity sink = ntl_spawn(gateway, Bench_Sink_id);
    send_packets(gateway, sink, load.count / 10);

    double start = bench_seconds();
    send_packets(gateway, sink, load.count);
    double each = bench_nanoseconds_each(start, load.count);

    Bench_Tally tally = {0};
    Bench_read_Tally(gateway, sink, &tally);
    ntl_world_destroy(world);
    return (bench_sample){each, (uint64_t)tally.Total};
}

/* The median time to send a message and read what it did. */
bench_sample ours_round_trip(bench_load load)
{
    ntl_world *world = bench_world(&Bench_schema, NTL_THREADED);
    ntl_gateway *gateway = ntl_world_gateway(world);
    ntl_entity sink = ntl_spawn(gateway, Bench_Sink_id);
    double *microseconds = bench_allocate(load.count, sizeof *microseconds);
    Bench_Tally tally = {0};
    for (size_t i = 0; i < load.count; i++) {
        double start = bench_seconds();
        Bench_send_Packet(gateway, sink, &(Bench_Packet){.A = 1});
        Bench_read_Tally(gateway, sink, &tally);
        microseconds[i] = (bench_seconds() - start) * 1e6;
    }
    ntl_world_destroy(world);

    bench_sort(microseconds, load.count);
    bench_sample sample = {microseconds[load.count / 2], tally.Total == (int64_t)load.count};
    free(microseconds);
    return sample;
}

/* The share of a core that the process takes while the host sleeps for `repeats` milliseconds,
 * starting right after some work. */
bench_sample ours_idle(bench_load load)
{
    ntl_world *world = bench_world(&Bench_schema, NTL_THREADED);
    ntl_gateway *gateway = ntl_world_gateway(world);
    ntl_entity sink = ntl_spawn(gateway, Bench_Sink_id);
    send_packets(gateway, sink, load.count);

    struct timespec rest = {(time_t)(load.repeats / 1000), (long)(load.repeats % 1000) * 1000000};
    double start = bench_seconds();
    clock_t before = clock();
    nanosleep(&rest, NULL);
    double busy = (double)(clock() - before) / CLOCKS_PER_SEC;
    double percent = 100 * busy / (bench_seconds() - start);

    Bench_Tally tally = {0};
    Bench_read_Tally(gateway, sink, &tally);
    ntl_world_destroy(world);
    return (bench_sample){percent, (uint64_t)tally.Total};
}
