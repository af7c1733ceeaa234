/* Running .test blocks, and where a world's output goes by default. */
#include "scene.h"

#include <stdio.h>
#include <unistd.h>

typedef struct capture {
    FILE *stream;
    FILE *file;
    int original;
} capture;

typedef struct outcome {
    int status;
    char output[1024];
    char errors[1024];
} outcome;

static capture begin_capture(FILE *stream)
{
    fflush(stream);
    capture begun = {stream, tmpfile(), dup(fileno(stream))};
    REQUIRE(begun.file && begun.original >= 0 && dup2(fileno(begun.file), fileno(stream)) >= 0);
    return begun;
}

static void end_capture(capture begun, char *text, size_t size)
{
    fflush(begun.stream);
    REQUIRE(dup2(begun.original, fileno(begun.stream)) >= 0);
    close(begun.original);
    rewind(begun.file);
    text[fread(text, 1, size - 1, begun.file)] = '\0';
    fclose(begun.file);
}

static outcome run_program(char **arguments)
{
    int count = 0;
    while (arguments[count]) {
        count++;
    }
    outcome result;
    capture output = begin_capture(stdout);
    capture errors = begin_capture(stderr);
    result.status = ntl_test_main((const ntl_schema *[]){&Lab_schema}, 1, count, arguments);
    end_capture(errors, result.errors, sizeof result.errors);
    end_capture(output, result.output, sizeof result.output);
    return result;
}

#define RUN(...) run_program((char *[]){"trials", __VA_ARGS__, NULL})

static size_t index_of(const char *name)
{
    size_t index = 0;
    while (index < Lab_schema.test_count && strcmp(Lab_schema.tests[index].name, name) != 0) {
        index++;
    }
    return index;
}

static void a_test_fails_by_its_own_error_or_a_handlers(void **state)
{
    scene *stage = *state;
    assert_ok(ntl_run_test(&stage->desc, index_of("good sums")));
    assert_ok(ntl_run_test(&stage->desc, index_of("good sums")));
    assert_ok(ntl_run_test(&stage->desc, index_of("good riddance")));

    assert_int_equal(ntl_run_test(&stage->desc, index_of("bad assertion")), NTL_FAILED);
    const journal_entry *entry = take_entry(stage, NTL_LOG_FAULT, "it is too early");
    REQUIRE(entry);
    assert_int_equal(entry->line, line_of("trials.ntl", "// asserts"));
    assert_int_equal(ntl_run_test(&stage->desc, index_of("bad handler")), NTL_FAILED);
    assert_logged(stage, NTL_LOG_FAULT, "Rogue.Small");

    assert_int_equal(ntl_run_test(&stage->desc, Lab_schema.test_count), NTL_INVALID);
    assert_int_equal(ntl_run_test(NULL, 0), NTL_INVALID);
    stage->desc.reserved[0] = 1;
    assert_int_equal(ntl_run_test(&stage->desc, 0), NTL_INVALID);
    assert_logged(stage, NTL_LOG_ERROR, "a reserved field");
}

static void the_program_reports_each_test(void **state)
{
    (void)state;
    outcome result = RUN("sums", "--inline", "riddance");
    assert_int_equal(result.status, 0);
    assert_string_equal(result.output,
                        "ok      good sums\nok      good riddance\n2 passed, 0 failed\n");
    assert_string_equal(result.errors, "");

    result = RUN("--inline");
    assert_int_equal(result.status, 1);
    assert_non_null(strstr(result.output, "FAILED  bad assertion (trials.ntl:"));
    assert_non_null(strstr(result.output, "3 passed, 2 failed\n"));
    assert_non_null(strstr(result.errors, "fault: it is too early\n"));
    assert_int_equal(RUN("no such test").status, 1);
}

static void the_program_lists_and_explains(void **state)
{
    (void)state;
    outcome result = RUN("--list", "bad");
    assert_int_equal(result.status, 0);
    assert_string_equal(result.output, "bad assertion\nbad handler\n");
    result = RUN("--help");
    assert_int_equal(result.status, 0);
    assert_non_null(strstr(result.output, "usage: trials"));

    result = RUN("--fast");
    assert_int_equal(result.status, 2);
    assert_non_null(strstr(result.errors, "--fast"));
    assert_int_equal(RUN("--seed").status, 2);
    assert_int_equal(RUN("--seed", "-1").status, 2);
    assert_int_equal(RUN("--seed", "18446744073709551616").status, 2);
}

static void the_seed_reaches_the_world_and_print_reaches_stdout(void **state)
{
    (void)state;
    outcome first = RUN("--seed", "1", "luck");
    outcome again = RUN("luck", "--seed", "1");
    outcome other = RUN("--seed", "2", "luck");
    assert_memory_equal(first.output, "drew ", 5);
    assert_string_equal(first.output, again.output);
    assert_string_not_equal(first.output, other.output);
}

int test_runner(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_test_fails_by_its_own_error_or_a_handlers),
        cmocka_unit_test(the_program_reports_each_test),
        cmocka_unit_test(the_program_lists_and_explains),
        cmocka_unit_test(the_seed_reaches_the_world_and_print_reaches_stdout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
