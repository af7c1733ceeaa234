/* Levels as JSON: the optional library ntl::scene. docs/scenes.md describes the format.
 *
 *     {"Camp": {"type": "Entity", "value": {
 *         "Guard": {"type": "Goblin", "value": {
 *             "Health": {"Points": 5},
 *             "Patrols": {"type": "integer", "value": 2}}}}}}
 *
 * Thread: the gateway's, and each call that takes one waits.
 * Ownership: a call keeps no pointer. Memory comes from the world's allocator, but for Jansson's.
 * Failures: each error is a line in the log, and ntl_gateway_error has as many as fit. */
#ifndef NTL_SCENE_H
#define NTL_SCENE_H

#include <ntl/files.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NTL_SCENE_MAX_BYTES = 256 * 1024 * 1024,
    NTL_SCENE_MAX_ENTITIES = 1 << 22,
    NTL_SCENE_MAX_DEPTH = 512,
    NTL_SCENE_MAX_FIELD_BYTES = 1 << 30, /* that its lists, maps and stored messages point to */
    NTL_SCENE_MAX_ERRORS = 50            /* the rest are only counted */
};

/* The entities that one load made, by their paths. It may outlive the world, never changes, and
 * may be read from any thread. */
typedef struct ntl_scene ntl_scene;

/* Zero means the default, and so does a NULL descriptor. */
typedef struct ntl_scene_load_desc {
    ntl_entity parent;    /* the file's top entities become its named children */
    const char *name;     /* what errors call the text; default: the path, or "scene" */
    bool check_only;      /* reports the file's errors, and spawns nothing */
    uint64_t reserved[8]; /* must be zero */
} ntl_scene_load_desc;

/* Checks the whole file, then spawns it as one action: see ntl_spawn_tree, which also has the
 * failures of that step. If `scene` is not NULL it gets a scene to free; or NULL, after a failure
 * or with `check_only`. Fails with NTL_FILE_ERROR, NTL_DAMAGED for what is not JSON, NTL_MISMATCH
 * for what does not fit the schema, NTL_LIMIT or NTL_NO_MEMORY, and then leaves no entity. */
NTL_API ntl_status ntl_scene_load(ntl_gateway *gateway, const char *path,
                                  const ntl_scene_load_desc *desc, ntl_scene **scene);

/* The same, from `size` bytes that need no terminator. */
NTL_API ntl_status ntl_scene_load_memory(ntl_gateway *gateway, const void *data, size_t size,
                                         const ntl_scene_load_desc *desc, ntl_scene **scene);

/* The entity that was made for a path such as "Camp/Guard", whatever has become of it; or zero. */
NTL_API ntl_entity ntl_scene_find(const ntl_scene *scene, const char *path);

/* How many entities it made, prototypes' children included. Zero for NULL. */
NTL_API size_t ntl_scene_count(const ntl_scene *scene);

/* Each of them, a parent before its children; zero past the last. */
NTL_API ntl_entity ntl_scene_entity_at(const ntl_scene *scene, size_t index);

/* The entities live on. NULL is ignored. */
NTL_API void ntl_scene_free(ntl_scene *scene);

/* Zero means the default, and so does a NULL descriptor. */
typedef struct ntl_scene_write_desc {
    ntl_entity parent; /* writes only what is below it; default: every entity, and the globals */
    /* A world keeps no names for entities without a parent. Those of this scene get theirs back. */
    const ntl_scene *names;
    uint64_t reserved[8]; /* must be zero */
} ntl_scene_write_desc;

/* Writes the world as a scene, and replaces the file atomically. Fails with NTL_FILE_ERROR,
 * NTL_GONE for the parent, NTL_LIMIT for a world that no load would take, or NTL_NO_MEMORY. */
NTL_API ntl_status ntl_scene_write(ntl_gateway *gateway, const char *path,
                                   const ntl_scene_write_desc *desc);

/* The same, to a new buffer with a zero byte after its end, which a failure leaves empty. */
NTL_API ntl_status ntl_scene_write_memory(ntl_gateway *gateway, ntl_buffer *buffer,
                                          const ntl_scene_write_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
