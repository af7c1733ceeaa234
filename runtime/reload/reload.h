/* The worker's side of a reload. */
#ifndef NTL_RELOAD_RELOAD_H
#define NTL_RELOAD_RELOAD_H

#include <ntl/reload.h>

enum {
    NTL_MAX_SCRIPT_BYTES = 256 * 1024 * 1024
};

/* Replaces the world's code with that of a game.lua, or leaves the reason as the context's error
 * and changes nothing. Fails as ntl_reload does. No handler may be running. */
ntl_status ntl_reload_text(ntl_context *context, const char *text, size_t size);

ntl_reload_report ntl_reload_report_of(const ntl_context *context);

/* That report's revision alone, at no cost. */
uint64_t ntl_reload_revision(const ntl_context *context);

/* The text that the latest reload put in place, valid until the next; NULL if none has. */
const char *ntl_reload_current(const ntl_context *context, size_t *size);

#endif
