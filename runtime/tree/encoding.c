#include "tree/encoding.h"

#include "dispatch/values.h"

enum {
    KIND_BYTES = 1,
    NUMBER_BYTES = 4,
    VALUE_BYTES = 8,
    LEAST_ENTITY_BYTES = KIND_BYTES + 3 * NUMBER_BYTES,
    INITIALIZER_HEAD_BYTES = KIND_BYTES + 3 * NUMBER_BYTES
};

/* The first failure sticks. */
typedef struct writer {
    ntl_writer bytes;
    char *error;
    ntl_status status;
} writer;

/* Returns whether all is well so far. */
static bool require(writer *out, bool condition, const char *flaw)
{
    if (!condition && out->status == NTL_OK) {
        out->status = ntl_note(out->error, NTL_INVALID, "%s", flaw);
    }
    return condition && out->status == NTL_OK;
}

static void put(writer *out, uint64_t number, size_t width)
{
    ntl_put(&out->bytes, number, width);
}

static void put_text(writer *out, const char *text)
{
    size_t size = text ? strlen(text) + 1 : 0;
    if (require(out, size <= UINT32_MAX, "a name is too long")) {
        put(out, size, NUMBER_BYTES);
        ntl_put_bytes(&out->bytes, text, size);
    }
}

static void put_place(writer *out, ntl_record_kind kind, ntl_id component, uint32_t offset)
{
    put(out, kind, KIND_BYTES);
    put(out, component, NUMBER_BYTES);
    put(out, offset, NUMBER_BYTES);
}

static void put_initializers(writer *out, const ntl_initializer *initializers, size_t count)
{
    for (size_t i = 0; i < count && require(out, initializers, "the initializers are NULL"); i++) {
        const ntl_initializer *given = &initializers[i];
        if (given->size && !given->value) {
            require(out, false, "an initializer has a size but no value");
            return;
        }
        if (given->size >= sizeof(ntl_growing)) {
            size_t start = out->bytes.buffer.size + INITIALIZER_HEAD_BYTES;
            ntl_put_zeros(&out->bytes, (given->offset - start) % sizeof(uint64_t));
        }
        put_place(out, NTL_RECORD_INITIALIZER, given->component, given->offset);
        put(out, given->size, NUMBER_BYTES);
        ntl_put_bytes(&out->bytes, given->value, given->size);
    }
}

static void put_references(writer *out, const ntl_tree_reference *references, size_t count)
{
    for (size_t i = 0; i < count && require(out, references, "the references are NULL"); i++) {
        put_place(out, NTL_RECORD_REFERENCE, references[i].component, references[i].offset);
        put(out, references[i].target, NUMBER_BYTES);
    }
}

static void put_attribute(writer *out, const ntl_attribute *attribute)
{
    if (!ntl_check_attribute(attribute, out->error)) {
        out->status = NTL_INVALID;
        return;
    }
    put(out, NTL_RECORD_ATTRIBUTE, KIND_BYTES);
    put(out, attribute->kind, KIND_BYTES);
    put_text(out, attribute->name);
    if (attribute->kind == NTL_ATTRIBUTE_STRING) {
        put_text(out, attribute->as.string);
    } else if (attribute->kind == NTL_ATTRIBUTE_BOOL) {
        put(out, attribute->as.boolean, VALUE_BYTES);
    } else {
        /* A float goes as its bits. */
        put(out, attribute->kind ? (uint64_t)attribute->as.integer : 0, VALUE_BYTES);
    }
}

static void put_entity(writer *out, ntl_id prototype, uint32_t depth, const char *name)
{
    put(out, NTL_RECORD_ENTITY, KIND_BYTES);
    put(out, prototype, NUMBER_BYTES);
    put(out, depth, NUMBER_BYTES);
    put_text(out, name);
}

static void put_removal(writer *out, ntl_id component)
{
    put(out, NTL_RECORD_REMOVAL, KIND_BYTES);
    put(out, component, NUMBER_BYTES);
}

static void put_node(writer *out, const ntl_tree_node *node)
{
    require(out, ntl_is_zeroed(node->reserved, sizeof node->reserved),
            "a node's reserved fields must be zero");
    put_entity(out, node->prototype, node->depth, node->name);
    for (size_t i = 0;
         i < node->removal_count && require(out, node->removals, "the removals are NULL"); i++) {
        put_removal(out, node->removals[i]);
    }
    put_initializers(out, node->initializers, node->initializer_count);
    put_references(out, node->references, node->reference_count);
    for (size_t i = 0;
         i < node->attribute_count && require(out, node->attributes, "the attributes are NULL");
         i++) {
        put_attribute(out, &node->attributes[i]);
    }
}

ntl_status ntl_tree_encode(const ntl_tree *tree, ntl_buffer *bytes, char *error)
{
    bytes->allocator = ntl_choose_allocator(bytes->allocator);
    writer out = {{*bytes, false}, error, NTL_OK};
    require(&out, ntl_is_zeroed(tree->reserved, sizeof tree->reserved),
            "the tree's reserved fields must be zero");
    require(&out, tree->node_count <= INT32_MAX, "the tree has more nodes than any world holds");
    put(&out, tree->node_count, NUMBER_BYTES);
    put_initializers(&out, tree->globals, tree->global_count);
    put_references(&out, tree->global_references, tree->global_reference_count);
    for (size_t i = 0; i < tree->node_count && require(&out, tree->nodes, "the nodes are NULL");
         i++) {
        put_node(&out, &tree->nodes[i]);
    }
    *bytes = out.bytes.buffer;
    return out.status == NTL_OK && out.bytes.failed
               ? ntl_note(error, NTL_NO_MEMORY, "%s", ntl_status_text(NTL_NO_MEMORY))
               : out.status;
}

bool ntl_tree_write(ntl_writer *bytes, const ntl_tree_record *record)
{
    char error[NTL_ERROR_BYTES];
    writer out = {*bytes, error, NTL_OK};
    switch (record->kind) {
    case NTL_RECORD_ENTITY:
        put_entity(&out, record->entity.prototype, record->entity.depth, record->entity.name);
        break;
    case NTL_RECORD_REMOVAL:
        put_removal(&out, record->removal);
        break;
    case NTL_RECORD_INITIALIZER:
        put_initializers(&out, &record->initializer, 1);
        break;
    case NTL_RECORD_REFERENCE:
        put_references(&out, &record->reference, 1);
        break;
    case NTL_RECORD_ATTRIBUTE:
        put_attribute(&out, &record->attribute);
        break;
    }
    *bytes = out.bytes;
    return out.status == NTL_OK;
}

static uint32_t take_number(ntl_reader *reader)
{
    return (uint32_t)ntl_get(reader, NUMBER_BYTES);
}

static const char *take_text(ntl_reader *reader)
{
    size_t size = take_number(reader);
    const char *text = size ? (const char *)ntl_take(reader, size) : NULL;
    ntl_expect(reader, !text || memchr(text, 0, size) == text + size - 1);
    return text;
}

static void take_attribute(ntl_reader *reader, ntl_attribute *attribute)
{
    attribute->kind = (ntl_attribute_kind)ntl_get(reader, KIND_BYTES);
    attribute->name = take_text(reader);
    if (attribute->kind == NTL_ATTRIBUTE_STRING) {
        attribute->as.string = take_text(reader);
    } else if (attribute->kind == NTL_ATTRIBUTE_BOOL) {
        attribute->as.boolean = ntl_get(reader, VALUE_BYTES) != 0;
    } else {
        attribute->as.integer = (int64_t)ntl_get(reader, VALUE_BYTES);
    }
}

ntl_tree_reader ntl_tree_begin(const void *bytes, size_t size)
{
    ntl_tree_reader tree = {.bytes = ntl_reader_of(bytes, size)};
    tree.entity_count = ntl_get_count(&tree.bytes, LEAST_ENTITY_BYTES);
    return tree;
}

bool ntl_tree_read(ntl_tree_reader *tree, ntl_tree_record *record)
{
    ntl_reader *reader = &tree->bytes;
    if (!ntl_unread(reader)) {
        return false;
    }
    while (ntl_unread(reader) && !*reader->at) {
        reader->at++;
    }
    *record = (ntl_tree_record){.kind = (ntl_record_kind)ntl_get(reader, KIND_BYTES)};
    switch (record->kind) {
    case NTL_RECORD_ENTITY:
        record->entity.prototype = take_number(reader);
        record->entity.depth = take_number(reader);
        record->entity.name = take_text(reader);
        break;
    case NTL_RECORD_REMOVAL:
        record->removal = take_number(reader);
        break;
    case NTL_RECORD_INITIALIZER:
        record->initializer.component = take_number(reader);
        record->initializer.offset = take_number(reader);
        record->initializer.size = take_number(reader);
        record->initializer.value = ntl_take(reader, record->initializer.size);
        break;
    case NTL_RECORD_REFERENCE:
        record->reference.component = take_number(reader);
        record->reference.offset = take_number(reader);
        record->reference.target = take_number(reader);
        break;
    case NTL_RECORD_ATTRIBUTE:
        take_attribute(reader, &record->attribute);
        break;
    default:
        ntl_expect(reader, false);
        break;
    }
    return !reader->failed;
}
