/* The limits of the language server, which inherits the caps. */
#include "cap.h"
#include "client.h"
#include "pattern.h"

static size_t diagnostics_for(struct client *client, struct pattern pattern, int count)
{
    type_text(client, "game.ntl", expand(client->arena, pattern, count));
    diagnostics_of(client, "game.ntl");
    return json_array_size(
        at(json_object_get(client->diagnostics, uri_of(client, "game.ntl")), "diagnostics"));
}

static void diagnostics_of_one_file(void **state)
{
    struct pattern wrong = {.step = ".const int C@ = true;\n"};
    initialize(*state, "{}");
    assert_int_equal(diagnostics_for(*state, wrong, 499), 499);
    assert_int_equal(diagnostics_for(*state, wrong, 20000), 500);
}

static void results_of_a_search(void **state)
{
    initialize(*state, "{}");
    assert_int_equal(diagnostics_for(*state, (struct pattern){.step = ".entity P@;\n"}, 1001), 0);
    assert_int_equal(json_array_size(request(*state, "workspace/symbol", parse("{'query': 'P'}"))),
                     1000);
}

static void the_size_of_a_document(void **state)
{
    enum {
        MOST = 16 * 1024 * 1024
    };
    struct client *client = *state;
    initialize(client, "{}");
    char *text = memset(arena_allocate(client->arena, MOST + 2), ' ', MOST);
    type_text(client, "game.ntl", text);
    assert_string_equal(diagnostics_of(client, "game.ntl"), "");
    text[MOST] = ' ';
    type_text(client, "game.ntl", text);
    diagnostics_of(client, "game.ntl");
    const json_t *published = json_object_get(client->diagnostics, uri_of(client, "game.ntl"));
    assert_contains(string_at(published, "diagnostics.0.message"), "limit of 16777216 bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(diagnostics_of_one_file),
        CLIENT_TEST(results_of_a_search),
        CLIENT_TEST(the_size_of_a_document),
    };
    renew_caps();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
