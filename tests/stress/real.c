/* The player's backend for a real world. */
#include "player.h"
#include "support/ledger.h"
#include "support/require.h"

#include <stdlib.h>

typedef struct real {
    ntl_world *world;
    ntl_gateway *gateway;
    ntl_context *context; /* of the handler or host function that is running */
    ledger accounts;
    bool is_muted; /* during a load or the shutdown, of which the model knows nothing */
} real;

static void handle(ntl_context *context, ntl_entity entity, ntl_id component, ntl_id message,
                   int64_t *value, int64_t *amount)
{
    player *self = ntl_context_user(context);
    real *world = self->world;
    world->context = context;
    if (!world->is_muted) {
        int64_t gain = player_handle(self, entity, component, message, amount);
        *value += gain;
    }
}

#define ON_POKE(name, owner)                                                                       \
    void name(ntl_context *context, ntl_entity entity, Colony_##owner *self, Colony_Poke *message) \
    {                                                                                              \
        handle(context, entity, Colony_##owner##_id, Colony_Poke_id, &self->Value,                 \
               &message->Amount);                                                                  \
    }

#define ON_LIFE(name, owner, id)                                              \
    void name(ntl_context *context, ntl_entity entity, Colony_##owner *self,  \
              const ntl_empty_message *message)                               \
    {                                                                         \
        (void)message;                                                        \
        handle(context, entity, Colony_##owner##_id, id, &self->Value, NULL); \
    }

ON_POKE(early_poke, Early)
ON_POKE(middle_poke, Middle)
ON_POKE(late_poke, Late)
ON_LIFE(early_installed, Early, NTL_MESSAGE_INSTALLED)
ON_LIFE(early_uninstalled, Early, NTL_MESSAGE_UNINSTALLED)
ON_LIFE(mourner_destroyed, Mourner, NTL_MESSAGE_DESTROYED)

static void call(ntl_context *context, void *data)
{
    player *self = data;
    ((real *)self->world)->context = context;
    player_call(self);
}

static void save_and_load(real *world)
{
    ntl_buffer save;
    world->is_muted = true;
    REQUIRE(ntl_save_memory(world->gateway, &save) == NTL_OK);
    REQUIRE(ntl_load_memory(world->gateway, save.data, save.size) == NTL_OK);
    ntl_buffer_free(&save);
    world->is_muted = false;
}

static int64_t act_as_host(player *self, const deed *what)
{
    ntl_gateway *gateway = ((real *)self->world)->gateway;
    Colony_Poke poke = {what->number};
    ntl_status status = NTL_OK;
    switch (what->verb) {
    case SPAWN:
        return (int64_t)ntl_spawn_with(gateway, what->prototype,
                                       &NTL_FIELD(Colony_Tag, Value, what->number), 1);
    case DELAY:
        return Colony_delay_Poke(gateway, what->entity, &poke, what->seconds);
    case DESTROY:
        status = ntl_destroy(gateway, what->entity);
        break;
    case ADD:
        status =
            ntl_add(gateway, what->entity, &(ntl_initializer){.component = what->component}, 1);
        break;
    case REMOVE:
        status = ntl_remove(gateway, what->entity, what->component);
        break;
    case ATTACH:
        status = ntl_attach(gateway, what->entity, what->parent, NULL);
        break;
    case DETACH:
        status = ntl_detach(gateway, what->entity);
        break;
    case SEND:
        status = Colony_send_Poke(gateway, what->entity, &poke);
        break;
    case BROADCAST:
        status = Colony_broadcast_Poke(gateway, 0, &poke);
        break;
    case POST:
        status = Colony_post_Poke(gateway, what->entity, &poke);
        break;
    case UNPOST:
        status = ntl_unpost(gateway, what->number);
        break;
    case TICK:
        status = ntl_tick(gateway, what->seconds);
        break;
    case SAVE_AND_LOAD:
        save_and_load(self->world);
        break;
    case CALL:
        status = ntl_call(gateway, call, self);
        break;
    case CANCEL:
        break;
    }
    REQUIRE(status == NTL_OK);
    return 0;
}

static int64_t act_inside(player *self, const deed *what)
{
    ntl_context *context = ((real *)self->world)->context;
    ntl_entity entity = what->entity;
    Colony_Poke poke = {what->number};
    bool added = false;
    switch (what->verb) {
    case SPAWN:
        return (int64_t)ntl_context_spawn(context, what->prototype,
                                          &NTL_FIELD(Colony_Tag, Value, what->number), 1);
    case DESTROY:
        return ntl_context_destroy(context, entity) == NTL_OK;
    case ADD:
        ntl_context_add(context, entity, &(ntl_initializer){.component = what->component}, 1,
                        &added);
        return added;
    case REMOVE:
        return ntl_context_remove(context, entity, what->component) == NTL_OK;
    case ATTACH:
        return ntl_context_attach(context, entity, what->parent, NULL) == NTL_OK;
    case DETACH:
        return ntl_context_detach(context, entity);
    case SEND:
        return Colony_context_send_Poke(context, entity, &poke) == NTL_OK ? poke.Amount : -1;
    case BROADCAST:
        return Colony_context_broadcast_Poke(context, 0, &poke) == NTL_OK;
    case POST:
        return Colony_context_post_Poke(context, entity, &poke);
    case DELAY:
        return Colony_context_delay_Poke(context, entity, &poke, what->seconds);
    case UNPOST:
        return ntl_context_unpost(context, what->number);
    default:
        ntl_context_cancel(context);
        return 0;
    }
}

static int64_t tag_of(ntl_context *context, ntl_entity entity)
{
    return entity ? Colony_context_get_Tag(context, entity)->Value : 0;
}

static void portray(player *self, ntl_entity entity, portrait *result)
{
    ntl_context *context = ((real *)self->world)->context;
    result->is_alive = ntl_context_alive(context, entity);
    result->parent = tag_of(context, ntl_context_parent(context, entity));
    result->first_child = tag_of(context, ntl_context_first_child(context, entity));
    result->next_sibling = tag_of(context, ntl_context_next_sibling(context, entity));
    ntl_id component;
    for (size_t i = 0; (component = ntl_context_component_at(context, entity, i)) != 0; i++) {
        result->components[i] = component;
        result->values[i] = *(int64_t *)ntl_context_get(context, entity, component);
    }
}

/* The host acts on entities that are gone and makes cycles, which is logged. */
static void forbid_faults(void *user, const ntl_log_entry *entry)
{
    (void)user;
    REQUIRE(entry->level != NTL_LOG_FAULT);
}

void real_open(player *self)
{
    static const backend functions = {act_as_host, act_inside, portray};
    real *world = calloc(1, sizeof *world);
    REQUIRE(world);
    self->backend = &functions;
    self->world = world;
    world->world =
        ntl_world_create(&(ntl_world_desc){.schema = &Colony_schema,
                                           .threading = NTL_INLINE,
                                           .allocator = ledger_allocator(&world->accounts),
                                           .log = forbid_faults,
                                           .user = self});
    REQUIRE(world->world);
    world->gateway = ntl_world_gateway(world->world);
}

void real_close(player *self)
{
    real *world = self->world;
    world->is_muted = true;
    ntl_world_destroy(world->world);
    REQUIRE(world->accounts.bytes == 0);
    free(world);
}
