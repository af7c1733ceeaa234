/* Processor time and peak memory of a whole process, at the usual size of an input and at ten times
 * that. Arguments name the axes to run; without any, it runs all. */
#include "bench.h"
#include "growth_axes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SCALE = 10,
    RUNS = 3
};

#define FOLDER BENCH_SCRATCH "/growth"

typedef struct cost {
    double milliseconds;
    double mebibytes;
} cost;

static void write_input(const char *pattern, size_t count)
{
    FILE *file = fopen(GROWTH_INPUT, "w");
    if (!file) {
        bench_fail("cannot write in %s", FOLDER);
    }
    const char *start = pattern;
    size_t number = 0;
    for (const char *next = pattern; *next; next++) {
        if (*next == '<') {
            start = next;
            number = 0;
        } else if (*next == '>') {
            next = ++number < count ? start : next;
        } else if (*next == '@') {
            fprintf(file, "%zu", number);
        } else {
            fputc(*next, file);
        }
    }
    fclose(file);
}

static double milliseconds_of(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static cost run_job(const growth_axis *axis, growth_job *job, size_t count)
{
    fflush(NULL);
    pid_t id = fork();
    if (id == 0) {
        job(count);
        _Exit(EXIT_SUCCESS);
    }
    int status = 0;
    struct rusage usage;
    if (id < 0 || wait4(id, &status, 0, &usage) != id || status != 0) {
        bench_fail("%s failed at %zu; its files are in %s", axis->name, count, FOLDER);
    }
    return (cost){milliseconds_of(usage.ru_utime) + milliseconds_of(usage.ru_stime),
                  (double)usage.ru_maxrss / 1024};
}

/* The quickest run is the one that other processes disturbed least. */
static cost measure(const growth_axis *axis, size_t count)
{
    cost best = {0};
    for (int run = 0; run < RUNS; run++) {
        write_input(axis->pattern, count);
        if (axis->prepare) {
            run_job(axis, axis->prepare, count);
        }
        cost taken = run_job(axis, axis->work, count);
        best = run == 0 || taken.milliseconds < best.milliseconds ? taken : best;
    }
    return best;
}

static void print_row(const growth_axis *axis)
{
    cost usual = measure(axis, axis->usual);
    cost large = measure(axis, axis->usual * SCALE);
    printf("%-18s %8zu %8.0f %8.0f %6.1f %8.0f %8.0f %6.1f\n", axis->name, axis->usual,
           usual.milliseconds, large.milliseconds, large.milliseconds / usual.milliseconds,
           usual.mebibytes, large.mebibytes, large.mebibytes / usual.mebibytes);
}

static const growth_axis *find_axis(const char *name)
{
    for (const growth_axis *axis = growth_axes; axis->name; axis++) {
        if (strcmp(axis->name, name) == 0) {
            return axis;
        }
    }
    bench_fail("no axis is named %s", name);
}

int main(int count, char **arguments)
{
    mkdir(FOLDER, 0777);
    if (chdir(FOLDER) != 0) {
        bench_fail("cannot enter %s", FOLDER);
    }
    printf("%-18s %8s %8s %8s %6s %8s %8s %6s\n", "axis", "usual", "CPU ms", "at 10x", "ratio",
           "MiB", "at 10x", "ratio");
    for (int i = 1; i < count; i++) {
        print_row(find_axis(arguments[i]));
    }
    for (const growth_axis *axis = growth_axes; count == 1 && axis->name; axis++) {
        print_row(axis);
    }
    return 0;
}
