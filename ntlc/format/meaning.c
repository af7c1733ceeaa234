#include "meaning.h"

#include "lua_lexer.h"

#include <stdlib.h>
#include <string.h>

static void spell_span(struct text *text, struct span span)
{
    text_append_bytes(text, span.source->text + span.start, span.end - span.start);
    text_append(text, "\n");
}

static void spell_word(struct text *text, struct word word)
{
    text_line(text, "word %s, doc %s", word.text ? word.text : "-", word.doc ? word.doc : "-");
}

static void spell_words(struct text *text, word_list words)
{
    text_line(text, "%zu words", words.count);
    for (size_t i = 0; i < words.count; i++) {
        spell_word(text, words.items[i]);
    }
}

static void spell_items(struct text *text, item_list items);

static void spell_literal(struct text *text, const struct literal *literal)
{
    if (!literal) {
        return;
    }
    text_line(text, "literal %d %d %d %ju %a %s %zu", (int)literal->kind, literal->is_negated,
              literal->operation, (uintmax_t)literal->magnitude, literal->real,
              literal->text ? literal->text : "-", literal->elements.count);
    for (size_t i = 0; i < literal->elements.count; i++) {
        spell_literal(text, literal->elements.items[i]);
    }
    spell_items(text, literal->assignments);
}

static void spell_type(struct text *text, const struct type_syntax *type)
{
    if (!type) {
        return;
    }
    spell_word(text, type->name);
    spell_literal(text, type->capacity);
    text_line(text, "grows %d, %zu arguments", type->grows, type->arguments.count);
    for (size_t i = 0; i < type->arguments.count; i++) {
        spell_type(text, type->arguments.items[i]);
    }
    for (size_t i = 0; i < type->dimensions.count; i++) {
        text_line(text, "dimension %d", type->dimensions.items[i].is_list);
        spell_literal(text, type->dimensions.items[i].length);
    }
}

static void spell_items(struct text *text, item_list items)
{
    text_line(text, "%zu items", items.count);
    for (size_t i = 0; i < items.count; i++) {
        const struct item *item = items.items[i];
        if (item->key) {
            spell_literal(text, item->key);
        } else {
            spell_word(text, item->name);
        }
        spell_words(text, item->former_names);
        spell_literal(text, item->value);
        spell_type(text, item->type);
        spell_word(text, item->prototype);
        spell_items(text, item->items);
    }
}

/* Each token byte for byte, and the words of the comments between them. */
static void spell_lua(struct text *text, struct span rest)
{
    struct lua_token token;
    do {
        uint32_t gap = rest.start;
        token = lua_next_token(&rest);
        for (; gap < token.span.start; gap++) {
            if (!strchr(" \t\n\v\f", rest.source->text[gap])) {
                text_append_byte(text, rest.source->text[gap]);
            }
        }
        spell_span(text, token.span);
    } while (token.kind != LUA_TOKEN_EOF);
}

static void spell_block(struct text *text, const struct directive_block *block)
{
    text_line(text, "%zu directives", block->directives.count);
    for (size_t i = 0; i < block->directives.count; i++) {
        const struct directive *directive = block->directives.items[i];
        text_line(text, "%s %d %d, doc %s", directive_spelling(directive->kind),
                  (int)directive->extended, directive->is_transient,
                  directive->doc ? directive->doc : "-");
        spell_word(text, directive->name);
        spell_words(text, directive->former_names);
        spell_words(text, directive->references);
        spell_type(text, directive->type);
        spell_literal(text, directive->value);
        spell_items(text, directive->items);
        spell_block(text, &directive->block);
        if (directive->lua.source) {
            spell_lua(text, directive->lua);
        }
    }
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The comments are sorted, since one that documents a line may move above it. */
struct text spell_meaning(struct arena *arena, const struct syntax_file *file)
{
    struct text text = {.arena = arena};
    spell_block(&text, &file->block);
    const char **comments = ARENA_NEW_ARRAY(arena, const char *, file->comments.count + 1);
    for (size_t i = 0; i < file->comments.count; i++) {
        struct span comment = file->comments.items[i];
        while (is_blank(comment.source->text[comment.end - 1])) {
            comment.end--;
        }
        comments[i] = span_text(arena, comment);
    }
    qsort(comments, file->comments.count, sizeof *comments, compare_strings);
    for (size_t i = 0; i < file->comments.count; i++) {
        text_line(&text, "%s", comments[i]);
    }
    return text;
}
