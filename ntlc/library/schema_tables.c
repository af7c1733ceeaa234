#include "schema_tables.h"

#include "records.h"

#include <ntl/generated.h>

struct builder {
    struct arena *arena;
    const struct schema *schema;
    ntl_type *types;
    const unsigned char *zeros; /* For every value that has nothing else. */
    size_t zero_count;
    struct map
        parts; /* The bytes of components that prototypes override, by the value's address. */
};

static ntl_kind kind_of(enum type_kind kind)
{
    static const ntl_kind kinds[] = {
        [TYPE_BOOL] = NTL_KIND_BOOL,
        [TYPE_INT8] = NTL_KIND_INT8,
        [TYPE_INT16] = NTL_KIND_INT16,
        [TYPE_INT32] = NTL_KIND_INT32,
        [TYPE_INT64] = NTL_KIND_INT64,
        [TYPE_UINT8] = NTL_KIND_UINT8,
        [TYPE_UINT16] = NTL_KIND_UINT16,
        [TYPE_UINT32] = NTL_KIND_UINT32,
        [TYPE_UINT64] = NTL_KIND_UINT64,
        [TYPE_FLOAT] = NTL_KIND_FLOAT,
        [TYPE_DOUBLE] = NTL_KIND_DOUBLE,
        [TYPE_VEC2] = NTL_KIND_VEC2,
        [TYPE_VEC3] = NTL_KIND_VEC3,
        [TYPE_VEC4] = NTL_KIND_VEC4,
        [TYPE_ENTITY] = NTL_KIND_ENTITY,
        [TYPE_STRING] = NTL_KIND_STRING,
        [TYPE_PROTOTYPE] = NTL_KIND_PROTOTYPE,
        [TYPE_ENUM] = NTL_KIND_ENUM,
        [TYPE_RECORD] = NTL_KIND_STRUCT,
        [TYPE_ARRAY] = NTL_KIND_ARRAY,
        [TYPE_LIST] = NTL_KIND_LIST,
        [TYPE_GROWING_LIST] = NTL_KIND_GROWING_LIST,
        [TYPE_GROWING_STRING] = NTL_KIND_GROWING_STRING,
        [TYPE_MAP] = NTL_KIND_MAP,
        [TYPE_MESSAGE] = NTL_KIND_MESSAGE,
    };
    return kinds[kind];
}

static const void *bytes_of(struct builder *builder, const struct value *value)
{
    size_t size = value->type->size;
    if (!value->is_zero) {
        unsigned char *bytes = arena_allocate(builder->arena, size);
        value_to_bytes(builder->arena, value, bytes);
        return bytes;
    }
    if (size > builder->zero_count) {
        builder->zero_count = size > 2 * builder->zero_count ? size : 2 * builder->zero_count;
        builder->zeros = arena_allocate(builder->arena, builder->zero_count);
    }
    return builder->zeros;
}

static void describe_record(struct builder *builder, const struct record *record, ntl_type *type)
{
    ntl_field *fields = ARENA_NEW_ARRAY(builder->arena, ntl_field, record->fields.count);
    for (size_t i = 0; i < record->fields.count; i++) {
        const struct field *field = record->fields.items[i];
        fields[i] = (ntl_field){.name = field->declaration.name,
                                .type = &builder->types[field->type->index],
                                .offset = field->offset,
                                .transient = field->is_transient};
        type->constrained |= fields[i].type->constrained;
    }
    type->count = (uint32_t)record->fields.count;
    type->fields = fields;
    type->defaults = record->is_entry ? NULL : bytes_of(builder, record->type->default_value);
}

static void describe_enum(struct builder *builder, const struct enumeration *enumeration,
                          ntl_type *type)
{
    size_t count = enumeration->members.count;
    ntl_enum_member *members = ARENA_NEW_ARRAY(builder->arena, ntl_enum_member, count);
    for (size_t i = 0; i < count; i++) {
        const struct enum_member *member = enumeration->members.items[i];
        members[i] = (ntl_enum_member){.name = member->declaration.name, .value = member->value};
    }
    type->count = (uint32_t)count;
    type->members = members;
}

static void describe_index(struct builder *builder, const struct type *array, ntl_type *type)
{
    type->index = &builder->types[array->index_enum->index];
    ntl_enum_member *members = ARENA_NEW_ARRAY(builder->arena, ntl_enum_member, array->length);
    for (uint32_t i = 0; i < array->length; i++) {
        members[i] = type->index->members[array->members[i]->declaration.index];
    }
    type->members = members;
}

static void describe_type(struct builder *builder, const struct type *model)
{
    ntl_type *type = &builder->types[model->index];
    enum type_kind kind = model->kind;
    *type = (ntl_type){.name = model->name,
                       .kind = kind_of(kind),
                       .size = model->size,
                       .count = model->length,
                       .constrained = kind == TYPE_BOOL || kind == TYPE_STRING ||
                                      kind == TYPE_PROTOTYPE || kind == TYPE_ENUM ||
                                      kind == TYPE_LIST || model->grows,
                       .grows = model->grows};
    if (model->index_enum) {
        describe_index(builder, model, type);
    }
    if (model->element) {
        type->element = &builder->types[model->element->index];
        type->items_offset = items_offset(model);
        type->constrained |= type->element->constrained;
    } else if (model->record) {
        describe_record(builder, model->record, type);
    } else if (model->enumeration) {
        describe_enum(builder, model->enumeration, type);
    }
}

static const ntl_type *const *list_records(struct builder *builder, const record_list *records)
{
    const ntl_type **types = ARENA_NEW_ARRAY(builder->arena, const ntl_type *, records->count);
    for (size_t i = 0; i < records->count; i++) {
        types[i] = &builder->types[records->items[i]->type->index];
    }
    return types;
}

/* After an error, an enum may have no type and a constant no value. */
static void list_values(struct builder *builder, ntl_schema *tables)
{
    const struct schema *schema = builder->schema;
    const ntl_type **enums = ARENA_NEW_ARRAY(builder->arena, const ntl_type *, schema->enums.count);
    for (size_t i = 0; i < schema->enums.count; i++) {
        const struct type *type = schema->enums.items[i]->type;
        if (type) {
            enums[tables->enum_count++] = &builder->types[type->index];
        }
    }
    tables->enums = enums;
    ntl_constant *constants =
        ARENA_NEW_ARRAY(builder->arena, ntl_constant, schema->constants.count);
    for (size_t i = 0; i < schema->constants.count; i++) {
        const struct constant *constant = schema->constants.items[i];
        if (constant->value) {
            constants[tables->constant_count++] = (ntl_constant){
                constant->declaration.name, &builder->types[constant->value->type->index],
                bytes_of(builder, constant->value)};
        }
    }
    tables->constants = constants;
}

/* Those that inherit a value share it, and it may be large. */
static const void *bytes_of_part(struct builder *builder, const struct value *value)
{
    if (value == value->type->default_value) {
        return builder->types[value->type->index].defaults;
    }
    const char *key = arena_format(builder->arena, "%p", (const void *)value);
    const void *bytes = map_get(&builder->parts, key);
    if (!bytes) {
        bytes = bytes_of(builder, value);
        map_put(builder->arena, &builder->parts, key, (void *)bytes);
    }
    return bytes;
}

/* All that a body can ask of it, which leaves out its children. */
static ntl_prototype describe_prototype(struct builder *builder, const struct prototype *prototype)
{
    const string_list *names = &prototype->declaration.former_names;
    const char **former_names = ARENA_NEW_ARRAY(builder->arena, const char *, names->count + 1);
    for (size_t i = 0; i < names->count; i++) {
        former_names[i] = names->items[i];
    }
    ntl_part *parts = ARENA_NEW_ARRAY(builder->arena, ntl_part, prototype->components.count);
    for (size_t i = 0; i < prototype->components.count; i++) {
        const struct initializer *part = &prototype->components.items[i];
        parts[i] = (ntl_part){NTL_FIRST_COMPONENT + part->component->declaration.index,
                              bytes_of_part(builder, part->value)};
    }
    return (ntl_prototype){prototype->declaration.name, former_names, prototype->flags, parts,
                           .part_count = (uint32_t)prototype->components.count};
}

static const ntl_id *list_bases(struct arena *arena, const struct prototype *prototype)
{
    size_t count = prototype->bases.count;
    ntl_id *bases = count ? ARENA_NEW_ARRAY(arena, ntl_id, count + 1) : NULL;
    for (size_t i = 0; i < count; i++) {
        bases[i] = NTL_FIRST_PROTOTYPE + prototype->bases.items[i]->declaration.index;
    }
    return bases;
}

static void list_names(struct builder *builder, ntl_schema *tables)
{
    const struct schema *schema = builder->schema;
    struct arena *arena = builder->arena;
    ntl_component *components = ARENA_NEW_ARRAY(arena, ntl_component, tables->component_count);
    for (size_t i = 0; i < tables->component_count; i++) {
        components[i].type = &builder->types[schema->components.items[i]->type->index];
        components[i].flags = schema->components.items[i]->flags;
    }
    tables->components = components;
    ntl_prototype *prototypes = ARENA_NEW_ARRAY(arena, ntl_prototype, tables->prototype_count);
    const ntl_id **bases = ARENA_NEW_ARRAY(arena, const ntl_id *, tables->prototype_count);
    for (size_t i = 0; i < tables->prototype_count; i++) {
        prototypes[i] = describe_prototype(builder, schema->prototypes.items[i]);
        bases[i] = list_bases(arena, schema->prototypes.items[i]);
    }
    tables->bases = bases;
    tables->prototypes = prototypes;
    const char **families = ARENA_NEW_ARRAY(arena, const char *, tables->family_count);
    for (size_t i = 0; i < tables->family_count; i++) {
        families[i] = schema->families.items[i]->declaration.name;
    }
    tables->families = families;
    ntl_function *functions = ARENA_NEW_ARRAY(arena, ntl_function, tables->function_count);
    for (size_t i = 0; i < tables->function_count; i++) {
        functions[i].name = schema->functions.items[i]->declaration.name;
    }
    tables->functions = functions;
}

struct schema_tables *make_schema_tables(struct arena *arena, const struct schema *schema)
{
    struct builder builder = {arena, schema,
                              .types = ARENA_NEW_ARRAY(arena, ntl_type, schema->types.count)};
    for (size_t i = 0; i < schema->types.count; i++) {
        describe_type(&builder, schema->types.items[i]);
    }
    struct schema_tables *tables = ARENA_NEW(arena, struct schema_tables);
    tables->types = builder.types;
    tables->schema = (ntl_schema){
        .abi_version = NTL_ABI_VERSION,
        .assembly = schema->assembly,
        .debug = schema->is_debug,
        .component_count = (uint32_t)schema->components.count,
        .message_count = (uint32_t)schema->messages.count,
        .prototype_count = (uint32_t)schema->prototypes.count,
        .struct_count = (uint32_t)schema->structs.count,
        .family_count = (uint32_t)schema->families.count,
        .function_count = (uint32_t)schema->functions.count,
        .messages = list_records(&builder, &schema->messages),
        .structs = list_records(&builder, &schema->structs),
        .globals = &builder.types[schema->globals->type->index],
    };
    list_values(&builder, &tables->schema);
    list_names(&builder, &tables->schema);
    return tables;
}
