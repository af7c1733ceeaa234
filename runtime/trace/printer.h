/* A trace's text under construction. */
#ifndef NTL_TRACE_PRINTER_H
#define NTL_TRACE_PRINTER_H

#include "base/json_writer.h"
#include "trace/records.h"

typedef struct ntl_printer {
    const ntl_context *context;
    const ntl_schema *schema; /* the trace's, which the world may have left since */
    ntl_buffer text;
    ntl_json_writer json;
    bool is_in_json_string;
    bool has_failed; /* memory ran out, so the rest is not printed */
} ntl_printer;

/* Appends bytes as they are. `printer` is an ntl_printer. */
void ntl_print_raw(void *printer, const char *bytes, size_t size);

/* In a JSON string, these escape whatever JSON needs. */
void ntl_print(ntl_printer *printer, const char *text);
/* For numbers and padding: the result has fewer than 128 bytes. */
void ntl_print_format(ntl_printer *printer, const char *format, ...) NTL_PRINTF(2, 3);
/* Bytes of any kind, as UTF-8 on one line: what is not is escaped as in Lua. */
void ntl_print_safely(ntl_printer *printer, const char *text, size_t most_bytes, bool is_quoted);
/* In microseconds, with three decimals, at the right of `width` columns. */
void ntl_print_time(ntl_printer *printer, uint64_t nanoseconds, int width);
/* The world's time, to a microsecond and with its unit. */
void ntl_print_seconds(ntl_printer *printer, double seconds);
void ntl_print_entity(ntl_printer *printer, ntl_entity entity, ntl_id prototype);
/* The value is abridged. */
void ntl_print_value(ntl_printer *printer, const ntl_type *type, const void *value,
                     bool is_families);

#endif
