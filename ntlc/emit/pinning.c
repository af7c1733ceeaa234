#include "pinning.h"

#include "c_names.h"

#include <ntl/generated.h>
#include <string.h>

struct pinning {
    uint32_t *indexes[DECLARATION_FUNCTION + 1]; /* By kind, then by ntlc's index. */
    const ntl_type **records;                    /* By type, like the sizes. NULL if none fits. */
    uint32_t *sizes;
    bool *is_live_handler;
};

static const char *live_name(const ntl_schema *live, enum declaration_kind kind, uint32_t index)
{
    if (kind == DECLARATION_STRUCT) {
        return index < live->struct_count ? live->structs[index]->name : NULL;
    }
    if (kind == DECLARATION_FUNCTION) {
        return index < live->function_count ? live->functions[index].name : NULL;
    }
    return ntl_name_of(live, c_id(&(struct declaration){kind, .index = index}));
}

static const struct declaration *find_declaration(const struct schema *schema,
                                                  enum declaration_kind kind, const char *name)
{
    const struct declaration *found =
        kind == DECLARATION_FUNCTION
            ? (const struct declaration *)schema_find_function(schema, name)
            : schema_find(schema, name);
    return found && found->kind == kind ? found : NULL;
}

static uint32_t *match_indexes(struct arena *arena, const struct schema *schema,
                               const ntl_schema *live, enum declaration_kind kind, size_t count)
{
    uint32_t *indexes = ARENA_NEW_ARRAY(arena, uint32_t, count);
    uint32_t live_count = 0;
    while (live_name(live, kind, live_count)) {
        live_count++;
    }
    uint32_t fixed = kind == DECLARATION_MESSAGE ? BUILTIN_MESSAGE_COUNT : 0;
    for (uint32_t i = 0; i < count; i++) {
        indexes[i] = i < fixed ? i : live_count + i;
    }
    for (uint32_t i = fixed; i < live_count; i++) {
        const struct declaration *own = find_declaration(schema, kind, live_name(live, kind, i));
        if (own) {
            indexes[own->index] = i;
        }
    }
    return indexes;
}

/* Only the globals keep the order that the host knows. */
static const ntl_field *live_field(const ntl_type *type, const struct field *field)
{
    uint32_t index = field->declaration.index;
    return index < type->count && strcmp(type->fields[index].name, field->declaration.name) == 0
               ? &type->fields[index]
               : ntl_find_field(type, field->declaration.name);
}

static const ntl_type *match_record(const struct pinning *pinning, const ntl_schema *live,
                                    const struct record *record)
{
    const struct declaration *declaration = &record->declaration;
    const ntl_type *type = live->globals;
    if (declaration->kind == DECLARATION_STRUCT) {
        uint32_t index = pinned_index(pinning, declaration);
        type = index < live->struct_count ? live->structs[index] : NULL;
    } else if (declaration->kind != DECLARATION_GLOBALS) {
        type = ntl_type_of(live, pinned_id(pinning, declaration));
    }
    bool fits = type != NULL;
    for (size_t i = 0; fits && i < record->fields.count; i++) {
        const struct field *field = record->fields.items[i];
        const ntl_field *same = live_field(type, field);
        fits = same && same->type->size == pinned_size(pinning, field->type) &&
               same->offset % field->type->alignment == 0;
    }
    return fits ? type : NULL;
}

static uint32_t items_offset(const struct type *sequence)
{
    return sequence->kind == TYPE_LIST ? sequence->alignment : 0;
}

static uint32_t round_up(uint32_t size, uint32_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void match_type(struct pinning *pinning, const ntl_schema *live, const struct type *type)
{
    bool is_entry = type->record && type->record->is_entry;
    const ntl_type *record =
        type->record && !is_entry ? match_record(pinning, live, type->record) : NULL;
    uint32_t size = type->size;
    if (record) {
        size = record->size;
    } else if (is_entry) {
        const struct field *value = type->record->fields.items[1];
        size = round_up(value->offset + pinned_size(pinning, value->type), type->alignment);
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_LIST) {
        size = round_up(items_offset(type) + type->length * pinned_size(pinning, type->element),
                        type->alignment);
    }
    pinning->records[type->index] = record;
    pinning->sizes[type->index] = size;
}

static bool has_handler(const struct pinning *pinning, const ntl_schema *live,
                        const struct handler *handler)
{
    uint32_t index = pinned_index(pinning, &handler->component->declaration);
    const ntl_component *component =
        index < live->component_count ? &live->components[index] : NULL;
    for (uint32_t i = 0; component && i < component->handler_count; i++) {
        if (live->handlers[component->first_handler + i].digest == handler->digest) {
            return true;
        }
    }
    return false;
}

const struct pinning *pin_schema(struct arena *arena, const struct schema *schema,
                                 const ntl_schema *live)
{
    const struct {
        enum declaration_kind kind;
        size_t count;
    } kinds[] = {{DECLARATION_STRUCT, schema->structs.count},
                 {DECLARATION_MESSAGE, schema->messages.count},
                 {DECLARATION_COMPONENT, schema->components.count},
                 {DECLARATION_PROTOTYPE, schema->prototypes.count},
                 {DECLARATION_FUNCTION, schema->functions.count}};
    struct pinning *pinning = ARENA_NEW(arena, struct pinning);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        pinning->indexes[kinds[i].kind] =
            match_indexes(arena, schema, live, kinds[i].kind, kinds[i].count);
    }
    pinning->records = ARENA_NEW_ARRAY(arena, const ntl_type *, schema->types.count);
    pinning->sizes = ARENA_NEW_ARRAY(arena, uint32_t, schema->types.count);
    for (size_t i = 0; i < schema->types.count; i++) {
        match_type(pinning, live, schema->types.items[i]);
    }
    pinning->is_live_handler = ARENA_NEW_ARRAY(arena, bool, schema->handlers.count);
    for (size_t i = 0; i < schema->handlers.count; i++) {
        pinning->is_live_handler[i] = has_handler(pinning, live, schema->handlers.items[i]);
    }
    return pinning;
}

uint32_t pinned_index(const struct pinning *pinning, const struct declaration *declaration)
{
    return pinning ? pinning->indexes[declaration->kind][declaration->index] : declaration->index;
}

uint32_t pinned_id(const struct pinning *pinning, const struct declaration *declaration)
{
    return c_id(declaration) - declaration->index + pinned_index(pinning, declaration);
}

uint32_t pinned_size(const struct pinning *pinning, const struct type *type)
{
    return pinning ? pinning->sizes[type->index] : type->size;
}

uint32_t pinned_offset(const struct pinning *pinning, const struct record *record,
                       const struct field *field)
{
    const ntl_type *live = pinning ? pinning->records[record->type->index] : NULL;
    return live ? live_field(live, field)->offset : field->offset;
}

uint32_t pinned_inner_offset(const struct pinning *pinning, const struct type *whole,
                             const struct type *part, uint32_t offset)
{
    if (!pinning || whole == part) {
        return offset;
    }
    if (whole->element) {
        uint32_t within = offset - items_offset(whole);
        uint32_t size = whole->element->size;
        return items_offset(whole) + within / size * pinned_size(pinning, whole->element) +
               pinned_inner_offset(pinning, whole->element, part, within % size);
    }
    size_t index = whole->record->fields.count - 1;
    while (whole->record->fields.items[index]->offset > offset) {
        index--;
    }
    const struct field *field = whole->record->fields.items[index];
    return pinned_offset(pinning, whole->record, field) +
           pinned_inner_offset(pinning, field->type, part, offset - field->offset);
}

const unsigned char *pinned_default(const struct pinning *pinning, const struct record *record)
{
    const ntl_type *live = pinning ? pinning->records[record->type->index] : NULL;
    return live ? live->defaults : NULL;
}

bool is_pinned_record(const struct pinning *pinning, const struct record *record)
{
    return !pinning || record->is_entry || pinning->records[record->type->index];
}

bool is_pinned_handler(const struct pinning *pinning, const struct handler *handler)
{
    return !pinning || pinning->is_live_handler[handler->index];
}
