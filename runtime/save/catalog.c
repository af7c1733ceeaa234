/* Reading a file's own description of its schema. */
#include "save/decode.h"

enum {
    /* Twice what ntlc allows, so that a later one may allow more. */
    MAX_TYPE_DEPTH = 64
};

typedef struct ntl_catalog_block {
    struct ntl_catalog_block *next;
    size_t bytes;
    max_align_t items[];
} ntl_catalog_block;

void *ntl_catalog_allocate(ntl_catalog *catalog, size_t count, size_t size)
{
    size_t bytes = sizeof(ntl_catalog_block) + count * size;
    ntl_catalog_block *block = ntl_allocate_zeroed(&catalog->context->allocator, bytes);
    if (!block) {
        catalog->out_of_memory = true;
        return NULL;
    }
    block->next = catalog->blocks;
    block->bytes = bytes;
    catalog->blocks = block;
    return block->items;
}

void ntl_catalog_release(ntl_catalog *catalog)
{
    ntl_release_decoded(catalog);
    for (ntl_catalog_block *block; (block = catalog->blocks);) {
        catalog->blocks = block->next;
        ntl_release(&catalog->context->allocator, block, block->bytes);
    }
}

/* Reads a count, and makes room for that many. The count is zero after any failure. */
static void *read_array(ntl_catalog *catalog, ntl_reader *reader, uint32_t *count, size_t size)
{
    *count = ntl_get_count(reader, 2);
    void *items = *count ? ntl_catalog_allocate(catalog, *count, size) : NULL;
    *count = ntl_expect(reader, items || !*count) ? *count : 0;
    return items;
}

static void read_type(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, int depth);

static ntl_stored_list read_named_types(ntl_catalog *catalog, ntl_reader *reader, int depth)
{
    ntl_stored_list list;
    list.items = read_array(catalog, reader, &list.count, sizeof *list.items);
    for (uint32_t i = 0; i < list.count; i++) {
        list.items[i].name = ntl_get_text(reader);
        read_type(catalog, reader, &list.items[i], depth);
    }
    return list;
}

/* The bytes of each value, or zero if that varies. */
static uint64_t measure(const ntl_stored *stored)
{
    uint64_t sum = 0;
    switch (stored->kind) {
    case NTL_KIND_BOOL:
        return 1;
    case NTL_KIND_PROTOTYPE:
    case NTL_KIND_ENUM:
        return 4;
    case NTL_KIND_ARRAY:
        return (uint64_t)stored->count * stored->parts->fixed_bytes;
    case NTL_KIND_STRUCT:
        for (uint32_t i = 0; i < stored->count; i++) {
            if (!stored->parts[i].fixed_bytes && !stored->parts[i].is_empty) {
                return 0;
            }
            sum += stored->parts[i].fixed_bytes;
        }
        return sum;
    default:
        return ntl_width_of(stored->kind) * ntl_lanes_of(stored->kind);
    }
}

static void read_item_names(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *array)
{
    ntl_stored_enum *names = ntl_catalog_allocate(catalog, 1, sizeof *names);
    if (ntl_expect(reader, names) && names) {
        names->members = read_array(catalog, reader, &names->count, sizeof *names->members);
        for (uint32_t i = 0; i < names->count; i++) {
            names->members[i].name = ntl_get_text(reader);
        }
        array->enumeration = names;
        array->count = names->count;
    }
}

static void read_parts(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, int depth)
{
    bool is_map = stored->kind == NTL_KIND_MAP;
    stored->parts = ntl_catalog_allocate(catalog, 1 + is_map, sizeof *stored->parts);
    if (!ntl_expect(reader, stored->parts) || !stored->parts) {
        return;
    }
    read_type(catalog, reader, stored->parts, depth + 1);
    stored->is_empty = stored->kind == NTL_KIND_ARRAY && stored->parts->is_empty;
    if (is_map) {
        stored->parts->name = "key";
        ntl_expect(reader, !stored->parts->parts && !stored->parts->is_empty);
        read_type(catalog, reader, &stored->parts[1], depth + 1);
    }
}

static void read_type(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored, int depth)
{
    uint64_t kind = ntl_get(reader, 1);
    stored->is_families = kind & NTL_FAMILIES_MARK;
    kind &= ~(uint64_t)NTL_FAMILIES_MARK;
    bool has_index = kind == NTL_KIND_ARRAY + NTL_INDEX_MARK;
    kind = has_index ? NTL_KIND_ARRAY : kind;
    if (!ntl_expect(reader, kind <= NTL_KIND_MESSAGE && depth < MAX_TYPE_DEPTH)) {
        return;
    }
    stored->kind = (ntl_kind)kind;
    if (kind == NTL_KIND_ENUM) {
        uint32_t index = ntl_get_below(reader, catalog->enum_count);
        stored->enumeration = reader->failed ? NULL : &catalog->enums[index];
    } else if (kind == NTL_KIND_STRUCT) {
        ntl_stored_list fields = read_named_types(catalog, reader, depth + 1);
        stored->parts = fields.items;
        stored->count = fields.count;
        stored->is_empty = true;
        for (uint32_t i = 0; i < fields.count; i++) {
            stored->is_empty &= fields.items[i].is_empty;
        }
    } else if (kind == NTL_KIND_ARRAY || kind == NTL_KIND_LIST) {
        if (has_index) {
            read_item_names(catalog, reader, stored);
        } else {
            stored->count = (uint32_t)ntl_get(reader, 4);
        }
        ntl_expect(reader, stored->count);
        read_parts(catalog, reader, stored, depth);
    } else if (kind == NTL_KIND_GROWING_LIST || kind == NTL_KIND_MAP) {
        read_parts(catalog, reader, stored, depth);
    } else if (kind == NTL_KIND_MESSAGE) {
        stored->messages = &catalog->messages;
    }
    uint64_t bytes = reader->failed ? 0 : measure(stored);
    stored->fixed_bytes = bytes <= UINT32_MAX ? (uint32_t)bytes : 0;
}

void ntl_catalog_read_type(ntl_catalog *catalog, ntl_reader *reader, ntl_stored *stored)
{
    read_type(catalog, reader, stored, 0);
}

static ntl_stored_list read_records(ntl_catalog *catalog, ntl_reader *reader)
{
    ntl_stored_list list = read_named_types(catalog, reader, 0);
    for (uint32_t i = 0; i < list.count; i++) {
        ntl_expect(reader, list.items[i].kind == NTL_KIND_STRUCT);
    }
    return list;
}

static void read_enums(ntl_catalog *catalog, ntl_reader *reader)
{
    catalog->enums = read_array(catalog, reader, &catalog->enum_count, sizeof *catalog->enums);
    for (uint32_t i = 0; i < catalog->enum_count; i++) {
        ntl_stored_enum *own = &catalog->enums[i];
        own->members = read_array(catalog, reader, &own->count, sizeof *own->members);
        for (uint32_t j = 0; j < own->count; j++) {
            own->members[j].name = ntl_get_text(reader);
            own->members[j].value = (int32_t)(uint32_t)ntl_get(reader, 4);
        }
    }
}

/* Until they are matched, a prototype's parts are indexes of stored components. */
static ntl_stored_prototype *read_prototypes(ntl_catalog *catalog, ntl_reader *reader,
                                             uint32_t *count, bool have_children)
{
    ntl_stored_prototype *all = read_array(catalog, reader, count, sizeof *all);
    for (uint32_t i = 0; i < *count; i++) {
        ntl_stored_prototype *own = &all[i];
        own->name = ntl_get_text(reader);
        own->parts = read_array(catalog, reader, &own->part_count, sizeof *own->parts);
        for (uint32_t j = 0; j < own->part_count; j++) {
            own->parts[j] = ntl_get_below(reader, catalog->components.count);
        }
        if (have_children) {
            own->children = read_prototypes(catalog, reader, &own->child_count, false);
        }
    }
    return all;
}

static void read_families(ntl_catalog *catalog, ntl_reader *reader)
{
    catalog->family_count = ntl_get_below(reader, NTL_FAMILY_BITS + 1);
    for (uint32_t i = 0; i < catalog->family_count; i++) {
        catalog->family_names[i] = ntl_get_text(reader);
    }
}

ntl_status ntl_refuse_nonsense(ntl_context *context)
{
    return ntl_refuse(context, NTL_DAMAGED,
                      "it is damaged: its checksum is right, but its contents make no sense");
}

void ntl_catalog_read_heading(ntl_catalog *catalog, ntl_reader *reader)
{
    catalog->version = 1;
    if (ntl_unread(reader) && *reader->at == NTL_SCHEMA_MARK) {
        ntl_take(reader, 1);
        catalog->version = (uint32_t)ntl_get(reader, 1);
        ntl_expect(reader, catalog->version == NTL_SCHEMA_VERSION);
    }
    catalog->assembly = ntl_get_text(reader);
    uint32_t mod_count = catalog->version > 1 ? ntl_get_count(reader, 2) : 0;
    const unsigned char *mods = reader->at;
    for (uint32_t i = 0; i < mod_count; i++) {
        ntl_expect(reader, *ntl_get_text(reader) != '\0');
    }
    catalog->mods = (const char *)mods;
    catalog->mod_bytes = reader->failed ? 0 : (size_t)(reader->at - mods);
}

ntl_status ntl_catalog_read(ntl_catalog *catalog, ntl_context *context, ntl_purpose purpose,
                            ntl_reader *reader)
{
    *catalog = (ntl_catalog){.context = context, .purpose = purpose};
    ntl_catalog_read_heading(catalog, reader);
    if (!reader->failed && strcmp(catalog->assembly, context->schema->assembly) != 0) {
        return ntl_refuse(context, NTL_MISMATCH,
                          "it is from another game: its assembly is '%.200s', not '%.200s'",
                          catalog->assembly, context->schema->assembly);
    }
    read_enums(catalog, reader);
    catalog->components = read_records(catalog, reader);
    catalog->messages = read_records(catalog, reader);
    catalog->prototypes =
        read_prototypes(catalog, reader, &catalog->prototype_count, catalog->version > 1);
    catalog->globals.name = "globals";
    read_type(catalog, reader, &catalog->globals, 0);
    ntl_expect(reader, catalog->globals.kind == NTL_KIND_STRUCT);
    if (purpose == NTL_FOR_LOG || catalog->version > 1) {
        read_families(catalog, reader);
    }
    if (purpose == NTL_FOR_LOG) {
        catalog->functions = read_named_types(catalog, reader, 0);
    }
    if (!reader->failed) {
        ntl_catalog_match(catalog);
    }
    if (catalog->out_of_memory) {
        return ntl_refuse_plainly(context, NTL_NO_MEMORY);
    }
    return reader->failed ? ntl_refuse_nonsense(context) : NTL_OK;
}
