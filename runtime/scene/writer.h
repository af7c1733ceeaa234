/* Writes a world as a scene. It all runs on the worker, and prints its own JSON: Jansson would give
 * a float 17 digits and each lane of a vector a line, which is no good to a diff. */
#ifndef NTL_SCENE_WRITER_H
#define NTL_SCENE_WRITER_H

#include "layout.h"

#include <ntl/scene.h>

/* An entity to write. They are numbered from one, siblings together; zero is the top. */
typedef struct scene_item {
    ntl_entity entity;
    ntl_id prototype;
    const char *name;
    uint32_t ordinal; /* unless it is zero, the key is like "Goblin#1" and not the name */
    uint32_t parent;
    uint32_t depth;
    uint32_t first_child;
    uint32_t child_count;
} scene_item;

/* A handle and what goes with it, for an array that is sorted by handle. */
typedef struct scene_handle {
    ntl_entity entity;
    uint32_t number;
} scene_handle;

typedef struct scene_writer {
    ntl_context *context;
    const ntl_schema *schema;
    const ntl_scene_write_desc *desc;
    scene_vocabulary vocabulary;
    scene_arena arena;
    ntl_status status;
    const char *reason;

    ntl_buffer items;
    ntl_buffer numbers; /* a scene_handle for each item */
    scene_layout expected;

    ntl_buffer text;
    size_t line_start;
    uint32_t indent;
    bool is_first; /* nothing follows the innermost open bracket yet */
} scene_writer;

static inline scene_item *ntl_scene_item(const scene_writer *writer, uint32_t number)
{
    return (scene_item *)writer->items.data + number;
}

/* write.c: the first failure sticks, and ends the output. */
void ntl_scene_give_up(scene_writer *writer, ntl_status status, const char *reason);
/* Zero if the sorted array does not have the entity. */
uint32_t ntl_scene_number_of(const ntl_buffer *handles, ntl_entity entity);

/* write_values.c */
void ntl_scene_put(scene_writer *writer, const char *text);
void ntl_scene_put_number(scene_writer *writer, uint64_t number);
/* In quotes, or null for NULL. */
void ntl_scene_put_string(scene_writer *writer, const char *text);
/* An item's key, without quotes. */
void ntl_scene_put_key(scene_writer *writer, const scene_item *item);
void ntl_scene_put_value(scene_writer *writer, const ntl_type *type, const void *value);
void ntl_scene_put_attribute(scene_writer *writer, const ntl_attribute *attribute);
/* A bracket whose members each have a line, which ntl_scene_next begins. */
void ntl_scene_open(scene_writer *writer, const char *bracket);
void ntl_scene_next(scene_writer *writer);
void ntl_scene_shut(scene_writer *writer, const char *bracket);
bool ntl_scene_is_utf8(const char *text);

#endif
