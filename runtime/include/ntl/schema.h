/* Reflection: the tables that ntlc writes, and lookups in them. All of it is constant, lives as
 * long as the program, and may be read from any thread.
 *
 * ntl_schema and ntl_type are reached by pointer, and a later release may add to their ends. The
 * other structs lie in arrays, and never change. */
#ifndef NTL_SCHEMA_H
#define NTL_SCHEMA_H

#include <ntl/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Saves and logs store these numbers. A later release may add kinds at the end. */
typedef enum ntl_kind {
    NTL_KIND_BOOL,
    NTL_KIND_INT8,
    NTL_KIND_INT16,
    NTL_KIND_INT32,
    NTL_KIND_INT64,
    NTL_KIND_UINT8,
    NTL_KIND_UINT16,
    NTL_KIND_UINT32,
    NTL_KIND_UINT64,
    NTL_KIND_FLOAT,
    NTL_KIND_DOUBLE,
    NTL_KIND_STRING, /* char[count + 1], terminated */
    NTL_KIND_VEC2,
    NTL_KIND_VEC3,
    NTL_KIND_VEC4,
    NTL_KIND_ENTITY,    /* ntl_entity */
    NTL_KIND_PROTOTYPE, /* ntl_id */
    NTL_KIND_ENUM,      /* int32_t */
    NTL_KIND_STRUCT,    /* also a component, a message, the globals and a function's arguments */
    NTL_KIND_ARRAY,     /* element[count] */
    NTL_KIND_LIST,      /* struct { uint32_t count; element items[count]; } */
    /* These four are in <ntl/growing.h>, and their types have a count of zero. */
    NTL_KIND_GROWING_LIST,   /* ntl_growing, of elements */
    NTL_KIND_GROWING_STRING, /* ntl_text */
    NTL_KIND_MAP,            /* ntl_growing, of elements that are a struct of `key` and `value` */
    NTL_KIND_MESSAGE         /* ntl_message */
} ntl_kind;

typedef struct ntl_type ntl_type;

/* Wherever it appears, `former_names` holds the `.was` names and ends in NULL, or is NULL. That of
 * a field that has come from another component reads "Component.Field". */
typedef struct ntl_field {
    const char *name;
    const char *const *former_names;
    const ntl_type *type;
    uint32_t offset;
    bool transient;
    /* Its integer, or each of its items, is a set of families: it is declared as `families`, which
     * is an NTL_KIND_UINT64, or ntlc saw it given one. */
    bool families;
    bool stored;  /* It is a component's or a global, and some handler's Lua may store into it. */
    bool indexed; /* It is a component's, and a world keeps an index of it. */
} ntl_field;

typedef struct ntl_enum_member {
    const char *name;
    const char *const *former_names;
    int32_t value;
} ntl_enum_member;

struct ntl_type {
    const char *name; /* as NTL spells it: "int32", "Health", "string(16)", "Cell[..8]" */
    const char *const *former_names;
    ntl_kind kind;
    uint32_t size;
    /* A struct's fields, an enum's members, or the capacity of a string, array or list. */
    uint32_t count;
    /* Where a list's items begin. */
    uint32_t items_offset;
    /* Some bit patterns are no value: it is or holds a bool, string, prototype, enum or list, or it
     * grows. */
    bool constrained;
    bool has_built_layout; /* for the runtime alone */
    bool grows;            /* It is or holds a kind of <ntl/growing.h>, so it is not flat. */
    /* Zero, unless fields were added to a struct that the host was built with. They lie beyond this
     * size, which its C still knows. */
    uint32_t built_size;
    const ntl_type *element;
    const ntl_field *fields;
    /* An enum's; or in an array by enum, the one that each item belongs to. */
    const ntl_enum_member *members;
    /* A struct's default value; NULL only for a function's arguments and a map's entry. */
    const void *defaults;
    const ntl_type *index; /* the enum of an array by enum, and otherwise NULL */
};

typedef struct ntl_component {
    const ntl_type *type;
    ntl_families flags;
    /* All that it requires, directly or not, in the order in which they install. */
    const ntl_id *requirements;
    uint32_t requirement_count;
    /* Its run of the schema's handlers. */
    uint32_t first_handler;
    uint32_t handler_count;
} ntl_component;

typedef struct ntl_part {
    ntl_id component;
    const void *value; /* the whole component */
} ntl_part;

typedef struct ntl_child {
    const char *name;
    ntl_id prototype;
    uint32_t initializer_count;
    const ntl_initializer *initializers;
} ntl_child;

/* A prototype with its bases and requirements applied. */
typedef struct ntl_prototype {
    const char *name;
    const char *const *former_names;
    ntl_families flags;    /* its own and its bases', without its components' */
    const ntl_part *parts; /* in install order */
    uint32_t part_count;
    uint32_t child_count;
    const ntl_child *children;
} ntl_prototype;

typedef struct ntl_view_column {
    ntl_id component;
    uint32_t offset;
} ntl_view_column;

/* A row of a view is an ntl_entity, then its columns. */
typedef struct ntl_view {
    const char *name;
    uint32_t row_size;
    uint32_t column_count;
    const ntl_view_column *columns;
} ntl_view;

typedef struct ntl_constant {
    const char *name;
    const ntl_type *type;
    const void *value;
} ntl_constant;

typedef struct ntl_test {
    const char *name;
    const char *file;
    uint32_t line;
} ntl_test;

struct ntl_schema {
    /* First in every release, so that a runtime can refuse tables that it does not fit. */
    uint32_t abi_version;
    const char *assembly;
    bool debug;

    uint32_t component_count;
    uint32_t message_count; /* with the built-in ones */
    uint32_t prototype_count;
    uint32_t view_count;
    uint32_t enum_count;
    uint32_t struct_count;
    uint32_t family_count;
    uint32_t constant_count;
    uint32_t handler_count;
    uint32_t function_count;
    uint32_t test_count;
    uint32_t script_piece_count;

    /* An array of no elements is NULL. */
    const ntl_component *components;
    const ntl_type *const *messages;
    const ntl_prototype *prototypes;
    const ntl_view *views;
    const ntl_type *const *enums;
    const ntl_type *const *structs;
    const char *const *families; /* the name of each bit, from the lowest */
    const ntl_constant *constants;
    const ntl_type *globals; /* a struct, perhaps of no fields; never NULL */
    const ntl_test *tests;

    /* For the runtime alone: see <ntl/generated.h>. */
    const struct ntl_handler *handlers;
    const struct ntl_function *functions;
    const char *const *script_pieces;

    /* For each family, its `.was` names and then NULL. It is NULL if no family has one. */
    const char *const *const *former_family_names;

    /* In one that was opened from a .lua file: the generated schema whose ids and layouts it keeps,
     * if any. */
    const ntl_schema *built;

    /* The names of the mods that it was compiled with, in their order. */
    const char *const *mods;
    uint32_t mod_count;

    /* The sources that it was compiled from, as errors name them. */
    const char *const *files;
    uint32_t file_count;

    /* For the runtime alone. */
    uint32_t body_count;
    const struct ntl_body *bodies;   /* in the order of their keys */
    uint64_t digest;                 /* of all of its .lua file */
    uint64_t declarations_digest;    /* of what is no handler, constant or test */
    const struct ntl_opened *opened; /* NULL in generated C */

    /* By prototype, the bases that it lists and then zero, or NULL. It is NULL if none has any. */
    const ntl_id *const *bases;
    /* For the runtime alone: where handlers wait, and what they keep. None if no handler does. */
    const struct ntl_wait_node *waits;
    uint32_t wait_count;
};

/* The component, message, prototype or view of that name, or zero. */
NTL_API ntl_id ntl_find_id(const ntl_schema *schema, const char *name);

/* The name of a declaration, or NULL if the schema has no such id. */
NTL_API const char *ntl_name_of(const ntl_schema *schema, ntl_id id);

/* The struct of a component or message, or NULL for any other id. */
NTL_API const ntl_type *ntl_type_of(const ntl_schema *schema, ntl_id id);

/* The field of that name, or NULL if `type` is no struct or has none. */
NTL_API const ntl_field *ntl_find_field(const ntl_type *type, const char *name);

/* The bit of the family that has that name or had it, or zero. */
NTL_API ntl_families ntl_find_family(const ntl_schema *schema, const char *name);

/* The name of an enum's member, or NULL if `type` is no enum or has none of that value. */
NTL_API const char *ntl_member_name(const ntl_type *type, int32_t value);

#ifdef __cplusplus
}
#endif

#endif
