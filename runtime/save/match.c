/* Deciding where each part of a file's schema goes in the running one. */
#include "save/catalog.h"
#include "value/growing.h"

typedef struct names {
    const char *current;
    const char *const *former;
} names;

/* Looks up stored names, one after another, among some declarations. */
typedef struct search {
    names (*names_at)(const void *owner, uint32_t index);
    const void *owner;
    uint32_t count;
    uint32_t next; /* order rarely changes, so the last match is the place to go on from */
} search;

/* The declaration's index, or the count. ntlc sees to it that no two answer to one name. */
static uint32_t find(search *among, const char *name)
{
    for (uint32_t tried = 0; tried < among->count; tried++) {
        uint32_t index = (among->next + tried) % among->count;
        names own = among->names_at(among->owner, index);
        bool found = strcmp(own.current, name) == 0;
        for (; !found && own.former && *own.former; own.former++) {
            found = strcmp(*own.former, name) == 0;
        }
        if (found) {
            among->next = index + 1;
            return index;
        }
    }
    return among->count;
}

static names names_of_field(const void *type, uint32_t index)
{
    const ntl_field *field = &((const ntl_type *)type)->fields[index];
    return (names){field->name, field->former_names};
}

static names names_of_member(const void *type, uint32_t index)
{
    const ntl_enum_member *member = &((const ntl_type *)type)->members[index];
    return (names){member->name, member->former_names};
}

static names names_of_component(const void *schema, uint32_t index)
{
    const ntl_type *type = ntl_type_of(schema, NTL_FIRST_COMPONENT + index);
    return (names){type->name, type->former_names};
}

static names names_of_message(const void *schema, uint32_t index)
{
    const ntl_type *type = ntl_type_of(schema, NTL_FIRST_DECLARED_MESSAGE + index);
    return (names){type->name, type->former_names};
}

static names names_of_prototype(const void *schema, uint32_t index)
{
    const ntl_prototype *prototype = &((const ntl_schema *)schema)->prototypes[index];
    return (names){prototype->name, prototype->former_names};
}

static names names_of_function(const void *schema, uint32_t index)
{
    return (names){((const ntl_schema *)schema)->functions[index].name, NULL};
}

/* One kind for all that convert to each other. */
static ntl_kind class_of(ntl_kind kind)
{
    if (kind >= NTL_KIND_INT8 && kind <= NTL_KIND_DOUBLE) {
        return NTL_KIND_DOUBLE;
    }
    if (kind == NTL_KIND_LIST || kind == NTL_KIND_GROWING_LIST) {
        return NTL_KIND_ARRAY;
    }
    if (kind == NTL_KIND_GROWING_STRING) {
        return NTL_KIND_STRING;
    }
    return ntl_lanes_of(kind) > 1 ? NTL_KIND_VEC2 : kind;
}

static void bind(ntl_catalog *catalog, ntl_stored *stored, const ntl_type *type, bool families);

void ntl_bind_field(ntl_catalog *catalog, ntl_stored *stored, const ntl_field *field)
{
    stored->target = field->offset;
    bind(catalog, stored, field->type, field->families);
    stored->fate = ntl_is_encoded(field, catalog->purpose) ? stored->fate : NTL_FATE_IGNORED;
}

static bool is_taken(const ntl_stored *stored, uint32_t count, const ntl_field *field)
{
    for (uint32_t i = 0; field->former_names && i < count; i++) {
        if (stored->parts[i].type && stored->parts[i].target == field->offset) {
            return true;
        }
    }
    return false;
}

/* Returns whether the stored bytes are the whole struct as it lies in memory. */
static bool bind_fields(ntl_catalog *catalog, ntl_stored *stored, const ntl_type *type)
{
    search fields = {names_of_field, type, type->count, 0};
    uint32_t copied = 0;
    bool alike = true;
    for (uint32_t i = 0; i < stored->count; i++) {
        ntl_stored *own = &stored->parts[i];
        uint32_t index = find(&fields, own->name);
        if (index < type->count && !is_taken(stored, i, &type->fields[index])) {
            ntl_bind_field(catalog, own, &type->fields[index]);
        }
        alike = alike && own->fate == NTL_FATE_COPIED && own->target == copied;
        copied += alike ? own->type->size : 0;
    }
    return alike && copied == type->size;
}

static void bind_members(ntl_catalog *catalog, ntl_stored *stored, const ntl_type *type)
{
    const ntl_stored_enum *enumeration = stored->enumeration;
    search members = {names_of_member, type, type->count, 0};
    stored->members = ntl_catalog_allocate(catalog, enumeration->count, sizeof(ntl_enum_member *));
    for (uint32_t i = 0; stored->members && i < enumeration->count; i++) {
        uint32_t index = find(&members, enumeration->members[i].name);
        stored->members[i] = index < type->count ? &type->members[index] : NULL;
        stored->may_merge |= stored->members[i] && stored->members[i]->former_names;
    }
}

/* Returns whether each item is where it was. Only two arrays by enum go by their members. */
static bool bind_positions(ntl_catalog *catalog, ntl_stored *stored, const ntl_type *type)
{
    bool alike = stored->count == type->count;
    if (stored->enumeration && type->index) {
        bind_members(catalog, stored, type->index);
    }
    for (uint32_t i = 0; alike && stored->members && i < stored->count; i++) {
        alike = stored->members[i] && stored->members[i]->value == type->members[i].value;
    }
    if (alike) {
        stored->members = NULL;
    }
    return alike;
}

static bool bind_entries(ntl_catalog *catalog, ntl_stored *stored, const ntl_type *type,
                         bool families)
{
    const ntl_schema *schema = catalog->context->schema;
    NTL_ASSUME(type->element != NULL);
    const ntl_field *value = ntl_value_field(type);
    ntl_stored *key = stored->parts;
    bind(catalog, key, ntl_key_type(type), false);
    bind(catalog, key + 1, value->type, families || value->families);
    for (uint32_t i = 0; key->kind == NTL_KIND_PROTOTYPE && i < schema->prototype_count; i++) {
        key->may_merge |= schema->prototypes[i].former_names != NULL;
    }
    return ntl_is_kept(key) && ntl_is_kept(key + 1);
}

static void bind(ntl_catalog *catalog, ntl_stored *stored, const ntl_type *type, bool families)
{
    stored->type = type;
    stored->fate = NTL_FATE_RETYPED;
    if (class_of(stored->kind) != class_of(type->kind)) {
        return;
    }
    bool alike = stored->kind == type->kind;
    switch (class_of(type->kind)) {
    case NTL_KIND_STRUCT:
        alike = bind_fields(catalog, stored, type);
        break;
    case NTL_KIND_ARRAY:
        bind(catalog, stored->parts, type->element, families);
        if (!ntl_is_kept(stored->parts)) {
            return;
        }
        alike = bind_positions(catalog, stored, type) && alike && type->kind == NTL_KIND_ARRAY &&
                stored->parts->fate == NTL_FATE_COPIED;
        break;
    case NTL_KIND_MAP:
        if (!bind_entries(catalog, stored, type, families)) {
            return;
        }
        alike = false;
        break;
    case NTL_KIND_ENUM:
        bind_members(catalog, stored, type);
        alike = false;
        break;
    case NTL_KIND_ENTITY:
        alike = ntl_has_handles(catalog->purpose);
        break;
    default:
        stored->maps_families = (families || stored->is_families) && catalog->family_count &&
                                ntl_is_integer(stored->kind) && ntl_is_integer(type->kind) &&
                                (catalog->families_differ || !alike);
        alike = alike && ntl_width_of(type->kind) && !stored->maps_families;
    }
    stored->fate = alike && ntl_is_little_endian() ? NTL_FATE_COPIED : NTL_FATE_CONVERTED;
}

static void match_records(ntl_catalog *catalog, ntl_stored_list list, search among, ntl_id first)
{
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t index = find(&among, list.items[i].name);
        if (index < among.count) {
            list.items[i].target = first + index;
            bind(catalog, &list.items[i], ntl_type_of(among.owner, first + index), false);
        }
    }
}

static void match_parts(const ntl_catalog *catalog, ntl_stored_prototype *prototype)
{
    for (uint32_t i = 0; i < prototype->part_count; i++) {
        prototype->parts[i] = catalog->components.items[prototype->parts[i]].target;
    }
    for (uint32_t i = 0; i < prototype->child_count; i++) {
        match_parts(catalog, &prototype->children[i]);
    }
}

static void match_prototypes(ntl_catalog *catalog, const ntl_schema *schema)
{
    search among = {names_of_prototype, schema, schema->prototype_count, 0};
    for (uint32_t i = 0; i < catalog->prototype_count; i++) {
        ntl_stored_prototype *own = &catalog->prototypes[i];
        uint32_t index = find(&among, own->name);
        own->id = index < among.count ? NTL_FIRST_PROTOTYPE + index : 0;
        match_parts(catalog, own);
    }
}

static void match_functions(ntl_catalog *catalog, const ntl_schema *schema)
{
    static const ntl_type nothing = {.name = "void", .kind = NTL_KIND_STRUCT, .size = 1};
    search among = {names_of_function, schema, schema->function_count, 0};
    for (uint32_t i = 0; i < catalog->functions.count; i++) {
        ntl_stored *own = &catalog->functions.items[i];
        own->target = find(&among, own->name);
        if (own->target < among.count) {
            const ntl_type *result = schema->functions[own->target].result;
            bind(catalog, own, result ? result : &nothing,
                 schema->functions[own->target].returns_families);
        }
    }
}

void ntl_catalog_match(ntl_catalog *catalog)
{
    const ntl_schema *schema = catalog->context->schema;
    uint32_t message_count = NTL_FIRST_MESSAGE + schema->message_count - NTL_FIRST_DECLARED_MESSAGE;
    ntl_match_families(catalog);
    match_records(catalog, catalog->components,
                  (search){names_of_component, schema, schema->component_count, 0},
                  NTL_FIRST_COMPONENT);
    match_records(catalog, catalog->messages, (search){names_of_message, schema, message_count, 0},
                  NTL_FIRST_DECLARED_MESSAGE);
    ntl_match_moves(catalog);
    match_prototypes(catalog, schema);
    match_functions(catalog, schema);
    bind(catalog, &catalog->globals, schema->globals, false);
}
