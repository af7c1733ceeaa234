/* Looking into the tables that libraries hold. */
#include "analysis.h"

#include <string.h>

/* A lookup among more tables than this is left to the VM. */
enum {
    MAX_TABLES_IN_SET = 4096
};

struct gathering {
    struct inferred others;
    ARRAY(const struct known_table *) tables;
};

/* Tables are set aside and united once, since uniting them one by one is quadratic. */
static void gather(struct inference *inference, struct gathering *found, const struct known *value)
{
    if (value && value->type.kinds == KIND_TABLE) {
        ARRAY_PUSH(inference->sets.arena, &found->tables,
                   value->type.detail.tables->tables.items[0]);
    } else {
        found->others = inferred_join(&inference->sets, found->others,
                                      value ? value->type : inferred_of(KIND_NIL));
    }
}

static struct inferred search(struct inference *inference, const struct table_set *set,
                              const struct known *key, uint32_t kinds)
{
    struct gathering found = {0};
    for (size_t i = 0; i < set->tables.count; i++) {
        const struct known_table *table = set->tables.items[i];
        gather(inference, &found, key ? known_table_find(table, key) : NULL);
        for (size_t j = 0; !key && j < table->entries.count; j++) {
            if (table->entries.items[j].key.type.kinds & kinds) {
                gather(inference, &found, &table->entries.items[j].value);
            }
        }
    }
    if (found.tables.count == 0 || found.tables.count > MAX_TABLES_IN_SET) {
        return found.tables.count ? inferred_unknown() : found.others;
    }
    struct inferred tables = {
        .kinds = KIND_TABLE,
        .detail.tables = table_set_of(&inference->sets, found.tables.items, found.tables.count)};
    return inferred_join(&inference->sets, found.others, tables);
}

struct inferred inference_look_up(struct inference *inference, const struct table_set *set,
                                  const struct known *key, uint32_t kinds)
{
    bool is_name = key && key->type.kinds == KIND_STRING &&
                   strlen(key->as.string.bytes) == key->as.string.length;
    if (key && (!is_name || set->tables.count == 1)) {
        return search(inference, set, key, kinds);
    }
    /* A large table may be searched by many handlers, in every pass. */
    struct arena *arena = inference->sets.arena;
    const char *question =
        key ? arena_format(arena, "%p.%s", (const void *)set, key->as.string.bytes)
            : arena_format(arena, "%p[%x", (const void *)set, (unsigned)kinds);
    struct inferred *answer = map_get(&inference->lookups, question);
    if (!answer) {
        answer = ARENA_NEW(arena, struct inferred);
        *answer = search(inference, set, key, kinds);
        map_put(arena, &inference->lookups, question, answer);
    }
    return *answer;
}

bool is_optional(const struct analysis *analysis, const char *name)
{
    return map_get(&analysis->optional_members, name) != NULL;
}

void note_tested(struct analysis *analysis, const struct lua_expression *expression)
{
    if (expression->kind == LUA_EXPRESSION_NAME) {
        expression = initial_value(expression);
    }
    bool is_member = expression && (expression->kind == LUA_EXPRESSION_FIELD ||
                                    expression->kind == LUA_EXPRESSION_INDEX);
    const char *name = is_member ? constant_key(expression) : NULL;
    if (name && !is_optional(analysis, name)) {
        map_put(analysis->arena, &analysis->optional_members, name, analysis);
        analysis->has_changed = true;
    }
}

const struct diagnostic *complain_of_table_member(struct analysis *analysis,
                                                  const struct lua_expression *source,
                                                  const char *name, struct span span)
{
    if (!analysis->is_reporting || is_optional(analysis, name)) {
        return NULL;
    }
    struct suggestion suggestion = suggestion_start(
        complain(analysis, DIAGNOSTIC_UNKNOWN_MEMBER, span, "'%s' has no member '%s'",
                 span_text(analysis->arena, source->span), name),
        name);
    const struct known_table *table =
        fact_of(analysis, source)->type.detail.tables->tables.items[0];
    for (size_t i = 0; suggestion.is_wanted && i < table->entries.count; i++) {
        if (table->entries.items[i].key.type.kinds == KIND_STRING) {
            suggestion_offer(&suggestion, table->entries.items[i].key.as.string.bytes);
        }
    }
    return suggestion.diagnostic;
}

/* A library's own members are meant to exist. Deeper tables may well leave some out. */
struct inferred member_of_table(struct analysis *analysis, const struct lua_expression *expression,
                                struct inferred object)
{
    const char *name = constant_key(expression);
    struct known key = known_string((struct lua_string){name, strlen(name)});
    struct inferred type = inference_look_up(analysis->inference, object.detail.tables, &key, 0);
    const struct lua_expression *source = indexed_object(expression);
    if (fact_of(analysis, expression)->is_reported) {
        return inferred_unknown();
    }
    if (type.kinds != KIND_NIL || !is_global(source) || is_optional(analysis, name)) {
        return type;
    }
    /* No guard has a bearing on what a library's name stands for. */
    struct frame frame = analysis->frame;
    analysis->frame = (struct frame){.instance = frame.instance};
    complain_of_table_member(analysis, source, name, key_span(expression));
    analysis->frame = frame;
    return inferred_unknown();
}
