#include "trace/phrases.h"

#include "dispatch/delivery.h"
#include "value/growing.h"
#include "value/visit.h"

#include <inttypes.h>

static const ntl_handler *handler_at(const ntl_printer *printer, uint32_t index)
{
    return &printer->schema->handlers[index];
}

void ntl_print_handler_name(ntl_printer *printer, uint32_t handler)
{
    const ntl_schema *schema = printer->schema;
    ntl_print(printer, ntl_name_of(schema, handler_at(printer, handler)->component));
    ntl_print(printer, ".");
    ntl_print(printer, ntl_name_of(schema, handler_at(printer, handler)->message));
}

void ntl_print_handler_place(ntl_printer *printer, uint32_t handler)
{
    ntl_print_safely(printer, handler_at(printer, handler)->file, SIZE_MAX, false);
    ntl_print_format(printer, ":%" PRIu32, handler_at(printer, handler)->line);
}

const char *ntl_handler_language(const ntl_printer *printer, uint32_t handler, bool in_vm)
{
    return in_vm ? "VM" : handler_at(printer, handler)->native ? "native" : "compiled";
}

void ntl_print_message(ntl_printer *printer, const ntl_trace_record *record)
{
    const ntl_type *type = ntl_type_of(printer->schema, record->as.message.id);
    ntl_print(printer, type->name);
    if (type->count &&
        !(record->kind == NTL_TRACED_DELIVERY && record->as.message.route == NTL_ROUTE_RESUMED)) {
        ntl_print(printer, " ");
        ntl_print_value(printer, type, ntl_payload_of(record), false);
    }
}

void ntl_print_origin(ntl_printer *printer, const ntl_trace_record *delivery)
{
    static const char *const verbs[] = {
        [NTL_ROUTE_SEND] = "sent",           [NTL_ROUTE_FORWARD] = "forwarded",
        [NTL_ROUTE_BROADCAST] = "broadcast", [NTL_ROUTE_POST] = "posted",
        [NTL_ROUTE_TIMER] = "a timer set",   [NTL_ROUTE_WORLD] = "caused"};
    ntl_actor sender = delivery->as.message.sender;
    if (delivery->as.message.route == NTL_ROUTE_RESUMED) {
        ntl_print(printer, "going on after a wait");
        return;
    }
    if (delivery->as.message.route == NTL_ROUTE_WORLD && sender.handler == NTL_ACTOR_HOST) {
        ntl_print(printer, "from the world");
        return;
    }
    ntl_print(printer, verbs[delivery->as.message.route]);
    if (sender.handler == NTL_ACTOR_UNKNOWN) {
        ntl_print(printer, " earlier");
    } else if (sender.handler == NTL_ACTOR_HOST) {
        ntl_print(printer, " by the host");
    } else if (sender.handler == NTL_ACTOR_LIBRARY) {
        ntl_print(printer, " by ");
        ntl_print_safely(printer, sender.library, SIZE_MAX, false);
    } else {
        ntl_print(printer, " by ");
        ntl_print_handler_name(printer, sender.handler);
        ntl_print(printer, " of ");
        ntl_print_entity(printer, sender.entity, sender.prototype);
    }
}

const char *ntl_outcome_text(const ntl_trace_record *delivery)
{
    static const char *const texts[] = {[NTL_ENDED_UNHANDLED] = "no handler",
                                        [NTL_ENDED_CANCELLED] = "cancelled",
                                        [NTL_ENDED_DROPPED] = "dropped, the entity is gone",
                                        [NTL_ENDED_RUNAWAY] = "cut short by a runaway"};
    return texts[delivery->as.message.outcome];
}

/* The path from the component or the message to what changed, as Lua would write it. Returns
 * whether that holds families. */
static bool print_path(ntl_printer *printer, const ntl_trace_record *change)
{
    bool is_families = false;
    uint32_t offset = change->as.change.offset;
    for (const ntl_type *type = change->as.change.owner; type != change->as.change.type;) {
        ntl_subvalue inner = ntl_subvalue_at(type, offset);
        if (inner.field) {
            ntl_print(printer, ".");
            ntl_print(printer, inner.field->name);
            is_families = inner.field->families;
        } else if (type->index) {
            ntl_print(printer, "[");
            ntl_print(printer, type->index->name);
            ntl_print(printer, ".");
            ntl_print(printer, type->members[inner.index].name);
            ntl_print(printer, "]");
        } else {
            ntl_print_format(printer, "[%" PRIu32 "]", inner.index + 1);
        }
        offset -= inner.offset;
        type = inner.type;
    }
    return is_families;
}

static void print_or_nil(ntl_printer *printer, const ntl_type *type, const void *value,
                         bool is_families)
{
    if (value) {
        ntl_print_value(printer, type, value, is_families);
    } else {
        ntl_print(printer, "nil");
    }
}

static void print_change(ntl_printer *printer, const ntl_trace_record *change)
{
    const char *owner = change->as.change.is_of_self ? "self" : "msg";
    if (change->kind == NTL_TRACED_MORE_CHANGES) {
        ntl_print_format(printer, "%s has more changes", owner);
        return;
    }
    const ntl_type *type = change->as.change.type;
    const ntl_traced_change *values = ntl_payload_of(change);
    uint32_t position = change->as.change.position;
    bool resizes = position && !values->before != !values->after;
    ntl_print_format(printer, "%s%s",
                     !resizes        ? ""
                     : values->after ? "inserts "
                                     : "removes ",
                     owner);
    bool is_families = print_path(printer, change);
    if (position) {
        ntl_print_format(printer, "[%" PRIu32 "]", position);
        type = type->element;
    } else if (values->key) {
        ntl_print(printer, "[");
        ntl_print_value(printer, ntl_key_type(type), values->key, false);
        ntl_print(printer, "]");
        is_families |= ntl_value_field(type)->families;
        type = ntl_value_field(type)->type;
    }
    if (!values->before && !values->after) {
        ntl_print(printer, " changes");
        return;
    }
    ntl_print(printer, ": ");
    if (!resizes) {
        print_or_nil(printer, type, values->before, is_families);
        ntl_print(printer, " -> ");
    }
    print_or_nil(printer, type, resizes && values->before ? values->before : values->after,
                 is_families);
}

static void print_post(ntl_printer *printer, const ntl_trace_record *post)
{
    ntl_print(printer, "posts ");
    ntl_print_message(printer, post);
    ntl_print(printer, " to ");
    ntl_print_entity(printer, post->actor.entity, post->actor.prototype);
    if (post->as.message.route == NTL_ROUTE_TIMER) {
        ntl_print(printer, " in ");
        ntl_print_seconds(printer, post->as.message.seconds);
    }
}

void ntl_print_effect(ntl_printer *printer, const ntl_trace_record *record)
{
    switch (record->kind) {
    case NTL_TRACED_POST:
        print_post(printer, record);
        break;
    case NTL_TRACED_EMIT:
        ntl_print(printer, "emits ");
        ntl_print_message(printer, record);
        break;
    case NTL_TRACED_CANCEL:
        ntl_print(printer, "cancels the message");
        break;
    case NTL_TRACED_FAULT:
        ntl_print(printer, "fault: ");
        ntl_print_safely(printer, (const char *)ntl_payload_of(record), SIZE_MAX, false);
        break;
    default:
        print_change(printer, record);
    }
}
