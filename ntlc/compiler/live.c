/* The host's side of an ntl_live: it hands the world what the background has finished. */
#include "background.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_BYTES = 2048,
    /* More than fits on a screen. */
    MISTAKE_BYTES = 2048,
    MOST_LOGGED_DIAGNOSTICS = 20
};

struct ntl_live {
    ntl_gateway *gateway;
    ntl_background *background;
    bool allows_loss;
    bool allows_native;
    bool wants_build;
    bool is_reported;      /* the host has shown what the first compilation will say */
    bool has_told_problem; /* since the last build that went well */
    const ntl_compilation *compilation;
    ntl_code_request *request; /* while there is a build */
    uint32_t swapped_handlers; /* by that build */
    char mistake[MISTAKE_BYTES];
    char root_folder[];
};

static void say(ntl_live *live, ntl_log_level level, const char *format, ...) NTL_PRINTF(3, 4);

static void say(ntl_live *live, ntl_log_level level, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    ntl_gateway_log(live->gateway, level, line);
}

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void log_diagnostics(ntl_live *live)
{
    const ntl_compilation *made = live->compilation;
    size_t logged[2] = {0};
    for (size_t i = 0; i < made->diagnostic_count; i++) {
        const ntl_diagnostic *found = &made->diagnostics[i];
        if (logged[found->is_error]++ >= MOST_LOGGED_DIAGNOSTICS) {
            continue;
        }
        char place[LINE_BYTES / 2] = "";
        if (found->place.file) {
            snprintf(place, sizeof place, "%s:%u:%u: ", found->place.file,
                     (unsigned)found->place.line, (unsigned)found->place.column);
        }
        say(live, found->is_error ? NTL_LOG_ERROR : NTL_LOG_WARNING, "%s%s [%s]%s%s", place,
            found->message, found->code, found->hint ? "; " : "", found->hint ? found->hint : "");
    }
}

/* The first line that heads an error, since a screen may have no room beyond the warnings. */
static const char *first_error(const char *report)
{
    const char *at = strstr(report, ": error: ");
    while (at && at > report && at[-1] != '\n') {
        at--;
    }
    return at ? at : report;
}

/* As many whole lines as fit, with paths from the root file's folder. */
static void keep_report(ntl_live *live)
{
    size_t folder = strlen(live->root_folder);
    size_t used = 0;
    for (const char *line = first_error(live->compilation->report); *line;) {
        line += strncmp(line, live->root_folder, folder) == 0 ? folder : 0;
        size_t length = strcspn(line, "\n");
        if (used > 0 && used + length + 1 >= sizeof live->mistake) {
            break;
        }
        snprintf(live->mistake + used, sizeof live->mistake - used, "%s%.*s", used ? "\n" : "",
                 (int)length, line);
        used = strlen(live->mistake);
        line += length + (line[length] == '\n');
    }
}

/* Returns whether the world has changed. The runtime logs a refusal itself. */
static bool reload(ntl_live *live, bool had_mistake)
{
    ntl_reload_report report;
    const ntl_reload_desc desc = {.data = live->compilation->script,
                                  .size = live->compilation->script_size,
                                  .lossy = live->allows_loss,
                                  .name = "the rules"};
    if (ntl_reload_with(live->gateway, &desc) != NTL_OK ||
        ntl_read_reload_report(live->gateway, &report) != NTL_OK) {
        /* Without the name of a call that the host has not made. */
        const char *error = ntl_gateway_error(live->gateway);
        const char *reason = strstr(error, "cannot reload");
        snprintf(live->mistake, sizeof live->mistake, "%s", reason ? reason : error);
        return false;
    }
    ntl_compiler_choose_sources(live->background, true);
    if (report.changed_handlers > 0) {
        ntl_compiler_stop_build(live->background);
    }
    live->wants_build |= report.replaced && live->allows_native;
    if (report.replaced && report.changed_handlers > 0) {
        say(live, NTL_LOG_NOTE, "reloaded: %u handler%s changed", (unsigned)report.changed_handlers,
            plural(report.changed_handlers));
    } else if (report.replaced) {
        say(live, NTL_LOG_NOTE, "reloaded");
    } else {
        say(live, NTL_LOG_NOTE, "%swatching the sources",
            had_mistake && !live->mistake[0] ? "the mistake is gone; " : "");
    }
    return report.replaced;
}

static void follow_sources(ntl_live *live, ntl_reloader_news *news)
{
    const ntl_compilation *made;
    news->compiled = ntl_compiler_take_compilation(live->background, &made);
    if (!news->compiled) {
        return;
    }
    ntl_compilation_free(live->compilation);
    live->compilation = made;
    bool had_mistake = live->mistake[0] != '\0';
    live->mistake[0] = '\0';
    if (!made) {
        snprintf(live->mistake, sizeof live->mistake, "cannot compile the sources: out of memory");
        say(live, NTL_LOG_ERROR, "%s", live->mistake);
        return;
    }
    if (!live->is_reported || !made->script) {
        log_diagnostics(live);
    }
    live->is_reported = false;
    if (!made->script || made->left_out_mods[0]) {
        keep_report(live);
    }
    news->replaced = made->script && reload(live, had_mistake);
}

static void tell_problem(ntl_live *live, const char *problem)
{
    if (!live->has_told_problem) {
        say(live, NTL_LOG_WARNING, "handlers stay in the Lua VM, which is slower: %s", problem);
    }
    live->has_told_problem = true;
}

static uint32_t count_vm_handlers(ntl_live *live)
{
    ntl_reload_report report;
    return ntl_read_reload_report(live->gateway, &report) == NTL_OK ? report.vm_handlers : 0;
}

static void install(ntl_live *live, const ntl_build_news *built)
{
    uint32_t before = count_vm_handlers(live);
    if (ntl_code_install(live->gateway, live->request, built->handlers, built->handler_count,
                         ntl_compiler_unload, built->library) != NTL_OK) {
        tell_problem(live, ntl_gateway_error(live->gateway));
    }
    uint32_t after = count_vm_handlers(live);
    live->swapped_handlers += before > after ? before - after : 0;
}

static void finish_request(ntl_live *live)
{
    ntl_code_request_finish(live->gateway, live->request);
    live->request = NULL;
}

/* One library at most, so that a large game's are spread over frames. */
static void follow_build(ntl_live *live)
{
    ntl_build_news built = ntl_compiler_poll_build(live->background);
    if (built.library) {
        install(live, &built);
    }
    if (!built.has_ended) {
        return;
    }
    finish_request(live);
    if (built.problem) {
        tell_problem(live, built.problem);
    } else if (live->swapped_handlers > 0) {
        live->has_told_problem = false;
        say(live, NTL_LOG_NOTE, "compiled %u handler%s to C", (unsigned)live->swapped_handlers,
            plural(live->swapped_handlers));
    }
}

static void start_build(ntl_live *live)
{
    live->wants_build = false;
    live->swapped_handlers = 0;
    live->request = ntl_code_request_begin(live->gateway);
    if (live->request && !ntl_compiler_start_build(live->background, live->request)) {
        finish_request(live);
        tell_problem(live, "cannot start a thread");
    }
}

ntl_reloader_news ntl_live_poll(ntl_live *live)
{
    ntl_reloader_news news = {0};
    if (!live) {
        return news;
    }
    follow_sources(live, &news);
    if (live->request) {
        follow_build(live);
    }
    if (!live->request && live->wants_build) {
        start_build(live);
    }
    news.is_speeding_up = live->request != NULL;
    news.mistake = *live->mistake ? live->mistake : NULL;
    return news;
}

void ntl_live_speed_up(ntl_live *live)
{
    if (live && live->allows_native) {
        ntl_compiler_stop_build(live->background);
        ntl_compiler_choose_sources(live->background, false);
        live->wants_build = true;
    }
}

const ntl_compilation *ntl_live_compilation(const ntl_live *live)
{
    return live ? live->compilation : NULL;
}

static ntl_status refuse(ntl_gateway *gateway, ntl_status status)
{
    const char *reason = status == NTL_INVALID
                             ? "cannot follow the sources: the descriptor has no path, an unknown "
                               "warning or a `reserved` that is not zero"
                             : "cannot follow the sources: out of memory";
    ntl_gateway_log(gateway, NTL_LOG_ERROR, reason);
    return ntl_gateway_fail(gateway, status, reason);
}

ntl_status ntl_live_open(ntl_gateway *gateway, const ntl_live_desc *desc, ntl_live **live)
{
    static const ntl_live_desc zeroed;
    if (live) {
        *live = NULL;
    }
    if (!gateway || !desc || !live || !desc->sources.path ||
        memcmp(desc->reserved, zeroed.reserved, sizeof zeroed.reserved) != 0) {
        return refuse(gateway, NTL_INVALID);
    }
    const char *path = desc->sources.path;
    ntl_live *self = calloc(1, sizeof *self + strlen(path) + 1);
    ntl_status status =
        self ? ntl_compiler_open(desc, ntl_imports, &self->background) : NTL_NO_MEMORY;
    if (status != NTL_OK) {
        free(self);
        return refuse(gateway, status);
    }
    for (size_t i = 0; strpbrk(path + i, "/\\"); i++) {
        self->root_folder[i] = (char)(path[i] == '\\' ? '/' : path[i]);
    }
    self->gateway = gateway;
    self->allows_loss = desc->lossy;
    self->allows_native = self->wants_build = desc->native;
    *live = self;
    return NTL_OK;
}

void ntl_live_close(ntl_live *live)
{
    if (!live) {
        return;
    }
    ntl_compiler_close(live->background);
    if (live->request) {
        finish_request(live);
    }
    ntl_compilation_free(live->compilation);
    free(live);
}

static ntl_status open_reloader(ntl_gateway *gateway, const void *desc, void **state)
{
    ntl_live *live;
    ntl_status status = ntl_live_open(gateway, desc, &live);
    *state = live;
    return status;
}

static ntl_reloader_news poll_reloader(void *state)
{
    return ntl_live_poll(state);
}

static void speed_up_reloader(void *state)
{
    ntl_live_speed_up(state);
}

static void close_reloader(void *state)
{
    ntl_live_close(state);
}

ntl_reloader ntl_live_reloader(const ntl_live_desc *desc)
{
    static const ntl_reloader_calls calls = {open_reloader, poll_reloader, speed_up_reloader,
                                             close_reloader};
    return (ntl_reloader){&calls, desc};
}

static ntl_compile_desc describe_game(const ntl_game_sources *game)
{
    return (ntl_compile_desc){.path = game->path,
                              .mods = game->mods,
                              .leave_out_broken_mods = true,
                              .debug = game->debug};
}

static ntl_compiled_game compile_game(const ntl_game_sources *sources)
{
    const ntl_compile_desc desc = describe_game(sources);
    const ntl_compilation *made;
    ntl_compile(&desc, &made);
    if (!made) {
        return (ntl_compiled_game){.report = "cannot compile the sources: out of memory\n"};
    }
    return (ntl_compiled_game){made->script, made->script_size, made->report,
                               made->left_out_mods[0] != NULL, made};
}

static void release_game(const ntl_compiled_game *game)
{
    ntl_compilation_free(game->owner);
}

static ntl_status follow_game(ntl_gateway *gateway, const void *sources, void **state)
{
    const ntl_game_sources *game = sources;
    const ntl_live_desc desc = {.sources = describe_game(game),
                                .watch = game->watch,
                                .lossy = game->lossy,
                                .native = game->native};
    ntl_status status = open_reloader(gateway, &desc, state);
    if (*state) {
        ((ntl_live *)*state)->is_reported = true;
    }
    return status;
}

const ntl_game_compiler *ntl_player_compiler(void)
{
    static const ntl_game_compiler compiler = {
        compile_game,
        release_game,
        {follow_game, poll_reloader, speed_up_reloader, close_reloader}};
    return &compiler;
}
