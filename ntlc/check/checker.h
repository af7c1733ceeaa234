/* What the checker's files share. A function that returns NULL or false has reported why, or has
 * met the result of an error that was reported before. */
#ifndef NTLC_CHECKER_H
#define NTLC_CHECKER_H

#include "check.h"
#include "suggestion.h"

enum symbol_state {
    SYMBOL_WAITING,
    SYMBOL_RESOLVING,
    SYMBOL_RESOLVED,
    SYMBOL_FAILED,
};

/* Something that a prototype is made of. The drops come first. */
struct inherited_step {
    initializer_list components;
    child_list children;
    record_list dropped;
};

typedef ARRAY(struct inherited_step) inherited_steps;

/* An .extend, as it is written and as the model has it. */
struct addition {
    const struct directive *syntax;
    struct extension *extension;
};

/* A top-level declaration. It is resolved when it is first needed, so order does not matter. */
struct symbol {
    union {
        struct declaration *declaration;
        struct constant *constant;
        struct enumeration *enumeration;
        struct record *record;
        struct prototype *prototype;
        struct library *library;
        struct view *view;
    };
    const struct directive *syntax;   /* NULL for a built-in. */
    ARRAY(struct addition) additions; /* In reading order. */
    enum symbol_state state;
    uint32_t chain_length; /* Of the longest chain of dependencies that starts here. */
    struct span needed_at; /* While it is resolving: the reference that asked for it. */
    /* Only prototypes have the rest. */
    struct inherited_step written; /* What it says itself, with its extensions. */
    record_list taken_away;        /* What an extension of it or of an ancestor drops. */
    uint64_t applied_in;           /* The latest walks of bases.c that did so. */
    uint64_t seen_in;
};

typedef ARRAY(struct symbol *) symbol_list;

struct checker {
    struct arena *arena;
    struct diagnostics *diagnostics;
    const struct project *project;
    struct schema *schema;
    const char **prefixes; /* For each file. */
    symbol_list symbols;
    struct map symbols_by_name;
    symbol_list resolving;
    struct map types_by_key;
    struct placement *placements; /* For each component: scratch space of prototypes.c. */
    bool *is_required;            /* For each component: scratch space of components.c. */
    uint64_t base_walks;
    size_t total_values;
    size_t total_parts;
    bool is_too_large; /* A total has passed its limit, so nothing more is defined. */
};

#define REPORT(checker, code, ...) diagnose((checker)->diagnostics, DIAGNOSTIC_##code, __VA_ARGS__)

/* settings.c */
void check_settings(struct checker *checker);

/* placement.c: reports the directives in `owner`, or at the top level, that do not belong. */
void check_placement(struct checker *checker, const directive_list *directives,
                     const struct directive *owner);
/* Reports a second directive of a kind that a block may have once. Returns the first. */
const struct directive *find_single(struct checker *checker, const struct directive_block *block,
                                    enum directive_kind kind);

/* symbols.c */
struct declaration new_declaration(struct checker *checker, enum declaration_kind kind,
                                   struct word name, const struct directive *directive);
/* " in the game" or " in the mod 'x'" if `earlier` is in another root than `later`, or else "". */
const char *other_root(struct checker *checker, struct span earlier, struct span later);
/* Adds a member to a scope of declarations, unless its name is taken. */
bool declare_in(struct checker *checker, struct map *scope, struct declaration *declaration);
void declare_symbol(struct checker *checker, struct declaration *declaration,
                    const struct directive *syntax);
/* Reports a name that `seen`, the names of one list so far, already has. */
bool is_first_mention(struct checker *checker, struct map *seen, const struct word *name);
/* `current` has the names in use, and `former` collects the .was names of the same scope. */
void add_former_names(struct checker *checker, struct declaration *declaration, word_list names,
                      const struct map *current, struct map *former);
void mark_lost(struct checker *checker, const char *name);
/* Records that the name at the end of `span` stands for a declaration, and reports one that is not
 * visible there. */
void note_use(struct checker *checker, struct span span, const struct declaration *declaration);
/* Finds a symbol of one kind, without resolving it. */
struct symbol *find_symbol(struct checker *checker, struct word name, enum declaration_kind kind);
void offer_symbols(const struct checker *checker, struct suggestion *suggestion,
                   enum declaration_kind kind);
void report_wrong_kind(struct checker *checker, struct span span, const struct declaration *found,
                       const char *expected);
/* Resolves a symbol if that has not been done, and reports a cycle. `symbol` may be NULL. */
bool resolve(struct checker *checker, struct symbol *symbol, struct span reference);

/* extensions.c: once all symbols are declared, gives each its additions. */
void attach_extensions(struct checker *checker);
/* The directive that declares a symbol, and then those that extend it. */
size_t symbol_part_count(const struct symbol *symbol);
const struct directive *symbol_part(const struct symbol *symbol, size_t index);
/* Lists the values that a prototype's extensions replace. */
void find_replacements(struct checker *checker, const struct symbol *prototype);

/* links.c: for a handler that has its component and any message. */
void check_link(struct checker *checker, struct handler *handler, const struct directive *on);

/* check.c */
bool define_symbol(struct checker *checker, struct symbol *symbol);

/* types.c */
void add_simple_types(struct checker *checker);
bool is_void(const char *name);
const struct type *check_type(struct checker *checker, const struct type_syntax *syntax);
/* Whether `size` is within the limit for any type. */
bool check_size(struct checker *checker, uint64_t size, const char *name, struct span span);
bool check_depth(struct checker *checker, uint32_t depth, struct span span);
/* Returns the new type's default value, which starts out as zero. `key` finds it again, if any. */
struct value *add_type(struct checker *checker, const char *key, struct type description);
/* Lays out an array or a list of a fixed length. */
const struct type *add_sequence_type(struct checker *checker, const char *key, struct type type,
                                     struct span span);
void add_enum_type(struct checker *checker, struct enumeration *enumeration);
/* Gives the fields their offsets, and the record its type. */
bool lay_out_record(struct checker *checker, struct record *record);

/* growing_types.c */
/* `string(..)` or `message`. */
const struct type *plain_growing_type(struct checker *checker, enum type_kind kind);
const struct type *growing_list_type(struct checker *checker, const struct type *element,
                                     struct span span);
const struct type *map_type(struct checker *checker, const struct type_syntax *syntax);
const struct type *array_by_enum_type(struct checker *checker, const struct type *element,
                                      const struct type *index, struct span span);
/* For angle brackets after any name but that of the built-in map. */
void report_type_arguments(struct checker *checker, const struct type_syntax *syntax);

/* Where a value is going. */
struct target {
    const struct type *type;
    const char *subject;
    struct span span;
};

/* keyed_values.c */
const struct value *map_value(struct checker *checker, item_list pairs, struct target target);
const struct value *convert_map(struct checker *checker, const struct value *value,
                                struct target target);
const struct value *array_by_member(struct checker *checker, item_list pairs, struct target target);
const struct value *message_value(struct checker *checker, struct word name, item_list assignments,
                                  struct target target);

/* values.c */
/* Returns NULL if an item is. */
const struct value *aggregate_value(struct checker *checker, const struct type *type,
                                    const struct value **items, size_t count);
/* A constant may be used wherever its value would fit if it were written out. */
const struct value *convert_value(struct checker *checker, const struct value *value,
                                  struct target target);
struct value *new_value(struct checker *checker, const struct type *type);
const struct value *member_value(struct checker *checker, const struct type *type,
                                 const struct enum_member *member);
/* A record's value: that of `base`, or the defaults for NULL, with the `named` fields replaced. */
const struct value *record_value(struct checker *checker, const struct record *record,
                                 const struct value *base, const struct value **named);
/* `subject` is what the value is for, such as "field 'Points'". */
const struct value *check_value(struct checker *checker, const struct literal *literal,
                                const struct type *type, const char *subject);
/* Marks the field as one of families if that value, which may be NULL, shows it. */
void note_field_value(struct field *field, const struct value *value);
/* For each field of `record`, its value in `assignments` or NULL. NULL if there are none. */
const struct value **check_assignments(struct checker *checker, const struct record *record,
                                       item_list assignments);
/* Returns zero after an error. */
uint64_t find_family(struct checker *checker, const char *name, struct span span);

/* totals.c */
/* The `inner_count` of a record, an array or a list. */
uint32_t count_values(const struct value *aggregate);
/* What that many bytes add to it, where a value that grows points to them. */
uint32_t count_bytes(size_t size);
/* These add to the schema's totals, and return whether all are still within their limits. */
bool add_values(struct checker *checker, const struct value *value,
                const struct declaration *owner);
bool add_parts(struct checker *checker, size_t count, const struct declaration *owner);
bool add_initializers(struct checker *checker, const initializer_list *list,
                      const struct declaration *owner);

/* numbers.c */
struct number {
    bool is_real;
    bool is_negative;
    uint64_t magnitude;
    double real; /* Without its sign. */
    bool names_family;
};
struct number number_of_literal(const struct literal *literal);
struct number number_of_integer(int64_t integer);
bool number_of_value(const struct value *value, struct number *number);
/* `type` is an integer, a float or an enum. */
const struct value *fit_number(struct checker *checker, struct number number,
                               const struct type *type, const char *subject, struct span span);

/* expressions.c */
/* The number that is to be fitted to the target. A bare name in it may be a member of
 * `enumeration`, unless that is NULL. */
bool evaluate_expression(struct checker *checker, const struct literal *literal,
                         const struct enumeration *enumeration, struct target target,
                         struct number *result);
uint64_t check_flags(struct checker *checker, const struct directive_block *block);

/* records.c */
bool define_enum(struct checker *checker, struct symbol *symbol);
bool define_record(struct checker *checker, struct symbol *symbol);
void define_globals(struct checker *checker);

/* components.c */
bool define_component(struct checker *checker, struct symbol *symbol);
bool define_view(struct checker *checker, struct symbol *symbol);

/* bodies.c */
void check_handlers(struct checker *checker, const struct symbol *component);
void add_modules(struct checker *checker);
bool define_library(struct checker *checker, struct symbol *symbol);

/* moves.c: once all components are defined. */
void check_moves(struct checker *checker);

/* bases.c */
inherited_steps inherit(struct checker *checker, const struct prototype *prototype);
/* What two steps say together, as one. */
struct inherited_step join_steps(struct arena *arena, struct inherited_step first,
                                 struct inherited_step second);

/* prototypes.c */
bool define_prototype(struct checker *checker, struct symbol *symbol);

/* collisions.c: gives members their C names, and reports those that C would not take. */
void check_c_names(struct checker *checker);

/* c_words.c */
/* A keyword, a common macro or a standard type: what cannot even name a member. */
bool is_c_word(const char *name);
/* A function or an object of the C library, or a name that generated code uses for itself. */
bool is_c_library_name(const char *name);
bool has_runtime_prefix(const char *name);
bool is_c_header_name(const char *stem);

/* NULL if the game has no use for it. It is yet to be listed among the messages. */
struct record *declare_interrupted(struct checker *checker);

#endif
