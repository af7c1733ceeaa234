/* A tile layer's cells, from any of their encodings into sorted chunks. */
#include "reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

/* It turns hexagonal tiles, and Tiled leaves it set in a map that once had them. */
#define HEXAGONAL_BIT UINT32_C(0x10000000)

typedef struct block {
    int32_t x, y, width, height;
    size_t count;
    unsigned char *bytes; /* four for each cell, the lowest first */
} block;

typedef struct chunk_set {
    json_t *places; /* in the list, by coordinates */
    Std_MapChunk **chunks;
    size_t count, capacity;
} chunk_set;

static void read_list(ntl_tiled_reader *reader, const json_t *list, const block *cells)
{
    if (json_array_size(list) != cells->count) {
        ntl_tiled_fail(reader, "it has %zu cells, and should have %d by %d", json_array_size(list),
                       (int)cells->width, (int)cells->height);
    }
    for (size_t i = 0; i < cells->count && !reader->failed; i++) {
        const json_t *item = json_array_get(list, i);
        double number = json_number_value(item);
        if (!json_is_number(item) || number < 0 || number > UINT32_MAX ||
            number != (double)(uint32_t)number) {
            ntl_tiled_fail(reader, "item %zu of its data is not a tile's id", i + 1);
            return;
        }
        for (size_t j = 0; j < 4; j++) {
            cells->bytes[4 * i + j] = (unsigned char)((uint32_t)number >> 8 * j);
        }
    }
}

static size_t decode_base64(ntl_tiled_reader *reader, const char *text, unsigned char *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t size = 0;
    uint32_t bits = 0;
    unsigned held = 0;
    for (; *text; text++) {
        const char *digit = strchr(digits, *text);
        if (digit) {
            bits = bits << 6 | (uint32_t)(digit - digits);
            held += 6;
        } else if (!strchr(" \t\r\n", *text)) {
            break;
        }
        if (held >= 8) {
            held -= 8;
            bytes[size++] = (unsigned char)(bits >> held);
        }
    }
    if (text[strspn(text, "= \t\r\n")]) {
        ntl_tiled_fail(reader, "its data is not base64");
    }
    return size;
}

/* There is room for the cells and no more, whatever the stream would give. */
static void inflate_cells(ntl_tiled_reader *reader, const unsigned char *bytes, size_t size,
                          const block *cells)
{
    const int either_header = 32;
    z_stream stream = {.next_in = bytes,
                       .avail_in = (uInt)size,
                       .next_out = cells->bytes,
                       .avail_out = (uInt)(4 * cells->count)};
    int status = inflateInit2(&stream, MAX_WBITS + either_header);
    if (status == Z_OK) {
        status = inflate(&stream, Z_FINISH);
        inflateEnd(&stream);
    }
    if (status == Z_MEM_ERROR) {
        ntl_tiled_fail(reader, "out of memory");
    } else if (status != Z_STREAM_END && status != Z_BUF_ERROR) {
        ntl_tiled_fail(reader, "its compressed data is damaged");
    } else if (status != Z_STREAM_END || stream.avail_out) {
        ntl_tiled_fail(reader, "its compressed data does not hold %d by %d cells",
                       (int)cells->width, (int)cells->height);
    }
}

static void read_text(ntl_tiled_reader *reader, const json_t *text, bool is_compressed,
                      const block *cells)
{
    unsigned char *bytes = malloc(json_string_length(text) + 1);
    if (!bytes) {
        ntl_tiled_fail(reader, "out of memory");
        return;
    }
    size_t size = decode_base64(reader, json_string_value(text), bytes);
    if (is_compressed) {
        inflate_cells(reader, bytes, size, cells);
    } else if (size == 4 * cells->count) {
        memcpy(cells->bytes, bytes, size);
    } else {
        ntl_tiled_fail(reader, "its data does not hold %d by %d cells", (int)cells->width,
                       (int)cells->height);
    }
    free(bytes);
}

static Std_MapChunk *chunk_at(ntl_tiled_reader *reader, chunk_set *set, int32_t x, int32_t y)
{
    char key[32];
    snprintf(key, sizeof key, "%d,%d", (int)x, (int)y);
    const json_t *place = json_object_get(set->places, key);
    if (place && set->chunks) {
        return set->chunks[json_integer_value(place)];
    }
    if (!set->chunks || set->count == set->capacity) {
        set->capacity = set->capacity ? 2 * set->capacity : 64;
        Std_MapChunk **more = realloc(set->chunks, set->capacity * sizeof(Std_MapChunk *));
        if (!more) {
            ntl_tiled_fail(reader, "out of memory");
            return NULL;
        }
        set->chunks = more;
    }
    Std_MapChunk *chunk = ntl_tiled_allocate(reader, 1, sizeof *chunk);
    if (!chunk || json_object_set_new(set->places, key, json_integer((json_int_t)set->count))) {
        ntl_tiled_fail(reader, "out of memory");
        return NULL;
    }
    chunk->X = x;
    chunk->Y = y;
    return set->chunks[set->count++] = chunk;
}

static void store(ntl_tiled_reader *reader, const block *cells, chunk_set *set)
{
    Std_MapChunk *chunk = NULL;
    uint32_t checked = 0;
    for (size_t i = 0; i < cells->count && !reader->failed; i++) {
        const unsigned char *bytes = cells->bytes + 4 * i;
        uint32_t cell = (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                        (uint32_t)bytes[3] << 24;
        uint32_t id = cell & NTL_TILE_ID_BITS;
        if (!id) {
            continue;
        }
        int32_t x = cells->x + (int32_t)(i % (size_t)cells->width);
        int32_t y = cells->y + (int32_t)(i / (size_t)cells->width);
        if (id != checked && !ntl_tile_of(&reader->result.Contents, id).tileset) {
            ntl_tiled_fail(reader, "the cell %d, %d has the tile %u, which is in no tileset",
                           (int)x, (int)y, (unsigned)id);
        }
        checked = id;
        if (!chunk || chunk->X != ntl_chunk_of(x) || chunk->Y != ntl_chunk_of(y)) {
            chunk = chunk_at(reader, set, ntl_chunk_of(x), ntl_chunk_of(y));
        }
        if (chunk) {
            const int32_t last = NTL_CHUNK_SIDE - 1;
            chunk->Cells[(y & last) * NTL_CHUNK_SIDE + (x & last)] = cell & ~HEXAGONAL_BIT;
        }
    }
}

static void read_block(ntl_tiled_reader *reader, const json_t *json, bool is_compressed,
                       chunk_set *set)
{
    const int32_t most = NTL_TILEMAP_MAX_COORDINATE;
    block cells = {0};
    cells.x = ntl_tiled_integer(reader, json, "x", -most, most);
    cells.y = ntl_tiled_integer(reader, json, "y", -most, most);
    cells.width = ntl_tiled_integer(reader, json, "width", 0, most - cells.x);
    cells.height = ntl_tiled_integer(reader, json, "height", 0, most - cells.y);
    if ((int64_t)cells.width * cells.height > NTL_TILEMAP_MAX_CELLS - (int64_t)reader->cells) {
        ntl_tiled_fail(reader, "a map's layers may have %d cells in all", NTL_TILEMAP_MAX_CELLS);
    }
    if (reader->failed) {
        return;
    }
    cells.count = (size_t)cells.width * (size_t)cells.height;
    reader->cells += cells.count;
    cells.bytes = calloc(cells.count + 1, 4);
    const json_t *data = json_object_get(json, "data");
    if (!cells.bytes) {
        ntl_tiled_fail(reader, "out of memory");
        return;
    }
    if (json_is_array(data)) {
        read_list(reader, data, &cells);
    } else if (json_is_string(data)) {
        read_text(reader, data, is_compressed, &cells);
    } else {
        ntl_tiled_fail(reader, "\"data\" must be a list of tiles, or base64");
    }
    store(reader, &cells, set);
    free(cells.bytes);
}

static int compare_chunks(const void *a, const void *b)
{
    const Std_MapChunk *first = *(Std_MapChunk *const *)a;
    const Std_MapChunk *second = *(Std_MapChunk *const *)b;
    int order = ntl_order_of(first->Y, second->Y);
    return order ? order : ntl_order_of(first->X, second->X);
}

void ntl_tiled_read_cells(ntl_tiled_reader *reader, const json_t *json, Std_MapLayer *layer)
{
    static const char *const encodings[] = {"csv", "base64", NULL};
    static const char *const compressions[] = {"", "zlib", "gzip", NULL};
    ntl_tiled_choice(reader, json, "encoding", encodings);
    bool is_compressed = ntl_tiled_choice(reader, json, "compression", compressions) != 0;
    chunk_set set = {.places = json_object()};
    const json_t *blocks = ntl_tiled_objects(reader, json, "chunks");
    if (!blocks) {
        read_block(reader, json, is_compressed, &set);
    }
    for (size_t i = 0; i < json_array_size(blocks) && !reader->failed; i++) {
        read_block(reader, json_array_get(blocks, i), is_compressed, &set);
    }
    Std_MapChunk *chunks = set.count ? ntl_tiled_allocate(reader, set.count, sizeof *chunks) : NULL;
    if (chunks) {
        qsort(set.chunks, set.count, sizeof(Std_MapChunk *), compare_chunks);
        for (size_t i = 0; i < set.count; i++) {
            chunks[i] = *set.chunks[i];
        }
        layer->Chunks = (ntl_list_Std_MapChunk){.count = (uint32_t)set.count, .items = chunks};
    }
    free(set.chunks);
    json_decref(set.places);
}
