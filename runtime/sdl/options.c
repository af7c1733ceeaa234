/* The command line that all games share, and the main function behind it. */

#include "app.h"
#include "platform/c_locale.h"
#include "platform/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    HELP_COLUMN = 20
};

typedef struct command_line {
    const char *program;
    /* The game's options come first, so it can take over a name. */
    const ntl_option *tables[2];
    size_t counts[2];
} command_line;

static const ntl_option *option_at(const command_line *line, size_t index)
{
    size_t own = line->counts[0];
    if (index < own) {
        return &line->tables[0][index];
    }
    return index - own < line->counts[1] ? &line->tables[1][index - own] : NULL;
}

static const ntl_option *find_operand(const command_line *line)
{
    const ntl_option *option;
    for (size_t i = 0; (option = option_at(line, i)); i++) {
        if (option->name[0] != '-' && option->text) {
            break;
        }
    }
    return option;
}

static const char *value_name_of(const ntl_option *option)
{
    if (option->name[0] != '-') {
        return "";
    }
    if (option->value_name) {
        return option->value_name;
    }
    return option->flag ? "" : option->text ? "TEXT" : "N";
}

static void print_help(const command_line *line)
{
    const ntl_option *option = find_operand(line);
    printf("usage: %s", line->program);
    if (option) {
        printf(" [%s]", option->name);
    }
    printf(" [options]\n\n");
    for (size_t i = 0; (option = option_at(line, i)); i++) {
        int width = printf("  %s %s", option->name, value_name_of(option));
        printf("%*s  %s\n", SDL_max(HELP_COLUMN - width, 0), "", option->help ? option->help : "");
    }
}

static bool refuse(const command_line *line, const char *format, ...) NTL_PRINTF(2, 3);

static bool refuse(const command_line *line, const char *format, ...)
{
    fprintf(stderr, "%s: ", line->program);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nTry '%s --help'.\n", line->program);
    return false;
}

/* As strtod, with a decimal point whatever locale the game has set. */
static double read_number(const char *text, char **end)
{
    void *locale = ntl_c_locale_open();
    if (!locale) {
        return NAN;
    }
    void *before = ntl_c_locale_swap(locale);
    errno = 0;
    double number = strtod(text, end);
    int error = errno;
    ntl_c_locale_swap(before);
    ntl_c_locale_close(locale);
    errno = error;
    return number;
}

static bool store(const command_line *line, const ntl_option *option, const char *value)
{
    if (option->text) {
        *option->text = value;
        return true;
    }
    bool is_bounded = option->least || option->most;
    char *end = NULL;
    errno = 0;
    bool in_range = false;
    if (option->integer) {
        int64_t integer = *option->integer = strtoll(value, &end, 10);
        in_range = !is_bounded || (integer >= option->least && integer <= option->most);
    } else if (option->number) {
        double number = *option->number = read_number(value, &end);
        in_range = is_bounded ? number >= (double)option->least && number <= (double)option->most
                              : isfinite(number);
    }
    if (in_range && !errno && end && end != value && !*end) {
        return true;
    }
    char range[64] = "";
    if (is_bounded && option->most == INT64_MAX) {
        snprintf(range, sizeof range, " from %" PRId64 " on", option->least);
    } else if (is_bounded) {
        snprintf(range, sizeof range, " from %" PRId64 " to %" PRId64, option->least, option->most);
    }
    return refuse(line, "%s takes a %snumber%s, not '%s'", option->name,
                  option->integer ? "whole " : "", range, value);
}

static const ntl_option *find_option(const command_line *line, const char *argument)
{
    char name[80];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    ntl_spelling spelling = ntl_spelling_start(name, SIZE_MAX);
    const ntl_option *option;
    for (size_t i = 0; (option = option_at(line, i)); i++) {
        if (strcmp(option->name, name) == 0) {
            return option;
        }
        ntl_spelling_offer(&spelling, option->name);
    }
    refuse(line, "there is no option '%s'%s", name, ntl_spelling_suggest(&spelling, "").text);
    return NULL;
}

static bool parse(const command_line *line, int count, char **arguments)
{
    const ntl_option *operand = find_operand(line);
    for (int i = 1; i < count; i++) {
        if (operand && arguments[i][0] != '-') {
            *operand->text = arguments[i];
            operand = NULL;
            continue;
        }
        const char *argument = strcmp(arguments[i], "-h") == 0 ? "--help" : arguments[i];
        const ntl_option *option = find_option(line, argument);
        const char *equals = strchr(argument, '=');
        if (!option) {
            return false;
        }
        if (option->flag && equals) {
            return refuse(line, "%s takes no value", option->name);
        }
        if (option->flag) {
            *option->flag = true;
        } else if (!equals && (i + 1 == count || strncmp(arguments[i + 1], "--", 2) == 0)) {
            return refuse(line, "%s needs a value: %s %s", option->name, option->name,
                          value_name_of(option));
        } else if (!store(line, option, equals ? equals + 1 : arguments[++i])) {
            return false;
        }
    }
    return true;
}

static const char *program_of(int count, char **arguments)
{
    const char *path = count > 0 ? arguments[0] : "game";
    for (const char *slash; (slash = strpbrk(path, NTL_PATH_SEPARATORS)) != NULL;) {
        path = slash + 1;
    }
    return path;
}

/* So that a later release can give the reserved words a meaning. */
static bool are_zeroed(const command_line *line)
{
    const ntl_option *option;
    for (size_t i = 0; (option = option_at(line, i)); i++) {
        if (memcmp(option->reserved, (ntl_option){0}.reserved, sizeof option->reserved) != 0) {
            fprintf(stderr, "%s: `reserved` is not zero in the option %s\n", line->program,
                    option->name);
            return false;
        }
    }
    return true;
}

int ntl_app_main(const ntl_app_desc *desc, int argument_count, char **arguments)
{
    return ntl_app_main_with(desc, NULL, NULL, argument_count, arguments);
}

int ntl_app_main_with(const ntl_app_desc *desc, ntl_prepare_function *prepare, void *data,
                      int argument_count, char **arguments)
{
    ntl_app_desc chosen = desc ? *desc : (ntl_app_desc){0};
    ntl_launch launch = {.prepare = prepare, .data = data};
    int64_t seed = -1;
    int64_t frames = 0;
    int64_t drawn = 0;
    int64_t scale = chosen.scale;
    bool wants_help = false;
    const ntl_option common[] = {
        {"--demo", "Let the game play itself", .flag = &chosen.demo},
        {"--seed", "Seed the world's random numbers", .integer = &seed, .most = INT64_MAX},
        {"--frames", "End after N frames of one tick each, the same in every run",
         .integer = &frames, .least = 1, .most = INT64_MAX},
        {"--drawn-frames", "Of those, draw only the last N", .integer = &drawn, .least = 1,
         .most = INT64_MAX},
        {"--screenshot", "Write the last picture to a PNG file", .text = &chosen.screenshot,
         .value_name = "FILE"},
        {"--record", "Record the game in a file", .text = &chosen.record, .value_name = "FILE"},
        {"--replay", "Show a recorded game", .text = &chosen.replay, .value_name = "FILE"},
        {"--bindings", "Take the controls from a JSON file", .text = &launch.bindings,
         .value_name = "FILE"},
        {"--trace", "Print each delivery of a message, with its causes and effects",
         .text = &chosen.trace, .value_name = "MESSAGE"},
        {"--saves", "Keep saved games in this folder", .text = &chosen.save_folder,
         .value_name = "FOLDER"},
        {"--scale", "Make the window N times the picture's size", .integer = &scale, .least = 1,
         .most = 16},
        {"--fullscreen", "Fill the display; Alt+Enter changes back", .flag = &chosen.fullscreen},
        {"--help", "Show this", .flag = &wants_help},
    };
    command_line line = {program_of(argument_count, arguments),
                         {chosen.options, common},
                         {chosen.options ? chosen.option_count : 0, SDL_arraysize(common)}};
    if (!are_zeroed(&line)) {
        return EXIT_FAILURE;
    }
    if (!parse(&line, argument_count, arguments)) {
        return EXIT_USAGE;
    }
    if (wants_help) {
        print_help(&line);
        return EXIT_SUCCESS;
    }
    launch.has_seed = seed >= 0;
    chosen.world.seed = launch.has_seed ? (uint64_t)seed : chosen.world.seed;
    chosen.frames = frames ? (uint64_t)frames : chosen.frames;
    chosen.drawn_frames = drawn ? (uint64_t)drawn : chosen.drawn_frames;
    chosen.scale = (int32_t)scale;

    ntl_app *app = ntl_app_open(&chosen, &launch);
    for (bool goes_on = app != NULL; goes_on;) {
        goes_on = ntl_app_turn(app);
    }
    return ntl_app_destroy(app);
}
