/* Source files in memory, and places in them. */
#ifndef NTLC_SOURCE_H
#define NTLC_SOURCE_H

#include "arena.h"

/* Far above any written file, and low enough that offsets fit in 32 bits. */
enum {
    SOURCE_MAX_SIZE = 16 * 1024 * 1024
};

struct source {
    const char *path;     /* As it was opened: for diagnostics and the depfile. */
    const char *name;     /* For outputs: relative, with `/`, and the same wherever ntlc runs. */
    const char *identity; /* What its file system calls it by any path, or NULL. */
    uint32_t index;       /* The order in which files were read. */
    uint32_t root;        /* 0 if the game names it, and else the first mod to, from 1. */
    const char *mod;      /* That mod's name, or NULL. */
    const char *text;     /* UTF-8 with LF and no BOM. It ends in NUL, but may hold any byte. */
    uint32_t length;
    bool is_rewritten; /* By ntlc, so that its functions can wait. It may use reserved names. */
    ARRAY(uint32_t) line_starts;
};

typedef ARRAY(const struct source *) source_list;

/* The bytes from `start` up to `end`. A zeroed span is nowhere. */
struct span {
    const struct source *source;
    uint32_t start;
    uint32_t end;
};

/* Both count from 1. Columns count characters, not bytes. */
struct position {
    uint32_t line;
    uint32_t column;
};

/* Decodes a file of up to SOURCE_MAX_SIZE bytes. `name` starts out equal to `path`. Returns NULL
 * and gives the reason if the encoding is not one that NTL reads. */
struct source *source_create(struct arena *arena, const char *path, const char *bytes, size_t size,
                             const char **problem);

uint32_t source_line(const struct source *source, uint32_t offset);
struct position source_position(const struct source *source, uint32_t offset);
/* The text of a line, without its line feed. */
struct span source_line_span(const struct source *source, uint32_t line);

/* The line on which a span starts. */
uint32_t span_line(struct span span);
/* From the start of one span to the end of another. */
struct span span_join(struct span first, struct span last);
/* The empty span at the end of another. */
struct span span_after(struct span span);
char *span_text(struct arena *arena, struct span span);
/* Its text in single quotes, cut short if it is too long for a message. */
char *span_quote(struct arena *arena, struct span span);

#endif
