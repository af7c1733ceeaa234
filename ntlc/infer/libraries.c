/* Runs each library in rehearsal, and turns what it returns into known values. */
#include "allowance.h"
#include "characters.h"
#include "order.h"
#include "rehearsal.h"
#include "text.h"

#include <fenv.h>
#include <lauxlib.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEPTH = 100, /* Of tables and functions within each other; deeper ones are unknown. */
    STACK_PER_LEVEL = 8,
};

/* A place where the source changes before it is run. */
struct edit {
    uint32_t offset;
    const struct lua_function *function; /* It starts here; or else a `<const>` follows. */
};

/* Lua tells only on which line a function was defined, so each gets a line of its own. */
struct line_table {
    ARRAY(struct edit) edits;
    ARRAY(const struct lua_function *) functions; /* By line. */
};

struct harvest {
    const struct schema *schema;
    struct table_sets *sets;
    struct arena *arena;
    struct line_table *lines; /* By library. */
    struct known_library *libraries;
    size_t current;
    int failed_line; /* In the current library's edited source, or zero. */
    bool has_raised; /* The error came from a library's own assert or error. */
    bool joins_text; /* The current library has a `..`, or an earlier one has. */
    uint32_t table_count;
    struct map seen; /* By address. */
};

static void add_edit(struct harvest *harvest, struct edit edit)
{
    ARRAY_PUSH(harvest->arena, &harvest->lines[harvest->current].edits, edit);
}

/* Lua folds a <const> local away, and it would then be missing from the upvalues. */
static void edit_locals(struct harvest *harvest, const struct lua_function *function)
{
    for (size_t i = 0; i < function->locals.count; i++) {
        const struct lua_local *local = function->locals.items[i];
        if (local->attribute == LUA_ATTRIBUTE_CONST) {
            add_edit(harvest, (struct edit){.offset = local->span.end});
        }
    }
}

static void survey(const struct lua_visitor *visitor, const struct lua_expression *expression)
{
    struct harvest *harvest = visitor->user;
    harvest->joins_text |= expression->kind == LUA_EXPRESSION_BINARY &&
                           expression->as.binary.operation == LUA_OPERATOR_CONCATENATE;
    if (expression->kind == LUA_EXPRESSION_FUNCTION) {
        const struct lua_function *function = expression->as.function;
        add_edit(harvest, (struct edit){function->span.start, function});
        edit_locals(harvest, function);
    }
    lua_visit_expression_children(visitor, expression);
}

static int compare_edits(const void *first, const void *second)
{
    uint32_t left = ((const struct edit *)first)->offset;
    uint32_t right = ((const struct edit *)second)->offset;
    return COMPARE(left, right);
}

/* The offset past a `<const>` at `offset`; with a comment inside, it is left alone. */
static uint32_t skip_attribute(const char *text, uint32_t offset)
{
    size_t length = strspn(text + offset, " \t\n<const");
    return text[offset + length] == '>' ? offset + (uint32_t)length + 1 : offset;
}

static struct text edited_source(struct harvest *harvest, const struct lua_function *chunk)
{
    struct line_table *lines = &harvest->lines[harvest->current];
    edit_locals(harvest, chunk);
    lua_visit_block_children(&(struct lua_visitor){.expression = survey, .user = harvest},
                             chunk->body);
    if (lines->edits.count) {
        qsort(lines->edits.items, lines->edits.count, sizeof(struct edit), compare_edits);
    }
    const char *source = chunk->span.source->text;
    struct text text = {.arena = harvest->arena};
    uint32_t copied = chunk->span.start;
    for (size_t i = 0; i < lines->edits.count; i++) {
        struct edit edit = lines->edits.items[i];
        text_append_bytes(&text, source + copied, edit.offset - copied);
        text_append_byte(&text, '\n');
        copied = edit.function ? edit.offset : skip_attribute(source, edit.offset);
        while (lines->functions.count <= text.line_count) {
            ARRAY_PUSH(harvest->arena, &lines->functions, NULL);
        }
        if (edit.function) {
            lines->functions.items[text.line_count] = edit.function;
        }
    }
    text_append_bytes(&text, source + copied, chunk->span.end - copied);
    return text;
}

static struct known harvest_value(struct harvest *harvest, lua_State *lua, int depth);

static struct known unknown_value(void)
{
    return (struct known){.type = inferred_unknown()};
}

/* The tree of the Lua function on top of the stack, or NULL. */
static const struct lua_function *find_tree(const struct harvest *harvest, lua_State *lua)
{
    lua_Debug debug;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &debug);
    if (debug.source[0] != '#' || debug.linedefined < 1) {
        return NULL;
    }
    const struct line_table *lines = &harvest->lines[strtoul(debug.source + 1, NULL, 10)];
    size_t line = (size_t)debug.linedefined - 1;
    return line < lines->functions.count ? lines->functions.items[line] : NULL;
}

static void harvest_function(struct harvest *harvest, lua_State *lua, int depth,
                             struct known *known)
{
    const struct lua_function *function = find_tree(harvest, lua);
    if (!function) {
        return;
    }
    struct known *upvalues =
        ARENA_NEW_ARRAY(harvest->arena, struct known, function->upvalues.count);
    struct closure *closure = ARENA_NEW(harvest->arena, struct closure);
    *closure = (struct closure){.function = function, .upvalues = upvalues};
    struct known_table *token = ARENA_NEW(harvest->arena, struct known_table);
    *token = (struct known_table){.number = ++harvest->table_count, .function = closure};
    closure->alone = table_set_of(harvest->sets, (const struct known_table *[]){token}, 1);
    known->type = (struct inferred){.kinds = KIND_FUNCTION, .detail.closure = closure};
    for (size_t i = 0; i < function->upvalues.count; i++) {
        upvalues[i] = unknown_value();
        const char *name;
        for (int number = 1; (name = lua_getupvalue(lua, -1, number)) != NULL; number++) {
            if (strcmp(name, function->upvalues.items[i]->name) == 0) {
                upvalues[i] = harvest_value(harvest, lua, depth + 1);
            }
            lua_pop(lua, 1);
        }
    }
}

static int compare_entries(const void *first, const void *second)
{
    return known_compare_keys(&((const struct known_entry *)first)->key,
                              &((const struct known_entry *)second)->key);
}

/* False for a table with a key that compiled code could not look up. */
static bool collect_keys(struct harvest *harvest, lua_State *lua, struct known_table *table)
{
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_pop(lua, 1);
        struct known_entry entry = {.key = harvest_value(harvest, lua, MAX_DEPTH)};
        if (!(entry.key.type.kinds & (KIND_INTEGER | KIND_STRING | KIND_PROTOTYPE))) {
            lua_pop(lua, 1);
            return false;
        }
        ARRAY_PUSH(harvest->arena, &table->entries, entry);
    }
    if (table->entries.count) {
        qsort(table->entries.items, table->entries.count, sizeof(struct known_entry),
              compare_entries);
    }
    return true;
}

static void harvest_table(struct harvest *harvest, lua_State *lua, int depth, struct known *known)
{
    if (lua_getmetatable(lua, -1)) {
        lua_pop(lua, 1);
        return;
    }
    struct known_table *table = ARENA_NEW(harvest->arena, struct known_table);
    if (!collect_keys(harvest, lua, table)) {
        return;
    }
    table->number = ++harvest->table_count;
    table->length = (int64_t)lua_rawlen(lua, -1);
    const struct known_table *only = table;
    known->type = (struct inferred){.kinds = KIND_TABLE,
                                    .detail.tables = table_set_of(harvest->sets, &only, 1)};
    /* In the order of the keys, so that tables get the same numbers in every run. */
    for (size_t i = 0; i < table->entries.count; i++) {
        const struct known *key = &table->entries.items[i].key;
        if (key->type.kinds == KIND_INTEGER) {
            lua_pushinteger(lua, key->as.integer);
        } else if (key->type.kinds == KIND_STRING) {
            lua_pushlstring(lua, key->as.string.bytes, key->as.string.length);
        } else {
            lua_getglobal(lua, key->as.prototype->declaration.name);
        }
        lua_rawget(lua, -2);
        table->entries.items[i].value = harvest_value(harvest, lua, depth + 1);
        lua_pop(lua, 1);
    }
}

static struct known harvest_object(struct harvest *harvest, lua_State *lua, int depth)
{
    const struct known *identity = rehearsal_identify(lua, -1);
    if (identity || depth >= MAX_DEPTH) {
        return identity ? *identity : unknown_value();
    }
    const char *address = arena_format(harvest->arena, "%p", lua_topointer(lua, -1));
    struct known *known = map_get(&harvest->seen, address);
    if (!known) {
        known = ARENA_NEW(harvest->arena, struct known);
        *known = unknown_value();
        map_put(harvest->arena, &harvest->seen, address, known);
        if (lua_istable(lua, -1)) {
            harvest_table(harvest, lua, depth, known);
        } else if (lua_isfunction(lua, -1)) {
            harvest_function(harvest, lua, depth, known);
        }
    }
    return *known;
}

/* The value on top of the stack, which stays there. */
static struct known harvest_value(struct harvest *harvest, lua_State *lua, int depth)
{
    luaL_checkstack(lua, STACK_PER_LEVEL, NULL);
    struct lua_string string;
    switch (lua_type(lua, -1)) {
    case LUA_TNIL:
        return (struct known){.type = inferred_of(KIND_NIL)};
    case LUA_TBOOLEAN:
        return (struct known){.type = inferred_of(lua_toboolean(lua, -1) ? KIND_TRUE : KIND_FALSE)};
    case LUA_TNUMBER:
        return lua_isinteger(lua, -1) ? known_integer(lua_tointeger(lua, -1))
                                      : known_real(lua_tonumber(lua, -1));
    case LUA_TSTRING:
        /* The state never frees, so the bytes last as long as the arena. */
        string.bytes = lua_tolstring(lua, -1, &string.length);
        return known_string(string);
    default:
        return harvest_object(harvest, lua, depth);
    }
}

static int run_current(lua_State *lua)
{
    struct harvest *harvest = *(void **)lua_getextraspace(lua);
    const struct library *library = harvest->schema->libraries.items[harvest->current];
    struct text source = edited_source(harvest, library->chunk);
    const char *name = arena_format(harvest->arena, "#%zu", harvest->current);
    if (luaL_loadbufferx(lua, text_string(&source), source.length, name, "t") != LUA_OK) {
        return lua_error(lua);
    }
    allowance_renew(lua);
    lua_call(lua, 0, 1);
    harvest->libraries[harvest->current].value = harvest_value(harvest, lua, 0);
    lua_setglobal(lua, library->declaration.name);
    return 0;
}

/* The message handler. */
static int find_failed_line(lua_State *lua)
{
    struct harvest *harvest = *(void **)lua_getextraspace(lua);
    lua_Debug debug;
    harvest->has_raised = lua_getstack(lua, 1, &debug) && lua_getinfo(lua, "n", &debug) &&
                          debug.name && is_among(debug.name, "assert error ") &&
                          lua_getstack(lua, 2, &debug) && lua_getinfo(lua, "S", &debug) &&
                          debug.source[0] == '#';
    /* Each look costs as much as its level, and an endless recursion has very many. */
    for (int level = 0; level < MAX_DEPTH && lua_getstack(lua, level, &debug); level++) {
        lua_getinfo(lua, "Sl", &debug);
        if (debug.source[0] == '#' && strtoul(debug.source + 1, NULL, 10) == harvest->current) {
            harvest->failed_line = debug.currentline;
            break;
        }
    }
    return 1;
}

/* The text of a line of the edited source, as it was written. */
static struct span span_of_line(const struct line_table *lines, struct span chunk, int line)
{
    const char *text = chunk.source->text;
    uint32_t start = chunk.start;
    for (size_t edit = 0; line > 1 && start < chunk.end;) {
        bool is_edit = edit < lines->edits.count && lines->edits.items[edit].offset <= start;
        edit += is_edit;
        line -= is_edit || text[start++] == '\n';
    }
    start += (uint32_t)strspn(text + start, " \t");
    uint32_t end = start + (uint32_t)strcspn(text + start, "\n");
    return (struct span){chunk.source, start, end < chunk.end ? end : chunk.end};
}

/* Takes the error on top of the stack. */
static void note_failure(struct harvest *harvest, lua_State *lua, struct span chunk)
{
    struct known_library *library = &harvest->libraries[harvest->current];
    const char *message =
        lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "its error is no string";
    const char *rest = message[0] == '[' ? strstr(message, ": ") : NULL;
    message = rest ? rest + 2 : message;
    if (strcmp(message, "not enough memory") == 0) {
        library->obstacle = arena_format(
            harvest->arena, "it takes too much memory to load: all libraries together have %d MiB",
            REHEARSAL_MAX_BYTES >> 20);
    } else if (starts_with(message, "it ") && !harvest->has_raised) {
        library->obstacle = message;
    } else {
        library->obstacle = arena_format(harvest->arena, "ntlc cannot run it (%s)", message);
        if (harvest->failed_line > 0 && rehearsal_is_faithful(message)) {
            library->failure = message;
            library->place =
                span_of_line(&harvest->lines[harvest->current], chunk, harvest->failed_line);
        }
    }
}

const struct known_library *know_libraries(const struct schema *schema, struct table_sets *sets)
{
    struct arena *arena = sets->arena;
    size_t count = schema->libraries.count;
    struct harvest harvest = {.schema = schema,
                              .sets = sets,
                              .arena = arena,
                              .lines = ARENA_NEW_ARRAY(arena, struct line_table, count),
                              .libraries = ARENA_NEW_ARRAY(arena, struct known_library, count)};
    lua_State *lua = count ? rehearsal_open(schema, arena) : NULL;
    feclearexcept(FE_INVALID);
    for (; harvest.current < count; harvest.current++) {
        struct known_library *library = &harvest.libraries[harvest.current];
        library->obstacle = "ntlc cannot run it";
        const struct lua_function *chunk = schema->libraries.items[harvest.current]->chunk;
        if (lua && chunk && !chunk->is_mended) {
            lua_settop(lua, 0);
            lua_pushcfunction(lua, find_failed_line);
            lua_pushcfunction(lua, run_current);
            *(void **)lua_getextraspace(lua) = &harvest;
            harvest.failed_line = 0;
            library->obstacle = NULL;
            if (lua_pcall(lua, 0, 0, 1) != LUA_OK) {
                note_failure(&harvest, lua, chunk->span);
            }
            /* `..` shows the sign of a NaN here and hides it in a world, and has no hook. */
            if (harvest.joins_text && fetestexcept(FE_INVALID)) {
                library->obstacle = "it may join a NaN to text as it loads";
                library->failure = NULL;
            }
        }
        if (library->obstacle) {
            library->value = unknown_value();
        }
    }
    return harvest.libraries;
}
