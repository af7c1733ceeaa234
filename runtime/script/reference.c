#include "script/reference.h"

#include "script/store.h"
#include "script/text.h"
#include "script/vector.h"

/* An entry of the table of fields. Lua keeps one copy of each short string, so its address will do
 * for a name. */
typedef struct ntl_vm_name {
    const ntl_type *type;
    const void *name;
    const ntl_field *field;
} ntl_vm_name;

static size_t hash_pair(const void *first, const void *second, unsigned bits)
{
    const uint64_t golden = UINT64_C(0x9E3779B97F4A7C15);
    return (size_t)(((uintptr_t)first * golden + (uintptr_t)second) * golden >> (64 - bits));
}

static ntl_vm_name *find_name(const ntl_script *script, const ntl_type *type, const void *name)
{
    size_t mask = ((size_t)1 << script->name_bits) - 1;
    for (size_t i = hash_pair(type, name, script->name_bits);; i = (i + 1) & mask) {
        ntl_vm_name *entry = &script->names[i];
        if (!entry->type || (entry->type == type && entry->name == name)) {
            return entry;
        }
    }
}

/* Every struct of the schema in turn; NULL past the last. */
static const ntl_type *struct_at(const ntl_schema *schema, size_t index)
{
    if (index < schema->component_count) {
        return schema->components[index].type;
    }
    index -= schema->component_count;
    if (index < schema->message_count) {
        return schema->messages[index];
    }
    index -= schema->message_count;
    if (index < schema->struct_count) {
        return schema->structs[index];
    }
    return index == schema->struct_count ? schema->globals : NULL;
}

static void intern_fields(lua_State *lua)
{
    ntl_script *script = ntl_vm_of(lua);
    const ntl_schema *schema = script->context->schema;
    const ntl_type *type;
    size_t count = 0;
    for (size_t i = 0; (type = struct_at(schema, i)); i++) {
        count += type->count;
    }
    script->name_bits = 1;
    while (((size_t)1 << script->name_bits) <= 2 * count) {
        script->name_bits++;
    }
    size_t size = sizeof(ntl_vm_name) << script->name_bits;
    script->names = memset(lua_newuserdatauv(lua, size, 0), 0, size);
    ntl_vm_keep(lua);

    for (size_t i = 0; (type = struct_at(schema, i)); i++) {
        for (uint32_t j = 0; j < type->count; j++) {
            const ntl_field *field = &type->fields[j];
            lua_pushstring(lua, field->name);
            const void *name = lua_topointer(lua, -1);
            ntl_vm_keep(lua);
            *find_name(script, type, name) = (ntl_vm_name){type, name, field};
        }
    }
}

const ntl_field *ntl_vm_find_field(lua_State *lua, const ntl_type *type, int index)
{
    if (lua_type(lua, index) != LUA_TSTRING) {
        return NULL;
    }
    const ntl_field *field = find_name(ntl_vm_of(lua), type, lua_topointer(lua, index))->field;
    if (field) {
        return field;
    }
    /* A long name has many copies. */
    size_t length;
    const char *name = lua_tolstring(lua, index, &length);
    return strlen(name) == length ? ntl_find_field(type, name) : NULL;
}

void ntl_vm_raise_no_field(lua_State *lua, const ntl_type *type, int index)
{
    ntl_vm_raise(lua, "%s has no field %s", type->name, ntl_vm_push_key(lua, index));
}

ntl_vm_cell ntl_vm_resolve(lua_State *lua, const ntl_vm_reference *reference)
{
    ntl_vm_cell cell = reference->cell;
    if (reference->home == NTL_VM_GLOBALS) {
        cell.address = ntl_context_globals(ntl_vm_world(lua, "globals"));
    } else if (reference->home == NTL_VM_TRACKED) {
        ntl_context *context = ntl_vm_of(lua)->context;
        const ntl_vm_track *track = &reference->track;
        if (ntl_instance_of(context, track->entity, track->component) != track->instance) {
            ntl_vm_raise(lua, "this %s is gone: %s", ntl_name_of(context->schema, track->component),
                         ntl_context_exists(context, track->entity) ? "it was removed"
                                                                    : "its entity was destroyed");
        }
        cell.address = ntl_context_get(context, track->entity, track->component);
        cell.address += track->offset;
    }
    return cell;
}

ntl_vm_cell ntl_vm_resolve_writable(lua_State *lua, const ntl_vm_reference *reference)
{
    if (reference->read_only) {
        ntl_vm_raise(lua, "%s is read-only%s", ntl_vm_push_place(lua, &reference->cell),
                     reference->id == NTL_MESSAGE_TICK
                         ? ""
                         : ": it is a constant, or frozen in a library; change a copy()");
    }
    return ntl_vm_resolve(lua, reference);
}

static uint16_t *bucket_of(ntl_script *script, const ntl_vm_cell *cell)
{
    return &script->buckets[hash_pair(cell->type, cell->address, NTL_VM_BUCKET_BITS)];
}

static void push_unpooled(lua_State *lua, const ntl_vm_reference *wanted)
{
    struct {
        const ntl_type *type;
        ntl_vm_track track;
    } key = {wanted->cell.type, wanted->track};
    if (wanted->home != NTL_VM_TRACKED) {
        key.track = (ntl_vm_track){.instance = (uintptr_t)wanted->cell.address};
    }
    ntl_vm_push_slot(lua, NTL_VM_UNPOOLED);
    lua_pushlstring(lua, (const char *)&key, sizeof key);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, -3) == LUA_TNIL) {
        lua_pop(lua, 1);
        ntl_vm_push_object(lua, sizeof *wanted, 1, NTL_VM_REFERENCE_METATABLE);
        lua_pushvalue(lua, -2);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, -5);
    }
    /* One that was found may be garbage from an earlier use of the same memory. */
    *(ntl_vm_reference *)lua_touserdata(lua, -1) = *wanted;
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

/* One object has one reference at a time, so that references work as table keys. */
static void push_reference(lua_State *lua, const ntl_vm_reference *wanted)
{
    ntl_script *script = ntl_vm_of(lua);
    ntl_vm_pool *pool = &script->references;
    if (wanted->home != NTL_VM_STABLE) {
        push_unpooled(lua, wanted);
        return;
    }
    uint16_t *bucket = bucket_of(script, &wanted->cell);
    for (uint16_t number = *bucket; number;) {
        const ntl_vm_reference *known = pool->objects[number - 1];
        if (known->cell.address == wanted->cell.address && known->cell.type == wanted->cell.type) {
            ntl_vm_push_slot(lua, pool->slots[number - 1]);
            return;
        }
        number = known->next_in_bucket;
    }
    if (!ntl_vm_pool_serves(script, pool)) {
        push_unpooled(lua, wanted);
        return;
    }
    ntl_vm_reference *taken = ntl_vm_take(lua, pool, sizeof *taken, 0, NTL_VM_REFERENCE_METATABLE);
    *taken = *wanted;
    taken->next_in_bucket = *bucket;
    *bucket = (uint16_t)pool->used;
}

void ntl_vm_release_references(ntl_script *script, uint32_t mark)
{
    ntl_vm_pool *pool = &script->references;
    while (pool->used > mark) {
        const ntl_vm_reference *latest = pool->objects[--pool->used];
        *bucket_of(script, &latest->cell) = latest->next_in_bucket;
    }
}

static ntl_vm_reference whole(lua_State *lua, ntl_id id, void *address)
{
    const ntl_context *context = ntl_vm_of(lua)->context;
    const ntl_type *type =
        id < NTL_FIRST_MESSAGE ? ntl_component_of(context, id)->type : ntl_message_of(context, id);
    return (ntl_vm_reference){.tag = NTL_VM_REFERENCE,
                              .id = id,
                              .read_only = id == NTL_MESSAGE_TICK,
                              .cell = {address, type, type->name, NULL}};
}

void ntl_vm_push_whole(lua_State *lua, ntl_id id, void *address)
{
    ntl_vm_reference wanted = whole(lua, id, address);
    push_reference(lua, &wanted);
}

void ntl_vm_push_component(lua_State *lua, ntl_entity entity, ntl_id component)
{
    ntl_script *script = ntl_vm_of(lua);
    void *address = ntl_context_get(script->context, entity, component);
    if (!address) {
        lua_pushnil(lua);
        return;
    }
    ntl_vm_reference wanted = whole(lua, component, address);
    if (script->mode == NTL_VM_TESTING) {
        wanted.home = NTL_VM_TRACKED;
        wanted.track = (ntl_vm_track){entity, ntl_instance_of(script->context, entity, component),
                                      component, 0};
    }
    push_reference(lua, &wanted);
}

ntl_vm_reference *ntl_vm_push_free(lua_State *lua, const ntl_type *type, ntl_id id,
                                   const void *value, bool initializer)
{
    size_t size = type->size + (initializer ? type->count * sizeof(bool) : 0);
    ntl_vm_reference *reference =
        ntl_vm_push_object(lua, sizeof *reference + size, 0, NTL_VM_REFERENCE_METATABLE);
    unsigned char *address = memset(reference + 1, 0, size);
    if (value) {
        memcpy(address, value, type->size);
    }
    *reference = (ntl_vm_reference){.tag = NTL_VM_REFERENCE,
                                    .home = NTL_VM_FREE,
                                    .id = id,
                                    .cell = {address, type, type->name, NULL},
                                    .named = initializer ? (bool *)(address + type->size) : NULL};
    return reference;
}

ntl_vm_reference *ntl_vm_push_clone(lua_State *lua, int index)
{
    const ntl_vm_reference *original = lua_touserdata(lua, index);
    ntl_vm_cell cell = ntl_vm_resolve(lua, original);
    ntl_vm_reference *clone =
        ntl_vm_push_free(lua, cell.type, original->id, cell.address, original->named != NULL);
    clone->cell.owner = cell.owner;
    clone->cell.field = cell.field;
    if (original->named) {
        memcpy(clone->named, original->named, cell.type->count * sizeof(bool));
    }
    return clone;
}

void ntl_vm_push_entity(lua_State *lua, ntl_entity entity)
{
    if (!entity) {
        lua_pushnil(lua);
        return;
    }
    void *bits;
    memcpy(&bits, &entity, sizeof bits);
    lua_pushlightuserdata(lua, bits);
}

static lua_Integer read_integer(ntl_kind kind, const void *address)
{
    switch (kind) {
    case NTL_KIND_INT8:
        return *(const int8_t *)address;
    case NTL_KIND_INT16:
        return *(const int16_t *)address;
    case NTL_KIND_UINT8:
        return *(const uint8_t *)address;
    case NTL_KIND_UINT16:
        return *(const uint16_t *)address;
    case NTL_KIND_UINT32:
        return *(const uint32_t *)address;
    case NTL_KIND_INT64:
    case NTL_KIND_UINT64:
        return *(const int64_t *)address;
    default:
        return *(const int32_t *)address;
    }
}

void ntl_vm_push_copy(lua_State *lua, const ntl_type *type, const void *address)
{
    switch (type->kind) {
    case NTL_KIND_BOOL:
        lua_pushboolean(lua, *(const unsigned char *)address != 0);
        break;
    case NTL_KIND_FLOAT:
        ntl_vm_push_real(lua, *(const float *)address);
        break;
    case NTL_KIND_DOUBLE:
        ntl_vm_push_real(lua, *(const double *)address);
        break;
    case NTL_KIND_STRING: {
        const char *end = memchr(address, 0, type->count);
        lua_pushlstring(lua, address, end ? (size_t)(end - (const char *)address) : type->count);
        break;
    }
    case NTL_KIND_VEC2:
    case NTL_KIND_VEC3:
    case NTL_KIND_VEC4:
        ntl_vm_push_vector(lua, ntl_vm_lane_count(type), address);
        break;
    case NTL_KIND_ENTITY:
        ntl_vm_push_entity(lua,
                           ntl_body_entity(ntl_vm_of(lua)->context, *(const ntl_entity *)address));
        break;
    case NTL_KIND_PROTOTYPE:
        ntl_vm_push_slot(lua, NTL_VM_PROTOTYPES);
        lua_rawgeti(lua, -1, *(const ntl_id *)address);
        lua_remove(lua, -2);
        break;
    case NTL_KIND_STRUCT:
    case NTL_KIND_ARRAY:
    case NTL_KIND_LIST:
        ntl_vm_push_free(lua, type, 0, address, false);
        break;
    default:
        lua_pushinteger(lua, read_integer(type->kind, address));
    }
}

void ntl_vm_push_part(lua_State *lua, int parent, const ntl_vm_cell *part)
{
    if (!ntl_vm_is_aggregate(part->type)) {
        ntl_vm_push_copy(lua, part->type, part->address);
        return;
    }
    parent = lua_absindex(lua, parent);
    const ntl_vm_reference *holder = lua_touserdata(lua, parent);
    ntl_vm_reference wanted = {
        .tag = NTL_VM_REFERENCE, .read_only = holder->read_only, .cell = *part};
    if (holder->home == NTL_VM_TRACKED) {
        wanted.home = NTL_VM_TRACKED;
        wanted.track = holder->track;
        wanted.track.offset += (uint32_t)(part->address - ntl_vm_resolve(lua, holder).address);
    } else if (holder->home == NTL_VM_FREE && !holder->read_only) {
        /* A free value that is read-only is a constant or a library's, and lives for good. */
        wanted.home = NTL_VM_FREE;
    }
    push_reference(lua, &wanted);
    if (wanted.home == NTL_VM_FREE) {
        lua_pushvalue(lua, parent);
        lua_setiuservalue(lua, -2, 1);
    }
}

/* False for a number with a fraction, which is no item's index. */
static bool to_index(lua_State *lua, const ntl_vm_cell *sequence, int key, lua_Integer *index)
{
    if (lua_type(lua, key) != LUA_TNUMBER) {
        const char *kind = ntl_vm_push_kind(lua, key);
        ntl_vm_raise(lua, "%s is indexed by integers, not by %s", ntl_vm_push_place(lua, sequence),
                     kind);
    }
    int integral;
    *index = lua_tointegerx(lua, key, &integral);
    return integral;
}

/* Pushes the `.function` that the key names, if this is the globals and there is one. */
static bool push_function(lua_State *lua, const ntl_vm_reference *reference, int key)
{
    if (reference->home != NTL_VM_GLOBALS) {
        return false;
    }
    ntl_vm_push_slot(lua, NTL_VM_FUNCTIONS);
    lua_pushvalue(lua, key);
    return lua_rawget(lua, -2) != LUA_TNIL;
}

static int reference_index(lua_State *lua)
{
    const ntl_vm_reference *reference = lua_touserdata(lua, 1);
    ntl_vm_cell cell = ntl_vm_resolve(lua, reference);
    ntl_vm_cell part;
    if (cell.type->kind == NTL_KIND_STRUCT) {
        const ntl_field *field = ntl_vm_find_field(lua, cell.type, 2);
        if (!field) {
            if (push_function(lua, reference, 2)) {
                return 1;
            }
            ntl_vm_raise_no_field(lua, cell.type, 2);
        }
        if (reference->named && !reference->named[field - cell.type->fields]) {
            return 0;
        }
        part = ntl_vm_field_cell(&cell, field);
    } else {
        lua_Integer index;
        if (!to_index(lua, &cell, 2, &index) || index < 1 || index > ntl_vm_length(&cell)) {
            return 0;
        }
        part = ntl_vm_item_cell(&cell, (size_t)index - 1);
    }
    ntl_vm_push_part(lua, 1, &part);
    return 1;
}

static ntl_vm_cell target_item(lua_State *lua, const ntl_vm_cell *sequence, int key)
{
    lua_Integer index;
    if (!to_index(lua, sequence, key, &index)) {
        const char *number = ntl_vm_push_key(lua, key);
        ntl_vm_raise(lua, "%s is indexed by integers, not by %s", ntl_vm_push_place(lua, sequence),
                     number);
    }
    uint32_t length = ntl_vm_length(sequence);
    if (index < 1 || index > length) {
        ntl_vm_raise_index(lua, sequence, index, length);
    }
    return ntl_vm_item_cell(sequence, (size_t)index - 1);
}

static const ntl_field *target_field(lua_State *lua, const ntl_vm_reference *reference, int key)
{
    const ntl_field *field = ntl_vm_find_field(lua, reference->cell.type, key);
    if (field) {
        return field;
    }
    if (push_function(lua, reference, key)) {
        ntl_vm_raise(lua, "globals.%s is a function, and cannot be assigned",
                     lua_tostring(lua, key));
    }
    ntl_vm_raise_no_field(lua, reference->cell.type, key);
}

ntl_vm_cell ntl_vm_target(lua_State *lua, const ntl_vm_reference *reference, int index)
{
    ntl_vm_cell cell = ntl_vm_resolve_writable(lua, reference);
    return cell.type->kind == NTL_KIND_STRUCT
               ? ntl_vm_field_cell(&cell, target_field(lua, reference, index))
               : target_item(lua, &cell, index);
}

static int reference_assign(lua_State *lua)
{
    const ntl_vm_reference *reference = lua_touserdata(lua, 1);
    ntl_vm_cell cell = ntl_vm_resolve_writable(lua, reference);
    if (cell.type->kind == NTL_KIND_STRUCT) {
        const ntl_field *field = target_field(lua, reference, 2);
        ntl_vm_cell part = ntl_vm_field_cell(&cell, field);
        ntl_vm_store(lua, 3, &part);
        if (reference->named) {
            reference->named[field - cell.type->fields] = true;
        }
        return 0;
    }
    lua_Integer index;
    if (cell.type->kind == NTL_KIND_LIST && to_index(lua, &cell, 2, &index) &&
        index == (lua_Integer)ntl_vm_length(&cell) + 1) {
        ntl_vm_insert(lua, 3, &cell, ntl_vm_length(&cell));
        return 0;
    }
    ntl_vm_cell item = target_item(lua, &cell, 2);
    ntl_vm_store(lua, 3, &item);
    return 0;
}

static int reference_length(lua_State *lua)
{
    ntl_vm_cell cell = ntl_vm_resolve(lua, lua_touserdata(lua, 1));
    if (!ntl_vm_is_sequence(cell.type)) {
        ntl_vm_raise(lua, "%s has no length: it is not an array or a list", cell.type->name);
    }
    lua_pushinteger(lua, ntl_vm_length(&cell));
    return 1;
}

/* Only a part that a library holds can have a second reference. */
static int reference_equal(lua_State *lua)
{
    const ntl_vm_reference *a = ntl_vm_to(lua, 1, NTL_VM_REFERENCE);
    const ntl_vm_reference *b = ntl_vm_to(lua, 2, NTL_VM_REFERENCE);
    lua_pushboolean(lua, a && b && a->read_only && b->read_only && a->cell.type == b->cell.type &&
                             a->cell.address == b->cell.address);
    return 1;
}

void ntl_vm_open_references(lua_State *lua)
{
    static const luaL_Reg methods[] = {{"__index", reference_index},
                                       {"__newindex", reference_assign},
                                       {"__len", reference_length},
                                       {"__eq", reference_equal},
                                       {NULL, NULL}};
    ntl_vm_push_metatable(lua, "reference", methods);
    ntl_vm_set_slot(lua, NTL_VM_REFERENCE_METATABLE);
    ntl_vm_push_weak_table(lua, "v");
    ntl_vm_set_slot(lua, NTL_VM_UNPOOLED);
    intern_fields(lua);
}
