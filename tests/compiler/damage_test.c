/* Damaged inputs. */
#include "fixture.h"

static void compile_damaged(struct arena *arena, void *files)
{
    struct compilation result = compile_files(arena, files);
    bool has_errors = strstr(report_of(result), "error: ") != NULL;
    assert_true(has_errors == (result.source.length == 0));
}

/* An editor compiles text in every state of completion. */
static void damaged_text_gives_errors_or_outputs(void **state)
{
    struct arena *arena = *state;
    const struct file_system *disk = &disk_file_system;
    struct file_contents whole = disk->read(disk, arena, GENERATED_DIRECTORY "/everything.ntl");
    struct file_contents common = disk->read(disk, arena, GENERATED_DIRECTORY "/common.ntl");
    assert_null(whole.problem);
    struct memory_files *files = memory_files_create(arena);
    memory_files_add(arena, files, "common.ntl", common.bytes, common.size);
    memory_files_add(arena, files, "./common.ntl", "", 0);
    for (size_t start = 0; start < whole.size; start += 11) {
        size_t end = start + 1 + start % 23;
        struct text text = {.arena = arena};
        text_append_bytes(&text, whole.bytes, start);
        if (start % 4 != 0 && end < whole.size) {
            text_append_bytes(&text, whole.bytes + end, whole.size - end);
        }
        memory_files_add(arena, files, "game.ntl", text_string(&text), text.length);
        assert_true(compiler_run(0, compile_damaged, files));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(damaged_text_gives_errors_or_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
