/* Our side of the gateway row: messages from the host's thread to one handler on the worker. */
#include "bench.h"
#include "entities.h"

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
