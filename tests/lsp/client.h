/* A client of `ntlc lsp` for tests, with a workspace of its own whose path needs percent-encoding.
 *
 * In the text of a file, `$` stands for the cursor and `@` marks a place that a test expects to be
 * told of. Neither reaches the server. A place is written "file:line:unit", counted from zero. */
#ifndef NTL_TESTS_CLIENT_H
#define NTL_TESTS_CLIENT_H

#include "text.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)

struct client {
    struct arena *arena;
    const char *folder;
    const char *workspace; /* Within that. */
    const char *workspace_uri;
    int process;
    FILE *input; /* The server's. */
    FILE *output;
    int next_id;
    int version;
    json_t *received;    /* Every message so far, which owns what the functions below return. */
    json_t *diagnostics; /* The latest for each file. */
    json_t *cursor;      /* The parameters that name it. */
    json_t *open_files;
    string_list marks;
    const char *error; /* The message of the last answer, or NULL. */
    json_int_t error_code;
};

/* The state of each test is a `struct client *` whose server runs, but is not initialized. The
 * teardown fails unless the server then shuts down cleanly. */
#define CLIENT_TEST(test) cmocka_unit_test_setup_teardown(test, start_client, stop_client)
int start_client(void **state);
int stop_client(void **state);

/* `more` is JSON with further parameters, in which ' stands for ". Returns the server's result. */
json_t *initialize(struct client *client, const char *more);
/* Ends the server's input, and returns its exit status. */
int wait_for_exit(struct client *client);
size_t resident_bytes(const struct client *client);

const char *path_of(struct client *client, const char *name);
const char *uri_of(struct client *client, const char *name);
void write_file(struct client *client, const char *name, const char *text);
/* Opens the file in the client, or replaces its text there. The disk stays as it is. */
void type_text(struct client *client, const char *name, const char *text);
void close_file(struct client *client, const char *name);

void send_bytes(struct client *client, const char *bytes, size_t size);
void send_framed(struct client *client, const char *text);
json_t *receive(struct client *client);
/* These take over `parameters`, which may be NULL. */
void notify(struct client *client, const char *method, json_t *parameters);
json_t *request(struct client *client, const char *method, json_t *parameters);
/* A request about the cursor, such as "hover". `more` is as for initialize. */
json_t *ask(struct client *client, const char *method, const char *more);
json_t *parse(const char *json);

/* The member that a path such as "range.start.line" leads to, or NULL. */
json_t *at(const json_t *object, const char *path);
void assert_json_type(const json_t *value, json_type type);
const char *string_at(const json_t *object, const char *path);
const char *place_text(struct client *client, const char *uri, const json_t *range);
/* Sorted, with spaces between. */
const char *joined(struct client *client, string_list places);

/* Once the server has caught up: "line:unit code" for each, with commas between. */
const char *diagnostics_of(struct client *client, const char *name);

#endif
