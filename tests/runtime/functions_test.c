/* Calls from Lua into the game's C. */
#include "scene.h"

void Lab_Ring(ntl_context *context)
{
    note(ntl_context_user(context), "ring");
}

int64_t Lab_Sum(ntl_context *context, int8_t a, int16_t b, int32_t c, int64_t d, uint8_t e,
                uint16_t f, uint32_t g)
{
    (void)context;
    return d + a + b + c + e + f + g;
}

uint64_t Lab_Flip(ntl_context *context, uint64_t bits)
{
    (void)context;
    return ~bits;
}

double Lab_Scale(ntl_context *context, float value, double factor, bool negated)
{
    (void)context;
    return (negated ? -value : value) * factor;
}

bool Lab_IsOdd(ntl_context *context, int32_t number)
{
    (void)context;
    return number % 2;
}

const char *Lab_Quote(ntl_context *context, const char *text)
{
    (void)context;
    return strcmp(text, "null") == 0 ? NULL : strcmp(text, "latin") == 0 ? "caf\xE9" : text;
}

ntl_vec3 Lab_Gather(ntl_context *context, ntl_vec2 a, ntl_vec3 b, ntl_vec4 c)
{
    (void)context;
    return (ntl_vec3){a.y, b.z, c.w};
}

ntl_entity Lab_Make(ntl_context *context, ntl_id kind)
{
    return ntl_context_spawn(context, kind, NULL, 0);
}

ntl_id Lab_KindOf(ntl_context *context, ntl_entity who)
{
    return ntl_context_prototype(context, who);
}

Lab_Mood Lab_Shift(ntl_context *context, Lab_Mood start, int32_t by)
{
    (void)context;
    return start + by;
}

Lab_Cell Lab_Step(ntl_context *context, const Lab_Cell *from)
{
    (void)context;
    return (Lab_Cell){from->X + 1, from->Temper};
}

int32_t Lab_Refuse(ntl_context *context, int32_t code)
{
    ntl_context_fail(context, "no, because of %d", code);
    ntl_context_fail(context, "only the first reason counts");
    return 1;
}

void Lab_Relay(ntl_context *context, ntl_entity target)
{
    Lab_context_send_Poke(context, target, NULL);
}

static ntl_entity spawn_phone(scene *stage)
{
    return ntl_spawn(stage->gateway, Lab_Phone_id);
}

static void scalars_cross_exactly(void **state)
{
    scene *stage = *state;
    Lab_send_CallScalars(stage->gateway, spawn_phone(stage), NULL);
    /* 2^60 + 2^31 + 2^15 + 2^7 - 3, which no double holds. */
    assert_trail(stage, "ring 1152921506754363517 -2 -7.5 true\tfalse");
}

static void vectors_entities_prototypes_and_structs_cross(void **state)
{
    scene *stage = *state;
    Lab_send_CallOthers(stage->gateway, spawn_phone(stage), NULL);
    assert_trail(stage, "2.0\t5.0\t9.0 4\ttrue true\ttrue 7\t8\t5");
}

static void a_string_result_is_copied_and_must_fit(void **state)
{
    scene *stage = *state;
    ntl_entity phone = spawn_phone(stage);
    Lab_send_CallQuote(stage->gateway, phone, &(Lab_CallQuote){"seventh"});
    Lab_send_CallQuote(stage->gateway, phone, &(Lab_CallQuote){"null"});
    assert_trail(stage, "<seventh> <>");
    Lab_send_CallQuote(stage->gateway, phone, &(Lab_CallQuote){"too long"});
    assert_logged(stage, NTL_LOG_FAULT, "8 bytes in the result of globals.Quote");
    Lab_send_CallQuote(stage->gateway, phone, &(Lab_CallQuote){"latin"});
    assert_logged(stage, NTL_LOG_FAULT, "not UTF-8");
    assert_trail(stage, "");
}

static void arguments_and_results_are_checked_like_fields(void **state)
{
    scene *stage = *state;
    ntl_entity phone = spawn_phone(stage);
    Lab_send_CallShift(stage->gateway, phone, &(Lab_CallShift){5});
    Lab_send_CallSum(stage->gateway, phone, &(Lab_CallSum){127});
    Lab_send_CallShift(stage->gateway, phone, &(Lab_CallShift){4});
    assert_logged(stage, NTL_LOG_FAULT, "not a member of Mood");
    Lab_send_CallSum(stage->gateway, phone, &(Lab_CallSum){128});
    assert_logged(stage, NTL_LOG_FAULT, "cannot store 128 in Sum.a");
    assert_trail(stage, "5 127");
}

static void a_failure_is_an_error_at_the_calling_line(void **state)
{
    scene *stage = *state;
    ntl_entity phone = spawn_phone(stage);
    Lab_send_CallRefuse(stage->gateway, phone, NULL);
    assert_trail(stage, "before");
    const journal_entry *entry = take_entry(stage, NTL_LOG_FAULT, "no, because of 7");
    REQUIRE(entry);
    assert_int_equal(entry->line, line_of("functions.ntl", "-- refused"));

    Lab_send_CatchRefuse(stage->gateway, phone, NULL);
    assert_trail(stage, "false\ttrue");
    assert_int_equal(counters_of(stage).faults, 1);
}

static void fail_when_poked(const handling *call)
{
    if (call->poke) {
        ntl_context_fail(call->context, "ouch");
    }
}

static void a_handler_that_fails_beneath_a_function_does_not_fail_it(void **state)
{
    scene *stage = *state;
    watch(stage, fail_when_poked);
    ntl_entity solo = spawn_solo(stage, 1);
    Lab_send_CallRelay(stage->gateway, spawn_phone(stage), &(Lab_CallRelay){solo});
    assert_trail(stage, "relayed");
    const journal_entry *entry = take_entry(stage, NTL_LOG_FAULT, "ouch");
    REQUIRE(entry);
    assert_string_equal(entry->component, "First");
    assert_int_equal(entry->line, line_of("lab.ntl", "first_poke"));
    assert_int_equal(entry->entity, solo);
}

int test_functions(void)
{
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(scalars_cross_exactly),
        BOTH_WAYS(vectors_entities_prototypes_and_structs_cross),
        BOTH_WAYS(a_string_result_is_copied_and_must_fit),
        BOTH_WAYS(arguments_and_results_are_checked_like_fields),
        BOTH_WAYS(a_failure_is_an_error_at_the_calling_line),
        BOTH_WAYS(a_handler_that_fails_beneath_a_function_does_not_fail_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
