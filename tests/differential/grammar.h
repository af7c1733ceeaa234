/* A weighted grammar, and random texts from it. README.md explains the notation. */
#ifndef DIFFERENTIAL_GRAMMAR_H
#define DIFFERENTIAL_GRAMMAR_H

#include <stdint.h>

struct grammar;

/* Both end the program if the grammar is faulty. Release it with free(). */
struct grammar *grammar_read(const char *path);

/* A text for the symbol `body`, from rules that have none of the marks in `banned`. It is valid
 * until the next call. */
const char *grammar_expand(struct grammar *grammar, uint64_t seed, const char *banned);

#endif
