#include "watcher.h"

#include <ntl/reload.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* ntlc names its outputs after its input. */
static const char RULES_NAME[] = "bonfire.ntl";
static const char SCRIPT_NAME[] = "bonfire.lua";

static size_t folder_length_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

bool start_watching(rules_watcher *self, ntl_app *app, const char *rules)
{
    if (strcmp(rules + folder_length_of(rules), RULES_NAME) != 0) {
        return ntl_app_fail(app, "cannot watch %s: the file must be named %s", rules, RULES_NAME);
    }
    *self = (rules_watcher){.rules = rules};
    if (!make_scratch_folder(self->folder, sizeof self->folder)) {
        return ntl_app_fail(app, "cannot make a temporary folder: %s", strerror(errno));
    }
    const char *const command[] = {BONFIRE_NTLC, "--watch", rules, "-o", self->folder, NULL};
    if (!start_child(&self->compiler, command)) {
        ntl_app_fail(app, "cannot run %s: %s", command[0], strerror(errno));
        remove_scratch_folder(self->folder);
        return false;
    }
    return true;
}

static void reload(rules_watcher *self, ntl_app *app)
{
    char script[sizeof self->folder + sizeof SCRIPT_NAME];
    snprintf(script, sizeof script, "%s/%s", self->folder, SCRIPT_NAME);
    ntl_gateway *gateway = ntl_app_gateway(app);
    ntl_reload_report report;
    bool taken =
        ntl_reload(gateway, script) == NTL_OK && ntl_read_reload_report(gateway, &report) == NTL_OK;
    /* What is on the screen is about the old rules, or repeats the mistake. */
    ntl_app_clear_log(app);
    if (!taken) {
        /* The temporary file's name would tell the player nothing. */
        const char *error = ntl_gateway_error(gateway);
        const char *path = strstr(error, script);
        const char *reason = path ? path + strlen(script) : error;
        snprintf(self->mistake, sizeof self->mistake, "%s", reason + strspn(reason, ": "));
        return;
    }
    self->mistake[0] = '\0';
    if (report.replaced) {
        ntl_app_log(app, NTL_LOG_NOTE, "reloaded: %u %s changed", (unsigned)report.changed_handlers,
                    report.changed_handlers == 1 ? "handler" : "handlers");
    } else {
        ntl_app_log(app, NTL_LOG_NOTE, "watching the rules");
    }
    if (self->diagnostics[0]) {
        ntl_app_log(app, NTL_LOG_WARNING, "%.*s", (int)strcspn(self->diagnostics, "\n"),
                    self->diagnostics);
    }
}

static void take_line(rules_watcher *self, ntl_app *app, const char *line)
{
    if (strcmp(line, "ntlc: watching: ok") == 0) {
        reload(self, app);
        self->diagnostics[0] = '\0';
    } else if (strcmp(line, "ntlc: watching: failed") == 0) {
        memcpy(self->mistake, self->diagnostics, sizeof self->mistake);
        self->diagnostics[0] = '\0';
    } else {
        fprintf(stderr, "%s\n", line);
        size_t folder = folder_length_of(self->rules);
        size_t used = strlen(self->diagnostics);
        snprintf(self->diagnostics + used, sizeof self->diagnostics - used, "%s%s",
                 used ? "\n" : "", strncmp(line, self->rules, folder) == 0 ? line + folder : line);
    }
}

void follow_edits(rules_watcher *self, ntl_app *app)
{
    for (int byte;
         self->compiler.process && (byte = read_from_child(&self->compiler)) != CHILD_IS_QUIET;) {
        if (byte == CHILD_HAS_ENDED) {
            stop_watching(self);
            snprintf(self->mistake, sizeof self->mistake, "ntlc has ended, so edits go unseen");
        } else if (byte == '\n') {
            self->line[self->line_length] = '\0';
            self->line_length = 0;
            take_line(self, app, self->line);
        } else if (self->line_length < sizeof self->line - 1) {
            self->line[self->line_length++] = (char)byte;
        }
    }
}

void stop_watching(rules_watcher *self)
{
    if (self->compiler.process) {
        stop_child(&self->compiler);
        remove_scratch_folder(self->folder);
    }
}
