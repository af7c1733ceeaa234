/* Every name in a compilation, with what it means. */
#ifndef NTLC_INDEX_H
#define NTLC_INDEX_H

#include "compiler.h"
#include "ntl_syntax.h"
#include "typing.h"

/* What a library's table is given by name: `function M.roll()`, or `roll = ...` in its braces. */
struct library_member {
    const struct library *library;
    struct lua_word name;
    const struct lua_expression *value; /* Or NULL. */
};

struct library_members {
    const struct lua_local *local;      /* That the chunk returns, or NULL. */
    const struct lua_expression *table; /* That it returns, or that the local starts as; or NULL. */
    ARRAY(struct library_member *) list;
    struct map by_name;
};

/* At most one of the last four is set. With none, nothing is known of the name. */
struct meaning {
    const char *name;
    struct span definition; /* Nowhere for what is built in. */
    const struct declaration *declaration;
    const struct lua_local *local;
    const struct library_member *member;
    const struct builtin *builtin;
};

/* Where a name stands. */
enum site {
    SITE_NTL,
    SITE_DEFINITION,
    SITE_NAME,    /* In Lua, by itself. */
    SITE_MEMBER,  /* After `.`, or as a string in brackets. */
    SITE_METHOD,  /* After `:`. */
    SITE_KEY,     /* In a table's braces. */
    SITE_SENDING, /* No name, but a value of the message that is sent, posted or emitted. */
};

enum certainty {
    CERTAIN,
    BY_NAME, /* A member of a value of unknown type, and only one thing has that name. */
    UNTYPED, /* Likewise, but several things or none have that name. It has no meaning. */
    PLAIN,   /* A key of one of the body's own tables. It has no meaning. */
};

/* What surrounds an expression. */
struct surroundings {
    const char *owner; /* The name of the chunk's component, library or test. */
    const struct lua_function *chunk;
    const struct lua_function *function;
    const struct type *expected;        /* Of the place that takes the value, or NULL. */
    const struct builtin *callee;       /* That takes it as an argument, or NULL. */
    char parameter;                     /* That argument's letter. */
    const struct lua_expression *table; /* That holds it as an item or a key, or NULL. */
    const struct record *record;        /* That this table gives the fields of, or NULL. */
    bool is_in_test;
};

struct mention {
    struct span span;
    enum site site;
    enum certainty certainty;
    bool is_open; /* The object of this member may also be anything else. */
    struct meaning meaning;
    /* The rest is for Lua. */
    const struct lua_expression *expression; /* The whole of `a.b`; NULL for a definition or key. */
    struct surroundings around;
};

struct index {
    struct arena *arena;
    const struct schema *schema; /* NULL if there is none, and then the index is empty. */
    const struct typing *typing;
    struct library_members *libraries; /* As the schema's. */
    /* By file and place. A name with several meanings has a mention for each. */
    ARRAY(struct mention *) mentions;
    record_list fed_records; /* Those made from a table that is not written in their place. */
};

/* Lives in the compilation's arena. If `only` is somewhere, other Lua than that there is left out.
 */
const struct index *index_compilation(const struct compilation *compilation, struct span only);

/* The name that touches an offset, or NULL. */
const struct mention *mention_at(const struct index *index, const struct source *source,
                                 uint32_t offset);

/* The index of the first mention that starts at an offset or later. */
size_t first_mention_from(const struct index *index, const struct source *source, uint32_t offset);

/* Whether it is reached through another name, as in `a.name`. */
bool is_member(const struct meaning *meaning);
bool has_meaning(const struct meaning *meaning);
/* These also compare across compilations. */
bool is_same_meaning(const struct meaning *first, const struct meaning *second);
bool is_same_place(struct span first, struct span second);
/* A string that is the same wherever a span starts at the same place. */
const char *place_key(struct arena *arena, struct span span);

/* Whether a span includes an offset, or ends just before it. */
bool span_touches(struct span span, const struct source *source, uint32_t offset);

/* The members of the library that an expression is the table of, or NULL. */
const struct library_members *library_of(const struct index *index,
                                         const struct lua_function *function,
                                         const struct lua_expression *expression);

/* For the files that make the index. */
struct mention *add_mention(struct index *index, struct span span, enum site site,
                            struct meaning meaning);
struct meaning meaning_of_declaration(const struct declaration *declaration);
void index_lua(struct index *index, struct span only);
void index_library(struct index *index, const struct library *library);

/* Whether it is a table constructor, or a local that only ever stands for one. */
bool is_written_table(const struct lua_expression *expression);

#endif
