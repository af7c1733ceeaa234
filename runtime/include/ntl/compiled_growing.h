/* Values that grow, for bodies that ntlc has compiled to C. Games do not include this.
 *
 * A value is put together as a borrowed one, and made an owned one in a single step: see
 * <ntl/body_growing.h>. So an error on the way leaves nothing to release. */
#ifndef NTL_COMPILED_GROWING_H
#define NTL_COMPILED_GROWING_H

#include <ntl/body_growing.h>
#include <ntl/compiled_tables.h>

/* Temporaries. Each of the two `adopt` calls takes over an owned value, and releases it in time. */

/* For one that ends with a call of a Lua function, or with a turn of a loop. */
typedef struct ntl_local_owner {
    void *value; /* NULL while it has none */
    const ntl_type *type;
    ntl_context *context;
    /* A jump out of the handler must find it. */
    const void *escape;
    struct ntl_local_owner *next;
    struct ntl_local_owner **link;
} ntl_local_owner;

NTL_API void ntl_link_local(ntl_local_owner *owner);
NTL_API void ntl_release_local(ntl_local_owner *owner);

NTL_INLINE_SMALL void ntl_adopt_local(ntl_context *context, ntl_local_owner *owner,
                                      const ntl_type *type, void *value)
{
    owner->value = value;
    owner->type = type;
    owner->context = context;
    owner->escape = NULL;
    if (((const ntl_context_head *)context)->heap) {
        ntl_link_local(owner);
    }
}

NTL_INLINE_SMALL void ntl_end_local(ntl_local_owner *owner)
{
    if (owner->value) {
        ntl_release_local(owner);
    }
}

#define NTL_LOCAL_OWNER(name)                                     \
    __attribute__((cleanup(ntl_end_local))) ntl_local_owner name; \
    (name).value = NULL

typedef struct ntl_room {
    uint64_t words[NTL_ROOM_BYTES / sizeof(uint64_t)];
} ntl_room;

/* These two are for a borrowed string or list, whose items have `size` bytes. */
NTL_INLINE_SMALL bool ntl_fits_room(const void *address, size_t size)
{
    return ((const ntl_growing *)address)->count <= (sizeof(ntl_room) - 1) / size;
}

NTL_INLINE_SMALL void ntl_move_to_room(void *address, size_t size, ntl_room *room)
{
    ntl_growing *growing = address;
    size_t bytes = growing->count * size;
    if (bytes) {
        memcpy(room, growing->items, bytes);
    }
    ((char *)room)[bytes] = '\0';
    growing->capacity = 0;
    growing->items = room;
}

/* For one that lies in the heap. Any pointer into it or its blocks keeps it. */
NTL_API void ntl_adopt(ntl_context *context, const ntl_type *type, void *value);

/* A new owned value in the heap, made as a store would make it; NULL after an error. */
NTL_API void *ntl_convert(ntl_context *context, const ntl_referent *field, ntl_value value);
/* The same for a constructor. */
NTL_API void *ntl_construct(ntl_context *context, const ntl_referent *whole, ntl_value table);

/* Strings. */

/* Whether a field of so many bytes could hold it. If not, the context has the error. */
NTL_API bool ntl_check_text(ntl_context *context, const char *place, uint32_t capacity,
                            const ntl_string *string);

NTL_INLINE_SMALL ntl_text ntl_borrow_text(const ntl_string *string)
{
    return (ntl_text){string->length, 0, string->bytes};
}

/* Lists. */

/* Whether a `T[..]` has, or could be given, room for one more item. */
NTL_INLINE_SMALL bool ntl_list_has_room(ntl_context *context, const char *place,
                                        const ntl_type *type, void *address)
{
    ntl_growing *list = address;
    return !NTL_RARELY(list->count >= list->capacity) ||
           ntl_body_reserve(context, place, type, list, (uint64_t)list->count + 1);
}

/* These two move the items of a `T[..]` of which Lua holds none. A position
 * counts from zero. The first returns the new item, for which there must be room. */
NTL_INLINE_SMALL void *ntl_list_open_plainly(ntl_context *context, void *address, size_t size,
                                             uint32_t position)
{
    ntl_growing *list = address;
    unsigned char *item = (unsigned char *)list->items + position * size;
    uint32_t later = list->count++ - position;
    if (later) {
        ((ntl_context_head *)context)->steps -= later / NTL_ITEMS_PER_STEP;
        memmove(item + size, item, later * size);
    }
    return item;
}

NTL_INLINE_SMALL void ntl_list_close_plainly(ntl_context *context, void *address, size_t size,
                                             uint32_t position)
{
    ntl_growing *list = address;
    unsigned char *item = (unsigned char *)list->items + position * size;
    uint32_t later = --list->count - position;
    if (later) {
        ((ntl_context_head *)context)->steps -= later / NTL_ITEMS_PER_STEP;
        memmove(item, item + size, later * size);
    }
}

/* ntl_body_insert_item, which also pays for the items that it moves. */
NTL_API bool ntl_list_insert(ntl_context *context, const char *place, const ntl_type *type,
                             void *list, uint32_t position, void *owned);

/* Maps. */

NTL_INLINE_SMALL ntl_map_key ntl_key_of_text(const ntl_string *string)
{
    return (ntl_map_key){string->length, string->bytes};
}

NTL_INLINE_SMALL void *ntl_entry_if_present(const ntl_growing *map, size_t entry_size,
                                            uint32_t word)
{
    if (!ntl_map_is_present(word)) {
        return NULL;
    }
    unsigned char *entry = ntl_map_entry_of(map, entry_size, word);
    NTL_ASSUME(entry != NULL);
    return entry;
}

/* The entry of a key in an owned map, or NULL. */
NTL_INLINE_SMALL void *ntl_find_number(const ntl_growing *map, size_t entry_size, size_t key_size,
                                       uint64_t bits)
{
    return ntl_entry_if_present(
        map, entry_size,
        map->capacity ? ntl_map_word_at(ntl_map_search_number(map, entry_size, key_size, bits))
                      : 0);
}

NTL_INLINE_SMALL void *ntl_find_text(const ntl_growing *map, size_t entry_size, uint32_t capacity,
                                     const ntl_string *key)
{
    NTL_ASSUME(key->bytes != NULL);
    return ntl_entry_if_present(
        map, entry_size,
        map->capacity ? ntl_map_word_at(ntl_map_search(map, entry_size, capacity,
                                                       ntl_key_of_text(key), ntl_string_hash(key)))
                      : 0);
}

/* The same for any key, in a map that may be a constant. It indexes that at the first call. */
NTL_API void *ntl_find_read_only(ntl_context *context, const ntl_type *type, const void *map,
                                 ntl_map_key key);

/* The entry of a number, which is added if it is absent; NULL after an error. The value must be
 * flat, and the caller writes it. */
NTL_INLINE_SMALL void *ntl_place_number(ntl_context *context, const char *place,
                                        const ntl_type *type, ntl_growing *field, size_t entry_size,
                                        size_t key_size, bool is_entity, uint64_t bits)
{
    /* For all that the C compiler knows, any store could change the field itself. */
    const ntl_growing map = *field;
    unsigned char *entry = NULL;
    if (!NTL_RARELY(!map.capacity)) {
        ntl_map_place found = ntl_map_search_number(&map, entry_size, key_size, bits);
        entry = ntl_entry_if_present(&map, entry_size, ntl_map_word_at(found));
        if (!entry && !NTL_RARELY(!ntl_map_has_room(&map))) {
            entry = is_entity ? ntl_body_add_entity(context, field, found, bits)
                              : ntl_map_append(&map, entry_size, found, bits);
            NTL_ASSUME(is_entity || entry != NULL);
            if (entry) {
                ntl_map_write_key(entry, key_size, bits);
            }
        }
    }
    return NTL_RARELY(!entry) ? ntl_body_add_number(context, place, type, field, bits) : entry;
}

/* ntl_body_remove_key for a number and a flat value. */
NTL_INLINE_SMALL void ntl_remove_number(ntl_growing *field, size_t entry_size, size_t key_size,
                                        bool is_entity, uint64_t bits)
{
    const ntl_growing map = *field;
    if (!map.capacity) {
        return;
    }
    ntl_map_place found = ntl_map_search_number(&map, entry_size, key_size, bits);
    if (ntl_map_is_present(ntl_map_word_at(found)) && is_entity) {
        ntl_body_remove_entity(field, found);
    } else if (ntl_map_is_present(ntl_map_word_at(found))) {
        ntl_map_make_gap(&map, entry_size, found);
    }
}

/* Where a value is among those of an enum, or `count`. */
NTL_INLINE_SMALL uint64_t ntl_position_among(const int32_t *values, uint32_t count, int64_t value)
{
    uint32_t position = 0;
    while (position < count && values[position] != value) {
        position++;
    }
    return position;
}

/* `pairs` and `next` on a map or an array by enum whose type only a tag tells. */

NTL_API NTL_PURE bool ntl_is_keyed(const ntl_reference *reference);
/* False if the key has no place in it. Nil is before the first. */
NTL_API bool ntl_keyed_seek(const ntl_reference *keyed, ntl_cursor *cursor, ntl_value key);

/* Whether a value is a reference that has an item under a key which `pairs` once gave for it. */
NTL_API bool ntl_still_has(ntl_value value, ntl_value key);
/* False if a key was added since the latest seek; the context then has the error. */
NTL_API bool ntl_keyed_check(ntl_context *context, const ntl_reference *keyed,
                             const ntl_cursor *cursor);
NTL_API bool ntl_keyed_advance(const ntl_reference *keyed, ntl_cursor *cursor);
NTL_API ntl_value ntl_keyed_read(ntl_context *context, const ntl_reference *keyed,
                                 const ntl_cursor *cursor, bool is_key);

/* Stored messages. Compiled code knows one by the address of its ntl_message, or NULL for none. */

NTL_INLINE_SMALL ntl_message *ntl_message_or_nil(const ntl_message *stored)
{
    return stored->id ? (ntl_message *)stored : NULL;
}

/* As ntl_hold and ntl_lend, for the message itself. */
NTL_API ntl_reference *ntl_hold_message(ntl_context *context, const ntl_message *stored,
                                        bool is_read_only);
NTL_API ntl_reference *ntl_lend_message(const ntl_context *context, ntl_reference *room,
                                        const ntl_message *stored, bool is_read_only);
/* The way back. */
NTL_API ntl_message *ntl_message_header_of(ntl_context *context, const ntl_reference *message);

/* The declared message that a value is or names, borrowed. Its id is zero for any other value. */
NTL_INLINE_SMALL ntl_message ntl_borrow_message(ntl_value value)
{
    const ntl_reference *reference = value.as.pointer;
    ntl_id id = value.kind == NTL_REFERENCE     ? reference->referent.id
                : value.kind == NTL_DECLARATION ? (ntl_id)value.as.integer
                                                : 0;
    return id >= NTL_FIRST_DECLARED_MESSAGE && id < NTL_FIRST_PROTOTYPE
               ? (ntl_message){id, 0, value.kind == NTL_REFERENCE ? reference->part.address : NULL}
               : (ntl_message){0};
}

/* Sends a copy. The first returns that in `answer`, and the second needs no heap. */
NTL_API ntl_status ntl_send_for_answer(ntl_context *context, ntl_entity entity, ntl_message message,
                                       const ntl_reference **answer);
NTL_API ntl_status ntl_send_copy(ntl_context *context, ntl_entity entity, ntl_message message);

/* As `forward`. A stored message outlasts the call, even if a handler removes it. */
NTL_API ntl_status ntl_forward_held(ntl_context *context, ntl_entity entity,
                                    const ntl_reference *message);

/* As `typeof`, with zero for nil. */
NTL_API NTL_PURE ntl_id ntl_declaration_of(const ntl_context *context, ntl_value value);

/* `message[name]`, where the message may be any. False after an error. */
NTL_API bool ntl_read_named_field(ntl_context *context, const ntl_reference *message,
                                  const ntl_string *name, ntl_value *result);

#endif
