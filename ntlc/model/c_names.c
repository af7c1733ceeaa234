#include "c_names.h"

#include <string.h>

#define KIND(kind) (1U << DECLARATION_##kind)

static const struct {
    const char *before;
    const char *after;
    unsigned kinds;
} roles[C_ROLE_COUNT] = {
    [C_ID] = {"", "_id", KIND(COMPONENT) | KIND(MESSAGE) | KIND(PROTOTYPE) | KIND(VIEW)},
    [C_DEFAULT] = {"", "_default", KIND(COMPONENT) | KIND(MESSAGE) | KIND(STRUCT) | KIND(GLOBALS)},
    [C_NAME_OF] = {"name_of_", "", KIND(ENUM)},
    [C_INIT] = {"init_", "", KIND(COMPONENT)},
    [C_READ] = {"read_", "", KIND(COMPONENT)},
    [C_ADD] = {"add_", "", KIND(COMPONENT)},
    [C_SET] = {"set_", "", KIND(COMPONENT)},
    [C_REMOVE] = {"remove_", "", KIND(COMPONENT)},
    [C_CONTEXT_GET] = {"context_get_", "", KIND(COMPONENT)},
    [C_CONTEXT_ADD] = {"context_add_", "", KIND(COMPONENT)},
    [C_CONTEXT_REMOVE] = {"context_remove_", "", KIND(COMPONENT)},
    [C_SEND] = {"send_", "", KIND(MESSAGE)},
    [C_BROADCAST] = {"broadcast_", "", KIND(MESSAGE)},
    [C_POST] = {"post_", "", KIND(MESSAGE)},
    [C_DELAY] = {"delay_", "", KIND(MESSAGE)},
    [C_AS] = {"as_", "", KIND(MESSAGE)},
    [C_CONTEXT_SEND] = {"context_send_", "", KIND(MESSAGE)},
    [C_CONTEXT_FORWARD] = {"context_forward_", "", KIND(MESSAGE)},
    [C_CONTEXT_BROADCAST] = {"context_broadcast_", "", KIND(MESSAGE)},
    [C_CONTEXT_POST] = {"context_post_", "", KIND(MESSAGE)},
    [C_CONTEXT_DELAY] = {"context_delay_", "", KIND(MESSAGE)},
    [C_CONTEXT_EMIT] = {"context_emit_", "", KIND(MESSAGE)},
    [C_VIEW] = {"view_", "", KIND(VIEW)},
    [C_CONTEXT_GLOBALS] = {"context_", "", KIND(GLOBALS)},
    [C_FRAME_GLOBALS] = {"frame_", "", KIND(GLOBALS)},
    [C_SET_GLOBAL] = {"set_global_", "", KIND(FIELD)},
};

bool c_role_applies(enum c_role role, enum declaration_kind kind)
{
    return (roles[role].kinds >> kind & 1) != 0;
}

const char *c_name(struct arena *arena, const struct declaration *declaration, enum c_role role)
{
    static const char *const builtin_ids[BUILTIN_MESSAGE_COUNT] = {
        "NTL_MESSAGE_TICK",      "NTL_MESSAGE_SPAWNED",     "NTL_MESSAGE_DESTROYED",
        "NTL_MESSAGE_INSTALLED", "NTL_MESSAGE_UNINSTALLED", "NTL_MESSAGE_LOADED",
    };
    if (declaration->kind == DECLARATION_MESSAGE && declaration->index < BUILTIN_MESSAGE_COUNT) {
        return role == C_ID ? builtin_ids[declaration->index] : NULL;
    }
    if (declaration->kind == DECLARATION_STRUCT && as_record(declaration)->is_entry) {
        return NULL;
    }
    const char *parts[] = {declaration->prefix, "_", roles[role].before, declaration->name,
                           roles[role].after};
    const size_t lengths[] = {strlen(parts[0]), 1, strlen(parts[2]), strlen(parts[3]),
                              strlen(parts[4])};
    return arena_join(arena, parts, lengths, COUNT_OF(parts));
}

uint32_t c_id(const struct declaration *declaration)
{
    /* As NTL_FIRST_COMPONENT and its kin in <ntl/types.h>. */
    static const uint32_t first[] = {[DECLARATION_COMPONENT] = 0x1000000,
                                     [DECLARATION_MESSAGE] = 0x2000000,
                                     [DECLARATION_PROTOTYPE] = 0x3000000,
                                     [DECLARATION_VIEW] = 0x4000000};
    return first[declaration->kind] + declaration->index;
}

const char *c_kind_name(enum type_kind kind)
{
    static const char *const names[] = {
        [TYPE_BOOL] = "NTL_KIND_BOOL",
        [TYPE_INT8] = "NTL_KIND_INT8",
        [TYPE_INT16] = "NTL_KIND_INT16",
        [TYPE_INT32] = "NTL_KIND_INT32",
        [TYPE_INT64] = "NTL_KIND_INT64",
        [TYPE_UINT8] = "NTL_KIND_UINT8",
        [TYPE_UINT16] = "NTL_KIND_UINT16",
        [TYPE_UINT32] = "NTL_KIND_UINT32",
        [TYPE_UINT64] = "NTL_KIND_UINT64",
        [TYPE_FLOAT] = "NTL_KIND_FLOAT",
        [TYPE_DOUBLE] = "NTL_KIND_DOUBLE",
        [TYPE_VEC2] = "NTL_KIND_VEC2",
        [TYPE_VEC3] = "NTL_KIND_VEC3",
        [TYPE_VEC4] = "NTL_KIND_VEC4",
        [TYPE_ENTITY] = "NTL_KIND_ENTITY",
        [TYPE_STRING] = "NTL_KIND_STRING",
        [TYPE_PROTOTYPE] = "NTL_KIND_PROTOTYPE",
        [TYPE_ENUM] = "NTL_KIND_ENUM",
        [TYPE_RECORD] = "NTL_KIND_STRUCT",
        [TYPE_ARRAY] = "NTL_KIND_ARRAY",
        [TYPE_LIST] = "NTL_KIND_LIST",
        [TYPE_GROWING_LIST] = "NTL_KIND_GROWING_LIST",
        [TYPE_GROWING_STRING] = "NTL_KIND_GROWING_STRING",
        [TYPE_MAP] = "NTL_KIND_MAP",
        [TYPE_MESSAGE] = "NTL_KIND_MESSAGE",
    };
    return names[kind];
}

const char *c_schema_name(struct arena *arena, const struct schema *schema)
{
    return arena_format(arena, "%s_schema", schema->prefix);
}

static const char *mangle(struct arena *arena, const struct type *type);

static const char *mangle_entry(struct arena *arena, const char *word, const struct record *entry)
{
    return arena_format(arena, "%s_%s_%s", word, mangle(arena, entry->fields.items[0]->type),
                        mangle(arena, entry->fields.items[1]->type));
}

static const char *mangle(struct arena *arena, const struct type *type)
{
    if (type->index_enum) {
        return arena_format(arena, "array_%s_%s", type->index_enum->c_name,
                            mangle(arena, type->element));
    }
    switch (type->kind) {
    case TYPE_GROWING_STRING:
        return "text";
    case TYPE_GROWING_LIST:
        return arena_format(arena, "list_%s", mangle(arena, type->element));
    case TYPE_MAP:
        return mangle_entry(arena, "map", type->element->record);
    case TYPE_STRING:
        return arena_format(arena, "string%u", (unsigned)type->length);
    case TYPE_ARRAY:
    case TYPE_LIST:
        return arena_format(arena, "%s%u_%s", type->kind == TYPE_LIST ? "list" : "array",
                            (unsigned)type->length, mangle(arena, type->element));
    case TYPE_ENUM:
    case TYPE_RECORD:
        return type->c_name;
    default:
        return type->name;
    }
}

const char *c_type_tag(struct arena *arena, const struct type *type)
{
    return arena_format(arena, "ntl_%s", mangle(arena, type));
}

const char *c_entry_name(struct arena *arena, const struct record *entry)
{
    return mangle_entry(arena, "ntl_entry", entry);
}

const char *c_declaration(struct arena *arena, const struct type *type, const char *declarator)
{
    if (type->c_name) {
        return arena_format(arena, "%s %s", type->c_name, declarator);
    }
    if (*declarator == '*') {
        declarator = arena_format(arena, "(%s)", declarator);
    }
    if (type->kind == TYPE_STRING) {
        return arena_format(arena, "char %s[%u]", declarator, (unsigned)type->size);
    }
    return c_declaration(arena, type->element,
                         arena_format(arena, "%s[%u]", declarator, (unsigned)type->length));
}
