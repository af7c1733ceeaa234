/* The command line. */
#include "characters.h"
#include "outputs.h"

#include <stdio.h>
#include <string.h>

enum exit_status {
    STATUS_SUCCESS,
    STATUS_ERRORS,
    STATUS_WRONG_CALL,
};

static const char help[] =
    "usage: ntlc [options] FILE.ntl\n"
    "\n"
    "Compiles entity definitions to FILE.h, FILE.c and FILE.lua.\n"
    "\n"
    "  -o FOLDER               write there, creating it if needed (default: the current folder)\n"
    "  -I FOLDER               also look there for .include and .extern files\n"
    "  --check                 report errors and write nothing\n"
    "  --no-compile            leave every body in the Lua VM\n"
    "  --debug                 compile the trace points in, as '.debug true;' does\n"
    "  --explain               print the pipes and what is compiled; without -o, write nothing\n"
    "  --depfile FILE          write a rule for Make or Ninja that lists the files read\n"
    "  --depfile-target NAME   the target of that rule (default: the three outputs)\n"
    "  -Wno-NAME               silence one warning\n"
    "  -Werror, -Werror=NAME   make every warning, or one, an error\n"
    "  --color WHEN            auto (the default), always or never\n"
    "  -h, --help              print this text\n"
    "  --version               print the version\n"
    "\n"
    "Exit status: 0 on success, 1 after errors, 2 for a wrong call.\n";

struct command {
    struct arena *arena;
    char **arguments; /* Those not yet read, ending in NULL. */
    struct compiler_options compiler;
    struct output_options outputs;
    const char *color;
    const char *reply;   /* What to print in place of compiling. */
    const char *mistake; /* Why the call is wrong. */
    enum exit_status status;
};

/* Takes "-o value", "-ovalue", "--name value" or "--name=value". */
static bool read_value(struct command *command, const char *argument, const char *name,
                       const char **value)
{
    if (!starts_with(argument, name)) {
        return false;
    }
    const char *rest = argument + strlen(name);
    bool is_long = name[1] == '-';
    if (is_long && *rest != '\0' && *rest != '=') {
        return false;
    }
    if (*value) {
        command->mistake = arena_format(command->arena, "%s is given twice", name);
    }
    if (*rest != '\0') {
        *value = rest + is_long;
    } else {
        *value = *command->arguments ? *command->arguments++ : "";
    }
    if (**value == '\0') {
        command->mistake = arena_format(command->arena, "%s needs a value", name);
    }
    return true;
}

static void read_option(struct command *command, const char *option)
{
    const char *directory = NULL;
    if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0) {
        command->reply = help;
    } else if (strcmp(option, "--version") == 0) {
        command->reply = "ntlc " NTLC_VERSION "\n";
    } else if (strcmp(option, "--check") == 0) {
        command->compiler.check_only = true;
    } else if (strcmp(option, "--no-compile") == 0) {
        command->compiler.no_compile = true;
    } else if (strcmp(option, "--debug") == 0) {
        command->compiler.debug = true;
    } else if (strcmp(option, "--explain") == 0) {
        command->compiler.explain = true;
    } else if (starts_with(option, "-W")) {
        if (!warning_options_apply(&command->compiler.warnings, option + 2)) {
            command->mistake = arena_format(command->arena, "'%s' names no warning", option);
        }
    } else if (read_value(command, option, "-I", &directory)) {
        ARRAY_PUSH(command->arena, &command->compiler.include_directories, directory);
    } else if (!read_value(command, option, "-o", &command->outputs.directory) &&
               !read_value(command, option, "--depfile", &command->outputs.depfile) &&
               !read_value(command, option, "--depfile-target", &command->outputs.depfile_target) &&
               !read_value(command, option, "--color", &command->color)) {
        command->mistake = arena_format(command->arena, "unknown option '%s'", option);
    }
}

static void read_arguments(struct command *command)
{
    bool takes_options = true;
    while (*command->arguments && !command->mistake && !command->reply) {
        const char *argument = *command->arguments++;
        if (takes_options && strcmp(argument, "--") == 0) {
            takes_options = false;
        } else if (takes_options && argument[0] == '-') {
            read_option(command, argument);
        } else if (command->compiler.input_path) {
            command->mistake = "give one input file; it can .include the others";
        } else {
            command->compiler.input_path = argument;
        }
    }
    if (command->mistake || command->reply) {
        return;
    }
    command->compiler.check_only |= command->compiler.explain && !command->outputs.directory;
    if (!command->compiler.input_path) {
        command->mistake = "no input file";
    } else if (command->color && !is_among(command->color, "auto always never ")) {
        command->mistake = "--color takes auto, always or never";
    } else if (command->outputs.depfile_target && !command->outputs.depfile) {
        command->mistake = "--depfile-target needs --depfile";
    }
}

static enum exit_status run_compiler(const struct command *command)
{
    struct compilation compilation = compile(command->arena, &command->compiler);
    if (compilation.diagnostics->error_count == 0 && !command->compiler.check_only) {
        write_outputs(&compilation, &command->outputs);
    }
    bool is_automatic = !command->color || strcmp(command->color, "auto") == 0;
    bool use_color = is_automatic ? terminal_wants_color() : strcmp(command->color, "always") == 0;
    struct text report = {.arena = command->arena};
    diagnostics_render(compilation.diagnostics, use_color, &report);
    fputs(text_string(&report), stderr);
    bool is_printed =
        fputs(text_string(&compilation.explanation), stdout) >= 0 && fflush(stdout) == 0;
    return is_printed && compilation.diagnostics->error_count == 0 ? STATUS_SUCCESS : STATUS_ERRORS;
}

static void run_command(struct arena *arena, void *user)
{
    struct command *command = user;
    command->arena = arena;
    read_arguments(command);
    if (command->mistake) {
        fprintf(stderr, "ntlc: error: %s\nusage: ntlc [options] FILE.ntl; see 'ntlc --help'\n",
                command->mistake);
        command->status = STATUS_WRONG_CALL;
    } else if (command->reply) {
        bool is_printed = fputs(command->reply, stdout) >= 0 && fflush(stdout) == 0;
        command->status = is_printed ? STATUS_SUCCESS : STATUS_ERRORS;
    } else {
        command->status = run_compiler(command);
    }
}

int main(int argument_count, char **arguments)
{
    struct command command = {.arguments = arguments + (argument_count > 0)};
    if (!compiler_run(0, run_command, &command)) {
        fputs("ntlc: error: out of memory [limit]\n", stderr);
        return STATUS_ERRORS;
    }
    return (int)command.status;
}
