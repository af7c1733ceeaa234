#include "expectations.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Far more than a line that anyone would read. */
    LINE_BYTES = 4096
};

typedef struct reader {
    expectations *set;
    const char *path;
    uint32_t line;
    uint32_t code_line; /* the latest line that was more than a comment */
    uint32_t open_test;
    uint32_t closed_test;
} reader;

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* What follows "-- label:" or "// label:" in the line, or NULL. */
static const char *find_comment(const char *line, const char *label)
{
    for (const char *at = line; *at; at++) {
        if ((begins_with(at, "-- ") || begins_with(at, "// ")) && begins_with(at + 3, label)) {
            const char *rest = at + 3 + strlen(label);
            if (*rest == ':') {
                return rest + (rest[1] == ' ' ? 2 : 1);
            }
        }
    }
    return NULL;
}

static bool complain(const reader *self, const char *text)
{
    fprintf(stderr, "%s:%" PRIu32 ": %s\n", self->path, self->line, text);
    return false;
}

static bool add(reader *self, expectation_kind kind, const char *text)
{
    if (kind != EXPECT_LINE && !*text) {
        return complain(self, "this comment needs a part of the report's text");
    }
    expectations *set = self->set;
    expectation *items = realloc(set->items, (set->count + 1) * sizeof *items);
    if (!items) {
        return complain(self, "out of memory");
    }
    set->items = items;
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    if (!copy) {
        return complain(self, "out of memory");
    }
    items[set->count++] = (expectation){.kind = kind,
                                        .file = self->path,
                                        .line = kind == EXPECT_LINE ? self->line : self->code_line,
                                        .after_test = self->closed_test,
                                        .text = memcpy(copy, text, size)};
    return true;
}

static bool read_limit(reader *self, const char *text)
{
    const char *space = strchr(text, ' ');
    char *end = NULL;
    uint64_t value = space ? strtoull(space, &end, 10) : 0;
    if (!value || *end) {
        return complain(self, "a limit is a name and a number above zero");
    }
    ntl_limits *limits = &self->set->limits;
    if (begins_with(text, "steps ")) {
        limits->steps = value;
    } else if (begins_with(text, "milliseconds ")) {
        limits->seconds = (double)value / 1000;
    } else if (begins_with(text, "lua_bytes ")) {
        limits->lua_bytes = (size_t)value;
    } else if (begins_with(text, "entities ")) {
        limits->entities = (uint32_t)value;
    } else if (begins_with(text, "field_bytes ")) {
        limits->field_bytes = value;
    } else {
        return complain(self,
                        "the limits are steps, milliseconds, lua_bytes, entities and field_bytes");
    }
    return true;
}

static bool read_line(reader *self, const char *line)
{
    static const char *const labels[] = {[EXPECT_LINE] = "expect",
                                         [EXPECT_FAULT] = "fault",
                                         [EXPECT_FAULT_ANYWHERE] = "fault anywhere",
                                         [EXPECT_NOTE] = "note"};
    const char *start = line + strspn(line, " \t");
    if (*start && !begins_with(start, "--") && !begins_with(start, "//")) {
        self->code_line = self->line;
    }
    if (begins_with(line, ".test")) {
        self->open_test = self->line;
    } else if (*line == '}') {
        self->closed_test = self->open_test;
    }
    for (size_t kind = 0; kind < sizeof labels / sizeof *labels; kind++) {
        const char *text = find_comment(line, labels[kind]);
        if (text) {
            return add(self, (expectation_kind)kind, text);
        }
    }
    const char *limit = find_comment(line, "limit");
    return !limit || read_limit(self, limit);
}

bool expectations_read(expectations *set, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        return false;
    }
    reader self = {.set = set, .path = path};
    bool good = true;
    for (char line[LINE_BYTES]; good && fgets(line, sizeof line, file);) {
        self.line++;
        size_t length = strcspn(line, "\r\n");
        line[length] = '\0';
        good = length < sizeof line - 1 ? read_line(&self, line)
                                        : complain(&self, "this line is too long");
    }
    fclose(file);
    return good;
}

void expectations_free(expectations *set)
{
    for (size_t i = 0; i < set->count; i++) {
        free(set->items[i].text);
    }
    free(set->items);
    *set = (expectations){0};
}
