#include "dispatch/functions.h"

#include "dispatch/budget.h"
#include "storage/indexes.h"
#include "storage/owned.h"

#include <stdarg.h>
#include <stdio.h>

/* A `.function` that is running. These live on the C stack. */
typedef struct ntl_function_call {
    const ntl_delivery *delivery; /* tells the function from the handlers that it sets off */
    bool failed;
    char reason[NTL_ERROR_BYTES];
} ntl_function_call;

void ntl_context_fail(ntl_context *context, const char *format, ...)
{
    char text[NTL_ERROR_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ntl_function_call *call = context->dispatch.function_call;
    if (!call || call->delivery != context->head.delivery) {
        ntl_body_fault(context, NULL, 0, text);
    } else if (!call->failed) {
        call->failed = true;
        memcpy(call->reason, text, sizeof text);
    }
}

ntl_status ntl_body_call(ntl_context *context, uint32_t function, const void *arguments,
                         void *result)
{
    const ntl_function *callee = &context->schema->functions[function];
    ntl_status status = context->hooks.intercept
                            ? context->hooks.intercept(context, function, arguments, result)
                            : ntl_function_run(context, function, arguments, result);
    if (!callee->result || !NTL_UNLIKELY(callee->result->grows)) {
        return status;
    }
    if (status != NTL_OK) {
        /* It may be a plain copy of an owned value, which the caller must not release. */
        ntl_disown(callee->result, result);
        return status;
    }
    /* Only here, so that a playback pays the same steps for the copy as the recording did. */
    return ntl_own(context, callee->name, callee->result, result);
}

ntl_status ntl_function_run(ntl_context *context, uint32_t function, const void *arguments,
                            void *result)
{
    const ntl_function *callee = &context->schema->functions[function];
    const ntl_type *type = callee->result;
    bool returns_text = type && type->kind == NTL_KIND_STRING;
    const char *text = NULL;
    ntl_function_call *outer = context->dispatch.function_call;
    ntl_function_call call;
    call.delivery = context->head.delivery;
    call.failed = false;
    context->dispatch.function_call = &call;
    if (NTL_UNLIKELY(callee->arguments && callee->arguments->grows)) {
        ntl_body_show_to_c(context, callee->arguments, (void *)arguments);
    }
    size_t outer_loans = ntl_enter_c(context);
    callee->call(context, arguments, returns_text ? (void *)&text : result);
    ntl_leave_c(context, outer_loans);
    context->dispatch.function_call = outer;

    if (context->dispatch.runaway) {
        return ntl_still_running_away(context);
    }
    if (call.failed) {
        return ntl_refuse(context, NTL_FAILED, "%s", call.reason);
    }
    bool valid = true;
    if (returns_text) {
        snprintf(call.reason, sizeof call.reason, "the result of globals.%s", callee->name);
        text = text ? text : "";
        valid =
            ntl_body_store_string(context, call.reason, result, type->count, text, strlen(text));
    } else if (type) {
        valid = ntl_check_value(context->schema, type, result, "the result of globals",
                                callee->name, context->error);
    }
    return valid ? NTL_OK : NTL_INVALID;
}
