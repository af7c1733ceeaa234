/* Handlers as the runtime calls them: one entity at a time, and where possible in batches. */
#include "fusion.h"
#include "lowering.h"

/* A batch works on a copy of the message, which the C compiler then knows that nothing changes. */
enum {
    MAX_BATCHED_MESSAGE_BYTES = 256,
    /* Of a component or a message, for the copies of a trial to stay in registers. */
    MAX_TRIED_BYTES = 64
};

/* Fused multiply-add would round otherwise than the VM. GCC ignores the standard way to forbid it,
 * and at -O2 would also pass over loops of unknown length. */
static const char preamble[] =
    "#if defined(__GNUC__) && !defined(__clang__)\n"
    "#pragma GCC optimize(\"fp-contract=off\", \"no-math-errno\", \"vect-cost-model=dynamic\")\n"
    "#else\n"
    "#pragma STDC FP_CONTRACT OFF\n"
    "#endif\n";

struct job {
    struct lowering *lowering;
    const struct handler *handler;
    const char *name;
    struct text initializers;
    struct fusable fusable;
};

static const char *write_body(struct job *job, struct function *function, const char *name)
{
    static const char *const names[] = {"component", "message", "entity"};
    const struct handler *handler = job->handler;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct lua_local *local = handler->chunk->parameters.items[i];
        struct operand value = {
            .type = function->instance->arguments[i], .code = names[i], .is_stable = true};
        if (local->is_assigned && function->batched) {
            touch_world(function);
        }
        if (local->is_assigned) {
            declare(function, local, value);
        } else {
            bind(function, local, value.type, value.code);
        }
    }
    const char *body = lower_body(function);
    struct text *output = &job->lowering->definitions;
    text_line(output, "#line %u %s", (unsigned)span_line(handler->chunk->span),
              c_quote(function->arena, handler->chunk->span.source->name));
    text_print(output, "static inline bool %s(ntl_context *context, %s%s *component, %s *message",
               name, function->batched ? "" : "ntl_entity entity, ",
               handler->component->declaration.c_name, handler->message->declaration.c_name);
    for (size_t i = 0; i < function->siblings.count; i++) {
        text_print(output, ", %s *sibling%zu", function->siblings.items[i]->declaration.c_name,
                   i + 1);
    }
    text_print(output, ")\n%s\n", body);
    return name;
}

static void write_handler(struct job *job)
{
    struct lowering *lowering = job->lowering;
    struct function function =
        begin_function(lowering, lowering->inference->handlers[job->handler->index]);
    job->fusable.body = write_body(job, &function, format(&function, "%s_lua", job->name));
    text_line(&lowering->definitions,
              "static void %s(ntl_context *context, ntl_entity entity, void *self, void *message)\n"
              "{\n    %s(context, entity, self, message);\n}\n",
              job->name, job->fusable.body);
    text_print(&job->initializers, ".function = %s,%s", job->name,
               function.visits_parent ? "\n.visits_parent = true," : "");
}

static void write_trial(struct job *job)
{
    struct lowering *lowering = job->lowering;
    struct function function =
        begin_function(lowering, lowering->inference->handlers[job->handler->index]);
    function.batched = job->handler;
    function.is_trial = true;
    job->fusable.trial = write_body(job, &function, format(&function, "%s_trial", job->name));
    job->fusable.trial_code = text_string(&lowering->definitions);
    job->fusable.writes_component = function.writes_component;
    job->fusable.writes_message = function.writes_message;
}

static void write_batch(struct job *job)
{
    struct lowering *lowering = job->lowering;
    const struct handler *handler = job->handler;
    struct text *output = &lowering->definitions;
    struct function function =
        begin_function(lowering, lowering->inference->handlers[handler->index]);
    function.batched = handler;
    const char *row = write_body(job, &function, format(&function, "%s_row", job->name));

    struct text arguments = {.arena = function.arena};
    struct text ids = {.arena = function.arena};
    const char *message = handler->message->declaration.c_name;
    text_open(output,
              "static void %s_batch(ntl_context *context, void *const *columns, size_t count, "
              "const void *value)\n{",
              job->name);
    text_line(output, "%s message = *(const %s *)value;", message, message);
    text_line(output, "%s *components = columns[0];", handler->component->declaration.c_name);
    for (size_t i = 0; i < function.siblings.count; i++) {
        const struct declaration *sibling = &function.siblings.items[i]->declaration;
        text_line(output, "%s *siblings%zu = columns[%zu];", sibling->c_name, i + 1, i + 1);
        text_print(&arguments, ", &siblings%zu[i]", i + 1);
        text_print(&ids, "%s%s", i ? ", " : "", c_name(function.arena, sibling, C_ID));
    }
    text_open(output, "NTL_ROWS_ARE_INDEPENDENT\nfor (size_t i = 0; i < count; i++) {");
    text_line(output, "%s(context, &components[i], &message%s);", row, text_string(&arguments));
    text_close(output, "}");
    text_close(output, "}\n");
    text_print(&job->initializers, "\n.batch = %s_batch,", job->name);
    if (ids.length) {
        text_print(&job->initializers, "\n.sibling_count = %zu,\n.siblings = (const ntl_id[]){%s},",
                   function.siblings.count, text_string(&ids));
    }
}

/* Returns false if the work gave up, leaving the reason in the verdict. */
static bool attempt(struct job *job, void (*work)(struct job *job))
{
    jmp_buf escape;
    job->lowering->escape = &escape;
    bool has_finished = false;
    if (setjmp(escape) == 0) {
        work(job);
        has_finished = true;
    }
    job->lowering->escape = NULL;
    return has_finished;
}

static bool may_be_broadcast(const struct record *message)
{
    uint32_t index = message->declaration.index;
    return (index == MESSAGE_TICK || index >= BUILTIN_MESSAGE_COUNT) &&
           message->type->size <= MAX_BATCHED_MESSAGE_BYTES;
}

/* Without an output, it only finds the obstacle. */
static struct verdict lower_handler(struct job *job, struct text *output)
{
    struct lowering *lowering = job->lowering;
    const struct handler *handler = job->handler;
    if (!lowering->inference->handlers[handler->index]) {
        return (struct verdict){.obstacle = "its calls nest too deep for ntlc to follow",
                                .span = handler->span};
    }
    lowering->prototypes = (struct text){.arena = lowering->arena};
    lowering->definitions = (struct text){.arena = lowering->arena};
    lowering->instances.count = 0;
    if (!attempt(job, write_handler)) {
        for (size_t i = 0; i < lowering->instances.count; i++) {
            struct instance *instance = lowering->instances.items[i];
            instance->lowered->failure = lowering->verdict;
            instance->lowered = instance->lowered->is_finished ? NULL : instance->lowered;
        }
        return lowering->verdict;
    }
    if (!output) {
        return (struct verdict){0};
    }
    /* This finds every function that it calls lowered already, so failing leaves nothing undone. */
    bool is_batched = may_be_broadcast(handler->message) && attempt(job, write_batch);
    text_print(output, "/* %s handles %s. */\n%s%s", handler->component->declaration.name,
               handler->message->declaration.name, text_string(&lowering->prototypes),
               text_string(&lowering->definitions));
    if (may_be_broadcast(handler->message) && handler->message->type->size <= MAX_TRIED_BYTES &&
        handler->component->type->size <= MAX_TRIED_BYTES) {
        lowering->definitions = (struct text){.arena = lowering->arena};
        attempt(job, write_trial);
    }
    return (struct verdict){.is_batched = is_batched};
}

const struct verdict *lower_required(struct arena *arena, struct inference *inference)
{
    const struct schema *schema = inference->schema;
    struct lowering lowering = {
        .arena = arena, .schema = schema, .inference = inference, .lookups = {.arena = arena}};
    find_open_initializers(&lowering);
    struct verdict *verdicts = ARENA_NEW_ARRAY(arena, struct verdict, schema->handlers.count);
    for (size_t i = 0; i < schema->handlers.count; i++) {
        const struct handler *handler = schema->handlers.items[i];
        if (handler->must_compile) {
            struct job job = {&lowering, handler, "ntlc_body", .initializers = {.arena = arena}};
            verdicts[i] = lower_handler(&job, NULL);
        }
    }
    return verdicts;
}

struct lowered_schema lower_schema(struct arena *arena, struct inference *inference)
{
    const struct schema *schema = inference->schema;
    struct lowering lowering = {
        .arena = arena, .schema = schema, .inference = inference, .lookups = {.arena = arena}};
    find_open_initializers(&lowering);
    struct verdict *verdicts = ARENA_NEW_ARRAY(arena, struct verdict, schema->handlers.count);
    const char **initializers = ARENA_NEW_ARRAY(arena, const char *, schema->handlers.count);
    struct fusable *fusables = ARENA_NEW_ARRAY(arena, struct fusable, schema->handlers.count);
    struct text bodies = {.arena = arena};
    for (size_t i = 0; i < schema->handlers.count; i++) {
        const struct handler *handler = schema->handlers.items[i];
        if (handler->native_name) {
            continue;
        }
        struct job job = {
            &lowering,
            handler,
            arena_format(arena, "ntlc_body_%s_%s_%u", handler->component->declaration.name,
                         handler->message->declaration.name, (unsigned)++lowering.name_count),
            {.arena = arena},
            {0}};
        verdicts[i] = lower_handler(&job, &bodies);
        initializers[i] = verdicts[i].obstacle ? NULL : text_string(&job.initializers);
        fusables[i] = job.fusable;
    }
    fuse_pipes(schema, fusables, initializers, &bodies);
    struct lowered_schema result = {.verdicts = verdicts};
    if (bodies.length) {
        result.code = (struct compiled_code){
            preamble,
            arena_format(arena,
                         "#include <ntl/compiled.h>\n#include "
                         "<ntl/pipe.h>\n\nNTL_BEGIN_BODIES\n\n%s%sNTL_END_BODIES",
                         text_string(&lowering.lookups), text_string(&bodies)),
            initializers};
    }
    return result;
}
