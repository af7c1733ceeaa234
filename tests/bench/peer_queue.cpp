// The gateway row's peer: moodycamel's queue, with both threads spinning.
#include "bench.h"

#include <readerwriterqueue.h>

#include <thread>

namespace
{

struct Packet {
    int64_t a, b, c, d;
};

using Queue = moodycamel::ReaderWriterQueue<Packet>;

// As many bytes as a gateway has by default.
constexpr size_t queue_capacity = 1024 * 1024 / sizeof(Packet);

int64_t send_packets(Queue &queue, size_t count)
{
    int64_t total = 0;
    std::thread worker([&queue, &total, count] {
        int64_t sum = 0;
        Packet packet{};
        for (size_t received = 0; received < count;) {
            if (queue.try_dequeue(packet)) {
                sum += packet.a + packet.b + packet.c + packet.d;
                received++;
            }
        }
        total = sum;
    });
    for (size_t sent = 0; sent < count;) {
        if (queue.try_enqueue(Packet{static_cast<int64_t>(sent), 1, 2, 3})) {
            sent++;
        }
    }
    worker.join();
    return total;
}

} // namespace

bench_sample queue_gateway(bench_load load)
{
    Queue queue(queue_capacity);
    int64_t total = send_packets(queue, load.count / 10);
    double start = bench_seconds();
    total += send_packets(queue, load.count);
    return {bench_nanoseconds_each(start, load.count), static_cast<uint64_t>(total)};
}
