/* Runs every `.test` of one schema, threaded and inline, against the comments in its files.
 *
 *     program [--no-compile] FILE...
 */
#include "expectations.h"

#include <ntl/generated.h>
#include <ntl/test.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    /* Room for a file's name and a line number. */
    PLACE_BYTES = 512
};

/* The build defines this for each program. */
extern const ntl_schema *const language_schema;

/* One pass over the tests. The callbacks run on the worker while the main thread waits for it. */
typedef struct pass {
    expectations *set;
    const char *threading;
    const ntl_test *test;
    size_t next_line;
    bool derailed; /* this test printed a wrong line, so its later ones would be noise */
    bool faulted;
    size_t failures;
} pass;

NTL_PRINTF(4, 5)
static void fail(pass *self, const char *file, uint32_t line, const char *format, ...)
{
    fprintf(stderr, "%s:%" PRIu32 ": ", file ? file : "(no file)", line);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, " [%s, %s]\n", self->test ? self->test->name : "at the end", self->threading);
    self->failures++;
}

static expectation *next_expected_line(pass *self)
{
    for (; self->next_line < self->set->count; self->next_line++) {
        expectation *item = &self->set->items[self->next_line];
        if (item->kind == EXPECT_LINE && !item->settled) {
            return item;
        }
    }
    return NULL;
}

/* A space in the comment also stands for the tab that print puts between values. */
static bool is_same_line(const char *expected, const char *line, size_t length)
{
    if (strlen(expected) != length) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if (expected[i] != line[i] && !(expected[i] == ' ' && line[i] == '\t')) {
            return false;
        }
    }
    return true;
}

static void on_print(void *user, const char *line, size_t length)
{
    pass *self = user;
    if (self->derailed) {
        return;
    }
    expectation *item = next_expected_line(self);
    if (item && is_same_line(item->text, line, length)) {
        item->settled = true;
        return;
    }
    self->derailed = true;
    if (item) {
        fail(self, item->file, item->line, "expected \"%s\" but got \"%.*s\"", item->text,
             (int)length, line);
    } else {
        fail(self, self->test->file, self->test->line, "unexpected line \"%.*s\"", (int)length,
             line);
    }
}

static bool describes(const expectation *item, const ntl_log_entry *entry)
{
    if (item->kind == EXPECT_NOTE) {
        char place[PLACE_BYTES];
        snprintf(place, sizeof place, "%s:%" PRIu32 " ", item->file, item->line);
        return entry->level == NTL_LOG_NOTE && strncmp(entry->text, place, strlen(place)) == 0 &&
               strstr(entry->text + strlen(place), item->text);
    }
    bool placed = entry->file && strcmp(entry->file, item->file) == 0 && entry->line == item->line;
    /* The summary also names the handler. Its leading place is skipped, lest a file name match. */
    const char *report = strstr(entry->summary, ": ");
    return entry->level == NTL_LOG_FAULT && report && strstr(report, item->text) &&
           (item->kind == EXPECT_FAULT_ANYWHERE || (item->kind == EXPECT_FAULT && placed));
}

static void on_log(void *user, const ntl_log_entry *entry)
{
    pass *self = user;
    self->faulted |= entry->level == NTL_LOG_FAULT;
    for (size_t i = 0; i < self->set->count; i++) {
        expectation *item = &self->set->items[i];
        if (!item->settled && describes(item, entry)) {
            item->settled = true;
            return;
        }
    }
    fail(self, self->test->file, self->test->line, "unexpected report: %s", entry->summary);
}

/* Gives up on the lines that are left of the test, so that the next starts in step. */
static void skip_rest_of_test(pass *self)
{
    for (expectation *item; (item = next_expected_line(self));) {
        if (item->after_test >= self->test->line) {
            return;
        }
        item->settled = true;
    }
}

static size_t run_pass(expectations *set, ntl_threading threading)
{
    pass self = {.set = set, .threading = threading == NTL_INLINE ? "inline" : "threaded"};
    const ntl_world_desc desc = {.schema = language_schema,
                                 .seed = 1,
                                 .threading = threading,
                                 .log = on_log,
                                 .print = on_print,
                                 .user = &self,
                                 .limits = set->limits};
    for (size_t i = 0; i < set->count; i++) {
        set->items[i].settled = false;
    }
    for (uint32_t i = 0; i < language_schema->test_count; i++) {
        const ntl_test *test = &language_schema->tests[i];
        size_t earlier_failures = self.failures;
        self.test = test;
        self.derailed = false;
        self.faulted = false;
        ntl_status status = ntl_run_test(&desc, i);
        if ((status != NTL_OK) != self.faulted) {
            fail(&self, test->file, test->line, "the result is \"%s\" with %s fault",
                 ntl_status_text(status), self.faulted ? "a" : "no");
        }
        if (self.failures > earlier_failures) {
            skip_rest_of_test(&self);
        }
    }
    self.test = NULL;
    for (const expectation *item = set->items; item && item < set->items + set->count; item++) {
        if (!item->settled) {
            fail(&self, item->file, item->line, "\"%s\" was never %s", item->text,
                 item->kind == EXPECT_LINE ? "printed" : "reported");
        }
    }
    return self.failures;
}

static uint32_t count_compiled_handlers(void)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < language_schema->handler_count; i++) {
        count += language_schema->handlers[i].function && !language_schema->handlers[i].native;
    }
    return count;
}

static bool run(expectations *set, bool vm_only)
{
    uint32_t compiled = count_compiled_handlers();
    if (vm_only && compiled) {
        fputs("--no-compile left compiled handlers, so the builds compare nothing\n", stderr);
        return false;
    }
    if (!language_schema->test_count) {
        fputs("there is no .test to run\n", stderr);
        return false;
    }
    size_t failures = run_pass(set, NTL_THREADED);
    failures += run_pass(set, NTL_INLINE);
    printf("%" PRIu32 " tests, %zu expectations, %" PRIu32 " of %" PRIu32
           " handlers compiled, %zu failures\n",
           language_schema->test_count, set->count, compiled, language_schema->handler_count,
           failures);
    return failures == 0;
}

int main(int argument_count, char **arguments)
{
    bool vm_only = argument_count > 1 && strcmp(arguments[1], "--no-compile") == 0;
    int first = vm_only ? 2 : 1;
    if (first >= argument_count) {
        fprintf(stderr, "usage: %s [--no-compile] FILE...\n", arguments[0]);
        return 2;
    }
    expectations set = {0};
    bool readable = true;
    for (int i = first; readable && i < argument_count; i++) {
        readable = expectations_read(&set, arguments[i]);
    }
    int status = !readable ? 2 : run(&set, vm_only) ? 0 : 1;
    expectations_free(&set);
    return status;
}
