#include "bindings.h"

#include "document.h"

static const float DEFAULT_DEAD_ZONE = 0.2F;
static const double WIDEST_DEAD_ZONE = 0.9;

/* The keys of each kind of object. Those that stand for an enum come first, in its order. */
static const char *const FILE_KEYS[] = {"contexts", "dead_zone", "comment",
                                        "version",  "$schema",   NULL};
static const char *const CONTEXT_KEYS[] = {"actions",   "states",  "ranges",
                                           "exclusive", "comment", NULL};
static const char *const BINDING_KEYS[] = {"left", "right", "up", "down", "input", "player", NULL};

enum {
    UNKNOWN_KEY = -1,
    CONTEXTS_KEY = 0,
    DEAD_ZONE_KEY,
    EXCLUSIVE_KEY = NTL_INTENT_RANGE + 1,
    INPUT_KEY = NTL_DIRECTIONS,
    PLAYER_KEY
};

typedef struct reader {
    ntl_document document;
    ntl_bindings *bindings;
    const ntl_type *intents;
    bool past_limit;
} reader;

static int identify_key(const reader *self, ntl_node member, const char *const *keys)
{
    ntl_spelling spelling = ntl_spelling_start(member.key, SIZE_MAX);
    for (int i = 0; keys[i]; i++) {
        if (strcmp(member.key, keys[i]) == 0) {
            return i;
        }
        ntl_spelling_offer(&spelling, keys[i]);
    }
    ntl_document_refuse(&self->document, ntl_node_key(member), "'%.80s' means nothing here%s",
                        member.key, ntl_spelling_advice(&spelling).text);
    return UNKNOWN_KEY;
}

static bool expect_object(const reader *self, ntl_node node, const char *example)
{
    return json_is_object(node.value) ||
           ntl_document_refuse(&self->document, node, "expected an object, such as %s", example);
}

static bool refuse_excess(reader *self, ntl_node node, int limit, const char *what)
{
    self->past_limit = true;
    return ntl_document_refuse(&self->document, node, "the limit is %d %s", limit, what);
}

static bool refuse_name(const reader *self, ntl_node node, const char *name)
{
    ntl_spelling spelling = ntl_spelling_start(name, SIZE_MAX);
    ntl_sources_offer(&spelling);
    const char *examples = "; names look like 'W', 'Left Shift', 'Mouse Left' and 'Pad A'";
    return ntl_document_refuse(&self->document, node, "there is no input named '%.80s'%s", name,
                               ntl_spelling_suggest(&spelling, examples).text);
}

/* Reads the name of one direction of a range, or for INPUT_KEY that of the whole binding. */
static bool read_name(const reader *self, ntl_node node, int key, ntl_binding *binding)
{
    const ntl_document *document = &self->document;
    const char *name = json_string_value(node.value);
    if (!name) {
        return ntl_document_refuse(
            document, node, "expected an input's name in quotes, such as \"Space\" or \"1\"");
    }
    bool is_whole_range = key == INPUT_KEY && binding->kind == NTL_INTENT_RANGE;
    if (ntl_cross_named(name, binding->sources)) {
        return is_whole_range ||
               ntl_document_refuse(document, node,
                                   "'%s' has four directions and one is wanted here, such as "
                                   "'Pad Up' or 'Pad Left Stick Up'",
                                   name);
    }
    ntl_source source = ntl_source_named(name);
    if (source == NTL_NO_SOURCE) {
        return refuse_name(self, node, name);
    }
    if (source == NTL_POINTER && !is_whole_range) {
        return ntl_document_refuse(document, node, "'%s' can only be a whole range", name);
    }
    if (source >= NTL_WHEEL && source < NTL_POINTER && binding->kind != NTL_INTENT_ACTION) {
        return ntl_document_refuse(document, node,
                                   "'%s' cannot be held, so only actions can use it", name);
    }
    binding->sources[key == INPUT_KEY ? NTL_RIGHT : key] = source;
    return true;
}

static bool read_player(const reader *self, ntl_node node, ntl_binding *binding)
{
    json_int_t player = json_integer_value(node.value);
    if (player < 1 || player > NTL_MAX_PLAYERS) {
        return ntl_document_refuse(&self->document, node, "'player' is a whole number from 1 to %d",
                                   NTL_MAX_PLAYERS);
    }
    binding->player = (int32_t)player;
    return true;
}

static bool read_detailed_binding(const reader *self, ntl_node node, ntl_binding *binding)
{
    bool has_input = false;
    bool has_direction = false;
    for (ntl_node member = ntl_node_first(node); member.value;
         member = ntl_node_next(node, member)) {
        int key = identify_key(self, member, BINDING_KEYS);
        if (key == UNKNOWN_KEY) {
            return false;
        }
        has_input |= key == INPUT_KEY;
        has_direction |= key < NTL_DIRECTIONS;
        if (has_direction && binding->kind != NTL_INTENT_RANGE) {
            return ntl_document_refuse(&self->document, ntl_node_key(member),
                                       "only a range has directions; write \"input\" here");
        }
        if (!(key == PLAYER_KEY ? read_player(self, member, binding)
                                : read_name(self, member, key, binding))) {
            return false;
        }
    }
    return has_input != has_direction ||
           ntl_document_refuse(&self->document, node,
                               "a binding has either an \"input\" or, in a range, directions");
}

static bool is_pointer(const ntl_binding *binding)
{
    return binding->sources[NTL_RIGHT] == NTL_POINTER;
}

static bool agrees_with_earlier(const reader *self, ntl_node node, const ntl_binding *binding)
{
    const char *name = self->intents->members[binding->intent].name;
    for (const ntl_binding *earlier = self->bindings->all; earlier < binding; earlier++) {
        if (earlier->intent == binding->intent && earlier->kind != binding->kind) {
            return ntl_document_refuse(
                &self->document, node, "'%s' is among the %s above, so it cannot be among the %s",
                name, CONTEXT_KEYS[earlier->kind], CONTEXT_KEYS[binding->kind]);
        }
        if (earlier->intent == binding->intent && is_pointer(earlier) != is_pointer(binding)) {
            return ntl_document_refuse(&self->document, node,
                                       "'%s' cannot be both the mouse's position and a direction",
                                       name);
        }
    }
    return true;
}

static bool read_binding(reader *self, ntl_node node, ntl_binding start)
{
    if (self->bindings->count == NTL_MOST_BINDINGS) {
        return refuse_excess(self, node, NTL_MOST_BINDINGS, "bindings");
    }
    ntl_binding *binding = &self->bindings->all[self->bindings->count++];
    *binding = start;
    return (json_is_object(node.value) ? read_detailed_binding(self, node, binding)
                                       : read_name(self, node, INPUT_KEY, binding)) &&
           agrees_with_earlier(self, node, binding);
}

static bool find_intent(const reader *self, ntl_node member, uint32_t *index)
{
    ntl_spelling spelling = ntl_spelling_start(member.key, SIZE_MAX);
    for (*index = 0; self->intents && *index < self->intents->count; ++*index) {
        const ntl_enum_member *intent = &self->intents->members[*index];
        /* A player's file outlives the release that it was written for. */
        for (const char *const *former = intent->former_names; former && *former; former++) {
            if (strcmp(*former, member.key) == 0) {
                return true;
            }
        }
        if (strcmp(intent->name, member.key) == 0) {
            return true;
        }
        ntl_spelling_offer(&spelling, intent->name);
    }
    return ntl_document_refuse(
        &self->document, ntl_node_key(member), "the game has no intent named '%.80s'%s", member.key,
        self->intents ? ntl_spelling_advice(&spelling).text : "; its schema has no `.enum Intent`");
}

static bool read_intent(reader *self, ntl_node node, ntl_intent_kind kind)
{
    ntl_binding start = {.kind = kind};
    if (!find_intent(self, node, &start.intent)) {
        return false;
    }
    if (!json_is_array(node.value)) {
        return read_binding(self, node, start);
    }
    bool fine = true;
    for (ntl_node item = ntl_node_first(node); fine && item.value;
         item = ntl_node_next(node, item)) {
        fine = read_binding(self, item, start);
    }
    return fine;
}

static bool read_section(reader *self, ntl_node node, ntl_intent_kind kind)
{
    bool fine = expect_object(self, node, "{\"Jump\": [\"Space\", \"Pad A\"]}");
    for (ntl_node item = ntl_node_first(node); fine && item.value;
         item = ntl_node_next(node, item)) {
        fine = read_intent(self, item, kind);
    }
    return fine;
}

static bool read_context(reader *self, ntl_node node)
{
    ntl_bindings *bindings = self->bindings;
    if (bindings->context_count == NTL_MOST_CONTEXTS) {
        return refuse_excess(self, ntl_node_key(node), NTL_MOST_CONTEXTS, "contexts");
    }
    ntl_input_layer *context = &bindings->contexts[bindings->context_count++];
    if (SDL_strlcpy(context->name, node.key, sizeof context->name) >= sizeof context->name) {
        return refuse_excess(self, ntl_node_key(node), NTL_CONTEXT_NAME_BYTES - 1,
                             "bytes in a name");
    }
    context->first = bindings->count;
    bool fine = expect_object(self, node, "{\"actions\": {}, \"states\": {}, \"ranges\": {}}");
    for (ntl_node item = ntl_node_first(node); fine && item.value;
         item = ntl_node_next(node, item)) {
        int key = identify_key(self, item, CONTEXT_KEYS);
        if (key == UNKNOWN_KEY) {
            fine = false;
        } else if (key < EXCLUSIVE_KEY) {
            fine = read_section(self, item, (ntl_intent_kind)key);
        } else if (key == EXCLUSIVE_KEY) {
            context->exclusive = json_is_true(item.value);
            fine = json_is_boolean(item.value) ||
                   ntl_document_refuse(&self->document, item,
                                       "'exclusive' is true or false, without quotes");
        }
    }
    context->end = bindings->count;
    return fine;
}

static bool read_contexts(reader *self, ntl_node node)
{
    bool fine = expect_object(self, node, "{\"play\": {}, \"menu\": {}}");
    for (ntl_node item = ntl_node_first(node); fine && item.value;
         item = ntl_node_next(node, item)) {
        fine = read_context(self, item);
    }
    return fine;
}

static bool read_dead_zone(reader *self, ntl_node node)
{
    double share = json_number_value(node.value);
    if (!json_is_number(node.value) || share < 0 || share > WIDEST_DEAD_ZONE) {
        return ntl_document_refuse(&self->document, node, "'dead_zone' is a number from 0 to 0.9");
    }
    self->bindings->dead_zone = (float)share;
    return true;
}

/* Before all else, since a later version may have keys that this one would complain of. */
static bool check_version(const reader *self, ntl_node file)
{
    for (ntl_node item = ntl_node_first(file); item.value; item = ntl_node_next(file, item)) {
        if (strcmp(item.key, "version") == 0 && json_number_value(item.value) != 1) {
            return ntl_document_refuse(&self->document, item,
                                       "this release of NTL knows only version 1 of bindings");
        }
    }
    return true;
}

static bool read_file(reader *self, ntl_node node)
{
    bool fine = expect_object(self, node, "{\"contexts\": {}}") && check_version(self, node);
    for (ntl_node item = ntl_node_first(node); fine && item.value;
         item = ntl_node_next(node, item)) {
        int key = identify_key(self, item, FILE_KEYS);
        fine = key != UNKNOWN_KEY && (key != CONTEXTS_KEY || read_contexts(self, item)) &&
               (key != DEAD_ZONE_KEY || read_dead_zone(self, item));
    }
    return fine && (self->bindings->context_count ||
                    ntl_document_refuse(&self->document, node,
                                        "there is no context; put one in \"contexts\""));
}

ntl_status ntl_bindings_read(ntl_bindings *bindings, const ntl_type *intents, ntl_notices *notices,
                             const char *name, const void *bytes, size_t size)
{
    if (size > NTL_MOST_BINDINGS_BYTES) {
        return ntl_complain(notices, NTL_LIMIT, "%s is larger than the limit of %d bytes", name,
                            NTL_MOST_BINDINGS_BYTES);
    }
    reader self = {.bindings = bindings, .intents = intents};
    bindings->dead_zone = DEFAULT_DEAD_ZONE;
    ntl_status status = ntl_document_open(&self.document, notices, name, bytes, size);
    if (status == NTL_OK && !read_file(&self, (ntl_node){.value = self.document.json.value})) {
        status = self.past_limit ? NTL_LIMIT : NTL_MISMATCH;
    }
    ntl_document_close(&self.document);
    return status;
}
