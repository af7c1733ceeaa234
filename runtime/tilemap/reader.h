/* Reading a map's files into a MapReading. The first mistake is kept, and after it each call gives
 * a harmless value, so only loops and allocations need to check. */
#ifndef NTL_TILEMAP_READER_H
#define NTL_TILEMAP_READER_H

#include "contents.h"

#include <jansson.h>

enum {
    NTL_TILED_ERROR_BYTES = 768,
    NTL_TILED_PLACE_BYTES = 160
};

/* Gives a file's bytes, to free; or returns why it cannot, as a value of errno. */
typedef int ntl_tiled_read_function(void *user, const char *name, size_t most_bytes, char **bytes,
                                    size_t *size);

typedef struct ntl_tiled_block ntl_tiled_block;

typedef struct ntl_tiled_reader {
    ntl_tiled_read_function *read;
    void *user;
    Std_MapReading result; /* it points into the reader */

    bool failed;
    const char *file;                  /* that is being read */
    char place[NTL_TILED_PLACE_BYTES]; /* in it, such as "layer 'Ground'" */
    char error[NTL_TILED_ERROR_BYTES];

    ntl_tiled_block *blocks;
    size_t memory, file_bytes, cells, layers;
    bool has_actors;   /* an earlier layer had an object with a class */
    json_t *documents; /* by their files' names */
    json_t *first_ids; /* of the external tilesets, likewise */
} ntl_tiled_reader;

/* layers.c. Set `read` and `user` in a zeroed reader. Close it once the result has been used. */
void ntl_tiled_read(ntl_tiled_reader *reader, const char *file);

/* reader.c */

void ntl_tiled_reader_close(ntl_tiled_reader *reader);

void ntl_tiled_fail(ntl_tiled_reader *reader, const char *format, ...) NTL_PRINTF(2, 3);
void ntl_tiled_enter(ntl_tiled_reader *reader, const char *format, ...) NTL_PRINTF(2, 3);

/* Counts bytes against the limit. */
bool ntl_tiled_spend(ntl_tiled_reader *reader, size_t count, size_t size);

/* Zeroed, until the reader is closed. NULL after a failure. */
void *ntl_tiled_allocate(ntl_tiled_reader *reader, size_t count, size_t size);

/* Adds a zeroed item to a list of the result, and returns it; or NULL. The items may move. */
void *ntl_tiled_append(ntl_tiled_reader *reader, void *list, size_t size);

ntl_text ntl_tiled_join(ntl_tiled_reader *reader, const char *first, const char *between,
                        const char *last);
ntl_text ntl_tiled_text(ntl_tiled_reader *reader, const char *text);

/* The name from the game's folder, of a file that the present one names. */
ntl_text ntl_tiled_path(ntl_tiled_reader *reader, const char *relative);

/* A JSON or XML file of that type, which the reader owns; or NULL. It becomes the present file. */
json_t *ntl_tiled_open(ntl_tiled_reader *reader, const char *file, const char *type);

uint64_t ntl_tiled_digest(const char *bytes, size_t size);

/* An object's member, or `otherwise` or nothing if it is absent. One of another type is a mistake.
 */
const char *ntl_tiled_string(ntl_tiled_reader *reader, const json_t *object, const char *key);
bool ntl_tiled_bool(ntl_tiled_reader *reader, const json_t *object, const char *key,
                    bool otherwise);
float ntl_tiled_real(ntl_tiled_reader *reader, const json_t *object, const char *key,
                     float otherwise);
ntl_vec2 ntl_tiled_pair(ntl_tiled_reader *reader, const json_t *object, const char *x,
                        const char *y, float otherwise);
ntl_vec4 ntl_tiled_color(ntl_tiled_reader *reader, const json_t *object, const char *key,
                         ntl_vec4 otherwise);
json_t *ntl_tiled_object(ntl_tiled_reader *reader, const json_t *object, const char *key);
/* Its items are all objects. */
json_t *ntl_tiled_objects(ntl_tiled_reader *reader, const json_t *object, const char *key);
/* An absent one is zero, and a mistake if that is out of range. */
int32_t ntl_tiled_integer(ntl_tiled_reader *reader, const json_t *object, const char *key,
                          int32_t least, int32_t most);
/* The place of a string among `choices`, which end in NULL. An absent or empty one is the first. */
int ntl_tiled_choice(ntl_tiled_reader *reader, const json_t *object, const char *key,
                     const char *const *choices);

/* Tiled 1.9 says "class" where the others say "type". */
const char *ntl_tiled_class(ntl_tiled_reader *reader, const json_t *object);

/* From "#RRGGBB" or "#AARRGGBB". */
bool ntl_tiled_parse_color(const char *text, ntl_vec4 *color);

/* xml.c: a tileset or a template in XML, as Tiled would have written it in JSON; or NULL. */
json_t *ntl_tiled_parse_xml(ntl_tiled_reader *reader, const char *bytes, size_t size);

/* properties.c */

/* Appends the object's. */
void ntl_tiled_read_properties(ntl_tiled_reader *reader, const json_t *object,
                               ntl_list_Std_MapProperty *list);

/* The last of that name, whatever its letters' case; or NULL. One of another kind is a mistake. */
const Std_MapProperty *ntl_tiled_setting(ntl_tiled_reader *reader,
                                         const ntl_list_Std_MapProperty *list, const char *name,
                                         Std_MapValueKind kind);
bool ntl_tiled_flag(ntl_tiled_reader *reader, const ntl_list_Std_MapProperty *list,
                    const char *name, bool otherwise);

/* tilesets.c */
void ntl_tiled_read_tilesets(ntl_tiled_reader *reader, const json_t *map);

/* cells.c */
void ntl_tiled_read_cells(ntl_tiled_reader *reader, const json_t *json, Std_MapLayer *layer);

/* objects.c */

/* Its kind, size, angle and points, and its position as the file has it. */
void ntl_tiled_read_geometry(ntl_tiled_reader *reader, const json_t *json,
                             Std_MapPlacement *object);

/* The layer is the last of the result's. */
void ntl_tiled_read_objects(ntl_tiled_reader *reader, const json_t *json,
                            const Std_MapLayer *layer);

/* Sorts them by id, once all are read. */
void ntl_tiled_finish_objects(ntl_tiled_reader *reader);

#endif
