#include "items.h"

#include "room.h"

#include <string.h>

void ntl_items_free(ntl_item_list *list)
{
    free(list->items);
    free(list->keys);
    free(list->bytes);
    *list = (ntl_item_list){0};
}

void ntl_items_clear(ntl_item_list *list)
{
    if (ntl_has_too_much_room(list->capacity, list->count)) {
        ntl_items_free(list);
    }
    list->count = list->byte_count = 0;
    list->has_window = list->has_camera = list->is_incomplete = false;
}

static bool grow(ntl_item_list *list)
{
    size_t capacity = list->capacity;
    ntl_item *items = ntl_make_room(list->items, &capacity, list->count + 1, sizeof *items);
    if (!items) {
        return false;
    }
    list->items = items;
    ntl_item_key *keys = realloc(list->keys, capacity * sizeof *keys);
    if (keys) {
        list->keys = keys;
        list->capacity = capacity;
    }
    return keys != NULL;
}

void ntl_items_add(ntl_item_list *list, const ntl_item *item)
{
    if (list->count == list->capacity && !grow(list)) {
        list->is_incomplete = true;
        return;
    }
    int32_t plane = !item->on_screen ? 0 : item->layer < 0 ? -1 : 1;
    /* NaN would leave the keys without an order. */
    float order = item->order == item->order ? item->order : 0;
    list->keys[list->count] = (ntl_item_key){plane, item->layer, order, (uint32_t)list->count};
    list->items[list->count++] = *item;
}

bool ntl_items_keep(ntl_item_list *list, const void *bytes, size_t size, uint32_t *place)
{
    size_t room = (size / sizeof(float) + 1) * sizeof(float);
    char *all = ntl_make_room(list->bytes, &list->byte_capacity, list->byte_count + room, 1);
    if (!all) {
        list->is_incomplete = true;
        return false;
    }
    list->bytes = all;
    *place = (uint32_t)list->byte_count;
    if (size) {
        memcpy(all + *place, bytes, size);
    }
    all[*place + size] = '\0';
    list->byte_count += room;
    return true;
}

static int compare_keys(const void *first, const void *second)
{
    const ntl_item_key *a = first;
    const ntl_item_key *b = second;
    if (a->plane != b->plane) {
        return a->plane < b->plane ? -1 : 1;
    }
    if (a->layer != b->layer) {
        return a->layer < b->layer ? -1 : 1;
    }
    if (a->order != b->order) {
        return a->order < b->order ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

void ntl_items_sort(ntl_item_list *list)
{
    for (size_t i = 1; i < list->count; i++) {
        if (compare_keys(&list->keys[i - 1], &list->keys[i]) > 0) {
            qsort(list->keys, list->count, sizeof *list->keys, compare_keys);
            return;
        }
    }
}
