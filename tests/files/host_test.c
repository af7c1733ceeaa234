/* Every reader and writer of the runtime and its parts, under a host's locale and on a bad disk. */
#include "market.h"
#include "support/journal.h"

#include <ntl/scene.h>
#include <ntl/sdl.h>

#include <locale.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#define OK(call) assert_int_equal(call, NTL_OK)
#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct market {
    journal log;
    ntl_app *app;
    ntl_gateway *gateway;
} market;

static void keep_entry(void *user, const ntl_log_entry *entry)
{
    journal_add(user, entry);
}

static void open_market(market *self)
{
    journal_open(&self->log);
    self->app = ntl_app_create(&(ntl_app_desc){
        .world = {.schema = &Market_schema, .log = keep_entry, .user = &self->log}});
    assert_non_null(self->app);
    self->gateway = ntl_app_gateway(self->app);
    OK(ntl_trace_start(self->gateway, NULL));
}

static void close_market(market *self)
{
    ntl_app_destroy(self->app);
    assert_true(journal_is_read(&self->log));
    journal_close(&self->log);
}

static void write_text(const market *self, const char *path, const char *text)
{
    OK(ntl_write_file(self->gateway, path, text, strlen(text)));
}

static void expect_in_file(const market *self, const char *path, const char *part)
{
    ntl_buffer file;
    OK(ntl_read_file(self->gateway, path, SIZE_MAX / 2, &file));
    assert_contains((const char *)file.data, part);
    ntl_buffer_free(&file);
}

static void trade(const market *self)
{
    write_text(self, "marché.json",
               "{\"S\": {\"type\": \"Stand\", \"value\": {\"Stall\": {\"Price\": 2.5}}}}");
    ntl_scene *scene;
    OK(ntl_scene_load(self->gateway, "marché.json", NULL, &scene));
    ntl_entity stand = ntl_scene_find(scene, "S");
    ntl_scene_free(scene);
    OK(Market_send_Haggle(self->gateway, stand, &(Market_Haggle){.Share = 0.5f}));
    Market_Stall stall;
    OK(Market_read_Stall(self->gateway, stand, &stall));
    assert_true(stall.Price == 1.25f);
    assert_string_equal(stall.Sign, "1.25 0.5");
}

/* The state names the locale. */
static void a_locale_changes_no_number(void **state)
{
    if (!setlocale(LC_ALL, *state)) {
        skip();
    }
    market self;
    open_market(&self);
    trade(&self);
    OK(ntl_scene_write(self.gateway, "le soir.json", NULL));
    expect_in_file(&self, "le soir.json", "\"Price\": 1.25");
    OK(ntl_trace_write(self.gateway, "trace.txt", NTL_TRACE_LOG, NULL));
    expect_in_file(&self, "trace.txt", "self.Price: 2.5 -> 1.25");
    OK(ntl_trace_write(self.gateway, "trace.json", NTL_TRACE_CHROME, NULL));
    expect_in_file(&self, "trace.json", "0.5");

    write_text(&self, "mes clés.json", "{\"dead_zone\": 0.25, \"contexts\": {\"play\": {}}}");
    OK(ntl_input_load_bindings(ntl_app_input(self.app), "mes clés.json"));

    ntl_spawn(self.gateway, Market_Square_id);
    ntl_spawn(self.gateway, Market_Crate_id);
    OK(ntl_tick(self.gateway, 0.01));
    ntl_flush(self.gateway);
    assert_non_null(
        journal_take(&self.log, NTL_LOG_FAULT, "is (-0.5, 10), but x and y must be from 0.032 to"));
    close_market(&self);

    double rate = 0;
    const ntl_app_desc desc = {.world.schema = &Market_schema,
                               .frames = 1,
                               .options = &(ntl_option){"--rate", .number = &rate},
                               .option_count = 1};
    assert_int_equal(ntl_app_main(&desc, 3, (char *[]){"market", "--rate", "1.5"}), 0);
    assert_true(rate == 1.5);
    assert_string_equal(setlocale(LC_ALL, NULL), *state);
}

static int restore_locale(void **state)
{
    (void)state;
    return setlocale(LC_ALL, "C") ? 0 : -1;
}

/* Each of these reads or writes one file. */
typedef ntl_status file_use(market *self, const char *path);

static ntl_status load_save(market *self, const char *path)
{
    return ntl_load(self->gateway, path);
}

static ntl_status play_log(market *self, const char *path)
{
    return ntl_replay(self->gateway, path, NULL);
}

static ntl_status reload_rules(market *self, const char *path)
{
    return ntl_reload(self->gateway, path);
}

static ntl_status load_scene(market *self, const char *path)
{
    return ntl_scene_load(self->gateway, path, NULL, NULL);
}

static ntl_status load_bindings(market *self, const char *path)
{
    return ntl_input_load_bindings(ntl_app_input(self->app), path);
}

static ntl_status write_save(market *self, const char *path)
{
    return ntl_save(self->gateway, path);
}

static ntl_status write_log(market *self, const char *path)
{
    ntl_status status = ntl_record(self->gateway, path);
    return status == NTL_OK ? ntl_record_stop(self->gateway) : status;
}

static ntl_status write_scene(market *self, const char *path)
{
    return ntl_scene_write(self->gateway, path, NULL);
}

static ntl_status write_trace(market *self, const char *path)
{
    return ntl_trace_write(self->gateway, path, NTL_TRACE_CHROME, NULL);
}

static ntl_status write_screenshot(market *self, const char *path)
{
    return ntl_app_screenshot(self->app, path);
}

static file_use *const readers[] = {load_save, play_log, reload_rules, load_scene, load_bindings};
static file_use *const writers[] = {write_save, write_log, write_scene, write_trace,
                                    write_screenshot};

static void expect_refusal(market *self, ntl_status status, const char *reason)
{
    assert_int_equal(status, NTL_FILE_ERROR);
    assert_non_null(journal_take(&self->log, NTL_LOG_ERROR, reason));
}

static void each_reader_names_a_missing_file_and_a_folder(void **state)
{
    (void)state;
    market self;
    open_market(&self);
    for (size_t i = 0; i < COUNT(readers); i++) {
        expect_refusal(&self, readers[i](&self, "égaré"), "cannot read égaré: No such file");
        expect_refusal(&self, readers[i](&self, "."), "cannot read .: Is a directory");
    }
    close_market(&self);
}

static ntl_status write_to_full_disk(market *self, file_use *writer, const char *path)
{
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, limit.rlim_max}), 0);
    ntl_status status = writer(self, path);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    return status;
}

static void a_writer_that_fails_says_why_and_leaves_what_was_there(void **state)
{
    (void)state;
    market self;
    open_market(&self);
    trade(&self);
    for (size_t i = 0; i < COUNT(writers); i++) {
        char folder[] = "à part XXXXXX";
        assert_non_null(mkdtemp(folder));
        assert_int_equal(chdir(folder), 0);
        expect_refusal(&self, writers[i](&self, "."), "cannot write .: it is a folder");
        expect_refusal(&self, writers[i](&self, "égaré/a"), "cannot write égaré/a: No such file");
        expect_refusal(&self, write_to_full_disk(&self, writers[i], "new"),
                       "cannot write new: File too large");

        write_text(&self, "old", "as it was");
        expect_refusal(&self, write_to_full_disk(&self, writers[i], "old"),
                       "cannot write old: File too large");
        assert_int_equal(chmod("old", 0444), 0);
        expect_refusal(&self, writers[i](&self, "old"), "cannot write old: it is read-only");
        expect_in_file(&self, "old", "as it was");
        assert_int_equal(chmod("old", 0644), 0);
        OK(writers[i](&self, "old"));

        /* Only an empty folder can be removed, so nothing else was left. */
        assert_int_equal(remove("old"), 0);
        assert_int_equal(chdir(".."), 0);
        assert_int_equal(rmdir(folder), 0);
    }
    close_market(&self);
}

static void a_log_may_go_to_a_device(void **state)
{
    (void)state;
    if (access("/dev/full", W_OK) != 0) {
        skip();
    }
    market self;
    open_market(&self);
    OK(write_log(&self, "/dev/null"));
    expect_refusal(&self, write_log(&self, "/dev/full"), "cannot write /dev/full: No space left");
    close_market(&self);
}

#define UNDER(locale)                                                                            \
    {                                                                                            \
        "a_locale_changes_no_number: " locale, a_locale_changes_no_number, NULL, restore_locale, \
            locale                                                                               \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNDER("C"),
        UNDER("de_DE"),
        UNDER("ps_AF"),
        cmocka_unit_test(each_reader_names_a_missing_file_and_a_folder),
        cmocka_unit_test(a_writer_that_fails_says_why_and_leaves_what_was_there),
        cmocka_unit_test(a_log_may_go_to_a_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
