/* usage: awkward_host FILE.json
 *
 * For awkward_text.sh. Prints each string of the file, then the name of each test of the schema and
 * what it prints. A zero byte ends each. */
#include <ntl/ntl.h>
#include <ntl/test.h>

#include <jansson.h>

#include <stdio.h>
#include <stdlib.h>

extern const ntl_schema Odd_schema;

static void print_json(json_t *value)
{
    if (json_is_string(value)) {
        printf("json %s%c", json_string_value(value), '\0');
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        print_json(json_array_get(value, i));
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        print_json(json_object_iter_value(at));
    }
}

static void print_line(void *user, const char *line, size_t length)
{
    (void)user;
    printf("print %.*s%c", (int)length, line, '\0');
}

int main(int count, char **arguments)
{
    json_t *description = count == 2 ? json_load_file(arguments[1], 0, NULL) : NULL;
    bool has_passed = description != NULL;
    print_json(description);
    json_decref(description);
    for (uint32_t i = 0; i < Odd_schema.test_count; i++) {
        printf("test %s%c", Odd_schema.tests[i].name, '\0');
        ntl_world_desc desc = {.schema = &Odd_schema, .print = print_line};
        has_passed &= ntl_run_test(&desc, i) == NTL_OK;
    }
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
