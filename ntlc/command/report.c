#include "command.h"
#include "describe.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void report(const struct command *command, struct diagnostics *diagnostics)
{
    struct text text = {.arena = diagnostics->arena};
    if (command->reports_json) {
        describe_diagnostics(diagnostics, &text);
    } else {
        diagnostics_render(diagnostics, command->uses_color, &text);
    }
    fputs(text_string(&text), stderr);
    fflush(stderr);
}

static void report_limit(struct arena *arena, void *command)
{
    struct diagnostics diagnostics = {.arena = arena};
    diagnose(&diagnostics, DIAGNOSTIC_LIMIT, (struct span){0},
             "out of memory: the system has no more, or ntlc has reached its limit of %d GiB",
             COMPILER_MAX_GIBIBYTES);
    report(command, &diagnostics);
}

/* What ran out has been freed by now, so there is most likely room for a proper report. */
void report_lack_of_memory(const struct command *command)
{
    struct command copy = *command;
    if (!compiler_run(0, report_limit, &copy)) {
        fputs("ntlc: error: out of memory [limit]\n", stderr);
    }
}

void print_result(struct diagnostics *diagnostics, const struct text *text)
{
    if (fwrite(text_string(text), 1, text->length, stdout) != text->length || fflush(stdout) != 0) {
        diagnose(diagnostics, DIAGNOSTIC_FILE, (struct span){0}, "cannot write to stdout: %s",
                 strerror(errno));
    }
}
