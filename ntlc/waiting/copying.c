/* Copying a source with its waiting functions rewritten, so that nothing changes its line. */
#include "lua_syntax.h"
#include "rewrite.h"
#include "waiting.h"

#include <stdarg.h>
#include <string.h>

void write_code(struct rewriter *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *code = arena_format_list(self->arena, format, arguments);
    va_end(arguments);
    text_print(self->output, " %s ", code);
}

void go_to_line_of(struct rewriter *self, uint32_t offset)
{
    while (self->output->line_count + 1 < source_line(self->source, offset)) {
        text_append_byte(self->output, '\n');
    }
}

void replace_tokens(struct rewriter *self, struct span span, const char *text)
{
    struct edit *edit = self->edits[span.start] = ARENA_NEW(self->arena, struct edit);
    *edit = (struct edit){span.end, .text = text};
}

void mark_place(struct rewriter *self, struct map *places, void *what)
{
    map_put(self->arena, places, offset_key(self->arena, self->source, self->output->length), what);
}

void write_tokens(struct rewriter *self, struct span span)
{
    struct span rest = span;
    for (struct span token = lua_next_span(&rest); token.start < token.end;
         token = lua_next_span(&rest)) {
        const struct edit *edit = self->edits[token.start];
        go_to_line_of(self, token.start);
        if (edit && edit->end <= span.end) {
            write_code(self, "%s", edit->text);
            rest.start = edit->end;
            continue;
        }
        if (token.start == span.start || strchr(" \t\n]", self->source->text[token.start - 1])) {
            text_append_byte(self->output, ' ');
        }
        text_append_bytes(self->output, self->source->text + token.start, token.end - token.start);
        if (self->bodies[token.end] && token.end < span.end) {
            write_waiting_body(self, self->bodies[token.end]->function);
            rest.start = self->bodies[token.end]->end;
        }
    }
}

static void rewrite_source(struct waiting_plan *plan, const struct source *source)
{
    struct rewriter self = {plan, plan->arena, source, .output = &plan->texts[source->index]};
    self.edits = ARENA_NEW_ARRAY(plan->arena, struct edit *, source->length + 1);
    self.bodies = ARENA_NEW_ARRAY(plan->arena, struct edit *, source->length + 1);
    for (size_t i = 0; i < plan->functions.count; i++) {
        struct span body = plan->functions.items[i]->source->body->span;
        if (body.source == source) {
            self.bodies[body.start] = ARENA_NEW(plan->arena, struct edit);
            *self.bodies[body.start] = (struct edit){body.end, NULL, plan->functions.items[i]};
        }
    }
    uint32_t copied = 0;
    for (uint32_t offset = 0; offset < source->length; offset++) {
        if (offset >= copied && self.bodies[offset]) {
            text_append_bytes(self.output, source->text + copied, offset - copied);
            write_waiting_body(&self, self.bodies[offset]->function);
            copied = self.bodies[offset]->end;
        }
    }
    text_append_bytes(self.output, source->text + copied, source->length - copied);
}

void rewrite_sources(struct waiting_plan *plan)
{
    plan->texts = ARENA_NEW_ARRAY(plan->arena, struct text, plan->schema->sources.count);
    for (size_t i = 0; i < plan->functions.count; i++) {
        const struct source *source = plan->functions.items[i]->source->span.source;
        if (!plan->texts[source->index].arena) {
            plan->texts[source->index].arena = plan->arena;
            rewrite_source(plan, source);
        }
    }
}

struct new_files {
    struct file_system base;
    const struct file_system *old;
    const struct waiting_plan *plan;
};

static const char *identify(const struct file_system *base, struct arena *arena, const char *path)
{
    const struct new_files *self = (const struct new_files *)base;
    return self->old->identify(self->old, arena, path);
}

static struct file_contents read_anew(const struct file_system *base, struct arena *arena,
                                      const char *path)
{
    const struct new_files *self = (const struct new_files *)base;
    const source_list *sources = &self->plan->schema->sources;
    for (size_t i = 0; i < sources->count; i++) {
        const struct text *text = &self->plan->texts[i];
        if (strcmp(sources->items[i]->path, path) == 0) {
            return text->arena ? (struct file_contents){.bytes = text_string(text),
                                                        text->length,
                                                        NULL,
                                                        true}
                               : (struct file_contents){.bytes = sources->items[i]->text,
                                                        sources->items[i]->length};
        }
    }
    return self->old->read(self->old, arena, path);
}

const struct file_system *rewritten_files(struct waiting_plan *plan,
                                          const struct file_system *files)
{
    struct new_files *self = ARENA_NEW(plan->arena, struct new_files);
    *self = (struct new_files){{identify, read_anew}, files, plan};
    return &self->base;
}
