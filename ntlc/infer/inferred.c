#include "inferred.h"

#include "builtins.h"
#include "known.h"
#include "order.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* Each is analyzed for each call, so a choice among more functions is left to the VM. */
enum {
    MAX_CHOICES = 128
};

static int compare_tables(const void *first, const void *second)
{
    uint32_t left = (*(const struct known_table *const *)first)->number;
    uint32_t right = (*(const struct known_table *const *)second)->number;
    return COMPARE(left, right);
}

const struct table_set *table_set_of(struct table_sets *sets, const struct known_table **tables,
                                     size_t count)
{
    qsort(tables, count, sizeof *tables, compare_tables);
    struct table_set candidate = {0};
    struct text key = {.arena = sets->arena};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || tables[i] != tables[i - 1]) {
            ARRAY_PUSH(sets->arena, &candidate.tables, tables[i]);
            text_print(&key, "%x ", (unsigned)tables[i]->number);
        }
    }
    struct table_set *set = map_get(&sets->by_numbers, text_string(&key));
    if (!set) {
        set = ARENA_NEW(sets->arena, struct table_set);
        *set = candidate;
        map_put(sets->arena, &sets->by_numbers, text_string(&key), set);
    }
    return set;
}

static const struct table_set *unite(struct table_sets *sets, const struct table_set *first,
                                     const struct table_set *second)
{
    size_t count = first->tables.count + second->tables.count;
    const struct known_table **all =
        ARENA_NEW_ARRAY(sets->arena, const struct known_table *, count);
    memcpy(all, first->tables.items, first->tables.count * sizeof *all);
    memcpy(all + first->tables.count, second->tables.items, second->tables.count * sizeof *all);
    return table_set_of(sets, all, count);
}

struct inferred inferred_of(uint32_t kinds)
{
    return (struct inferred){.kinds = kinds,
                             .may_be_fraction = (kinds & KIND_FLOAT) != 0,
                             .length = kinds & KIND_STRING ? UNBOUNDED_LENGTH : 0};
}

struct inferred inferred_unknown(void)
{
    return (struct inferred){.kinds = KIND_UNKNOWN};
}

struct inferred inferred_of_field(const struct type *type, uint32_t origins, const char *place)
{
    switch (type->kind) {
    case TYPE_BOOL:
        return inferred_of(KINDS_BOOLEAN);
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return inferred_of(KIND_FLOAT);
    case TYPE_VEC2:
    case TYPE_VEC3:
    case TYPE_VEC4:
        return inferred_of(vector_kind(type_vector_size(type)));
    case TYPE_ENTITY:
        return inferred_of(KIND_ENTITY | KIND_NIL);
    case TYPE_PROTOTYPE:
        return inferred_of(KIND_PROTOTYPE | KIND_NIL);
    case TYPE_STRING:
        return (struct inferred){.kinds = KIND_STRING,
                                 .length = type->length < UNBOUNDED_LENGTH ? type->length
                                                                           : UNBOUNDED_LENGTH,
                                 .is_borrowed = true};
    case TYPE_RECORD:
        return (struct inferred){.kinds = KIND_REFERENCE, .origins = origins, .type = type};
    case TYPE_ARRAY:
    case TYPE_LIST:
        return (struct inferred){
            .kinds = KIND_REFERENCE, .origins = origins, .type = type, .place = place};
    default:
        return inferred_of(KIND_INTEGER);
    }
}

static bool same_place(const char *first, const char *second)
{
    return first == second || (first && second && strcmp(first, second) == 0);
}

static struct inferred as_choice(struct inferred value)
{
    if ((value.kinds & KIND_FUNCTION) && value.detail.closure->alone) {
        value.kinds ^= KIND_FUNCTION | KIND_CHOICE;
        value.detail.tables = value.detail.closure->alone;
    }
    return value;
}

struct inferred inferred_join(struct table_sets *sets, struct inferred first,
                              struct inferred second)
{
    if ((first.kinds | second.kinds) & KIND_UNKNOWN) {
        return inferred_unknown();
    }
    /* One function is known at build time. Beside another, or beside nil, it is a value. */
    if (first.kinds && second.kinds && first.detail.any != second.detail.any) {
        first = as_choice(first);
        second = as_choice(second);
    }
    uint32_t first_detailed = first.kinds & KINDS_DETAILED;
    uint32_t second_detailed = second.kinds & KINDS_DETAILED;
    struct inferred joined = first_detailed ? first : second;
    if (first_detailed && second_detailed) {
        if (first_detailed != second_detailed || first.type != second.type) {
            return inferred_unknown();
        }
        if (first.detail.any != second.detail.any) {
            bool is_small_choice =
                first_detailed == KIND_CHOICE && first.detail.tables->tables.count <= MAX_CHOICES;
            if (first_detailed != KIND_TABLE && !is_small_choice) {
                return inferred_unknown();
            }
            joined.detail.tables = unite(sets, first.detail.tables, second.detail.tables);
        }
        joined.place = same_place(first.place, second.place) ? first.place : NULL;
    }
    joined.kinds = first.kinds | second.kinds;
    joined.origins = first.origins | second.origins;
    joined.length = first.length > second.length ? first.length : second.length;
    joined.is_borrowed = first.is_borrowed || second.is_borrowed;
    joined.may_be_fraction = first.may_be_fraction || second.may_be_fraction;
    return joined;
}

struct inferred inferred_only(struct inferred value, uint32_t kinds)
{
    if (value.kinds & KIND_UNKNOWN) {
        return value;
    }
    struct inferred part = value.kinds & kinds & KINDS_DETAILED ? value : (struct inferred){0};
    part.kinds = value.kinds & kinds;
    part.length = part.kinds & KIND_STRING ? value.length : 0;
    part.is_borrowed = (part.kinds & KIND_STRING) && value.is_borrowed;
    part.may_be_fraction = (part.kinds & KIND_FLOAT) && value.may_be_fraction;
    return part;
}

struct inferred inferred_truthy(struct inferred value)
{
    return inferred_only(value, ~(uint32_t)KINDS_FALSY);
}

struct inferred inferred_falsy(struct inferred value)
{
    return inferred_of(value.kinds & KIND_UNKNOWN ? KINDS_FALSY : value.kinds & KINDS_FALSY);
}

struct inferred inferred_printed(struct inferred value)
{
    /* The longest that Lua prints a number, and so any plain value but a string. */
    const uint32_t number_length = 24;
    struct inferred printed = inferred_of(KIND_STRING);
    if (!(value.kinds & ~(uint32_t)KINDS_PLAIN)) {
        bool is_short = value.kinds != KIND_STRING && value.length < number_length;
        printed.length = is_short ? number_length : value.length;
        printed.is_borrowed = true;
    }
    return printed;
}

struct inferred inferred_concatenation(struct inferred left, struct inferred right)
{
    uint32_t length = inferred_printed(left).length + inferred_printed(right).length;
    return (struct inferred){.kinds = KIND_STRING,
                             .length = length < UNBOUNDED_LENGTH ? length : UNBOUNDED_LENGTH,
                             .is_borrowed = true};
}

bool inferred_equal(struct inferred first, struct inferred second)
{
    return first.kinds == second.kinds && first.origins == second.origins &&
           first.length == second.length && first.is_borrowed == second.is_borrowed &&
           first.may_be_fraction == second.may_be_fraction && first.type == second.type &&
           same_place(first.place, second.place) && first.detail.any == second.detail.any;
}

uint32_t inferred_substance(struct inferred value)
{
    return value.kinds & ~(uint32_t)KINDS_FALSY;
}

const struct record *inferred_record(struct inferred value, enum declaration_kind kind)
{
    const struct record *record =
        inferred_substance(value) == KIND_REFERENCE ? value.type->record : NULL;
    return record && record->declaration.kind == kind ? record : NULL;
}

const struct record *inferred_named_record(struct inferred value, enum declaration_kind kind)
{
    bool fits =
        inferred_substance(value) == KIND_DECLARATION && value.detail.declaration->kind == kind;
    return fits ? as_record(value.detail.declaration) : NULL;
}

const struct record *inferred_message(struct inferred value)
{
    const struct record *message = inferred_record(value, DECLARATION_MESSAGE);
    return message ? message : inferred_named_record(value, DECLARATION_MESSAGE);
}

struct inferred inferred_for_callee(struct inferred value)
{
    if (value.origins & ORIGIN_HERE) {
        value.origins = (value.origins & ~(uint32_t)ORIGIN_HERE) | ORIGIN_CALLER;
    }
    return value;
}

struct inferred inferred_at(const struct inferred_list *list, size_t index)
{
    if (!list->is_reached) {
        return inferred_of(0);
    }
    if (index < list->values.count) {
        return list->values.items[index];
    }
    return list->is_open ? inferred_unknown() : inferred_of(KIND_NIL);
}

uint32_t vector_kind(uint32_t size)
{
    return size == 2 ? KIND_VEC2 : size == 3 ? KIND_VEC3 : KIND_VEC4;
}

uint32_t vector_size(uint32_t kinds)
{
    return kinds == KIND_VEC2 ? 2 : kinds == KIND_VEC3 ? 3 : kinds == KIND_VEC4 ? 4 : 0;
}

int vector_lane(const char *name)
{
    static const char lanes[] = "xyzw";
    const char *lane = name[0] && !name[1] ? strchr(lanes, name[0]) : NULL;
    return lane ? (int)(lane - lanes) : -1;
}

const char *inferred_describe(struct arena *arena, struct inferred value)
{
    uint32_t kinds = inferred_substance(value);
    switch (kinds & ~(kinds - 1)) {
    case 0:
        return value.kinds & KIND_FALSE ? "a boolean" : "nil";
    case KIND_TRUE:
        return "a boolean";
    case KIND_INTEGER:
    case KIND_FLOAT:
        return "a number";
    case KIND_STRING:
        return "a string";
    case KIND_VEC2:
        return "a vec2";
    case KIND_VEC3:
        return "a vec3";
    case KIND_VEC4:
        return "a vec4";
    case KIND_ENTITY:
        return "an entity";
    case KIND_PROTOTYPE:
        return "a prototype";
    case KIND_REFERENCE:
        if (!value.type->record) {
            return arena_format(arena, "the array %s", value.type->name);
        }
        if (value.type->record->declaration.kind == DECLARATION_GLOBALS) {
            return "the globals";
        }
        return arena_format(arena, "the %s %s",
                            declaration_kind_name(value.type->record->declaration.kind),
                            value.type->name);
    case KIND_INITIALIZER:
        return arena_format(arena, "the component %s", value.type->name);
    case KIND_TABLE:
        return "a table";
    case KIND_DECLARATION:
        return arena_format(arena, "the %s %s",
                            declaration_kind_name(value.detail.declaration->kind),
                            value.detail.declaration->name);
    case KIND_BUILTIN:
        return value.detail.builtin->parameters ? "a function" : "a table";
    case KIND_FUNCTION:
    case KIND_CHOICE:
        return "a function";
    default:
        return "a value";
    }
}
