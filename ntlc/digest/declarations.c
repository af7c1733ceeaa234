#include "declarations.h"

#include "lua_text.h"
#include "mix.h"

struct declaration_digests begin_declaration_digests(struct arena *arena,
                                                     const struct schema *schema)
{
    return (struct declaration_digests){
        arena, schema, .types = ARENA_NEW_ARRAY(arena, uint64_t, schema->types.count),
        ARENA_NEW_ARRAY(arena, uint64_t, schema->types.count),
        ARENA_NEW_ARRAY(arena, uint64_t, schema->constants.count)};
}

static uint64_t digest_spelling(struct arena *arena, uint64_t digest, const struct value *value)
{
    struct arena_mark mark = arena->room;
    struct text spelling = {.arena = arena};
    lua_print_value(&spelling, value);
    digest = mix_bytes(digest, spelling.bytes, spelling.length);
    arena_rewind(arena, mark);
    return digest;
}

static uint64_t digest_record(struct declaration_digests *digests, uint64_t digest,
                              const struct record *record)
{
    for (size_t i = 0; i < record->fields.count; i++) {
        const struct field *field = record->fields.items[i];
        digest =
            mix(mix_string(digest, field->declaration.name), digest_type(digests, field->type));
        digest = field->is_indexed ? mix_string(digest, "indexed") : digest;
    }
    for (size_t i = 0; i < record->requirements.count; i++) {
        digest = mix_string(digest, record->requirements.items[i]->declaration.name);
    }
    digest = mix(digest, record->declaration.kind);
    /* A store of a table makes a struct without naming it. */
    return record->declaration.kind == DECLARATION_STRUCT
               ? digest_spelling(digests->arena, digest, record->type->default_value)
               : digest;
}

/* Code that has a stored message in hand may meet any of them. Their order is nothing to it. */
static uint64_t digest_all_messages(const struct declaration_digests *digests)
{
    const struct schema *schema = digests->schema;
    struct declaration_digests inner = begin_declaration_digests(digests->arena, schema);
    inner.is_in_stored_message = true;
    uint64_t sum = 0;
    for (size_t i = BUILTIN_MESSAGE_COUNT; i < schema->messages.count; i++) {
        sum += digest_type(&inner, schema->messages.items[i]->type);
    }
    return sum;
}

uint64_t digest_type(struct declaration_digests *digests, const struct type *type)
{
    if (digests->types[type->index]) {
        return digests->types[type->index];
    }
    uint64_t digest = mix_string(0, type->name);
    for (size_t i = 0; type->enumeration && i < type->enumeration->members.count; i++) {
        const struct enum_member *member = type->enumeration->members.items[i];
        digest = mix(mix_string(digest, member->declaration.name), (uint64_t)member->value);
    }
    if (type->index_enum) {
        digest = mix(digest, digest_type(digests, type->index_enum));
    }
    if (type->element) {
        digest = mix(digest, digest_type(digests, type->element));
    } else if (type->record) {
        digest = digest_record(digests, digest, type->record);
    } else if (type->kind == TYPE_MESSAGE && !digests->is_in_stored_message) {
        digest = mix(digest, digest_all_messages(digests));
    }
    return digests->types[type->index] = digest;
}

uint64_t digest_value(struct declaration_digests *digests, const struct value *value)
{
    return digest_spelling(digests->arena, digest_type(digests, value->type), value);
}

static uint64_t digest_once(struct declaration_digests *digests, uint64_t *known,
                            const struct value *value)
{
    return *known ? *known : (*known = digest_value(digests, value));
}

static uint64_t digest_signature(struct declaration_digests *digests, uint64_t digest,
                                 const struct host_function *function)
{
    for (size_t i = 0; i < function->parameters.count; i++) {
        const struct parameter *parameter = function->parameters.items[i];
        digest = mix(mix_string(digest, parameter->declaration.name),
                     digest_type(digests, parameter->type));
    }
    return mix(digest, function->result ? digest_type(digests, function->result) : 0);
}

uint64_t digest_declaration(struct declaration_digests *digests,
                            const struct declaration *declaration)
{
    const struct schema *schema = digests->schema;
    uint64_t digest = mix_string(declaration->kind, declaration->name);
    const struct record *record = as_record(declaration);
    if (declaration->kind == DECLARATION_GLOBALS) {
        digest = digest_type(digests, schema->globals->type);
        for (size_t i = 0; i < schema->functions.count; i++) {
            digest =
                mix(digest, digest_declaration(digests, &schema->functions.items[i]->declaration));
        }
    } else if (declaration->kind == DECLARATION_FUNCTION) {
        digest = digest_signature(digests, digest, schema->functions.items[declaration->index]);
    } else if (record) {
        digest = digest_once(digests, &digests->defaults[record->type->index],
                             record->type->default_value);
    } else if (as_enum(declaration)) {
        digest = digest_type(digests, as_enum(declaration)->type);
    } else if (as_constant(declaration)) {
        digest = mix(digest, digest_once(digests, &digests->constants[declaration->index],
                                         as_constant(declaration)->value));
    }
    return digest;
}

uint64_t digest_member(struct declaration_digests *digests, const char *name)
{
    const struct declaration *named = schema_find(digests->schema, name);
    return named && named->kind == DECLARATION_COMPONENT
               ? digest_type(digests, as_record(named)->type)
               : 0;
}
