/* Changes of owned maps, with the references that Lua holds. */
#include "storage/maps.h"

#include "dispatch/growing.h"

#include <stdio.h>

enum {
    MOST_SMALL_BYTES = 256,
    LEAST_FREE_ENTRIES = 8
};

static unsigned char *entry_at(const ntl_type *type, const ntl_growing *map, uint32_t position)
{
    return ntl_item_of(type, map, position);
}

static bool discard_gaps(ntl_context *context, const ntl_type *type, const ntl_growing *map)
{
    const ntl_field *value = ntl_value_field(type);
    const ntl_map_header *header = ntl_map_header_of(map);
    bool may_be_held = ntl_body_holds_parts(context) && ntl_is_aggregate(value->type);
    if (header->count == header->end || !(type->element->grows || may_be_held)) {
        return true;
    }
    for (uint32_t i = 0; i < header->end; i++) {
        if (ntl_map_is_gap(map, i) &&
            !ntl_body_discard(context, value->type, entry_at(type, map, i) + value->offset)) {
            return false;
        }
    }
    /* The index needs these keys until nothing can fail. */
    for (uint32_t i = 0; ntl_key_type(type)->grows && i < header->end; i++) {
        if (ntl_map_is_gap(map, i)) {
            ntl_free_owned(context, ntl_key_type(type), entry_at(type, map, i));
        }
    }
    return true;
}

static void move_held_values(ntl_context *context, const ntl_type *type, const ntl_growing *from,
                             const ntl_growing *to)
{
    const ntl_field *value = ntl_value_field(type);
    for (uint32_t i = 0, count = 0; i < ntl_map_header_of(from)->end; i++) {
        if (!ntl_map_is_gap(from, i)) {
            ntl_parts_move_items(context, value->type, entry_at(type, from, i) + value->offset,
                                 entry_at(type, to, count++) + value->offset, 1);
        }
    }
}

static bool rebuild(ntl_context *context, const ntl_type *type, ntl_growing *from, ntl_growing *to)
{
    if (!discard_gaps(context, type, from)) {
        return false;
    }
    if (ntl_body_holds_parts(context) && ntl_is_aggregate(ntl_value_field(type)->type)) {
        move_held_values(context, type, from, to);
    }
    ntl_map_pack(context->storage.blocks, type, from, to);
    return true;
}

bool ntl_close_gaps(ntl_context *context, const ntl_type *type, ntl_growing *map)
{
    if (!map->capacity) {
        return true;
    }
    map->count = ntl_map_count(map);
    return map->count == ntl_used_places(type, map) || rebuild(context, type, map, map);
}

/* Leaves it at most half full, so that the insertions until the next time pay for this one. */
static bool make_room(ntl_context *context, const char *place, const ntl_type *type,
                      ntl_growing *map)
{
    ntl_blocks *blocks = context->storage.blocks;
    uint64_t wanted = (uint64_t)2 * ntl_map_count(map);
    /* A rebuild also takes a time of its own, so a small map whose keys come and go gets more. */
    if (ntl_map_count(map) < map->capacity &&
        (uint64_t)map->capacity * type->element->size <= MOST_SMALL_BYTES &&
        2 * wanted + LEAST_FREE_ENTRIES > map->capacity) {
        wanted = (uint64_t)2 * map->capacity;
    }
    if (map->capacity && wanted <= map->capacity) {
        return rebuild(context, type, map, map);
    }
    if (wanted > NTL_MAX_GROWING_COUNT) {
        return ntl_refuse_count(context, place, "entries");
    }
    ntl_growing larger;
    if (!ntl_map_open(blocks, type, &larger, wanted)) {
        ntl_refuse_block(context, place);
        return false;
    }
    if (map->capacity && !rebuild(context, type, map, &larger)) {
        ntl_map_close(blocks, &larger);
        return false;
    }
    if (map->capacity) {
        ntl_map_close(blocks, map);
    }
    *map = larger;
    return true;
}

/* Adds an entry with that key. `text` may be left with an owned copy of it. */
static unsigned char *add_key(ntl_context *context, const char *place, const ntl_type *type,
                              ntl_growing *map, ntl_map_key key, ntl_text *text)
{
    const ntl_type *key_type = ntl_key_type(type);
    bool has_room = map->capacity && ntl_map_has_room(map);
    uint32_t most = key_type->grows ? NTL_MAX_GROWING_COUNT : key_type->count;
    if (key.text && !ntl_check_string(place, most, key.text, (size_t)key.bits, context->error)) {
        char key_place[NTL_ERROR_BYTES];
        snprintf(key_place, sizeof key_place, "a key of %s", place);
        ntl_check_string(key_place, most, key.text, (size_t)key.bits, context->error);
        context->storage.blocks->refusal = NTL_INVALID;
        return NULL;
    }
    /* The text may lie in the block that is about to be rebuilt. */
    if (key_type->grows || (key.text && !has_room)) {
        if (!ntl_body_store_text(context, place, text, key.text, (size_t)key.bits)) {
            return NULL;
        }
        key.text = ntl_text_of(text);
    }
    if (!ntl_map_prepare_key(context, type, key)) {
        ntl_refuse_block(context, place);
        return NULL;
    }
    if (!has_room && !make_room(context, place, type, map)) {
        return NULL;
    }
    unsigned char *entry = ntl_map_add(context, map, ntl_map_place_of(type, map, key), key);
    if (key_type->grows) {
        *(ntl_text *)(void *)entry = *text;
        *text = (ntl_text){0};
    } else if (key.text) {
        memset(entry, 0, key_type->size);
        memcpy(entry, key.text, (size_t)key.bits);
    } else {
        ntl_write_integer(key_type, entry, (int64_t)key.bits);
    }
    map->count = ntl_map_count(map);
    ntl_body_note_store(context, map, sizeof *map);
    return entry;
}

unsigned char *ntl_body_put(ntl_context *context, const char *place, const ntl_type *type,
                            ntl_growing *map, ntl_map_key key, void *owned)
{
    const ntl_field *value = ntl_value_field(type);
    unsigned char *entry = ntl_map_entry(type, map, key);
    if (entry) {
        return !owned || ntl_body_move(context, value->type, entry + value->offset, owned) ? entry
                                                                                           : NULL;
    }
    ntl_text text = {0};
    entry = add_key(context, place, type, map, key, &text);
    if (text.capacity) {
        ntl_give_block(context->storage.blocks, (char *)text.bytes, text.capacity);
    }
    if (entry && owned) {
        ntl_copy(entry + value->offset, owned, value->type->size);
        ntl_disown(value->type, owned);
    } else if (entry) {
        memset(entry + value->offset, 0, value->type->size);
    } else if (owned) {
        ntl_body_release(context, value->type, owned);
    }
    return entry;
}

unsigned char *ntl_body_add_number(ntl_context *context, const char *place, const ntl_type *type,
                                   ntl_growing *map, uint64_t bits)
{
    return add_key(context, place, type, map, (ntl_map_key){bits, NULL}, &(ntl_text){0});
}

bool ntl_body_remove_key(ntl_context *context, const ntl_type *type, ntl_growing *map,
                         ntl_map_key key)
{
    const ntl_field *value = ntl_value_field(type);
    ntl_map_place place = map->capacity ? ntl_map_place_of(type, map, key) : (ntl_map_place){0};
    if (!place.group || !ntl_map_is_present(ntl_map_word_at(place))) {
        return true;
    }
    if (value->type->grows &&
        !ntl_body_discard(context, value->type,
                          entry_at(type, map, ntl_map_word_at(place) - 1) + value->offset)) {
        return false;
    }
    ntl_map_remove(map, place);
    ntl_body_note_store(context, map, sizeof *map);
    return true;
}

void ntl_body_refuse_insertion(ntl_context *context, const char *place)
{
    ntl_fail_check(context->error, "a key was added to %s during a loop over it", place);
}

static bool show_map(void *context, const ntl_type *type, void *map)
{
    return ntl_close_gaps(context, type, map);
}

void ntl_body_show_to_c(ntl_context *context, const ntl_type *type, void *value)
{
    if (type->grows) {
        ntl_visit_kind(context->schema, type, value, NTL_KIND_MAP, show_map, context);
    }
}

void ntl_body_show_to_native(ntl_context *context, void *self, void *message)
{
    const ntl_handler *handler = context->head.delivery->step->handler;
    ntl_body_show_to_c(context, ntl_component_of(context, handler->component)->type, self);
    ntl_body_show_to_c(context, ntl_message_of(context, handler->message), message);
}
