/* ntlc fmt. One file's failure does not keep the others from being formatted. */
#include "command.h"
#include "encoding.h"
#include "formatter.h"

#include <string.h>

/* The first line that formatting changes. */
static uint32_t first_difference(const struct source *source, const struct text *formatted)
{
    uint32_t offset = 0;
    while (offset < source->length && offset < formatted->length &&
           source->text[offset] == formatted->bytes[offset]) {
        offset++;
    }
    return source_line(source, offset);
}

/* Returns false for a file that --check finds in need of formatting. */
static bool format_file(struct diagnostics *diagnostics, const struct command *command,
                        size_t index)
{
    struct arena *arena = diagnostics->arena;
    bool is_stdin = strcmp(command->files.items[index], "-") == 0;
    const char *path = is_stdin ? "<stdin>" : command->files.items[index];
    struct file_contents old = is_stdin ? read_standard_input(arena)
                                        : disk_file_system.read(&disk_file_system, arena, path);
    const char *problem = old.problem;
    struct source *source =
        problem ? NULL : source_create(arena, path, old.bytes, old.size, &problem);
    if (!source) {
        diagnose(diagnostics, old.problem ? DIAGNOSTIC_FILE : DIAGNOSTIC_ENCODING, (struct span){0},
                 "cannot read '%s': %s", path, problem);
        return true;
    }
    source->index = (uint32_t)index;
    struct text formatted = format_source(diagnostics, source);
    if (!formatted.bytes) {
        return true;
    }

    struct text encoded = encode_like(&formatted, old.bytes, old.size);
    bool is_same =
        encoded.length == old.size && memcmp(text_string(&encoded), old.bytes, old.size) == 0;
    if (command->compiler.check_only && !is_same) {
        struct text line = {.arena = arena};
        text_line(&line, "%s:%u: not formatted", path,
                  (unsigned)first_difference(source, &formatted));
        print_result(diagnostics, &line);
        return false;
    }
    if (encoded.length > SOURCE_MAX_SIZE) {
        report_formatted_size(diagnostics, source);
        return true;
    }
    if (!is_same && !confirm_formatting(diagnostics, source, &encoded)) {
        return true;
    }
    if (is_stdin && !command->compiler.check_only) {
        print_result(diagnostics, &encoded);
    } else if (!is_same) {
        file_rewrite(diagnostics,
                     (struct output_file){path, text_string(&encoded), encoded.length});
    }
    return true;
}

enum exit_status run_formatter(struct arena *arena, const struct command *command)
{
    struct diagnostics diagnostics = {.arena = arena};
    bool are_formatted = true;
    for (size_t i = 0; i < command->files.count; i++) {
        are_formatted &= format_file(&diagnostics, command, i);
    }
    report(command, &diagnostics);
    return are_formatted && diagnostics.error_count == 0 ? STATUS_SUCCESS : STATUS_ERRORS;
}
