#include "notices.h"

#include <stdio.h>

enum {
    NOTE_SECONDS = 3,
    PROBLEM_SECONDS = 12,
    /* Room for two long paths. The screen gets only the beginning. */
    LINE_BYTES = 4096
};

static void log_to_stderr(void *user, const ntl_log_entry *entry)
{
    (void)user;
    fprintf(stderr, "%s\n%s", entry->summary, entry->traceback ? entry->traceback : "");
}

static void aim(ntl_notices *notices, const ntl_world_desc *world)
{
    notices->log = world->log ? world->log : log_to_stderr;
    notices->user = world->log_user ? world->log_user : world->user;
}

void ntl_log_directly(const ntl_world_desc *world, const char *text)
{
    ntl_notices notices;
    aim(&notices, world);
    notices.log(notices.user,
                &(ntl_log_entry){.level = NTL_LOG_ERROR, .summary = text, .text = text});
}

bool ntl_notices_open(ntl_notices *notices, const ntl_world_desc *world)
{
    aim(notices, world);
    notices->lock = SDL_CreateMutex();
    return notices->lock != NULL;
}

void ntl_notices_close(ntl_notices *notices)
{
    SDL_DestroyMutex(notices->lock);
}

static void drop(ntl_notice_list *list, size_t index)
{
    list->count--;
    memmove(&list->items[index], &list->items[index + 1],
            (list->count - index) * sizeof *list->items);
}

/* A repeat takes the place of its original, so it cannot crowd the others out. */
static void append(ntl_notice_list *list, const ntl_notice *notice)
{
    for (size_t i = list->count; i-- > 0;) {
        if (strcmp(list->items[i].text, notice->text) == 0) {
            drop(list, i);
        }
    }
    if (list->count == NTL_MOST_NOTICES) {
        drop(list, 0);
    }
    list->items[list->count++] = *notice;
}

void ntl_notices_take(void *user, const ntl_log_entry *entry)
{
    ntl_notices *notices = user;
    notices->log(notices->user, entry);

    ntl_notice notice = {.level = entry->level};
    SDL_utf8strlcpy(notice.text, entry->summary, sizeof notice.text);
    SDL_LockMutex(notices->lock);
    notice.file = notices->file;
    append(&notices->arrived, &notice);
    SDL_UnlockMutex(notices->lock);
}

void ntl_notices_add_list(ntl_notices *notices, ntl_log_level level, const char *format,
                          va_list arguments)
{
    char line[LINE_BYTES];
    vsnprintf(line, sizeof line, format, arguments);
    /* As in the world's log: a name from a file may hold anything, but a summary is one line. */
    char summary[LINE_BYTES];
    SDL_strlcpy(summary, line, sizeof summary);
    for (char *byte = summary; *byte; byte++) {
        if ((unsigned char)*byte < ' ' || *byte == '\x7F') {
            *byte = *byte >= '\t' && *byte <= '\r' ? ' ' : '?';
        }
    }
    ntl_notices_take(notices, &(ntl_log_entry){.level = level, .summary = summary, .text = line});
}

ntl_status ntl_complain(ntl_notices *notices, ntl_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ntl_notices_add_list(notices, NTL_LOG_ERROR, format, arguments);
    va_end(arguments);
    return status;
}

void ntl_notices_refresh(ntl_notices *notices, double now)
{
    for (size_t i = notices->shown.count; i-- > 0;) {
        if (notices->shown.items[i].expiry <= now) {
            drop(&notices->shown, i);
        }
    }
    SDL_LockMutex(notices->lock);
    for (size_t i = 0; i < notices->arrived.count; i++) {
        ntl_notice *notice = &notices->arrived.items[i];
        notice->expiry = now + (notice->level == NTL_LOG_NOTE ? NOTE_SECONDS : PROBLEM_SECONDS);
        append(&notices->shown, notice);
    }
    notices->arrived.count = 0;
    SDL_UnlockMutex(notices->lock);
}

void ntl_notices_clear(ntl_notices *notices)
{
    SDL_LockMutex(notices->lock);
    notices->arrived.count = 0;
    SDL_UnlockMutex(notices->lock);
    notices->shown.count = 0;
}

/* Whether `path` stands in the text whole, and not as part of a longer one. */
static bool names(const char *text, const char *path)
{
    size_t length = strlen(path);
    for (const char *at = text; *at && (at = strstr(at, path)); at++) {
        const char *after = at + length;
        bool ends_sentence = *after == '.' && (!after[1] || after[1] == ' ');
        if ((at == text || strchr(" '\"`(", at[-1])) &&
            (!*after || ends_sentence || strchr(" '\"`():,;", *after))) {
            return true;
        }
    }
    return false;
}

static void drop_about(ntl_notice_list *list, const char *path)
{
    for (size_t i = list->count; i-- > 0;) {
        if (list->items[i].file == path || names(list->items[i].text, path)) {
            drop(list, i);
        }
    }
}

void ntl_notices_withdraw(ntl_notices *notices, const char *path)
{
    SDL_LockMutex(notices->lock);
    drop_about(&notices->arrived, path);
    SDL_UnlockMutex(notices->lock);
    drop_about(&notices->shown, path);
}

static void set_file(ntl_notices *notices, const char *path)
{
    SDL_LockMutex(notices->lock);
    notices->file = path;
    SDL_UnlockMutex(notices->lock);
}

void ntl_notices_begin_file(ntl_notices *notices, const char *path)
{
    ntl_notices_withdraw(notices, path);
    set_file(notices, path);
}

void ntl_notices_end_file(ntl_notices *notices)
{
    set_file(notices, NULL);
}

static ntl_color color_of(ntl_log_level level)
{
    switch (level) {
    case NTL_LOG_NOTE:
        return ntl_rgb(0x9FE8C0);
    case NTL_LOG_WARNING:
        return ntl_rgb(0xFFD479);
    default:
        return ntl_rgb(0xFF8F8F);
    }
}

void ntl_notices_draw(const ntl_notices *notices, ntl_canvas *canvas, bool with_notes)
{
    ntl_vec2 size = ntl_canvas_size(canvas);
    int32_t scale = 1 + (int32_t)size.x / 1000;
    float margin = 3.0F * (float)scale;
    float bottom = size.y - margin;
    for (size_t i = notices->shown.count; i-- > 0;) {
        const ntl_notice *notice = &notices->shown.items[i];
        if (notice->level == NTL_LOG_NOTE && !with_notes) {
            continue;
        }
        ntl_text_style style = {
            .color = color_of(notice->level), .scale = scale, .wrap = size.x - 5 * margin};
        ntl_vec2 text = ntl_measure_text(&style, notice->text);
        ntl_rect panel = {margin, 0, text.x + 3 * margin, text.y + 2 * margin};
        panel.y = bottom - panel.height;
        ntl_draw_rect(canvas, panel, ntl_rgba(0x0C0C14, 0.88F));
        ntl_draw_rect(canvas, (ntl_rect){panel.x, panel.y, (float)scale * 2, panel.height},
                      style.color);
        ntl_draw_text(canvas, (ntl_vec2){panel.x + 2 * margin, panel.y + margin + (float)scale},
                      &style, "%s", notice->text);
        bottom = panel.y - (float)scale;
    }
}
