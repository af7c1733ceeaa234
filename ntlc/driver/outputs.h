/* Puts the results of a compilation on the disk. */
#ifndef NTLC_OUTPUTS_H
#define NTLC_OUTPUTS_H

#include "compiler.h"

/* Any member may be NULL. */
struct output_options {
    const char *directory;      /* Default: the current one. */
    const char *depfile;        /* Default: none. */
    const char *depfile_target; /* Default: the outputs. */
};

/* The compilation must be free of errors. A failure is added to its diagnostics. */
void write_outputs(const struct compilation *compilation, const struct output_options *options);

#endif
