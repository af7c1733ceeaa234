#include "replay/logged_tree.h"

#include "tree/encoding.h"
#include "value/growing.h"

/* The index of each field or item on the way to the entity at that offset. */
static void put_path(ntl_writer *writer, const ntl_type *type, uint32_t offset)
{
    while (type->kind != NTL_KIND_ENTITY) {
        uint32_t index = 0;
        if (type->element) {
            index = (offset - type->items_offset) / type->element->size;
            offset = (offset - type->items_offset) % type->element->size;
            type = type->element;
        } else {
            while (offset - type->fields[index].offset >= type->fields[index].type->size) {
                index++;
            }
            offset -= type->fields[index].offset;
            type = type->fields[index].type;
        }
        ntl_put(writer, index, 4);
    }
}

static void put_references(const ntl_encoder *encoder, const ntl_tree_reference *references,
                           uint32_t count)
{
    const ntl_schema *schema = encoder->context->schema;
    ntl_put(encoder->writer, count, 4);
    for (uint32_t i = 0; i < count; i++) {
        ntl_id component = references[i].component;
        if (component) {
            ntl_encode_id(encoder, component);
        }
        put_path(encoder->writer, component ? ntl_type_of(schema, component) : schema->globals,
                 references[i].offset);
        ntl_put(encoder->writer, references[i].target, 4);
    }
}

static void put_attribute(ntl_writer *writer, const ntl_attribute *attribute)
{
    ntl_put_text(writer, attribute->name);
    ntl_put(writer, attribute->kind, 1);
    if (attribute->kind == NTL_ATTRIBUTE_STRING) {
        ntl_put_text(writer, attribute->as.string);
    } else if (attribute->kind == NTL_ATTRIBUTE_BOOL) {
        ntl_put(writer, attribute->as.boolean, 1);
    } else if (attribute->kind != NTL_ATTRIBUTE_NONE) {
        /* A float goes as its bits. */
        ntl_put(writer, (uint64_t)attribute->as.integer, 8);
    }
}

static void put_node(const ntl_encoder *encoder, const ntl_tree_node *node, ntl_writer *scratch)
{
    ntl_writer *writer = encoder->writer;
    ntl_encode_id(encoder, node->prototype);
    ntl_put(writer, node->depth, 4);
    ntl_put(writer, node->name != NULL, 1);
    if (node->name) {
        ntl_put_text(writer, node->name);
    }
    ntl_put(writer, node->removal_count, 4);
    for (uint32_t i = 0; i < node->removal_count; i++) {
        ntl_encode_id(encoder, node->removals[i]);
    }
    ntl_put(writer, 0, 4);
    size_t start = writer->buffer.size;
    ntl_recipient recipient = {0, node->prototype, node->removals, node->removal_count};
    ntl_encode_initializers(encoder, &recipient, node->initializers, node->initializer_count,
                            scratch);
    if (!writer->failed) {
        ntl_to_little(ntl_written(writer, start - 4), writer->buffer.size - start, 4);
    }
    put_references(encoder, node->references, node->reference_count);
    ntl_put(writer, node->attribute_count, 4);
    for (uint32_t i = 0; i < node->attribute_count; i++) {
        put_attribute(writer, &node->attributes[i]);
    }
}

static void put_global(const ntl_encoder *encoder, const ntl_initializer *given)
{
    const ntl_field *fields = encoder->context->schema->globals->fields;
    uint32_t index = 0;
    while (fields[index].offset != given->offset) {
        index++;
    }
    ntl_put(encoder->writer, index, 4);
    ntl_encode(encoder, fields[index].type, given->value, 1);
}

void ntl_encode_tree(const ntl_encoder *log, const ntl_tree *tree, ntl_writer *scratch)
{
    /* The entities in its values are targets, which go as they are. */
    const ntl_encoder *encoder = &(ntl_encoder){log->context, log->writer, NTL_FOR_RELOAD};
    ntl_put(encoder->writer, tree->node_count, 4);
    ntl_put(encoder->writer, tree->global_count, 4);
    for (uint32_t i = 0; i < tree->global_count; i++) {
        put_global(encoder, &tree->globals[i]);
    }
    put_references(encoder, tree->global_references, tree->global_reference_count);
    for (size_t i = 0; i < tree->node_count; i++) {
        put_node(encoder, &tree->nodes[i], scratch);
    }
}

typedef struct decoding {
    ntl_catalog *catalog;
    ntl_reader *reader;
    ntl_payload *scratch;
    ntl_writer *bytes;
    size_t start; /* of the latest entity's records in those */
} decoding;

static bool is_sound(const decoding *self)
{
    return !self->reader->failed && !self->catalog->losses && !self->bytes->failed &&
           !self->scratch->bytes.failed && !self->scratch->values.failed;
}

static void write_record(const decoding *self, ntl_tree_record record)
{
    if (is_sound(self)) {
        ntl_expect(self->reader, ntl_tree_write(self->bytes, &record));
    }
}

/* What the latest entity's initializers, or those of the globals, put in that place; or NULL. */
static const ntl_growing *find_list(const decoding *self, ntl_tree_reference place)
{
    const ntl_growing *found = NULL;
    ntl_tree_reader reader = {.bytes = ntl_reader_of(ntl_written(self->bytes, self->start),
                                                     self->bytes->buffer.size - self->start)};
    for (ntl_tree_record record; ntl_tree_read(&reader, &record);) {
        const ntl_initializer *given = &record.initializer;
        if (record.kind == NTL_RECORD_INITIALIZER && given->component == place.component &&
            place.offset - given->offset < given->size) {
            found = (const void *)((const char *)given->value + (place.offset - given->offset));
        }
    }
    return found;
}

/* Adds to the reference's offset where that entity field is now. If it is in a list that has come
 * to grow, returns its address in the decoded items instead. */
static unsigned char *get_path(const decoding *self, ntl_stored *stored, ntl_tree_reference *to)
{
    unsigned char *items = NULL;
    while (ntl_is_kept(stored) && stored->kind != NTL_KIND_ENTITY) {
        uint32_t index = ntl_get_below(self->reader, stored->parts ? stored->count : 0);
        if (self->reader->failed || !stored->parts) {
            return NULL;
        }
        const ntl_type *type = stored->type;
        if (stored->kind == NTL_KIND_STRUCT) {
            stored = &stored->parts[index];
            to->offset += stored->target;
            continue;
        }
        uint32_t room = type->count;
        if (stored->members) {
            const ntl_enum_member *member = stored->members[index];
            index = member ? ntl_position_of_member(type, member->value) : room;
        } else if (type->kind == NTL_KIND_GROWING_LIST) {
            const ntl_growing *list =
                items ? (const void *)(items + to->offset) : find_list(self, *to);
            room = list && ntl_is_decoded(self->catalog, list->items) ? list->count : 0;
            items = room ? list->items : NULL;
            to->offset = 0;
        }
        if (index >= room) {
            break;
        }
        to->offset += type->items_offset + index * type->element->size;
        stored = stored->parts;
    }
    if (!ntl_is_kept(stored) || stored->kind != NTL_KIND_ENTITY) {
        ntl_lose(self->catalog, &stored->losses, 1);
        return NULL;
    }
    return items ? items + to->offset : NULL;
}

static void get_references(const decoding *self, bool are_global)
{
    ntl_catalog *catalog = self->catalog;
    for (uint32_t left = ntl_get_count(self->reader, 4); left && is_sound(self); left--) {
        ntl_stored *owner =
            are_global ? &catalog->globals : ntl_get_stored(self->reader, &catalog->components);
        if (!owner) {
            return;
        }
        ntl_tree_reference reference = {.component = are_global ? 0 : owner->target};
        const ntl_reader start = *self->reader;
        uint32_t first = (uint32_t)ntl_get(self->reader, 4);
        ntl_move *move = first < owner->count ? owner->parts[first].move : NULL;
        if (move) {
            reference = (ntl_tree_reference){move->component, move->field->offset, 0};
        } else {
            *self->reader = start;
        }
        unsigned char *item = get_path(self, move ? &move->value : owner, &reference);
        reference.target = (uint32_t)ntl_get(self->reader, 4);
        if (item) {
            ntl_poke(item, ntl_tree_target(reference.target), sizeof(ntl_entity));
        } else {
            write_record(self, (ntl_tree_record){NTL_RECORD_REFERENCE, .reference = reference});
        }
    }
}

static void get_globals(const decoding *self)
{
    const ntl_stored *globals = &self->catalog->globals;
    ntl_stored_list fields = {globals->parts, globals->count};
    ntl_writer *value = &self->scratch->values;
    for (uint32_t left = ntl_get_count(self->reader, 4); left && is_sound(self); left--) {
        ntl_stored *field = ntl_get_stored(self->reader, &fields);
        if (!field) {
            return;
        }
        value->buffer.size = 0;
        ntl_decode_field(self->catalog, self->reader, field, globals->type->defaults, value);
        ntl_initializer given = {0, field->target, (uint32_t)value->buffer.size,
                                 value->buffer.data};
        write_record(self, (ntl_tree_record){NTL_RECORD_INITIALIZER, .initializer = given});
    }
}

static void get_attribute(const decoding *self)
{
    ntl_reader *reader = self->reader;
    ntl_attribute attribute = {.name = ntl_get_text(reader)};
    uint64_t kind = ntl_get(reader, 1);
    attribute.kind = ntl_expect(reader, kind <= NTL_ATTRIBUTE_BOOL) ? (ntl_attribute_kind)kind
                                                                    : NTL_ATTRIBUTE_NONE;
    if (attribute.kind == NTL_ATTRIBUTE_STRING) {
        attribute.as.string = ntl_get_text(reader);
    } else if (attribute.kind == NTL_ATTRIBUTE_BOOL) {
        attribute.as.boolean = ntl_get_bool(reader);
    } else if (attribute.kind != NTL_ATTRIBUTE_NONE) {
        attribute.as.integer = (int64_t)ntl_get(reader, 8);
    }
    write_record(self, (ntl_tree_record){NTL_RECORD_ATTRIBUTE, .attribute = attribute});
}

/* What the prototype no longer has needs no removing. */
static void get_removals(const decoding *self, ntl_id prototype, ntl_writer *removals)
{
    for (uint32_t left = ntl_get_count(self->reader, 4); left; left--) {
        const ntl_stored *component = ntl_get_stored(self->reader, &self->catalog->components);
        if (component &&
            ntl_prototype_value(self->catalog->context->schema, prototype, component->target)) {
            ntl_put_bytes(removals, &component->target, sizeof(ntl_id));
            write_record(self, (ntl_tree_record){NTL_RECORD_REMOVAL, .removal = component->target});
        }
    }
}

static void get_initializers(const decoding *self, const ntl_recipient *recipient)
{
    uint32_t size = (uint32_t)ntl_get(self->reader, 4);
    const unsigned char *start = ntl_take(self->reader, size);
    if (!start) {
        return;
    }
    ntl_reader own = ntl_reader_of(start, size);
    ntl_decode_initializers(self->catalog, &own, recipient, self->scratch);
    ntl_expect(self->reader, !own.failed);
    const ntl_values_payload *all = self->scratch->bytes.buffer.data;
    for (size_t i = 0; is_sound(self) && i < all->count; i++) {
        write_record(
            self, (ntl_tree_record){NTL_RECORD_INITIALIZER, .initializer = all->initializers[i]});
    }
}

static void get_node(const decoding *self, ntl_writer *removals)
{
    ntl_reader *reader = self->reader;
    ntl_tree_record record = {.kind = NTL_RECORD_ENTITY};
    ntl_id prototype = record.entity.prototype = ntl_decode_prototype(self->catalog, reader);
    if (!prototype) {
        return;
    }
    record.entity.depth = (uint32_t)ntl_get(reader, 4);
    record.entity.name = ntl_get_bool(reader) ? ntl_get_text(reader) : NULL;
    write_record(self, record);
    removals->buffer.size = 0;
    get_removals(self, prototype, removals);
    get_initializers(self, &(ntl_recipient){0, prototype, removals->buffer.data,
                                            removals->buffer.size / sizeof(ntl_id)});
    get_references(self, false);
    for (uint32_t left = ntl_get_count(reader, 2); left && is_sound(self); left--) {
        get_attribute(self);
    }
}

void ntl_decode_tree(ntl_catalog *catalog, ntl_reader *reader, ntl_payload *scratch,
                     ntl_writer *bytes)
{
    decoding self = {catalog, reader, scratch, bytes, 0};
    uint32_t count = ntl_get_count(reader, 4);
    ntl_put(bytes, count, 4);
    self.start = bytes->buffer.size;
    catalog->purpose = NTL_FOR_RELOAD;
    get_globals(&self);
    get_references(&self, true);
    ntl_writer removals = ntl_writer_with(&catalog->context->allocator);
    for (; count && is_sound(&self); count--) {
        self.start = bytes->buffer.size;
        get_node(&self, &removals);
    }
    catalog->purpose = NTL_FOR_LOG;
    bytes->failed |= removals.failed;
    ntl_buffer_free(&removals.buffer);
}
