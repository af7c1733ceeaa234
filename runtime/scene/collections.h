/* From JSON to arrays, lists, maps and stored messages. */
#ifndef NTL_SCENE_COLLECTIONS_H
#define NTL_SCENE_COLLECTIONS_H

#include "values.h"

/* The part of ntl_scene_read_value for those. What they point to lies in the reader's arena. */
void ntl_scene_read_collection(scene_reader *reader, scene_target to, const ntl_type *type,
                               json_t *value);

#endif
