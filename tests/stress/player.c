#include "player.h"

#include "differential/random.h"

enum {
    TURNS_PER_SAVE = 500
};

static uint32_t roll(player *self, size_t count)
{
    return random_below(&self->random, count);
}

static void remember(player *self, int64_t number)
{
    self->history = hash_number(self->history, (uint64_t)number);
}

static void look_at(player *self, ntl_entity entity)
{
    portrait seen = {0};
    self->backend->portray(self, entity, &seen);
    uint64_t sum = (uint64_t)(seen.is_alive + 2 * seen.parent);
    sum = (sum * 1009 + (uint64_t)seen.first_child) * 1009 + (uint64_t)seen.next_sibling;
    for (size_t i = 0; i < COMPONENT_COUNT; i++) {
        sum = (sum * 1009 + (uint64_t)seen.components[i]) * 1009 + (uint64_t)seen.values[i];
    }
    remember(self, (int64_t)sum);
}

/* Exact in binary. Several fall into one spoke of the wheel, and a few past its end. */
static double choose_delay(player *self)
{
    return roll(self, 16) ? roll(self, 64) / 256.0 : roll(self, 80) / 4.0;
}

static void act(player *self, ntl_entity own, bool is_host)
{
    static const verb verbs[] = {SPAWN,  SPAWN,  SPAWN,  DESTROY, ADD,    ADD,  REMOVE,
                                 ATTACH, ATTACH, DETACH, SEND,    SEND,   SEND, POST,
                                 DELAY,  DELAY,  DELAY,  UNPOST,  CANCEL, POST};
    int64_t (*perform)(player *, const deed *) =
        is_host ? self->backend->act_as_host : self->backend->act_inside;
    ntl_entity *other = &self->entities[roll(self, KNOWN_ENTITIES)];
    ntl_timer *timer = &self->timers[roll(self, KNOWN_TIMERS)];
    deed what = {.parent = *other};
    what.verb = roll(self, 200) ? verbs[roll(self, sizeof verbs / sizeof *verbs)] : BROADCAST;
    what.entity = own && roll(self, 2) ? own : self->entities[roll(self, KNOWN_ENTITIES)];
    what.prototype = Colony_Drone_id + roll(self, PROTOTYPE_COUNT);
    what.component = Colony_Early_id + roll(self, COMPONENT_COUNT - 1);
    what.number = what.verb == UNPOST ? *timer : roll(self, 1000);
    what.seconds = choose_delay(self);
    self->deeds++;
    if (what.verb == SPAWN) {
        /* Nobody is forgotten alive, which bounds the population. */
        ntl_entity replaced = *other;
        what.number = ++self->last_tag;
        *other = (ntl_entity)perform(self, &what);
        perform(self, &(deed){.verb = DESTROY, .entity = replaced});
        return;
    }
    int64_t result = perform(self, &what);
    if (what.verb == POST || what.verb == DELAY) {
        *timer = result;
        result = result != 0;
    }
    if (!is_host) {
        remember(self, result);
        look_at(self, what.entity);
    }
}

static void meddle(player *self, ntl_entity own)
{
    while (self->deeds_left > 0 && roll(self, 5) < 2) {
        self->deeds_left--;
        act(self, own, false);
    }
}

int64_t player_handle(player *self, ntl_entity entity, ntl_id component, ntl_id message,
                      int64_t *amount)
{
    remember(self, (int64_t)component << 32 | message);
    look_at(self, entity);
    if (message == NTL_MESSAGE_INSTALLED || message == NTL_MESSAGE_UNINSTALLED) {
        return 0;
    }
    meddle(self, entity);
    if (amount) {
        *amount += roll(self, 9);
        remember(self, *amount);
    }
    return roll(self, 9);
}

void player_call(player *self)
{
    for (size_t i = roll(self, 8) ? KNOWN_ENTITIES : 0; i < KNOWN_ENTITIES; i++) {
        look_at(self, self->entities[i]);
    }
    act(self, 0, false);
    meddle(self, 0);
}

void player_take_turn(player *self)
{
    self->deeds_left = DEEDS_PER_TURN;
    uint32_t choice = roll(self, TURNS_PER_SAVE);
    if (choice > TURNS_PER_SAVE / 4) {
        act(self, 0, true);
        return;
    }
    deed what = {.verb = !choice ? SAVE_AND_LOAD : choice % 3 ? CALL : TICK};
    what.seconds = choose_delay(self) / 2;
    self->deeds++;
    self->backend->act_as_host(self, &what);
}
