/* Compiled code's values as those that a waiting run keeps, and back: see dispatch/keeping.h.
 *
 * A load has checked a run against all instances of its functions together. The code that takes a
 * value is one instance, and trusts its types, so each value is checked again here. */
#include "compiled/heap.h"
#include "compiled/owners.h"
#include "compiled/tables.h"
#include "dispatch/keeping.h"
#include "dispatch/waiting.h"

#include <ntl/body_growing.h>
#include <ntl/compiled.h>

static const ntl_value misfit = {NTL_KIND_COUNT, {0}};

static bool is_on_heap(const ntl_context *context, const void *address)
{
    const ntl_heap *heap = ntl_heap_of(context);
    for (size_t i = 0; i < heap->region_count; i++) {
        if ((uintptr_t)address - (uintptr_t)heap->regions[i].start < heap->regions[i].size) {
            return true;
        }
    }
    return false;
}

static ntl_kept keep_reference(ntl_context *context, const ntl_reference *reference)
{
    const ntl_referent *referent = &reference->referent;
    context->storage.runs->keeping.is_in_temporary = ntl_is_in_owned_block;
    /* See ntl_with_globals. */
    const void *address = reference->part.address ? reference->part.address : context->head.globals;
    return ntl_keep_reference(
        context, &(ntl_kept_reference){address, referent->type, referent->id,
                                       referent->is_read_only, referent->is_initializer,
                                       referent->is_read_only || is_on_heap(context, address), 0});
}

static ntl_kept keep_constant(ntl_context *context, ntl_value value, const ntl_kept_type *types,
                              const ntl_wait_node *type)
{
    const ntl_wait_node *constants = ntl_child_node(types->nodes, type, NTL_TYPE_CONSTANTS);
    for (uint32_t i = 0; i < constants->count; i++) {
        const ntl_wait_node *constant = ntl_child_node(types->nodes, constants, i);
        if (types->addresses[constant->bits] == value.as.pointer) {
            return (ntl_kept){value.kind == NTL_TABLE ? NTL_KEPT_CONSTANT : NTL_FUNCTION,
                              0,
                              {(int64_t)constant->key}};
        }
    }
    return ntl_keep_nothing(context, value.kind == NTL_TABLE ? "a frozen table that has no name"
                                                             : "a function");
}

static ntl_kept keep_shallowly(ntl_context *context, ntl_value value, const ntl_kept_type *types,
                               const ntl_wait_node *type)
{
    const ntl_string *string = value.as.pointer;
    switch (value.kind) {
    case NTL_STRING:
        return ntl_keep_bytes(context, NTL_STRING, string->bytes, string->length);
    case NTL_VEC3:
    case NTL_VEC4:
        return ntl_keep_bytes(context, (uint32_t)value.kind, value.as.pointer,
                              (value.kind - NTL_VEC2 + 2) * sizeof(float));
    case NTL_REFERENCE:
        return keep_reference(context, value.as.pointer);
    case NTL_TABLE:
        return ntl_is_frozen(value.as.pointer)
                   ? keep_constant(context, value, types, type)
                   : ntl_keep_table(context, value.as.pointer,
                                    ntl_child_node(types->nodes, type, NTL_TYPE_LAYOUT));
    case NTL_FUNCTION:
        return keep_constant(context, value, types, type);
    default:
        return ntl_keep_plain(value);
    }
}

static const ntl_table_field *field_named(const ntl_layout *layout, ntl_value key)
{
    for (uint32_t i = 0; key.kind == NTL_STRING && i < layout->field_count; i++) {
        if (ntl_string_equal(layout->fields[i].name, key.as.pointer)) {
            return &layout->fields[i];
        }
    }
    return NULL;
}

static ntl_value value_under(const void *table, ntl_table_parts parts, ntl_value key)
{
    const ntl_table_field *field = field_named(parts.layout, key);
    if (field) {
        return ntl_field_value(table, field);
    }
    return key.kind == NTL_INTEGER && parts.array
               ? ntl_array_get(parts.array, parts.map, parts.layout->items, key.as.integer)
               : ntl_map_get(parts.map ? *parts.map : NULL, key);
}

/* Only a table or a function needs its type in order to be kept. */
static const ntl_wait_node *type_under(const ntl_wait_node *nodes, const ntl_wait_node *layout,
                                       ntl_value key, ntl_value value)
{
    const ntl_string *name = key.as.pointer;
    const ntl_wait_node *field =
        key.kind == NTL_STRING && value.kind >= NTL_TABLE
            ? ntl_find_node(nodes, layout, ntl_key_of_bytes(name->bytes, name->length))
            : NULL;
    bool is_number = key.kind == NTL_INTEGER || key.kind == NTL_FLOAT;
    return field ? field
                 : ntl_child_node(nodes, layout,
                                  key.kind == NTL_STRING ? NTL_LAYOUT_NAMED
                                  : is_number            ? NTL_LAYOUT_ITEMS
                                                         : NTL_LAYOUT_OTHERS);
}

static void keep_entry(ntl_context *context, size_t number, ntl_value value,
                       const ntl_kept_type *types, const ntl_wait_node *type)
{
    ntl_kept kept = keep_shallowly(context, value, types, type);
    const ntl_kept_state *state = &context->storage.runs->keeping.state;
    ntl_kept_object *object = &state->objects[number];
    ntl_values_of(state, object)[object->count++] = kept;
}

static void keep_entries(ntl_context *context, size_t number, const ntl_kept_type *types)
{
    ntl_kept_object *object = &context->storage.runs->keeping.state.objects[number];
    const void *table = object->source;
    const ntl_wait_node *layout = object->made_as;
    ntl_table_parts parts = ntl_parts_of_table(context, table);
    ntl_cursor cursor;
    ntl_cursor_begin(context, &cursor, table);
    size_t count = 0;
    for (ntl_value key; (key = ntl_cursor_next(&cursor)).kind;) {
        count += value_under(table, parts, key).kind != NTL_NIL;
    }
    if (!ntl_keep_room(context, (1 + 2 * count) * sizeof(ntl_kept), &object->offset)) {
        return;
    }
    const void *metatable =
        parts.layout->metatable
            ? *(const void *const *)(const void *)((const char *)table + parts.layout->metatable)
            : NULL;
    keep_entry(context, number, ntl_box_pointer(NTL_TABLE, metatable), types,
               ntl_child_node(types->nodes, layout, NTL_LAYOUT_METATABLE));
    cursor.position = 0;
    for (ntl_value key; (key = ntl_cursor_next(&cursor)).kind;) {
        ntl_value value = value_under(table, parts, key);
        if (value.kind) {
            keep_entry(context, number, key, types,
                       ntl_child_node(types->nodes, layout, NTL_LAYOUT_KEYS));
            keep_entry(context, number, value, types, type_under(types->nodes, layout, key, value));
        }
    }
}

/* The frames that have returned hold their objects no more, so nothing may be collected. */
ntl_kept ntl_keep_value(ntl_context *context, ntl_value value, const ntl_kept_type *type)
{
    ntl_keeping *keeping = &context->storage.runs->keeping;
    ntl_kept kept = keep_shallowly(context, value, type, type->nodes);
    ntl_heap_of(context)->is_pinned = true;
    for (; !keeping->failure && keeping->filled < keeping->state.object_count; keeping->filled++) {
        if (keeping->state.objects[keeping->filled].class == NTL_OBJECT_TABLE) {
            keep_entries(context, keeping->filled, type);
        }
    }
    ntl_heap_of(context)->is_pinned = false;
    return kept;
}

static ntl_value refuse(ntl_context *context)
{
    ntl_refuse_kept(context);
    return misfit;
}

static ntl_value plain_value(const ntl_context *context, ntl_kept value)
{
    if (value.kind == NTL_ENTITY) {
        value.as.integer = (int64_t)ntl_restored_entity(context, (ntl_entity)value.as.integer);
    }
    return (ntl_value){value.kind, {value.as.integer}};
}

ntl_value ntl_restore_plain(ntl_context *context, uint32_t kinds)
{
    ntl_kept value = ntl_next_kept(context->storage.runs);
    return NTL_UNLIKELY(!(kinds >> value.kind & 1)) ? refuse(context) : plain_value(context, value);
}

/* The heap's roots have what was made of each object. The tables that have yet to get their entries
 * follow in the same array. */
typedef struct restoring {
    ntl_context *context;
    ntl_kept_state state;
    const ntl_kept_type *types;
    size_t queued;
} restoring;

static const void **made_objects(const restoring *self)
{
    ntl_runs *runs = self->context->storage.runs;
    ntl_heap_roots *roots = &ntl_heap_of(self->context)->roots;
    if (!runs->has_made_objects) {
        roots->restored =
            ntl_allocate_object(self->context, 2 * self->state.object_count * sizeof(void *), true);
        runs->has_made_objects = true;
    }
    return roots->restored;
}

static ntl_value restore_table(restoring *self, size_t number, const ntl_wait_node *layout)
{
    const void **made = made_objects(self);
    ntl_kept_object *object = &self->state.objects[number];
    if (!made[number]) {
        ntl_object *table = ntl_allocate_object(self->context, layout->bits >> 32, true);
        *table = (ntl_object){(uint32_t)layout->bits, ntl_next_serial(self->context)};
        made[number] = table;
        object->made_as = layout;
        made[self->state.object_count + self->queued++] = object;
    }
    return ((const ntl_object *)made[number])->index == (uint32_t)layout->bits
               ? ntl_box_object(NTL_TABLE, made[number])
               : misfit;
}

static void *copy_record(ntl_context *context, const ntl_type *type, const void *value,
                         bool is_initializer)
{
    void *copy =
        ntl_copy_to_heap(context, type->name, type, value, is_initializer ? type->count : 0);
    if (!copy) {
        ntl_heap_give_up(context, true);
    }
    return copy;
}

static void *find_reference(restoring *self, size_t number)
{
    ntl_context *context = self->context;
    const ntl_kept_object *object = &self->state.objects[number];
    const ntl_type *type = context->schema->globals;
    void *root = context->head.globals;
    if (object->class == NTL_OBJECT_RECORD) {
        const void **made = made_objects(self);
        if (!made[number]) {
            made[number] = copy_record(context, object->type, self->state.data + object->offset,
                                       object->origin == NTL_KEPT_INITIALIZER);
        }
        return (void *)made[number];
    }
    if (object->class == NTL_OBJECT_IN_RECORD) {
        type = self->state.objects[object->holder].type;
        root = find_reference(self, object->holder);
    } else if (object->class == NTL_OBJECT_IN_COMPONENT) {
        type = ntl_component_of(context, object->id)->type;
        root = ntl_body_slot(context, object->holder)
                   ? ntl_held_get(context, object->holder, object->id, type->size)
                   : NULL;
    } else if (object->count) {
        const ntl_field *field = ntl_values_of(&self->state, object)->as.pointer;
        if (field->type->grows) {
            ntl_body_note_growing_global(context, (char *)root + field->offset);
        }
    }
    return ntl_follow_path(context, &self->state, object, type, root);
}

static ntl_value restore_reference(restoring *self, size_t number)
{
    const ntl_kept_object *object = &self->state.objects[number];
    ntl_referent referent = {object->type, object->type->name, .id = object->id,
                             .is_read_only = object->origin == NTL_KEPT_READ_ONLY,
                             .is_initializer = object->origin == NTL_KEPT_INITIALIZER};
    if (object->count) {
        ntl_kept last = ntl_values_of(&self->state, object)[object->count - 1];
        referent.id = last.kind == NTL_DECLARATION ? (ntl_id)last.as.integer : 0;
    }
    return ntl_box_pointer(NTL_REFERENCE,
                           ntl_hold(self->context, find_reference(self, number), &referent));
}

static ntl_value restore_string(ntl_context *context, const char *bytes, uint32_t length)
{
    ntl_string *string = ntl_allocate_object(context, sizeof *string + length + 1, false);
    *string = (ntl_string){length, 0, memcpy(string + 1, bytes, length)};
    return ntl_box_object(NTL_STRING, string);
}

/* For a value that suits the type. */
static ntl_value restore_shallowly(restoring *self, ntl_kept value, const ntl_wait_node *type)
{
    const ntl_wait_node *nodes = self->types->nodes;
    ntl_vec4 lanes = {0};
    switch (value.kind) {
    case NTL_STRING:
        return restore_string(self->context, ntl_bytes_of(&self->state, value), value.count);
    case NTL_VEC3:
    case NTL_VEC4:
        memcpy(&lanes, ntl_bytes_of(&self->state, value), value.count);
        return ntl_box_vector(self->context, value.kind, lanes);
    case NTL_REFERENCE:
        return restore_reference(self, (size_t)value.as.integer);
    case NTL_TABLE:
        return restore_table(self, (size_t)value.as.integer,
                             ntl_child_node(nodes, type, NTL_TYPE_LAYOUT));
    case NTL_FUNCTION:
    case NTL_KEPT_CONSTANT:
        type = ntl_find_node(nodes, ntl_child_node(nodes, type, NTL_TYPE_CONSTANTS),
                             (uint64_t)value.as.integer);
        return ntl_box_object(value.kind == NTL_FUNCTION ? NTL_FUNCTION : NTL_TABLE,
                              self->types->addresses[type->bits]);
    default:
        return plain_value(self->context, value);
    }
}

static ntl_value restore_checked(restoring *self, ntl_kept value, const ntl_wait_node *type)
{
    return ntl_kept_suits(self->context->schema, &self->state, value, self->types->nodes, type)
               ? restore_shallowly(self, value, type)
               : misfit;
}

static void store_entry(ntl_context *context, void *table, ntl_value key, ntl_value value)
{
    ntl_table_parts parts = ntl_parts_of_table(context, table);
    const ntl_table_field *field = field_named(parts.layout, key);
    if (field) {
        ntl_put_item((char *)table + field->offset, 0, field->holds, value);
    } else if (!value.kind) {
        return;
    } else if (key.kind == NTL_STRING) {
        ntl_map_set_string(context, parts.map, key.as.pointer, value);
    } else if (key.kind != NTL_INTEGER || !parts.array) {
        ntl_map_set(context, parts.map, key, value);
    } else if (!ntl_array_set(parts.array, parts.layout->items, key.as.integer, value)) {
        ntl_table_set_integer(context, table, key.as.integer, value);
    }
}

static bool restore_entries(restoring *self, const ntl_kept_object *object)
{
    ntl_context *context = self->context;
    const ntl_wait_node *nodes = self->types->nodes;
    const ntl_wait_node *layout = object->made_as;
    const ntl_kept *values = ntl_values_of(&self->state, object);
    void *table = (void *)made_objects(self)[object - self->state.objects];
    ntl_value metatable =
        restore_checked(self, values[0], ntl_child_node(nodes, layout, NTL_LAYOUT_METATABLE));
    if (metatable.kind == misfit.kind ||
        !ntl_has_needed_fields(&self->state, object, nodes, layout)) {
        return false;
    }
    if (metatable.kind) {
        ntl_put_item((char *)table + ntl_parts_of_table(context, table).layout->metatable, 0,
                     NTL_TABLE, metatable);
    }
    for (uint32_t i = 1; i < object->count; i += 2) {
        const ntl_wait_node *type = ntl_type_under_key(context->schema, &self->state, values[i],
                                                       values[i + 1], nodes, layout);
        if (!type) {
            return false;
        }
        if (ntl_is_gone_key(context, values[i])) {
            continue;
        }
        ntl_value key =
            restore_shallowly(self, values[i], ntl_child_node(nodes, layout, NTL_LAYOUT_KEYS));
        ntl_value value = restore_shallowly(self, values[i + 1], type);
        if (key.kind == misfit.kind || value.kind == misfit.kind) {
            return false;
        }
        store_entry(context, table, key, value);
    }
    ntl_note_turns(context, object->count / NTL_ITEMS_PER_STEP);
    return true;
}

ntl_value ntl_restore_value(ntl_context *context, const ntl_kept_type *type)
{
    ntl_runs *runs = context->storage.runs;
    restoring self = {context, ntl_state_of(runs->going), type, 0};
    ntl_value value = restore_checked(&self, ntl_next_kept(runs), type->nodes);
    for (size_t done = 0; value.kind != misfit.kind && done < self.queued; done++) {
        if (!restore_entries(&self, made_objects(&self)[self.state.object_count + done])) {
            value = misfit;
        }
    }
    return value.kind == misfit.kind ? refuse(context) : value;
}

ntl_value ntl_restore_reply(ntl_context *context, ntl_id wanted)
{
    ntl_id message;
    const void *value = ntl_body_reply(context, &message);
    if (!value) {
        return ntl_box_kind(NTL_NIL);
    }
    if (wanted && wanted != message) {
        return refuse(context);
    }
    const ntl_type *type = ntl_message_of(context, message);
    return ntl_box_object(NTL_REFERENCE,
                          ntl_hold(context, copy_record(context, type, value, false),
                                   &(ntl_referent){type, type->name, .id = message}));
}
