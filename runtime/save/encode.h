/* Values and their types as bytes that owe nothing to a struct's layout. docs/formats.md has the
 * encoding. */
#ifndef NTL_SAVE_ENCODE_H
#define NTL_SAVE_ENCODE_H

#include "dispatch/context.h"
#include "save/bytes.h"
#include "schema/opened.h"

typedef enum ntl_purpose {
    NTL_FOR_SAVE,  /* without transient fields; an entity is its handle */
    NTL_FOR_HASH,  /* likewise, but an entity is its place in the visiting order, and NaN is one */
    NTL_FOR_LOG,   /* with transient fields; an entity is its place */
    NTL_FOR_RELOAD /* with transient fields; an entity is its handle */
} ntl_purpose;

enum {
    /* A log may hold the body of an older save, so a schema tells its own version after this byte.
     * One of version 1 begins with text, which never has it. */
    NTL_SCHEMA_MARK = 0xFF,
    NTL_SCHEMA_VERSION = 2,
    /* Added to the kind of an integer that is a set of families. */
    NTL_FAMILIES_MARK = 0x80,
    /* Added to the kind of an array by enum. */
    NTL_INDEX_MARK = 0x40
};

typedef struct ntl_encoder {
    const ntl_context *context;
    ntl_writer *writer;
    ntl_purpose purpose;
} ntl_encoder;

/* The bytes of a number or an entity, or of each of a vector's numbers; zero for other kinds. */
size_t ntl_width_of(ntl_kind kind);

static inline bool ntl_is_integer(ntl_kind kind)
{
    return kind >= NTL_KIND_INT8 && kind <= NTL_KIND_UINT64;
}

/* How many numbers a value of that kind holds, if it has a width. */
static inline uint32_t ntl_lanes_of(ntl_kind kind)
{
    return kind >= NTL_KIND_VEC2 && kind <= NTL_KIND_VEC4 ? 2 + kind - NTL_KIND_VEC2 : 1;
}

static inline bool ntl_is_encoded(const ntl_field *field, ntl_purpose purpose)
{
    return !field->transient || purpose >= NTL_FOR_LOG;
}

static inline bool ntl_has_handles(ntl_purpose purpose)
{
    return purpose == NTL_FOR_SAVE || purpose == NTL_FOR_RELOAD;
}

/* A component, a declared message or a prototype, by its place in the stored schema's list. */
static inline void ntl_encode_id(const ntl_encoder *encoder, ntl_id id)
{
    uint32_t rank = ntl_rank_of(encoder->context->schema, id);
    bool is_message = id - NTL_FIRST_MESSAGE < NTL_FIRST_PROTOTYPE - NTL_FIRST_MESSAGE;
    ntl_put(encoder->writer,
            rank - (is_message ? NTL_FIRST_DECLARED_MESSAGE - NTL_FIRST_MESSAGE : 0), 4);
}

/* Writes the schema's names and types. */
void ntl_encode_schema(const ntl_encoder *encoder);

/* Writes one type, for ntl_catalog_read_type. */
void ntl_encode_type(const ntl_encoder *encoder, const ntl_type *type, bool families);

/* Differs between two schemas unless their ids, offsets and values mean the same. */
uint64_t ntl_layout_hash(const ntl_schema *schema);

/* Writes adjacent values. One that C code has spoiled is written somehow, but safely. */
void ntl_encode(const ntl_encoder *encoder, const ntl_type *type, const void *values, size_t count);

static inline void ntl_encode_entity(const ntl_encoder *encoder, ntl_entity entity)
{
    /* The rank of an entity that is gone wraps to zero. */
    bool by_handle = ntl_has_handles(encoder->purpose);
    ntl_put(encoder->writer, by_handle ? entity : ntl_visit_rank(encoder->context, entity) + 1, 8);
}

#endif
