#include "theater.h"

#include <stdio.h>
#include <stdlib.h>

static void keep_entry(void *user, const ntl_log_entry *entry)
{
    journal_add(&((theater *)user)->log, entry);
}

static void keep_line(void *user, const char *line, size_t length)
{
    char *printed = ((theater *)user)->printed;
    size_t used = strlen(printed);
    snprintf(printed + used, PRINTED_BYTES - used, "%s%.*s", used ? "|" : "", (int)length, line);
    for (char *tab; (tab = strchr(printed, '\t'));) {
        *tab = ' ';
    }
}

void restart(theater *self, const ntl_schema *schema)
{
    ntl_world_destroy(self->world);
    ntl_schema_close(self->desc.schema);
    self->desc.schema = schema;
    self->printed[0] = '\0';
    self->world = ntl_world_create(&self->desc);
    assert_non_null(self->world);
    self->gateway = ntl_world_gateway(self->world);
}

void greet(theater *self)
{
    self->elder = ntl_spawn(self->gateway, Scenes_Host_id);
    assert_ok(Scenes_send_Greet(self->gateway, self->elder, &Scenes_Greet_default));
}

int open_theater(void **state)
{
    theater *self = *state = calloc(1, sizeof *self);
    void *arena = NULL;
    if (!self || create_arena(&arena) != 0) {
        return 1;
    }
    self->arena = arena;
    struct file_contents text = disk_file_system.read(&disk_file_system, arena, SCENES_PATH);
    self->original = self->source = arena_copy(arena, text.bytes, text.size);
    journal_open(&self->log);
    self->desc = (ntl_world_desc){.threading = NTL_INLINE,
                                  .allocator = ledger_allocator(&self->accounts),
                                  .log = keep_entry,
                                  .print = keep_line,
                                  .user = self};
    restart(self, &Scenes_schema);
    return 0;
}

int close_theater(void **state)
{
    theater *self = *state;
    ntl_world_destroy(self->world);
    ntl_schema_close(self->desc.schema);
    bool is_clean = journal_is_read(&self->log) && self->accounts.bytes == 0;
    journal_close(&self->log);
    destroy_arena(&(void *){self->arena});
    free(self);
    return !is_clean;
}

void edit(theater *self, const char *old, const char *new)
{
    const char *rest = self->source;
    const char *done = "";
    assert_non_null(strstr(rest, old));
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old)) {
        done = arena_format(self->arena, "%s%.*s%s", done, (int)(found - rest), rest, new);
    }
    self->source = arena_format(self->arena, "%s%s", done, rest);
}

const char *generate(theater *self)
{
    struct memory_files *files = memory_files_create(self->arena);
    memory_files_add(self->arena, files, "scenes.ntl", self->source, strlen(self->source));
    struct compilation result = compile(self->arena, &(struct compiler_options){
                                                         .input_path = "scenes.ntl",
                                                         .file_system = &files->file_system,
                                                         .no_compile = true,
                                                         .debug = true,
                                                     });
    if (result.diagnostics->error_count) {
        fail_msg("%s", report_of(result));
    }
    return text_string(&result.script);
}

const ntl_schema *open_edited(theater *self)
{
    const char *text = generate(self);
    const ntl_schema *schema = NULL;
    assert_ok(ntl_schema_open(&(ntl_schema_desc){.data = text, .size = strlen(text)}, &schema));
    return schema;
}

const char *take_printed(theater *self)
{
    const char *printed = arena_format(self->arena, "%s", self->printed);
    self->printed[0] = '\0';
    return printed;
}

static void read_count(ntl_context *context, void *count)
{
    *(size_t *)count = ntl_context_run_count(context);
}

size_t count_runs(theater *self)
{
    size_t count = 0;
    assert_ok(ntl_call(self->gateway, read_count, &count));
    return count;
}

uint64_t hash_of(theater *self)
{
    uint64_t hash = 0;
    assert_ok(ntl_state_hash(self->gateway, &hash));
    return hash;
}
