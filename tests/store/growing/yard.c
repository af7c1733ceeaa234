#include "yard.h"

#include "depot.h"

#include <stdlib.h>

static void keep_entry(void *user, const ntl_log_entry *entry)
{
    journal_add(&((yard *)user)->log, entry);
}

static const char *script_of(yard *self, const char *source)
{
    struct memory_files *files = memory_files_create(self->arena);
    memory_files_add(self->arena, files, "yard.ntl", source, strlen(source));
    struct compiler_options options = {.input_path = "yard.ntl",
                                       .file_system = &files->file_system,
                                       .no_compile = true,
                                       .debug = true};
    struct compilation result = compile(self->arena, &options);
    if (result.diagnostics->error_count) {
        fail_msg("%s", report_of(result));
    }
    return text_string(&result.script);
}

static void close_world(yard *self)
{
    ntl_scene_free(self->scene);
    self->scene = NULL;
    ntl_world_destroy(self->world);
    self->world = NULL;
}

void restart(yard *self, const char *source)
{
    close_world(self);
    assert_int_equal(self->accounts.bytes, 0);
    journal_skip(&self->log);
    if (source) {
        const char *text = script_of(self, source);
        ntl_schema_close(self->desc.schema);
        OK(ntl_schema_open(&(ntl_schema_desc){.data = text, .size = strlen(text)},
                           &self->desc.schema));
    }
    self->world = ntl_world_create(&self->desc);
    assert_non_null(self->world);
    self->gateway = ntl_world_gateway(self->world);
}

int open_yard(void **state)
{
    yard *self = *state = calloc(1, sizeof *self);
    void *arena = NULL;
    if (!self || create_arena(&arena) != 0) {
        return 1;
    }
    self->arena = arena;
    journal_open(&self->log);
    self->desc = (ntl_world_desc){.schema = &Depot_schema,
                                  .threading = NTL_INLINE,
                                  .allocator = ledger_allocator(&self->accounts),
                                  .log = keep_entry,
                                  .user = self};
    restart(self, NULL);
    return 0;
}

int close_yard(void **state)
{
    yard *self = *state;
    close_world(self);
    ntl_schema_close(self->desc.schema);
    bool is_clean = journal_is_read(&self->log) && self->accounts.bytes == 0;
    journal_close(&self->log);
    destroy_arena(&(void *){self->arena});
    free(self);
    return !is_clean;
}

ntl_status reload(yard *self, const char *source, bool lossy)
{
    const char *text = script_of(self, source);
    return ntl_reload_with(self->gateway,
                           &(ntl_reload_desc){.data = text, .size = strlen(text), .lossy = lossy});
}

ntl_status try_scene(yard *self, const char *json)
{
    char *text = (char *)arena_copy(self->arena, json, strlen(json));
    for (char *quote = text; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    ntl_scene_free(self->scene);
    return ntl_scene_load_memory(self->gateway, text, strlen(text), NULL, &self->scene);
}

void load_scene(yard *self, const char *json)
{
    if (try_scene(self, json) != NTL_OK) {
        fail_msg("%s", ntl_gateway_error(self->gateway));
    }
}

void load_depot(yard *self)
{
    struct file_contents file =
        disk_file_system.read(&disk_file_system, self->arena, HERE "/depot.json");
    load_scene(self, arena_copy(self->arena, file.bytes, file.size));
}

ntl_entity find(const yard *self, const char *path)
{
    ntl_entity entity = ntl_scene_find(self->scene, path);
    assert_true(entity);
    return entity;
}

const char *dump(yard *self)
{
    ntl_buffer written;
    OK(ntl_scene_write_memory(self->gateway, &written, NULL));
    char *text = ARENA_NEW_ARRAY(self->arena, char, written.size + 1);
    size_t length = 0;
    bool is_quoted = false;
    for (const char *letter = written.data; *letter; letter++) {
        is_quoted ^= *letter == '"';
        if (is_quoted || (*letter != ' ' && *letter != '\n')) {
            text[length++] = (char)(*letter == '"' ? '\'' : *letter);
        }
    }
    text[length] = '\0';
    ntl_buffer_free(&written);
    return text;
}

struct text save_of(yard *self)
{
    ntl_buffer save;
    OK(ntl_save_memory(self->gateway, &save));
    struct text kept = {.arena = self->arena};
    text_append_bytes(&kept, save.data, save.size);
    ntl_buffer_free(&save);
    return kept;
}

uint64_t hash_of(const yard *self)
{
    uint64_t hash;
    OK(ntl_state_hash(self->gateway, &hash));
    return hash;
}

ntl_status load(yard *self, struct text save, bool lossy)
{
    return ntl_load_with(self->gateway,
                         &(ntl_load_desc){.data = save.bytes, .size = save.length, .lossy = lossy});
}

void send_named(yard *self, ntl_entity entity, const char *message)
{
    const ntl_schema *schema = ntl_gateway_schema(self->gateway);
    ntl_id id = ntl_find_id(schema, message);
    OK(ntl_send(self->gateway, entity, id, NULL, ntl_type_of(schema, id)->size));
}

void assert_has_at(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        print_error("%s:%d: this:\n%s\n", file, line, part);
        fail_msg("is not in:\n%.900s", text);
    }
}
