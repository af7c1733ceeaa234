/* From solid tiles to the chains of a TerrainShape.
 *
 * Each shape gives its sides, clockwise and on whole pixels. Along each line, sides that run
 * against each other cancel and those that follow each other join, which leaves only the outline.
 */
#include "fields.h"
#include "state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* So that a product of two coordinates fits in 64 bits. */
    FURTHEST = 1 << 29,
    MOST_LIST_BYTES = NTL_TILEMAP_MAX_MEMORY
};

/* Only sides of one kind are joined. */
typedef enum side_kind {
    WALL,
    LINE,
    LEDGE
} side_kind;

typedef struct point {
    int32_t x, y;
} point;

/* Where a side begins or ends on its line. */
typedef struct mark {
    int32_t kind;
    int32_t change; /* in how many sides run along `way`, less those against it */
    point way;      /* the shortest whole step, rightwards or else down */
    int64_t line;
    point at;
} mark;

typedef struct side {
    int32_t kind;
    point from, to;
    bool is_used;
    bool is_reached; /* another ends where it begins */
} side;

/* The cells of a chunk that are solid all over, in any layer of that offset. */
typedef struct mask {
    point offset, chunk;
    uint16_t rows[NTL_CHUNK_SIDE];
} mask;

/* As std/shapes.ntl declares TerrainChain. */
typedef struct chain {
    ntl_growing Points;
    bool Loop, OneWay;
} chain;

typedef struct list {
    void *items;
    size_t count, capacity;
} list;

typedef struct tracer {
    const Std_MapContents *contents;
    list masks, marks, sides, points, chains;
    bool failed;
} tracer;

static void add(tracer *self, list *to, const void *item, size_t size)
{
    if (to->count == to->capacity) {
        size_t capacity = to->capacity ? 2 * to->capacity : 64;
        void *items = !self->failed && capacity <= MOST_LIST_BYTES / size
                          ? realloc(to->items, capacity * size)
                          : NULL;
        if (!items) {
            self->failed = true;
            return;
        }
        to->items = items;
        to->capacity = capacity;
    }
    memcpy((char *)to->items + to->count++ * size, item, size);
}

static void sort(const list *items, size_t size, int (*compare)(const void *, const void *))
{
    if (items->count) {
        qsort(items->items, items->count, size, compare);
    }
}

static int compare_points(point a, point b)
{
    return a.y != b.y ? ntl_order_of(a.y, b.y) : ntl_order_of(a.x, b.x);
}

static int32_t whole(double value)
{
    return (int32_t)fmin(fmax(floor(value + 0.5), -FURTHEST), FURTHEST);
}

static point corner_of(const tracer *self, point offset, point chunk, int x, int y)
{
    ntl_vec2 size = self->contents->TileSize;
    return (point){whole(offset.x + ((double)chunk.x * NTL_CHUNK_SIDE + x) * size.x),
                   whole(offset.y + ((double)chunk.y * NTL_CHUNK_SIDE + y) * size.y)};
}

static void add_side(tracer *self, side_kind kind, point from, point to)
{
    point way = {to.x - from.x, to.y - from.y};
    int32_t divisor = abs(way.x);
    for (int32_t rest = abs(way.y); rest;) {
        int32_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    if (!divisor || (kind == LEDGE && way.x <= 0)) {
        return;
    }
    divisor = way.x < 0 || (way.x == 0 && way.y < 0) ? -divisor : divisor;
    way = (point){way.x / divisor, way.y / divisor};
    int64_t line = (int64_t)way.x * from.y - (int64_t)way.y * from.x;
    add(self, &self->marks, &(mark){(int32_t)kind, 1, way, line, from}, sizeof(mark));
    add(self, &self->marks, &(mark){(int32_t)kind, -1, way, line, to}, sizeof(mark));
}

/* Where a corner of a tile's shape lies in its cell. */
static point place_corner(const tracer *self, const ntl_tile *tile, uint32_t flips, ntl_vec2 at)
{
    ntl_vec4 box = ntl_tile_box(self->contents, tile, flips);
    double x = (double)at.x / tile->region.z;
    double y = (double)at.y / tile->region.w;
    double across = flips & Std_TileFlip_Diagonal ? y : x;
    double down = flips & Std_TileFlip_Diagonal ? x : y;
    return (point){whole(box.x + box.z * (flips & Std_TileFlip_X ? 1 - across : across)),
                   whole(box.y + box.w * (flips & Std_TileFlip_Y ? 1 - down : down))};
}

static void add_shape(tracer *self, const ntl_tile *tile, uint32_t flips,
                      const Std_MapTileShape *shape, point corner, bool is_one_way, bool is_covered)
{
    size_t count = shape->Points.count;
    const ntl_vec2 *points = shape->Points.items;
    ntl_vec2 size = self->contents->TileSize;
    double direction = 0;
    for (size_t i = 0; i < count; i++) {
        point a = place_corner(self, tile, flips, points[i]);
        point b = place_corner(self, tile, flips, points[(i + 1) % count]);
        /* A polygon is to run clockwise, and a line from left to right. */
        direction += shape->Closed   ? (double)a.x * b.y - (double)b.x * a.y
                     : i + 1 < count ? (double)b.x - a.x
                                     : 0;
        is_covered &= a.x >= 0 && a.y >= 0 && (float)a.x <= size.x && (float)a.y <= size.y;
    }
    side_kind kind = is_one_way ? LEDGE : shape->Closed ? WALL : LINE;
    for (size_t i = 0; !is_covered && i + !shape->Closed < count; i++) {
        point a = place_corner(self, tile, flips, points[i]);
        point b = place_corner(self, tile, flips, points[(i + 1) % count]);
        a = (point){whole((double)corner.x + a.x), whole((double)corner.y + a.y)};
        b = (point){whole((double)corner.x + b.x), whole((double)corner.y + b.y)};
        add_side(self, kind, direction < 0 ? b : a, direction < 0 ? a : b);
    }
}

static bool is_whole_cell(const tracer *self, const ntl_tile *tile, uint32_t flips,
                          const Std_MapTileShape *shape)
{
    ntl_vec2 size = self->contents->TileSize;
    unsigned corners = 0;
    for (size_t i = 0; shape->Closed && shape->Points.count == 4 && i < 4; i++) {
        point at = place_corner(self, tile, flips, shape->Points.items[i]);
        if ((!at.x || (float)at.x == size.x) && (!at.y || (float)at.y == size.y)) {
            corners |= 1U << ((at.x != 0) + 2 * (at.y != 0));
        }
    }
    return corners == 15;
}

typedef enum filling {
    EMPTY,
    FULL,
    TOP,
    SHAPED
} filling;

static filling filling_of(const tracer *self, const Std_MapLayer *layer, uint32_t cell)
{
    ntl_tile tile = ntl_tile_of(self->contents, cell);
    const Std_MapTile *details = tile.details;
    if (!tile.tileset || (layer->Solidity != Std_MapSolidity_All && !(details && details->Solid))) {
        return EMPTY;
    }
    if (!details || !details->Shapes.count) {
        return layer->OneWay || (details && details->OneWay) ? TOP : FULL;
    }
    const Std_MapTileShape *shape = details->Shapes.items;
    return details->Shapes.count == 1 && !layer->OneWay && !shape->OneWay &&
                   is_whole_cell(self, &tile, cell >> NTL_TILE_FLIP_SHIFT, shape)
               ? FULL
               : SHAPED;
}

static int compare_masks(const void *a, const void *b)
{
    const mask *first = a;
    const mask *second = b;
    int order = compare_points(first->offset, second->offset);
    return order ? order : compare_points(first->chunk, second->chunk);
}

/* An empty one if there is none. */
static mask mask_at(const tracer *self, point offset, int64_t x, int64_t y)
{
    mask key = {.offset = offset, .chunk = {whole((double)x), whole((double)y)}};
    const mask *found = self->masks.count ? bsearch(&key, self->masks.items, self->masks.count,
                                                    sizeof key, compare_masks)
                                          : NULL;
    return found ? *found : key;
}

static void mask_chunk(tracer *self, const Std_MapLayer *layer, const Std_MapChunk *chunk,
                       point offset)
{
    mask own = {.offset = offset, .chunk = {chunk->X, chunk->Y}};
    uint32_t latest = 0;
    bool is_full = false;
    for (int i = 0; i < NTL_CHUNK_SIDE * NTL_CHUNK_SIDE; i++) {
        if (chunk->Cells[i] != latest) {
            latest = chunk->Cells[i];
            is_full = filling_of(self, layer, latest) == FULL;
        }
        own.rows[i / NTL_CHUNK_SIDE] |= (uint16_t)(is_full << i % NTL_CHUNK_SIDE);
    }
    add(self, &self->masks, &own, sizeof own);
}

static void merge_masks(tracer *self)
{
    sort(&self->masks, sizeof(mask), compare_masks);
    mask *masks = self->masks.items;
    size_t kept = 0;
    for (size_t i = 0; i < self->masks.count; i++) {
        if (kept && compare_masks(&masks[kept - 1], &masks[i]) == 0) {
            for (int y = 0; y < NTL_CHUNK_SIDE; y++) {
                masks[kept - 1].rows[y] |= masks[i].rows[y];
            }
        } else {
            masks[kept++] = masks[i];
        }
    }
    self->masks.count = kept;
}

static void outline_mask(tracer *self, const mask *own)
{
    const int last = NTL_CHUNK_SIDE - 1;
    point at = own->chunk;
    mask above = mask_at(self, own->offset, at.x, (int64_t)at.y - 1);
    mask below = mask_at(self, own->offset, at.x, (int64_t)at.y + 1);
    mask left = mask_at(self, own->offset, (int64_t)at.x - 1, at.y);
    mask right = mask_at(self, own->offset, (int64_t)at.x + 1, at.y);
    for (int y = 0; y <= last; y++) {
        unsigned row = own->rows[y];
        /* Clockwise from the top: the cells whose neighbor on that side is not solid. */
        const unsigned bare[4] = {row & ~(unsigned)(y ? own->rows[y - 1] : above.rows[last]),
                                  row & ~(row >> 1 | (unsigned)right.rows[y] << last),
                                  row & ~(unsigned)(y < last ? own->rows[y + 1] : below.rows[0]),
                                  row & ~(row << 1 | (unsigned)left.rows[y] >> last)};
        static const point steps[5] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
        for (int i = 0; i < 4; i++) {
            for (int x = 0; bare[i] >> x; x++) {
                if (bare[i] >> x & 1) {
                    add_side(
                        self, WALL,
                        corner_of(self, own->offset, at, x + steps[i].x, y + steps[i].y),
                        corner_of(self, own->offset, at, x + steps[i + 1].x, y + steps[i + 1].y));
                }
            }
        }
    }
}

static void outline_shapes(tracer *self, const Std_MapLayer *layer, const Std_MapChunk *chunk,
                           point offset)
{
    mask full = mask_at(self, offset, chunk->X, chunk->Y);
    uint32_t cell = 0;
    filling fill = EMPTY;
    for (int i = 0; i < NTL_CHUNK_SIDE * NTL_CHUNK_SIDE && !self->failed; i++) {
        if (chunk->Cells[i] != cell) {
            cell = chunk->Cells[i];
            fill = filling_of(self, layer, cell);
        }
        int x = i % NTL_CHUNK_SIDE;
        int y = i / NTL_CHUNK_SIDE;
        bool is_covered = full.rows[y] >> x & 1;
        if (fill == TOP && !is_covered) {
            add_side(self, LEDGE, corner_of(self, offset, full.chunk, x, y),
                     corner_of(self, offset, full.chunk, x + 1, y));
        } else if (fill == SHAPED) {
            ntl_tile tile = ntl_tile_of(self->contents, cell);
            for (size_t j = 0; j < tile.details->Shapes.count; j++) {
                const Std_MapTileShape *shape = &tile.details->Shapes.items[j];
                add_shape(self, &tile, cell >> NTL_TILE_FLIP_SHIFT, shape,
                          corner_of(self, offset, full.chunk, x, y), layer->OneWay || shape->OneWay,
                          is_covered);
            }
        }
    }
}

static void visit_chunks(tracer *self,
                         void (*visit)(tracer *, const Std_MapLayer *, const Std_MapChunk *, point))
{
    for (size_t i = 0; i < self->contents->Layers.count; i++) {
        const Std_MapLayer *layer = &self->contents->Layers.items[i];
        point offset = {whole(layer->Offset.x), whole(layer->Offset.y)};
        for (size_t j = 0; layer->Solidity != Std_MapSolidity_None && j < layer->Chunks.count;
             j++) {
            visit(self, layer, &layer->Chunks.items[j], offset);
        }
    }
}

static int compare_marks(const void *a, const void *b)
{
    const mark *first = a;
    const mark *second = b;
    int order = ntl_order_of(first->kind, second->kind);
    order = order ? order : compare_points(first->way, second->way);
    order = order ? order : ntl_order_of(first->line, second->line);
    order = order ? order : ntl_order_of(first->at.x, second->at.x);
    return order ? order : ntl_order_of(first->at.y, second->at.y);
}

static void cancel_sides(tracer *self)
{
    sort(&self->marks, sizeof(mark), compare_marks);
    const mark *marks = self->marks.items;
    point since = {0};
    int32_t running = 0;
    int32_t next = 0;
    for (size_t i = 0; i < self->marks.count; i++) {
        next += marks[i].change;
        if (i + 1 < self->marks.count && compare_marks(&marks[i], &marks[i + 1]) == 0) {
            continue;
        }
        /* Walls that overlap are kept twice, so that every loop still closes. */
        int32_t count = marks[i].kind == WALL ? next : ntl_order_of(next, 0);
        if (count != running) {
            const side found = {.kind = marks[i].kind,
                                .from = running > 0 ? since : marks[i].at,
                                .to = running > 0 ? marks[i].at : since};
            for (int32_t j = 0; j < abs(running) && !self->failed; j++) {
                add(self, &self->sides, &found, sizeof found);
            }
            running = count;
            since = marks[i].at;
        }
    }
}

static int compare_starts(const side *a, int32_t kind, point at)
{
    return a->kind != kind ? ntl_order_of(a->kind, kind) : compare_points(a->from, at);
}

static int compare_sides(const void *a, const void *b)
{
    const side *second = b;
    int order = compare_starts(a, second->kind, second->from);
    return order ? order : compare_points(((const side *)a)->to, second->to);
}

/* It grows as the turn from one side into the next goes from left to right. */
static double turn_between(const side *a, const side *b)
{
    point in = {a->to.x - a->from.x, a->to.y - a->from.y};
    point out = {b->to.x - b->from.x, b->to.y - b->from.y};
    double cross = (double)((int64_t)in.x * out.y - (int64_t)in.y * out.x);
    double dot = (double)((int64_t)in.x * out.x + (int64_t)in.y * out.y);
    double size = 1 - dot / (fabs(cross) + fabs(dot));
    return cross < 0 ? -size : size;
}

/* Taking the sharpest right turn keeps blocks that touch at a corner apart. */
static side *next_side(const tracer *self, const side *last, const side *first)
{
    side *sides = self->sides.items;
    size_t low = 0;
    size_t high = self->sides.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_starts(&sides[middle], last->kind, last->to) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    side *best = NULL;
    for (; low < self->sides.count && !compare_starts(&sides[low], last->kind, last->to); low++) {
        side *other = &sides[low];
        if ((!other->is_used || other == first) &&
            (!best || turn_between(last, other) > turn_between(last, best))) {
            best = other;
        }
    }
    return best;
}

static void add_point(tracer *self, point at)
{
    add(self, &self->points, &(ntl_vec2){(float)at.x, (float)at.y}, sizeof(ntl_vec2));
}

static void follow(tracer *self, side *first)
{
    size_t before = self->points.count;
    side *last = first;
    side *next = first;
    do {
        last = next;
        last->is_used = true;
        add_point(self, last->from);
        next = next_side(self, last, first);
    } while (next && next != first);
    if (!next) {
        add_point(self, last->to);
    }
    const chain found = {.Points.count = (uint32_t)(self->points.count - before),
                         .Loop = next != NULL,
                         .OneWay = first->kind == LEDGE};
    add(self, &self->chains, &found, sizeof found);
}

static void link_sides(tracer *self)
{
    sort(&self->sides, sizeof(side), compare_sides);
    side *sides = self->sides.items;
    for (size_t i = 0; i < self->sides.count; i++) {
        side *next = sides[i].kind == WALL ? NULL : next_side(self, &sides[i], NULL);
        if (next) {
            next->is_reached = true;
        }
    }
    /* An open chain has to be followed from its first side. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < self->sides.count; i++) {
            if (!sides[i].is_used && (pass || !sides[i].is_reached)) {
                follow(self, &sides[i]);
            }
        }
    }
    ntl_vec2 *points = self->points.items;
    chain *chains = self->chains.items;
    for (size_t i = 0; !self->failed && i < self->chains.count; i++) {
        chains[i].Points.items = points;
        points += chains[i].Points.count;
    }
}

static bool is_at(const ntl_type *type, const char *name, ntl_kind kind, size_t offset)
{
    const ntl_field *field = ntl_find_field(type, name);
    return field && field->type->kind == kind && field->offset == offset;
}

static bool holds_chains(const ntl_field *field)
{
    const ntl_type *type = field->type->element;
    return field->type->kind == NTL_KIND_GROWING_LIST && type->size == sizeof(chain) &&
           type->count == 3 && is_at(type, "Points", NTL_KIND_GROWING_LIST, 0) &&
           ntl_find_field(type, "Points")->type->element->kind == NTL_KIND_VEC2 &&
           is_at(type, "Loop", NTL_KIND_BOOL, offsetof(chain, Loop)) &&
           is_at(type, "OneWay", NTL_KIND_BOOL, offsetof(chain, OneWay));
}

static void store_chains(ntl_context *context, ntl_entity entity, ntl_id terrain,
                         const ntl_field *field, const list *chains)
{
    const ntl_growing value = {.count = (uint32_t)chains->count, .items = chains->items};
    if (!ntl_context_alive(context, entity) ||
        (!chains->count && !ntl_context_peek(context, entity, terrain))) {
        return;
    }
    ntl_tiled_values values = {.schema = ntl_context_schema(context)};
    if (!ntl_context_peek(context, entity, ntl_find_id(values.schema, "RigidBody"))) {
        ntl_tiled_make_static(&values);
    }
    ntl_tiled_set(&values, "TerrainShape", field->name, NTL_KIND_GROWING_LIST, &value);
    if (values.failed ||
        ntl_context_add(context, entity, values.initializers, values.count, NULL)) {
        ntl_context_fail(context, "the map has no outlines: %s",
                         values.failed ? values.error : ntl_context_error(context));
    }
    ntl_tiled_values_free(&values);
}

void Std_tilemap_trace_outlines(ntl_context *context, ntl_entity entity, Std_TileMap *self,
                                Std_MapTraceOutlines *message)
{
    (void)message;
    const ntl_schema *schema = ntl_context_schema(context);
    if (!ntl_tiled_checked_state(context) || !self->NeedsOutlines) {
        return;
    }
    self->NeedsOutlines = false;
    ntl_id terrain = ntl_find_id(schema, "TerrainShape");
    const ntl_field *field = ntl_find_field(ntl_type_of(schema, terrain), "Chains");
    if (!field) {
        return;
    }
    if (!holds_chains(field)) {
        ntl_context_fail(context, "TerrainChain is not as std/shapes.ntl declares it");
        return;
    }
    tracer work = {.contents = &self->Contents};
    visit_chunks(&work, mask_chunk);
    merge_masks(&work);
    for (size_t i = 0; i < work.masks.count && !work.failed; i++) {
        outline_mask(&work, (const mask *)work.masks.items + i);
    }
    visit_chunks(&work, outline_shapes);
    if (!work.failed) {
        cancel_sides(&work);
        link_sides(&work);
    }
    if (work.failed) {
        ntl_context_fail(context, "%s: its outlines need too much memory", self->Shown);
    } else {
        store_chains(context, entity, terrain, field, &work.chains);
    }
    const list lists[] = {work.masks, work.marks, work.sides, work.points, work.chains};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        free(lists[i].items);
    }
}
