/* The ways in which an input can grow, for growth.c. */
#ifndef BENCH_GROWTH_AXES_H
#define BENCH_GROWTH_AXES_H

#include <stddef.h>

/* Works in the current folder, in a process of its own, and ends that if anything fails. */
typedef void growth_job(size_t count);

typedef struct growth_axis {
    const char *name;
    size_t usual;
    /* The text of the input. What is between `<` and `>` is repeated, with its number for `@`. */
    const char *pattern;
    growth_job *prepare; /* not measured; may be NULL */
    growth_job *work;
} growth_axis;

#define GROWTH_INPUT "crowd.ntl"

/* Ends in one without a name. */
extern const growth_axis growth_axes[];

#endif
