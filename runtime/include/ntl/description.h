/* Opening the .lua file that ntlc writes as a schema, so that a world needs no generated C. */
#ifndef NTL_DESCRIPTION_H
#define NTL_DESCRIPTION_H

#include <ntl/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The C behind a `.native` or a `.function` of that name. Give the one that applies. */
typedef struct ntl_native {
    const char *name;
    void (*handler)(ntl_context *context, ntl_entity entity, void *self, void *message);
    /* The arguments lie as the fields of a struct would. It stores the result; of a string(N), only
     * a const char *. */
    void (*function)(ntl_context *context, const void *arguments, void *result);
} ntl_native;

/* Zero means the default, so start from a zeroed one. Give a path, or else the file's bytes. */
typedef struct ntl_schema_desc {
    const char *path;
    const void *data;
    size_t size;
    /* The generated schema that the host was built with, if any. The new one keeps its ids and
     * layouts, and takes its natives and each compiled handler that is still right. */
    const ntl_schema *built;
    /* Further natives. The array must outlive the schema, since a reload looks there too. */
    const ntl_native *natives;
    size_t native_count;
    ntl_allocator allocator;
    /* Gets the reason for a failure. Default: a line on stderr. */
    void (*log)(void *user, const ntl_log_entry *entry);
    void *user;
    /* In place of `built`, a generated schema whose structs and ids no C but its own uses. The new
     * one takes each of its compiled handlers that is still right, and may differ in any way. */
    const ntl_schema *compiled;
    uint64_t reserved[7]; /* must be zero */
} ntl_schema_desc;

/* Any thread. Makes a schema that any number of worlds may use. After a failure it is NULL:
 *
 *     NTL_FILE_ERROR   the file cannot be read
 *     NTL_DAMAGED      it is cut short, altered or not ntlc's
 *     NTL_MISMATCH     it is from another release, needs a native that is not there, or cannot keep
 *                      what `built` has
 *     NTL_LIMIT        it has more than 256 MiB, or its tables would take more than 2 GiB
 *     NTL_INVALID, NTL_NO_MEMORY */
NTL_API ntl_status ntl_schema_open(const ntl_schema_desc *desc, const ntl_schema **schema);

/* Any thread, once its worlds are destroyed. NULL and generated schemas are ignored. */
NTL_API void ntl_schema_close(const ntl_schema *schema);

#ifdef __cplusplus
}
#endif

#endif
