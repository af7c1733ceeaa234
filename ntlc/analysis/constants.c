#include "constants.h"

#include "callables.h"
#include "characters.h"
#include "layouts.h"
#include "natives.h"
#include "prelude.h"
#include "slots.h"
#include "solver.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void note_functions(struct analysis *analysis, struct ir_function *function)
{
    *slot_of(analysis, "ir", function->source) = function;
    for (size_t i = 0; i < function->children.count; i++) {
        note_functions(analysis, function->children.items[i]);
    }
}

const struct ir_function *ir_of(struct analysis *analysis, const struct lua_function *function)
{
    void **slot = slot_of(analysis, "ir", function);
    if (!*slot) {
        const struct lua_function *chunk = function;
        while (chunk->parent) {
            chunk = chunk->parent;
        }
        note_functions(analysis, build_ir(analysis->arena, analysis->schema, chunk, false));
    }
    return *slot;
}

static struct frozen *keep(struct analysis *analysis, struct frozen value)
{
    struct frozen *kept = ARENA_NEW(analysis->arena, struct frozen);
    *kept = value;
    return kept;
}

static struct frozen frozen_name(const char *name)
{
    return (struct frozen){FROZEN_STRING, .as.string = {name, strlen(name)}};
}

static struct frozen frozen_integer(int64_t integer)
{
    return (struct frozen){FROZEN_INTEGER, .as.integer = integer};
}

struct value_type type_of_name(struct analysis *analysis, const char *name)
{
    struct frozen **slot = (struct frozen **)slot_of(analysis, "name", name);
    *slot = *slot ? *slot : keep(analysis, frozen_name(name));
    return type_of_frozen(analysis, *slot);
}

static struct frozen frozen_of_constant(struct analysis *analysis, const struct constant *constant)
{
    const struct value *value = constant->value;
    struct frozen result = {FROZEN_NIL, {0}};
    struct frozen_record *record;
    switch (value->type->kind) {
    case TYPE_BOOL:
        return (struct frozen){value->as.boolean ? FROZEN_TRUE : FROZEN_FALSE, {0}};
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return (struct frozen){FROZEN_FLOAT, .as.real = value->as.real};
    case TYPE_VEC2:
    case TYPE_VEC3:
    case TYPE_VEC4:
        result = (struct frozen){FROZEN_VECTOR, .as.vector.size = type_vector_size(value->type)};
        memcpy(result.as.vector.lanes, value->as.vector, sizeof result.as.vector.lanes);
        return result;
    case TYPE_ENTITY:
        return result;
    case TYPE_PROTOTYPE:
        return value->as.prototype
                   ? (struct frozen){FROZEN_DECLARATION,
                                     .as.declaration = &value->as.prototype->declaration}
                   : result;
    case TYPE_STRING:
    case TYPE_GROWING_STRING:
        return frozen_name(value->as.string);
    case TYPE_ENUM:
        return frozen_integer(value->as.member->value);
    case TYPE_MESSAGE:
        if (value->as.aggregate.count == 0) {
            return result;
        }
        record = ARENA_NEW(analysis->arena, struct frozen_record);
        record->value = value_item(value, 0);
        return (struct frozen){FROZEN_RECORD, .as.record = record};
    case TYPE_RECORD:
    case TYPE_ARRAY:
    case TYPE_LIST:
    case TYPE_GROWING_LIST:
    case TYPE_MAP:
        record = ARENA_NEW(analysis->arena, struct frozen_record);
        *record = (struct frozen_record){value, .constant = constant};
        return (struct frozen){FROZEN_RECORD, .as.record = record};
    default:
        return frozen_integer(value->as.integer);
    }
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(((const struct frozen_entry *)first)->key.as.string.bytes,
                  ((const struct frozen_entry *)second)->key.as.string.bytes);
}

static void add_member(struct analysis *analysis, struct frozen_table *table, const char *name,
                       struct frozen value)
{
    ARRAY_PUSH(analysis->arena, &table->entries, (struct frozen_entry){frozen_name(name), value});
}

static struct frozen finish_table(struct frozen_table *table)
{
    if (table->entries.count > 0) {
        qsort(table->entries.items, table->entries.count, sizeof *table->entries.items,
              compare_names);
    }
    return (struct frozen){FROZEN_TABLE, .as.table = table};
}

/* Reading a member that it lacks is an error. */
static struct frozen_table *new_strict_table(struct analysis *analysis, const char *name)
{
    struct frozen_table *metatable = ARENA_NEW(analysis->arena, struct frozen_table);
    add_member(analysis, metatable, "__index",
               (struct frozen){FROZEN_BUILTIN, .as.builtin = "p.refuse_member"});
    add_member(analysis, metatable, "members of", frozen_name(name));
    struct frozen_table *table = ARENA_NEW(analysis->arena, struct frozen_table);
    table->metatable = metatable;
    return table;
}

static struct frozen table_of_enum(struct analysis *analysis, const struct enumeration *enumeration)
{
    struct frozen_table *table = new_strict_table(analysis, enumeration->declaration.name);
    for (size_t i = 0; i < enumeration->members.count; i++) {
        const struct enum_member *member = enumeration->members.items[i];
        add_member(analysis, table, member->declaration.name, frozen_integer(member->value));
    }
    return finish_table(table);
}

static struct frozen table_of_families(struct analysis *analysis)
{
    struct frozen_table *table = new_strict_table(analysis, "Family");
    for (size_t i = 0; i < analysis->schema->families.count; i++) {
        add_member(analysis, table, analysis->schema->families.items[i]->declaration.name,
                   frozen_integer((int64_t)(UINT64_C(1) << i)));
    }
    return finish_table(table);
}

static const struct {
    const char *name;
    struct frozen value;
} builtin_constants[] = {
    {"_VERSION", {FROZEN_STRING, .as.string = {"Lua 5.4", 7}}},
    {"math.huge", {FROZEN_FLOAT, .as.real = INFINITY}},
    {"math.maxinteger", {FROZEN_INTEGER, .as.integer = INT64_MAX}},
    {"math.mininteger", {FROZEN_INTEGER, .as.integer = INT64_MIN}},
    {"math.pi", {FROZEN_FLOAT, .as.real = 3.141592653589793238462643383279502884}},
    {"utf8.charpattern", {FROZEN_STRING, .as.string = {"[\0-\x7F\xC2-\xFD][\x80-\xBF]*", 14}}},
};

static void offer_member(struct analysis *analysis, struct frozen_table *table, const char *owner,
                         const char *name)
{
    size_t length = strlen(owner);
    if (strncmp(name, owner, length) != 0 || (name[length] != '.' && name[length] != ':')) {
        return;
    }
    /* "p." is the prelude's own, and a component hides a method of entities or prototypes. */
    bool has_components = is_among(owner, "e p ");
    if (!has_components ||
        (name[length] == ':' && !schema_find_component(analysis->schema, name + length + 1))) {
        add_member(analysis, table, name + length + 1,
                   (struct frozen){FROZEN_BUILTIN, .as.builtin = name});
    }
}

static struct frozen table_of_builtins(struct analysis *analysis, const char *owner)
{
    struct frozen_table *table = ARENA_NEW(analysis->arena, struct frozen_table);
    for (size_t i = 0; i < COUNT_OF(builtin_constants); i++) {
        offer_member(analysis, table, owner, builtin_constants[i].name);
    }
    for (const struct native *native = natives; native->name; native++) {
        if (map_get(&analysis->natives, native->name) == native) {
            offer_member(analysis, table, owner, native->name);
        }
    }
    for (size_t i = 0; i < analysis->prelude_names.count; i++) {
        if (!map_get(&analysis->natives, analysis->prelude_names.items[i])) {
            offer_member(analysis, table, owner, analysis->prelude_names.items[i]);
        }
    }
    return finish_table(table);
}

/* Makes the value of a built-in that is no function, or leaves it unknown. */
static struct frozen builtin_value(struct analysis *analysis, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtin_constants); i++) {
        if (strcmp(builtin_constants[i].name, name) == 0) {
            return builtin_constants[i].value;
        }
    }
    if (strcmp(name, "globals") == 0) {
        return (struct frozen){FROZEN_DECLARATION,
                               .as.declaration = &analysis->schema->globals->declaration};
    }
    if (strcmp(name, "prototype_methods") == 0) {
        return table_of_builtins(analysis, "p");
    }
    return strcmp(name, "Family") == 0                     ? table_of_families(analysis)
           : is_among(name, "e math string table utf8 v ") ? table_of_builtins(analysis, name)
                                                           : (struct frozen){FROZEN_UNKNOWN, {0}};
}

struct value_type type_of_builtin(struct analysis *analysis, const char *name)
{
    struct callable *callable = map_get(&analysis->builtins, name);
    if (!callable && (map_get(&analysis->natives, name) || map_get(&analysis->prelude, name))) {
        callable = new_callable(analysis, prelude_function(analysis, name));
        callable->builtin = arena_format(analysis->arena, "%s", name);
        map_put(analysis->arena, &analysis->builtins, callable->builtin, callable);
    }
    if (callable) {
        return type_of_callable(callable);
    }
    struct frozen *value = map_get(&analysis->globals, name);
    if (!value) {
        value = keep(analysis, builtin_value(analysis, name));
        map_put(analysis->arena, &analysis->globals, arena_format(analysis->arena, "%s", name),
                value);
    }
    return type_of_frozen(analysis, value);
}

struct value_type type_of_member(struct analysis *analysis, const char *prefix, const char *name)
{
    char whole[32];
    int length = snprintf(whole, sizeof whole, "%s%s", prefix, name);
    return (size_t)length < sizeof whole ? type_of_builtin(analysis, whole)
                                         : (struct value_type){0};
}

struct value_type type_of_library(struct analysis *analysis, const struct library *library)
{
    const struct frozen_library *frozen = &analysis->libraries[library->declaration.index];
    if (library->is_module && frozen->failure) {
        return type_of_kinds(IS_NIL);
    }
    if (frozen->value.kind == FROZEN_UNKNOWN) {
        analysis->current->obstacle = arena_format(
            analysis->arena, "it uses the library %s, and %s", library->declaration.name,
            frozen->obstacle ? frozen->obstacle : "that fails as it loads");
    }
    return type_of_frozen(analysis, &frozen->value);
}

struct value_type type_of_global(struct analysis *analysis, const char *name)
{
    const struct declaration *declaration = schema_find(analysis->schema, name);
    if (as_library(declaration)) {
        return type_of_library(analysis, as_library(declaration));
    }
    if (!declaration || declaration->kind == DECLARATION_VIEW) {
        struct value_type type = name[1] ? type_of_builtin(analysis, name) : (struct value_type){0};
        return type.kinds ? type : type_of_kinds(IS_NIL);
    }
    struct frozen **slot = (struct frozen **)slot_of(analysis, "value", declaration);
    if (!*slot) {
        *slot = keep(analysis,
                     as_constant(declaration)
                         ? frozen_of_constant(analysis, as_constant(declaration))
                         : (struct frozen){FROZEN_DECLARATION, .as.declaration = declaration});
    }
    return type_of_frozen(analysis, *slot);
}

struct value_type type_of_record_name(struct analysis *analysis, const struct record *record)
{
    struct frozen **slot = (struct frozen **)slot_of(analysis, "value", &record->declaration);
    if (!*slot) {
        *slot = keep(analysis,
                     (struct frozen){FROZEN_DECLARATION, .as.declaration = &record->declaration});
    }
    return type_of_frozen(analysis, *slot);
}

static struct value_type type_of_declaration(struct analysis *analysis, const struct frozen *value)
{
    const struct declaration *declaration = value->as.declaration;
    if (declaration->kind == DECLARATION_GLOBALS) {
        struct value_type type = type_of_whole(analysis->schema->globals->type);
        type.constant = value;
        return type;
    }
    if (declaration->kind != DECLARATION_ENUM && declaration->kind != DECLARATION_FUNCTION) {
        return (struct value_type){
            .kinds = as_prototype(declaration) ? IS_PROTOTYPE : IS_DECLARATION, .constant = value};
    }
    void **slot = slot_of(analysis, "object", declaration);
    if (as_enum(declaration)) {
        *slot = *slot ? *slot : keep(analysis, table_of_enum(analysis, as_enum(declaration)));
        return type_of_frozen(analysis, *slot);
    }
    if (!*slot) {
        struct callable *callable = *slot = new_callable(analysis, NULL);
        callable->host = schema_find_function(analysis->schema, declaration->name);
    }
    return type_of_callable(*slot);
}

static struct value_type type_of_table(struct analysis *analysis, const struct frozen *value)
{
    void **slot = slot_of(analysis, "layout", value->as.table);
    if (!*slot) {
        struct layout *layout = *slot = new_layout(analysis, (struct span){0});
        layout->has_frozen = true;
        ARRAY_PUSH(analysis->arena, &analysis->unread_tables, value->as.table);
    }
    return (struct value_type){.kinds = IS_TABLE, .constant = value, .layout = *slot};
}

/* Its upvalues are looked at when it runs, so a long chain of closures takes no recursion. */
static struct value_type type_of_closure(struct analysis *analysis,
                                         const struct frozen_closure *closure)
{
    void **slot = slot_of(analysis, "callable", closure);
    if (!*slot) {
        struct callable *callable = *slot =
            new_callable(analysis, ir_of(analysis, closure->function));
        callable->frozen = closure;
    }
    return type_of_callable(*slot);
}

static struct value_type type_of_record(const struct frozen *value)
{
    const struct frozen_record *record = value->as.record;
    return (struct value_type){
        .kinds = IS_REFERENCE,
        .origins = MAY_BE_READ_ONLY | (record->named ? MAY_BE_INITIALIZER : 0),
        .constant = value,
        .referent = record->value->type,
        .place = record->constant ? record->constant->declaration.name : NULL};
}

/* The functions that a `for` gets have no name of their own in Lua. */
static const char *builtin_behind(const char *name)
{
    return !strchr(name, '(')                   ? name
           : strcmp(name, "ipairs(t)") == 0     ? "p.next_index"
           : strcmp(name, "utf8.codes(s)") == 0 ? "p.next_code"
                                                : "p.next_lax_code";
}

struct value_type type_of_frozen(struct analysis *analysis, const struct frozen *value)
{
    struct value_type type = {.constant = value};
    switch (value->kind) {
    case FROZEN_NIL:
        return type_of_kinds(IS_NIL);
    case FROZEN_FALSE:
        return type_of_kinds(IS_FALSE);
    case FROZEN_TRUE:
        return type_of_kinds(IS_TRUE);
    case FROZEN_INTEGER:
        return type_of_integers(value->as.integer, value->as.integer);
    case FROZEN_FLOAT:
        type = type_of_reals(value->as.real, value->as.real);
        type.may_be_fraction = floor(value->as.real) != value->as.real;
        type.constant = value;
        return type;
    case FROZEN_STRING:
        type.kinds = IS_STRING;
        return type;
    case FROZEN_VECTOR:
        type.kinds = kind_of_vector(value->as.vector.size);
        return type;
    case FROZEN_DECLARATION:
        return type_of_declaration(analysis, value);
    case FROZEN_RECORD:
        return type_of_record(value);
    case FROZEN_TABLE:
        return type_of_table(analysis, value);
    case FROZEN_CLOSURE:
        return type_of_closure(analysis, value->as.closure);
    case FROZEN_BUILTIN:
        return type_of_builtin(analysis, builtin_behind(value->as.builtin));
    default:
        return (struct value_type){0};
    }
}

/* A text that tells a key from all others, or NULL. */
static const char *spell_key(struct analysis *analysis, struct value_type key)
{
    if (constant_name(key)) {
        return arena_format(analysis->arena, "'%s", constant_name(key));
    }
    if (is_constant_integer(key)) {
        return arena_format(analysis->arena, "%jd", (intmax_t)key.integers.low);
    }
    return is_one_kind(key.kinds) && constant_declaration(key) ? constant_declaration(key)->name
                                                               : NULL;
}

const struct frozen *find_frozen_entry(struct analysis *analysis, const struct frozen_table *table,
                                       struct value_type key)
{
    static const struct frozen nil = {FROZEN_NIL, {0}};
    const char *wanted = spell_key(analysis, key);
    if (!wanted) {
        return NULL;
    }
    struct map **index = (struct map **)slot_of(analysis, "index", table);
    if (!*index) {
        *index = ARENA_NEW(analysis->arena, struct map);
        for (size_t i = 0; i < table->entries.count; i++) {
            struct frozen_entry *entry = &table->entries.items[i];
            const char *text = spell_key(analysis, type_of_frozen(analysis, &entry->key));
            if (text) {
                map_put(analysis->arena, *index, text, &entry->value);
            }
        }
    }
    const struct frozen *found = map_get(*index, wanted);
    return found ? found : &nil;
}
