/* Plays a random game of moves, links and searches on a world and on a plain list of its entities,
 * which answers by brute force. Saves, reloads and wants of memory come at random moments. */
#include "differential/random.h"
#include "field.h"
#include "support/ledger.h"
#include "support/require.h"

#include <math.h>
#include <stdlib.h>

enum {
    PROTOTYPES = 3,
    MOST_OF_EACH = 300,
    MOST_ENTITIES = PROTOTYPES * MOST_OF_EACH
};

typedef struct member {
    ntl_entity entity;
    ntl_id prototype;
    bool has_place;
    bool has_social;
    bool is_burning;
    Field_Place place;
    Field_Social social;
} member;

typedef struct answer {
    size_t count;
    ntl_entity entities[MOST_ENTITIES];
} answer;

typedef struct game {
    ntl_gateway *gateway;
    uint64_t random;
    ledger memory;
    ntl_entity seer;
    member members[PROTOTYPES][MOST_OF_EACH]; /* in visiting order */
    uint32_t counts[PROTOTYPES];
    uint64_t found;
    uint64_t refused;
} game;

typedef struct question {
    game *game;
    Field_Ask ask;
    bool is_other_field; /* Aloft or Rival, which only C asks about */
    float z;
    member *written; /* C takes its pointer before a search, and writes through it after */
} question;

static uint32_t roll(game *self, uint32_t count)
{
    return (uint32_t)random_below(&self->random, count);
}

/* Many ties, a clump, and now and then an extreme. */
static float any_lane(game *self)
{
    static const float extremes[] = {NAN, INFINITY, -INFINITY, 1e30f, -3e18f, 1e-30f, -0.0f};
    uint32_t choice = roll(self, 100);
    return choice < 2    ? extremes[roll(self, sizeof extremes / sizeof *extremes)]
           : choice < 40 ? (float)roll(self, 9) - 4
           : choice < 60 ? 20 + (float)roll(self, 1000) / 4096
                         : (float)roll(self, 20000) / 100 - 100;
}

static Field_Place any_place(game *self)
{
    float lanes[5];
    for (size_t i = 0; i < 5; i++) {
        lanes[i] = any_lane(self);
    }
    return (Field_Place){{lanes[0], lanes[1]}, {lanes[2], lanes[3], lanes[4]}};
}

/* NULL if it meets a prototype without one. Links gather on the first few. */
static member *any_member(game *self, bool is_popular)
{
    uint32_t kind = roll(self, PROTOTYPES);
    uint32_t count = is_popular && self->counts[kind] > 4 ? 4 : self->counts[kind];
    return count ? &self->members[kind][roll(self, count)] : NULL;
}

static bool is_picked(const member *one, int32_t pick)
{
    return pick == 0 || (pick == 1 && one->is_burning) ||
           (pick == 2 && one->prototype == Field_Wolf_id && !one->is_burning) ||
           (pick == 3 && one->prototype == Field_Ghost_id);
}

static ntl_vec3 position_of(const question *asked, const member *one)
{
    return asked->is_other_field ? one->place.Aloft
                                 : (ntl_vec3){one->place.At.x, one->place.At.y, 0};
}

static bool refers(const question *asked, const member *one)
{
    const Field_Social *social = &one->social;
    bool any = asked->ask.Kind == Field_Question_Referrers &&
               (asked->is_other_field ? social->Rival : social->Owner) == asked->ask.Who;
    for (uint32_t i = 0; asked->ask.Kind == Field_Question_Friends && i < social->Friends.count;
         i++) {
        any |= social->Friends.items[i] == asked->ask.Who;
    }
    return one->has_social && any;
}

static bool belongs(const question *asked, const member *one, ntl_vec3 center)
{
    const Field_Ask *ask = &asked->ask;
    ntl_vec3 at = position_of(asked, one);
    if (ask->Kind <= Field_Question_Friends) {
        return refers(asked, one);
    }
    if (ask->Kind == Field_Question_Box) {
        return one->has_place && at.x >= ask->Low.x && at.x <= ask->High.x && at.y >= ask->Low.y &&
               at.y <= ask->High.y && (!asked->is_other_field || at.z >= asked->z);
    }
    return one->has_place && one->entity != ask->Who &&
           ntl_vec3_distance(at, center) <= ask->Radius;
}

static ntl_vec3 center_of(const question *asked)
{
    const game *self = asked->game;
    for (size_t kind = 0; kind < PROTOTYPES; kind++) {
        for (uint32_t i = 0; i < self->counts[kind]; i++) {
            if (self->members[kind][i].entity == asked->ask.Who) {
                return position_of(asked, &self->members[kind][i]);
            }
        }
    }
    return (ntl_vec3){asked->ask.Low.x, asked->ask.Low.y, asked->is_other_field ? asked->z : 0};
}

static void expect_answer(const question *asked, const answer *given)
{
    game *self = asked->game;
    bool is_by_distance = asked->ask.Kind >= Field_Question_Nearest;
    ntl_vec3 center = center_of(asked);
    answer right = {0};
    float distances[MOST_ENTITIES];
    for (size_t kind = 0; kind < PROTOTYPES; kind++) {
        for (const member *one = self->members[kind];
             one < self->members[kind] + self->counts[kind]; one++) {
            if (!is_picked(one, asked->ask.Pick) || !belongs(asked, one, center)) {
                continue;
            }
            float distance = ntl_vec3_distance(position_of(asked, one), center);
            size_t place = right.count++;
            for (; is_by_distance && place && distances[place - 1] > distance; place--) {
                distances[place] = distances[place - 1];
                right.entities[place] = right.entities[place - 1];
            }
            distances[place] = distance;
            right.entities[place] = one->entity;
        }
    }
    right.count = asked->ask.Kind == Field_Question_Nearest && right.count ? 1 : right.count;
    REQUIRE(given->count == right.count);
    REQUIRE(memcmp(given->entities, right.entities, right.count * sizeof(ntl_entity)) == 0);
    self->found += right.count;
}

static bool note_and_refuse(ntl_context *context, ntl_neighbor neighbor, void *user)
{
    (void)context;
    answer *all = user;
    all->entities[all->count++] = neighbor.entity;
    return false;
}

static ntl_status search_in_c(ntl_context *context, const question *asked, answer *given)
{
    static const ntl_selector selectors[] = {{.id = Field_Burning_id},
                                             {.families = Field_Family_Hostile},
                                             {.id = Field_Burning_id, .without = true},
                                             {.id = Field_Ghost_id}};
    static const size_t firsts[] = {0, 0, 1, 3, 4};
    const Field_Ask *ask = &asked->ask;
    bool other = asked->is_other_field;
    ntl_search search = {Field_Place_id,
                         other ? offsetof(Field_Place, Aloft) : offsetof(Field_Place, At),
                         &selectors[firsts[ask->Pick]],
                         firsts[ask->Pick + 1] - firsts[ask->Pick],
                         {ask->Low.x, ask->Low.y, asked->z},
                         .around = ask->Who};
    ntl_neighbor nearest;
    ntl_status status;
    given->count = 0;
    switch (ask->Kind) {
    case Field_Question_Within:
        return ntl_context_within(context, &search, ask->Radius, given->entities, MOST_ENTITIES,
                                  &given->count);
    case Field_Question_Box:
        return ntl_context_within_box(context, &search, search.center,
                                      (ntl_vec3){ask->High.x, ask->High.y, INFINITY},
                                      given->entities, MOST_ENTITIES, &given->count);
    case Field_Question_Nearest:
        status = ntl_context_nearest(context, &search, ask->Radius, NULL, NULL, &nearest);
        given->entities[0] = nearest.entity;
        given->count = nearest.entity != 0;
        return status;
    case Field_Question_Filtered:
        return ntl_context_nearest(context, &search, ask->Radius, note_and_refuse, given, &nearest);
    default:
        search.component = Field_Social_id;
        search.offset = ask->Kind == Field_Question_Friends ? offsetof(Field_Social, Friends)
                        : other                             ? offsetof(Field_Social, Rival)
                                                            : offsetof(Field_Social, Owner);
        return ntl_context_referrers(context, &search, ask->Who, given->entities, MOST_ENTITIES,
                                     &given->count);
    }
}

static Field_Place *take_pointer(ntl_context *context, game *self, ntl_entity entity)
{
    if (roll(self, 2)) {
        return Field_context_get_Place(context, entity);
    }
    ntl_query query;
    ntl_query_begin(&query, context, (ntl_id[]){Field_Place_id}, 1);
    while (ntl_query_next_run(&query)) {
        for (size_t i = 0; i < query.count; i++) {
            if (ntl_query_entity(&query, i) == entity) {
                return (Field_Place *)query.columns[0] + i;
            }
        }
    }
    return NULL;
}

static void ask_in_c(ntl_context *context, void *data)
{
    question *asked = data;
    game *self = asked->game;
    size_t refusals = self->memory.refusals;
    ledger_refuse(&self->memory, roll(self, 6), roll(self, 4) ? 0 : 1 + roll(self, 3));
    Field_Place *place =
        asked->written ? take_pointer(context, self, asked->written->entity) : NULL;
    for (int round = 0; round < (place ? 2 : 1); round++) {
        answer given;
        ntl_status status = search_in_c(context, asked, &given);
        REQUIRE(status == NTL_OK || (status == NTL_NO_MEMORY && self->memory.refusals > refusals));
        self->refused += status != NTL_OK;
        if (status == NTL_OK) {
            expect_answer(asked, &given);
        }
        if (place) {
            *place = asked->written->place = any_place(self);
        }
    }
    ledger_refuse(&self->memory, 0, 0);
}

static void ask(game *self, member *one)
{
    static const double radii[] = {0, 0.01, 1, 1.4142135, 5, 30, 150, 1e25, INFINITY, -1, NAN};
    Field_Place corners = any_place(self);
    question asked = {self, .ask.Low = corners.At, .z = corners.Aloft.z};
    asked.ask.High = (ntl_vec2){corners.Aloft.x, corners.Aloft.y};
    asked.ask.Kind = (Field_Question)roll(self, Field_Question_Filtered + 1);
    asked.ask.Radius = radii[roll(self, sizeof radii / sizeof *radii)];
    bool has_center = asked.ask.Kind != Field_Question_Box && one->has_place && roll(self, 2);
    asked.ask.Who = asked.ask.Kind <= Field_Question_Friends || has_center ? one->entity : 0;
    bool is_in_c = roll(self, 2);
    asked.ask.Pick =
        is_in_c || asked.ask.Kind != Field_Question_Filtered ? (int32_t)roll(self, 4) : 0;
    if (is_in_c) {
        asked.is_other_field = roll(self, 2);
        asked.written = roll(self, 4) ? NULL : any_member(self, false);
        REQUIRE(ntl_call(self->gateway, ask_in_c, &asked) == NTL_OK);
        return;
    }
    Field_send_Ask(self->gateway, self->seer, &asked.ask);
    answer given = {0};
    for (ntl_event event; ntl_poll(self->gateway, &event);) {
        given.entities[given.count++] = Field_as_Found(&event)->Who;
    }
    expect_answer(&asked, &given);
}

static void spawn(game *self)
{
    uint32_t kind = roll(self, PROTOTYPES);
    if (self->counts[kind] < MOST_OF_EACH) {
        member one = {.prototype = Field_Sheep_id + kind, .place = any_place(self)};
        one.has_place = true;
        one.has_social = one.prototype != Field_Ghost_id;
        ntl_initializer place = Field_init_Place(&one.place);
        one.entity = ntl_spawn_with(self->gateway, one.prototype, &place, 1);
        self->members[kind][self->counts[kind]++] = one;
    }
}

static void destroy(game *self, member *one)
{
    uint32_t kind = one->prototype - Field_Sheep_id;
    ntl_destroy(self->gateway, one->entity);
    *one = self->members[kind][--self->counts[kind]];
}

static void toggle(game *self, member *one)
{
    uint32_t choice = roll(self, 4);
    bool *has = choice == 0 ? &one->has_place : choice == 1 ? &one->has_social : &one->is_burning;
    ntl_id id = choice == 0 ? Field_Place_id : choice == 1 ? Field_Social_id : Field_Burning_id;
    if (*has) {
        ntl_remove(self->gateway, one->entity, id);
    } else if (id != Field_Burning_id || !roll(self, 20)) {
        ntl_add(self->gateway, one->entity, &(ntl_initializer){.component = id}, 1);
        one->place = id == Field_Place_id ? Field_Place_default : one->place;
        one->social = id == Field_Social_id ? Field_Social_default : one->social;
    } else {
        return;
    }
    *has = !*has;
}

static void move(game *self, member *one)
{
    one->place = any_place(self);
    if (one->has_place && roll(self, 2)) {
        Field_set_Place(self->gateway, one->entity, &one->place);
    } else {
        Field_send_Move(self->gateway, one->entity, &(Field_Move){one->place.At, one->place.Aloft});
    }
}

static void befriend(game *self, member *one, ntl_entity other)
{
    Field_send_Befriend(self->gateway, one->entity, &(Field_Befriend){other});
    Field_Social *social = &one->social;
    if (social->Friends.count == 3) {
        memmove(social->Friends.items, social->Friends.items + 1, 2 * sizeof(ntl_entity));
        social->Friends.count--;
    }
    social->Owner = social->Rival = social->Friends.items[social->Friends.count++] = other;
}

static void drift(game *self)
{
    Field_Drift by = {(float)roll(self, 5) - 2};
    Field_broadcast_Drift(self->gateway, 0, &by);
    for (size_t kind = 0; kind < PROTOTYPES; kind++) {
        for (uint32_t i = 0; i < self->counts[kind]; i++) {
            self->members[kind][i].place.At.x += by.By;
            self->members[kind][i].place.Aloft.z += by.By;
        }
    }
}

static void save_or_reload(game *self)
{
    if (roll(self, 2)) {
        REQUIRE(ntl_reload(self->gateway, roll(self, 2) ? PLAIN_PATH : MODDED_PATH) == NTL_OK);
        return;
    }
    ntl_buffer save;
    REQUIRE(ntl_save_memory(self->gateway, &save) == NTL_OK);
    REQUIRE(ntl_load_memory(self->gateway, save.data, save.size) == NTL_OK);
    ntl_buffer_free(&save);
}

static void take_turn(game *self, bool is_growing)
{
    uint32_t choice = roll(self, 1000);
    member *one = any_member(self, false);
    member *popular = any_member(self, true);
    if (!one || !popular || choice < (is_growing ? 200 : 20)) {
        spawn(self);
    } else if (choice < 230) {
        destroy(self, one);
    } else if (choice < 330) {
        toggle(self, one);
    } else if (choice < 630) {
        move(self, one);
    } else if (choice < 830) {
        befriend(self, one, popular->entity);
    } else if (choice < 835) {
        drift(self);
    } else if (choice < 999) {
        ask(self, roll(self, 2) ? one : popular);
    } else {
        save_or_reload(self);
    }
}

static void refuse_log(void *user, const ntl_log_entry *entry)
{
    (void)user;
    fail_requirement(__FILE__, __LINE__, entry->summary);
}

int main(int count, char **arguments)
{
    REQUIRE(count == 3);
    game *self = calloc(1, sizeof *self);
    REQUIRE(self);
    ntl_world *world =
        ntl_world_create(&(ntl_world_desc){.schema = &Field_schema,
                                           .threading = NTL_INLINE,
                                           .allocator = ledger_allocator(&self->memory),
                                           .log = refuse_log});
    REQUIRE(world);
    self->gateway = ntl_world_gateway(world);
    self->random = strtoull(arguments[2], NULL, 10);
    self->seer = ntl_spawn(self->gateway, Field_Seer_id);
    for (uint64_t turn = 0, turns = strtoull(arguments[1], NULL, 10); turn < turns; turn++) {
        take_turn(self, turn % 12000 < 8000);
    }
    REQUIRE(self->found > 0 && self->refused > 0);
    ntl_world_destroy(world);
    REQUIRE(self->memory.bytes == 0);
    free(self);
    return EXIT_SUCCESS;
}
