#include "save/encode.h"

#include "value/growing.h"

size_t ntl_width_of(ntl_kind kind)
{
    static const uint8_t widths[NTL_KIND_MESSAGE + 1] = {
        [NTL_KIND_INT8] = 1,  [NTL_KIND_INT16] = 2,  [NTL_KIND_INT32] = 4,  [NTL_KIND_INT64] = 8,
        [NTL_KIND_UINT8] = 1, [NTL_KIND_UINT16] = 2, [NTL_KIND_UINT32] = 4, [NTL_KIND_UINT64] = 8,
        [NTL_KIND_FLOAT] = 4, [NTL_KIND_DOUBLE] = 8, [NTL_KIND_VEC2] = 4,   [NTL_KIND_VEC3] = 4,
        [NTL_KIND_VEC4] = 4,  [NTL_KIND_ENTITY] = 8,
    };
    return widths[kind];
}

void ntl_encode_type(const ntl_encoder *encoder, const ntl_type *type, bool families)
{
    ntl_writer *writer = encoder->writer;
    uint32_t mark = families && ntl_is_integer(type->kind) ? NTL_FAMILIES_MARK : 0;
    ntl_put(writer, type->kind + (type->index ? NTL_INDEX_MARK : mark), 1);
    if (type->kind == NTL_KIND_ENUM) {
        uint32_t index = 0;
        while (!ntl_same_type(encoder->context->schema->enums[index], type)) {
            index++;
        }
        ntl_put(writer, index, 4);
    } else if (type->kind == NTL_KIND_STRUCT) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < type->count; i++) {
            count += ntl_is_encoded(&type->fields[i], encoder->purpose);
        }
        ntl_put(writer, count, 4);
        for (uint32_t i = 0; i < type->count; i++) {
            if (ntl_is_encoded(&type->fields[i], encoder->purpose)) {
                ntl_put_text(writer, type->fields[i].name);
                ntl_encode_type(encoder, type->fields[i].type, type->fields[i].families);
            }
        }
    } else if (type->kind == NTL_KIND_MAP) {
        const ntl_field *value = ntl_value_field(type);
        ntl_encode_type(encoder, ntl_key_type(type), false);
        ntl_encode_type(encoder, value->type, families || value->families);
    } else if (type->element) {
        if (type->kind != NTL_KIND_GROWING_LIST) {
            ntl_put(writer, type->count, 4);
        }
        for (uint32_t i = 0; type->index && i < type->count; i++) {
            ntl_put_text(writer, type->members[i].name);
        }
        ntl_encode_type(encoder, type->element, families);
    }
}

static void describe_enums(ntl_writer *writer, const ntl_schema *schema)
{
    ntl_put(writer, schema->enum_count, 4);
    for (uint32_t i = 0; i < schema->enum_count; i++) {
        const ntl_type *type = schema->enums[i];
        ntl_put(writer, type->count, 4);
        for (uint32_t j = 0; j < type->count; j++) {
            ntl_put_text(writer, type->members[j].name);
            ntl_put(writer, (uint32_t)type->members[j].value, 4);
        }
    }
}

static void describe_children(const ntl_encoder *encoder, const ntl_prototype *prototype)
{
    ntl_writer *writer = encoder->writer;
    ntl_put(writer, prototype->child_count, 4);
    for (uint32_t i = 0; i < prototype->child_count; i++) {
        const ntl_child *child = &prototype->children[i];
        ntl_put_text(writer, child->name);
        ntl_put(writer, child->initializer_count, 4);
        for (uint32_t j = 0; j < child->initializer_count; j++) {
            ntl_encode_id(encoder, child->initializers[j].component);
        }
    }
}

static void describe_prototypes(const ntl_encoder *encoder, const ntl_schema *schema)
{
    ntl_writer *writer = encoder->writer;
    ntl_put(writer, schema->prototype_count, 4);
    for (uint32_t i = 0; i < schema->prototype_count; i++) {
        const ntl_prototype *prototype = &schema->prototypes[ntl_prototype_at_rank(schema, i)];
        ntl_put_text(writer, prototype->name);
        ntl_put(writer, prototype->part_count, 4);
        for (uint32_t j = 0; j < prototype->part_count; j++) {
            ntl_encode_id(encoder, prototype->parts[j].component);
        }
        describe_children(encoder, prototype);
    }
}

static void describe_records(const ntl_encoder *encoder, ntl_id first, uint32_t rank, uint32_t end)
{
    const ntl_schema *schema = encoder->context->schema;
    ntl_put(encoder->writer, end - rank, 4);
    for (; rank < end; rank++) {
        const ntl_type *type = ntl_type_of(schema, ntl_id_at_rank(schema, first, rank));
        ntl_put_text(encoder->writer, type->name);
        ntl_encode_type(encoder, type, false);
    }
}

static void describe_names(ntl_writer *writer, const char *const *names, uint32_t count)
{
    ntl_put(writer, count, 4);
    for (uint32_t i = 0; i < count; i++) {
        ntl_put_text(writer, names[i]);
    }
}

static void describe_functions(const ntl_encoder *encoder)
{
    const ntl_schema *schema = encoder->context->schema;
    ntl_writer *writer = encoder->writer;
    ntl_put(writer, schema->function_count, 4);
    for (uint32_t i = 0; i < schema->function_count; i++) {
        static const ntl_type nothing = {.kind = NTL_KIND_STRUCT};
        const ntl_function *function = &schema->functions[i];
        ntl_put_text(writer, function->name);
        ntl_encode_type(encoder, function->result ? function->result : &nothing,
                        function->returns_families);
    }
}

void ntl_encode_schema(const ntl_encoder *encoder)
{
    const ntl_schema *schema = encoder->context->schema;
    ntl_put(encoder->writer, NTL_SCHEMA_MARK, 1);
    ntl_put(encoder->writer, NTL_SCHEMA_VERSION, 1);
    ntl_put_text(encoder->writer, schema->assembly);
    describe_names(encoder->writer, schema->mods, schema->mod_count);
    describe_enums(encoder->writer, schema);
    describe_records(encoder, NTL_FIRST_COMPONENT, 0, schema->component_count);
    describe_records(encoder, NTL_FIRST_MESSAGE, NTL_FIRST_DECLARED_MESSAGE - NTL_FIRST_MESSAGE,
                     schema->message_count);
    describe_prototypes(encoder, schema);
    ntl_encode_type(encoder, schema->globals, false);
    describe_names(encoder->writer, schema->families, schema->family_count);
    if (encoder->purpose == NTL_FOR_LOG) {
        describe_functions(encoder);
    }
}

/* What a type's encoding is, when it is no more than its bytes in memory. */
typedef enum uniformity {
    OTHER,
    BYTES,
    FLOATS /* once each NaN is made the same */
} uniformity;

static uniformity uniformity_of(const ntl_type *type, ntl_purpose purpose)
{
    switch (type->kind) {
    case NTL_KIND_FLOAT:
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        return purpose == NTL_FOR_HASH ? FLOATS : BYTES;
    case NTL_KIND_DOUBLE:
        return purpose == NTL_FOR_HASH ? OTHER : BYTES;
    case NTL_KIND_ENTITY:
        return ntl_has_handles(purpose) ? BYTES : OTHER;
    case NTL_KIND_BOOL:
    case NTL_KIND_ENUM:
        return BYTES;
    case NTL_KIND_ARRAY:
        return uniformity_of(type->element, purpose);
    case NTL_KIND_STRUCT:
        break;
    default:
        return ntl_width_of(type->kind) ? BYTES : OTHER;
    }
    uniformity all = OTHER;
    uint32_t size = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        const ntl_field *field = &type->fields[i];
        uniformity own = uniformity_of(field->type, purpose);
        if (!ntl_is_encoded(field, purpose) || field->offset != size || (i && own != all)) {
            return OTHER;
        }
        all = own;
        size += field->type->size;
    }
    return size == type->size ? all : OTHER;
}

/* Compiled code and the VM may disagree on the bits of a NaN, which no handler can see. */
static inline void put_floats(const ntl_encoder *encoder, const unsigned char *values, size_t count)
{
    uint32_t most = encoder->purpose == NTL_FOR_HASH ? 0x7F800000 : UINT32_MAX;
    unsigned char *room = ntl_room(encoder->writer, 4 * count);
    for (size_t i = 0; room && i < count; i++) {
        uint32_t bits = (uint32_t)ntl_peek(values + 4 * i, 4);
        ntl_to_little(room + 4 * i, (bits & INT32_MAX) > most ? 0x7FC00000 : bits, 4);
    }
}

static void put_compound(const ntl_encoder *encoder, const ntl_type *type,
                         const unsigned char *value);

NTL_INLINE_ALWAYS void put_value(const ntl_encoder *encoder, const ntl_type *type,
                                 const unsigned char *value)
{
    ntl_writer *writer = encoder->writer;
    switch (type->kind) {
    case NTL_KIND_BOOL:
    case NTL_KIND_INT8:
    case NTL_KIND_UINT8:
        ntl_put(writer, *value, 1);
        break;
    case NTL_KIND_INT16:
    case NTL_KIND_UINT16:
        ntl_put(writer, ntl_peek(value, 2), 2);
        break;
    case NTL_KIND_INT32:
    case NTL_KIND_UINT32:
    case NTL_KIND_ENUM:
        ntl_put(writer, ntl_peek(value, 4), 4);
        break;
    case NTL_KIND_INT64:
    case NTL_KIND_UINT64:
        ntl_put(writer, ntl_peek(value, 8), 8);
        break;
    case NTL_KIND_DOUBLE: {
        uint64_t bits = ntl_peek(value, 8);
        bool is_nan = (bits & INT64_MAX) > UINT64_C(0x7FF) << 52;
        ntl_put(writer, is_nan && encoder->purpose == NTL_FOR_HASH ? UINT64_C(0x7FF8) << 48 : bits,
                8);
        break;
    }
    case NTL_KIND_FLOAT:
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        put_floats(encoder, value, type->size / 4);
        break;
    case NTL_KIND_ENTITY:
        ntl_encode_entity(encoder, ntl_peek(value, 8));
        break;
    case NTL_KIND_PROTOTYPE: {
        ntl_id id = (ntl_id)ntl_peek(value, 4);
        ntl_put(writer, id ? ntl_rank_of(encoder->context->schema, id) + 1 : 0, 4);
        break;
    }
    default:
        put_compound(encoder, type, value);
    }
}

static void put_message(const ntl_encoder *encoder, const ntl_message *stored)
{
    const ntl_schema *schema = encoder->context->schema;
    const ntl_type *type =
        stored->id >= NTL_FIRST_DECLARED_MESSAGE && stored->id < NTL_FIRST_PROTOTYPE
            ? ntl_type_of(schema, stored->id)
            : NULL;
    ntl_put(encoder->writer, type != NULL, 1);
    if (type) {
        ntl_encode_id(encoder, stored->id);
        ntl_encode(encoder, type, stored->value ? stored->value : type->defaults, 1);
    }
}

static void put_entries(const ntl_encoder *encoder, const ntl_type *type, const ntl_growing *map)
{
    const ntl_field *value = ntl_value_field(type);
    ntl_put(encoder->writer, ntl_map_count(map), 4);
    ntl_map_cursor cursor = {0};
    for (const unsigned char *entry; (entry = ntl_map_next(map, type->element->size, &cursor));) {
        put_value(encoder, ntl_key_type(type), entry);
        put_value(encoder, value->type, entry + value->offset);
    }
}

static void put_growing(const ntl_encoder *encoder, const ntl_type *type, const void *value)
{
    static const ntl_growing empty = {0};
    const ntl_growing *growing = ((const ntl_growing *)value)->items ? value : &empty;
    ntl_writer *writer = encoder->writer;
    if (type->kind == NTL_KIND_MESSAGE) {
        put_message(encoder, value);
    } else if (type->kind == NTL_KIND_MAP) {
        put_entries(encoder, type, growing);
    } else if (type->kind == NTL_KIND_GROWING_STRING) {
        ntl_put_bytes(writer, growing->items, growing->count);
        ntl_put(writer, 0, 1);
    } else {
        ntl_put(writer, growing->count, 4);
        size_t start = writer->buffer.size;
        ntl_encode(encoder, type->element, growing->items, growing->count);
        /* Each item takes a byte at least, so that a reader can tell a count that is too great. */
        ntl_put_zeros(writer, writer->buffer.size == start ? growing->count : 0);
    }
}

static void put_compound(const ntl_encoder *encoder, const ntl_type *type,
                         const unsigned char *value)
{
    if (type->kind == NTL_KIND_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            const ntl_field *field = &type->fields[i];
            if (ntl_is_encoded(field, encoder->purpose)) {
                put_value(encoder, field->type, value + field->offset);
            }
        }
    } else if (type->kind == NTL_KIND_STRING) {
        ntl_put_bytes(encoder->writer, value, ntl_text_length(type, value));
        ntl_put(encoder->writer, 0, 1);
    } else if (type->kind == NTL_KIND_LIST) {
        uint32_t count = ntl_item_count(type, value);
        ntl_put(encoder->writer, count, 4);
        ntl_encode(encoder, type->element, ntl_item_of(type, value, 0), count);
    } else if (type->kind == NTL_KIND_ARRAY) {
        ntl_encode(encoder, type->element, value, type->count);
    } else {
        put_growing(encoder, type, value);
    }
}

void ntl_encode(const ntl_encoder *encoder, const ntl_type *type, const void *values, size_t count)
{
    uniformity like = count > 1 ? uniformity_of(type, encoder->purpose) : OTHER;
    if (like == FLOATS) {
        put_floats(encoder, values, count * type->size / 4);
    } else if (like == BYTES && ntl_is_little_endian()) {
        ntl_put_bytes(encoder->writer, values, count * type->size);
    } else {
        for (size_t i = 0; i < count; i++) {
            put_value(encoder, type, (const unsigned char *)values + i * type->size);
        }
    }
}
