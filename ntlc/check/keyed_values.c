/* The values of maps, of arrays by enum and of stored messages. */
#include "checker.h"

/* Equal keys give equal texts. */
static const char *identity_of(struct arena *arena, const struct value *key)
{
    if (type_is_string(key->type)) {
        return key->as.string;
    }
    int64_t number = key->type->kind == TYPE_ENUM        ? key->as.member->value
                     : key->type->kind == TYPE_PROTOTYPE ? key->as.prototype->declaration.index
                                                         : key->as.integer;
    return arena_format(arena, "%jd", (intmax_t)number);
}

/* `seen` has the literals of the earlier keys. Returns NULL after an error. */
static const struct value *check_key(struct checker *checker, const struct literal *literal,
                                     const struct type *type, const char *subject, struct map *seen)
{
    struct arena *arena = checker->arena;
    const struct value *key =
        check_value(checker, literal, type, arena_format(arena, "a key of %s", subject));
    if (key && key->is_zero && (type->kind == TYPE_ENTITY || type->kind == TYPE_PROTOTYPE)) {
        REPORT(checker, TYPE_MISMATCH, literal->span, "null cannot be a key of %s", subject);
        return NULL;
    }
    const struct literal *earlier =
        key ? map_add(arena, seen, identity_of(arena, key), (void *)literal) : NULL;
    if (earlier) {
        diagnostic_note(REPORT(checker, DUPLICATE_NAME, literal->span, "the key %s is given twice",
                               span_quote(arena, literal->span)),
                        earlier->span, "the first is here");
    }
    return earlier ? NULL : key;
}

static const struct value *entry_value(struct checker *checker, const struct type *map,
                                       const struct value *key, const struct value *value)
{
    const struct value **both = ARENA_NEW_ARRAY(checker->arena, const struct value *, 2);
    both[0] = key;
    both[1] = value;
    return aggregate_value(checker, map->element, both, 2);
}

const struct value *map_value(struct checker *checker, item_list pairs, struct target target)
{
    const struct type *map = target.type;
    const struct value **entries =
        ARENA_NEW_ARRAY(checker->arena, const struct value *, pairs.count);
    struct map seen = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const struct item *pair = pairs.items[i];
        const struct value *key =
            check_key(checker, pair->key, type_key_field(map)->type, target.subject, &seen);
        entries[i] = entry_value(
            checker, map, key,
            check_value(checker, pair->value, type_value_field(map)->type, target.subject));
    }
    return aggregate_value(checker, map, entries, pairs.count);
}

/* Keys that differ still do in any other type that holds them. */
const struct value *convert_map(struct checker *checker, const struct value *value,
                                struct target target)
{
    const struct type *map = target.type;
    struct target keys = {type_key_field(map)->type, target.subject, target.span};
    struct target values = {type_value_field(map)->type, target.subject, target.span};
    uint32_t count = value->as.aggregate.count;
    const struct value **entries = ARENA_NEW_ARRAY(checker->arena, const struct value *, count);
    for (uint32_t i = 0; i < count && (i == 0 || entries[i - 1]); i++) {
        const struct value *entry = value_item(value, i);
        const struct value *key = convert_value(checker, value_item(entry, 0), keys);
        entries[i] = entry_value(checker, map, key,
                                 key ? convert_value(checker, value_item(entry, 1), values) : NULL);
    }
    return aggregate_value(checker, map, entries, count);
}

const struct value *array_by_member(struct checker *checker, item_list pairs, struct target target)
{
    const struct type *array = target.type;
    const struct value **items =
        ARENA_NEW_ARRAY(checker->arena, const struct value *, array->length);
    for (uint32_t i = 0; i < array->length; i++) {
        items[i] = array->element->default_value;
    }
    struct map seen = {0};
    bool has_keys = true;
    for (size_t i = 0; i < pairs.count; i++) {
        const struct item *pair = pairs.items[i];
        const struct value *key =
            check_key(checker, pair->key, array->index_enum, target.subject, &seen);
        const struct value *item =
            check_value(checker, pair->value, array->element, target.subject);
        if (key) {
            items[type_position_of_member(array, key->as.member->value)] = item;
        }
        has_keys = has_keys && key;
    }
    return has_keys ? aggregate_value(checker, array, items, array->length) : NULL;
}

const struct value *message_value(struct checker *checker, struct word name, item_list assignments,
                                  struct target target)
{
    struct symbol *symbol = find_symbol(checker, name, DECLARATION_MESSAGE);
    if (!symbol) {
        return NULL;
    }
    if (!symbol->syntax) {
        REPORT(checker, WRONG_KIND, name.span, "%s takes a declared message, and '%s' is built in",
               target.subject, name.text);
        return NULL;
    }
    if (!resolve(checker, symbol, name.span)) {
        return NULL;
    }
    const struct value **message = ARENA_NEW(checker->arena, const struct value *);
    *message = record_value(checker, symbol->record, NULL,
                            check_assignments(checker, symbol->record, assignments));
    const struct value *stored = aggregate_value(checker, target.type, message, 1);
    return stored && check_depth(checker, stored->stored_depth, target.span) ? stored : NULL;
}
