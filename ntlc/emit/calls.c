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
     "if (!event || event->schema != &$S || event->message != $N) {\n"
     "    return NULL;\n"
     "}\n"
     "return (const $T *)event->value;"},
    {C_CONTEXT_SEND, "ntl_status ", CONTEXT ENTITY ", $T *message",
     "return ntl_context_send(context, entity, $N, message, sizeof *message);"},
    {C_CONTEXT_BROADCAST, "ntl_status ", CONTEXT "ntl_families families, const $T *message",
     "return ntl_context_broadcast(context, families, $N, message, sizeof *message);"},
    {C_CONTEXT_POST, "ntl_timer ", CONTEXT ENTITY ", const $T *message",
     "return ntl_context_post(context, entity, $N, message, sizeof *message);"},
    {C_CONTEXT_DELAY, "ntl_timer ", CONTEXT ENTITY ", const $T *message, double seconds",
     "return ntl_context_delay(context, entity, $N, message, sizeof *message, seconds);"},
    {C_CONTEXT_EMIT, "ntl_status ", CONTEXT "const $T *message",
     "return ntl_context_emit(context, $N, message, sizeof *message);"},

    {C_VIEW, "const $T *", "const ntl_frame *frame, size_t *count",
     "if (!frame || frame->schema != &$S) {\n"
     "    *count = 0;\n"
     "    return NULL;\n"
     "}\n"
     "*count = frame->views[$I].count;\n"
     "return (const $T *)frame->views[$I].rows;"},

    {C_CONTEXT_GLOBALS, "$T *", "ntl_context *context",
     "return ($T *)ntl_context_globals(context);"},
    {C_FRAME_GLOBALS, "const $T *", "const ntl_frame *frame",
     "return frame && frame->schema == &$S ? (const $T *)frame->globals : NULL;"},
};

static const char *expand(struct arena *arena, const struct schema *schema,
                          const struct declaration *declaration, const char *pattern)
{
    struct text text = {.arena = arena};
    for (const char *mark; (mark = strchr(pattern, '$')) != NULL; pattern = mark + 2) {
        text_append_bytes(&text, pattern, (size_t)(mark - pattern));
        switch (mark[1]) {
        case 'T':
            text_append(&text, declaration->c_name);
            break;
        case 'N':
            text_append(&text, c_name(arena, declaration, C_ID));
            break;
        case 'I':
            text_print(&text, "%u", (unsigned)declaration->index);
            break;
        case 'S':
            text_append(&text, c_schema_name(arena, schema));
            break;
        default:
            text_append(&text, c_name(arena, declaration, C_INIT));
            break;
        }
    }
    text_append(&text, pattern);
    return text_string(&text);
}

static void print_wrapper(struct text *output, const char *result, const char *name,
                          const char *parameters, const char *body)
{
    enum {
        LINE_WIDTH = 100
    };
    size_t width = strlen("static inline ()") + strlen(result) + strlen(name) + strlen(parameters);
    text_open(output, "\nstatic inline %s%s(%s%s)\n{", result, name,
              width > LINE_WIDTH ? "\n    " : "", parameters);
    text_line(output, "%s", body);
    text_close(output, "}");
}

static void print_global_setter(struct text *output, const struct field *field)
{
    struct arena *arena = output->arena;
    const struct type *type = field->type;
    const char *parameter = c_declaration(arena, type, "value");
    const char *arguments = "&value, sizeof value";
    switch (type->kind) {
    case TYPE_STRING:
        parameter = "const char *value";
        arguments = "value, value ? strlen(value) : 0";
        break;
    case TYPE_RECORD:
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
    default:
        break;
    }
    print_wrapper(output, "ntl_status ", c_name(arena, &field->declaration, C_SET_GLOBAL),
                  arena_format(arena, GATEWAY "%s", parameter),
                  arena_format(arena, "return ntl_set_global(gateway, %u, %s);",
                               (unsigned)field->declaration.index, arguments));
}

void print_calls(struct text *output, const struct schema *schema,
                 const struct declaration *declaration)
{
    struct arena *arena = output->arena;
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        const struct wrapper *wrapper = &wrappers[i];
        if (c_role_applies(wrapper->role, declaration->kind)) {
            print_wrapper(output, expand(arena, schema, declaration, wrapper->result),
                          c_name(arena, declaration, wrapper->role),
                          expand(arena, schema, declaration, wrapper->parameters),
                          expand(arena, schema, declaration, wrapper->body));
        }
    }
    for (size_t i = 0;
         declaration->kind == DECLARATION_GLOBALS && i < schema->globals->fields.count; i++) {
        print_global_setter(output, schema->globals->fields.items[i]);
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
        if (type->kind == TYPE_STRING || type->kind == TYPE_RECORD) {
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
