#include "schema/prototypes.h"

#include "base/memory.h"
#include "schema/layout.h"
#include "schema/values.h"

enum {
    MOST_BASE_DEPTH = 256,
    MOST_TREE_DEPTH = 32,
    MOST_TREE_ENTITIES = 65536,
    MOST_CHILD_NAME_BYTES = 255
};

static ntl_part read_part(ntl_schema_reader *reader, uint32_t index)
{
    ntl_reader_enter_item(reader, index);
    ntl_id component = ntl_reader_id(reader, "name", NTL_FIRST_COMPONENT);
    ntl_reader_push(reader, "values");
    const void *value = ntl_take_changed_fields(reader, ntl_type_of(reader->schema, component));
    ntl_reader_leave(reader);
    return (ntl_part){component, value};
}

/* `holders` has, by component, the latest prototype that was seen to have it. */
static void read_parts(ntl_schema_reader *reader, ntl_prototype *prototype,
                       const ntl_prototype **holders)
{
    uint32_t count = ntl_reader_enter_list(reader, "components");
    ntl_part *parts = ntl_reader_allocate(reader, count, sizeof *parts);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = read_part(reader, i);
        uint32_t index = parts[i].component - NTL_FIRST_COMPONENT;
        const ntl_component *component = &reader->schema->components[index];
        for (uint32_t j = 0; j < component->requirement_count; j++) {
            ntl_reader_expect(reader, holders[component->requirements[j] - NTL_FIRST_COMPONENT] ==
                                          prototype);
        }
        ntl_reader_expect(reader, holders[index] != prototype);
        holders[index] = prototype;
    }
    ntl_reader_leave(reader);
    prototype->parts = count ? parts : NULL;
    prototype->part_count = count;
}

static void read_child(ntl_schema_reader *reader, ntl_child *child)
{
    child->name = ntl_reader_string(reader, "name");
    ntl_reader_expect(reader, strlen(child->name) <= MOST_CHILD_NAME_BYTES);
    child->prototype = ntl_reader_id(reader, "prototype", NTL_FIRST_PROTOTYPE);
    uint32_t count = ntl_reader_enter_list(reader, "components");
    ntl_initializer *initializers = ntl_reader_allocate(reader, count, sizeof *initializers);
    for (uint32_t i = 0; i < count; i++) {
        ntl_part part = read_part(reader, i);
        initializers[i] = (ntl_initializer){
            part.component, 0, ntl_type_of(reader->schema, part.component)->size, part.value};
    }
    ntl_reader_leave(reader);
    child->initializers = count ? initializers : NULL;
    child->initializer_count = count;
}

static void read_prototype(ntl_schema_reader *reader, ntl_prototype *prototype,
                           const ntl_prototype **holders)
{
    prototype->name = ntl_reader_name(reader);
    prototype->former_names = ntl_reader_former_names(reader);
    prototype->flags = ntl_reader_bits(reader, "flags");
    read_parts(reader, prototype, holders);
    uint32_t count = ntl_reader_enter_list(reader, "children");
    ntl_child *children = ntl_reader_allocate(reader, count, sizeof *children);
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_enter_item(reader, i);
        read_child(reader, &children[i]);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    prototype->children = count ? children : NULL;
    prototype->child_count = count;
}

static const ntl_id *read_bases(ntl_schema_reader *reader)
{
    uint32_t count = ntl_reader_enter_list(reader, "bases");
    ntl_id *bases = count ? ntl_reader_allocate(reader, (size_t)count + 1, sizeof *bases) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        ntl_reader_push_item(reader, i);
        bases[i] = ntl_reader_take_id(reader, NTL_FIRST_PROTOTYPE);
    }
    ntl_reader_leave(reader);
    return bases;
}

/* A search recurses through the bases, so they must come to an end. */
static uint32_t measure_bases(ntl_schema_reader *reader, uint32_t *known, uint32_t index,
                              uint32_t depth)
{
    ntl_reader_expect(reader, depth <= MOST_BASE_DEPTH);
    uint32_t levels = 1;
    for (const ntl_id *base = reader->schema->bases[index]; !known[index] && base && *base;
         base++) {
        uint32_t above = measure_bases(reader, known, *base - NTL_FIRST_PROTOTYPE, depth + 1);
        levels = above >= levels ? above + 1 : levels;
        ntl_reader_expect(reader, above <= MOST_BASE_DEPTH);
    }
    return known[index] = known[index] ? known[index] : levels;
}

typedef struct tree {
    uint32_t entities;
    uint32_t levels;
} tree;

/* A spawn recurses through the children, so they must come to an end. */
static tree measure_tree(ntl_schema_reader *reader, tree *known, uint32_t index, uint32_t depth)
{
    ntl_reader_expect(reader, depth < MOST_TREE_DEPTH);
    const ntl_prototype *prototype = &reader->schema->prototypes[index];
    tree whole = {1, 1};
    for (uint32_t i = 0; !known[index].entities && i < prototype->child_count; i++) {
        tree part = measure_tree(reader, known,
                                 prototype->children[i].prototype - NTL_FIRST_PROTOTYPE, depth + 1);
        whole.entities += part.entities;
        whole.levels = part.levels >= whole.levels ? part.levels + 1 : whole.levels;
        ntl_reader_expect(reader,
                          whole.entities <= MOST_TREE_ENTITIES && whole.levels <= MOST_TREE_DEPTH);
    }
    return known[index] = known[index].entities ? known[index] : whole;
}

void ntl_read_prototypes(ntl_schema_reader *reader, const ntl_indexes *indexes)
{
    ntl_schema *schema = reader->schema;
    ntl_prototype *prototypes = ntl_reader_allocate(reader, indexes->count, sizeof *prototypes);
    const ntl_prototype **holders =
        ntl_reader_allocate(reader, schema->component_count, sizeof(void *));
    const ntl_id **bases = ntl_reader_allocate(reader, indexes->count, sizeof *bases);
    for (uint32_t i = 0; i < indexes->count; i++) {
        prototypes[i].name = indexes->removed_names[i];
    }
    ntl_reader_enter_list(reader, indexes->key);
    for (uint32_t i = 0; i < indexes->declared_count; i++) {
        ntl_reader_enter_item(reader, i);
        read_prototype(reader, &prototypes[indexes->of_declared[i]], holders);
        if ((bases[indexes->of_declared[i]] = read_bases(reader))) {
            schema->bases = bases;
        }
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    ntl_reader_expect(reader, indexes->declared_count > 0);
    schema->prototypes = prototypes;
    schema->prototype_count = indexes->count;
    tree *known = ntl_reader_allocate(reader, indexes->count, sizeof *known);
    for (uint32_t i = 0; i < indexes->count; i++) {
        measure_tree(reader, known, i, 0);
    }
    uint32_t *levels = ntl_reader_allocate(reader, indexes->count, sizeof *levels);
    for (uint32_t i = 0; schema->bases && i < indexes->count; i++) {
        measure_bases(reader, levels, i, 0);
    }
}

static void read_view(ntl_schema_reader *reader, ntl_view *view)
{
    view->name = ntl_reader_name(reader);
    view->column_count = ntl_reader_enter_list(reader, "components");
    ntl_reader_expect(reader, view->column_count <= NTL_MAX_QUERY_COMPONENTS);
    ntl_view_column *columns = ntl_reader_allocate(reader, view->column_count, sizeof *columns);
    size_t end = sizeof(ntl_entity);
    for (uint32_t i = 0; i < view->column_count; i++) {
        ntl_reader_push_item(reader, i);
        columns[i].component = ntl_reader_take_id(reader, NTL_FIRST_COMPONENT);
        const ntl_laid_type *laid =
            (const ntl_laid_type *)ntl_type_of(reader->schema, columns[i].component);
        columns[i].offset = (uint32_t)ntl_round_up(end, laid->alignment);
        end = columns[i].offset + laid->type.size;
    }
    ntl_reader_leave(reader);
    view->columns = columns;
    view->row_size = (uint32_t)ntl_round_up(end, _Alignof(ntl_entity));
}

static void keep_view(ntl_schema_reader *reader, ntl_view *view, const ntl_view *built)
{
    bool is_same = view->column_count == built->column_count;
    for (uint32_t i = 0; is_same && i < view->column_count; i++) {
        is_same = view->columns[i].component == built->columns[i].component;
    }
    if (is_same) {
        *view = *built;
    } else {
        ntl_reader_object(reader, "the view %s %s", built->name,
                          ntl_is_removed_name(view->name) ? "was removed" : "has other components");
    }
}

void ntl_read_views(ntl_schema_reader *reader, const ntl_indexes *indexes)
{
    ntl_view *views = ntl_reader_allocate(reader, indexes->count, sizeof *views);
    for (uint32_t i = 0; i < indexes->count; i++) {
        views[i] = (ntl_view){.name = indexes->removed_names[i], .row_size = sizeof(ntl_entity)};
    }
    ntl_reader_enter_list(reader, indexes->key);
    for (uint32_t i = 0; i < indexes->declared_count; i++) {
        ntl_reader_enter_item(reader, i);
        read_view(reader, &views[indexes->of_declared[i]]);
        ntl_reader_leave(reader);
    }
    ntl_reader_leave(reader);
    for (uint32_t i = 0; i < reader->built->view_count; i++) {
        keep_view(reader, &views[i], &reader->built->views[i]);
    }
    reader->schema->views = indexes->count ? views : NULL;
    reader->schema->view_count = indexes->count;
}
