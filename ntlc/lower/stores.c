/* Storing a value in a field, with the VM's checks in the VM's order; and constructors. */
#include "lowering.h"

#include <inttypes.h>
#include <string.h>

void require_writable(struct function *function, struct operand reference)
{
    if (reference.type.origins & ORIGIN_CONSTANT) {
        give_up(function, "it may write to a constant");
    }
    function->writes_component |= (reference.type.origins & ORIGIN_WORLD) != 0;
    if (!(reference.type.origins & ORIGIN_SHARED)) {
        return;
    }
    /* Any other shared value may be a part of the globals. */
    if (function->is_trial && reference.type.type == function->batched->message->type) {
        function->writes_message = true;
    } else {
        touch_world(function);
    }
}

static struct operand require_fit(struct function *function, struct operand value, uint32_t kinds,
                                  const struct type *type, const char *place)
{
    if (value.table || !(value.type.kinds & kinds) || (value.type.kinds & ~kinds & KIND_TABLE)) {
        give_up(function, "it stores %s in %s",
                value.table ? "a table" : inferred_describe(function->arena, value.type), place);
    }
    if (value.type.kinds & ~kinds) {
        value = reuse(function, value);
        refuse_if(function, test_kind(function, value, ~kinds).code,
                  format(function, "ntl_body_refuse_value(context, \"%s\", \"%s\", %s)", place,
                         type->name, kind_of(function, value)));
    }
    return narrow(function, value, kinds);
}

static bool surely_fits(const struct type *type, struct operand integer)
{
    const struct type *range = integer.range;
    if (type->size == sizeof(int64_t) || range == type) {
        return true;
    }
    if (type->kind == TYPE_ENUM) {
        return integer.known && enum_find_value(type->enumeration, integer.known->as.integer);
    }
    if (integer.known) {
        return integer.known->as.integer >= type_minimum(type) &&
               integer.known->as.integer <= (int64_t)type_maximum(type);
    }
    return range && type_is_integer(range) && type_minimum(range) >= type_minimum(type) &&
           type_maximum(range) <= type_maximum(type);
}

/* Returns the name of a function that tells the enum's values, of which there is one. */
static const char *enum_test(struct function *function, const struct enumeration *enumeration)
{
    struct lowering *lowering = function->lowering;
    char *name =
        arena_format(function->arena, "ntlc_is_member_of_%s", enumeration->declaration.name);
    if (map_add(function->arena, &lowering->lookups_by_key, name, name)) {
        return name;
    }
    const struct enum_member **members = enumeration->by_value;
    text_line(&lowering->lookups, "static inline bool %s(int64_t value)\n{\n    switch (value) {",
              name);
    for (size_t i = 0; i < enumeration->members.count; i++) {
        if (i == 0 || members[i]->value != members[i - 1]->value) {
            text_line(&lowering->lookups, "    case %" PRId32 ":", members[i]->value);
        }
    }
    text_line(&lowering->lookups,
              "        return true;\n    default:\n        return false;\n    }\n}\n");
    return name;
}

static const char *misfit_of(struct function *function, const struct type *type, const char *value)
{
    if (type->kind == TYPE_ENUM) {
        return format(function, "!%s(%s)", enum_test(function, type->enumeration), value);
    }
    return format(function, "%s < %" PRId64 " || %s > %" PRIu64, value, type_minimum(type), value,
                  type_maximum(type));
}

static const char *fit_integer(struct function *function, const struct type *type,
                               const char *place, struct operand value)
{
    const char *field =
        format(function, "context, \"%s\", %s, \"%s\"", place, c_kind_name(type->kind), type->name);
    value = require_fit(function, value, KINDS_NUMBER, type, place);
    if (value.type.kinds != KIND_INTEGER) {
        struct operand number = reuse(function, value);
        value = temporary(function, inferred_of(KIND_INTEGER), "0");
        refuse_if(
            function,
            format(function, "!ntl_to_integer(%s, &%s)", boxed(function, number), value.code),
            format(function, "ntl_body_refuse_number(%s, %s)", field, as_real(function, number)));
    }
    if (!surely_fits(type, value)) {
        value = reuse(function, value);
        refuse_if(function, misfit_of(function, type, value.code),
                  format(function, "ntl_body_refuse_integer(%s, %s)", field, value.code));
    }
    return format(function, "(%s)%s", type->c_name, value.code);
}

/* The value that a table gives a field, or NULL. */
static const struct operand *find_item(struct operand table, const struct field *field)
{
    const lua_item_list *items = &table.table->as.table;
    for (size_t i = items->count; i-- > 0;) {
        if (strcmp(items->items[i].name.text, field->declaration.name) == 0) {
            return table.items->values.items[i].type.kinds == KIND_NIL
                       ? NULL
                       : &table.items->values.items[i];
        }
    }
    return NULL;
}

static void check_keys(struct function *function, const struct record *record, struct operand table)
{
    const lua_item_list *items = &table.table->as.table;
    for (size_t i = 0; i < items->count; i++) {
        if (items->items[i].kind != LUA_ITEM_NAMED ||
            !record_find_field(record, items->items[i].name.text)) {
            give_up_on_type(function, inferred_of(0));
        }
    }
}

static void build(struct function *function, const char *lvalue, const struct type *type,
                  const char *place, struct operand value);

void build_fields(struct function *function, const char *lvalue, const struct record *record,
                  struct operand table, const struct operand *initializer)
{
    check_keys(function, record, table);
    for (size_t i = 0, count = 0; i < record->fields.count; i++) {
        const struct field *field = record->fields.items[i];
        const struct operand *item = find_item(table, field);
        if (!item) {
            continue;
        }
        struct operand value = *item;
        bool is_optional =
            (value.type.kinds & KIND_NIL) && (initializer || field->type->kind != TYPE_ENTITY);
        if (is_optional) {
            value = reuse(function, value);
            text_open(function->code, "if (%s) {",
                      bare(function, test_kind(function, value, ~(uint32_t)KIND_NIL).code));
            value = narrow(function, value, ~(uint32_t)KIND_NIL);
        }
        const char *member = format(function, "%s.%s", lvalue, field->declaration.c_name);
        build(function, member, field->type,
              field_place(function->arena, record, field->declaration.name), value);
        if (initializer) {
            name_field(function, *initializer, field, member, count++);
        }
        if (is_optional) {
            text_close(function->code, "}");
        }
    }
}

static const char *element_of(struct function *function, const char *lvalue,
                              const struct type *type, const char *offset)
{
    return format(function, "%s%s[%s]", lvalue, type->kind == TYPE_LIST ? ".items" : "", offset);
}

/* Checks a length that lies between `least` and `most`, and gives a list that many zeroed items. */
static void begin_items(struct function *function, const char *lvalue, const struct type *type,
                        const char *place, const char *length, size_t least, size_t most)
{
    bool is_list = type->kind == TYPE_LIST;
    unsigned capacity = type->length;
    if (least > capacity || (!is_list && most < capacity)) {
        give_up_on_type(function, inferred_of(0));
    }
    if (is_list ? most > capacity : least != most) {
        refuse_if(function, format(function, "%s %s %u", length, is_list ? ">" : "!=", capacity),
                  format(function, "ntl_body_refuse_%s(context, \"%s\", (uint64_t)%s, %u)",
                         is_list ? "length" : "count", place, length, capacity));
    }
    if (is_list) {
        text_line(function->code, "memset(&%s, 0, sizeof %s);", lvalue, lvalue);
        text_line(function->code, "%s.count = (uint32_t)%s;", lvalue, length);
    }
}

/* A table's length is the position of its last item that is not nil. */
static void build_items(struct function *function, const char *lvalue, const struct type *type,
                        const char *place, struct operand table)
{
    struct operand *items = table.items->values.items;
    size_t most = table.items->values.count;
    if (most && table.table->as.table.items[0].kind != LUA_ITEM_POSITIONAL) {
        give_up_on_type(function, inferred_of(0));
    }
    while (most && items[most - 1].type.kinds == KIND_NIL) {
        most--;
    }
    size_t least = most;
    while (least && (items[least - 1].type.kinds & KIND_NIL)) {
        least--;
    }
    const char *length = format(function, "%zu", least);
    for (size_t i = least; i < most; i++) {
        items[i] = reuse(function, items[i]);
        length = temporary(function, inferred_of(KIND_INTEGER),
                           format(function, "%s ? %s : %zu",
                                  test_kind(function, items[i], KIND_NIL).code, length, i + 1))
                     .code;
    }
    begin_items(function, lvalue, type, place, length, least, most);
    for (size_t i = 0; i < most && i < type->length; i++) {
        if (i >= least) {
            text_open(function->code, "if (%s > %zu) {", length, i);
        }
        build(function, element_of(function, lvalue, type, format(function, "%zu", i)),
              type->element, place, items[i]);
        if (i >= least) {
            text_close(function->code, "}");
        }
    }
}

/* From an array or a list of another type, which cannot overlap it unless its items differ too. */
static void convert_items(struct function *function, const char *lvalue, const struct type *type,
                          const char *place, struct operand source)
{
    const struct type *given = source.type.type;
    source = reuse(function, source);
    const char *length =
        temporary(function, inferred_of(KIND_INTEGER), length_of(function, source)).code;
    begin_items(function, lvalue, type, place, length, given->kind == TYPE_LIST ? 0 : given->length,
                given->length);
    if (given->element == type->element) {
        const char *first = element_of(function, lvalue, type, "0");
        text_line(function->code, "memcpy(&%s, &%s, (size_t)%s * sizeof %s);", first,
                  item_at(function, source, "1"), length, first);
        return;
    }
    const char *index = open_indexes(function, length).code;
    build(function, element_of(function, lvalue, type, format(function, "%s - 1", index)),
          type->element, place,
          read_field(function, item_at(function, source, index), source, given->element, NULL));
    text_close(function->code, "}");
}

static void write_default(struct function *function, const char *lvalue,
                          const struct record *record)
{
    const char *defaults = c_name(function->arena, &record->declaration, C_DEFAULT);
    if (!defaults) {
        give_up(function, "it makes a built-in message");
    }
    text_line(function->code, "%s = %s;", lvalue, defaults);
}

static void copy_object(struct function *function, const char *lvalue, const struct type *type,
                        const char *source)
{
    if (type->kind == TYPE_ARRAY) {
        text_line(function->code, "memmove(%s, %s, sizeof %s);", lvalue, source, lvalue);
    } else {
        text_line(function->code, "%s = %s;", lvalue, source);
    }
}

static void build_aggregate(struct function *function, const char *lvalue, const struct type *type,
                            const char *place, struct operand value)
{
    if (value.table && type->record) {
        write_default(function, lvalue, type->record);
        build_fields(function, lvalue, type->record, value, NULL);
    } else if (value.table) {
        build_items(function, lvalue, type, place, value);
    } else {
        value = require_fit(function, value, KIND_REFERENCE, type, place);
        if (value.type.type == type) {
            copy_object(function, lvalue, type, target_of(function, value));
        } else if (value.type.type->element && type->element) {
            convert_items(function, lvalue, type, place, value);
        } else {
            give_up(function, "it stores %s in %s", inferred_describe(function->arena, value.type),
                    place);
        }
    }
}

/* As store, but it may fail half-way. */
static void build(struct function *function, const char *lvalue, const struct type *type,
                  const char *place, struct operand value)
{
    struct inferred wanted = inferred_of_field(type, 0, NULL);
    const char *code;
    if (wanted.kinds == KIND_REFERENCE) {
        build_aggregate(function, lvalue, type, place, value);
        return;
    }
    if (wanted.kinds == KIND_STRING) {
        value = reuse(function, require_fit(function, value, KIND_STRING, type, place));
        refuse_if(function,
                  format(function,
                         "!ntl_body_store_string(context, \"%s\", %s, %u, %s.bytes, %s.length)",
                         place, lvalue, (unsigned)type->length, value.code, value.code),
                  NULL);
        return;
    }
    if (wanted.kinds == KIND_INTEGER) {
        code = fit_integer(function, type, place, value);
    } else if (wanted.kinds == KIND_FLOAT) {
        code = as_real(function, require_fit(function, value, KINDS_NUMBER, type, place));
        code = type->kind == TYPE_FLOAT ? format(function, "(float)%s", code) : code;
    } else {
        code = convert(function, require_fit(function, value, wanted.kinds, type, place), wanted);
    }
    text_line(function->code, "%s = %s;", lvalue, bare(function, code));
}

void store(struct function *function, const char *lvalue, const struct type *type,
           const char *place, struct operand value)
{
    bool converts_items = (value.type.kinds & KIND_REFERENCE) && type->element &&
                          value.type.type->element != type->element;
    if (!value.table && !converts_items) {
        build(function, lvalue, type, place, value);
        return;
    }
    const char *staged = new_storage(function, type);
    build(function, staged, type, place, value);
    copy_object(function, lvalue, type, staged);
}

struct operand construct(struct function *function, const struct record *record,
                         const struct operand_list *arguments)
{
    struct operand table = arguments->values.count ? arguments->values.items[0] : nil_operand();
    if (arguments->values.count != (table.table != NULL)) {
        give_up(function, "the fields for %s are not written out", record->declaration.name);
    }
    if (record->declaration.kind == DECLARATION_COMPONENT) {
        return construct_initializer(function, record, table);
    }
    const char *storage = new_free_storage(function, record->type);
    write_default(function, storage, record);
    if (table.table) {
        build_fields(function, storage, record, table, NULL);
    }
    return free_value(function, record->type, storage);
}
