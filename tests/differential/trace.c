/* Runs each generated body on several inputs, and writes all that can be observed to stdout. The
 * program is linked once with compiled handlers and once without, and the two traces must be equal.
 *
 * State is written as a hash. With a body's line as the argument, that body's is written in full.
 */
#include "random.h"
#include "values.h"

#include <ntl/generated.h>
#include <ntl/ntl.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    INPUT_COUNT = 6,
    /* The first members of the cast have the body's component. */
    PROBE_COUNT = 3,
    MAX_MESSAGE_WORDS = 32,
    MAX_COMPONENT_WORDS = 256,
    MAX_LOG_BYTES = 1024,
    LOG_SLOTS = 256 * 1024
};

struct trial {
    ntl_gateway *gateway;
    ntl_id prototype;
    struct inputs inputs;
    FILE *details;
    unsigned long detailed_line;
    bool seeds_by_line; /* so that a body gets the same inputs when it runs alone */
    bool drops_places;
    unsigned runs;
    unsigned faulty_runs;
    bool logged[LOG_SLOTS];
};

/* Lua names the variable that a bad value came from if its registers still tell, as in
 * "(local 'x')". Compiled code follows the source, so the two may differ in that. */
static void drop_variable(char *text)
{
    static const char *const openings[] = {" (local '",       " (upvalue '", " (field '",
                                           " (constant '",    " (method '",  " (metamethod '",
                                           " (for iterator '"};
    for (size_t i = 0; i < sizeof openings / sizeof openings[0]; i++) {
        char *variable = strstr(text, openings[i]);
        const char *end = variable ? strstr(variable, "')") : NULL;
        if (end) {
            memmove(variable, end + 2, strlen(end + 2) + 1);
        }
    }
}

/* Likewise it names a built-in after the variable through which it was called. */
static void drop_function(char *text)
{
    char *argument = strstr(text, "bad argument #");
    char *name = argument ? strstr(argument, " to '") : NULL;
    const char *end = name ? strstr(name, "' (") : NULL;
    if (end) {
        memmove(name, end + 1, strlen(end + 1) + 1);
    }
}

/* Compiled code holds a result that a function did not give as nil. */
static void equate_missing_with_nil(char *text)
{
    char *missing = strstr(text, "got no value)");
    if (missing) {
        memcpy(missing, "got nil)", sizeof "got nil)");
    }
}

/* Compiled code names a list or a map that may be one of several fields by its type. The bodies of
 * growing.grammar are full of those, so their errors lose both kinds of name. */
static void drop_places(char *text)
{
    static const char *const beginnings[] = {"Depot.",  "Sack.", "Later.", "globals.", "Primes",
                                             "Squares", "Spare", "map<",   "int64[",   "Sack["};
    for (char *word = text; (word = strchr(word, ' '));) {
        word++;
        for (size_t i = 0; i < sizeof beginnings / sizeof beginnings[0]; i++) {
            if (strncmp(word, beginnings[i], strlen(beginnings[i])) == 0) {
                const char *last = *word == 'm' ? strchr(word, '>') : word;
                const char *end = last ? last + strcspn(last, " ,:") : word;
                memmove(word, end, strlen(end) + 1);
            }
        }
    }
}

static uint64_t hash_without_digits(uint64_t hash, const char *text)
{
    for (; *text; text++) {
        hash = *text >= '0' && *text <= '9' ? hash : hash_bytes(hash, text, 1);
    }
    return hash;
}

/* The world logs a fault only once, but tells faults apart by their variables too. So this drops
 * repeats in its own way, and the world's notes on them. Their number is in the counters. */
static void write_log(void *user, const ntl_log_entry *entry)
{
    struct trial *trial = user;
    char line[MAX_LOG_BYTES];
    snprintf(line, sizeof line, "%s:%u: %s", entry->file ? entry->file : "", (unsigned)entry->line,
             entry->text);
    drop_variable(line);
    equate_missing_with_nil(line);
    if (trial->drops_places) {
        drop_places(line);
    }
    uint64_t hash = hash_without_digits(hash_number(EMPTY_HASH, entry->line), line);
    bool *is_logged = &trial->logged[hash % LOG_SLOTS];
    if (entry->level != NTL_LOG_NOTE && !*is_logged) {
        *is_logged = true;
        printf("log %s\n", line);
    }
}

/* A body prints the errors that it catches, each as the last value of a line. */
static void write_print(void *user, const char *line, size_t length)
{
    const struct trial *trial = user;
    char tail[MAX_LOG_BYTES];
    size_t start = length;
    while (start > 0 && line[start - 1] && length - start < sizeof tail - 1) {
        start--;
    }
    memcpy(tail, line + start, length - start);
    tail[length - start] = '\0';
    drop_variable(tail);
    drop_function(tail);
    equate_missing_with_nil(tail);
    if (trial->drops_places && strncmp(tail, "false\t", strlen("false\t")) == 0) {
        drop_places(tail);
    }
    fputs("print ", stdout);
    fwrite(line, 1, start, stdout);
    puts(tail);
}

static void fill_in_world(struct trial *trial, ntl_context *context, const ntl_type *type, void *to)
{
    if (!type->grows) {
        fill_value(&trial->inputs, type, to);
        return;
    }
    uint64_t value[MAX_COMPONENT_WORDS];
    if (type->size > sizeof value) {
        abort();
    }
    trial->inputs.used = 0;
    fill_value(&trial->inputs, type, value);
    if (ntl_context_store(context, type, to, value) != NTL_OK) {
        fprintf(stderr, "%s\n", ntl_context_error(context));
        abort();
    }
}

static void fill_entity(struct trial *trial, ntl_context *context, ntl_entity entity)
{
    ntl_id component;
    for (size_t i = 0; (component = ntl_context_component_at(context, entity, i)) != 0; i++) {
        fill_in_world(trial, context, ntl_type_of(&Trial_schema, component),
                      ntl_context_get(context, entity, component));
    }
}

/* The cast is the probes, a crate, an entity that is gone by the time the body runs, and null. */
static void set_stage(ntl_context *context, void *data)
{
    struct trial *trial = data;
    static const ntl_attribute attributes[] = {
        {"whole", NTL_ATTRIBUTE_INTEGER, {.integer = -3}},
        {"real", NTL_ATTRIBUTE_FLOAT, {.real = 2.5}},
        {"text", NTL_ATTRIBUTE_STRING, {.string = "0x10"}},
        {"flag", NTL_ATTRIBUTE_BOOL, {.boolean = true}},
    };
    ntl_entity *cast = trial->inputs.cast;
    for (size_t i = 0; i < CAST_SIZE - 1; i++) {
        ntl_id prototype = i < PROBE_COUNT ? trial->prototype : ntl_find_id(&Trial_schema, "Crate");
        cast[i] = ntl_context_spawn(context, prototype, NULL, 0);
    }
    for (size_t i = 0; i < CAST_SIZE - 1; i++) {
        fill_entity(trial, context, cast[i]);
        for (size_t j = 0; j < sizeof attributes / sizeof *attributes; j++) {
            ntl_context_set_attribute(context, cast[i], &attributes[j]);
        }
    }
    ntl_context_destroy(context, cast[CAST_SIZE - 2]);
    fill_in_world(trial, context, Trial_schema.globals, ntl_context_globals(context));
}

static void clear_stage(ntl_context *context, void *data)
{
    (void)data;
    ntl_query query;
    ntl_query_begin(&query, context, NULL, 0);
    for (ntl_entity entity; (entity = ntl_query_next(&query)) != 0;) {
        ntl_context_destroy(context, entity);
    }
}

static void write_state(ntl_context *context, void *data)
{
    const struct trial *trial = data;
    uint64_t hash =
        hash_value(EMPTY_HASH, Trial_schema.globals, ntl_context_globals(context), trial->details);
    ntl_query query;
    ntl_query_begin(&query, context, NULL, 0);
    for (ntl_entity entity; (entity = ntl_query_next(&query)) != 0;) {
        hash = hash_number(hash, entity);
        hash = hash_number(hash, ntl_context_parent(context, entity));
        hash = hash_number(hash, ntl_context_next_sibling(context, entity));
        ntl_id component;
        for (size_t i = 0; (component = ntl_context_component_at(context, entity, i)) != 0; i++) {
            hash = hash_value(hash_number(hash, component), ntl_type_of(&Trial_schema, component),
                              ntl_context_get(context, entity, component), trial->details);
        }
    }
    printf(" state %016" PRIx64 " random %a\n", hash, ntl_context_random(context));
}

/* Returns the number of faults so far. */
static uint64_t observe(struct trial *trial)
{
    for (ntl_event event; ntl_poll(trial->gateway, &event);) {
        const ntl_type *type = ntl_type_of(&Trial_schema, event.message);
        printf(" event %s %016" PRIx64 "\n", type->name,
               hash_value(EMPTY_HASH, type, event.value, trial->details));
    }
    ntl_call(trial->gateway, write_state, trial);
    ntl_counters counters;
    ntl_read_counters(trial->gateway, &counters);
    printf(" timers %" PRIu64 " faults %" PRIu64 "\n", counters.timers, counters.faults);
    return counters.faults;
}

struct delivery {
    struct trial *trial;
    ntl_id message;
    bool is_broadcast;
};

static void deliver(ntl_context *context, void *data)
{
    const struct delivery *delivery = data;
    struct trial *trial = delivery->trial;
    const ntl_type *type = ntl_type_of(&Trial_schema, delivery->message);
    uint64_t value[MAX_MESSAGE_WORDS];
    fill_value(&trial->inputs, type, value);
    ntl_status status =
        delivery->is_broadcast
            ? ntl_context_broadcast(context, 0, delivery->message, value, type->size)
            : ntl_context_send(context, trial->inputs.cast[0], delivery->message, value,
                               type->size);
    printf(" status %d message %016" PRIx64 "\n", (int)status,
           hash_value(EMPTY_HASH, type, value, trial->details));
}

static void count_runs(ntl_context *context, void *count)
{
    *(size_t *)count = ntl_context_run_count(context);
}

/* Both back ends must keep the same state at each wait, and go on from a save of it. */
static void finish_runs(struct trial *trial, ntl_id cue)
{
    for (size_t turn = 0, count = 0; ntl_call(trial->gateway, count_runs, &count), count; turn++) {
        ntl_buffer save = {0};
        uint64_t hashes[2] = {0};
        ntl_state_hash(trial->gateway, &hashes[0]);
        printf(" waits %016" PRIx64 "\n", hashes[0]);
        if (turn % 3 == 0 &&
            (ntl_save_memory(trial->gateway, &save) != NTL_OK ||
             ntl_load_memory(trial->gateway, save.data, save.size) != NTL_OK ||
             ntl_state_hash(trial->gateway, &hashes[1]) != NTL_OK || hashes[0] != hashes[1])) {
            fputs("a save does not give the same world\n", stderr);
            abort();
        }
        ntl_buffer_free(&save);
        const ntl_type *type = ntl_type_of(&Trial_schema, cue);
        if (ntl_broadcast(trial->gateway, 0, cue, type->defaults, type->size) != NTL_OK) {
            abort();
        }
        ntl_tick(trial->gateway, 0.25);
    }
}

static void run_body(struct trial *trial, const ntl_handler *handler)
{
    const ntl_id cue = ntl_find_id(&Trial_schema, "Cue");
    trial->details = handler->line == trial->detailed_line ? stdout : NULL;
    if (trial->seeds_by_line) {
        trial->inputs.random = handler->line;
    }
    for (unsigned input = 0; input < INPUT_COUNT; input++) {
        printf("body at line %u, input %u\n", (unsigned)handler->line, input);
        fflush(stdout); /* A crash must not hide which body it was. */
        ntl_call(trial->gateway, set_stage, trial);
        ntl_counters before;
        ntl_read_counters(trial->gateway, &before);
        struct delivery delivery = {trial, handler->message, !cue && input % 3 == 2};
        if (handler->message == NTL_MESSAGE_TICK) {
            ntl_tick(trial->gateway, input / 10.0);
        } else {
            ntl_call(trial->gateway, deliver, &delivery);
        }
        if (cue) {
            finish_runs(trial, cue);
        }
        bool has_faulted = observe(trial) > before.faults;
        if (handler->message != NTL_MESSAGE_TICK && !delivery.is_broadcast) {
            trial->runs++;
            trial->faulty_runs += has_faulted;
        }
        ntl_counters after;
        ntl_read_counters(trial->gateway, &after);
        if (after.timers) {
            ntl_tick(trial->gateway, 0.25);
            observe(trial);
        }
        ntl_call(trial->gateway, clear_stage, NULL);
    }
}

int main(int count, char **arguments)
{
    const ntl_schema *schema = &Trial_schema;
    struct trial trial = {.detailed_line = count > 1 ? strtoul(arguments[1], NULL, 10) : 0,
                          .seeds_by_line = ntl_find_id(schema, "Hoard") ||
                                           ntl_find_id(schema, "Depot") ||
                                           ntl_find_id(schema, "Cue"),
                          .drops_places = ntl_find_id(schema, "Depot") != 0};
    ntl_world *world = ntl_world_create(&(ntl_world_desc){.schema = schema,
                                                          .threading = NTL_INLINE,
                                                          .log = write_log,
                                                          .print = write_print,
                                                          .user = &trial});
    if (!world) {
        return EXIT_FAILURE;
    }
    trial.gateway = ntl_world_gateway(world);
    unsigned bodies = 0;
    unsigned compiled = 0;
    unsigned batched = 0;
    const ntl_id past_probes = ntl_find_id(schema, "Entity");
    for (ntl_id probe = ntl_find_id(schema, "Probe0"); probe && probe < past_probes; probe++) {
        const ntl_prototype *prototype = &schema->prototypes[probe - NTL_FIRST_PROTOTYPE];
        const ntl_component *subject =
            &schema->components[prototype->parts[1].component - NTL_FIRST_COMPONENT];
        trial.prototype = probe;
        /* A subject's first handler is not a generated one. */
        for (uint32_t i = 1; i < subject->handler_count; i++) {
            const ntl_handler *handler = &schema->handlers[subject->first_handler + i];
            bodies++;
            compiled += handler->function != NULL;
            batched += handler->batch != NULL;
            run_body(&trial, handler);
        }
    }
    ntl_world_destroy(world);
    fprintf(stderr, "%u %u %u %u %u\n", bodies, compiled, batched, trial.runs, trial.faulty_runs);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
