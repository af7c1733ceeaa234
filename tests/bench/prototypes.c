/* The c_compile row: how long the C compiler takes over the code for many prototypes. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MESSAGE_COUNT = 8,
    /* In groups, from each of which a prototype takes one. So no two prototypes are alike, up to
     * GROUP_SIZE to the power of GROUP_COUNT. */
    GROUP_COUNT = 5,
    GROUP_SIZE = 8,
    OUTPUT_CAPACITY = 4096
};

/* Every component handles Tick and one more message. */
static void write_schema(FILE *file, size_t count)
{
    for (int i = 0; i < MESSAGE_COUNT; i++) {
        fprintf(file, ".message Event%d { .field int32 Amount; }\n", i);
    }
    for (int i = 0; i < GROUP_COUNT * GROUP_SIZE; i++) {
        fprintf(file,
                ".component Part%d { .field int32 Total; .field float Age;\n"
                "  .handler Tick { .body { self.Age = self.Age + msg.Dt * %d } }\n"
                "  .handler Event%d { .body { self.Total = math.max(0, self.Total - msg.Amount) } }"
                " }\n",
                i, i + 1, i % MESSAGE_COUNT);
    }
    for (size_t i = 0; i < count; i++) {
        fprintf(file, ".entity Kind%zu { .components { ", i);
        for (size_t group = 0, rest = i; group < GROUP_COUNT; group++, rest /= GROUP_SIZE) {
            fprintf(file, "%sPart%zu { Total = %zu }", group ? ", " : "",
                    group * GROUP_SIZE + rest % GROUP_SIZE, i);
        }
        fputs(" } }\n", file);
    }
}

static void run(const char *const *command)
{
    char output[OUTPUT_CAPACITY];
    if (!bench_run_program(command, output, sizeof output)) {
        bench_fail("%s failed\n%s", command[0], output);
    }
}

/* Without the tables' entries for them, the C compiler drops the fused pipes unread. */
static void copy_without_fusions(const char *from, const char *to)
{
    FILE *source = fopen(from, "r");
    FILE *target = fopen(to, "w");
    if (!source || !target) {
        bench_fail("cannot copy %s in %s", from, BENCH_SCRATCH);
    }
    char *line = NULL;
    size_t capacity = 0;
    size_t dropped = 0;
    for (bool is_fusion = false; getline(&line, &capacity, source) > 0;) {
        const char *text = line + strspn(line, " ");
        is_fusion |= strncmp(text, ".fusion_count", strlen(".fusion_count")) == 0;
        dropped += is_fusion;
        fputs(is_fusion ? "\n" : line, target);
        is_fusion &= strcmp(text, "},\n") != 0;
    }
    free(line);
    fclose(source);
    if (fclose(target) != 0 || !dropped) {
        bench_fail("found no fused pipe to drop from %s", from);
    }
}

static bench_sample compile_kinds(bench_load load, bool is_fused)
{
    FILE *file = chdir(BENCH_SCRATCH) == 0 ? fopen("kinds.ntl", "w") : NULL;
    if (!file) {
        bench_fail("cannot write kinds.ntl in %s", BENCH_SCRATCH);
    }
    write_schema(file, load.count);
    fclose(file);
    run((const char *[]){BENCH_NTLC, "kinds.ntl", "-o", ".", NULL});
    if (!is_fused) {
        copy_without_fusions("kinds.c", "unfused.c");
    }

    double start = bench_seconds();
    run((const char *[]){BENCH_C_COMPILER, "-O2", "-I", BENCH_RUNTIME_HEADERS, "-c",
                         is_fused ? "kinds.c" : "unfused.c", "-o", "kinds.o", NULL});
    double seconds = bench_seconds() - start;
    return (bench_sample){seconds, remove("kinds.o") == 0};
}

bench_sample ours_c_compile(bench_load load)
{
    return compile_kinds(load, true);
}

bench_sample unfused_c_compile(bench_load load)
{
    return compile_kinds(load, false);
}
