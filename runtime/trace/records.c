#include "trace/records.h"

#include "base/memory.h"

/* Padding has only the members before the time. */
static ntl_trace_record *record_at(const ntl_trace_ring *records, uint64_t position)
{
    return (ntl_trace_record *)(records->ring + position % records->capacity);
}

static void *take(ntl_trace_ring *records, size_t bytes)
{
    while (records->end + bytes - records->first > records->capacity) {
        const ntl_trace_record *oldest = record_at(records, records->first);
        records->dropped += oldest->kind != NTL_TRACED_PADDING;
        records->first += oldest->bytes;
    }
    records->end += bytes;
    return record_at(records, records->end - bytes);
}

ntl_trace_record *ntl_trace_ring_add(ntl_trace_ring *records, const ntl_trace_record *record,
                                     size_t payload_size, uint64_t *position)
{
    size_t bytes = ntl_round_up(sizeof *record + payload_size, sizeof(uint64_t));
    size_t room = records->capacity - records->end % records->capacity;
    if (bytes > room) {
        ntl_trace_record padding = {.bytes = (uint32_t)room, .kind = NTL_TRACED_PADDING};
        memcpy(take(records, room), &padding, offsetof(ntl_trace_record, time));
    }
    *position = records->end;
    ntl_trace_record *added = memcpy(take(records, bytes), record, sizeof *record);
    added->bytes = (uint32_t)bytes;
    return added;
}

void ntl_trace_ring_trim(ntl_trace_ring *records, ntl_trace_record *latest, const void *end)
{
    size_t bytes = ntl_round_up((size_t)((const char *)end - (char *)latest), sizeof(uint64_t));
    records->end -= latest->bytes - bytes;
    latest->bytes = (uint32_t)bytes;
}

ntl_trace_record *ntl_trace_ring_find(const ntl_trace_ring *records, uint64_t position)
{
    return position >= records->first ? record_at(records, position) : NULL;
}

void ntl_trace_ring_rewind(ntl_trace_ring *records, uint64_t position)
{
    records->end = position;
    records->first = position < records->first ? position : records->first;
}

void ntl_trace_ring_erase(ntl_trace_ring *records, uint64_t position, uint64_t end)
{
    position = position < records->first ? records->first : position;
    for (; position < end; position += record_at(records, position)->bytes) {
        record_at(records, position)->kind = NTL_TRACED_PADDING;
    }
}

bool ntl_filter_matches(const ntl_trace_filter *filter, const ntl_trace_record *record)
{
    if (!filter->entity && !filter->message) {
        return true;
    }
    return record->kind == NTL_TRACED_DELIVERY &&
           (!filter->entity || filter->entity == record->actor.entity) &&
           (!filter->message || filter->message == record->as.message.id);
}

/* Looks through one outermost delivery, and either chooses it or moves past it. */
static void choose(ntl_trace_reader *reader)
{
    const ntl_trace_ring *records = reader->records;
    bool is_chosen = false;
    uint64_t end = reader->position;
    while (end < records->end) {
        const ntl_trace_record *record = record_at(records, end);
        if (end > reader->position && record->kind == NTL_TRACED_DELIVERY && !record->depth) {
            break;
        }
        is_chosen |= ntl_filter_matches(&reader->filter, record);
        end += record->bytes;
    }
    reader->chosen_until = end;
    reader->position = is_chosen ? reader->position : end;
}

const ntl_trace_record *ntl_trace_ring_next(ntl_trace_reader *reader)
{
    const ntl_trace_ring *records = reader->records;
    reader->position = reader->position < records->first ? records->first : reader->position;
    while (reader->position < records->end) {
        if (reader->position >= reader->chosen_until) {
            choose(reader);
            continue;
        }
        const ntl_trace_record *record = record_at(records, reader->position);
        reader->position += record->bytes;
        reader->follows_reload = false;
        if (record->kind == NTL_TRACED_DELIVERY && !record->depth) {
            reader->follows_reload = reader->outermost && reader->outermost->as.message.revision !=
                                                              record->as.message.revision;
            reader->outermost = record;
        }
        if (record->kind != NTL_TRACED_PADDING) {
            return record;
        }
    }
    return NULL;
}
