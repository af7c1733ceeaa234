/* From a file's bytes to Jansson's values. */
#ifndef NTL_SCENE_SYNTAX_H
#define NTL_SCENE_SYNTAX_H

#include "report.h"

#include <jansson.h>

/* Takes UTF-8 or UTF-16. Returns a value to release, or NULL after reporting the first error. */
json_t *ntl_scene_parse(scene_report *report, const void *data, size_t size);

#endif
