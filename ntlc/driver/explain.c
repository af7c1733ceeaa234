#include "explain.h"

#include "pipes.h"

static const char *mode_of(const struct handler *handler, const struct verdict *verdicts)
{
    if (handler->native_name) {
        return "native";
    }
    if (!verdicts || verdicts[handler->index].obstacle) {
        return "in the VM";
    }
    return verdicts[handler->index].is_batched ? "compiled, batched" : "compiled";
}

static void print_step(const struct handler *handler, const struct verdict *verdicts,
                       struct text *output)
{
    text_print(output, "    %-4s %-10s %-20s %s", state_names[handler->state],
               priority_names[handler->priority], handler->component->declaration.name,
               mode_of(handler, verdicts));
}

/* What the prototype's own components join to the pipes of others. */
static size_t explain_joins(const struct prototype *prototype, const struct verdict *verdicts,
                            struct text *output)
{
    size_t count = 0;
    for (size_t i = 0; i < prototype->components.count; i++) {
        const handler_list *handlers = &prototype->components.items[i].component->handlers;
        for (size_t j = 0; j < handlers->count; j++) {
            if (handlers->items[j]->on) {
                text_print(output, "\n  %s on %s\n", handlers->items[j]->message->declaration.name,
                           handlers->items[j]->on);
                print_step(handlers->items[j], verdicts, output);
                count++;
            }
        }
    }
    return count;
}

static void explain_prototype(const struct prototype *prototype, const struct verdict *verdicts,
                              struct text *output)
{
    pipe_step_list steps = prototype_steps(output->arena, prototype);
    text_append(output, prototype->declaration.name);
    for (size_t i = 0; i < steps.count; i++) {
        const struct handler *handler = steps.items[i].handler;
        if (i == 0 || handler->message != steps.items[i - 1].handler->message) {
            text_print(output, "\n  %s", handler->message->declaration.name);
        }
        text_append(output, "\n");
        print_step(handler, verdicts, output);
        if (steps.items[i].child) {
            text_print(output, ", joined by the child %s", steps.items[i].child->name);
        }
    }
    size_t count = steps.count + explain_joins(prototype, verdicts, output);
    text_append(output, count ? "\n\n" : " handles nothing\n\n");
}

static void print_remark(struct remark remark, struct text *output)
{
    struct position position = source_position(remark.span.source, remark.span.start);
    text_print(output, "\n  %s:%u:%u: %s", remark.span.source->path, (unsigned)position.line,
               (unsigned)position.column, remark.text);
}

static const char *place_of(struct arena *arena, struct span span)
{
    return arena_format(arena, "%s:%u", span.source->path, (unsigned)span_line(span));
}

static void explain_extension(const struct extension *extension, struct text *output)
{
    struct arena *arena = output->arena;
    const char *mod = extension->span.source->mod;
    text_line(output, "%s: %s extends %s", place_of(arena, extension->span),
              mod ? arena_format(arena, "the mod '%s'", mod) : "the game",
              extension->declaration->name);
    for (size_t i = 0; i < extension->replacements.count; i++) {
        const struct replacement *value = &extension->replacements.items[i];
        text_line(output, "  %s: %s at %s wins over %s at %s", value->field,
                  span_quote(arena, value->later), place_of(arena, value->later),
                  span_quote(arena, value->earlier), place_of(arena, value->earlier));
    }
}

static void explain_indexes(const struct schema *schema, struct text *output)
{
    size_t length = output->length;
    for (size_t i = 0; i < schema->components.count; i++) {
        const struct record *component = schema->components.items[i];
        for (size_t j = 0; j < component->fields.count; j++) {
            const struct declaration *field = &component->fields.items[j]->declaration;
            if (component->fields.items[j]->is_indexed) {
                text_line(output, "%s: %s.%s has an index", place_of(output->arena, field->span),
                          component->declaration.name, field->name);
            }
        }
    }
    text_append(output, output->length > length ? "\n" : "");
}

static void explain_wait(const struct handler_wait *wait, struct text *output)
{
    struct text text = {.arena = output->arena};
    text_print(&text, "this %s keeps %s", wait->call, wait->kept.count ? "" : "nothing");
    for (size_t i = 0; i < wait->kept.count; i++) {
        text_print(&text, "%s%s", i ? ", " : "", wait->kept.items[i]);
    }
    print_remark((struct remark){wait->span, text_string(&text)}, output);
}

void explain_schema(const struct schema *schema, const struct verdict *verdicts,
                    struct text *output)
{
    for (size_t i = 0; i < schema->prototypes.count; i++) {
        if (schema->prototypes.items[i]->declaration.span.source) {
            explain_prototype(schema->prototypes.items[i], verdicts, output);
        }
    }
    for (size_t i = 0; i < schema->extensions.count; i++) {
        explain_extension(schema->extensions.items[i], output);
    }
    text_append(output, schema->extensions.count ? "\n" : "");
    explain_indexes(schema, output);
    size_t bodies = 0;
    size_t compiled = 0;
    for (size_t i = 0; i < schema->handlers.count; i++) {
        const struct handler *handler = schema->handlers.items[i];
        const struct verdict *verdict = verdicts ? &verdicts[i] : NULL;
        text_print(output, "%s:%u: %s handling %s%s%s: %s", handler->span.source->path,
                   (unsigned)span_line(handler->span), handler->component->declaration.name,
                   handler->message->declaration.name, handler->on ? " on " : "",
                   handler->on ? handler->on : "", mode_of(handler, verdicts));
        if (verdict && verdict->obstacle) {
            print_remark((struct remark){verdict->span, verdict->obstacle}, output);
        }
        for (size_t j = 0; j < handler->waits.count; j++) {
            explain_wait(&handler->waits.items[j], output);
        }
        for (size_t j = 0; verdict && j < verdict->remarks.count; j++) {
            print_remark(verdict->remarks.items[j], output);
        }
        text_append(output, "\n");
        bodies += !handler->native_name;
        compiled += !handler->native_name && verdict && !verdict->obstacle;
    }
    text_line(output, "%zu of %zu Lua handlers are compiled", compiled, bodies);
}
