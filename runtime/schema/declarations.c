#include "schema/declarations.h"

#include "schema/binding.h"
#include "schema/prototypes.h"
#include "schema/types.h"

enum {
    MOST_FAMILIES = 64
};

static void read_families(ntl_schema_reader *reader)
{
    static const char *const no_names[] = {NULL};
    ntl_schema *schema = reader->schema;
    uint32_t count = schema->family_count = ntl_reader_enter_list(reader, "families");
    ntl_reader_expect(reader, count <= MOST_FAMILIES);
    const char **names = ntl_reader_allocate(reader, count, sizeof *names);
    const char *const **former = ntl_reader_allocate(reader, count, sizeof *former);
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_enter_item(reader, i);
        names[i] = ntl_reader_name(reader);
        former[i] = ntl_reader_former_names(reader);
        schema->former_family_names = former[i] ? former : schema->former_family_names;
        former[i] = former[i] ? former[i] : no_names;
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    schema->families = count ? names : NULL;
    for (uint32_t i = 0; i < reader->built->family_count; i++) {
        const char *name = reader->built->families[i];
        const ntl_schema *previous = reader->previous;
        ntl_families bit = ntl_find_family(schema, name);
        bit = bit || i >= previous->family_count ? bit
                                                 : ntl_find_family(schema, previous->families[i]);
        if (bit != (ntl_families)1 << i && (bit || i < count)) {
            ntl_reader_object(reader, "%s the family %s; new families go after the others",
                              bit ? "another bit stands for" : "another family has the bit of",
                              name);
            break;
        }
    }
}

static void read_enums(ntl_schema_reader *reader)
{
    uint32_t count = ntl_reader_enter_list(reader, "enums");
    const ntl_type **enums = ntl_reader_allocate(reader, count, sizeof(ntl_type *));
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_enter_item(reader, i);
        enums[i] = ntl_read_enum(reader);
        ntl_know_type(reader, enums[i]);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    reader->schema->enums = count ? enums : NULL;
    reader->schema->enum_count = count;
}

/* NULL if that schema lacks it. */
static const ntl_type *record_at(const ntl_schema *schema, ntl_array_kind kind, uint32_t index)
{
    if (kind == NTL_STRUCTS) {
        return index < schema->struct_count ? schema->structs[index] : NULL;
    }
    return ntl_type_of(schema,
                       (kind == NTL_MESSAGES ? NTL_FIRST_MESSAGE : NTL_FIRST_COMPONENT) + index);
}

static const ntl_type **read_records(ntl_schema_reader *reader, ntl_array_kind kind,
                                     const ntl_indexes *indexes)
{
    const ntl_type **types = ntl_reader_allocate(reader, indexes->count, sizeof(ntl_type *));
    for (uint32_t i = 0; i < indexes->count; i++) {
        const char *name = indexes->removed_names[i];
        types[i] = name ? ntl_empty_record(reader, name) : NULL;
    }
    ntl_reader_enter_list(reader, indexes->key);
    for (uint32_t i = 0; i < indexes->declared_count; i++) {
        uint32_t index = indexes->of_declared[i];
        ntl_reader_enter_item(reader, i);
        types[index] = ntl_read_record(reader, record_at(reader->built, kind, index),
                                       record_at(reader->previous, kind, index));
        if (kind == NTL_STRUCTS) {
            ntl_know_type(reader, types[index]);
        }
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    return indexes->count ? types : NULL;
}

/* The schema has those records already. */
static void read_defaults(ntl_schema_reader *reader, ntl_array_kind kind,
                          const ntl_indexes *indexes)
{
    ntl_reader_enter_list(reader, indexes->key);
    for (uint32_t i = 0; i < indexes->declared_count; i++) {
        uint32_t index = indexes->of_declared[i];
        ntl_reader_enter_item(reader, i);
        ntl_read_defaults(reader, (ntl_type *)record_at(reader->schema, kind, index),
                          record_at(reader->built, kind, index));
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
}

static const ntl_type *simple_type(ntl_schema_reader *reader, const char *name)
{
    lua_pushstring(reader->lua, name);
    return ntl_take_type(reader);
}

static const ntl_type *tick_type(ntl_schema_reader *reader)
{
    ntl_field *field = ntl_reader_allocate(reader, 1, sizeof *field);
    ntl_type *type = ntl_reader_allocate(reader, 1, sizeof *type);
    *field = (ntl_field){.name = "Dt", .type = simple_type(reader, "float")};
    *type = (ntl_type){.name = "Tick",
                       .kind = NTL_KIND_STRUCT,
                       .size = sizeof(ntl_tick_message),
                       .count = 1,
                       .fields = field,
                       .defaults = ntl_reader_allocate(reader, 1, sizeof(ntl_tick_message))};
    return type;
}

static void read_messages(ntl_schema_reader *reader, const ntl_indexes *indexes)
{
    static const char *const built_in[NTL_FIRST_DECLARED_MESSAGE - NTL_FIRST_MESSAGE] = {
        "Tick", "Spawned", "Destroyed", "Installed", "Uninstalled", "Loaded"};
    const ntl_type **messages = read_records(reader, NTL_MESSAGES, indexes);
    for (uint32_t i = 0; i < sizeof built_in / sizeof *built_in; i++) {
        messages[i] = i ? ntl_empty_record(reader, built_in[i]) : tick_type(reader);
        lua_pushinteger(reader->lua, NTL_FIRST_MESSAGE + i);
        lua_setfield(reader->lua, NTL_KNOWN_IDS, built_in[i]);
    }
    reader->schema->messages = messages;
    reader->schema->message_count = indexes->count;
}

static void read_components(ntl_schema_reader *reader, const ntl_indexes *indexes)
{
    const ntl_type **types = read_records(reader, NTL_COMPONENTS, indexes);
    ntl_component *components = ntl_reader_allocate(reader, indexes->count, sizeof *components);
    for (uint32_t i = 0; i < indexes->count; i++) {
        components[i].type = types[i];
    }
    ntl_reader_enter_list(reader, indexes->key);
    for (uint32_t i = 0; i < indexes->declared_count; i++) {
        ntl_component *component = &components[indexes->of_declared[i]];
        ntl_reader_enter_item(reader, i);
        component->flags = ntl_reader_bits(reader, "flags");
        uint32_t count = component->requirement_count = ntl_reader_enter_list(reader, "requires");
        ntl_id *requirements = ntl_reader_allocate(reader, count, sizeof *requirements);
        for (uint32_t j = 0; j < count; j++) {
            ntl_reader_push_item(reader, j);
            requirements[j] = ntl_reader_take_id(reader, NTL_FIRST_COMPONENT);
        }
        component->requirements = count ? requirements : NULL;
        ntl_reader_leave(reader);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    reader->schema->components = indexes->count ? components : NULL;
    reader->schema->component_count = indexes->count;
}

/* The host sets a global by its index, so those that it knows keep theirs, even if removed. */
static void keep_indexes(ntl_schema_reader *reader, ntl_type *globals, const ntl_type *built)
{
    ntl_field *fields = ntl_reader_allocate(reader, built->count + globals->count, sizeof *fields);
    uint32_t *order = ntl_reader_allocate(reader, built->count + globals->count, sizeof *order);
    uint32_t count = built->count;
    for (uint32_t i = 0, index = 0; i < globals->count; i++) {
        const ntl_field *field = &globals->fields[i];
        while (field->offset < built->size && built->fields[index].offset != field->offset) {
            index = (index + 1) % built->count;
        }
        order[i] = field->offset < built->size ? index : count++;
        fields[order[i]] = *field;
    }
    for (uint32_t i = 0, last = globals->count; i < built->count; i++) {
        if (!fields[i].name) {
            order[last++] = i;
            fields[i] = (ntl_field){.name = ntl_reader_removed_name(reader, built->fields[i].name),
                                    .type = simple_type(reader, "uint8"),
                                    .offset = built->fields[i].offset,
                                    .transient = true};
        }
    }
    globals->fields = count ? fields : NULL;
    globals->count = count;
    reader->opened->globals_order = order;
}

static void read_globals(ntl_schema_reader *reader)
{
    ntl_reader_push(reader, "globals");
    ntl_type *globals = ntl_read_record(reader, reader->built->globals, reader->previous->globals);
    ntl_read_defaults(reader, globals, reader->built->globals);
    ntl_reader_leave(reader);
    if (reader->built->globals) {
        keep_indexes(reader, globals, reader->built->globals);
    }
    reader->schema->globals = globals;
}

static void read_functions(ntl_schema_reader *reader, const ntl_indexes *indexes)
{
    ntl_function *functions = ntl_reader_allocate(reader, indexes->count, sizeof *functions);
    for (uint32_t i = 0; i < indexes->count; i++) {
        functions[i].name = indexes->removed_names[i];
        functions[i].arguments =
            functions[i].name ? ntl_empty_record(reader, functions[i].name) : NULL;
    }
    ntl_reader_enter_list(reader, indexes->key);
    for (uint32_t i = 0; i < indexes->declared_count; i++) {
        ntl_function *function = &functions[indexes->of_declared[i]];
        ntl_reader_enter_item(reader, i);
        ntl_type *arguments = ntl_read_record(reader, NULL, NULL);
        *function = (ntl_function){arguments->name, arguments,
                                   .returns_families = ntl_reader_flag(reader, "families")};
        if (ntl_reader_flag(reader, "result")) {
            ntl_reader_push(reader, "result");
            function->result = ntl_take_type(reader);
        }
        ntl_bind_function(reader, function, indexes->of_declared[i]);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    reader->schema->functions = indexes->count ? functions : NULL;
    reader->schema->function_count = indexes->count;
}

void ntl_read_declarations(ntl_schema_reader *reader)
{
    ntl_schema *schema = reader->schema;
    schema->assembly = ntl_reader_string(reader, "assembly");
    if (reader->previous->assembly && strcmp(schema->assembly, reader->previous->assembly) != 0) {
        ntl_reader_fail(reader, NTL_MISMATCH, "it is of the assembly \"%.255s\", not \"%.255s\"",
                        schema->assembly, reader->previous->assembly);
    }
    schema->declarations_digest = ntl_reader_bits(reader, "declarations");
    ntl_indexes indexes[NTL_ARRAY_KINDS];
    for (ntl_array_kind kind = 0; kind < NTL_ARRAY_KINDS; kind++) {
        indexes[kind] = ntl_assign_indexes(reader, kind);
    }
    read_families(reader);
    read_enums(reader);
    schema->structs = read_records(reader, NTL_STRUCTS, &indexes[NTL_STRUCTS]);
    schema->struct_count = indexes[NTL_STRUCTS].count;
    read_messages(reader, &indexes[NTL_MESSAGES]);
    read_components(reader, &indexes[NTL_COMPONENTS]);
    read_defaults(reader, NTL_STRUCTS, &indexes[NTL_STRUCTS]);
    read_defaults(reader, NTL_MESSAGES, &indexes[NTL_MESSAGES]);
    read_defaults(reader, NTL_COMPONENTS, &indexes[NTL_COMPONENTS]);
    read_globals(reader);
    read_functions(reader, &indexes[NTL_FUNCTIONS]);
    ntl_read_prototypes(reader, &indexes[NTL_PROTOTYPES]);
    ntl_read_views(reader, &indexes[NTL_VIEWS]);
}
