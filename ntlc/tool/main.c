/* The ntl program: games without C. */

#include "base/spelling.h"
#include "commands.h"
#include "platform.h"

#include <ntl/compiler.h>
#include <ntl/player.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int command_run(int count, char **arguments)
{
    const ntl_player_desc desc = {.compiler = ntl_player_compiler(), .live = true};
    /* So that what the game prints shows at once in an editor's pane too. */
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    return ntl_player_main(&desc, count, arguments);
}

static int command_test(int count, char **arguments)
{
    const ntl_player_desc desc = {.compiler = ntl_player_compiler(), .live = true};
    return ntl_player_test(&desc, count, arguments);
}

static const struct command {
    const char *name;
    const char *operands;
    const char *help;
    int (*run)(int count, char **arguments);
} COMMANDS[] = {
    {"new", "FOLDER [--c]", "Make a small game to start from", command_new},
    {"run", "[GAME]", "Play a game, and take up each edit as it is saved", command_run},
    {"test", "[GAME] [TEXT...]", "Run its .test blocks", command_test},
    {0},
};

static void print_help(FILE *stream)
{
    fputs("Makes, runs and tests games in NTL.\n\nusage: ntl COMMAND [options]\n\n", stream);
    for (const struct command *command = COMMANDS; command->name; command++) {
        fprintf(stream, "  %-8s%-18s%s\n", command->name, command->operands, command->help);
    }
    fputs(
        "\nGAME is a folder with a game.ntl, or an .ntl file. Without it, the working folder is.\n"
        "'ntl COMMAND --help' lists a command's options, and 'ntl --version' gives the release.\n",
        stream);
}

static int start(const struct command *command, char **arguments)
{
    char title[32];
    snprintf(title, sizeof title, "ntl %s", command->name);
    int count = 0;
    while (arguments[count]) {
        count++;
    }
    char *word = arguments[0];
    arguments[0] = title;
    int status = command->run(count, arguments);
    arguments[0] = word;
    return status;
}

static int run_arguments(char **arguments)
{
    const char *word = arguments[0];
    if (!word) {
        print_help(stderr);
        return EXIT_WRONG_CALL;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--version") == 0) {
        puts("ntl " NTL_TOOL_VERSION);
        return EXIT_SUCCESS;
    }
    ntl_spelling spelling = ntl_spelling_start(word, SIZE_MAX);
    for (const struct command *command = COMMANDS; command->name; command++) {
        if (strcmp(word, command->name) == 0) {
            return start(command, arguments);
        }
        ntl_spelling_offer(&spelling, command->name);
    }
    fprintf(stderr, "ntl: there is no command '%s'%s\nTry 'ntl --help'.\n", word,
            ntl_spelling_suggest(&spelling, "").text);
    return EXIT_WRONG_CALL;
}

int main(int argument_count, char **arguments)
{
    return platform_main(run_arguments, argument_count, arguments);
}
