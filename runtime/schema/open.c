/* From the bytes of a game.lua to a schema. Lua parses the text, in a state that has no libraries.
 */
#include "base/files.h"
#include "base/log.h"
#include "base/memory.h"
#include "schema/code.h"
#include "schema/declarations.h"
#include "schema/first_format.h"
#include "schema/lua_abi.h"
#include "schema/seal.h"
#include "schema/types.h"

#include <lauxlib.h>

enum {
    FIRST_FORMAT = 1,
    FORMAT = 2,
    /* Of Lua's memory for each byte of plain data, such as `{},`; and besides that. */
    MOST_BYTES_PER_BYTE = 64,
    SPARE_BYTES = 1024 * 1024,
    /* How often the reader may look at one value. */
    MOST_PASSES = 4
};

/* The VM has no use for what comes before this. */
#define CODE_START "\nreturn {\nformat = "

typedef struct opening {
    ntl_schema_reader reader;
    const char *text;
    size_t size;
    const ntl_schema *first; /* for the first format; NULL to refuse that */
    uint64_t lua_bytes_left;
    bool is_capped;
} opening;

static void *reallocate(void *user, void *block, size_t old_size, size_t size)
{
    opening *own = user;
    const ntl_allocator *allocator = &own->reader.opened->allocator;
    old_size = block ? old_size : 0;
    if (size > own->lua_bytes_left + old_size) {
        own->is_capped = true;
        return NULL;
    }
    void *moved =
        block || size ? allocator->reallocate(allocator->user, block, old_size, size) : NULL;
    if (moved || !size) {
        own->lua_bytes_left = own->lua_bytes_left + old_size - size;
    }
    return moved;
}

/* Plain data has no loop, and so no more instructions than it has bytes. */
static void stop_running(lua_State *lua, lua_Debug *where)
{
    (void)where;
    lua_pushnil(lua);
    lua_error(lua);
}

static void push_data(ntl_schema_reader *reader, const char *text, size_t size)
{
    lua_State *lua = reader->lua;
    int result = luaL_loadbufferx(lua, text, size, "=", "t");
    if (result == LUA_ERRMEM) {
        ntl_reader_fail(reader, NTL_NO_MEMORY, "%s", ntl_status_text(NTL_NO_MEMORY));
    }
    ntl_reader_expect(reader, result == LUA_OK);
    lua_sethook(lua, stop_running, LUA_MASKCOUNT, (int)size);
    lua_call(lua, 0, 1);
    lua_sethook(lua, NULL, 0, 0);
}

static void keep_text(opening *own)
{
    ntl_schema_reader *reader = &own->reader;
    char *text = ntl_reader_allocate(reader, 1, own->size + 1);
    reader->status = ntl_unseal(own->text, own->size, text, &reader->schema->digest, reader->error);
    if (reader->status != NTL_OK) {
        lua_error(reader->lua);
    }
    reader->opened->text = text;
    reader->opened->text_size = strlen(text);
}

static int read_all(lua_State *lua)
{
    opening *own = lua_touserdata(lua, 1);
    ntl_schema_reader *reader = &own->reader;
    keep_text(own);
    lua_settop(lua, 0);
    for (int table = NTL_KNOWN_TYPES; table <= NTL_KNOWN_MEMBERS; table++) {
        lua_newtable(lua);
    }
    ntl_know_simple_types(reader);
    const char **code = ntl_reader_allocate(reader, 1, sizeof *code);
    *code = reader->opened->text;
    push_data(reader, *code, reader->opened->text_size);
    own->lua_bytes_left = INT64_MAX;
    uint64_t format = ntl_reader_bits(reader, "format");
    if (format == FIRST_FORMAT && own->first) {
        ntl_read_first_format(reader, own->first);
    } else if (format == FORMAT) {
        *code = strstr(*code, CODE_START);
        ntl_reader_expect(reader, *code && ntl_reader_push(reader, "schema") == LUA_TTABLE);
        ntl_read_declarations(reader);
        ntl_read_code(reader);
    } else {
        ntl_reader_fail(reader, NTL_MISMATCH, "it is from another release of ntlc");
    }
    reader->schema->script_pieces = code;
    reader->schema->script_piece_count = 1;
    return 0;
}

static ntl_status run_reader(opening *own)
{
    ntl_schema_reader *reader = &own->reader;
    const char *mismatch;
    reader->lua = ntl_vm_new_state(reallocate, own, &mismatch);
    if (!reader->lua) {
        return mismatch
                   ? ntl_note(reader->error, NTL_FAILED, "cannot start Lua: %s", mismatch)
                   : ntl_note(reader->error, NTL_NO_MEMORY, "%s", ntl_status_text(NTL_NO_MEMORY));
    }
    lua_gc(reader->lua, LUA_GCSTOP);
    lua_pushcfunction(reader->lua, read_all);
    lua_pushlightuserdata(reader->lua, own);
    int result = lua_pcall(reader->lua, 1, 0, 0);
    lua_close(reader->lua);
    if (result == LUA_ERRMEM && !own->is_capped) {
        return ntl_note(reader->error, NTL_NO_MEMORY, "%s", ntl_status_text(NTL_NO_MEMORY));
    }
    return result != LUA_OK && reader->status == NTL_OK
               ? ntl_note(reader->error, NTL_DAMAGED, "its description is damaged; run ntlc again")
               : reader->status;
}

/* `model` has what the new one is opened with. */
static ntl_status open_text(opening *own, const ntl_opened *model, const ntl_schema *previous,
                            const ntl_schema **schema, char *error)
{
    static const ntl_schema none = {0};
    *schema = NULL;
    if (own->size > NTL_MAX_SCRIPT_BYTES) {
        return ntl_note(error, NTL_LIMIT, "it is larger than the limit of %d bytes",
                        NTL_MAX_SCRIPT_BYTES);
    }
    ntl_opened *opened = ntl_allocate(&model->allocator, sizeof *opened);
    if (!opened) {
        return ntl_note(error, NTL_NO_MEMORY, "%s", ntl_status_text(NTL_NO_MEMORY));
    }
    *opened = *model;
    opened->schema =
        (ntl_schema){.abi_version = NTL_ABI_VERSION, .built = model->built, .opened = opened};
    own->lua_bytes_left = (uint64_t)own->size * MOST_BYTES_PER_BYTE + SPARE_BYTES;
    own->reader = (ntl_schema_reader){.opened = opened,
                                      .schema = &opened->schema,
                                      .previous = previous ? previous : &none,
                                      .built = opened->built ? opened->built : &none,
                                      .values_left = MOST_PASSES * own->size,
                                      .error = error};
    ntl_status status = run_reader(own);
    if (status == NTL_OK) {
        *schema = &opened->schema;
    } else {
        ntl_opened_release(opened);
    }
    return status;
}

ntl_status ntl_schema_open_next(const ntl_schema *first, const ntl_schema *previous,
                                const char *text, size_t size, bool from_log,
                                ntl_allocator allocator, const ntl_schema **schema, char *error)
{
    ntl_opened model = {.built = ntl_built_schema(first),
                        .compiled = first,
                        .references = 1,
                        .allocator = allocator};
    if (first->opened) {
        model.compiled = first->opened->compiled;
        model.natives = first->opened->natives;
        model.native_count = first->opened->native_count;
    }
    opening own = {.text = text, .size = size, .first = from_log ? first : NULL};
    return open_text(&own, &model, previous, schema, error);
}

static const char *find_problem(const ntl_schema_desc *desc, const ntl_schema **schema)
{
    if (!desc || !schema) {
        return "the descriptor or the result is NULL";
    }
    if (!desc->path == !desc->data) {
        return "give either a path or data";
    }
    if (desc->built && (desc->built->abi_version != NTL_ABI_VERSION || desc->built->opened)) {
        return "`built` is no generated schema of this release";
    }
    if (desc->compiled &&
        (desc->built || desc->compiled->abi_version != NTL_ABI_VERSION || desc->compiled->opened)) {
        return "`compiled` is no generated schema of this release, or comes with `built`";
    }
    for (size_t i = 0; i < desc->native_count; i++) {
        if (!desc->natives || !desc->natives[i].name) {
            return "a native has no name";
        }
    }
    return ntl_is_zeroed(desc->reserved, sizeof desc->reserved) ? NULL : "a reserved field is set";
}

ntl_status ntl_schema_open(const ntl_schema_desc *desc, const ntl_schema **schema)
{
    ntl_logger logger = desc ? (ntl_logger){desc->log, desc->user} : (ntl_logger){0};
    if (schema) {
        *schema = NULL;
    }
    const char *problem = find_problem(desc, schema);
    if (problem) {
        ntl_log(&logger, NTL_LOG_ERROR, "%s: %s", __func__, problem);
        return NTL_INVALID;
    }
    char error[NTL_ERROR_BYTES];
    ntl_opened model = {.built = desc->built,
                        .compiled = desc->built ? desc->built : desc->compiled,
                        .natives = desc->natives,
                        .native_count = desc->native_count,
                        .allocator = ntl_choose_allocator(desc->allocator)};
    ntl_buffer file = {.allocator = model.allocator};
    ntl_status status =
        desc->path ? ntl_read_whole_file(desc->path, NTL_MAX_SCRIPT_BYTES, &file, error) : NTL_OK;
    if (status != NTL_OK) {
        ntl_log(&logger, NTL_LOG_ERROR, "%s: %s", __func__, error);
        return status;
    }
    opening own = {.text = desc->path ? file.data : desc->data,
                   .size = desc->path ? file.size : desc->size};
    status = open_text(&own, &model, desc->built, schema, error);
    ntl_buffer_free(&file);
    if (status != NTL_OK) {
        ntl_log(&logger, NTL_LOG_ERROR, "%s: cannot open %.300s: %s", __func__,
                desc->path ? desc->path : "the text", error);
    }
    return status;
}

void ntl_schema_close(const ntl_schema *schema)
{
    if (schema && schema->opened) {
        ntl_opened_release((ntl_opened *)schema->opened);
    }
}

const ntl_schema *ntl_schema_retain(const ntl_schema *schema)
{
    if (schema && schema->opened && schema->opened->references) {
        ((ntl_opened *)schema->opened)->references++;
    }
    return schema;
}

void ntl_schema_release(const ntl_schema *schema)
{
    ntl_opened *opened = schema ? (ntl_opened *)schema->opened : NULL;
    if (opened && opened->references && --opened->references == 0) {
        ntl_opened_release(opened);
    }
}
