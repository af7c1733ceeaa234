/* Reading values that grow, as borrowed ones, and arrays by enum. */
#include "base/unicode.h"
#include "save/decode.h"
#include "value/growing.h"

bool ntl_decode_text(ntl_reader *reader, ntl_text *place)
{
    const char *text = ntl_get_text(reader);
    size_t length = strlen(text);
    if (ntl_expect(reader, length <= NTL_MAX_GROWING_COUNT && ntl_utf8_is_valid(text, length))) {
        *place = (ntl_text){.count = (uint32_t)length, .bytes = text};
    }
    return true;
}

/* The count is zero after a failure. */
static unsigned char *make_items(ntl_catalog *catalog, ntl_reader *reader, const ntl_stored *stored,
                                 uint32_t *count)
{
    *count = ntl_get_item_count(reader, stored);
    bool is_wanted = *count && ntl_expect(reader, *count <= NTL_MAX_GROWING_COUNT) &&
                     ntl_could_hold(reader, stored->parts, *count);
    uint64_t size = (uint64_t)*count * stored->type->element->size;
    unsigned char *items = is_wanted ? ntl_room_for_decoded(catalog, reader, size) : NULL;
    *count = items ? *count : 0;
    return items;
}

void ntl_decode_list(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                     ntl_growing *place)
{
    const ntl_type *element = stored->type->element;
    uint32_t count;
    unsigned char *items = make_items(catalog, reader, stored, &count);
    for (size_t i = 0; i < count && stored->parts->fate != NTL_FATE_COPIED; i++) {
        ntl_reset_value(element, items + i * element->size);
    }
    if (count) {
        ntl_decode(catalog, reader, stored->parts, items, count);
    }
    *place = reader->failed ? (ntl_growing){0} : (ntl_growing){.count = count, .items = items};
}

static bool is_possible_key(const ntl_catalog *catalog, const ntl_type *type, const void *key)
{
    if (type->kind == NTL_KIND_ENTITY && catalog->slot_count) {
        return (uint32_t)ntl_peek(key, sizeof(ntl_entity)) < catalog->slot_count;
    }
    return type->kind != NTL_KIND_PROTOTYPE || ntl_peek(key, sizeof(ntl_id));
}

/* The nearest to a key that does not fit would be another's, so the entry goes. */
void ntl_decode_map(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                    ntl_growing *place)
{
    const ntl_type *type = stored->type;
    const ntl_field *value = ntl_value_field(type);
    ntl_stored *key = stored->parts;
    uint32_t left;
    ntl_growing map = {.items = make_items(catalog, reader, stored, &left)};
    for (; left && !reader->failed; left--) {
        unsigned char *entry = memset(ntl_item_of(type, &map, map.count), 0, type->element->size);
        if (ntl_decode_key(catalog, reader, key, entry) &&
            ntl_expect(reader, is_possible_key(catalog, key->type, entry)) &&
            !(key->may_merge && ntl_map_entry(type, &map, ntl_key_at(key->type, entry)))) {
            ntl_reset_value(value->type, entry + value->offset);
            ntl_decode(catalog, reader, key + 1, entry + value->offset, 1);
            map.count++;
        } else {
            ntl_skip(reader, key + 1, 1);
            ntl_lose_values(catalog, key, 1);
        }
    }
    *place = map;
}

void ntl_decode_message(ntl_catalog *catalog, ntl_reader *reader, const ntl_stored *stored,
                        ntl_message *place)
{
    ntl_stored *message = ntl_get_message(reader, stored, catalog->message_depth);
    *place = (ntl_message){0};
    if (!message) {
        return;
    }
    if (message->target) {
        place->value = ntl_room_for_decoded(catalog, reader, message->type->size);
        if (!place->value) {
            return;
        }
        /* With a capacity, as ntl_flatten leaves it, so that a check knows it to be whole. */
        *place = (ntl_message){message->target, message->type->size, place->value};
        ntl_reset_value(message->type, place->value);
    }
    bool was_forgiving = catalog->is_forgiving;
    catalog->is_forgiving |= stored->is_forgiven;
    catalog->message_depth++;
    ntl_decode(catalog, reader, message, place->value, 1);
    catalog->message_depth--;
    catalog->is_forgiving = was_forgiving;
}

/* An item that holds nothing is no loss, and gives way to another of the same member. */
bool ntl_decode_by_members(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored,
                           void *place)
{
    const ntl_type *type = stored->type;
    bool *is_filled = ntl_room_for_decoded(catalog, reader, type->count * sizeof(bool));
    if (!is_filled) {
        return true;
    }
    memset(is_filled, 0, type->count * sizeof(bool));
    bool fits = true;
    for (uint32_t i = 0; i < stored->count && !reader->failed; i++) {
        const ntl_enum_member *member = stored->members[i];
        uint32_t position = member ? ntl_position_of_member(type, member->value) : 0;
        const unsigned char *start = reader->at;
        if (member && !is_filled[position]) {
            ntl_decode(catalog, reader, stored->parts, ntl_item_of(type, place, position), 1);
            is_filled[position] = !ntl_is_zeroed(start, (size_t)(reader->at - start));
        } else if (!ntl_skip_blank(reader, stored->parts)) {
            stored->gone_member = stored->enumeration->members[i].name;
            fits = false;
        }
    }
    return fits;
}
