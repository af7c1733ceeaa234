/* Limits on the schema as a whole. Defaults and inheritance let a few lines stand for billions of
 * values, and the outputs have to spell them out, or a game to hold them. */
#include "checker.h"

/* The outputs give a long array's repeated default once, so only its room in a game counts. */
static uint64_t count_repeated(const struct type *array)
{
    enum {
        LEAST_ITEMS = 16,
        LEAST_BYTES = 1025,
        BYTES_FOR_ONE = 64
    };
    uint64_t item = 1 + (uint64_t)array->element->default_value->inner_count;
    uint64_t spelled = array->length * item;
    uint64_t repeated = item + array->size / BYTES_FOR_ONE;
    bool is_long = array->length >= LEAST_ITEMS && array->size >= LEAST_BYTES;
    return is_long && repeated < spelled ? repeated : spelled;
}

uint32_t count_bytes(size_t size)
{
    enum {
        BYTES_FOR_ONE = 16
    };
    return size / BYTES_FOR_ONE > MAX_TOTAL_VALUES ? MAX_TOTAL_VALUES + 1
                                                   : (uint32_t)(size / BYTES_FOR_ONE);
}

uint32_t count_values(const struct value *aggregate)
{
    const struct type *type = aggregate->type;
    uint32_t count = aggregate->as.aggregate.count;
    uint64_t sum = count;
    if (!aggregate->as.aggregate.items) {
        sum = aggregate->is_zero ? 0 : count_repeated(type);
    }
    for (uint32_t i = 0; aggregate->as.aggregate.items && i < count; i++) {
        const struct value *item = value_item(aggregate, i);
        sum += item->is_zero ? 0 : item->inner_count;
        sum += type->kind >= TYPE_GROWING_LIST ? count_bytes(item->type->size) : 0;
    }
    return sum > MAX_TOTAL_VALUES ? MAX_TOTAL_VALUES + 1 : (uint32_t)sum;
}

static bool add_to_total(struct checker *checker, size_t *total, size_t count, int most,
                         const struct declaration *declaration, const char *what)
{
    if (checker->is_too_large) {
        return false;
    }
    *total += count;
    checker->is_too_large = *total > (size_t)most;
    if (checker->is_too_large) {
        REPORT(checker, LIMIT, declaration->span, "with '%s', the schema has more than %d %s",
               declaration->name, most, what);
    }
    return !checker->is_too_large;
}

bool add_values(struct checker *checker, const struct value *value, const struct declaration *owner)
{
    return add_to_total(checker, &checker->total_values, value->inner_count, MAX_TOTAL_VALUES,
                        owner, "fields and items in its defaults, constants and prototypes");
}

bool add_parts(struct checker *checker, size_t count, const struct declaration *owner)
{
    return add_to_total(checker, &checker->total_parts, count, MAX_TOTAL_PARTS, owner,
                        "components, children and requirements, counting inherited ones");
}

bool add_initializers(struct checker *checker, const initializer_list *list,
                      const struct declaration *owner)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct initializer *initializer = &list->items[i];
        if (initializer->value != initializer->component->type->default_value) {
            add_values(checker, initializer->value, owner);
        }
    }
    return add_parts(checker, list->count, owner);
}
