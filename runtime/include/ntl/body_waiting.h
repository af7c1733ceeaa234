/* What a body that waits calls, compiled or in the Lua VM. Games do not include this.
 *
 * ntlc rewrites each function that may wait: see ntlc/waiting/rewrite.h. At a wait, the functions
 * that are under way return one after another, and each keeps a frame of its locals. Later the
 * handler is called again, and each takes its frame back on the way down to the wait. No code of
 * the game's runs on either way. */
#ifndef NTL_BODY_WAITING_H
#define NTL_BODY_WAITING_H

#include <ntl/body.h>
#include <ntl/compiled_kinds.h>

/* A kept value. Its kind is one of <ntl/compiled_kinds.h> or of storage/kept.h. */
typedef struct ntl_kept {
    uint32_t kind;
    uint32_t count;
    union {
        int64_t integer;
        double real;
        const void *pointer;
        ntl_vec2 vec2;
    } as;
} ntl_kept;

/* Gives the number of the site that the function with that key is to go on at, from one, or zero
 * if it is called anew. Below zero, it leaves an error. */
NTL_API int64_t ntl_body_enter(ntl_context *context, uint64_t function);

/* These two begin to put the running handler aside. False leaves an error. */
NTL_API bool ntl_body_wait(ntl_context *context, double seconds);
NTL_API bool ntl_body_await(ntl_context *context, ntl_id message, bool is_timed, double seconds);

/* Whether the function that has just returned did so in order to wait. */
NTL_API NTL_PURE bool ntl_body_is_waiting(const ntl_context *context);

/* Room for the `count` values of a frame, to be filled at once; or NULL, with an error. */
NTL_API ntl_kept *ntl_body_keep_frame(ntl_context *context, uint64_t function, uint32_t site,
                                      uint32_t count);

/* Follows the handler's own frame. False leaves an error, and ends the run. */
NTL_API bool ntl_body_suspend(ntl_context *context);

/* What ended the latest `await`: NULL for its time. `has_passed` is false after a cancel. */
NTL_API const void *ntl_body_reply(const ntl_context *context, ntl_id *message);
NTL_API NTL_PURE bool ntl_body_reply_has_passed(const ntl_context *context);

#endif
