#include "kept.h"

#include "constants.h"
#include "containers.h"
#include "layouts.h"
#include "natives.h"
#include "readers.h"
#include "slots.h"
#include "solver.h"
#include "tables.h"

#include <ntl/waiting_nodes.h>

#include <string.h>

_Static_assert((int)MAY_BE_WRITABLE == NTL_KEPT_WRITABLE &&
                   (int)MAY_BE_READ_ONLY == NTL_KEPT_READ_ONLY &&
                   (int)MAY_BE_PART == NTL_KEPT_PART &&
                   (int)MAY_BE_INITIALIZER == NTL_KEPT_INITIALIZER,
               "the runtime knows origins by these bits");

typedef ARRAY(struct layout *) layout_list;

static const struct frozen_table *constant_table(struct value_type type)
{
    return type.constant && type.constant->kind == FROZEN_TABLE ? type.constant->as.table : NULL;
}

/* The layout of those of its tables that handlers make, or NULL. */
static struct layout *made_layout(struct value_type type)
{
    struct layout *layout = type.layout && !constant_table(type) ? layout_of(type.layout) : NULL;
    return layout && layout->span.source ? layout : NULL;
}

static void note_layout(struct analysis *analysis, layout_list *layouts, struct value_type type)
{
    struct layout *layout = made_layout(type);
    for (size_t i = 0; layout && i < layouts->count; i++) {
        layout = layouts->items[i] == layout ? NULL : layout;
    }
    if (layout) {
        ARRAY_PUSH(analysis->arena, layouts, layout);
    }
}

/* A run may have begun in another build, so nothing is known of a number or a text. A component
 * may have gone. */
static struct value_type widened(struct value_type type)
{
    const struct record *record = type.referent ? type.referent->record : NULL;
    bool is_component =
        !type.referent || (record && record->declaration.kind == DECLARATION_COMPONENT);
    bool may_go =
        (type.origins & MAY_BE_PART) || (is_component && (type.origins & MAY_BE_WRITABLE));
    struct value_type wide = type_of_kinds(type.kinds | (type.kinds & IS_BOOLEAN ? IS_BOOLEAN : 0) |
                                           (may_go ? IS_NIL : 0));
    wide.origins = type.origins;
    wide.referent = type.referent;
    wide.place = type.place;
    wide.layout = type.layout;
    wide.callables = type.callables;
    wide.constant = constant_table(type) || named_record(type) ? type.constant : NULL;
    return wide;
}

static size_t slot_count(const struct layout *layout)
{
    return NTL_LAYOUT_FIELDS + layout->fields.count;
}

/* In the order of a layout's nodes. */
static struct value_type *slot_at(struct layout *layout, size_t index)
{
    struct value_type *slots[NTL_LAYOUT_FIELDS] = {&layout->keys, &layout->items, &layout->named,
                                                   &layout->others, &layout->metatable};
    return index < NTL_LAYOUT_FIELDS ? slots[index]
                                     : &layout->fields.items[index - NTL_LAYOUT_FIELDS]->type;
}

static struct value_type restored_type(struct analysis *analysis, struct value_type type)
{
    layout_list layouts = {0};
    settle_layouts(analysis);
    note_layout(analysis, &layouts, type);
    for (size_t i = 0; i < layouts.count; i++) {
        struct layout *layout = layouts.items[i];
        bool has_changed = widen_type(analysis, &layout->any_field, widened(layout->any_field));
        for (size_t j = 0; j < slot_count(layout); j++) {
            struct value_type *slot = slot_at(layout, j);
            has_changed |= widen_type(analysis, slot, widened(*slot));
            note_layout(analysis, &layouts, *slot);
        }
        if (has_changed) {
            alert_readers(analysis, &layout->readers);
        }
        note_reader(analysis, &layout->readers);
    }
    return widened(type);
}

void add_waiting_results(struct analysis *analysis, const struct native *native,
                         const struct list_type *arguments, struct list_type *results)
{
    struct value_type first = list_item(arguments, 0);
    const struct record *message = sent_message(first);
    if (strcmp(native->name, "c.restore") == 0) {
        append_type(analysis, results, restored_type(analysis, first));
    } else if (native->result == IS_REFERENCE) {
        append_type(analysis, results, with_nil(type_of_whole(message ? message->type : NULL)));
    } else if (native->result) {
        append_type(analysis, results, type_of_kinds(native->result));
    }
    if (strcmp(native->name, "await") == 0) {
        append_type(analysis, results, type_of_kinds(IS_BOOLEAN));
    }
}

static const void *object_of(struct frozen value)
{
    return value.kind == FROZEN_TABLE     ? (const void *)value.as.table
           : value.kind == FROZEN_CLOSURE ? value.as.closure
                                          : NULL;
}

static void name_constant(struct analysis *analysis, kept_constant_list *all,
                          struct kept_constant constant, const char *name)
{
    void **slot =
        object_of(constant.value) ? slot_of(analysis, "constant", object_of(constant.value)) : NULL;
    if (slot && !*slot) {
        constant.key = hash_string(arena_format(analysis->arena, "%016jx %c %s",
                                                constant.owner ? (uintmax_t)constant.owner->key : 0,
                                                constant.way, name));
        struct kept_constant *named = ARENA_NEW(analysis->arena, struct kept_constant);
        *named = constant;
        *slot = named;
        ARRAY_PUSH(analysis->arena, all, named);
    }
}

static struct frozen frozen_text(const char *text)
{
    return (struct frozen){FROZEN_STRING, .as.string = {text, strlen(text)}};
}

static void name_entry(struct analysis *analysis, kept_constant_list *all,
                       struct kept_constant *owner, const struct frozen_entry *entry)
{
    struct kept_constant constant = {entry->value, 0, owner, 'k', .step = entry->key};
    const struct frozen *key = &entry->key;
    if (!object_of(entry->value)) {
        return;
    }
    if (key->kind == FROZEN_STRING && strlen(key->as.string.bytes) == key->as.string.length) {
        name_constant(analysis, all, constant, key->as.string.bytes);
    } else if (key->kind == FROZEN_INTEGER) {
        constant.way = 'i';
        name_constant(analysis, all, constant,
                      arena_format(analysis->arena, "%jd", (intmax_t)key->as.integer));
    } else if (key->kind == FROZEN_DECLARATION &&
               (as_prototype(key->as.declaration) || as_record(key->as.declaration))) {
        constant.way = 'd';
        constant.step = frozen_text(key->as.declaration->name);
        name_constant(analysis, all, constant, key->as.declaration->name);
    }
}

static void name_parts(struct analysis *analysis, kept_constant_list *all,
                       struct kept_constant *owner)
{
    if (owner->value.kind == FROZEN_CLOSURE) {
        const struct frozen_closure *closure = owner->value.as.closure;
        for (size_t i = 0; i < closure->function->upvalues.count; i++) {
            const char *name = closure->function->upvalues.items[i]->name;
            name_constant(analysis, all,
                          (struct kept_constant){closure->upvalues[i], 0, owner, 'u',
                                                 .step = frozen_text(name)},
                          name);
        }
        return;
    }
    const struct frozen_table *table = owner->value.as.table;
    for (size_t i = 0; i < table->entries.count; i++) {
        name_entry(analysis, all, owner, &table->entries.items[i]);
    }
    struct frozen metatable = {FROZEN_TABLE, .as.table = table->metatable};
    name_constant(analysis, all, (struct kept_constant){metatable, 0, owner, .way = 'm'}, "");
}

kept_constant_list kept_constants(struct analysis *analysis)
{
    kept_constant_list *all = *slot_of(analysis, "constants", analysis);
    if (all) {
        return *all;
    }
    all = ARENA_NEW(analysis->arena, kept_constant_list);
    *slot_of(analysis, "constants", analysis) = all;
    for (size_t i = 0; i < analysis->schema->libraries.count; i++) {
        const struct library *library = analysis->schema->libraries.items[i];
        const char *name = library->declaration.name;
        struct frozen number = {FROZEN_INTEGER, .as.integer = (int64_t)i + 1};
        name_constant(analysis, all,
                      (struct kept_constant){
                          analysis->libraries[i].value, 0, NULL, library->is_module ? 'r' : 'l',
                          .step = library->is_module ? number : frozen_text(name)},
                      name);
    }
    for (size_t i = 0; i < all->count; i++) {
        name_parts(analysis, all, all->items[i]);
    }
    return *all;
}

static struct kept_constant *constant_named(struct analysis *analysis, const void *object)
{
    kept_constants(analysis);
    return object ? *slot_of(analysis, "constant", object) : NULL;
}

static const char *unkeepable_itself(struct analysis *analysis, struct value_type type)
{
    for (size_t i = 0; type.callables && i < type.callables->members.count; i++) {
        if (!constant_named(analysis, type.callables->members.items[i]->frozen)) {
            return "a function";
        }
    }
    return constant_table(type) && !constant_named(analysis, constant_table(type))
               ? "a built-in table"
               : NULL;
}

const char *unkeepable_part(struct analysis *analysis, struct value_type type)
{
    const char *part = unkeepable_itself(analysis, type);
    if (part) {
        return part;
    }
    layout_list layouts = {0};
    note_layout(analysis, &layouts, type);
    for (size_t i = 0; i < layouts.count; i++) {
        struct layout *layout = layouts.items[i];
        if (layout->keys.kinds & (IS_TABLE | IS_FUNCTION | IS_REFERENCE)) {
            return "a table whose keys are tables, functions or records";
        }
        for (size_t j = 0; j < slot_count(layout); j++) {
            part = unkeepable_itself(analysis, *slot_at(layout, j));
            if (part) {
                return arena_format(analysis->arena, "a table with %s in it", part);
            }
            note_layout(analysis, &layouts, *slot_at(layout, j));
        }
    }
    return NULL;
}

uint32_t add_children(struct node_builder *builder, uint32_t parent, size_t count)
{
    uint32_t first = (uint32_t)builder->nodes.count;
    for (size_t i = 0; i < count; i++) {
        ARRAY_PUSH(builder->arena, &builder->nodes, (struct wait_node){0});
    }
    builder->nodes.items[parent].first = count ? first : 0;
    builder->nodes.items[parent].count = (uint32_t)count;
    return first;
}

static void describe_constants(struct node_builder *builder, uint32_t group, struct value_type type)
{
    struct analysis *analysis = builder->analysis;
    kept_constant_list found = {0};
    for (size_t i = 0; type.callables && i < type.callables->members.count; i++) {
        struct kept_constant *constant =
            constant_named(analysis, type.callables->members.items[i]->frozen);
        if (constant) {
            ARRAY_PUSH(builder->arena, &found, constant);
        }
    }
    kept_constant_list all = kept_constants(analysis);
    for (size_t i = 0; type.layout && layout_of(type.layout)->has_frozen && i < all.count; i++) {
        struct frozen value = all.items[i]->value;
        struct layout *layout =
            value.kind == FROZEN_TABLE ? *slot_of(analysis, "layout", value.as.table) : NULL;
        if (layout && (constant_table(type) ? constant_table(type) == value.as.table
                                            : layout_of(layout) == layout_of(type.layout))) {
            ARRAY_PUSH(builder->arena, &found, all.items[i]);
        }
    }
    uint32_t first = add_children(builder, group, found.count);
    for (size_t i = 0; i < found.count; i++) {
        builder->nodes.items[first + i].key = found.items[i]->key;
        builder->nodes.items[first + i].bits = builder->constant_bits(builder, found.items[i]);
    }
}

static void describe_layout(struct node_builder *builder, uint32_t group, struct layout *layout)
{
    const char *key = address_key(layout, arena_allocate(builder->arena, ADDRESS_KEY_SIZE));
    uint64_t bits = builder->layout_bits ? builder->layout_bits(builder, layout, group) : 0;
    const struct wait_node *known = map_get(&builder->groups, key);
    if (known) {
        builder->nodes.items[group] = *known;
        return;
    }
    uint32_t first = add_children(builder, group, slot_count(layout));
    builder->nodes.items[group].bits = bits;
    struct wait_node *copy = ARENA_NEW(builder->arena, struct wait_node);
    *copy = builder->nodes.items[group];
    map_put(builder->arena, &builder->groups, key, copy);
    for (uint32_t i = 0; i < slot_count(layout); i++) {
        struct value_type type = *slot_at(layout, i);
        if (i >= NTL_LAYOUT_FIELDS) {
            const struct table_field *field = layout->fields.items[i - NTL_LAYOUT_FIELDS];
            builder->nodes.items[first + i].key = hash_string(field->name);
            type = field_type(layout, field);
        }
        describe_kept_type(builder, first + i,
                           i == NTL_LAYOUT_METATABLE ? metatable_type(layout) : type);
    }
}

void describe_kept_type(struct node_builder *builder, uint32_t node, struct value_type type)
{
    builder->nodes.items[node].bits = type.kinds | (uint64_t)type.origins << 32;
    if (!(type.kinds & (IS_DECLARATION | IS_REFERENCE | IS_TABLE | IS_FUNCTION))) {
        return;
    }
    uint32_t groups = add_children(builder, node, NTL_TYPE_GROUPS);
    const struct record *named = named_record(narrow_type(type, IS_DECLARATION));
    builder->nodes.items[groups + NTL_TYPE_REFERENT].key =
        type.referent ? hash_string(type.referent->name) : 0;
    builder->nodes.items[groups + NTL_TYPE_REFERENT].bits = is_any_message(type.referent);
    builder->nodes.items[groups + NTL_TYPE_DECLARATION].key =
        named ? hash_string(named->declaration.name) : 0;
    describe_constants(builder, groups + NTL_TYPE_CONSTANTS, type);
    if (made_layout(type)) {
        describe_layout(builder, groups + NTL_TYPE_LAYOUT, made_layout(type));
    }
}
