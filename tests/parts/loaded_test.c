/* A part that was compiled for a reloaded world: what it holds, and that its code is right there.
 */
#include "built.h"
#include "compiler.h"

#include <ntl/description.h>
#include <ntl/generated.h>
#include <ntl/test.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

extern const ntl_handler ntlc_handlers[];
extern const size_t ntlc_handler_count;

static int open_live(void **state)
{
    return ntl_schema_open(&(ntl_schema_desc){.path = EDITED_SCRIPT, .built = &Pinned_schema},
                           (const ntl_schema **)state) != NTL_OK;
}

static int close_live(void **state)
{
    ntl_schema_close(*state);
    return 0;
}

static void pass_tests(const ntl_schema *schema)
{
    assert_int_equal(schema->test_count, 4);
    for (size_t i = 0; i < schema->test_count; i++) {
        assert_int_equal(ntl_run_test(&(ntl_world_desc){.schema = schema}, i), NTL_OK);
    }
}

static void the_vm_passes_the_tests(void **state)
{
    pass_tests(*state);
}

static void the_part_passes_them_too(void **state)
{
    const ntl_schema *live = *state;
    assert_int_equal(ntlc_handler_count, live->handler_count);
    for (size_t i = 0; i < ntlc_handler_count; i++) {
        ntl_handler *handler = (ntl_handler *)&live->handlers[i];
        ntl_handler code = ntlc_handlers[i];
        assert_int_equal(code.digest, handler->digest);
        assert_int_equal(code.component, handler->component);
        assert_int_equal(code.message, handler->message);
        assert_non_null(code.function);
        code.order = handler->order;
        code.file = handler->file;
        code.line = handler->line;
        *handler = code;
    }
    pass_tests(live);
}

static struct compilation compile_for(struct arena *arena, const ntl_schema *live, uint64_t digest)
{
    return compile(arena, &(struct compiler_options){.input_path = EDITED_SOURCE,
                                                     .live = live,
                                                     .digests = &digest,
                                                     .digest_count = 1});
}

static void check_choice(struct arena *arena, void *user)
{
    const ntl_schema *live = user;
    assert_int_equal(compile_for(arena, live, 1).parts.count, 0);

    /* A knight's pipe of Hit begins with the handler of Armor. */
    const ntl_component *health = &live->components[Pinned_Health_id - NTL_FIRST_COMPONENT];
    struct compilation hit = compile_for(arena, live, live->handlers[health->first_handler].digest);
    assert_int_equal(hit.parts.count, 1);
    assert_int_equal(hit.header.length + hit.source.length + hit.script.length, 0);
    const char *code = text_string(&hit.parts.items[0]);
    assert_non_null(strstr(code, "ntlc_handler_count = 2;"));
    assert_non_null(strstr(code, "Armor handles Hit"));
    assert_null(strstr(code, "Survey"));

    /* The globals are still large, since a removed field keeps its room. */
    struct compilation survey =
        compile_for(arena, live, live->handlers[health->first_handler + 1].digest);
    code = text_string(&survey.parts.items[0]);
    assert_non_null(strstr(code, "ntlc_handler_count = 1;"));
    assert_non_null(strstr(code, "ntl_body_note_globals"));
}

static void only_what_is_asked_for_is_compiled(void **state)
{
    assert_true(compiler_run(0, check_choice, *state));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_vm_passes_the_tests, open_live, close_live),
        cmocka_unit_test_setup_teardown(the_part_passes_them_too, open_live, close_live),
        cmocka_unit_test_setup_teardown(only_what_is_asked_for_is_compiled, open_live, close_live),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
