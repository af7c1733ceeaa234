/* A random game, played on a real world or on a plain model of one. Two players with one seed make
 * the same choices for as long as their worlds behave alike, and hash all that they see. */
#ifndef STRESS_PLAYER_H
#define STRESS_PLAYER_H

#include "colony.h"

enum {
    KNOWN_ENTITIES = 48,
    KNOWN_TIMERS = 16,
    DEEDS_PER_TURN = 24,
    /* Tag first. Each component is one int64_t. */
    COMPONENT_COUNT = 6,
    PROTOTYPE_COUNT = 3
};

typedef enum verb {
    SPAWN,
    DESTROY,
    ADD,
    REMOVE,
    ATTACH,
    DETACH,
    SEND,
    BROADCAST,
    POST,
    DELAY,
    UNPOST,
    CANCEL,
    /* Only the host does these. */
    TICK,
    SAVE_AND_LOAD,
    CALL
} verb;

typedef struct deed {
    verb verb;
    ntl_entity entity;
    ntl_entity parent;
    ntl_id prototype;
    ntl_id component;
    int64_t number; /* a tag, an amount or a timer */
    double seconds;
} deed;

/* What can be seen of an entity. Relatives are given by their tags. */
typedef struct portrait {
    int64_t is_alive;
    int64_t parent;
    int64_t first_child;
    int64_t next_sibling;
    int64_t components[COMPONENT_COUNT]; /* in install order */
    int64_t values[COMPONENT_COUNT];
} portrait;

typedef struct player player;

typedef struct backend {
    /* These return the handle or the timer, if the deed makes one. The host learns no more; inside,
     * the result is otherwise whether the deed was done, or for a send the final amount. */
    int64_t (*act_as_host)(player *self, const deed *what);
    int64_t (*act_inside)(player *self, const deed *what);
    /* Inside. Leaves the portrait as it is if the entity is gone. */
    void (*portray)(player *self, ntl_entity entity, portrait *result);
} backend;

struct player {
    const backend *backend;
    void *world;
    uint64_t random;
    uint64_t history;
    uint64_t deeds;
    int deeds_left;
    int64_t last_tag;
    ntl_entity entities[KNOWN_ENTITIES];
    ntl_timer timers[KNOWN_TIMERS];
};

/* One action of the host, with all that the handlers do in it. */
void player_take_turn(player *self);

/* For a backend: the host function of CALL, and every native handler, which then adds the result to
 * its component. `amount` may be NULL. */
void player_call(player *self);
int64_t player_handle(player *self, ntl_entity entity, ntl_id component, ntl_id message,
                      int64_t *amount);

/* These end the program if memory runs out. */
void real_open(player *self);
void real_close(player *self);
void model_open(player *self);
void model_close(player *self);

#endif
