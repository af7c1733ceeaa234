/* The host's side of a trace. */
#include "dispatch/binding.h"
#include "gateway/refusals.h"
#include "gateway/requests.h"
#include "trace/chrome.h"
#include "trace/log.h"
#include "trace/times.h"

enum {
    USUAL_BYTES = 16 * 1024 * 1024,
    /* Room for several of the longest records. */
    LEAST_BYTES = 64 * 1024
};

static void install(ntl_context *context, ntl_tracer *tracer)
{
    context->hooks.trace = tracer ? &tracer->hooks : NULL;
    ntl_rebind_pipes(context);
}

/* `state` is the world's pointer to its tracer. */
static void discard_at(ntl_context *context, void *state)
{
    ntl_tracer **tracer = state;
    install(context, NULL);
    ntl_tracer_release(context, *tracer);
    *tracer = NULL;
}

/* NULL if memory runs out. */
static ntl_tracer **find_tracer(ntl_context *context)
{
    static const ntl_extension extension = {.size = sizeof(ntl_tracer *), .close = discard_at};
    return ntl_context_extension(context, &extension);
}

static ntl_status check_reserved(ntl_context *context, const uint64_t *words, size_t bytes)
{
    return ntl_is_zeroed(words, bytes)
               ? NTL_OK
               : ntl_refuse(context, NTL_INVALID, "a reserved field is set");
}

static ntl_status check_filter(ntl_context *context, const ntl_trace_filter *filter)
{
    if (filter->message &&
        !ntl_check_id(context->schema, filter->message, NTL_FIRST_MESSAGE, context->error)) {
        return NTL_INVALID;
    }
    return check_reserved(context, filter->reserved, sizeof filter->reserved);
}

static uint64_t read_steady_clock(void *user)
{
    (void)user;
    return ntl_steady_clock();
}

static void follow_reload(ntl_context *context);

static bool begin_anew(ntl_context *context, ntl_trace_desc desc)
{
    ntl_tracer **place = find_tracer(context);
    ntl_tracer *tracer = place ? ntl_tracer_create(context, desc) : NULL;
    if (tracer) {
        tracer->hooks.follow_reload = follow_reload;
        ntl_tracer_release(context, *place);
        *place = tracer;
        install(context, tracer);
    }
    return tracer != NULL;
}

/* Records name a handler by its index. */
static bool lists_same_handlers(const ntl_schema *old, const ntl_schema *schema)
{
    bool is_same = old->handler_count == schema->handler_count;
    for (uint32_t i = 0; is_same && i < old->handler_count; i++) {
        is_same = old->handlers[i].component == schema->handlers[i].component &&
                  old->handlers[i].message == schema->handlers[i].message;
    }
    return is_same;
}

static void follow_reload(ntl_context *context)
{
    ntl_tracer *tracer = (ntl_tracer *)context->hooks.trace;
    if (tracer->shown == context->shown && lists_same_handlers(tracer->schema, context->schema)) {
        ntl_schema_release(tracer->schema);
        tracer->schema = ntl_schema_retain(context->schema);
    } else if (!begin_anew(context, tracer->desc)) {
        install(context, NULL);
        ntl_log(&context->log.logger, NTL_LOG_ERROR, "the trace has stopped at a reload: %s",
                ntl_status_text(NTL_NO_MEMORY));
    }
}

static ntl_status start(ntl_context *context, void *data)
{
    ntl_trace_desc desc = *(const ntl_trace_desc *)data;
    if (!context->schema->debug) {
        return ntl_refuse(context, NTL_INVALID,
                          "the schema was not built for tracing: add `.debug true;` to its main "
                          "file, or run ntlc with --debug");
    }
    if (check_filter(context, &desc.filter) != NTL_OK ||
        check_reserved(context, desc.reserved, sizeof desc.reserved) != NTL_OK) {
        return NTL_INVALID;
    }
    desc.bytes = !desc.bytes ? USUAL_BYTES : desc.bytes < LEAST_BYTES ? LEAST_BYTES : desc.bytes;
    desc.clock = desc.clock ? desc.clock : read_steady_clock;
    return begin_anew(context, desc) ? NTL_OK : ntl_refuse_plainly(context, NTL_NO_MEMORY);
}

ntl_status ntl_trace_start(ntl_gateway *gateway, const ntl_trace_desc *desc)
{
    ntl_trace_desc copy = desc ? *desc : (ntl_trace_desc){0};
    return ntl_request(gateway, __func__, start, &copy);
}

static void stop(ntl_context *context, void *data)
{
    (void)data;
    install(context, NULL);
}

ntl_status ntl_trace_stop(ntl_gateway *gateway)
{
    return ntl_ask(gateway, __func__, stop, NULL);
}

static void clear(ntl_context *context, void *data)
{
    (void)data;
    ntl_tracer **place = find_tracer(context);
    if (place && *place) {
        (*place)->records.first = (*place)->records.end;
        (*place)->records.dropped = 0;
    }
}

ntl_status ntl_trace_clear(ntl_gateway *gateway)
{
    return ntl_ask(gateway, __func__, clear, NULL);
}

static void discard(ntl_context *context, void *data)
{
    (void)data;
    ntl_tracer **place = find_tracer(context);
    if (place) {
        discard_at(context, place);
    }
}

ntl_status ntl_trace_discard(ntl_gateway *gateway)
{
    return ntl_ask(gateway, __func__, discard, NULL);
}

typedef struct request {
    ntl_trace_format format;
    const ntl_trace_filter *filter;
    ntl_buffer *text;
} request;

static ntl_status print(ntl_context *context, const ntl_tracer *tracer, const request *asked,
                        ntl_trace_filter filter)
{
    ntl_printer printer = {
        .context = context, .schema = tracer->schema, .text = {.allocator = context->allocator}};
    ntl_buffer *text = &printer.text;
    if (!ntl_buffer_extend(text, 0)) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    ntl_trace_reader reader = {.records = &tracer->records, .filter = filter};
    if (asked->format == NTL_TRACE_LOG) {
        ntl_print_log(&printer, reader);
    } else if (asked->format == NTL_TRACE_TIMES) {
        ntl_print_times(&printer, tracer);
    } else {
        ntl_print_chrome(&printer, reader);
    }
    if (printer.has_failed) {
        ntl_buffer_free(text);
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    *asked->text = *text;
    return NTL_OK;
}

static ntl_status answer(ntl_context *context, void *data)
{
    const request *asked = data;
    ntl_trace_filter filter = asked->filter ? *asked->filter : (ntl_trace_filter){0};
    if (!asked->text || (unsigned)asked->format > NTL_TRACE_CHROME) {
        return ntl_refuse(context, NTL_INVALID, "the buffer is NULL, or the format is unknown");
    }
    ntl_tracer **place = find_tracer(context);
    if (!place || !*place) {
        return ntl_refuse(context, NTL_INVALID, "there is no trace: call ntl_trace_start first");
    }
    ntl_status status = check_filter(context, &filter);
    return status == NTL_OK ? print(context, *place, asked, filter) : status;
}

ntl_status ntl_trace_write_memory(ntl_gateway *gateway, ntl_buffer *buffer, ntl_trace_format format,
                                  const ntl_trace_filter *filter)
{
    if (buffer) {
        *buffer = (ntl_buffer){0};
    }
    return ntl_request(gateway, __func__, answer, &(request){format, filter, buffer});
}

ntl_status ntl_trace_write(ntl_gateway *gateway, const char *path, ntl_trace_format format,
                           const ntl_trace_filter *filter)
{
    ntl_buffer text = {0};
    ntl_status status = ntl_request(gateway, __func__, answer, &(request){format, filter, &text});
    if (status != NTL_OK) {
        return status;
    }
    status = ntl_write_file(gateway, path, text.data, text.size);
    ntl_buffer_free(&text);
    return status == NTL_OK ? NTL_OK : ntl_refuse_as_noted(gateway, __func__, status);
}
