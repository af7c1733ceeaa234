/* The checked schema, as plain data. It is all that later passes see.
 *
 * Every `index` is dense and gives the item's place in its list. Lists are in order of declaration
 * unless they say otherwise. */
#ifndef NTLC_MODEL_H
#define NTLC_MODEL_H

#include "lua_tree.h"
#include "map.h"
#include "runtime_limits.h"

enum type_kind {
    TYPE_BOOL,
    TYPE_INT8,
    TYPE_INT16,
    TYPE_INT32,
    TYPE_INT64,
    TYPE_UINT8,
    TYPE_UINT16,
    TYPE_UINT32,
    TYPE_UINT64,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_VEC2,
    TYPE_VEC3,
    TYPE_VEC4,
    TYPE_ENTITY,
    TYPE_PROTOTYPE,
    TYPE_STRING, /* char[length + 1] */
    TYPE_ENUM,   /* int32_t */
    TYPE_RECORD, /* A struct. Also the type of a whole message, component or the globals. */
    TYPE_ARRAY,  /* element[length] */
    TYPE_LIST,   /* struct { uint32_t count; element items[length]; } */
    /* These are a count and a pointer, as in <ntl/growing.h>, and their length is zero. */
    TYPE_GROWING_LIST,
    TYPE_GROWING_STRING,
    TYPE_MAP, /* Its element is an entry: a record of the fields `key` and `value`. */
    TYPE_MESSAGE,
};

/* The kinds before TYPE_STRING have one type each, and schema.types starts with them. */
enum {
    SIMPLE_TYPE_COUNT = TYPE_STRING
};

/* Types are interned, so equal types are the same pointer. */
struct type {
    enum type_kind kind;
    uint32_t index;
    const char *name;       /* As NTL spells it: "int32", "string(16)", "Cell[..4]". */
    const char *plain_name; /* The same, with "uint64" for "families". */
    const char *c_name;     /* "int32_t". NULL for a string or an array: see c_declaration(). */
    uint32_t size;          /* In C, on a 64-bit target. */
    uint32_t alignment;
    uint32_t depth;  /* Records, arrays and lists within each other. Zero for other types. */
    uint32_t length; /* The most bytes of a string, or items of an array or a list. */
    const struct type *element;
    const struct enumeration *enumeration;
    const struct record *record;
    /* An array by enum has the enum's type, and for each item the first member of its value. */
    const struct type *index_enum;
    const struct enum_member **members;
    const struct value *default_value; /* For a field that gives none. */
    bool grows;                        /* It is or holds one of the last four kinds. */
    bool is_families; /* It is `families`, a TYPE_UINT64 by another name, or an array of that. */
};

/* A value that fits its type. A null entity needs no member of `as`. */
struct value {
    const struct type *type;
    bool is_zero;      /* All its bytes are zero in C. */
    bool names_family; /* An integer that was written with one, or an array or list of such. */
    /* Records, arrays and lists within each other in the messages that it stores. */
    uint16_t stored_depth;
    /* The fields and items that spelling it out takes, at any depth. It stops past the limit. */
    uint32_t inner_count;
    union {
        bool boolean;
        int64_t integer;    /* A uint64 is held as its bit pattern. */
        double real;        /* A float's is already rounded. It may be infinite. */
        const char *string; /* Valid UTF-8. */
        float vector[4];
        const struct enum_member *member;
        const struct prototype *prototype; /* Or NULL. */
        /* The items of an array or a list, the entries of a map, the fields of a record, or the one
         * record of a stored message, if there is one. Use value_item(). */
        struct {
            const struct value **items;
            uint32_t count;
        } aggregate;
    } as;
};

enum declaration_kind {
    /* These are in the schema's one scope. */
    DECLARATION_CONSTANT,
    DECLARATION_ENUM,
    DECLARATION_STRUCT,
    DECLARATION_MESSAGE,
    DECLARATION_COMPONENT,
    DECLARATION_PROTOTYPE,
    DECLARATION_LIBRARY,
    DECLARATION_VIEW,
    /* These are reached through another name. */
    DECLARATION_GLOBALS,
    DECLARATION_FAMILY,
    DECLARATION_ENUM_MEMBER,
    DECLARATION_FIELD,
    DECLARATION_FUNCTION,
    DECLARATION_PARAMETER,
};

/* What everything with a name has. It is the first member of each. */
struct declaration {
    enum declaration_kind kind;
    uint32_t index;
    const char *name;
    const char *c_name;       /* "Game_Health", "Game_Element_Fire", or for a field "class_". */
    const char *prefix;       /* Its file's namespace in C: "Game". */
    const char *doc;          /* Its /// lines without the slashes, or NULL. */
    string_list former_names; /* From .was. */
    struct span span;         /* Of the name. Nowhere for a built-in. */
};

struct constant {
    struct declaration declaration;
    const struct value *value;
};

struct enum_member {
    struct declaration declaration;
    int32_t value; /* Two members may share one. */
};

struct enumeration {
    struct declaration declaration;
    ARRAY(struct enum_member *) members; /* At least one. */
    struct map members_by_name;
    const struct enum_member **by_value; /* The members again. Equal ones keep their order. */
    bool has_gaps; /* Some value between the least and the greatest is no member's. */
    const struct type *type;
};

/* Its flag is bit `declaration.index`. */
struct family {
    struct declaration declaration;
};

struct field {
    struct declaration declaration;
    const struct type *type;
    const struct value *default_value; /* Never NULL. */
    uint32_t offset;
    bool is_transient;
    bool is_stored;      /* Of a component or the globals: some handler may store into it. */
    bool is_indexed;     /* Of a component: a world keeps an index of it, so stores are noted. */
    bool holds_families; /* By its type, or since it is given one: see family_fields.h too. */
};

typedef ARRAY(struct record *) record_list;
typedef ARRAY(struct handler *) handler_list;

/* A struct, a message, a component or the globals. One without fields takes one byte in C. */
struct record {
    struct declaration declaration;
    ARRAY(struct field *) fields;
    struct map fields_by_name;
    const struct type *type; /* It has the size, and the fields' defaults as one value. */
    handler_list handlers;   /* A component's in written order, or all those for a message. */
    bool is_entry;           /* Of a map. It is not among the schema's structs or names. */
    /* Only components have the rest. */
    uint64_t flags;
    record_list requirements; /* Direct or not, in install order. */
};

/* The first entries of schema.messages. */
enum builtin_message {
    MESSAGE_TICK,
    MESSAGE_SPAWNED,
    MESSAGE_DESTROYED,
    MESSAGE_INSTALLED,
    MESSAGE_UNINSTALLED,
    MESSAGE_LOADED,
    BUILTIN_MESSAGE_COUNT,
};

/* States and priorities are listed in the order in which they run. */
enum handler_state {
    STATE_PRE,
    STATE_IMPL,
    STATE_POST,
};

enum handler_priority {
    PRIORITY_SYSTEM_HIGH,
    PRIORITY_SUPER_HIGH,
    PRIORITY_HIGH,
    PRIORITY_NORMAL,
    PRIORITY_LOW,
    PRIORITY_SUPER_LOW,
    PRIORITY_SYSTEM_LOW,
};

/* A wait that a handler may reach, or a call on the way to one. */
struct handler_wait {
    const char *call; /* "wait", "await" or "call". */
    struct span span;
    string_list kept; /* The locals that it keeps. */
};

/* It has a native name or a chunk. Any chunk is mended or NULL if its Lua had an error, and the
 * span of one lies in the .ntl file or in the .extern script. */
struct handler {
    uint32_t index; /* In schema.handlers. */
    const struct record *component;
    const struct record *message;
    enum handler_state state;
    enum handler_priority priority;
    /* What follows .on, or NULL. Such a handler's chunk may have `receiver` as a fourth parameter.
     */
    const char *on;
    const struct record *on_component; /* These two are NULL for `parent`. */
    const struct field *on_field;
    const struct lua_function *chunk;
    const char *native_name;
    struct span native_span;
    uint64_t digest;   /* See digest.h. */
    bool must_compile; /* It says .compiled. */
    struct span compiled_span;
    const char *doc;
    struct span span; /* Of `.handler Message`. */
    ARRAY(struct handler_wait) waits;
};

/* The text of a handler, or of an outermost function of a library. Compiled code names a line by
 * the key and a place in `lines`, so that it stays right when the text moves. */
struct body {
    uint64_t key; /* No other has it. */
    const struct source *source;
    ARRAY(uint32_t) lines; /* The first, then those that hold code, then the last. */
};

/* A component as a prototype or a child has it. */
struct initializer {
    const struct record *component;
    /* For each field, the value that was written or inherited for it, or NULL. The array itself
     * is NULL if no field has one. */
    const struct value **named;
    const struct value *value; /* The whole component as it ends up. */
    struct span span;
};

typedef ARRAY(struct initializer) initializer_list;

struct child {
    const char *name;
    const struct prototype *prototype;
    initializer_list overrides; /* A component that the prototype lacks is added. */
    struct span span;
};

typedef ARRAY(struct child) child_list;

/* Bases, .without and .requires have all been applied. */
struct prototype {
    struct declaration declaration;
    ARRAY(const struct prototype *) bases;
    uint64_t flags;              /* Its own and its bases', not its components'. */
    initializer_list components; /* In install order. */
    child_list children;
    uint32_t tree_size;  /* Entities that one spawn makes, itself included. */
    uint32_t tree_depth; /* 1 without children. */
};

struct parameter {
    struct declaration declaration;
    const struct type *type;
};

/* A .function of the globals. */
struct host_function {
    struct declaration declaration;
    const struct type *result;            /* NULL for void. */
    ARRAY(struct parameter *) parameters; /* None is a bare array or list, nor is the result. */
};

/* A .library, or a module. A module is not among the schema's names, and sees none of them. */
struct library {
    struct declaration declaration;
    const struct lua_function *chunk;
    bool is_module;
};

struct view {
    struct declaration declaration;
    record_list components;
    string_list member_names; /* In C, for each component. */
};

struct test {
    uint32_t index;
    const char *name;
    const struct lua_function *chunk;
    struct span span; /* Of the name. */
};

/* A place outside Lua code that names a declaration, other than the declaration itself. */
struct name_use {
    struct span span;
    const struct declaration *declaration;
};

/* A value of an .extend that takes the place of one that the same prototype gave before. */
struct replacement {
    const char *field; /* "Health.Points", after the name of a child if it is a child's. */
    struct span earlier;
    struct span later;
};

/* An .extend. What it adds is part of the declaration. */
struct extension {
    const struct declaration *declaration;
    struct span span; /* Of the name. */
    const char *doc;
    ARRAY(struct replacement) replacements;
};

/* As ntl_wait_node. */
struct wait_node {
    uint64_t key;
    uint64_t bits;
    uint32_t first;
    uint32_t count;
};

typedef ARRAY(struct wait_node) wait_node_list;

struct schema {
    const char *stem;     /* The root file's name without folder or extension. */
    const char *assembly; /* Its identity in saves. */
    const char *prefix;   /* The root file's namespace in C: "A_B". */
    bool is_debug;
    source_list sources; /* Every file read, scripts too. The root is first. */
    string_list mods;    /* Their names. */

    ARRAY(struct type *) types; /* Each after those that it contains. */
    const struct type *families_type;
    ARRAY(struct constant *) constants;
    ARRAY(struct enumeration *) enums;
    ARRAY(struct family *) families;
    record_list structs; /* Each after those that it contains. */
    record_list messages;
    record_list components;
    handler_list handlers; /* Grouped by component. */
    ARRAY(struct prototype *) prototypes;
    struct record *globals; /* Never NULL. All .globals blocks are merged. */
    ARRAY(struct host_function *) functions;
    ARRAY(struct library *) libraries; /* The modules, then each after those that it names. */
    size_t module_count;
    ARRAY(struct view *) views;
    ARRAY(struct test *) tests;
    ARRAY(struct extension *) extensions;
    ARRAY(struct body *) bodies; /* In the order of their keys. */

    /* The built-in Interrupted, which is among the messages only if it is handled; or NULL. */
    const struct record *interrupted;
    wait_node_list waits;   /* None unless some handler waits. */
    const char *kept_paths; /* Lua text: see waiting/tables.c. */

    struct map names;
    struct map families_by_name;
    struct map functions_by_name;
    ARRAY(struct name_use) uses;

    /* After errors a schema is still fit for checking bodies and for editors, but for no output.
     * Whatever was wrong is left out, a constant may lack its value, and an enum its members. */
    bool has_errors;
    bool is_cut_short;           /* An unknown amount of text is missing. */
    struct map lost_names;       /* Those whose declaration an error may have taken. */
    struct map doubled_names;    /* Those that two top-level declarations have. */
    handler_list stray_handlers; /* Their message is unknown, and NULL. */
};

/* Whether an error may have taken the declaration of a name, so that its use is no further one. */
bool schema_may_have_lost(const struct schema *schema, const char *name);

/* False if it is declared by a mod that is read after the root which `place` belongs to. */
bool is_visible_at(const struct declaration *declaration, struct span place);
/* The error then, with its name and its mod's. */
#define NOT_VISIBLE_FORMAT "'%s' is not known here: it belongs to the mod '%s', which comes later"

/* Each lookup returns NULL for an unknown name. */
const struct declaration *schema_find(const struct schema *schema, const char *name);
const struct record *schema_find_component(const struct schema *schema, const char *name);
const struct family *schema_find_family(const struct schema *schema, const char *name);
const struct host_function *schema_find_function(const struct schema *schema, const char *name);
const struct field *record_find_field(const struct record *record, const char *name);
const struct enum_member *enum_find_member(const struct enumeration *enumeration, const char *name);
/* The first member with that value, or NULL. */
const struct enum_member *enum_find_value(const struct enumeration *enumeration, int64_t value);

/* The module that a call `require "x"` gives, as its one result. NULL for any other expression,
 * and for a module that was not found: any other call of the built-in `require` raises an error. */
const struct library *schema_required(const struct schema *schema,
                                      const struct lua_expression *call);
/* Likewise for `pcall(require, "x")`, which then gives true and the module. */
const struct library *schema_required_by_pcall(const struct schema *schema,
                                               const struct lua_expression *call);

/* The prototype that an expression such as `Goblin.Health` names, or NULL for any other. */
const struct prototype *prototype_before_dot(const struct schema *schema,
                                             const struct lua_expression *expression);

/* Each returns NULL for NULL, and for a declaration of another kind. */
const struct constant *as_constant(const struct declaration *declaration);
const struct enumeration *as_enum(const struct declaration *declaration);
const struct record *as_record(const struct declaration *declaration);
const struct prototype *as_prototype(const struct declaration *declaration);
const struct library *as_library(const struct declaration *declaration);

bool prototype_has(const struct prototype *prototype, const struct record *component);

/* For messages to the user: "component", "enum member". */
const char *declaration_kind_name(enum declaration_kind kind);

/* The one type of a kind below SIMPLE_TYPE_COUNT. */
const struct type *schema_simple_type(const struct schema *schema, enum type_kind kind);

bool type_is_integer(const struct type *type);
bool type_is_unsigned(const struct type *type);
/* The range of an integer type. */
int64_t type_minimum(const struct type *type);
uint64_t type_maximum(const struct type *type);
/* Whether it is that type, or has a field or an item of it at any depth. */
bool type_contains(const struct type *whole, const struct type *part);

/* Whether it is of that kind, or has a field, an item, a key or a value that is. */
bool type_holds_kind(const struct type *type, enum type_kind kind);
/* Whether it is a string or a list, with a limit or without. */
bool type_is_string(const struct type *type);
bool type_is_list(const struct type *type);
/* The fields of a map's entry. */
const struct field *type_key_field(const struct type *map);
const struct field *type_value_field(const struct type *map);
/* The position of an enum's value in an array by that enum, or the array's length. */
uint32_t type_position_of_member(const struct type *array, int64_t value);

/* 2, 3 or 4 for a vector, and zero for any other type. */
uint32_t type_vector_size(const struct type *type);

bool value_has_families(const struct value *value);

/* One of the values in an aggregate, below as.aggregate.count. */
const struct value *value_item(const struct value *value, uint32_t index);

#endif
