/* The tables that libraries hold. At run time one is only a number: each kind of lookup becomes a
 * function that switches on the table and the key, and returns exactly the type that it can. */
#include "lowering.h"

/* A larger switch slows the C compiler more than it helps the game. */
enum {
    MAX_CASES = 16 * 1024
};

struct lookup {
    struct function *function;
    struct text code;
    struct inferred result;
    struct operand key; /* The parameter. */
};

static const char *result_of(struct lookup *lookup, const struct known *value)
{
    struct function *function = lookup->function;

    return convert(function, value ? operand_of_known(function, *value) : nil_operand(),
                   lookup->result);
}

static void write_cases(struct lookup *lookup, const struct known_table *table, uint32_t kind)
{
    struct function *function = lookup->function;
    for (size_t i = 0; i < table->entries.count; i++) {
        const struct known_entry *entry = &table->entries.items[i];
        if (entry->key.type.kinds != kind) {
            continue;
        }
        struct operand key = operand_of_known(function, entry->key);
        if (kind == KIND_STRING) {
            text_line(&lookup->code, "if (%s) {\n    return %s;\n}",
                      lower_equal(function, lookup->key, key).code,
                      result_of(lookup, &entry->value));
        } else {
            text_line(&lookup->code, "case %s:\n    return %s;", key.code,
                      result_of(lookup, &entry->value));
        }
    }
}

static void write_switch(struct lookup *lookup, const struct known_table *table, uint32_t kind,
                         const char *condition, const char *subject)
{
    if (condition) {
        text_open(&lookup->code, "if (%s) {", bare(lookup->function, condition));
    }
    text_line(&lookup->code, "switch (%s) {", subject);
    write_cases(lookup, table, kind);
    text_line(&lookup->code, "default:\n    break;\n}");
    if (condition) {
        text_close(&lookup->code, "}");
    }
}

static void write_search(struct lookup *lookup, const struct known_table *table)
{
    struct function *function = lookup->function;
    struct operand key = lookup->key;
    if (key.type.kinds == KIND_INTEGER) {
        write_switch(lookup, table, KIND_INTEGER, NULL, key.code);
    } else if (key.type.kinds & KINDS_NUMBER) {
        write_switch(lookup, table, KIND_INTEGER,
                     format(function, "ntl_to_integer(%s, &index)", boxed(function, key)), "index");
    }
    if (key.type.kinds & KIND_PROTOTYPE) {
        write_switch(lookup, table, KIND_PROTOTYPE, test_kind(function, key, KIND_PROTOTYPE).code,
                     narrow(function, key, KIND_PROTOTYPE).code);
    }
    if (key.type.kinds & KIND_STRING) {
        write_cases(lookup, table, KIND_STRING);
    }
    text_line(&lookup->code, "return %s;", result_of(lookup, NULL));
}

/* The last table is the default, so that every path returns. */
static void begin_table(struct lookup *lookup, const struct table_set *set, size_t index)
{
    lookup->code.indentation = 1;
    if (index + 1 < set->tables.count) {
        text_open(&lookup->code, "case %u:", (unsigned)set->tables.items[index]->number);
    } else {
        text_open(&lookup->code, "default:");
    }
}

/* Returns the name of a function with that signature and body, of which there is one. */
static char *publish(struct lookup *lookup, const char *parameters, const char *locals)
{
    struct function *function = lookup->function;
    struct lowering *lowering = function->lowering;
    const char *signature = format(function, "%%s(uint32_t table%s)", parameters);
    const char *body = format(function, "{\n%s    switch (table) {\n%s    }\n}\n", locals,
                              text_string(&lookup->code));
    signature = declare_as(function, lookup->result, signature);
    const char *key = format(function, "%s%s", signature, body);
    char *name = map_get(&lowering->lookups_by_key, key);
    if (!name) {
        name =
            arena_format(function->arena, "ntlc_body_lookup_%u", (unsigned)++lowering->name_count);
        map_put(function->arena, &lowering->lookups_by_key, key, name);
        text_print(&lowering->lookups, "static inline %s\n%s\n", format(function, signature, name),
                   body);
    }
    return name;
}

static char *write_lookup(struct lookup *lookup, const struct table_set *set,
                          const struct known *constant)
{
    struct function *function = lookup->function;
    size_t case_count = 0;
    for (size_t i = 0; i < set->tables.count; i++) {
        case_count += constant ? 1 : set->tables.items[i]->entries.count;
    }
    if (case_count > MAX_CASES) {
        give_up(function, "it looks among more than %d entries of a library's tables", MAX_CASES);
    }
    for (size_t i = 0; i < set->tables.count; i++) {
        begin_table(lookup, set, i);
        if (constant) {
            text_line(&lookup->code, "return %s;",
                      result_of(lookup, known_table_find(set->tables.items[i], constant)));
        } else {
            write_search(lookup, set->tables.items[i]);
        }
    }
    if (constant) {
        return publish(lookup, "", "");
    }
    return publish(lookup, format(function, ", %s", declare_as(function, lookup->key.type, "key")),
                   lookup->key.type.kinds == KIND_INTEGER ? "" : "    int64_t index;\n");
}

static void check_result(struct function *function, struct inferred result, bool is_chosen)
{
    if (result.kinds && form_of(result) == FORM_IMPOSSIBLE) {
        give_up(function, is_chosen ? "the entries that this may choose have no one C type: they "
                                      "are functions, declarations, or records that a library made"
                                    : "a library holds here what C cannot: a record that it made, "
                                      "or a table with a metatable or unusual keys");
    }
}

struct operand look_up(struct function *function, struct operand table, struct operand key)
{
    const struct table_set *set = table.type.detail.tables;
    uint32_t kinds = key.type.kinds | (key.type.kinds & KIND_FLOAT ? KIND_INTEGER : 0);
    const struct known *constant =
        key.type.kinds & (KIND_INTEGER | KIND_STRING | KIND_PROTOTYPE) ? key.known : NULL;
    if (constant && set->tables.count == 1) {
        const struct known *value = known_table_find(set->tables.items[0], constant);
        if (!value) {
            return nil_operand();
        }
        check_result(function, value->type, false);
        return operand_of_known(function, *value);
    }
    struct lookup lookup = {
        .function = function,
        .code = {.arena = function->arena},
        .result = inference_look_up(function->lowering->inference, set, constant, kinds),
        .key = {.type = key.type, .code = "key", .is_stable = true},
    };
    check_result(function, lookup.result, true);
    if (form_of(lookup.result) == FORM_STATIC) {
        return (struct operand){.type = lookup.result, .is_stable = true};
    }
    /* Many handlers may look into one large table, and its function is written only once. */
    struct map *written = &function->lowering->lookups_by_key;
    const char *question = format(function, "%p %x %s", (const void *)set, (unsigned)key.type.kinds,
                                  constant ? operand_of_known(function, *constant).code : "");
    char *name = map_get(written, question);
    if (!name) {
        name = write_lookup(&lookup, set, constant);
        map_put(function->arena, written, question, name);
    }
    return computed(lookup.result,
                    constant ? format(function, "%s(%s)", name, table.code)
                             : format(function, "%s(%s, %s)", name, table.code, key.code));
}

struct operand table_length(struct function *function, struct operand table)
{
    const struct table_set *set = table.type.detail.tables;
    if (set->tables.count == 1) {
        return operand_of_known(function, known_integer(set->tables.items[0]->length));
    }
    struct lookup lookup = {.function = function,
                            .code = {.arena = function->arena},
                            .result = inferred_of(KIND_INTEGER)};
    for (size_t i = 0; i < set->tables.count; i++) {
        struct known length = known_integer(set->tables.items[i]->length);
        begin_table(&lookup, set, i);
        text_line(&lookup.code, "return %s;", result_of(&lookup, &length));
    }
    return computed(lookup.result,
                    format(function, "%s(%s)", publish(&lookup, "", ""), table.code));
}
