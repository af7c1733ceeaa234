/* The header's functions: typed wrappers of the runtime's calls, and what the game must define. */
#include "c_files.h"

#include <string.h>

/* In these, $T is the type, $N its id, $I its index, $S the schema and $V its C_INIT function. */
struct wrapper {
    enum c_role role;
    const char *result;
    const char *parameters;
    const char *body;
};

#define GATEWAY "ntl_gateway *gateway, "
#define CONTEXT "ntl_context *context, "
#define ENTITY "ntl_entity entity"
#define INITIALIZER "const ntl_initializer initializer = $V(value);\n"

static const struct wrapper wrappers[] = {
    {C_INIT, "ntl_initializer ", "const $T *value",
     "const ntl_initializer initializer = {$N, 0, value ? (uint32_t)sizeof *value : 0u, value};\n"
     "return initializer;"},
    {C_READ, "ntl_status ", GATEWAY ENTITY ", $T *value",
     "return ntl_read(gateway, entity, $N, value, sizeof *value);"},
    {C_ADD, "ntl_status ", GATEWAY ENTITY ", const $T *value",
     INITIALIZER "return ntl_add(gateway, entity, &initializer, 1);"},
    {C_SET, "ntl_status ", GATEWAY ENTITY ", const $T *value",
     INITIALIZER "return ntl_set(gateway, entity, &initializer, 1);"},
    {C_REMOVE, "ntl_status ", GATEWAY ENTITY, "return ntl_remove(gateway, entity, $N);"},
    {C_CONTEXT_GET, "$T *", CONTEXT ENTITY, "return ($T *)ntl_context_get(context, entity, $N);"},
    {C_CONTEXT_ADD, "ntl_status ", CONTEXT ENTITY ", const $T *value",
     INITIALIZER "return ntl_context_add(context, entity, &initializer, 1, NULL);"},
    {C_CONTEXT_REMOVE, "ntl_status ", CONTEXT ENTITY,
     "return ntl_context_remove(context, entity, $N);"},

    {C_SEND, "ntl_status ", GATEWAY ENTITY ", const $T *message",
     "return ntl_send(gateway, entity, $N, message, sizeof *message);"},
    {C_BROADCAST, "ntl_status ", GATEWAY "ntl_families families, const $T *message",
     "return ntl_broadcast(gateway, families, $N, message, sizeof *message);"},
    {C_POST, "ntl_status ", GATEWAY ENTITY ", const $T *message",
     "return ntl_post(gateway, entity, $N, message, sizeof *message);"},
    {C_DELAY, "ntl_timer ", GATEWAY ENTITY ", const $T *message, double seconds",
     "return ntl_delay(gateway, entity, $N, message, sizeof *message, seconds);"},
    {C_AS, "const $T *", "const ntl_event *event",
     "if (!event || (event->schema != &$S && event->schema->built != &$S) ||\n"
     "    event->message != $N) {\n"
     "    return NULL;\n"
     "}\n"
     "return (const $T *)event->value;"},
    {C_CONTEXT_SEND, "ntl_status ", CONTEXT ENTITY ", $T *message",
     "return ntl_context_send(context, entity, $N, message, sizeof *message);"},
    {C_CONTEXT_FORWARD, "ntl_status ", CONTEXT ENTITY ", $T *message",
     "return ntl_context_forward(context, entity, $N, message, sizeof *message);"},
    {C_CONTEXT_BROADCAST, "ntl_status ", CONTEXT "ntl_families families, const $T *message",
     "return ntl_context_broadcast(context, families, $N, message, sizeof *message);"},
    {C_CONTEXT_POST, "ntl_timer ", CONTEXT ENTITY ", const $T *message",
     "return ntl_context_post(context, entity, $N, message, sizeof *message);"},
    {C_CONTEXT_DELAY, "ntl_timer ", CONTEXT ENTITY ", const $T *message, double seconds",
     "return ntl_context_delay(context, entity, $N, message, sizeof *message, seconds);"},
    {C_CONTEXT_EMIT, "ntl_status ", CONTEXT "const $T *message",
     "return ntl_context_emit(context, $N, message, sizeof *message);"},

    {C_VIEW, "const $T *", "const ntl_frame *frame, size_t *count",
     "if (!frame || (frame->schema != &$S && frame->schema->built != &$S)) {\n"
     "    *count = 0;\n"
     "    return NULL;\n"
     "}\n"
     "*count = frame->views[$I].count;\n"
     "return (const $T *)frame->views[$I].rows;"},

    {C_CONTEXT_GLOBALS, "$T *", "ntl_context *context",
     "return ($T *)ntl_context_globals(context);"},
    {C_FRAME_GLOBALS, "const $T *", "const ntl_frame *frame",
     "bool is_own = frame && (frame->schema == &$S || frame->schema->built == &$S);\n"
     "return is_own ? (const $T *)frame->globals : NULL;"},
};

/* What the marks stand for, in their order. */
static const char marks[] = "TNISV";

struct expansions {
    const char *texts[sizeof marks - 1];
    size_t lengths[sizeof marks - 1];
};

static struct expansions expansions_of(struct arena *arena, const struct schema *schema,
                                       const struct declaration *declaration)
{
    struct expansions result = {.texts = {declaration->c_name, c_name(arena, declaration, C_ID),
                                          arena_format(arena, "%u", (unsigned)declaration->index),
                                          c_schema_name(arena, schema),
                                          c_name(arena, declaration, C_INIT)}};
    for (size_t i = 0; i < COUNT_OF(result.texts); i++) {
        result.lengths[i] = strlen(result.texts[i]);
    }
    return result;
}

static size_t number_of(const char *mark)
{
    size_t number = 0;
    while (marks[number] != mark[1]) {
        number++;
    }
    return number;
}

static size_t expanded_length(const struct expansions *expansions, const char *pattern)
{
    size_t length = strlen(pattern);
    for (const char *mark; (mark = strchr(pattern, '$')) != NULL; pattern = mark + 2) {
        length += expansions->lengths[number_of(mark)] - 2;
    }
    return length;
}

static void expand(struct text *output, const struct expansions *expansions, const char *pattern)
{
    for (const char *mark; (mark = strchr(pattern, '$')) != NULL; pattern = mark + 2) {
        size_t number = number_of(mark);
        text_append_part(output, pattern, (size_t)(mark - pattern));
        text_append_word(output, expansions->texts[number], expansions->lengths[number]);
    }
    text_append(output, pattern);
}

static void print_wrapper(struct text *output, const struct expansions *expansions,
                          const struct declaration *declaration, const struct wrapper *wrapper)
{
    enum {
        LINE_WIDTH = 100
    };
    text_append_byte(output, '\n');
    size_t line_start = output->length;
    text_append(output, "static inline ");
    expand(output, expansions, wrapper->result);
    const char *name = c_name(output->arena, declaration, wrapper->role);
    text_append_word(output, name, strlen(name));
    size_t width = output->length - line_start + strlen("()") +
                   expanded_length(expansions, wrapper->parameters);
    text_append(output, width > LINE_WIDTH ? "(\n    " : "(");
    expand(output, expansions, wrapper->parameters);
    text_append(output, ")\n{\n");
    output->indentation++;
    expand(output, expansions, wrapper->body);
    output->indentation--;
    text_append(output, "\n}\n");
}

static void print_global_setter(struct text *output, const struct expansions *expansions,
                                const struct field *field)
{
    struct arena *arena = output->arena;
    const struct type *type = field->type;
    const char *parameter = c_declaration(arena, type, "value");
    const char *arguments = "&value, sizeof value";
    switch (type->kind) {
    case TYPE_STRING:
    case TYPE_GROWING_STRING:
        parameter = "const char *value";
        arguments = "value, value ? strlen(value) : 0";
        break;
    case TYPE_RECORD:
    case TYPE_MAP:
    case TYPE_MESSAGE:
        parameter = arena_format(arena, "const %s *value", type->c_name);
        arguments = "value, sizeof *value";
        break;
    case TYPE_ARRAY:
        parameter = arena_format(arena, "const %s", parameter);
        arguments = arena_format(arena, "value, %u * sizeof *value", (unsigned)type->length);
        break;
    case TYPE_LIST:
        parameter = arena_format(arena, "const %s, size_t count",
                                 c_declaration(arena, type->element, "*items"));
        /* A count that is too large must not wrap around to a size that fits. */
        arguments = arena_format(arena, "items, (count > %u ? %u : count) * sizeof *items",
                                 (unsigned)type->length, (unsigned)type->length + 1);
        break;
    case TYPE_GROWING_LIST:
        parameter = arena_format(arena, "const %s, size_t count",
                                 c_declaration(arena, type->element, "*items"));
        arguments =
            "items,\n    count > SIZE_MAX / sizeof *items ? SIZE_MAX : count * sizeof *items";
        break;
    default:
        break;
    }
    const struct wrapper setter = {C_SET_GLOBAL, "ntl_status ",
                                   arena_format(arena, GATEWAY "%s", parameter),
                                   arena_format(arena, "return ntl_set_global(gateway, %u, %s);",
                                                (unsigned)field->declaration.index, arguments)};
    print_wrapper(output, expansions, &field->declaration, &setter);
}

void print_calls(struct text *output, const struct schema *schema,
                 const struct declaration *declaration)
{
    const struct expansions expansions = expansions_of(output->arena, schema, declaration);
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        if (c_role_applies(wrappers[i].role, declaration->kind)) {
            print_wrapper(output, &expansions, declaration, &wrappers[i]);
        }
    }
    for (size_t i = 0;
         declaration->kind == DECLARATION_GLOBALS && i < schema->globals->fields.count; i++) {
        print_global_setter(output, &expansions, schema->globals->fields.items[i]);
    }
}

void print_function_prototype(struct text *output, const struct host_function *function)
{
    const struct type *result = function->result;
    c_print_comment(output, function->declaration.doc);
    if (result && result->kind == TYPE_STRING) {
        text_append(output, "const char *");
    } else {
        text_print(output, "%s ", result ? result->c_name : "void");
    }
    text_print(output, "%s(ntl_context *context", function->declaration.c_name);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const struct type *type = function->parameters.items[i]->type;
        const char *name = function->parameters.items[i]->declaration.c_name;
        if (type->kind == TYPE_STRING || type->record || type->grows) {
            text_print(output, ", const %s *%s", type->c_name ? type->c_name : "char", name);
        } else {
            text_print(output, ", %s %s", type->c_name, name);
        }
    }
    text_line(output, ");");
}

void print_native_prototype(struct text *output, const struct handler *handler)
{
    const struct declaration *message = &handler->message->declaration;
    c_print_comment(output, handler->doc);
    text_line(output, "void %s(" CONTEXT ENTITY ", %s *self, %s%s *message);", handler->native_name,
              handler->component->declaration.c_name,
              message->index < BUILTIN_MESSAGE_COUNT ? "const " : "", message->c_name);
}
