/* The syntax tree of an NTL file. */
#ifndef NTLC_NTL_TREE_H
#define NTLC_NTL_TREE_H

#include "lua_tree.h"

/* The kind, the spelling and how many braces stand around each directive in a correct file. */
#define DIRECTIVES(X)               \
    X(ASSEMBLY, ".assembly", 0)     \
    X(NAMESPACE, ".namespace", 0)   \
    X(DEBUG, ".debug", 0)           \
    X(INCLUDE, ".include", 0)       \
    X(CONST, ".const", 0)           \
    X(ENUM, ".enum", 0)             \
    X(FAMILIES, ".families", 0)     \
    X(STRUCT, ".struct", 0)         \
    X(MESSAGE, ".message", 0)       \
    X(COMPONENT, ".component", 0)   \
    X(ENTITY, ".entity", 0)         \
    X(EXTEND, ".extend", 0)         \
    X(GLOBALS, ".globals", 0)       \
    X(LIBRARY, ".library", 0)       \
    X(VIEW, ".view", 0)             \
    X(TEST, ".test", 0)             \
    X(FIELD, ".field", 1)           \
    X(FUNCTION, ".function", 1)     \
    X(FLAGS, ".flags", 1)           \
    X(REQUIRES, ".requires", 1)     \
    X(HANDLER, ".handler", 1)       \
    X(COMPONENTS, ".components", 1) \
    X(WITHOUT, ".without", 1)       \
    X(CHILDREN, ".children", 1)     \
    X(STATE, ".state", 2)           \
    X(PRIORITY, ".priority", 2)     \
    X(ON, ".on", 2)                 \
    X(BODY, ".body", 2)             \
    X(EXTERN, ".extern", 2)         \
    X(NATIVE, ".native", 2)         \
    X(COMPILED, ".compiled", 2)

enum directive_kind {
#define X(kind, spelling, depth) DIRECTIVE_##kind,
    DIRECTIVES(X)
#undef X
    DIRECTIVE_KIND_COUNT
};

/* A name or a path. */
struct word {
    const char *text;
    struct span span;
    const char *doc; /* The /// comment before it, or NULL. */
};

typedef ARRAY(struct word) word_list;
typedef ARRAY(struct literal *) literal_list;
typedef ARRAY(struct item *) item_list;
typedef ARRAY(struct directive *) directive_list;

enum literal_kind {
    LITERAL_INTEGER, /* magnitude */
    LITERAL_REAL,    /* real. An integer that passes 64 bits is one too. */
    LITERAL_STRING,  /* text */
    LITERAL_NAME,    /* text, which may have dots */
    LITERAL_VECTOR,  /* elements: (1, 2) */
    LITERAL_ARRAY,   /* elements: [1, 2] */
    LITERAL_FLAGS,   /* elements: A | B */
    LITERAL_CHAIN,   /* elements, to be taken from left to right: A * B + C */
    LITERAL_GROUP,   /* elements, of which there is one: (A), or the operand of -Metal.Iron */
    LITERAL_STRUCT,  /* assignments: { A = 1 }. Also a map, or an array by enum. */
    LITERAL_MESSAGE, /* text and assignments: Damage { Amount = 1 } */
};

struct literal {
    enum literal_kind kind;
    bool is_negated; /* Only a number, a name without dots or a group is. */
    char operation;  /* The one before it, in a chain. */
    struct span span;
    uint64_t magnitude;
    double real;
    const char *text;
    literal_list elements;
    item_list assignments;
};

static inline bool literal_has_operands(const struct literal *literal)
{
    return literal->kind == LITERAL_FLAGS || literal->kind == LITERAL_CHAIN ||
           literal->kind == LITERAL_GROUP;
}

struct dimension {
    const struct literal *length; /* NULL in [..] and in []. */
    bool is_list;
};

typedef ARRAY(struct type_syntax *) type_syntax_list;

struct type_syntax {
    struct word name;
    const struct literal *capacity; /* The N of string(N), or NULL. */
    bool grows;                     /* It has (..). */
    type_syntax_list arguments;     /* In angle brackets. */
    ARRAY(struct dimension) dimensions;
    struct span span;
};

/* An entry of a list in braces, or a parameter. */
struct item {
    struct word name;
    word_list former_names;         /* An enum member's or a family's. */
    const struct literal *key;      /* Of an assignment, whose name is this as it is written. */
    const struct literal *value;    /* After `=`, or NULL. */
    const struct type_syntax *type; /* A parameter's. */
    struct word prototype;          /* A child's. */
    item_list items;                /* A component's assignments, or a child's components. */
};

struct directive_block {
    directive_list directives;
    bool has_gaps; /* A syntax error took some of them. */
};

/* grammar/ntl.y shows which members each kind fills in. */
struct directive {
    enum directive_kind kind;
    enum directive_kind extended; /* Of .extend: the kind that declares what it adds to. */
    struct syntax_file *file;
    struct span span;
    struct span keyword_span;
    const char *doc;
    struct word name; /* Or the path. */
    word_list former_names;
    word_list references; /* Bases, or required components. */
    const struct type_syntax *type;
    struct literal *value;
    bool is_transient;
    item_list items;
    struct directive_block block;
    struct span lua;                  /* Between the braces. */
    bool is_unclosed;                 /* The Lua has no closing brace. */
    const struct lua_function *chunk; /* Of .body, .extern or .test. NULL if it is past mending. */
};

struct syntax_file {
    const struct source *source;
    size_t index;
    const struct syntax_file *includer; /* The first to name it, or NULL for a root. */
    struct directive_block block;
    ARRAY(struct span) comments;
    string_list lost_names; /* Names in the text that was skipped after syntax errors. */
    bool is_cut_short;      /* An unknown amount of it was lost. */
};

const char *directive_spelling(enum directive_kind kind);

/* The kind that decides what its braces hold, which for .extend is the extended one. */
static inline enum directive_kind content_kind(const struct directive *directive)
{
    return directive->kind == DIRECTIVE_EXTEND ? directive->extended : directive->kind;
}

#endif
