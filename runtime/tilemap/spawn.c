/* Bringing a map's entities into line with the objects of its file. */
#include "base/spelling.h"
#include "fields.h"
#include "state.h"

#include <ntl/prototypes.h>
#include <ntl/tree.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct entry {
    const Std_MapPlacement *object;
    uint64_t digest;
    ntl_entity entity;
    ntl_vec2 *path; /* its points in the world, once something has asked for them */
    bool is_kept;   /* from the last reading; its entity may be gone */
    bool is_visited;
    bool is_new;
    bool has_failed;
    bool lacks_target; /* it was spawned before an object that it refers to */
} entry;

typedef struct spawner {
    ntl_context *context;
    const ntl_schema *schema;
    ntl_tiled_ids ids;
    ntl_entity map;
    Std_Transform transform;
    char file[sizeof((Std_TileMap *)0)->Shown];
    entry *entries;
    size_t count;
} spawner;

static uint64_t hash_real(uint64_t hash, double number)
{
    return XXH64(&number, sizeof number, hash);
}

static uint64_t hash_text(uint64_t hash, const ntl_text *text)
{
    return XXH64(ntl_text_of(text), text->count, hash);
}

/* Of all that an entity cannot take up without being spawned again. */
static uint64_t digest_of(const Std_MapPlacement *object)
{
    const double numbers[] = {object->Kind,       object->Visible,    object->Solid, object->OneWay,
                              object->Position.x, object->Position.y, object->Angle, object->Size.x,
                              object->Size.y,     object->Tile};
    uint64_t hash = XXH64(numbers, sizeof numbers, 0);
    hash = hash_text(hash_text(hash, &object->Name), &object->Class);
    for (size_t i = 0; i < object->Points.count; i++) {
        hash = hash_real(hash_real(hash, object->Points.items[i].x), object->Points.items[i].y);
    }
    for (size_t i = 0; i < object->Properties.count; i++) {
        const Std_MapProperty *property = &object->Properties.items[i];
        hash = hash_text(hash_text(hash, &property->Name), &property->Text);
        hash = hash_real(hash_real(hash, property->Number), property->Kind);
    }
    return hash;
}

static entry *find_entry(const spawner *self, double id)
{
    size_t low = 0;
    size_t high = self->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (self->entries[middle].object->Id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < self->count && self->entries[low].object->Id == id ? &self->entries[low] : NULL;
}

static ntl_vec2 in_world(const spawner *self, ntl_vec2 point)
{
    point = ntl_turned(point, self->transform.Angle);
    return (ntl_vec2){self->transform.Position.x + point.x, self->transform.Position.y + point.y};
}

static ntl_tiled_target target_of(const spawner *self, entry *other, ntl_tiled_values *values)
{
    const Std_MapPlacement *object = other->object;
    size_t count = object->Points.count;
    if (count && !other->path && (other->path = calloc(count, sizeof *other->path))) {
        for (size_t i = 0; i < count; i++) {
            ntl_vec2 point = ntl_turned(object->Points.items[i], object->Angle);
            other->path[i] = in_world(
                self, (ntl_vec2){object->Position.x + point.x, object->Position.y + point.y});
        }
    }
    if (count && !other->path) {
        ntl_tiled_values_fail(values, "out of memory");
    }
    return (ntl_tiled_target){
        .entity = ntl_context_exists(self->context, other->entity) ? other->entity : 0,
        .position = in_world(self, object->Position),
        .points = {.count = other->path ? (uint32_t)count : 0, .items = other->path}};
}

static bool names_field(const Std_MapProperty *property)
{
    return strchr(ntl_text_of(&property->Name), '.') != NULL;
}

/* A later property of the same name overrides one from a tile or a template. */
static bool is_overridden(const Std_MapPlacement *object, size_t place)
{
    const Std_MapProperty *properties = object->Properties.items;
    for (size_t i = place + 1; i < object->Properties.count; i++) {
        if (strcmp(ntl_text_of(&properties[i].Name), ntl_text_of(&properties[place].Name)) == 0) {
            return true;
        }
    }
    return false;
}

/* With `only_new`, just the references to objects that have been spawned this time. */
static void set_fields(const spawner *self, entry *own, ntl_tiled_values *values, bool only_new)
{
    const Std_MapPlacement *object = own->object;
    for (size_t i = 0; i < object->Properties.count && !values->failed; i++) {
        const Std_MapProperty *property = &object->Properties.items[i];
        const char *name = ntl_text_of(&property->Name);
        ntl_tiled_field field;
        if (is_overridden(object, i)) {
            continue;
        }
        if (!names_field(property)) {
            ntl_id component = ntl_tiled_component(self->schema, name);
            if (!only_new && component && property->Kind == Std_MapValueKind_Bool &&
                property->Number != 0) {
                ntl_tiled_put(values, component, 0, NULL, 0);
            }
        } else if (ntl_tiled_find_field(values, name, &field)) {
            bool refers = ntl_tiled_refers(&field, property) && property->Number != 0;
            entry *other = refers ? find_entry(self, property->Number) : NULL;
            if (only_new && !(other && other->is_new)) {
                continue;
            }
            if (refers && !other) {
                ntl_tiled_values_fail(values, "'%s' refers to the object %g, which the map lacks",
                                      name, property->Number);
            }
            const ntl_tiled_target target =
                other ? target_of(self, other, values) : (ntl_tiled_target){0};
            own->lacks_target |= other && !other->entity;
            ntl_tiled_convert(values, &field, property, &target);
        }
    }
}

static bool will_have(const ntl_tiled_values *values, ntl_id prototype, const char *name)
{
    ntl_id component = ntl_tiled_component(values->schema, name);
    for (size_t i = 0; component && i < values->count; i++) {
        if (values->initializers[i].component == component) {
            return true;
        }
    }
    return component && ntl_prototype_value(values->schema, prototype, component);
}

/* A body without a shape gets the object's, and a shape of the object's kind gets its measures. */
static void set_shape(ntl_tiled_values *values, const ntl_tiled_values *given, ntl_id prototype,
                      const Std_MapPlacement *object)
{
    static const char *const shapes[] = {"BoxShape",   "CircleShape",  "PolygonShape",
                                         "ChainShape", "CapsuleShape", "TerrainShape"};
    bool has_shape = false;
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        has_shape |= will_have(given, prototype, shapes[i]);
    }
    bool has_body = has_shape || will_have(given, prototype, "RigidBody");
    if (object->Solid && !has_body) {
        ntl_tiled_make_static(values);
    }
    if (object->OneWay) {
        ntl_tiled_set(values, "OneWay", NULL, NTL_KIND_STRUCT, NULL);
    }
    bool needs_one = (has_body || object->Solid) && !has_shape;
    const ntl_list_vec2 points = {.count = object->Points.count, .items = object->Points.items};
    const float radius = fminf(object->Size.x, object->Size.y) / 2;
    Std_MapObjectKind kind = object->Kind;
    if (kind == Std_MapObjectKind_Rectangle ? needs_one || will_have(given, prototype, "BoxShape")
                                            : needs_one && kind == Std_MapObjectKind_Tile) {
        ntl_tiled_set(values, "BoxShape", "Size", NTL_KIND_VEC2, &object->Size);
    } else if (kind == Std_MapObjectKind_Ellipse &&
               (will_have(given, prototype, "CircleShape") ||
                (needs_one && object->Size.x == object->Size.y))) {
        ntl_tiled_set(values, "CircleShape", "Radius", NTL_KIND_FLOAT, &radius);
    } else if (kind == Std_MapObjectKind_Ellipse && needs_one) {
        ntl_tiled_values_fail(values, "an ellipse as a body's shape is not supported; make it a "
                                      "circle or a polygon");
    } else if (kind == Std_MapObjectKind_Polygon &&
               (needs_one || will_have(given, prototype, "PolygonShape"))) {
        ntl_tiled_set(values, "PolygonShape", "Points", NTL_KIND_GROWING_LIST, &points);
    } else if (points.count && (needs_one || will_have(given, prototype, "ChainShape"))) {
        bool is_loop = kind == Std_MapObjectKind_Polygon;
        ntl_tiled_set(values, "ChainShape", "Points", NTL_KIND_GROWING_LIST, &points);
        ntl_tiled_set(values, "ChainShape", "Loop", NTL_KIND_BOOL, &is_loop);
    }
}

static void set_place(const spawner *self, const Std_MapPlacement *object, ntl_tiled_values *values)
{
    const Std_Transform transform = {.Position = in_world(self, object->Position),
                                     .Angle = self->transform.Angle + object->Angle};
    const Std_MapObject own = {
        .Map = self->map,
        .Id = object->Id,
        .Kind = object->Kind,
        .Name = {.count = object->Name.count, .bytes = object->Name.bytes},
        .Size = object->Size,
        .Points = {.count = object->Points.count, .items = object->Points.items},
        .Tile = (int32_t)(object->Tile & NTL_TILE_ID_BITS),
        .Flips = (uint8_t)(object->Tile >> NTL_TILE_FLIP_SHIFT),
        .Visible = object->Visible,
        .Layer = object->Layer,
        .Order = object->Order};
    ntl_tiled_put(values, self->ids.transform, 0, &transform, sizeof transform);
    /* One by one, since a field that the game has added may lie in our padding. */
    const ntl_type *type = ntl_type_of(&NtlTilemap_schema, Std_MapObject_id);
    for (const ntl_field *field = type->fields; field < type->fields + type->count; field++) {
        ntl_tiled_put(values, self->ids.object, field->offset, (const char *)&own + field->offset,
                      field->type->size);
    }
}

static ntl_id find_prototype(const Std_MapPlacement *object, ntl_tiled_values *values)
{
    const ntl_schema *schema = values->schema;
    const char *name = object->Class.count ? object->Class.bytes : "Entity";
    ntl_id prototype = ntl_find_prototype(schema, name);
    if (!prototype) {
        ntl_spelling spelling = ntl_spelling_start(name, SIZE_MAX);
        for (uint32_t i = 0; i < schema->prototype_count; i++) {
            ntl_spelling_offer(&spelling, schema->prototypes[i].name);
        }
        ntl_tiled_values_fail(values, "its class '%s' is no prototype%s", name,
                              ntl_spelling_suggest(&spelling, "").text);
    }
    return prototype;
}

static void set_attributes(const spawner *self, const entry *own, ntl_tiled_values *values)
{
    for (size_t i = 0; i < own->object->Properties.count; i++) {
        const Std_MapProperty *property = &own->object->Properties.items[i];
        ntl_attribute attribute = {ntl_text_of(&property->Name), NTL_ATTRIBUTE_FLOAT,
                                   .as.real = property->Number};
        if (property->Kind == Std_MapValueKind_Text) {
            attribute.kind = NTL_ATTRIBUTE_STRING;
            attribute.as.string = ntl_text_of(&property->Text);
        } else if (property->Kind == Std_MapValueKind_Bool) {
            attribute.kind = NTL_ATTRIBUTE_BOOL;
            attribute.as.boolean = property->Number != 0;
        } else if (property->Kind != Std_MapValueKind_Real && fabs(property->Number) <= 0x1p53) {
            attribute.kind = NTL_ATTRIBUTE_INTEGER;
            attribute.as.integer = (int64_t)property->Number;
        }
        if (!names_field(property) &&
            ntl_context_set_attribute(self->context, own->entity, &attribute) != NTL_OK) {
            ntl_tiled_values_fail(values, "'%s': %s", attribute.name,
                                  ntl_context_error(self->context));
        }
    }
}

static void finish(const spawner *self, const entry *own, ntl_tiled_values *values)
{
    const ntl_text *name = &own->object->Name;
    if (values->failed) {
        ntl_context_fail(self->context, "%s: object %d%s%s%s: %s", self->file, (int)own->object->Id,
                         name->count ? " '" : "", ntl_text_of(name), name->count ? "'" : "",
                         values->error);
    }
    ntl_tiled_values_free(values);
}

static void spawn_one(const spawner *self, entry *own)
{
    ntl_context *context = self->context;
    const Std_MapPlacement *object = own->object;
    ntl_tiled_values values = {.schema = self->schema};
    ntl_tiled_values given = {.schema = self->schema};
    ntl_id prototype = find_prototype(object, &values);
    set_place(self, object, &values);
    set_fields(self, own, &given, false);
    if (given.failed) {
        ntl_tiled_values_fail(&values, "%s", given.error);
    }
    set_shape(&values, &given, prototype, object);
    /* The properties come last, so that they override the rest. */
    for (size_t i = 0; i < given.count; i++) {
        const ntl_initializer *next = &given.initializers[i];
        ntl_tiled_put(&values, next->component, next->offset, next->value, next->size);
    }
    ntl_tiled_values_free(&given);
    if (!values.failed) {
        own->entity = ntl_context_spawn(context, prototype, values.initializers, values.count);
    }
    own->is_new = own->entity != 0;
    own->has_failed = !own->is_new;
    if (own->has_failed) {
        ntl_tiled_values_fail(&values, "%s", ntl_context_error(context));
    } else if (ntl_context_alive(context, own->entity)) {
        set_attributes(self, own, &values);
        /* Tiled lets objects share a name, and then only the first child has it. */
        const char *name = object->Name.count ? object->Name.bytes : NULL;
        if (!ntl_context_parent(context, own->entity) &&
            ntl_context_attach(context, own->entity, self->map, name) != NTL_OK) {
            ntl_context_attach(context, own->entity, self->map, NULL);
        }
    }
    finish(self, own, &values);
}

/* What it refers to comes first, so that its Spawned finds that there. */
static void spawn_after_targets(const spawner *self, entry *own, int depth)
{
    if (own->is_kept || own->is_visited || depth > NTL_TILEMAP_MAX_DEPTH) {
        return;
    }
    own->is_visited = true;
    for (size_t i = 0; i < own->object->Properties.count; i++) {
        const Std_MapProperty *property = &own->object->Properties.items[i];
        ntl_tiled_values unused = {.schema = self->schema};
        ntl_tiled_field field;
        if (names_field(property) && ntl_tiled_find_field(&unused, property->Name.bytes, &field) &&
            ntl_tiled_refers(&field, property) && field.type->kind == NTL_KIND_ENTITY) {
            entry *other = find_entry(self, property->Number);
            if (other) {
                spawn_after_targets(self, other, depth + 1);
            }
        }
    }
    spawn_one(self, own);
}

static void mend_references(const spawner *self, entry *own)
{
    if (!(own->is_kept || own->lacks_target) || !ntl_context_alive(self->context, own->entity)) {
        return;
    }
    ntl_tiled_values values = {.schema = self->schema};
    set_fields(self, own, &values, true);
    for (size_t i = 0; i < values.count && !values.failed; i++) {
        const ntl_initializer *one = &values.initializers[i];
        if (ntl_context_peek(self->context, own->entity, one->component) &&
            ntl_context_add(self->context, own->entity, one, 1, NULL) != NTL_OK) {
            ntl_tiled_values_fail(&values, "%s", ntl_context_error(self->context));
        }
    }
    finish(self, own, &values);
}

static void keep_or_destroy(const spawner *self, const Std_TileMap *map, bool again)
{
    for (size_t i = 0; i < map->Spawns.count; i++) {
        const Std_MapSpawn *before = &map->Spawns.items[i];
        entry *own = again ? find_entry(self, before->Id) : NULL;
        if (own && own->digest == before->Digest) {
            own->is_kept = true;
            own->entity = before->Entity;
            Std_MapObject *object = ntl_context_get(self->context, own->entity, self->ids.object);
            if (object) {
                object->Layer = own->object->Layer;
                object->Order = own->object->Order;
            }
        } else if (again || ntl_context_parent(self->context, before->Entity) == self->map) {
            ntl_context_destroy(self->context, before->Entity);
        }
    }
}

/* An object that failed is left out, and so is tried again by the next reading. */
static void remember(const spawner *self, Std_TileMap *map)
{
    const ntl_type *type = ntl_find_field(ntl_type_of(self->schema, self->ids.map), "Spawns")->type;
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        count += !self->entries[i].has_failed;
    }
    if (ntl_context_resize(self->context, type, &map->Spawns, count) != NTL_OK) {
        ntl_context_fail(self->context, "%s: %s", self->file, ntl_context_error(self->context));
        return;
    }
    Std_MapSpawn *next = map->Spawns.items;
    for (size_t i = 0; i < self->count; i++) {
        const entry *own = &self->entries[i];
        if (!own->has_failed) {
            *next++ = (Std_MapSpawn){own->object->Id, own->digest, own->entity};
        }
    }
}

static void announce(const spawner *self, bool again)
{
    const ntl_type *type = ntl_type_of(self->schema, self->ids.loaded);
    Std_MapLoaded *message = malloc(type->size);
    for (size_t i = 0; message && i < self->count; i++) {
        if (self->entries[i].is_new && ntl_context_alive(self->context, self->entries[i].entity)) {
            memcpy(message, type->defaults, type->size);
            message->Map = self->map;
            message->Again = again;
            ntl_context_send(self->context, self->entries[i].entity, self->ids.loaded, message,
                             type->size);
        }
    }
    if (!message) {
        ntl_context_fail(self->context, "%s: out of memory", self->file);
    }
    free(message);
}

void Std_tilemap_spawn_objects(ntl_context *context, ntl_entity entity, Std_TileMap *self,
                               Std_MapSpawnObjects *message)
{
    ntl_tiled_state *state = ntl_tiled_checked_state(context);
    if (!state) {
        return;
    }
    ntl_tiled_reader_close(&state->reader);
    spawner work = {.context = context,
                    .schema = ntl_context_schema(context),
                    .ids = state->ids,
                    .map = entity,
                    .count = message->Objects.count};
    work.transform = *(const Std_Transform *)ntl_context_peek(context, entity, work.ids.transform);
    memcpy(work.file, self->Shown, sizeof work.file);
    work.entries = calloc(work.count + 1, sizeof *work.entries);
    if (!work.entries) {
        ntl_context_fail(context, "%s: out of memory", work.file);
        return;
    }
    for (size_t i = 0; i < work.count; i++) {
        work.entries[i].object = &message->Objects.items[i];
        work.entries[i].digest = digest_of(&message->Objects.items[i]);
    }
    keep_or_destroy(&work, self, message->Again);
    for (size_t i = 0; i < work.count; i++) {
        spawn_after_targets(&work, &work.entries[i], 0);
    }
    for (size_t i = 0; i < work.count; i++) {
        mend_references(&work, &work.entries[i]);
    }
    remember(&work, self);
    announce(&work, message->Again);
    for (size_t i = 0; i < work.count; i++) {
        free(work.entries[i].path);
    }
    free(work.entries);
}
