/* The Trace Event Format. A delivery and a handler are slices, all else that a handler does is an
 * instant, and an arrow leads from a post to its delivery. */
#include "trace/printer.h"

#include <inttypes.h>

/* `before` ends in a member's name and its colon. */
static void open_string(ntl_printer *printer, const char *before)
{
    ntl_print(printer, before);
    ntl_print(printer, "\"");
    printer->is_in_json_string = true;
}

static void close_string(ntl_printer *printer)
{
    printer->is_in_json_string = false;
    ntl_print(printer, "\"");
}

static void open_event(ntl_printer *printer, const char *phase, const char *category,
                       const ntl_trace_record *record)
{
    ntl_print_format(printer, ",\n{\"ph\":\"%s\",\"cat\":\"%s\",\"pid\":1,\"tid\":1,\"ts\":", phase,
                     category);
    ntl_print_time(printer, record->time, 0);
}

/* Leaves its name open. */
static void open_slice(ntl_printer *printer, const char *category, const ntl_trace_record *record)
{
    open_event(printer, "X", category, record);
    ntl_print(printer, ",\"dur\":");
    ntl_print_time(printer, record->duration, 0);
    open_string(printer, ",\"name\":");
}

/* Closes the slice's name. */
static void open_arguments(ntl_printer *printer, const ntl_trace_record *record)
{
    close_string(printer);
    open_string(printer, ",\"args\":{\"entity\":");
    ntl_print_entity(printer, record->party.entity, record->party.prototype);
    close_string(printer);
}

static void print_arrow_end(ntl_printer *printer, const char *phase, const ntl_trace_record *record)
{
    open_event(printer, phase, "post", record);
    ntl_print_format(printer, ",\"name\":\"post\",\"bp\":\"e\",\"id\":%" PRId64 "}",
                     record->as.message.post);
}

static void print_delivery(ntl_printer *printer, const ntl_trace_record *delivery)
{
    open_slice(printer, "delivery", delivery);
    ntl_print(printer, ntl_name_of(printer->context->schema, delivery->as.message.id));
    open_arguments(printer, delivery);
    open_string(printer, ",\"message\":");
    ntl_print_message(printer, delivery);
    close_string(printer);
    open_string(printer, ",\"origin\":");
    ntl_print_origin(printer, delivery);
    close_string(printer);
    if (ntl_fate_text(delivery)) {
        ntl_print_format(printer, ",\"outcome\":\"%s\"", ntl_fate_text(delivery));
    }
    ntl_print_format(printer, ",\"tick\":%" PRIu64 "}}", delivery->as.message.tick);
    if (delivery->as.message.post) {
        print_arrow_end(printer, "f", delivery);
    }
}

static void print_handler(ntl_printer *printer, const ntl_trace_record *run)
{
    open_slice(printer, "handler", run);
    ntl_print_handler_name(printer, run->party.handler);
    open_arguments(printer, run);
    open_string(printer, ",\"place\":");
    ntl_print_handler_place(printer, run->party.handler);
    close_string(printer);
    ntl_print_format(printer, ",\"runs as\":\"%s\"}}",
                     ntl_handler_language(printer, run->party.handler, run->as.in_vm));
}

static void print_deed(ntl_printer *printer, const ntl_trace_record *record)
{
    static const char *const categories[] = {
        [NTL_TRACED_CHANGE] = "change", [NTL_TRACED_MORE_CHANGES] = "change",
        [NTL_TRACED_POST] = "post",     [NTL_TRACED_EMIT] = "emit",
        [NTL_TRACED_CANCEL] = "cancel", [NTL_TRACED_FAULT] = "fault"};
    open_event(printer, "i", categories[record->kind], record);
    open_string(printer, ",\"s\":\"t\",\"name\":");
    ntl_print_deed(printer, record);
    close_string(printer);
    ntl_print(printer, "}");
    if (record->kind == NTL_TRACED_POST) {
        print_arrow_end(printer, "s", record);
    }
}

void ntl_print_chrome(ntl_printer *printer, ntl_trace_reader reader)
{
    ntl_print_format(printer,
                     "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"dropped records\":%" PRIu64
                     "},\"traceEvents\":[\n",
                     reader.records->dropped);
    open_string(printer, "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":");
    ntl_print_safely(printer, printer->context->schema->assembly, SIZE_MAX, false);
    close_string(printer);
    ntl_print(printer, "}}");
    for (const ntl_trace_record *record; (record = ntl_trace_ring_next(&reader));) {
        if (reader.follows_reload) {
            open_event(printer, "i", "reload", record);
            ntl_print(printer, ",\"s\":\"g\",\"name\":\"the code was reloaded\"}");
        }
        if (record->kind == NTL_TRACED_DELIVERY) {
            print_delivery(printer, record);
        } else if (record->kind == NTL_TRACED_HANDLER) {
            print_handler(printer, record);
        } else {
            print_deed(printer, record);
        }
    }
    ntl_print(printer, "\n]}\n");
}
