/* A run outlasts most edits, through a reload and through a save of an earlier build. */
#include "theater.h"

/* Up to two pieces, each with what takes its place. */
typedef struct change {
    const char *pieces[4];
    const char *printed; /* by the rest of the run, which hears no reply */
} change;

static const change harmless[] = {
    {{"self.Visits + visits", "self.Visits + 2 * visits"}, "hello|rain nil 3 Potion calm 2 2"},
    {{"local visits = 3", "local visits = 4 print('new')"}, "hello|rain nil 3 Potion calm 2 2"},
    {{"wait(1)", "wait(50)", "Reply, 10", "Reply, 5"}, "hello|rain nil 3 Potion calm 2 2"},
    {{"\"hello\"", "\"welcome\""}, "welcome|rain nil 3 Potion calm 2 2"},
    {{"\"calm\"", "\"angry\""}, "hello|rain nil 3 Potion calm 2 2"},
    {{"gift:name(), notes.mood, #notes.steps, ", ""}, "hello|rain nil 3 2"},
    {{"local visits = 3", "", "local _early", "local visits = 9 local _early"},
     "hello|rain nil 3 Potion calm 2 2"},
    {{"Talk.say(Talk.Lines[1])", "if self.Visits == 0 then Talk.say(Talk.Lines[1]) end"},
     "hello|rain nil 3 Potion calm 2 2"},
    {{".field int32 Spare;", ".field double Extra = 1.5;", "msg.Topic", "msg.Topic, msg.Extra"},
     "hello|rain 1.5 nil 3 Potion calm 2 2"},
    {{"Potion", "Elixir", ".entity Elixir", ".entity Elixir .was Potion"},
     "hello|rain nil 3 Elixir calm 2 2"},
    {{"] Route", "] Path .was Route", "self.Route", "self.Path"},
     "hello|rain nil 3 Potion calm 2 2"},
    {{"    .handler Greet\n", ".handler Greet { .body { } } .handler Other { .body { wait() } }\n"
                              ".handler Greet\n"},
     "hello|rain nil 3 Potion calm 2 2"},
};

static const change fatal[] = {
    {.pieces = {"local reply =", "wait() local reply ="}},
    {.pieces = {"print(line.text)", "wait() print(line.text)"}},
    {.pieces = {"wait(1)", "await(Other)"}},
    {.pieces = {"Talk.say", "Talk.speak"}},
    {.pieces = {"local visits = 3", "local visits = '3'", "+ visits", "+ #visits"}},
    {.pieces = {"msg.Topic", "_early"}},
    {.pieces = {"mood = \"calm\"", "mood = \"calm\", volume = 1"}},
    {.pieces = {"{ 1, 2 }", "{ 'a' }"}},
    {.pieces = {"Lines", "Texts"}},
    {.pieces = {"Potion", "Elixir"}},
    {.pieces = {"Talk.Lines[1]", "Talk.Lines[2]"}},
    {.pieces = {".handler Greet", ".handler Other", "msg.Topic", "1"}},
};

static void apply(theater *self, const change *own, bool is_told)
{
    self->source = self->original;
    for (size_t i = 0; i < COUNT_OF(own->pieces) && own->pieces[i]; i += 2) {
        edit(self, own->pieces[i], own->pieces[i + 1]);
    }
    if (is_told) {
        edit(self, ".field int32 Visits;",
             ".field int32 Visits; .handler Interrupted { .body { print('told', self.Visits) } }"
             ".handler Loaded { .body { print('loaded') } }");
    }
}

static const char *finish(theater *self)
{
    ntl_tick(self->gateway, 1);
    ntl_tick(self->gateway, 10);
    assert_int_equal(count_runs(self), 0);
    return take_printed(self);
}

static void begin(theater *self)
{
    restart(self, &Scenes_schema);
    greet(self);
}

static void reload(theater *self)
{
    const char *text = generate(self);
    assert_ok(ntl_reload_memory(self->gateway, text, strlen(text)));
}

/* Leaves a new world of the edited source. */
static ntl_status load_in_new_build(theater *self, bool lossy)
{
    ntl_buffer save = {0};
    assert_ok(ntl_save_memory(self->gateway, &save));
    restart(self, open_edited(self));
    ntl_status status = ntl_load_with(
        self->gateway, &(ntl_load_desc){.data = save.data, .size = save.size, .lossy = lossy});
    ntl_buffer_free(&save);
    return status;
}

static void other_edits_keep_a_run(void **state)
{
    theater *self = *state;
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        apply(self, &harmless[i], false);
        begin(self);
        reload(self);
        assert_string_equal(finish(self), harmless[i].printed);
        begin(self);
        assert_ok(load_in_new_build(self, false));
        assert_string_equal(finish(self), harmless[i].printed);
    }
}

static void begin_with_members(theater *self)
{
    self->source = self->original;
    edit(self, ".entity Potion;",
         ".entity Potion; .enum Slot { Head, Hand, Foot }"
         ".message Kit { .field Cell[Slot] Worn = { Hand = { X = 3 } }; }"
         ".entity Knight { .components { Gear } }"
         ".component Gear {"
         "    .field Cell[Slot] Worn = { Hand = { X = 1 } };"
         "    .field map<Slot, Cell> Spare = { Head = { X = 9 }, Hand = { X = 2 } };"
         "    .handler Spawned { .body {"
         "        local kit = Kit {}"
         "        local a, b, c = self.Worn[Slot.Hand], self.Spare[Slot.Hand], kit.Worn[Slot.Hand]"
         "        wait(1)"
         "        print(a.X, b.X, c.X, kit.Worn[Slot.Hand].X) } } }");
    restart(self, open_edited(self));
    ntl_spawn(self->gateway, ntl_find_id(self->desc.schema, "Knight"));
}

static void a_kept_item_follows_its_enums_member(void **state)
{
    static const change changes[] = {
        {{"Head, Hand, Foot", "Foot, Head, Hand"}, "1 2 3 3"},
        {{"Hand", "Arm", "Head, Arm, Foot", "Arm .was Hand, Head, Foot"}, "1 2 3 3"},
    };
    theater *self = *state;
    for (size_t i = 0; i < 2 * COUNT_OF(changes); i++) {
        const change *own = &changes[i / 2];
        begin_with_members(self);
        for (size_t j = 0; j < COUNT_OF(own->pieces) && own->pieces[j]; j += 2) {
            edit(self, own->pieces[j], own->pieces[j + 1]);
        }
        if (i % 2) {
            reload(self);
        } else {
            assert_ok(load_in_new_build(self, false));
        }
        assert_string_equal(finish(self), own->printed);
    }
}

static void a_run_that_does_not_fit_is_interrupted(void **state)
{
    theater *self = *state;
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        apply(self, &fatal[i], true);
        begin(self);
        reload(self);
        assert_string_equal(finish(self), "told 0");
        begin(self);
        assert_ok(load_in_new_build(self, false));
        assert_string_equal(finish(self), "told 0|loaded");
    }
}

static void untold_it_is_lost_data_or_is_logged(void **state)
{
    theater *self = *state;
    apply(self, &fatal[0], false);
    begin(self);
    reload(self);
    assert_logged(self, NTL_LOG_WARNING, "the reload ends 1 waiting run of Elder");
    assert_string_equal(finish(self), "");

    begin(self);
    assert_int_equal(load_in_new_build(self, false), NTL_WOULD_LOSE);
    assert_logged(self, NTL_LOG_WARNING,
                  "component Elder has no handler for Interrupted, and that for Greet cannot go "
                  "on: it or a function that it calls has other waits");
    journal_skip(&self->log);
    begin(self);
    assert_ok(load_in_new_build(self, true));
    assert_logged(self, NTL_LOG_WARNING, "(1 run)");
    assert_string_equal(finish(self), "");
}

static void a_build_without_any_wait_is_told_too(void **state)
{
    theater *self = *state;
    apply(self, &(change){.pieces = {"await(Reply,", "select(1,", "wait(1)", ""}}, true);
    edit(self, "reply and reply.Yes", "reply");
    begin(self);
    assert_ok(load_in_new_build(self, false));
    assert_string_equal(finish(self), "told 0|loaded");
}

static void calls_through_values_are_told_apart(void **state)
{
    theater *self = *state;
    edit(self, "return Talk",
         "function Talk.run(job) return job() end "
         "Talk.Jobs = { function(n) wait(1) print(n) end, function(n) wait(1) print(-n) end } "
         "return Talk");
    edit(self, ".field int32 Visits;",
         ".field int32 Visits;"
         ".handler Other { .body { local function job() wait() wait() end Talk.run(job) } }"
         ".handler Spawned { .body { local function job() local n = self.Visits + 7 wait(1) "
         "return n end Talk.Jobs[self.Visits % 2 + 1](Talk.run(job)) } }");
    restart(self, open_edited(self));
    ntl_spawn(self->gateway, Scenes_Host_id);
    assert_ok(load_in_new_build(self, false));
    assert_string_equal(finish(self), "7");
}

static void an_await_follows_its_message(void **state)
{
    theater *self = *state;
    apply(self,
          &(change){.pieces = {"Reply", "Answer", ".message Answer", ".message Answer .was Reply"}},
          true);
    begin(self);
    ntl_tick(self->gateway, 1);
    assert_ok(load_in_new_build(self, false));
    ntl_send(self->gateway, self->elder, ntl_find_id(self->desc.schema, "Answer"),
             &Scenes_Reply_default, sizeof(Scenes_Reply));
    assert_string_equal(take_printed(self), "loaded|rain false 3 Potion calm 2 2");

    apply(self, &(change){.pieces = {"await(Reply, 10)", "await(Other, 10)", "reply.Yes", "1"}},
          true);
    begin(self);
    ntl_tick(self->gateway, 1);
    reload(self);
    assert_string_equal(finish(self), "hello|told 0");
}

/* The handler is in the VM until the edit is taken back. */
static void a_run_goes_from_compiled_code_to_the_vm_and_back(void **state)
{
    theater *self = *state;
    ntl_reload_report report;
    begin(self);
    apply(self, &harmless[0], false);
    reload(self);
    assert_ok(ntl_read_reload_report(self->gateway, &report));
    assert_int_equal(report.displaced_handlers, 1);
    ntl_tick(self->gateway, 1);
    self->source = self->original;
    reload(self);
    assert_ok(ntl_read_reload_report(self->gateway, &report));
    assert_int_equal(report.displaced_handlers, 0);
    Scenes_send_Reply(self->gateway, self->elder, &(Scenes_Reply){true});
    assert_string_equal(take_printed(self), "hello|rain true 3 Potion calm 2 2");
}

/* Compiled code has folded its own 3 and "calm" wherever it could. */
static void compiled_code_takes_the_values_of_another_build(void **state)
{
    theater *self = *state;
    ntl_buffer save = {0};
    apply(self, &(change){.pieces = {"visits = 3", "visits = -70000", "\"calm\"", "\"wild\""}},
          false);
    restart(self, open_edited(self));
    self->elder = ntl_spawn(self->gateway, ntl_find_id(self->desc.schema, "Host"));
    ntl_send(self->gateway, self->elder, ntl_find_id(self->desc.schema, "Greet"),
             &Scenes_Greet_default, sizeof(Scenes_Greet));
    assert_ok(ntl_save_memory(self->gateway, &save));
    restart(self, &Scenes_schema);
    assert_ok(ntl_load_memory(self->gateway, save.data, save.size));
    assert_string_equal(finish(self), "hello|rain nil -70000 Potion wild 2 2");
    ntl_buffer_free(&save);
}

int test_edits(void)
{
    const struct CMUnitTest tests[] = {
        IN_THEATER(other_edits_keep_a_run),
        IN_THEATER(a_kept_item_follows_its_enums_member),
        IN_THEATER(a_run_that_does_not_fit_is_interrupted),
        IN_THEATER(untold_it_is_lost_data_or_is_logged),
        IN_THEATER(a_build_without_any_wait_is_told_too),
        IN_THEATER(calls_through_values_are_told_apart),
        IN_THEATER(an_await_follows_its_message),
        IN_THEATER(a_run_goes_from_compiled_code_to_the_vm_and_back),
        IN_THEATER(compiled_code_takes_the_values_of_another_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
