#include "stage.h"

#include <stdlib.h>

void Arena_Spend(ntl_context *context, int32_t microseconds)
{
    ((stage *)ntl_context_user(context))->nanoseconds += (uint64_t)microseconds * 1000;
}

/* C may store, and fail with, bytes that no Lua could. */
void scrawl(ntl_context *context, ntl_entity entity, Arena_Mine *self, Arena_Rename *message)
{
    (void)entity;
    (void)message;
    memcpy(self->Name, "\xFF\xC3\"\xED\xA0\x80\xE2\x82", 9);
    ntl_context_fail(context, "\"\\\n\x01\x80");
}

static void log_to_journal(void *user, const ntl_log_entry *entry)
{
    journal_add(&((stage *)user)->log, entry);
}

void restart(stage *play)
{
    ntl_world_destroy(play->world);
    play->world = ntl_world_create(&play->desc);
    assert_non_null(play->world);
    play->gateway = ntl_world_gateway(play->world);
    play->knight = ntl_spawn(play->gateway, Arena_Knight_id);
    play->goblin = ntl_spawn(play->gateway, Arena_Goblin_id);
}

int open_stage(void **state)
{
    stage *play = *state = calloc(1, sizeof *play);
    if (!play) {
        return 1;
    }
    play->desc.schema = &Arena_schema;
    play->desc.allocator = ledger_allocator(&play->accounts);
    play->desc.log = log_to_journal;
    play->desc.user = play;
    play->nanoseconds = 12345;
    journal_open(&play->log);
    restart(play);
    return 0;
}

int close_stage(void **state)
{
    stage *play = *state;
    ntl_world_destroy(play->world);
    ntl_buffer_free(&play->text);
    int problems = !journal_is_read(&play->log) + (play->accounts.bytes != 0);
    journal_close(&play->log);
    free(play);
    return problems;
}

static uint64_t read_clock(void *user)
{
    return ((const stage *)user)->nanoseconds;
}

void start(stage *play, ntl_trace_desc desc)
{
    desc.clock = read_clock;
    desc.user = play;
    assert_ok(ntl_trace_start(play->gateway, &desc));
}

const char *read_trace(stage *play, ntl_trace_format format, const ntl_trace_filter *filter)
{
    ntl_buffer_free(&play->text);
    assert_ok(ntl_trace_write_memory(play->gateway, &play->text, format, filter));
    assert_int_equal(strlen(play->text.data), play->text.size);
    return play->text.data;
}

void strike(stage *play)
{
    Arena_send_Strike(play->gateway, play->knight, &(Arena_Strike){play->goblin});
}

size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    size_t length = strlen(part);
    for (; *text; text++) {
        count += *text == *part && strncmp(text, part, length) == 0;
    }
    return count;
}

void assert_has_at(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        fail_msg("%s:%d: this:\n%s\nis not in:\n%.900s", file, line, part, text);
    }
}
