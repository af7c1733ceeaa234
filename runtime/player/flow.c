/* The part that acts on the calls of std/app.ntl.
 *
 * All that it does to the world goes through the gateway, so a recording holds it. In a replay it
 * therefore does nothing, and no file is read or written. */

#include "levels.h"
#include "outcomes.h"
#include "slots.h"
#include "string_list.h"

#include <ntl/player.h>
#include <ntl/reload.h>

#include <stdlib.h>
#include <string.h>

enum {
    /* An outcome may lead to another request for ever. The rest wait for the next turn. */
    MOST_REQUESTS_IN_A_TURN = 256
};

typedef struct flow flow;
typedef struct request request;
typedef void action(flow *self, ntl_app *app, const request *asked);

struct request {
    request *next;
    action *act;
    ntl_entity parent;
    char name[];
};

struct flow {
    ntl_id message; /* AppRequest, in the schema of the events; zero if there is nothing to do */
    request *first, *last;
    size_t done_in_turn;
    uint64_t reloads; /* the world's count of them at the last turn */
    ntl_levels levels;
    ntl_strings contexts; /* AppContexts, as it was last applied */
    size_t pushed;        /* how many of them the bindings have */
    bool is_paused;
};

/* What the world's globals ask of the app. */
typedef struct wishes {
    bool is_paused;
    ntl_strings contexts;
} wishes;

static void read_wishes(ntl_context *context, void *data)
{
    wishes *found = data;
    const ntl_type *type;
    const bool *is_paused = ntl_read_named_global(context, "AppPaused", NTL_KIND_BOOL, &type);
    found->is_paused = is_paused && *is_paused;
    const ntl_growing *list =
        ntl_read_named_global(context, "AppContexts", NTL_KIND_GROWING_LIST, &type);
    if (!list || type->element->kind != NTL_KIND_GROWING_STRING) {
        return;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        const ntl_text *name = (const ntl_text *)list->items + i;
        ntl_strings_take(&found->contexts, ntl_new_text("%s", ntl_text_of(name)));
    }
}

/* Takes the list, and returns NULL or an error. Contexts that stay keep what they hold. */
static const char *apply_contexts(flow *self, ntl_app *app, ntl_strings wanted)
{
    ntl_input *input = ntl_app_input(app);
    size_t same = 0;
    /* If one was refused, the places on the stack are not those in the list. */
    while (self->pushed == self->contexts.count && same < self->pushed && same < wanted.count &&
           strcmp(self->contexts.items[same], wanted.items[same]) == 0) {
        same++;
    }
    for (; self->pushed > same; self->pushed--) {
        ntl_input_pop(input);
    }
    ntl_status status = NTL_OK;
    for (size_t i = same; i < wanted.count; i++) {
        status = ntl_input_push(input, wanted.items[i]);
        self->pushed += status == NTL_OK;
    }
    ntl_strings_free(&self->contexts);
    self->contexts = wanted;
    return status == NTL_OK      ? NULL
           : status == NTL_LIMIT ? "there are too many contexts"
                                 : "the bindings have no such context";
}

static void change_context(flow *self, ntl_app *app, const request *asked)
{
    (void)asked;
    wishes found = {0};
    ntl_inspect(ntl_app_gateway(app), read_wishes, &found);
    const char *error = apply_contexts(self, app, found.contexts);
    const char *top = ntl_input_context(ntl_app_input(app));
    const ntl_text name = ntl_as_text(top ? top : "");
    ntl_broadcast_outcome(app, "ContextChanged", error,
                          (ntl_named_value[]){{"Name", NTL_KIND_GROWING_STRING, &name}, {0}});
}

/* Only a change, so that a pause of the host's own outlasts a load. */
static void apply_pause(flow *self, ntl_app *app, bool is_paused)
{
    if (self->is_paused != is_paused) {
        self->is_paused = is_paused;
        ntl_app_set_paused(app, is_paused);
    }
}

static void change_pause(flow *self, ntl_app *app, bool is_paused)
{
    wishes found = {0};
    ntl_inspect(ntl_app_gateway(app), read_wishes, &found);
    ntl_strings_free(&found.contexts);
    /* A load may have come between the request and now. */
    apply_pause(self, app, found.is_paused);
    ntl_broadcast_outcome(app, "PauseChanged", NULL,
                          (ntl_named_value[]){{"Paused", NTL_KIND_BOOL, &is_paused}, {0}});
}

static void pause_game(flow *self, ntl_app *app, const request *asked)
{
    (void)asked;
    change_pause(self, app, true);
}

static void resume_game(flow *self, ntl_app *app, const request *asked)
{
    (void)asked;
    change_pause(self, app, false);
}

static void load_scene(flow *self, ntl_app *app, const request *asked)
{
    ntl_levels_load(&self->levels, app, asked->name, asked->parent);
}

static void announce_slot(ntl_app *app, const char *message, const char *slot, const char *error)
{
    const ntl_text name = ntl_as_text(slot);
    ntl_broadcast_outcome(app, message, error,
                          (ntl_named_value[]){{"Slot", NTL_KIND_GROWING_STRING, &name}, {0}});
}

static void save_game(flow *self, ntl_app *app, const request *asked)
{
    (void)self;
    announce_slot(app, "GameSaved", asked->name, ntl_slot_save(app, asked->name));
}

static void load_game(flow *self, ntl_app *app, const request *asked)
{
    const char *error = ntl_slot_load(app, asked->name);
    if (!error) {
        wishes found = {0};
        ntl_inspect(ntl_app_gateway(app), read_wishes, &found);
        apply_pause(self, app, found.is_paused);
        apply_contexts(self, app, found.contexts);
        ntl_levels_follow_world(&self->levels, app);
    }
    announce_slot(app, "GameLoaded", asked->name, error);
}

static void list_saves(flow *self, ntl_app *app, const request *asked)
{
    (void)self;
    (void)asked;
    ntl_slots_list(app);
}

static void quit_game(flow *self, ntl_app *app, const request *asked)
{
    (void)self;
    (void)asked;
    ntl_app_quit(app);
}

static action *find_action(const char *name)
{
    static const struct {
        const char *name;
        action *act;
    } actions[] = {
        {"LoadScene", load_scene},         {"Save", save_game},   {"Load", load_game},
        {"ListSaves", list_saves},         {"Pause", pause_game}, {"Resume", resume_game},
        {"ChangeContext", change_context}, {"Quit", quit_game},
    };
    for (size_t i = 0; name && i < sizeof actions / sizeof *actions; i++) {
        if (strcmp(actions[i].name, name) == 0) {
            return actions[i].act;
        }
    }
    return NULL;
}

static void act_on_requests(flow *self, ntl_app *app)
{
    for (; self->first && self->done_in_turn < MOST_REQUESTS_IN_A_TURN; self->done_in_turn++) {
        request *asked = self->first;
        self->first = asked->next;
        asked->act(self, app, asked);
        free(asked);
    }
}

static void take_event(ntl_app *app, void *state, const ntl_event *event)
{
    flow *self = state;
    if (!self->message || event->message != self->message) {
        return;
    }
    const ntl_type *type = ntl_type_of(event->schema, event->message);
    const ntl_field *kind = ntl_field_of_kind(type, "Action", NTL_KIND_ENUM);
    const int32_t *member = ntl_read_named(type, event->value, "Action", NTL_KIND_ENUM);
    const ntl_text *name = ntl_read_named(type, event->value, "Name", NTL_KIND_GROWING_STRING);
    const ntl_entity *parent = ntl_read_named(type, event->value, "Parent", NTL_KIND_ENTITY);
    action *act = kind && name && parent ? find_action(ntl_member_name(kind->type, *member)) : NULL;
    if (!act) {
        return;
    }
    request *asked = malloc(sizeof *asked + name->count + 1);
    if (!asked) {
        ntl_app_log(app, NTL_LOG_ERROR, "out of memory for a call of App");
        return;
    }
    *asked = (request){.act = act, .parent = *parent};
    memcpy(asked->name, ntl_text_of(name), (size_t)name->count + 1);
    *(self->first ? &self->last->next : &self->first) = asked;
    self->last = asked;
    act_on_requests(self, app);
}

static void adopt_schema(ntl_app *app, void *state, const ntl_schema *schema)
{
    flow *self = state;
    bool was_in_use = self->message != 0;
    bool is_in_use =
        !ntl_app_is_replay(app) && ntl_field_of_kind(schema->globals, "AppDemo", NTL_KIND_BOOL);
    self->message = is_in_use ? ntl_find_id(schema, "AppRequest") : 0;
    if (is_in_use && !was_in_use && ntl_app_is_demo(app)) {
        ntl_set_named_global(app, "AppDemo", NTL_KIND_BOOL, &(bool){true}, sizeof(bool));
    }
}

static void take_frame(ntl_app *app, void *state, const ntl_frame *frame)
{
    (void)frame;
    flow *self = state;
    self->done_in_turn = 0;
    act_on_requests(self, app);
    uint64_t reloads = ntl_reload_count(ntl_app_world(app));
    if (reloads != self->reloads) {
        self->reloads = reloads;
        ntl_levels_retry(&self->levels, app);
    }
    if (self->is_paused) {
        ntl_publish_frame(ntl_app_gateway(app));
    }
}

static bool is_urgent(const void *state)
{
    return ((const flow *)state)->message != 0;
}

static void close_flow(ntl_app *app, void *state)
{
    (void)app;
    flow *self = state;
    while (self->first) {
        request *asked = self->first;
        self->first = asked->next;
        free(asked);
    }
    ntl_levels_close(&self->levels);
    ntl_strings_free(&self->contexts);
}

const ntl_app_part *ntl_flow_part(void)
{
    static const ntl_app_part part = {.size = sizeof(flow),
                                      .adopt = adopt_schema,
                                      .frame = take_frame,
                                      .event = take_event,
                                      .close = close_flow,
                                      .is_urgent = is_urgent};
    return &part;
}
