/* The rows about saves. The peer writes, as durably, and reads a file of the same size. */
#include "bench.h"
#include "entities.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char PATH[] = BENCH_SCRATCH "/bench.sav";

static ntl_world *make_world(size_t count)
{
    ntl_world *world = bench_world(&Bench_schema, NTL_INLINE);
    for (size_t i = 0; i < count; i++) {
        ntl_spawn_with(ntl_world_gateway(world), Bench_Unit_id,
                       &NTL_FIELD(Bench_Health, Hits, (int32_t)i), 1);
    }
    return world;
}

static uint64_t hash_of(ntl_world *world)
{
    uint64_t hash = 0;
    ntl_state_hash(ntl_world_gateway(world), &hash);
    return hash;
}

static double milliseconds_since(double start)
{
    return (bench_seconds() - start) * 1e3;
}

/* Loads the bytes, or else the file, for the checksum; and removes the file. */
static bench_sample finish(double milliseconds, const void *data, size_t size)
{
    ntl_world *world = make_world(0);
    ntl_load_with(ntl_world_gateway(world),
                  &(ntl_load_desc){.path = data ? NULL : PATH, .data = data, .size = size});
    bench_sample sample = {milliseconds, hash_of(world)};
    ntl_world_destroy(world);
    unlink(PATH);
    return sample;
}

bench_sample ours_save(bench_load load)
{
    ntl_world *world = make_world(load.count);
    double start = bench_seconds();
    ntl_save(ntl_world_gateway(world), PATH);
    double milliseconds = milliseconds_since(start);
    ntl_world_destroy(world);
    return finish(milliseconds, NULL, 0);
}

bench_sample raw_write(bench_load load)
{
    ntl_world *world = make_world(load.count);
    ntl_buffer bytes;
    ntl_save_memory(ntl_world_gateway(world), &bytes);
    double start = bench_seconds();
    int file = open(PATH, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (file < 0 || write(file, bytes.data, bytes.size) != (ssize_t)bytes.size ||
        fsync(file) != 0) {
        bench_fail("cannot write %s", PATH);
    }
    close(file);
    double milliseconds = milliseconds_since(start);
    ntl_buffer_free(&bytes);
    ntl_world_destroy(world);
    return finish(milliseconds, NULL, 0);
}

/* The saved world stays, so that neither side is handed memory that is warm from it. */
bench_sample ours_load(bench_load load)
{
    ntl_world *saved = make_world(load.count);
    ntl_save(ntl_world_gateway(saved), PATH);
    ntl_world *world = make_world(0);
    double start = bench_seconds();
    ntl_load(ntl_world_gateway(world), PATH);
    double milliseconds = milliseconds_since(start);
    bench_sample sample = {milliseconds, hash_of(world)};
    ntl_world_destroy(world);
    ntl_world_destroy(saved);
    unlink(PATH);
    return sample;
}

bench_sample raw_read(bench_load load)
{
    ntl_world *saved = make_world(load.count);
    ntl_save(ntl_world_gateway(saved), PATH);
    double start = bench_seconds();
    int file = open(PATH, O_RDONLY);
    off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    void *bytes = size > 0 ? malloc((size_t)size) : NULL;
    if (!bytes || pread(file, bytes, (size_t)size, 0) != size) {
        bench_fail("cannot read %s", PATH);
    }
    close(file);
    bench_sample sample = finish(milliseconds_since(start), bytes, (size_t)size);
    free(bytes);
    ntl_world_destroy(saved);
    return sample;
}

bench_sample ours_hash(bench_load load)
{
    ntl_world *world = make_world(load.count);
    double start = bench_seconds();
    uint64_t hash = hash_of(world);
    bench_sample sample = {milliseconds_since(start), hash};
    ntl_world_destroy(world);
    return sample;
}
