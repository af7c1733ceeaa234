#include "trace/log.h"

#include "trace/phrases.h"

#include <ntl/generated.h>

#include <inttypes.h>

static void print_delivery(ntl_printer *printer, const ntl_trace_record *delivery)
{
    ntl_print_message(printer, delivery);
    ntl_print(printer, " to ");
    ntl_print_entity(printer, delivery->actor.entity, delivery->actor.prototype);
    ntl_print(printer, ", ");
    ntl_print_origin(printer, delivery);
    if (ntl_outcome_text(delivery)) {
        ntl_print(printer, ": ");
        ntl_print(printer, ntl_outcome_text(delivery));
    }
}

static void print_handler(ntl_printer *printer, const ntl_trace_record *run)
{
    uint32_t handler = run->actor.handler;
    ntl_print_handler_name(printer, handler);
    if (printer->schema->handlers[handler].on) {
        ntl_print(printer, " of ");
        ntl_print_entity(printer, run->actor.entity, run->actor.prototype);
        ntl_print(printer, ", joined by ");
        ntl_print(printer, printer->schema->handlers[handler].on);
    }
    ntl_print(printer, " (");
    ntl_print_handler_place(printer, handler);
    ntl_print_format(printer, ", %s, ", ntl_handler_language(printer, handler, run->as.in_vm));
    ntl_print_time(printer, run->duration, 0);
    ntl_print(printer, " us)");
}

void ntl_print_log(ntl_printer *printer, ntl_trace_reader reader)
{
    if (reader.records->dropped) {
        ntl_print_format(printer, "(%" PRIu64 " earlier records were dropped)\n",
                         reader.records->dropped);
    }
    uint64_t tick = UINT64_MAX;
    for (const ntl_trace_record *record; (record = ntl_trace_ring_next(&reader));) {
        if (reader.follows_reload) {
            ntl_print(printer, "(the code was reloaded)\n");
        }
        if (record->kind == NTL_TRACED_DELIVERY && !record->depth &&
            record->as.message.tick != tick) {
            tick = record->as.message.tick;
            ntl_print_format(printer, "tick %" PRIu64 ", at ", tick);
            ntl_print_seconds(printer, record->as.message.seconds);
            ntl_print(printer, "\n");
        }
        for (int level = 0; level <= record->depth; level++) {
            ntl_print(printer, "  ");
        }
        if (record->kind == NTL_TRACED_DELIVERY) {
            print_delivery(printer, record);
        } else if (record->kind == NTL_TRACED_HANDLER) {
            print_handler(printer, record);
        } else {
            ntl_print_effect(printer, record);
        }
        ntl_print(printer, "\n");
    }
}
