#include "large_values.h"

#include "c_names.h"
#include "c_text.h"

#include <string.h>

enum {
    LARGE_BYTES = 1024,
    /* Fewer equal items than this are shorter spelled out than as a line of their own. */
    LEAST_REPEATED_ITEMS = 16
};

struct filler {
    struct arena *arena;
    struct text *output;
    struct map *literals;
    struct large_object object;
    struct text fills;
};

bool is_large(const struct type *type)
{
    return type->size > LARGE_BYTES;
}

/* Bit for bit, so that zero and minus zero differ. */
static bool is_same_memory(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

/* They have one type. */
static bool is_same(const struct value *a, const struct value *b)
{
    const struct type *type = a->type;
    if (a == b || a->is_zero || b->is_zero) {
        return a->is_zero == b->is_zero;
    }
    if (type->kind == TYPE_MESSAGE) {
        return value_item(a, 0)->type == value_item(b, 0)->type &&
               is_same(value_item(a, 0), value_item(b, 0));
    }
    if (type->record || type->element) {
        bool same = a->as.aggregate.count == b->as.aggregate.count;
        for (uint32_t i = 0; same && i < a->as.aggregate.count; i++) {
            same = is_same(value_item(a, i), value_item(b, i));
        }
        return same;
    }
    switch (type->kind) {
    case TYPE_BOOL:
        return true;
    case TYPE_STRING:
    case TYPE_GROWING_STRING:
        return strcmp(a->as.string, b->as.string) == 0;
    case TYPE_ENUM:
        return a->as.member == b->as.member;
    case TYPE_PROTOTYPE:
        return a->as.prototype == b->as.prototype;
    default:
        return is_same_memory(&a->as, &b->as,
                              type_vector_size(type) ? type->size : sizeof(int64_t));
    }
}

uint32_t count_same_items(const struct value *sequence, uint32_t index)
{
    uint32_t count = sequence->as.aggregate.count;
    uint32_t end = sequence->as.aggregate.items ? index + 1 : count;
    while (end < count && is_same(value_item(sequence, index), value_item(sequence, end))) {
        end++;
    }
    return end - index;
}

const char *large_union_name(struct arena *arena, const char *name)
{
    return arena_format(arena, "ntlc_large_%s", name);
}

const char *large_union(struct arena *arena, const char *name, const struct type *type)
{
    const char *object = large_union_name(arena, name);
    return arena_format(arena, "union %s { %s; const %s; } %s", object,
                        c_declaration(arena, type, "filled"), c_declaration(arena, type, "value"),
                        object);
}

static void add_fill(struct filler *filler, const char *path, const char *measured, uint32_t count,
                     const char *value)
{
    text_line(&filler->fills, "{offsetof(%s, %s), sizeof(%s), %u, %s},", filler->object.c_type,
              path, measured, (unsigned)count, value);
}

/* `key` tells the literal from all others. */
static void add_literal(struct filler *filler, const char *path, const char *key,
                        const struct value *value)
{
    const char *name = map_get(filler->literals, key);
    if (!name) {
        name = arena_format(filler->arena, "ntlc_items_%zu_%s", filler->fills.line_count,
                            filler->object.name);
        map_put(filler->arena, filler->literals, key, (void *)name);
        text_print(filler->output, "static const %s = ",
                   value->type->kind == TYPE_STRING
                       ? arena_format(filler->arena, "char %s[]", name)
                       : c_declaration(filler->arena, value->type, name));
        c_print_initializer(filler->output, value);
        text_line(filler->output, ";");
    }
    add_fill(filler, path, name, 1, name);
}

static const char *item_path(struct filler *filler, const char *path, const struct type *type,
                             uint32_t index)
{
    return arena_format(filler->arena, "%s%s[%u]", path, type->kind == TYPE_LIST ? ".items" : "",
                        (unsigned)index);
}

/* The items from `first` to `end`, as an array of their own. */
static void spell_items(struct filler *filler, const char *path, const struct value *sequence,
                        uint32_t first, uint32_t end)
{
    while (first < end && value_item(sequence, first)->is_zero) {
        first++;
    }
    if (first == end) {
        return;
    }
    struct type type = {.kind = TYPE_ARRAY,
                        .depth = sequence->type->depth,
                        .length = end - first,
                        .element = sequence->type->element};
    const struct value **items = sequence->as.aggregate.items;
    struct value part = {.type = &type,
                         .as.aggregate = {items ? items + first : NULL, end - first}};
    add_literal(filler, item_path(filler, path, sequence->type, first),
                arena_format(filler->arena, "items %p %u", (const void *)sequence, (unsigned)first),
                &part);
}

static void fill(struct filler *filler, const char *path, const struct value *value,
                 uint32_t copies);

static void fill_items(struct filler *filler, const char *path, const struct value *sequence)
{
    uint32_t count = sequence->as.aggregate.count;
    if (sequence->type->kind == TYPE_LIST) {
        add_fill(filler, arena_format(filler->arena, "%s.count", path), "uint32_t", 1,
                 arena_format(filler->arena, "&(const uint32_t){%u}", (unsigned)count));
    }
    uint32_t done = 0;
    for (uint32_t index = 0, same; index < count; index += same) {
        same = count_same_items(sequence, index);
        if (same >= LEAST_REPEATED_ITEMS || is_large(sequence->type->element)) {
            spell_items(filler, path, sequence, done, index);
            fill(filler, item_path(filler, path, sequence->type, index),
                 value_item(sequence, index), same);
            done = index + same;
        }
    }
    spell_items(filler, path, sequence, done, count);
}

static void fill(struct filler *filler, const char *path, const struct value *value,
                 uint32_t copies)
{
    const struct type *type = value->type;
    if (value->is_zero) {
        return;
    }
    const char *c_type = c_type_name(filler->arena, type);
    if (!is_large(type)) {
        struct text address = {.arena = filler->arena};
        c_print_address(&address, value);
        add_fill(filler, path, c_type, copies, text_string(&address));
        return;
    }
    if (type->kind == TYPE_STRING) {
        add_literal(filler, path, arena_format(filler->arena, "string %p", (const void *)value),
                    value);
    } else if (type->element) {
        fill_items(filler, path, value);
    }
    for (uint32_t i = 0; type->record && i < value->as.aggregate.count; i++) {
        const char *member = type->record->fields.items[i]->declaration.c_name;
        fill(filler, arena_format(filler->arena, "%s.%s", path, member), value_item(value, i), 1);
    }
    if (copies > 1) {
        add_fill(filler, path, c_type, copies, "NULL");
    }
}

void print_fills(struct text *output, struct map *literals, struct large_object object)
{
    struct arena *arena = output->arena;
    struct filler filler = {arena, output, literals, object, {.arena = arena}};
    fill(&filler, "value", object.value, 1);
    text_append(&filler.fills, object.more_fills ? object.more_fills : "");
    if (filler.fills.length == 0) {
        return;
    }
    const char *name = object.name;
    text_open(output, "static const ntl_fill ntlc_fills_%s[] = {", name);
    text_append(output, text_string(&filler.fills));
    text_close(output, "};");
    text_open(output, "NTL_AT_START static void ntlc_fill_%s(void)\n{", name);
    text_line(
        output,
        "ntl_fill_in(&%s, ntlc_fills_%s,\n            sizeof ntlc_fills_%s / sizeof(ntl_fill));",
        name, name, name);
    text_close(output, "}");
}
