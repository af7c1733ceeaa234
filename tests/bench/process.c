/* Running contenders and other programs in child processes. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_LUA_NUMBERS = 3,
    PATH_CAPACITY = 4096,
    /* Enough for a 64-bit number, or for a time and a checksum. */
    LINE_CAPACITY = 64
};

typedef struct child {
    pid_t id;    /* zero in the child itself */
    int channel; /* the child writes to it, and the parent reads */
} child;

static child start_child(void)
{
    int ends[2];
    fflush(NULL);
    pid_t id = pipe(ends) == 0 ? fork() : -1;
    if (id < 0) {
        bench_fail("cannot start a process");
    }
    close(ends[id == 0 ? 0 : 1]);
    return (child){id, ends[id == 0 ? 1 : 0]};
}

/* Keeps the first `capacity` bytes that the child writes, and tells whether it succeeded. */
static bool finish_child(child process, void *output, size_t capacity)
{
    FILE *stream = fdopen(process.channel, "r");
    if (!stream) {
        bench_fail("cannot read from a process");
    }
    size_t length = fread(output, 1, capacity, stream);
    for (char rest[BUFSIZ]; length > 0;) {
        length = fread(rest, 1, sizeof rest, stream);
    }
    fclose(stream);
    int status = 0;
    return waitpid(process.id, &status, 0) == process.id && status == 0;
}

bool bench_measure(bench_contender *contender, bench_load load, bench_sample *sample)
{
    child process = start_child();
    if (process.id == 0) {
        *sample = contender(load);
        _Exit(write(process.channel, sample, sizeof *sample) == (ssize_t)sizeof *sample ? 0 : 1);
    }
    return finish_child(process, sample, sizeof *sample);
}

bool bench_run_program(const char *const *arguments, char *output, size_t capacity)
{
    child process = start_child();
    if (process.id == 0) {
        dup2(process.channel, STDOUT_FILENO);
        execvp(arguments[0], (char *const *)arguments);
        _Exit(EXIT_FAILURE);
    }
    memset(output, 0, capacity);
    return finish_child(process, output, capacity - 1);
}

bench_sample bench_run_lua(const char *interpreter, const char *script, const size_t *numbers,
                           size_t count)
{
    char path[PATH_CAPACITY];
    char words[MAX_LUA_NUMBERS][LINE_CAPACITY];
    const char *arguments[2 + MAX_LUA_NUMBERS + 1] = {interpreter, path};
    snprintf(path, sizeof path, "%s/%s", BENCH_SOURCES, script);
    for (size_t i = 0; i < count && i < MAX_LUA_NUMBERS; i++) {
        snprintf(words[i], sizeof words[i], "%zu", numbers[i]);
        arguments[2 + i] = words[i];
    }

    char output[LINE_CAPACITY];
    if (!bench_run_program(arguments, output, sizeof output)) {
        bench_fail("%s %s failed", interpreter, script);
    }
    char *checksum = NULL;
    double seconds = strtod(output, &checksum);
    return (bench_sample){seconds, strtoull(checksum, NULL, 10)};
}
