/* Plays a random game of clones and searches on a world and on a plain list of its entities, which
 * answers by brute force. Saves and reloads come at random moments, and the log must play. */
#include "differential/random.h"
#include "dispatch/context.h"
#include "lineage.h"
#include "support/require.h"

#include <stdlib.h>

enum {
    MOST_ENTITIES = 160,
    PROTOTYPES = 5,
    TAGS = 3,
    MOST_SELECTORS = 4,
    CROWD = 5000
};

/* In the order of their ids. A set of prototypes or of tags has a bit for each. */
static const struct {
    uint32_t kinds;
    uint32_t tags;
    ntl_families flags;
} prototypes[PROTOTYPES] = {{0x0F, 4, Lineage_Family_Blue},
                            {0x02, 0, 0},
                            {0x06, 1, 0},
                            {0x0A, 4, Lineage_Family_Blue},
                            {0x10, 2, 0}};

typedef struct member {
    ntl_entity entity;
    ntl_entity parent;
    ntl_entity link;
    uint64_t attached; /* orders siblings */
    uint32_t prototype;
    uint32_t tags;
    int64_t value;
} member;

typedef struct game {
    ntl_gateway *gateway;
    uint64_t random;
    uint64_t attachments;
    member members[2 * MOST_ENTITIES];
    size_t count;
    ntl_entity original;
    ntl_entity copy;
    size_t found; /* by all searches */
} game;

static uint32_t roll(game *self, size_t count)
{
    return random_below(&self->random, count);
}

static member *find(game *self, ntl_entity entity)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->members[i].entity == entity) {
            return &self->members[i];
        }
    }
    return NULL;
}

static bool is_within(game *self, ntl_entity entity, ntl_entity root)
{
    while (entity && entity != root) {
        entity = find(self, entity)->parent;
    }
    return entity != 0;
}

static member *next_child(game *self, ntl_entity parent, uint64_t after)
{
    member *next = NULL;
    for (member *other = self->members; other < self->members + self->count; other++) {
        if (other->parent == parent && other->attached > after &&
            (!next || other->attached < next->attached)) {
            next = other;
        }
    }
    return next;
}

/* Only the handles of the copies come from the world. */
static void add_copies(game *self, ntl_context *context, const member *original, member made,
                       ntl_entity *originals)
{
    REQUIRE(ntl_context_alive(context, made.entity) && !find(self, made.entity));
    REQUIRE(Lineage_context_get_Node(context, made.entity)->Scratch == 0);
    originals[self->count] = original->entity;
    member *copy = &self->members[self->count++];
    *copy = *original;
    copy->entity = made.entity;
    copy->parent = made.parent;
    copy->attached = ++self->attachments;
    ntl_entity real = ntl_context_first_child(context, made.entity);
    for (member *child = next_child(self, original->entity, 0); child;
         child = next_child(self, original->entity, child->attached)) {
        add_copies(self, context, child, (member){real, .parent = made.entity}, originals);
        real = ntl_context_next_sibling(context, real);
    }
    REQUIRE(!real);
}

static void follow_clone(ntl_context *context, void *data)
{
    game *self = data;
    ntl_entity originals[2 * MOST_ENTITIES];
    size_t first = self->count;
    add_copies(self, context, find(self, self->original), (member){.entity = self->copy},
               originals);
    for (size_t i = first; i < self->count; i++) {
        for (size_t j = first; j < self->count; j++) {
            if (self->members[i].link == originals[j]) {
                self->members[i].link = self->members[j].entity;
            }
        }
    }
}

static void clone_inside(ntl_context *context, void *data)
{
    game *self = data;
    Lineage_Copy message = {0};
    if (roll(self, 2)) {
        Lineage_context_send_Copy(context, self->original, &message);
    } else {
        message.Made = ntl_context_clone(context, self->original, NULL, 0);
    }
    self->copy = message.Made;
}

static bool meets(const member *one, ntl_selector selector)
{
    ntl_families families = prototypes[one->prototype].flags | (one->tags & 3);
    uint64_t holds = !selector.id ? families & selector.families
                     : selector.id < NTL_FIRST_MESSAGE
                         ? one->tags >> (selector.id - Lineage_First_id) & 1
                         : prototypes[one->prototype].kinds >> (selector.id - Lineage_Both_id) & 1;
    return (holds != 0) != selector.without;
}

static bool meets_all(const member *one, const ntl_selector *selectors, size_t count)
{
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        all &= meets(one, selectors[i]);
    }
    return all;
}

/* The answer is what a visit of all entities leaves after the model's test of each. */
static void search_in_c(game *self, ntl_context *context)
{
    ntl_selector selectors[MOST_SELECTORS] = {{0}};
    size_t count = roll(self, MOST_SELECTORS + 1);
    for (size_t i = 0; i < count; i++) {
        uint32_t kind = roll(self, 3);
        selectors[i].without = roll(self, 2);
        selectors[i].families = kind ? 0 : roll(self, 4);
        selectors[i].id = kind == 1   ? Lineage_First_id + roll(self, TAGS)
                          : kind == 2 ? Lineage_Both_id + roll(self, PROTOTYPES)
                                      : 0;
    }
    ntl_query all;
    ntl_query selected;
    REQUIRE(ntl_query_begin(&all, context, NULL, 0) == NTL_OK);
    REQUIRE(ntl_query_select(&selected, context, selectors, count) == NTL_OK);
    size_t seen = 0;
    for (ntl_entity entity; (entity = ntl_query_next(&all)); seen++) {
        if (meets_all(find(self, entity), selectors, count)) {
            REQUIRE(ntl_query_next(&selected) == entity);
            self->found++;
        }
    }
    REQUIRE(seen == self->count && !ntl_query_next(&selected));
}

static void search_in_lua(game *self, ntl_context *context)
{
    Lineage_Find message = {.Kind = Lineage_Both_id + roll(self, PROTOTYPES)};
    message.Any = roll(self, 4);
    message.None = roll(self, 3);
    const ntl_selector selectors[] = {{.id = message.Kind},
                                      {.families = message.Any},
                                      {Lineage_Third_id, .without = true},
                                      {.without = true, .families = message.None}};
    int64_t sum = 0;
    for (size_t i = 0; i < self->count; i++) {
        sum += meets_all(&self->members[i], selectors, 4) ? self->members[i].value : 0;
    }
    REQUIRE(Lineage_context_send_Find(context, self->members[0].entity, &message) == NTL_OK);
    REQUIRE(message.Sum == sum);
}

static void compare(ntl_context *context, void *data)
{
    game *self = data;
    for (const member *one = self->members; one < self->members + self->count; one++) {
        const Lineage_Node *node = Lineage_context_get_Node(context, one->entity);
        REQUIRE(node && node->Value == one->value);
        REQUIRE(find(self, one->link) ? node->Link == one->link
                                      : !ntl_context_exists(context, node->Link));
        REQUIRE(ntl_context_parent(context, one->entity) == one->parent);
        ntl_id base = Lineage_Both_id + roll(self, PROTOTYPES);
        REQUIRE(ntl_context_isa(context, one->entity, base) ==
                meets(one, (ntl_selector){.id = base}));
    }
    for (int i = 0; i < 4; i++) {
        search_in_c(self, context);
    }
    search_in_lua(self, context);
}

static void spawn(game *self)
{
    /* Most are of one prototype, so that its pool has rows enough to be worth passing over. */
    uint32_t prototype = roll(self, 2) ? roll(self, PROTOTYPES) : 1;
    ntl_entity entity = ntl_spawn(self->gateway, Lineage_Both_id + prototype);
    self->members[self->count++] =
        (member){entity, .prototype = prototype, .tags = prototypes[prototype].tags};
}

static void destroy(game *self, ntl_entity root)
{
    REQUIRE(ntl_destroy(self->gateway, root) == NTL_OK);
    bool goes[2 * MOST_ENTITIES];
    for (size_t i = 0; i < self->count; i++) {
        goes[i] = is_within(self, self->members[i].entity, root);
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        self->members[kept] = self->members[i];
        kept += !goes[i];
    }
    self->count = kept;
}

static void toggle(game *self, member *one)
{
    uint32_t tag = roll(self, TAGS);
    ntl_initializer component = {.component = Lineage_First_id + tag};
    one->tags ^= 1U << tag;
    REQUIRE((one->tags >> tag & 1
                 ? ntl_add(self->gateway, one->entity, &component, 1)
                 : ntl_remove(self->gateway, one->entity, component.component)) == NTL_OK);
}

static void fill(game *self, member *one, const member *other)
{
    one->value = roll(self, 1000000);
    one->link = one->parent && roll(self, 2) ? one->parent : other->entity;
    Lineage_Node node = {one->value, one->link, 1};
    REQUIRE(Lineage_set_Node(self->gateway, one->entity, &node) == NTL_OK);
}

static void clone_any_way(game *self, const member *one)
{
    self->original = one->entity;
    if (roll(self, 2)) {
        self->copy = ntl_clone(self->gateway, one->entity, NULL, 0);
    } else {
        REQUIRE(ntl_call(self->gateway, clone_inside, self) == NTL_OK);
    }
    REQUIRE(ntl_call(self->gateway, follow_clone, self) == NTL_OK);
}

static void save_or_reload(game *self)
{
    if (roll(self, 2)) {
        const char *path = roll(self, 2) ? PLAIN_PATH : MODDED_PATH;
        REQUIRE(ntl_reload(self->gateway, path) == NTL_OK);
        return;
    }
    ntl_buffer save;
    REQUIRE(ntl_save_memory(self->gateway, &save) == NTL_OK);
    REQUIRE(ntl_load_memory(self->gateway, save.data, save.size) == NTL_OK);
    ntl_buffer_free(&save);
}

static void take_turn(game *self)
{
    uint32_t choice = roll(self, 100);
    if (!self->count || (choice < 15 && self->count < MOST_ENTITIES)) {
        spawn(self);
        return;
    }
    member *one = &self->members[roll(self, self->count)];
    member *other = &self->members[roll(self, self->count)];
    if (choice < 18 || self->count > MOST_ENTITIES) {
        destroy(self, one->entity);
    } else if (choice < 55) {
        toggle(self, one);
    } else if (choice < 70) {
        fill(self, one, other);
    } else if (choice < 80 && !is_within(self, other->entity, one->entity)) {
        one->parent = other->entity;
        one->attached = ++self->attachments;
        REQUIRE(ntl_attach(self->gateway, one->entity, other->entity, NULL) == NTL_OK);
    } else if (choice < 85) {
        clone_any_way(self, one);
    } else if (choice < 87) {
        REQUIRE(ntl_tick(self->gateway, 1) == NTL_OK);
    } else if (choice < 99) {
        REQUIRE(ntl_call(self->gateway, compare, self) == NTL_OK);
    } else {
        save_or_reload(self);
    }
}

static uint64_t rows_looked_at_by(ntl_context *context, ntl_selector selector)
{
    uint64_t before = context->storage.rows_looked_at;
    ntl_query query;
    REQUIRE(ntl_query_select(&query, context, &selector, 1) == NTL_OK);
    while (ntl_query_next(&query)) {
    }
    return context->storage.rows_looked_at - before;
}

/* Each of the crowd differs from its prototype, and meets none of the selectors. */
static void search_a_crowd_twice(ntl_context *context, void *data)
{
    (void)data;
    const ntl_initializer red = {.component = Lineage_First_id};
    for (int i = 0; i < CROWD; i++) {
        REQUIRE(ntl_context_spawn(context, Lineage_Root_id, &red, 1));
    }
    const ntl_initializer blue = {.component = Lineage_Second_id};
    REQUIRE(ntl_context_spawn(context, Lineage_Root_id, &blue, 1));
    const ntl_selector selectors[] = {{Lineage_First_id, .without = true},
                                      {.without = true, .families = Lineage_Family_Red},
                                      {.families = Lineage_Family_Blue}};
    for (size_t i = 0; i < 3; i++) {
        REQUIRE(rows_looked_at_by(context, selectors[i]) > CROWD / 2);
        REQUIRE(rows_looked_at_by(context, selectors[i]) < CROWD / 100);
    }
    const ntl_selector other_prototype = {.id = Lineage_Left_id};
    REQUIRE(rows_looked_at_by(context, other_prototype) == 0);
}

int main(int count, char **arguments)
{
    REQUIRE(count == 4);
    const char *log = arguments[3];
    ntl_world_desc desc = {.schema = &Lineage_schema, .threading = NTL_INLINE};
    ntl_world *world = ntl_world_create(&desc);
    REQUIRE(world);
    game self = {ntl_world_gateway(world), .random = strtoull(arguments[2], NULL, 10)};
    REQUIRE(ntl_record(self.gateway, log) == NTL_OK);
    for (uint64_t turns = strtoull(arguments[1], NULL, 10); turns; turns--) {
        take_turn(&self);
    }
    REQUIRE(self.found > 0 && ntl_record_stop(self.gateway) == NTL_OK);
    ntl_world_destroy(world);

    world = ntl_world_create(&desc);
    REQUIRE(world && ntl_replay(ntl_world_gateway(world), log, NULL) == NTL_OK);
    REQUIRE(ntl_call(ntl_world_gateway(world), search_a_crowd_twice, NULL) == NTL_OK);
    ntl_world_destroy(world);
    return EXIT_SUCCESS;
}
