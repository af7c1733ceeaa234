#include "keys.h"

#include "containers.h"
#include "lua_queries.h"
#include "queries.h"
#include "reports.h"
#include "stores.h"

#include "characters.h"

/* A key that is a name or a position has no `source`. */
static void check_key_value(struct checker *checker, const struct type *keyed, const char *place,
                            struct value_type key, const struct lua_expression *source,
                            struct span span)
{
    const struct type *type = key_type_of(keyed);
    const struct enumeration *enumeration = type->enumeration;
    const struct enumeration *written = written_enum(checker, source);
    uint32_t kinds = type_of_field(type, 0, NULL).kinds;
    note_destination(checker, source, type);
    if (is_never(key, kinds & IS_NUMBER ? IS_NUMBER : kinds, source)) {
        struct diagnostic *diagnostic =
            diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, span, "%s is indexed by %s, not by %s",
                          place, type->name, describe(checker, key));
        const char *name = span_text(checker->arena, span);
        if (enumeration && enumeration->members.count) {
            diagnostic_hint(diagnostic, "name a member, as in '[%s.%s]'", type->name,
                            enum_find_member(enumeration, name)
                                ? name
                                : enumeration->members.items[0]->declaration.name);
        }
    } else if (enumeration && written && written != enumeration) {
        diagnose_here(checker, DIAGNOSTIC_WRONG_ENUM, span,
                      "this is of the enum %s, but %s is indexed by %s", written->declaration.name,
                      place, type->name);
    }
}

static const char *name_of(struct value_type keyed)
{
    return keyed.place ? keyed.place : keyed.referent->name;
}

void check_key(struct checker *checker, struct value_type keyed,
               const struct lua_expression *access)
{
    const struct lua_expression *key =
        access->kind == LUA_EXPRESSION_INDEX ? access->as.index.key : NULL;
    check_key_value(checker, keyed.referent, name_of(keyed),
                    key ? type_of(checker, key) : type_of_kinds(IS_STRING), key,
                    key ? key->span : key_span(access));
}

void check_keyed_table(struct checker *checker, const struct type *type, const char *place,
                       const struct lua_expression *table)
{
    for (size_t i = 0; i < table->as.table.count; i++) {
        const struct lua_item *item = &table->as.table.items[i];
        if (item->value->kind == LUA_EXPRESSION_NIL) {
            continue;
        }
        if (item->kind == LUA_ITEM_KEYED) {
            check_key_value(checker, type, place, type_of(checker, item->key), item->key,
                            item->key->span);
        } else if (item->kind == LUA_ITEM_NAMED) {
            check_key_value(checker, type, place, type_of_kinds(IS_STRING), NULL, item->name.span);
        } else if (!lua_is_multivalued(item->value)) {
            check_key_value(checker, type, place, type_of_kinds(IS_INTEGER), NULL,
                            item->value->span);
        }
        check_store(checker, item_type_of(type), place, type_of(checker, item->value), item->value,
                    item->value->span);
    }
}

bool check_numbered(struct checker *checker, const struct builtin *builtin,
                    const struct lua_expression *call)
{
    bool counts = builtin->id == BUILTIN_IPAIRS ||
                  (builtin->scope == SCOPE_TABLE && !is_among(builtin->name, "move pack "));
    struct value_type first = type_at(checker, &call->as.call.arguments, 0);
    if (!counts || truthy_kinds(first) != IS_REFERENCE || !key_type_of(first.referent)) {
        return true;
    }
    struct diagnostic *diagnostic =
        diagnose_here(checker, DIAGNOSTIC_TYPE_MISMATCH, call->as.call.arguments.items[0]->span,
                      "%s needs an array or a list, not %s", builtin_title(checker->arena, builtin),
                      describe(checker, first));
    if (builtin->id == BUILTIN_IPAIRS) {
        diagnostic_hint(diagnostic, "pairs(...) gives its keys and values");
    } else if (is_map(first.referent) &&
               (builtin->id == BUILTIN_INSERT || builtin->id == BUILTIN_REMOVE)) {
        diagnostic_hint(diagnostic, "'map[key] = value' inserts, and 'map[key] = nil' removes");
    }
    return false;
}
