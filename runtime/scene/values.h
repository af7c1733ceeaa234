/* From JSON to the bytes of a field. Nothing is truncated or wrapped: a misfit is an error. */
#ifndef NTL_SCENE_VALUES_H
#define NTL_SCENE_VALUES_H

#include "reader.h"

/* Where a value goes: to `bytes`, which stand for those at `offset` in the component. */
typedef struct scene_target {
    const scene_place *place;
    ntl_id component;
    uint32_t offset;
    unsigned char *bytes;
    bool is_families;
    bool is_outside;        /* in what a field that grows points to, so the offset means nothing */
    uint32_t message_depth; /* how many stored messages it lies in */
} scene_target;

static inline scene_target ntl_scene_inside(scene_target outer, const scene_place *place,
                                            size_t offset)
{
    outer.place = place;
    outer.offset += (uint32_t)offset;
    outer.bytes += offset;
    return outer;
}

/* The bytes are zero, and aligned for the type. */
void ntl_scene_read_value(scene_reader *reader, scene_target to, const ntl_type *type,
                          json_t *value);

/* The same for a map's key, which is that of the place. */
void ntl_scene_read_key(scene_reader *reader, scene_target to, const ntl_type *type);

/* Reports a value of another kind than is wanted. */
void ntl_scene_expect(scene_reader *reader, const scene_place *place, const char *wanted,
                      const json_t *value);

/* Adds initializers and references for the fields that an object names. */
void ntl_scene_read_fields(scene_reader *reader, const scene_place *place, ntl_id component,
                           json_t *object);

/* Fills in the value of an attribute whose kind is set. */
void ntl_scene_read_attribute(scene_reader *reader, const scene_place *place, const json_t *value,
                              ntl_attribute *attribute);

#endif
