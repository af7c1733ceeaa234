/* What the comments of a language test ask for. README.md in the folder above has their forms. */
#ifndef LANGUAGE_EXPECTATIONS_H
#define LANGUAGE_EXPECTATIONS_H

#include <ntl/world.h>

typedef enum expectation_kind {
    EXPECT_LINE,
    EXPECT_FAULT,
    EXPECT_FAULT_ANYWHERE,
    EXPECT_NOTE
} expectation_kind;

typedef struct expectation {
    expectation_kind kind;
    const char *file;
    uint32_t line;
    /* The line of the latest `.test` that ended above it, for going on after a wrong line. */
    uint32_t after_test;
    char *text;
    bool settled;
} expectation;

typedef struct expectations {
    expectation *items;
    size_t count;
    ntl_limits limits;
} expectations;

/* Adds what one file asks for; `path` must outlive the set. Says why on stderr if it fails. */
bool expectations_read(expectations *set, const char *path);

void expectations_free(expectations *set);

#endif
