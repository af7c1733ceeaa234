/* The ntlc row: the same structs through ntlc and through flatc, from a file to a header. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Longer than any line of either header. */
    LINE_CAPACITY = 4096
};

typedef struct schema_compiler {
    const char *input;
    void (*write)(FILE *file, size_t count);
    const char *const *command;
    const char *outputs[3]; /* the header first */
} schema_compiler;

static void write_ntl(FILE *file, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fprintf(file,
                ".%s Item%zu { .field int32 Count; .field float Weight; .field double Time; "
                ".field bool Active; }\n",
                i % 2 == 0 ? "component" : "message", i);
    }
}

static void write_flatbuffers(FILE *file, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "struct Item%zu { count:int32; weight:float; time:double; active:bool; }\n",
                i);
    }
}

/* How many of the structs the header names. */
static uint64_t count_items(const char *header, size_t count)
{
    FILE *file = fopen(header, "r");
    if (!file) {
        bench_fail("cannot read %s", header);
    }
    bool *seen = bench_allocate(count, sizeof *seen);
    uint64_t found = 0;
    for (char line[LINE_CAPACITY]; fgets(line, sizeof line, file);) {
        const char *name = strstr(line, "Item");
        size_t item = name ? strtoul(name + strlen("Item"), NULL, 10) : count;
        if (item < count && !seen[item]) {
            seen[item] = true;
            found++;
        }
    }
    free(seen);
    fclose(file);
    return found;
}

static bench_sample compile(const schema_compiler *compiler, size_t count)
{
    FILE *file = chdir(BENCH_SCRATCH) == 0 ? fopen(compiler->input, "w") : NULL;
    if (!file) {
        bench_fail("cannot write %s in %s", compiler->input, BENCH_SCRATCH);
    }
    compiler->write(file, count);
    fclose(file);

    char output[LINE_CAPACITY];
    double start = bench_seconds();
    if (!bench_run_program(compiler->command, output, sizeof output)) {
        bench_fail("%s failed\n%s", compiler->command[0], output);
    }
    double milliseconds = (bench_seconds() - start) * 1e3;
    bench_sample sample = {milliseconds, count_items(compiler->outputs[0], count)};

    /* Else the next round's compiler could skip writing them. */
    for (size_t i = 0; i < sizeof compiler->outputs / sizeof *compiler->outputs; i++) {
        if (compiler->outputs[i]) {
            remove(compiler->outputs[i]);
        }
    }
    return sample;
}

bench_sample ours_compiler(bench_load load)
{
    schema_compiler ntlc = {
        .input = "many.ntl",
        .write = write_ntl,
        .command = (const char *[]){BENCH_NTLC, "many.ntl", "-o", ".", NULL},
        .outputs = {"many.h", "many.c", "many.lua"},
    };
    return compile(&ntlc, load.count);
}

bench_sample flatc_compiler(bench_load load)
{
    schema_compiler flatc = {
        .input = "many.fbs",
        .write = write_flatbuffers,
        .command = (const char *[]){"flatc", "--cpp", "many.fbs", NULL},
        .outputs = {"many_generated.h"},
    };
    return compile(&flatc, load.count);
}
